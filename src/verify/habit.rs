//! LLVM's habits: changes that it knowingly makes, and that are wrong only for one class of inputs.
//!
//! They are miscompiles, but `--allow` lets a class through. The pair is then decided again without those inputs, so that
//! a harmless counterexample cannot hide a harmful one.

use super::{Options, Outcome, Verdict};
use llrefine_clock::Instant;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// The most time that goes into looking for a counterexample that needs less, where the verdict cannot change.
const PATIENCE: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Habit {
    /// Wrong only when an argument, memory or the result of a call is undef
    Undef,
    /// Wrong only when memory holds poison that the function did not put there
    PoisonInMemory,
}

impl Habit {
    pub const ALL: [Habit; 2] = [Habit::Undef, Habit::PoisonInMemory];

    /// What a result assumes when this class was let through.
    pub fn assumption(self) -> &'static str {
        match self {
            Habit::Undef => "--allow undef: no argument, byte of memory or result of a call is undef",
            Habit::PoisonInMemory => {
                "--allow poison-in-memory: neither the caller nor a callee leaves poison in memory"
            }
        }
    }
}

fn needs(outcome: &Outcome) -> Vec<Habit> {
    outcome.counterexample.as_ref().map_or(Vec::new(), |example| example.needs.clone())
}

/// Decides a pair, letting through what `options` allows, with a counterexample that needs as little as may be.
/// Gives too the classes of input that the outcome leaves out.
pub fn decide(options: &Options, decide: impl Fn(&Options) -> Outcome) -> (Outcome, Vec<Habit>) {
    let start = Instant::now();
    let without = |habits: &[Habit], most: Duration| {
        decide(&Options {
            timeout: options.timeout.saturating_sub(start.elapsed()).min(most),
            ..options.without(habits)
        })
    };
    let mut outcome = without(&[], options.timeout);
    let mut excluded: Vec<Habit> = Vec::new();
    loop {
        let is_open = matches!(outcome.verdict, Verdict::Unknown | Verdict::Bounded);
        let mut more = if is_open { options.allow.clone() } else { needs(&outcome) };
        more.retain(|habit| !excluded.contains(habit));
        let is_allowed = more.iter().any(|habit| options.allow.contains(habit));
        more.retain(|habit| !is_allowed || options.allow.contains(habit));
        // Inputs without undef have been tried first already.
        if more.is_empty() || !is_allowed && more == [Habit::Undef] {
            return (outcome, excluded);
        }
        excluded.extend(more);
        let mut again = without(&excluded, if is_allowed { options.timeout } else { PATIENCE });
        if !is_allowed && needs(&again).len() >= needs(&outcome).len() {
            return (outcome, excluded);
        }
        if again.verdict != Verdict::Incorrect {
            let is_no_better = outcome.verdict == Verdict::Bounded && again.verdict != Verdict::Correct;
            if is_no_better || !excluded.iter().all(|habit| options.allow.contains(habit)) {
                return (outcome, excluded);
            }
            again.assumptions.extend(excluded.iter().map(|habit| habit.assumption().to_owned()));
        }
        outcome = again;
    }
}
