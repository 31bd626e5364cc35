//! Encodes the target with each loop as one arbitrary iteration.
//!
//! That iteration runs only if a variable, `go`, is set. A real run that has not reached a loop is described with
//! its `go` clear, which voids all that is assumed in and after the loop. So every duty may use every assumption.

use super::Pair;
use super::bounded::{Depths, unroll};
use super::plan::LoopKey;
use llrefine_clock::Instant;
use llrefine_ir::analysis::LoopId;
use llrefine_ir::{BlockId, Function, Inst, ValueId};
use llrefine_sem::{
    Event, Exec, Guard, Guide, Lane, Point, Progress, Res, Role, Run, Shape, State, Stop, Unknowns, World,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::rc::Rc;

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
    /// The runs of loops that never go round, and so are no loops.
    straight: FxHashSet<(LoopKey, usize)>,
    found_straight: Vec<(LoopKey, usize)>,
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
        if self.straight.contains(&instance) {
            return x.advance(self, &cut, edge)?.map_or(Ok(()), |_| Err(unsettled_shapes()));
        }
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
        self.found_straight.extend(back.is_none().then(|| instance.clone()));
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
        let (mut shapes, mut straight) = Default::default();
        for _ in 0..MAX_PASSES {
            w.begin(Role::Leader);
            let mut guide = Summariser { shapes, straight, depths, ..Summariser::default() };
            let run = Exec::encode(w, &pair.source, &pair.target, &mut guide, deadline)?;
            if !guide.widened && guide.found_straight.is_empty() {
                guide.summaries.sort_by_key(|summary| summary.era);
                return Ok(Leader {
                    run,
                    summaries: guide.summaries,
                    marks: guide.marks,
                    branches: guide.branches,
                    depths,
                });
            }
            (shapes, straight) = (guide.shapes, guide.straight);
            straight.extend(guide.found_straight.into_iter().filter(|_| !guide.widened));
        }
        Err(unsettled_shapes())
    }

    pub fn summary(&self, era: u32) -> &Summary<'a> {
        &self.summaries[era as usize - 1]
    }
}
