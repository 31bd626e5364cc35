//! Integer and floating-point literals, as bit patterns.

use crate::{FloatKind, Value};
use num_bigint::BigUint;
use num_traits::One;
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::ppc::DoubleDouble;
use rustc_apfloat::{Float, FloatConvert, Round, Status};
use std::sync::Arc;

/// The value of `width` bits, at most 128, with this pattern.
pub(super) fn bits(pattern: u128, width: u32) -> Value {
    if width <= 64 { Value::Bits(pattern as u64) } else { Value::WideBits(Arc::new(pattern.into())) }
}

/// A decimal, `u0x` or `s0x` literal modulo 2^`width`, and whether it fits as a signed or an unsigned number.
pub(super) fn integer(text: &str, width: u32) -> Option<(Value, bool)> {
    if width <= 64
        && let Ok(value) = text.parse::<i128>()
    {
        let fits = -(1 << (width - 1)) <= value && value < 1 << width;
        return Some((Value::Bits(value as u64 & u64::MAX >> (64 - width)), fits));
    }
    let (pattern, fits) = wide_integer(text, width)?;
    let low_word = || Value::Bits(pattern.iter_u64_digits().next().unwrap_or(0));
    Some((if width <= 64 { low_word() } else { Value::WideBits(Arc::new(pattern)) }, fits))
}

pub(super) fn wide_integer(text: &str, width: u32) -> Option<(BigUint, bool)> {
    let (negative, magnitude) = match text.as_bytes() {
        [b'u', b'0', b'x', digits @ ..] => (false, BigUint::parse_bytes(digits, 16)?),
        // The highest set bit is the sign, however many zeros lead.
        [b's', b'0', b'x', digits @ ..] => match BigUint::parse_bytes(digits, 16)? {
            pattern if pattern.bits() == 0 => (false, pattern),
            pattern => (true, (BigUint::one() << pattern.bits()) - pattern),
        },
        [b'-', digits @ ..] => (true, BigUint::parse_bytes(digits, 10)?),
        digits => (false, BigUint::parse_bytes(digits, 10)?),
    };
    let mask = (BigUint::one() << width) - 1u8;
    if negative && magnitude.bits() != 0 {
        let complement = magnitude - 1u8;
        return Some(((&complement & &mask) ^ mask, complement.bits() < width.into()));
    }
    Some((&magnitude & mask, magnitude.bits() <= width.into()))
}

/// The bit pattern of a literal, if it is a value of this type.
pub(super) fn float(text: &str, kind: FloatKind) -> Option<u128> {
    if let Some(digits) = text.strip_prefix("f0x") {
        return u128::from_str_radix(digits, 16).ok().filter(|_| digits.len() as u32 * 4 == kind.bits());
    }
    let is_word = matches!(text.as_bytes().get(1), Some(b'i' | b'n' | b'q' | b's'));
    exact_float(text, kind).filter(|_| !is_word).or_else(|| match kind {
        FloatKind::Half => trunk_float::<Half>(text),
        FloatKind::BFloat => trunk_float::<BFloat>(text),
        FloatKind::Float => trunk_float::<Single>(text),
        FloatKind::Double => trunk_float::<Double>(text),
        FloatKind::X86Fp80 => trunk_float::<X87DoubleExtended>(text),
        FloatKind::Fp128 => trunk_float::<Quad>(text),
        // The first double is the low half, and the second is zero.
        FloatKind::PpcFp128 if is_word => trunk_float::<Double>(text),
        FloatKind::PpcFp128 => trunk_float::<DoubleDouble>(text),
    })
}

/// Trunk rounds a number to its type. That is done here for one with an exponent, which is how trunk prints them all;
/// a plain `0.1` that does not fit stays the mistake that it is in LLVM 22.
fn trunk_float<F: Float>(text: &str) -> Option<u128> {
    let magnitude = text.trim_start_matches(['+', '-']);
    let payload = |digits: &str| {
        u128::from_str_radix(digits.strip_suffix(')')?, 16).ok().filter(|payload| payload >> (F::PRECISION - 2) == 0)
    };
    let has_exponent = magnitude.contains('.') && magnitude.contains(['e', 'E', 'p', 'P']);
    let value = match magnitude.split_once("(0x") {
        Some(("nan", digits)) => F::qnan(Some(payload(digits)?)),
        Some((_, digits)) => F::snan(Some(payload(digits).filter(|payload| *payload != 0)?)),
        None if magnitude == "inf" => F::INFINITY,
        None if magnitude == "qnan" => F::qnan(None),
        None if has_exponent => {
            let read = F::from_str_r(magnitude, Round::NearestTiesToEven).ok()?;
            let is_lost = read.status.contains(Status::INEXACT) && (read.value.is_zero() || read.value.is_infinite());
            Some(read.value).filter(|_| !is_lost)?
        }
        None => return None,
    };
    Some(if text.starts_with('-') { -value } else { value }.to_bits())
}

/// A literal of LLVM 22, which must be a value of its type exactly.
fn exact_float(text: &str, kind: FloatKind) -> Option<u128> {
    let Some(digits) = text.strip_prefix("0x") else {
        return narrow(text.parse::<f64>().ok()?.to_bits(), kind);
    };
    let hex =
        |digits: &str| if digits.is_empty() { Some(0) } else { u64::from_str_radix(digits, 16).ok().map(u128::from) };
    match (digits.split_at_checked(1)?, kind) {
        (("H", digits), FloatKind::Half) | (("R", digits), FloatKind::BFloat) => {
            hex(digits).filter(|&bits| bits < 1 << 16)
        }
        (("K", digits), FloatKind::X86Fp80) => {
            let (high, low) = digits.split_at(digits.len().min(4));
            Some(hex(high)? << 64 | hex(low)?)
        }
        (("L", digits), FloatKind::Fp128) | (("M", digits), FloatKind::PpcFp128) => {
            let (low, high) = digits.split_at(if digits.len() < 16 { 0 } else { 16 });
            Some(hex(high)? << 64 | hex(low)?)
        }
        _ => narrow(hex(digits)? as u64, kind),
    }
}

/// Literals without a letter are doubles, whatever their type.
fn narrow(double: u64, kind: FloatKind) -> Option<u128> {
    match kind {
        FloatKind::Double => Some(double.into()),
        FloatKind::Float => narrow_to::<Single>(double),
        FloatKind::Half => narrow_to::<Half>(double),
        FloatKind::BFloat => narrow_to::<BFloat>(double),
        _ => None,
    }
}

fn narrow_to<F: Float>(double: u64) -> Option<u128>
where
    Double: FloatConvert<F>,
{
    if f64::from_bits(double).is_nan() {
        // A conversion would make a signalling NaN quiet.
        let dropped = 53 - F::PRECISION;
        let sign = u128::from(double >> 63) << (F::BITS - 1);
        let payload = u128::from(double & ((1 << 52) - 1)) >> dropped;
        return (double.trailing_zeros() as usize >= dropped).then(|| sign | F::INFINITY.to_bits() | payload);
    }
    let mut inexact = false;
    let narrowed: F = Double::from_bits(double.into()).convert(&mut inexact).value;
    (!inexact).then(|| narrowed.to_bits())
}
