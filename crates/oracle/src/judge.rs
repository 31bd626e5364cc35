//! Says whether one run of the source allows one run of the target.

use crate::environment::{Event, Scenario};
use crate::machine::Machine;
use crate::memory::{Byte, Cell, Kind, Object, ObjectId, Place};
use crate::stop::{Step, Stop};
use crate::value::{Lane, Scalar, Value};
use rustc_hash::FxHashSet;

/// The caller reads no more than this many bytes of a block or a constant that it is given.
const MOST_READ: u64 = 256;

/// How a run of the target departs from the source's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mismatch {
    UndefinedBehaviour,
    /// One returns, unwinds or runs for ever, and the other does not.
    Ending,
    /// A call or a volatile access.
    Event,
    Poison,
    Undef,
    Value,
    Memory,
}

pub type Finding = (Mismatch, String);

/// A run that is over. Between them, the two machines hold one environment; see [`Judge::on`].
pub struct Judge<'j, 'm> {
    pub source: &'j mut Machine<'m>,
    pub target: &'j mut Machine<'m>,
    /// The pointers that the caller has come by, as each side has them, and has yet to look through.
    pending: Vec<(Scalar, Scalar)>,
}

fn finding(mismatch: Mismatch, why: impl Into<String>) -> Step<Option<Finding>> {
    Ok(Some((mismatch, why.into())))
}

impl<'j, 'm> Judge<'j, 'm> {
    /// The source's machine must hold the environment.
    pub fn new(source: &'j mut Machine<'m>, target: &'j mut Machine<'m>) -> Judge<'j, 'm> {
        Judge { source, target, pending: Vec::new() }
    }

    fn scenario(&mut self) -> &mut Scenario<'m> {
        &mut self.source.scenario
    }

    /// Asks something of the target's machine, which is lent the environment meanwhile.
    fn on<T>(&mut self, ask: impl FnOnce(&mut Machine<'m>) -> T) -> T {
        std::mem::swap(&mut self.source.scenario, &mut self.target.scenario);
        let answer = ask(self.target);
        std::mem::swap(&mut self.source.scenario, &mut self.target.scenario);
        answer
    }

    /// The source's ending is a return, an exception or a hang. The target's may also be undefined behaviour.
    pub fn compare(&mut self, source: &Step<Value>, target: &Step<Value>) -> Step<Option<Finding>> {
        if let Err(Stop::Undefined(why)) = target {
            return finding(Mismatch::UndefinedBehaviour, *why);
        } else if let Some(found) = self.compare_events()? {
            return Ok(Some(found));
        }
        self.doubt_unjudged_effects();
        let (ours, theirs) = match (source, target) {
            (Ok(ours), Ok(theirs)) | (Err(Stop::Unwind(ours)), Err(Stop::Unwind(theirs))) => (ours, theirs),
            (Err(Stop::Hang), Err(Stop::Hang)) => {
                return self.find_new_store()?.map_or_else(|| self.write_from_caller(), |found| Ok(Some(found)));
            }
            _ => return finding(Mismatch::Ending, "the two runs end in different ways"),
        };
        for (ours, theirs) in ours.iter().zip(theirs) {
            match self.compare_lanes(ours, theirs)? {
                Some(Mismatch::Poison) => return finding(Mismatch::Poison, "the target's result is poison"),
                Some(Mismatch::Undef) => return finding(Mismatch::Undef, "the target's result may differ at each use"),
                Some(mismatch) => return finding(mismatch, "the target's result is not one that the source may give"),
                None => {}
            }
        }
        let kept = self.source.kept.iter().zip(&self.target.kept);
        self.pending.extend(kept.filter_map(|(ours, theirs)| Some((ours.one()?.clone(), theirs.one()?.clone()))));
        for check in [
            Self::compare_memory,
            Self::follow_pointers,
            Self::find_new_store,
            Self::write_from_caller,
            Self::observe_from_other_thread,
            Self::rely_on_fences,
            Self::rely_on_acquiring_loads,
        ] {
            if let Some(found) = check(self)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Where the runs differ in what the environment is too simple to tell, agreement shows little.
    fn doubt_unjudged_effects(&mut self) {
        let (ours, theirs) = (&self.source.unjudged, &self.target.unjudged);
        let first = (0..ours.len().max(theirs.len())).find(|at| ours.get(*at) != theirs.get(*at));
        if let Some((what, _)) = first.and_then(|at| ours.get(at).or(theirs.get(at))) {
            self.target.doubt = Some(what);
        }
    }

    fn compare_events(&mut self) -> Step<Option<Finding>> {
        let skips_volatile = self.source.had_volatile_bulk;
        let counts = |event: &&Event| !(skips_volatile && matches!(event, Event::Volatile { .. }));
        let [ours, theirs] =
            [&*self.source, &*self.target].map(|it| it.events.iter().filter(counts).cloned().collect::<Vec<_>>());
        for pair in ours.iter().zip(&theirs) {
            let (agree, why) = match pair {
                (Event::Call(a), Event::Call(b)) => (a == b, "the target calls another function"),
                (Event::Value(a), Event::Value(b)) => {
                    (self.compare_lanes(a, b)?.is_none(), "a callee is given another value")
                }
                (Event::Bytes(a), Event::Bytes(b)) => (self.bytes_agree(a, b)?, "a callee finds other bytes in memory"),
                (
                    Event::Volatile { address: a, size, stored, found },
                    Event::Volatile { address: b, size: own, stored: other, found: also_found },
                ) => {
                    let values_agree = match (stored, other) {
                        (Some(a), Some(b)) => self.bytes_agree(a, b)?,
                        (None, None) => {
                            found.is_empty() || also_found.is_empty() || self.bytes_agree(found, also_found)?
                        }
                        _ => false,
                    };
                    (size == own && values_agree && self.compare_lanes(a, b)?.is_none(), "a volatile access differs")
                }
                _ => (false, "calls and volatile accesses come in another order"),
            };
            if !agree {
                return finding(Mismatch::Event, why);
            }
        }
        // What a callee was only shown is of no use to the caller.
        self.pending.clear();
        if ours.len() == theirs.len() {
            Ok(None)
        } else {
            finding(Mismatch::Event, "the number of calls and volatile accesses differs")
        }
    }

    fn compare_lanes(&mut self, ours: &Lane, theirs: &Lane) -> Step<Option<Mismatch>> {
        if *ours == Lane::Poison {
            return Ok(None);
        } else if *theirs == Lane::Poison {
            return Ok(Some(Mismatch::Poison));
        }
        let members = theirs.members(256).unwrap_or_else(|| theirs.samples());
        for member in &members {
            let mut is_allowed = match ours {
                Lane::Undef { known, free } => {
                    free.width() == member.bits.width() && member.bits.and(&free.not()) == *known
                }
                _ => false,
            };
            for own in ours.listed() {
                is_allowed = is_allowed || self.scalars_agree(own, member)?;
            }
            if !is_allowed {
                return Ok(Some(if members.len() > 1 { Mismatch::Undef } else { Mismatch::Value }));
            }
        }
        if let Some((ours, theirs)) = ours.one().zip(theirs.one()) {
            self.pending.push((ours.clone(), theirs.clone()));
        }
        Ok(None)
    }

    /// An object of the source's own may lie wherever the target's pointer points, unless that place is taken.
    fn scalars_agree(&mut self, ours: &Scalar, theirs: &Scalar) -> Step<bool> {
        let Some(id) = ours.object().filter(|id| self.source.is_movable(*id)) else {
            return Ok(ours.bits == theirs.bits);
        };
        if ours.bits != theirs.bits {
            self.target.doubt = Some("where the source's own objects lie");
        }
        let object = self.source.object(id)?;
        let is_on_stack = matches!(object.kind, Kind::Stack { .. });
        let is_in_use = object.offset_of(ours.address(), 1).is_some();
        let is_taken = match theirs.object() {
            Some(id) => {
                let is_fixed = matches!(id, ObjectId::Shared(_)) && !self.source.is_movable(id);
                let is_there = |it: &mut Object| {
                    let is_writable = matches!(it.kind, Kind::Caller | Kind::Variable { .. });
                    is_writable && it.is_alive && it.offset_of(theirs.address(), 1).is_some()
                };
                is_on_stack && is_fixed && self.on(|target| target.object(id).map(is_there))?
            }
            None => theirs.bits.is_zero() && !self.scenario().has_other_address_spaces,
        };
        Ok(!(is_in_use && is_taken))
    }

    fn bytes_agree(&mut self, ours: &[Byte], theirs: &[Byte]) -> Step<bool> {
        ours.iter()
            .zip(theirs)
            .try_fold(ours.len() == theirs.len(), |agree, (a, b)| Ok(agree && self.byte_agrees(a, b)?))
    }

    fn byte_agrees(&mut self, ours: &Byte, theirs: &Byte) -> Step<bool> {
        if matches!(ours, Byte::Unknown(..)) && ours == theirs {
            return Ok(true);
        }
        let (ours, theirs) = (self.scenario().decide_byte(ours), self.scenario().decide_byte(theirs));
        if let (Byte::Part { lane: a, significance, .. }, Byte::Part { lane: b, significance: own, .. }) =
            (&ours, &theirs)
            && significance == own
            && a.one().zip(b.one()).is_some_and(|(a, b)| a.object().is_some() && a.bits.width() == b.bits.width())
            && self.compare_lanes(a, b)?.is_none()
        {
            return Ok(true);
        }
        let Some((value, free)) = self.source.byte_as_bits(&ours) else { return Ok(true) };
        let allows = |(other, also_free): (u8, u8)| also_free & !free == 0 && other & !free == value;
        let members = match &theirs {
            Byte::Part { lane, significance, is_pointer } if matches!(**lane, Lane::Set(_)) => {
                let part = |member: &Scalar| Byte::Part {
                    lane: Lane::One(member.clone()).into(),
                    significance: *significance,
                    is_pointer: *is_pointer,
                };
                lane.listed().iter().map(part).collect()
            }
            _ => vec![theirs],
        };
        Ok(members.iter().all(|byte| self.on(|target| target.byte_as_bits(byte)).is_some_and(allows)))
    }

    /// The shared objects that either run has met, and that the caller may look at.
    fn visible_objects(&mut self) -> Vec<ObjectId> {
        let is_met = |index: &u32| {
            [&self.source, &self.target].iter().any(|it| matches!(it.memory.shared.get(*index as usize), Some(Some(_))))
        };
        let ids = (0..self.source.scenario.objects.len() as u32).filter(is_met).map(ObjectId::Shared);
        ids.filter(|id| !self.source.scenario.is_hidden_object(*id)).collect()
    }

    fn compare_memory(&mut self) -> Step<Option<Finding>> {
        for id in self.visible_objects() {
            let ours = self.source.object(id)?;
            let (is_alive, mut offsets) = (ours.is_alive, ours.written());
            let (has_survived, written) = self.on(|target| target.object(id).map(|it| (it.is_alive, it.written())))?;
            if !is_alive {
                self.target.doubt =
                    self.target.doubt.or(has_survived.then_some("memory that the target fails to free"));
                continue;
            } else if !has_survived {
                return finding(Mismatch::Memory, format!("the target frees {}", self.scenario().describe_object(id)));
            }
            offsets.extend(written);
            for offset in offsets {
                let (ours, theirs) = (self.source.peek(id, offset)?, self.on(|target| target.peek(id, offset))?);
                if !self.byte_agrees(&ours, &theirs)? {
                    return finding(
                        Mismatch::Memory,
                        format!("byte {offset} of {} differs at the end", self.scenario().describe_object(id)),
                    );
                }
            }
        }
        Ok(None)
    }

    /// The caller accesses memory through each pointer that it has been left.
    fn follow_pointers(&mut self) -> Step<Option<Finding>> {
        let mut seen = FxHashSet::default();
        while let Some((ours, theirs)) = self.pending.pop() {
            let Some((own, other)) = ours.object().zip(theirs.object()) else { continue };
            let (rights, left) = (self.source.rights(&ours), self.target.rights(&theirs));
            let is_hidden = self.scenario().is_hidden_object(own);
            let object = self.source.object(own)?;
            let is_memory = !matches!(object.kind, Kind::Function | Kind::Device);
            let Some(start) =
                object.offset_of(ours.address(), 1).filter(|_| object.is_alive && is_memory && rights.read_provenance)
            else {
                continue;
            };
            let (is_constant, size) = (object.kind == Kind::Constant, object.size);
            if !left.read_provenance || (rights.provenance && !is_constant && !left.provenance) {
                self.target.note_lost_rights(&theirs);
                return finding(
                    Mismatch::UndefinedBehaviour,
                    "the caller uses a pointer whose provenance may not be captured",
                );
            }
            let is_compared_already = own == other && !is_constant && matches!(own, ObjectId::Shared(_));
            if is_hidden || is_compared_already || !seen.insert((ours.address(), theirs.address())) {
                continue;
            }
            let first = if is_constant { start } else { start.saturating_sub(MOST_READ) };
            for offset in first..size.min(start + MOST_READ) {
                let address = theirs.address().wrapping_add(offset).wrapping_sub(start);
                let byte = self.source.peek(own, offset)?;
                let found = self.on(|target| {
                    let object = target.object(other)?;
                    object
                        .offset_of(address, 1)
                        .filter(|_| object.is_alive)
                        .map(|offset| target.peek(other, offset))
                        .transpose()
                })?;
                let agrees = match found {
                    Some(found) => self.byte_agrees(&byte, &found)?,
                    None => matches!(byte, Byte::Poison | Byte::UNDEF),
                };
                if !agrees {
                    return finding(Mismatch::Memory, "the caller finds other bytes through a pointer that it is left");
                }
            }
        }
        Ok(None)
    }

    /// LangRef "Memory Model": a store that the source does not make may race with another thread, or meet read-only memory.
    fn find_new_store(&mut self) -> Step<Option<Finding>> {
        for id in self.visible_objects() {
            if !self.source.can_other_threads_reach(id)? || !self.source.object(id)?.is_alive {
                continue;
            }
            let written = self.on(|target| target.object(id).map(|it| it.written()))?;
            let ours = self.source.object(id)?;
            if let Some(offset) = written.into_iter().find(|offset| ours.written_at(*offset) == 0) {
                let object = self.scenario().describe_object(id);
                return finding(
                    Mismatch::Memory,
                    format!("only the target writes byte {offset} of {object}, which another thread may be using"),
                );
            }
        }
        Ok(None)
    }

    /// LangRef "tbaa" and "load": types and invariance bind the caller too, which writes what it passed.
    fn write_from_caller(&mut self) -> Step<Option<Finding>> {
        for id in self.visible_objects() {
            self.on(|target| target.object(id).map(drop))?;
            let (ours, theirs) = (self.source.object(id)?, self.target.object(id)?);
            if !matches!(ours.kind, Kind::Caller | Kind::Variable { .. }) {
                continue;
            }
            let broken =
                |(offset, cell): (&u64, &Cell)| Some((*offset, cell.forbids_write_allowed_by(ours.cells.get(offset))?));
            if let Some((offset, kind)) = theirs.cells.iter().filter_map(broken).min() {
                self.target.note_violation(kind);
                let object = self.scenario().describe_object(id);
                let why =
                    format!("the caller also writes byte {offset} of {object}, which the target's metadata forbids");
                return finding(Mismatch::UndefinedBehaviour, why);
            }
        }
        Ok(None)
    }

    /// LangRef "fence": a fence also orders the caller's monotonic accesses, before the call and after it.
    fn rely_on_fences(&mut self) -> Step<Option<Finding>> {
        let (ours, theirs) = (&self.source.threads, &self.target.threads);
        if ours.has_acquire_fence && !theirs.has_acquire_fence {
            finding(Mismatch::Memory, "only the source has a fence that makes the caller's earlier load acquire")
        } else if ours.last_release_fence > 0 && theirs.last_release_fence == 0 {
            finding(Mismatch::Memory, "only the source has a fence that makes the caller's later store release")
        } else {
            Ok(None)
        }
    }

    /// A caller that has seen a flag's value with a monotonic load may count on the function to acquire it, since a later
    /// load reads no older value. So it does not matter whether the function uses what it loads.
    fn rely_on_acquiring_loads(&mut self) -> Step<Option<Finding>> {
        let (ours, theirs) = (&self.source.threads, &self.target.threads);
        let is_lost = |flag: &Place| !theirs.acquired.iter().any(|other| other.overlaps(*flag));
        if !theirs.has_acquire_fence && ours.acquired.iter().any(is_lost) {
            return finding(
                Mismatch::Memory,
                "only the source acquires a flag that the caller has seen another thread set",
            );
        }
        Ok(None)
    }

    /// Whether the source writes a byte at its last, with a well-defined value that was not there at entry.
    fn is_news(&mut self, object: ObjectId, offset: u64) -> Step<bool> {
        let is_exclusive = self.source.object(object)?.cells.get(&offset).is_none_or(|cell| cell.is_exclusive);
        let (ObjectId::Shared(index), false) = (object, is_exclusive) else { return Ok(false) };
        let now = self.source.peek(object, offset)?;
        let before = Byte::Unknown(crate::memory::Blob::Object(index), offset);
        let values = (self.source.byte_as_bits(&now), self.source.byte_as_bits(&before));
        Ok(matches!(values, (Some((now, 0)), Some((before, 0))) if now != before)
            && self.source.can_other_threads_reach(object)?)
    }

    /// An observer that acquires a flag's new value must then see all that was written before its release.
    fn observe_from_other_thread(&mut self) -> Step<Option<Finding>> {
        let publications = self.source.threads.publications.clone();
        for (flag, released) in &publications {
            let is_only_write = publications.iter().filter(|(other, _)| other.overlaps(*flag)).count() == 1
                && self.source.object(flag.object)?.cells.get(&flag.offset).is_some_and(|cell| cell.writes == 1);
            let theirs = self.target.threads.publications.iter().filter(|(other, _)| other.is(*flag));
            let Some(also_released) = theirs.map(|(_, time)| *time).max() else { continue };
            // The caller's writes came before the call.
            let misses_callers_writes = *released > 0 && also_released == 0;
            if is_only_write
                && self.is_news(flag.object, flag.offset)?
                && (misses_callers_writes || self.finds_late_write(*flag, *released, also_released)?)
            {
                return finding(
                    Mismatch::Memory,
                    "a thread that acquires what the target stored may miss an earlier write",
                );
            }
        }
        Ok(None)
    }

    fn finds_late_write(&mut self, flag: Place, released: u64, also_released: u64) -> Step<bool> {
        for object in self.visible_objects() {
            for offset in self.source.object(object)?.written() {
                let is_released = self.source.object(object)?.written_at(offset) < released;
                let is_late =
                    self.on(|target| target.object(object).map(|it| it.written_at(offset) > also_released))?;
                let is_flag = flag.overlaps(Place { object, offset, size: 1 });
                let has_one_write = self.on(|target| {
                    target.object(object).map(|it| it.cells.get(&offset).is_some_and(|cell| cell.writes == 1))
                })?;
                if is_released && is_late && has_one_write && !is_flag && self.is_news(object, offset)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
