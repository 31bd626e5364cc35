//! How objects come within reach of unknown code.
//!
//! For a proof this is an upper bound. A counterexample is believed only where the pointer is seen to get out.

use super::blocks;
use super::storage;
use super::{ObjectId, ObjectKind, ObjectState};
use crate::exec::Exec;
use crate::value::{Lane, Set};
use crate::world::World;
use llrefine_term::Term;

/// How many of the latest stores of a pointer to one object are looked at, to see whether it is still there.
const RECALLED: usize = 4;

/// Unknown code gets a pointer, where `condition` holds.
pub(crate) fn escape(x: &mut Exec, pointer: Lane, condition: Term) {
    escape_partly(x, pointer, condition, condition);
}

/// It gets the right to read through a pointer, and perhaps to write.
pub(crate) fn escape_partly(x: &mut Exec, pointer: Lane, readable: Term, writable: Term) {
    for id in blocks::objects_of(x.w, pointer.targets) {
        let this = blocks::points_into(x.w, pointer, id);
        let (readable, writable) = (x.w.t.and(readable, this), x.w.t.and(writable, this));
        escape_object(x, id, readable, writable);
    }
}

/// Gives whether that is news.
fn escape_object(x: &mut Exec, id: ObjectId, readable: Term, writable: Term) -> bool {
    let Some(old) = x.state.memory.object(id) else { return false };
    let (escaped, writable) = (x.w.t.or(old.escaped, readable), x.w.t.or(old.writable, writable));
    if (escaped, writable) == (old.escaped, old.writable) {
        return false;
    }
    // What it holds is taken out meanwhile, since objects may hold pointers to each other.
    x.state.memory.set_object(id, Some(ObjectState { escaped, writable, holds: Set::EMPTY, ..old }));
    show(x.w, id);
    escape_held(x, old.holds, Some(id), readable);
    let holds = if escaped == Term::TRUE { Set::EMPTY } else { old.holds };
    let state = x.state.memory.object(id).map(|state| ObjectState { holds, ..state });
    x.state.memory.set_object(id, state);
    true
}

/// Unknown code reads memory that may hold pointers to these objects. `holder` is that memory, if it is one object.
pub(crate) fn escape_held(x: &mut Exec, held: Set, holder: Option<ObjectId>, condition: Term) {
    for id in blocks::objects_of(x.w, held) {
        let is_there = holder.map_or(Term::FALSE, |holder| surely_holds(x, holder, id));
        if escape_object(x, id, condition, condition) {
            let guessed = x.w.and_not(condition, is_there);
            x.w.approximate_if(guessed, "which locals escape through memory is approximated");
        }
    }
}

/// When one object is seen to hold a pointer into another. Only a counterexample needs to know.
fn surely_holds(x: &mut Exec, holder: ObjectId, id: ObjectId) -> Term {
    let stores = x.accesses.pointer_stores.iter().rev();
    let relevant =
        stores.filter(|(place, held)| x.w.sets.contains(place.targets, holder) && x.w.sets.contains(*held, id));
    let mut is_there = Term::FALSE;
    for (place, _) in relevant.take(RECALLED).copied().collect::<Vec<_>>() {
        let Ok(found) = storage::read_bytes(x, place, x.w.address_bits / 8, 1, true) else { continue };
        let parts =
            [blocks::points_into(x.w, place, holder), blocks::points_into(x.w, found, id), x.w.t.not(found.poison)];
        let this = x.w.t.all(parts);
        is_there = x.w.t.or(is_there, this);
    }
    is_there
}

pub(crate) fn show(w: &mut World, id: ObjectId) {
    if !blocks::side(w).shown.contains(&id) {
        blocks::side(w).shown.push(id);
    }
}

/// Pointers into `targets` are written to where `destination` points. `pointer` is the one, if it is not a copy.
pub(super) fn hand_over(x: &mut Exec, targets: Set, pointer: Option<Lane>, destination: Lane) {
    let mut held = blocks::objects_of(x.w, targets);
    held.retain(|id| x.state.memory.object(*id).is_some());
    if held.is_empty() {
        return;
    }
    let (held, memory) = (x.w.sets.of(&held), x.state.memory.clone());
    let public = blocks::for_block(x.w, destination, |w, object| match object {
        Some(id) if blocks::object(w, id).kind != ObjectKind::Exclusive => {
            memory.object(id).map_or(Term::TRUE, |state| state.escaped)
        }
        _ => Term::TRUE,
    });
    match pointer {
        Some(pointer) => escape(x, pointer, public),
        None => escape_held(x, held, None, public),
    }
    if pointer.is_some() && x.w.precision.expand {
        x.accesses.pointer_stores.push((destination, held));
    }
    for id in blocks::objects_of(x.w, destination.targets).into_iter().filter(|_| public != Term::TRUE) {
        if let Some(state) = x.state.memory.object(id) {
            let holds = x.w.sets.union(state.holds, held);
            x.state.memory.set_object(id, Some(ObjectState { holds, ..state }));
        }
    }
}
