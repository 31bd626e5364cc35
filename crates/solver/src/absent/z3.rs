//! Stands in for the Z3 back end in a build without the `z3` feature.

use super::{Answer, Limits};
use llrefine_term::{Term, Terms};

pub fn check(_: &Terms, _assertions: &[Term], _universal: &[Term], _: &Limits) -> Answer {
    Answer::Unknown("this query needs Z3, and this build of llrefine does not have it".into())
}

pub fn version() -> Result<String, String> {
    Err("this build of llrefine does not have Z3".into())
}

pub fn check_by_any_tactic(terms: &Terms, assertions: &[Term], limits: &Limits, _: super::Clock) -> Answer {
    check(terms, assertions, &[], limits)
}
