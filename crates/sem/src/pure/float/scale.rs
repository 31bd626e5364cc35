//! Powers of two: `llvm.ldexp`, `llvm.frexp`, and divisions that are multiplications.

use super::class::Float;
use crate::Unknown;
use crate::pure::{Context, bits};
use llrefine_term::{FloatOp, Term, Terms};

/// Holds any format's exponent, with room to spare.
const EXPONENT_WIDTH: u32 = 20;

/// `1 / x`, when `x` is a constant power of two and both are normal.
pub fn exact_reciprocal(t: &mut Terms, float: Float, x: Term) -> Option<Term> {
    let (value, fraction_bits) = (t.as_const(x)?, float.0.fraction_bits());
    let exponent = value.extract(fraction_bits, float.0.exponent_bits()).to_u64()? as u32;
    if !value.extract(0, fraction_bits).is_zero() || !(1..2 * float.bias()).contains(&exponent) {
        return None;
    }
    let magnitude = t.constant(float.power_of_two(2 * float.bias() - exponent));
    Some(float.copy_sign(t, magnitude, x))
}

/// The biased exponent and the fraction that a finite, non-zero `x` would have if exponents had no lower limit.
fn normalise(t: &mut Terms, float: Float, x: Term) -> (Term, Term) {
    let (exponent, fraction) = (float.exponent(t, x), float.fraction(t, x));
    let subnormal = t.is_zero(exponent);
    let (zeros, one) = (bits::zeros_at_end(t, true, fraction), t.int(float.0.fraction_bits(), 1));
    let distance = t.add(zeros, one);
    let raised = t.shl(fraction, distance);
    let (exponent, zeros) = (t.zext(exponent, EXPONENT_WIDTH), t.resize(zeros, EXPONENT_WIDTH, false));
    let lowered = t.neg(zeros);
    (t.ite(subnormal, lowered, exponent), t.ite(subnormal, raised, fraction))
}

/// The positive float with these fields.
fn pack(t: &mut Terms, float: Float, exponent: Term, fraction: Term) -> Term {
    let exponent = t.trunc(exponent, float.0.exponent_bits());
    let magnitude = t.concat(exponent, fraction);
    t.zext(magnitude, float.width())
}

/// `x` itself when it is a zero, an infinity or a NaN, and otherwise `magnitude` with the sign of `x`.
fn unless_special(t: &mut Terms, float: Float, x: Term, magnitude: Term) -> Term {
    let (finite, zero, signed) = (float.is_finite(t, x), float.is_zero(t, x), float.copy_sign(t, magnitude, x));
    let if_finite = t.ite(zero, x, signed);
    t.ite(finite, if_finite, x)
}

/// LangRef "llvm.ldexp": `x` times 2^`power`, rounded once.
pub fn ldexp(t: &mut Terms, float: Float, x: Term, power: Term) -> Term {
    let (exponent, fraction) = normalise(t, float, x);
    let wide = t.width(power).max(EXPONENT_WIDTH) + 1;
    let (exponent, power) = (t.sext(exponent, wide), t.sext(power, wide));
    let exponent = t.add(exponent, power);
    let normal = pack(t, float, exponent, fraction);

    // A subnormal result is built `lift` binades higher, and one multiplication brings it down and rounds it.
    let lift = float.0.fraction_bits() + 3;
    let (up, down) = (t.int(wide, lift.into()), t.constant(float.power_of_two(float.bias() - lift)));
    let lifted_exponent = t.add(exponent, up);
    let lifted = pack(t, float, lifted_exponent, fraction);
    let subnormal = float.op(t, FloatOp::Mul, &[lifted, down]);

    let (none, most) = (t.zero(wide), t.int(wide, (2 * float.bias()).into()));
    let (overflows, is_normal, visible) = (t.sgt(exponent, most), t.sgt(exponent, none), t.sgt(lifted_exponent, none));
    let (zero, infinity) = (t.zero(float.width()), t.constant(float.0.infinity()));
    let tiny = t.ite(visible, subnormal, zero);
    let finite = t.ite(is_normal, normal, tiny);
    let magnitude = t.ite(overflows, infinity, finite);
    unless_special(t, float, x, magnitude)
}

/// LangRef "llvm.frexp": a magnitude in [0.5, 1) and an exponent, which is unspecified for an infinity or a NaN.
pub fn frexp(cx: &mut dyn Context, float: Float, x: Term, width: u32) -> [Term; 2] {
    let t = cx.terms();
    let (exponent, fraction) = normalise(t, float, x);
    let of_half = t.int(EXPONENT_WIDTH, (float.bias() - 1).into());
    let magnitude = pack(t, float, of_half, fraction);
    let mantissa = unless_special(t, float, x, magnitude);

    let power = t.sub(exponent, of_half);
    let (power, is_zero, zero) = (t.resize(power, width, true), float.is_zero(t, x), t.zero(width));
    let (power, finite) = (t.ite(is_zero, zero, power), float.is_finite(t, x));
    let unspecified = if finite == Term::TRUE { zero } else { cx.choose(Unknown::Exponent, width, &[x]) };
    [mantissa, cx.terms().ite(finite, power, unspecified)]
}
