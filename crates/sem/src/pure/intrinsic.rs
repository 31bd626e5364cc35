//! The intrinsics that are functions of numbers: their names, their types, and where each is defined.

use super::arm::Arm;
use super::float::{self, FloatFn, MathFn, Mode, NanRule};
use super::library::IntFn;
use super::saturate::{self, FixedPoint};
use super::vector::{Fold, VectorFn};
use super::x86::X86;
use super::{Arg, Context, NotModelled, Scalar, bits, int, signature, width_of};
use llrefine_ir::{BinaryOp, Flags, FloatKind, Type};
use llrefine_num::Rounding;
use llrefine_term::Arith;
use llrefine_term::algebra::Algebra;

/// Some intrinsics take a term for each bit, so their integers are limited to this width.
const WIDEST_INTEGER: u32 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operation(pub(super) Kind);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    CountOnes,
    CountZeros {
        leading: bool,
    },
    Reverse {
        unit: u32,
    },
    FunnelShift {
        left: bool,
    },
    CarrylessMultiply,
    Abs,
    MinMax {
        signed: bool,
        max: bool,
    },
    ThreeWay {
        signed: bool,
    },
    WithOverflow {
        op: Arith,
        signed: bool,
    },
    Saturating {
        op: Arith,
        signed: bool,
    },
    SaturatingShl {
        signed: bool,
    },
    FixedPoint(FixedPoint),
    /// Gives its first operand; the pattern of its types.
    Identity(&'static str),
    Float(FloatFn),
    Constrained(FloatFn, Mode),
    ToHalfBits,
    FromHalfBits,
    /// C's `fmin` and `fmax`.
    LibraryMinMax {
        max: bool,
    },
    LibraryInt(IntFn),
    Vector(VectorFn),
    X86(X86),
    Arm(Arm),
}

impl Operation {
    /// From a full name without the `@`, such as `llvm.ctlz.v4i32`.
    pub fn named(name: &str) -> Option<Operation> {
        let name = name.strip_prefix("llvm.")?;
        if let Some(name) = name.strip_prefix("x86.") {
            return X86::named(name).map(Kind::X86).map(Operation);
        }
        let on_floats = ["f16", "f32", "f64"].iter().any(|ty| name.ends_with(ty));
        let name = without_types(name);
        if let Some(name) = name.strip_prefix("aarch64.neon.").or_else(|| name.strip_prefix("arm.neon.")) {
            return super::arm::named(name, on_floats).map(Operation);
        }
        let kind = integer_named(name).or_else(|| float_named(name).map(Kind::Float));
        kind.or_else(|| vector_named(name).map(Kind::Vector)).or_else(|| other_named(name)).map(Operation)
    }

    /// A constrained floating-point intrinsic, from its full name and the texts of its metadata operands.
    pub fn constrained(name: &str, texts: &[&[u8]]) -> Option<Operation> {
        let name = without_types(name.strip_prefix("llvm.experimental.constrained.")?);
        let (function, mode) = float::constrained(name, float_named(name), texts)?;
        Some(Operation(Kind::Constrained(function, mode)))
    }

    /// The C function of this name in the rounding mode of the moment, as a `strictfp` call runs it.
    pub fn in_dynamic_mode(self, name: &str) -> Option<Operation> {
        match self.0 {
            Kind::Float(function) if !function.is_bitwise() => {
                let (function, mode) =
                    float::constrained(name.trim_end_matches(['f', 'l']), Some(function), &[b"round.dynamic"])?;
                Some(Operation(Kind::Constrained(function, mode)))
            }
            _ => Some(self),
        }
    }

    /// What it does to real numbers, if that is a sum or a product.
    pub fn algebra(self) -> Option<Algebra> {
        match self.0 {
            Kind::Float(FloatFn::Fma | FloatFn::MulAdd) => Some(Algebra::Fused),
            Kind::Vector(VectorFn::Reduce(Fold::Float(FloatFn::Add))) => Some(Algebra::Sum),
            Kind::Vector(VectorFn::Reduce(Fold::Float(FloatFn::Mul))) => Some(Algebra::Product),
            _ => None,
        }
    }

    /// The associative and commutative operation on integers that it applies to all that it is given.
    pub fn fold(self) -> Option<crate::value::Fold> {
        match self.0 {
            Kind::MinMax { signed, max } | Kind::Vector(VectorFn::Reduce(Fold::MinMax { signed, max })) => {
                Some(crate::value::Fold::MinMax { signed, max })
            }
            Kind::Vector(VectorFn::Reduce(Fold::Binary(op))) => crate::value::Fold::of_binary(op),
            _ => None,
        }
    }

    /// Of the intrinsics on numbers, only those on fixed points can be undefined.
    pub fn is_on_fixed_points(self) -> bool {
        matches!(self.0, Kind::FixedPoint(_))
    }

    /// Whether it is `llvm.arithmetic.fence`.
    pub fn is_fence(self) -> bool {
        Some(self.0) == other_named("arithmetic.fence")
    }

    /// Whether each lane of the result depends on the same lane of the operands alone.
    pub fn is_lanewise(self) -> bool {
        !matches!(self.0, Kind::Vector(_) | Kind::X86(_))
    }

    /// A lanewise intrinsic takes one lane, with scalar types, and gives a scalar for each field of its result. Any
    /// other takes whole vectors and gives all the lanes of its result in order.
    pub fn apply(
        self,
        cx: &mut dyn Context,
        flags: Flags,
        result: &Type,
        args: &[Arg],
    ) -> Result<Vec<Scalar>, NotModelled> {
        self.check(result, args)?;
        let arg = |index: usize| args[index].lanes[0];
        let t = cx.terms();
        let value = match self.0 {
            Kind::CountOnes => Scalar { bits: bits::count_ones(t, arg(0).bits), ..arg(0) },
            Kind::CountZeros { leading } => bits::count_zeros(t, leading, arg(0), arg(1).bits),
            Kind::Reverse { unit } if width_of(result)? % unit != 0 => return Err(wrong_types()),
            Kind::Reverse { unit } => Scalar { bits: bits::reverse(t, arg(0).bits, unit), ..arg(0) },
            Kind::FunnelShift { left } => bits::funnel_shift(t, left, arg(0), arg(1), arg(2)),
            Kind::CarrylessMultiply => bits::carryless_multiply(t, arg(0), arg(1)),
            Kind::Abs => int::abs(t, arg(0), arg(1).bits),
            Kind::MinMax { signed, max } => int::min_max(t, signed, max, arg(0), arg(1)),
            Kind::ThreeWay { signed } => int::three_way(t, signed, arg(0), arg(1), width_of(result)?),
            Kind::WithOverflow { op, signed } => {
                return Ok(saturate::with_overflow(t, op, signed, arg(0), arg(1)).to_vec());
            }
            Kind::Saturating { op, signed } => saturate::saturating(t, op, signed, arg(0), arg(1)),
            Kind::SaturatingShl { signed } => saturate::saturating_shl(t, signed, arg(0), arg(1)),
            Kind::FixedPoint(op) => op.apply(cx, arg(0), arg(1), arg(2))?,
            Kind::Identity(_) => match result {
                Type::Float(kind) => float::fast_math(cx, flags, *kind, arg(0))?,
                _ => arg(0),
            },
            Kind::Float(function) => return float::apply(cx, function, flags, result, args),
            Kind::Constrained(function, mode) => return mode.apply(cx, function, flags, result, args),
            Kind::Arm(function) => function.apply(t, width_of(result)?, args)?,
            Kind::ToHalfBits => return float::apply(cx, FloatFn::Convert, flags, &HALF, args),
            Kind::FromHalfBits => {
                return float::apply(cx, FloatFn::Convert, flags, result, &[Arg { ty: &HALF, ..args[0] }]);
            }
            Kind::LibraryMinMax { max } => {
                let function = FloatFn::MinMax { max, nans: NanRule::IgnoreQuiet };
                return float::apply(cx, function, Flags(flags.0 | Flags::NSZ.0), result, args);
            }
            Kind::LibraryInt(function) => function.apply(t, arg(0), width_of(result)?),
            Kind::Vector(function) => return function.apply(cx, flags, result, args),
            Kind::X86(function) => return function.apply(t, result, args),
        };
        Ok(vec![value])
    }

    fn check(self, result: &Type, args: &[Arg]) -> Result<(), NotModelled> {
        for ty in args.iter().map(|arg| arg.ty).chain([result]) {
            if matches!(ty, Type::Vector { scalable: true, .. }) {
                return Err(NotModelled("scalable vectors".into()));
            }
            if matches!(ty.scalar(), Type::Int(width) if *width > WIDEST_INTEGER) {
                return Err(NotModelled(format!("an intrinsic on integers of more than {WIDEST_INTEGER} bits")));
            }
        }
        let fits = |pattern| signature::matches(pattern, result, args.iter().map(|arg| arg.ty));
        if self.0.pattern().is_none_or(fits) { Ok(()) } else { Err(wrong_types()) }
    }
}

static HALF: Type = Type::Float(FloatKind::Half);

pub(super) fn wrong_types() -> NotModelled {
    NotModelled("an intrinsic declared with the wrong types".into())
}

impl Kind {
    /// The types, for [`signature::matches`]; `None` for the kinds that check their own.
    pub(super) fn pattern(self) -> Option<&'static str> {
        Some(match self {
            Kind::CountOnes | Kind::Reverse { .. } => "I:I",
            Kind::CountZeros { .. } | Kind::Abs => "I:Ib",
            Kind::FunnelShift { .. } => "I:III",
            Kind::CarrylessMultiply | Kind::MinMax { .. } | Kind::Saturating { .. } | Kind::SaturatingShl { .. } => {
                "I:II"
            }
            Kind::ThreeWay { .. } => "i:II",
            Kind::WithOverflow { .. } => "Ib:II",
            Kind::FixedPoint(_) => "I:IIi",
            Kind::Identity(pattern) => pattern,
            Kind::Float(function) | Kind::Constrained(function, _) => function.pattern(),
            Kind::Arm(function) => function.pattern(),
            Kind::ToHalfBits => "h:f",
            Kind::FromHalfBits => "f:h",
            Kind::LibraryMinMax { .. } => "F:FF",
            Kind::LibraryInt(_) => "i:i",
            Kind::Vector(_) | Kind::X86(_) => return None,
        })
    }
}

/// Removes the mangled types from the end of a name: `fptosi.sat.v2i8.v2f32` gives `fptosi.sat`.
fn without_types(mut name: &str) -> &str {
    let is_type = |part: &str| {
        let digits = part.trim_start_matches(|c: char| c.is_ascii_lowercase());
        let letters = &part[..part.len() - digits.len()];
        matches!(letters, "i" | "f" | "bf" | "ppcf" | "p" | "v" | "nxv") && !digits.is_empty()
    };
    while let Some((rest, _)) = name.rsplit_once('.').filter(|(_, last)| is_type(last)) {
        name = rest;
    }
    name
}

fn integer_named(name: &str) -> Option<Kind> {
    Some(match name {
        "ctpop" => Kind::CountOnes,
        "ctlz" | "cttz" => Kind::CountZeros { leading: name == "ctlz" },
        "bitreverse" => Kind::Reverse { unit: 1 },
        "bswap" => Kind::Reverse { unit: 8 },
        "fshl" | "fshr" => Kind::FunnelShift { left: name == "fshl" },
        "clmul" => Kind::CarrylessMultiply,
        "abs" => Kind::Abs,
        _ => return signed_or_unsigned_named(name.strip_prefix(['s', 'u'])?, name.starts_with('s')),
    })
}

fn signed_or_unsigned_named(name: &str, signed: bool) -> Option<Kind> {
    Some(match name {
        "min" | "max" => Kind::MinMax { signed, max: name == "max" },
        "cmp" => Kind::ThreeWay { signed },
        "add.with.overflow" => Kind::WithOverflow { op: Arith::Add, signed },
        "sub.with.overflow" => Kind::WithOverflow { op: Arith::Sub, signed },
        "mul.with.overflow" => Kind::WithOverflow { op: Arith::Mul, signed },
        "add.sat" => Kind::Saturating { op: Arith::Add, signed },
        "sub.sat" => Kind::Saturating { op: Arith::Sub, signed },
        "shl.sat" => Kind::SaturatingShl { signed },
        "mul.fix" | "mul.fix.sat" | "div.fix" | "div.fix.sat" => {
            Kind::FixedPoint(FixedPoint { divides: name.starts_with("div"), signed, saturates: name.ends_with("sat") })
        }
        _ => return None,
    })
}

/// The names that an intrinsic shares with a C function.
pub(super) fn shared_with_c(name: &str) -> Option<FloatFn> {
    Some(match name {
        "fabs" => FloatFn::Abs,
        "copysign" => FloatFn::CopySign,
        "sqrt" => FloatFn::Sqrt,
        "fma" => FloatFn::Fma,
        "floor" => FloatFn::Round(Rounding::Down),
        "ceil" => FloatFn::Round(Rounding::Up),
        "trunc" => FloatFn::Round(Rounding::TowardZero),
        "round" => FloatFn::Round(Rounding::NearestAway),
        "rint" | "nearbyint" | "roundeven" => FloatFn::Round(Rounding::NearestEven),
        "lrint" | "llrint" => FloatFn::RoundToInt(Rounding::NearestEven),
        "lround" | "llround" => FloatFn::RoundToInt(Rounding::NearestAway),
        "ldexp" => FloatFn::Ldexp,
        _ => FloatFn::Math(MathFn::named(name)?),
    })
}

fn float_named(name: &str) -> Option<FloatFn> {
    let max = name.starts_with("max");
    Some(match name {
        "minnum" | "maxnum" => FloatFn::MinMax { max, nans: NanRule::IgnoreQuiet },
        "minimum" | "maximum" => FloatFn::MinMax { max, nans: NanRule::Propagate },
        "minimumnum" | "maximumnum" => FloatFn::MinMax { max, nans: NanRule::Ignore },
        "fmuladd" => FloatFn::MulAdd,
        "canonicalize" => FloatFn::Canonicalize,
        "is.fpclass" => FloatFn::IsClass,
        "fptosi.sat" | "fptoui.sat" => FloatFn::ToIntSaturating { signed: name == "fptosi.sat" },
        "frexp" => FloatFn::Frexp,
        "powi" => FloatFn::Math(MathFn::Powi),
        _ => return shared_with_c(name),
    })
}

fn vector_named(name: &str) -> Option<VectorFn> {
    let factor = |prefix| name.strip_prefix(prefix)?.parse().ok().filter(|factor| (2..=8).contains(factor));
    Some(match name.strip_prefix("experimental.").unwrap_or(name) {
        "vector.reverse" => VectorFn::Reverse,
        "vector.splice" | "vector.splice.left" => VectorFn::Splice { left: true },
        "vector.splice.right" => VectorFn::Splice { left: false },
        "stepvector" => VectorFn::Step,
        "get.active.lane.mask" => VectorFn::ActiveLaneMask,
        "cttz.elts" => VectorFn::TrailingZeroLanes,
        other => match other.strip_prefix("vector.reduce.") {
            Some(operation) => VectorFn::Reduce(fold_named(operation)?),
            None => (factor("vector.interleave").map(VectorFn::Interleave))
                .or_else(|| factor("vector.deinterleave").map(VectorFn::Deinterleave))?,
        },
    })
}

fn fold_named(name: &str) -> Option<Fold> {
    let max = name.contains("max");
    Some(match name {
        "add" => Fold::Binary(BinaryOp::Add),
        "mul" => Fold::Binary(BinaryOp::Mul),
        "and" => Fold::Binary(BinaryOp::And),
        "or" => Fold::Binary(BinaryOp::Or),
        "xor" => Fold::Binary(BinaryOp::Xor),
        "smin" | "smax" | "umin" | "umax" => Fold::MinMax { signed: name.starts_with('s'), max },
        "fadd" => Fold::Float(FloatFn::Add),
        "fmul" => Fold::Float(FloatFn::Mul),
        "fmin" | "fmax" => Fold::Float(FloatFn::MinMax { max, nans: NanRule::IgnoreQuiet }),
        "fminimum" | "fmaximum" => Fold::Float(FloatFn::MinMax { max, nans: NanRule::Propagate }),
        _ => return None,
    })
}

fn other_named(name: &str) -> Option<Kind> {
    Some(match name {
        "expect" => Kind::Identity("I:II"),
        "expect.with.probability" => Kind::Identity("I:IIf"),
        "ssa.copy" => Kind::Identity("A:A"),
        "arithmetic.fence" => Kind::Identity("F:F"),
        "convert.to.fp16" => Kind::ToHalfBits,
        "convert.from.fp16" => Kind::FromHalfBits,
        _ => return None,
    })
}
