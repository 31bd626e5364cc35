//! Allocas, and their lifetimes.

use crate::attr::Rule;
use crate::exec::{Exec, Res};
use crate::memory::{Contents, ObjectState};
use crate::memory::{ObjectId, ObjectKind};
use crate::value::Set;
use crate::value::{Lane, Val, scalar_width};
use llrefine_ir::Operand;
use llrefine_ir::{Inst, Name, Op, Type, Value, is_numbered};
use llrefine_term::{Arith, Term};

impl<'a> Exec<'a, '_> {
    pub(crate) fn alloca(&mut self, inst: &'a Inst) -> Res<Val> {
        let Op::Alloca { allocated, align, .. } = &inst.op else { unreachable!("called for an alloca") };
        if allocated.is_scalable() || inst.ty != Type::Ptr(0) && self.pointer_width(&inst.ty) != self.w.address_bits {
            return self.unsupported(format!("an alloca of `{allocated}` as `{}`", inst.ty));
        }
        let layout = &self.module.layout;
        let mut size = self.w.t.int(self.w.address_bits, layout.alloc_size(allocated));
        if let Some(count) = inst.operands.first() {
            let count = self.operand(count)?[0];
            let count = self.require_defined(count, "an alloca of a poison or undef size").bits;
            let count = self.w.t.resize(count, self.w.address_bits, false);
            let wraps = self.w.t.overflows(Arith::Mul, false, size, count);
            size = self.w.t.mul(size, count);
            let huge = self.w.t.sign(size);
            let too_large = self.w.t.or(wraps, huge);
            self.undefined_if(too_large, "an alloca larger than half the address space");
        }
        let name = self.object_name(inst, size);
        let id = self.w.new_object(&name, ObjectKind::Stack, size, align.unwrap_or(layout.preferred_align(allocated)));
        if inst.ty == Type::Ptr(0) {
            self.w.keep_from_null(id);
        }
        self.frame_mut().stack.push(id);
        let starts_dead = inst.result.is_some_and(|result| self.frame().starts_dead(result));
        self.set_lifetime(id, Term::TRUE, !starts_dead);
        Ok(Val::from_elem(self.w.pointer_to(id), 1))
    }

    fn pointer_width(&self, ty: &Type) -> u32 {
        scalar_width(&self.module.layout, ty)
    }

    /// Numbers shift from pass to pass, so an unnamed object goes by its size.
    pub(crate) fn object_name(&self, inst: &Inst, size: Term) -> Name {
        let name = inst.result.map(|result| &self.frame().function.values[result.0 as usize].name);
        name.filter(|name| !is_numbered(name)).cloned().unwrap_or_else(|| format!("{:?}", self.w.t.as_u64(size)).into())
    }

    /// Where `condition` holds, starts an object's lifetime with uninitialised contents, or ends it. LangRef "Object
    /// Lifetime": a load from a dead stack object is poison.
    pub(crate) fn set_lifetime(&mut self, id: ObjectId, condition: Term, live: bool) {
        let contents = if live { self.w.mem(Contents::Uninitialised) } else { self.w.poisoned_mem() };
        let mut state = ObjectState::private(contents, self.w.t.bool(live));
        if live {
            let birth = (self.w.extend(self.state.guard, condition), self.state.memory.clone());
            self.w.side().objects.entry(id).and_modify(|object| object.births.push(birth));
        }
        if let Some(old) = self.state.memory.object(id) {
            state.contents = self.w.either(condition, contents, old.contents);
            state.live = self.w.t.ite(condition, state.live, old.live);
            (state.escaped, state.writable) = (old.escaped, old.writable);
            state.holds = if condition == Term::TRUE { Set::EMPTY } else { old.holds };
        }
        self.state.memory.set_object(id, Some(state));
    }

    pub(crate) fn lifetime_marker(&mut self, pointer: Lane, start: bool) {
        let acts = self.w.t.not(pointer.poison);
        let objects = self.w.objects_of(pointer.targets);
        if objects.len() < self.w.sets.len(pointer.targets) {
            self.perhaps_undefined_if(acts, Rule::LifetimeMarker, &[pointer.bits]);
        }
        for id in objects
            .into_iter()
            .filter(|id| matches!(self.w.object(*id).kind, ObjectKind::Stack | ObjectKind::ByVal))
            .collect::<Vec<_>>()
        {
            let here = self.w.points_into(pointer, id);
            let here = self.w.t.and(acts, here);
            self.set_lifetime(id, here, start);
        }
    }

    /// LangRef "llvm.stacksave".
    pub(crate) fn save_stack(&mut self, inst: &Inst) -> Lane {
        let (height, width) = (self.frame().stack.len(), scalar_width(&self.module.layout, &inst.ty));
        let mut address = self.w.choose("stack pointer", width, &[]);
        if self.w.sampler.is_some() {
            address = self.w.t.int(width, 16 * (height as u64 + 1));
        }
        self.frame_mut().saved.extend(inst.result.map(|result| (result, address, height)));
        let address = self.w.number(address);
        self.w.null_based(address)
    }

    /// LangRef "llvm.stackrestore": the allocas made since the save end. False if it is not known which save is meant;
    /// then any alloca since the first save may end.
    pub(crate) fn restore_stack(&mut self, operand: &Operand, pointer: Lane) -> bool {
        let saves = || self.frame().saved.iter().rev();
        let by_name = saves().find(|(result, ..)| operand.value == Value::Local(*result));
        let known = by_name.or_else(|| saves().find(|(_, address, _)| *address == pointer.bits)).map(|save| save.2);
        let height = known.or(self.frame().saved.first().map(|save| save.2)).unwrap_or(usize::MAX);
        for id in self
            .frame()
            .stack
            .clone()
            .into_iter()
            .skip(height)
            .filter(|id| self.state.memory.object(*id).is_some())
            .collect::<Vec<_>>()
        {
            let base = self.w.object(id).base;
            let ends =
                if known.is_some() { Term::TRUE } else { self.w.input("restored past", &[pointer.bits, base], 1, 0) };
            self.set_lifetime(id, ends, false);
        }
        known.is_some()
    }
}
