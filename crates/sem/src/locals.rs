//! Allocas, their lifetimes, and how objects escape.

use super::blocks::{ObjectId, ObjectKind};
use super::exec::{Exec, Res};
use super::lane::{Lane, Val, scalar_width};
use super::memory::{Contents, ObjectState};
use super::sets::Set;
use llrefine_ir::{Inst, Name, Op, Type, Value, is_numbered};
use llrefine_term::{Arith, Term};

impl<'a> Exec<'a, '_> {
    pub(super) fn alloca(&mut self, inst: &'a Inst) -> Res<Val> {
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
        self.frame_mut().stack.push(id);
        let starts_dead = inst.result.is_some_and(|result| self.frame().marked().contains(&result));
        self.set_lifetime(id, Term::TRUE, !starts_dead);
        Ok(Val::from_elem(self.w.pointer_to(id), 1))
    }

    fn pointer_width(&self, ty: &Type) -> u32 {
        scalar_width(&self.module.layout, ty)
    }

    /// Numbers shift from pass to pass, so an unnamed object goes by its size.
    pub(super) fn object_name(&self, inst: &Inst, size: Term) -> Name {
        let name = inst.result.map(|result| &self.frame().function.values[result.0 as usize].name);
        name.filter(|name| !is_numbered(name)).cloned().unwrap_or_else(|| format!("{:?}", self.w.t.as_u64(size)).into())
    }

    /// Where `condition` holds, starts an object's lifetime with uninitialised contents, or ends it. LangRef "Object
    /// Lifetime": a load from a dead stack object is poison.
    pub(super) fn set_lifetime(&mut self, id: ObjectId, condition: Term, live: bool) {
        let contents = if live { self.w.mem(Contents::Uninitialised) } else { self.w.poisoned_mem() };
        let mut state = ObjectState { contents, live: self.w.t.bool(live), escaped: Term::FALSE, holds: Set::EMPTY };
        if live {
            let birth = (self.w.extend(self.state.guard, condition), self.state.memory.clone());
            self.w.side().objects.entry(id).and_modify(|object| object.births.push(birth));
        }
        if let Some(old) = self.state.memory.object(id) {
            state.contents = self.w.either(condition, contents, old.contents);
            state.live = self.w.t.ite(condition, state.live, old.live);
            state.escaped = old.escaped;
            state.holds = if condition == Term::TRUE { Set::EMPTY } else { old.holds };
        }
        self.state.memory.set_object(id, Some(state));
    }

    /// Objects become reachable from unknown pointers, with those that they hold pointers to.
    pub(super) fn escape(&mut self, targets: Set, pointer: Option<Lane>, condition: Term) {
        for id in self.w.objects_of(targets) {
            let Some(mut state) = self.state.memory.object(id) else { continue };
            let this = pointer.map_or(Term::TRUE, |pointer| self.w.points_into(pointer, id));
            let now = self.w.t.and(condition, this);
            let escaped = self.w.t.or(state.escaped, now);
            if escaped != state.escaped {
                if pointer.is_none() {
                    self.w.doubt(now, "which locals escape through memory is approximated");
                }
                state.escaped = escaped;
                let holds = std::mem::replace(&mut state.holds, Set::EMPTY);
                state.holds = if escaped == Term::TRUE { Set::EMPTY } else { holds };
                self.state.memory.set_object(id, Some(state));
                self.show(id);
                self.escape(holds, None, if now == Term::TRUE { now } else { condition });
            }
        }
    }

    pub(super) fn show(&mut self, id: ObjectId) {
        if !self.w.side().shown.contains(&id) {
            self.w.side().shown.push(id);
        }
    }

    /// Pointers into `targets` are written to where `destination` points.
    pub(super) fn hand_over(&mut self, targets: Set, pointer: Option<Lane>, destination: Lane) {
        let held: Vec<ObjectId> =
            self.w.objects_of(targets).into_iter().filter(|id| self.state.memory.object(*id).is_some()).collect();
        if held.is_empty() {
            return;
        }
        let held = self.w.sets.of(&held);
        let memory = self.state.memory.clone();
        let public = self.w.for_block(destination, |w, object| match object {
            Some(id) if w.object(id).kind != ObjectKind::Exclusive => {
                memory.object(id).map_or(Term::TRUE, |state| state.escaped)
            }
            _ => Term::TRUE,
        });
        self.escape(held, pointer, public);
        for id in self.w.objects_of(destination.targets).into_iter().filter(|_| public != Term::TRUE) {
            if let Some(state) = self.state.memory.object(id) {
                let holds = self.w.sets.union(state.holds, held);
                self.state.memory.set_object(id, Some(ObjectState { holds, ..state }));
            }
        }
    }
}

impl super::exec::Frame<'_> {
    /// The allocas that `llvm.lifetime.start` names, which begin dead.
    fn marked(&self) -> &[llrefine_ir::ValueId] {
        self.marked.get_or_init(|| {
            let starts = |inst: &&Inst| {
                inst.call().is_some_and(
                    |call| matches!(&call.callee.value, Value::Global(name) if name.starts_with("llvm.lifetime.start")),
                )
            };
            let calls = self.function.blocks.iter().flat_map(|block| &block.insts).filter(starts);
            let local =
                |inst: &Inst| if let Value::Local(value) = inst.operands.last()?.value { Some(value) } else { None };
            calls.filter_map(local).collect()
        })
    }
}
