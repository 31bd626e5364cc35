//! What the latest branches on the way to an instruction have decided.

use llrefine_kernel::Position;
use llrefine_sem::Guard;
use llrefine_term::{Kind, Term, Terms};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// How many conditions of the path are looked at, and how deep into a term.
const CONDITIONS: usize = 24;
const DEPTH: u32 = 6;

#[derive(Default)]
pub struct Path {
    guard: Option<Guard>,
    /// What each term that has been looked at is on this path.
    decided: FxHashMap<Term, Term>,
}

impl Path {
    /// A term with the conditions of the current path filled in. Terms before `first_own` are left as they are.
    pub fn decide(&mut self, x: &mut Position, term: Term, first_own: usize) -> Term {
        if self.guard.replace(x.state.guard) != Some(x.state.guard) {
            self.decided.clear();
            let mut parts: Vec<_> = x.w.guards.chain(x.state.guard).take(CONDITIONS).map(|it| (it.1, true)).collect();
            while let Some((part, holds)) = parts.pop().filter(|_| self.decided.len() < CONDITIONS * 4) {
                self.decided.insert(part, x.w.t.bool(holds));
                let node = x.w.t.node(part);
                match (&node.kind, holds) {
                    (Kind::Not, _) => parts.push((node.args[0], !holds)),
                    (Kind::And, true) | (Kind::Or, false) => parts.extend(node.args.iter().map(|arg| (*arg, holds))),
                    _ => {}
                }
            }
        }
        self.fill_in(x.w.terms(), term, first_own, DEPTH)
    }

    fn fill_in(&mut self, t: &mut Terms, term: Term, first_own: usize, depth: u32) -> Term {
        if let Some(decided) = self.decided.get(&term) {
            return *decided;
        }
        if depth == 0 || term.index() < first_own {
            return term;
        }
        let node = t.node(term).clone();
        let args: SmallVec<[Term; 3]> =
            node.args.iter().map(|arg| self.fill_in(t, *arg, first_own, depth - 1)).collect();
        let decided = if args == node.args { term } else { t.make(node.kind, &args, node.width) };
        self.decided.insert(term, decided);
        decided
    }
}
