//! Assumptions under which a model needs no circuit for a product, a quotient or a floating-point operation.
//!
//! First each is hoped to be in a special case, such as a factor of one. If that leaves no model, each is hoped to keep
//! the arguments that it has. Hopes only steer the search: no answer of `Unsat` rests on one.

use super::candidate::Candidate;
use super::faults::{self, Fault};
use crate::sat::Lit;
use llrefine_num::Bits;
use llrefine_term::{Kind, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

/// How many sets of hopes may fail, and how many candidates they may take.
const TRIES: u32 = 2;
const ROUNDS: u32 = 24;

#[derive(Default)]
pub struct Hopes {
    pub assumed: Vec<Lit>,
    /// For a floating-point operation, when its circuit does not matter.
    pub special: FxHashMap<Term, Term>,
    /// The terms that have been hoped to be in a special case.
    hoped: FxHashSet<Term>,
    failures: u32,
    rounds: u32,
}

/// An operation's true value on the arguments that it has in a candidate.
pub struct Guess {
    pub term: Term,
    pub args: Vec<Bits>,
    pub value: Bits,
}

impl Hopes {
    /// Drops the assumptions. False if there were none.
    pub fn give_up(&mut self) -> bool {
        self.failures += 1;
        !std::mem::take(&mut self.assumed).is_empty()
    }

    /// One for each miscalculated term whose arguments do not depend on another; none once it is time for circuits.
    pub fn guesses(
        &mut self,
        terms: &mut Terms,
        candidate: &Candidate,
        relevant: &[Term],
        faults: &[Fault],
    ) -> Vec<Guess> {
        let miscalculated = |fault: &Fault| if let Fault::Miscalculated(term) = *fault { Some(term) } else { None };
        let wrong: FxHashSet<Term> = faults.iter().filter_map(miscalculated).collect();
        self.rounds += u32::from(!wrong.is_empty());
        if self.failures >= TRIES || self.rounds > ROUNDS {
            self.assumed.clear();
            return Vec::new();
        }
        let (mut spoilt, mut guesses) = (FxHashSet::default(), Vec::new());
        for &term in relevant {
            let inherits = terms.node(term).args.iter().any(|arg| spoilt.contains(arg));
            if inherits || wrong.contains(&term) {
                spoilt.insert(term);
            }
            if wrong.contains(&term) && (!inherits || self.failures == 0 && !self.hoped.contains(&term)) {
                let args = candidate.arguments(terms, term);
                guesses.push(Guess { term, args, value: faults::calculate(terms, candidate, term) });
            }
        }
        guesses
    }

    /// The special case to hope for, unless that has been tried.
    pub fn special_case(&mut self, terms: &mut Terms, term: Term) -> Option<Term> {
        (self.failures == 0 && self.hoped.insert(term)).then_some(())?;
        let node = terms.node(term).clone();
        if let Kind::Float(..) = node.kind {
            return self.special.get(&term).copied();
        }
        let one = terms.int(terms.width(node.args[0]), 1);
        let [first, second] = [0, 1].map(|at| terms.ule(node.args[at], one));
        Some(terms.or(first, second))
    }
}
