//! Decides whether conditions on terms can all hold. Knows nothing of LLVM.
//!
//! Invariants: `Unsat` is trusted; every `Sat` model of [`Solver::check`] has been checked by evaluation; whatever goes
//! wrong is `Unknown`, with the reason.

mod blast;
mod cnf;
mod dump;
mod external;
mod gates;
mod linear;
mod model;
mod preprocess;
mod sat;
mod softfloat;
#[cfg(test)]
mod tests;
mod z3;

use crate::term::{Model, Term, Terms, smtlib};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// The reason given when time or a deterministic limit runs out.
pub const TIMEOUT: &str = "Timeout";

/// Z3's resource units in a brief effort.
const BRIEF_RESOURCES: u64 = 300_000;

/// The limits of the built-in methods at one effort. Work is in steps of some ten nanoseconds.
struct Stage {
    effort: Effort,
    linear: u64,
    blast: u64,
    gates: usize,
}

const STAGES: [Stage; 3] = [
    Stage { effort: Effort::Glance, linear: 60_000, blast: 100_000, gates: 30_000 },
    Stage { effort: Effort::Brief, linear: 2_000_000, blast: 3_000_000, gates: 400_000 },
    Stage { effort: Effort::Full, linear: 200_000_000, blast: u64::MAX, gates: 4_000_000 },
];

#[derive(Clone, Debug, Default)]
pub struct Config {
    /// `z3` for the Z3 library alone; `cvc5`, `bitwuzla`, `z3-bin` or a command for a solver process.
    pub backend: Option<String>,
    /// A folder to write each query into.
    pub dump: Option<PathBuf>,
    /// A deterministic limit on each query, in Z3's resource units.
    pub resource_limit: Option<u64>,
    pub memory_mb: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// About a millisecond of work, counted deterministically. Never starts Z3 unless it was asked for by name.
    Glance,
    /// Some 50 ms of work, counted deterministically.
    Brief,
    Full,
}

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub time: Duration,
    pub effort: Effort,
}

impl Budget {
    fn deadline(self) -> Instant {
        const A_YEAR: Duration = Duration::from_secs(365 * 24 * 60 * 60);
        Instant::now() + self.time.min(A_YEAR)
    }
}

#[derive(Clone, Debug)]
pub enum Answer {
    Unsat,
    Sat(Model),
    Unknown(String),
}

pub struct Solver {
    config: Config,
    calls: BTreeMap<&'static str, u64>,
}

impl Solver {
    /// Costs nothing: no library is loaded and no process started until a query needs it.
    pub fn new(config: Config) -> Solver {
        Solver { config, calls: BTreeMap::new() }
    }

    /// Can all the assertions hold at once?
    pub fn check(&mut self, terms: &mut Terms, assertions: &[Term], budget: Budget) -> Answer {
        if assertions.contains(&Term::FALSE) {
            return Answer::Unsat;
        }
        if let Err(why) = self.dump(|| smtlib::script(terms, assertions)) {
            return Answer::Unknown(why);
        }
        let mut answer = self.dispatch(terms, assertions, budget.effort, budget.deadline());
        if let Answer::Sat(model) = &mut answer
            && !model::satisfies(terms, model, assertions)
        {
            return Answer::Unknown("the solver's model does not satisfy the query".into());
        }
        answer
    }

    /// Is there a value of everything else for which the assertion holds for all values of the `universal` variables?
    ///
    /// The model is not checked, and leaves out applications whose arguments depend on those variables.
    pub fn check_forall(&mut self, terms: &mut Terms, assertion: Term, universal: &[Term], budget: Budget) -> Answer {
        if universal.is_empty() || terms.as_const(assertion).is_some() {
            return self.check(terms, &[assertion], budget);
        }
        if let Err(why) = self.dump(|| smtlib::for_z3(terms, &[assertion], universal).text + "(check-sat)\n") {
            return Answer::Unknown(why);
        }
        self.count("z3-forall");
        z3::check(terms, &[assertion], universal, &self.z3_limits(budget.effort, budget.deadline()))
    }

    /// How many queries each back end has been given.
    pub fn calls(&self) -> impl Iterator<Item = (&'static str, u64)> {
        self.calls.iter().map(|(&backend, &count)| (backend, count))
    }

    fn dispatch(&mut self, terms: &mut Terms, assertions: &[Term], effort: Effort, deadline: Instant) -> Answer {
        if let Some(command) = self.config.backend.clone().filter(|name| name != "z3") {
            self.count("external");
            return external::check(&command, terms, assertions, deadline);
        }
        if self.config.backend.is_some() {
            self.count("z3");
            return z3::check(terms, assertions, &[], &self.z3_limits(effort, deadline));
        }
        self.count("built-in");
        let facts = preprocess::simplify(terms, assertions);
        if facts.contains(&Term::FALSE) {
            return Answer::Unsat;
        }
        self.escalate(terms, &facts, effort, deadline).unwrap_or_else(|| Answer::Unknown(TIMEOUT.into()))
    }

    /// Gives each method a little work, then more, since which of them suits a query cannot be told beforehand.
    fn escalate(&mut self, terms: &mut Terms, facts: &[Term], effort: Effort, deadline: Instant) -> Option<Answer> {
        let mut linear_may_help = true;
        for stage in STAGES.iter().take_while(|stage| stage.effort <= effort && Instant::now() < deadline) {
            let share = |parts: u32| Instant::now() + deadline.saturating_duration_since(Instant::now()) / parts;
            let capped = |work: u64| work.min(self.config.resource_limit.unwrap_or(u64::MAX));
            let parts = if stage.effort == Effort::Full { 2 } else { 1 };
            if linear_may_help {
                let mut work = capped(stage.linear);
                if let Some(answer) = linear::check(terms, facts, &mut work, share(parts * parts)) {
                    return Some(answer);
                }
                linear_may_help = work < capped(stage.linear) / 2;
            }
            let limits = blast::Limits { gates: stage.gates, work: capped(stage.blast), deadline: share(parts) };
            if let Some(answer) = blast::check(terms, facts, limits) {
                return Some(answer);
            }
            if effort == Effort::Full && stage.effort > Effort::Glance && Instant::now() < deadline {
                self.count("z3");
                match z3::check(terms, facts, &[], &self.z3_limits(stage.effort, deadline)) {
                    Answer::Unknown(_) if stage.effort < Effort::Full => {}
                    answer => return Some(answer),
                }
            }
        }
        None
    }

    fn z3_limits(&self, effort: Effort, deadline: Instant) -> z3::Limits {
        let for_effort = match effort {
            Effort::Glance => Some(BRIEF_RESOURCES / 10),
            Effort::Brief => Some(BRIEF_RESOURCES),
            Effort::Full => None,
        };
        let resources = for_effort.into_iter().chain(self.config.resource_limit).min();
        z3::Limits { deadline, resources, memory_mb: self.config.memory_mb }
    }

    fn dump(&self, script: impl FnOnce() -> String) -> Result<(), String> {
        let Some(folder) = &self.config.dump else { return Ok(()) };
        dump::write(folder, &script()).map_err(|error| format!("cannot write a query to {}: {error}", folder.display()))
    }

    fn count(&mut self, backend: &'static str) {
        *self.calls.entry(backend).or_default() += 1;
    }
}
