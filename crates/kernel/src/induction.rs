//! Runs a loop of the source by the moves that a search proposes, and checks that each is allowed.
//!
//! A paired loop makes at least one iteration for each of the target's, so if the target runs for ever the source
//! does too. Paths that are given up have no events, so whatever the target does on them is a failed obligation.

use super::certificate::{Accepted, Spot};
use super::counting::{History, Iteration};
use super::hints::Site;
use super::matching::{Matching, Phase};
use super::obligation::{Obligation, Topic};
use super::plan::Move;
use super::prover::Reach;
use super::relation::{Related, rejected};
use super::rereading::{Tested, pin_inputs};
use super::summary::{Summary, variables_key};
use super::window::known_constants;
use llrefine_ir::Op;
use llrefine_ir::analysis::LoopId;
use llrefine_sem::exec;
use llrefine_sem::memory;
use llrefine_sem::value;
use llrefine_sem::{Cut, Edge, Exec, Point, Progress, Res, Role, Shape, Stop};
use llrefine_sem::{Event, EventKind};
use llrefine_term::Term;

impl<'a> Matching<'a, '_> {
    pub(super) fn run_by_moves(&mut self, x: &mut Exec<'a, '_>, id: LoopId) -> Res<()> {
        let (function, nest) = (x.frame().function, x.frame().nest.clone());
        self.trail.visit_block(Spot::Cut, function, nest.get(id).header);
        let block = self.ask(x, |hints, x| hints.cut(x, id));
        if block != nest.get(id).header && !(nest.get(id).reducible && nest.spine(id).contains(&block)) {
            return Err(rejected("its cut does not break every cycle"));
        }
        self.trail.accept(Accepted::Cut(block));
        let cut = x.cut_at(id, block);
        let (mut next, mut moves) = (x.arrive(self, &cut)?, Vec::new());
        while let Some(edge) = next {
            self.prover.facts.learn(x.w, &x.run.undefined);
            let site = Site { cut: &cut, edge: &edge, moves: &moves };
            self.trail.visit_block(Spot::Move, function, nest.get(id).header);
            let chosen = self.ask(x, |hints, x| hints.next_move(x, site));
            self.trail.accept(Accepted::Move(chosen));
            moves.push(chosen);
            next = match chosen {
                Move::Step => x.advance(self, &cut, edge)?,
                Move::CatchUp { lane, instance, slot } => self.catch_up(x, &cut, &edge, lane, (instance, slot))?,
                Move::Scout(iterations) => self.scout(x, &cut, &edge, iterations).map(|()| Some(edge))?,
                Move::Foresee | Move::ForeseeRanges => {
                    self.foresee(x, &cut, &edge, chosen == Move::ForeseeRanges).map(|()| Some(edge))?
                }
                Move::Pair { instance, steps } => self.pair(x, &cut, edge, instance, steps)?,
                Move::Finish => self.finish(x, &cut, &edge).map(|()| None)?,
                Move::Stop => None,
            };
        }
        Ok(())
    }

    /// The paths that take a step and those that wait together are all the paths, whatever tells them apart. That must not be
    /// undef, or one run would be on both.
    fn catch_up(
        &mut self,
        x: &mut Exec<'a, '_>,
        cut: &Cut,
        edge: &Edge,
        lane: usize,
        (instance, slot): (u32, usize),
    ) -> Res<Option<Edge>> {
        let summary = self.target.summaries.iter().find(|summary| summary.instance == instance);
        let ends = Point::of(edge)
            .lanes
            .get(lane)
            .zip(summary.and_then(|it| it.entry.lanes.get(slot)))
            .map(|(a, b)| [a.bits, b.bits]);
        let is_comparable = |&[own, tgt]: &[Term; 2]| {
            let is_steady = x.w.is_steady(own) && x.w.is_steady(tgt);
            x.w.t.width(own) == x.w.t.width(tgt) && is_steady && value::may_adopt(x.w, tgt)
        };
        let Some([own, tgt]) = ends.filter(is_comparable) else {
            return Err(rejected("it catches up with what is not there"));
        };
        let (is_level, is_behind) = (x.w.t.eq(own, tgt), x.w.t.ne(own, tgt));
        let stepped = exec::edge_if(x.w, edge, is_behind).map(|edge| x.advance(self, cut, edge)).transpose()?.flatten();
        let waiting = exec::edge_if(x.w, edge, is_level);
        Ok(exec::merge_edges(x.w, waiting.into_iter().chain(stepped).collect()))
    }

    /// Learns the undefined behaviour of the next iterations, and which inputs that leaves no room to be undef.
    fn scout(&mut self, x: &mut Exec<'a, '_>, cut: &Cut, edge: &Edge, iterations: u32) -> Res<()> {
        let (first_test, first_touch) = (self.tested.len(), x.run.touches.len());
        x.scout(self, cut, edge, iterations)?;
        if self.target.counts_iterations() {
            let accesses =
                x.run.touches[first_touch..].iter().filter(|it| matches!(it.inst.op, Op::Load(_) | Op::Store(_)));
            self.tested.extend(accesses.flat_map(|access| Tested::of(access.guard, access.pointer)));
            self.prover.facts.learn(x.w, &x.run.undefined);
            pin_inputs(x.w, self.prover, edge.state.guard, &self.tested, first_test);
        }
        Ok(())
    }

    /// Gives the paths that are still at the cut when the target is past its loop.
    fn pair(&mut self, x: &mut Exec<'a, '_>, cut: &Cut, edge: Edge, instance: u32, steps: u32) -> Res<Option<Edge>> {
        let unused = instance as usize <= self.target.summaries.len() && !x.w.choices.has_entered(instance);
        if steps == 0 || !unused || self.finishing {
            return Err(rejected("each iteration of the target must be matched by some of its own"));
        }
        let summary = self.target.summaries[instance as usize - 1].clone();
        let (bypass, progress) = (self.unless(x, &edge, &summary.entry)?, x.progress(cut.id));
        x.w.choices.enter(instance);
        x.w.instance = x.w.instance.max(instance);

        let entry = Point::of(&edge);
        let relation = self.ask(x, |hints, x| hints.relation(x, &summary, cut, &entry));
        let key = (instance, cut.block, relation.links.len());
        let shape = self.shapes.get(&key).cloned().unwrap_or_default();
        let mut related = Related::new(x.w, summary.clone(), relation, &entry, &shape, self.keeps_poison)?;
        self.invariants.insert(instance, related.relation.invariants.clone());
        let inside = summary.head.state.guard;
        let mut assumed = vec![related.ruled_out(x.w)];
        assumed.extend(related.relation.invariants.iter().map(|invariant| related.denials(x.w, invariant, None)[0].1));
        assumed.iter().for_each(|denial| self.prover.facts.add(x.w, inside, *denial, false, None));
        let (first_obligation, was_in_window) = (self.obligations.len(), self.in_window);
        self.separate(x, &mut related, &assumed);
        self.in_window |= self.target.counts_iterations() && steps > 1;
        if self.in_window {
            self.constants = known_constants(x.w, inside);
        }
        self.obligations.extend(related.places_are_steady(x.w));
        self.obligations.extend(related.obligations(x.w, &summary.entry, &related.entry, false));

        let (first_step, first_touch) = (x.run.steps.len(), x.run.touches.len());
        let copies = related.relation.pending.iter().any(|range| range.is_copied);
        let copied = memory::read_undef_by_place(x.w, copies);
        let mut next = x.any_iteration(instance, |x| self.advance_by(x, cut, related.head.edge(&edge), steps))?;
        self.constants.clear();
        memory::read_undef_by_place(x.w, copied);
        // The separations hold where the window ends, and say nothing of the entry.
        let back = next.as_ref().map(|edge| related.with_cells(x.w, &Point::of(edge)));
        let going_round = |invariant| related.denials(x.w, invariant, back.as_ref()).get(2).copied();
        let going_round: Vec<_> = related.relation.invariants.iter().map(going_round).collect();
        memory::assume_apart(x.w, Vec::new());
        if let Some(edge) = next.as_ref().filter(|_| related.relation.looks_ahead) {
            let touches = x.run.touches.len();
            x.scout(self, cut, edge, 1)?;
            x.run.touches.truncate(touches);
        }
        if let Some(theirs) = &summary.back {
            let (guard, again) = (theirs.state.guard, true);
            match &back {
                Some(ours) => {
                    self.obligations.extend(related.obligations(x.w, theirs, ours, again));
                    let wider = related.cover(x.w, ours)?;
                    self.widened |= wider != shape;
                    self.shapes.insert(key, wider);
                }
                None => self.obligations.push(Obligation {
                    guard,
                    condition: Term::TRUE,
                    topic: Topic::Arrives { instance, again },
                }),
            }
            next = next.map(|edge| self.unless(x, &edge, theirs)).transpose()?.flatten();
            self.keep_progress(x, &summary, theirs, progress);
        }
        for (invariant, stated) in related.relation.invariants.iter().enumerate() {
            for (guard, condition) in [related.denials(x.w, stated, None)[1]].into_iter().chain(going_round[invariant])
            {
                self.obligations.push(Obligation { guard, condition, topic: Topic::Invariant { instance, invariant } });
            }
        }
        if self.in_window {
            let mut open = self.obligations.split_off(first_obligation);
            open.retain(|obligation| !self.is_impossible(x, obligation.guard, obligation.condition, Reach::Near));
            self.obligations.extend(open);
        }
        self.in_window = was_in_window;
        let (function, owners) = (x.frame().function, x.frame().lane_owners(&cut.slots));
        let (steps, touches) = (first_step..x.run.steps.len(), first_touch..x.run.touches.len());
        self.phases.push(Phase { related, function, owners, back, steps, touches });
        Ok(exec::merge_edges(x.w, bypass.into_iter().chain(next).collect()))
    }

    fn advance_by(&mut self, x: &mut Exec<'a, '_>, cut: &Cut, edge: Edge, steps: u32) -> Res<Option<Edge>> {
        let mut next = Some(edge);
        for _ in 0..steps {
            let Some(edge) = next else { break };
            next = x.advance(self, cut, edge)?;
        }
        Ok(next)
    }

    /// The part of an edge on which the target is not at `theirs`.
    fn unless(&mut self, x: &mut Exec<'a, '_>, edge: &Edge, theirs: &Point) -> Res<Option<Edge>> {
        if !value::may_adopt(x.w, x.w.guards.term(theirs.state.guard)) {
            return Err(rejected("the source skips a loop that the target runs first"));
        }
        let there = x.w.guards.given(&mut x.w.t, theirs.state.guard, edge.state.guard);
        let elsewhere = x.w.t.not(there);
        Ok(exec::edge_if(x.w, edge, elsewhere))
    }

    /// A loop of the target that promises more than the source's must be shown to keep its promise.
    fn keep_progress(&mut self, x: &mut Exec<'a, '_>, summary: &Summary, back: &Point, promised: Progress) {
        self.learn(x);
        let iteration =
            Iteration { instance: summary.instance, head: &summary.head, unknowns: &summary.unknowns, back };
        if summary.progress > promised && !iteration.has_ranking(x.w, self.prover) {
            // A call need not do anything that can be observed. A volatile access or an atomic operation does.
            let acts =
                |event: &&Event| event.kind != EventKind::Call && x.w.guards.extends(back.state.guard, event.guard);
            let in_loop = |event: &&Event| x.w.guards.extends(event.guard, summary.head.state.guard);
            let always_acts = self.target.run.events.iter().filter(in_loop).any(|event| acts(&event));
            let condition = x.w.t.bool(summary.progress == Progress::Ends || !always_acts);
            self.obligations.push(Obligation {
                guard: back.state.guard,
                condition,
                topic: Topic::Ends { instance: summary.instance },
            });
        }
    }

    /// A silent loop that must end has a last iteration, which is all that is run of it.
    fn finish(&mut self, x: &mut Exec<'a, '_>, cut: &Cut, edge: &Edge) -> Res<()> {
        self.finished += 1;
        let instance = self.target.summaries.len() as u32 + self.finished;
        let (entry, progress, events) = (Point::of(edge), x.progress(cut.id), x.run.events.len());
        let (key, tested) = ((instance, cut.block, entry.lanes.len()), self.tested.len());
        let before: Shape = self.shapes.get(&key).cloned().unwrap_or_default();
        let (outer_instance, was_finishing) =
            (std::mem::replace(&mut x.w.instance, instance), std::mem::replace(&mut self.finishing, true));
        let (head, unknowns) = exec::any_point(x.w, variables_key(Role::Source, instance), &before, &entry);
        let back = x.any_iteration(instance, |x| x.advance(self, cut, head.edge(edge)))?.as_ref().map(Point::of);
        (x.w.instance, self.finishing) = (outer_instance, was_finishing);
        let Some(back) = back else { return Ok(()) };

        let shape = before.covering(x.w, &head, &back)?;
        let (acts, settled) = (shape.events || x.run.events.len() > events, shape == before);
        self.widened |= !settled;
        self.shapes.insert(key, shape);
        self.prover.facts.learn(x.w, &x.run.undefined);
        let iteration = Iteration { instance, head: &head, unknowns: &unknowns, back: &back };
        if acts || settled && progress == Progress::None && !iteration.has_ranking(x.w, self.prover) {
            return Err(Stop::GaveUp(
                "a loop of the source has no counterpart, and was not shown to end silently".into(),
            ));
        }
        self.assume_last(x, &iteration, &entry, tested);
        Ok(())
    }

    /// Takes an arbitrary iteration to be the last of those from `entry`. Its branches are the tested terms from `first_test` on.
    pub(super) fn assume_last(
        &mut self,
        x: &mut Exec<'a, '_>,
        iteration: &Iteration,
        entry: &Point,
        first_test: usize,
    ) {
        let Iteration { head, back, .. } = *iteration;
        let History { counters, earlier } = iteration.history(x.w, entry);
        for fact in counters.into_iter().chain(earlier.iter().copied()) {
            self.prover.facts.add(x.w, head.state.guard, fact, true, None);
        }
        let fork = x.w.guards.parting(back.state.guard, head.state.guard).0;
        let goes_round = x.w.guards.given(&mut x.w.t, back.state.guard, head.state.guard);
        self.prover.facts.add(x.w, fork, goes_round, false, None);
        if self.tested.len() > first_test {
            self.tested.extend(earlier.into_iter().map(|term| Tested { guard: head.state.guard, term }));
            pin_inputs(x.w, self.prover, head.state.guard, &self.tested, first_test);
        }
    }
}
