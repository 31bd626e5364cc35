//! The intrinsics on integers.

use super::integer::{shifts_too_far, wrapping};
use super::{Outcome, unless};
use crate::machine::Machine;
use crate::stop::{Step, Stop};
use crate::value::{Lane, Value, width_of};
use llrefine_ir::{BinaryOp, Intrinsic, Type};
use llrefine_num::Bits;

/// The value that a result saturates to, by the sign that it should have had.
fn limit(signed: bool, negative: bool, width: u32) -> Bits {
    match (signed, negative) {
        (true, true) => Bits::min_signed(width),
        (true, false) => Bits::max_signed(width),
        (false, true) => Bits::zero(width),
        (false, false) => Bits::ones(width),
    }
}

fn saturating(op: BinaryOp, signed: bool, a: &Bits, b: &Bits) -> Bits {
    let (result, overflows) = wrapping(op, signed, a, b);
    let negative = if signed { a.is_negative() } else { op == BinaryOp::Sub };
    if overflows { limit(signed, negative, a.width()) } else { result }
}

fn saturating_shift(signed: bool, a: &Bits, amount: &Bits) -> Outcome {
    let result = a.shl(amount);
    let fits = *a == if signed { result.ashr(amount) } else { result.lshr(amount) };
    unless(shifts_too_far(amount), if fits { result } else { limit(signed, signed && a.is_negative(), a.width()) })
}

/// Reverses the order of the pieces of `size` bits.
fn reversed(a: &Bits, size: u32) -> Bits {
    (1..a.width() / size).fold(a.extract(0, size), |high, piece| high.concat(&a.extract(piece * size, size)))
}

fn funnel_shift(left: bool, high: &Bits, low: &Bits, amount: &Bits) -> Bits {
    let width = high.width();
    let amount = amount.zext(width.max(32)).urem(&Bits::new(width.max(32), width.into())).to_u64().unwrap_or(0) as u32;
    high.concat(low).extract(if left { width - amount } else { amount }, width)
}

fn three_way(less: bool, equal: bool, width: u32) -> Bits {
    Bits::from_i64(width, if less { -1 } else { i64::from(!equal) })
}

fn pick(first: bool, it: &[&Bits]) -> Outcome {
    it[usize::from(!first)].clone().into()
}

/// LangRef "Fixed Point Arithmetic Intrinsics": an inexact result is rounded either way.
fn fixed_point(divide: bool, signed: bool, saturate: bool, it: &[&Bits]) -> Step<Outcome> {
    let (width, scale) = (it[0].width(), it[2].to_u64().unwrap_or(0) as u32);
    let wide = 2 * width + 2;
    let widen = |bits: &Bits| if signed { bits.sext(wide) } else { bits.zext(wide) };
    let (a, b, one) = (widen(it[0]), widen(it[1]), Bits::new(wide, 1));
    let (numerator, denominator) = if divide { (a.shl_by(scale), b) } else { (a.mul(&b), one.shl_by(scale)) };
    if denominator.is_zero() {
        return Err(Stop::Undefined("division by zero"));
    }
    let mut results = vec![numerator.sdiv(&denominator)];
    if !numerator.srem(&denominator).is_zero() {
        let is_negative = numerator.is_negative() != denominator.is_negative();
        results.push(if is_negative { results[0].sub(&one) } else { results[0].add(&one) });
    }
    let narrow = |result: Bits| match widen(&result.zext(width)) == result {
        true => Ok(result.zext(width)),
        false if saturate => Ok(limit(signed, result.is_negative(), width)),
        false => Err(Stop::Unsure("a fixed-point result that may overflow")),
    };
    Ok(Outcome::Either(results.into_iter().map(narrow).collect::<Step<_>>()?))
}

impl Machine<'_> {
    /// `None` if the intrinsic is of another family.
    pub fn integer_intrinsic(&mut self, kind: Intrinsic, ty: &Type, values: &[Value]) -> Option<Step<Value>> {
        use Intrinsic::*;
        let overflowing = match kind {
            SAddWithOverflow | UAddWithOverflow => Some(BinaryOp::Add),
            SSubWithOverflow | USubWithOverflow => Some(BinaryOp::Sub),
            SMulWithOverflow | UMulWithOverflow => Some(BinaryOp::Mul),
            _ => None,
        };
        if let (Some(op), Type::Struct(pair)) = (overflowing, ty) {
            let signed = matches!(kind, SAddWithOverflow | SSubWithOverflow | SMulWithOverflow);
            return Some(self.with_overflow(op, signed, &pair.fields[0], values));
        }
        let width = width_of(self.layout, ty).ok()?;
        if matches!(kind, SMulFix | UMulFix | SMulFixSat | UMulFixSat | SDivFix | UDivFix | SDivFixSat | UDivFixSat) {
            let divide = matches!(kind, SDivFix | UDivFix | SDivFixSat | UDivFixSat);
            let signed = matches!(kind, SMulFix | SMulFixSat | SDivFix | SDivFixSat);
            let saturate = matches!(kind, SMulFixSat | UMulFixSat | SDivFixSat | UDivFixSat);
            if values.iter().flatten().any(|lane| lane.one().is_none()) {
                return Some(Err(Stop::Unsure("fixed-point arithmetic on poison or undef")));
            }
            return Some(self.map_lanes(values, Lane::Poison, |_, it| {
                fixed_point(divide, signed, saturate, &[&it[0].bits, &it[1].bits, &it[2].bits])
            }));
        }
        let operation: fn(&[&Bits], u32) -> Outcome = match kind {
            BitReverse => |it, _| reversed(it[0], 1).into(),
            ByteSwap => |it, _| reversed(it[0], 8).into(),
            CarrylessMultiply => |it, width| {
                let set = (0..width).filter(|bit| it[1].bit(*bit));
                set.fold(Bits::zero(width), |sum, bit| sum.xor(&it[0].shl_by(bit))).into()
            },
            CountOnes => |it, width| Bits::new(width, it[0].count_ones().into()).into(),
            CountLeadingZeros => {
                |it, width| unless(it[1].is_one() && it[0].is_zero(), Bits::new(width, it[0].leading_zeros().into()))
            }
            CountTrailingZeros => {
                |it, width| unless(it[1].is_one() && it[0].is_zero(), Bits::new(width, it[0].trailing_zeros().into()))
            }
            FunnelShiftLeft => |it, _| funnel_shift(true, it[0], it[1], it[2]).into(),
            FunnelShiftRight => |it, _| funnel_shift(false, it[0], it[1], it[2]).into(),
            Abs => |it, width| unless(it[1].is_one() && *it[0] == Bits::min_signed(width), it[0].abs()),
            SMax => |it, _| pick(it[1].slt(it[0]), it),
            SMin => |it, _| pick(it[0].slt(it[1]), it),
            UMax => |it, _| pick(it[1].ult(it[0]), it),
            UMin => |it, _| pick(it[0].ult(it[1]), it),
            SCmp => |it, width| three_way(it[0].slt(it[1]), it[0] == it[1], width).into(),
            UCmp => |it, width| three_way(it[0].ult(it[1]), it[0] == it[1], width).into(),
            SAddSat => |it, _| saturating(BinaryOp::Add, true, it[0], it[1]).into(),
            UAddSat => |it, _| saturating(BinaryOp::Add, false, it[0], it[1]).into(),
            SSubSat => |it, _| saturating(BinaryOp::Sub, true, it[0], it[1]).into(),
            USubSat => |it, _| saturating(BinaryOp::Sub, false, it[0], it[1]).into(),
            SShlSat => |it, _| saturating_shift(true, it[0], it[1]),
            UShlSat => |it, _| saturating_shift(false, it[0], it[1]),
            _ => return None,
        };
        let may_make_poison = matches!(kind, CountLeadingZeros | CountTrailingZeros | Abs | SShlSat | UShlSat);
        let worst = if may_make_poison { Lane::Poison } else { Lane::undef(width) };
        Some(self.map_bits(values, worst, |it| operation(it, width)))
    }

    fn with_overflow(&mut self, op: BinaryOp, signed: bool, ty: &Type, values: &[Value]) -> Step<Value> {
        let worst = Lane::undef(width_of(self.layout, ty)?);
        let mut lanes = self.map_bits(values, worst, |it| wrapping(op, signed, it[0], it[1]).0.into())?;
        lanes.extend(self.map_bits(values, Lane::undef(1), |it| wrapping(op, signed, it[0], it[1]).1.into())?);
        Ok(lanes)
    }
}
