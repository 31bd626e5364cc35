//! Makes up a callee's script while it runs for the first time.
//!
//! Actions are proposed at random, and one that would have undefined behaviour is left out. So a callee obeys all the
//! attributes and metadata around it, and this file need not know what they mean.

use super::script::{Action, Part, Slot, Visit};
use crate::call::Frame;
use crate::constant::is_internal;
use crate::machine::Machine;
use crate::memory::{Byte, Kind, ObjectId};
use crate::stop::{Step, Stop};
use crate::value::{Lane, Scalar, Value, filled, lane_count};
use llrefine_ir::{Attribute, Type};
use llrefine_num::Bits;

/// A callee reads no more than this many bytes at each pointer.
const MOST_READ: u64 = 48;
/// It stops following pointers when it holds this many values.
const MOST_SLOTS: usize = 12;

struct Draft<'d, 'm> {
    visit: &'d mut Visit<'m>,
    actions: Vec<Action>,
}

/// A pointer that a callee holds, with the bytes that its object has before and after it.
struct Reach {
    pointer: Scalar,
    object: ObjectId,
    before: u64,
    after: u64,
}

impl<'m> Machine<'m> {
    /// The script, and what came of running it.
    pub(super) fn invent_script(
        &mut self,
        part: Part,
        visit: &mut Visit<'m>,
        arguments: &[Value],
    ) -> (Vec<Action>, Step<Option<Value>>) {
        let mut draft = Draft { visit, actions: Vec::new() };
        let violated = self.violated.clone();
        let last = match part {
            Part::Look => self.invent_looking(&mut draft).map(|()| None),
            Part::Act(_) => self.invent_effects(&mut draft).and_then(|()| self.invent_ending(&mut draft, arguments)),
        };
        self.violated = violated;
        let ending = last.and_then(|last| {
            let Some(action) = last else { return Ok(None) };
            draft.actions.push(action.clone());
            self.perform(&action, draft.visit)
        });
        (draft.actions, ending)
    }

    /// Performs an action and keeps it, unless it goes wrong.
    fn attempt(&mut self, action: Action, draft: &mut Draft<'_, 'm>) -> bool {
        if draft.visit.place_of_result.is_some_and(|slot| action.inspects_or_keeps(slot)) {
            return false;
        }
        let (depth, events, unjudged) = (self.frames.len(), self.events.len(), self.unjudged.len());
        let works = self.perform(&action, draft.visit).is_ok();
        if works {
            draft.actions.push(action);
        } else {
            self.frames.truncate(depth);
            self.events.truncate(events);
            self.unjudged.truncate(unjudged);
        }
        works
    }

    fn reach(&mut self, draft: &Draft, slot: Slot) -> Step<Option<Reach>> {
        let pointer = draft.visit.slots[slot].one().filter(|_| draft.visit.is_pointer[slot]);
        let Some((pointer, id)) = pointer.and_then(|pointer| Some((pointer.clone(), pointer.object()?))) else {
            return Ok(None);
        };
        let is_hidden = self.scenario.is_hidden_object(id);
        let object = self.object(id)?;
        let before = object.offset_of(pointer.address(), 1).filter(|_| object.is_alive && !is_hidden);
        Ok(before.map(|before| Reach { pointer, object: id, before, after: object.size - before }))
    }

    fn invent_looking(&mut self, draft: &mut Draft<'_, 'm>) -> Step<()> {
        let (remembers, is_pure) = (draft.visit.remembers, draft.visit.site.promises().has(Attribute::Speculatable));
        for slot in 0..draft.visit.slots.len() {
            let is_wanted = remembers || !self.scenario.one_in(4);
            if is_wanted && !self.attempt(Action::See(slot), draft) && draft.visit.is_pointer[slot] {
                self.attempt(Action::SeeIfNull(slot), draft);
            }
        }
        if is_pure {
            return Ok(());
        } else if !remembers && !self.scenario.one_in(4) {
            self.attempt(Action::SeeEpoch, draft);
        }
        for index in self.kept.len().saturating_sub(3)..self.kept.len() {
            if !self.scenario.one_in(4) {
                self.attempt(Action::Recall(index), draft);
            }
        }
        for _ in 0..self.scenario.below(3) {
            let pointer = self.scenario.existing_pointer(self.layout.pointer_bits(0))?;
            pointer.map(|pointer| self.attempt(Action::Take(pointer), draft));
        }
        if draft.visit.site.promises().effects().is_some_and(|effects| effects.errno != effects.other) {
            if self.scenario.errno.is_none() {
                self.scenario.errno = self
                    .scenario
                    .existing_pointer(self.layout.pointer_bits(0))?
                    .filter(|it| it.object().is_some_and(|id| self.scenario.global_name(id).is_none()));
            }
            self.scenario.errno.clone().map(|errno| self.attempt(Action::Take(errno), draft));
        }
        let mut slot = 0;
        while slot < draft.visit.slots.len() {
            if let Some(reach) = self.reach(draft, slot)?.filter(|_| !self.scenario.one_in(4)) {
                self.invent_reading(draft, slot, &reach)?;
            }
            slot += 1;
        }
        Ok(())
    }

    fn invent_reading(&mut self, draft: &mut Draft<'_, 'm>, from: Slot, reach: &Reach) -> Step<()> {
        let is_own = matches!(reach.object, ObjectId::Own(_));
        let back = if is_own && self.scenario.one_in(2) { reach.before.min(MOST_READ) } else { 0 };
        let most = self.scenario.pick(&[4, 8, 16, MOST_READ]).unwrap_or(0);
        let offsets = -(back as i64)..reach.after.min(most) as i64;
        let mut readable = Vec::new();
        for offset in offsets {
            let byte = self.peek(reach.object, reach.before.wrapping_add_signed(offset))?;
            let is_start = |significance: u32| {
                significance == if self.layout.big_endian { self.layout.pointer_bits(0) / 8 - 1 } else { 0 }
            };
            let holds_pointer = matches!(self.scenario.known(&byte), Byte::Part { is_pointer: true, significance, .. } if is_start(*significance));
            if holds_pointer && draft.visit.slots.len() < MOST_SLOTS {
                self.attempt(Action::Follow { from, offset }, draft);
            }
            // Deciding bytes that the function may yet read as pointers would spoil the run, so that is done seldom.
            let is_unknown = matches!(self.scenario.known(&byte), Byte::Unknown(..));
            let is_useful = match () {
                _ if draft.visit.remembers => true,
                _ if is_unknown => most == 4,
                _ => matches!(self.byte_as_bits(&byte), Some((_, 0))),
            };
            readable.push((offset, is_useful));
        }
        for run in readable.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1) {
            self.attempt(Action::Read { from, offset: run[0].0, size: run.len() as u64 }, draft);
        }
        Ok(())
    }

    fn invent_effects(&mut self, draft: &mut Draft<'_, 'm>) -> Step<()> {
        if draft.visit.site.promises().has(Attribute::Speculatable) {
            return Ok(());
        }
        let remembers = draft.visit.remembers;
        if self.scenario.is_odd() {
            self.invent_contact(draft);
        }
        for slot in 0..draft.visit.slots.len() {
            let Some(reach) = self.reach(draft, slot)? else { continue };
            if remembers && self.rights(&reach.pointer).read_provenance && !self.scenario.one_in(3) {
                self.attempt(Action::Keep(slot), draft);
            }
            let is_expected = (0..draft.visit.site.signature.params.len())
                .any(|at| draft.visit.site.of_argument(at).has(Attribute::Initializes));
            if self.scenario.one_in(2) || is_expected {
                let size = reach.after.min(self.scenario.pick(&[1, 4, 4, 8, 8, 16, 32]).unwrap_or(0));
                let skipped = if self.scenario.one_in(4) {
                    self.scenario.below((reach.after - size).min(16) as usize + 1)
                } else {
                    0
                };
                let contents = self.scenario.new_blob();
                self.attempt(Action::Write { to: slot, offset: skipped as i64, size, contents }, draft);
            }
            if self.scenario.is_odd() {
                self.invent_rare_effect(draft, slot, &reach)?;
            }
        }
        Ok(())
    }

    /// A callee synchronises with another thread, which takes a write, and calls back into the module.
    fn invent_contact(&mut self, draft: &mut Draft<'_, 'm>) {
        let remembers = draft.visit.remembers;
        let may_write = |frame: &Frame| frame.effects.is_none_or(|effects| effects.other.write);
        if remembers || self.frames.iter().all(may_write) {
            self.attempt(Action::Synchronize, draft);
        }
        if let Some(name) = self.scenario.pick(&self.scenario.notes.callbacks.clone()) {
            self.attempt(Action::CallBack(Some(name.clone())), draft);
        }
        let is_visible = !is_internal(self.scenario.sides[0].function.linkage);
        if remembers && is_visible && self.frames.len() == 2 && self.scenario.one_in(4) {
            self.attempt(Action::CallBack(None), draft);
        }
    }

    fn invent_rare_effect(&mut self, draft: &mut Draft<'_, 'm>, slot: Slot, reach: &Reach) -> Step<()> {
        let (remembers, other) = (draft.visit.remembers, self.scenario.below(draft.visit.slots.len()));
        let is_on_heap = matches!(self.object(reach.object)?.kind, Kind::Caller | Kind::Heap { .. });
        let can_be_stored = self.reach(draft, other)?.is_some_and(|it| self.rights(&it.pointer).address);
        let action = match self.scenario.below(6) {
            0 if is_on_heap => Action::Free(slot),
            1 if remembers && is_on_heap => Action::FreeInOtherThread(slot),
            2 if remembers => Action::LendToOtherThread { pointer: slot, size: reach.after.min(4) },
            _ if can_be_stored => Action::WritePointer { to: slot, pointer: other },
            _ => return Ok(()),
        };
        self.attempt(action, draft);
        Ok(())
    }

    /// The first of some endings that keeps the call's promises.
    fn invent_ending(&mut self, draft: &mut Draft<'_, 'm>, arguments: &[Value]) -> Step<Option<Action>> {
        let site = draft.visit.site;
        if !self.is_source() && !site.promises().has(Attribute::Speculatable) && self.scenario.one_in(2) {
            return Ok(Some(Action::Undefined));
        }
        let selector = self.scenario.pick(&self.scenario.notes.selectors.clone()).filter(|_| !self.scenario.one_in(3));
        let thrown = Bits::new(self.layout.pointer_bits(0), 0x7800_0000 + 64 * self.scenario.below(8) as u64);
        let unwind = Action::Unwind([thrown.into(), selector.unwrap_or(Bits::zero(32)).into()].into_iter().collect());
        let is_invoked = site.inst.is_some_and(|(inst, _)| inst.op.is_terminator());
        let mut endings = Vec::new();
        if self.scenario.is_odd() && self.scenario.one_in(2) {
            endings.push(Action::Hang);
        } else if self.scenario.is_odd() && (is_invoked || self.scenario.one_in(2)) {
            endings.push(unwind.clone());
        }
        endings.extend(self.invent_results(draft, arguments)?);
        endings.extend(if self.scenario.one_in(2) { [unwind, Action::Hang] } else { [Action::Hang, unwind] });
        for action in endings {
            let ending = self.perform(&action, draft.visit).map(Option::unwrap_or_default);
            let is_well_defined = |value: &Value| value.iter().all(|lane| lane.one().is_some());
            let was_well_defined = ending.as_ref().is_ok_and(is_well_defined);
            match self.accept_ending(site, arguments, ending) {
                Ok(value) if was_well_defined && !is_well_defined(&value) => {}
                Ok(_) | Err(Stop::Unwind(_)) => return Ok(Some(action)),
                Err(Stop::Hang) if !self.frames.iter().any(|frame| frame.promises.has(Attribute::WillReturn)) => {
                    return Ok(Some(action));
                }
                Err(_) => {}
            }
        }
        Ok(None)
    }

    fn invent_results(&mut self, draft: &mut Draft<'_, 'm>, arguments: &[Value]) -> Step<Vec<Action>> {
        let site = draft.visit.site;
        let (ty, promises) = (&site.signature.ret, site.of_result());
        if let Some(index) = (0..arguments.len()).find(|index| site.of_argument(*index).has(Attribute::Returned)) {
            let is_alike = site.argument_type(index) == ty;
            return Ok(is_alike
                .then(|| Action::ReturnSlot(arguments[..index].iter().map(Value::len).sum()))
                .into_iter()
                .collect());
        }
        let mut results = Vec::new();
        if *ty == Type::Ptr(0) {
            let must_be_new = promises.has(Attribute::NoAlias);
            if draft.visit.remembers && (must_be_new || self.scenario.one_in(4)) && !self.scenario.one_in(8) {
                let least =
                    promises.known_size(self.layout).max(site.promises().allocated_size(arguments).unwrap_or(0));
                let (size, contents) =
                    (least.max(if self.scenario.is_odd() { 1 } else { 256 }), self.scenario.new_blob());
                let align = promises.int(Attribute::Align).unwrap_or(1).max(if self.scenario.is_odd() {
                    1 << self.scenario.below(4)
                } else {
                    64
                });
                if self.attempt(Action::Allocate { size, align, contents }, draft) {
                    results.push(Action::ReturnSlot(draft.visit.slots.len() - 1));
                }
            }
            let pointers: Vec<Slot> =
                (0..draft.visit.slots.len()).filter(|slot| draft.visit.is_pointer[*slot]).collect();
            let is_usual = |slot: &Slot| {
                draft.visit.slots[*slot].one().is_some_and(|it| it.bits.width() == self.layout.pointer_bits(0))
            };
            let slot = self.scenario.pick(&pointers).filter(is_usual);
            results.extend(slot.filter(|_| self.scenario.one_in(2)).map(Action::ReturnSlot));
        }
        for _ in 0..if lane_count(ty) == 0 { 1 } else { 3 } {
            results.push(Action::Return(self.scenario.invent_value(ty, promises)?));
        }
        results.push(Action::Return(filled(self.layout, ty, |width| Lane::from(Bits::zero(width)))?));
        Ok(results)
    }
}
