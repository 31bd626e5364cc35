//! The certificate: what a search proposes while the source is encoded. Nothing in it is trusted.

use super::prover::Prover;
use super::summary::{Leader, Summary};
use llrefine_ir::analysis::LoopId;
use llrefine_ir::{BlockId, Inst, Name};
use llrefine_sem::{Cut, Edge, Event, Exec, Lane, Location, Mem, Point, Region, State, World};
use llrefine_term::Term;
use std::collections::BTreeSet;

/// A loop in the text of a side.
pub type LoopKey = (Name, LoopId);

/// What a value that the source carries round a loop is, in every iteration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// Anything.
    Own,
    /// What it was on entry.
    Kept,
    /// It is refined by this lane of the target's.
    Slot(usize),
    /// Poison, or these bits of the target's plain variables.
    Formula(Term),
}

/// Bytes at a fixed place, which the source carries like a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    pub region: Region,
    pub at: Location,
    pub size: u32,
    pub pointer: bool,
}

/// Something true at the head of every iteration. Slots count the target's lanes, and then the source's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    NotPoison(usize),
    NotUndef(usize),
    /// A condition on plain variables, unless one of them, or the slot `unless`, is poison or undef.
    Holds {
        condition: Term,
        unless: Option<usize>,
    },
    /// The target's memory, at a place that may be given by plain variables, holds what a slot does, or else
    /// what it held on entry.
    Stores {
        cell: Cell,
        slot: Option<usize>,
    },
}

impl Claim {
    pub fn show(&self, w: &World) -> String {
        match self {
            Claim::Holds { condition, unless } => format!("{} unless {unless:?}", w.t.show(*condition, 4)),
            other => format!("{other:?}"),
        }
    }
}

/// How the source's state is related to the target's at the heads of a pair of loops.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Relation {
    pub cells: Vec<Cell>,
    /// One for each lane at the cut, and then one for each cell.
    pub links: Vec<Link>,
    /// The regions that hold anything outside the cells. The others that the loops write are refined by the target's.
    pub apart: BTreeSet<Region>,
    pub claims: Vec<Claim>,
}

/// What the source does next, from the cut of one of its loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    /// Runs one iteration.
    Step,
    /// Runs this many iterations ahead, only to learn their undefined behaviour.
    Scout(u32),
    /// Runs `steps` iterations for each one of the target's loop of this era, where the target enters that.
    Pair { era: u32, steps: u32 },
    /// Runs to the end, without an event.
    Finish,
    /// Gives up the paths that are still in the loop.
    Stop,
}

/// Where the source stands in a loop.
pub struct Site<'s> {
    pub cut: &'s Cut,
    pub edge: &'s Edge,
    /// What it has done in this run of the loop.
    pub moves: &'s [Move],
}

pub trait Advisor<'a> {
    /// An encoding of the source starts.
    fn begin(&mut self);

    /// Whether the source keeps its own poison where it takes a value of the target.
    fn keeps_poison(&self) -> bool;

    /// Lanes of the target that may refine this one.
    fn lanes(&mut self, x: &mut Exec<'a, '_>, inst: &Inst, lane: Lane, chooses: bool) -> Vec<Lane>;

    /// The same for what a branch goes by.
    fn conditions(&mut self, x: &mut Exec<'a, '_>, leader: &Leader<'a>, inst: &Inst, lane: Lane) -> Vec<Lane>;

    /// The source took one of those.
    fn took(&mut self, own: Lane, led: Lane);

    /// States of the target that may be the source's at a block, or at an event.
    fn states(&mut self, x: &mut Exec<'a, '_>, leader: &Leader<'a>, at: Result<BlockId, &Event>) -> Vec<State>;

    /// Whether it is worth asking if the target's memory refines the source's.
    fn compares(&mut self, ours: Mem, theirs: Mem) -> bool;

    /// The block at which to cut a loop.
    fn cut(&mut self, x: &Exec<'a, '_>, id: LoopId) -> BlockId;

    fn next_move(&mut self, x: &mut Exec<'a, '_>, prover: &mut Prover, leader: &Leader<'a>, site: Site) -> Move;

    fn relation(&mut self, x: &mut Exec<'a, '_>, summary: &Summary<'a>, cut: &Cut, entry: &Point) -> Relation;
}
