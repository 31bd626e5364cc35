//! LangRef "Fast-Math Flags".

use super::class::Float;
use super::{FloatFn, Operation, format, maybe, nan};
use crate::Unknown;
use crate::pure::{Context, NotModelled, Scalar};
use llrefine_ir::{Flags, FloatKind};
use llrefine_term::{Term, Terms};

/// The flags that allow rewrites and so define no set of values.
pub const REWRITING: [(Flags, Unknown); 4] = [
    (Flags::REASSOC, Unknown::Reassoc),
    (Flags::ARCP, Unknown::Arcp),
    (Flags::CONTRACT, Unknown::Contract),
    (Flags::AFN, Unknown::Afn),
];

/// What the flags do to the result of a `select`, a `phi` or a call.
pub fn fast_math(cx: &mut dyn Context, flags: Flags, kind: FloatKind, value: Scalar) -> Result<Scalar, NotModelled> {
    if flags == Flags::default() {
        return Ok(value);
    }
    let float = Float(format(kind)?);
    let bits = no_signed_zeros(cx, flags, float, value.bits);
    let bits = or_unknown(cx, flags, &REWRITING, &format!("{kind:?}"), &[value.bits], bits);
    let t = cx.terms();
    let forbidden = forbids(t, flags, float, bits);
    Ok(Scalar { bits, poison: t.or(value.poison, forbidden) })
}

/// `nnan`, `ninf`: whether this operand or result makes the result poison.
pub fn forbids(t: &mut Terms, flags: Flags, float: Float, x: Term) -> Term {
    if !flags.has(Flags::NNAN) && !flags.has(Flags::NINF) {
        return Term::FALSE;
    }
    let x = nan::without_choice(t, float, x);
    let nan = if flags.has(Flags::NNAN) { float.is_nan(t, x) } else { Term::FALSE };
    let infinite = if flags.has(Flags::NINF) { float.is_infinite(t, x) } else { Term::FALSE };
    t.or(nan, infinite)
}

/// `nsz`: a zero operand or result may have either sign.
pub fn no_signed_zeros(cx: &mut dyn Context, flags: Flags, float: Float, x: Term) -> Term {
    if !flags.has(Flags::NSZ) {
        return x;
    }
    let zero = float.is_zero(cx.terms(), x);
    either_zero(cx, float, zero, x)
}

/// `x`, or a zero of either sign when `allowed` holds. One choice says whether to depart from `x`; the other is a
/// wish for the result's bits, as for a NaN.
pub fn either_zero(cx: &mut dyn Context, float: Float, allowed: Term, x: Term) -> Term {
    let departs = maybe(cx, Unknown::OtherZero, allowed, &[x]);
    if departs == Term::FALSE {
        return x;
    }
    let wish = cx.choose(Unknown::Zero, float.width(), &[x]);
    let t = cx.terms();
    let legal = float.is_zero(t, wish);
    let granted = t.and(departs, legal);
    t.ite(granted, wish, x)
}

/// LangRef "Rewrite-based flags": an operation that rounds gives `value`, or something unknown.
pub fn rewritten(cx: &mut dyn Context, operation: &Operation, value: Term) -> Term {
    let Operation { function, flags, float, .. } = *operation;
    if !REWRITING.iter().any(|&(flag, _)| flags.has(flag)) {
        return value;
    }
    if function.is_bitwise() || matches!(function, FloatFn::MinMax { .. }) {
        cx.assume("reassoc, arcp, contract and afn do not affect sign operations, minimum or maximum");
        return value;
    }
    let mut operands = operation.operands.clone();
    if function.commutes() {
        order_by_value(cx.terms(), &mut operands);
    }
    or_unknown(cx, flags, &REWRITING, &format!("{function:?}.{:?}", float.0), &operands, value)
}

/// LangRef "fcmp": of the rewriting flags only `reassoc` counts. What is unknown is whether the comparison of these two
/// operands comes out wrong, so that swapping them or inverting the predicate changes nothing.
pub fn rewritten_comparison(cx: &mut dyn Context, operation: &Operation, answer: Term) -> Term {
    if !operation.flags.has(Flags::REASSOC) {
        return answer;
    }
    let (mut operands, name) = (operation.operands.clone(), format!("fcmp.{:?}", operation.float.0));
    order_by_value(cx.terms(), &mut operands);
    let wrong = or_unknown(cx, operation.flags, &[(Flags::REASSOC, Unknown::Reassoc)], &name, &operands, Term::FALSE);
    cx.terms().xor(answer, wrong)
}

/// Puts the smaller of the first two first, so that an unknown function of them commutes.
pub fn order_by_value(t: &mut Terms, operands: &mut [Term]) {
    let (a, b) = (operands[0].min(operands[1]), operands[0].max(operands[1]));
    let less = t.ult(a, b);
    (operands[0], operands[1]) = (t.ite(less, a, b), t.ite(less, b, a));
}

/// `value`, or for each of these flags that is set, an unknown function of the operands. So an operation can do
/// whatever it could with fewer flags, and nothing is known of what a further flag lets it do.
pub fn or_unknown(
    cx: &mut dyn Context,
    flags: Flags,
    which: &[(Flags, Unknown)],
    operation: &str,
    operands: &[Term],
    mut value: Term,
) -> Term {
    let width = cx.terms().width(value);
    let widths: Vec<u32> = operands.iter().map(|&operand| cx.terms().width(operand)).collect();
    for &(_, flag) in which.iter().filter(|&&(flag, _)| flags.has(flag)) {
        let unknown = cx.opaque(&format!("{} {operation} {widths:?} {width}", flag.name()), width, operands);
        let taken = cx.choose(flag, 1, &[unknown]);
        value = cx.terms().ite(taken, unknown, value);
    }
    value
}
