//! Encodes the source behind the target, and proves the duties that result.
//!
//! Wherever a value or a state of the target is proved to refine the source's, the source goes on from the target's.
//! Every instruction is monotone, so that loses nothing but behaviours; and what follows has the same terms again.

use super::alias::{Accesses, added_noalias};
use super::bounded::{Depths, unroll};
use super::duty::{self, Duty, Topic};
use super::facts::Facts;
use super::plan::{Advisor, Claim, LoopKey, Move};
use super::prover::{Finding, Prover, Reach};
use super::relation::{Related, can_take, region_differs};
use super::settle::Pending;
use super::summary::{Leader, MAX_PASSES, unsettled_shapes};
use super::{Pair, Proof};
use crate::analysis::LoopId;
use crate::ir::{BlockId, Function, Inst, ValueId};
use crate::sem::{Event, Exec, Guard, Guide, Lane, Point, Res, Role, Run, Shape, State, Touch, Undefined, Val, World};
use crate::solver::Effort;
use crate::term::Term;
use crate::trace::{depth, trace};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;
use std::ops::Range;

/// A loop of the source, run in step with one of the target.
pub struct Phase<'a> {
    pub related: Related<'a>,
    pub function: &'a Function,
    pub key: LoopKey,
    /// The value that each lane at the cut belongs to.
    pub owners: Vec<ValueId>,
    pub back: Option<Point>,
    /// The moves in this run of the loop, up to the one that paired it.
    pub moves: Vec<Move>,
    pub steps: Range<usize>,
    pub touches: Range<usize>,
}

/// What it means that every duty is proved.
#[derive(Debug)]
pub enum Shown {
    Proof(Proof),
    /// Paths that pass a loop's bound were left out.
    WithinBounds,
}

/// One encoding of the source.
#[derive(Default)]
pub struct Followed<'a> {
    pub run: Run<'a>,
    pub phases: Vec<Phase<'a>>,
    /// Those not yet proved. `None` when this encoding can give no proof.
    duties: Option<VecDeque<Duty>>,
}

/// The era of a pair of loops, or a number past those for a loop of the source alone; its cut; and its lanes.
pub(super) type ShapeKey = (u32, BlockId, usize);

pub struct Session<'a> {
    pub w: World,
    pub pair: Pair<'a>,
    pub leader: Leader<'a>,
    pub prover: Prover,
    pub followed: Followed<'a>,
    shapes: FxHashMap<ShapeKey, Shape>,
}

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
            let (fork, ours, theirs) = x.w.guards.fork(x.state.guard, led.guard);
            let (ours, theirs) = (x.w.t.all(ours.into_iter().rev()), x.w.t.all(theirs.into_iter().rev()));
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
        x.state.memory.epoch = same(x, x.state.memory.epoch, led.memory.epoch);
        let mut regions = vec![None];
        for (id, theirs) in led.memory.objects() {
            let Some(mut ours) = x.state.memory.object(id).filter(|ours| *ours != theirs) else { continue };
            (ours.live, ours.escaped) = (same(x, ours.live, theirs.live), same(x, ours.escaped, theirs.escaped));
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

/// Terms that are equal, or opposite, however undef is read, have several values together. Adds such facts between
/// the terms in a duty and those that the source needs to be well defined.
fn relate_variation(w: &mut World, prover: &mut Prover, duty: &Duty, required: &[Undefined]) {
    let unknowns_in = |w: &World, conditions: &[Term]| -> Vec<(Term, Term)> {
        let flags = w.t.reachable_through(conditions, |term| w.t.width(term) == 1);
        flags.into_iter().rev().filter_map(|flag| Some((flag, *w.readings.several.get(&flag)?))).collect()
    };
    for (flag, term) in unknowns_in(w, &[duty.condition]).into_iter().take(3) {
        let near = prover.facts.near(w, term);
        let mut others = unknowns_in(w, &required.iter().map(|atom| atom.condition).collect::<Vec<_>>());
        others.retain(|other| other.0 != flag && w.t.width(other.1) == w.t.width(term));
        let mut shared = |other: Term| prover.facts.near(w, other).iter().filter(|part| near.contains(part)).count();
        let mut others: Vec<_> =
            others.into_iter().take(500).map(|other| (shared(other.1), other)).filter(|it| it.0 > 0).collect();
        others.sort_unstable();
        for (_, (other_flag, other)) in others.into_iter().rev().take(3) {
            let differs = w.t.ne(term, other);
            let mut ways = [differs, w.t.not(differs)].into_iter().take(if w.t.width(term) == 1 { 2 } else { 1 });
            if ways.any(|way| prover.ask(w, duty.guard, way, Reach::Near, Effort::Glance) == Finding::Impossible) {
                let together = w.t.eq(flag, other_flag);
                prover.facts.add(w, duty.guard, together, true, None);
                break;
            }
        }
    }
}

impl<'a> Session<'a> {
    /// Given `depths`, loops are unrolled, and what passes those is left out.
    pub fn new(mut w: World, pair: Pair<'a>, depths: Option<Depths>, prover: Prover) -> Res<Session<'a>> {
        let leader = Leader::encode(&mut w, &pair, depths, prover.deadline)?;
        Ok(Session { w, pair, leader, prover, followed: Followed::default(), shapes: FxHashMap::default() })
    }

    /// Encodes the source anew. `effort` goes into each proof that it may take something from the target.
    pub fn follow(&mut self, advisor: &mut dyn Advisor<'a>, effort: Effort) -> Res<()> {
        self.followed = Followed::default();
        for _ in 0..MAX_PASSES {
            self.w.begin(Role::Follower);
            self.prover.facts = Facts::default();
            self.leader.run.cut.iter().for_each(|cut| self.prover.facts.exclude(&self.w, *cut));
            advisor.begin();
            let deadline = self.prover.deadline;
            let mut follower = Follower {
                leader: &self.leader,
                prover: &mut self.prover,
                advisor,
                effort,
                shapes: &mut self.shapes,
                widened: false,
                duties: Vec::new(),
                phases: Vec::new(),
                finished: 0,
                finishing: false,
            };
            let run = Exec::encode(&mut self.w, &self.pair.source, &self.pair.target, &mut follower, deadline)?;
            let Follower { widened, duties, mut phases, .. } = follower;
            if !widened {
                phases.sort_by_key(|phase| phase.related.summary.era);
                let duties = Some(self.all_duties(&run, duties, effort));
                self.followed = Followed { run, phases, duties };
                return Ok(());
            }
        }
        Err(unsettled_shapes())
    }

    fn all_duties(&mut self, run: &Run<'a>, of_loops: Vec<Duty>, effort: Effort) -> VecDeque<Duty> {
        let (w, led) = (&mut self.w, &self.leader.run);
        self.prover.facts.learn(w, &run.undefined);
        for avoided in duty::avoided_addresses(w) {
            self.prover.facts.add(w, Guard::ALWAYS, avoided, false, None);
        }
        let skipped = self.leader.summaries.iter().filter(|summary| !w.choices.has_entered(summary.era));
        let never = |summary: &std::rc::Rc<super::Summary>| Duty {
            guard: summary.entry.state.guard,
            condition: Term::TRUE,
            topic: Topic::Arrives { era: summary.era, again: false },
        };
        let mut duties: VecDeque<Duty> = skipped.map(never).chain(of_loops).collect();
        duties.extend(duty::events(w, run, led));
        duties.extend(duty::undefined(&led.undefined));
        duties.extend(duty::addresses(w));
        let summarised = !self.leader.summaries.is_empty();
        duties.extend(duty::undefined(&added_noalias(w, &self.pair, led, summarised)));

        let (ours, theirs) = (Accesses::new(self.pair.source.module, run), Accesses::new(self.pair.target.module, led));
        if w.precision.bytes {
            for atom in ours.collisions(w).0 {
                self.prover.facts.add(w, atom.guard, atom.condition, false, None);
            }
        }
        let prover = &mut self.prover;
        let covers = |led: &Touch, own: &Touch, with_solver: bool| {
            let same =
                (led.pointer.bits, led.pointer.block, led.length) == (own.pointer.bits, own.pointer.block, own.length);
            if !with_solver {
                return same && w.guards.extends(led.guard, own.guard);
            }
            let (at, start) = (w.address(led.pointer), w.address(own.pointer));
            let (offset, room) = (w.t.sub(at, start), w.t.sub(own.length, led.length));
            let happens = w.guards.fork(own.guard, led.guard).1;
            let within =
                [w.t.eq(led.pointer.block, own.pointer.block), w.t.ule(led.length, own.length), w.t.ule(offset, room)];
            let holds = w.t.all(within.into_iter().chain(happens));
            let fails = w.t.not(holds);
            prover.ask(w, led.guard, fails, Reach::Near, effort) == Finding::Impossible
        };
        if !theirs.promise_no_more(&ours, covers) {
            let (atoms, complete) = theirs.collisions(w);
            duties.extend(duty::undefined(&atoms));
            if summarised || !complete {
                duties.push_back(Duty { guard: Guard::ALWAYS, condition: Term::TRUE, topic: Topic::Tags });
            }
        }
        duties
    }

    /// Proves the duties that are left, and stops at the first that resists.
    pub fn discharge(&mut self, reach: Reach, effort: Effort) -> Result<Shown, (Option<Duty>, Finding)> {
        let duties = self.followed.duties.as_mut().ok_or((None, Finding::Possible))?;
        while let Some(duty) = duties.front() {
            if !self.prover.excludes(&self.w, duty.guard, duty.condition) {
                let (w, prover) = (&mut self.w, &mut self.prover);
                let mut finding = prover.ask(w, duty.guard, duty.condition, Reach::Near, Effort::Glance);
                if finding != Finding::Impossible {
                    relate_variation(w, prover, duty, &self.followed.run.undefined);
                    finding = prover.ask(w, duty.guard, duty.condition, reach, effort);
                }
                if finding != Finding::Impossible {
                    return Err((Some(duty.clone()), finding));
                }
                self.prover.facts.add(&self.w, duty.guard, duty.condition, false, None);
            }
            duties.pop_front();
        }
        let is_whole = self.leader.run.cut.is_empty() && self.followed.run.cut.is_empty();
        Ok(if is_whole { Shown::Proof(Proof(())) } else { Shown::WithinBounds })
    }

    pub fn is_vacuous(&mut self, effort: Effort) -> bool {
        self.prover.facts_conflict(&mut self.w, effort)
    }

    /// Of lists of claims about the phases, given by their positions, the first in each such that together they hold by
    /// induction. This is only advice for the next encoding, and this one gives no proof afterwards.
    pub fn weed(&mut self, lists: Vec<(usize, Vec<Claim>)>) -> Vec<(usize, Claim)> {
        self.followed.duties = None;
        let (w, prover) = (&mut self.w, &mut self.prover);
        let holds = |w: &mut World, prover: &mut Prover, claim: &Claim, (guard, denial)| {
            let effort = if matches!(claim, Claim::Stores { .. }) { Effort::Brief } else { Effort::Glance };
            prover.ask(w, guard, denial, Reach::Near, effort) == Finding::Impossible
        };
        // Assumes the first claim of a list that holds on entry, and drops those before it.
        let assume = |w: &mut World, prover: &mut Prover, at: usize, list: &mut Vec<Claim>| {
            let phase = &self.followed.phases[at];
            while let Some(claim) = list.first() {
                let edges = phase.related.denials(w, claim, phase.back.as_ref());
                if holds(w, prover, claim, edges[1]) {
                    let group = prover.facts.new_group();
                    prover.facts.add(w, edges[0].0, edges[0].1, false, Some(group));
                    return Some((group, edges));
                }
                list.remove(0);
            }
            None
        };
        let start = |(at, mut list): (usize, Vec<Claim>)| Some((assume(w, prover, at, &mut list)?, at, list));
        let mut kept: Vec<_> = lists.into_iter().filter_map(start).collect();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            kept.retain_mut(|(assumed, at, list)| {
                if assumed.1[1..].iter().rev().all(|edge| holds(w, prover, &list[0], *edge)) {
                    return true;
                }
                changed = true;
                prover.facts.retract(assumed.0);
                list.remove(0);
                assume(w, prover, *at, list).map(|weaker| *assumed = weaker).is_some()
            });
        }
        kept.into_iter().map(|(_, at, list)| (at, list[0])).collect()
    }
}
