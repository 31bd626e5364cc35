//! Operations on plain numbers: what each instruction, intrinsic and C function computes from integers and floats.
//!
//! Nothing here knows of undef, pointers or memory. An operand is one reading of a value, and floats are their bits.

mod arm;
mod bits;
mod context;
mod float;
mod int;
mod intrinsic;
mod library;
mod saturate;
mod signature;
mod vector;
mod x86;

pub use context::{Arg, Context, NotModelled, Scalar};
pub use float::{Mode, ROUNDINGS, fast_math, format, in_class, nan_choice, resized_wish};
pub use intrinsic::Operation;
pub use library::LibraryOp;

use float::FloatFn;
use llrefine_ir::{BinaryOp, CastOp, Op, Type};
use llrefine_term::{Term, Terms};

/// One lane of a binary operation, `fneg`, a comparison, or a cast between numbers other than `bitcast`.
pub fn instruction(cx: &mut dyn Context, op: &Op, result: &Type, args: &[Arg]) -> Result<Scalar, NotModelled> {
    let arg = |index: usize| args[index].lanes[0];
    let (function, flags) = match *op {
        Op::Binary(BinaryOp::FAdd, flags) => (FloatFn::Add, flags),
        Op::Binary(BinaryOp::FSub, flags) => (FloatFn::Sub, flags),
        Op::Binary(BinaryOp::FMul, flags) => (FloatFn::Mul, flags),
        Op::Binary(BinaryOp::FDiv, flags) => (FloatFn::Div, flags),
        Op::Binary(BinaryOp::FRem, flags) => (FloatFn::Rem, flags),
        Op::FNeg(flags) => (FloatFn::Neg, flags),
        Op::FCmp(predicate, flags) => (FloatFn::Compare(predicate), flags),
        Op::Cast(CastOp::FpTrunc | CastOp::FpExt, flags) => (FloatFn::Convert, flags),
        Op::Cast(CastOp::FpToUi, flags) => (FloatFn::ToInt { signed: false }, flags),
        Op::Cast(CastOp::FpToSi, flags) => (FloatFn::ToInt { signed: true }, flags),
        Op::Cast(CastOp::UiToFp, flags) => (FloatFn::FromInt { signed: false }, flags),
        Op::Cast(CastOp::SiToFp, flags) => (FloatFn::FromInt { signed: true }, flags),
        Op::Binary(op, flags) => return int::binary(cx, op, flags, arg(0), arg(1)),
        Op::ICmp(predicate, flags) => return Ok(int::compare(cx.terms(), predicate, flags, arg(0), arg(1))),
        Op::Cast(CastOp::Trunc, flags) => return Ok(int::trunc(cx.terms(), flags, arg(0), width_of(result)?)),
        Op::Cast(CastOp::ZExt, flags) => return Ok(int::zext(cx.terms(), flags, arg(0), width_of(result)?)),
        Op::Cast(CastOp::SExt, _) => return Ok(int::sext(cx.terms(), arg(0), width_of(result)?)),
        _ => return Err(NotModelled(format!("{op:?} as an operation on numbers"))),
    };
    Ok(float::apply(cx, function, flags, result, args)?[0])
}

/// The width of a number, or of each lane of a vector of numbers.
fn width_of(ty: &Type) -> Result<u32, NotModelled> {
    match ty.scalar() {
        Type::Int(width) => Ok(*width),
        Type::Float(kind) => Ok(kind.bits()),
        _ => Err(NotModelled("arithmetic on a value that is not a number".into())),
    }
}

/// A struct's fields; any other type alone.
fn fields_of(ty: &Type) -> &[Type] {
    match ty {
        Type::Struct(body) => &body.fields,
        other => std::slice::from_ref(other),
    }
}

/// An operand that LangRef requires to be a constant.
fn immediate(t: &Terms, operand: Scalar) -> Result<u64, NotModelled> {
    let value = t.as_u64(operand.bits).filter(|_| operand.poison == Term::FALSE);
    value.ok_or_else(|| NotModelled("an immediate operand that is not a constant".into()))
}

/// LangRef "Poison Values": a result is poison when an operand is.
fn computed_from(t: &mut Terms, operands: &[Scalar], bits: Term) -> Scalar {
    Scalar { bits, poison: t.any(operands.iter().map(|operand| operand.poison)) }
}

/// `value`, made poison when `condition` holds as well.
fn poison_if(t: &mut Terms, value: Scalar, condition: Term) -> Scalar {
    Scalar { bits: value.bits, poison: t.or(value.poison, condition) }
}

fn equals(t: &mut Terms, x: Term, value: i64) -> Term {
    let constant = t.signed(t.width(x), value);
    t.eq(x, constant)
}
