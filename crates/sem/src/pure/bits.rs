//! LangRef "Bit Manipulation Intrinsics".

use super::{Scalar, computed_from};
use llrefine_term::{Term, Terms};

/// LangRef "llvm.ctpop". Each partial sum is only as wide as it needs to be.
pub fn count_ones(t: &mut Terms, x: Term) -> Term {
    fn count(t: &mut Terms, x: Term, low: u32, len: u32) -> Term {
        if len == 1 {
            return t.extract(x, low, 1);
        }
        let width = len.ilog2() + 1;
        let (lower, upper) = (count(t, x, low, len / 2), count(t, x, low + len / 2, len - len / 2));
        let (lower, upper) = (t.zext(lower, width), t.zext(upper, width));
        t.add(lower, upper)
    }
    let width = t.width(x);
    let sum = count(t, x, 0, width);
    t.zext(sum, width)
}

/// LangRef "llvm.ctlz", "llvm.cttz": zero gives the width, or poison if the flag says so.
pub fn count_zeros(t: &mut Terms, leading: bool, x: Scalar, zero_is_poison: Term) -> Scalar {
    let zero = t.is_zero(x.bits);
    let broken = t.and(zero_is_poison, zero);
    Scalar { bits: zeros_at_end(t, leading, x.bits), poison: t.or(x.poison, broken) }
}

/// A binary search for the first set bit: each step halves the window and gives one bit of the count.
pub fn zeros_at_end(t: &mut Terms, leading: bool, x: Term) -> Term {
    let width = t.width(x);
    let mut window = x;
    let padding = width.next_power_of_two() - width;
    if padding > 0 {
        let zeros = t.zero(padding);
        window = if leading { t.concat(x, zeros) } else { t.concat(zeros, x) };
    }
    let mut count = Term::FALSE;
    while t.width(window) > 1 {
        let half = t.width(window) / 2;
        let (high, low) = (t.extract(window, half, half), t.trunc(window, half));
        let (near, far) = if leading { (high, low) } else { (low, high) };
        let skip = t.is_zero(near);
        window = t.ite(skip, far, near);
        count = t.concat(count, skip);
    }
    let (zero, all, count) = (t.is_zero(x), t.int(width, width.into()), t.resize(count, width, false));
    t.ite(zero, all, count)
}

/// LangRef "llvm.bitreverse" with units of 1 bit, and "llvm.bswap" with units of 8.
pub fn reverse(t: &mut Terms, x: Term, unit: u32) -> Term {
    let mut reversed = t.trunc(x, unit);
    for index in 1..t.width(x) / unit {
        let next = t.extract(x, index * unit, unit);
        reversed = t.concat(reversed, next);
    }
    reversed
}

/// LangRef "llvm.fshl", "llvm.fshr": shifts `high:low` by the amount modulo the width.
pub fn funnel_shift(t: &mut Terms, left: bool, high: Scalar, low: Scalar, amount: Scalar) -> Scalar {
    let width = t.width(high.bits);
    let whole = t.int(width, width.into());
    let by = if width.is_power_of_two() {
        let mask = t.int(width, (width - 1).into());
        t.and(amount.bits, mask)
    } else {
        t.urem(amount.bits, whole)
    };
    let rest = t.sub(whole, by);
    let (up, down) = if left { (by, rest) } else { (rest, by) };
    let (upper, lower) = (t.shl(high.bits, up), t.lshr(low.bits, down));
    let bits = t.or(upper, lower);
    computed_from(t, &[high, low, amount], bits)
}

/// LangRef "llvm.clmul": long multiplication with exclusive or in place of addition.
pub fn carryless_multiply(t: &mut Terms, x: Scalar, y: Scalar) -> Scalar {
    let (a, b) = (x.bits.min(y.bits), x.bits.max(y.bits));
    let width = t.width(a);
    let zero = t.zero(width);
    let mut product = zero;
    for index in 0..width {
        let (set, by) = (t.extract(b, index, 1), t.int(width, index.into()));
        let shifted = t.shl(a, by);
        let row = t.ite(set, shifted, zero);
        product = t.xor(product, row);
    }
    computed_from(t, &[x, y], product)
}
