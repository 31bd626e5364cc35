//! The order in which proofs and counterexamples are sought: the cheap and likely first.

use super::{Options, Outcome, Place, Side, Stats, Verdict, Which, explain};
use crate::analysis::Nest;
use crate::check::{Aim, Depths, Pair, Proof, Prover, Session, Shown, Unrolled};
use crate::ir::Name;
use crate::search::{self, Decision, Failure, Search};
use crate::sem::{Precision, Program, Res, Role, Stop, Threads, World, is_defined};
use crate::solver::{Config, Effort, Solver, TIMEOUT};
use crate::term::Term;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::{Duration, Instant};

/// The iterations searched at first, and the most.
const FIRST_DEPTH: u32 = 2;
const LAST_DEPTH: u32 = 32;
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
    stats: Stats,
    has_loops: bool,
    /// Why there is no proof, and what stands in the way of a counterexample.
    failure: Option<String>,
    doubt: Option<String>,
    undecided: Option<String>,
    /// No input that is free of undef goes wrong within so many iterations; `u32::MAX` for any number.
    holds_to: Option<u32>,
    tests: usize,
    /// How many instructions of the target have been unrolled in all.
    executed: usize,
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
        stats: Stats::default(),
        has_loops: nests.iter().any(|nest| !nest.loops.is_empty()),
        failure: None,
        doubt: None,
        undecided: None,
        holds_to: None,
        tests: 0,
        executed: 0,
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
        if shallow && !early && self.size() < 400 {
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

    fn briefly(&mut self, depth: u32, undef: bool) -> Rung<bool> {
        self.with_share(10, |ladder| ladder.refute(depth, undef, Effort::Brief))
    }

    /// Seeks a proof, by matching, that no input free of undef goes wrong within so many iterations.
    fn match_unrolled(&mut self, coarse: Precision, depth: u32) -> Rung<bool> {
        let precision = Precision { undef_arguments: false, undef_environment: false, ..coarse };
        let mut attempt = self.start(self.pair.clone(), precision, Some(self.depths(depth, 4_000)))?;
        self.with_share(4, |ladder| ladder.pursue(&mut attempt, Effort::Brief, true))?;
        Ok(self.holds_to >= Some(depth))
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
        World::new(&self.pair.source.module.layout, precision, self.options.rewrite)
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
        crate::trace::trace!("== {stage}: {:?}, {} terms", start.elapsed(), w.t.len());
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

    fn start(&mut self, pair: Pair<'a>, precision: Precision, depths: Option<Depths>) -> Rung<Option<Attempt<'a>>> {
        if precision.strict_follower {
            self.failure = Some("induction exploits undefined behaviour".into());
            return Ok(None);
        }
        let (start, optional) = (Instant::now(), pair.source.inlined != self.pair.source.inlined);
        match Session::new(self.world(precision), pair, depths, self.prover()) {
            Ok(mut session) => {
                self.account("encode", start, &mut session.w, &mut session.prover);
                Ok(Some(Attempt { search: Search::new(session), failure: Failure::default() }))
            }
            Err(stop) => {
                let why = self.stopped(stop, Role::Leader, optional)?;
                self.failure.get_or_insert(why);
                Ok(None)
            }
        }
    }

    /// Tries and revises, with only the cheap revisions unless `deeply`.
    fn pursue(&mut self, attempt: &mut Option<Attempt<'a>>, effort: Effort, deeply: bool) -> Rung {
        let Some(Attempt { search, failure }) = attempt else { return Ok(()) };
        let (start, optional) = (Instant::now(), search.session.pair.source.inlined != self.pair.source.inlined);
        search.session.prover.deadline = self.deadline;
        let mut rounds = || -> Res<Option<Shown>> {
            for _ in 0..REVISIONS {
                match search.attempt(effort)? {
                    Ok(proof) => return Ok(Some(proof)),
                    Err(why) => *failure = why,
                }
                let revised = if deeply { search.revise_deeply(failure)? } else { search.revise()? };
                if !revised || effort == Effort::Full && failure.hard {
                    break;
                }
            }
            Ok(None)
        };
        let result = rounds();
        let session = &mut search.session;
        let (depths, covers) =
            (session.leader.depths, session.w.precision.undef_arguments == self.options.undef_inputs);
        let vacuous = covers
            && matches!(result, Ok(Some(Shown::Proof(_))))
            && search::is_vacuous(session, self.options.fail_src_ub);
        self.account(
            if session.w.precision.bytes { "prove exactly" } else { "prove" },
            start,
            &mut session.w,
            &mut session.prover,
        );
        match result {
            Ok(Some(Shown::Proof(proof))) if covers => {
                let method = if session.followed.phases.is_empty() {
                    "matching and local proofs"
                } else {
                    "induction over the loops"
                };
                return Err(self.correct(proof, method, &session.w, vacuous));
            }
            Ok(Some(Shown::Proof(_))) => self.holds_to = Some(u32::MAX),
            Ok(Some(Shown::WithinBounds)) => self.holds_to = self.holds_to.max(depths.map(|depths| depths.target)),
            Ok(None) if depths.is_some() => {}
            Ok(None) => self.failure = Some(failure.why.clone()),
            Err(stop) => {
                let why = self.stopped(stop, Role::Follower, optional)?;
                self.failure.get_or_insert(why);
                *attempt = None;
            }
        }
        Ok(())
    }

    /// Goes on with all effort, and one `n`th of the time, where the solver was the obstacle.
    fn persist(&mut self, attempt: &mut Option<Attempt<'a>>, n: u32) -> Rung {
        let Some(hard) = attempt.as_mut().filter(|it| it.failure.hard) else { return Ok(()) };
        hard.search.refresh();
        self.with_share(n, |ladder| ladder.pursue(attempt, Effort::Full, true))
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

    /// Unrolls both sides and decides what that shows. False if it was left undecided.
    fn refute(&mut self, depth: u32, undef: bool, effort: Effort) -> Rung<bool> {
        let with_undef = undef && self.options.undef_inputs;
        let precision =
            Precision { expand: true, undef_arguments: with_undef, undef_environment: with_undef, ..self.exact };
        self.unrolled(self.world(precision), self.depths(depth, 4_000), effort)
    }

    /// Looks for a counterexample with atomics, under other threads whose behaviour is known to be possible.
    fn refute_threads(&mut self) -> Rung {
        let sides = [&self.pair.source, &self.pair.target].map(|program| program.function);
        let atomics = sides
            .iter()
            .flat_map(|function| &function.blocks)
            .flat_map(|block| &block.insts)
            .any(|inst| inst.op.is_atomic());
        for threads in [Threads::Alone, Threads::Witness].into_iter().filter(|_| atomics) {
            let precision =
                Precision { expand: true, undef_arguments: false, undef_environment: false, threads, ..self.exact };
            self.unrolled(self.world(precision), self.depths(FIRST_DEPTH, 4_000), Effort::Brief)?;
        }
        Ok(())
    }

    fn unrolled(&mut self, w: World, depths: Depths, effort: Effort) -> Rung<bool> {
        let (start, mut prover, precision) = (Instant::now(), self.prover(), w.precision);
        let is_general = precision.threads == Threads::Any && w.sampler.is_none();
        let mut u = match Unrolled::encode(w, &self.whole, depths, &mut prover) {
            Ok(u) => u,
            Err(stop) => {
                let why = self.stopped(stop, Role::Follower, true)?;
                self.undecided = self.undecided.take().or(is_general.then_some(why));
                return Ok(false);
            }
        };
        u.suspect = self.suspect;
        self.executed += u.target.steps.len();
        let is_whole = u.cut == [Term::FALSE; 2];
        self.has_loops |= !is_whole;
        let aim = if !is_general {
            Aim::Convince
        } else if is_whole {
            Aim::Prove
        } else {
            Aim::Refute
        };
        let mut decision = search::decide(&mut u, &mut prover, aim, effort);
        if aim == Aim::Refute && matches!(decision, Decision::Holds) && !u.cut.contains(&Term::TRUE) {
            let beyond = search::decide(&mut u, &mut prover, Aim::Prove, Effort::Brief);
            decision = if matches!(beyond, Decision::Proved(_)) { beyond } else { decision };
        }
        let reads = |run: &crate::sem::Run| run.touches.iter().any(|touch| !touch.write) || run.events.len() > 1;
        let may_be_undef = !self.pair.source.function.param_attrs.iter().all(is_defined)
            || [&u.source, &u.target].into_iter().any(reads)
            || u.w.quiet_calls.iter().any(|calls| !calls.is_empty());
        let covers = precision.undef_arguments == self.options.undef_inputs || !may_be_undef;
        let vacuous = covers && matches!(decision, Decision::Proved(_)) && {
            let witness = search::first_witness(&mut u);
            u.is_vacuous(&mut prover, &[witness], if self.options.fail_src_ub { Effort::Full } else { Effort::Glance })
        };
        self.account(if u.w.sampler.is_some() { "test" } else { "unroll" }, start, &mut u.w, &mut prover);
        match decision {
            Decision::Refuted(refutation) => {
                return Err(Box::new(explain::incorrect(&mut u, &self.whole, *refutation)));
            }
            Decision::Proved(proof) if covers => {
                let method = if self.has_loops { "complete unrolling" } else { "one query on both functions" };
                return Err(self.correct(proof, method, &u.w, vacuous));
            }
            _ if !is_general => {}
            Decision::Proved(_) => self.holds_to = Some(u32::MAX),
            Decision::Holds => self.holds_to = self.holds_to.max(Some(depths.target)),
            Decision::Doubtful(why) => self.doubt = Some(why),
            Decision::Undecided(why) => {
                self.undecided = Some(why);
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Runs both sides on concrete inputs, for about so many instructions each.
    fn test(&mut self, seeds: std::ops::Range<u64>, steps: usize) -> Rung {
        let favourites = if seeds.is_empty() { Vec::new() } else { search::favourites(&self.whole) };
        let (mut unfinished, limit) = (0, self.executed + steps * 12);
        for seed in seeds.take_while(|_| Instant::now() < self.deadline).collect::<Vec<_>>() {
            let w = search::sampled_world(&self.whole, Precision { expand: true, ..self.exact }, seed, &favourites);
            if self.unrolled(w, Depths { source: 1, target: 1, steps }, Effort::Glance)? {
                self.tests += 1;
            } else {
                unfinished += 1;
            }
            if unfinished > 3 || self.executed > limit || Instant::now() > self.deadline {
                break;
            }
        }
        Ok(())
    }

    /// Doubles the bound while that stays easy, and in any case up to what the user asked for.
    fn deepen(&mut self, coarse: Precision) -> Rung {
        let asked = self.options.src_unroll.max(self.options.tgt_unroll);
        while let Some(reached) = self.holds_to.filter(|depth| *depth < LAST_DEPTH.max(asked)) {
            let (depth, effort) =
                if reached < asked { ((reached * 4).min(asked), Effort::Full) } else { (reached * 2, Effort::Brief) };
            let is_dear = self.size() * (depth as usize).pow(2) > 12_000 && reached >= asked;
            if is_dear {
                break;
            }
            let share = if reached < asked { 1 } else { 16 };
            if !self.with_share(share, |ladder| ladder.refute(depth, false, effort))? && reached < asked {
                self.match_unrolled(coarse, depth)?;
            }
            if self.holds_to == Some(reached) {
                break;
            }
        }
        if self.holds_to == Some(u32::MAX) && self.has_loops {
            self.refute(LAST_DEPTH.max(asked), true, Effort::Brief)?;
        }
        Ok(())
    }

    fn undecided(&self) -> Outcome {
        let failure = self.failure.as_deref().unwrap_or("no certificate was found");
        let tested = if self.tests > 0 { format!("; {} tests passed", self.tests) } else { String::new() };
        let (verdict, reason) = match (self.holds_to, &self.doubt, &self.undecided) {
            (Some(depth), ..) if depth < u32::MAX => {
                let reason = format!(
                    "no counterexample in {depth} iterations of each loop{tested}; there is no proof because {failure}"
                );
                let outcome = Outcome::new(
                    Verdict::Bounded,
                    reason.replace(&format!("because {TIMEOUT}"), "because the solver ran out of time"),
                );
                return Outcome { method: "unrolling".into(), bound: Some(depth), ..outcome };
            }
            (Some(_), Some(why), _) | (Some(_), _, Some(why)) => {
                (Verdict::Unknown, format!("{why}; it holds for inputs that are not undef"))
            }
            (_, Some(why), _) => (Verdict::Unknown, format!("no proof, and no sure counterexample: {why}{tested}")),
            (_, _, why) => (Verdict::Unknown, format!("{}{tested}", why.as_deref().unwrap_or(failure))),
        };
        Outcome::new(verdict, reason)
    }
}
