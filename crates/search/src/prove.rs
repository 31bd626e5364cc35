//! The search for a proof: encode the source, find the first duty that fails, and revise the guess to blame.

use super::advice::Advice;
use super::links::{self, OWN};
use super::loops::Timing;
use llrefine_kernel::trace;
use llrefine_kernel::trace::depth;
use llrefine_kernel::{Duty, Finding, Link, Reach, Session, Shown, Topic};
use llrefine_sem::{Region, Res, Stop};
use llrefine_solver::Effort;
use llrefine_term::Term;
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};

/// Why no proof has been found so far.
#[derive(Clone, Debug, Default)]
pub struct Failure {
    pub why: String,
    /// The solver gave up, so more effort may do.
    pub hard: bool,
    /// The duty involves a load that this precision does not follow.
    pub opaque_memory: bool,
    /// How many of the target's loops come before the failure.
    pub era: u32,
    /// The line of the target that the duty is about.
    pub line: Option<u32>,
}

pub struct Search<'a> {
    pub session: Session<'a>,
    advice: Advice<'a>,
    /// Whether the source is encoded as the advice stands.
    current: bool,
    surveyed: bool,
    /// The eras that claims have been sought for, each with whether that was for all claims.
    claimed: BTreeSet<(u32, bool)>,
    disputed: BTreeSet<(u32, Region)>,
    /// The timings that are left to try.
    timings: BTreeMap<u32, Vec<Timing>>,
    last: Option<Duty>,
    /// The era of the last failure.
    era: u32,
}

fn describe(topic: &Topic) -> String {
    match topic {
        Topic::Undefined(atom) => {
            format!("line {} of the target may have undefined behaviour ({})", atom.span.line, atom.why)
        }
        Topic::Missing(_) => "an event of the target was not matched".into(),
        Topic::Differs { .. } => "what an event shows was not proved equal".into(),
        Topic::Addresses => "locals may lie differently".into(),
        Topic::Tags => "the target's alias metadata may promise more".into(),
        Topic::Arrives { .. } => "the loops were not shown to run in step".into(),
        Topic::Link { .. } | Topic::Claim { .. } => "no relation between the loops' values was found".into(),
        Topic::Memory { .. } | Topic::State { .. } => "no relation between the loops' memories was found".into(),
        Topic::Ends { .. } => "a loop of the target that must end was not shown to".into(),
    }
}

/// Whether the source has undefined behaviour on every input. Unless `thorough`, that is only glanced at.
pub fn is_vacuous(session: &mut Session, thorough: bool) -> bool {
    const GLANCED: usize = 100;
    let (w, run) = (&session.w, &session.followed.run);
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
    pub fn new(session: Session<'a>) -> Search<'a> {
        let (claimed, disputed, timings) = Default::default();
        Search {
            advice: Advice::new(&session),
            session,
            current: false,
            surveyed: false,
            claimed,
            disputed,
            timings,
            last: None,
            era: 0,
        }
    }

    /// Tries the current guesses.
    pub fn attempt(&mut self, effort: Effort) -> Res<Result<Shown, Failure>> {
        let local = if effort == Effort::Full { Effort::Brief } else { Effort::Glance };
        if !std::mem::replace(&mut self.current, true) {
            for (era, sketch) in &self.advice.sketches {
                trace!(
                    "era {era}: {:?} {:?}",
                    self.advice.routes.timing(*era),
                    sketch.guesses.iter().map(|it| &it.0).collect::<Vec<_>>()
                );
            }
            match self.session.follow(&mut self.advice, local) {
                Err(Stop::GaveUp(why)) => {
                    trace!("gave up: {why}");
                    (self.last, self.advice.surveys) = (None, false);
                    return Ok(Err(Failure { why, ..Failure::default() }));
                }
                other => other?,
            }
            if std::mem::take(&mut self.advice.surveys) {
                self.survey()?;
                self.current = false;
                return self.attempt(effort);
            }
        }
        Ok(self.session.discharge(Reach::Whole, effort).map_err(|(duty, finding)| {
            self.last = duty.map(|duty| *duty);
            self.failure(finding)
        }))
    }

    /// Has the next attempt encode the source again.
    pub fn refresh(&mut self) {
        self.current = false;
    }

    fn failure(&mut self, finding: Finding) -> Failure {
        let (w, hard) = (&mut self.session.w, matches!(finding, Finding::Undecided(_)));
        let Some(duty) = &self.last else {
            return Failure { why: "no certificate was found".into(), hard, ..Failure::default() };
        };
        let era = duty.topic.era().unwrap_or_else(|| w.era_of(w.guards.term(duty.guard)));
        self.era = era;
        let first_own = self.advice.first_own_term();
        let own = w.t.reachable_through(&[duty.condition], |term| term.index() >= first_own);
        let opaque_memory = own.iter().any(|term| w.t.var_name(*term) == "memory")
            && self.claimed.len() >= self.session.leader.summaries.len();
        trace!("failed: {finding:?} {} in era {era}", format!("{:.160}", format!("{:?}", duty.topic)));
        trace!("  {}", w.t.show(duty.condition, depth().unwrap_or(0)));
        let why = match finding {
            Finding::Undecided(why) => why,
            _ => describe(&duty.topic),
        };
        Failure { why, hard, opaque_memory, era, line: duty.line(&self.session.leader.run) }
    }

    fn position(&self, era: u32) -> Option<usize> {
        self.session.followed.phases.iter().position(|phase| phase.related.summary.era == era)
    }

    /// Makes a revision that costs little. False if there is none.
    pub fn revise(&mut self) -> Res<bool> {
        let topic = self.last.as_ref().map(|duty| duty.topic.clone());
        let revised = match topic {
            Some(Topic::Claim { era, claim }) => {
                self.advice.sketches.get_mut(&era).map(|it| it.claims.remove(claim)).is_some()
            }
            Some(Topic::Memory { era, again: true, .. })
                if self.advice.lost().next().is_some() && self.add_claims(era)? =>
            {
                true
            }
            Some(Topic::Memory { era, region, .. })
                if self.disputed.insert((era, region)) && self.add_cells(era, Some(region)) =>
            {
                self.survey()?
            }
            Some(Topic::Memory { era, region: Some(id), .. }) if self.surveyed && self.set_apart(era, id) => {
                self.survey()?
            }
            Some(ref topic) if !self.surveyed && self.is_doubtful(topic) && self.survey()? => true,
            Some(topic) if self.needs_claims(&topic) => self.add_claims(self.era)?,
            None if self.advice.routes.met_orphan => !std::mem::replace(&mut self.advice.routes.contrary, true),
            _ => false,
        };
        self.current &= !revised;
        Ok(revised)
    }

    /// Whether a survey may tell something new.
    fn is_doubtful(&self, topic: &Topic) -> bool {
        topic.era().is_some() || self.advice.sketches.values().flat_map(|it| &it.guesses).any(|guess| !guess.1)
    }

    /// Whether a failure is likelier to come from a missing invariant than from a fault of the target.
    fn needs_claims(&self, topic: &Topic) -> bool {
        let leader = &self.session.leader;
        let is_changed = |(era, sketch): (&u32, &links::Sketch)| sketch.leaves_out(leader.summary(*era));
        matches!(topic, Topic::Arrives { again: true, .. }) || self.advice.sketches.iter().any(is_changed)
    }

    /// Makes any revision. False if there is none left.
    pub fn revise_deeply(&mut self, failure: &Failure) -> Res<bool> {
        if self.revise()? {
            return Ok(true);
        }
        let has_loops = !self.session.followed.phases.is_empty();
        let topic = self.last.as_ref().map(|duty| duty.topic.clone());
        let revised = has_loops
            && matches!(topic, Some(Topic::Undefined(_)))
            && !std::mem::replace(&mut self.advice.routes.scouts, true)
            || matches!(topic, Some(Topic::Arrives { era, again: false } | Topic::Link { era, again: false, .. }) if self.claimed.contains(&(era, false)) && self.reroute(era))
            || self.add_claims(failure.era)?
            || !std::mem::replace(&mut self.advice.keeps_poison, true)
            || self.add_claims(u32::MAX)?
            || !failure.hard && matches!(topic, Some(Topic::Link { era, slot, .. }) if self.unlink(era, slot))
            || !failure.hard && self.reroute(failure.era);
        self.current &= !revised;
        Ok(revised)
    }

    fn add_cells(&mut self, era: u32, disputed: Option<Region>) -> bool {
        let Some(at) = self.position(era) else { return false };
        let cells = super::cells::find_cells(&mut self.session, at, disputed);
        let Some(sketch) = self.advice.sketches.get_mut(&era) else { return false };
        let added = cells.len().saturating_sub(sketch.cells.len());
        sketch.guesses.extend(std::iter::repeat_n(OWN, added));
        sketch.cells.extend_from_slice(&cells[cells.len() - added..]);
        added > 0
    }

    fn set_apart(&mut self, era: u32, id: llrefine_sem::ObjectId) -> bool {
        self.advice.sketches.get_mut(&era).is_some_and(|sketch| sketch.apart.insert(Some(id)))
    }

    fn unlink(&mut self, era: u32, slot: usize) -> bool {
        let Some(sketch) = self.advice.sketches.get_mut(&era) else { return false };
        let was_sure = std::mem::replace(&mut sketch.guesses[slot].1, false);
        self.claimed.retain(|it| it.0 != era);
        self.surveyed &= !was_sure;
        was_sure || std::mem::replace(&mut sketch.guesses[slot], (links::Guess::Plain(Link::Own), true)) != OWN
    }

    /// Encodes the source without the doubtful links, and infers timings and links from what its loops then do.
    /// False if that changes nothing.
    fn survey(&mut self) -> Res<bool> {
        (self.surveyed, self.advice.may_survey) = (true, false);
        let before = (self.advice.sketches.clone(), self.advice.routes.timings.clone());
        if self.session.followed.phases.is_empty() {
            return Ok(false);
        }
        for round in 0..4 {
            let eras: Vec<u32> = self.session.followed.phases.iter().map(|phase| phase.related.summary.era).collect();
            let mut changed = false;
            for (at, era) in eras.into_iter().enumerate() {
                changed |= self.add_cells(era, None);
                if round > 0 && !self.timings.contains_key(&era) {
                    let mut timings = super::strides::timings(&mut self.session, at);
                    timings.push(Timing { trailing: 1, ..timings[0] });
                    changed |= self.retime(era, timings.remove(0));
                    self.timings.insert(era, timings);
                }
            }
            if round > 0 && !changed {
                break;
            }
            (self.advice.surveys, self.current) = (true, false);
            let outcome = self.session.follow(&mut self.advice, Effort::Glance);
            self.advice.surveys = false;
            if matches!(outcome, Err(Stop::GaveUp(_))) {
                return Ok(true);
            }
            outcome?;
        }
        super::infer::infer(&mut self.session, &mut self.advice.sketches);
        Ok(before != (self.advice.sketches.clone(), self.advice.routes.timings.clone()))
    }

    fn retime(&mut self, era: u32, timing: Timing) -> bool {
        let changed = self.advice.routes.timing(era) != timing;
        if changed {
            self.advice.routes.timings.insert(era, timing);
            self.forget(era);
        }
        changed
    }

    fn forget(&mut self, era: u32) {
        self.claimed.retain(|it| it.0 != era);
        if let Some(sketch) = self.advice.sketches.get_mut(&era) {
            sketch.guesses.fill(OWN);
            sketch.claims.clear();
        }
    }

    /// Seeks invariants for the loop of this era and those around it, that bear on the last failure; for `u32::MAX`,
    /// all invariants of all loops.
    fn add_claims(&mut self, era: u32) -> Res<bool> {
        let (leader, w) = (&self.session.leader, &self.session.w);
        let Some(duty) = &self.last else { return Ok(false) };
        let mut eras: BTreeSet<u32> = match era {
            u32::MAX => (1..=leader.summaries.len() as u32).collect(),
            _ => std::iter::successors(Some(era).filter(|era| *era > 0), |era| leader.summary(*era).parent).collect(),
        };
        eras.retain(|own| self.claimed.insert((*own, era == u32::MAX)));
        if eras.is_empty() {
            return Ok(false);
        }
        let roots =
            w.guards.chain(duty.guard).take(2).map(|link| link.1).chain([duty.condition]).chain(self.advice.lost());
        let focus: FxHashSet<Term> = w.t.reachable(&roots.collect::<Vec<_>>()).into_iter().collect();
        let focus = Some(&focus).filter(|_| era != u32::MAX);
        if !self.current {
            self.attempt(Effort::Glance)?.ok();
        }
        let positions: Vec<usize> = eras.iter().filter_map(|era| self.position(*era)).collect();
        let propose =
            |at: usize| super::claims::propose(&mut self.session, at, focus).into_iter().map(move |claim| (at, claim));
        let proposed = positions.into_iter().flat_map(propose).collect();
        let kept = self.session.weed(proposed);
        for (at, claim) in &kept {
            let era = self.session.followed.phases[*at].related.summary.era;
            self.advice.sketches.entry(era).or_default().claims.push(*claim);
            trace!("era {era}: {}", claim.show(&self.session.w));
        }
        self.current = false;
        Ok(!kept.is_empty())
    }

    /// Lines the loop of this era up in another way.
    fn reroute(&mut self, era: u32) -> bool {
        let routes = &mut self.advice.routes;
        let origin = Some(era).filter(|era| *era > 0).and_then(|era| routes.origin(&self.session.leader, era));
        // A remainder loop is missed when the loop before it takes too few steps.
        let untried = |era: &u32| self.timings.get(era).is_some_and(|left| !left.is_empty());
        let partners = origin.iter().flat_map(|key| routes.partners(key)).copied();
        let era =
            [era].into_iter().chain(partners.filter(|_| !self.timings.contains_key(&era))).find(untried).unwrap_or(era);
        let cuts = origin.as_ref().and_then(|key| routes.cuts.get_mut(key)).filter(|cuts| cuts.len() > 1);
        if let Some(timing) = self.timings.get_mut(&era).filter(|left| !left.is_empty()).map(|left| left.remove(0)) {
            self.retime(era, timing);
        } else if let (Some(cuts), Some(key)) = (cuts, &origin) {
            cuts.remove(0);
            for era in routes.partners(key).to_vec() {
                self.advice.routes.timings.remove(&era);
                self.timings.remove(&era);
                self.claimed.retain(|it| it.0 != era);
            }
        } else if !routes.met_orphan || std::mem::replace(&mut routes.contrary, true) {
            return false;
        }
        self.surveyed = false;
        true
    }
}
