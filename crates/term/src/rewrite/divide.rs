//! Rules for division and remainder. All hold for a zero divisor too, with SMT-LIB's results.

use super::{Bits, Kind, Op, Term, Terms};

fn is_signed(op: &Op) -> bool {
    matches!(op.kind, Kind::SDiv | Kind::SRem)
}

fn is_remainder(op: &Op) -> bool {
    matches!(op.kind, Kind::URem | Kind::SRem)
}

pub struct Quotient {
    pub dividend: Term,
    pub divisor: Term,
    signed: bool,
}

impl Quotient {
    pub fn remainder(&self, t: &mut Terms) -> Term {
        if self.signed { t.srem(self.dividend, self.divisor) } else { t.urem(self.dividend, self.divisor) }
    }
}

/// `term` as a quotient at its own width, undoing `narrow` and `even_divisor`.
pub fn as_quotient(t: &mut Terms, term: Term) -> Option<Quotient> {
    let width = t.width(term);
    [(Kind::UDiv, false), (Kind::SDiv, true)].into_iter().find_map(|(kind, signed)| {
        if let Some((dividend, divisor)) = t.binary(term, &kind) {
            return Some(Quotient { dividend, divisor, signed });
        }
        let (x, k) = t.with_const(t.as_extension(term, signed)?, &kind)?;
        if k.is_zero() || (signed && k.is_negative()) {
            return None;
        }
        let shifted = t.as_top_bits(x).filter(|&(source, _)| !signed && t.width(source) <= width);
        let (x, shift) = shifted.unwrap_or((x, 0));
        Some(Quotient {
            dividend: t.resize(x, width, signed),
            divisor: t.constant(k.zext(width).shl_by(shift)),
            signed,
        })
    })
}

/// `(x / y) * y = x - x % y`
pub fn times_divisor(t: &mut Terms, op: &Op) -> Option<Term> {
    op.either_way().into_iter().find_map(|(quotient, y)| {
        let quotient = as_quotient(t, quotient).filter(|quotient| quotient.divisor == y)?;
        let remainder = quotient.remainder(t);
        Some(t.sub(quotient.dividend, remainder))
    })
}

/// `x / 1 = x`, `x % 1 = x % x = 0`; if `x < y`, then `x / y = 0` and `x % y = x`.
pub fn trivial(t: &mut Terms, op: &Op) -> Option<Term> {
    let smaller = !is_signed(op) && t.unsigned_range(op.a).1 < t.unsigned_range(op.b).0;
    let by_one = t.as_u64(op.b) == Some(1) && op.width > 1;
    if smaller || by_one {
        return Some(if smaller == is_remainder(op) { op.a } else { t.zero(op.width) });
    }
    (is_remainder(op) && (op.a == op.b || t.is_zero_const(op.a))).then(|| t.zero(op.width))
}

/// Unsigned division by a power of two is a shift, and the remainder is a mask.
pub fn by_power_of_two(t: &mut Terms, op: &Op) -> Option<Term> {
    let exponent = t.as_const(op.b).and_then(Bits::exact_log2);
    let shifted_one = t.binary(op.b, &Kind::Shl).is_some_and(|(one, _)| t.as_u64(one) == Some(1));
    match op.kind {
        Kind::UDiv => {
            let amount = t.int(op.width, exponent?.into());
            Some(t.lshr(op.a, amount))
        }
        Kind::URem if exponent.is_some() || shifted_one => {
            let mask = t.add_const(op.b, Bits::ones(op.width));
            Some(t.and(op.a, mask))
        }
        _ => None,
    }
}

/// Signed division of non-negative values is unsigned division.
pub fn signed_as_unsigned(t: &mut Terms, op: &Op) -> Option<Term> {
    let applies = is_signed(op) && t.is_non_negative(op.a) && t.is_non_negative(op.b);
    applies.then(|| if is_remainder(op) { t.urem(op.a, op.b) } else { t.udiv(op.a, op.b) })
}

/// `x / -k = -(x / k)` for a constant, and `x % -y = x % y`.
pub fn negative_divisor(t: &mut Terms, op: &Op) -> Option<Term> {
    if let Some(y) = t.unary(op.b, &Kind::Neg).filter(|_| op.kind == Kind::SRem) {
        return Some(t.srem(op.a, y));
    }
    let k = t.as_const(op.b).filter(|k| is_signed(op) && k.is_negative() && !k.neg().is_negative())?.neg();
    let k = t.constant(k);
    let result = op.on(t, &[op.a, k]);
    Some(if is_remainder(op) { result } else { t.neg(result) })
}

/// Extended values are divided at the width they came from.
pub fn narrow(t: &mut Terms, op: &Op) -> Option<Term> {
    let signed = is_signed(op);
    // The least value over -1 needs one more bit.
    let spare = u32::from(op.kind == Kind::SDiv && !t.is_non_negative(op.b));
    let width =
        Some(t.common_source_width(op.a, op.b, signed)? + spare).filter(|&width| 1 < width && width < op.width)?;
    let args = [op.a, op.b].map(|arg| t.trunc(arg, width));
    let narrow = t.make(op.kind.clone(), &args, width);
    let extended = t.resize(narrow, op.width, signed);
    if op.kind != Kind::UDiv {
        return Some(extended);
    }
    let (by_zero, ones) = (t.is_zero(args[1]), t.ones(op.width));
    Some(t.ite(by_zero, ones, extended))
}

/// `x / (k * 2^n) = (x >> n) / k`, unsigned.
pub fn even_divisor(t: &mut Terms, op: &Op) -> Option<Term> {
    let zeros = t.as_const(op.b).filter(|k| op.kind == Kind::UDiv && !k.is_zero() && !k.bit(0))?.trailing_zeros();
    let (x, k) = (t.top_bits(op.a, zeros), t.top_bits(op.b, zeros));
    let quotient = t.udiv(x, k);
    Some(t.zext(quotient, op.width))
}

/// `(x / j) / k = x / (j * k)`, and `(x % j) % k = x % k` if `k` divides `j`, for positive constants.
pub fn nested(t: &mut Terms, op: &Op) -> Option<Term> {
    let ((x, j), k) = (t.with_const(op.a, &op.kind)?, t.as_const(op.b)?);
    if [&j, k].iter().any(|n| n.is_zero() || n.is_negative()) {
        return None;
    }
    let divisor = if is_remainder(op) {
        j.urem(k).is_zero().then_some(op.b)?
    } else {
        let product = Some(j.mul(k)).filter(|product| !product.is_negative() && product.udiv(k) == j)?;
        t.constant(product)
    };
    Some(op.on(t, &[x, divisor]))
}

/// `(x * j) / k = x * (j / k)`, with no remainder, if `k` divides `j` and the product cannot wrap; unsigned.
pub fn exact_product(t: &mut Terms, op: &Op) -> Option<Term> {
    let ((x, j), k) = (t.with_const(op.a, &Kind::Mul)?, t.as_const(op.b)?.clone());
    let fits = t.unsigned_range(x).1 <= Bits::ones(op.width).udiv(&j);
    let applies = !is_signed(op) && !k.is_zero() && j.urem(&k).is_zero() && fits;
    applies.then(|| if is_remainder(op) { t.zero(op.width) } else { t.mul_const(x, j.udiv(&k)) })
}

/// `(x - x % y) / y = x / y`, with no remainder, unless `y` is zero.
pub fn of_multiple(t: &mut Terms, op: &Op) -> Option<Term> {
    let (a, b) = t.binary(op.a, &Kind::Add)?;
    let (kind, y) = (if is_signed(op) { Kind::SRem } else { Kind::URem }, op.b);
    let takes_remainder =
        |&(x, less): &(Term, Term)| t.unary(less, &Kind::Neg).and_then(|it| t.binary(it, &kind)) == Some((x, y));
    let (x, _) = [(a, b), (b, a)].into_iter().find(takes_remainder)?;
    if is_remainder(op) {
        return Some(t.zero(op.width));
    }
    let (by_zero, ones, quotient) = (t.is_zero(y), t.ones(op.width), op.on(t, &[x, y]));
    Some(t.ite(by_zero, ones, quotient))
}
