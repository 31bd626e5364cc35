//! Splits comparisons on the choices in their operands: `(c ? a : b) = d` becomes `c ? a = d : b = d`.
//!
//! Where values are only passed along and compared, as NaNs are, little is then left to be shown bit by bit.

use llrefine_term::{Kind, Term, Terms};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The most splits for one query, and on the way to one comparison.
const SPLITS: u32 = 4000;
const NESTING: u32 = 40;
/// How far below a comparison a choice is looked for.
const DEPTH: u32 = 5;

struct Lifter<'a> {
    t: &'a mut Terms,
    lifted: FxHashMap<Term, Term>,
    splits: u32,
}

/// Equivalent facts; `None` if that takes too many splits, or none.
pub fn comparisons(t: &mut Terms, facts: &[Term]) -> Option<Vec<Term>> {
    let mut lifter = Lifter { t, lifted: FxHashMap::default(), splits: 0 };
    // Oldest first, so that the recursion stays shallow.
    for term in lifter.t.reachable(facts) {
        lifter.condition(term, 0)?;
    }
    (lifter.splits > 0).then(|| facts.iter().map(|fact| lifter.lifted[fact]).collect())
}

/// Whether an operation only moves, sets or flips bits.
fn is_wiring(t: &Terms, term: Term) -> bool {
    let node = t.node(term);
    match node.kind {
        Kind::Extract { .. } | Kind::Concat => node.width > 1,
        Kind::And | Kind::Or | Kind::Xor => node.width > 1 && t.as_const(node.args[1]).is_some(),
        _ => false,
    }
}

/// The newest choice that the operands of `term` are wired to.
fn choice_below(t: &Terms, term: Term, depth: u32) -> Option<Term> {
    let below = |&arg: &Term| match t.node(arg).kind {
        Kind::Ite if t.width(arg) > 1 => Some(arg),
        _ if depth > 0 && is_wiring(t, arg) => choice_below(t, arg, depth - 1),
        _ => None,
    };
    t.node(term).args.iter().filter_map(below).max()
}

/// `term`, with `arm` in place of the `choice` that its operands are wired to.
fn replace(t: &mut Terms, term: Term, choice: Term, arm: Term, depth: u32) -> Term {
    let mut node = t.node(term).clone();
    for arg in &mut node.args {
        if *arg == choice {
            *arg = arm;
        } else if depth > 0 && is_wiring(t, *arg) {
            *arg = replace(t, *arg, choice, arm, depth - 1);
        }
    }
    t.make(node.kind, &node.args, node.width)
}

impl Lifter<'_> {
    fn condition(&mut self, term: Term, nesting: u32) -> Option<Term> {
        if let Some(&lifted) = self.lifted.get(&term) {
            return Some(lifted);
        }
        (nesting < NESTING && self.splits < SPLITS).then_some(())?;
        let node = self.t.node(term).clone();
        let lifted = match node.kind {
            _ if node.width > 1 => term,
            Kind::Not | Kind::And | Kind::Or | Kind::Xor | Kind::Ite => {
                let args = node.args.iter().map(|&arg| self.condition(arg, nesting + 1));
                let args: SmallVec<[Term; 3]> = args.collect::<Option<_>>()?;
                self.t.make(node.kind, &args, 1)
            }
            Kind::Eq | Kind::Ult | Kind::Slt => match choice_below(self.t, term, DEPTH) {
                Some(choice) => self.split(term, choice, nesting + 1)?,
                None => term,
            },
            _ => term,
        };
        self.lifted.insert(term, lifted);
        Some(lifted)
    }

    fn split(&mut self, comparison: Term, choice: Term, nesting: u32) -> Option<Term> {
        self.splits += 1;
        let args = self.t.node(choice).args.clone();
        let [yes, no] = [1, 2].map(|at| replace(self.t, comparison, choice, args[at], DEPTH));
        let [condition, yes, no] = [args[0], yes, no].map(|part| self.condition(part, nesting));
        Some(self.t.ite(condition?, yes?, no?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use llrefine_num::Rng;
    use llrefine_term::Batch;

    #[test]
    fn a_split_comparison_means_the_same() {
        let mut t = Terms::new(false);
        let ([a, b, d], c) = (["a", "b", "d"].map(|name| t.var(name, 4)), t.var("c", 1));
        let inner = t.ite(c, a, b);
        let less = t.ult(inner, d);
        let outer = t.ite(less, d, inner);
        let (high, low) = (t.extract(outer, 1, 3), t.trunc(inner, 3));
        let fact = t.eq(high, low);
        let lifted = comparisons(&mut t, &[fact]).unwrap()[0];
        assert!(t.reachable(&[lifted]).iter().all(|&term| t.node(term).kind != Kind::Ite || t.width(term) == 1));
        let differs = t.xor(fact, lifted);
        let mut batch = Batch::new(&t, &[differs]).unwrap();
        assert!(batch.find(&mut Rng::new(0), 128).is_none() && batch.exhausted());
    }
}
