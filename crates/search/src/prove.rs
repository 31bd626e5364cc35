//! The search for a proof: encode the source, find the first obligation that fails, and revise the guess to blame.

use super::guesses::Guesses;
use super::links::{self, OWN};
use super::loops::Timing;
use super::vector::{Planner, streams};
use llrefine_ir::analysis::Nest;
use llrefine_ir::local_name;
use llrefine_kernel::{
    Finding, Invariant, Link, Move, Obligation, Session, SessionView, Shown, SourceRun, Summary, TargetRun, Topic,
    Unproved,
};
use llrefine_sem::{Lane, Region, Res, Stop, Unknown, World};
use llrefine_solver::Effort;
use llrefine_term::Term;
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// Why no proof has been found so far.
#[derive(Clone, Debug, Default)]
pub struct Failure {
    pub why: String,
    /// The solver gave up, so more effort may do.
    pub hard: bool,
    /// The obligation involves a load that this precision does not follow.
    pub opaque_memory: bool,
    /// How many of the target's loops come before the failure.
    pub instance: u32,
    /// The line of the target that the obligation is about.
    pub line: Option<u32>,
}

pub struct Search<'a> {
    pub session: Session<'a>,
    guesses: Guesses<'a>,
    /// Whether the source is encoded as the a hint stands.
    current: bool,
    surveyed: bool,
    /// The loop instances that invariants have been sought for, each with whether that was for all invariants.
    sought: BTreeSet<(u32, bool)>,
    disputed: BTreeSet<(u32, Region)>,
    /// The timings that are left to try.
    timings: BTreeMap<u32, Vec<Timing>>,
    last: Option<Obligation>,
    /// The last attempt spent little on its obligations, as invariants are likelier to help than effort is.
    has_only_glanced: bool,
    /// The loop instance of the last failure.
    instance: u32,
}

fn describe(w: &World, invariant: &Invariant) -> String {
    match invariant {
        Invariant::Holds { condition, unless } => format!("{} unless {unless:?}", w.t.show(*condition, 4)),
        other => format!("{other:?}"),
    }
}

/// What stands in the way of a proof, with the loop and the value in the user's own names.
fn describe_topic(topic: &Topic, target: &TargetRun, source: &SourceRun) -> String {
    let Some(summary) = topic.instance().map(|instance| target.summary(instance)) else { return topic.to_string() };
    let header = &summary.function.blocks[Nest::new(summary.function).get(summary.key.1).header.0 as usize];
    let phase = source.phases.iter().find(|phase| phase.related.summary.instance == summary.instance);
    let value = match (topic, phase) {
        (Topic::Link { slot, .. }, Some(phase)) => {
            phase.owners.get(*slot).map(|it| &phase.function.values[it.0 as usize])
        }
        _ => None,
    };
    let value = value.map_or(String::new(), |value| format!(", for the source's {}", local_name(&value.name)));
    format!("{topic} (at the target's loop {}{value})", local_name(&header.name))
}

/// Whether the source has undefined behaviour on every input. Unless `thorough`, that is only glanced at.
pub fn is_vacuous(session: &mut Session, thorough: bool) -> bool {
    const GLANCED: usize = 100;
    let view = session.view();
    let (w, run) = (&view.w, &view.source.run);
    let (mut samples, mut undefined) = (super::samples::Samples::default(), 0u32);
    if run.undefined.len() > GLANCED && !thorough {
        return run.undefined.iter().any(|atom| w.guards.term(atom.guard) == atom.condition);
    }
    for atom in &run.undefined {
        undefined |= samples.holds(w, atom.condition) & samples.holds(w, w.guards.term(atom.guard));
    }
    undefined.count_ones() as usize == super::samples::COLUMNS
        && session.is_vacuous(if thorough { Effort::Full } else { Effort::Glance })
}

impl<'a> Search<'a> {
    pub fn new(mut session: Session<'a>) -> Search<'a> {
        let (sought, disputed, timings) = Default::default();
        Search {
            guesses: Guesses::new(&session.view()),
            session,
            current: false,
            surveyed: false,
            sought,
            disputed,
            timings,
            last: None,
            has_only_glanced: false,
            instance: 0,
        }
    }

    /// Starts from the plan for vectorised loops, which leaves nothing for a survey to find. Gives the widest window.
    pub fn plan_vector_loops(&mut self) -> u32 {
        self.guesses.planner = Some(Planner::new(&mut self.session.view(), &mut self.guesses.routes));
        self.guesses.routes.foresight = self.may_get_undef().then_some(Move::Foresee);
        (self.surveyed, self.guesses.may_survey) = (true, false);
        self.timings = self.session.target().summaries.iter().map(|summary| (summary.instance, Vec::new())).collect();
        self.guesses.planner.as_ref().map_or(0, Planner::widest_window)
    }

    /// Tries the current guesses.
    pub fn attempt(&mut self, effort: Effort) -> Res<Result<Shown<'a>, Failure>> {
        let local = if effort == Effort::Full { Effort::Brief } else { Effort::Glance };
        if !std::mem::replace(&mut self.current, true) {
            for (instance, sketch) in &self.guesses.sketches {
                tracing::debug!(
                    "instance {instance}: {:?} {:?}",
                    self.guesses.routes.timing(*instance),
                    sketch.guesses.iter().map(|it| &it.0).collect::<Vec<_>>()
                );
            }
            match self.session.encode_source(&mut self.guesses, local) {
                Err(Stop::GaveUp(why)) => {
                    tracing::debug!("gave up: {why}");
                    (self.last, self.guesses.surveys) = (None, false);
                    return Ok(Err(Failure { why, ..Failure::default() }));
                }
                other => other?,
            }
            if std::mem::take(&mut self.guesses.surveys) {
                self.survey()?;
                self.current = false;
                return self.attempt(effort);
            }
        }
        self.has_only_glanced = effort < Effort::Full && self.sought.is_empty() && self.instance_of_lost().is_some();
        let effort = if self.has_only_glanced { Effort::Glance } else { effort };
        Ok(self.session.discharge(effort).map_err(|Unproved { obligation, finding }| {
            self.last = obligation.map(|obligation| *obligation);
            self.failure(finding)
        }))
    }

    /// The loop instance of the first value in a loop that seemed to be the target's, and was not proved so.
    fn instance_of_lost(&mut self) -> Option<u32> {
        let SessionView { mut w, target, .. } = self.session.view();
        let instances = self.guesses.lost().map(|term| (term, w.instance_of(term)));
        instances.filter(|it| (1..=target.summaries.len() as u32).contains(&it.1)).min().map(|it| it.1)
    }

    /// Has the next attempt encode the source again.
    pub fn refresh(&mut self) {
        self.current = false;
    }

    fn failure(&mut self, finding: Finding) -> Failure {
        let SessionView { mut w, target, source, .. } = self.session.view();
        let (w, hard) = (&mut w, matches!(finding, Finding::Undecided(_)));
        let Some(obligation) = &self.last else {
            return Failure { why: "no proof was found".into(), hard, ..Failure::default() };
        };
        let instance = obligation.topic.instance().unwrap_or_else(|| w.instance_of(w.guards.term(obligation.guard)));
        self.instance = instance;
        let first_own = self.guesses.first_own_term();
        let own = w.t.reachable_through(&[obligation.condition], |term| term.index() >= first_own);
        let opaque_memory =
            own.iter().any(|term| w.is(*term, Unknown::Memory)) && self.sought.len() >= target.summaries.len();
        tracing::debug!(
            "failed: {finding:?} {} in instance {instance}",
            format!("{:.160}", format!("{:?}", obligation.topic))
        );
        tracing::trace!("{}", w.t.show(obligation.condition, 4));
        let why = match finding {
            Finding::Undecided(why) => why,
            _ => describe_topic(&obligation.topic, target, source),
        };
        Failure { why, hard, opaque_memory, instance, line: obligation.line(&target.run) }
    }

    fn position(&self, instance: u32) -> Option<usize> {
        self.session.source().phases.iter().position(|phase| phase.related.summary.instance == instance)
    }

    /// Makes a revision that costs little. False if there is none.
    pub fn revise(&mut self) -> Res<bool> {
        let topic = self.last.as_ref().map(|obligation| obligation.topic.clone());
        let revised = match topic {
            Some(Topic::Invariant { instance, invariant }) => {
                self.guesses.sketches.get_mut(&instance).map(|it| it.invariants.remove(invariant)).is_some()
            }
            Some(Topic::Memory { instance, .. }) if self.add_pending(instance) => true,
            Some(Topic::Undefined(_)) if self.session.target().counts_iterations() && self.look_further() => true,
            Some(Topic::Memory { instance, again: true, .. })
                if self.guesses.lost().next().is_some() && self.add_invariants(instance)? =>
            {
                true
            }
            Some(Topic::Memory { instance, region, .. })
                if self.disputed.insert((instance, region)) && self.add_cells(instance, Some(region)) =>
            {
                self.survey()?
            }
            Some(Topic::Memory { instance, region: Some(id), .. }) if self.surveyed && self.set_apart(instance, id) => {
                self.survey()?
            }
            Some(ref topic) if !self.surveyed && self.is_doubtful(topic) && self.survey()? => true,
            Some(topic) if self.needs_invariants(&topic) => self.add_invariants(self.instance)?,
            None if self.guesses.routes.met_orphan => !std::mem::replace(&mut self.guesses.routes.contrary, true),
            _ => false,
        };
        let has_glanced = !revised && self.has_only_glanced && self.last.is_some();
        if let Some(instance) = self.instance_of_lost().filter(|_| has_glanced) {
            self.add_invariants(instance)?;
            return Ok(true);
        }
        self.current &= !revised;
        Ok(revised)
    }

    /// Whether a survey may tell something new.
    fn is_doubtful(&self, topic: &Topic) -> bool {
        topic.instance().is_some() || self.guesses.sketches.values().flat_map(|it| &it.guesses).any(|guess| !guess.1)
    }

    /// Whether a failure is likelier to come from a missing invariant than from a fault of the target.
    fn needs_invariants(&self, topic: &Topic) -> bool {
        let target = self.session.target();
        let is_changed = |(instance, sketch): (&u32, &links::Sketch)| sketch.leaves_out(target.summary(*instance));
        matches!(topic, Topic::Arrives { again: true, .. }) || self.guesses.sketches.iter().any(is_changed)
    }

    /// Makes any revision. False if there is none left.
    pub fn revise_deeply(&mut self, failure: &Failure) -> Res<bool> {
        if self.revise()? {
            return Ok(true);
        }
        let has_loops = !self.session.source().phases.is_empty();
        let topic = self.last.as_ref().map(|obligation| obligation.topic.clone());
        let revised = has_loops
            && matches!(topic, Some(Topic::Undefined(_)))
            && !std::mem::replace(&mut self.guesses.routes.scouts, true)
            || matches!(topic, Some(Topic::Arrives { instance, again: false } | Topic::Link { instance, again: false, .. }) if self.sought.contains(&(instance, false)) && self.reroute(instance))
            || self.add_invariants(failure.instance)?
            || self.session.target().counts_iterations() && self.look_further()
            || !std::mem::replace(&mut self.guesses.keeps_poison, true)
            || self.add_invariants(u32::MAX)?
            || !failure.hard
                && matches!(topic, Some(Topic::Link { instance, slot, .. }) if self.unlink(instance, slot))
            || !failure.hard && self.reroute(failure.instance);
        self.current &= !revised;
        Ok(revised)
    }

    fn add_cells(&mut self, instance: u32, disputed: Option<Region>) -> bool {
        let Some(at) = self.position(instance) else { return false };
        let cells = super::cells::find_cells(&mut self.session.view(), at, disputed);
        let Some(sketch) = self.guesses.sketches.get_mut(&instance) else { return false };
        let added = cells.len().saturating_sub(sketch.cells.len());
        sketch.guesses.extend(std::iter::repeat_n(OWN, added));
        sketch.cells.extend_from_slice(&cells[cells.len() - added..]);
        added > 0
    }

    /// A slot of the target that is linked to nothing may be a place that the source's loop keeps in memory.
    fn add_promoted_cells(&mut self, instance: u32, at: usize) -> bool {
        let summary = self.session.target().summary(instance);
        let is_one_to_one = summary.iterations.is_none();
        if !is_one_to_one || self.guesses.sketches.get(&instance).is_none_or(|sketch| !sketch.leaves_out(summary)) {
            return false;
        }
        let mut added = false;
        for region in super::cells::promoted_regions(&mut self.session.view(), at) {
            added |= self.disputed.insert((instance, region)) && self.add_cells(instance, Some(region));
        }
        added
    }

    /// Has the source learn more of its own undefined behaviour. False if it already learns all that it can.
    fn look_further(&mut self) -> bool {
        if self.guesses.routes.foresight.is_some() {
            return !std::mem::replace(&mut self.guesses.looks_ahead, true);
        }
        self.guesses.routes.foresight = Some(Move::Foresee);
        true
    }

    /// Whether a loop is reached through branches on what may be undef or poison. The target's checks before a loop rely
    /// on the source to rule that out.
    fn may_get_undef(&mut self) -> bool {
        let SessionView { w, target, .. } = self.session.view();
        let is_defined = |lane: &Lane| (lane.poison, lane.varies) == (Term::FALSE, Term::FALSE);
        let is_checked = |summary: &Rc<Summary>| {
            let branches =
                w.guards.chain(summary.entry.state.guard).take(4).filter_map(|(guard, _)| target.branches.get(&guard));
            branches.into_iter().any(|branch| branch.2.varies != Term::FALSE)
        };
        let vectorised = target.summaries.iter().filter(|_| w.precision.vectors);
        !target.run.arguments.iter().flatten().all(is_defined) || vectorised.into_iter().any(is_checked)
    }

    /// Starts from the plan for loops whose iterations are counted. A fill or a copy that was made of a loop's stores needs
    /// all of their range, and a run-time check needs its ends.
    pub fn plan_counted_loops(&mut self, has_idioms: bool) {
        let SessionView { pair, .. } = self.session.view();
        let [old, new] = [&pair.source, &pair.target].map(|side| streams::scoped_accesses(side.function));
        self.guesses.has_new_scopes = old == 0 && new > 0;
        let needs_ends = self.guesses.has_new_scopes || self.may_get_undef();
        self.guesses.routes.foresight =
            if has_idioms { Some(Move::ForeseeRanges) } else { needs_ends.then_some(Move::Foresee) };
    }

    fn add_pending(&mut self, instance: u32) -> bool {
        let Some(at) = self.position(instance) else { return false };
        let ranges = super::idioms::pending_ranges(&mut self.session.view(), at);
        let pending = &mut self.guesses.sketches.entry(instance).or_default().pending;
        let adds = pending.is_empty() && !ranges.is_empty();
        pending.extend(ranges.into_iter().filter(|_| adds));
        adds
    }

    fn set_apart(&mut self, instance: u32, id: llrefine_sem::ObjectId) -> bool {
        self.guesses.sketches.get_mut(&instance).is_some_and(|sketch| sketch.apart.insert(Some(id)))
    }

    fn unlink(&mut self, instance: u32, slot: usize) -> bool {
        let Some(sketch) = self.guesses.sketches.get_mut(&instance) else { return false };
        let was_sure = std::mem::replace(&mut sketch.guesses[slot].1, false);
        self.sought.retain(|it| it.0 != instance);
        self.surveyed &= !was_sure;
        was_sure || std::mem::replace(&mut sketch.guesses[slot], (links::Guess::Plain(Link::Own), true)) != OWN
    }

    /// Encodes the source without the doubtful links, and infers timings and links from what its loops then do.
    /// False if that changes nothing.
    fn survey(&mut self) -> Res<bool> {
        (self.surveyed, self.guesses.may_survey) = (true, false);
        let before = (self.guesses.sketches.clone(), self.guesses.routes.timings.clone());
        if self.session.source().phases.is_empty() {
            return Ok(false);
        }
        for round in 0..4 {
            let instances: Vec<u32> =
                self.session.source().phases.iter().map(|phase| phase.related.summary.instance).collect();
            let mut changed = false;
            for (at, instance) in instances.into_iter().enumerate() {
                changed |= self.add_cells(instance, None);
                changed |= round == 0 && self.add_promoted_cells(instance, at);
                if round > 0 && !self.timings.contains_key(&instance) {
                    let mut timings = super::strides::timings(&mut self.session.view(), at);
                    timings.push(Timing { trailing: 1, ..timings[0] });
                    changed |= self.retime(instance, timings.remove(0));
                    self.timings.insert(instance, timings);
                }
            }
            if round > 0 && !changed {
                break;
            }
            (self.guesses.surveys, self.current) = (true, false);
            let outcome = self.session.encode_source(&mut self.guesses, Effort::Glance);
            self.guesses.surveys = false;
            if matches!(outcome, Err(Stop::GaveUp(_))) {
                return Ok(true);
            }
            outcome?;
        }
        super::infer::infer(&mut self.session.view(), &mut self.guesses.sketches);
        Ok(before != (self.guesses.sketches.clone(), self.guesses.routes.timings.clone()))
    }

    fn retime(&mut self, instance: u32, timing: Timing) -> bool {
        let changed = self.guesses.routes.timing(instance) != timing;
        if changed {
            self.guesses.routes.timings.insert(instance, timing);
            self.forget(instance);
        }
        changed
    }

    fn forget(&mut self, instance: u32) {
        self.sought.retain(|it| it.0 != instance);
        if let Some(sketch) = self.guesses.sketches.get_mut(&instance) {
            sketch.guesses.fill(OWN);
            let SessionView { mut w, target, .. } = self.session.view();
            sketch.invariants = super::counts::first_invariants(&mut w, target.summary(instance));
        }
    }

    /// Seeks invariants for the loop instance and those around it, that bear on the last failure; for `u32::MAX`,
    /// all invariants of all loops.
    fn add_invariants(&mut self, instance: u32) -> Res<bool> {
        let SessionView { w, target, .. } = self.session.view();
        let Some(obligation) = &self.last else { return Ok(false) };
        let mut instances: BTreeSet<u32> = match instance {
            u32::MAX => (1..=target.summaries.len() as u32).collect(),
            _ => std::iter::successors(Some(instance).filter(|instance| *instance > 0), |instance| {
                target.summary(*instance).parent
            })
            .collect(),
        };
        instances.retain(|own| self.sought.insert((*own, instance == u32::MAX)));
        if instances.is_empty() {
            return Ok(false);
        }
        let roots = w
            .guards
            .chain(obligation.guard)
            .take(2)
            .map(|link| link.1)
            .chain([obligation.condition])
            .chain(self.guesses.lost());
        let focus: FxHashSet<Term> = w.t.reachable(&roots.collect::<Vec<_>>()).into_iter().collect();
        let focus = Some(&focus).filter(|_| instance != u32::MAX);
        if !self.current {
            self.attempt(Effort::Glance)?.ok();
        }
        let positions: Vec<usize> = instances.iter().filter_map(|instance| self.position(*instance)).collect();
        let propose = |at: usize| {
            super::invariants::propose(&mut self.session.view(), at, focus)
                .into_iter()
                .map(move |invariant| (at, invariant))
        };
        let proposed = positions.into_iter().flat_map(propose).collect();
        let kept = self.session.houdini(proposed);
        for (at, invariant) in &kept {
            let instance = self.session.source().phases[*at].related.summary.instance;
            self.guesses.sketches.entry(instance).or_default().invariants.push(*invariant);
            tracing::debug!("instance {instance}: {}", describe(&self.session.view().w, invariant));
        }
        self.current = false;
        Ok(!kept.is_empty())
    }

    /// Lines the loop instance up in another way.
    fn reroute(&mut self, instance: u32) -> bool {
        let routes = &mut self.guesses.routes;
        let origin = Some(instance)
            .filter(|instance| *instance > 0)
            .and_then(|instance| routes.origin(self.session.target(), instance));
        // A remainder loop is missed when the loop before it takes too few steps.
        let untried = |instance: &u32| self.timings.get(instance).is_some_and(|left| !left.is_empty());
        let partners = origin.iter().flat_map(|key| routes.partners(key)).copied();
        let instance = [instance]
            .into_iter()
            .chain(partners.filter(|_| !self.timings.contains_key(&instance)))
            .find(untried)
            .unwrap_or(instance);
        let cuts = origin.as_ref().and_then(|key| routes.cuts.get_mut(key)).filter(|cuts| cuts.len() > 1);
        if let Some(timing) = self.timings.get_mut(&instance).filter(|left| !left.is_empty()).map(|left| left.remove(0))
        {
            self.retime(instance, timing);
        } else if let (Some(cuts), Some(key)) = (cuts, &origin) {
            cuts.remove(0);
            for instance in routes.partners(key).to_vec() {
                self.guesses.routes.timings.remove(&instance);
                self.timings.remove(&instance);
                self.sought.retain(|it| it.0 != instance);
            }
        } else if !routes.met_orphan || std::mem::replace(&mut routes.contrary, true) {
            return false;
        }
        self.surveyed = false;
        true
    }
}
