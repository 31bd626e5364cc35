//! Bit-vector values. Operations mean what they mean in SMT-LIB, and both operands have the same width.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive, Zero};
use std::fmt;
use std::sync::Arc;

/// A bit-vector with its width. Values of one width are ordered as unsigned numbers.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bits(Repr);

/// The width, then a value below 2^width. `Word` is used exactly when the width is at most 64.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Repr {
    Word(u32, u64),
    Wide(u32, Arc<BigUint>),
}

fn word_mask(width: u32) -> u64 {
    u64::MAX.checked_shr(64 - width).unwrap_or(0)
}

fn wide_mask(width: u32) -> BigUint {
    (BigUint::one() << width) - 1u32
}

impl Bits {
    /// The low `width` bits of `value`.
    #[inline]
    pub fn new(width: u32, value: u64) -> Bits {
        if width <= 64 { Bits(Repr::Word(width, value & word_mask(width))) } else { Bits::wrap(width, value.into()) }
    }

    pub fn from_u128(width: u32, value: u128) -> Bits {
        if width <= 64 { Bits::new(width, value as u64) } else { Bits::wrap(width, value.into()) }
    }

    pub fn from_i64(width: u32, value: i64) -> Bits {
        if width <= 64 { Bits::new(width, value as u64) } else { Bits::new(64, value as u64).sext(width) }
    }

    pub fn from_big(width: u32, value: &BigUint) -> Bits {
        Bits::wrap(width, value.clone())
    }

    fn wrap(width: u32, value: BigUint) -> Bits {
        if width <= 64 {
            return Bits::new(width, value.iter_u64_digits().next().unwrap_or(0));
        }
        let value = if value.bits() > u64::from(width) { value & wide_mask(width) } else { value };
        Bits(Repr::Wide(width, Arc::new(value)))
    }

    pub fn from_bool(value: bool) -> Bits {
        Bits::new(1, value.into())
    }

    pub fn zero(width: u32) -> Bits {
        Bits::new(width, 0)
    }

    pub fn ones(width: u32) -> Bits {
        if width <= 64 { Bits::new(width, u64::MAX) } else { Bits::wrap(width, wide_mask(width)) }
    }

    /// 2^`exponent`, which is zero once the exponent reaches the width.
    pub fn power_of_two(width: u32, exponent: u32) -> Bits {
        Bits::new(width, 1).shl_by(exponent)
    }

    pub fn min_signed(width: u32) -> Bits {
        Bits::power_of_two(width, width - 1)
    }

    pub fn max_signed(width: u32) -> Bits {
        Bits::min_signed(width).not()
    }

    #[inline]
    pub fn width(&self) -> u32 {
        let (Repr::Word(width, _) | Repr::Wide(width, _)) = self.0;
        width
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        self.to_u64() == Some(0)
    }

    pub fn is_one(&self) -> bool {
        self.to_u64() == Some(1)
    }

    pub fn is_ones(&self) -> bool {
        self.count_ones() == self.width()
    }

    pub fn is_negative(&self) -> bool {
        self.bit(self.width() - 1)
    }

    pub fn bit(&self, index: u32) -> bool {
        match &self.0 {
            Repr::Word(_, value) => index < 64 && value >> index & 1 == 1,
            Repr::Wide(_, value) => value.bit(index.into()),
        }
    }

    /// The exponent, if this is a power of two.
    pub fn exact_log2(&self) -> Option<u32> {
        (self.count_ones() == 1).then(|| self.trailing_zeros())
    }

    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        match &self.0 {
            Repr::Word(_, value) => Some(*value),
            Repr::Wide(_, value) => value.to_u64(),
        }
    }

    pub fn to_u128(&self) -> Option<u128> {
        match &self.0 {
            Repr::Word(_, value) => Some((*value).into()),
            Repr::Wide(_, value) => value.to_u128(),
        }
    }

    /// The signed value, if it fits.
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Repr::Word(width, value) => Some((value << (64 - width)) as i64 >> (64 - width)),
            Repr::Wide(..) => self.to_signed_big().to_i64(),
        }
    }

    pub fn to_big(&self) -> BigUint {
        match &self.0 {
            Repr::Word(_, value) => (*value).into(),
            Repr::Wide(_, value) => BigUint::clone(value),
        }
    }

    pub fn to_signed_big(&self) -> BigInt {
        if self.is_negative() { -BigInt::from(self.neg().to_big()) } else { self.to_big().into() }
    }

    #[inline]
    fn zip(&self, other: &Bits, word: impl Fn(u64, u64) -> u64, wide: impl Fn(&BigUint, &BigUint) -> BigUint) -> Bits {
        match (&self.0, &other.0) {
            (Repr::Word(w, a), Repr::Word(v, b)) if w == v => Bits::new(*w, word(*a, *b)),
            (Repr::Wide(w, a), Repr::Wide(v, b)) if w == v => Bits::wrap(*w, wide(a, b)),
            _ => panic!("operands of different widths: {self:?} and {other:?}"),
        }
    }

    pub fn not(&self) -> Bits {
        self.xor(&Bits::ones(self.width()))
    }

    pub fn neg(&self) -> Bits {
        Bits::zero(self.width()).sub(self)
    }

    /// The magnitude of the signed value, as an unsigned one.
    pub fn abs(&self) -> Bits {
        if self.is_negative() { self.neg() } else { self.clone() }
    }

    pub fn and(&self, other: &Bits) -> Bits {
        self.zip(other, |a, b| a & b, |a, b| a & b)
    }

    pub fn or(&self, other: &Bits) -> Bits {
        self.zip(other, |a, b| a | b, |a, b| a | b)
    }

    pub fn xor(&self, other: &Bits) -> Bits {
        self.zip(other, |a, b| a ^ b, |a, b| a ^ b)
    }

    pub fn add(&self, other: &Bits) -> Bits {
        self.zip(other, u64::wrapping_add, |a, b| a + b)
    }

    pub fn sub(&self, other: &Bits) -> Bits {
        self.zip(other, u64::wrapping_sub, |a, b| if a >= b { a - b } else { (BigUint::one() << self.width()) + a - b })
    }

    pub fn mul(&self, other: &Bits) -> Bits {
        self.zip(other, u64::wrapping_mul, |a, b| a * b)
    }

    pub fn udiv(&self, other: &Bits) -> Bits {
        if other.is_zero() { Bits::ones(self.width()) } else { self.zip(other, |a, b| a / b, |a, b| a / b) }
    }

    pub fn urem(&self, other: &Bits) -> Bits {
        if other.is_zero() { self.clone() } else { self.zip(other, |a, b| a % b, |a, b| a % b) }
    }

    pub fn sdiv(&self, other: &Bits) -> Bits {
        let quotient = self.abs().udiv(&other.abs());
        if self.is_negative() == other.is_negative() { quotient } else { quotient.neg() }
    }

    pub fn srem(&self, other: &Bits) -> Bits {
        let remainder = self.abs().urem(&other.abs());
        if self.is_negative() { remainder.neg() } else { remainder }
    }

    /// The inverse modulo 2^width, which odd numbers have.
    pub fn inverse(&self) -> Option<Bits> {
        if !self.bit(0) {
            return None;
        }
        // Each of Newton's steps doubles the number of right bits.
        let two = Bits::new(self.width(), 2);
        let mut guess = self.clone();
        while !guess.mul(self).is_one() {
            guess = guess.mul(&two.sub(&guess.mul(self)));
        }
        Some(guess)
    }

    /// This value as a shift amount, which saturates at the width.
    pub fn shift_amount(&self) -> u32 {
        self.to_u64().map_or(self.width(), |amount| amount.min(self.width().into()) as u32)
    }

    pub fn shl(&self, amount: &Bits) -> Bits {
        self.shl_by(amount.shift_amount())
    }

    pub fn lshr(&self, amount: &Bits) -> Bits {
        self.extract(amount.shift_amount(), self.width())
    }

    pub fn ashr(&self, amount: &Bits) -> Bits {
        if self.is_negative() { self.not().lshr(amount).not() } else { self.lshr(amount) }
    }

    pub fn shl_by(&self, amount: u32) -> Bits {
        match &self.0 {
            Repr::Word(width, value) => Bits::new(*width, value.checked_shl(amount).unwrap_or(0)),
            Repr::Wide(width, value) => Bits::wrap(*width, &**value << amount),
        }
    }

    pub fn concat(&self, low: &Bits) -> Bits {
        let width = self.width() + low.width();
        self.zext(width).shl_by(low.width()).or(&low.zext(width))
    }

    /// `width` bits from bit `low` up; zeros beyond the top.
    pub fn extract(&self, low: u32, width: u32) -> Bits {
        match &self.0 {
            Repr::Word(_, value) => Bits::new(width, value.checked_shr(low).unwrap_or(0)),
            Repr::Wide(_, value) => Bits::wrap(width, &**value >> low),
        }
    }

    pub fn zext(&self, width: u32) -> Bits {
        self.extract(0, width)
    }

    pub fn sext(&self, width: u32) -> Bits {
        if self.is_negative() { self.not().zext(width).not() } else { self.zext(width) }
    }

    pub fn ult(&self, other: &Bits) -> bool {
        debug_assert_eq!(self.width(), other.width());
        self < other
    }

    pub fn slt(&self, other: &Bits) -> bool {
        if self.is_negative() == other.is_negative() { self.ult(other) } else { self.is_negative() }
    }

    pub fn leading_zeros(&self) -> u32 {
        match &self.0 {
            Repr::Word(width, value) => value.leading_zeros() - (64 - width),
            Repr::Wide(width, value) => width - value.bits() as u32,
        }
    }

    pub fn trailing_zeros(&self) -> u32 {
        match &self.0 {
            Repr::Word(width, value) => value.trailing_zeros().min(*width),
            Repr::Wide(width, value) if value.is_zero() => *width,
            Repr::Wide(_, value) => value.trailing_zeros().unwrap_or(0) as u32,
        }
    }

    pub fn count_ones(&self) -> u32 {
        match &self.0 {
            Repr::Word(_, value) => value.count_ones(),
            Repr::Wide(_, value) => value.count_ones() as u32,
        }
    }
}

impl fmt::Debug for Bits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}:{}", self.to_big(), self.width())
    }
}
