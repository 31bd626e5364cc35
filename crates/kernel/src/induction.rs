//! Runs a loop of the source by the moves that an advisor proposes, and checks that each is allowed.
//!
//! A paired loop makes at least one iteration for each of the target's, so if the target runs for ever the source
//! does too. Paths that are given up have no events, so whatever the target does on them is a failed duty.

use super::counting::Iteration;
use super::duty::{Duty, Topic};
use super::follow::{Follower, Phase};
use super::plan::{Move, Site};
use super::relation::{Related, rejected};
use super::summary::{Summary, variables_key};
use llrefine_ir::analysis::LoopId;
use llrefine_sem::{Cut, Edge, Exec, Point, Progress, Res, Role, Shape, Stop};
use llrefine_sem::{Event, EventKind};
use llrefine_term::Term;

impl<'a> Follower<'a, '_> {
    pub(super) fn follow_loop(&mut self, x: &mut Exec<'a, '_>, id: LoopId) -> Res<()> {
        let (nest, block) = (x.frame().nest.clone(), self.advisor.cut(x, id));
        if block != nest.get(id).header && !(nest.get(id).reducible && nest.spine(id).contains(&block)) {
            return Err(rejected("its cut does not break every cycle"));
        }
        let cut = x.cut_at(id, block);
        let (mut next, mut moves) = (x.arrive(self, &cut)?, Vec::new());
        while let Some(edge) = next {
            self.prover.facts.learn(x.w, &x.run.undefined);
            let site = Site { cut: &cut, edge: &edge, moves: &moves };
            let chosen = self.advisor.next_move(x, self.prover, self.leader, site);
            moves.push(chosen);
            next = match chosen {
                Move::Step => x.advance(self, &cut, edge)?,
                Move::Scout(iterations) => x.scout(self, &cut, &edge, iterations).map(|_| Some(edge))?,
                Move::Pair { era, steps } => self.pair(x, &cut, edge, era, steps)?,
                Move::Finish => self.finish(x, &cut, &edge).map(|()| None)?,
                Move::Stop => None,
            };
        }
        Ok(())
    }

    /// Gives the paths that are still at the cut when the target is past its loop.
    fn pair(&mut self, x: &mut Exec<'a, '_>, cut: &Cut, edge: Edge, era: u32, steps: u32) -> Res<Option<Edge>> {
        let unused = era as usize <= self.leader.summaries.len() && !x.w.choices.has_entered(era);
        if steps == 0 || !unused || self.finishing {
            return Err(rejected("each iteration of the target must be matched by some of its own"));
        }
        let summary = self.leader.summaries[era as usize - 1].clone();
        let (bypass, progress) = (self.unless(x, &edge, &summary.entry)?, x.progress(cut.id));
        x.w.choices.enter(era);
        x.w.era = x.w.era.max(era);

        let entry = Point::of(&edge);
        let relation = self.advisor.relation(x, &summary, cut, &entry);
        let key = (era, cut.block, relation.links.len());
        let shape = self.shapes.get(&key).cloned().unwrap_or_default();
        let related = Related::new(x.w, summary.clone(), relation, &entry, &shape, self.advisor.keeps_poison())?;
        let inside = summary.head.state.guard;
        let mut assumed = vec![related.ruled_out(x.w)];
        assumed.extend(related.relation.claims.iter().map(|claim| related.denials(x.w, claim, None)[0].1));
        assumed.into_iter().for_each(|denial| self.prover.facts.add(x.w, inside, denial, false, None));
        self.duties.extend(related.duties(x.w, &summary.entry, &related.entry, false));

        let (first_step, first_touch) = (x.run.steps.len(), x.run.touches.len());
        let mut next = Some(related.head.edge(&edge));
        for _ in 0..steps {
            let Some(edge) = next else { break };
            next = x.advance(self, cut, edge)?;
        }
        let back = next.as_ref().map(|edge| related.with_cells(x.w, &Point::of(edge)));
        if let Some(theirs) = &summary.back {
            let (guard, again) = (theirs.state.guard, true);
            match &back {
                Some(ours) => {
                    self.duties.extend(related.duties(x.w, theirs, ours, again));
                    let wider = related.cover(x.w, ours)?;
                    self.widened |= wider != shape;
                    self.shapes.insert(key, wider);
                }
                None => self.duties.push(Duty { guard, condition: Term::TRUE, topic: Topic::Arrives { era, again } }),
            }
            next = next.map(|edge| self.unless(x, &edge, theirs)).transpose()?.flatten();
            self.keep_progress(x, &summary, theirs, progress);
        }
        for (claim, stated) in related.relation.claims.iter().enumerate() {
            for (guard, condition) in related.denials(x.w, stated, back.as_ref()).into_iter().skip(1) {
                self.duties.push(Duty { guard, condition, topic: Topic::Claim { era, claim } });
            }
        }
        let (function, owners) = (x.frame().function, x.lane_owners(&cut.slots));
        let (steps, touches) = (first_step..x.run.steps.len(), first_touch..x.run.touches.len());
        self.phases.push(Phase { related, function, owners, back, steps, touches });
        Ok(x.w.merge_edges(bypass.into_iter().chain(next).collect()))
    }

    /// The part of an edge on which the target is not at `theirs`.
    fn unless(&mut self, x: &mut Exec<'a, '_>, edge: &Edge, theirs: &Point) -> Res<Option<Edge>> {
        if !x.w.may_adopt(x.w.guards.term(theirs.state.guard)) {
            return Err(rejected("the source skips a loop that the target runs first"));
        }
        let there = x.w.guards.given(&mut x.w.t, theirs.state.guard, edge.state.guard);
        let elsewhere = x.w.t.not(there);
        Ok(x.w.edge_if(edge, elsewhere))
    }

    /// A loop of the target that promises more than the source's must be shown to keep its promise.
    fn keep_progress(&mut self, x: &mut Exec<'a, '_>, summary: &Summary, back: &Point, promised: Progress) {
        self.prover.facts.learn(x.w, &x.run.undefined);
        let iteration = Iteration { era: summary.era, head: &summary.head, unknowns: &summary.unknowns, back };
        if summary.progress > promised && !iteration.has_ranking(x.w, self.prover) {
            // A call need not do anything that can be observed. A volatile access or an atomic operation does.
            let acts =
                |event: &&Event| event.kind != EventKind::Call && x.w.guards.extends(back.state.guard, event.guard);
            let in_loop = |event: &&Event| x.w.guards.extends(event.guard, summary.head.state.guard);
            let always_acts = self.leader.run.events.iter().filter(in_loop).any(|event| acts(&event));
            let condition = x.w.t.bool(summary.progress == Progress::Ends || !always_acts);
            self.duties.push(Duty { guard: back.state.guard, condition, topic: Topic::Ends { era: summary.era } });
        }
    }

    /// A silent loop that must end has a last iteration, which is all that is run of it.
    fn finish(&mut self, x: &mut Exec<'a, '_>, cut: &Cut, edge: &Edge) -> Res<()> {
        self.finished += 1;
        let era = self.leader.summaries.len() as u32 + self.finished;
        let (entry, progress, events) = (Point::of(edge), x.progress(cut.id), x.run.events.len());
        let key = (era, cut.block, entry.lanes.len());
        let before: Shape = self.shapes.get(&key).cloned().unwrap_or_default();
        let (outer_era, was_finishing) =
            (std::mem::replace(&mut x.w.era, era), std::mem::replace(&mut self.finishing, true));
        let (head, unknowns) = x.w.any_point(variables_key(Role::Follower, era), &before, &entry);
        let back = x.advance(self, cut, head.edge(edge))?.as_ref().map(Point::of);
        (x.w.era, self.finishing) = (outer_era, was_finishing);
        let Some(back) = back else { return Ok(()) };

        let shape = before.covering(x.w, &head, &back)?;
        let (acts, settled) = (shape.events || x.run.events.len() > events, shape == before);
        self.widened |= !settled;
        self.shapes.insert(key, shape);
        self.prover.facts.learn(x.w, &x.run.undefined);
        let iteration = Iteration { era, head: &head, unknowns: &unknowns, back: &back };
        if acts || settled && progress == Progress::None && !iteration.has_ranking(x.w, self.prover) {
            return Err(Stop::GaveUp(
                "a loop of the source has no counterpart, and was not shown to end silently".into(),
            ));
        }
        for fact in iteration.history(x.w, &entry) {
            self.prover.facts.add(x.w, head.state.guard, fact, true, None);
        }
        let fork = x.w.guards.parting(back.state.guard, head.state.guard).0;
        let goes_round = x.w.guards.given(&mut x.w.t, back.state.guard, head.state.guard);
        self.prover.facts.add(x.w, fork, goes_round, false, None);
        Ok(())
    }
}
