//! Comparisons with constants. Each says that a term lies in an interval, and each interval has one spelling.

use super::linear::padding;
use super::logic::Literal;
use super::{Bits, Kind, Op, Term, Terms};
use crate::range::{MAX_WIDTH, Range, mask};

/// The term that a comparison tests, and the values that pass, which are `None` if there are none.
pub fn compared(t: &Terms, kind: &Kind, a: Term, b: Term) -> Option<(Term, Option<Range>)> {
    let width = Some(t.width(a)).filter(|&width| width <= MAX_WIDTH)?;
    let least = if *kind == Kind::Slt { 1 << (width - 1) } else { 0 };
    Some(match (kind, t.as_u128(a), t.as_u128(b)) {
        (Kind::Eq, _, Some(k)) => (a, Some(Range::new(width, k, 0))),
        (Kind::Eq, ..) => return None,
        (_, _, Some(k)) => (a, (k != least).then(|| Range::between(width, least, k.wrapping_sub(1)))),
        (_, Some(k), _) => (b, Range::between(width, least, k).complement()),
        _ => return None,
    })
}

/// Moves the constant of a sum to the interval.
pub fn without_offset(t: &Terms, x: Term, range: Range) -> (Term, Range) {
    match t.binary(x, &Kind::Add).and_then(|(base, offset)| Some((base, t.as_u128(offset)?))) {
        Some((base, offset)) => (base, range.shifted(offset.wrapping_neg())),
        None => (x, range),
    }
}

/// A literal as the statement that a term lies in a range.
pub fn as_test(t: &Terms, literal: Literal) -> Option<(Term, Range)> {
    let node = t.node(literal.atom);
    let (x, range) = match node.kind {
        Kind::Eq | Kind::Ult | Kind::Slt => compared(t, &node.kind, node.args[0], node.args[1])?,
        Kind::Extract { .. } => {
            let (x, top) = t.as_top_bits(literal.atom).filter(|&(_, top)| top < MAX_WIDTH)?;
            (x, Some(Range::new(top + 1, 1 << top, mask(top))))
        }
        _ => return None,
    };
    Some(without_offset(t, x, if literal.negated { range?.complement()? } else { range? }))
}

/// `x <= 4` is `x < 5`, `x > 0` is `x != 0`, `x + 1 == 5` is `x == 4`, `zext(x) < 5` is `x < 5`, and so on.
pub fn normal_form(t: &mut Terms, op: &Op) -> Option<Term> {
    let (x, range) = compared(t, &op.kind, op.a, op.b)?;
    Some(range.map_or(Term::FALSE, |range| in_range(t, x, range)))
}

/// The condition that `x` lies in `range`.
pub fn in_range(t: &mut Terms, x: Term, range: Range) -> Term {
    let (x, range) = without_offset(t, x, range);
    let possible = t.facts(x).map_or(Range::full(range.width), |facts| facts.range);
    let Some(outside) = range.complement().filter(|outside| outside.meets(possible)) else { return Term::TRUE };
    if !range.meets(possible) {
        return Term::FALSE;
    }
    if range.width == 1 {
        return t.not_if(range.low == 0, x);
    }
    // Of the possible values, those that pass or those that fail form one interval. Test for the fewer.
    let (negated, tested) = match (range.intersection(possible), outside.intersection(possible)) {
        (Some(pass), Some(fail)) if (fail.span, fail.low) < (pass.span, pass.low) => (true, fail),
        (Some(pass), _) => (false, pass),
        (None, Some(fail)) => (true, fail),
        (None, None) => (false, range),
    };
    // Looking inside `x` counts as a request, so that it cannot go on for ever.
    t.rewriter.depth += 1;
    let inside = t.may_descend().then(|| look_inside(t, x, tested)).flatten();
    t.rewriter.depth -= 1;
    let test = inside.unwrap_or_else(|| spell(t, x, tested, possible));
    t.not_if(negated, test)
}

/// A test of what `x` is made from. `range` holds only values in the range of `x`.
fn look_inside(t: &mut Terms, x: Term, range: Range) -> Option<Term> {
    let width = range.width;
    for signed in [false, true] {
        if let Some(source) = t.as_extension(x, signed) {
            let narrow = t.width(source);
            let extended = Range::new(width, if signed { !mask(narrow - 1) } else { 0 }, mask(narrow));
            return extended.includes(range).then(|| in_range(t, source, range.truncated(narrow)));
        }
    }
    if let Some((condition, a, b)) = t.as_ite(x).filter(|&(_, a, b)| t.is_const(a) || t.is_const(b)) {
        let (a, b) = (in_range(t, a, range), in_range(t, b, range));
        return Some(t.ite(condition, a, b));
    }
    if let Some((source, low)) = t.as_top_bits(x).filter(|&(source, _)| t.width(source) <= MAX_WIDTH) {
        return Some(in_range(t, source, Range::new(width + low, range.low << low, range.span << low | mask(low))));
    }
    if let Some(zeros) = padding(t, x) {
        let gap = range.low.wrapping_neg() & mask(zeros);
        let Some(span) = range.span.checked_sub(gap) else { return Some(Term::FALSE) };
        let high = t.top_bits(x, zeros);
        return Some(in_range(t, high, Range::new(width - zeros, range.low.wrapping_add(gap) >> zeros, span >> zeros)));
    }
    let node = t.node(x);
    let (a, b) = (*node.args.first()?, *node.args.last()?);
    match node.kind {
        Kind::Neg => Some(in_range(t, a, range.negated())),
        Kind::Not => Some(in_range(t, a, range.negated().shifted(u128::MAX))),
        Kind::Concat => {
            let low = t.width(b);
            let aligned = (range.low | !range.span) & mask(low) == 0;
            aligned.then(|| in_range(t, a, Range::new(width - low, range.low >> low, range.span >> low)))
        }
        Kind::UDiv => {
            let k = t.as_u128(b).filter(|&k| k > 0 && !range.wraps() && range.high() <= mask(width) / k)?;
            let last = (range.high() * k).saturating_add(k - 1).min(mask(width));
            Some(in_range(t, a, Range::between(width, range.low * k, last)))
        }
        _ => None,
    }
}

/// The comparison for `x` in `range`, which is a proper part of the `possible` values.
fn spell(t: &mut Terms, x: Term, range: Range, possible: Range) -> Term {
    let (width, sign) = (range.width, range.sign_bit());
    let compare = |t: &mut Terms, kind: Kind, x: Term, k: u128| {
        let k = t.constant(Bits::from_u128(width, k));
        t.intern(kind, &[x, k], 1)
    };
    if range.span == 0 {
        return compare(t, Kind::Eq, x, range.low);
    }
    for (kind, least) in [(Kind::Ult, 0), (Kind::Slt, sign)] {
        let ((min, max), ordered) = (possible.shifted(least).unsigned(), range.shifted(least));
        let (above, bound) = match ordered.wraps() {
            false if ordered.low == min => (false, range.high().wrapping_add(1) & mask(width)),
            false if ordered.high() == max => (true, range.low),
            _ => continue,
        };
        // The bound half way along an order tests the top bit.
        if bound == least ^ sign {
            let top = t.sign(x);
            return t.not_if(above != (least == 0), top);
        }
        if !above {
            return compare(t, kind, x, bound);
        }
        let last_below = t.constant(Bits::from_u128(width, bound.wrapping_sub(1)));
        return t.intern(kind, &[last_below, x], 1);
    }
    let moved = t.add_const(x, Bits::from_u128(width, range.low.wrapping_neg()));
    if range.span + 1 == sign {
        let negative = t.sign(moved);
        return t.not(negative);
    }
    compare(t, Kind::Ult, moved, range.span + 1)
}
