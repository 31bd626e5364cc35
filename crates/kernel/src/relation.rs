//! Gives a [`Relation`] its meaning: the source's state at the head of a loop, and the obligations that justify it.

use super::obligation::{Obligation, Topic};
use super::plan::{Cell, Invariant, Link, Pending, Relation};
use super::summary::{Summary, variables_key};
use super::workbench::Workbench;
use llrefine_sem::Unknown;
use llrefine_sem::exec;
use llrefine_sem::memory;
use llrefine_sem::value;
use llrefine_sem::{
    Contents, Guard, HANDLE_BITS, Lane, Location, Mem, Memory, Point, Query, Region, Res, Role, Shape, State, Stop,
    Unknowns, View, World,
};
use llrefine_term::Term;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A relation between one loop of the source and one of the target, with the source's side of it.
pub struct Related<'a> {
    pub summary: Rc<Summary<'a>>,
    pub relation: Relation,
    /// With its cells as further lanes.
    pub entry: Point,
    pub head: Point,
    pub unknowns: Vec<Unknowns>,
    /// For each cell: whether the relation speaks only of reading it whole. One poison byte spoils such a read, which
    /// then says nothing of the other bytes.
    loose: Vec<bool>,
    shape: Shape,
    keeps_poison: bool,
}

pub fn rejected(why: &str) -> Stop {
    Stop::GaveUp(format!("a loop's certificate was rejected: {why}"))
}

/// What a cell holds. Given `floor`, the read is exact down to that.
pub fn read_cell(w: &mut World, memory: &Memory, cell: Cell, floor: Option<Mem>) -> Lane {
    let Some(contents) = memory.region(cell.region) else { return w.poison(cell.size * 8) };
    let query = Query { at: cell.at, size: cell.size, align: 1, pointer: cell.pointer, floor };
    let reachable = if cell.pointer { exec::reachable_from(w, memory, cell.region) } else { [].into() };
    memory::read(w, contents, query, &reachable)
}

/// When some byte of a cell is not refined by its part of `lane`.
fn bytes_differ(w: &mut World, memory: &Memory, cell: Cell, lane: Lane) -> Term {
    let byte_differs = |offset: u32| {
        let at = Location { address: w.plus(cell.at.address, u64::from(offset)), ..cell.at };
        let byte = read_cell(w, memory, Cell { at, size: 1, pointer: cell.pointer && offset == 0, ..cell }, None);
        let part = w.part(lane, offset * 8, 8);
        let [poison, value] = exec::reading_differs(w, byte, part, false);
        [poison, value, if cell.pointer && offset == 0 { exec::bytes_reach_less(w, byte, part) } else { Term::FALSE }]
    };
    let ways: Vec<Term> = (0..cell.size).flat_map(byte_differs).collect();
    w.t.any(ways)
}

/// When a region of the target's memory does not refine the source's.
pub fn region_differs(w: &mut World, source: &Memory, target: &Memory, region: Region) -> Term {
    if source.region(region) == target.region(region) {
        return Term::FALSE;
    }
    let mut theirs = source.clone();
    let Some(contents) = target.region(region) else { return Term::TRUE };
    theirs.set_region(region, contents);
    let objects: Vec<_> = region.map(|id| (id, Term::TRUE)).into_iter().collect();
    let view = |memory: &Memory| View {
        memory: memory.clone(),
        everything: Term::TRUE,
        blocks: Vec::new(),
        objects: objects.clone(),
        hidden: Vec::new(),
        reads_escaped: true,
        readable: Vec::new(),
        is_taken_over: true,
    };
    let differences = exec::view_differences(w, &view(source), &view(&theirs), 0);
    exec::any_difference(w, &differences)
}

/// Whether every local that a lane of the target may point into is one of the source too.
pub fn can_take(w: &World, lane: Lane) -> bool {
    let [ours, theirs] = [Role::Source, Role::Target].map(|role| &w.blocks.of(role).objects);
    w.sets.members(lane.targets).iter().all(|id| ours.contains_key(id) || !theirs.contains_key(id))
}

/// Whether the target's lane may be a number where the source's is a pointer. A number refines a pointer that was made from
/// one only where it is converted again, so the source cannot go on from it: its accesses would all be out of bounds.
pub(crate) fn is_number_for_pointer(w: &World, own: Lane, tgt: Lane) -> bool {
    w.sets.contains(tgt.targets, memory::INTEGER) && !w.sets.contains(own.targets, memory::INTEGER)
}

impl<'a> Related<'a> {
    /// `shape` is what the source's iterations are so far known to change.
    pub(crate) fn new(
        w: &mut World,
        summary: Rc<Summary<'a>>,
        relation: Relation,
        entry: &Point,
        shape: &Shape,
        keeps_poison: bool,
    ) -> Res<Related<'a>> {
        let mut related = Related {
            summary: summary.clone(),
            relation,
            entry: entry.clone(),
            head: entry.clone(),
            unknowns: Vec::new(),
            loose: Vec::new(),
            shape: shape.clone(),
            keeps_poison,
        };
        related.entry = related.with_cells(w, entry);
        let is_loose = |(cell, lane): (&Cell, &Lane)| bytes_differ(w, &entry.state.memory, *cell, *lane) != Term::FALSE;
        related.loose =
            related.relation.cells.iter().zip(&related.entry.lanes[entry.lanes.len()..]).map(is_loose).collect();
        let key = variables_key(Role::Source, summary.instance);
        related.unknowns =
            related.entry.lanes.iter().enumerate().map(|(at, lane)| exec::any_lane(w, key, shape, at, *lane)).collect();
        related.validate(w)?;
        let linked = |at: usize| related.linked(w, at, &summary.head, related.unknowns[at].lane, true).0;
        related.head.lanes = (0..related.unknowns.len()).map(linked).collect();
        let own = State { guard: summary.head.state.guard, ..entry.state.clone() };
        let mut state =
            exec::any_state(w, key, &Shape { frees: shape.frees && !summary.shape.frees, ..shape.clone() }, &own);
        related.share_state(w, &mut state);
        state.memory = related.memory(w, &state.memory, &summary.head, &related.head.lanes, true);
        related.head.state = state;
        Ok(related)
    }

    pub(crate) fn with_cells(&self, w: &mut World, point: &Point) -> Point {
        let cells = self.relation.cells.iter().map(|cell| read_cell(w, &point.state.memory, *cell, None));
        Point { state: point.state.clone(), lanes: point.lanes.iter().copied().chain(cells).collect() }
    }

    /// Whether a term depends on no iteration, except through these variables at the head.
    fn only(&self, w: &mut World, term: Term, allowed: &[Unknowns]) -> bool {
        let variables = w.variables_since(self.summary.instance, term);
        value::may_adopt(w, term) && variables.iter().all(|var| allowed.iter().any(|slot| slot.plain == *var))
    }

    fn is_placed(&self, w: &mut World, at: Location, allowed: &[Unknowns]) -> bool {
        self.only(w, at.block, &[]) && self.only(w, at.address, allowed)
    }

    /// Whether a range depends on the iteration through its number alone.
    fn is_counted_out(&self, w: &mut World, range: &Pending) -> bool {
        let theirs = &self.summary.unknowns;
        let number = &theirs[theirs.len() - usize::from(self.summary.iterations.is_some())..];
        w.t.width(range.length) == w.address_bits
            && self.is_placed(w, range.first.at, number)
            && self.only(w, range.length, number)
    }

    /// Whether an invariant speaks only of what it may.
    pub fn admits(&self, bench: &mut Workbench, invariant: &Invariant) -> bool {
        self.is_well_formed(bench.w, invariant)
    }

    fn is_well_formed(&self, w: &mut World, invariant: &Invariant) -> bool {
        let theirs = &self.summary.unknowns;
        let slots: Vec<Unknowns> = theirs.iter().chain(&self.unknowns).copied().collect();
        match *invariant {
            Invariant::NotPoison(slot) | Invariant::NotUndef(slot) => slot < slots.len(),
            Invariant::Holds { condition, unless } => {
                unless < Some(slots.len()) && w.t.width(condition) == 1 && self.only(w, condition, &slots)
            }
            Invariant::Stores { cell, slot: None } => self.is_placed(w, cell.at, &[]),
            Invariant::Stores { cell, slot: Some(slot) } => {
                theirs.get(slot).is_some_and(|it| w.t.width(it.plain) == cell.size * 8)
                    && self.is_placed(w, cell.at, theirs)
            }
        }
    }

    fn validate(&self, w: &mut World) -> Res<()> {
        let (theirs, links) = (&self.summary.unknowns, &self.relation.links);
        let fits = |w: &mut World, (link, own): (&Link, &Unknowns)| match *link {
            Link::Own | Link::Kept => true,
            Link::Fold { first, count, .. } => {
                let lanes = theirs.get(first..first.saturating_add(count)).unwrap_or_default();
                !lanes.is_empty() && lanes.iter().all(|it| w.t.width(it.plain) == w.t.width(own.plain))
            }
            Link::Slot(slot) => {
                theirs.get(slot).is_some_and(|it| w.t.width(it.plain) == w.t.width(own.plain) && can_take(w, it.lane))
            }
            Link::Formula(bits) => w.t.width(bits) == w.t.width(own.plain) && self.only(w, bits, theirs),
        };
        let valid = links.len() == self.unknowns.len()
            && links.iter().zip(&self.unknowns).all(|link| fits(w, link))
            && self.relation.cells.iter().all(|cell| self.is_placed(w, cell.at, &[]))
            && self.relation.pending.iter().all(|range| self.is_counted_out(w, range))
            && self.relation.invariants.iter().all(|invariant| self.is_well_formed(w, invariant));
        if valid { Ok(()) } else { Err(rejected("it speaks of what one iteration computes")) }
    }

    /// A term of the plain variables as it is where the slots hold `lanes`, and when it cannot be relied on there.
    ///
    /// With one slot and no other reading of undef, it speaks of each member of that slot's set. Otherwise readings
    /// that are tied on an edge would be free at the head, so the slots must not be undef.
    fn instantiate(&self, w: &mut World, term: Term, lanes: &[Lane], at_head: bool) -> (Lane, Term) {
        let used = w.variables_since(self.summary.instance, term);
        let memberwise = used.len() == 1 && w.is_steady(term);
        let slots = self.summary.unknowns.iter().chain(&self.unknowns).zip(lanes);
        let (mut map, mut unsure, mut varying) = (FxHashMap::default(), Term::FALSE, Vec::new());
        // A counter may have the very term of the number of iterations, which comes later and is never poison.
        for (slot, lane) in slots.collect::<Vec<_>>().into_iter().rev() {
            if !used.contains(&slot.plain) || map.contains_key(&slot.plain) {
                continue;
            }
            let is_itself = at_head && lane.bits == slot.lane.bits && !memberwise;
            map.insert(slot.plain, if is_itself { slot.plain } else { lane.bits });
            unsure = w.t.any([unsure, lane.poison, if memberwise { Term::FALSE } else { lane.varies }]);
            varying.extend(memberwise.then_some(*lane));
        }
        let bits = used.first().map_or(term, |oldest| w.t.substitute_from(*oldest, term, &mut map));
        let lane = w.number(bits);
        (value::computed(w, lane, &varying, false), unsure)
    }

    /// What slot `at` is said to be when the target is at `theirs`, and when that cannot be relied on. `own` is what
    /// the slot is where the link is silent.
    fn linked(&self, w: &mut World, at: usize, theirs: &Point, own: Lane, at_head: bool) -> (Lane, Term) {
        match self.relation.links[at] {
            Link::Own => (own, Term::FALSE),
            Link::Kept => (self.entry.lanes[at], Term::FALSE),
            Link::Fold { fold, first, count } => super::lanes::folded(w, fold, &theirs.lanes[first..first + count]),
            Link::Slot(slot) if self.keeps_poison => (w.poison_if(theirs.lanes[slot], own.poison), Term::FALSE),
            Link::Slot(slot) => (theirs.lanes[slot], Term::FALSE),
            Link::Formula(formula) => {
                let (Lane { bits, varies, reads, .. }, unsure) = self.instantiate(w, formula, &theirs.lanes, at_head);
                let lane = Lane { bits, varies, reads, free: Term::FALSE, ..own };
                (lane, if w.is_steady(formula) { w.and_not(unsure, own.poison) } else { Term::TRUE })
            }
        }
    }

    /// The regions that are the target's, but for the cells.
    fn tied(&self) -> impl Iterator<Item = Region> {
        let has = |point: &Point, region: &Region| point.state.memory.region(*region).is_some();
        let written = self.summary.shape.written.union(&self.shape.written).copied();
        written
            .filter(move |it| has(&self.summary.head, it) && has(&self.entry, it) && !self.relation.apart.contains(it))
    }

    /// `own` with the tied regions of the target at `theirs` but for the pending ranges, and the cells among `lanes`.
    /// At the head, a loose cell
    /// gives its lane only to a read of all of it; elsewhere it keeps the bytes that it has in `own`.
    fn memory(&self, w: &mut World, own: &Memory, theirs: &Point, lanes: &[Lane], at_head: bool) -> Memory {
        let mut memory = own.clone();
        for region in self.tied() {
            theirs.state.memory.region(region).inspect(|contents| memory.set_region(region, *contents));
            for range in self.relation.pending.iter().filter(|range| range.first.region == region) {
                let Some((before, top)) = memory.region(region).zip(self.entry.state.memory.region(region)) else {
                    continue;
                };
                let [address, length] = [range.first.at.address, range.length]
                    .map(|term| self.instantiate(w, term, &theirs.lanes, at_head).0.bits);
                let (at, length) = (Location { address, ..range.first.at }, Some(length));
                memory.set_region(region, memory::mem(w, Contents::Overlay { before, at, length, top, from: None }));
            }
        }
        let cells = &self.relation.cells;
        for ((cell, loose), lane) in cells.iter().zip(&self.loose).zip(&lanes[lanes.len() - cells.len()..]) {
            let (Some(before), Some(mut top)) = (memory.region(cell.region), own.region(cell.region)) else { continue };
            if *loose && at_head {
                let handle = w.var(Unknown::MemoryInCell, &[self.summary.instance], HANDLE_BITS);
                let escaped = exec::reachable_from(w, own, cell.region);
                let parts = memory::mem(w, Contents::Unknown { handle, escaped, has_own_undef: true });
                top = memory::mem(w, Contents::Whole { address: cell.at.address, value: *lane, parts });
            }
            let length = Some(w.t.int(w.address_bits, u64::from(cell.size)));
            let overlay = Contents::Overlay { before, at: cell.at, length, top, from: None };
            memory.set_region(
                cell.region,
                if *loose { memory::mem(w, overlay) } else { memory::store(w, before, cell.at, 1, *lane) },
            );
        }
        memory
    }

    /// Takes from the target whatever it changes of the count of events, and of what is alive or has escaped.
    fn share_state(&self, w: &mut World, state: &mut State) {
        let (theirs, shape) = (&self.summary.head.state, &self.summary.shape);
        (state.index, state.synchronised, state.hidden) = (theirs.index, theirs.synchronised, theirs.hidden);
        if shape.frees {
            exec::free_in_loop(w, state, theirs.memory.epoch);
        }
        for (id, tgt) in theirs.memory.objects() {
            let Some(mut object) = state.memory.object(id) else { continue };
            object.live = if shape.reborn.contains(&id) { tgt.live } else { object.live };
            if shape.escaping.contains(&id) {
                (object.escaped, object.writable) = (tgt.escaped, tgt.writable);
            }
            object.holds = w.sets.union(object.holds, tgt.holds);
            state.memory.set_object(id, Some(object));
        }
    }

    /// The shape that covers an iteration to `back`, in all that the relation leaves to the source.
    pub(crate) fn cover(&self, w: &mut World, back: &Point) -> Res<Shape> {
        let (mut shape, head, theirs) = (self.shape.clone(), &self.head, &self.summary.shape);
        for (at, link) in self.relation.links.iter().enumerate() {
            if matches!(link, Link::Own | Link::Formula(_)) {
                shape.cover_lane(w, &head.state.memory, at, head.lanes[at], back.lanes[at])?;
            }
        }
        shape.cover_state(w, &head.state, &back.state)?;
        let tied: Vec<Region> = self.tied().collect();
        shape.written.retain(|region| self.shape.written.contains(region) || !tied.contains(region));
        shape.reborn.retain(|id| !theirs.reborn.contains(id));
        shape.escaping.retain(|id| !theirs.escaping.contains(id));
        (shape.events, shape.synchronises, shape.frees) = (false, false, shape.frees && !theirs.frees);
        Ok(shape)
    }

    /// The obligations of an edge: with the target at `theirs`, the source is at `ours`, and they are related.
    pub(crate) fn obligations(&self, w: &mut World, theirs: &Point, ours: &Point, again: bool) -> Vec<Obligation> {
        let (instance, guard) = (self.summary.instance, theirs.state.guard);
        let arrives = w.guards.given(&mut w.t, ours.state.guard, guard);
        let mut obligations = vec![(w.t.not(arrives), Topic::Arrives { instance, again })];
        let mut lanes = Vec::new();
        for (slot, own) in ours.lanes.iter().enumerate() {
            let (lane, unsure) = self.linked(w, slot, theirs, *own, false);
            let ways = [exec::lane_differs(w, *own, lane), exec::reaches_less(w, *own, lane), unsure];
            obligations.push((w.t.any(ways), Topic::Link { instance, slot, again }));
            lanes.push(lane);
        }
        let (state, tgt, shape) = (&ours.state, &theirs.state, &self.summary.shape);
        let expected = self.memory(w, &state.memory, theirs, &lanes, false);
        for region in self.tied() {
            obligations
                .push((region_differs(w, &state.memory, &expected, region), Topic::Memory { instance, region, again }));
        }
        let cells = self.relation.cells.iter().zip(&self.loose).zip(&lanes[lanes.len() - self.loose.len()..]);
        for ((cell, _), lane) in cells.filter(|((cell, loose), _)| !**loose && !self.tied().any(|it| it == cell.region))
        {
            let differs = bytes_differ(w, &state.memory, *cell, *lane);
            obligations.push((differs, Topic::Memory { instance, region: cell.region, again }));
        }
        let mut differs = vec![
            w.t.ne(state.index, tgt.index),
            w.t.ne(state.synchronised, tgt.synchronised),
            w.t.ne(state.hidden, tgt.hidden),
        ];
        differs.extend(shape.frees.then(|| w.t.ne(state.memory.epoch, tgt.memory.epoch)));
        for (id, tgt) in tgt.memory.objects().filter(|(id, _)| self.entry.state.memory.object(*id).is_some()) {
            let own = state.memory.object(id);
            differs
                .extend(shape.reborn.contains(&id).then(|| own.map_or(Term::TRUE, |own| w.t.ne(own.live, tgt.live))));
            let unseen = |own: llrefine_sem::ObjectState| {
                let parts = [w.t.ne(tgt.escaped, own.escaped), w.and_not(tgt.writable, own.writable)];
                w.t.any(parts)
            };
            differs.extend(shape.escaping.contains(&id).then(|| own.map_or(Term::TRUE, unseen)));
        }
        // The objects of earlier iterations have addresses of their own for as long as they live.
        for (id, own) in state.memory.objects().filter(|(id, _)| again && self.entry.state.memory.object(*id).is_none())
        {
            if w.blocks.of(Role::Target).objects.contains_key(&id) {
                differs.push(w.and_not(own.live, tgt.memory.object(id).map_or(Term::FALSE, |it| it.live)));
            }
        }
        obligations.extend(differs.into_iter().map(|condition| (condition, Topic::State { instance })));
        obligations.retain(|obligation| obligation.0 != Term::FALSE);
        obligations.into_iter().map(|(condition, topic)| Obligation { guard, condition, topic }).collect()
    }

    /// A cell or a pending range is at one place, however undef is read. The accesses of an iteration show that.
    pub(crate) fn places_are_steady(&self, w: &mut World) -> Option<Obligation> {
        let of_cells = self.relation.cells.iter().flat_map(|cell| [cell.at.block, cell.at.address]);
        let of_ranges = self.relation.pending.iter().flat_map(|it| [it.first.at.block, it.first.at.address, it.length]);
        let ways: Vec<Term> = of_cells.chain(of_ranges).map(|term| value::may_vary(w, term)).collect();
        let (guard, condition) = (self.summary.head.state.guard, w.t.any(ways));
        let topic = Topic::State { instance: self.summary.instance };
        (condition != Term::FALSE).then_some(Obligation { guard, condition, topic })
    }

    /// When an invariant is false: at the head, on entry, and on going round. Each comes with its guard.
    pub(crate) fn denials(&self, w: &mut World, invariant: &Invariant, back: Option<&Point>) -> Vec<(Guard, Term)> {
        let summary = &self.summary;
        let points =
            [Some((&summary.head, &self.head)), Some((&summary.entry, &self.entry)), summary.back.as_ref().zip(back)];
        let deny = |(at, (theirs, ours)): (usize, (&Point, &Point))| {
            (theirs.state.guard, self.denial(w, invariant, theirs, ours, at == 0))
        };
        points.into_iter().flatten().enumerate().map(deny).collect()
    }

    fn denial(&self, w: &mut World, invariant: &Invariant, theirs: &Point, ours: &Point, at_head: bool) -> Term {
        let linked = |(at, own): (usize, &Lane)| if at_head { *own } else { self.linked(w, at, theirs, *own, false).0 };
        let ours: Vec<Lane> = ours.lanes.iter().enumerate().map(linked).collect();
        let lanes = [&theirs.lanes[..], &ours].concat();
        match *invariant {
            Invariant::NotPoison(slot) => lanes[slot].poison,
            Invariant::NotUndef(slot) => lanes[slot].varies,
            Invariant::Holds { condition, unless } => {
                let (holds, unsure) = self.instantiate(w, condition, &lanes, at_head);
                let excused = w.t.any([holds.bits, unsure, unless.map_or(Term::FALSE, |slot| lanes[slot].poison)]);
                w.t.not(excused)
            }
            Invariant::Stores { cell, slot } => {
                let (address, unsure) = self.instantiate(w, cell.at.address, &lanes, at_head);
                let here = Cell { at: Location { address: address.bits, ..cell.at }, ..cell };
                let (entry, head) = (&self.summary.entry.state.memory, &self.summary.head.state.memory);
                let floor = head.region(cell.region).filter(|_| theirs.state.guard != self.summary.entry.state.guard);
                let held = w.as_role(Role::Target, |w| read_cell(w, &theirs.state.memory, here, floor));
                let value = slot
                    .map_or_else(|| w.as_role(Role::Target, |w| read_cell(w, entry, cell, None)), |slot| lanes[slot]);
                let parts = [
                    exec::lane_differs(w, held, value),
                    exec::lane_differs(w, value, held),
                    w.t.ne(value.varies, held.varies),
                ];
                let differs = w.t.any(parts);
                let unsure = w.t.or(unsure, address.varies);
                w.and_not(differs, unsure)
            }
        }
    }

    /// Where a formula is taken for a lane, the lanes that it is made of are neither poison nor undef.
    pub(crate) fn ruled_out(&self, w: &mut World) -> Term {
        let unsure = |at: usize| self.linked(w, at, &self.summary.head, self.unknowns[at].lane, true).1;
        let unsure: Vec<Term> = (0..self.unknowns.len()).map(unsure).collect();
        w.t.any(unsure)
    }
}
