//! The current guesses, which are handed to the kernel as hints while it encodes the source.

use super::links::{Sketch, first_sketch};
use super::loops::Routes;
use super::matching::Matcher;
use super::vector::{Planner, Window, streams};
use llrefine_ir::analysis::LoopId;
use llrefine_ir::{BlockId, Inst};
use llrefine_kernel::{Candidate, Hints, Invariant, Junction, Move, Position, Relation, SessionView, Site, Summary};
use llrefine_sem::{Cut, Lane, Mem, Point};
use std::collections::BTreeMap;

pub struct Guesses<'a> {
    matcher: Matcher<'a>,
    pub routes: Routes<'a>,
    /// Present if the target's loops are taken to be vectorised.
    pub planner: Option<Planner<'a>>,
    /// By loop instance.
    pub sketches: BTreeMap<u32, Sketch>,
    pub keeps_poison: bool,
    pub looks_ahead: bool,
    /// Whether the target has alias scopes that run-time checks must justify.
    pub has_new_scopes: bool,
    /// The iterations of an unrolled loop, while they run.
    unrolled: Option<Window<'a>>,
    /// The source is encoded only to see what its loops do, with the doubtful links left out.
    pub surveys: bool,
    /// Whether an encoding may turn into a survey, when a first sketch is plainly incomplete.
    pub may_survey: bool,
}

impl<'a> Guesses<'a> {
    pub fn new(session: &SessionView<'_, 'a>) -> Guesses<'a> {
        Guesses {
            matcher: Matcher::new(&session.w, session.target),
            routes: Routes::new(super::align::origins(session.pair, session.target), session.target),
            planner: None,
            sketches: BTreeMap::new(),
            keeps_poison: false,
            looks_ahead: false,
            has_new_scopes: false,
            unrolled: None,
            surveys: false,
            may_survey: true,
        }
    }

    /// Values of the source that seemed to be the target's, and were not proved so.
    pub fn lost(&self) -> impl Iterator<Item = llrefine_term::Term> {
        self.matcher.lost.iter().copied()
    }

    /// The index of the first term that the target does not have.
    pub fn first_own_term(&self) -> usize {
        self.matcher.first_own_term()
    }
}

impl<'a> Hints<'a> for Guesses<'a> {
    fn begin(&mut self) {
        self.matcher.begin();
    }

    fn keeps_poison(&self) -> bool {
        self.keeps_poison
    }

    fn lanes(&mut self, x: &mut Position<'_, 'a>, inst: &Inst, _: usize, lane: Lane, chooses: bool) -> Vec<Candidate> {
        if let Some(planner) = self.planner.as_ref().filter(|planner| planner.is_in_window()) {
            return self.matcher.expected_of(x, inst, lane).into_iter().chain(planner.lanes(x, inst, lane)).collect();
        }
        let is_exit_test = self.unrolled.as_ref().is_some_and(|window| window.is_tested(inst));
        if self.surveys || is_exit_test { Vec::new() } else { self.matcher.lanes(x, inst, lane, chooses) }
    }

    fn conditions(&mut self, x: &mut Position<'_, 'a>, inst: &Inst, lane: Lane) -> Vec<Candidate> {
        if let Some(planner) = self.planner.as_mut().filter(|planner| planner.is_in_window()) {
            return planner.conditions(inst);
        }
        if let Some(stays) = Window::stays(&mut self.unrolled, inst) {
            return vec![stays];
        }
        if self.surveys { Vec::new() } else { self.matcher.conditions(x, inst, lane) }
    }

    fn stores(&mut self, _: &mut Position<'_, 'a>, inst: &Inst) -> Option<u32> {
        self.planner.as_ref()?.stores(inst)
    }

    fn took(&mut self, own: Lane, taken: Lane) {
        self.matcher.took(own, taken);
    }

    fn marks(&mut self, x: &mut Position<'_, 'a>, at: Junction) -> Vec<usize> {
        let is_in_window = self.planner.as_ref().is_some_and(Planner::is_in_window);
        if self.surveys || is_in_window { Vec::new() } else { self.matcher.marks(x, at) }
    }

    fn compares(&mut self, source: Mem, target: Mem) -> bool {
        self.matcher.compares(source, target)
    }

    fn cut(&mut self, x: &mut Position<'_, 'a>, id: LoopId) -> BlockId {
        self.routes.cut(x, id)
    }

    fn next_move(&mut self, x: &mut Position<'_, 'a>, site: Site) -> Move {
        let usual = self.routes.next_move(x, site);
        let is_planned = self.planner.is_none() && !self.surveys && x.target.counts_iterations();
        self.unrolled = Window::of(x, &site, usual).filter(|_| is_planned);
        self.planner.as_mut().map_or(usual, |planner| planner.next_move(x, &site, usual))
    }

    fn relation(&mut self, x: &mut Position<'_, 'a>, summary: &Summary<'a>, cut: &Cut, entry: &Point) -> Relation {
        let sketch = self.sketches.entry(summary.instance).or_default();
        if sketch.cut != Some((x.frame.function.name.clone(), cut.block)) {
            let planned = self.planner.as_ref().and_then(|planner| planner.sketch(x, summary, cut));
            *sketch = planned.unwrap_or_else(|| first_sketch(x, &mut self.matcher.samples, summary, cut, entry));
            if self.planner.is_none() && self.routes.seems_unchanged(&summary.key) {
                sketch.take_as_unchanged(&x.w, summary, entry);
            }
            if self.has_new_scopes && sketch.separations.is_empty() && streams::has_scopes(x.target, summary) {
                sketch.separations = streams::separations(&mut x.w, x.target, summary, &[]);
                sketch.invariants.extend(streams::kept_loads(&mut x.w, x.target, summary));
            }
            let is_doubtful = summary.iterations.is_some() && sketch.guesses.iter().any(|guess| !guess.1);
            self.surveys |= (is_doubtful || sketch.leaves_out(summary)) && std::mem::take(&mut self.may_survey);
        }
        for (position, invariant) in sketch.invariants.iter().enumerate() {
            if let Invariant::Stores { cell, .. } = *invariant {
                self.matcher.expect(cell, Candidate::Stored { instance: summary.instance, invariant: position });
            }
        }
        Relation { looks_ahead: self.looks_ahead, ..sketch.relation(&mut x.w, summary, entry, self.surveys) }
    }
}
