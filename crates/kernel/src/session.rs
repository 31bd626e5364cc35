//! One encoding of the target, the encodings of the source that follow it, and the proof of their duties.

use super::alias::Accesses;
use super::bounded::Depths;
use super::duty::{self, Duty, Topic};
use super::facts::Facts;
use super::follow::{Follower, Phase, ShapeKey};
use super::noalias::added_noalias;
use super::plan::{Advisor, Claim};
use super::prover::{Finding, Prover, Reach};
use super::summary::{Leader, MAX_PASSES, unsettled_shapes};
use super::{Pair, Proof};
use llrefine_sem::{Exec, Guard, Res, Role, Run, Shape, Touch, Undefined, World};
use llrefine_solver::Effort;
use llrefine_term::Term;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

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

pub struct Session<'a> {
    pub w: World,
    pub pair: Pair<'a>,
    pub leader: Leader<'a>,
    pub prover: Prover,
    pub followed: Followed<'a>,
    shapes: FxHashMap<ShapeKey, Shape>,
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

        let ours = Accesses::new(w, Role::Follower, self.pair.source.module, run);
        let theirs = Accesses::new(w, Role::Leader, self.pair.target.module, led);
        let [mut excuses, faults] = theirs.conflicts_with_others(w, &ours, &run.touches);
        duties.extend(duty::undefined(&faults));
        if w.precision.bytes {
            excuses.extend(ours.collisions(w).0);
            excuses.extend(ours.changes_by_calls(w));
        }
        for atom in excuses {
            self.prover.facts.add(w, atom.guard, atom.condition, false, None);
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
            let happens = w.guards.given(&mut w.t, own.guard, led.guard);
            let within =
                [w.t.eq(led.pointer.block, own.pointer.block), w.t.ule(led.length, own.length), w.t.ule(offset, room)];
            let holds = w.t.all(within.into_iter().chain([happens]));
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
    pub fn discharge(&mut self, reach: Reach, effort: Effort) -> Result<Shown, (Option<Box<Duty>>, Finding)> {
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
                    return Err((Some(Box::new(duty.clone())), finding));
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
