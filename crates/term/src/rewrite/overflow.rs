//! Rules for overflow tests.

use super::interval::in_range;
use super::{Arith, Kind, Op, Term, Terms};
use crate::range::{Range, mask};

fn parts(op: &Op) -> Option<(Arith, bool)> {
    if let Kind::Overflow { op, signed } = op.kind { Some((op, signed)) } else { None }
}

/// False only if the ranges show that the exact result fits.
pub fn may_overflow(t: &Terms, arith: Arith, signed: bool, a: Term, b: Term) -> bool {
    let fits = || {
        let (a, b) = (t.facts(a)?, t.facts(b)?);
        let full = Range::full(a.range.width);
        if !signed {
            return Some(match arith {
                Arith::Add => a.max().checked_add(b.max())? <= full.span,
                Arith::Sub => a.min() >= b.max(),
                Arith::Mul => a.max().checked_mul(b.max())? <= full.span,
            });
        }
        let ((a_min, a_max), (b_min, b_max)) = (a.range.signed(), b.range.signed());
        let (min, max) = match arith {
            Arith::Add => (a_min.checked_add(b_min)?, a_max.checked_add(b_max)?),
            Arith::Sub => (a_min.checked_sub(b_max)?, a_max.checked_sub(b_min)?),
            Arith::Mul => a.range.signed_products(b.range)?,
        };
        Some(full.signed().0 <= min && max <= full.signed().1)
    };
    fits() != Some(true)
}

/// An unsigned difference overflows if `x < y`, and `x - x` never does.
pub fn borrow(t: &mut Terms, op: &Op) -> Option<Term> {
    let (arith, signed) = parts(op)?;
    (arith == Arith::Sub && (!signed || op.a == op.b)).then(|| t.ult(op.a, op.b))
}

/// See [`may_overflow`].
pub fn by_ranges(t: &mut Terms, op: &Op) -> Option<Term> {
    let (arith, signed) = parts(op)?;
    (!may_overflow(t, arith, signed, op.a, op.b)).then_some(Term::FALSE)
}

/// With one operand constant, the values of the other that are safe form an interval.
pub fn with_constant(t: &mut Terms, op: &Op) -> Option<Term> {
    let (arith, signed) = parts(op)?;
    let reversed = t.is_const(op.a);
    let (x, constant) = if reversed { (op.b, op.a) } else { (op.a, op.b) };
    let k = t.facts(constant).filter(|_| t.is_const(constant))?.range;
    let safe = if signed {
        let ((min, max), value) = (Range::full(k.width).signed(), k.signed().0);
        let (low, high) = match arith {
            Arith::Add => (min.saturating_sub(value), max.saturating_sub(value)),
            Arith::Sub if reversed => (value.saturating_sub(max), value.saturating_sub(min)),
            Arith::Sub => (min.saturating_add(value), max.saturating_add(value)),
            Arith::Mul if value < 0 => (max / value, min.saturating_div(value)),
            Arith::Mul => (min.checked_div(value)?, max / value),
        };
        Range::of_signed(k.width, low.max(min), high.min(max))
    } else {
        match arith {
            Arith::Add => Range::new(k.width, 0, mask(k.width) - k.low),
            Arith::Mul => Range::new(k.width, 0, mask(k.width).checked_div(k.low)?),
            Arith::Sub => return None,
        }
    };
    let safe = in_range(t, x, safe);
    Some(t.not(safe))
}
