//! Rules for concatenation and extension.
//!
//! Concatenations nest to the right, with neighbouring slices merged. Their only constant pieces are zeros: other
//! constants are added outermost, as in any sum. Arithmetic that cannot wrap is done at the widest width.

use super::{Arith, Bits, Kind, Op, Term, Terms};
use crate::range::{MAX_WIDTH, mask};
use smallvec::SmallVec;

const MAX_PIECES: usize = 64;

/// Neighbouring slices that were asked for from outside make a longer slice, whatever form they have taken.
pub fn rejoin(t: &mut Terms, op: &Op) -> Option<Term> {
    if t.rewriter.depth > 1 {
        return None;
    }
    let (high_width, low_width) = (t.width(op.a), t.width(op.b));
    let origin = |slice| t.rewriter.origins.get(&slice).copied();
    let by_high = origin(op.a).and_then(|(source, low)| Some((source, low.checked_sub(low_width)?)));
    let (source, low) = [by_high, origin(op.b)].into_iter().flatten().find(|&(source, low)| {
        low + op.width <= t.width(source)
            && t.extract(source, low + low_width, high_width) == op.a
            && t.extract(source, low, low_width) == op.b
    })?;
    let joined = t.extract(source, low, op.width);
    if joined != source {
        t.rewriter.origins.insert(joined, (source, low));
    }
    Some(joined)
}

/// `(x ++ y) ++ z = x ++ (y ++ z)`
pub fn associate(t: &mut Terms, op: &Op) -> Option<Term> {
    let mut pieces: SmallVec<[Term; 8]> = SmallVec::new();
    let mut rest = op.a;
    while let Some((high, low)) = t.binary(rest, &Kind::Concat) {
        pieces.push((pieces.len() < MAX_PIECES).then_some(high)?);
        rest = low;
    }
    let tail = (!pieces.is_empty()).then(|| t.concat(rest, op.b))?;
    Some(pieces.into_iter().rev().fold(tail, |tail, piece| t.concat(piece, tail)))
}

/// `high` in front of what is left of `low` without its top `used` bits.
fn replace_top(t: &mut Terms, high: Term, low: Term, used: u32) -> Term {
    if used == t.width(low) {
        return high;
    }
    let rest = t.trunc(low, t.width(low) - used);
    t.concat(high, rest)
}

fn first_piece(t: &Terms, term: Term) -> Term {
    t.binary(term, &Kind::Concat).map_or(term, |(high, _)| high)
}

/// `x[j..k] ++ x[i..j] = x[i..k]`, where the lower slice may have been rewritten.
pub fn adjacent(t: &mut Terms, op: &Op) -> Option<Term> {
    let (source, low) = t.as_extract(op.a)?;
    let next = first_piece(t, op.b);
    let used = t.width(next);
    let start = low.checked_sub(used)?;
    let computed = matches!(t.node(source).kind, Kind::Add | Kind::Neg | Kind::Mul) && start == 0;
    if t.as_extract(next) != Some((source, start)) && !(computed && t.trunc(source, used) == next) {
        return None;
    }
    let merged = t.extract(source, start, t.width(op.a) + used);
    Some(replace_top(t, merged, op.b, used))
}

/// Neighbouring constants are one.
pub fn constants(t: &mut Terms, op: &Op) -> Option<Term> {
    let (next, rest) = t.binary(op.b, &Kind::Concat).filter(|&(next, _)| t.is_const(op.a) && t.is_const(next))?;
    let merged = t.concat(op.a, next);
    Some(t.concat(merged, rest))
}

/// `x ++ (y + k) = (x ++ y) + k` if `y + k` cannot wrap; the bits that a constant sets in `x` move out likewise.
pub fn offset(t: &mut Terms, op: &Op) -> Option<Term> {
    let ((x, j), (y, k)) = (t.split_offset(op.a), t.split_offset(op.b));
    if op.width > MAX_WIDTH || (j.is_zero() && k.is_zero()) {
        return None;
    }
    let (low_width, none) = (k.width(), Bits::zero(op.width));
    let sets_bits = x.is_none_or(|x| t.known_bits(x).0.and(&j) == j);
    let (min, max) = y.map_or((Bits::zero(low_width), Bits::zero(low_width)), |y| t.unsigned_range(y));
    let high = sets_bits.then(|| j.zext(op.width).shl_by(low_width));
    let low =
        (max <= k.not()).then(|| k.zext(op.width)).or_else(|| (min >= k.neg()).then(|| k.neg().zext(op.width).neg()));
    let offset = high.as_ref().unwrap_or(&none).add(low.as_ref().unwrap_or(&none));
    if offset.is_zero() {
        return None;
    }
    let x = if high.is_some() { x.unwrap_or_else(|| t.zero(j.width())) } else { op.a };
    let y = if low.is_some() { y.unwrap_or_else(|| t.zero(low_width)) } else { op.b };
    let base = t.concat(x, y);
    Some(t.add_const(base, offset))
}

/// Copies of the sign of `x` in front of `x` extend it; so does `sext(x[j..]) ++ x[i..j]`.
pub fn sign_copies(t: &mut Terms, op: &Op) -> Option<Term> {
    let inner = t.unary(op.a, &Kind::SExt).unwrap_or(op.a);
    let next = first_piece(t, op.b);
    let origin = |term: Term| t.as_extract(term).unwrap_or((term, 0));
    let core = t.unary(next, &Kind::SExt).unwrap_or(next);
    let ((source, low), (next_source, next_low)) = (origin(inner), origin(core));
    let (end, width) = (next_low + t.width(core), t.width(op.a) + t.width(next));
    let narrow = match source == next_source {
        true if t.width(inner) == 1 && low + 1 == end => core,
        true if inner != op.a && core == next && low == end => t.concat(inner, next),
        _ => return None,
    };
    let extended = t.sext(narrow, width);
    Some(replace_top(t, extended, op.b, t.width(next)))
}

/// Extending a slice only puts back bits of its source, if those are known to be what the extension adds.
pub fn restore(t: &mut Terms, op: &Op) -> Option<Term> {
    let signed = op.kind == Kind::SExt;
    let slice = if signed { op.a } else { t.is_zero_const(op.a).then_some(op.b)? };
    let (source, low) = t.as_extract(slice).filter(|_| t.as_top_bits(slice).is_none() && t.width(slice) > 1)?;
    let (facts, end) = (t.facts(source)?, low + t.width(slice));
    let (min, max) = facts.range.signed();
    let fits = if signed { min >> (end - 1) >= -1 && max >> (end - 1) <= 0 } else { facts.max() >> end == 0 };
    let longer = fits.then(|| t.extract(source, low, op.width.min(t.width(source) - low)))?;
    Some(t.resize(longer, op.width, signed))
}

/// `ext(x + y) = ext(x) + ext(y)` and `ext(x * y) = ext(x) * ext(y)`, if the ranges leave no room to wrap.
fn widened(t: &mut Terms, term: Term, width: u32, signed: bool) -> Option<Term> {
    let (kind, arith) =
        [(Kind::Add, Arith::Add), (Kind::Mul, Arith::Mul)].into_iter().find(|(kind, _)| t.is(term, kind))?;
    let (x, y) = t.binary(term, &kind).filter(|_| width <= MAX_WIDTH && t.may_descend())?;
    if super::overflow::may_overflow(t, arith, signed, x, y) {
        return None;
    }
    let args = [x, y].map(|arg| t.resize(arg, width, signed));
    Some(t.make(kind, &args, width))
}

/// See [`widened`].
pub fn widen(t: &mut Terms, op: &Op) -> Option<Term> {
    t.is_zero_const(op.a).then(|| widened(t, op.b, op.width, false))?
}

/// See [`widened`]; likewise `sext(-x) = -sext(x)` unless `x` can be the least value.
pub fn sext_widen(t: &mut Terms, op: &Op) -> Option<Term> {
    let Some(x) = t.unary(op.a, &Kind::Neg) else { return widened(t, op.a, op.width, true) };
    let range = t.facts(x)?.range;
    let extended = (!range.contains(mask(range.width - 1) + 1)).then(|| t.sext(x, op.width))?;
    Some(t.neg(extended))
}

/// `sext(sext(x)) = sext(x)`
pub fn sext_of_sext(t: &mut Terms, op: &Op) -> Option<Term> {
    let x = t.unary(op.a, &Kind::SExt)?;
    Some(t.sext(x, op.width))
}

/// A non-negative value extends with zeros.
pub fn sext_non_negative(t: &mut Terms, op: &Op) -> Option<Term> {
    (t.is_non_negative(op.a) || t.as_zext(op.a).is_some()).then(|| t.zext(op.a, op.width))
}

/// `sext(x ++ 0) = sext(x) ++ 0`, and `sext(sext(x) ++ y) = sext(x) ++ y`.
pub fn sext_of_concat(t: &mut Terms, op: &Op) -> Option<Term> {
    let (x, y) = t.binary(op.a, &Kind::Concat).filter(|&(x, y)| t.is_zero_const(y) || t.is(x, &Kind::SExt))?;
    let extended = t.sext(x, op.width - t.width(y));
    Some(t.concat(extended, y))
}
