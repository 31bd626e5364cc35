//! Rules for if-then-else.

use super::interval::{as_test, in_range};
use super::logic::{Literal, exclusive};
use super::{Kind, Op, Term, Terms};
use crate::range::Range;

/// `f(c ? j : k, m) = c ? f(j, m) : f(k, m)` for constants `j`, `k` and `m`.
pub fn over_constants(t: &mut Terms, op: &Op) -> Option<Term> {
    let mut args = op.args();
    let mut open = (0..args.len()).filter(|&index| !t.is_const(args[index]));
    let index = open.next().filter(|_| open.next().is_none())?;
    // An extended condition is what `flag` makes of such a choice.
    if matches!(op.kind, Kind::Concat | Kind::SExt) && !t.is(args[index], &Kind::Ite) {
        return None;
    }
    let (condition, j, k) = t.as_two_valued(args[index])?;
    let [a, b] = [j, k].map(|value| {
        args[index] = t.constant(value);
        op.on(t, &args)
    });
    Some(t.ite(condition, a, b))
}

/// `c ? x : x = x`
pub fn same_arms(_: &mut Terms, op: &Op) -> Option<Term> {
    (op.b == op.c).then_some(op.b)
}

/// `!c ? x : y = c ? y : x`
pub fn negated_condition(t: &mut Terms, op: &Op) -> Option<Term> {
    let condition = t.unary(op.a, &Kind::Not)?;
    Some(t.ite(condition, op.c, op.b))
}

/// `c ? (d ? x : y) : z = c ? x : z` if `c` implies `d`, and the like.
pub fn nested_decided(t: &mut Terms, op: &Op) -> Option<Term> {
    let decided = |arm: Term, given: Literal| {
        let (inner, x, y) = t.as_ite(arm).filter(|_| t.may_descend())?;
        let inner = Literal::of(t, inner);
        exclusive(t, given, !inner).then_some(x).or_else(|| exclusive(t, given, inner).then_some(y))
    };
    let condition = Literal::of(t, op.a);
    let (x, y) = (decided(op.b, condition), decided(op.c, !condition));
    x.or(y)?;
    Some(t.ite(op.a, x.unwrap_or(op.b), y.unwrap_or(op.c)))
}

/// `c ? x : false = c & x`, and the like.
pub fn as_logic(t: &mut Terms, op: &Op) -> Option<Term> {
    if op.width != 1 {
        return None;
    }
    let [c, x, y] = [op.a, op.b, op.c].map(|term| Literal::of(t, term));
    Some(if op.b == Term::TRUE || x == c {
        t.or(op.a, op.c)
    } else if op.c == Term::FALSE || y == c {
        t.and(op.a, op.b)
    } else if op.c == Term::TRUE || y == !c {
        t.implies(op.a, op.b)
    } else if op.b == Term::FALSE || x == !c {
        let otherwise = t.not(op.a);
        t.and(otherwise, op.c)
    } else if x == !y {
        t.xor(op.a, op.c)
    } else {
        return None;
    })
}

/// `c ? -1 : 0 = sext(c)` and `c ? 2^k : 0 = zext(c) << k`.
pub fn flag(t: &mut Terms, op: &Op) -> Option<Term> {
    let negated = t.is_zero_const(op.b);
    let (set, clear) = if negated { (op.c, op.b) } else { (op.b, op.c) };
    let value = t.as_const(set).filter(|_| t.is_zero_const(clear))?;
    let (zeros, signed) = if value.is_ones() { (0, true) } else { (value.exact_log2()?, false) };
    let condition = t.not_if(negated, op.a);
    let padded = t.pad(condition, zeros);
    Some(t.resize(padded, op.width, signed))
}

/// `x == y ? x : y = y`
pub fn equal_arms(t: &mut Terms, op: &Op) -> Option<Term> {
    let sides = t.binary(op.a, &Kind::Eq)?;
    (sides == (op.b, op.c) || sides == (op.c, op.b)).then_some(op.c)
}

/// `c ? x : (d ? x : y) = (c | d) ? x : y`, and the like.
pub fn shared_arm(t: &mut Terms, op: &Op) -> Option<Term> {
    [(op.b, op.c, false), (op.c, op.b, true)].into_iter().find_map(|(x, nested, outer_negated)| {
        let (d, p, q) = t.as_ite(nested).filter(|&(_, p, q)| (p == x || q == x) && t.may_descend())?;
        let (c, d) = (t.not_if(outer_negated, op.a), t.not_if(p != x, d));
        let chosen = t.or(c, d);
        Some(t.ite(chosen, x, if p == x { q } else { p }))
    })
}

/// `c ? ext(x) : ext(y) = ext(c ? x : y)`
pub fn of_extensions(t: &mut Terms, op: &Op) -> Option<Term> {
    [false, true].into_iter().find_map(|signed| {
        let width = t.common_source_width(op.b, op.c, signed)?;
        let (x, y) = (t.trunc(op.b, width), t.trunc(op.c, width));
        let narrow = t.ite(op.a, x, y);
        Some(t.resize(narrow, op.width, signed))
    })
}

/// `y < x ? y : x = x < y ? x : y`: a minimum or maximum compares the older term with the newer.
pub fn min_max(t: &mut Terms, op: &Op) -> Option<Term> {
    let less = [Kind::Ult, Kind::Slt].into_iter().find(|kind| t.is(op.a, kind))?;
    let (y, x) = t.binary(op.a, &less)?;
    if t.is_const(x) || t.is_const(y) || x >= y || ((x, y) != (op.b, op.c) && (y, x) != (op.b, op.c)) {
        return None;
    }
    let condition = t.make(less, &[x, y], 1);
    Some(t.ite(condition, op.c, op.b))
}

/// `x <= k ? x : k = x < k ? x : k`: where both arms agree, the constant is chosen.
pub fn clamp(t: &mut Terms, op: &Op) -> Option<Term> {
    let condition = Literal::of(t, op.a);
    [(op.b, op.c, condition), (op.c, op.b, !condition)].into_iter().find_map(|(x, constant, chosen)| {
        let k = t.as_u128(constant)?;
        let (_, range) = as_test(t, chosen).filter(|&(tested, range)| tested == x && range.span > 0)?;
        let low = if k == range.low { k.wrapping_add(1) } else { (k == range.high()).then_some(range.low)? };
        let chosen = in_range(t, x, Range::new(op.width, low, range.span - 1));
        (Literal::of(t, chosen).atom != condition.atom).then(|| t.ite(chosen, x, constant))
    })
}
