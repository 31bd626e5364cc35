//! What it takes to match one iteration of a vector loop with a window of the source's iterations: that ranges of
//! memory are apart, and that the same stores are made in another order.

use super::cone::literals;
use super::matching::Matching;
use super::plan::Separation;
use super::prover::Reach;
use super::relation::Related;
use super::summary::TargetRun;
use llrefine_sem::memory::{self, Extent};
use llrefine_sem::{Contents, Exec, Guard, Lane, Location, Mem, Region, Touch, Unknown, World, exec, value};
use llrefine_term::{Kind, Term};
use rustc_hash::FxHashMap;

/// A store that is made where `condition` holds.
#[derive(Clone, Copy)]
struct Write {
    condition: Term,
    place: Extent,
    value: Lane,
}

/// Adds the stores of a log that come after `floor`, the latest first. `None` if it has anything else there.
fn writes_since(w: &mut World, mut log: Mem, floor: Mem, condition: Term, writes: &mut Vec<Write>) -> Option<()> {
    while log > floor {
        log = match *w.memories.node(log) {
            Contents::Store { before, at, value, .. } => {
                writes.push(Write { condition, place: Extent { at, size: w.t.width(value.bits) / 8 }, value });
                before
            }
            Contents::Either { condition: choice, yes, no } => {
                let (fork, of_yes, of_no) =
                    (w.memories.common_past(yes, no)?, w.t.and(condition, choice), w.and_not(condition, choice));
                writes_since(w, yes, fork, of_yes, writes)?;
                writes_since(w, no, fork, of_no, writes)?;
                fork
            }
            _ => return None,
        };
    }
    (log == floor).then_some(())
}

/// Each store of the source with the target's to the same place, if the two logs differ only in the order of stores that
/// are apart.
fn paired_writes(w: &mut World, source: Mem, target: Mem) -> Option<Vec<(Write, Write)>> {
    let (floor, mut ours, mut theirs) = (w.memories.common_past(source, target)?, Vec::new(), Vec::new());
    writes_since(w, source, floor, Term::TRUE, &mut ours)?;
    writes_since(w, target, floor, Term::TRUE, &mut theirs)?;
    let mut pairs = Vec::new();
    for tgt in theirs {
        let at = ours.iter().position(|own| own.place == tgt.place)?;
        ours[..at].iter().all(|passed| passed.place.is_apart_from(w, tgt.place)).then_some(())?;
        pairs.push((ours.remove(at), tgt));
    }
    ours.is_empty().then_some(pairs)
}

/// A term as it is in another iteration of every loop.
fn in_another_iteration(w: &mut World, term: Term) -> Term {
    let variables = w.variables_since(1, term);
    let mut copies =
        variables.into_iter().map(|var| (var, w.var_of(Unknown::Copy, &[var], 0, w.t.width(var)))).collect();
    w.t.substitute(term, &mut copies)
}

impl Separation {
    fn extents(&self) -> [Extent; 2] {
        self.cells.map(|cell| Extent { at: cell.at, size: cell.size })
    }
}

impl<'a> Matching<'a, '_> {
    /// Keeps those of a relation's separations that are proved, and lets the source's reads rely on them. `denials` are
    /// those of the invariants, at the head.
    ///
    /// This comes before the source runs the window, as what it reads there would otherwise vouch for itself.
    pub(super) fn separate(&mut self, x: &mut Exec<'a, '_>, related: &mut Related, denials: &[Term]) {
        let inside = related.summary.head.state.guard;
        if !related.relation.separations.is_empty() {
            let outside = x.w.t.not(x.w.guards.term(inside));
            self.denied.insert(related.summary.instance, x.w.t.any(denials.iter().copied().chain([outside])));
        }
        related.relation.separations.retain(|separation| {
            let ([mut first, second], mut is_possible) = (separation.extents(), Term::TRUE);
            let is_sized = |it: Extent| it.size > 0 && it.size.ilog2() + 2 < x.w.address_bits;
            if !is_sized(first) || !is_sized(second) {
                return false;
            }
            if let Some(instance) = separation.across {
                let Some(denied) = self.denied.get(&instance).copied() else { return false };
                let [block, address, denied] =
                    [first.at.block, first.at.address, denied].map(|it| in_another_iteration(x.w, it));
                (first.at, is_possible) = (Location { block, address }, x.w.t.not(denied));
            }
            let meets = first.meets(x.w, second);
            let goal = x.w.t.and(is_possible, meets);
            let is_proved = self.is_impossible(x, inside, goal, Reach::Whole);
            tracing::debug!("{separation:?} is proved: {is_proved}");
            is_proved
        });
        let own =
            related.relation.separations.iter().filter(|it| it.across.is_none_or(|it| it == related.summary.instance));
        memory::assume_apart(x.w, own.map(Separation::extents).collect());
    }

    /// The source goes on from each region of the memory with which the target goes round a loop, if that has the same
    /// stores. False if it takes none.
    pub(super) fn take_stores(&mut self, x: &mut Exec<'a, '_>, instance: u32) -> bool {
        let summary = self.target.summaries.iter().find(|summary| summary.instance == instance);
        let Some(theirs) = summary.and_then(|summary| summary.back.as_ref()).map(|back| &back.state.memory) else {
            return false;
        };
        let holds_no_other_pointers = |(id, tgt): &(_, llrefine_sem::ObjectState)| {
            x.state.memory.object(*id).is_some_and(|own| x.w.sets.union(own.holds, tgt.holds) == own.holds)
        };
        let regions: Vec<Region> = theirs.objects().filter(holds_no_other_pointers).map(|(id, _)| Some(id)).collect();
        let mut takes = false;
        for region in regions.into_iter().chain([None]) {
            let Some((own, tgt)) = x.state.memory.region(region).zip(theirs.region(region)) else { continue };
            if own != tgt
                && value::may_adopt(x.w, memory::latest_in(x.w, tgt))
                && self.refines_store_by_store(x, own, tgt)
                && self.is_as_aligned(x, own, tgt)
            {
                x.state.memory.set_region(region, tgt);
                takes = true;
            }
        }
        takes
    }

    fn refines_store_by_store(&mut self, x: &mut Exec<'a, '_>, source: Mem, target: Mem) -> bool {
        let Some(pairs) = paired_writes(x.w, source, target) else {
            tracing::debug!("the stores of a window were not paired");
            return false;
        };
        pairs.into_iter().all(|(own, tgt)| {
            let [poison, bits] = exec::reading_differs(x.w, own.value, tgt.value, false);
            let reaches_less = exec::bytes_reach_less(x.w, own.value, tgt.value);
            let bits = x.w.t.or(bits, reaches_less);
            let ways = [
                x.w.t.ne(own.condition, tgt.condition),
                x.w.t.and(own.condition, poison),
                x.w.t.and(own.condition, bits),
            ];
            ways.into_iter().all(|way| {
                let is_impossible = self.is_impossible(x, x.state.guard, way, Reach::Near);
                if !is_impossible {
                    tracing::debug!("a store may differ: {}", x.w.t.show(way, 6));
                }
                is_impossible
            })
        })
    }

    /// Learns that an equation is false, if it is in the low bits that no iteration changes. So is the exit test of all
    /// but the last copy of an unrolled loop, and the question needs no wide arithmetic.
    pub(super) fn compare_low_bits(&mut self, x: &mut Exec<'a, '_>, condition: Term) {
        let node = x.w.t.node(condition);
        let equation = if node.kind == Kind::Not { node.args[0] } else { condition };
        let (Kind::Eq, &[a, b], false) =
            (&x.w.t.node(equation).kind, &x.w.t.node(equation).args[..], x.w.precision.vectors)
        else {
            return;
        };
        let lowest = |bits: u32| {
            let [a, b] = [a, b].map(|side| x.w.t.trunc(side, bits.min(x.w.t.width(side))));
            let low = x.w.t.eq(a, b);
            (x.w.instance_of(low) < x.w.instance).then_some(low)
        };
        if let Some(low) = (1..=8).map_while(lowest).last()
            && self.is_impossible(x, x.state.guard, low, Reach::Near)
        {
            self.prover.facts.add(x.w, x.state.guard, equation, false, None);
        }
    }
}

/// The numbers that every path of a guard has compared with a constant and found equal, as when a loop is vectorised only
/// for a stride of one.
pub(super) fn known_constants(w: &mut World, guard: Guard) -> FxHashMap<Term, Term> {
    let mut known = FxHashMap::default();
    for (_, condition) in w.guards.chain(guard) {
        literals(&w.t, condition, true, |term, holds, _| {
            if let (Kind::Eq, &[a, b], true) = (&w.t.node(term).kind, &w.t.node(term).args[..], holds) {
                known.extend([(a, b), (b, a)].into_iter().find(|(_, value)| w.t.as_const(*value).is_some()));
            }
            true
        });
    }
    known.retain(|term, _| w.is_steady(*term) && w.t.as_const(*term).is_none());
    known
}

/// Whether a separation shows that two accesses of the target share no byte, whichever iterations make them.
pub(super) fn never_meet(w: &mut World, target: &TargetRun, phases: &[super::Phase], a: &Touch, b: &Touch) -> bool {
    let mut extent = |touch: &Touch| {
        let at = Location { block: touch.pointer.block, address: memory::address(w, touch.pointer) };
        let is_fixed = w.instance_of(at.block) == 0 && w.instance_of(at.address) == 0;
        Some((Extent { at, size: w.t.as_u64(touch.length)?.try_into().ok()? }, touch.guard, is_fixed))
    };
    let (Some(a), Some(b)) = (extent(a), extent(b)) else { return false };
    let is_in = |guard: Guard, instance: u32| w.guards.extends(guard, target.summary(instance).head.state.guard);
    let covers = |own: u32, separation: &Separation| {
        let (Some(across), [first, second]) = (separation.across, separation.extents()) else { return false };
        [(a, b), (b, a)].into_iter().any(|((a, guard_of_a, a_is_fixed), (b, guard_of_b, b_is_fixed))| {
            // A separation is of iterations that run. One access may lie outside the loop if the other shows that it ran.
            let both_run = match (is_in(guard_of_a, across), is_in(guard_of_b, own)) {
                (true, true) => true,
                (true, false) => across == own && b_is_fixed,
                (false, true) => across == own && a_is_fixed,
                (false, false) => false,
            };
            both_run && a.lies_within(w, first) && b.lies_within(w, second)
        })
    };
    let mut related = phases.iter().map(|phase| &phase.related);
    related.any(|it| it.relation.separations.iter().any(|separation| covers(it.summary.instance, separation)))
}
