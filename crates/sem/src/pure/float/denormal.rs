//! LangRef StringAttribute::DenormalFpMath: operations that take or give zero in place of a subnormal number.

use super::class::Float;
use super::maybe;
use crate::Unknown;
use crate::pure::Context;
use llrefine_ir::StringAttribute;
use llrefine_num::FloatFormat;
use llrefine_term::Term;

/// A subnormal operand must be taken as zero.
pub fn flush_operand(cx: &mut dyn Context, float: Float, x: Term) -> Term {
    let Some((flushes, zero)) = flushing(cx, float, false, x) else { return x };
    cx.terms().ite(flushes, zero, x)
}

/// A subnormal result may become zero.
pub fn flush_result(cx: &mut dyn Context, float: Float, x: Term) -> Term {
    let Some((allowed, zero)) = flushing(cx, float, true, x) else { return x };
    let flushes = maybe(cx, Unknown::FlushToZero, allowed, &[x]);
    cx.terms().ite(flushes, zero, x)
}

/// When the function's mode flushes `x`, and to which zero; `None` in the IEEE mode.
fn flushing(cx: &mut dyn Context, float: Float, result: bool, x: Term) -> Option<(Term, Term)> {
    let single =
        if float.0 == FloatFormat::Single { cx.function_attribute(StringAttribute::DenormalFpMathF32) } else { None };
    let modes = single.or_else(|| cx.function_attribute(StringAttribute::DenormalFpMath))?;
    let (of_results, of_operands) = modes.split_once(',').unwrap_or((modes, ""));
    let of_operands = if of_operands.is_empty() { of_results } else { of_operands };
    let (enabled, keeps_sign) = match if result { of_results } else { of_operands } {
        "ieee" | "" => return None,
        "preserve-sign" => (Term::TRUE, Term::TRUE),
        "positive-zero" => (Term::TRUE, Term::FALSE),
        _ => dynamic_mode(cx, float, result),
    };
    let t = cx.terms();
    let (subnormal, sign, magnitude) = (float.is_subnormal(t, x), t.sign(x), t.zero(float.width() - 1));
    let sign = t.and(keeps_sign, sign);
    Some((t.and(enabled, subnormal), t.concat(sign, magnitude)))
}

/// The `dynamic` mode is one of the others, the same throughout both functions.
fn dynamic_mode(cx: &mut dyn Context, float: Float, result: bool) -> (Term, Term) {
    let side = cx.terms().bool(result);
    let mode = cx.opaque(&format!("the denormal mode of {:?}", float.0), 2, &[side]);
    let t = cx.terms();
    (t.extract(mode, 0, 1), t.extract(mode, 1, 1))
}
