//! Stands in for solver processes in a build without the `processes` feature.

use super::Answer;
use llrefine_clock::Deadline;
use llrefine_term::{Term, Terms};

pub fn check(solver: &str, _: &Terms, _assertions: &[Term], _deadline: Deadline) -> Answer {
    Answer::Unknown(format!("this build of llrefine cannot run the solver `{solver}`"))
}
