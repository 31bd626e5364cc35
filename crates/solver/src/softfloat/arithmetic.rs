//! Arithmetic on finite numbers. Each result is exact, or has enough bits and a sticky one to be rounded once.

use super::number::{Number, nonzero, normalise, offset, pad, shift_sticky};
use llrefine_term::{Term, Terms};

/// The significands have one width, and where the exponents differ the larger goes with a top bit that is set.
pub fn sum(t: &mut Terms, x: Number, y: Number) -> Number {
    let (key_x, key_y) = (t.concat(x.exponent, x.significand), t.concat(y.exponent, y.significand));
    let swap = t.slt(key_x, key_y);
    let (large, small) = (choose(t, swap, y, x), choose(t, swap, x, y));

    let width = t.width(x.significand) + 3;
    let (a, b) = (pad(t, large.significand, width), pad(t, small.significand, width));
    let distance = t.sub(large.exponent, small.exponent);
    let b = shift_sticky(t, b, distance);
    let (a, b) = (t.zext(a, width + 1), t.zext(b, width + 1));
    let (subtract, minus_b) = (t.xor(x.negative, y.negative), t.neg(b));
    let b = t.ite(subtract, minus_b, b);
    let significand = t.add(a, b);

    let (cancels, both_negative) = (t.is_zero(significand), t.and(x.negative, y.negative));
    let negative = t.ite(cancels, both_negative, large.negative);
    Number { negative, exponent: offset(t, large.exponent, 1), significand }
}

pub fn product(t: &mut Terms, x: Number, y: Number) -> Number {
    let width = 2 * t.width(x.significand);
    let (a, b, exponent) = (t.zext(x.significand, width), t.zext(y.significand, width), t.add(x.exponent, y.exponent));
    Number { negative: t.xor(x.negative, y.negative), exponent: offset(t, exponent, 1), significand: t.mul(a, b) }
}

/// `x * y + z`.
pub fn fused(t: &mut Terms, x: Number, y: Number, z: Number) -> Number {
    let product = product(t, x, y);
    let z = Number { significand: pad(t, z.significand, t.width(product.significand)), ..z };
    let [product, z] = [product, z].map(|addend| {
        let addend = normalise(t, addend);
        let width = t.width(addend.exponent);
        let (zero, below_all) = (t.is_zero(addend.significand), t.signed(width, -(1 << (width - 2))));
        Number { exponent: t.ite(zero, below_all, addend.exponent), ..addend }
    });
    sum(t, product, z)
}

/// `y` is not zero.
pub fn quotient(t: &mut Terms, x: Number, y: Number) -> Number {
    let (x, y) = (normalise(t, x), normalise(t, y));
    let precision = t.width(x.significand);
    let (a, b) = (pad(t, x.significand, 2 * precision + 2), t.zext(y.significand, 2 * precision + 2));
    let (whole, left) = (t.udiv(a, b), t.urem(a, b));
    let (whole, sticky) = (t.trunc(whole, precision + 3), nonzero(t, left));
    let significand = t.concat(whole, sticky);
    Number { negative: t.xor(x.negative, y.negative), exponent: t.sub(x.exponent, y.exponent), significand }
}

/// C's `fmod`, where `|x| >= |y| > 0` and their exponents are at most `reach` apart.
pub fn remainder(t: &mut Terms, x: Number, y: Number, reach: u32) -> Number {
    let precision = t.width(x.significand);
    let distance = t.sub(x.exponent, y.exponent);
    let [a, b, distance] = [x.significand, y.significand, distance].map(|part| t.zext(part, precision + reach));
    let a = t.shl(a, distance);
    let left = t.urem(a, b);
    Number { negative: x.negative, exponent: y.exponent, significand: t.trunc(left, precision) }
}

/// Of the magnitude, a bit at a time.
pub fn square_root(t: &mut Terms, x: Number) -> Number {
    let x = normalise(t, x);
    let digits = t.width(x.significand) + 2;
    // The radicand has two bits before its point, and an even exponent.
    let (doubled, single) = (pad(t, x.significand, 2 * digits), pad(t, x.significand, 2 * digits - 1));
    let (odd, single) = (t.trunc(x.exponent, 1), t.zext(single, 2 * digits));
    let radicand = t.ite(odd, doubled, single);

    let (mut root, mut left) = (Term::FALSE, t.zero(2));
    for digit in (0..digits).rev() {
        let (pair, one) = (t.extract(radicand, 2 * digit, 2), t.int(2, 1));
        let (brought_down, trial) = (t.concat(left, pair), t.concat(root, one));
        let trial = t.zext(trial, t.width(brought_down));
        let (fits, reduced) = (t.ule(trial, brought_down), t.sub(brought_down, trial));
        let rest = t.ite(fits, reduced, brought_down);
        root = t.concat(root, fits);
        left = t.trunc(rest, t.width(root) + 1);
    }
    let (root, sticky, one) = (t.trunc(root, digits), nonzero(t, left), t.int(t.width(x.exponent), 1));
    Number { negative: x.negative, exponent: t.ashr(x.exponent, one), significand: t.concat(root, sticky) }
}

fn choose(t: &mut Terms, c: Term, x: Number, y: Number) -> Number {
    Number {
        negative: t.ite(c, x.negative, y.negative),
        exponent: t.ite(c, x.exponent, y.exponent),
        significand: t.ite(c, x.significand, y.significand),
    }
}
