//! Finds where a candidate is wrong about opaque terms.

use super::candidate::Candidate;
use llrefine_num::Bits;
use llrefine_term::{Arith, Evaluator, FloatOp, Kind, Model, Term, Terms};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

#[derive(Clone, Copy)]
pub enum Fault {
    /// One operation has two values on the same arguments, which are `swapped` if it commutes.
    Incongruent { a: Term, b: Term, swapped: bool },
    /// The term's value is not what its operation gives on its arguments' values.
    Miscalculated(Term),
}

/// Trusted, unlike the rest of this file: a wrong fault only asks for a true lemma that does not help.
pub fn commutes(kind: &Kind) -> bool {
    matches!(kind, Kind::Mul | Kind::Overflow { op: Arith::Mul, .. } | Kind::Float(FloatOp::Add | FloatOp::Mul, _))
}

/// The faults among the relevant terms. Congruence is far cheaper than a circuit, so its faults hide the others.
pub fn find(terms: &mut Terms, candidate: &Candidate, relevant: &[Term]) -> Vec<Fault> {
    let is_opaque =
        |term: &Term| !matches!(terms.node(*term).kind, Kind::Var(_)) && relevant.binary_search(term).is_ok();
    let opaque: Vec<Term> = candidate.encoder.free.iter().copied().filter(is_opaque).collect();
    let incongruent = incongruent(terms, candidate, &opaque);
    if !incongruent.is_empty() {
        return incongruent;
    }
    opaque.into_iter().filter(|&term| is_miscalculated(terms, candidate, term)).map(Fault::Miscalculated).collect()
}

fn incongruent(terms: &Terms, candidate: &Candidate, opaque: &[Term]) -> Vec<Fault> {
    let (mut last, mut faults) = (FxHashMap::default(), Vec::new());
    for &b in opaque {
        let (node, mut args) = (terms.node(b), candidate.arguments(terms, b));
        let b_swapped = commutes(&node.kind) && args[0] > args[1];
        if b_swapped {
            args.swap(0, 1);
        }
        match last.entry((&node.kind, node.width, args)) {
            Entry::Vacant(entry) => _ = entry.insert((b, b_swapped)),
            Entry::Occupied(mut entry) => {
                let (a, a_swapped) = entry.insert((b, b_swapped));
                if candidate.value(a) != candidate.value(b) {
                    faults.push(Fault::Incongruent { a, b, swapped: a_swapped != b_swapped });
                }
            }
        }
    }
    faults
}

fn is_miscalculated(terms: &mut Terms, candidate: &Candidate, term: Term) -> bool {
    !matches!(terms.node(term).kind, Kind::App(_)) && calculate(terms, candidate, term) != candidate.value(term)
}

/// What an operation gives on the values that the candidate has for its arguments.
pub fn calculate(terms: &mut Terms, candidate: &Candidate, term: Term) -> Bits {
    let node = terms.node(term).clone();
    let args: Vec<Term> = node.args.iter().map(|&arg| terms.constant(candidate.value(arg))).collect();
    let result = terms.make(node.kind, &args, node.width);
    Evaluator::default().value(terms, &mut Model::default(), result)
}
