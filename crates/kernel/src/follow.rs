//! Encodes the source behind the target.
//!
//! Wherever a value or a state of the target is proved to refine the source's, the source goes on from the target's.
//! Every instruction is monotone, so that loses nothing but behaviours; and what follows has the same terms again.

use super::bounded::unroll;
use super::duty::Duty;
use super::plan::Advisor;
use super::prover::{Finding, Prover, Reach};
use super::relation::{Related, can_take, region_differs};
use super::settle::Pending;
use super::summary::Leader;
use crate::trace;
use crate::trace::depth;
use llrefine_ir::analysis::LoopId;
use llrefine_ir::{BlockId, Function, Inst, ValueId};
use llrefine_sem::{Event, Exec, Guard, Guide, Lane, Point, Res, Shape, State, Val};
use llrefine_solver::Effort;
use llrefine_term::Term;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// A loop of the source, run in step with one of the target.
pub struct Phase<'a> {
    pub related: Related<'a>,
    pub function: &'a Function,
    /// The value that each lane at the cut belongs to.
    pub owners: Vec<ValueId>,
    pub back: Option<Point>,
    pub steps: Range<usize>,
    pub touches: Range<usize>,
}

/// The era of a pair of loops, or a number past those for a loop of the source alone; its cut; and its lanes.
pub(super) type ShapeKey = (u32, BlockId, usize);

pub(super) struct Follower<'a, 'r> {
    pub leader: &'r Leader<'a>,
    pub prover: &'r mut Prover,
    pub advisor: &'r mut dyn Advisor<'a>,
    pub effort: Effort,
    pub shapes: &'r mut FxHashMap<ShapeKey, Shape>,
    pub widened: bool,
    pub duties: Vec<Duty>,
    pub phases: Vec<Phase<'a>>,
    /// How many loops have been run to their end alone, and whether one is running.
    pub finished: u32,
    pub finishing: bool,
}

impl<'a> Follower<'a, '_> {
    fn shows(&mut self, x: &mut Exec<'a, '_>, guard: Guard, impossible: Term) -> bool {
        self.shows_within(x, guard, impossible, Reach::Near)
    }

    fn shows_within(&mut self, x: &mut Exec<'a, '_>, guard: Guard, impossible: Term, reach: Reach) -> bool {
        self.prover.facts.learn(x.w, &x.run.undefined);
        let effort = if reach == Reach::Near { self.effort } else { self.effort.max(Effort::Brief) };
        impossible == Term::FALSE || self.prover.ask(x.w, guard, impossible, reach, effort) == Finding::Impossible
    }

    /// The lane to go on with, if the target's `led` has the bits of `own`.
    fn adopt(&mut self, x: &mut Exec<'a, '_>, own: Lane, led: Lane, reach: Reach) -> Option<Lane> {
        let parts = [led.bits, led.poison, led.varies, led.block, led.wild, led.free];
        if !parts.into_iter().all(|part| x.w.may_adopt(part)) {
            return None;
        }
        let bits_alone = Lane { block: own.block, wild: own.wild, targets: own.targets, ..led };
        let [poison, bits] = x.w.reading_differs(own, bits_alone, true);
        if !self.shows_within(x, x.state.guard, bits, reach) {
            return None;
        }
        let provenance = x.w.reading_differs(own, Lane { bits: own.bits, ..led }, true)[1];
        let led = if can_take(x.w, led) && self.shows(x, x.state.guard, provenance) { led } else { bits_alone };
        Some(if !self.shows_within(x, x.state.guard, poison, reach) {
            Lane { poison: own.poison, varies: x.w.t.ite(led.poison, own.varies, led.varies), free: Term::FALSE, ..led }
        } else if self.advisor.keeps_poison() {
            x.w.poison_if(led, own.poison)
        } else {
            led
        })
    }

    /// Takes the first of the target's states that is reached just when the source's is, as far as it is the same.
    fn synchronise(&mut self, x: &mut Exec<'a, '_>, states: Vec<State>) {
        let reached_alike = |led: &State| {
            let (own, guards) = (x.state.guard, &x.w.guards);
            let fork = guards.parting(own, led.guard).0;
            let (ours, theirs) = (guards.given(&mut x.w.t, own, led.guard), guards.given(&mut x.w.t, led.guard, own));
            let ways = [x.w.and_not(ours, theirs), x.w.and_not(theirs, ours)];
            x.w.may_adopt(x.w.guards.term(led.guard)) && ways.into_iter().all(|way| self.shows(x, fork, way))
        };
        let Some(led) = states.into_iter().find(reached_alike) else { return };
        x.set_guard(led.guard);
        let mut same = |x: &mut Exec<'a, '_>, ours: Term, theirs: Term| {
            let differs = if ours == theirs { Term::TRUE } else { x.w.t.ne(ours, theirs) };
            if differs != Term::TRUE && x.w.may_adopt(theirs) && self.shows(x, led.guard, differs) {
                theirs
            } else {
                ours
            }
        };
        x.state.index = same(x, x.state.index, led.index);
        x.state.synchronised = same(x, x.state.synchronised, led.synchronised);
        x.state.hidden = same(x, x.state.hidden, led.hidden);
        x.state.memory.epoch = same(x, x.state.memory.epoch, led.memory.epoch);
        let mut regions = vec![None];
        for (id, theirs) in led.memory.objects() {
            let Some(mut ours) = x.state.memory.object(id).filter(|ours| *ours != theirs) else { continue };
            (ours.live, ours.escaped) = (same(x, ours.live, theirs.live), same(x, ours.escaped, theirs.escaped));
            ours.writable = same(x, ours.writable, theirs.writable);
            x.state.memory.set_object(id, Some(ours));
            regions.extend((x.w.sets.union(ours.holds, theirs.holds) == ours.holds).then_some(Some(id)));
        }
        for region in regions {
            let (Some(ours), Some(theirs)) = (x.state.memory.region(region), led.memory.region(region)) else {
                continue;
            };
            if ours != theirs && self.advisor.compares(ours, theirs) && x.w.may_adopt(x.w.latest_in(theirs)) {
                let differs = region_differs(x.w, &x.state.memory, &led.memory, region);
                if self.shows(x, led.guard, differs) {
                    x.state.memory.set_region(region, theirs);
                }
            }
        }
    }
}

impl<'a> Guide<'a> for Follower<'a, '_> {
    fn run_loop(&mut self, x: &mut Exec<'a, '_>, id: LoopId) -> Res<()> {
        let Some(depths) = self.leader.depths else { return self.follow_loop(x, id) };
        let known = x.run.cut.len();
        unroll(self, x, id, depths.source, depths.steps)?;
        x.run.cut[known..].iter().for_each(|cut| self.prover.facts.exclude(x.w, *cut));
        Ok(())
    }

    fn block(&mut self, x: &mut Exec<'a, '_>, block: BlockId) {
        let states = self.advisor.states(x, self.leader, Ok(block));
        self.synchronise(x, states);
    }

    fn condition(&mut self, x: &mut Exec<'a, '_>, inst: &'a Inst, own: Lane) -> Lane {
        let guesses = self.advisor.conditions(x, self.leader, inst, own);
        guesses.into_iter().find_map(|led| self.adopt(x, own, led, Reach::Near)).unwrap_or(own)
    }

    fn event(&mut self, x: &mut Exec<'a, '_>, event: &mut Event) {
        let (before, states) = (x.state.clone(), self.advisor.states(x, self.leader, Err(event)));
        if (event.guard, event.index) == (before.guard, before.index) {
            self.synchronise(x, states);
            (event.guard, event.index) = (x.state.guard, x.state.index);
            if let Some(view) = event.view.as_mut().filter(|view| view.memory == before.memory) {
                view.memory = x.state.memory.clone();
            }
        }
    }

    /// A choice that the value rests on is settled here, or else stays a variable that the proof must hold for.
    fn value(&mut self, x: &mut Exec<'a, '_>, inst: &'a Inst, value: &mut Val, choices: usize) {
        let open: Vec<Term> = x.w.choices.open[choices..].iter().map(|choice| choice.var).collect();
        for at in 0..value.len() {
            let pending = Pending::of(x.w, value[at], &open);
            'lanes: for led in self.advisor.lanes(x, inst, value[at], pending.chooses) {
                for mut settlement in pending.settlements(x.w, led) {
                    let own = settlement.apply(x.w, value[at]);
                    let adopted = self.adopt(x, own, led, if pending.of_floats { Reach::Far } else { Reach::Near });
                    if adopted.is_none_or(|lane| lane.poison != led.poison && !self.advisor.keeps_poison()) {
                        let [ours, theirs] = [own, led].map(|it| depth().map(|depth| x.w.t.show(it.bits, depth)));
                        trace!(
                            "line {}: {} {ours:?} for {theirs:?}",
                            inst.span.line,
                            if adopted.is_some() { "kept the poison of" } else { "kept" }
                        );
                    }
                    if let Some(lane) = adopted {
                        settlement.commit(x.w, value);
                        value[at] = lane;
                        self.advisor.took(own, led);
                        break 'lanes;
                    }
                }
            }
        }
    }
}
