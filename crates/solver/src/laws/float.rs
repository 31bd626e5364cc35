//! A quotient by a power of two is a product with its reciprocal, since both round the same real number.

use llrefine_num::{Bits, FloatFormat};
use llrefine_term::{FloatOp, Term, Terms};

/// The law for `dividend / divisor`. It says nothing unless the divisor is a normal power of two.
pub fn reciprocal(t: &mut Terms, format: FloatFormat, dividend: Term, divisor: Term) -> Term {
    let (width, fraction_bits, exponent_bits) = (format.width(), format.fraction_bits(), format.exponent_bits());
    let (sign, exponent) = (t.sign(divisor), t.extract(divisor, fraction_bits, exponent_bits));
    let (fraction, twice_the_bias) = (t.trunc(divisor, fraction_bits), t.signed(exponent_bits, -2));
    let is_subnormal = t.is_zero(exponent);
    let is_power = [t.is_zero(fraction), t.not(is_subnormal), t.ule(exponent, twice_the_bias)];
    let is_power = t.all(is_power);

    // The reciprocal of the greatest power is the greatest subnormal one.
    let (opposite, is_greatest) = (t.sub(twice_the_bias, exponent), t.eq(exponent, twice_the_bias));
    let (half, zero) = (t.constant(Bits::min_signed(fraction_bits)), t.zero(fraction_bits));
    let fraction = t.ite(is_greatest, half, zero);
    let magnitude = t.concat(opposite, fraction);
    let reciprocal = t.concat(sign, magnitude);

    let quotient = t.float(FloatOp::Div, format, &[dividend, divisor], width);
    let product = t.float(FloatOp::Mul, format, &[dividend, reciprocal], width);
    let are_equal = t.eq(quotient, product);
    t.implies(is_power, are_equal)
}
