//! The instructions that allocate and access memory.

use super::{Access, Byte, Fill, Kind, Loan};
use crate::constant::items;
use crate::control::Body;
use crate::machine::{Machine, well_defined};
use crate::stop::{Step, Stop};
use crate::value::{Lane, Scalar, Value, single, width_of};
use llrefine_ir::{self as ir, AtomicOp, BinaryOp, Captured, Flags, Inst, IntPredicate, Intrinsic, MemoryAccess};
use llrefine_ir::{Metadata, MetadataKind, Ordering, Type};
use llrefine_num::Bits;

pub fn address(value: &Value) -> Step<Scalar> {
    well_defined(value, "an access through poison or undef")
}

fn integer_update(op: AtomicOp, old: &Bits, value: &Bits) -> Bits {
    let (zero, one) = (Bits::zero(old.width()), Bits::new(old.width(), 1));
    let pick = |keeps_old: bool| if keeps_old { old } else { value }.clone();
    match op {
        AtomicOp::Add => old.add(value),
        AtomicOp::Sub => old.sub(value),
        AtomicOp::And => old.and(value),
        AtomicOp::Nand => old.and(value).not(),
        AtomicOp::Or => old.or(value),
        AtomicOp::Xor => old.xor(value),
        AtomicOp::Max => pick(value.slt(old)),
        AtomicOp::Min => pick(old.slt(value)),
        AtomicOp::UMax => pick(value.ult(old)),
        AtomicOp::UMin => pick(old.ult(value)),
        AtomicOp::UIncWrap if old.ult(value) => old.add(&one),
        AtomicOp::UIncWrap => zero,
        AtomicOp::UDecWrap if old.is_zero() || value.ult(old) => value.clone(),
        AtomicOp::UDecWrap => old.sub(&one),
        AtomicOp::USubCond if old.ult(value) => old.clone(),
        AtomicOp::USubSat if old.ult(value) => zero,
        _ => old.sub(value),
    }
}

impl<'m> Machine<'m> {
    /// LangRef "alloca": the memory is undef, and dead at first if `llvm.lifetime.start` is used on it.
    pub fn alloca(
        &mut self,
        body: &Body<'m>,
        inst: &'m Inst,
        ty: &Type,
        align: Option<u64>,
        count: Option<&Value>,
    ) -> Step<Value> {
        let count = match count.map(|count| count[0].one()) {
            None => 1,
            Some(Some(count)) if !ty.is_scalable() => count.address(),
            Some(_) => return Err(Stop::Unsure("an `alloca` of a size that is not known")),
        };
        if ty.is_scalable() {
            return Err(Stop::Unsure("a scalable vector"));
        }
        let has_fixed_size = !inst.operands.iter().any(|count| matches!(count.value, ir::Value::Local(_)));
        let is_static =
            has_fixed_size && body.function.blocks[0].insts.as_ptr_range().contains(&std::ptr::from_ref(inst));
        let kind =
            Kind::Stack { frame: self.frames.last().map_or(0, |frame| frame.start), is_static, is_argument: false };
        let (size, align) =
            (self.layout.alloc_size(ty).saturating_mul(count), align.unwrap_or(self.layout.preferred_align(ty)));
        let pointer = self.allocate(kind, size, align, Fill::Same(Byte::UNDEF), width_of(self.layout, &inst.ty)?)?;
        let starts_dead = inst.result.is_some_and(|id| self.scenario.notes.starts_dead(body.function, id));
        self.memory.own.last_mut().into_iter().for_each(|object| object.is_alive = !starts_dead);
        Ok(single(Lane::One(pointer)))
    }

    fn access_of(&mut self, inst: &'m Inst, access: &MemoryAccess, ty: &Type) -> Access {
        // An atomic update with no `align` is aligned to its size.
        let default = if matches!(inst.op, ir::Op::Load(_) | ir::Op::Store(_)) {
            self.layout.abi_align(ty)
        } else {
            self.layout.store_size(ty)
        };
        Access {
            align: access.align.unwrap_or(default),
            is_volatile: access.volatile,
            ordering: access.atomic.as_ref().map(|atomic| atomic.ordering),
            is_between_threads: access.atomic.as_ref().is_some_and(|atomic| self.is_between_threads(atomic)),
            tags: self.scenario.notes.tags(self.module, inst),
        }
    }

    pub fn load(&mut self, pointer: &Scalar, ty: &Type, access: &Access) -> Step<Value> {
        let size = self.layout.store_size(ty);
        if size == 0 {
            self.perhaps_undefined("an access of no bytes")?;
            return Ok(Value::new());
        }
        let bytes = self.read(pointer, size, access)?;
        self.decode(&bytes, ty)
    }

    pub fn store(&mut self, pointer: &Scalar, value: &Value, ty: &Type, access: &Access) -> Step<()> {
        match self.encode(value, ty)? {
            bytes if bytes.is_empty() => self.perhaps_undefined("an access of no bytes"),
            bytes => self.write(pointer, &bytes, access),
        }
    }

    pub fn load_instruction(&mut self, inst: &'m Inst, access: &MemoryAccess, pointer: &Value) -> Step<Value> {
        let access = self.access_of(inst, access, &inst.ty);
        self.load(&address(pointer)?, &inst.ty, &access)
    }

    pub fn store_instruction(
        &mut self,
        inst: &'m Inst,
        access: &MemoryAccess,
        value: &Value,
        pointer: &Value,
    ) -> Step<Value> {
        let (ty, mut value) = (&inst.operands[0].ty, value.clone());
        if let Some(list) = inst.attachment(MetadataKind::Captures) {
            let names = |word: &str| items(self.module, list).contains(&Metadata::String(word.into()));
            let (address, provenance) = (names("address"), names("provenance"));
            let (address_is_null, read_provenance) =
                (address || names("address_is_null"), provenance || names("read_provenance"));
            let rights = Captured { address_is_null, address, read_provenance, provenance };
            value[0] = self.lend(&value[0], Loan::leaving(rights, MetadataKind::Captures.into()));
        }
        let access = self.access_of(inst, access, ty);
        self.store(&address(pointer)?, &value, ty, &access)?;
        self.continue_after(&access)?;
        Ok(Value::new())
    }

    /// LangRef "Volatile Memory Accesses": execution need not continue after a volatile store.
    fn continue_after(&mut self, store: &Access) -> Step<()> {
        if store.is_volatile && self.scenario.last_event == Some(self.events.len()) { Err(Stop::Hang) } else { Ok(()) }
    }

    /// LangRef "atomicrmw".
    pub fn read_modify_write(
        &mut self,
        inst: &'m Inst,
        op: AtomicOp,
        access: &MemoryAccess,
        values: &[Value],
    ) -> Step<Value> {
        let (pointer, ty) = (address(&values[0])?, &inst.ty);
        let access = self.access_of(inst, access, ty);
        let old = self.load(&pointer, ty, &access)?;
        let (pair, none) = ([old.clone(), values[1].clone()], Flags::default());
        let new = match op {
            AtomicOp::Exchange => values[1].clone(),
            AtomicOp::FAdd => self.float_binary(BinaryOp::FAdd, none, ty, &pair)?,
            AtomicOp::FSub => self.float_binary(BinaryOp::FSub, none, ty, &pair)?,
            AtomicOp::FMax => self.float_intrinsic(Intrinsic::MaxNum, none, ty, ty, &pair)?,
            AtomicOp::FMin => self.float_intrinsic(Intrinsic::MinNum, none, ty, ty, &pair)?,
            AtomicOp::FMaximum => self.float_intrinsic(Intrinsic::Maximum, none, ty, ty, &pair)?,
            AtomicOp::FMinimum => self.float_intrinsic(Intrinsic::Minimum, none, ty, ty, &pair)?,
            _ => self.map_bits(&pair, Lane::undef(width_of(self.layout, ty)?), |it| {
                integer_update(op, it[0], it[1]).into()
            })?,
        };
        self.store(&pointer, &new, ty, &access)?;
        Ok(old)
    }

    /// LangRef "cmpxchg": one that fails is a load with the second ordering.
    pub fn compare_exchange(
        &mut self,
        inst: &'m Inst,
        access: &MemoryAccess,
        failure: Ordering,
        weak: bool,
        values: &[Value],
    ) -> Step<Value> {
        let (pointer, ty) = (address(&values[0])?, &inst.operands[1].ty);
        let access = self.access_of(inst, access, ty);
        let mut old = self.load(&pointer, ty, &Access { ordering: Some(Ordering::Monotonic), ..access.clone() })?;
        let pair = [old.clone(), values[1].clone()];
        let equal = match ty {
            Type::Ptr(_) => self.compare_pointers(IntPredicate::Eq, Flags::default(), &pair)?,
            _ => self.compare_integers(IntPredicate::Eq, Flags::default(), &pair)?,
        };
        let equal = equal[0].one().ok_or(Stop::Unsure("`cmpxchg` compares poison or undef"))?.bits.is_one();
        let succeeds = equal && !(weak && self.choose(2) == 1);
        self.order_after_load(&pointer, if succeeds { access.ordering } else { Some(failure) }, &access)?;
        if succeeds {
            self.store(&pointer, &values[2], ty, &access)?;
        } else if self.is_source() {
            // LLVM takes even one that fails for a write.
            let place = self.locate(&pointer, self.layout.store_size(ty), &access)?;
            place.map_or(Ok(()), |place| self.check_write(&pointer, place, &access))?;
        }
        old.push(Bits::from_bool(succeeds).into());
        Ok(old)
    }
}
