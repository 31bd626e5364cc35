//! Loads and stores, and when an access is undefined.

use super::blocks::{BLOCK_BITS, ObjectId, ObjectKind};
use super::exec::{Exec, Guide, Res, Touch};
use super::lane::{Lane, Val, lane_count};
use super::memory::HANDLE_BITS;
use super::world::World;
use llrefine_ir::{Attribute, Inst, MemoryAccess, Operand, Ordering, Type};
use llrefine_term::Term;

/// One access: the pointer, and the operand that it came from.
#[derive(Clone, Copy)]
pub(super) struct Reach<'a> {
    pub inst: &'a Inst,
    pub operand: &'a Operand,
    pub pointer: Lane,
    pub length: Term,
    pub align: u64,
}

impl World {
    /// Whether an access covers the one byte whose permissions are followed. That byte may be any byte, so what
    /// holds of it holds of all.
    pub(super) fn covers_watched_byte(&mut self, address: Term, length: Term) -> Term {
        if self.sampler.is_some() {
            return Term::FALSE;
        }
        let watched = self.timeless(0, |w| w.var("watched byte", &[], w.address_bits));
        let distance = self.t.sub(watched, address);
        self.t.ult(distance, length)
    }

    /// Whether the watched byte must not be written: it is read-only, or another thread is reading it.
    pub fn watched_byte_is_read_only(&mut self) -> Term {
        self.timeless(0, |w| w.var("read-only", &[], 1))
    }

    /// Whether a term is one of the unknowns that say which byte is watched, and who may access it when.
    pub fn is_permission(&self, term: Term) -> bool {
        let names = ["watched byte", "owner of the watched byte", "read-only", "always read-only", "read-only period"];
        names.contains(&self.t.var_name(term))
    }
}

fn is_event(access: &MemoryAccess) -> bool {
    access.volatile || access.atomic.as_ref().is_some_and(|atomic| atomic.ordering != Ordering::Unordered)
}

impl<'a> Exec<'a, '_> {
    /// What is undefined about an access, where `active` holds.
    pub(super) fn check_access(&mut self, reach: Reach<'a>, write: bool, active: Term) {
        let Reach { pointer, length, .. } = reach;
        self.note_address_space(pointer, &reach.operand.ty);
        let memory = self.state.memory.clone();
        let check = |x: &mut Self, condition, why| {
            let condition = x.w.t.and(active, condition);
            x.undefined_if(condition, why);
        };
        let ill_defined = self.w.ill_defined(pointer);
        let pointer = self.w.settled(pointer);
        let address = self.w.address(pointer);
        check(self, ill_defined, "an access through a poison or undef pointer");
        let misaligned = self.w.misaligned(address, reach.align);
        self.check_alignment_is_fixed(pointer, reach.align);
        check(self, misaligned, "a misaligned access");
        let inside = self.w.in_bounds(pointer, length);
        let outside = self.w.t.not(inside);
        check(self, outside, "an access out of bounds");
        let dead = self.w.for_block(pointer, |w, object| {
            let alive = match object {
                Some(id) if !write && w.object(id).kind == ObjectKind::Stack => Term::TRUE,
                Some(id) => memory.object(id).map_or(Term::TRUE, |state| state.live),
                None => w.foreign_alive(&memory, pointer.block),
            };
            w.t.not(alive)
        });
        check(self, dead, "an access to memory that is not alive");
        if write {
            let constant = self.w.for_block(pointer, |w, object| {
                w.t.bool(
                    object.is_some_and(|id| matches!(w.object(id).kind, ObjectKind::Constant | ObjectKind::Function)),
                )
            });
            check(self, constant, "a write to a constant");
        }
        self.check_watched_byte(pointer, length, write, active);
        self.keep_memory_promises(reach.operand, pointer, write, active);
        self.note_initialisation(reach.operand, pointer, Some(length), write && !reach.inst.op.is_atomic(), active);
        let (guard, origin) = (self.w.extend(self.state.guard, active), self.outermost_origin(reach.operand));
        let (index, era, declared) = (self.state.index, self.w.era, self.run.declarations.len());
        self.run.touches.push(Touch { inst: reach.inst, guard, pointer, length, write, origin, index, era, declared });
    }

    fn check_alignment_is_fixed(&mut self, pointer: Lane, align: u64) {
        if self.w.sampler.is_some()
            && self.w.objects_of(pointer.targets).iter().any(|id| self.w.object(*id).align < align)
        {
            self.observe_address(pointer);
        }
    }

    /// A byte that the source does not write may be read-only; and one that is written belongs either to one
    /// `noalias` parameter or to none.
    pub(super) fn check_watched_byte(&mut self, pointer: Lane, length: Term, write: bool, active: Term) {
        let exclusive = |w: &World, id: ObjectId| w.object(id).kind == ObjectKind::Exclusive;
        let has_exclusive = self.contract.1.param_attrs.iter().any(|attrs| attrs.has(Attribute::NoAlias));
        let callers = self.w.for_block(pointer, |w, object| w.t.bool(object.is_none_or(|id| exclusive(w, id))));
        if callers == Term::FALSE || !(write || has_exclusive) {
            return;
        }
        let address = self.w.address(pointer);
        let covers = self.w.covers_watched_byte(address, length);
        let covers = self.w.t.all([active, callers, covers]);
        let mut read_only = self.w.watched_byte_is_read_only();
        if has_exclusive {
            let owner = self.w.timeless(0, |w| w.var("owner of the watched byte", &[], BLOCK_BITS));
            let owned =
                self.w.for_block(pointer, |w, object| w.equals(owner, object.map_or(0, |id| u64::from(id) + 1)));
            let allowed = self.w.t.or(read_only, owned);
            let trespass = self.w.and_not(covers, allowed);
            self.undefined_if(trespass, "an access may break `noalias`");
            self.w.doubt(trespass, "the target makes an access that `noalias` may forbid");
        }
        if write {
            let always = self.w.timeless(0, |w| w.var("always read-only", &[], 1));
            let period = self.w.timeless(0, |w| w.var("read-only period", &[], HANDLE_BITS));
            let now = self.w.t.eq(period, self.state.synchronised);
            let now = self.w.t.or(always, now);
            read_only = self.w.t.and(read_only, if has_exclusive { Term::TRUE } else { now });
            let forbidden = self.w.t.and(covers, read_only);
            self.undefined_if(
                forbidden,
                "a write to a byte that the source leaves alone, which may be read-only or shared",
            );
        }
    }

    pub(super) fn reach(
        &mut self,
        inst: &'a Inst,
        operand: &'a Operand,
        ty: &Type,
        access: &MemoryAccess,
    ) -> Res<Reach<'a>> {
        let layout = &self.module.layout;
        let length = self.w.t.int(self.w.address_bits, layout.store_size(ty));
        Ok(Reach {
            inst,
            operand,
            pointer: self.operand(operand)?[0],
            length,
            align: access.align.unwrap_or(layout.abi_align(ty)),
        })
    }

    pub(super) fn load_inst(&mut self, guide: &mut dyn Guide<'a>, inst: &'a Inst, access: &MemoryAccess) -> Res<Val> {
        let reach = self.reach(inst, &inst.operands[0], &inst.ty, access)?;
        let value = if is_event(access) {
            self.observed_access(guide, reach, access, &[])?
        } else {
            self.check_access(reach, false, self.w.t.bool(lane_count(&inst.ty) > 0));
            self.keep_unordered(reach, access, false);
            let value = self.read_value(reach.pointer, &inst.ty, reach.align)?;
            self.keep_invariant(reach, &value)?;
            self.punned(reach, value)?
        };
        self.apply_metadata(inst, value)
    }

    pub(super) fn store_inst(&mut self, guide: &mut dyn Guide<'a>, inst: &'a Inst, access: &MemoryAccess) -> Res<()> {
        let [stored, place] = &inst.operands[..] else { unreachable!("a store has two operands") };
        let value = self.operand(stored)?;
        let reach = self.reach(inst, place, &stored.ty, access)?;
        let local = self.w.for_block(reach.pointer, |w, object| {
            w.t.bool(object.is_some_and(|id| w.object(id).kind == ObjectKind::Stack))
        });
        let public = self.w.t.not(local);
        self.note_capture(stored, false, public);
        self.note_stored(stored, &value, reach.pointer);
        if is_event(access) {
            self.observed_access(guide, reach, access, &value)?;
        } else {
            self.check_access(reach, true, self.w.t.bool(!value.is_empty()));
            self.keep_unordered(reach, access, true);
        }
        if access.atomic.is_none() || !is_event(access) {
            self.write_value(reach.pointer, &stored.ty, &value, reach.align, Term::TRUE);
        }
        Ok(())
    }
}
