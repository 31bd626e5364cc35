//! Conversions from a float to another format or to an integer.

use super::class::Float;
use crate::Unknown;
use crate::pure::{Context, saturate};
use llrefine_num::{Bits, Rounding};
use llrefine_term::{FloatOp, Term, Terms};

/// LangRef "fptrunc .. to", "fpext .. to".
pub fn to_float(t: &mut Terms, from: Float, x: Term, to: Float) -> Term {
    if from == to { x } else { t.float(FloatOp::Convert(to.0), from.0, &[x], to.width()) }
}

/// Whether `x`, rounded towards zero, is an integer of this width.
pub fn fits(t: &mut Terms, float: Float, signed: bool, x: Term, width: u32) -> Term {
    let power = width - u32::from(signed);
    let beyond_floats = power > float.bias();
    let above = if beyond_floats { float.0.infinity() } else { float.power_of_two(float.bias() + power) };
    let below = if !signed {
        float.power_of_two(float.bias())
    } else if beyond_floats {
        above.clone()
    } else {
        // The first float that is at least 2^power + 1.
        let places = Bits::new(float.width(), float.0.fraction_bits().saturating_sub(power).into());
        above.add(&Bits::new(float.width(), 1).shl(&places))
    };
    let (negative, fits_below, fits_above) = (t.sign(x), float.is_below(t, x, &below), float.is_below(t, x, &above));
    t.ite(negative, fits_below, fits_above)
}

/// LangRef "llvm.fptosi.sat", "llvm.fptoui.sat": zero for a NaN, and otherwise the nearest end of the range.
pub fn to_int_saturating(t: &mut Terms, float: Float, signed: bool, x: Term, width: u32) -> Term {
    let (least, greatest) = saturate::range(t, signed, width);
    let (negative, nan, zero) = (t.sign(x), float.is_nan(t, x), t.zero(width));
    let limit = t.ite(negative, least, greatest);
    let otherwise = t.ite(nan, zero, limit);
    let (fits, exact) = (fits(t, float, signed, x, width), t.float(FloatOp::ToInt { signed }, float.0, &[x], width));
    t.ite(fits, exact, otherwise)
}

/// LangRef "llvm.lround", "llvm.lrint": any value when the rounded one does not fit.
pub fn round_to_int(cx: &mut dyn Context, float: Float, rounding: Rounding, x: Term, width: u32) -> Term {
    let t = cx.terms();
    let rounded = float.op(t, FloatOp::Round(rounding), &[x]);
    let fits = fits(t, float, true, rounded, width);
    let exact = t.float(FloatOp::ToInt { signed: true }, float.0, &[rounded], width);
    if fits == Term::TRUE {
        return exact;
    }
    let any = cx.choose(Unknown::UnrepresentableInteger, width, &[rounded]);
    cx.terms().ite(fits, exact, any)
}
