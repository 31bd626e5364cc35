//! A float taken apart into terms, and the rounding that puts one together.

use llrefine_num::{Bits, FloatFormat};
use llrefine_term::{Term, Terms};

/// A finite number: `significand * 2^exponent`, with the binary point just below the significand's top bit.
#[derive(Clone, Copy)]
pub struct Number {
    pub negative: Term,
    /// Signed, and wide enough never to wrap.
    pub exponent: Term,
    pub significand: Term,
}

/// A float's class, and its value should it be finite.
#[derive(Clone, Copy)]
pub struct Unpacked {
    pub nan: Term,
    pub infinite: Term,
    pub zero: Term,
    pub number: Number,
}

pub fn precision(format: FloatFormat) -> u32 {
    format.fraction_bits() + 1
}

pub fn unpack(t: &mut Terms, format: FloatFormat, bits: Term, exponent_width: u32) -> Unpacked {
    let fraction = t.trunc(bits, format.fraction_bits());
    let field = t.extract(bits, format.fraction_bits(), format.exponent_bits());
    let ones = t.ones(format.exponent_bits());
    let (lowest, highest, no_fraction) = (t.is_zero(field), t.eq(field, ones), t.is_zero(fraction));
    let (hidden, some_fraction) = (t.not(lowest), t.not(no_fraction));
    let (field, one) = (t.zext(field, exponent_width), t.int(exponent_width, 1));
    let biased = t.ite(lowest, one, field);
    let number = Number {
        negative: t.sign(bits),
        exponent: offset(t, biased, -format.bias()),
        significand: t.concat(hidden, fraction),
    };
    let (nan, infinite) = (t.and(highest, some_fraction), t.and(highest, no_fraction));
    Unpacked { nan, infinite, zero: t.and(lowest, no_fraction), number }
}

pub fn offset(t: &mut Terms, a: Term, by: i64) -> Term {
    let by = t.signed(t.width(a), by);
    t.add(a, by)
}

/// Appends zeros at the low end.
pub fn pad(t: &mut Terms, a: Term, width: u32) -> Term {
    match width - t.width(a) {
        0 => a,
        extra => {
            let zeros = t.zero(extra);
            t.concat(a, zeros)
        }
    }
}

pub fn nonzero(t: &mut Terms, a: Term) -> Term {
    let zero = t.is_zero(a);
    t.not(zero)
}

/// Shifts right by an unsigned amount of any width; the lowest bit records whether a one was lost.
pub fn shift_sticky(t: &mut Terms, mut a: Term, amount: Term) -> Term {
    let width = t.width(a);
    let stages = width.next_power_of_two().trailing_zeros().min(t.width(amount));
    let mut step = |t: &mut Terms, enabled: Term, by: u32| {
        let lost = t.trunc(a, width.min(by + 1));
        let mut shifted = nonzero(t, lost);
        if by + 1 < width {
            let kept = t.extract(a, by + 1, width - by - 1);
            shifted = t.concat(kept, shifted);
        }
        let shifted = t.zext(shifted, width);
        a = t.ite(enabled, shifted, a);
    };
    for stage in 0..stages {
        let enabled = t.extract(amount, stage, 1);
        step(t, enabled, 1 << stage);
    }
    if stages < t.width(amount) {
        let rest = t.extract(amount, stages, t.width(amount) - stages);
        let enabled = nonzero(t, rest);
        step(t, enabled, width);
    }
    a
}

/// The same number with the significand's top bit set, unless it is zero.
pub fn normalise(t: &mut Terms, mut x: Number) -> Number {
    let width = t.width(x.significand);
    let mut shift = Term::FALSE;
    for stage in (0..width.next_power_of_two().trailing_zeros()).rev() {
        let by = 1 << stage;
        let (top, rest) = (t.extract(x.significand, width - by, by), t.trunc(x.significand, width - by));
        let (empty, shifted) = (t.is_zero(top), pad(t, rest, width));
        x.significand = t.ite(empty, shifted, x.significand);
        shift = t.concat(shift, empty);
    }
    let shift = t.zext(shift, t.width(x.exponent));
    Number { exponent: t.sub(x.exponent, shift), ..x }
}

/// The nearest float, ties to even.
///
/// The significand's lowest bit may stand for ones lost below it, if it lies at least two places below those that are kept.
pub fn round(t: &mut Terms, format: FloatFormat, x: Number) -> Term {
    let x = normalise(t, x);
    let (kept, exponent_width) = (precision(format), t.width(x.exponent));
    let significand = fit_sticky(t, x.significand, kept + 2);

    let (least, most) = (t.signed(exponent_width, 1 - format.bias()), t.signed(exponent_width, format.bias()));
    let (subnormal, deficit) = (t.slt(x.exponent, least), t.sub(least, x.exponent));
    let shifted = shift_sticky(t, significand, deficit);
    let significand = t.ite(subnormal, shifted, significand);

    let (biased, no_field) = (offset(t, x.exponent, format.bias()), t.zero(format.exponent_bits()));
    let (field, normal) = (t.trunc(biased, format.exponent_bits()), t.sign(significand));
    let (field, fraction) = (t.ite(normal, field, no_field), t.extract(significand, 2, kept - 1));
    let [sticky, half, odd] = [0, 1, 2].map(|bit| t.extract(significand, bit, 1));
    let breaks_tie = t.or(sticky, odd);
    let up = t.and(half, breaks_tie);
    // A carry out of the fraction raises the exponent, to infinity's if need be.
    let (truncated, up) = (t.concat(field, fraction), t.zext(up, format.width() - 1));
    let magnitude = t.add(truncated, up);

    let too_large = t.slt(most, x.exponent);
    let (overflows, infinity) = (t.and(too_large, normal), t.constant(infinite_magnitude(format)));
    let magnitude = t.ite(overflows, infinity, magnitude);
    t.concat(x.negative, magnitude)
}

pub fn infinite_magnitude(format: FloatFormat) -> Bits {
    format.infinity().extract(0, format.width() - 1)
}

/// Keeps the top bits; the lowest of them also records whether a one was lost.
fn fit_sticky(t: &mut Terms, a: Term, width: u32) -> Term {
    let Some(extra @ 1..) = t.width(a).checked_sub(width) else { return pad(t, a, width) };
    let (kept, lost) = (t.extract(a, extra + 1, width - 1), t.trunc(a, extra + 1));
    let sticky = nonzero(t, lost);
    t.concat(kept, sticky)
}
