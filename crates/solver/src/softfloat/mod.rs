//! Floating-point operations as integer terms, so that they can be bit-blasted.
//!
//! `arithmetic` has the finite cases; this file has what IEEE 754 says of zeros, infinities and NaNs.

mod arithmetic;
mod number;
mod outline;

pub use outline::{Outline, outline};

use llrefine_num::{Bits, FloatFormat, Rounding};
use llrefine_term::{FloatOp, Kind, Term, Terms};
use number::{Number, Unpacked, offset, pad, precision, round, shift_sticky, unpack};
use rustc_hash::FxHashMap;

/// The roots with every floating-point operation expanded; `None` if there are more than `limit` of them.
pub fn expand_all(t: &mut Terms, roots: &[Term], limit: usize) -> Option<Vec<Term>> {
    let float = |term| if let Kind::Float(op, format) = t.node(term).kind { Some((term, op, format)) } else { None };
    let floats: Vec<_> = t.reachable(roots).into_iter().filter_map(float).collect();
    (floats.len() <= limit).then_some(())?;
    let mut map = FxHashMap::default();
    for (term, op, format) in floats {
        let node = t.node(term).clone();
        let args: Vec<Term> = node.args.iter().map(|&arg| t.substitute(arg, &mut map)).collect();
        map.insert(term, expand(t, op, format, &args, node.width));
    }
    Some(roots.iter().map(|&root| t.substitute(root, &mut map)).collect())
}

/// A term equal to the operation's result, which has `width` bits, with no floating-point operation above `args`.
pub fn expand(t: &mut Terms, op: FloatOp, format: FloatFormat, args: &[Term], width: u32) -> Term {
    let other = if let FloatOp::Convert(to) = op { to } else { format };
    let longest = width.max(t.width(args[0]));
    let exponent_width = format.exponent_bits().max(other.exponent_bits()).max(longest.ilog2() + 1) + 4;
    if let FloatOp::FromInt { signed } = op {
        return from_int(t, format, args[0], signed, exponent_width);
    }
    let x: Vec<Unpacked> = args.iter().map(|&arg| unpack(t, format, arg, exponent_width)).collect();
    let mut result = match op {
        FloatOp::Add => {
            let finite = arithmetic::sum(t, x[0].number, x[1].number);
            add(t, format, finite, x[0], x[1])
        }
        FloatOp::Mul => {
            let product = multiply(t, x[0], x[1]);
            pack(t, format, product)
        }
        FloatOp::Fma => {
            let (finite, product) =
                (arithmetic::fused(t, x[0].number, x[1].number, x[2].number), multiply(t, x[0], x[1]));
            add(t, format, finite, product, x[2])
        }
        FloatOp::Div => divide(t, format, x[0], x[1]),
        FloatOp::Rem => fmod(t, format, args, x[0], x[1]),
        FloatOp::Sqrt => square_root(t, format, x[0]),
        FloatOp::Round(rounding) => to_integral(t, format, args[0], x[0], rounding),
        FloatOp::Convert(to) => pack(t, to, x[0]),
        FloatOp::ToInt { signed } => return to_int(t, x[0], signed, width),
        FloatOp::FromInt { .. } => unreachable!("its argument is not a float"),
    };
    for arg in x {
        result = nan_if(t, other, arg.nan, result);
    }
    result
}

fn nan_if(t: &mut Terms, format: FloatFormat, c: Term, otherwise: Term) -> Term {
    let nan = t.constant(format.quiet_nan());
    t.ite(c, nan, otherwise)
}

/// The class outranks the number, but for its sign.
fn pack(t: &mut Terms, format: FloatFormat, x: Unpacked) -> Term {
    let mut result = round(t, format, x.number);
    for (class, magnitude) in
        [(x.zero, Bits::zero(format.width() - 1)), (x.infinite, number::infinite_magnitude(format))]
    {
        let magnitude = t.constant(magnitude);
        let special = t.concat(x.number.negative, magnitude);
        result = t.ite(class, special, result);
    }
    nan_if(t, format, x.nan, result)
}

fn add(t: &mut Terms, format: FloatFormat, finite: Number, x: Unpacked, y: Unpacked) -> Term {
    let opposed = t.xor(x.number.negative, y.number.negative);
    let invalid = t.all([x.infinite, y.infinite, opposed]);
    let negative = t.ite(y.infinite, y.number.negative, finite.negative);
    let number = Number { negative: t.ite(x.infinite, x.number.negative, negative), ..finite };
    let (nan, infinite) = (t.or(x.nan, invalid), t.or(x.infinite, y.infinite));
    pack(t, format, Unpacked { nan, infinite, zero: Term::FALSE, number })
}

fn multiply(t: &mut Terms, x: Unpacked, y: Unpacked) -> Unpacked {
    let (infinite, zero) = (t.or(x.infinite, y.infinite), t.or(x.zero, y.zero));
    Unpacked { nan: t.and(infinite, zero), infinite, zero, number: arithmetic::product(t, x.number, y.number) }
}

fn divide(t: &mut Terms, format: FloatFormat, x: Unpacked, y: Unpacked) -> Term {
    let (infinite, zero) = (t.or(x.infinite, y.zero), t.or(x.zero, y.infinite));
    let (nan, number) = (t.and(infinite, zero), arithmetic::quotient(t, x.number, y.number));
    pack(t, format, Unpacked { nan, infinite, zero, number })
}

fn fmod(t: &mut Terms, format: FloatFormat, args: &[Term], x: Unpacked, y: Unpacked) -> Term {
    let number = arithmetic::remainder(t, x.number, y.number, 1 << format.exponent_bits());
    let (a, b) = (t.trunc(args[0], format.width() - 1), t.trunc(args[1], format.width() - 1));
    let (smaller, left) = (t.ult(a, b), round(t, format, number));
    let (invalid, result) = (t.or(x.infinite, y.zero), t.ite(smaller, args[0], left));
    nan_if(t, format, invalid, result)
}

fn square_root(t: &mut Terms, format: FloatFormat, x: Unpacked) -> Term {
    let nonzero = t.not(x.zero);
    let (nan, number) = (t.and(x.number.negative, nonzero), arithmetic::square_root(t, x.number));
    pack(t, format, Unpacked { nan, number, ..x })
}

fn to_integral(t: &mut Terms, format: FloatFormat, bits: Term, x: Unpacked, rounding: Rounding) -> Term {
    let Number { negative, exponent, significand } = x.number;
    let precision = precision(format);
    let integral_from = t.int(t.width(exponent), u64::from(precision) - 1);
    let (distance, padded) = (t.sub(integral_from, exponent), pad(t, significand, precision + 2));
    let shifted = shift_sticky(t, padded, distance);
    let [sticky, half, odd] = [0, 1, 2].map(|bit| t.extract(shifted, bit, 1));
    let (inexact, breaks_tie, positive) = (t.or(half, sticky), t.or(sticky, odd), t.not(negative));
    let away = match rounding {
        Rounding::NearestEven => t.and(half, breaks_tie),
        Rounding::NearestAway => half,
        Rounding::Up => t.and(inexact, positive),
        Rounding::Down => t.and(inexact, negative),
        Rounding::TowardZero => Term::FALSE,
    };
    let (whole, away) = (t.extract(shifted, 2, precision), t.zext(away, precision));
    let number = Number { negative, exponent: integral_from, significand: t.add(whole, away) };
    let (has_fraction, rounded) = (t.slt(exponent, integral_from), round(t, format, number));
    t.ite(has_fraction, rounded, bits)
}

fn from_int(t: &mut Terms, format: FloatFormat, a: Term, signed: bool, exponent_width: u32) -> Term {
    let (negative, minus_a) = (if signed { t.sign(a) } else { Term::FALSE }, t.neg(a));
    let exponent = t.int(exponent_width, u64::from(t.width(a)) - 1);
    let significand = t.ite(negative, minus_a, a);
    round(t, format, Number { negative, exponent, significand })
}

fn to_int(t: &mut Terms, x: Unpacked, signed: bool, width: u32) -> Term {
    let Number { negative, exponent, significand } = x.number;
    // In a word with a bit below the point, the top bit is worth 2^(width - 1) until it is shifted.
    let word = t.width(significand).max(width + 1);
    let (padded, minus_exponent) = (pad(t, significand, word), t.neg(exponent));
    let distance = offset(t, minus_exponent, i64::from(width) - 1);
    let shifted = shift_sticky(t, padded, distance);
    let magnitude = t.extract(shifted, word - width, width);
    let minus = t.neg(magnitude);
    let value = t.ite(negative, minus, magnitude);
    let result_negative = if signed { t.sign(value) } else { Term::FALSE };
    let (too_large, wrong_sign) = (t.sign(distance), t.xor(result_negative, negative));
    let (fails, zero) = (t.any([x.nan, x.infinite, too_large, wrong_sign]), t.zero(width));
    t.ite(fails, zero, value)
}
