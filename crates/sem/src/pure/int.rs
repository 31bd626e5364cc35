//! The integer instructions, with their flags, and the intrinsics that compare.

use super::{Context, NotModelled, Scalar, computed_from, equals, poison_if};
use llrefine_ir::{BinaryOp, Flags, IntPredicate};
use llrefine_num::Bits;
use llrefine_term::{Arith, Term, Terms};

pub fn binary(cx: &mut dyn Context, op: BinaryOp, flags: Flags, x: Scalar, y: Scalar) -> Result<Scalar, NotModelled> {
    let t = cx.terms();
    let (a, b) = (x.bits, y.bits);
    let (bits, broken) = match op {
        BinaryOp::Add => wrapping(t, Arith::Add, flags, a, b),
        BinaryOp::Sub => wrapping(t, Arith::Sub, flags, a, b),
        BinaryOp::Mul => wrapping(t, Arith::Mul, flags, a, b),
        BinaryOp::UDiv => divide(cx, false, flags, x, y),
        BinaryOp::SDiv => divide(cx, true, flags, x, y),
        BinaryOp::URem => (remainder(cx, false, x, y), Term::FALSE),
        BinaryOp::SRem => (remainder(cx, true, x, y), Term::FALSE),
        BinaryOp::Shl => shl(t, flags, a, b),
        BinaryOp::LShr => shr(t, false, flags, a, b),
        BinaryOp::AShr => shr(t, true, flags, a, b),
        BinaryOp::And => (t.and(a, b), Term::FALSE),
        BinaryOp::Or => or(t, flags, a, b),
        BinaryOp::Xor => (t.xor(a, b), Term::FALSE),
        _ => return Err(NotModelled(format!("{op:?} on integers"))),
    };
    let t = cx.terms();
    Ok(Scalar { bits, poison: t.any([x.poison, y.poison, broken]) })
}

/// Whether the promise that `flag` makes is given and broken.
fn breaks(t: &mut Terms, flags: Flags, flag: Flags, broken: impl FnOnce(&mut Terms) -> Term) -> Term {
    if flags.has(flag) { broken(t) } else { Term::FALSE }
}

pub fn arith(t: &mut Terms, op: Arith, a: Term, b: Term) -> Term {
    match op {
        Arith::Add => t.add(a, b),
        Arith::Sub => t.sub(a, b),
        Arith::Mul => t.mul(a, b),
    }
}

/// LangRef "add", "sub", "mul": modulo 2^n; poison on the overflow that `nuw` or `nsw` rules out.
fn wrapping(t: &mut Terms, op: Arith, flags: Flags, a: Term, b: Term) -> (Term, Term) {
    let unsigned = breaks(t, flags, Flags::NUW, |t| t.overflows(op, false, a, b));
    let signed = breaks(t, flags, Flags::NSW, |t| t.overflows(op, true, a, b));
    (arith(t, op, a, b), t.or(unsigned, signed))
}

/// LangRef "udiv", "sdiv": rounds towards zero; with `exact`, poison when there is a remainder.
fn divide(cx: &mut dyn Context, signed: bool, flags: Flags, x: Scalar, y: Scalar) -> (Term, Term) {
    check_division(cx, signed, x, y);
    let t = cx.terms();
    let shift = t.as_const(y.bits).filter(|divisor| !divisor.is_negative()).and_then(|divisor| divisor.exact_log2());
    if let Some(shift) = shift.filter(|_| flags.has(Flags::EXACT)) {
        let amount = t.int(t.width(x.bits), shift.into());
        return shr(t, signed, flags, x.bits, amount);
    }
    let rounded = breaks(t, flags, Flags::EXACT, |t| {
        let rest = if signed { t.srem(x.bits, y.bits) } else { t.urem(x.bits, y.bits) };
        is_nonzero(t, rest)
    });
    (if signed { t.sdiv(x.bits, y.bits) } else { t.udiv(x.bits, y.bits) }, rounded)
}

/// LangRef "urem", "srem": undefined where the division is.
fn remainder(cx: &mut dyn Context, signed: bool, x: Scalar, y: Scalar) -> Term {
    check_division(cx, signed, x, y);
    if signed { cx.terms().srem(x.bits, y.bits) } else { cx.terms().urem(x.bits, y.bits) }
}

/// LangRef "sdiv", "Poison Values": overflow is undefined, and a poison dividend may be the value that overflows.
fn check_division(cx: &mut dyn Context, signed: bool, x: Scalar, y: Scalar) {
    check_divisor(cx, y);
    if signed {
        let t = cx.terms();
        let least = is_least(t, x.bits);
        let may_be_least = t.or(x.poison, least);
        let by_minus_one = equals(t, y.bits, -1);
        let overflows = t.and(may_be_least, by_minus_one);
        cx.undefined_if(overflows, "signed division overflows");
    }
}

pub fn check_divisor(cx: &mut dyn Context, divisor: Scalar) {
    cx.undefined_if(divisor.poison, "division by poison");
    let zero = cx.terms().is_zero(divisor.bits);
    cx.undefined_if(zero, "division by zero");
}

/// LangRef "shl": poison when the amount reaches the width, or when a promised wrap happens.
fn shl(t: &mut Terms, flags: Flags, a: Term, amount: Term) -> (Term, Term) {
    let too_far = reaches_width(t, amount);
    let unsigned = breaks(t, flags, Flags::NUW, |t| shl_wraps(t, false, a, amount));
    let signed = breaks(t, flags, Flags::NSW, |t| shl_wraps(t, true, a, amount));
    (t.shl(a, amount), t.any([too_far, unsigned, signed]))
}

pub fn shl_wraps(t: &mut Terms, signed: bool, a: Term, amount: Term) -> Term {
    // A shift that is a product by a positive constant wraps as that does, and so gets the same term.
    let width = t.width(a);
    if let Some(places) = t.as_u64(amount).filter(|places| width <= 64 && *places < u64::from(width - 1)) {
        let factor = t.int(width, 1 << places);
        return t.overflows(Arith::Mul, signed, a, factor);
    }
    let shifted = t.shl(a, amount);
    let back = if signed { t.ashr(shifted, amount) } else { t.lshr(shifted, amount) };
    t.ne(back, a)
}

/// LangRef "lshr", "ashr": poison when the amount reaches the width, or when `exact` loses a set bit.
fn shr(t: &mut Terms, signed: bool, flags: Flags, a: Term, amount: Term) -> (Term, Term) {
    let bits = if signed { t.ashr(a, amount) } else { t.lshr(a, amount) };
    let too_far = reaches_width(t, amount);
    let inexact = breaks(t, flags, Flags::EXACT, |t| {
        let back = t.shl(bits, amount);
        t.ne(back, a)
    });
    (bits, t.or(too_far, inexact))
}

pub fn reaches_width(t: &mut Terms, amount: Term) -> Term {
    let width = t.width(amount);
    let limit = t.int(width, width.into());
    t.uge(amount, limit)
}

/// LangRef "or": with `disjoint`, poison when a bit is set in both.
fn or(t: &mut Terms, flags: Flags, a: Term, b: Term) -> (Term, Term) {
    let overlap = breaks(t, flags, Flags::DISJOINT, |t| {
        let both = t.and(a, b);
        is_nonzero(t, both)
    });
    (t.or(a, b), overlap)
}

/// LangRef "icmp": with `samesign`, poison when the signs differ.
pub fn compare(t: &mut Terms, predicate: IntPredicate, flags: Flags, x: Scalar, y: Scalar) -> Scalar {
    let (a, b) = (x.bits, y.bits);
    let bits = match predicate {
        IntPredicate::Eq => t.eq(a, b),
        IntPredicate::Ne => t.ne(a, b),
        IntPredicate::Ugt => t.ugt(a, b),
        IntPredicate::Uge => t.uge(a, b),
        IntPredicate::Ult => t.ult(a, b),
        IntPredicate::Ule => t.ule(a, b),
        IntPredicate::Sgt => t.sgt(a, b),
        IntPredicate::Sge => t.sge(a, b),
        IntPredicate::Slt => t.slt(a, b),
        IntPredicate::Sle => t.sle(a, b),
    };
    let signs_differ = breaks(t, flags, Flags::SAMESIGN, |t| {
        let (left, right) = (t.sign(a), t.sign(b));
        t.xor(left, right)
    });
    Scalar { bits, poison: t.any([x.poison, y.poison, signs_differ]) }
}

/// LangRef "trunc .. to": with `nuw` or `nsw`, poison when extending again does not give the operand.
pub fn trunc(t: &mut Terms, flags: Flags, x: Scalar, width: u32) -> Scalar {
    let bits = t.trunc(x.bits, width);
    let loses = |t: &mut Terms, signed| {
        let back = t.resize(bits, t.width(x.bits), signed);
        t.ne(back, x.bits)
    };
    let unsigned = breaks(t, flags, Flags::NUW, |t| loses(t, false));
    let signed = breaks(t, flags, Flags::NSW, |t| loses(t, true));
    Scalar { bits, poison: t.any([x.poison, unsigned, signed]) }
}

/// LangRef "zext .. to": with `nneg`, poison when the operand is negative.
pub fn zext(t: &mut Terms, flags: Flags, x: Scalar, width: u32) -> Scalar {
    let negative = breaks(t, flags, Flags::NNEG, |t| t.sign(x.bits));
    Scalar { bits: t.zext(x.bits, width), poison: t.or(x.poison, negative) }
}

pub fn sext(t: &mut Terms, x: Scalar, width: u32) -> Scalar {
    Scalar { bits: t.sext(x.bits, width), poison: x.poison }
}

/// LangRef "llvm.abs": the least value gives itself, or poison if the flag says so.
pub fn abs(t: &mut Terms, x: Scalar, least_is_poison: Term) -> Scalar {
    let (negative, negated) = (t.sign(x.bits), t.neg(x.bits));
    let bits = t.ite(negative, negated, x.bits);
    let least = is_least(t, x.bits);
    let broken = t.and(least_is_poison, least);
    poison_if(t, Scalar { bits, poison: x.poison }, broken)
}

/// LangRef "llvm.smax", "llvm.smin", "llvm.umax", "llvm.umin".
pub fn min_max(t: &mut Terms, signed: bool, max: bool, x: Scalar, y: Scalar) -> Scalar {
    let (a, b) = (x.bits.min(y.bits), x.bits.max(y.bits));
    let less = less_than(t, signed, a, b);
    let bits = if max { t.ite(less, b, a) } else { t.ite(less, a, b) };
    computed_from(t, &[x, y], bits)
}

/// LangRef "llvm.scmp", "llvm.ucmp": -1, 0 or 1.
pub fn three_way(t: &mut Terms, signed: bool, x: Scalar, y: Scalar, width: u32) -> Scalar {
    let (less, greater) = (less_than(t, signed, x.bits, y.bits), less_than(t, signed, y.bits, x.bits));
    let (minus_one, otherwise) = (t.ones(width), t.zext(greater, width));
    let bits = t.ite(less, minus_one, otherwise);
    computed_from(t, &[x, y], bits)
}

fn less_than(t: &mut Terms, signed: bool, a: Term, b: Term) -> Term {
    if signed { t.slt(a, b) } else { t.ult(a, b) }
}

fn is_least(t: &mut Terms, a: Term) -> Term {
    let least = t.constant(Bits::min_signed(t.width(a)));
    t.eq(a, least)
}

pub fn is_nonzero(t: &mut Terms, a: Term) -> Term {
    let zero = t.is_zero(a);
    t.not(zero)
}
