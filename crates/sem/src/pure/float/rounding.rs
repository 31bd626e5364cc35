//! LangRef "Constrained Floating-Point Intrinsics": operations in a rounding mode that may not be the default.

use super::class::Float;
use super::{FloatFn, Operation};
use crate::pure::{Arg, Context, NotModelled, Scalar, equals};
use llrefine_ir::{Flags, FloatPredicate, Type};
use llrefine_num::Rounding;
use llrefine_term::{FloatOp, Term, Terms};

/// Each mode, with its name after `round.`.
pub const ROUNDINGS: [(Rounding, &str); 5] = [
    (Rounding::NearestEven, "tonearest"),
    (Rounding::Down, "downward"),
    (Rounding::Up, "upward"),
    (Rounding::TowardZero, "towardzero"),
    (Rounding::NearestAway, "tonearestaway"),
];

/// The floating-point environment that an operation states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mode {
    /// `None` for `round.dynamic`.
    rounding: Option<Rounding>,
    /// Whether `rint`, `nearbyint` or `lrint` is meant, which round to an integer as the mode says.
    to_integer: bool,
}

impl Mode {
    pub const NEAREST: Mode = Mode { rounding: Some(Rounding::NearestEven), to_integer: false };

    pub fn apply(
        self,
        cx: &mut dyn Context,
        function: FloatFn,
        flags: Flags,
        result: &Type,
        args: &[Arg],
    ) -> Result<Vec<Scalar>, NotModelled> {
        cx.assume("a stated rounding mode is the actual one, and floating-point exceptions are not compared");
        if self.rounding != Mode::NEAREST.rounding && result_or_operand_is_exotic(result, args) {
            return Err(NotModelled("a rounding mode for x86_fp80 or ppc_fp128".into()));
        }
        super::apply_rounded(cx, function, flags, self, result, args)
    }
}

fn result_or_operand_is_exotic(result: &Type, args: &[Arg]) -> bool {
    let mut types = args.iter().map(|arg| arg.ty).chain([result]);
    types.any(|ty| matches!(ty, Type::Float(_)) && super::float_of(ty).is_none())
}

/// The operation and its mode. `unconstrained` is the ordinary intrinsic of this name, and `texts` are the metadata.
pub fn constrained(name: &str, unconstrained: Option<FloatFn>, texts: &[&[u8]]) -> Option<(FloatFn, Mode)> {
    let first = std::str::from_utf8(texts.first()?).ok()?;
    let function = match name {
        "fadd" => FloatFn::Add,
        "fsub" => FloatFn::Sub,
        "fmul" => FloatFn::Mul,
        "fdiv" => FloatFn::Div,
        "frem" => FloatFn::Rem,
        "fptrunc" | "fpext" => FloatFn::Convert,
        "sitofp" | "uitofp" => FloatFn::FromInt { signed: name == "sitofp" },
        "fptosi" | "fptoui" => FloatFn::ToInt { signed: name == "fptosi" },
        "fcmp" | "fcmps" => FloatFn::Compare(FloatPredicate::from_keyword(first)?),
        _ => unconstrained?,
    };
    let rounding = match first.strip_prefix("round.") {
        None => Mode::NEAREST.rounding,
        Some("dynamic") => None,
        Some(mode) => Some(ROUNDINGS.iter().find(|it| it.1 == mode)?.0),
    };
    Some((function, Mode { rounding, to_integer: name.ends_with("rint") || name == "nearbyint" }))
}

/// The operation's result in a mode, given the one rounded to `nearest`.
pub fn in_mode(cx: &mut dyn Context, operation: &Operation, mode: Mode, ty: &Type, nearest: Term) -> Term {
    let rounded = |cx: &mut dyn Context, rounding| match (operation.function, rounding) {
        (_, Rounding::NearestEven) | (FloatFn::Rem, _) => nearest,
        (FloatFn::Round(_), _) if mode.to_integer => {
            operation.float.op(cx.terms(), FloatOp::Round(rounding), &operation.operands)
        }
        (FloatFn::Add, _) => rounded_sum(cx.terms(), operation.float, rounding, &operation.operands, nearest),
        _ => unknown(cx, operation, rounding, ty, nearest),
    };
    if let Some(rounding) = mode.rounding {
        return rounded(cx, rounding);
    }
    let actual = cx.rounding_mode();
    (0..).zip(ROUNDINGS).fold(nearest, |otherwise, (number, (rounding, _))| {
        let (applies, value) = (equals(cx.terms(), actual, number), rounded(cx, rounding));
        cx.terms().ite(applies, value, otherwise)
    })
}

/// The nearest result where that is exact, and otherwise an unknown one.
fn unknown(cx: &mut dyn Context, operation: &Operation, rounding: Rounding, ty: &Type, nearest: Term) -> Term {
    let (t, float, x) = (cx.terms(), operation.float, &operation.operands[..]);
    let exact = match operation.function {
        FloatFn::Mul | FloatFn::Div => {
            let one = float.constant(t, 1.0);
            let plain = x.iter().enumerate().map(|(at, &x)| {
                let (zero, finite, size) = (float.is_zero(t, x), float.is_finite(t, x), float.abs(t, x));
                let is_unit = if at == 1 || operation.function == FloatFn::Mul { t.eq(size, one) } else { Term::FALSE };
                let special = t.not(finite);
                t.any([zero, special, is_unit])
            });
            let plain: Vec<Term> = plain.collect();
            t.any(plain)
        }
        _ => Term::FALSE,
    };
    if exact == Term::TRUE {
        return nearest;
    }
    let (width, widths) = (t.width(nearest), x.iter().map(|&x| t.width(x)).collect::<Vec<_>>());
    let name = format!("{:?}.{:?} {widths:?} {ty} rounded {rounding:?}", operation.function, float.0);
    let value = cx.opaque(&name, width, x);
    cx.terms().ite(exact, nearest, value)
}

/// The larger operand of a sum, and what the finite `nearest` falls short of the true sum by (Dekker, 1971).
fn sum_error(t: &mut Terms, float: Float, x: &[Term], nearest: Term) -> (Term, Term) {
    let (a, b) = (float.magnitude(t, x[0]), float.magnitude(t, x[1]));
    let swapped = t.ult(a, b);
    let (larger, smaller) = (t.ite(swapped, x[1], x[0]), t.ite(swapped, x[0], x[1]));
    let opposite = float.neg(t, nearest);
    let lost = float.op(t, FloatOp::Add, &[larger, opposite]);
    (larger, float.op(t, FloatOp::Add, &[lost, smaller]))
}

/// In any mode a sum is the nearest one or its neighbour. After an overflow the error is the opposite infinity, which
/// points the right way too.
fn rounded_sum(t: &mut Terms, float: Float, rounding: Rounding, x: &[Term], nearest: Term) -> Term {
    let (larger, error) = sum_error(t, float, x, nearest);
    let (negative, too_high, exact) = (t.sign(nearest), t.sign(error), float.is_zero(t, error));
    let too_large = t.xor(negative, too_high);
    let (less, more) = (t.ones(float.width()), t.int(float.width(), 1));
    let step = t.ite(too_large, less, more);
    let neighbour = t.add(nearest, step);
    let prefers_neighbour = match rounding {
        Rounding::Down => too_high,
        Rounding::Up => t.not(too_high),
        Rounding::TowardZero => too_large,
        _ => {
            // On a tie, the neighbour is twice the error away.
            let opposite = float.neg(t, nearest);
            let [gap, twice] = [[neighbour, opposite], [error, error]].map(|pair| float.op(t, FloatOp::Add, &pair));
            let (ties, too_small) = (t.eq(gap, twice), t.not(too_large));
            t.and(ties, too_small)
        }
    };
    let (inexact, finite) = (t.not(exact), float.is_finite(t, larger));
    let moves = t.all([finite, inexact, prefers_neighbour]);
    let sum = t.ite(moves, neighbour, nearest);
    if rounding != Rounding::Down {
        return sum;
    }
    // Downward, a zero sum is negative unless both operands are positive.
    let (zero, signs) = (float.is_zero(t, nearest), [t.sign(x[0]), t.sign(x[1])]);
    let sign = t.any(signs);
    let signed = float.with_sign(t, nearest, sign);
    t.ite(zero, signed, sum)
}
