//! How objects come within reach of unknown code.
//!
//! For a proof this is an upper bound. A counterexample is believed only where the pointer is seen to get out.

use super::{ObjectId, ObjectKind, ObjectState};
use crate::exec::Exec;
use crate::value::{Lane, Set};
use llrefine_term::Term;

/// How many of the latest stores of a pointer to one object are looked at, to see whether it is still there.
const RECALLED: usize = 4;

impl Exec<'_, '_> {
    /// Unknown code gets a pointer, where `condition` holds.
    pub(crate) fn escape(&mut self, pointer: Lane, condition: Term) {
        self.escape_partly(pointer, condition, condition);
    }

    /// It gets the right to read through a pointer, and perhaps to write.
    pub(crate) fn escape_partly(&mut self, pointer: Lane, readable: Term, writable: Term) {
        for id in self.w.objects_of(pointer.targets) {
            let this = self.w.points_into(pointer, id);
            let (readable, writable) = (self.w.t.and(readable, this), self.w.t.and(writable, this));
            self.escape_object(id, readable, writable);
        }
    }

    /// Gives whether that is news.
    fn escape_object(&mut self, id: ObjectId, readable: Term, writable: Term) -> bool {
        let Some(old) = self.state.memory.object(id) else { return false };
        let (escaped, writable) = (self.w.t.or(old.escaped, readable), self.w.t.or(old.writable, writable));
        if (escaped, writable) == (old.escaped, old.writable) {
            return false;
        }
        // What it holds is taken out meanwhile, since objects may hold pointers to each other.
        self.state.memory.set_object(id, Some(ObjectState { escaped, writable, holds: Set::EMPTY, ..old }));
        self.show(id);
        self.escape_held(old.holds, Some(id), readable);
        let holds = if escaped == Term::TRUE { Set::EMPTY } else { old.holds };
        let state = self.state.memory.object(id).map(|state| ObjectState { holds, ..state });
        self.state.memory.set_object(id, state);
        true
    }

    /// Unknown code reads memory that may hold pointers to these objects. `holder` is that memory, if it is one object.
    pub(crate) fn escape_held(&mut self, held: Set, holder: Option<ObjectId>, condition: Term) {
        for id in self.w.objects_of(held) {
            let is_there = holder.map_or(Term::FALSE, |holder| self.surely_holds(holder, id));
            if self.escape_object(id, condition, condition) {
                let guessed = self.w.and_not(condition, is_there);
                self.w.doubt(guessed, "which locals escape through memory is approximated");
            }
        }
    }

    /// When one object is seen to hold a pointer into another. Only a counterexample needs to know.
    fn surely_holds(&mut self, holder: ObjectId, id: ObjectId) -> Term {
        let stores = self.accesses.pointer_stores.iter().rev();
        let relevant = stores
            .filter(|(place, held)| self.w.sets.contains(place.targets, holder) && self.w.sets.contains(*held, id));
        let mut is_there = Term::FALSE;
        for (place, _) in relevant.take(RECALLED).copied().collect::<Vec<_>>() {
            let Ok(found) = self.read_bytes(place, self.w.address_bits / 8, 1, true) else { continue };
            let parts = [self.w.points_into(place, holder), self.w.points_into(found, id), self.w.t.not(found.poison)];
            let this = self.w.t.all(parts);
            is_there = self.w.t.or(is_there, this);
        }
        is_there
    }

    pub(crate) fn show(&mut self, id: ObjectId) {
        if !self.w.side().shown.contains(&id) {
            self.w.side().shown.push(id);
        }
    }

    /// Pointers into `targets` are written to where `destination` points. `pointer` is the one, if it is not a copy.
    pub(crate) fn hand_over(&mut self, targets: Set, pointer: Option<Lane>, destination: Lane) {
        let mut held = self.w.objects_of(targets);
        held.retain(|id| self.state.memory.object(*id).is_some());
        if held.is_empty() {
            return;
        }
        let (held, memory) = (self.w.sets.of(&held), self.state.memory.clone());
        let public = self.w.for_block(destination, |w, object| match object {
            Some(id) if w.object(id).kind != ObjectKind::Exclusive => {
                memory.object(id).map_or(Term::TRUE, |state| state.escaped)
            }
            _ => Term::TRUE,
        });
        match pointer {
            Some(pointer) => self.escape(pointer, public),
            None => self.escape_held(held, None, public),
        }
        if pointer.is_some() && self.w.precision.expand {
            self.accesses.pointer_stores.push((destination, held));
        }
        for id in self.w.objects_of(destination.targets).into_iter().filter(|_| public != Term::TRUE) {
            if let Some(state) = self.state.memory.object(id) {
                let holds = self.w.sets.union(state.holds, held);
                self.state.memory.set_object(id, Some(ObjectState { holds, ..state }));
            }
        }
    }
}
