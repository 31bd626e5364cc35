//! Loads, stores and allocas: when they are undefined, and which memory they reach.

use super::blocks::{BLOCK_BITS, ObjectId, ObjectKind};
use super::exec::{Exec, Guide, Res, Touch};
use super::lane::{Lane, Val, lane_count, scalar_width};
use super::memory::{Contents, HANDLE_BITS, Location, Mem, ObjectState, Query};
use super::sets::Set;
use super::world::World;
use crate::ir::{Inst, MemoryAccess, Name, Op, Operand, Ordering, Type, Value, is_numbered};
use crate::term::{Arith, Term};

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
}

fn is_event(access: &MemoryAccess) -> bool {
    access.volatile || access.atomic.as_ref().is_some_and(|atomic| atomic.ordering != Ordering::Unordered)
}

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
        let has_exclusive = self.contract.1.param_attrs.iter().any(|attrs| attrs.has("noalias"));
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

    /// Each memory that a pointer may reach, with the condition and the place in it.
    pub(super) fn regions(&mut self, pointer: Lane) -> Vec<(Term, Option<ObjectId>, Location)> {
        let pointer = self.w.settled(pointer);
        let address = self.w.address(pointer);
        let mut regions = Vec::new();
        for id in self.w.objects_of(pointer.targets) {
            let here = self.w.points_into(pointer, id);
            regions.push((here, Some(id), self.w.object_location(id, address)));
        }
        if regions.len() < self.w.sets.len(pointer.targets) || regions.is_empty() {
            // A write to the shared memory under an object's number is seen by no foreign pointer.
            regions.push((Term::TRUE, None, Location { block: pointer.block, address }));
        }
        regions.retain(|region| region.0 != Term::FALSE);
        regions
    }

    pub(super) fn contents(&mut self, region: Option<ObjectId>) -> Res<Mem> {
        match region {
            None => Ok(self.state.memory.shared),
            Some(id) => match self.state.memory.object(id) {
                Some(state) => Ok(state.contents),
                None if matches!(self.w.object(id).kind, ObjectKind::Constant | ObjectKind::Function) => {
                    self.constant_contents(id)
                }
                None => Ok(self.w.poisoned_mem()),
            },
        }
    }

    /// Changes the memory that a pointer reaches, where `active` holds.
    pub(super) fn write(
        &mut self,
        pointer: Lane,
        active: Term,
        mut change: impl FnMut(&mut World, Mem, Location) -> Mem,
    ) {
        for (here, region, at) in self.regions(pointer) {
            let condition = self.w.t.and(here, active);
            let mut changed = |w: &mut World, old| {
                let new = change(w, old, at);
                w.either(condition, new, old)
            };
            match region.map(|id| (id, self.state.memory.object(id))) {
                None => self.state.memory.shared = changed(self.w, self.state.memory.shared),
                Some((id, Some(state))) => {
                    let contents = changed(self.w, state.contents);
                    self.state.memory.set_object(id, Some(ObjectState { contents, ..state }));
                }
                Some((_, None)) => {}
            }
        }
    }

    pub(super) fn offset_pointer(&mut self, pointer: Lane, offset: u64) -> Lane {
        Lane { bits: self.w.plus(pointer.bits, offset), ..pointer }
    }

    /// Reads `size` bytes, with no checks.
    pub(super) fn read_bytes(&mut self, pointer: Lane, size: u32, align: u64, as_pointer: bool) -> Res<Lane> {
        let mut value = None;
        for (here, region, at) in self.regions(pointer).into_iter().rev() {
            let contents = self.contents(region)?;
            let anything = if as_pointer { self.w.reachable_from(&self.state.memory, region) } else { [].into() };
            let query = Query { at, size, align, pointer: as_pointer, floor: None };
            let lane = self.w.read(contents, query, &anything);
            value = Some(value.map_or(lane, |other| self.w.pick(here, lane, other)));
        }
        Ok(value.unwrap_or_else(|| self.w.poison(size * 8)))
    }

    /// Reads a value of any type, with no checks.
    pub(super) fn read_value(&mut self, pointer: Lane, ty: &Type, align: u64) -> Res<Val> {
        let layout = &self.module.layout;
        let part = |x: &mut Self, offset: u64, ty: &Type| {
            let pointer = x.offset_pointer(pointer, offset);
            x.read_value(pointer, ty, align_at(align, offset))
        };
        let mut value = Val::new();
        match ty {
            _ if lane_count(ty) == 0 => {}
            Type::Struct(body) => {
                for (index, field) in body.fields.iter().enumerate() {
                    value.extend(part(self, layout.field_offset(body, index), field)?);
                }
            }
            Type::Array { len, elem } => {
                for index in 0..*len {
                    value.extend(part(self, index * layout.alloc_size(elem), elem)?);
                }
            }
            Type::Vector { len, elem, .. } if layout.size_bits(elem).is_multiple_of(8) => {
                for index in 0..u64::from(*len) {
                    value.extend(part(self, index * layout.size_bits(elem) / 8, elem)?);
                }
            }
            _ => {
                let (width, size) = (layout.size_bits(ty) as u32, layout.store_size(ty) as u32);
                let bytes = self.read_bytes(pointer, size, align, matches!(ty, Type::Ptr(_)))?;
                let whole = self.without_padding(bytes, width);
                let whole =
                    if let Type::Ptr(space) = ty { self.as_pointer(whole, *space) } else { self.as_integer(whole) };
                if lane_count(ty) > 1 {
                    self.w.doubt(whole.poison, "poison in a vector of partial bytes is approximated in memory");
                }
                value = self.regroup(&[whole], scalar_width(layout, ty.scalar()), lane_count(ty) as u32);
            }
        }
        Ok(value)
    }

    /// A value as lanes of whole bytes, each with its offset. LangRef "store": bits beyond the type's are unspecified.
    pub(super) fn pieces(&mut self, ty: &Type, value: &[Lane]) -> Vec<(u64, Lane)> {
        let layout = &self.module.layout;
        let members: Vec<(u64, &Type)> = match ty {
            _ if value.is_empty() => Vec::new(),
            Type::Struct(body) => {
                body.fields.iter().enumerate().map(|(at, field)| (layout.field_offset(body, at), field)).collect()
            }
            Type::Array { len, elem } => (0..*len).map(|at| (at * layout.alloc_size(elem), &**elem)).collect(),
            Type::Vector { len, elem, .. } if layout.size_bits(elem).is_multiple_of(8) => {
                (0..u64::from(*len)).map(|at| (at * layout.size_bits(elem) / 8, &**elem)).collect()
            }
            _ => {
                let width = layout.size_bits(ty) as u32;
                let mut whole = self.regroup(value, width, 1)[0];
                if value.len() > 1 {
                    self.w.doubt(whole.poison, "poison in a vector of partial bytes is approximated in memory");
                }
                if !width.is_multiple_of(8) {
                    let padding = self.w.undef(&[whole.bits], width.next_multiple_of(8) - width);
                    whole = self.with_padding(whole, padding);
                }
                return vec![(0, whole)];
            }
        };
        let mut rest = value;
        let mut pieces = Vec::new();
        for (start, member) in members {
            let lanes = rest.split_off(..lane_count(member) as usize).expect("a value has its type's lanes");
            pieces.extend(self.pieces(member, lanes).into_iter().map(|(offset, lane)| (start + offset, lane)));
        }
        pieces
    }

    /// Writes a value of any type, with no checks. Padding becomes undef.
    pub(super) fn write_value(&mut self, pointer: Lane, ty: &Type, value: &[Lane], align: u64, active: Term) {
        let pieces = self.pieces(ty, value);
        let size = self.module.layout.store_size(ty);
        let length = self.w.t.int(self.w.address_bits, size);
        self.w.note_written(pointer, length);
        if pieces.iter().map(|(_, lane)| u64::from(self.w.t.width(lane.bits) / 8)).sum::<u64>() < size {
            let (top, length) = (self.w.mem(Contents::Uninitialised), Some(length));
            self.write(pointer, active, |w, before, at| {
                w.mem(Contents::Overlay { before, at, length, top, from: None })
            });
        }
        for (offset, lane) in pieces {
            let place = self.offset_pointer(pointer, offset);
            self.hand_over(lane.targets, Some(lane), place);
            self.write(place, active, |w, before, at| w.store(before, at, align_at(align, offset), lane));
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

pub(super) fn align_at(align: u64, offset: u64) -> u64 {
    if offset == 0 { align } else { align.min(1 << offset.trailing_zeros()) }
}

impl super::exec::Frame<'_> {
    /// The allocas that `llvm.lifetime.start` names, which begin dead.
    fn marked(&self) -> &[crate::ir::ValueId] {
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
