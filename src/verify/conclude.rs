//! Turns what the search concluded into a verdict, with its reason.

use super::Proof;
use super::{Options, Outcome, Place, Stats, Verdict, Which, explain};
use llrefine_kernel::{Certificate, Goal, Method, Theorem};
use llrefine_search::{Conclusion, Progress};
use llrefine_sem::Role;
use std::collections::BTreeMap;

pub fn outcome(goal: &Goal, conclusion: Conclusion, options: &Options) -> Outcome {
    match conclusion {
        Conclusion::Proved(found) => {
            let outcome = Outcome { vacuous: found.is_vacuous, ..proved(&found.theorem, found.certificate, options) };
            if outcome.vacuous && options.fail_src_ub {
                return Outcome {
                    verdict: Verdict::Incorrect,
                    reason: "Source function is always UB".into(),
                    ..outcome
                };
            }
            outcome
        }
        Conclusion::Refuted(refuted) => explain::incorrect(goal, *refuted),
        Conclusion::Unsupported(what, role, span) => {
            let place = Some(Place { side: if role == Role::Target { Which::Target } else { Which::Source }, span });
            Outcome { place, ..Outcome::new(Verdict::Unsupported, format!("Unsupported: {what}")) }
        }
        Conclusion::Undecided(progress) => undecided(goal, &progress),
    }
}

/// `correct`, with its proof if that is wanted.
pub fn proved(theorem: &Theorem, steps: Option<Certificate>, options: &Options) -> Outcome {
    let proof = steps.filter(|_| options.wants_proofs()).map(|steps| Proof::new(theorem, steps, options));
    Outcome { proofs: Vec::from_iter(proof), ..correct(theorem) }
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
