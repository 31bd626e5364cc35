//! The footprint of a call to an unknown function: the memory that it sees, writes, frees and lets escape.
//!
//! A footprint only may be accessed. So it gives the source no undefined behaviour, and licenses no store.

use super::Site;
use super::behaviour::{Behaviour, Effects, Passed, Treatment};
use super::promises;
use crate::Unknown;
use crate::attr::Capture;
use crate::exec::{Exec, View};
use crate::library;
use crate::memory;
use crate::memory::{
    BLOCK_BITS, FOREIGN, HANDLE_BITS, INTEGER, Location, ObjectId, ObjectKind, Release, STATIC_BLOCKS,
};
use crate::value::Lane;
use crate::world::World;
use llrefine_ir::{Attribute, Op};
use llrefine_term::Term;

const FLAG_BITS: u32 = 24;

/// Whether the call with this handle has any of `flags`. The subject is 0 for the call, and else names a pointer.
pub(super) fn has_flags(w: &mut World, handle: Term, subject: usize, flags: u64) -> Term {
    if flags == 0 {
        return Term::FALSE;
    }
    let subject = w.t.int(HANDLE_BITS, subject as u64);
    let behaviour = w.input(Unknown::Behaviour, &[handle, subject], FLAG_BITS, 0);
    let mask = w.t.int(FLAG_BITS, flags);
    let shown = w.t.and(behaviour, mask);
    w.nonzero(shown)
}

pub(super) fn behaves(w: &mut World, handle: Term, behaviour: Behaviour) -> Term {
    has_flags(w, handle, 0, behaviour.bits())
}

pub(super) fn treats(w: &mut World, handle: Term, passed: &Passed, treatment: Treatment) -> Term {
    has_flags(w, handle, passed.position + 1, treatment.bits())
}

/// Whether an effect takes place. Unless effects are weighed, all do that the attributes allow.
fn happens(w: &mut World, handle: Term, effects: &Effects, behaviour: Behaviour) -> Term {
    let allowed = effects.may(behaviour);
    if allowed && w.precision.weigh_effects {
        behaves(w, handle, behaviour - effects.forbidden)
    } else {
        w.t.bool(allowed)
    }
}

fn happens_to(w: &mut World, handle: Term, passed: &Passed, treatment: Treatment) -> Term {
    let allowed = passed.may(treatment);
    if allowed && w.precision.weigh_effects {
        treats(w, handle, passed, treatment - passed.forbidden)
    } else {
        w.t.bool(allowed)
    }
}

fn is_foreign(w: &World, pointer: Lane) -> bool {
    w.sets.contains(pointer.targets, FOREIGN) || w.sets.contains(pointer.targets, INTEGER)
}

pub(crate) fn errno_block(w: &mut World) -> Term {
    let errno = w.input(Unknown::Errno, &[], BLOCK_BITS - 1, STATIC_BLOCKS - 1);
    w.t.zext(errno, BLOCK_BITS)
}

/// What the callee may read or write. What it may write is included, since it may as well leave it as it is.
pub(crate) fn call_view<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, effects: &Effects<'a>) -> Option<View> {
    let can_tell = effects.may(Behaviour::ACCESSES | Behaviour::WRITES_STATE)
        || effects.writes_arguments()
        || site.inst.result.is_some();
    for passed in &effects.passed {
        for id in memory::objects_of(x.w, passed.pointer.targets) {
            let Some(state) = x.state.memory.object(id) else { continue };
            memory::show(x.w, id);
            // The callee may find pointers there, and use, return or keep them.
            let finds = can_tell && passed.may(Treatment::ACCESSES | Treatment::keeps(Capture::PROVENANCE));
            memory::escape_held(x, state.holds, Some(id), x.w.t.bool(finds));
        }
    }
    let mut view = x.public_view();
    if !effects.may(Behaviour::ACCESSES) {
        (view.everything, view.objects) = (Term::FALSE, Vec::new());
        view.blocks.extend(effects.may(Behaviour::READS_ERRNO | Behaviour::WRITES_ERRNO).then(|| errno_block(x.w)));
    }
    let used: Vec<&Passed> =
        effects.passed.iter().filter(|passed| passed.may(Treatment::ACCESSES | Treatment::FREES)).collect();
    view.reads_escaped = effects.may(Behaviour::READS);
    view.readable = used.iter().filter(|it| it.may(Treatment::READS)).map(|it| it.pointer.block).collect();
    for passed in &used {
        if is_foreign(x.w, passed.pointer) && view.everything == Term::FALSE {
            view.blocks.push(passed.pointer.block);
        }
        add_objects(x, &mut view.objects, passed.pointer, Term::TRUE);
    }
    for passed in used.iter().filter(|passed| !passed.initialised.is_empty()) {
        hide_initialised(x, site, effects, passed, &used, &mut view);
    }
    (view.everything != Term::FALSE || !view.blocks.is_empty() || !view.objects.is_empty()).then_some(view)
}

pub(super) fn add_objects(x: &mut Exec, objects: &mut Vec<(ObjectId, Term)>, pointer: Lane, condition: Term) {
    for id in memory::objects_of(x.w, pointer.targets).into_iter().filter(|id| x.state.memory.object(*id).is_some()) {
        let here = memory::points_into(x.w, pointer, id);
        let here = x.w.t.and(here, condition);
        match objects.iter_mut().find(|known| known.0 == id) {
            Some(known) => known.1 = x.w.t.or(known.1, here),
            None => objects.push((id, here)),
        }
    }
}

/// LangRef "initializes": the old bytes are dead, unless the callee can reach them another way, or they are
/// still there to be seen when it unwinds.
fn hide_initialised<'a>(
    x: &mut Exec<'a, '_>,
    site: Site<'a>,
    effects: &Effects,
    passed: &Passed,
    used: &[&Passed],
    view: &mut View,
) {
    let memory = x.state.memory.clone();
    let lands =
        x.frames.iter().filter_map(|frame| frame.call).chain([site.inst]).any(|it| matches!(it.op, Op::Invoke(_)));
    let reaches_escaped = effects.may(Behaviour::ACCESSES);
    let dead_on_unwind =
        site.has(Attribute::NoUnwind) || site.argument_attrs(passed.position).has(Attribute::DeadOnUnwind);
    let mut visible = memory::for_block(x.w, passed.pointer, |w, object| {
        let on_stack = object.is_some_and(|id| memory::object(w, id).kind == ObjectKind::Stack);
        let escaped = object.and_then(|id| memory.object(id)).map_or(Term::TRUE, |state| state.escaped);
        if !dead_on_unwind && (lands || !on_stack) { Term::TRUE } else { w.t.and(escaped, w.t.bool(reaches_escaped)) }
    });
    for other in used.iter().filter(|other| other.position != passed.position) {
        let shared = x.w.t.eq(other.pointer.block, passed.pointer.block);
        visible = x.w.t.or(visible, shared);
    }
    for (low, high) in &passed.initialised {
        let address = memory::address(x.w, passed.pointer);
        let at = Location { block: passed.pointer.block, address: x.w.plus(address, *low as u64) };
        let [length, nothing] = [high.wrapping_sub(*low) as u64, 0].map(|length| x.w.t.int(x.w.address_bits, length));
        view.hidden.push((at, x.w.t.ite(visible, nothing, length)));
    }
}

/// The call has happened: its promises are kept or broken, and memory is as it left it.
pub(crate) fn take_effect<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, effects: &Effects<'a>, handle: Term) {
    promises::check_promises(x, site, effects, handle);
    let (before, writable) = (x.state.memory.shared, x.state.memory.writable());
    take_captures(x, effects, handle);
    let everything = happens(x.w, handle, effects, Behaviour::WRITES);
    let locals = happens(x.w, handle, effects, Behaviour::WRITES | Behaviour::WRITES_LOCALS);
    let mut objects: Vec<(ObjectId, Term)> = writable.iter().map(|(id, may)| (*id, x.w.t.and(*may, locals))).collect();
    let mut blocks = Vec::new();
    for passed in &effects.passed {
        let writes = happens_to(x.w, handle, passed, Treatment::WRITES);
        let writes = if passed.initialised.is_empty() { writes } else { x.w.t.bool(passed.may(Treatment::WRITES)) };
        approximate_powerless(x.w, passed.pointer, writes);
        add_objects(x, &mut objects, passed.pointer, writes);
        if is_foreign(x.w, passed.pointer) && writes != Term::FALSE {
            blocks.push((passed.pointer.block, writes));
        }
    }
    if effects.may(Behaviour::WRITES_ERRNO) && everything != Term::TRUE {
        blocks.push((errno_block(x.w), happens(x.w, handle, effects, Behaviour::WRITES_ERRNO)));
    }
    x.clobber(handle, everything, &blocks, &objects);
    lose_dead_memory(x, site, effects, handle);
    take_frees(x, site, effects, handle, writable);
    let changes_state = happens(x.w, handle, effects, Behaviour::WRITES_STATE);
    x.state.hidden = x.w.t.ite(changes_state, handle, x.state.hidden);
    promises::record_footprint(x, site, effects, handle, [before, x.state.memory.shared]);
}

/// LangRef "captures": the callee keeps no more than it may. What only its result captures does not escape,
/// unless that is a number.
pub(super) fn take_captures<'a>(x: &mut Exec<'a, '_>, effects: &Effects<'a>, handle: Term) {
    for passed in &effects.passed {
        let [readable, writable] = [Capture::PROVENANCE, Capture::WRITE].map(|parts| {
            let returned = if effects.returns_numbers { Treatment::returns(parts) } else { Treatment::empty() };
            happens_to(x.w, handle, passed, Treatment::keeps(parts) | returned)
        });
        memory::escape_partly(x, passed.pointer, readable, writable);
        let writes = effects.may(Behaviour::WRITES | Behaviour::WRITES_STATE) || effects.writes_arguments();
        if effects.returns_numbers && !writes {
            x.promises.in_numbers.extend(memory::objects_of(x.w, passed.pointer.targets));
        }
        let keeps_address = passed.may(Treatment::keeps(Capture::ADDRESS) | Treatment::returns(Capture::ADDRESS));
        if keeps_address && !memory::objects_of(x.w, passed.pointer.targets).is_empty() {
            memory::side(x.w).addressed.push(passed.pointer);
        }
    }
}

/// The objects that the result may point into.
pub(super) fn returnable<'a>(x: &mut Exec<'a, '_>, effects: &Effects<'a>, handle: Term) -> Vec<(ObjectId, Term)> {
    let mut objects = x.state.memory.escaped().to_vec();
    for passed in &effects.passed {
        let returns = happens_to(x.w, handle, passed, Treatment::returns(Capture::PROVENANCE));
        if returns != Term::FALSE {
            add_objects(x, &mut objects, passed.pointer, returns);
        }
    }
    objects
}

/// LangRef "nofree", "nosync": a callee that frees nothing itself may still have another thread do it.
fn take_frees<'a>(
    x: &mut Exec<'a, '_>,
    site: Site<'a>,
    effects: &Effects<'a>,
    handle: Term,
    writable: Vec<(ObjectId, Term)>,
) {
    let mut frees = happens(x.w, handle, effects, Behaviour::FREES);
    let frees_locals = happens(x.w, handle, effects, Behaviour::FREES | Behaviour::FREES_LOCALS);
    if crate::attr::may_own_unknown_blocks(x) && x.callers().any(|function| function.attrs.has(Attribute::NoFree)) {
        // What an earlier callee allocated is not told from the caller's blocks, and `nofree` lets it be freed.
        let only_own = x.w.and_not(frees_locals, frees);
        x.w.approximate_if(only_own, "it is not known whether an earlier callee has allocated a block");
        frees = frees_locals;
    }
    let synchronises = match effects.may(Behaviour::WRITES) {
        true => happens(x.w, handle, effects, Behaviour::SYNCHRONISES),
        false => Term::FALSE,
    };
    x.state.synchronised = x.w.t.ite(synchronises, handle, x.state.synchronised);
    let reaches_all = effects.may(Behaviour::WRITES | Behaviour::WRITES_INACCESSIBLE);
    if reaches_all {
        let frees_any = x.w.t.or(frees, synchronises);
        x.may_free_blocks(handle, frees_any, effects.may(Behaviour::ACCESSES));
        let frees_escaped = x.w.t.or(frees_locals, synchronises);
        x.may_free_objects(handle, frees_escaped, &writable);
        if x.callers().any(|function| Behaviour::ruled_out_in(function).contains(Behaviour::WRITES)) {
            x.w.approximate_if(
                frees_any,
                "what a callee may free, in a function that writes only its arguments, is not modelled",
            );
        }
        approximate_freeing_dereferenceable(x.w, site, effects, handle, synchronises);
    }
    for passed in effects.passed.iter().filter(|passed| passed.may(Treatment::FREES)) {
        approximate_powerless(x.w, passed.pointer, frees);
        let mut objects = Vec::new();
        add_objects(x, &mut objects, passed.pointer, Term::TRUE);
        x.may_free_objects(handle, frees_locals, &objects);
        if !reaches_all && is_foreign(x.w, passed.pointer) {
            let (block, this) =
                (passed.pointer.block, x.w.input(Unknown::Frees, &[handle, passed.pointer.block], 1, 0));
            let (freed, epoch) = (
                x.w.t.and(frees, this),
                x.w.input(Unknown::AfterFreeing, &[x.state.memory.epoch, block], HANDLE_BITS, 1),
            );
            x.release(freed, Release::Block(block), epoch);
        }
    }
}

/// LLVM takes a `dereferenceable` argument to last as long as the call, so no counterexample may have another thread
/// free it meanwhile.
fn approximate_freeing_dereferenceable<'a>(
    w: &mut World,
    site: Site<'a>,
    effects: &Effects<'a>,
    handle: Term,
    synchronises: Term,
) {
    for passed in &effects.passed {
        if w.precision.expand && site.argument_attrs(passed.position).has(Attribute::Dereferenceable) {
            let frees = w.input(Unknown::Frees, &[handle, passed.pointer.block], 1, 0);
            let freed = w.t.and(synchronises, frees);
            w.approximate_if(freed, "it needs another thread to free a `dereferenceable` argument during the call");
        }
    }
}

/// LangRef "dead_on_return", "dead_on_unwind": what the callee wrote is poison. Unknown contents cover that already,
/// so it is spelled out only where the sides may promise different things.
fn lose_dead_memory<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, effects: &Effects<'a>, handle: Term) {
    for passed in effects.passed.iter().filter(|passed| passed.may(Treatment::WRITES)) {
        let attrs = site.argument_attrs(passed.position);
        let on_unwind = attrs.has(Attribute::DeadOnUnwind) && !site.has(Attribute::NoUnwind);
        let is_marked = attrs.has(Attribute::DeadOnReturn) || on_unwind;
        if !is_marked || x.frames.len() == 1 && !library::usage(x).may_promise_otherwise(site.name()) {
            continue;
        }
        let is_dead =
            if attrs.has(Attribute::DeadOnReturn) { Term::TRUE } else { x.w.input(Unknown::Unwinds, &[handle], 1, 0) };
        let fills = treats(x.w, handle, passed, Treatment::FILLS);
        let (lost, poison, mut objects) = (x.w.t.and(is_dead, fills), memory::poisoned_mem(x.w), Vec::new());
        add_objects(x, &mut objects, passed.pointer, lost);
        let blocks = Vec::from_iter(is_foreign(x.w, passed.pointer).then_some((passed.pointer.block, lost)));
        x.overwrite_blocks(poison, Term::FALSE, &blocks, &objects);
    }
}

/// The target may pass a pointer that reaches more than the source's, but the callee cannot make use of that.
fn approximate_powerless(w: &mut World, pointer: Lane, uses: Term) {
    if w.is_source() && w.precision.expand {
        let reaches_nothing = w.equals(pointer.block, 0);
        let powerless = w.t.or(reaches_nothing, pointer.poison);
        let misused = w.t.and(powerless, uses);
        w.approximate_if(misused, "it needs a call to write or free through a pointer that can access nothing");
    }
}
