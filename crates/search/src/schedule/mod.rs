//! Decides a goal by making the attempts of a table in turn, until one gives a theorem or a refutation.

mod derived;
mod matching;
mod progress;
mod scales;
mod table;
mod unrolling;

pub use derived::prove_derived;
pub use progress::Progress;
pub use scales::{ScaledConclusion, decide_scaled};

use super::inlining;
use super::locals::Locals;
use super::testing::{favourites, trip_counts};
use llrefine_clock::Instant;
use llrefine_ir::Name;
use llrefine_ir::span::Span;
use llrefine_kernel::{Certificate, Counts, Depths, Encoding, Goal, Inputs, Refutation, Theorem, Tools, Unrolled};
use llrefine_sem::{Role, Stop};
use llrefine_solver::{Effort, TIMEOUT};
use matching::Ongoing;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use table::{Attempt, FIRST_DEPTH, Stage};

/// The instructions of a side after which no more iterations are unrolled.
const STEPS: usize = 4_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Every,
    /// Only queries on both whole functions, with their loops unrolled.
    Plain,
    /// Only proofs by induction.
    Proofs,
}

pub struct Settings {
    pub tools: Tools,
    pub route: Route,
    /// The least depth to which loops are searched when there is no proof.
    pub least_depth: u32,
    /// Whether to spend all effort on telling if the source is undefined on every input.
    pub insists_on_vacuity: bool,
    pub wants_certificate: bool,
    /// Whether fewer inputs are tried next if there is no verdict, so that time should be left for that.
    pub has_second_round: bool,
}

impl Settings {
    /// The settings for something that may take so many percent of the time that is left.
    fn with_share(&self, share: u32) -> Settings {
        let deadline = end_of_share(share, self.tools.deadline);
        Settings { tools: Tools { deadline, ..self.tools.clone() }, ..*self }
    }
}

fn end_of_share(percent: u32, deadline: Instant) -> Instant {
    let now = Instant::now();
    now + deadline.saturating_duration_since(now) / 100 * percent
}

pub enum Conclusion<'a> {
    Proved(Box<Proved<'a>>),
    Refuted(Box<Refuted<'a>>),
    /// This side uses a construct that is not modelled.
    Unsupported(String, Role, Span),
    Undecided(Box<Progress>),
}

pub struct Proved<'a> {
    pub theorem: Theorem<'a>,
    /// The source has undefined behaviour on every input.
    pub is_vacuous: bool,
    pub certificate: Option<Certificate>,
}

pub struct Refuted<'a> {
    pub refutation: Refutation,
    /// The encoding that the refutation's model is of.
    pub unrolled: Unrolled<'a>,
}

#[derive(Debug, Default)]
pub struct Stats {
    pub seconds_by_stage: BTreeMap<&'static str, f64>,
    pub solver_calls: BTreeMap<&'static str, u64>,
    pub rule_hits: BTreeMap<&'static str, u64>,
}

/// A way to encode the sides for matching.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Strategy {
    /// A load that a store may alias is an unknown.
    Coarse,
    /// The same, with library functions as calls like any other.
    WithoutLibrary,
    /// As the first, for loops that were vectorised.
    Vectors,
    /// As the first, with the target's counters in terms of the number of iterations.
    Counted,
    /// The same, byte by byte, for loops whose stores have become one fill or copy.
    Idioms,
    /// Byte by byte.
    Exact,
    /// The same, following every callee whose body is sure to be the one that runs.
    AllCallees,
}

/// Which of its guesses a search for a proof may revise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Revisions {
    Cheap,
    All,
}

/// `Err` ends the schedule.
type Going<'a, T = ()> = Result<T, Conclusion<'a>>;

struct Scheduler<'a, 'g> {
    goal: &'g Goal<'a>,
    settings: &'g Settings,
    tester: Tester<'g>,
    deadline: Instant,
    /// For the current attempt. Its deadline is the end of that attempt's share.
    tools: Tools,
    /// The callees that a proof must follow, and all that a counterexample must.
    changed_callees: BTreeSet<Name>,
    all_callees: OnceCell<BTreeSet<Name>>,
    locals: Locals,
    /// Each strategy that has been started, unless its encoding was given up.
    searches: BTreeMap<Strategy, Option<Ongoing<'a>>>,
    progress: Progress,
    stats: Stats,
}

/// Looks for a counterexample by means of its own, until a deadline. True if it found one.
pub type Tester<'t> = &'t dyn Fn(Instant) -> bool;

pub fn decide<'a>(goal: &Goal<'a>, settings: &Settings) -> (Conclusion<'a>, Stats) {
    decide_with_tester(goal, settings, &|_| false)
}

/// The tester has its turn before the costly attempts. If it succeeds they are not made, and the goal is left undecided.
pub fn decide_with_tester<'a>(goal: &Goal<'a>, settings: &Settings, tester: Tester) -> (Conclusion<'a>, Stats) {
    let sides = [goal.source(), goal.target()];
    let changed_callees = inlining::changed_callees(sides);
    let library_calls_differ = inlining::library_calls_differ(sides, &changed_callees);
    let mut progress =
        Progress { library_calls_differ, has_second_round: settings.has_second_round, ..Progress::new(goal) };
    // Inlining moves loops, and leaves their counters alone.
    progress.counts_otherwise &= changed_callees.is_empty();
    let mut scheduler = Scheduler {
        goal,
        settings,
        tester,
        deadline: settings.tools.deadline,
        tools: settings.tools.clone(),
        changed_callees,
        all_callees: OnceCell::new(),
        locals: Locals::new(),
        searches: BTreeMap::new(),
        progress,
        stats: Stats::default(),
    };
    let stages = match settings.route {
        Route::Every => table::EVERY,
        Route::Plain => table::PLAIN,
        Route::Proofs => table::PROOFS,
    };
    let conclusion = scheduler.run(stages).err();
    (conclusion.unwrap_or_else(|| Conclusion::Undecided(Box::new(scheduler.progress))), scheduler.stats)
}

fn depths(depth: u32, steps: usize) -> Depths {
    Depths { source: depth + 1, target: depth, steps }
}

impl<'a> Scheduler<'a, '_> {
    fn run(&mut self, stages: &[Stage]) -> Going<'a> {
        for (attempt, share, applies) in stages {
            if applies(&self.progress) {
                tracing::debug!("trying {attempt:?}");
                self.make(attempt, *share)?;
                self.progress.has_more_callees = *self.all_callees() != self.changed_callees;
            }
        }
        Ok(())
    }

    fn make(&mut self, attempt: &Attempt, share: u32) -> Going<'a> {
        self.allow(share);
        match *attempt {
            Attempt::Match(strategy, revisions) => self.match_sides(strategy, revisions, share),
            Attempt::Persist(strategy) => self.persist(strategy),
            Attempt::MatchUnrolled(depth) => self.match_unrolled(depth),
            Attempt::Test(ref seeds, steps) => self.test(&favourites(self.goal), None, seeds.clone(), steps),
            Attempt::TestWindows => {
                let window = self.progress.window.max(self.progress.longest_stride);
                self.test(&trip_counts(window), Some(window.into()), 200..296, 200 * window as usize + 500)
            }
            Attempt::UnrollWindows(count) => {
                let depths = Depths { source: self.progress.window * count + 1, target: count, steps: STEPS };
                self.unroll(&|| Inputs::All, false, depths, Effort::Brief).map(drop)
            }
            Attempt::Unroll(depth, effort) => self.unroll_to(depth, false, effort).map(drop),
            Attempt::UnrollWithUndef(depth, effort) => self.unroll_to(depth, true, effort).map(drop),
            Attempt::UnrollWithThreads(threads) => {
                self.unroll(&|| Inputs::Threads(threads), false, depths(FIRST_DEPTH, STEPS), Effort::Brief).map(drop)
            }
            Attempt::AskTester => match (self.tester)(self.tools.deadline) {
                true => Err(Conclusion::Undecided(Box::new(self.progress.clone()))),
                false => Ok(()),
            },
            Attempt::Deepen => self.deepen(),
            Attempt::LeaveTime => {
                self.deadline = self.tools.deadline;
                Ok(())
            }
        }
    }

    /// What follows may take so many percent of the time that is left.
    fn allow(&mut self, share: u32) {
        self.tools.deadline = end_of_share(share, self.deadline);
    }

    fn all_callees(&self) -> &BTreeSet<Name> {
        self.all_callees.get_or_init(|| inlining::all_callees([self.goal.source(), self.goal.target()]))
    }

    fn encoding(&self, followed: &BTreeSet<Name>, without_undef: bool) -> Encoding {
        Encoding { followed: followed.clone(), locals: self.locals.clone(), without_undef, ..Encoding::default() }
    }

    fn account(&mut self, stage: &'static str, start: Instant, Counts { solver_calls, rule_hits }: Counts) {
        tracing::debug!("{stage} took {:?}", start.elapsed());
        *self.stats.seconds_by_stage.entry(stage).or_default() += start.elapsed().as_secs_f64();
        for (backend, count) in solver_calls {
            *self.stats.solver_calls.entry(backend).or_default() += count;
        }
        for (rule, count) in rule_hits {
            *self.stats.rule_hits.entry(rule).or_default() += count;
        }
    }
}

/// Why an encoding stopped. A construct that is not modelled ends the schedule, unless it `may_be_in_a_callee` whose body
/// need not be followed.
fn reason_for<'a>(stop: Stop, role: Role, may_be_in_a_callee: bool) -> Going<'a, String> {
    match stop {
        Stop::Unsupported(what, _) if may_be_in_a_callee => Ok(format!("a callee uses {what}")),
        Stop::Unsupported(what, span) => Err(Conclusion::Unsupported(what, role, span)),
        Stop::GaveUp(why) => Ok(why),
        Stop::Timeout => Ok(TIMEOUT.into()),
    }
}
