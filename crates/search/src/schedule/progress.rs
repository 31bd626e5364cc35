//! What the attempts so far have shown. The schedule goes by it, and so does the reason of an undecided result.

use llrefine_kernel::Goal;

#[derive(Clone, Debug, Default)]
pub struct Progress {
    /// The source's instructions.
    pub(super) size: usize,
    pub(super) has_second_round: bool,
    pub(super) has_loops: bool,
    pub(super) has_atomics: bool,
    pub(super) seems_vectorised: bool,
    pub(super) gains_bulk_writes: bool,
    /// Whether the loops of the two sides have different counters.
    pub(super) counts_otherwise: bool,
    /// The most iterations of the source that one of a vector loop stands for, or zero.
    pub(super) window: u32,
    /// The most that a counter of the target gains in an iteration.
    pub(super) longest_stride: u32,
    pub(super) library_calls_differ: bool,
    /// Whether some callee can be followed that the first attempts leave alone.
    pub(super) has_more_callees: bool,
    /// The coarse proof failed on a load that it does not follow.
    pub(super) needs_bytes: bool,
    /// The greatest depth at which a search without undef ran to its end, whatever it found.
    pub(super) searched_to: u32,
    /// Whether one with undef did, if any was tried.
    pub(super) searched_with_undef: Option<bool>,
    /// Unrolling has stopped at the limit on instructions, so a greater depth would show no more.
    pub(super) ran_long: bool,
    /// How many instructions of the target have been unrolled in all.
    pub(super) executed: usize,
    /// The line of the target at which the first proof failed.
    pub(super) suspect: Option<u32>,
    /// Why there is no proof.
    pub failure: Option<String>,
    /// The approximation that a possible counterexample rests on.
    pub approximation: Option<String>,
    /// Why a query on both functions was not decided.
    pub undecided: Option<String>,
    /// No input that is free of undef goes wrong within so many iterations; `u32::MAX` for any number.
    pub holds_to: Option<u32>,
    /// The same for all inputs.
    pub holds_with_undef: u32,
    /// The concrete runs that showed no difference.
    pub tests: usize,
}

impl Progress {
    pub(super) fn new(goal: &Goal) -> Progress {
        let insts = |side: llrefine_sem::Side<'_>| llrefine_ir::edit::insts(side.function).count();
        let has_atomics =
            |side: llrefine_sem::Side<'_>| llrefine_ir::edit::insts(side.function).any(|it| it.op.is_atomic());
        Progress {
            size: insts(goal.source()),
            has_loops: goal.has_loops(),
            seems_vectorised: crate::vector::seems_vectorised(goal),
            gains_bulk_writes: crate::idioms::gains_bulk_writes(goal),
            counts_otherwise: crate::counts::count_otherwise(goal),
            longest_stride: crate::testing::longest_stride(goal),
            has_atomics: has_atomics(goal.source()) || has_atomics(goal.target()),
            ..Progress::default()
        }
    }

    pub(super) fn is_small(&self) -> bool {
        self.size < 80
    }

    pub(super) fn is_large(&self) -> bool {
        self.size > 200
    }

    /// Whether refinement is proved for every input that is free of undef.
    pub fn holds_without_undef(&self) -> bool {
        self.holds_to == Some(u32::MAX)
    }

    pub(super) fn has_searched_first_depth(&self) -> bool {
        self.searched_to >= if self.has_loops { super::table::FIRST_DEPTH } else { 1 }
    }

    pub(super) fn may_afford_undef(&self) -> bool {
        self.searched_with_undef.is_none() && self.size < 400 && !self.ran_long
    }
}
