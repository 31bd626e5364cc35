//! Turns what the search concluded into a verdict, with its reason.

use super::{Options, Outcome, Place, Stats, Verdict, Which, explain};
use llrefine_kernel::{Goal, Method, Theorem};
use llrefine_search::{Conclusion, Progress};
use llrefine_sem::Role;
use std::collections::BTreeMap;

pub fn outcome(goal: &Goal, conclusion: Conclusion, options: &Options) -> Outcome {
    match conclusion {
        Conclusion::Proved(proved) if proved.is_vacuous && options.fail_src_ub => {
            let reason = "Source function is always UB".into();
            Outcome { verdict: Verdict::Incorrect, reason, vacuous: true, ..correct(&proved.theorem) }
        }
        Conclusion::Proved(proved) => Outcome { vacuous: proved.is_vacuous, ..correct(&proved.theorem) },
        Conclusion::Refuted(refuted) => explain::incorrect(goal, *refuted),
        Conclusion::Unsupported(what, role, span) => {
            let place = Some(Place { side: if role == Role::Target { Which::Target } else { Which::Source }, span });
            Outcome { place, ..Outcome::new(Verdict::Unsupported, format!("Unsupported: {what}")) }
        }
        Conclusion::Undecided(progress) => undecided(goal, &progress),
    }
}

/// The only way to the verdict `correct`.
pub fn correct(theorem: &Theorem) -> Outcome {
    let reason = match theorem.method() {
        Method::Identical => "the two functions are the same",
        _ => "the target refines the source",
    };
    let assumptions = theorem.hypotheses().iter().map(ToString::to_string).collect();
    Outcome { method: theorem.method().to_string(), assumptions, ..Outcome::new(Verdict::Correct, reason) }
}

fn undecided(goal: &Goal, progress: &Progress) -> Outcome {
    let failure = progress.failure.as_deref().unwrap_or("no proof was found");
    let tested = if progress.tests > 0 { format!("; {} tests passed", progress.tests) } else { String::new() };
    let obstacle = progress.approximation.as_deref().or(progress.undecided.as_deref()).unwrap_or(failure);
    let reason = match progress.holds_to {
        _ if progress.holds_without_undef() => format!("{obstacle}; it holds for inputs that are not undef"),
        Some(depth) => {
            let undef = match progress.holds_with_undef {
                shallower if shallower >= depth || !goal.mode().undef_inputs => String::new(),
                0 => " on inputs that are not undef".into(),
                shallower => format!(" ({shallower} on inputs that are undef)"),
            };
            return Outcome {
                method: "unrolling".into(),
                bound: Some(depth),
                assumptions: goal.hypotheses_on_callees().iter().map(ToString::to_string).collect(),
                ..Outcome::new(
                    Verdict::Bounded,
                    format!("no counterexample in {depth} iterations of each loop{undef}{tested}; no proof: {failure}"),
                )
            };
        }
        None if progress.approximation.is_some() => format!("no proof, and no sure counterexample: {obstacle}{tested}"),
        None => format!("{obstacle}{tested}"),
    };
    Outcome::new(Verdict::Unknown, reason)
}

impl From<llrefine_search::Stats> for Stats {
    fn from(llrefine_search::Stats { seconds_by_stage, solver_calls, rule_hits }: llrefine_search::Stats) -> Stats {
        fn owned<T>(by_name: BTreeMap<&str, T>) -> BTreeMap<String, T> {
            by_name.into_iter().map(|(name, value)| (name.into(), value)).collect()
        }
        Stats {
            seconds_by_stage: owned(seconds_by_stage),
            solver_calls: owned(solver_calls),
            rule_hits: owned(rule_hits),
        }
    }
}
