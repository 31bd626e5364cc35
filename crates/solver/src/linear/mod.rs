//! Decides queries by linear arithmetic over the integers, at a cost that does not depend on the words' widths.
//!
//! Bounds checks, address comparisons and overflow flags are linear, but for wrapping, which subtracts an unknown
//! multiple of the modulus. The SAT solver chooses which constraints hold, the simplex method refutes its choice, and a
//! rational solution is split on. All else is left free, so a solution counts only if evaluation confirms it.

mod atoms;
mod simplex;
mod sum;
#[cfg(test)]
mod tests;
mod translate;
mod words;

use super::cnf::Cnf;
use super::gates::{Gate, Gates, Wire};
use super::{Answer, model};
use llrefine_clock::Deadline;
use llrefine_num::Bits;
use llrefine_term::{Model, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};
use simplex::Outcome;
use translate::Translation;

/// Splitting need not end, as when only parity refutes the query.
const SPLITS: usize = 400;

/// `Sat` or `Unsat`; `None` when the query is beyond linear arithmetic, or a limit is reached.
pub fn check(terms: &mut Terms, assertions: &[Term], work: &mut u64, deadline: Deadline) -> Option<Answer> {
    let (translation, splits, congruent) = Default::default();
    Search { terms, translation, cnf: Cnf::new(0), splits, congruent, work }.run(assertions, deadline)
}

struct Search<'a> {
    terms: &'a mut Terms,
    translation: Translation,
    cnf: Cnf,
    splits: Vec<Wire>,
    congruent: FxHashSet<(Term, Term)>,
    work: &'a mut u64,
}

impl Search<'_> {
    fn run(mut self, assertions: &[Term], deadline: Deadline) -> Option<Answer> {
        assertions.iter().try_for_each(|&assertion| self.translation.assert(self.terms, assertion, self.work))?;
        let mut required = 0;
        while !deadline.has_passed() && self.splits.len() < SPLITS {
            let Translation { atoms, roots, .. } = &mut self.translation;
            roots[required..].iter().for_each(|&root| self.cnf.require_any(&atoms.gates, &[root]));
            atoms.implications.drain(..).for_each(|[a, b]| self.cnf.require_any(&atoms.gates, &[!a, b]));
            required = roots.len();
            if !self.cnf.sat.solve(&[], self.work, deadline)? {
                return Some(Answer::Unsat);
            }
            *self.work = self.work.checked_sub(2 * atoms.gates.len() as u64)?;
            let values = self.cnf.values(&atoms.gates);
            atoms.simplex.forget_bounds();
            for input in needed_inputs(&atoms.gates, &values, roots.iter().chain(&self.splits)) {
                if let Some(&(var, limit)) = atoms.meanings.get(&input) {
                    let holds = values[input] != 0;
                    atoms.simplex.assume(var, limit, holds, Wire::of(input).negated_if(!holds));
                }
            }
            if let Outcome::Conflict(reasons) = atoms.simplex.check(self.work)? {
                let clause: Vec<Wire> = reasons.into_iter().map(|reason| !reason).collect();
                self.cnf.require_any(&atoms.gates, &clause);
            } else if let Some((var, limit)) = atoms.simplex.fractional()? {
                self.splits.push(atoms.bound(var, limit));
            } else if let Some(model) = self.model(assertions, &values) {
                return Some(Answer::Sat(model));
            } else {
                self.add_congruence(&values)?;
            }
        }
        None
    }

    /// The integer solution, if it happens to be right about what is not linear.
    fn model(&self, assertions: &[Term], values: &[u64]) -> Option<Model> {
        let bits = |term: Term| Some(Bits::from_u128(self.terms.width(term), self.value(term, values)? as u128));
        let found = self.translation.unknowns.iter().map(|&term| Some((term, bits(term)?))).collect::<Option<_>>()?;
        let mut model = model::from_values(self.terms, found);
        model::satisfies(self.terms, &mut model, assertions).then_some(model)
    }

    /// Ties the applications that the integer solution gives equal arguments and different results; `None` if none do.
    fn add_congruence(&mut self, values: &[u64]) -> Option<()> {
        let (mut last, mut pairs) = (FxHashMap::default(), Vec::new());
        for b in self.translation.applications.clone() {
            let node = self.terms.node(b).clone();
            let sized = |&arg: &Term| Some((self.terms.width(arg), self.value(arg, values)?));
            let args: Vec<(u32, i128)> = node.args.iter().map(sized).collect::<Option<_>>()?;
            let result = self.value(b, values)?;
            let clash = last.insert((node.kind, node.width, args), (b, result)).filter(|&(_, other)| other != result);
            pairs.extend(clash.map(|(a, _)| (a, b)).filter(|&pair| self.congruent.insert(pair)));
        }
        *self.work = self.work.checked_sub(40 * self.translation.applications.len() as u64)?;
        (!pairs.is_empty()).then_some(())?;
        for (a, b) in pairs {
            let mut lemma = self.terms.eq(a, b);
            for (x, y) in self.terms.node(a).args.clone().into_iter().zip(self.terms.node(b).args.clone()) {
                let differ = self.terms.ne(x, y);
                lemma = self.terms.or(lemma, differ);
            }
            self.translation.assert(self.terms, lemma, self.work)?;
        }
        Some(())
    }

    /// A translated term's value in the integer solution.
    fn value(&self, term: Term, values: &[u64]) -> Option<i128> {
        if let Some(wire) = self.translation.wire(term) {
            return Some((wire.read(values) & 1).into());
        }
        let sum = self.translation.congruent_sum(term);
        let mut total = sum.constant;
        for &(var, coefficient) in &sum.parts {
            let (numerator, denominator) = self.translation.atoms.simplex.value(var)?;
            total = sum::multiply_add(coefficient, numerator / denominator, total)?;
        }
        Some(total.rem_euclid(1 << self.terms.width(term)))
    }
}

/// The inputs whose values are enough to give the roots theirs.
fn needed_inputs<'a>(gates: &Gates, values: &[u64], roots: impl Iterator<Item = &'a Wire>) -> Vec<usize> {
    let holds = |wire: Wire| wire.read(values) != 0;
    let (mut stack, mut seen, mut inputs) = (Vec::from_iter(roots.copied()), vec![false; gates.len()], Vec::new());
    while let Some(wire) = stack.pop() {
        match *gates.get(wire.gate()) {
            _ if std::mem::replace(&mut seen[wire.gate()], true) => {}
            Gate::Input => inputs.push(wire.gate()),
            Gate::And([a, b]) if values[wire.gate()] == 0 => stack.push(if holds(a) { b } else { a }),
            Gate::Mux([c, a, b]) => stack.extend([c, if holds(c) { a } else { b }]),
            gate => stack.extend(gate.args()),
        }
    }
    inputs
}
