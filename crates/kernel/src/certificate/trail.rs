//! The places that an encoding of the source passes, and the steps that the kernel accepts there.

use crate::hints::Candidate;
use crate::plan::Move;
use crate::summary::{Marked, TargetRun};
use llrefine_ir::{BlockId, Function, Inst, Name};
use llrefine_sem::Run;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// The kinds of place. A value goes by its own name, a loop by its header, and the rest by their block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Spot {
    Value,
    Block,
    Branch,
    /// Events are only counted.
    Event,
    Cut,
    Move,
}

/// One arrival at a place in a function's text.
#[derive(Clone, Copy)]
pub struct Visit<'a> {
    pub(super) function: &'a Function,
    spot: Spot,
    name: Option<&'a Name>,
}

/// A visit, by names and by how many came before it to the same place.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Place {
    function: Name,
    spot: Spot,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    name: Option<Name>,
    occurrence: u32,
}

#[derive(Clone, Copy)]
pub enum Accepted {
    Value { lane: usize, candidate: Candidate },
    State { mark: usize, memory: bool },
    Stores(u32),
    Cut(BlockId),
    Move(Move),
}

#[derive(Default)]
pub struct Trail<'a> {
    pub visits: Vec<Visit<'a>>,
    /// Each with the position of its visit.
    pub(super) accepted: Vec<(usize, Accepted)>,
}

impl<'a> Visit<'a> {
    fn of_block(spot: Spot, function: &'a Function, block: BlockId) -> Visit<'a> {
        Visit { function, spot, name: Some(&function.blocks[block.0 as usize].name) }
    }

    fn of_value(function: &'a Function, inst: &Inst) -> Visit<'a> {
        Visit { function, spot: Spot::Value, name: inst.result.map(|result| &function.values[result.0 as usize].name) }
    }

    fn of_event(function: &'a Function) -> Visit<'a> {
        Visit { function, spot: Spot::Event, name: None }
    }
}

impl<'a> Trail<'a> {
    pub fn visit_block(&mut self, spot: Spot, function: &'a Function, block: BlockId) {
        self.visits.push(Visit::of_block(spot, function, block));
    }

    pub fn visit_value(&mut self, function: &'a Function, inst: &Inst) {
        self.visits.push(Visit::of_value(function, inst));
    }

    pub fn visit_event(&mut self, function: &'a Function) {
        self.visits.push(Visit::of_event(function));
    }

    /// Notes a step at the latest visit.
    pub fn accept(&mut self, step: Accepted) {
        self.accepted.push((self.visits.len() - 1, step));
    }
}

/// Names visits, which it must be shown in order.
#[derive(Default)]
pub(super) struct Namer {
    counts: FxHashMap<(Name, Spot, Option<Name>), u32>,
}

impl Namer {
    pub fn next(&mut self, Visit { function, spot, name }: Visit) -> Place {
        let count = self.counts.entry((function.name.clone(), spot, name.cloned())).or_default();
        *count += 1;
        Place { function: function.name.clone(), spot, name: name.cloned(), occurrence: *count - 1 }
    }
}

pub(super) fn places<'a>(visits: impl Iterator<Item = Visit<'a>>) -> Vec<Place> {
    let mut namer = Namer::default();
    visits.map(|visit| namer.next(visit)).collect()
}

pub(super) fn places_of_steps(run: &Run) -> Vec<Place> {
    places(run.steps.iter().map(|step| Visit::of_value(step.function, step.inst)))
}

pub(super) fn places_of_marks(target: &TargetRun) -> Vec<Place> {
    places(target.marks.iter().map(|mark| match mark.at {
        Marked::Block(block) => Visit::of_block(Spot::Block, mark.function, block),
        Marked::Event(_) => Visit::of_event(mark.function),
    }))
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let name = self.name.as_deref().map_or("an event".into(), llrefine_ir::local_name);
        write!(f, "{name} in {} (execution {})", llrefine_ir::global_name(&self.function), self.occurrence + 1)
    }
}
