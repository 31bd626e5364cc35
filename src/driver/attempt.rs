//! Decides whether a result says something about its pair, and so may be cached, or only about this run.

use crate::report::is_accident;
use crate::verify::Verdict;
use llrefine_clock::Instant;
use std::time::Duration;

/// Time limits are on the wall clock. An attempt that got less than this share of a core may have been cut short by
/// the load on the machine.
const FAIR_SHARE: f64 = 0.9;
/// Before this much time is lost, the share is noise.
const SLACK: Duration = Duration::from_millis(5);

/// One attempt to verify a pair in this process.
pub struct Attempt {
    started: Instant,
    processor_time_at_start: Duration,
}

impl Attempt {
    pub fn start() -> Attempt {
        Attempt { started: Instant::now(), processor_time_at_start: processor_time() }
    }

    /// Would another attempt with the same options give the same result?
    pub fn is_repeatable(&self, verdict: Verdict, reason: &str) -> bool {
        let worked = processor_time().saturating_sub(self.processor_time_at_start);
        let had_the_processor = worked + SLACK >= self.started.elapsed().mul_f64(FAIR_SHARE);
        match verdict {
            Verdict::Correct | Verdict::Incorrect | Verdict::Unsupported => true,
            Verdict::Bounded | Verdict::Unknown => had_the_processor && !is_accident(reason),
        }
    }
}

fn processor_time() -> Duration {
    #[cfg(unix)]
    if let Ok(time) = rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime).try_into() {
        return time;
    }
    Duration::ZERO
}
