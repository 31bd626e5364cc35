//! Operands for which an operation has no result, whatever its flags, and how to give it one.

use super::{Builder, integer, zero};
use crate::{BinaryOp, CastOp, Flags, FloatPredicate, Inst, IntPredicate, Op, Operand, Type, Value};
use llrefine_num::Bits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    Shift,
    Index,
    Division,
    Conversion,
    /// The last argument of `ctlz`, `cttz` or `abs`.
    PoisonArgument,
    Assumption,
}

const PLAIN: Flags = Flags(0);

impl Gap {
    pub fn of(inst: &Inst) -> Option<Gap> {
        use crate::Intrinsic::{Abs, Assume, CountLeadingZeros, CountTrailingZeros};
        use BinaryOp::*;
        let last = inst.operands.last()?;
        let gap = match inst.op {
            Op::Binary(Shl | LShr | AShr, _) => Gap::Shift,
            Op::ExtractElement | Op::InsertElement => Gap::Index,
            Op::Binary(UDiv | URem | SDiv | SRem, _) => Gap::Division,
            Op::Cast(CastOp::FpToSi | CastOp::FpToUi, _) => Gap::Conversion,
            Op::Call(_) if matches!(inst.intrinsic(), Some(CountLeadingZeros | CountTrailingZeros | Abs)) => {
                Gap::PoisonArgument
            }
            Op::Call(_) if inst.intrinsic() == Some(Assume) => Gap::Assumption,
            _ => return None,
        };
        let open = match gap {
            Gap::Shift | Gap::Index => limit(inst).is_some_and(|limit| !all_lanes(last, &|lane| lane.ult(&limit))),
            Gap::Division => !all_lanes(last, &|lane| !lane.is_zero() && !lane.is_ones()),
            Gap::PoisonArgument => !all_lanes(last, &Bits::is_zero),
            Gap::Conversion | Gap::Assumption => true,
        };
        open.then_some(gap)
    }

    /// As in "legal only because of ...".
    pub fn describe(self) -> &'static str {
        match self {
            Gap::Shift => "a shift by the width or more",
            Gap::Index => "an index out of range",
            Gap::Division => "a division by zero or with overflow",
            Gap::Conversion => "a conversion out of range",
            Gap::PoisonArgument => "an intrinsic's poison flag",
            Gap::Assumption => "an assumption that is false",
        }
    }

    /// Adds a refinement of `inst` that has no gap. Poison and undef in its operands still come through.
    pub fn close(self, builder: &mut Builder, mut inst: Inst) {
        let at = inst.operands.len() - 1;
        let last = inst.operands[at].clone();
        inst.operands[at] = match (self, limit(&inst)) {
            (Gap::Assumption, _) => return,
            (Gap::Conversion, _) => {
                return builder.wrap(inst, |builder, raw| {
                    let is_nan = builder.binary(Op::FCmp(FloatPredicate::Uno, PLAIN), last.clone(), last);
                    let frozen = builder.freeze(raw);
                    builder.select(is_nan, zero(&frozen.ty), frozen);
                });
            }
            (Gap::Division, _) => safe_divisor(builder, &inst),
            (Gap::Shift | Gap::Index, Some(limit)) => {
                let limit = integer(&last.ty, &limit);
                builder.binary(Op::Binary(BinaryOp::URem, PLAIN), last, limit)
            }
            _ => zero(&last.ty),
        };
        builder.push(inst);
    }
}

fn width(ty: &Type) -> u32 {
    if let Type::Int(width) = ty.scalar() { *width } else { 1 }
}

/// What an amount or an index must stay below, if its type can hold that.
fn limit(inst: &Inst) -> Option<Bits> {
    let limit = match (&inst.op, &inst.operands[0].ty) {
        (Op::Binary(..), ty) => width(ty),
        (_, Type::Vector { len, scalable: false, .. }) => *len,
        _ => return None,
    };
    let bits = Bits::new(width(&inst.operands.last()?.ty), limit.into());
    (bits.to_u64() == Some(limit.into())).then_some(bits)
}

/// Is it a constant whose lanes all pass?
fn all_lanes(operand: &Operand, test: &dyn Fn(&Bits) -> bool) -> bool {
    let width = width(&operand.ty);
    match &operand.value {
        Value::Bits(bits) => test(&Bits::new(width, *bits)),
        Value::WideBits(bits) => test(&Bits::from_big(width, bits)),
        Value::Zero => test(&Bits::zero(width)),
        Value::Splat(lane) => all_lanes(lane, test),
        Value::Aggregate(lanes) => lanes.iter().all(|lane| all_lanes(lane, test)),
        _ => false,
    }
}

fn safe_divisor(builder: &mut Builder, inst: &Inst) -> Operand {
    let (ty, width) = (&inst.ty, width(&inst.ty));
    let equals = |builder: &mut Builder, at: usize, bits: Bits| {
        builder.binary(Op::ICmp(IntPredicate::Eq, PLAIN), inst.operands[at].clone(), integer(ty, &bits))
    };
    let mut traps = equals(builder, 1, Bits::zero(width));
    if matches!(inst.op, Op::Binary(BinaryOp::SDiv | BinaryOp::SRem, _)) {
        let (by_minus_one, least) =
            (equals(builder, 1, Bits::ones(width)), equals(builder, 0, Bits::min_signed(width)));
        traps = builder.select(by_minus_one, least, traps);
    }
    builder.select(traps, integer(ty, &Bits::new(width, 1)), inst.operands[1].clone())
}
