//! Second opinions on a `correct`. The reference interpreter has a semantics of its own. The plain encoding with
//! another solver has the prover's, and checks the rewriter, the matcher and the solver.

use super::interpreter::{METHOD, test};
use super::{Habit, Options, Outcome, Side, Verdict};
use llrefine_clock::Instant;
use llrefine_oracle::Settings;
use std::time::Duration;

/// The proof stands unless the interpreter refutes it, within a quarter of the time that is left.
pub fn interpret(proved: Outcome, source: Side, target: Side, options: &Options, start: Instant) -> Outcome {
    // The interpreter has no semantics of assembly.
    if options.tgt_is_asm {
        return proved;
    }
    let is_assumed = |habit: Habit| proved.assumptions.iter().any(|it| it == habit.assumption());
    let settings = Settings {
        undef_inputs: options.undef_inputs && !is_assumed(Habit::Undef),
        poison_inputs: options.poison_inputs,
        poison_in_memory: options.poison_in_memory && !is_assumed(Habit::PoisonInMemory),
        ..Settings::default()
    };
    let limit = start.elapsed() + options.timeout.saturating_sub(start.elapsed()) / 4;
    let tested = test(source, target, settings, &|| start.elapsed() < limit);
    let Some(example) = tested.counterexample else {
        return Outcome { method: format!("{}; {METHOD}: {}", proved.method, tested.reason), ..proved };
    };
    let reason = format!(
        "the cross-check disagrees: the pair was proved by {}, but {METHOD} says: {}; `llrefine test --partial-undef` shows the run",
        proved.method, example.explanation
    );
    Outcome { stats: proved.stats, ..Outcome::new(Verdict::Unknown, reason) }
}

/// The options of the second check, which has the time that the first left.
pub fn options(first: &Options, spent: Duration) -> Options {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let is_there = |name: &str| name == "z3" || std::env::split_paths(&folders).any(|it| it.join(name).is_file());
    let solver = ["cvc5", "bitwuzla", "z3"].into_iter().find(|it| first.solver.as_deref() != Some(it) && is_there(it));
    Options {
        timeout: first.timeout.saturating_sub(spent),
        solver: solver.map(String::from),
        rewrite: false,
        always_verify: true,
        fail_src_ub: false,
        ..first.clone()
    }
}

/// The proof stands unless the second check refutes it. Its method says how far that check got.
pub fn combine(proved: Outcome, second: Outcome, options: &Options) -> Outcome {
    let solver = options.solver.as_deref().unwrap_or("the built-in solver");
    let note = match (second.verdict, second.bound) {
        (Verdict::Incorrect, _) => {
            let reason = format!(
                "the cross-check disagrees: the pair was proved by {}, but the plain query with {solver} says: {}",
                proved.method, second.reason
            );
            return Outcome { stats: proved.stats, ..Outcome::new(Verdict::Unknown, reason) };
        }
        (Verdict::Correct, _) => format!("cross-checked with {solver}"),
        (_, Some(bound)) => format!("cross-checked with {solver} for {bound} iterations"),
        _ => format!("the cross-check with {solver} did not finish: {}", second.reason),
    };
    Outcome { method: format!("{}; {note}", proved.method), ..proved }
}
