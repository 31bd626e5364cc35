//! Floating-point operations, on bit patterns.
//!
//! Every operation goes the same way: flush denormal operands, compute the IEEE 754 result, then apply each freedom
//! that LangRef leaves (flushing the result, the sign of a zero, rewriting, the bits of a NaN). When all its choices
//! are zero, an operation gives the IEEE 754 result, with the payload of its first NaN operand.

mod class;
mod compare;
mod convert;
mod denormal;
mod exotic;
mod flags;
mod math;
mod nan;
mod rounding;
mod scale;

pub use compare::NanRule;
pub use flags::fast_math;
pub use math::MathFn;
pub use nan::{nan_choice, resized_wish};
pub use rounding::{Mode, ROUNDINGS, constrained};

use super::{Arg, Context, NotModelled, Scalar, fields_of, immediate, width_of};
use crate::Unknown;
use class::Float;
use llrefine_ir::{Flags, FloatKind, FloatPredicate, Type};
use llrefine_num::{FloatFormat, Rounding};
use llrefine_term::{FloatOp, Term, Terms};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatFn {
    Neg,
    Abs,
    CopySign,
    IsClass,
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Sqrt,
    Fma,
    MulAdd,
    Round(Rounding),
    Canonicalize,
    Compare(FloatPredicate),
    MinMax { max: bool, nans: NanRule },
    Convert,
    FromInt { signed: bool },
    ToInt { signed: bool },
    ToIntSaturating { signed: bool },
    RoundToInt(Rounding),
    Ldexp,
    Frexp,
    Math(MathFn),
}

impl FloatFn {
    /// The types, for [`super::signature::matches`].
    pub fn pattern(self) -> &'static str {
        use FloatFn::*;
        match self {
            Neg | Abs | Sqrt | Round(_) | Canonicalize => "F:F",
            CopySign | Add | Sub | Mul | Div | Rem | MinMax { .. } | Math(MathFn::Pow | MathFn::Atan2) => "F:FF",
            Fma | MulAdd => "F:FFF",
            IsClass => "b:fi",
            Compare(_) => "b:FF",
            Convert => "f:f",
            FromInt { .. } => "f:i",
            ToInt { .. } | ToIntSaturating { .. } | RoundToInt(_) => "i:f",
            Ldexp | Math(MathFn::Powi) => "F:Fi",
            Frexp => "Fi:F",
            Math(_) => "F:F",
        }
    }

    /// Whether the first two operands can change places.
    fn commutes(self) -> bool {
        matches!(self, FloatFn::Add | FloatFn::Mul | FloatFn::Fma | FloatFn::MulAdd | FloatFn::MinMax { .. })
    }

    /// LangRef "Behavior of Floating-Point NaN values": these are not math operations, and act on the bits.
    pub(super) fn is_bitwise(self) -> bool {
        matches!(self, FloatFn::Neg | FloatFn::Abs | FloatFn::CopySign | FloatFn::IsClass)
    }

    /// Whether the sign of a zero in this operand can decide more than the sign of a zero result.
    fn magnifies_zero_sign(self, operand: usize) -> bool {
        match self {
            FloatFn::Div | FloatFn::CopySign => operand == 1,
            FloatFn::Math(MathFn::Pow | MathFn::Powi) => operand == 0,
            FloatFn::Math(MathFn::Atan2) => true,
            _ => false,
        }
    }
}

/// The IEEE 754 format of a type.
pub fn format(kind: FloatKind) -> Result<FloatFormat, NotModelled> {
    kind.format().ok_or_else(|| NotModelled(format!("the values of {}", llrefine_ir::Type::Float(kind))))
}

/// Whether a float is in one of the classes of `mask`, whose bits are those of `llvm.is.fpclass`.
pub fn in_class(t: &mut Terms, kind: FloatKind, bits: Term, mask: u32) -> Result<Term, NotModelled> {
    Ok(Float(format(kind)?).in_class(t, bits, mask))
}

fn float_of(ty: &Type) -> Option<Float> {
    if let Type::Float(kind) = ty { format(*kind).ok().map(Float) } else { None }
}

/// One lane of an operation: a scalar for each field of the result.
pub fn apply(
    cx: &mut dyn Context,
    function: FloatFn,
    flags: Flags,
    result: &Type,
    args: &[Arg],
) -> Result<Vec<Scalar>, NotModelled> {
    apply_rounded(cx, function, flags, Mode::NEAREST, result, args)
}

fn apply_rounded(
    cx: &mut dyn Context,
    function: FloatFn,
    flags: Flags,
    mode: Mode,
    result: &Type,
    args: &[Arg],
) -> Result<Vec<Scalar>, NotModelled> {
    let fields = fields_of(result);
    let mut types = args.iter().map(|arg| arg.ty).chain(fields);
    if types.clone().any(|ty| matches!(ty, Type::Float(_)) && float_of(ty).is_none()) {
        return exotic::apply(cx, function, flags, fields, args);
    }
    let float = types.find_map(float_of).ok_or_else(super::intrinsic::wrong_types)?;
    let operation = Operation::read(cx, function, flags, float, args);
    let mut values = operation.compute(cx, fields)?;
    values[0] = rounding::in_mode(cx, &operation, mode, &fields[0], values[0]);
    let t = cx.terms();
    let mut poison = t.any(args.iter().map(|arg| arg.lanes[0].poison));
    for &(float, bits) in &operation.floats() {
        let forbidden = flags::forbids(t, flags, float, bits);
        poison = t.or(poison, forbidden);
    }
    let mut broken = operation.out_of_range(t, &fields[0])?;
    if let Some(to) = float_of(&fields[0]) {
        values[0] = operation.loosen(cx, to, values[0]);
        let forbidden = flags::forbids(cx.terms(), flags, to, values[0]);
        broken = cx.terms().or(broken, forbidden);
    }
    let poison = cx.terms().or(poison, broken);
    Ok(values.into_iter().map(|bits| Scalar { bits, poison }).collect())
}

/// One lane of an operation, in the form that its equivalent spellings share.
struct Operation<'a> {
    function: FloatFn,
    flags: Flags,
    /// The format of the float operands, or else of the result.
    float: Float,
    args: &'a [Arg<'a>],
    /// The operands as the arithmetic sees them. Only for a bitwise function do their NaNs have the right bits.
    operands: Vec<Term>,
}

impl<'a> Operation<'a> {
    fn read(cx: &mut dyn Context, mut function: FloatFn, flags: Flags, mut float: Float, args: &'a [Arg<'a>]) -> Self {
        let mut operands: Vec<Term> = args.iter().map(|arg| arg.lanes[0].bits).collect();
        for (index, operand) in operands.iter_mut().enumerate().filter(|(index, _)| float_of(args[*index].ty).is_some())
        {
            if !function.is_bitwise() {
                *operand = nan::without_choice(cx.terms(), float, *operand);
                *operand = denormal::flush_operand(cx, float, *operand);
            }
            if function.magnifies_zero_sign(index) {
                *operand = flags::no_signed_zeros(cx, flags, float, *operand);
            }
        }
        let t = cx.terms();
        if matches!(function, FloatFn::Compare(_) | FloatFn::ToInt { .. } | FloatFn::ToIntSaturating { .. })
            && let Some((narrow, values)) = t.narrowed(float.0, &operands)
        {
            (float, operands) = (Float(narrow), values);
        }
        if function == FloatFn::Sub {
            (function, operands[1]) = (FloatFn::Add, float.neg(t, operands[1]));
        }
        if function == FloatFn::Add && flags.has(Flags::NSZ) {
            // Either zero will do, and adding the negative one changes nothing.
            let (zero, neutral) = (t.zero(float.width()), float.constant(t, -0.0));
            operands.iter_mut().filter(|operand| **operand == zero).for_each(|operand| *operand = neutral);
        }
        if function == FloatFn::Div
            && let Some(reciprocal) = scale::exact_reciprocal(t, float, operands[1])
        {
            (function, operands[1]) = (FloatFn::Mul, reciprocal);
        }
        if function.commutes() {
            operands[..2].sort();
        }
        Operation { function, flags, float, args, operands }
    }

    /// The float operands as they were given.
    fn floats(&self) -> Vec<(Float, Term)> {
        self.args.iter().filter_map(|arg| Some((float_of(arg.ty)?, arg.lanes[0].bits))).collect()
    }

    /// LangRef "Floating-Point Semantics": the result is that of IEEE 754. Any NaN stands for "a NaN".
    fn compute(&self, cx: &mut dyn Context, fields: &[Type]) -> Result<Vec<Term>, NotModelled> {
        let (float, x, width) = (self.float, &self.operands[..], width_of(&fields[0])?);
        let t = cx.terms();
        Ok(vec![match self.function {
            FloatFn::Neg => float.neg(t, x[0]),
            FloatFn::Abs => float.abs(t, x[0]),
            FloatFn::CopySign => float.copy_sign(t, x[0], x[1]),
            FloatFn::IsClass => float.in_class(t, x[0], immediate(t, self.args[1].lanes[0])? as u32),
            // `read` has negated what is subtracted.
            FloatFn::Add | FloatFn::Sub => float.op(t, FloatOp::Add, x),
            FloatFn::Mul => float.op(t, FloatOp::Mul, x),
            FloatFn::Div => float.op(t, FloatOp::Div, x),
            FloatFn::Rem => float.op(t, FloatOp::Rem, x),
            FloatFn::Sqrt => float.op(t, FloatOp::Sqrt, x),
            FloatFn::Fma => float.op(t, FloatOp::Fma, x),
            FloatFn::MulAdd => multiply_add(cx, float, x),
            FloatFn::Round(rounding) => float.op(t, FloatOp::Round(rounding), x),
            FloatFn::Canonicalize => x[0],
            FloatFn::Compare(predicate) => {
                let answer = compare::holds(t, float, predicate, x[0], x[1]);
                flags::rewritten_comparison(cx, self, answer)
            }
            FloatFn::MinMax { max, nans } => compare::min_max(cx, self, max, nans),
            FloatFn::Convert => convert::to_float(t, float, x[0], float_of(&fields[0]).unwrap_or(float)),
            FloatFn::FromInt { signed } => float.op(t, FloatOp::FromInt { signed }, x),
            FloatFn::ToInt { signed } => t.float(FloatOp::ToInt { signed }, float.0, x, width),
            FloatFn::ToIntSaturating { signed } => convert::to_int_saturating(t, float, signed, x[0], width),
            FloatFn::RoundToInt(rounding) => convert::round_to_int(cx, float, rounding, x[0], width),
            FloatFn::Ldexp => scale::ldexp(t, float, x[0], x[1]),
            FloatFn::Frexp => return Ok(scale::frexp(cx, float, x[0], width_of(&fields[1])?).to_vec()),
            FloatFn::Math(function) => math::apply(cx, self, function),
        }])
    }

    /// LangRef "fptosi .. to", "uitofp .. to": poison when the integer does not fit, or is negative despite `nneg`.
    fn out_of_range(&self, t: &mut Terms, result: &Type) -> Result<Term, NotModelled> {
        Ok(match self.function {
            FloatFn::ToInt { signed } => {
                let fits = convert::fits(t, self.float, signed, self.operands[0], width_of(result)?);
                t.not(fits)
            }
            FloatFn::FromInt { .. } if self.flags.has(Flags::NNEG) => t.sign(self.operands[0]),
            _ => Term::FALSE,
        })
    }

    /// Any of the results that LangRef allows in place of the exact one.
    fn loosen(&self, cx: &mut dyn Context, to: Float, exact: Term) -> Term {
        let bitwise = self.function.is_bitwise();
        let value = if bitwise { exact } else { denormal::flush_result(cx, to, exact) };
        let value = flags::no_signed_zeros(cx, self.flags, to, value);
        let value = flags::rewritten(cx, self, value);
        if bitwise || self.flags.has(Flags::NNAN) || matches!(self.function, FloatFn::FromInt { .. }) {
            return value;
        }
        nan::with_choice(cx, to, value, exact, &self.floats(), self.function == FloatFn::Canonicalize)
    }

    /// Whether an operand is a signalling NaN and is taken as one. LangRef "Behavior of Floating-Point NaN values"
    /// lets each operation treat it as quiet, and LLVM's folds count on that.
    fn signals(&self, cx: &mut dyn Context) -> Term {
        let t = cx.terms();
        let each: Vec<Term> = self.floats().into_iter().map(|(float, bits)| float.is_signalling(t, bits)).collect();
        let any = t.any(each);
        if any == Term::FALSE {
            return any;
        }
        cx.assume("the target's minnum, maxnum and pow treat a signalling NaN as a quiet one");
        let taken = cx.leeway(Unknown::SignallingNan);
        cx.terms().and(any, taken)
    }
}

/// LangRef "llvm.fmuladd": the product may be rounded or not.
fn multiply_add(cx: &mut dyn Context, float: Float, x: &[Term]) -> Term {
    let product = float.op(cx.terms(), FloatOp::Mul, &x[..2]);
    let product = denormal::flush_result(cx, float, product);
    let product = denormal::flush_operand(cx, float, product);
    let t = cx.terms();
    let (fused, apart) = (float.op(t, FloatOp::Fma, x), float.op(t, FloatOp::Add, &[product, x[2]]));
    let rounds = maybe(cx, Unknown::FusedOrNot, if fused == apart { Term::FALSE } else { Term::TRUE }, &[fused]);
    cx.terms().ite(rounds, apart, fused)
}

/// Whether a freedom is taken, which it can be only when `allowed` holds.
fn maybe(cx: &mut dyn Context, kind: Unknown, allowed: Term, key: &[Term]) -> Term {
    if allowed == Term::FALSE {
        return allowed;
    }
    let taken = cx.choose(kind, 1, key);
    cx.terms().and(allowed, taken)
}
