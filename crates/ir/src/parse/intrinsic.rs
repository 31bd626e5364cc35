//! The signatures of the common intrinsics, and the suffixes that their names take.
//!
//! A pattern has one letter for the result and one for each parameter. A capital is an overloaded type, the same
//! wherever it recurs; the name lists these in order of first appearance.
//!
//! | Letter | Type | Letter | Type |
//! |---|---|---|---|
//! | `I` `J` | integers, or vectors of them | `v` `1` `8` `w` | `void`, `i1`, `i8`, `i32` |
//! | `F` | floats, or a vector of them | `b` `c` `k` | a constant `i1`, `i32`, `i64` |
//! | `N` | an integer | `e` | the element of the first capital |
//! | `P` `Q` | pointers | `m` | `i1` in the shape of the first capital |
//! | `R` | pointers, or a vector of them | `o` | a struct of the first capital and `m` |
//! | `V` `W` | vectors | `f` | a struct of two overloaded types |
//! | `X` `Y` | vectors of integers, of floats | `T` | anything |

use crate::{FloatKind, FunctionType, Type};
use std::fmt::Write;

/// The name without `llvm.` and without its suffixes of types.
pub fn base_name(name: &str) -> Option<&str> {
    let name = name.strip_prefix("llvm.")?;
    let end = name.match_indices('.').map(|(at, _)| at).find(|at| is_type_suffix(&name[at + 1..]));
    Some(&name[..end.unwrap_or(name.len())])
}

fn is_type_suffix(rest: &str) -> bool {
    let sized =
        |prefix| rest.strip_prefix(prefix).is_some_and(|rest: &str| rest.starts_with(|c: char| c.is_ascii_digit()));
    ["i", "f", "bf", "ppcf", "p", "v", "nxv", "a"].into_iter().any(sized) && !rest.starts_with("v2.")
        || rest.starts_with("sl_")
        || rest.starts_with("s_")
}

pub fn pattern(base: &str) -> Option<&'static str> {
    if let Some(operation) = base.strip_prefix("vector.reduce.") {
        return match operation {
            "add" | "mul" | "and" | "or" | "xor" | "smax" | "smin" | "umax" | "umin" => Some("eX"),
            "fmax" | "fmin" | "fmaximum" | "fminimum" => Some("eY"),
            "fadd" | "fmul" => Some("eeY"),
            _ => None,
        };
    }
    Some(match base {
        "ctpop" | "bswap" | "bitreverse" => "II",
        "ctlz" | "cttz" | "abs" => "IIb",
        "smax" | "smin" | "umax" | "umin" | "expect" | "clmul" => "III",
        "sadd.sat" | "uadd.sat" | "ssub.sat" | "usub.sat" | "sshl.sat" | "ushl.sat" => "III",
        "fshl" | "fshr" => "IIII",
        "scmp" | "ucmp" => "IJJ",
        "sadd.with.overflow" | "ssub.with.overflow" | "smul.with.overflow" => "oII",
        "uadd.with.overflow" | "usub.with.overflow" | "umul.with.overflow" => "oII",
        "smul.fix" | "umul.fix" | "sdiv.fix" | "udiv.fix" => "IIIc",
        "smul.fix.sat" | "umul.fix.sat" | "sdiv.fix.sat" | "udiv.fix.sat" => "IIIc",
        "fabs" | "sqrt" | "floor" | "ceil" | "trunc" | "rint" | "nearbyint" | "round" | "roundeven" => "FF",
        "sin" | "cos" | "tan" | "asin" | "acos" | "atan" | "sinh" | "cosh" | "tanh" => "FF",
        "exp" | "exp2" | "exp10" | "log" | "log2" | "log10" | "canonicalize" | "arithmetic.fence" => "FF",
        "minnum" | "maxnum" | "minimum" | "maximum" | "minimumnum" | "maximumnum" => "FFF",
        "copysign" | "pow" | "atan2" => "FFF",
        "fma" | "fmuladd" => "FFFF",
        "powi" | "ldexp" => "FFI",
        "frexp" => "fF",
        "fptosi.sat" | "fptoui.sat" | "lround" | "llround" | "lrint" | "llrint" => "IF",
        "is.fpclass" => "mFc",
        "assume" => "v1",
        "trap" | "debugtrap" | "donothing" | "sideeffect" => "v",
        "is.constant" => "1T",
        "ssa.copy" => "TT",
        "vscale" => "N",
        "memcpy" | "memcpy.inline" | "memmove" => "vPQNb",
        "memset" | "memset.inline" => "vP8Nb",
        "lifetime.start" | "lifetime.end" | "stackrestore" | "va_start" | "va_end" => "vP",
        "va_copy" => "vPP",
        "stacksave" | "thread.pointer" => "P",
        "frameaddress" => "Pc",
        "prefetch" => "vPccc",
        "objectsize" => "NPbbb",
        "ptrmask" => "RRI",
        "launder.invariant.group" | "strip.invariant.group" | "threadlocal.address" => "PP",
        "masked.load" => "VPmV",
        "masked.store" => "vVPm",
        "masked.gather" => "VRmV",
        "masked.scatter" => "vVRm",
        "vector.reverse" => "VV",
        "vector.extract" => "VWk",
        "vector.insert" => "VVWk",
        "vector.splice.left" | "vector.splice.right" => "VVVw",
        "stepvector" => "X",
        "get.active.lane.mask" => "XNN",
        _ => return None,
    })
}

/// Whether the parameter with this letter takes only constants.
pub fn is_immediate(letter: u8) -> bool {
    matches!(letter, b'b' | b'c' | b'k')
}

/// The overloaded types, in the order of the name, if the signature fits the pattern.
pub(super) fn overloads<'a>(pattern: &str, signature: &'a FunctionType) -> Option<Vec<&'a Type>> {
    if signature.variadic || pattern.len() != signature.params.len() + 1 {
        return None;
    }
    let places = || pattern.bytes().zip(std::iter::once(&signature.ret).chain(&signature.params));
    let mut bound: Vec<(u8, &Type)> = Vec::new();
    if let (Some((b'f', _)), Type::Struct(pair)) = (places().next(), &signature.ret) {
        bound.extend([b'F', b'I'].into_iter().zip(&pair.fields));
    }
    for (letter, ty) in places().filter(|(letter, _)| letter.is_ascii_uppercase()) {
        match bound.iter().find(|known| known.0 == letter) {
            Some(known) if known.1 != ty => return None,
            Some(_) => {}
            None => bound.push((letter, ty)),
        }
    }
    let first = bound.first().map_or(&Type::Void, |known| known.1);
    let all_fit = places().chain(bound.iter().copied()).all(|(letter, ty)| fits(letter, ty, first));
    all_fit.then(|| bound.into_iter().map(|known| known.1).collect())
}

fn fits(letter: u8, ty: &Type, first: &Type) -> bool {
    let is_vector = matches!(ty, Type::Vector { .. });
    match (letter, ty) {
        (b'I' | b'J' | b'X', _) => matches!(ty.scalar(), Type::Int(_)) && (is_vector || letter != b'X'),
        (b'F' | b'Y', _) => matches!(ty.scalar(), Type::Float(_)) && (is_vector || letter != b'Y'),
        (b'R', _) => matches!(ty.scalar(), Type::Ptr(_)),
        (b'V' | b'W', _) => is_vector,
        (b'N', Type::Int(_)) | (b'P' | b'Q', Type::Ptr(_)) | (b'v', Type::Void) | (b'8', Type::Int(8)) => true,
        (b'1' | b'b', Type::Int(1)) | (b'w' | b'c', Type::Int(32)) | (b'k', Type::Int(64)) => true,
        (b'T', _) => *ty != Type::Void,
        (b'e', _) => ty == first.scalar(),
        (b'm', _) => *ty == first.with_scalar(Type::Int(1)),
        (b'o', Type::Struct(pair)) => pair.fields == [first.clone(), first.with_scalar(Type::Int(1))],
        (b'f', Type::Struct(pair)) => pair.fields.len() == 2,
        _ => false,
    }
}

/// The name that LLVM 22 gives this intrinsic, if it is a known one with a signature that fits.
pub fn full_name(base: &str, signature: &FunctionType) -> Option<String> {
    let mut name = format!("llvm.{base}");
    for ty in overloads(pattern(base)?, signature)? {
        name.push('.');
        mangle(ty, &mut name)?;
    }
    Some(name)
}

fn mangle(ty: &Type, name: &mut String) -> Option<()> {
    match ty {
        Type::Int(bits) => write!(name, "i{bits}").ok(),
        Type::Float(FloatKind::BFloat) => write!(name, "bf16").ok(),
        Type::Float(FloatKind::PpcFp128) => write!(name, "ppcf128").ok(),
        Type::Float(kind) => write!(name, "f{}", kind.bits()).ok(),
        Type::Ptr(space) => write!(name, "p{space}").ok(),
        Type::Vector { len, scalable, elem } => {
            write!(name, "{}v{len}", if *scalable { "nx" } else { "" }).ok()?;
            mangle(elem, name)
        }
        _ => None,
    }
}
