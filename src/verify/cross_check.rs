//! A second opinion on a `correct`, from the plain encoding and another solver. The semantics are the same.

use super::{Options, Outcome, Verdict};
use std::time::Duration;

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
