//! Encodes the target with each loop as one arbitrary iteration.
//!
//! That iteration runs only if a variable, `go`, is set. A real run that has not reached a loop is described with
//! its `go` clear, which voids all that is assumed in and after the loop. So every obligation may use every assumption.

use super::Pair;
use super::counters::{self, Counter};
use super::plan::LoopKey;
use super::unrolled::{Depths, unroll};
use llrefine_clock::Instant;
use llrefine_ir::analysis::LoopId;
use llrefine_ir::{BlockId, Function, Inst, ValueId};
use llrefine_sem::Unknown;
use llrefine_sem::exec;
use llrefine_sem::{
    Event, Exec, Guard, Guide, Lane, Point, Progress, Res, Role, Run, Shape, State, Stop, Unknowns, World,
};
use llrefine_term::Term;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::rc::Rc;

/// One run of one loop of the target.
pub struct Summary<'a> {
    pub instance: u32,
    pub function: &'a Function,
    pub key: LoopKey,
    /// The phi that each lane belongs to.
    pub owners: Vec<ValueId>,
    /// The number of iterations that are done, if they are counted. It is then one more lane, the last, with no phi.
    pub iterations: Option<Term>,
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

#[derive(Clone, Copy)]
pub enum Marked {
    Block(BlockId),
    /// By its position among the run's events.
    Event(usize),
}

/// The target's state at the start of a block or an event.
pub struct Mark<'a> {
    pub function: &'a Function,
    pub at: Marked,
    pub state: State,
    /// How many steps came before.
    pub steps: usize,
}

/// The branch that the target takes under each guard, with what it goes by.
pub type Branches<'a> = FxHashMap<Guard, (&'a Function, &'a Inst, Lane)>;

/// The encoding of the target, with what a search may match the source against.
pub struct TargetRun<'a> {
    pub run: Run<'a>,
    /// By loop instance, from 1.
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
    /// Present if iterations are counted.
    counters: Option<FxHashMap<(LoopKey, usize), Vec<Counter>>>,
    runs: FxHashMap<LoopKey, usize>,
    depths: Option<Depths>,
    widened: bool,
    inside: Option<u32>,
    summaries: Vec<Rc<Summary<'a>>>,
    marks: Vec<Mark<'a>>,
    branches: Branches<'a>,
}

/// The key of one side's variables for a loop.
pub fn variables_key(role: Role, instance: u32) -> u32 {
    instance * 2 + role as u32
}

impl<'a> Guide<'a> for Summariser<'a> {
    fn run_loop(&mut self, x: &mut Exec<'a, '_>, id: LoopId) -> Res<()> {
        if let Some(depths) = self.depths {
            return unroll(self, x, id, depths.target, depths.steps);
        }
        let (function, cut) = (x.frame().function, x.cut_at(id, x.frame().nest.get(id).header));
        let Some(edge) = x.arrive(self, &cut)? else { return Ok(()) };
        let key = (function.name.clone(), id);
        let run_key = (key.clone(), *self.runs.entry(key.clone()).and_modify(|count| *count += 1).or_default());
        if self.straight.contains(&run_key) {
            return x.advance(self, &cut, edge)?.map_or(Ok(()), |_| Err(unsettled_shapes()));
        }
        let before = self.shapes.get(&run_key).cloned().unwrap_or_else(|| x.evident_shape(id));
        x.w.instance += 1;
        let (instance, mut entry, progress) = (x.w.instance, Point::of(&edge), x.progress(id));
        let (variables, go) = (variables_key(Role::Target, instance), x.w.var(Unknown::Go, &[instance], 1));
        let mut inside = entry.clone();
        inside.state.guard = x.w.extend(entry.state.guard, go);
        let (mut head, mut unknowns) = exec::any_point(x.w, variables, &before, &inside);
        let placed = self.counters.as_ref().and_then(|all| all.get(&run_key)).cloned().unwrap_or_default();
        let iterations = self.counters.is_some().then(|| counters::iterations(x.w, instance, &placed));
        for (counter, iterations) in placed.iter().zip(iterations.iter().cycle()) {
            counter.place(x.w, *iterations, &entry, &mut head, &mut unknowns);
        }

        let (steps, touches, parent) = (x.run.steps.len(), x.run.touches.len(), self.inside.replace(instance));
        let mut back = x.any_iteration(instance, |x| x.advance(self, &cut, head.edge(&edge)))?.as_ref().map(Point::of);
        self.inside = parent;
        let shape = before.covering(x.w, &head, back.as_ref().unwrap_or(&head))?;
        self.widened |= shape != before;
        if let (Some(all), Some(iterations), Some(back)) = (&mut self.counters, iterations, &mut back) {
            let found = counters::of_iteration(x.w, instance, &head, back);
            self.widened |= found != placed;
            all.insert(run_key.clone(), found);
            let (first, next) = (x.w.t.zero(x.w.t.width(iterations)), x.w.plus(iterations, 1));
            for (point, count) in [(&mut entry, first), (&mut head, iterations), (back, next)] {
                point.lanes.push(x.w.number(count));
            }
            unknowns.push(Unknowns { lane: x.w.number(iterations), plain: iterations });
        }
        self.found_straight.extend(back.is_none().then(|| run_key.clone()));
        self.shapes.insert(run_key, shape.clone());
        let (owners, steps, touches) =
            (x.frame().lane_owners(&cut.slots), steps..x.run.steps.len(), touches..x.run.touches.len());
        self.summaries.push(Rc::new(Summary {
            instance,
            function,
            key,
            owners,
            iterations,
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
        self.mark(x, Marked::Block(block));
    }

    fn condition(&mut self, x: &mut Exec<'a, '_>, inst: &'a Inst, lane: Lane) -> Lane {
        self.branches.insert(x.state.guard, (x.frame().function, inst, lane));
        lane
    }

    fn event(&mut self, x: &mut Exec<'a, '_>, _: &mut Event) {
        self.mark(x, Marked::Event(x.run.events.len()));
    }
}

impl<'a> Summariser<'a> {
    fn mark(&mut self, x: &Exec<'a, '_>, at: Marked) {
        self.marks.push(Mark { function: x.frame().function, at, state: x.state.clone(), steps: x.run.steps.len() });
    }
}

/// An encoding is repeated until its shapes cover its iterations, at most this often.
pub const MAX_PASSES: usize = 24;

pub fn unsettled_shapes() -> Stop {
    Stop::GaveUp("what the loops change did not settle".into())
}

impl<'a> TargetRun<'a> {
    pub(crate) fn encode(
        w: &mut World,
        pair: &Pair<'a>,
        depths: Option<Depths>,
        counts_iterations: bool,
        deadline: Instant,
    ) -> Res<TargetRun<'a>> {
        let (mut shapes, mut straight) = Default::default();
        let mut counters = counts_iterations.then(FxHashMap::default);
        for _ in 0..MAX_PASSES {
            w.begin(Role::Target);
            let mut guide = Summariser { shapes, straight, counters, depths, ..Summariser::default() };
            let run = Exec::encode(w, &pair.source, &pair.target, &mut guide, deadline)?;
            if !guide.widened && guide.found_straight.is_empty() {
                guide.summaries.sort_by_key(|summary| summary.instance);
                return Ok(TargetRun {
                    run,
                    summaries: guide.summaries,
                    marks: guide.marks,
                    branches: guide.branches,
                    depths,
                });
            }
            (shapes, straight, counters) = (guide.shapes, guide.straight, guide.counters);
            straight.extend(guide.found_straight.into_iter().filter(|_| !guide.widened));
        }
        Err(unsettled_shapes())
    }

    pub fn counts_iterations(&self) -> bool {
        self.summaries.first().is_some_and(|summary| summary.iterations.is_some())
    }

    pub fn summary(&self, instance: u32) -> &Summary<'a> {
        &self.summaries[instance as usize - 1]
    }
}
