//! The operations on pointers that access no memory. The source may not depend on where its own objects lie.

use super::{Kind, ObjectId};
use crate::machine::Machine;
use crate::number::{Outcome, holds, unless, wrapping};
use crate::stop::{Step, Stop};
use crate::value::{Lane, Scalar, Value, width_of};
use llrefine_ir::{BinaryOp, CastOp, Flags, IntPredicate, Type};
use llrefine_num::Bits;

impl Machine<'_> {
    fn movable_object(&self, pointer: &Scalar) -> Option<ObjectId> {
        pointer.object().filter(|object| self.is_movable(*object))
    }

    /// Whether `size` bytes at the pointer lie in its object, alive or not.
    fn lies_within(&mut self, pointer: &Scalar, size: u64) -> Step<bool> {
        let Some(id) = pointer.object() else { return Ok(false) };
        Ok(self.object(id)?.offset_of(pointer.address(), size).is_some())
    }

    /// Whether the source's pointer could be null, if its objects lay elsewhere.
    pub fn may_be_null(&mut self, pointer: &Scalar) -> Step<bool> {
        let is_anywhere = self.movable_object(pointer).is_some()
            && (self.scenario.has_other_address_spaces || !self.lies_within(pointer, 0)?);
        Ok(pointer.bits.is_zero() || is_anywhere)
    }

    /// LangRef "getelementptr".
    pub fn element_pointer(&mut self, source: &Type, flags: Flags, ty: &Type, values: &[Value]) -> Step<Value> {
        let width = width_of(self.layout, ty)?;
        if source.is_scalable() {
            return Err(Stop::Unsure("a scalable vector"));
        }
        // An undef index gives a pointer that keeps its provenance, which no lane of undef bits does.
        let worst = if flags == Flags::default() { Lane::undef(width) } else { Lane::Poison };
        self.map_lanes(values, worst, |machine, it| machine.offset_pointer(source, flags, it[0], &it[1..]))
    }

    fn offset_pointer(&mut self, mut ty: &Type, flags: Flags, base: &Scalar, indices: &[&Scalar]) -> Step<Outcome> {
        let (width, nusw, nuw) = (base.bits.width(), flags.has(Flags::NUSW), flags.has(Flags::NUW));
        let must_stay_within = flags.has(Flags::INBOUNDS) && indices.iter().any(|index| !index.bits.is_zero());
        let (mut pointer, mut total) = (base.clone(), Bits::zero(width));
        let mut is_poison = must_stay_within && !self.is_in_bounds(base, base)?;
        for (position, index) in indices.iter().map(|index| &index.bits).enumerate() {
            let (count, size) = match ty {
                _ if position == 0 => (index.clone(), self.layout.alloc_size(ty)),
                Type::Struct(body) => {
                    let field = index.to_u64().unwrap_or(0) as usize;
                    ty = &body.fields[field];
                    (Bits::new(width, 1), self.layout.field_offset(body, field))
                }
                Type::Array { elem, .. } => {
                    ty = elem;
                    (index.clone(), self.layout.alloc_size(elem))
                }
                _ => {
                    ty = ty.scalar();
                    if self.layout.size_bits(ty) != 8 * self.layout.alloc_size(ty) {
                        return Err(Stop::Unsure("an index into a vector with padding"));
                    }
                    (index.clone(), self.layout.alloc_size(ty))
                }
            };
            let converted = if count.width() > width { count.zext(width) } else { count.sext(width) };
            let (size, wide) = (Bits::new(width, size), count.width().max(width));
            let offset = converted.mul(&size);
            let moved = pointer.with_bits(pointer.bits.add(&offset));
            if nusw && !count.is_zero() {
                is_poison |= converted.sext(wide) != count.sext(wide)
                    || wrapping(BinaryOp::Mul, true, &converted, &size).1
                    || wrapping(BinaryOp::Add, true, &total, &offset).1
                    || moved.bits.ult(&pointer.bits) != offset.is_negative();
            }
            if nuw && !count.is_zero() {
                is_poison |= (count.width() > width && converted.zext(wide) != count)
                    || wrapping(BinaryOp::Mul, false, &converted, &size).1
                    || wrapping(BinaryOp::Add, false, &total, &offset).1
                    || moved.bits.ult(&pointer.bits);
            }
            // Outside its object, a pointer of the source's own may wrap wherever the object lies.
            let may_wrap = (nusw || nuw) && !offset.is_zero() && self.movable_object(base).is_some();
            is_poison |= may_wrap && !(self.lies_within(&pointer, 0)? && self.lies_within(&moved, 0)?);
            is_poison |= must_stay_within && !self.is_in_bounds(base, &moved)?;
            (pointer, total) = (moved, total.add(&offset));
        }
        Ok(if is_poison { Outcome::Poison } else { Outcome::Is(pointer) })
    }

    fn is_in_bounds(&mut self, base: &Scalar, pointer: &Scalar) -> Step<bool> {
        let is_source = self.is_source();
        let Some(id) = base.object() else {
            // A number may be the address of an object that LLVM knows nothing of. Null is not.
            return Ok(!is_source && (!base.bits.is_zero() || pointer.bits.is_zero() || self.is_null_valid()));
        };
        let object = self.object(id)?;
        let has_no_known_bounds = matches!(object.kind, Kind::Function | Kind::Device);
        Ok(object.offset_of(pointer.address(), 0).is_some() || (has_no_known_bounds && !is_source))
    }

    /// LangRef "icmp": only addresses are compared.
    pub fn compare_pointers(&mut self, predicate: IntPredicate, flags: Flags, values: &[Value]) -> Step<Value> {
        let is_equality = matches!(predicate, IntPredicate::Eq | IntPredicate::Ne);
        let has_flag = flags.has(Flags::SAMESIGN);
        self.map_lanes(values, if has_flag { Lane::Poison } else { Lane::undef(1) }, |machine, it| {
            let (a, b) = (it[0], it[1]);
            for (own, other) in [(a, b), (b, a)] {
                let (rights, is_null_test) = (machine.rights(own), is_equality && other.bits.is_zero());
                let is_allowed = rights.address || (is_null_test && rights.address_is_null);
                let compares_offsets = is_equality && own.provenance == other.provenance;
                if !is_allowed && !compares_offsets {
                    machine.perhaps_undefined("an address is looked at that may not be captured")?;
                }
            }
            if !machine.is_comparison_fixed(predicate, has_flag, a, b)? {
                return Ok(if has_flag { Outcome::Poison } else { (machine.choose(2) == 1).into() });
            }
            let signs_differ = has_flag && a.bits.is_negative() != b.bits.is_negative();
            Ok(unless(signs_differ, Bits::from_bool(holds(predicate, &a.bits, &b.bits))))
        })
    }

    /// Whether a comparison comes out the same wherever the source's objects lie.
    fn is_comparison_fixed(&mut self, predicate: IntPredicate, has_flag: bool, a: &Scalar, b: &Scalar) -> Step<bool> {
        use IntPredicate::*;
        if self.movable_object(a).is_none() && self.movable_object(b).is_none() {
            return Ok(true);
        }
        let (is_equality, is_signed) = (matches!(predicate, Eq | Ne), matches!(predicate, Sgt | Sge | Slt | Sle));
        if has_flag || is_signed {
            return Ok(false);
        } else if a.object() == b.object() {
            return Ok(is_equality || (self.lies_within(a, 0)? && self.lies_within(b, 0)?));
        } else if a.bits.is_zero() || b.bits.is_zero() {
            return Ok(!self.may_be_null(if a.bits.is_zero() { b } else { a })?);
        }
        let mut is_distinct = |pointer: &Scalar| {
            let Some(id) = pointer.object() else { return Ok(false) };
            let may_be_merged = matches!(id, ObjectId::Shared(_)) && self.is_movable(id);
            Ok(!may_be_merged && self.object(id)?.is_alive && self.lies_within(pointer, 1)?)
        };
        Ok(is_equality && is_distinct(a)? && is_distinct(b)?)
    }

    /// LangRef "ptrtoint" and "ptrtoaddr".
    pub fn address_as_integer(&mut self, op: CastOp, value: &Value, ty: &Type) -> Step<Value> {
        let width = width_of(self.layout, ty)?;
        self.map_lanes(std::slice::from_ref(value), Lane::undef(width), |machine, it| {
            let rights = machine.rights(it[0]);
            if !rights.address || (op == CastOp::PtrToInt && !rights.provenance) {
                machine.perhaps_undefined("a pointer that may not be captured is cast to an integer")?;
            }
            Ok(match machine.movable_object(it[0]) {
                Some(_) => Outcome::Anything(width),
                None if op == CastOp::PtrToInt && width == it[0].bits.width() => Outcome::Is(it[0].clone()),
                None => it[0].bits.zext(width).into(),
            })
        })
    }

    /// LangRef "llvm.ptrmask".
    pub fn mask_pointer(&mut self, ty: &Type, values: &[Value]) -> Step<Value> {
        let width = width_of(self.layout, ty)?;
        self.map_lanes(values, Lane::undef(width), |machine, it| {
            let is_known = match machine.movable_object(it[0]) {
                Some(id) => it[1].bits.not().ult(&Bits::new(width, machine.object(id)?.align)),
                None => true,
            };
            Ok(if is_known {
                Outcome::Is(it[0].with_bits(it[0].bits.and(&it[1].bits)))
            } else {
                Outcome::Anything(width)
            })
        })
    }
}
