//! Proposes invariants of a pair of loops. The checker keeps those that are inductive.

use super::cells::cells_of;
use super::counts;
use super::infer::derived;
use super::links::steadied;
use super::strides::{both_strides, constant};
use llrefine_ir::Op;
use llrefine_kernel::{Cell, Invariant, Link, Phase, SessionView, Workbench};
use llrefine_num::Bits;
use llrefine_sem::{Location, Role, Touch, World};
use llrefine_term::{Kind, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

/// A value that a loop carries.
#[derive(Clone, Copy)]
struct Slot {
    number: usize,
    plain: Term,
    start: Term,
    next: Term,
    stride: Option<Term>,
    may_vary: bool,
    is_pointer: bool,
}

fn slots(w: &mut Workbench, phase: &Phase) -> Vec<Slot> {
    let ([theirs, ours], related, summary) = (both_strides(w, phase), &phase.related, &phase.related.summary);
    let sides = [
        (&summary.unknowns, &summary.entry, &summary.back, theirs),
        (&related.unknowns, &related.entry, &phase.back, ours),
    ];
    let mut slots = Vec::new();
    for (side, (unknowns, entry, back, strides)) in sides.into_iter().enumerate() {
        for (at, unknown) in
            unknowns.iter().enumerate().filter(|(at, _)| side == 0 || related.relation.links[*at] == Link::Own)
        {
            let Some(back) = back else { continue };
            slots.push(Slot {
                number: side * summary.unknowns.len() + at,
                plain: unknown.plain,
                start: entry.lanes[at].bits,
                next: steadied(w, summary.instance, back.lanes[at].bits),
                stride: strides[at],
                is_pointer: unknown.lane.wild != Term::TRUE,
                may_vary: unknown.lane.varies != Term::FALSE,
            });
        }
    }
    slots
}

/// The comparisons that either side's iteration makes, as their two operands; those that end the loop come first.
fn comparisons(session: &mut SessionView, at: usize) -> Vec<(Kind, [Term; 2])> {
    let (w, phase) = (&mut session.w, &session.source.phases[at]);
    let summary = &phase.related.summary;
    let backs = [&summary.back, &phase.back].into_iter().flatten();
    let mut conditions: Vec<Term> =
        backs.flat_map(|back| w.guards.fork(back.state.guard, summary.head.state.guard).1).collect();
    let steps =
        session.target.run.steps[summary.steps.clone()].iter().chain(&session.source.run.steps[phase.steps.clone()]);
    conditions.extend(steps.filter(|step| matches!(step.inst.op, Op::ICmp(..))).map(|step| step.value[0].bits));
    let mut found = Vec::new();
    for condition in conditions.into_iter().take(64) {
        for term in w.t.reachable_through(&[condition], |term| w.t.width(term) == 1) {
            let node = w.t.node(term).clone();
            if matches!(node.kind, Kind::Eq | Kind::Ult | Kind::Slt) && w.instance_of(term) == summary.instance {
                let operands = [node.args[0], node.args[1]].map(|operand| steadied(w, summary.instance, operand));
                found.extend(Some((node.kind, operands)).filter(|it| !found.contains(it)));
            }
        }
    }
    found
}

/// The values that a slot is compared with, directly or as it will be in the next iteration; each with whether it is
/// signed.
fn bounds(w: &mut Workbench, instance: u32, slot: Slot, comparisons: &[(Kind, [Term; 2])]) -> Vec<(Term, bool)> {
    let (width, mut bounds) = (w.t.width(slot.plain), Vec::new());
    for (kind, moving, fixed) in comparisons.iter().flat_map(|(kind, [a, b])| [(kind, *a, *b), (kind, *b, *a)]) {
        if w.instance_of(fixed) >= instance || w.variables_since(instance, moving) != [slot.plain] {
            continue;
        }
        for signed in [true, false].into_iter().filter(|signed| *kind == Kind::Eq || *signed == (*kind == Kind::Slt)) {
            let mut options = vec![w.terms().resize(fixed, width, signed)];
            // The rewriter may have moved terms across an equation.
            if *kind == Kind::Eq && w.t.width(fixed) == width {
                let distance = w.terms().sub(fixed, moving);
                let last = if w.instance_of(slot.next) < instance { slot.plain } else { slot.next };
                options = [distance, w.terms().neg(distance)]
                    .map(|it| w.terms().add(it, last))
                    .into_iter()
                    .chain(options)
                    .collect();
            }
            let bound = options.into_iter().find(|option| w.instance_of(*option) < instance);
            bounds.extend(bound.map(|bound| (bound, signed)).filter(|bound| !bounds.contains(bound)));
        }
    }
    bounds.truncate(6);
    bounds
}

/// Lists of conditions, each from the strongest to the weakest.
fn ranges(w: &mut Workbench, slot: Slot, bounds: &[(Term, bool)]) -> Vec<Vec<Term>> {
    let (value, direction, t) = (slot.plain, constant(w, slot.stride).map_or(0, i64::signum), w.terms());
    let below = |t: &mut Terms, a, b, signed| {
        if signed { vec![t.slt(a, b), t.sle(a, b)] } else { vec![t.ult(a, b), t.ule(a, b)] }
    };
    let negative = t.sign(value);
    let mut lists = vec![vec![t.not(negative)]];
    for rises in [true, false].into_iter().filter(|rises| direction == 0 || *rises == (direction > 0)) {
        let order = |a, b| if rises { (a, b) } else { (b, a) };
        let (low, high) = order(slot.start, value);
        lists.extend(
            [vec![t.sle(low, high)], vec![t.ule(low, high)]]
                .into_iter()
                .filter(|_| !slot.is_pointer || !bounds.is_empty()),
        );
        for (bound, signed) in bounds.iter().filter(|bound| !slot.is_pointer || !bound.1) {
            let (low, high) = order(value, *bound);
            lists.push(below(t, low, high, *signed));
        }
        // Of a value that may be undef, only a condition on it alone can be claimed.
        for signed in [false, true].into_iter().filter(|_| slot.may_vary && !bounds.is_empty()) {
            let least = if signed { Bits::min_signed(t.width(value)) } else { Bits::zero(t.width(value)) };
            let end = t.constant(if rises { least.not() } else { least });
            lists.push(vec![t.ne(value, end)]);
        }
    }
    lists.drain(..usize::from(slot.is_pointer));
    lists
}

/// The bits that an iteration keeps or fixes, and the range that it keeps to.
fn bits(w: &mut Workbench, slot: Slot) -> Vec<Term> {
    let (width, t) = (w.t.width(slot.plain), w.terms());
    let mut conditions = Vec::new();
    let kept = slot.stride.map_or(0, |stride| t.known_bits(stride).0.not().trailing_zeros().min(width));
    if kept > 0 {
        let [now, first] = [slot.plain, slot.start].map(|value| t.trunc(value, kept));
        conditions.push(t.eq(now, first));
    }
    // The bits that start as zero, and stay so for as long as all of them are.
    let mut zeros = t.known_bits(slot.start).0;
    for _ in 0..4 {
        let others = t.constant(zeros.not());
        let masked = t.and(slot.plain, others);
        let next = t.substitute(slot.next, &mut [(slot.plain, masked)].into_iter().collect());
        zeros = zeros.and(&t.known_bits(next).0);
    }
    if !zeros.is_zero() {
        let zeros = t.constant(zeros);
        let shown = t.and(slot.plain, zeros);
        conditions.push(t.is_zero(shown));
    }
    if slot.stride.is_none() {
        // What it starts as and what it becomes may both lie in a range that no bits show.
        let (first, next) = (t.unsigned_range(slot.start).1, t.unsigned_range(slot.next).1);
        let most = t.constant(if first.ult(&next) { next } else { first });
        conditions.push(t.ule(slot.plain, most));
        conditions.push(t.eq(slot.plain, slot.start));
        let zero = t.is_zero(slot.plain);
        conditions.push(t.not(zero));
    }
    conditions
}

/// Two slots with strides move in proportion.
fn proportion(w: &mut Workbench, a: Slot, b: Slot) -> Option<Term> {
    let width = w.t.width(a.plain).min(w.t.width(b.plain));
    let mut strides = [a.stride?, b.stride?].map(|stride| w.terms().trunc(stride, width));
    if let [Some(of_a), Some(of_b)] = strides.map(|stride| constant(w, Some(stride))) {
        let common = (1..=of_a.unsigned_abs().min(4096) as i64).rev().find(|it| of_a % it == 0 && of_b % it == 0)?;
        strides = [of_a, of_b].map(|stride| w.terms().signed(width, stride / common));
    }
    let [far_a, far_b] = [(a, strides[1]), (b, strides[0])].map(|(slot, factor)| {
        let moved = w.terms().sub(slot.plain, slot.start);
        let moved = w.terms().trunc(moved, width);
        w.terms().mul(moved, factor)
    });
    Some(w.terms().eq(far_a, far_b))
}

/// A counter that starts at some function of another slot may stay that function of it, as the bits that are left to
/// count do.
fn remaining_counts(w: &mut Workbench, slots: &[Slot]) -> Vec<Invariant> {
    let (mut invariants, t) = (Vec::new(), w.terms());
    for counter in slots.iter().filter(|slot| slot.stride.is_some()).take(4) {
        for other in slots
            .iter()
            .filter(|slot| slot.stride.is_none() && t.as_const(slot.start).is_none())
            .take(4)
            .collect::<Vec<_>>()
        {
            let now = t.substitute(counter.start, &mut [(other.start, other.plain)].into_iter().collect());
            if now != counter.start {
                invariants.push(Invariant::Holds { condition: t.eq(counter.plain, now), unless: None });
            }
        }
    }
    invariants
}

/// Where the source's narrow value is not poison, the target's wide one is its extension.
fn extensions(w: &mut Workbench, phase: &Phase) -> Vec<Invariant> {
    let (summary, mut invariants) = (&phase.related.summary, Vec::new());
    for (at, link) in phase.related.relation.links.iter().enumerate() {
        let Link::Formula(formula) = *link else { continue };
        let unless = Some(summary.unknowns.len() + at);
        if let [wide] = w.variables_since(summary.instance, formula)[..]
            && let (from, to) = (w.t.width(formula), w.t.width(wide))
            && from < to
        {
            let narrow = w.terms().trunc(wide, from);
            let extended = [true, false].map(|signed| w.terms().resize(narrow, to, signed));
            invariants.extend(extended.map(|it| Invariant::Holds { condition: w.terms().eq(wide, it), unless }));
        }
        let limit = Bits::min_signed(w.t.width(formula));
        let limit = w.terms().constant(limit);
        invariants.extend([
            Invariant::Holds { condition: w.terms().ult(formula, limit), unless },
            Invariant::NotPoison(summary.unknowns.len() + at),
        ]);
    }
    invariants
}

/// What the source loads in the loop, the target may have loaded before it, or carry in a slot.
fn stored(session: &mut SessionView, at: usize) -> Vec<Invariant> {
    let (w, phase) = (&mut session.w, &session.source.phases[at]);
    let summary = &phase.related.summary;
    let mut tgt = FxHashMap::<Term, usize>::default();
    session.target.run.touches[summary.touches.clone()]
        .iter()
        .filter(|it| !it.write)
        .for_each(|it| *tgt.entry(it.pointer.bits).or_default() += 1);
    let mut invariants = Vec::new();
    for touch in session.source.run.touches[phase.touches.clone()].iter().filter(|touch| !touch.write) {
        if let Some(count) = tgt.get_mut(&touch.pointer.bits).filter(|count| **count > 0) {
            *count -= 1;
            continue;
        }
        for cell in cells_of(w, Role::Source, touch, u32::MAX) {
            let fixed = w.instance_of(cell.at.address) < summary.instance;
            let cell = if fixed {
                cell
            } else {
                Cell { at: Location { address: steadied(w, summary.instance, cell.at.address), ..cell.at }, ..cell }
            };
            let slots =
                (0..summary.unknowns.len()).filter(|slot| w.t.width(summary.unknowns[*slot].plain) == cell.size * 8);
            let linked = |slot: &usize| phase.related.relation.links.contains(&Link::Slot(*slot));
            invariants
                .extend(slots.filter(|slot| !linked(slot)).map(|slot| Invariant::Stores { cell, slot: Some(slot) }));
            invariants.extend(
                (fixed && summary.shape.written.contains(&cell.region))
                    .then_some(Invariant::Stores { cell, slot: None }),
            );
        }
    }
    invariants
}

/// What the source loads after the loop, the target may have loaded before it.
fn untouched(session: &mut SessionView, at: usize) -> Vec<Invariant> {
    const MOST_LOADS: usize = 4;
    let (w, phase) = (&mut session.w, &session.source.phases[at]);
    let (summary, theirs) = (&phase.related.summary, &session.target.run.touches);
    let loads_from =
        |touches: &[Touch], own: &Touch| touches.iter().any(|it| !it.write && it.pointer.bits == own.pointer.bits);
    let (before, after) = theirs.split_at(summary.touches.start);
    let is_hoisted = |own: &&Touch| !own.write && loads_from(before, own) && !loads_from(after, own);
    let hoisted = session.source.run.touches[phase.touches.end..].iter().filter(is_hoisted).take(MOST_LOADS);
    let cells = hoisted.flat_map(|touch| cells_of(w, Role::Source, touch, summary.instance));
    let is_written = |cell: &Cell| summary.shape.written.contains(&cell.region);
    cells.filter(is_written).map(|cell| Invariant::Stores { cell, slot: None }).collect()
}

/// One side may carry what the other computes anew in each iteration.
fn recomputed(session: &mut SessionView, at: usize) -> Vec<Invariant> {
    let (w, phase) = (&mut session.w, &session.source.phases[at]);
    let (summary, links, mut invariants) = (&phase.related.summary, &phase.related.relation.links, Vec::new());
    for lane in derived(w, summary, &session.target.run.steps[summary.steps.clone()]) {
        let unless =
            links.iter().position(|link| *link == Link::Formula(lane.bits)).map(|at| summary.unknowns.len() + at);
        invariants.extend(unless.map(|_| Invariant::Holds { condition: w.terms().not(lane.poison), unless }));
    }
    let ours = derived(w, summary, &session.source.run.steps[phase.steps.clone()]);
    let others = ours.iter().map(|lane| lane.bits).chain(summary.unknowns.iter().map(|it| it.plain));
    for (slot, unknown) in
        summary.unknowns.iter().enumerate().filter(|(slot, _)| !links.contains(&Link::Slot(*slot))).take(4)
    {
        let start = summary.entry.lanes[slot].bits;
        for other in others
            .clone()
            .filter(|other| *other != unknown.plain && w.t.width(*other) == w.t.width(start))
            .take(12)
            .collect::<Vec<_>>()
        {
            invariants.push(Invariant::Holds { condition: w.terms().eq(unknown.plain, other), unless: None });
        }
    }
    invariants
}

/// What made the last iteration go round still holds of the values that it passed on.
fn continuing(w: &mut Workbench, phase: &Phase, slots: &[Slot]) -> Vec<Term> {
    let summary = &phase.related.summary;
    let mut shifted: FxHashMap<Term, Term> =
        slots.iter().filter(|it| w.instance_of(it.next) >= summary.instance).map(|it| (it.next, it.plain)).collect();
    let last = summary.back.as_ref().map(|back| w.guards.fork(back.state.guard, summary.head.state.guard).1);
    let shift = |condition: Term| {
        let condition = steadied(w, summary.instance, condition);
        w.terms().substitute(condition, &mut shifted)
    };
    last.into_iter().flatten().take(3).map(shift).collect()
}

/// Candidates for the phase at this position, as lists of which the first true invariant is wanted. Given a `focus`, they
/// are about the slots that have a variable in it.
pub fn propose(session: &mut SessionView, at: usize, focus: Option<&FxHashSet<Term>>) -> Vec<Vec<Invariant>> {
    const MAX_SLOTS: usize = 24;
    let (comparisons, mut invariants) = (comparisons(session, at), stored(session, at));
    invariants.extend(untouched(session, at));
    invariants.extend(recomputed(session, at));
    let (w, phase) = (&mut session.w, &session.source.phases[at]);
    let (mut slots, summary, instance) = (slots(w, phase), &phase.related.summary, phase.related.summary.instance);
    let mut conditions = counts::going_round(w, summary);
    conditions.extend(phase.back.iter().flat_map(|back| w.guards.fork(back.state.guard, summary.head.state.guard).1));
    invariants.extend(counts::bounds(w, summary, &conditions));
    invariants.extend(remaining_counts(w, &slots));
    let (theirs, ours) = (&phase.related.summary.unknowns, &phase.related.unknowns);
    let lane = |slot: &Slot| theirs.iter().chain(ours).nth(slot.number).map(|it| it.lane);
    let shows = |slot: &Slot, focus: &FxHashSet<Term>| {
        focus.contains(&slot.plain) || lane(slot).is_some_and(|it| focus.contains(&it.poison))
    };
    slots.retain(|slot| focus.is_none_or(|focus| shows(slot, focus)));
    let mut lists: Vec<Vec<Term>> = continuing(w, phase, &slots).into_iter().map(|condition| vec![condition]).collect();
    for (position, slot) in slots.iter().enumerate() {
        invariants.push(Invariant::NotPoison(slot.number));
        invariants.extend(slot.may_vary.then_some(Invariant::NotUndef(slot.number)));
        if position < MAX_SLOTS && w.is_var(slot.plain) && Some(slot.plain) != summary.iterations {
            let bounds = bounds(w, instance, *slot, &comparisons);
            let by_width = slots[..position]
                .iter()
                .rev()
                .max_by_key(|it| (it.stride.is_some(), w.t.width(it.plain) == w.t.width(slot.plain)));
            let proportion = by_width.and_then(|earlier| proportion(w, *earlier, *slot));
            lists.extend(bits(w, *slot).into_iter().chain(proportion).map(|condition| vec![condition]));
            lists.extend(ranges(w, *slot, &bounds).into_iter().filter(|_| w.t.width(slot.plain) > 1));
        }
    }
    invariants.extend(extensions(w, phase));
    let holds =
        |list: Vec<Term>| list.into_iter().map(|condition| Invariant::Holds { condition, unless: None }).collect();
    let mut distinct: Vec<Vec<Invariant>> = Vec::new();
    for mut list in invariants.into_iter().map(|invariant| vec![invariant]).chain(lists.into_iter().map(holds)) {
        let is_trivial = |w: &World, invariant: &Invariant| matches!(invariant, Invariant::Holds { condition, .. } if w.t.as_const(*condition).is_some());
        list.retain(|invariant| !is_trivial(w, invariant) && phase.related.admits(w, invariant));
        let is_known = list.iter().any(|invariant| phase.related.relation.invariants.contains(invariant));
        distinct.extend((!list.is_empty() && !is_known && !distinct.contains(&list)).then_some(list));
    }
    distinct
}
