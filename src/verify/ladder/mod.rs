//! The order in which proofs and counterexamples are sought: the cheap and likely first.

mod prove;
mod refute;

use super::{Options, Outcome, Place, Side, Stats, Verdict, Which};
use llrefine_clock::Instant;
use llrefine_ir::Name;
use llrefine_ir::analysis::Nest;
use llrefine_kernel::{Depths, Pair, Proof, Prover};
use llrefine_search::{self as search, Failure, Search};
use llrefine_sem::{Precision, Program, Role, Stop, Threads, World};
use llrefine_solver::{Config, Effort, Solver, TIMEOUT};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::Duration;

/// The iterations searched at first, and the most.
const FIRST_DEPTH: u32 = 2;
const LAST_DEPTH: u32 = 32;
/// The instructions of a side after which no more iterations are unrolled.
const STEPS: usize = 4_000;
/// The most revisions of one search for a proof.
const REVISIONS: usize = 24;

/// `Err` ends the climb with a verdict.
type Rung<T = ()> = Result<T, Box<Outcome>>;

struct Ladder<'a, 'o> {
    options: &'o Options,
    deadline: Instant,
    /// With the callees followed that a proof needs, and with all that a counterexample needs.
    pair: Pair<'a>,
    whole: Pair<'a>,
    exact: Precision,
    locals: search::Locals,
    stats: Stats,
    has_loops: bool,
    /// Why there is no proof, and what stands in the way of a counterexample.
    failure: Option<String>,
    doubt: Option<String>,
    undecided: Option<String>,
    /// No input that is free of undef goes wrong within so many iterations; `u32::MAX` for any number.
    holds_to: Option<u32>,
    /// The same for all inputs.
    holds_with_undef: u32,
    tests: usize,
    /// How many instructions of the target have been unrolled in all.
    executed: usize,
    /// Unrolling has stopped at the limit on instructions, so a greater bound would show no more.
    ran_long: bool,
    /// The line of the target at which the first proof failed.
    suspect: Option<u32>,
}

/// A search for a proof, with how it last failed.
struct Attempt<'a> {
    search: Search<'a>,
    failure: Failure,
}

#[derive(Clone, Copy)]
pub enum Route {
    Every,
    /// Only queries on both whole functions, with their loops unrolled.
    Plain,
}

pub fn climb(source: Side, target: Side, options: &Options, route: Route) -> Outcome {
    let sides = [source, target].map(|side| (side.module, side.function));
    let nests = sides.map(|side| Rc::new(Nest::new(side.1)));
    let pair = |inlined: BTreeSet<Name>| {
        let program = |at: usize| Program {
            module: sides[at].0,
            function: sides[at].1,
            nest: nests[at].clone(),
            inlined: inlined.clone(),
        };
        Pair { source: program(0), target: program(1) }
    };
    let exact = Precision {
        bytes: true,
        expand: false,
        library: true,
        weigh_effects: true,
        undef_arguments: options.undef_inputs,
        undef_environment: options.undef_inputs,
        poison_inputs: options.poison_inputs,
        clean_memory: !options.poison_in_memory,
        executes: false,
        machine_leader: options.tgt_is_asm,
        strict_follower: options.disallow_ub_exploitation,
        threads: Threads::Any,
    };
    let changed = pair(search::changed_callees(sides));
    let mut ladder = Ladder {
        options,
        // The rest is for the answer to get out before the worker is stopped.
        deadline: Instant::now() + options.timeout.min(Duration::from_secs(1 << 30)).mul_f64(0.95),
        whole: changed.clone(),
        pair: changed,
        exact,
        locals: search::Locals::new(),
        stats: Stats::default(),
        has_loops: nests.iter().any(|nest| !nest.loops.is_empty()),
        failure: None,
        doubt: None,
        undecided: None,
        holds_to: None,
        holds_with_undef: 0,
        tests: 0,
        executed: 0,
        ran_long: false,
        suspect: None,
    };
    let library = search::library_calls_differ(sides, &ladder.pair.source.inlined);
    let coarse = Precision { bytes: false, library, weigh_effects: false, ..exact };
    let whole = || pair(search::all_callees(sides));
    let climbed = match route {
        Route::Every => ladder.climb(coarse, whole),
        Route::Plain => ladder.climb_plainly(whole()),
    };
    let outcome = climbed.map_or_else(|outcome| *outcome, |()| ladder.undecided());
    Outcome { stats: ladder.stats, ..outcome }
}

impl<'a> Ladder<'a, '_> {
    fn climb(&mut self, coarse: Precision, whole: impl FnOnce() -> Pair<'a>) -> Rung {
        let mut first = self.start(self.pair.clone(), coarse, None)?;
        self.with_share(if self.size() > 5_000 { 1 } else { 3 }, |ladder| {
            ladder.pursue(&mut first, Effort::Brief, false)
        })?;
        self.whole = whole();
        self.suspect = first.as_ref().and_then(|it| it.failure.line);
        let small = self.size() < 80;
        self.test(0..if small { 0 } else { 4 }, 500)?;
        let quick = self.with_share(16, |ladder| ladder.refute(1, false, Effort::Glance))?;
        self.with_share(16, |ladder| ladder.test(4..if ladder.has_loops || !quick { 12 } else { 0 }, 500))?;
        if !first.as_ref().is_some_and(|it| it.failure.opaque_memory) {
            self.with_share(4, |ladder| ladder.pursue(&mut first, Effort::Brief, true))?;
        }
        let mut shallow = quick && !self.has_loops || small && self.briefly(FIRST_DEPTH, false)?;
        let early = small && self.holds_to == Some(u32::MAX);
        let mut undef = early && self.briefly(FIRST_DEPTH, true)?;
        let mut second = self.start(self.pair.clone(), self.exact, None)?;
        self.with_share(4, |ladder| ladder.pursue(&mut second, Effort::Brief, true))?;
        if coarse.library {
            // Calls that were only merged or duplicated match best as events.
            let mut plain = self.start(self.pair.clone(), Precision { library: false, ..coarse }, None)?;
            let failure = self.failure.take();
            self.with_share(8, |ladder| ladder.pursue(&mut plain, Effort::Brief, false))?;
            self.failure = failure;
        }
        if self.whole.source.inlined != self.pair.source.inlined {
            let mut third = self.start(self.whole.clone(), self.exact, None)?;
            self.with_share(6, |ladder| ladder.pursue(&mut third, Effort::Brief, true))?;
        }
        if !shallow {
            shallow = self.match_unrolled(coarse, FIRST_DEPTH)? || !small && self.briefly(FIRST_DEPTH, false)?;
        }
        if shallow && !early && self.size() < 400 && !self.ran_long {
            undef = self.briefly(FIRST_DEPTH, true)?;
        }
        self.refute_threads()?;
        self.with_share(6, |ladder| ladder.test(12..if ladder.has_loops || !shallow { 160 } else { 0 }, 6_000))?;

        self.persist(&mut first, 4)?;
        if self.holds_to.is_none() && !(self.has_loops && self.match_unrolled(coarse, 1)?) {
            self.with_share(2, |ladder| ladder.refute(1, false, Effort::Full))?;
        }
        self.persist(&mut second, 2)?;
        if self.holds_to == Some(u32::MAX) && !undef {
            self.refute(FIRST_DEPTH, true, Effort::Full)?;
        }
        self.deepen(coarse)
    }

    fn climb_plainly(&mut self, whole: Pair<'a>) -> Rung {
        self.whole = whole;
        self.with_share(2, |ladder| ladder.refute(FIRST_DEPTH, false, Effort::Full))?;
        self.refute(FIRST_DEPTH, true, Effort::Full).map(drop)
    }

    fn size(&self) -> usize {
        self.pair.source.function.blocks.iter().map(|block| block.insts.len()).sum()
    }

    fn prover(&self) -> Prover {
        let options = self.options;
        let config = Config {
            backend: options.solver.clone(),
            dump: options.dump_smt.clone(),
            resource_limit: options.resource_limit,
            memory_mb: options.solver_memory_mb,
        };
        Prover::new(Solver::new(config), self.deadline, options.query_timeout)
    }

    fn world(&self, precision: Precision) -> World {
        self.with_locals(World::new(&self.pair.source.module.layout, precision, self.options.rewrite))
    }

    fn with_locals(&self, mut w: World) -> World {
        w.blocks.pairing.clone_from(&self.locals);
        w
    }

    /// Runs a step with one `n`th of the time that is left.
    fn with_share<T>(&mut self, n: u32, step: impl FnOnce(&mut Self) -> Rung<T>) -> Rung<T> {
        let (whole, now) = (self.deadline, Instant::now());
        self.deadline = now + whole.saturating_duration_since(now) / n;
        let result = step(self);
        self.deadline = whole;
        result
    }

    fn account(&mut self, stage: &str, start: Instant, w: &mut World, prover: &mut Prover) {
        llrefine_kernel::trace!("== {stage}: {:?}, {} terms", start.elapsed(), w.t.len());
        *self.stats.seconds_by_stage.entry(stage.into()).or_default() += start.elapsed().as_secs_f64();
        for (backend, count) in prover.solver.take_calls() {
            *self.stats.solver_calls.entry(backend.into()).or_default() += count;
        }
        for (rule, count) in w.t.take_rule_hits() {
            *self.stats.rule_hits.entry(rule.into()).or_default() += count;
        }
    }

    /// What an encoding that stopped means. `callee` says that the construct may be in a body that need not be followed.
    fn stopped(&mut self, stop: Stop, role: Role, callee: bool) -> Rung<String> {
        match stop {
            Stop::Unsupported(what, _) if callee => Ok(format!("a callee uses {what}")),
            Stop::Unsupported(what, span) => {
                let place =
                    Some(Place { side: if role == Role::Leader { Which::Target } else { Which::Source }, span });
                Err(Box::new(Outcome { place, ..Outcome::new(Verdict::Unsupported, format!("Unsupported: {what}")) }))
            }
            Stop::GaveUp(why) => Ok(why),
            Stop::Timeout => Ok(TIMEOUT.into()),
        }
    }

    fn correct(&self, _: Proof, method: &str, w: &World, vacuous: bool) -> Box<Outcome> {
        let mut outcome = match vacuous && self.options.fail_src_ub {
            true => Outcome::new(Verdict::Incorrect, "Source function is always UB"),
            false => Outcome::new(Verdict::Correct, "the target refines the source"),
        };
        outcome.assumptions = w.assumptions.iter().cloned().collect();
        Box::new(Outcome { method: method.into(), vacuous, ..outcome })
    }

    fn depths(&self, depth: u32, steps: usize) -> Depths {
        Depths { source: depth + 1, target: depth, steps }
    }

    fn undecided(&self) -> Outcome {
        let failure = self.failure.as_deref().unwrap_or("no certificate was found");
        let tested = if self.tests > 0 { format!("; {} tests passed", self.tests) } else { String::new() };
        let obstacle = self.doubt.as_deref().or(self.undecided.as_deref()).unwrap_or(failure);
        let reason = match self.holds_to {
            Some(u32::MAX) => format!("{obstacle}; it holds for inputs that are not undef"),
            Some(depth) => {
                let undef = match self.holds_with_undef {
                    shallower if shallower >= depth || !self.options.undef_inputs => String::new(),
                    0 => " on inputs that are not undef".into(),
                    shallower => format!(" ({shallower} on inputs that are undef)"),
                };
                let why = if failure == TIMEOUT { "the solver ran out of time" } else { failure };
                let reason = format!(
                    "no counterexample in {depth} iterations of each loop{undef}{tested}; there is no proof because {why}"
                );
                return Outcome {
                    method: "unrolling".into(),
                    bound: Some(depth),
                    ..Outcome::new(Verdict::Bounded, reason)
                };
            }
            None if self.doubt.is_some() => format!("no proof, and no sure counterexample: {obstacle}{tested}"),
            None => format!("{obstacle}{tested}"),
        };
        Outcome::new(Verdict::Unknown, reason)
    }
}
