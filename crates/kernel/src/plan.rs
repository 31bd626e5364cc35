//! What a search proposes for a loop: the source's moves, and how its state is related to the target's. Nothing here is
//! trusted. A certificate holds the same types, with names in place of terms (`T`), cells (`C`) and regions (`R`).

use llrefine_ir::Name;
use llrefine_ir::analysis::LoopId;
use llrefine_sem::value::Fold;
use llrefine_sem::{Location, Region};
use llrefine_term::Term;
use serde::{Deserialize, Serialize};

/// A loop in the text of a side.
pub type LoopKey = (Name, LoopId);

/// What a value that the source carries round a loop is, in every iteration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Link<T = Term> {
    /// Anything.
    Own,
    /// What it was on entry.
    Kept,
    /// It is refined by this lane of the target's.
    Slot(usize),
    /// Poison, or these bits of the target's plain variables.
    Formula(T),
    /// It is refined by this operation on so many of the target's lanes.
    Fold { fold: Fold, first: usize, count: usize },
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Invariant<T = Term, C = Cell> {
    NotPoison(usize),
    NotUndef(usize),
    /// A condition on plain variables, unless one of them is poison or undef, or the slot `unless` is poison.
    Holds {
        condition: T,
        unless: Option<usize>,
    },
    /// The target's memory, at a place that may be given by plain variables, holds what a slot does, or else
    /// what it held on entry.
    Stores {
        cell: C,
        slot: Option<usize>,
    },
}

/// Two ranges, at places that may depend on the iteration, which share no byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Separation<C = Cell> {
    pub cells: [C; 2],
    /// A loop instance, this one or an earlier one, from any iteration of which the first range may be. With `None`,
    /// both are of one iteration.
    pub across: Option<u32>,
}

/// Bytes that the target wrote before its loop, and that the source has yet to write. They hold what they did on entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pending<T = Term, C = Cell> {
    /// The first of them. Its address, like the length, may depend on the number of iterations.
    pub first: C,
    pub length: T,
    /// Whether the source copies them from elsewhere, and so reads undef as a comparison of memories does.
    pub is_copied: bool,
}

/// How the source's state is related to the target's at the heads of a pair of loops.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Relation<T = Term, C = Cell, R = Region> {
    pub cells: Vec<C>,
    /// One for each lane at the cut, and then one for each cell.
    pub links: Vec<Link<T>>,
    /// The regions that hold anything outside the cells. The others that the loops write are refined by the target's.
    pub apart: Vec<R>,
    pub invariants: Vec<Invariant<T, C>>,
    /// Those that are not proved are dropped.
    #[serde(default = "Vec::new")]
    pub separations: Vec<Separation<C>>,
    #[serde(default = "Vec::new")]
    pub pending: Vec<Pending<T, C>>,
    /// Whether the undefined behaviour of the source's next iteration is learnt too.
    #[serde(default)]
    pub looks_ahead: bool,
}

impl Default for Relation {
    fn default() -> Relation {
        Relation {
            cells: Vec::new(),
            links: Vec::new(),
            apart: Vec::new(),
            invariants: Vec::new(),
            separations: Vec::new(),
            pending: Vec::new(),
            looks_ahead: false,
        }
    }
}

/// What the source does next, from the cut of one of its loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Move {
    /// Runs one iteration.
    Step,
    /// Runs one on the paths where this lane is not yet what that slot enters a loop instance of the target with.
    CatchUp { lane: usize, instance: u32, slot: usize },
    /// Runs this many iterations ahead, only to learn their undefined behaviour.
    Scout(u32),
    /// Learns the undefined behaviour of the last iteration, if the loop is silent and ends.
    Foresee,
    /// The same, and that of the iterations that tell whether each access may be made over its whole range.
    ForeseeRanges,
    /// Runs `steps` iterations for each one of this loop instance of the target, where the target enters that.
    Pair { instance: u32, steps: u32 },
    /// Runs to the end, without an event.
    Finish,
    /// Gives up the paths that are still in the loop.
    Stop,
}
