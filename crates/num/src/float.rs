//! IEEE 754 arithmetic on bit patterns, in software, so that no result depends on the host.
//!
//! Results round to nearest even, and a NaN result is always [`FloatFormat::quiet_nan`].

use super::Bits;
use num_bigint::BigUint;
use num_traits::Zero;
use rustc_apfloat::{Float, Round, Status, ieee};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FloatFormat {
    Half,
    BFloat,
    Single,
    Double,
    Quad,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rounding {
    NearestEven,
    NearestAway,
    Up,
    Down,
    TowardZero,
}

/// Evaluates `$body` with `$F` as the soft-float type of `$format`.
macro_rules! with_type {
    ($format:expr, $F:ident => $body:expr) => {
        with_type!($format, $F, $body, Half Half, BFloat BFloat, Single Single, Double Double, Quad Quad)
    };
    ($format:expr, $F:ident, $body:expr, $($variant:ident $type:ident),*) => {
        match $format {
            $(FloatFormat::$variant => {
                type $F = ieee::$type;
                $body
            })*
        }
    };
}

fn load<F: Float>(bits: &Bits) -> F {
    F::from_bits(bits.to_u128().expect("no format is wider than 128 bits"))
}

impl FloatFormat {
    pub fn width(self) -> u32 {
        1 + self.exponent_bits() + self.fraction_bits()
    }

    pub fn exponent_bits(self) -> u32 {
        match self {
            FloatFormat::Half => 5,
            FloatFormat::BFloat | FloatFormat::Single => 8,
            FloatFormat::Double => 11,
            FloatFormat::Quad => 15,
        }
    }

    /// The stored bits of the significand.
    pub fn fraction_bits(self) -> u32 {
        match self {
            FloatFormat::Half => 10,
            FloatFormat::BFloat => 7,
            FloatFormat::Single => 23,
            FloatFormat::Double => 52,
            FloatFormat::Quad => 112,
        }
    }

    pub fn bias(self) -> i64 {
        (1 << (self.exponent_bits() - 1)) - 1
    }

    /// Whether every value of `other` is a value of this format.
    pub fn contains(self, other: FloatFormat) -> bool {
        self.exponent_bits() >= other.exponent_bits() && self.fraction_bits() >= other.fraction_bits()
    }

    pub fn infinity(self) -> Bits {
        Bits::ones(self.exponent_bits()).zext(self.width()).shl_by(self.fraction_bits())
    }

    pub fn quiet_nan(self) -> Bits {
        self.infinity().or(&Bits::power_of_two(self.width(), self.fraction_bits() - 1))
    }

    pub fn is_nan(self, a: &Bits) -> bool {
        self.infinity().ult(&self.magnitude(a))
    }

    fn magnitude(self, a: &Bits) -> Bits {
        a.and(&Bits::max_signed(self.width()))
    }

    pub fn from_f64(self, value: f64) -> Bits {
        FloatFormat::Double.convert(&Bits::new(64, value.to_bits()), self)
    }

    /// The nearest value to a decimal number. `None` if that is infinite, or is zero although the number is not.
    pub fn from_decimal(self, text: &str) -> Option<Bits> {
        with_type!(self, F => {
            let read = F::from_str_r(text, Round::NearestTiesToEven).ok()?;
            let vanishes = read.value.is_zero() && read.status.contains(Status::INEXACT);
            (read.value.is_finite() && !vanishes).then(|| self.store(read.value))
        })
    }

    pub fn to_decimal(self, a: &Bits) -> String {
        // The standard library prints the shortest digits that read back, and does no arithmetic on the value.
        match (self, a.to_u64()) {
            (FloatFormat::Quad, _) | (_, None) => load::<ieee::Quad>(a).to_string(),
            (FloatFormat::Double, Some(word)) => format!("{:?}", f64::from_bits(word)),
            _ => format!("{:?}", f32::from_bits(self.convert(a, FloatFormat::Single).to_u64().unwrap_or(0) as u32)),
        }
    }

    fn store<F: Float>(self, value: F) -> Bits {
        if value.is_nan() { self.quiet_nan() } else { Bits::from_u128(self.width(), value.to_bits()) }
    }

    pub fn add(self, a: &Bits, b: &Bits) -> Bits {
        with_type!(self, F => self.store((load::<F>(a) + load(b)).value))
    }

    pub fn mul(self, a: &Bits, b: &Bits) -> Bits {
        with_type!(self, F => self.store((load::<F>(a) * load(b)).value))
    }

    pub fn div(self, a: &Bits, b: &Bits) -> Bits {
        with_type!(self, F => self.store((load::<F>(a) / load(b)).value))
    }

    /// `a * b + c`, rounded once.
    pub fn fma(self, a: &Bits, b: &Bits, c: &Bits) -> Bits {
        with_type!(self, F => self.store(load::<F>(a).mul_add(load(b), load(c)).value))
    }

    /// C's `fmod`, which is exact.
    pub fn rem(self, a: &Bits, b: &Bits) -> Bits {
        match (self.decode(a), self.decode(b)) {
            (Some((x, x_scale)), Some((y, y_scale))) if !y.is_zero() => {
                let scale = x_scale.min(y_scale);
                self.encode(a.is_negative(), (x << (x_scale - scale)) % (y << (y_scale - scale)), scale)
            }
            (Some(_), None) if !self.is_nan(b) => a.clone(),
            _ => self.quiet_nan(),
        }
    }

    pub fn round(self, a: &Bits, rounding: Rounding) -> Bits {
        let mode = match rounding {
            Rounding::NearestEven => Round::NearestTiesToEven,
            Rounding::NearestAway => Round::NearestTiesToAway,
            Rounding::Up => Round::TowardPositive,
            Rounding::Down => Round::TowardNegative,
            Rounding::TowardZero => Round::TowardZero,
        };
        with_type!(self, F => self.store(load::<F>(a).round_to_integral(mode).value))
    }

    pub fn sqrt(self, a: &Bits) -> Bits {
        if self.magnitude(a).is_zero() || *a == self.infinity() {
            return a.clone();
        }
        let Some((significand, scale)) = self.decode(a).filter(|_| !a.is_negative()) else { return self.quiet_nan() };
        // The root gets more bits than the format holds, and a last one that says whether it is inexact.
        let extra = 2 * i64::from(self.fraction_bits() + 3) + (scale & 1);
        let square = significand << extra;
        let root = square.sqrt();
        let inexact = &root * &root != square;
        self.encode(false, (root << 1) + u32::from(inexact), (scale - extra) / 2 - 1)
    }

    pub fn convert(self, a: &Bits, to: FloatFormat) -> Bits {
        match self.decode(a) {
            Some((significand, scale)) => to.encode(a.is_negative(), significand, scale),
            None if self.is_nan(a) => to.quiet_nan(),
            None => to.with_sign(a.is_negative(), to.infinity()),
        }
    }

    pub fn from_int(self, a: &Bits, signed: bool) -> Bits {
        let negative = signed && a.is_negative();
        self.encode(negative, if negative { a.neg().to_big() } else { a.to_big() }, 0)
    }

    /// Rounds towards zero; `None` for a NaN, or when the result does not fit.
    pub fn to_int(self, a: &Bits, width: u32, signed: bool) -> Option<Bits> {
        let (significand, scale) = self.decode(a)?;
        let whole = if scale >= 0 { significand << scale } else { significand >> -scale };
        let magnitude = Bits::from_big(width, &whole);
        let value = if a.is_negative() { magnitude.neg() } else { magnitude };
        let same_sign = whole.is_zero() || (signed && value.is_negative()) == a.is_negative();
        (whole.bits() <= width.into() && same_sign).then_some(value)
    }

    fn with_sign(self, negative: bool, magnitude: Bits) -> Bits {
        if negative { magnitude.or(&Bits::min_signed(self.width())) } else { magnitude }
    }

    /// The exponent of the smallest positive value.
    fn least_scale(self) -> i64 {
        1 - self.bias() - i64::from(self.fraction_bits())
    }

    /// The magnitude of a finite value, as `significand * 2^scale`.
    pub fn decode(self, a: &Bits) -> Option<(BigUint, i64)> {
        let exponent = a.extract(self.fraction_bits(), self.exponent_bits());
        let significand = Bits::from_bool(!exponent.is_zero()).concat(&a.extract(0, self.fraction_bits()));
        let scale = self.least_scale() + exponent.to_u64()?.max(1) as i64 - 1;
        (!exponent.is_ones()).then(|| (significand.to_big(), scale))
    }

    /// The value nearest to `significand * 2^scale`.
    fn encode(self, negative: bool, significand: BigUint, scale: i64) -> Bits {
        if significand.is_zero() {
            return self.with_sign(negative, Bits::zero(self.width()));
        }
        let unit = (scale + significand.bits() as i64 - 1 - i64::from(self.fraction_bits())).max(self.least_scale());
        let units = if unit <= scale {
            significand << (scale - unit)
        } else {
            let dropped = (unit - scale) as u64;
            let tie = significand.trailing_zeros() == Some(dropped - 1);
            let up = significand.bit(dropped - 1) && (!tie || significand.bit(dropped));
            (significand >> dropped) + u32::from(up)
        };
        // The leading bit of `units`, and any carry from rounding, add themselves to the exponent field.
        let pattern = (BigUint::from((unit - self.least_scale()) as u64) << self.fraction_bits()) + units;
        self.with_sign(negative, Bits::from_big(self.width(), &pattern.min(self.infinity().to_big())))
    }
}
