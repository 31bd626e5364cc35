//! Cheap truths about products and quotients, which often spare their circuits.
//!
//! They are stated on gates: as terms, the rewriter would know them to be true and remove them.

use super::circuits::{extend, sign};
use crate::gates::{Gates, Wire};
use llrefine_term::{Arith, Kind};

/// A condition, and what follows from it.
pub type Lemma = (Wire, Wire);

/// What holds whenever `r` is the operation's result on `a` and `b`.
pub fn cheap(gates: &mut Gates, kind: &Kind, a: &[Wire], b: &[Wire], r: &[Wire]) -> Vec<Lemma> {
    match *kind {
        Kind::Mul => product(gates, a, b, r),
        Kind::UDiv => quotient(gates, a, b, r),
        Kind::URem => remainder(gates, a, b, r),
        Kind::SDiv | Kind::SRem => {
            let negative = if *kind == Kind::SDiv { gates.xor(sign(a), sign(b)) } else { sign(a) };
            let (a, b, r) = (gates.negate_if(sign(a), a), gates.negate_if(sign(b), b), gates.negate_if(negative, r));
            if *kind == Kind::SDiv { quotient(gates, &a, &b, &r) } else { remainder(gates, &a, &b, &r) }
        }
        Kind::Overflow { op: Arith::Mul, signed } => overflow(gates, a, b, signed, r[0]),
        _ => Vec::new(),
    }
}

fn is_one(gates: &mut Gates, a: &[Wire]) -> Wire {
    gates.equal(a, &extend(&[Wire::TRUE], a.len(), false))
}

fn product(gates: &mut Gates, a: &[Wire], b: &[Wire], r: &[Wire]) -> Vec<Lemma> {
    let low = a.len().min(3);
    let low_product = gates.multiply(&a[..low], &b[..low]);
    let mut lemmas = vec![(Wire::TRUE, gates.equal(&r[..low], &low_product))];
    for (x, y) in [(a, b), (b, a)] {
        lemmas.push((is_one(gates, x), gates.equal(r, y)));
        // The product has a factor's trailing zeros.
        let mut zeros = Wire::TRUE;
        for (&bit, &result) in x.iter().zip(r) {
            zeros = gates.and(zeros, !bit);
            lemmas.push((zeros, !result));
        }
    }
    lemmas
}

fn quotient(gates: &mut Gates, a: &[Wire], b: &[Wire], r: &[Wire]) -> Vec<Lemma> {
    let (divides, smaller, nonzero) = (gates.any(b), gates.unsigned_less(a, b), gates.any(r));
    let (by_one, half) = (is_one(gates, b), [&a[1..], &[Wire::FALSE]].concat());
    vec![
        (!divides, gates.equal(r, &vec![Wire::TRUE; r.len()])),
        (by_one, gates.equal(r, a)),
        (gates.and(divides, !by_one), !gates.unsigned_less(&half, r)),
        (smaller, !nonzero),
        (!smaller, nonzero),
    ]
}

fn remainder(gates: &mut Gates, a: &[Wire], b: &[Wire], r: &[Wire]) -> Vec<Lemma> {
    let (divides, unchanged) = (gates.any(b), gates.equal(r, a));
    vec![
        (!divides, unchanged),
        (divides, gates.unsigned_less(r, b)),
        (gates.unsigned_less(a, b), unchanged),
        (Wire::TRUE, !gates.unsigned_less(a, r)),
    ]
}

fn overflow(gates: &mut Gates, a: &[Wire], b: &[Wire], signed: bool, overflows: Wire) -> Vec<Lemma> {
    let mut lemmas = vec![(gates.lengths_reach(a, b, signed, 0), overflows)];
    if signed {
        // Zero and minus one have no significant bit, so an odd bit stands in for theirs.
        let odd = |word: &[Wire]| [&[!sign(word)], &word[1..]].concat();
        if a.len() > 2 {
            lemmas.push((!gates.lengths_reach(&odd(a), &odd(b), true, 2), !overflows));
        }
    } else {
        lemmas.push((!gates.lengths_reach(a, b, false, 1), !overflows));
    }
    lemmas.extend([a, b].map(|factor| (!gates.any(factor), !overflows)));
    lemmas
}
