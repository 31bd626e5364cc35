//! The order in which proofs and counterexamples are sought: the cheap and likely first.

use super::{Progress, Revisions, Strategy};
use llrefine_sem::Threads;
use llrefine_solver::Effort::{self, Brief, Full, Glance};
use std::ops::Range;

/// The iterations that are searched at first, and the most unless the user asks for more.
pub const FIRST_DEPTH: u32 = 2;
pub const LAST_DEPTH: u32 = 32;

#[derive(Clone, Debug)]
pub enum Attempt {
    /// Matches the source with the target, going on from the strategy's last attempt if there was one.
    Match(Strategy, Revisions),
    /// Goes on with all effort, if the solver was what stopped the strategy.
    Persist(Strategy),
    /// Matches the two sides with their loops unrolled this often, for inputs that are not undef.
    MatchUnrolled(u32),
    /// Runs both sides on concrete inputs from these seeds, for about so many instructions each.
    Test(Range<u64>, usize),
    /// The same, with trip counts that enter the vector loops.
    TestWindows,
    /// Has the caller look for a counterexample.
    AskTester,
    /// Unrolls both sides into one query, for inputs that are not undef.
    Unroll(u32, Effort),
    /// The same, for so many iterations of a vector loop, with as many of the source as they stand for.
    UnrollWindows(u32),
    /// The same for all inputs.
    UnrollWithUndef(u32, Effort),
    /// The same, with other threads whose behaviour is known to be possible.
    UnrollWithThreads(Threads),
    /// Doubles the depth while that stays easy, and in any case up to what the user asked for.
    Deepen,
    /// Confines the attempts that follow to its share.
    LeaveTime,
}

/// An attempt; the share of the remaining time that it may take, in percent; and when it is made.
pub type Stage = (Attempt, u32, fn(&Progress) -> bool);

use Attempt::{
    AskTester, Deepen, LeaveTime, Match, MatchUnrolled, Persist, Test, TestWindows, Unroll, UnrollWindows,
    UnrollWithThreads, UnrollWithUndef,
};
use Revisions::{All, Cheap};
use Strategy::{AllCallees, Coarse, Counted, Exact, Idioms, Vectors, WithoutLibrary};

#[rustfmt::skip]
pub const EVERY: &[Stage] = &[
    (Match(Vectors, Cheap),                70,  |p| p.seems_vectorised),
    (TestWindows,                          50,  |p| p.window > 0),
    (UnrollWindows(1),                     25,  |p| (1..=16).contains(&p.window)),
    (Match(Idioms, Cheap),                 33,  |p| p.gains_bulk_writes),
    (Match(Counted, Cheap),                33,  |p| p.counts_otherwise && p.window == 0 && !p.is_large()),
    (Match(Counted, Cheap),                80,  |p| p.counts_otherwise && p.window == 0 && p.is_large()),
    (Match(Coarse, Cheap),                 33,  |p| !p.is_large()),
    (Match(Coarse, Cheap),                 90,  |p| p.is_large()),
    (LeaveTime,                            33,  |p| p.has_second_round),
    (Test(0..4, 500),                      100, |p| !p.is_small()),
    (Unroll(1, Glance),                    6,   |_| true),
    (Test(4..12, 500),                     6,   |p| p.has_loops || p.searched_to == 0),
    (TestWindows,                          12,  |p| p.window == 0 && p.longest_stride >= 4),
    (Match(Idioms, All),                   33,  |p| p.gains_bulk_writes),
    (Match(Counted, All),                  25,  |p| p.has_loops),
    (Match(Coarse, All),                   25,  |p| !p.needs_bytes),
    (Unroll(FIRST_DEPTH, Brief),           10,  |p| p.is_small() && !p.has_searched_first_depth()),
    (UnrollWithUndef(FIRST_DEPTH, Brief),  10,  |p| p.is_small() && p.holds_without_undef()),
    (Match(Exact, All),                    25,  |_| true),
    // Calls that were only merged or duplicated match best as events.
    (Match(WithoutLibrary, Cheap),         12,  |p| p.library_calls_differ),
    (Match(AllCallees, All),               16,  |p| p.has_more_callees),
    (MatchUnrolled(FIRST_DEPTH),           25,  |p| !p.has_searched_first_depth()),
    (Unroll(FIRST_DEPTH, Brief),           10,  |p| !p.is_small() && !p.has_searched_first_depth()),
    (UnrollWithUndef(FIRST_DEPTH, Brief),  10,  |p| p.has_searched_first_depth() && p.may_afford_undef()),
    (UnrollWithThreads(Threads::Alone),    100, |p| p.has_atomics),
    (UnrollWithThreads(Threads::Witness),  100, |p| p.has_atomics),
    (Test(12..160, 6_000),                 16,  |p| p.has_loops || !p.has_searched_first_depth()),
    (AskTester,                            33,  |p| p.has_loops && !p.holds_without_undef()),
    (Persist(Vectors),                     33,  |_| true),
    (UnrollWindows(2),                     25,  |p| (1..=8).contains(&p.window)),
    (Persist(Idioms),                      33,  |_| true),
    (Persist(Counted),                     25,  |_| true),
    (Persist(Coarse),                      25,  |_| true),
    (MatchUnrolled(1),                     25,  |p| p.holds_to.is_none() && p.has_loops),
    (Unroll(1, Full),                      50,  |p| p.holds_to.is_none()),
    (Persist(Exact),                       50,  |_| true),
    (UnrollWithUndef(FIRST_DEPTH, Full),   100, |p| p.holds_without_undef() && p.searched_with_undef != Some(true)),
    (AskTester,                            100, |p| !p.has_loops && !p.holds_without_undef()),
    (Deepen,                               100, |_| true),
];

/// Only queries on both whole functions, which `--cross-check` gives to another solver.
#[rustfmt::skip]
pub const PLAIN: &[Stage] = &[
    (Unroll(FIRST_DEPTH, Full),            50,  |_| true),
    (UnrollWithUndef(FIRST_DEPTH, Full),   100, |_| true),
];

/// Only proofs, for a goal that stands for another.
#[rustfmt::skip]
pub const PROOFS: &[Stage] = &[
    (Match(Counted, All),                  100, |_| true),
    (Match(Coarse, All),                   50,  |_| true),
    (Match(Exact, All),                    50,  |_| true),
    (Persist(Counted),                     100, |_| true),
];
