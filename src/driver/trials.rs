//! Verifications of edited functions, which share one time limit.

use crate::verify::{self, Options, Outcome, Side, Verdict};
use llrefine_clock::Instant;
use std::time::Duration;

pub struct Trials {
    options: Options,
    deadline: Instant,
}

impl Trials {
    /// No one trial takes more than one of `parts` of `time`, so that a hard one leaves time for the rest.
    pub fn new(options: &Options, time: Duration, parts: u32) -> Trials {
        let options =
            Options { timeout: time / parts, dump_smt: None, certificate: None, certify: false, ..options.clone() };
        Trials { options, deadline: Instant::now() + time }
    }

    pub fn is_late(&self) -> bool {
        Instant::now() >= self.deadline
    }

    pub fn verify(&self, source: Side, target: Side) -> Outcome {
        let timeout = self.options.timeout.min(self.deadline.saturating_duration_since(Instant::now()));
        if timeout.is_zero() {
            return Outcome::new(Verdict::Unknown, "Timeout");
        }
        verify::verify(source, target, &Options { timeout, ..self.options.clone() })
    }
}
