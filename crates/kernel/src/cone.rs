//! Cuts a query down to the terms near its roots. What lies beyond becomes a free variable, which only adds models.

use llrefine_sem::Unknown;
use llrefine_sem::World;
use llrefine_term::{Kind, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::collections::BinaryHeap;

#[derive(Default)]
pub struct Cone {
    /// The terms that keep their definitions.
    pub kept: FxHashSet<Term>,
    /// Those, and their arguments; no constants.
    pub touched: FxHashSet<Term>,
}

/// Whether an operation only rearranges one term, so that keeping it costs next to nothing.
fn is_light(t: &Terms, term: Term) -> bool {
    let node = t.node(term);
    match node.kind {
        Kind::Not | Kind::Neg | Kind::SExt | Kind::Extract { .. } => true,
        Kind::Concat | Kind::Add | Kind::Mul => node.args.iter().any(|arg| t.as_const(*arg).is_some()),
        _ => false,
    }
}

impl Cone {
    /// Keeps up to `budget` more operations below the roots, the newest first, and none that is `settled`.
    pub fn grow(&mut self, t: &Terms, roots: &[Term], mut budget: usize, settled: impl Fn(Term) -> bool) {
        let mut queue: BinaryHeap<Term> = roots.iter().copied().collect();
        let (mut last, mut light_budget) = (None, budget * 2 + 8);
        while let Some(term) = queue.pop() {
            if last.replace(term) == Some(term) || t.as_const(term).is_some() {
                continue;
            }
            self.touched.insert(term);
            let args = &t.node(term).args;
            if args.is_empty() || self.kept.contains(&term) || !roots.contains(&term) && settled(term) {
                continue;
            }
            let left = if is_light(t, term) { &mut light_budget } else { &mut budget };
            if *left > 0 {
                *left -= 1;
                self.kept.insert(term);
                queue.extend(args);
            }
        }
    }

    /// The roots over free variables, with the `known` conditions inside them replaced by their values.
    pub fn cut(&self, w: &mut World, roots: &[Term], known: impl Fn(&World, Term) -> Option<bool>) -> Vec<Term> {
        let mut order: Vec<Term> = self.touched.iter().copied().collect();
        order.sort_unstable();
        let (mut inside, mut rebuilt) = (FxHashMap::default(), FxHashMap::default());
        for term in order {
            let node = w.t.node(term).clone();
            let new = if self.kept.contains(&term) {
                let args: SmallVec<[Term; 3]> = node.args.iter().map(|arg| *inside.get(arg).unwrap_or(arg)).collect();
                if args == node.args { term } else { w.t.make(node.kind, &args, node.width) }
            } else if node.args.is_empty() {
                term
            } else {
                w.var_of(Unknown::Cut, &[term], 0, node.width)
            };
            rebuilt.insert(term, new);
            let value = if node.width == 1 { known(w, term) } else { None };
            inside.insert(term, value.map_or(new, |value| w.t.bool(value)));
        }
        let root = |w: &mut World, root: &Term| match w.t.node(*root) {
            // A root states what is known, so it must not be replaced by that.
            node if node.kind == Kind::Not && self.kept.contains(root) => {
                let denied = rebuilt[&node.args[0]];
                w.t.not(denied)
            }
            _ => *rebuilt.get(root).unwrap_or(root),
        };
        roots.iter().map(|term| root(w, term)).collect()
    }
}

/// Splits a condition with a given value into the parts that must each have some value, as far as `limit` allows.
/// `visit` is shown each part, the compound ones too, and says whether to look inside it.
pub fn literals(t: &Terms, root: Term, value: bool, mut visit: impl FnMut(Term, bool, bool) -> bool) {
    let mut stack = vec![(root, value)];
    while let Some((term, value)) = stack.pop() {
        let node = t.node(term);
        match (&node.kind, value) {
            (Kind::Not, _) => stack.push((node.args[0], !value)),
            (Kind::And, true) | (Kind::Or, false) => {
                if visit(term, value, true) {
                    stack.extend(node.args.iter().map(|arg| (*arg, value)));
                }
            }
            _ => _ = visit(term, value, false),
        }
    }
}
