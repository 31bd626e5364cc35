//! Verifications of edited functions, which share one time limit.

use crate::verify::{self, Options, Outcome, Side, Verdict};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

pub struct Trials {
    options: Options,
    deadline: Instant,
}

impl Trials {
    /// No one trial takes more than half of `time`, so that a hard one leaves time for the rest.
    pub fn new(options: &Options, time: Duration) -> Trials {
        let options = Options { timeout: time / 2, dump_smt: None, ..options.clone() };
        Trials { options, deadline: Instant::now() + time }
    }

    /// A panic costs only this trial, and not the verdict that it was to explain.
    pub fn verify(&self, source: Side, target: Side) -> Outcome {
        let timeout = self.options.timeout.min(self.deadline.saturating_duration_since(Instant::now()));
        if timeout.is_zero() {
            return Outcome::new(Verdict::Unknown, "Timeout");
        }
        let options = Options { timeout, ..self.options.clone() };
        catch_unwind(AssertUnwindSafe(|| verify::verify(source, target, &options)))
            .unwrap_or_else(|_| Outcome::new(Verdict::Unknown, "internal error, please report it"))
    }
}
