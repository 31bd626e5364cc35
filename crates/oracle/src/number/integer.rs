//! The instructions on integers.

use super::{Outcome, unless};
use crate::machine::Machine;
use crate::stop::{Step, Stop};
use crate::value::{Lane, Value, width_of};
use llrefine_ir::{BinaryOp, CastOp, Flags, IntPredicate, Type};
use llrefine_num::Bits;

/// The wrapped result of `add`, `sub` or `mul`, and whether it differs from the true one.
pub fn wrapping(op: BinaryOp, signed: bool, a: &Bits, b: &Bits) -> (Bits, bool) {
    let apply = |a: &Bits, b: &Bits| match op {
        BinaryOp::Add => a.add(b),
        BinaryOp::Sub => a.sub(b),
        _ => a.mul(b),
    };
    let widen = |bits: &Bits| if signed { bits.sext(2 * a.width()) } else { bits.zext(2 * a.width()) };
    let result = apply(a, b);
    let overflows = widen(&result) != apply(&widen(a), &widen(b));
    (result, overflows)
}

pub fn holds(predicate: IntPredicate, a: &Bits, b: &Bits) -> bool {
    match predicate {
        IntPredicate::Eq => a == b,
        IntPredicate::Ne => a != b,
        IntPredicate::Ugt => b.ult(a),
        IntPredicate::Uge => !a.ult(b),
        IntPredicate::Ult => a.ult(b),
        IntPredicate::Ule => !b.ult(a),
        IntPredicate::Sgt => b.slt(a),
        IntPredicate::Sge => !a.slt(b),
        IntPredicate::Slt => a.slt(b),
        IntPredicate::Sle => !b.slt(a),
    }
}

pub fn shifts_too_far(amount: &Bits) -> bool {
    amount.shift_amount() >= amount.width()
}

fn binary(op: BinaryOp, flags: Flags, a: &Bits, b: &Bits) -> Outcome {
    let [nuw, nsw, exact] = [Flags::NUW, Flags::NSW, Flags::EXACT].map(|flag| flags.has(flag));
    match op {
        BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul => {
            let wraps = (nuw && wrapping(op, false, a, b).1) || (nsw && wrapping(op, true, a, b).1);
            let result = match op {
                BinaryOp::Add => a.add(b),
                BinaryOp::Sub => a.sub(b),
                _ => a.mul(b),
            };
            unless(wraps, result)
        }
        BinaryOp::UDiv => unless(exact && !a.urem(b).is_zero(), a.udiv(b)),
        BinaryOp::SDiv => unless(exact && !a.srem(b).is_zero(), a.sdiv(b)),
        BinaryOp::URem => a.urem(b).into(),
        BinaryOp::SRem => a.srem(b).into(),
        BinaryOp::Shl => {
            let result = a.shl(b);
            let loses_bits = (nuw && result.lshr(b) != *a) || (nsw && result.ashr(b) != *a);
            unless(shifts_too_far(b) || loses_bits, result)
        }
        BinaryOp::LShr | BinaryOp::AShr => {
            let result = if op == BinaryOp::LShr { a.lshr(b) } else { a.ashr(b) };
            unless(shifts_too_far(b) || (exact && result.shl(b) != *a), result)
        }
        BinaryOp::And => a.and(b).into(),
        BinaryOp::Or => unless(flags.has(Flags::DISJOINT) && !a.and(b).is_zero(), a.or(b)),
        _ => a.xor(b).into(),
    }
}

/// Whether some use of a lane may see `bits`.
fn may_be(lane: &Lane, bits: &Bits) -> bool {
    match lane {
        Lane::Poison => true,
        Lane::Undef { known, free } => bits.and(&free.not()) == *known,
        _ => lane.listed().iter().any(|member| member.bits == *bits),
    }
}

/// All that an operation can give, where nothing but its flags can make poison.
fn worst(flags: Flags, width: u32) -> Lane {
    if flags == Flags::default() { Lane::undef(width) } else { Lane::Poison }
}

impl Machine<'_> {
    pub fn integer_binary(&mut self, op: BinaryOp, flags: Flags, ty: &Type, values: &[Value]) -> Step<Value> {
        let width = width_of(self.layout, ty)?;
        let is_signed_division = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
        if is_signed_division || matches!(op, BinaryOp::UDiv | BinaryOp::URem) {
            for (dividend, divisor) in values[0].iter().zip(&values[1]) {
                if may_be(divisor, &Bits::zero(width)) {
                    return Err(Stop::Undefined("division by zero, or by poison"));
                }
                if is_signed_division
                    && may_be(divisor, &Bits::ones(width))
                    && may_be(dividend, &Bits::min_signed(width))
                {
                    return Err(Stop::Undefined("signed division overflows, or may with a poison dividend"));
                }
            }
        }
        let is_shift = matches!(op, BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr);
        let is_in_range = |amount: &Lane| amount.one().is_some_and(|amount| !shifts_too_far(&amount.bits));
        let worst = if is_shift && !values[1].iter().all(is_in_range) { Lane::Poison } else { worst(flags, width) };
        self.map_bits(values, worst, |it| binary(op, flags, it[0], it[1]))
    }

    pub fn integer_cast(&mut self, op: CastOp, flags: Flags, ty: &Type, values: &[Value]) -> Step<Value> {
        let width = width_of(self.layout, ty)?;
        self.map_bits(values, worst(flags, width), |it| {
            let (a, from) = (it[0], it[0].width());
            let result = if op == CastOp::SExt { a.sext(width) } else { a.zext(width) };
            let breaks_flag = (flags.has(Flags::NNEG) && a.is_negative())
                || (flags.has(Flags::NUW) && result.zext(from) != *a)
                || (flags.has(Flags::NSW) && result.sext(from) != *a);
            unless(breaks_flag, result)
        })
    }

    pub fn compare_integers(&mut self, predicate: IntPredicate, flags: Flags, values: &[Value]) -> Step<Value> {
        self.map_bits(values, worst(flags, 1), |it| {
            let signs_differ = flags.has(Flags::SAMESIGN) && it[0].is_negative() != it[1].is_negative();
            unless(signs_differ, Bits::from_bool(holds(predicate, it[0], it[1])))
        })
    }
}
