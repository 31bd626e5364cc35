//! Encodes the target with each loop as one arbitrary iteration.
//!
//! That iteration runs only if a variable, `go`, is set. A real run that has not reached a loop is described with
//! its `go` clear, which voids all that is assumed in and after the loop. So every obligation may use every assumption.

use super::Pair;
use super::lanes::{self, Follower};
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
    followers: FxHashMap<(LoopKey, usize), Vec<Follower>>,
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
        let (instance, entry, progress) = (x.w.instance, Point::of(&edge), x.progress(id));
        let (variables, go) = (variables_key(Role::Target, instance), x.w.var(Unknown::Go, &[instance], 1));
        let mut inside = entry.clone();
        inside.state.guard = x.w.extend(entry.state.guard, go);
        let (mut head, mut unknowns) = exec::any_point(x.w, variables, &before, &inside);
        let followers = self.followers.get(&run_key).cloned().unwrap_or_default();
        followers.iter().for_each(|follower| follower.place(x.w, &entry, &mut head, &mut unknowns));

        let (steps, touches, parent) = (x.run.steps.len(), x.run.touches.len(), self.inside.replace(instance));
        let back = x.advance(self, &cut, head.edge(&edge))?.as_ref().map(Point::of);
        self.inside = parent;
        let shape = before.covering(x.w, &head, back.as_ref().unwrap_or(&head))?;
        self.widened |= shape != before;
        if let Some(back) = back.as_ref().filter(|_| x.w.precision.vectors) {
            let kept = match self.followers.contains_key(&run_key) {
                true => followers.iter().copied().filter(|follower| follower.keeps_up(x.w, &entry, back)).collect(),
                false => {
                    let owners = x.frame().lane_owners(&cut.slots);
                    lanes::followers(x.w, function, &owners, &head, back)
                }
            };
            self.widened |= kept != followers;
            self.followers.insert(run_key.clone(), kept);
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
        deadline: Instant,
    ) -> Res<TargetRun<'a>> {
        let (mut shapes, mut straight, mut followers) = Default::default();
        for _ in 0..MAX_PASSES {
            w.begin(Role::Target);
            let mut guide = Summariser { shapes, straight, followers, depths, ..Summariser::default() };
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
            (shapes, straight, followers) = (guide.shapes, guide.straight, guide.followers);
            straight.extend(guide.found_straight.into_iter().filter(|_| !guide.widened));
        }
        Err(unsettled_shapes())
    }

    pub fn summary(&self, instance: u32) -> &Summary<'a> {
        &self.summaries[instance as usize - 1]
    }
}
