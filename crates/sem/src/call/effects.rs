//! The footprint of a call to an unknown function: the memory that it sees, writes, frees and lets escape.
//!
//! A footprint only may be accessed. So it gives the source no undefined behaviour, and licenses no store.

use super::Site;
use super::behaviour::{Behaviour, Effects, Passed, Treatment};
use crate::attr::Capture;
use crate::exec::{Exec, View};
use crate::memory::{
    BLOCK_BITS, FOREIGN, HANDLE_BITS, INTEGER, Location, ObjectId, ObjectKind, Release, STATIC_BLOCKS,
};
use crate::value::Lane;
use llrefine_ir::{Attribute, Op};
use llrefine_term::Term;

const FLAG_BITS: u32 = 16;

impl<'a> Exec<'a, '_> {
    /// Whether the call with this handle has any of `flags`. The subject is 0 for the call, and else names a pointer.
    pub(super) fn has_flags(&mut self, handle: Term, subject: usize, flags: u64) -> Term {
        if flags == 0 {
            return Term::FALSE;
        }
        let subject = self.w.t.int(HANDLE_BITS, subject as u64);
        let behaviour = self.w.input("behaviour", &[handle, subject], FLAG_BITS, 0);
        let mask = self.w.t.int(FLAG_BITS, flags);
        let shown = self.w.t.and(behaviour, mask);
        self.w.nonzero(shown)
    }

    pub(super) fn behaves(&mut self, handle: Term, behaviour: Behaviour) -> Term {
        self.has_flags(handle, 0, behaviour.bits())
    }

    pub(super) fn treats(&mut self, handle: Term, passed: &Passed, treatment: Treatment) -> Term {
        self.has_flags(handle, passed.position + 1, treatment.bits())
    }

    /// Whether an effect takes place. Unless effects are weighed, all do that the attributes allow.
    fn happens(&mut self, handle: Term, effects: &Effects, behaviour: Behaviour) -> Term {
        let allowed = effects.may(behaviour);
        if allowed && self.w.precision.weigh_effects {
            self.behaves(handle, behaviour - effects.forbidden)
        } else {
            self.w.t.bool(allowed)
        }
    }

    fn happens_to(&mut self, handle: Term, passed: &Passed, treatment: Treatment) -> Term {
        let allowed = passed.may(treatment);
        if allowed && self.w.precision.weigh_effects {
            self.treats(handle, passed, treatment - passed.forbidden)
        } else {
            self.w.t.bool(allowed)
        }
    }

    fn is_foreign(&self, pointer: Lane) -> bool {
        self.w.sets.contains(pointer.targets, FOREIGN) || self.w.sets.contains(pointer.targets, INTEGER)
    }

    pub(crate) fn errno_block(&mut self) -> Term {
        let errno = self.w.input("errno", &[], BLOCK_BITS - 1, STATIC_BLOCKS - 1);
        self.w.t.zext(errno, BLOCK_BITS)
    }

    /// What the callee may read or write. What it may write is included, since it may as well leave it as it is.
    pub(crate) fn call_view(&mut self, site: Site<'a>, effects: &Effects<'a>) -> Option<View> {
        let can_tell = effects.may(Behaviour::ACCESSES | Behaviour::WRITES_STATE)
            || effects.writes_arguments()
            || site.inst.result.is_some();
        for passed in &effects.passed {
            for id in self.w.objects_of(passed.pointer.targets) {
                let Some(state) = self.state.memory.object(id) else { continue };
                self.show(id);
                // The callee may find pointers there, and use, return or keep them.
                let finds = can_tell && passed.may(Treatment::ACCESSES | Treatment::keeps(Capture::PROVENANCE));
                self.escape_held(state.holds, Some(id), self.w.t.bool(finds));
            }
        }
        let mut view = self.public_view();
        if !effects.may(Behaviour::ACCESSES) {
            (view.everything, view.objects) = (Term::FALSE, Vec::new());
            view.blocks
                .extend(effects.may(Behaviour::READS_ERRNO | Behaviour::WRITES_ERRNO).then(|| self.errno_block()));
        }
        let used: Vec<&Passed> =
            effects.passed.iter().filter(|passed| passed.may(Treatment::ACCESSES | Treatment::FREES)).collect();
        for passed in &used {
            if self.is_foreign(passed.pointer) && view.everything == Term::FALSE {
                view.blocks.push(passed.pointer.block);
            }
            self.add_objects(&mut view.objects, passed.pointer, Term::TRUE);
        }
        for passed in used.iter().filter(|passed| !passed.initialised.is_empty()) {
            self.hide_initialised(site, effects, passed, &used, &mut view);
        }
        (view.everything != Term::FALSE || !view.blocks.is_empty() || !view.objects.is_empty()).then_some(view)
    }

    pub(super) fn add_objects(&mut self, objects: &mut Vec<(ObjectId, Term)>, pointer: Lane, condition: Term) {
        for id in self.w.objects_of(pointer.targets).into_iter().filter(|id| self.state.memory.object(*id).is_some()) {
            let here = self.w.points_into(pointer, id);
            let here = self.w.t.and(here, condition);
            match objects.iter_mut().find(|known| known.0 == id) {
                Some(known) => known.1 = self.w.t.or(known.1, here),
                None => objects.push((id, here)),
            }
        }
    }

    /// LangRef "initializes": the old bytes are dead, unless the callee can reach them another way, or they are
    /// still there to be seen when it unwinds.
    fn hide_initialised(
        &mut self,
        site: Site<'a>,
        effects: &Effects,
        passed: &Passed,
        used: &[&Passed],
        view: &mut View,
    ) {
        let memory = self.state.memory.clone();
        let (reaches_escaped, lands) = (effects.may(Behaviour::ACCESSES), matches!(site.inst.op, Op::Invoke(_)));
        let dead_on_unwind =
            site.has(Attribute::NoUnwind) || site.argument_attrs(passed.position).has(Attribute::DeadOnUnwind);
        let mut visible = self.w.for_block(passed.pointer, |w, object| {
            let on_stack = object.is_some_and(|id| w.object(id).kind == ObjectKind::Stack);
            let escaped = object.and_then(|id| memory.object(id)).map_or(Term::TRUE, |state| state.escaped);
            if !dead_on_unwind && (lands || !on_stack) {
                Term::TRUE
            } else {
                w.t.and(escaped, w.t.bool(reaches_escaped))
            }
        });
        for other in used.iter().filter(|other| other.position != passed.position) {
            let shared = self.w.t.eq(other.pointer.block, passed.pointer.block);
            visible = self.w.t.or(visible, shared);
        }
        for (low, high) in &passed.initialised {
            let address = self.w.address(passed.pointer);
            let at = Location { block: passed.pointer.block, address: self.w.plus(address, *low as u64) };
            let [length, nothing] =
                [high.wrapping_sub(*low) as u64, 0].map(|length| self.w.t.int(self.w.address_bits, length));
            view.hidden.push((at, self.w.t.ite(visible, nothing, length)));
        }
    }

    /// The call has happened: its promises are kept or broken, and memory is as it left it.
    pub(crate) fn take_effect(&mut self, site: Site<'a>, effects: &Effects<'a>, handle: Term) {
        self.check_promises(site, effects, handle);
        let (before, writable) = (self.state.memory.shared, self.state.memory.writable());
        self.take_captures(effects, handle);
        let everything = self.happens(handle, effects, Behaviour::WRITES);
        let mut objects: Vec<(ObjectId, Term)> =
            writable.iter().map(|(id, may)| (*id, self.w.t.and(*may, everything))).collect();
        let mut blocks = Vec::new();
        for passed in &effects.passed {
            let writes = self.happens_to(handle, passed, Treatment::WRITES);
            let writes =
                if passed.initialised.is_empty() { writes } else { self.w.t.bool(passed.may(Treatment::WRITES)) };
            self.doubt_powerless(passed.pointer, writes);
            self.add_objects(&mut objects, passed.pointer, writes);
            if self.is_foreign(passed.pointer) && writes != Term::FALSE {
                blocks.push((passed.pointer.block, writes));
            }
        }
        if effects.may(Behaviour::WRITES_ERRNO) && everything != Term::TRUE {
            blocks.push((self.errno_block(), self.happens(handle, effects, Behaviour::WRITES_ERRNO)));
        }
        self.clobber(handle, everything, &blocks, &objects);
        self.lose_dead_memory(site, effects, handle);
        self.take_frees(site, effects, handle, writable);
        let changes_state = self.happens(handle, effects, Behaviour::WRITES_STATE);
        self.state.hidden = self.w.t.ite(changes_state, handle, self.state.hidden);
        self.record_footprint(site, effects, handle, [before, self.state.memory.shared]);
    }

    /// LangRef "captures": the callee keeps no more than it may. What only its result captures does not escape.
    pub(super) fn take_captures(&mut self, effects: &Effects<'a>, handle: Term) {
        for passed in &effects.passed {
            let readable = self.happens_to(handle, passed, Treatment::keeps(Capture::PROVENANCE));
            let writable = self.happens_to(handle, passed, Treatment::keeps(Capture::WRITE));
            self.escape_partly(passed.pointer, readable, writable);
            let keeps_address = passed.may(Treatment::keeps(Capture::ADDRESS) | Treatment::returns(Capture::ADDRESS));
            if keeps_address && !self.w.objects_of(passed.pointer.targets).is_empty() {
                self.w.side().addressed.push(passed.pointer);
            }
        }
    }

    /// The objects that the result may point into.
    pub(super) fn returnable(&mut self, effects: &Effects<'a>, handle: Term) -> Vec<(ObjectId, Term)> {
        let mut objects = self.state.memory.escaped().to_vec();
        for passed in &effects.passed {
            let returns = self.happens_to(handle, passed, Treatment::returns(Capture::PROVENANCE));
            if returns != Term::FALSE {
                self.add_objects(&mut objects, passed.pointer, returns);
            }
        }
        objects
    }

    /// LangRef "nofree", "nosync": a callee that frees nothing itself may still have another thread do it.
    fn take_frees(&mut self, site: Site<'a>, effects: &Effects<'a>, handle: Term, writable: Vec<(ObjectId, Term)>) {
        let frees = self.happens(handle, effects, Behaviour::FREES);
        let synchronises = match effects.may(Behaviour::WRITES) {
            true => self.happens(handle, effects, Behaviour::SYNCHRONISES),
            false => Term::FALSE,
        };
        self.state.synchronised = self.w.t.ite(synchronises, handle, self.state.synchronised);
        let reaches_all = effects.may(Behaviour::WRITES | Behaviour::WRITES_INACCESSIBLE);
        if reaches_all {
            let frees_any = self.w.t.or(frees, synchronises);
            self.may_free_blocks(handle, frees_any, effects.may(Behaviour::ACCESSES));
            self.may_free_objects(handle, frees_any, &writable);
            self.doubt_freeing_dereferenceable(site, effects, handle, synchronises);
        }
        for passed in effects.passed.iter().filter(|passed| passed.may(Treatment::FREES)) {
            self.doubt_powerless(passed.pointer, frees);
            let mut objects = Vec::new();
            self.add_objects(&mut objects, passed.pointer, Term::TRUE);
            self.may_free_objects(handle, frees, &objects);
            if !reaches_all && self.is_foreign(passed.pointer) {
                let (block, this) =
                    (passed.pointer.block, self.w.input("frees", &[handle, passed.pointer.block], 1, 0));
                let (freed, epoch) = (
                    self.w.t.and(frees, this),
                    self.w.input("after freeing", &[self.state.memory.epoch, block], HANDLE_BITS, 1),
                );
                self.release(freed, Release::Block(block), epoch);
            }
        }
    }

    /// LLVM takes a `dereferenceable` argument to last as long as the call, so no counterexample may have another thread
    /// free it meanwhile.
    fn doubt_freeing_dereferenceable(
        &mut self,
        site: Site<'a>,
        effects: &Effects<'a>,
        handle: Term,
        synchronises: Term,
    ) {
        for passed in &effects.passed {
            if self.w.precision.expand && site.argument_attrs(passed.position).has(Attribute::Dereferenceable) {
                let frees = self.w.input("frees", &[handle, passed.pointer.block], 1, 0);
                let freed = self.w.t.and(synchronises, frees);
                self.w.doubt(freed, "it needs another thread to free a `dereferenceable` argument during the call");
            }
        }
    }

    /// LangRef "dead_on_return", "dead_on_unwind": what the callee wrote is poison. Unknown contents cover that already,
    /// so it is spelled out only where the sides may promise different things.
    fn lose_dead_memory(&mut self, site: Site<'a>, effects: &Effects<'a>, handle: Term) {
        for passed in effects.passed.iter().filter(|passed| passed.may(Treatment::WRITES)) {
            let attrs = site.argument_attrs(passed.position);
            let on_unwind = attrs.has(Attribute::DeadOnUnwind) && !site.has(Attribute::NoUnwind);
            let is_marked = attrs.has(Attribute::DeadOnReturn) || on_unwind;
            if !is_marked || self.frames.len() == 1 && !self.usage().differs(site.name()) {
                continue;
            }
            let is_dead =
                if attrs.has(Attribute::DeadOnReturn) { Term::TRUE } else { self.w.input("unwinds", &[handle], 1, 0) };
            let fills = self.treats(handle, passed, Treatment::FILLS);
            let (lost, poison, mut objects) = (self.w.t.and(is_dead, fills), self.w.poisoned_mem(), Vec::new());
            self.add_objects(&mut objects, passed.pointer, lost);
            let blocks = Vec::from_iter(self.is_foreign(passed.pointer).then_some((passed.pointer.block, lost)));
            self.overwrite_blocks(poison, Term::FALSE, &blocks, &objects);
        }
    }

    /// The target may pass a pointer that reaches more than the source's, but the callee cannot make use of that.
    fn doubt_powerless(&mut self, pointer: Lane, uses: Term) {
        if self.w.follows() && self.w.precision.expand {
            let reaches_nothing = self.w.equals(pointer.block, 0);
            let powerless = self.w.t.or(reaches_nothing, pointer.poison);
            let misused = self.w.t.and(powerless, uses);
            self.w.doubt(misused, "it needs a call to write or free through a pointer that can access nothing");
        }
    }
}
