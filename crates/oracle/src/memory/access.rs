//! The one path by which memory is read and written, by instructions, intrinsics and callees alike.

use super::{Blob, Byte, Kind, ObjectId, Tags};
use crate::environment::Event;
use crate::machine::Machine;
use crate::stop::{Step, Stop};
use crate::value::{Lane, Scalar};
use llrefine_ir::{Attribute, Ordering};
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Access {
    pub align: u64,
    pub is_volatile: bool,
    /// Of an atomic access, even if it is for one thread only.
    pub ordering: Option<Ordering>,
    /// It is atomic, and other threads take part.
    pub is_between_threads: bool,
    pub tags: Option<Rc<Tags>>,
}

/// Where an access lands.
#[derive(Clone, Copy)]
pub struct Place {
    pub object: ObjectId,
    pub offset: u64,
    pub size: u64,
}

impl Place {
    pub fn offsets(self) -> std::ops::Range<u64> {
        self.offset..self.offset + self.size
    }
}

impl Machine<'_> {
    /// LangRef "null_pointer_is_valid": null is an address like any other there, and outside address space 0.
    pub fn is_null_valid(&self) -> bool {
        // The arguments of the function under test are checked before it has a frame.
        let tested = self.scenario.sides[usize::from(!self.is_source())].function;
        let function = self.frames.iter().rev().find_map(|frame| frame.body).unwrap_or(tested);
        self.scenario.has_other_address_spaces || function.attrs.has(Attribute::NullPointerIsValid)
    }

    /// The object that a pointer may access. For one that was made from a number, LangRef is loose: the source gets no
    /// object, and the target whichever lies at the address.
    pub fn object_of(&mut self, pointer: &Scalar) -> Option<ObjectId> {
        let address = pointer.address();
        match pointer.object() {
            Some(object) => Some(object),
            None if address < 64 && self.is_null_valid() => Some(self.scenario.object_at_null()),
            None if address < 64 => None,
            None if self.is_source() => {
                self.doubt = Some("a pointer that is made from a number");
                None
            }
            None => {
                let own = self.memory.own.iter().position(|object| object.offset_of(address, 0).is_some());
                own.map(|index| ObjectId::Own(index as u32)).or_else(|| self.scenario.object_at(address))
            }
        }
    }

    pub fn is_aligned(&mut self, pointer: &Scalar, align: u64) -> bool {
        let guaranteed = match pointer.object() {
            Some(ObjectId::Own(index)) if self.is_source() => self.memory.own[index as usize].align,
            _ => u64::MAX,
        };
        align <= guaranteed && pointer.address().is_multiple_of(align.max(1))
    }

    /// LangRef "Pointer Aliasing Rules". `None` is a volatile access to what is not memory.
    pub fn locate(&mut self, pointer: &Scalar, size: u64, access: &Access) -> Step<Option<Place>> {
        self.spend(size / 16)?;
        if !self.is_aligned(pointer, access.align) {
            return Err(Stop::Undefined("a misaligned access"));
        }
        if pointer.address() < 64 && self.is_null_valid() && !self.scenario.notes.has_memory_at_null {
            self.perhaps_undefined("an access at null, which only some address spaces allow")?;
        }
        let reaches_null = access.is_volatile && pointer.address() < 64 && self.scenario.notes.has_memory_at_null;
        let Some(id) = self.object_of(pointer).or_else(|| reaches_null.then(|| self.scenario.object_at_null())) else {
            return match access.is_volatile {
                true if self.is_source() && pointer.address() >= self.scenario.first_address() => {
                    Err(Stop::Unsure("a volatile access through a pointer that is made from a number"))
                }
                true => Ok(None),
                false => Err(Stop::Undefined("an access through a pointer to no object")),
            };
        };
        let object = self.object(id)?;
        match (object.offset_of(pointer.address(), size), &object.kind) {
            (_, Kind::Device) if access.is_volatile => Ok(None),
            (_, Kind::Device) => Err(Stop::Undefined("a plain access to what is not memory")),
            (_, Kind::Function) => Err(Stop::Unsure("an access to a function's code")),
            (None, _) if access.is_volatile => Err(Stop::Unsure("a volatile access out of bounds")),
            (None, _) => Err(Stop::Undefined("an access out of bounds")),
            (Some(offset), _) => Ok(Some(Place { object: id, offset, size })),
        }
    }

    pub fn read(&mut self, pointer: &Scalar, size: u64, access: &Access) -> Step<Vec<Byte>> {
        let place = self.locate(pointer, size, access)?;
        let number = self.volatile_event(pointer, size, None, access)?;
        let from_device = || (0..size).map(|offset| Byte::Unknown(Blob::Device(number), offset)).collect();
        let Some(place) = place else { return self.check_device(pointer, access).map(|()| from_device()) };
        let object = self.object(place.object)?;
        match (object.is_alive, &object.kind) {
            (true, _) => {}
            // LangRef "Object Lifetime".
            (false, Kind::Stack { .. }) => {
                return self.check_frames(pointer, place, false).map(|_| vec![Byte::Poison; size as usize]);
            }
            (false, _) if access.is_volatile => return Err(Stop::Unsure("a volatile load of freed memory")),
            (false, _) => return Err(Stop::Undefined("a read of freed memory")),
        }
        let mut hidden_before = self.check_frames(pointer, place, false)?;
        if self.reads_constant_under_promise(pointer, place)? {
            self.perhaps_undefined("a constant is read through an argument that promises otherwise")?;
        } else {
            hidden_before = hidden_before.max(self.check_loans(pointer, false)?);
        }
        let racing = self.read_among_threads(pointer, place, access)?;
        self.check_aliasing(pointer, place, false, access)?;
        let mut bytes = Vec::with_capacity(size as usize);
        for (index, offset) in place.offsets().enumerate() {
            let is_hidden = self.object(place.object)?.written_at(offset) < hidden_before;
            if is_hidden && self.is_source() && self.frames.last().is_some_and(|frame| frame.body.is_none()) {
                // LLVM takes it that a callee which may only write there does not read at all.
                return Err(Stop::Unsure("a callee reads what it may only write"));
            }
            bytes.push(if is_hidden || self.is_uninitialized(pointer, index as u64) {
                Byte::Poison
            } else if let Some((_, byte)) = racing.iter().find(|(at, _)| *at == offset) {
                byte.clone()
            } else {
                self.peek(place.object, offset)?
            });
        }
        if let Some(Event::Volatile { found, .. }) = self.events.last_mut().filter(|_| access.is_volatile) {
            found.clone_from(&bytes);
            if self.scenario.is_volatile_fickle && self.object(place.object)?.kind == Kind::Constant {
                self.doubt = Some("what a volatile load of a constant gives");
            } else if self.scenario.is_volatile_fickle && !(self.is_source() && bytes.contains(&Byte::Poison)) {
                return Ok(from_device());
            }
        }
        Ok(bytes)
    }

    /// LangRef "memory(...)" lets any function read a constant, and LLVM infers `writeonly` and `readnone` from it.
    fn reads_constant_under_promise(&mut self, pointer: &Scalar, place: Place) -> Step<bool> {
        let has_effects = self.frames.iter().any(|frame| frame.effects.is_some());
        Ok(has_effects && self.forbids_reading(pointer) && self.object(place.object)?.kind == Kind::Constant)
    }

    pub fn write(&mut self, pointer: &Scalar, bytes: &[Byte], access: &Access) -> Step<()> {
        let place = self.locate(pointer, bytes.len() as u64, access)?;
        self.volatile_event(pointer, bytes.len() as u64, Some(bytes), access)?;
        let Some(place) = place else { return self.check_device(pointer, access) };
        self.check_write(pointer, place, access)?;
        self.check_invariance(place, bytes)?;
        self.write_through_loans(pointer, place, bytes, access)?;
        self.tick();
        place.offsets().zip(bytes).try_for_each(|(offset, byte)| self.poke(place.object, offset, byte.clone()))?;
        self.note_publication(place, access);
        Ok(())
    }

    /// All that a write and a deallocation have in common.
    pub fn check_write(&mut self, pointer: &Scalar, place: Place, access: &Access) -> Step<()> {
        let object = self.object(place.object)?;
        if access.is_volatile && (!object.is_alive || object.kind == Kind::Constant) {
            return Err(Stop::Unsure("a volatile store where a plain one is undefined"));
        } else if !object.is_alive {
            return Err(Stop::Undefined("a write to an object that is not alive"));
        } else if object.kind == Kind::Constant {
            return Err(Stop::Undefined("a write to a constant"));
        }
        self.check_frames(pointer, place, true)?;
        self.check_loans(pointer, true)?;
        self.write_among_threads(pointer, place, access)?;
        self.check_aliasing(pointer, place, true, access)
    }

    /// LangRef does not say whether a promise about memory covers a volatile access to what is not memory.
    fn check_device(&mut self, pointer: &Scalar, access: &Access) -> Step<()> {
        if access.tags.is_some()
            || !pointer.loans().is_empty()
            || self.frames.iter().any(|frame| frame.effects.is_some())
        {
            self.perhaps_undefined("a volatile access to a device, under a promise about memory")?;
        }
        Ok(())
    }

    /// LangRef "Volatile Memory Accesses". Returns how many came before.
    fn volatile_event(&mut self, pointer: &Scalar, size: u64, stored: Option<&[Byte]>, access: &Access) -> Step<u32> {
        if !access.is_volatile {
            return Ok(0);
        }
        if self.is_source() && self.check_inaccessible(true).is_err() {
            // LangRef says only that it may access inaccessible memory.
            return Err(Stop::Unsure("a volatile access under `memory(...)`"));
        }
        self.check_inaccessible(true)?;
        self.reveal_address(pointer, false)?;
        if self.frames.iter().any(|frame| frame.promises.has(Attribute::NoSync)) {
            self.perhaps_undefined("a volatile access under `nosync`")?;
        }
        let number = self.events.iter().filter(|event| matches!(event, Event::Volatile { .. })).count();
        self.progress += 1;
        self.events.push(Event::Volatile {
            address: Lane::One(pointer.clone()),
            size,
            stored: stored.map(<[_]>::to_vec),
            found: Vec::new(),
        });
        Ok(number as u32)
    }

    /// LangRef "memory(...)" and "speculatable", for memory that the module cannot name.
    pub fn check_inaccessible(&mut self, write: bool) -> Step<()> {
        for index in 0..self.frames.len() {
            let frame = &self.frames[index];
            if write && frame.promises.has(Attribute::Speculatable) {
                return Err(self.violation(Attribute::Speculatable, "a `speculatable` function has an effect"));
            } else if frame.effects.is_some_and(|it| !it.inaccessible.read || (write && !it.inaccessible.write)) {
                return Err(self.violation(Attribute::Memory, "`memory(...)` rules out inaccessible memory"));
            }
        }
        Ok(())
    }

    /// What the calls in progress promise of the memory that they access. A byte that was last written before the time
    /// that is returned reads as poison.
    fn check_frames(&mut self, pointer: &Scalar, place: Place, write: bool) -> Step<u64> {
        let object = self.object(place.object)?;
        let (kind, born) = (object.kind.clone(), object.born);
        let is_errno = self.scenario.errno.as_ref().is_some_and(|errno| errno.bits == pointer.bits) && place.size <= 4;
        // LangRef does not say where `errno` lies.
        let may_be_errno = place.size <= 4 && !matches!(kind, Kind::Stack { .. });
        let mut hidden_before = 0;
        for index in 0..self.frames.len() {
            let frame = &self.frames[index];
            let (start, is_local) = (frame.start, born > frame.start);
            // LangRef "call": the callee of a tail call does not access the caller's stack.
            if frame.is_tail && matches!(kind, Kind::Stack { frame, .. } if frame == self.frames[index - 1].start) {
                return Err(Stop::Undefined("a `tail` call accesses its caller's stack"));
            } else if write && !is_local && frame.promises.has(Attribute::Speculatable) {
                return Err(self.violation(Attribute::Speculatable, "a `speculatable` function writes memory"));
            }
            let Some(effects) = frame.effects.filter(|_| kind != Kind::Constant) else { continue };
            let is_argument = pointer.loans().iter().any(|loan| self.loans[*loan].frame == start);
            let allowed = if is_argument { effects.argmem } else { effects.other };
            let allows = |access: llrefine_ir::Access| if write { access.write } else { access.read };
            if allows(allowed) || (is_errno && !is_argument && allows(effects.errno)) {
                continue;
            }
            match kind {
                Kind::Stack { frame, is_argument, .. } if is_local && !(is_argument && frame == start) => {}
                _ if is_local || pointer.provenance.is_none() || allows(effects.errno) && may_be_errno => {
                    self.perhaps_undefined("an access that `memory(...)` may rule out")?
                }
                _ if write => return Err(self.violation(Attribute::Memory, "a write that `memory(...)` rules out")),
                _ => {
                    if !allowed.write {
                        self.perhaps_undefined("a read that `memory(...)` rules out")?;
                    }
                    self.note_violation(Attribute::Memory);
                    hidden_before = hidden_before.max(start);
                }
            }
        }
        Ok(hidden_before)
    }

    /// LangRef "dereferenceable": the bytes could be loaded.
    pub fn is_dereferenceable(&mut self, pointer: &Scalar, size: u64) -> Step<bool> {
        let Some(id) = self.object_of(pointer) else { return Ok(size == 0) };
        let is_source = self.is_source();
        let object = self.object(id)?;
        let is_there = object.is_alive || (!is_source && matches!(object.kind, Kind::Stack { .. }));
        if object.kind == Kind::Function {
            return Err(Stop::Unsure("a function that is said to be dereferenceable"));
        }
        Ok(is_there && object.kind != Kind::Device && object.offset_of(pointer.address(), size).is_some())
    }
}
