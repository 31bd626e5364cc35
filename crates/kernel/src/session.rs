//! One encoding of the target, the encodings of the source that are matched with it, and the proof of their obligations.

use super::alias::Accesses;
use super::certificate::{self, Certificate, Trail};
use super::facts::Facts;
use super::goal::{Detail, Encoding, Goal, Pair, Tools};
use super::hints::Hints;
use super::matching::{Matching, Phase, ShapeKey};
use super::noalias::added_noalias;
use super::obligation::{self, Obligation, Topic};
use super::plan::Invariant;
use super::prover::{Finding, Patience, Prover, Reach};
use super::rereading::{self, Tested};
use super::summary::{MAX_PASSES, TargetRun, unsettled_shapes};
use super::theorem::{Method, Shown, Theorem};
use super::unrolled::Depths;
use super::workbench::Workbench;
use llrefine_sem::{Exec, Guard, Res, Role, Run, Shape, Stop, Touch, World, memory};
use llrefine_solver::Effort;
use llrefine_term::Term;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::collections::VecDeque;

/// One encoding of the source.
#[derive(Default)]
pub struct SourceRun<'a> {
    pub run: Run<'a>,
    pub phases: Vec<Phase<'a>>,
    /// Those not yet proved. `None` when this encoding can give no proof.
    obligations: Option<VecDeque<Obligation>>,
    pub(crate) trail: Trail<'a>,
    pub(crate) keeps_poison: bool,
    tested: Vec<Tested>,
}

pub struct Session<'a> {
    goal: Goal<'a>,
    encoding: Encoding,
    detail: Detail,
    w: World,
    pair: Pair<'a>,
    target: TargetRun<'a>,
    source: SourceRun<'a>,
    prover: Prover,
    shapes: FxHashMap<ShapeKey, Shape>,
}

/// A session, as a search sees it.
pub struct SessionView<'s, 'a> {
    pub w: Workbench<'s>,
    pub pair: &'s Pair<'a>,
    pub target: &'s TargetRun<'a>,
    pub source: &'s SourceRun<'a>,
}

/// The first obligation that was not proved, if the source is encoded; and what the prover found of it.
#[derive(Debug)]
pub struct Unproved {
    pub obligation: Option<Box<Obligation>>,
    pub finding: Finding,
}

impl<'a> Session<'a> {
    /// Encodes the target. Given `depths`, loops are unrolled, and the paths that pass those are left out.
    pub fn new(
        goal: &Goal<'a>,
        encoding: Encoding,
        detail: Detail,
        depths: Option<Depths>,
        tools: &Tools,
    ) -> Res<Session<'a>> {
        if goal.mode().strict_source {
            return Err(Stop::GaveUp("a proof by induction would exploit the source's undefined behaviour".into()));
        }
        let (mut w, pair) = (goal.world(&encoding, detail, tools), goal.pair(&encoding));
        let target = TargetRun::encode(&mut w, &pair, depths, encoding.counts_iterations, tools.deadline)?;
        let (source, shapes) = Default::default();
        Ok(Session { goal: goal.clone(), encoding, detail, w, pair, target, source, prover: tools.prover(), shapes })
    }

    pub fn view(&mut self) -> SessionView<'_, 'a> {
        let w = Workbench { w: &mut self.w, prover: &mut self.prover };
        SessionView { w, pair: &self.pair, target: &self.target, source: &self.source }
    }

    pub fn target(&self) -> &TargetRun<'a> {
        &self.target
    }

    pub fn source(&self) -> &SourceRun<'a> {
        &self.source
    }

    /// Encodes the source anew, as often as it takes to learn all that its loops change. `effort` goes into each proof that
    /// it may take something from the target.
    pub fn encode_source(&mut self, hints: &mut dyn Hints<'a>, effort: Effort) -> Res<()> {
        self.source = SourceRun::default();
        for _ in 0..MAX_PASSES {
            self.w.begin(Role::Source);
            self.prover.facts = Facts::default();
            self.target.run.cut.iter().for_each(|cut| self.prover.facts.exclude(&self.w, *cut));
            hints.begin();
            let (deadline, keeps_poison) = (self.prover.deadline, hints.keeps_poison());
            let mut matching = Matching {
                target: &self.target,
                prover: &mut self.prover,
                hints,
                effort,
                patience: Patience::default(),
                keeps_poison,
                shapes: &mut self.shapes,
                widened: false,
                obligations: Vec::new(),
                phases: Vec::new(),
                invariants: FxHashMap::default(),
                finished: 0,
                finishing: false,
                in_window: false,
                constants: FxHashMap::default(),
                denied: FxHashMap::default(),
                tested: Vec::new(),
                trail: Trail::default(),
            };
            let run = Exec::encode(&mut self.w, &self.pair.source, &self.pair.target, &mut matching, deadline)?;
            let Matching { widened, obligations, mut phases, trail, tested, .. } = matching;
            if !widened {
                phases.sort_by_key(|phase| phase.related.summary.instance);
                let obligations = Some(self.all_obligations(&run, &phases, obligations, effort));
                self.source = SourceRun { run, phases, obligations, trail, keeps_poison, tested };
                return Ok(());
            }
        }
        Err(unsettled_shapes())
    }

    fn all_obligations(
        &mut self,
        run: &Run<'a>,
        phases: &[Phase],
        of_loops: Vec<Obligation>,
        effort: Effort,
    ) -> VecDeque<Obligation> {
        let (w, tgt) = (&mut self.w, &self.target.run);
        self.prover.facts.learn(w, &run.undefined);
        for avoided in obligation::avoided_addresses(w) {
            self.prover.facts.add(w, Guard::ALWAYS, avoided, false, None);
        }
        let skipped = self.target.summaries.iter().filter(|summary| !w.choices.has_entered(summary.instance));
        let never = |summary: &std::rc::Rc<super::Summary>| Obligation {
            guard: summary.entry.state.guard,
            condition: Term::TRUE,
            topic: Topic::Arrives { instance: summary.instance, again: false },
        };
        let mut obligations: VecDeque<Obligation> = skipped.map(never).chain(of_loops).collect();
        obligations.extend(obligation::events(w, run, tgt));
        obligations.extend(obligation::undefined(&tgt.undefined));
        if !obligation::borrowed_layout_is_legal(w, &mut self.prover) {
            obligations.push_back(Obligation { guard: Guard::ALWAYS, condition: Term::TRUE, topic: Topic::Addresses });
        }
        let summarised = !self.target.summaries.is_empty();
        obligations.extend(obligation::undefined(&added_noalias(w, &self.pair, tgt, summarised)));

        let ours = Accesses::new(w, Role::Source, self.pair.source.module, run);
        let theirs = Accesses::new(w, Role::Target, self.pair.target.module, tgt);
        let [mut excuses, faults] = theirs.conflicts_with_others(w, &ours, &run.touches);
        obligations.extend(obligation::undefined(&faults));
        if w.precision.bytes {
            excuses.extend(ours.collisions(w).0);
            excuses.extend(ours.changes_by_calls(w));
        }
        for atom in excuses {
            self.prover.facts.add(w, atom.guard, atom.condition, false, None);
        }
        let separated = match self.target.counts_iterations() {
            true => theirs.separated_promises(|a, b| super::window::never_meet(w, &self.target, phases, a, b)),
            false => Default::default(),
        };
        let prover = &mut self.prover;
        let covers = |tgt: &Touch, own: &Touch, with_solver: bool| {
            let same =
                (tgt.pointer.bits, tgt.pointer.block, tgt.length) == (own.pointer.bits, own.pointer.block, own.length);
            if !with_solver {
                return same && w.guards.extends(tgt.guard, own.guard);
            }
            let (at, start) = (memory::address(w, tgt.pointer), memory::address(w, own.pointer));
            let (offset, room) = (w.t.sub(at, start), w.t.sub(own.length, tgt.length));
            let happens = w.guards.given(&mut w.t, own.guard, tgt.guard);
            let within =
                [w.t.eq(tgt.pointer.block, own.pointer.block), w.t.ule(tgt.length, own.length), w.t.ule(offset, room)];
            let holds = w.t.all(within.into_iter().chain([happens]));
            let fails = w.t.not(holds);
            prover.ask(w, tgt.guard, fails, Reach::Near, effort) == Finding::Impossible
        };
        if !theirs.promise_no_more(&ours, &separated, covers) {
            let (atoms, complete) = theirs.collisions(w);
            obligations.extend(obligation::undefined(&atoms));
            if summarised || !complete {
                obligations.push_back(Obligation { guard: Guard::ALWAYS, condition: Term::TRUE, topic: Topic::Tags });
            }
        }
        obligations
    }

    /// Proves the obligations that are left, and stops at the first that resists.
    pub fn discharge(&mut self, effort: Effort) -> Result<Shown<'a>, Unproved> {
        let Some(obligations) = &mut self.source.obligations else {
            return Err(Unproved { obligation: None, finding: Finding::Possible });
        };
        let (w, prover) = (&mut self.w, &mut self.prover);
        while let Some(obligation @ &Obligation { guard, condition, .. }) = obligations.front() {
            if !prover.excludes(w, guard, condition) {
                let mut finding = prover.ask(w, guard, condition, Reach::Near, Effort::Glance);
                if finding != Finding::Impossible {
                    rereading::relate_variation(w, prover, obligation, &self.source.run.undefined);
                    rereading::explain_variation(w, prover, obligation, &self.source.tested);
                    finding = prover.ask(w, guard, condition, Reach::Whole, effort);
                }
                if finding != Finding::Impossible {
                    return Err(Unproved { obligation: Some(Box::new(obligation.clone())), finding });
                }
                prover.facts.add(w, guard, condition, false, None);
            }
            obligations.pop_front();
        }
        let covers_every_path = self.target.run.cut.is_empty() && self.source.run.cut.is_empty();
        let method = if self.source.phases.is_empty() { Method::Matching } else { Method::Induction };
        Ok(match (covers_every_path, self.goal.is_narrowed_by(&self.encoding)) {
            (false, _) => Shown::InPart,
            (true, true) => Shown::WithoutUndef,
            (true, false) => Shown::Theorem(Box::new(Theorem::new(&self.goal, method, Some(&self.w)))),
        })
    }

    /// The steps that were accepted in the latest encoding of the source.
    pub fn certificate(&self) -> Certificate {
        certificate::of_matching(&self.w, self.goal.mode(), (&self.encoding, self.detail), &self.target, &self.source)
    }

    pub(crate) fn into_terms(self) -> llrefine_term::Terms {
        self.w.t
    }

    /// Whether the source is shown to have undefined behaviour on every input.
    pub fn is_vacuous(&mut self, effort: Effort) -> bool {
        self.prover.facts_conflict(&mut self.w, effort)
    }

    /// Houdini. Each list holds invariants of the phase at some position, from the strongest to the weakest. Gives the first
    /// of each list such that together they hold by induction. They are assumed meanwhile, so this encoding of the source
    /// gives no proof afterwards.
    pub fn houdini(&mut self, lists: Vec<(usize, Vec<Invariant>)>) -> Vec<(usize, Invariant)> {
        self.source.obligations = None;
        let (w, prover) = (&mut self.w, &mut self.prover);
        let patience = RefCell::new(Patience::default());
        let holds = |w: &mut World, prover: &mut Prover, invariant: &Invariant, denial| {
            let effort = if matches!(invariant, Invariant::Stores { .. }) { Effort::Brief } else { Effort::Glance };
            patience.borrow_mut().rules_out(prover, w, denial, Reach::Near, effort)
        };
        // Assumes the first invariant of a list that holds on entry, and drops those before it.
        let assume = |w: &mut World, prover: &mut Prover, at: usize, list: &mut Vec<Invariant>| {
            let phase = &self.source.phases[at];
            while let Some(invariant) = list.first() {
                let edges = phase.related.denials(w, invariant, phase.back.as_ref());
                if holds(w, prover, invariant, edges[1]) {
                    let group = prover.facts.new_group();
                    prover.facts.add(w, edges[0].0, edges[0].1, false, Some(group));
                    return Some((group, edges));
                }
                list.remove(0);
            }
            None
        };
        let start = |(at, mut list): (usize, Vec<Invariant>)| Some((assume(w, prover, at, &mut list)?, at, list));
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
