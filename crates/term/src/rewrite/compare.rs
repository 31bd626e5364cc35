//! Rules for equality and order.

use super::linear::Linear;
use super::{Arith, Bits, Kind, Op, Term, Terms};

/// `x == x`, and not `x < x`.
pub fn same(t: &mut Terms, op: &Op) -> Option<Term> {
    (op.a == op.b).then(|| t.bool(op.kind == Kind::Eq))
}

/// Comparisons of conditions are logic.
pub fn one_bit(t: &mut Terms, op: &Op) -> Option<Term> {
    (t.width(op.a) == 1).then(|| {
        let (clear, other) = if op.kind == Kind::Slt { (op.b, op.a) } else { (op.a, op.b) };
        let clear = t.not(clear);
        if op.kind == Kind::Eq { t.xor(clear, other) } else { t.and(clear, other) }
    })
}

/// The ranges or the known bits decide.
pub fn by_facts(t: &mut Terms, op: &Op) -> Option<Term> {
    let (a, b) = (t.facts(op.a)?, t.facts(op.b)?);
    let (always, never) = match op.kind {
        Kind::Eq => (false, !a.range.meets(b.range) || a.zeros & b.ones != 0 || a.ones & b.zeros != 0),
        Kind::Ult => (a.max() < b.min(), a.min() >= b.max()),
        _ => (a.range.signed().1 < b.range.signed().0, a.range.signed().0 >= b.range.signed().1),
    };
    (always || never).then(|| t.bool(always))
}

/// `f(x) == k` is `x == f⁻¹(k)` for an xor or a product with a constant; `x - y == k` is `x == y + k`.
pub fn invert(t: &mut Terms, op: &Op) -> Option<Term> {
    let (base, offset) = t.split_offset(op.a);
    let (base, k) = (base?, t.as_const(op.b)?.sub(&offset));
    if let Some((x, y)) = t.binary(base, &Kind::Xor).filter(|&(_, y)| k.is_zero() || t.is_const(y)) {
        let k = t.constant(k);
        let y = t.xor(y, k);
        return Some(t.eq(x, y));
    }
    if let Some((x, factor)) = t.with_const(base, &Kind::Mul).filter(|(_, factor)| !factor.is_zero()) {
        let zeros = factor.trailing_zeros();
        if k.trailing_zeros() < zeros {
            return Some(Term::FALSE);
        }
        let width = k.width() - zeros;
        let solution = t.constant(k.extract(zeros, width).mul(&factor.extract(zeros, width).inverse()?));
        let x = t.trunc(x, width);
        return Some(t.eq(x, solution));
    }
    let (p, q) = t.binary(base, &Kind::Add)?;
    let (x, y) = [(p, q), (q, p)].into_iter().find_map(|(x, negated)| Some((x, t.unary(negated, &Kind::Neg)?)))?;
    let y = (!t.is(x, &Kind::Neg)).then(|| t.add_const(y, k))?;
    Some(t.eq(x, y))
}

/// `(c ? x : y) == x` is `c | y == x`; two choices on one condition that share an arm are compared on the other.
pub fn of_ite(t: &mut Terms, op: &Op) -> Option<Term> {
    op.either_way().into_iter().find_map(|(choice, other)| {
        let (condition, x, y) = t.as_ite(choice).filter(|_| t.may_descend())?;
        let (p, q) = t.as_ite(other).filter(|ite| ite.0 == condition).map_or((other, other), |(_, p, q)| (p, q));
        (x == p || y == q).then(|| {
            let (a, b) = (t.eq(x, p), t.eq(y, q));
            t.ite(condition, a, b)
        })
    })
}

/// Extended values are compared at the width they came from.
pub fn of_extensions(t: &mut Terms, op: &Op) -> Option<Term> {
    [false, true].into_iter().find_map(|signed| {
        let width = t.common_source_width(op.a, op.b, signed)?;
        let args = [op.a, op.b].map(|arg| t.trunc(arg, width));
        Some(if op.kind == Kind::Slt && !signed { t.ult(args[0], args[1]) } else { op.on(t, &args) })
    })
}

/// Summands on both sides of an equation cancel, and only the newer side keeps a constant.
pub fn cancel_sums(t: &mut Terms, op: &Op) -> Option<Term> {
    let width = t.width(op.a);
    let (mut a, mut b) = (Linear::of(t, op.a), Linear::of(t, op.b));
    let shared: Vec<_> = b.summands.iter().filter(|y| a.summands.iter().any(|x| x.0 == y.0)).cloned().collect();
    for (atom, coefficient) in &shared {
        a.add_summand(*atom, coefficient.neg());
        b.add_summand(*atom, coefficient.neg());
    }
    let negative = |sum: &Linear| matches!(&sum.summands[..], [(_, k)] if k.is_ones() && sum.constant.width() > 1);
    let plain = |term: Term| t.is(t.split_offset(term).0.unwrap_or(term), &Kind::Neg) || t.is(term, &Kind::Not);
    let both_negated = negative(&a) && negative(&b) && plain(op.a) && plain(op.b);
    if both_negated {
        (a, b) = (a.times(&Bits::ones(width)), b.times(&Bits::ones(width)));
    }
    if (both_negated || !shared.is_empty()) && t.may_descend() {
        let (a, b) = (a.build(t), b.build(t));
        return Some(t.eq(a, b));
    }
    let (x, y) = (t.split_offset(op.a), t.split_offset(op.b));
    let (x, y) = ((x.0?, x.1), (y.0?, y.1));
    let ((older, j), (newer, k)) = if x.0 < y.0 { (x, y) } else { (y, x) };
    let moved = (!j.is_zero()).then(|| t.add_const(newer, k.sub(&j)))?;
    let (a, b) = t.sorted(older, moved);
    Some(if j == k { t.eq(a, b) } else { t.intern(Kind::Eq, &[a, b], 1) })
}

/// `x ^ y == x ^ z` is `y == z`, and `x ^ y == x` is `y == 0`.
pub fn cancel_xor(t: &mut Terms, op: &Op) -> Option<Term> {
    op.either_way().into_iter().find_map(|(xor, other)| {
        let (p, q) = t.binary(xor, &Kind::Xor).filter(|_| t.may_descend())?;
        [(p, q), (q, p)].into_iter().find_map(|(x, y)| {
            if x == other {
                return Some(t.is_zero(y));
            }
            let (r, s) = t.binary(other, &Kind::Xor).filter(|&(r, s)| r == x || s == x)?;
            Some(t.eq(y, if r == x { s } else { r }))
        })
    })
}

/// Concatenations that share a piece are compared on the rest.
pub fn of_concats(t: &mut Terms, op: &Op) -> Option<Term> {
    let ((a, b), (c, d)) = (t.binary(op.a, &Kind::Concat)?, t.binary(op.b, &Kind::Concat)?);
    let (x, y) = if a == c { (b, d) } else { (b == d).then_some((a, c))? };
    t.may_descend().then(|| t.eq(x, y))
}

/// `x + j < x + k` says whether adding `j - k` to the right side wraps.
pub fn same_base(t: &mut Terms, op: &Op) -> Option<Term> {
    let ((x, j), (y, k)) = (t.split_offset(op.a), t.split_offset(op.b));
    if x != y || j == k {
        return None;
    }
    let least = if op.kind == Kind::Slt { Bits::min_signed(j.width()) } else { Bits::zero(j.width()) };
    let bound = t.constant(least.add(&k).sub(&j));
    let safe = op.on(t, &[op.b, bound]);
    Some(t.not(safe))
}

/// Non-negative values are compared as unsigned.
pub fn same_sign(t: &mut Terms, op: &Op) -> Option<Term> {
    (op.kind == Kind::Slt && t.is_non_negative(op.a) && t.is_non_negative(op.b)).then(|| t.ult(op.a, op.b))
}

/// `~x < ~y` is `y < x`.
pub fn of_complements(t: &mut Terms, op: &Op) -> Option<Term> {
    let args = [t.unary(op.b, &Kind::Not)?, t.unary(op.a, &Kind::Not)?];
    Some(op.on(t, &args))
}

/// `x + y < x` and `~x < y`, unsigned, say that `x + y` carries.
pub fn carry(t: &mut Terms, op: &Op) -> Option<Term> {
    if op.kind != Kind::Ult || t.is_const(op.b) {
        return None;
    }
    let added = t.binary(op.a, &Kind::Add).filter(|&(x, y)| x == op.b || y == op.b);
    let (x, y) = added.or_else(|| Some((t.unary(op.a, &Kind::Not)?, op.b)))?;
    Some(t.overflows(Arith::Add, false, x, y))
}
