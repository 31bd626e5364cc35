//! LangRef "Vector Predication Intrinsics", and the intrinsics that tell how long a vector is.

use crate::machine::{Machine, well_defined};
use crate::stop::{Step, Stop};
use crate::value::{Lane, Value, lane_count, single, width_of};
use llrefine_ir::parse::intrinsic::base_name;
use llrefine_ir::{Attribute, BinaryOp, Call, CastOp, Inst, Intrinsic, Op, Type};
use llrefine_num::Bits;

const NOT_MODELLED: Stop = Stop::Unsure("a predicated intrinsic that is not modelled");

/// The lanes that are enabled, with `otherwise` in the others.
fn where_enabled(enabled: &[bool], lanes: &Value, otherwise: impl Fn(usize) -> Lane) -> Value {
    lanes.iter().enumerate().map(|(at, lane)| if enabled[at] { lane.clone() } else { otherwise(at) }).collect()
}

impl<'m> Machine<'m> {
    fn known_vscale(&self) -> Step<u64> {
        self.module.extra.vscale.map(u64::from).ok_or(Stop::Unsure("a `vscale` that is not known"))
    }

    /// LangRef "llvm.vscale": poison if it does not fit.
    pub(super) fn vscale(&mut self, ty: &Type) -> Step<Value> {
        let (vscale, width) = (self.known_vscale()?, width_of(self.layout, ty)?);
        Ok(single(if vscale.ilog2() < width { Bits::new(width, vscale).into() } else { Lane::Poison }))
    }

    /// LangRef "llvm.experimental.get.vector.length": the machine may share the last two rounds evenly.
    pub(super) fn vector_length(&mut self, ty: &Type, arguments: &[Value]) -> Step<Value> {
        let number = |at: usize| Some(arguments.get(at)?.first()?.one()?.address());
        let [Some(count), Some(lanes), Some(is_scalable)] = [0, 1, 2].map(number) else {
            return Err(Stop::Unsure("a vector length of poison or undef"));
        };
        let most = lanes.saturating_mul(if is_scalable == 1 { self.known_vscale()? } else { 1 });
        let is_shared = self.scenario.shares_last_rounds && count > most && count / 2 < most;
        Ok(single(Bits::new(width_of(self.layout, ty)?, if is_shared { count.div_ceil(2) } else { count.min(most) })))
    }

    /// An operation on the lanes that are on in the mask and lie below the explicit length. The others are poison.
    pub(super) fn predicated(&mut self, inst: &'m Inst, call: &Call, arguments: &[Value]) -> Step<Value> {
        let name = llrefine_ir::edit::callee(inst).and_then(base_name).and_then(|name| name.split_once("vp."));
        let (Some((_, name)), [operands @ .., last, length]) = (name, arguments) else { return Err(NOT_MODELLED) };
        let (length, count) = (well_defined(length, "").map_err(|_| NOT_MODELLED)?.address(), last.len());
        if length > count as u64 && name != "merge" {
            return Err(Stop::Undefined("an explicit vector length is greater than the vector's"));
        }
        let is_within: Vec<bool> = (0..count as u64).map(|at| at < length).collect();
        if let ("select" | "merge", [condition, if_true]) = (name, operands) {
            let chosen = self.select(condition, if_true, last);
            let beyond = |at: usize| if name == "merge" { last[at].clone() } else { Lane::Poison };
            return self.apply_fast_math(call.flags, &inst.ty, where_enabled(&is_within, &chosen, beyond));
        }
        let is_on = |(lane, is_within): (&Lane, bool)| Some(is_within && lane.one()?.bits.is_one());
        let enabled: Option<Vec<bool>> = last.iter().zip(is_within).map(is_on).collect();
        let enabled = enabled.ok_or(Stop::Unsure("a mask that is poison or undef"))?;
        let mask: Value = enabled.iter().map(|is_on| Bits::from_bool(*is_on).into()).collect();
        let is_aligned = |at: usize| call.arg_attrs.get(at).is_some_and(|attrs| attrs.has(Attribute::Align));
        let lanes = match (name, operands) {
            ("load" | "gather", [pointers]) if is_aligned(0) => {
                let kind = if name == "load" { Intrinsic::MaskedLoad } else { Intrinsic::MaskedGather };
                self.masked(kind, inst, &[pointers.clone(), mask, Value::from_elem(Lane::Poison, count)])?
            }
            ("store" | "scatter", [data, pointers]) if is_aligned(1) => {
                let kind = if name == "store" { Intrinsic::MaskedStore } else { Intrinsic::MaskedScatter };
                return self.masked(kind, inst, &[data.clone(), pointers.clone(), mask]);
            }
            (_, [start, lanes]) if name.starts_with("reduce.") && lanes.len() == count => {
                let kind = Intrinsic::of(&format!("llvm.vector.{name}")).ok_or(NOT_MODELLED)?;
                let taken = lanes.iter().zip(&enabled).filter(|(_, is_on)| **is_on).map(|(lane, _)| lane.clone());
                let reduced = self.vector_intrinsic(kind, call.flags, &inst.ty, &[start.clone(), taken.collect()]);
                return reduced.unwrap_or(Err(NOT_MODELLED));
            }
            (_, [first, ..]) if first.len() != count || lane_count(&inst.ty) != count as u64 => {
                return Err(NOT_MODELLED);
            }
            ("reverse", [lanes]) => {
                let (within, beyond) = lanes.split_at(length as usize);
                within.iter().rev().chain(beyond).cloned().collect()
            }
            _ => self.lanewise(name, inst, call, operands, &enabled)?,
        };
        Ok(where_enabled(&enabled, &lanes, |_| Lane::Poison))
    }

    /// The instruction or the intrinsic of this name. A lane that is not enabled divides by one.
    fn lanewise(&mut self, name: &str, inst: &Inst, call: &Call, values: &[Value], enabled: &[bool]) -> Step<Value> {
        let (ty, flags) = (&inst.ty, call.flags);
        match (values, BinaryOp::from_keyword(name), CastOp::from_keyword(name)) {
            ([left, right], Some(op), _) if right.len() == enabled.len() => {
                let one = Lane::from(Bits::new(width_of(self.layout, ty)?, 1));
                let values = [left.clone(), where_enabled(enabled, right, |_| one.clone())];
                self.compute(&Op::Binary(op, flags), ty, &inst.operands, &values)
            }
            ([_], _, Some(op)) => self.compute(&Op::Cast(op, flags), ty, &inst.operands, values),
            ([_], ..) if name == "fneg" => self.compute(&Op::FNeg(flags), ty, &inst.operands, values),
            _ => {
                let kind = Intrinsic::of(&format!("llvm.{name}")).ok_or(NOT_MODELLED)?;
                self.integer_intrinsic(kind, ty, values)
                    .unwrap_or_else(|| self.float_intrinsic(kind, flags, &inst.operands[0].ty, ty, values))
            }
        }
    }
}
