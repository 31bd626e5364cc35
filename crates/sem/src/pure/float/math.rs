//! The functions of the C math library that are not correctly rounded.
//!
//! Each is an unknown function, but for its symmetry and the special cases that C's Annex F fixes or that LLVM folds.

use super::class::Float;
use super::{Operation, convert, maybe, scale};
use crate::Unknown;
use crate::pure::{Context, equals};
use llrefine_num::Rounding;
use llrefine_term::{FloatOp, Term, Terms};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MathFn {
    /// f(-x) = -f(x), and f(0) = 0.
    Odd(&'static str),
    /// f(-x) = f(x), and f(0) = 1.
    Even(&'static str),
    Exponential(&'static str),
    Logarithm(&'static str),
    Other(&'static str),
    Atan2,
    Pow,
    Powi,
}

const EXP2: MathFn = MathFn::Exponential("exp2");
const EXP10: MathFn = MathFn::Exponential("exp10");

impl MathFn {
    /// From its name in C, for `double`.
    pub fn named(name: &str) -> Option<MathFn> {
        let among = |names: &[&'static str]| names.iter().copied().find(|&known| known == name);
        match name {
            "pow" => Some(MathFn::Pow),
            "atan2" => Some(MathFn::Atan2),
            "cos" | "cosh" => among(&["cos", "cosh"]).map(MathFn::Even),
            _ => among(&["sin", "tan", "asin", "atan", "sinh", "tanh", "asinh", "atanh", "cbrt", "erf"])
                .map(MathFn::Odd)
                .or_else(|| among(&["exp", "exp2", "exp10"]).map(MathFn::Exponential))
                .or_else(|| among(&["log", "log2", "log10"]).map(MathFn::Logarithm))
                .or_else(|| among(&["acos", "acosh", "expm1", "log1p", "logb"]).map(MathFn::Other)),
        }
    }
}

pub fn apply(cx: &mut dyn Context, operation: &Operation, function: MathFn) -> Term {
    cx.assume("math functions are deterministic, keep their symmetries, and are exact in their special cases");
    let value = evaluate(cx, operation.float, function, &operation.operands);
    if !matches!(function, MathFn::Pow | MathFn::Powi) {
        return value;
    }
    // LangRef "llvm.pow": where a quiet NaN gives 1, a signalling one may give a NaN.
    let signals = operation.signals(cx);
    let nan = operation.float.nan(cx.terms());
    cx.terms().ite(signals, nan, value)
}

/// Conditions and the results that they fix. The first that holds counts.
type Cases = Vec<(Term, Term)>;

fn evaluate(cx: &mut dyn Context, float: Float, function: MathFn, x: &[Term]) -> Term {
    let mut cases = match function {
        MathFn::Pow => pow_cases(cx, float, x[0], x[1]),
        MathFn::Powi => {
            let when = [0, 1, 2, -1].map(|power| is_power(cx.terms(), x[1], power));
            small_powers(cx, float, x[0], when)
        }
        _ => unary_cases(cx.terms(), float, function, x[0]),
    };
    let t = cx.terms();
    let floats = if function == MathFn::Powi { &x[..1] } else { x };
    cases.extend(floats.iter().map(|&operand| (float.is_nan(t, operand), float.nan(t))));
    let otherwise = match cases.iter().find(|(condition, _)| *condition == Term::TRUE) {
        Some(&(_, value)) => value,
        None => unknown(cx, float, function, x),
    };
    cases.into_iter().rev().fold(otherwise, |otherwise, (condition, value)| cx.terms().ite(condition, value, otherwise))
}

fn unknown(cx: &mut dyn Context, float: Float, function: MathFn, x: &[Term]) -> Term {
    let mut of = |name: &str, args: &[Term]| cx.opaque(&format!("{name}.{:?}", float.0), float.width(), args);
    match function {
        MathFn::Logarithm(name) | MathFn::Other(name) => of(name, x),
        MathFn::Atan2 => of("atan2", x),
        MathFn::Pow => of("pow", x),
        MathFn::Exponential(name) => {
            let value = of(name, x);
            float.abs(cx.terms(), value)
        }
        MathFn::Powi => {
            let name = format!("powi.{:?}.i{}", float.0, cx.terms().width(x[1]));
            cx.opaque(&name, float.width(), x)
        }
        MathFn::Even(name) | MathFn::Odd(name) => {
            let size = float.abs(cx.terms(), x[0]);
            let value = cx.opaque(&format!("{name}.{:?}", float.0), float.width(), &[size]);
            let t = cx.terms();
            let flips = if matches!(function, MathFn::Odd(_)) { t.sign(x[0]) } else { Term::FALSE };
            let sign = t.sign(value);
            let sign = t.xor(sign, flips);
            float.with_sign(t, value, sign)
        }
    }
}

/// Whether `x` has exactly the bits of `value`.
fn is(t: &mut Terms, float: Float, x: Term, value: f64) -> Term {
    let constant = float.constant(t, value);
    t.eq(x, constant)
}

fn is_power(t: &mut Terms, n: Term, power: i64) -> Term {
    let wide = t.sext(n, t.width(n).max(8));
    equals(t, wide, power)
}

fn unary_cases(t: &mut Terms, float: Float, function: MathFn, x: Term) -> Cases {
    const INFINITY: f64 = f64::INFINITY;
    let points: &[(f64, f64)] = match function {
        MathFn::Odd(_) | MathFn::Other("expm1" | "log1p") => &[(0.0, 0.0), (-0.0, -0.0)],
        MathFn::Even(_) => &[(0.0, 1.0), (-0.0, 1.0)],
        MathFn::Exponential(_) => &[(0.0, 1.0), (-0.0, 1.0), (INFINITY, INFINITY), (-INFINITY, 0.0)],
        MathFn::Logarithm(_) => &[(0.0, -INFINITY), (-0.0, -INFINITY), (1.0, 0.0), (INFINITY, INFINITY)],
        MathFn::Other("acos" | "acosh") => &[(1.0, 0.0)],
        _ => &[],
    };
    let mut cases: Cases = points.iter().map(|&(at, value)| (is(t, float, x, at), float.constant(t, value))).collect();
    match function {
        MathFn::Odd("sin" | "tan") | MathFn::Even("cos") => cases.push((float.is_infinite(t, x), float.nan(t))),
        MathFn::Logarithm(_) => cases.push((t.sign(x), float.nan(t))),
        _ if function == EXP2 => cases.push(exp2_of_integer(t, float, x)),
        _ => {}
    }
    cases
}

fn exp2_of_integer(t: &mut Terms, float: Float, x: Term) -> (Term, Term) {
    let whole = float.op(t, FloatOp::Round(Rounding::TowardZero), &[x]);
    let (unchanged, finite) = (t.eq(whole, x), float.is_finite(t, x));
    let (one, power) = (float.constant(t, 1.0), convert::to_int_saturating(t, float, true, x, 32));
    (t.and(unchanged, finite), scale::ldexp(t, float, one, power))
}

/// `x` to the powers 0, 1, 2 and -1, given when the power is each of them.
fn small_powers(cx: &mut dyn Context, float: Float, x: Term, [zero, one, two, minus_one]: [Term; 4]) -> Cases {
    let t = cx.terms();
    let unit = float.constant(t, 1.0);
    let (square, reciprocal) = (float.op(t, FloatOp::Mul, &[x, x]), float.op(t, FloatOp::Div, &[unit, x]));
    vec![(zero, unit), (one, x), if_well_rounded(cx, two, square), if_well_rounded(cx, minus_one, reciprocal)]
}

/// A case that LLVM folds to a correctly rounded operation, though a library may round it otherwise.
fn if_well_rounded(cx: &mut dyn Context, applies: Term, value: Term) -> (Term, Term) {
    let differs = maybe(cx, Unknown::LibraryRounding, applies, &[value]);
    let agrees = cx.terms().not(differs);
    (cx.terms().and(applies, agrees), value)
}

fn pow_cases(cx: &mut dyn Context, float: Float, x: Term, y: Term) -> Cases {
    let t = cx.terms();
    let mut cases = vec![(is(t, float, x, 1.0), x)];
    let when = [float.is_zero(t, y), is(t, float, y, 1.0), is(t, float, y, 2.0), is(t, float, y, -1.0)];
    cases.extend(small_powers(cx, float, x, when));

    let t = cx.terms();
    let (infinite, root) = (float.is_infinite(t, x), float.op(t, FloatOp::Sqrt, &[x]));
    let root = t.ite(infinite, x, root);
    let (is_half, root) = (is(t, float, y, 0.5), float.abs(t, root));
    cases.push(if_well_rounded(cx, is_half, root));

    for (base, exponential) in [(2.0, EXP2), (10.0, EXP10)] {
        let applies = is(cx.terms(), float, x, base);
        if applies != Term::FALSE && !when.contains(&Term::TRUE) {
            cases.push((applies, evaluate(cx, float, exponential, &[y])));
        }
    }
    cases
}
