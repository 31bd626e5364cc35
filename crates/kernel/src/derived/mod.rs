//! Goals that stand for another: the source is replaced by something that refines it, or the target by something that it
//! refines. A theorem carries over to the first goal, and a counterexample does not.

mod explicit_length;
mod lane_by_lane;
mod length;
mod recursion;

use super::goal::Goal;
use super::theorem::Theorem;
use llrefine_ir::{Function, Intrinsic, Module, Symbol};
use llrefine_sem::Side;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Derivation {
    /// The source's calls of itself, where it ends with them, become a loop.
    RecursionAsLoop,
    /// The target's loops with an explicit vector length take one lane at a time.
    LaneByLane,
    /// The target's calls of `strlen` become loops.
    LengthAsLoop,
}

enum Replacement {
    /// Its remaining calls of itself go to the first source, which stays in the module.
    Source(Box<Function>),
    /// With the position of the target in it.
    Target(Box<Module>, usize),
}

pub struct Derived<'a> {
    first: Goal<'a>,
    replacement: Replacement,
}

impl<'a> Derived<'a> {
    /// `None` unless the goal has the shape that the derivation needs.
    pub fn of(goal: &Goal<'a>, derivation: Derivation) -> Option<Derived<'a>> {
        let position = |side: Side| match side.module.symbols.get(&side.function.name)? {
            Symbol::Function(at) if std::ptr::eq(&side.module.functions[*at], side.function) => Some(*at),
            _ => None,
        };
        let replacement = match derivation {
            Derivation::RecursionAsLoop => {
                position(goal.source())?;
                Replacement::Source(Box::new(recursion::as_a_loop(goal.source())?))
            }
            Derivation::LengthAsLoop => {
                let at = position(goal.target())?;
                Replacement::Target(Box::new(length::as_loops(goal.source(), goal.target(), at)?), at)
            }
            Derivation::LaneByLane => {
                let (at, function) = (position(goal.target())?, lane_by_lane::narrowed(goal.target())?);
                let mut module = goal.target().module.clone();
                module.functions[at] = function;
                let intrinsics = module.functions.iter_mut().filter(|function| Intrinsic::reserves(&function.name));
                intrinsics.for_each(|intrinsic| lane_by_lane::narrow_signature(&mut intrinsic.signature));
                Replacement::Target(Box::new(module), at)
            }
        };
        Some(Derived { first: goal.clone(), replacement })
    }

    /// The goal to prove in place of the first.
    pub fn goal(&self) -> Option<Goal<'_>> {
        let (mut source, mut target) = (self.first.source(), self.first.target());
        match &self.replacement {
            Replacement::Source(function) => source.function = function,
            Replacement::Target(module, at) => target = Side { module, function: &module.functions[*at] },
        }
        Goal::new(source, target, self.first.mode()).ok()
    }

    /// The theorem of the first goal, from that of [`Derived::goal`].
    pub fn conclude(&self, theorem: Theorem) -> Option<Theorem<'a>> {
        let is_same = |a: Side, b: Side| std::ptr::eq(a.module, b.module) && std::ptr::eq(a.function, b.function);
        let own = self.goal()?;
        let is_about_it = is_same(theorem.source(), own.source()) && is_same(theorem.target(), own.target());
        // In the other modes, more undefined behaviour or poison on a side does not make it easier to refine.
        let is_refinement = !own.mode().strict_source && !own.mode().machine_target;
        (is_about_it && is_refinement && theorem.mode() == own.mode())
            .then(|| Theorem::of_cases(&self.first, &[theorem]))
    }
}
