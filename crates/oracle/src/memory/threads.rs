//! LangRef "Memory Model for Concurrent Operations", with four kinds of other thread.
//!
//! - A *contender* keeps adding zero, atomically, to a place that the source accesses atomically.
//! - A *publisher* writes some data and then releases a flag. This thread may see the flag's old value or its new one.
//! - A *borrower* is handed some bytes by a callee that synchronises, and writes them from then on.
//! - An *observer* acquires a flag that this thread wrote, and reads some data. It needs no running: the judge asks.

use super::access::{Access, Place};
use super::{Blob, Byte, Kind, ObjectId};
use crate::call::Frame;
use crate::machine::Machine;
use crate::stop::{Step, Stop};
use crate::value::{Scalar, Value};
use llrefine_ir::{Atomic, Attribute, Ordering};
use rustc_hash::FxHashSet;

/// The part of the environment that other threads are.
#[derive(Default)]
pub struct OtherThreads {
    pub contended: FxHashSet<(ObjectId, u64)>,
    /// The publisher's flag, and what it held before. Its new value is the one at entry.
    pub flag: Option<(Place, Blob)>,
    pub published: FxHashSet<(ObjectId, u64)>,
}

/// What one run has to do with them.
#[derive(Default)]
pub struct Threads {
    has_seen_flag: bool,
    has_acquired_flag: bool,
    pub has_acquire_fence: bool,
    /// The places that it has read with an acquiring access. The source's are those that surely synchronise.
    pub acquired: Vec<Place>,
    /// When the last fence that releases ran, or 0.
    pub last_release_fence: u64,
    pub borrowed: FxHashSet<(ObjectId, u64)>,
    /// Each atomic write, and the time up to which it releases this thread's writes.
    pub publications: Vec<(Place, u64)>,
}

fn acquires(ordering: Ordering) -> bool {
    matches!(ordering, Ordering::Acquire | Ordering::AcqRel | Ordering::SeqCst)
}

fn releases(ordering: Ordering) -> bool {
    matches!(ordering, Ordering::Release | Ordering::AcqRel | Ordering::SeqCst)
}

impl Place {
    pub fn is(self, other: Place) -> bool {
        self.object == other.object && self.offsets() == other.offsets()
    }

    pub fn overlaps(self, other: Place) -> bool {
        self.object == other.object && self.offset < other.offsets().end && other.offset < self.offsets().end
    }
}

impl Machine<'_> {
    pub fn can_other_threads_reach(&mut self, object: ObjectId) -> Step<bool> {
        let is_hidden = self.scenario.is_hidden_object(object);
        Ok(!is_hidden && matches!(self.object(object)?.kind, Kind::Caller | Kind::Variable { is_thread_local: false }))
    }

    /// LangRef "nosync".
    pub fn synchronize(&mut self) -> Step<()> {
        if self.frames.iter().any(|frame| frame.promises.has(Attribute::NoSync)) {
            return Err(self.violation(Attribute::NoSync, "a `nosync` function synchronises with another thread"));
        }
        Ok(())
    }

    fn order(&mut self, ordering: Ordering, surely_synchronizes: bool) -> Step<()> {
        self.progress += 1;
        if ordering == Ordering::SeqCst {
            self.unjudged.push(("the total order of `seq_cst`", 0));
        }
        let is_ordered = acquires(ordering) || releases(ordering);
        if is_ordered && (surely_synchronizes || self.is_source()) { self.synchronize() } else { Ok(()) }
    }

    /// Gives a monotonic load the ordering that it turned out to have.
    pub(super) fn order_after_load(
        &mut self,
        pointer: &Scalar,
        ordering: Option<Ordering>,
        access: &Access,
    ) -> Step<()> {
        let (Some(ordering), Some(object)) = (ordering, self.object_of(pointer)) else { return Ok(()) };
        let is_shared = access.is_between_threads && self.can_other_threads_reach(object)?;
        let is_flag = self.scenario.threads.flag.is_some_and(|(flag, _)| flag.object == object);
        if is_flag && acquires(ordering) {
            self.perhaps_undefined("`cmpxchg` near a flag that another thread writes")?;
            self.threads.has_acquired_flag |= self.threads.has_seen_flag;
        }
        if !self.is_source() && acquires(ordering) {
            let size = self.object(object)?.size;
            self.threads.acquired.push(Place { object, offset: 0, size });
        }
        self.order(ordering, is_shared)
    }

    pub fn fence(&mut self, atomic: &Atomic) -> Step<Value> {
        if self.frames.iter().any(|frame| frame.effects.is_some()) {
            self.perhaps_undefined("a fence under `memory(...)`")?;
        }
        self.order(atomic.ordering, false)?;
        if self.is_between_threads(atomic) {
            self.threads.has_acquire_fence |= acquires(atomic.ordering);
            self.threads.has_acquired_flag |= acquires(atomic.ordering) && self.threads.has_seen_flag;
            if releases(atomic.ordering) {
                self.threads.last_release_fence = self.tick();
            }
        } else {
            self.unjudged.push(("a fence that only a signal handler can tell", atomic.ordering as u64));
        }
        Ok(Value::new())
    }

    /// LangRef "syncscope": whom a scope of the target machine's takes in is not known.
    pub fn is_between_threads(&self, atomic: &Atomic) -> bool {
        atomic.scope.as_ref().is_none_or(|scope| !self.is_source() && &**scope != "singlethread")
    }

    /// The first run decides which other threads there are, so that its own accesses are likely to be free of races.
    fn invite_threads(&mut self, pointer: &Scalar, place: Place, access: &Access, is_write: bool) -> Step<()> {
        let is_wanted = self.scenario.is_first_run && (access.is_between_threads || self.threads.has_acquired_flag);
        if !is_wanted || !self.can_other_threads_reach(place.object)? || !self.noalias_loans(pointer).is_empty() {
            return Ok(());
        }
        let cells = &self.object(place.object)?.cells;
        if place.offsets().any(|offset| cells.contains_key(&offset)) {
            return Ok(());
        }
        let bytes = place.offsets().map(|offset| (place.object, offset));
        if !access.is_between_threads {
            self.scenario.threads.published.extend(bytes);
        } else if self.scenario.one_in(2) {
            self.scenario.threads.contended.extend(bytes);
            let can_publish =
                !is_write && access.ordering != Some(Ordering::Unordered) && self.scenario.threads.flag.is_none();
            if can_publish && self.scenario.one_in(2) {
                self.scenario.threads.flag = Some((place, self.scenario.new_blob()));
            }
        }
        Ok(())
    }

    /// The offsets at which an access races with another thread's write.
    fn races(&mut self, pointer: &Scalar, place: Place, access: &Access, is_write: bool) -> Step<Vec<u64>> {
        self.invite_threads(pointer, place, access, is_write)?;
        if let Some(ordering) = access.ordering {
            let is_shared = access.is_between_threads && self.can_other_threads_reach(place.object)?;
            self.order(ordering, is_shared)?;
        }
        let (others, mut racing) = (&self.scenario.threads, Vec::new());
        if others.contended.is_empty() && self.threads.borrowed.is_empty() {
            return Ok(racing);
        }
        let mut is_modified_elsewhere = false;
        for offset in place.offsets() {
            let at = &(place.object, offset);
            let (is_contended, is_published) = (others.contended.contains(at), others.published.contains(at));
            let is_borrowed = self.threads.borrowed.contains(at);
            is_modified_elsewhere |= is_contended || is_published || is_borrowed;
            if is_borrowed
                || (is_contended && !access.is_between_threads)
                || (is_published && !self.threads.has_acquired_flag)
            {
                racing.push(offset);
            }
        }
        if is_modified_elsewhere && !self.noalias_loans(pointer).is_empty() {
            return Err(
                self.violation(Attribute::NoAlias, "another thread modifies what a `noalias` argument points to")
            );
        } else if is_modified_elsewhere && access.tags.as_ref().is_some_and(|tags| tags.invariant.is_some()) {
            self.perhaps_undefined("another thread modifies memory that is said to be invariant")?;
        }
        Ok(racing)
    }

    /// An acquiring read synchronises with a release that came before the call, unless the run has been at its bytes
    /// already, or has promised something of them.
    fn note_acquisition(&mut self, pointer: &Scalar, place: Place, access: &Access) -> Step<()> {
        let cells = &self.object(place.object)?.cells;
        let is_first = !place.offsets().any(|offset| cells.contains_key(&offset));
        let is_restricted = |frame: &Frame| frame.effects.is_some() || frame.tags.is_some();
        let is_free = pointer.loans().is_empty() && access.tags.is_none() && !self.frames.iter().any(is_restricted);
        if !self.is_source() || (is_first && is_free && self.can_other_threads_reach(place.object)?) {
            self.threads.acquired.push(place);
        }
        Ok(())
    }

    /// The bytes that a read does not take from this thread's view of memory.
    pub(super) fn read_among_threads(
        &mut self,
        pointer: &Scalar,
        place: Place,
        access: &Access,
    ) -> Step<Vec<(u64, Byte)>> {
        if access.is_between_threads && access.ordering.is_some_and(acquires) {
            self.note_acquisition(pointer, place, access)?;
        }
        let racing = self.races(pointer, place, access, false)?;
        if let Some((flag, old)) =
            self.scenario.threads.flag.filter(|(flag, _)| flag.overlaps(place) && racing.is_empty())
        {
            if !flag.is(place) {
                return Err(Stop::Unsure("atomic accesses of mixed sizes"));
            } else if !self.threads.has_seen_flag && self.choose(2) == 1 {
                return Ok(place
                    .offsets()
                    .zip(0..)
                    .map(|(offset, index)| (offset, Byte::Unknown(old, index)))
                    .collect());
            }
            // A value that an unordered load has seen binds no later load.
            self.threads.has_seen_flag |= access.ordering != Some(Ordering::Unordered);
            self.threads.has_acquired_flag |= access.ordering.is_some_and(acquires);
        }
        Ok(racing.into_iter().map(|offset| (offset, Byte::UNDEF)).collect())
    }

    pub(super) fn write_among_threads(&mut self, pointer: &Scalar, place: Place, access: &Access) -> Step<()> {
        if !self.races(pointer, place, access, true)?.is_empty() {
            return Err(Stop::Undefined("a write races with another thread, which then acts on undef"));
        } else if !self.threads.has_seen_flag
            && self.scenario.threads.flag.is_some_and(|(flag, _)| flag.overlaps(place))
        {
            return Err(Stop::Unsure("two threads write one flag in an order that is not known"));
        }
        Ok(())
    }

    pub(super) fn note_publication(&mut self, place: Place, access: &Access) {
        let Some(ordering) = access.ordering.filter(|_| access.is_between_threads) else { return };
        let released = match ordering {
            _ if releases(ordering) => self.clock,
            Ordering::Unordered if self.is_source() => 0,
            _ => self.threads.last_release_fence,
        };
        self.threads.publications.push((place, released));
    }

    /// A callee hands bytes to a borrower, whose writes count as the callee's own.
    pub fn lend_to_thread(&mut self, pointer: &Scalar, size: u64) -> Step<()> {
        self.synchronize()?;
        let place = self.locate(pointer, size, &Access::default())?.ok_or(Stop::Unsure("a device"))?;
        if !self.rights(pointer).provenance
            || !self.can_other_threads_reach(place.object)?
            || !pointer.loans().is_empty()
        {
            return Err(Stop::Unsure("another thread is given a pointer with restrictions"));
        }
        self.write(pointer, &vec![Byte::UNDEF; size as usize], &Access::default())?;
        self.threads.borrowed.extend(place.offsets().map(|offset| (place.object, offset)));
        Ok(())
    }
}
