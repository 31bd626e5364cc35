//! The advisor: it holds the current guesses, and hands them to the checker as the source is encoded.

use super::links::{Sketch, first_sketch};
use super::loops::Routes;
use super::matching::Matcher;
use llrefine_ir::analysis::LoopId;
use llrefine_ir::{BlockId, Inst};
use llrefine_kernel::{Advisor, Claim, Leader, Move, Prover, Relation, Session, Site, Summary, read_cell};
use llrefine_sem::{Cut, Event, Exec, Lane, Mem, Point, Role, State, World};
use std::collections::BTreeMap;

pub struct Advice<'a> {
    matcher: Matcher<'a>,
    pub routes: Routes<'a>,
    /// By era.
    pub sketches: BTreeMap<u32, Sketch>,
    pub keeps_poison: bool,
    /// The source is encoded only to see what its loops do, with the doubtful links left out.
    pub surveys: bool,
    /// Whether an encoding may turn into a survey, when a first sketch is plainly incomplete.
    pub may_survey: bool,
}

impl<'a> Advice<'a> {
    pub fn new(session: &Session<'a>) -> Advice<'a> {
        Advice {
            matcher: Matcher::new(&session.w, &session.leader),
            routes: Routes::new(super::align::origins(&session.pair, &session.leader), &session.leader),
            sketches: BTreeMap::new(),
            keeps_poison: false,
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

impl<'a> Advisor<'a> for Advice<'a> {
    fn begin(&mut self) {
        self.matcher.begin();
    }

    fn keeps_poison(&self) -> bool {
        self.keeps_poison
    }

    fn lanes(&mut self, x: &mut Exec<'a, '_>, inst: &Inst, lane: Lane, chooses: bool) -> Vec<Lane> {
        if self.surveys || x.is_scouting() { Vec::new() } else { self.matcher.lanes(x, inst, lane, chooses) }
    }

    fn conditions(&mut self, x: &mut Exec<'a, '_>, leader: &Leader<'a>, inst: &Inst, lane: Lane) -> Vec<Lane> {
        if self.surveys || x.is_scouting() { Vec::new() } else { self.matcher.conditions(x, leader, inst, lane) }
    }

    fn took(&mut self, own: Lane, led: Lane) {
        self.matcher.took(own, led);
    }

    fn states(&mut self, x: &mut Exec<'a, '_>, leader: &Leader<'a>, at: Result<BlockId, &Event>) -> Vec<State> {
        if self.surveys || x.is_scouting() { Vec::new() } else { self.matcher.states(x, leader, at) }
    }

    fn compares(&mut self, ours: Mem, theirs: Mem) -> bool {
        self.matcher.compares(ours, theirs)
    }

    fn cut(&mut self, x: &Exec<'a, '_>, id: LoopId) -> BlockId {
        self.routes.cut(x, id)
    }

    fn next_move(&mut self, x: &mut Exec<'a, '_>, prover: &mut Prover, leader: &Leader<'a>, site: Site) -> Move {
        self.routes.next_move(x, prover, leader, site)
    }

    fn relation(&mut self, x: &mut Exec<'a, '_>, summary: &Summary<'a>, cut: &Cut, entry: &Point) -> Relation {
        let sketch = self.sketches.entry(summary.era).or_default();
        if sketch.cut != Some((x.frame().function.name.clone(), cut.block)) {
            *sketch = first_sketch(x, &mut self.matcher.samples, summary, cut, entry);
            self.surveys |= sketch.leaves_out(summary) && std::mem::take(&mut self.may_survey);
        }
        for claim in &sketch.claims {
            if let Claim::Stores { cell, slot } = *claim {
                let on_entry = |w: &mut World| read_cell(w, &summary.entry.state.memory, cell, None);
                let lane = slot.map_or_else(|| x.w.as_role(Role::Leader, on_entry), |slot| summary.head.lanes[slot]);
                self.matcher.expect(cell.at.address, lane);
            }
        }
        sketch.relation(x.w, summary, entry, self.surveys)
    }
}
