//! When the target's value, memory or event fails to refine the source's. Each function gives that condition.

use crate::Unknown;
use crate::exec::{Event, EventKind, View};
use crate::memory;
use crate::memory::{Location, Mem, Memory, Query};
use crate::memory::{ObjectId, ObjectKind};
use crate::value;
use crate::value::Lane;
use crate::value::Set;
use crate::world::{Role, World};
use llrefine_term::Term;

/// The ways in which a target can go wrong, in the order in which they are told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Undefined,
    Domain,
    Poison,
    Value,
    MoreUndef,
    Memory,
}

/// One way in which two things differ.
#[derive(Clone, Debug)]
pub struct Difference {
    pub fault: Fault,
    pub condition: Term,
    /// The source's lane and the target's.
    pub lanes: Option<(Lane, Lane)>,
    /// Which argument, or where in memory.
    pub argument: Option<usize>,
    pub place: Option<Location>,
}

fn bits_differ(w: &mut World, source: Lane, target: Lane) -> Term {
    if source.free == Term::FALSE {
        return w.t.ne(source.bits, target.bits);
    }
    let differing = w.t.xor(source.bits, target.bits);
    let bound = w.and_not(differing, source.free);
    w.nonzero(bound)
}

/// Whether a pointer with a constant address reaches the owner of that address, and is not an offset from another block.
fn is_the_null_constant(w: &World, pointer: Lane) -> bool {
    let is_owner = |term: Term| w.key_of(term).is_some_and(|key| key.kind == crate::Unknown::Owner);
    let has_owner = || w.sampler.is_some() || w.t.reachable(&[pointer.block]).into_iter().any(is_owner);
    w.t.as_const(pointer.bits).is_some() && has_owner()
}

/// Whether the target's pointer may access less than the source's, at the same address.
fn provenance_differs(w: &mut World, source: Lane, target: Lane, whole: bool) -> Term {
    if w.precision.machine_target || (source.block == target.block && source.wild == target.wild) {
        return Term::FALSE;
    }
    let powerless = w.equals(source.block, 0);
    if powerless == Term::TRUE {
        return Term::FALSE;
    }
    let same = w.t.eq(source.block, target.block);
    // An integer leads back to a local only if the target has exposed that too.
    let is_exposed = w.as_role(Role::Source, |w| {
        memory::for_block(w, source, |w, object| {
            let is_hidden =
                |id| !memory::object(w, id).kind.is_constant() && !w.blocks.of(Role::Target).shown.contains(&id);
            w.t.bool(!object.is_some_and(is_hidden))
        })
    });
    let mut reaches_it = w.t.and(target.wild, is_exposed);
    let mut null = Term::FALSE;
    if whole {
        // Where null may be memory, only the constant is sure to reach the block that lies there.
        if !w.blocks.null_is_mapped || is_the_null_constant(w, target) {
            null = w.t.is_zero(source.bits);
        }
        if source.wild != Term::FALSE {
            let one = w.t.int(w.address_bits, 1);
            let inside = w.as_role(Role::Target, |w| memory::in_bounds(w, target, one));
            reaches_it = w.t.or(reaches_it, inside);
        }
    }
    let both_reach_it = w.t.and(source.wild, reaches_it);
    let fine = w.t.any([powerless, same, both_reach_it, null]);
    w.t.not(fine)
}

/// When the source would reach less by going on from the target's lane. This is stricter than refinement, which forgives
/// what only later arithmetic or a later conversion would show: an access that looked undefined would excuse the target.
pub fn reaches_less(w: &mut World, own: Lane, target: Lane) -> Term {
    if w.precision.machine_target || (own.block == target.block && own.wild == target.wild) {
        return Term::FALSE;
    }
    let (has_no_block, same_block) = (w.equals(own.block, 0), w.t.eq(own.block, target.block));
    let (is_powerless, is_tamed) = (w.and_not(has_no_block, own.wild), w.and_not(has_no_block, target.wild));
    let (free, all) = (w.free_mask(own), w.t.ones(w.t.width(own.bits)));
    let ways = [own.poison, w.t.eq(free, all), is_powerless, w.and_not(same_block, is_tamed)];
    let fine = w.t.any(ways);
    w.t.not(fine)
}

/// When the source would reach nothing through bytes that are a number in its own memory, and part of a pointer into no
/// block in the target's. A zero may become part of a null pointer, as it does where a fill is split up.
pub fn bytes_reach_less(w: &mut World, own: Lane, target: Lane) -> Term {
    if w.precision.machine_target || !w.blocks.loads_pointers || own.wild == target.wild {
        return Term::FALSE;
    }
    let tamed = w.and_not(own.wild, target.wild);
    let parts = [w.and_not(tamed, own.poison), w.equals(target.block, 0), w.nonzero(own.bits), w.t.not(own.varies)];
    w.t.all(parts)
}

/// For one reading of each lane: when the target alone is poison, and when the values differ.
pub fn reading_differs(w: &mut World, source: Lane, target: Lane, whole: bool) -> [Term; 2] {
    if source == target || source.poison == Term::TRUE {
        return [Term::FALSE; 2];
    }
    let (bits, provenance) = (bits_differ(w, source, target), provenance_differs(w, source, target, whole));
    let value = w.t.or(bits, provenance);
    [w.and_not(target.poison, source.poison), w.and_not(value, source.poison)]
}

/// Whether, for the readings that the lanes name, the target's is not one that the source allows.
pub fn lane_differs(w: &mut World, source: Lane, target: Lane) -> Term {
    let [poison, value] = reading_differs(w, source, target, true);
    w.t.or(poison, value)
}

/// The differences between two lanes that the environment reads.
fn observed(w: &mut World, source: Lane, target: Lane, whole: bool, active: Term) -> Vec<Difference> {
    let mut found = Vec::new();
    // One fixed choice of the source must serve every reading of the target, so two readings are compared.
    let twice = w.precision.expand && target.reads != Set::EMPTY && w.choices.open.iter().any(|choice| choice.fixed);
    for second in [false, true].into_iter().take(1 + usize::from(twice)) {
        let target = w.as_role(Role::Target, |w| value::observe(w, target));
        let source = w.as_role(Role::Source, |w| value::observe(w, source));
        let [poison, value] = reading_differs(w, source, target, whole);
        for (fault, condition) in
            [(Fault::Poison, poison), (if second { Fault::MoreUndef } else { Fault::Value }, value)]
        {
            let condition = w.t.and(active, condition);
            if condition != Term::FALSE {
                found.push(Difference { fault, condition, lanes: Some((source, target)), argument: None, place: None });
            }
        }
    }
    found
}

/// Compares the byte at `at` in two logs.
fn byte_differs(
    w: &mut World,
    (source, target): (Mem, Mem),
    at: Location,
    view: &View,
    active: Term,
) -> Vec<Difference> {
    let floor = w.memories.common_past(source, target);
    let query = Query { at, size: 1, align: 1, pointer: true, floor };
    let anything = view.memory.objects().map(|(id, _)| (id, Term::TRUE)).collect();
    let target = w.as_role(Role::Target, |w| memory::read(w, target, query, &anything));
    let mut source = w.as_role(Role::Source, |w| memory::read(w, source, query, &anything));
    if let Some(floor) = floor.filter(|_| w.precision.bytes && source.wild != target.wild && target.wild != Term::FALSE)
    {
        // Writing back, as a number, a byte that the source leaves alone does not cost it its provenance.
        let old = w.as_role(Role::Source, |w| memory::read(w, floor, query, &anything));
        let same = [w.t.eq(source.block, old.block), w.t.eq(source.bits, old.bits)];
        let untouched = w.t.all(same);
        source.wild = w.t.or(source.wild, untouched);
    }
    let mut found = observed(w, source, target, false, active);
    if view.is_taken_over {
        let less = bytes_reach_less(w, source, target);
        let (condition, lanes) = (w.t.and(active, less), Some((source, target)));
        let difference = Difference { fault: Fault::Memory, condition, lanes, argument: None, place: None };
        found.extend((condition != Term::FALSE).then_some(difference));
    }
    found.into_iter().map(|found| Difference { fault: Fault::Memory, place: Some(at), ..found }).collect()
}

fn places_to_compare(w: &mut World, probe: u32) -> Vec<Location> {
    match &w.sampler {
        // An odd stride meets each byte of a word in turn.
        Some(sampler) => sampler.written.iter().step_by((sampler.written.len() / 512) | 1).copied().collect(),
        None => vec![memory::probe(w, probe)],
    }
}

/// Where the target's memory, as the environment sees it, does not refine the source's.
pub fn view_differences(w: &mut World, source: &View, target: &View, probe: u32) -> Vec<Difference> {
    let mut found = Vec::new();
    let mut plain = |w: &mut World, condition: Term| {
        let difference = Difference { fault: Fault::Memory, condition, lanes: None, argument: None, place: None };
        found.extend((condition != Term::FALSE && w.sampler.is_none()).then_some(difference));
    };
    let (of_source, of_target) = (&source.memory, &target.memory);
    if of_source.epoch != of_target.epoch {
        let block = memory::probe(w, probe).block;
        let in_source = w.as_role(Role::Source, |w| memory::not_freed(w, of_source, block));
        let in_target = w.as_role(Role::Target, |w| memory::not_freed(w, of_target, block));
        let (differs, seen) = (w.t.ne(in_source, in_target), sees_block(w, source, block));
        let condition = w.t.and(differs, seen);
        plain(w, condition);
    }
    let mut logs = Vec::new();
    if of_source.shared != of_target.shared {
        logs.push((None, (of_source.shared, of_target.shared), Term::TRUE));
    }
    for (id, visible) in &source.objects {
        let Some(state) = of_source.object(*id) else { continue };
        let can_be_freed =
            matches!(w.blocks.of(Role::Source).objects[id].kind, ObjectKind::Heap | ObjectKind::Exclusive);
        if let Some(tgt) = of_target.object(*id).filter(|_| can_be_freed) {
            let left = w.and_not(tgt.live, state.live);
            let leaked = w.t.and(*visible, left);
            plain(w, leaked);
        }
        let visible = w.t.and(*visible, state.live);
        let Some(tgt) = of_target.object(*id) else {
            // No pointer of the target can match one into a block of the source alone.
            let (ours, theirs) = (&w.blocks.of(Role::Source).objects, &w.blocks.of(Role::Target).objects);
            let is_removed = ours[id].kind == ObjectKind::Heap && !theirs.contains_key(id);
            if !is_removed || theirs.values().any(|object| object.kind == ObjectKind::Stack) {
                w.approximate_anywhere_if(visible, "the target has no counterpart for a local that the source shows");
            }
            plain(w, if is_removed { Term::FALSE } else { visible });
            continue;
        };
        let [tgt_size, size] = [Role::Target, Role::Source].map(|role| w.blocks.of(role).objects[id].size);
        let (dead, shrunk) = (w.t.not(tgt.live), w.t.ult(tgt_size, size));
        let unusable = w.t.or(dead, shrunk);
        let unusable = w.t.and(visible, unusable);
        plain(w, unusable);
        if state.contents != tgt.contents {
            logs.push((Some(*id), (state.contents, tgt.contents), visible));
        }
    }
    for place in if logs.is_empty() { Vec::new() } else { places_to_compare(w, probe) } {
        for (object, pair, visible) in &logs {
            let (at, there) = locate(w, source, *object, place);
            let hidden: Vec<Term> =
                source.hidden.iter().map(|(start, length)| covers(w, *start, *length, at)).collect();
            let (hidden, seen) = (w.t.any(hidden), w.t.and(*visible, there));
            let active = w.and_not(seen, hidden);
            if active != Term::FALSE {
                found.extend(byte_differs(w, *pair, at, source, active));
            }
        }
    }
    found
}

pub fn covers(w: &mut World, start: Location, length: Term, at: Location) -> Term {
    let distance = w.t.sub(at.address, start.address);
    let (same, within) = (w.t.eq(start.block, at.block), w.t.ult(distance, length));
    w.t.and(same, within)
}

fn sees_block(w: &mut World, view: &View, block: Term) -> Term {
    let named: Vec<Term> = view.blocks.iter().map(|seen| w.t.eq(*seen, block)).collect();
    let named = w.t.any(named);
    w.t.or(view.everything, named)
}

/// The probed place in an object or in the shared memory, and whether the source has a live byte there.
fn locate(w: &mut World, view: &View, object: Option<ObjectId>, place: Location) -> (Location, Term) {
    let Some(id) = object else {
        let objects = w.t.int(crate::memory::BLOCK_BITS, crate::memory::OBJECT);
        let mut there = vec![sees_block(w, view, place.block), w.t.ult(place.block, objects)];
        if w.precision.library {
            there.push(w.as_role(Role::Source, |w| memory::foreign_alive(w, &view.memory, place.block)));
        }
        return (place, w.t.all(there));
    };
    let object = &w.blocks.of(Role::Source).objects[&id];
    let (base, size, exclusive) = (object.base, object.size, object.kind == ObjectKind::Exclusive);
    if w.sampler.is_some() || exclusive {
        let offset = w.t.sub(place.address, base);
        return (memory::object_location(w, id, place.address), w.t.ult(offset, size));
    }
    let address = w.t.add(base, place.address);
    (memory::object_location(w, id, address), w.t.ult(place.address, size))
}

/// A callee may be unable to tell a local that it is only lent from other memory, as when a pass has it build its
/// result in place.
fn approximate_other_local(w: &mut World, memory: Option<&Memory>, source: Lane, target: Lane) {
    let local = |role, lane: Lane| match w.sets.members(lane.targets)[..] {
        [id] => w.blocks.of(role).objects.get(&id).filter(|it| it.kind == ObjectKind::Stack).map(|_| id),
        _ => None,
    };
    if let Some(id) = local(Role::Source, source) {
        let kept = memory.and_then(|memory| memory.object(id)).map_or(Term::FALSE, |state| state.escaped);
        let (other, real) = (w.t.ne(source.block, target.block), w.nonzero(target.block));
        let elsewhere = w.t.and(other, real);
        let lent = w.and_not(elsewhere, kept);
        w.approximate_anywhere_if(lent, "a call is lent other memory in place of a local, which may serve as well");
    }
}

/// How two like events differ, apart from whether and when they happen.
pub fn event_differences(w: &mut World, source: &Event, target: &Event, probe: u32) -> Vec<Difference> {
    let mut found = Vec::new();
    if let (Some(called), Some(tgt), true) =
        (source.address, target.address, source.callee != target.callee || source.callee.is_none())
    {
        let condition = w.t.ne(called, tgt);
        found.push(Difference { fault: Fault::Domain, condition, lanes: None, argument: None, place: None });
    }
    let may_be_moved = !target.convergent && target.callee.is_none();
    if source.convergent && (source.guard != target.guard || may_be_moved) {
        // LangRef "convergent": the threads that make the call together are those that take the same branches.
        let guards = [source.guard, target.guard].map(|guard| w.guards.term(guard));
        let condition = w.var_of(Unknown::Diverges, &guards, 0, 1);
        w.approximate_anywhere_if(condition, "a convergent call depends on other branches in the target");
        found.push(Difference { fault: Fault::Domain, condition, lanes: None, argument: None, place: None });
    }
    for (source, target) in source.implicit.iter().zip(&target.implicit) {
        let differences = observed(w, *source, *target, true, Term::TRUE);
        found.extend(differences.into_iter().map(|difference| Difference { fault: Fault::Memory, ..difference }));
    }
    let (shown, is_call) = (source.view.as_ref().map(|view| &view.memory), source.kind == EventKind::Call);
    for (at, (source, target)) in source.args.iter().zip(&target.args).enumerate() {
        if is_call {
            approximate_other_local(w, shown, *source, *target);
        }
        let differences = observed(w, *source, *target, true, Term::TRUE);
        found.extend(differences.into_iter().map(|difference| Difference { argument: Some(at), ..difference }));
    }
    match (&source.view, &target.view) {
        (Some(source), Some(target)) => found.extend(view_differences(w, source, target, probe)),
        (Some(_), None) => {
            let condition = Term::TRUE;
            w.approximate_anywhere_if(condition, "the two sides say different things of what a call may access");
            found.push(Difference { fault: Fault::Memory, condition, lanes: None, argument: None, place: None });
        }
        _ => {}
    }
    found.retain(|difference| difference.condition != Term::FALSE);
    found
}

/// Whether two calls of the source may be given, or see, different things.
pub(crate) fn differs_from_own(w: &mut World, a: &Event, b: &Event, probe: u32) -> Term {
    let mut lanes: Vec<(Lane, Lane, Term)> = a
        .args
        .iter()
        .zip(&b.args)
        .chain(a.implicit.iter().zip(&b.implicit))
        .map(|(a, b)| (*a, *b, Term::TRUE))
        .collect();
    let mut differs = vec![w.t.bool(a.address != b.address || a.view.is_some() != b.view.is_some())];
    if let (Some(a), Some(b)) = (&a.view, &b.view) {
        let place = memory::probe(w, probe);
        let mut logs = vec![(None, a.memory.shared, b.memory.shared)];
        for (id, _) in &a.objects {
            match (a.memory.object(*id), b.memory.object(*id)) {
                (Some(in_a), Some(in_b)) => logs.push((Some(*id), in_a.contents, in_b.contents)),
                _ => differs.push(Term::TRUE),
            }
        }
        let anything = a.memory.objects().map(|(id, _)| (id, Term::TRUE)).collect();
        for (object, in_a, in_b) in logs.into_iter().filter(|(_, in_a, in_b)| in_a != in_b) {
            let (at, there) = locate(w, a, object, place);
            let query = Query { at, size: 1, align: 1, pointer: true, floor: w.memories.common_past(in_a, in_b) };
            lanes.push((memory::read(w, in_a, query, &anything), memory::read(w, in_b, query, &anything), there));
        }
    }
    for (a, b, active) in lanes {
        let (bits, block, poison) = (bits_differ(w, a, b), w.t.ne(a.block, b.block), b.poison);
        let any = w.t.any([bits, block, poison]);
        let shown = w.and_not(any, a.poison);
        differs.push(w.t.and(active, shown));
    }
    w.t.any(differs)
}

pub fn any_difference(w: &mut World, differences: &[Difference]) -> Term {
    w.t.any(differences.iter().map(|difference| difference.condition))
}
