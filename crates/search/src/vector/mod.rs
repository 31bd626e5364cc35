//! Plans the proof of a loop that was vectorised, from the shape that the vectoriser gives it: one or two vector loops
//! that count the source's iterations from zero, and then the scalar loop for those that are left.

mod counter;
mod links;
pub mod streams;
mod window;

pub use window::Window;

use crate::links::Sketch;
use crate::loops::{Routes, Timing};
use counter::Counter;
use llrefine_ir::analysis::{LoopId, Nest};
use llrefine_ir::edit::insts;
use llrefine_ir::{Attribute, DataLayout, Function, Inst, Type};
use llrefine_kernel::{Candidate, Goal, LoopKey, Move, Position, SessionView, Site, Summary};
use llrefine_sem::value::Fold;
use llrefine_sem::{Cut, Lane, Point};
use std::collections::BTreeMap;

/// How many of the target's steps after a loop may be the result of its reduction.
const AFTERWARDS: usize = 64;

fn has_vectors(function: &Function, nest: &Nest, id: LoopId) -> bool {
    let is_vector = |inst: &Inst| {
        inst.operands.iter().map(|it| &it.ty).chain([&inst.ty]).any(|ty| matches!(ty, Type::Vector { .. }))
    };
    nest.get(id).blocks.iter().flat_map(|block| &function.blocks[block.0 as usize].insts).any(is_vector)
}

/// Whether the target has more loops on vectors than the source has, and some loop of the source has only one way out.
pub fn seems_vectorised(goal: &Goal) -> bool {
    let count = |function: &Function, is_counted: fn(&Function, &Nest, LoopId) -> bool| {
        let nest = Nest::new(function);
        (0..nest.loops.len() as u32).filter(|id| is_counted(function, &nest, LoopId(*id))).count()
    };
    let (source, target) = (goal.source().function, goal.target().function);
    let vector_loops = if goal.has_loops() { count(target, has_vectors) } else { 0 };
    vector_loops > 0 && vector_loops > count(source, has_vectors) && count(source, has_one_exit) > 0
}

/// Whether the target gets new memory, which the vectoriser needs no check to tell from other memory.
pub fn allocates(goal: &Goal) -> bool {
    insts(goal.target().function).any(|inst| inst.call().is_some_and(|call| call.ret_attrs.has(Attribute::NoAlias)))
}

fn has_one_exit(function: &Function, nest: &Nest, id: LoopId) -> bool {
    let successors = nest.get(id).blocks.iter().flat_map(|block| function.blocks[block.0 as usize].successors());
    successors.filter(|block| !nest.contains(id, **block)).count() == 1
}

pub struct Planner<'a> {
    layout: &'a DataLayout,
    /// By the instance of each vector loop.
    counters: BTreeMap<u32, Counter>,
    /// The source's loop that each came from.
    origins: BTreeMap<u32, LoopKey>,
    /// The scalar loops that follow them.
    remainders: Vec<u32>,
    /// What the source's loop that is running began with.
    starts: Vec<Lane>,
    window: Option<Window<'a>>,
}

impl<'a> Planner<'a> {
    pub fn new(session: &mut SessionView<'_, 'a>, routes: &mut Routes<'a>) -> Planner<'a> {
        let (target, mut counters, mut remainders) = (session.target, BTreeMap::new(), Vec::new());
        for summary in &target.summaries {
            let Some(origin) = routes.origin(target, summary.instance) else { continue };
            let partners = routes.partners(&origin);
            let is_innermost = target.summaries.iter().all(|inner| inner.parent != Some(summary.instance));
            let is_last = partners.last() == Some(&summary.instance);
            let steps = &target.run.steps[summary.steps.clone()];
            let is_wide =
                !is_last || steps.iter().any(|step| matches!(step.inst.ty, Type::Vector { .. })) || partners.len() == 1;
            match Counter::of(&mut session.w, target, summary)
                .filter(|counter| is_innermost && is_wide && counter.steps > 1)
            {
                Some(counter) => {
                    routes.timings.insert(summary.instance, Timing { steps: counter.steps, ..Timing::default() });
                    counters.insert(summary.instance, counter);
                }
                None if partners.iter().any(|other| counters.contains_key(other)) => remainders.push(summary.instance),
                None => {}
            }
        }
        let origins = counters.keys().filter_map(|it| Some((*it, routes.origin(target, *it)?))).collect();
        Planner {
            origins,
            layout: &session.pair.source.module.layout,
            counters,
            remainders,
            starts: Vec::new(),
            window: None,
        }
    }

    /// The most iterations of the source that one of the target stands for.
    pub fn widest_window(&self) -> u32 {
        self.counters.values().map(|counter| counter.steps).max().unwrap_or(0)
    }

    pub fn is_in_window(&self) -> bool {
        self.window.is_some()
    }

    /// The move to make in place of `usual`.
    pub fn next_move(&mut self, x: &mut Position<'_, 'a>, site: &Site, usual: Move) -> Move {
        self.window = None;
        if site.moves.is_empty() {
            self.starts = Point::of(site.edge).lanes;
        }
        let Move::Pair { instance, .. } = usual else { return usual };
        if !self.counters.contains_key(&instance) {
            return usual;
        }
        if !site.moves.iter().any(|it| matches!(it, Move::Foresee | Move::ForeseeRanges))
            && streams::has_scopes(x.target, x.target.summary(instance))
        {
            return Move::Foresee;
        }
        self.window = Window::of(x, site, usual);
        usual
    }

    /// The relation for a vector loop, or for the scalar loop after one.
    pub fn sketch(&self, x: &mut Position<'_, 'a>, summary: &Summary<'a>, cut: &Cut) -> Option<Sketch> {
        let mut sketch = Sketch { cut: Some((x.frame.function.name.clone(), cut.block)), ..Sketch::default() };
        if let Some(counter) = self.counters.get(&summary.instance) {
            sketch.guesses = links::of_vector_loop(x, self.layout, summary, cut, counter, &self.starts);
            sketch.invariants = crate::counts::first_invariants(&mut x.w, summary);
            sketch.invariants.extend(streams::kept_loads(&mut x.w, x.target, summary));
            let is_same_loop = |other: &&u32| {
                **other < summary.instance && self.origins.get(other) == self.origins.get(&summary.instance)
            };
            let earlier: Vec<u32> = self.counters.keys().filter(is_same_loop).copied().collect();
            sketch.separations = streams::separations(&mut x.w, x.target, summary, &earlier);
        } else if self.remainders.contains(&summary.instance) {
            sketch.guesses = links::of_remainder(x, summary, cut)?;
        } else {
            return None;
        }
        Some(sketch)
    }

    /// The vector loop whose stores the source has made by this branch.
    pub fn stores(&self, inst: &Inst) -> Option<u32> {
        self.window.as_ref().filter(|it| std::ptr::eq(it.latch, inst) && it.left == 1).map(|it| it.instance)
    }

    pub fn conditions(&mut self, inst: &Inst) -> Vec<Candidate> {
        Window::stays(&mut self.window, inst).into_iter().collect()
    }

    /// By the end of a window, an accumulator is what the target reduces its vectors to after the loop.
    pub fn lanes(&self, x: &Position, inst: &Inst, lane: Lane) -> Vec<Candidate> {
        let Some(window) = self.window.as_ref().filter(|it| it.left == 1 && Fold::of(inst).is_some()) else {
            return Vec::new();
        };
        let after =
            x.target.run.steps.iter().enumerate().skip(x.target.summary(window.instance).steps.end).take(AFTERWARDS);
        let mut same = after.filter(|(_, step)| {
            Fold::of(step.inst).is_some() && matches!(step.value[..], [it] if it.bits == lane.bits)
        });
        same.next().map(|(step, _)| Candidate::Result { step, lane: 0 }).into_iter().collect()
    }
}
