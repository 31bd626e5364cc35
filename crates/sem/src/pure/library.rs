//! The C functions that are plain functions of numbers. Each is defined as what LLVM folds it to.

use super::float::{FloatFn, NanRule};
use super::intrinsic::{Kind, Operation, shared_with_c};
use super::{Scalar, bits, int, signature};
use llrefine_ir::{FloatKind, FunctionType, Type};
use llrefine_term::{Term, Terms};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LibraryOp {
    pub intrinsic: Operation,
    /// Besides giving its result, the function may write `errno`.
    pub may_set_errno: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum IntFn {
    Abs,
    FirstSet,
    LastSet,
    IsDigit,
    IsAscii,
    ToAscii,
}

impl Operation {
    /// The C function of this name, if the signature is its prototype.
    pub fn for_library(name: &str, signature: &FunctionType) -> Option<LibraryOp> {
        let is_number = |ty: &Type| matches!(ty, Type::Int(_) | Type::Float(_));
        if signature.variadic || !signature.params.iter().chain([&signature.ret]).all(is_number) {
            return None;
        }
        let kind = integer_function(name, signature).or_else(|| math_function(name, signature))?;
        let may_set_errno = matches!(
            kind,
            Kind::Float(
                FloatFn::Sqrt
                    | FloatFn::Rem
                    | FloatFn::Fma
                    | FloatFn::Ldexp
                    | FloatFn::RoundToInt(_)
                    | FloatFn::Math(_)
            )
        );
        Some(LibraryOp { intrinsic: Operation(kind), may_set_errno })
    }
}

const INT: &[u32] = &[32];
const LONG: &[u32] = &[32, 64];
const LONG_LONG: &[u32] = &[64];

fn is_one_of(ty: &Type, widths: &[u32]) -> bool {
    matches!(ty, Type::Int(width) if widths.contains(width))
}

fn integer_function(name: &str, signature: &FunctionType) -> Option<Kind> {
    let (function, widths) = match name {
        "abs" => (IntFn::Abs, INT),
        "labs" => (IntFn::Abs, LONG),
        "llabs" => (IntFn::Abs, LONG_LONG),
        "ffs" => (IntFn::FirstSet, INT),
        "ffsl" => (IntFn::FirstSet, LONG),
        "ffsll" => (IntFn::FirstSet, LONG_LONG),
        "fls" => (IntFn::LastSet, INT),
        "flsl" => (IntFn::LastSet, LONG),
        "flsll" => (IntFn::LastSet, LONG_LONG),
        "isdigit" => (IntFn::IsDigit, INT),
        "isascii" => (IntFn::IsAscii, INT),
        "toascii" => (IntFn::ToAscii, INT),
        _ => return None,
    };
    let [param] = &signature.params[..] else { return None };
    let returns = if function == IntFn::Abs { signature.ret == *param } else { is_one_of(&signature.ret, INT) };
    (returns && is_one_of(param, widths)).then_some(Kind::LibraryInt(function))
}

/// A function of `math.h`, whose last letter is `f` for `float` and `l` for `long double`.
fn math_function(name: &str, signature: &FunctionType) -> Option<Kind> {
    let kind = match signature.params.first()? {
        Type::Float(FloatKind::Float) => math_named(name.strip_suffix('f')?),
        Type::Float(FloatKind::Double) => math_named(name).or_else(|| math_named(name.strip_suffix('l')?)),
        Type::Float(FloatKind::X86Fp80 | FloatKind::Fp128 | FloatKind::PpcFp128) => math_named(name.strip_suffix('l')?),
        _ => None,
    }?;
    let integers_fit = match kind {
        Kind::Float(FloatFn::Ldexp) => is_one_of(signature.params.last()?, INT),
        Kind::Float(FloatFn::RoundToInt(_)) => {
            is_one_of(&signature.ret, if name.starts_with("ll") { LONG_LONG } else { LONG })
        }
        _ => true,
    };
    (integers_fit && signature::matches(kind.pattern()?, &signature.ret, signature.params.iter())).then_some(kind)
}

fn math_named(name: &str) -> Option<Kind> {
    let max = name.starts_with("fmax");
    Some(Kind::Float(match name {
        "fmin" | "fmax" => return Some(Kind::LibraryMinMax { max }),
        "fminimum_num" | "fmaximum_num" => FloatFn::MinMax { max, nans: NanRule::Ignore },
        "fmod" => FloatFn::Rem,
        "scalbn" => FloatFn::Ldexp,
        _ => shared_with_c(name)?,
    }))
}

impl IntFn {
    pub(super) fn apply(self, t: &mut Terms, x: Scalar, result_width: u32) -> Scalar {
        let width = t.width(x.bits);
        let value = match self {
            IntFn::Abs => return int::abs(t, x, Term::TRUE),
            IntFn::FirstSet => {
                let (below, one) = (bits::zeros_at_end(t, false, x.bits), t.int(width, 1));
                let (none, position) = (t.is_zero(x.bits), t.add(below, one));
                let zero = t.zero(width);
                t.ite(none, zero, position)
            }
            IntFn::LastSet => {
                let (all, above) = (t.int(width, width.into()), bits::zeros_at_end(t, true, x.bits));
                t.sub(all, above)
            }
            IntFn::IsDigit => {
                let (first, ten) = (t.int(width, b'0'.into()), t.int(width, 10));
                let digit = t.sub(x.bits, first);
                t.ult(digit, ten)
            }
            IntFn::IsAscii => {
                let end = t.int(width, 128);
                t.ult(x.bits, end)
            }
            IntFn::ToAscii => {
                let mask = t.int(width, 127);
                t.and(x.bits, mask)
            }
        };
        Scalar { bits: t.resize(value, result_width, false), poison: x.poison }
    }
}
