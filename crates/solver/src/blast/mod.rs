//! The built-in back end: a bit-blaster with lemmas on demand, in front of a SAT solver.
//!
//! The clauses always allow whatever the query allows, and every lemma is true, so when they have no model the query
//! has none. When they have one, it is either a model of the query or shows which lemma is missing.

mod candidate;
mod circuits;
mod encode;
mod faults;
mod hopes;
mod lemmas;
mod products;
mod samples;
mod sweep;
#[cfg(test)]
mod tests;

use super::cnf::Cnf;
use super::gates::Wire;
use super::softfloat::{self, Outline};
use super::{Answer, model};
use candidate::Candidate;
use encode::{Encoder, TooLarge};
use faults::Fault;
use hopes::{Guess, Hopes};
use llrefine_clock::Deadline;
use llrefine_num::Bits;
use llrefine_term::{Kind, Model, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};
use sweep::Sweeper;

/// How many like terms a term is tied to by congruence before it gets its circuit.
const NEIGHBOURS: usize = 8;

#[derive(Clone, Copy)]
pub struct Limits {
    pub gates: usize,
    /// In steps of the SAT solver, each some tens of nanoseconds.
    pub work: u64,
    /// More work, for merging equal wires first.
    pub sweep: u64,
    pub deadline: Deadline,
}

/// `Sat` or `Unsat`; `None` when a limit is reached.
pub fn check(terms: &mut Terms, assertions: &[Term], limits: Limits) -> Option<Answer> {
    search(terms, assertions, limits, Encoder::new(limits.gates))
}

/// As [`check`], but it gives up where that would build the circuit of a product or a quotient.
pub fn check_abstractly(terms: &mut Terms, assertions: &[Term], limits: Limits) -> Option<Answer> {
    let mut encoder = Encoder::new(limits.gates);
    encoder.is_abstract = true;
    search(terms, assertions, limits, encoder)
}

fn search(terms: &mut Terms, assertions: &[Term], limits: Limits, mut encoder: Encoder) -> Option<Answer> {
    encoder.sweeper = (limits.sweep > 0).then(|| Sweeper::new(limits.sweep, limits.deadline));
    let mut roots = Vec::new();
    for &assertion in assertions {
        match encoder.encode(terms, assertion).ok()?[0] {
            Wire::FALSE => return Some(Answer::Unsat),
            root => roots.push(root),
        }
    }
    if let Some(model) = sampled_model(terms, assertions, &encoder, &roots) {
        return Some(Answer::Sat(model));
    }
    let applies = encoder.free.iter().any(|&term| matches!(terms.node(term).kind, Kind::App(_)));
    let mut cnf = Cnf::new(if applies { samples::SPREAD } else { samples::ZEROS });
    roots.iter().for_each(|&root| cnf.require_any(&encoder.gates, &[root]));
    Search { terms, encoder, cnf, known: Known::default(), hopes: Hopes::default() }.run(assertions, limits)
}

/// Many satisfiable queries hold on one of the samples, and need no clauses at all.
fn sampled_model(terms: &Terms, assertions: &[Term], encoder: &Encoder, roots: &[Wire]) -> Option<Model> {
    let values = encoder.gates.samples();
    let holding = roots.iter().fold(u64::MAX, |holding, root| holding & root.read(values));
    (0..64).filter(|sample| holding >> sample & 1 == 1).take(4).find_map(|sample| {
        let candidate = Candidate { encoder, values, sample };
        let mut model = candidate.model(terms, &candidate.relevant(terms, assertions, &FxHashMap::default()));
        model::satisfies(terms, &mut model, assertions).then_some(model)
    })
}

/// Which lemmas have been added.
#[derive(Default)]
struct Known {
    congruent: FxHashSet<(Term, Term, bool)>,
    /// Terms that have their cheap lemmas.
    bounded: FxHashSet<Term>,
    /// Floating-point terms, and the integer terms that they have been equated with.
    expansions: FxHashMap<Term, Term>,
    /// Those of them that are right whenever the operations in their outlines are.
    outlined: FxHashSet<Term>,
    /// Whether products, their overflow flags and quotients have been related.
    products: bool,
}

struct Search<'a> {
    terms: &'a mut Terms,
    encoder: Encoder,
    cnf: Cnf,
    known: Known,
    hopes: Hopes,
}

impl Search<'_> {
    fn run(mut self, assertions: &[Term], Limits { mut work, deadline, .. }: Limits) -> Option<Answer> {
        while work > 0 && !deadline.has_passed() {
            for clause in std::mem::take(&mut self.encoder.clauses) {
                self.cnf.require_any(&self.encoder.gates, &clause);
            }
            if !self.cnf.sat.solve(&self.hopes.assumed, &mut work, deadline)? {
                if self.hopes.give_up() {
                    continue;
                }
                return Some(Answer::Unsat);
            }
            let values = self.cnf.values(&self.encoder.gates);
            let candidate = Candidate { encoder: &self.encoder, values: &values, sample: 0 };
            let relevant = candidate.relevant(self.terms, assertions, &self.known.expansions);
            let mut model = candidate.model(self.terms, &relevant);
            if model::satisfies(self.terms, &mut model, assertions) {
                return Some(Answer::Sat(model));
            }
            work = work.saturating_sub((values.len() / 4 + 10 * relevant.len()) as u64);
            let mut faults = faults::find(self.terms, &candidate, &relevant);
            let is_direct =
                |fault: &Fault| !matches!(fault, Fault::Miscalculated(term) if self.known.outlined.contains(term));
            if faults.iter().any(is_direct) {
                faults.retain(is_direct);
            }
            if faults.is_empty() {
                return Some(Answer::Unknown("internal error: the gates and the evaluator disagree".into()));
            }
            let guesses = self.hopes.guesses(self.terms, &candidate, &relevant, &faults);
            self.repair(faults, guesses).ok()?;
        }
        None
    }

    /// Adds the cheap lemmas that are missing; without any, hopes for the guesses, or else builds circuits.
    fn repair(&mut self, faults: Vec<Fault>, guesses: Vec<Guess>) -> Result<(), TooLarge> {
        let mut stubborn = Vec::new();
        for &fault in &faults {
            match fault {
                Fault::Incongruent { a, b, swapped } => self.congruence(a, b, swapped)?,
                Fault::Miscalculated(term) if self.bound(term)? => {}
                Fault::Miscalculated(term) => stubborn.push(term),
            }
        }
        if self.encoder.is_abstract {
            return if stubborn.len() < faults.len() { Ok(()) } else { Err(TooLarge) };
        } else if guesses.is_empty() {
            return stubborn.into_iter().try_for_each(|term| self.define(term));
        }
        guesses.into_iter().filter(|guess| stubborn.contains(&guess.term)).try_for_each(|guess| self.hope(guess))
    }

    fn hope(&mut self, Guess { term, args, value }: Guess) -> Result<(), TooLarge> {
        let condition = match self.hopes.special_case(self.terms, term) {
            Some(special) => self.encoder.encode(self.terms, special)?[0],
            None => {
                let word = |value: &Bits| Vec::from_iter((0..value.width()).map(|at| Wire::constant(value.bit(at))));
                let mut pinned = Wire::TRUE;
                for (&arg, value) in self.terms.node(term).args.iter().zip(&args) {
                    let own = self.encoder.word(arg).to_vec();
                    let equal = self.encoder.gates.equal(&own, &word(value));
                    pinned = self.encoder.gates.and(pinned, equal);
                }
                self.equate(pinned, term, &word(&value));
                pinned
            }
        };
        self.hopes.assumed.push(self.cnf.lit(&self.encoder.gates, condition));
        Ok(())
    }

    /// Equal arguments give equal results.
    ///
    /// The arguments are first compared as terms, since `p + 1 = q + 1` then shares its gates with `p = q`. That may
    /// rest on facts about opaque terms which the gates do not know, so a second time they are compared as words.
    fn congruence(&mut self, a: Term, b: Term, swapped: bool) -> Result<(), TooLarge> {
        let first_time = self.known.congruent.insert((a, b, swapped));
        let (args_a, mut args_b) = (self.terms.node(a).args.clone(), self.terms.node(b).args.clone());
        if swapped {
            args_b.swap(0, 1);
        }
        let mut same = Wire::TRUE;
        for (x, y) in args_a.into_iter().zip(args_b) {
            let equal = if first_time {
                let equation = self.terms.eq(x, y);
                self.encoder.encode(self.terms, equation)?[0]
            } else {
                let (x, y) = (self.encoder.word(x).to_vec(), self.encoder.word(y).to_vec());
                self.encoder.gates.equal(&x, &y)
            };
            same = self.encoder.gates.and(same, equal);
        }
        let word = self.encoder.word(b).to_vec();
        self.equate(same, a, &word);
        Ok(())
    }

    /// Adds the term's cheap lemmas, if it has any that are new.
    fn bound(&mut self, term: Term) -> Result<bool, TooLarge> {
        let node = self.terms.node(term).clone();
        if !self.known.bounded.insert(term) {
            return Ok(false);
        }
        if let Kind::Float(op, format) = node.kind {
            let Some(outline) = softfloat::outline(self.terms, op, format, &node.args) else { return Ok(false) };
            self.add_outline(term, outline)?;
            return Ok(true);
        }
        if !std::mem::replace(&mut self.known.products, true) {
            for lemma in products::lemmas(self.terms, &self.encoder.free) {
                let holds = self.encoder.encode(self.terms, lemma)?[0];
                self.cnf.require_any(&self.encoder.gates, &[holds]);
            }
        }
        let &[a, b] = node.args.as_slice() else { return Ok(false) };
        let [a, b, result] = [a, b, term].map(|term| self.encoder.word(term).to_vec());
        let lemmas = lemmas::cheap(&mut self.encoder.gates, &node.kind, &a, &b, &result);
        for &(condition, consequence) in &lemmas {
            self.cnf.require_any(&self.encoder.gates, &[!condition, consequence]);
        }
        Ok(!lemmas.is_empty())
    }

    fn add_outline(&mut self, term: Term, Outline { result, core, special }: Outline) -> Result<(), TooLarge> {
        let word = self.encoder.encode(self.terms, result)?.to_vec();
        self.equate(Wire::TRUE, term, &word);
        self.known.bounded.insert(core);
        self.hopes.special.insert(core, special);
        if core != term {
            self.known.expansions.insert(term, result);
            self.known.outlined.insert(term);
        }
        Ok(())
    }

    /// Gives the term its whole meaning. No candidate can then show a lack of congruence, so that is added now.
    fn define(&mut self, term: Term) -> Result<(), TooLarge> {
        let node = self.terms.node(term).clone();
        let widths = |term: Term| (self.terms.width(term), self.terms.width(self.terms.node(term).args[0]));
        let alike =
            |&other: &Term| other != term && self.terms.node(other).kind == node.kind && widths(other) == widths(term);
        let others: Vec<Term> = self.encoder.free.iter().copied().filter(alike).take(NEIGHBOURS).collect();
        for other in others {
            for swapped in [false, true] {
                let (a, b) = (term.min(other), term.max(other));
                if (!swapped || faults::commutes(&node.kind)) && !self.known.congruent.contains(&(a, b, swapped)) {
                    self.congruence(a, b, swapped)?;
                }
            }
        }
        let word = if let Kind::Float(op, format) = node.kind {
            let expansion = softfloat::expand(self.terms, op, format, &node.args, node.width);
            self.known.expansions.insert(term, expansion);
            self.known.outlined.remove(&term);
            self.encoder.encode(self.terms, expansion)?.to_vec()
        } else {
            self.encoder.exact(&node)?
        };
        self.equate(Wire::TRUE, term, &word);
        Ok(())
    }

    fn equate(&mut self, condition: Wire, term: Term, word: &[Wire]) {
        for (&a, &b) in self.encoder.word(term).iter().zip(word) {
            self.cnf.require_any(&self.encoder.gates, &[!condition, a, !b]);
            self.cnf.require_any(&self.encoder.gates, &[!condition, !a, b]);
        }
    }
}
