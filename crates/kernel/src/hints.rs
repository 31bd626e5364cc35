//! How a search steers the encoding of the source. It answers by naming things, and the kernel looks them up and checks
//! them; so no hint can bring in a value or a state that the target does not have.

use super::certificate::Visit;
use super::plan::{Move, Relation};
use super::summary::{Summary, TargetRun};
use super::workbench::Workbench;
use llrefine_ir::analysis::LoopId;
use llrefine_ir::{BlockId, Inst};
use llrefine_sem::{Cut, Edge, Event, Frame, Lane, Mem, Point, Run, State};
use serde::{Deserialize, Serialize};

/// Where the encoding of the source stands.
pub struct Position<'p, 'a> {
    pub w: Workbench<'p>,
    pub state: &'p State,
    /// What the source has done so far.
    pub run: &'p Run<'a>,
    pub frame: &'p Frame<'a>,
    pub target: &'p TargetRun<'a>,
    /// Each place at which a hint has been asked for, this one last.
    pub(crate) trail: &'p [Visit<'a>],
}

/// A value of the target that may refine one of the source. `S` names one of the target's steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Candidate<S = usize> {
    Argument {
        argument: usize,
        lane: usize,
    },
    Result {
        step: S,
        lane: usize,
    },
    /// What this invariant of the relation for a loop instance says that the target's memory holds.
    Stored {
        instance: u32,
        invariant: usize,
    },
    /// What the target branches on under the same guard.
    Branch {
        negated: bool,
    },
    Constant(u64),
}

/// A place at which the state of the source may be one of the target.
#[derive(Clone, Copy)]
pub enum Junction<'e> {
    Block(BlockId),
    Event(&'e Event),
}

/// Where the source stands in a loop.
#[derive(Clone, Copy)]
pub struct Site<'s> {
    pub cut: &'s Cut,
    pub edge: &'s Edge,
    /// What it has done in this run of the loop.
    pub moves: &'s [Move],
}

pub trait Hints<'a> {
    /// An encoding of the source starts.
    fn begin(&mut self);
    /// Whether the source keeps its own poison where it takes a value of the target.
    fn keeps_poison(&self) -> bool;
    /// Values of the target that may refine lane `index` of an instruction's result. `chooses` says that the lane rests on
    /// a nondeterministic choice of this instruction.
    fn lanes(
        &mut self,
        x: &mut Position<'_, 'a>,
        inst: &Inst,
        index: usize,
        lane: Lane,
        chooses: bool,
    ) -> Vec<Candidate>;
    /// The same for what a branch goes by.
    fn conditions(&mut self, x: &mut Position<'_, 'a>, inst: &Inst, lane: Lane) -> Vec<Candidate>;
    /// The loop instance of the target whose stores the source has made by this branch.
    fn stores(&mut self, _x: &mut Position<'_, 'a>, _inst: &Inst) -> Option<u32> {
        None
    }

    /// One of those was proved to refine the source's own lane.
    fn took(&mut self, _own: Lane, _taken: Lane) {}
    /// The target's marks whose state may be the source's here.
    fn marks(&mut self, x: &mut Position<'_, 'a>, at: Junction) -> Vec<usize>;
    /// Whether it is worth asking there if the target's memory refines the source's.
    fn compares(&mut self, source: Mem, target: Mem) -> bool;
    /// The block at which to cut a loop.
    fn cut(&mut self, x: &mut Position<'_, 'a>, id: LoopId) -> BlockId;
    fn next_move(&mut self, x: &mut Position<'_, 'a>, site: Site) -> Move;
    fn relation(&mut self, x: &mut Position<'_, 'a>, summary: &Summary<'a>, cut: &Cut, entry: &Point) -> Relation;
}
