//! Integer intrinsics that notice overflow: those that report it, those that saturate, and fixed-point arithmetic.

use super::{Context, NotModelled, Scalar, computed_from, immediate, int};
use crate::Unknown;
use llrefine_num::Bits;
use llrefine_term::{Arith, Term, Terms};

/// LangRef "Arithmetic with Overflow Intrinsics": the wrapped result, and whether it wrapped.
pub fn with_overflow(t: &mut Terms, op: Arith, signed: bool, x: Scalar, y: Scalar) -> [Scalar; 2] {
    let fields = [int::arith(t, op, x.bits, y.bits), t.overflows(op, signed, x.bits, y.bits)];
    fields.map(|bits| computed_from(t, &[x, y], bits))
}

/// LangRef "Saturation Arithmetic Intrinsics", for sums and differences. A signed one overflows on the side of `x`.
pub fn saturating(t: &mut Terms, op: Arith, signed: bool, x: Scalar, y: Scalar) -> Scalar {
    let [wrapped, overflows] = with_overflow(t, op, signed, x, y);
    let limit = if !signed && op == Arith::Sub { t.zero(t.width(x.bits)) } else { limit_beside(t, signed, x.bits) };
    Scalar { bits: t.ite(overflows.bits, limit, wrapped.bits), poison: wrapped.poison }
}

/// LangRef "llvm.sshl.sat", "llvm.ushl.sat": poison when the amount reaches the width.
pub fn saturating_shl(t: &mut Terms, signed: bool, x: Scalar, amount: Scalar) -> Scalar {
    let wraps = int::shl_wraps(t, signed, x.bits, amount.bits);
    let (limit, shifted) = (limit_beside(t, signed, x.bits), t.shl(x.bits, amount.bits));
    let too_far = int::reaches_width(t, amount.bits);
    Scalar { bits: t.ite(wraps, limit, shifted), poison: t.any([x.poison, amount.poison, too_far]) }
}

/// The end of the type's range that lies on the same side of zero as `x`.
fn limit_beside(t: &mut Terms, signed: bool, x: Term) -> Term {
    let (least, greatest) = range(t, signed, t.width(x));
    let negative = if signed { t.sign(x) } else { Term::FALSE };
    t.ite(negative, least, greatest)
}

/// The least and the greatest integer of a width.
pub fn range(t: &mut Terms, signed: bool, width: u32) -> (Term, Term) {
    if signed {
        (t.constant(Bits::min_signed(width)), t.constant(Bits::max_signed(width)))
    } else {
        (t.zero(width), t.ones(width))
    }
}

/// The integer of a narrower type that is nearest to `wide`, which is read as signed.
pub fn clamp(t: &mut Terms, wide: Term, signed: bool, width: u32) -> Term {
    let (least, greatest) = range(t, signed, width);
    let (low, high) = (t.resize(least, t.width(wide), signed), t.resize(greatest, t.width(wide), signed));
    let (below, above, narrow) = (t.slt(wide, low), t.sgt(wide, high), t.trunc(wide, width));
    let capped = t.ite(above, greatest, narrow);
    t.ite(below, least, capped)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FixedPoint {
    pub divides: bool,
    pub signed: bool,
    pub saturates: bool,
}

impl FixedPoint {
    /// LangRef "Fixed Point Arithmetic Intrinsics": rounds either way; overflow saturates or is undefined.
    pub fn apply(self, cx: &mut dyn Context, x: Scalar, y: Scalar, scale: Scalar) -> Result<Scalar, NotModelled> {
        let t = cx.terms();
        let (width, scale) = (t.width(x.bits), immediate(t, scale)?);
        if scale > width.into() {
            return Err(NotModelled("a fixed-point scale above the width".into()));
        }
        let wide = 2 * width + 2;
        let (a, b) = (t.resize(x.bits, wide, self.signed), t.resize(y.bits, wide, self.signed));
        let scale = t.int(wide, scale);
        let (floor, inexact) = if self.divides { quotient(t, a, b, scale) } else { product(t, a, b, scale) };
        if self.divides {
            int::check_divisor(cx, y);
        }
        let up = if inexact == Term::FALSE { inexact } else { cx.choose(Unknown::Rounding, 1, &[floor]) };

        let t = cx.terms();
        let up = t.and(inexact, up);
        let up = t.zext(up, wide);
        let rounded = t.add(floor, up);
        let bits = clamp(t, rounded, self.signed, width);
        let result = computed_from(t, &[x, y], bits);
        if !self.saturates {
            let back = t.resize(bits, wide, self.signed);
            let (changed, known) = (t.ne(back, rounded), t.not(result.poison));
            let overflows = t.and(known, changed);
            cx.undefined_if(overflows, "fixed-point arithmetic overflows");
        }
        Ok(result)
    }
}

/// `a * b / 2^scale` rounded down, and whether it was rounded.
fn product(t: &mut Terms, a: Term, b: Term, scale: Term) -> (Term, Term) {
    let exact = t.mul(a, b);
    let floor = t.ashr(exact, scale);
    let back = t.shl(floor, scale);
    (floor, t.ne(back, exact))
}

/// `a * 2^scale / b` rounded down, and whether it was rounded.
fn quotient(t: &mut Terms, a: Term, b: Term, scale: Term) -> (Term, Term) {
    let scaled = t.shl(a, scale);
    let (truncated, rest) = (t.sdiv(scaled, b), t.srem(scaled, b));
    let inexact = int::is_nonzero(t, rest);
    let signs = t.xor(a, b);
    let negative = t.sign(signs);
    let went_up = t.and(inexact, negative);
    let excess = t.zext(went_up, t.width(a));
    (t.sub(truncated, excess), inexact)
}
