//! Rules for sums and products.

use super::linear::{Linear, MAX_SUMMANDS, as_flag};
use super::{Bits, Kind, Op, Term, Terms};
use smallvec::SmallVec;

/// A product of sums is multiplied out if that gives no more summands than this.
const MAX_EXPANSION: usize = 4;
const MAX_FACTORS: usize = 24;

/// On one bit, a sum is an xor, a product is an and, and negation changes nothing.
pub fn one_bit(t: &mut Terms, op: &Op) -> Option<Term> {
    (op.width == 1).then(|| match op.kind {
        Kind::Add => t.xor(op.a, op.b),
        Kind::Mul => t.and(op.a, op.b),
        _ => op.a,
    })
}

/// `x + y = x | y` if no bit is set in both. Offsets from an aligned address stay sums, so that they can cancel.
pub fn disjoint(t: &mut Terms, op: &Op) -> Option<Term> {
    let is_address = |term: Term| {
        let parts = t.split_offset(term).0.and_then(|base| t.binary(base, &Kind::Concat));
        parts.is_some_and(|(high, low)| matches!(t.node(high).kind, Kind::Var(_)) && t.width(low) < t.width(high))
    };
    let applies = op.kind == Kind::Add && !t.is_const(op.b) && t.are_disjoint(op.a, op.b);
    (applies && !is_address(op.a) && !is_address(op.b)).then(|| t.or(op.a, op.b))
}

/// Sums, negations and complements take the form of [`Linear`].
pub fn normal_form(t: &mut Terms, op: &Op) -> Option<Term> {
    let (one, minus_one) = (Bits::new(op.width, 1), Bits::ones(op.width));
    let a = Linear::of(t, op.a);
    let sum = match op.kind {
        Kind::Neg => a.times(&minus_one),
        Kind::Not => Linear::constant(minus_one.clone()).plus(&a, &minus_one),
        _ => Some(a.plus(&Linear::of(t, op.b), &one))
            .filter(|sum| sum.summands.len() <= MAX_SUMMANDS + 1)
            .unwrap_or_else(|| Linear::opaque(t, op.a).plus(&Linear::opaque(t, op.b), &one)),
    };
    Some(sum.build(t))
}

/// `zext(c) * x = c ? x : 0` for a condition `c`.
pub fn times_flag(t: &mut Terms, op: &Op) -> Option<Term> {
    let (condition, x) = op.either_way().into_iter().find_map(|(flag, x)| Some((as_flag(t, flag)?, x)))?;
    let zero = t.zero(op.width);
    Some(t.ite(condition, x, zero))
}

/// `x * (1 << y) = x << y`
pub fn times_shifted_one(t: &mut Terms, op: &Op) -> Option<Term> {
    op.either_way().into_iter().find_map(|(x, power)| {
        let (_, amount) = t.binary(power, &Kind::Shl).filter(|&(one, _)| t.as_u64(one) == Some(1) && !t.is_const(x))?;
        Some(t.shl(x, amount))
    })
}

/// A product is a constant times sorted factors, and is multiplied out over small sums.
pub fn product(t: &mut Terms, op: &Op) -> Option<Term> {
    let (a, b) = (Linear::of(t, op.a), Linear::of(t, op.b));
    if b.summands.is_empty() {
        return Some(a.times(&b.constant).build(t));
    }
    let size = |sum: &Linear| sum.summands.len() + usize::from(!sum.constant.is_zero());
    if size(&a) * size(&b) > MAX_EXPANSION {
        return Some(multiply_atoms(t, op.a, op.b));
    }
    let mut sum = b.times(&a.constant);
    for (x, j) in &a.summands {
        sum.add_summand(*x, j.mul(&b.constant));
        for (y, k) in &b.summands {
            sum.add_summand(multiply_atoms(t, *x, *y), j.mul(k));
        }
    }
    Some(sum.build(t))
}

fn multiply_atoms(t: &mut Terms, a: Term, b: Term) -> Term {
    let mut factors: SmallVec<[Term; MAX_FACTORS]> = SmallVec::from_slice(&[a, b]);
    while let Some((at, (x, y))) = (0..factors.len()).find_map(|at| Some((at, t.binary(factors[at], &Kind::Mul)?))) {
        if factors.len() == MAX_FACTORS {
            return t.intern_sorted(Kind::Mul, a, b);
        }
        factors[at] = x;
        factors.push(y);
    }
    factors.sort_unstable_by_key(|&factor| (t.is_const(factor), factor));
    factors[1..].iter().fold(factors[0], |product, &factor| t.intern_sorted(Kind::Mul, product, factor))
}
