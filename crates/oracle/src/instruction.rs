//! The instructions that neither call nor branch.

use crate::control::Body;
use crate::machine::Machine;
use crate::number::Outcome;
use crate::stop::{Step, Stop};
use crate::value::{Lane, Scalar, Value, filled, lane_count, lane_types, single, width_of};
use llrefine_ir::{CastOp, Inst, Op, Operand, Type};
use llrefine_num::Bits;
use std::ops::Range;

/// The source's `freeze` tries each value of a lane that has at most this many.
const MOST_FROZEN: usize = 16;

/// The lanes of the field at `indices`.
fn field_lanes(mut ty: &Type, indices: &[u32]) -> Range<usize> {
    let mut first = 0;
    for index in indices.iter().map(|index| *index as usize) {
        match ty {
            Type::Struct(body) => {
                first += body.fields[..index].iter().map(lane_count).sum::<u64>();
                ty = &body.fields[index];
            }
            Type::Array { elem, .. } => {
                first += lane_count(elem) * index as u64;
                ty = elem;
            }
            _ => break,
        }
    }
    first as usize..(first + lane_count(ty)) as usize
}

impl<'m> Machine<'m> {
    pub fn execute(&mut self, body: &Body<'m>, inst: &'m Inst) -> Step<Value> {
        let values = self.operands(body, &inst.operands)?;
        let result = match &inst.op {
            Op::Alloca { allocated, align, .. } => self.alloca(body, inst, allocated, *align, values.first())?,
            Op::Load(access) => self.load_instruction(inst, access, &values[0])?,
            Op::Store(access) => self.store_instruction(inst, access, &values[0], &values[1])?,
            Op::Fence(atomic) => self.fence(atomic)?,
            Op::AtomicRmw(op, access) => self.read_modify_write(inst, *op, access, &values)?,
            Op::CmpXchg { access, failure, weak } => self.compare_exchange(inst, access, *failure, *weak, &values)?,
            op => self.compute(op, &inst.ty, &inst.operands, &values)?,
        };
        self.apply_metadata(inst, result)
    }

    /// An operation that only computes a value, be it an instruction or a constant expression.
    pub fn compute(&mut self, op: &Op, ty: &Type, operands: &[Operand], values: &[Value]) -> Step<Value> {
        match op {
            Op::Binary(op, flags) if matches!(ty.scalar(), Type::Float(_)) => {
                self.float_binary(*op, *flags, ty, values)
            }
            Op::Binary(op, flags) => self.integer_binary(*op, *flags, ty, values),
            Op::FNeg(flags) => self.negate(*flags, ty, values),
            Op::Cast(op, flags) => match op {
                CastOp::BitCast => self.reinterpret(&values[0], ty),
                CastOp::PtrToInt | CastOp::PtrToAddr => self.address_as_integer(*op, &values[0], ty),
                CastOp::IntToPtr => self.integer_as_pointer(&values[0], ty),
                CastOp::AddrSpaceCast => Err(Stop::Unsure("`addrspacecast`")),
                CastOp::Trunc | CastOp::ZExt | CastOp::SExt => self.integer_cast(*op, *flags, ty, values),
                _ => self.float_cast(*op, *flags, &operands[0].ty, ty, values),
            },
            Op::ICmp(predicate, flags) if matches!(operands[0].ty.scalar(), Type::Ptr(_)) => {
                self.compare_pointers(*predicate, *flags, values)
            }
            Op::ICmp(predicate, flags) => self.compare_integers(*predicate, *flags, values),
            Op::FCmp(predicate, flags) => self.compare_floats(*predicate, *flags, &operands[0].ty, values),
            Op::Select(flags) => {
                let selected = self.select(&values[0], &values[1], &values[2]);
                self.apply_fast_math(*flags, ty, selected)
            }
            Op::Freeze => {
                let lanes = values[0].iter().zip(lane_types(ty)?);
                lanes.map(|(lane, ty)| Ok(self.freeze(lane, width_of(self.layout, ty)?))).collect()
            }
            Op::ExtractElement => Ok(single(self.extract_element(&values[0], &values[1][0]))),
            Op::InsertElement => self.insert_element(ty, &values[0], &values[1][0], &values[2][0]),
            Op::ShuffleVector => {
                // LangRef "shufflevector": a mask element that is poison, or in old IR undef, gives poison.
                let pick = |index: &Scalar| values[0].iter().chain(&values[1]).nth(index.address() as usize).cloned();
                Ok(values[2].iter().map(|index| index.one().and_then(pick).unwrap_or(Lane::Poison)).collect())
            }
            Op::ExtractValue(indices) => Ok(values[0][field_lanes(&operands[0].ty, indices)].into()),
            Op::InsertValue(indices) => {
                let mut aggregate = values[0].clone();
                aggregate[field_lanes(ty, indices)].clone_from_slice(&values[1]);
                Ok(aggregate)
            }
            Op::GetElementPtr { source, flags, in_range } => {
                if in_range.is_some() {
                    self.perhaps_undefined("`inrange`")?;
                }
                self.element_pointer(source, *flags, ty, values)
            }
            _ => Err(Stop::Unsure("an instruction that is not modelled")),
        }
    }

    /// LangRef "select": poison in the arm that is not chosen does no harm.
    pub fn select(&mut self, condition: &Value, if_true: &Value, if_false: &Value) -> Value {
        let lane = |index: usize| match &condition[index.min(condition.len() - 1)] {
            Lane::Poison => Lane::Poison,
            Lane::One(flag) if flag.bits.is_zero() => if_false[index].clone(),
            Lane::One(_) => if_true[index].clone(),
            Lane::Set(_) | Lane::Undef { .. } => self.union(&if_true[index], &if_false[index]),
        };
        (0..if_true.len()).map(lane).collect()
    }

    /// LangRef "freeze": an arbitrary value, which all uses then agree on.
    fn freeze(&mut self, lane: &Lane, width: u32) -> Lane {
        let lane = if *lane == Lane::Poison { &Lane::undef(width) } else { lane };
        let members = if self.is_source() { lane.members(MOST_FROZEN) } else { Some(lane.samples()) };
        let Some(mut members) = members else {
            // Undef allows all that a frozen value does, and more.
            return lane.clone();
        };
        let index = self.choose(members.len());
        Lane::One(members.swap_remove(index))
    }

    /// The positions that an index may name, or `None` if it may be poison or out of range.
    fn positions(index: &Lane, count: usize) -> Option<Vec<usize>> {
        let members = index.members(2 * count).filter(|members| !members.is_empty())?;
        members.iter().map(|member| usize::try_from(member.address()).ok().filter(|at| *at < count)).collect()
    }

    fn extract_element(&mut self, vector: &Value, index: &Lane) -> Lane {
        let lanes = Self::positions(index, vector.len()).into_iter().flatten().map(|at| vector[at].clone());
        lanes.reduce(|a, b| self.union(&a, &b)).unwrap_or(Lane::Poison)
    }

    fn insert_element(&mut self, ty: &Type, vector: &Value, element: &Lane, index: &Lane) -> Step<Value> {
        let mut result = vector.clone();
        match Self::positions(index, vector.len()).as_deref() {
            None => return filled(self.layout, ty, |_| Lane::Poison),
            Some([at]) => result[*at] = element.clone(),
            Some(positions) => positions.iter().for_each(|at| result[*at] = self.union(&vector[*at], element)),
        }
        Ok(result)
    }

    /// LangRef "bitcast": as if stored and loaded again. A lane is poison if any of its bits is.
    pub fn reinterpret(&mut self, value: &Value, ty: &Type) -> Step<Value> {
        let (width, count) = (width_of(self.layout, ty)?, lane_count(ty) as usize);
        if count == value.len() {
            return Ok(value.clone());
        }
        let from = width * count as u32 / value.len() as u32;
        let total = width * count as u32;
        let position =
            |index: usize, lanes: usize| if self.layout.big_endian { lanes - 1 - index } else { index } as u32;
        let lows: Vec<u32> = (0..value.len()).map(|index| position(index, value.len()) * from).collect();
        let new_lows: Vec<u32> = (0..count).map(|index| position(index, count) * width).collect();
        let [mut known, mut free, mut poison] = [(); 3].map(|()| Bits::zero(total));
        for (lane, low) in value.iter().zip(lows) {
            let place = |bits: &Bits| bits.zext(total).shl_by(low);
            match self.as_bits(lane) {
                Some((bits, undef)) => (known, free) = (known.or(&place(&bits)), free.or(&place(&undef))),
                None => poison = poison.or(&place(&Bits::ones(from))),
            }
        }
        let lane = |low: u32| match poison.extract(low, width).is_zero() {
            true => Lane::partly_undef(known.extract(low, width), free.extract(low, width)),
            false => Lane::Poison,
        };
        Ok(new_lows.into_iter().map(lane).collect())
    }

    /// LangRef "inttoptr". Only an integer straight from `ptrtoint` is known to be based on a pointer.
    fn integer_as_pointer(&mut self, value: &Value, ty: &Type) -> Step<Value> {
        let width = width_of(self.layout, ty)?;
        let convert = |_: &mut Self, it: &[&Scalar]| Ok(Outcome::Is(it[0].with_bits(it[0].bits.zext(width))));
        self.map_lanes(std::slice::from_ref(value), Lane::undef(width), convert)
    }
}
