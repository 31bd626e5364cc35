//! The intrinsics that reduce or rearrange vectors.

use crate::machine::Machine;
use crate::stop::{Step, Stop};
use crate::value::{Lane, Value, lane_count, single, width_of};
use llrefine_ir::{BinaryOp, Flags, Intrinsic, Type};
use llrefine_num::Bits;

impl Machine<'_> {
    /// `None` if the intrinsic is of another family.
    pub fn vector_intrinsic(
        &mut self,
        kind: Intrinsic,
        flags: Flags,
        ty: &Type,
        values: &[Value],
    ) -> Option<Step<Value>> {
        use Intrinsic::*;
        let position = |index: usize| Some(values.get(index)?.first()?.one()?.address() as usize);
        let count = lane_count(ty) as usize;
        let lanes = match kind {
            ReduceAdd | ReduceMul | ReduceAnd | ReduceOr | ReduceXor | ReduceSMax | ReduceSMin | ReduceUMax
            | ReduceUMin | ReduceFAdd | ReduceFMul | ReduceFMax | ReduceFMin | ReduceFMaximum | ReduceFMinimum => {
                return Some(self.reduce(kind, flags, ty, values));
            }
            VectorReverse => values[0].iter().rev().cloned().collect(),
            VectorExtract => values[0].get(position(1)?..)?.get(..count)?.into(),
            VectorInsert => {
                let mut lanes = values[0].clone();
                lanes.get_mut(position(2)?..)?.get_mut(..values[1].len())?.clone_from_slice(&values[1]);
                lanes
            }
            SpliceLeft | SpliceRight => {
                let offset = position(2).filter(|offset| *offset < count)?;
                let first = if kind == SpliceLeft { offset } else { count - offset };
                values[0].iter().chain(&values[1]).skip(first).take(count).cloned().collect()
            }
            Interleave => (0..count).map(|at| values[at % values.len()][at / values.len()].clone()).collect(),
            Deinterleave => {
                let Type::Struct(parts) = ty else { return None };
                let factor = parts.fields.len();
                (0..factor).flat_map(|part| values[0].iter().skip(part).step_by(factor).cloned()).collect()
            }
            StepVector => {
                let width = width_of(self.layout, ty).ok().filter(|width| *width > 12 || count <= 1 << width)?;
                (0..count as u64).map(|index| Bits::new(width, index).into()).collect()
            }
            ActiveLaneMask => {
                let (base, limit) = (&values[0][0].one()?.bits, &values[1][0].one()?.bits);
                let wide = base.width() + 16;
                let is_active = |index: u64| base.zext(wide).add(&Bits::new(wide, index)).ult(&limit.zext(wide));
                (0..count as u64).map(|index| Bits::from_bool(is_active(index)).into()).collect()
            }
            TrailingZeroLanes => {
                let lanes = values[0].iter().map(Lane::one).collect::<Option<Vec<_>>>()?;
                let zeros = lanes.iter().take_while(|lane| lane.bits.is_zero()).count();
                let width = width_of(self.layout, ty).ok().filter(|width| *width > 12 || lanes.len() < 1 << width)?;
                let is_poison = zeros == lanes.len() && position(1)? == 1;
                single(if is_poison { Lane::Poison } else { Bits::new(width, zeros as u64).into() })
            }
            _ => return None,
        };
        Some(Ok(lanes))
    }

    /// The scalar operation over the lanes in order. A sum or a product of floats starts with its first operand.
    fn reduce(&mut self, kind: Intrinsic, flags: Flags, ty: &Type, values: &[Value]) -> Step<Value> {
        use Intrinsic::*;
        let mut lanes = values.iter().flatten().cloned().map(single);
        let first = lanes.next().ok_or(Stop::Unsure("a reduction of no lanes"))?;
        let first = self.apply_fast_math(flags, ty, first)?;
        lanes.try_fold(first, |sum, lane| {
            let pair = [sum, lane];
            let mut integer = |op| self.integer_binary(op, Flags::default(), ty, &pair);
            let scalar = match kind {
                ReduceAdd => return integer(BinaryOp::Add),
                ReduceMul => return integer(BinaryOp::Mul),
                ReduceAnd => return integer(BinaryOp::And),
                ReduceOr => return integer(BinaryOp::Or),
                ReduceXor => return integer(BinaryOp::Xor),
                ReduceFAdd => return self.float_binary(BinaryOp::FAdd, flags, ty, &pair),
                ReduceFMul => return self.float_binary(BinaryOp::FMul, flags, ty, &pair),
                ReduceSMax => SMax,
                ReduceSMin => SMin,
                ReduceUMax => UMax,
                ReduceUMin => UMin,
                ReduceFMax => MaxNum,
                ReduceFMin => MinNum,
                ReduceFMaximum => Maximum,
                _ => Minimum,
            };
            self.integer_intrinsic(scalar, ty, &pair)
                .unwrap_or_else(|| self.float_intrinsic(scalar, flags, ty, ty, &pair))
        })
    }
}
