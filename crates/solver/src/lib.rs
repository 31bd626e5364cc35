//! Decides whether conditions on terms can all hold: by built-in methods, by Z3, or by a solver process.
//!
//! `Unsat` is trusted; every `Sat` model of [`Solver::check`] has been checked by evaluation; whatever goes wrong is
//! `Unknown`, with the reason. It must not know of LLVM, or of what a query is for.
//!
//! It reads the clock only through the [`Budget`] of a query. Without its default features it needs no Z3, does no IO
//! and starts no process. Only the loader of the Z3 library has `unsafe` code.

#![cfg_attr(lazy_z3, deny(unsafe_code))]
#![cfg_attr(not(lazy_z3), forbid(unsafe_code))]

mod blast;
mod cnf;
#[cfg_attr(not(feature = "processes"), path = "absent/dump.rs")]
mod dump;
#[cfg_attr(not(feature = "processes"), path = "absent/external.rs")]
mod external;
mod gates;
mod laws;
mod lift;
mod linear;
mod local;
mod model;
mod origin;
mod preprocess;
mod sat;
mod schedule;
mod softfloat;
mod split;
#[cfg(test)]
mod tests;
#[cfg_attr(not(feature = "z3"), path = "absent/z3.rs")]
mod z3;

use llrefine_clock::Deadline;
use llrefine_term::{Claim, Model, Term, Terms, smtlib};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

pub use llrefine_clock::Clock;
pub use z3::version as z3_version;

/// The reason given when time or a deterministic limit runs out.
pub const TIMEOUT: &str = "Timeout";

/// A glance does not even read a query of more terms than this.
const GLANCE_TERMS: usize = 10_000;

/// Z3's resource units in a brief effort.
const BRIEF_RESOURCES: u64 = 300_000;

#[derive(Clone, Debug, Default)]
pub struct Config {
    /// `z3` for the Z3 library alone; `cvc5`, `bitwuzla`, `z3-bin` or a command for a solver process.
    pub backend: Option<String>,
    /// A folder to write each query into.
    pub dump: Option<PathBuf>,
    /// A deterministic limit on each query, in steps of each built-in method and in Z3's resource units.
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
    /// Measures `time`.
    pub clock: Clock,
}

impl Budget {
    fn deadline(self) -> Deadline {
        const A_YEAR: Duration = Duration::from_secs(365 * 24 * 60 * 60);
        self.clock.after(self.time.min(A_YEAR))
    }
}

#[derive(Clone, Debug)]
pub enum Answer {
    Unsat,
    Sat(Model),
    Unknown(String),
}

/// What one query of Z3 may spend.
#[cfg_attr(not(feature = "z3"), expect(dead_code))]
struct Limits {
    deadline: Deadline,
    /// In Z3's own deterministic units.
    resources: Option<u64>,
    memory_mb: Option<u64>,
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
        let mut answer = terms.without_journal(|t| self.dispatch(t, assertions, budget.effort, budget.deadline()));
        if let Answer::Sat(model) = &mut answer
            && !model::satisfies(terms, model, assertions)
        {
            return Answer::Unknown("the solver's model does not satisfy the query".into());
        }
        noted(answer, terms, assertions, &[])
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
        let answer = z3::check(terms, &[assertion], universal, &self.z3_limits(budget.effort, budget.deadline()));
        noted(answer, terms, &[assertion], universal)
    }

    /// Has Z3 decide again a query that is expected to be unsatisfiable, by whichever of its tactics can.
    pub fn confirm(&mut self, terms: &Terms, assertions: &[Term], budget: Budget) -> Answer {
        self.count("z3");
        let limits = Limits { resources: None, ..self.z3_limits(budget.effort, budget.deadline()) };
        z3::check_by_any_tactic(terms, assertions, &limits, budget.clock)
    }

    /// How many queries each back end has been given, since this was last asked.
    pub fn take_calls(&mut self) -> BTreeMap<&'static str, u64> {
        std::mem::take(&mut self.calls)
    }

    fn dispatch(&mut self, terms: &mut Terms, assertions: &[Term], effort: Effort, deadline: Deadline) -> Answer {
        if let Some(command) = self.config.backend.clone().filter(|name| name != "z3") {
            self.count("external");
            return external::check(&command, terms, assertions, deadline);
        }
        if self.config.backend.is_some() {
            self.count("z3");
            return z3::check(terms, assertions, &[], &self.z3_limits(effort, deadline));
        }
        self.count("built-in");
        if effort == Effort::Glance && preprocess::is_larger_than(terms, assertions, GLANCE_TERMS) {
            return Answer::Unknown(TIMEOUT.into());
        }
        let facts = preprocess::simplify(terms, assertions);
        if facts.contains(&Term::FALSE) {
            return Answer::Unsat;
        }
        self.decide(terms, &facts, effort, deadline).unwrap_or_else(|| Answer::Unknown(TIMEOUT.into()))
    }

    fn z3_limits(&self, effort: Effort, deadline: Deadline) -> Limits {
        let for_effort = match effort {
            Effort::Glance => Some(BRIEF_RESOURCES / 10),
            Effort::Brief => Some(BRIEF_RESOURCES),
            Effort::Full => None,
        };
        let resources = for_effort.into_iter().chain(self.config.resource_limit).min();
        Limits { deadline, resources, memory_mb: self.config.memory_mb }
    }

    fn dump(&self, script: impl FnOnce() -> String) -> Result<(), String> {
        let Some(folder) = &self.config.dump else { return Ok(()) };
        dump::write(folder, &script()).map_err(|error| format!("cannot write a query to {}: {error}", folder.display()))
    }

    fn count(&mut self, backend: &'static str) {
        *self.calls.entry(backend).or_default() += 1;
    }
}

/// `Unsat` is believed, so it goes into the arena's journal.
fn noted(answer: Answer, terms: &Terms, assertions: &[Term], universal: &[Term]) -> Answer {
    if matches!(answer, Answer::Unsat) {
        terms.note(|| Claim::Unsat { assertions: assertions.to_vec(), universal: universal.to_vec() });
    }
    answer
}
