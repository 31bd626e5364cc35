//! The callees of the environment: small programs, which run under the same rules as any other code.
//!
//! A call has two parts. First the callee *looks* at its arguments and at memory. Then it *acts*, in a way that depends
//! on nothing else. One that has memory of its own records there what it saw, and acts by how many such calls there have
//! been. Any other acts by what it saw, so it is a function of that.

use super::Event;
use crate::call::Site;
use crate::machine::Machine;
use crate::memory::{Access, Blob, Byte, Fill, Kind, address};
use crate::stop::{Step, Stop};
use crate::value::{Lane, Scalar, Value, filled, lane_types, single};
use llrefine_ir::{Attribute, Name, Type};
use llrefine_num::Bits;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Callee {
    Named(Name),
    /// A function of the caller's, which is known only by its address.
    At(u64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Part {
    Look,
    /// With the digest of what was seen.
    Act(u64),
}

/// When a script runs.
#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    pub callee: Callee,
    /// For a callee with memory of its own, the number of such calls before this one.
    pub epoch: Option<u64>,
    pub part: Part,
}

/// A value that a callee holds: first the lanes of its arguments, and then each pointer that it comes by.
pub type Slot = usize;

#[derive(Clone, Debug)]
pub enum Action {
    See(Slot),
    SeeIfNull(Slot),
    /// Reads the memory in which other callees count their calls.
    SeeEpoch,
    Read {
        from: Slot,
        offset: i64,
        size: u64,
    },
    /// Loads a pointer into a new slot, as the next three also make one.
    Follow {
        from: Slot,
        offset: i64,
    },
    Recall(usize),
    Take(Scalar),
    Allocate {
        size: u64,
        align: u64,
        contents: Blob,
    },
    Keep(Slot),
    Write {
        to: Slot,
        offset: i64,
        size: u64,
        contents: Blob,
    },
    WritePointer {
        to: Slot,
        pointer: Slot,
    },
    Free(Slot),
    Synchronize,
    FreeInOtherThread(Slot),
    LendToOtherThread {
        pointer: Slot,
        size: u64,
    },
    /// Calls a function of no arguments, or with `None` the function under test with the arguments that it first had.
    CallBack(Option<Name>),
    Return(Value),
    /// Returns the slots from this one on, as many as the result has lanes.
    ReturnSlot(Slot),
    Unwind(Value),
    Hang,
    Undefined,
}

impl Action {
    /// Whether it looks at the pointer in a slot or at what lies there, or lets the pointer outlast the call.
    pub fn inspects_or_keeps(&self, slot: Slot) -> bool {
        match self {
            Action::See(pointer) | Action::SeeIfNull(pointer) | Action::Keep(pointer) => *pointer == slot,
            Action::WritePointer { pointer, .. } | Action::LendToOtherThread { pointer, .. } => *pointer == slot,
            Action::Read { from, .. } | Action::Follow { from, .. } => *from == slot,
            _ => false,
        }
    }
}

/// One call of a script.
pub struct Visit<'m> {
    pub site: Site<'m>,
    pub remembers: bool,
    pub slots: Vec<Lane>,
    pub is_pointer: Vec<bool>,
    /// The `sret` argument. LLVM feels free to have a result built in another place, so a callee only writes there.
    pub place_of_result: Option<Slot>,
    digest: DefaultHasher,
    /// A `speculatable` callee has seen poison or undef.
    is_poisoned: bool,
}

impl Visit<'_> {
    fn hold(&mut self, pointer: Lane) {
        self.slots.push(pointer);
        self.is_pointer.push(true);
    }

    fn slot(&self, slot: Slot) -> Step<Lane> {
        self.slots.get(slot).cloned().ok_or(Stop::Unsure("a callee is given fewer arguments than before"))
    }

    fn pointer(&self, slot: Slot, offset: i64) -> Step<Scalar> {
        Ok(address(&single(self.slot(slot)?))?.advanced(offset as u64))
    }
}

impl<'m> Machine<'m> {
    pub fn call_environment(&mut self, callee: &Callee, site: Site<'m>, arguments: &[Value]) -> Step<Value> {
        if site.promises().has(Attribute::AllocKind) {
            self.perhaps_undefined("`allockind` on a call of a function that is not declared an allocator")?;
        }
        if !self.scenario.remembers.contains_key(callee) {
            let remembers = self.check_inaccessible(true).is_ok() && !self.scenario.one_in(8);
            self.scenario.remembers.insert(callee.clone(), remembers);
        }
        let (mut is_pointer, mut place_of_result) = (Vec::new(), None);
        for index in 0..arguments.len() {
            if site.of_argument(index).has(Attribute::StructRet) {
                place_of_result = Some(is_pointer.len());
            }
            is_pointer.extend(lane_types(site.argument_type(index))?.iter().map(|ty| matches!(ty, Type::Ptr(_))));
        }
        let (remembers, slots) = (self.scenario.remembers[callee], arguments.iter().flatten().cloned().collect());
        let mut visit = Visit {
            site,
            remembers,
            slots,
            is_pointer,
            place_of_result,
            digest: DefaultHasher::new(),
            is_poisoned: false,
        };
        let moment = Moment { callee: callee.clone(), epoch: remembers.then_some(self.epoch), part: Part::Look };
        if remembers {
            self.check_inaccessible(true)?;
            self.events.push(Event::Call(callee.clone()));
            self.epoch += 1;
            self.progress += 1;
        }
        self.run_script(moment.clone(), &mut visit, arguments)?;
        if visit.is_poisoned {
            return filled(self.layout, &site.signature.ret, |_| Lane::Poison);
        }
        let result =
            self.run_script(Moment { part: Part::Act(visit.digest.finish()), ..moment }, &mut visit, arguments)?;
        result.ok_or(Stop::Unsure("a callee that cannot keep its promises"))
    }

    fn run_script(&mut self, moment: Moment, visit: &mut Visit<'m>, arguments: &[Value]) -> Step<Option<Value>> {
        self.spend(1 + self.scenario.scripts.len() as u64 / 16)?;
        let Some((_, script)) = self.scenario.scripts.iter().find(|(own, _)| *own == moment) else {
            let (script, ending) = self.invent_script(moment.part, visit, arguments);
            self.scenario.scripts.push((moment, script.into()));
            return ending;
        };
        Rc::clone(script).iter().try_fold(None, |_, action| self.perform(action, visit))
    }

    /// Gives the result, if the action returns.
    pub(super) fn perform(&mut self, action: &Action, visit: &mut Visit<'m>) -> Step<Option<Value>> {
        let (plain, pointer_type) = (Access::default(), Type::Ptr(0));
        match action {
            Action::See(slot) => {
                let lane = visit.slot(*slot)?;
                if lane.one().is_none() && visit.is_pointer[*slot] {
                    // The target may pass a pointer in its place, and the callee may not be allowed to look at that.
                    self.perhaps_undefined("a callee looks at a pointer that is poison or undef")?;
                }
                self.see(lane, visit)?;
            }
            Action::SeeIfNull(slot) if visit.slot(*slot)?.one().is_none() => self.see_ill_defined(visit)?,
            Action::SeeIfNull(slot) => {
                let pointer = visit.pointer(*slot, 0)?;
                self.look_at_address(&pointer, true, visit)?;
                if self.may_be_null(&pointer)? != pointer.bits.is_zero() {
                    return Err(Stop::Unsure("a callee asks whether a stray pointer is null"));
                }
                self.see(Bits::from_bool(pointer.bits.is_zero()).into(), visit)?;
            }
            Action::SeeEpoch => {
                self.check_inaccessible(false)?;
                self.epoch.hash(&mut visit.digest);
            }
            Action::Read { from, offset, size } => {
                let bytes = self.read(&visit.pointer(*from, *offset)?, *size, &plain)?;
                self.see_bytes(bytes, visit)?;
            }
            Action::Follow { from, offset } => {
                visit.hold(self.load(&visit.pointer(*from, *offset)?, &pointer_type, &plain)?.remove(0))
            }
            Action::Recall(index) => {
                self.check_inaccessible(false)?;
                visit.hold(
                    self.kept
                        .get(*index)
                        .cloned()
                        .ok_or(Stop::Undefined("a callee uses a pointer that it never got"))?,
                );
            }
            Action::Take(pointer) => visit.hold(Lane::One(pointer.clone())),
            Action::Allocate { size, align, contents } => {
                let (kind, width) = (Kind::Heap { family: None }, self.layout.pointer_bits(0));
                visit.hold(Lane::One(self.allocate(kind, *size, *align, Fill::Unknown(*contents), width)?));
            }
            Action::Keep(slot) => self.kept.push(visit.slot(*slot)?),
            Action::Write { to, offset, size, contents } => {
                let bytes: Vec<_> = (0..*size).map(|at| Byte::Unknown(*contents, at)).collect();
                self.write(&visit.pointer(*to, *offset)?, &bytes, &plain)?;
            }
            Action::WritePointer { to, pointer } => {
                self.store(
                    &visit.pointer(*to, 0)?,
                    &single(Lane::One(visit.pointer(*pointer, 0)?)),
                    &pointer_type,
                    &plain,
                )?;
            }
            Action::Free(slot) => self.free(&visit.pointer(*slot, 0)?, None)?,
            Action::Synchronize => self.synchronize()?,
            Action::FreeInOtherThread(slot) => self.free_in_other_thread(&visit.pointer(*slot, 0)?)?,
            Action::LendToOtherThread { pointer, size } => self.lend_to_thread(&visit.pointer(*pointer, 0)?, *size)?,
            Action::CallBack(name) => {
                // LangRef "nocallback": it has no effect on a function that the module defines.
                let since_body = self.frames.iter().rev().take_while(|frame| frame.body.is_none());
                if since_body.into_iter().any(|frame| frame.promises.has(Attribute::NoCallback)) {
                    return Err(self.violation(Attribute::NoCallback, "a `nocallback` function calls back"));
                }
                let place = self.place;
                match name.as_ref().map(|name| self.module.function(name)) {
                    Some(function) => {
                        self.call_from_outside(function.ok_or(Stop::Unsure("a missing function"))?, Vec::new())?
                    }
                    None => self.call_tested()?,
                };
                self.place = place;
            }
            Action::Return(value) => return Ok(Some(value.clone())),
            Action::ReturnSlot(first) => {
                let count = lane_types(&visit.site.signature.ret)?.len();
                return (*first..first + count).map(|slot| visit.slot(slot)).collect::<Step<_>>().map(Some);
            }
            Action::Unwind(exception) => return Err(Stop::Unwind(exception.clone())),
            // LangRef "mustprogress": only a callee that has done something may then end the program.
            Action::Hang if !visit.remembers && visit.site.promises().has(Attribute::MustProgress) => {
                return Err(self.violation(Attribute::MustProgress, "a `mustprogress` callee never returns"));
            }
            Action::Hang => return Err(Stop::Hang),
            Action::Undefined => {
                return Err(Stop::Undefined("the callee has undefined behaviour, and the source does not call it so"));
            }
        }
        Ok(None)
    }

    /// LangRef "Pointer Capture": looking captures only if behaviour depends on it, which is sure only where it is recorded.
    fn look_at_address(&mut self, pointer: &Scalar, only_if_null: bool, visit: &Visit) -> Step<()> {
        if visit.remembers || self.is_source() {
            return self.reveal_address(pointer, only_if_null);
        }
        let rights = self.rights(pointer);
        if !(rights.address || (only_if_null && rights.address_is_null)) {
            self.doubt = Some("a callee looks at an address that may not be captured");
        }
        Ok(())
    }

    fn see(&mut self, lane: Lane, visit: &mut Visit) -> Step<()> {
        lane.listed().iter().try_for_each(|pointer| self.look_at_address(pointer, false, visit))?;
        match lane.one() {
            _ if visit.remembers => self.events.push(Event::Value(lane)),
            Some(pointer) if pointer.object().is_some_and(|id| self.is_movable(id)) => {
                return Err(Stop::Unsure("a callee's result depends on where the source's objects lie"));
            }
            Some(scalar) => scalar.bits.hash(&mut visit.digest),
            None => return self.see_ill_defined(visit),
        }
        Ok(())
    }

    fn see_bytes(&mut self, bytes: Vec<Byte>, visit: &mut Visit) -> Step<()> {
        for byte in &bytes {
            if let Byte::Part { lane, .. } = byte {
                lane.listed().iter().try_for_each(|pointer| self.look_at_address(pointer, false, visit))?;
            }
        }
        if visit.remembers {
            self.events.push(Event::Bytes(bytes));
            return Ok(());
        }
        bytes.iter().try_for_each(|byte| match self.byte_as_bits(byte) {
            Some((value, 0)) => {
                value.hash(&mut visit.digest);
                Ok(())
            }
            _ => self.see_ill_defined(visit),
        })
    }

    /// A callee without memory branches on what it sees, unless it may have no undefined behaviour.
    fn see_ill_defined(&mut self, visit: &mut Visit) -> Step<()> {
        // Both sides call one function, whatever the target has ceased to declare of it.
        let in_source = visit.site.function.and_then(|callee| self.scenario.sides[0].module.function(&callee.name));
        let was_speculatable = in_source.is_some_and(|callee| callee.attrs.has(Attribute::Speculatable));
        if !visit.site.promises().has(Attribute::Speculatable) && !was_speculatable {
            return Err(Stop::Undefined("the callee branches on poison or undef"));
        }
        visit.is_poisoned = true;
        Ok(())
    }
}
