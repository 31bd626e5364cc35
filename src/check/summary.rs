//! Encodes the target with each loop as one arbitrary iteration.
//!
//! That iteration runs only if a variable, `go`, is set. A real run that has not reached a loop is described with
//! its `go` clear, which voids all that is assumed in and after the loop. So every duty may use every assumption.

use super::Pair;
use super::bounded::{Depths, unroll};
use super::plan::LoopKey;
use super::prover::{Finding, Prover, Reach};
use crate::analysis::LoopId;
use crate::ir::{BlockId, Function, Inst, ValueId};
use crate::sem::{
    Event, Exec, Guard, Guide, Lane, Point, Progress, Res, Role, Run, Shape, State, Stop, Unknowns, World,
};
use crate::solver::Effort;
use crate::term::{Kind, Term};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::rc::Rc;
use std::time::Instant;

/// One run of one loop of the target.
pub struct Summary<'a> {
    pub era: u32,
    pub function: &'a Function,
    pub key: LoopKey,
    /// The phi that each lane belongs to.
    pub owners: Vec<ValueId>,
    pub entry: Point,
    pub head: Point,
    /// `None` if it never goes round.
    pub back: Option<Point>,
    pub unknowns: Vec<Unknowns>,
    pub shape: Shape,
    pub progress: Progress,
    pub parent: Option<u32>,
    /// The steps and the accesses of its iteration, among the run's.
    pub steps: Range<usize>,
    pub touches: Range<usize>,
}

/// The target's state at the start of a block or an event.
pub struct Mark<'a> {
    pub function: &'a Function,
    /// The block, or the event's position.
    pub at: Result<BlockId, usize>,
    pub state: State,
    /// How many steps came before.
    pub steps: usize,
}

/// The branch that the target takes under each guard, with what it goes by.
pub type Branches<'a> = FxHashMap<Guard, (&'a Function, &'a Inst, Lane)>;

pub struct Leader<'a> {
    pub run: Run<'a>,
    /// By era, from 1.
    pub summaries: Vec<Rc<Summary<'a>>>,
    pub marks: Vec<Mark<'a>>,
    pub branches: Branches<'a>,
    /// Present if loops are unrolled, and not summarised.
    pub depths: Option<Depths>,
}

#[derive(Default)]
struct Summariser<'a> {
    shapes: FxHashMap<(LoopKey, usize), Shape>,
    runs: FxHashMap<LoopKey, usize>,
    depths: Option<Depths>,
    widened: bool,
    inside: Option<u32>,
    summaries: Vec<Rc<Summary<'a>>>,
    marks: Vec<Mark<'a>>,
    branches: Branches<'a>,
}

/// The key of one side's variables for a loop.
pub fn variables_key(role: Role, era: u32) -> u32 {
    era * 2 + role as u32
}

impl<'a> Guide<'a> for Summariser<'a> {
    fn run_loop(&mut self, x: &mut Exec<'a, '_>, id: LoopId) -> Res<()> {
        if let Some(depths) = self.depths {
            return unroll(self, x, id, depths.target, depths.steps);
        }
        let (function, cut) = (x.frame().function, x.cut_at(id, x.frame().nest.get(id).header));
        let Some(edge) = x.arrive(self, &cut)? else { return Ok(()) };
        let key = (function.name.clone(), id);
        let instance = (key.clone(), *self.runs.entry(key.clone()).and_modify(|count| *count += 1).or_default());
        let before = self.shapes.get(&instance).cloned().unwrap_or_else(|| x.evident_shape(id));
        x.w.era += 1;
        let (era, entry, progress) = (x.w.era, Point::of(&edge), x.progress(id));
        let (variables, go) = (variables_key(Role::Leader, era), x.w.var("go", &[era], 1));
        let mut inside = entry.clone();
        inside.state.guard = x.w.extend(entry.state.guard, go);
        let (head, unknowns) = x.w.any_point(variables, &before, &inside);

        let (steps, touches, parent) = (x.run.steps.len(), x.run.touches.len(), self.inside.replace(era));
        let back = x.advance(self, &cut, head.edge(&edge))?.as_ref().map(Point::of);
        self.inside = parent;
        let shape = before.covering(x.w, &head, back.as_ref().unwrap_or(&head))?;
        self.widened |= shape != before;
        self.shapes.insert(instance, shape.clone());
        let (owners, steps, touches) =
            (x.lane_owners(&cut.slots), steps..x.run.steps.len(), touches..x.run.touches.len());
        self.summaries.push(Rc::new(Summary {
            era,
            function,
            key,
            owners,
            entry,
            head,
            back,
            unknowns,
            shape,
            progress,
            parent,
            steps,
            touches,
        }));
        Ok(())
    }

    fn block(&mut self, x: &mut Exec<'a, '_>, block: BlockId) {
        self.mark(x, Ok(block));
    }

    fn condition(&mut self, x: &mut Exec<'a, '_>, inst: &'a Inst, lane: Lane) -> Lane {
        self.branches.insert(x.state.guard, (x.frame().function, inst, lane));
        lane
    }

    fn event(&mut self, x: &mut Exec<'a, '_>, _: &mut Event) {
        self.mark(x, Err(x.run.events.len()));
    }
}

impl<'a> Summariser<'a> {
    fn mark(&mut self, x: &Exec<'a, '_>, at: Result<BlockId, usize>) {
        self.marks.push(Mark { function: x.frame().function, at, state: x.state.clone(), steps: x.run.steps.len() });
    }
}

/// An encoding is repeated until its shapes cover its iterations, at most this often.
pub const MAX_PASSES: usize = 24;

pub fn unsettled_shapes() -> Stop {
    Stop::GaveUp("what the loops change did not settle".into())
}

impl<'a> Leader<'a> {
    pub fn encode(w: &mut World, pair: &Pair<'a>, depths: Option<Depths>, deadline: Instant) -> Res<Leader<'a>> {
        let mut shapes = FxHashMap::default();
        for _ in 0..MAX_PASSES {
            w.begin(Role::Leader);
            let mut guide = Summariser { shapes, depths, ..Summariser::default() };
            let run = Exec::encode(w, &pair.source, &pair.target, &mut guide, deadline)?;
            if !guide.widened {
                guide.summaries.sort_by_key(|summary| summary.era);
                return Ok(Leader {
                    run,
                    summaries: guide.summaries,
                    marks: guide.marks,
                    branches: guide.branches,
                    depths,
                });
            }
            shapes = guide.shapes;
        }
        Err(unsettled_shapes())
    }

    pub fn summary(&self, era: u32) -> &Summary<'a> {
        &self.summaries[era as usize - 1]
    }
}

/// Whether some number, made of the lanes `unknowns` that go to `back`, falls in every iteration that goes round.
pub fn has_ranking(
    w: &mut World,
    prover: &mut Prover,
    era: u32,
    head: &Point,
    unknowns: &[Unknowns],
    back: &Point,
) -> bool {
    let conditions = w.guards.fork(back.state.guard, head.state.guard).1;
    let is_comparison = |term: &Term| matches!(w.t.node(*term).kind, Kind::Eq | Kind::Ult | Kind::Slt);
    let compared: Vec<Term> = w.t.reachable(&conditions).into_iter().rev().filter(is_comparison).take(4).collect();
    let mut measures: Vec<Term> = unknowns.iter().map(|unknown| unknown.plain).collect();
    let mut plain: FxHashMap<Term, Term> = unknowns.iter().map(|unknown| (unknown.lane.bits, unknown.plain)).collect();
    for comparison in compared {
        let (a, b) = (w.t.node(comparison).args[0], w.t.node(comparison).args[1]);
        let distance = w.t.sub(a, b);
        measures.insert(0, w.t.substitute(distance, &mut plain));
    }
    for measure in measures.clone() {
        let sign = w.t.constant(crate::num::Bits::min_signed(w.t.width(measure)));
        let signed = w.t.xor(measure, sign);
        measures.extend([w.t.neg(measure), w.t.not(measure), signed, w.t.not(signed)]);
    }
    let mut next: FxHashMap<Term, Term> =
        unknowns.iter().zip(&back.lanes).map(|(it, lane)| (it.plain, lane.bits)).collect();
    let own: Vec<Term> = unknowns.iter().map(|unknown| unknown.plain).collect();
    measures.into_iter().take(40).any(|measure| {
        let cone = w.t.reachable(&[measure]);
        if !w.is_steady(measure) || w.variables_since(era, measure).iter().any(|var| !own.contains(var)) {
            return false;
        }
        // A lane that is poison, or undef, has no one value to be measured by.
        let used = unknowns.iter().zip(&back.lanes).filter(|(unknown, _)| cone.contains(&unknown.plain));
        let (mut unsure, mut lost) = (Term::FALSE, Term::FALSE);
        for (unknown, lane) in used {
            unsure = w.t.any([unsure, unknown.lane.poison, unknown.lane.varies]);
            lost = w.t.any([lost, lane.poison, lane.varies]);
        }
        let after = w.t.substitute(measure, &mut next);
        let rises = w.t.uge(after, measure);
        let stalls = w.and_not(rises, lost);
        let goal = w.t.or(unsure, stalls);
        prover.ask(w, back.state.guard, goal, Reach::Near, Effort::Glance) == Finding::Impossible
    })
}
