//! The reasons to end a run early: an interrupt, a spent budget, or the caller's own wish.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Clones share their state.
#[derive(Clone, Default)]
pub struct Stop {
    interrupted: Arc<AtomicBool>,
    requested: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StopReason {
    #[error("the run was interrupted")]
    Interrupted,
    #[error("the budget ran out")]
    Budget,
    #[error("the run stopped at an error")]
    Requested,
}

impl Stop {
    /// Stops after `budget`, or at SIGINT or SIGTERM. A second signal ends the process at once.
    pub fn on_signals(budget: Option<Duration>) -> Stop {
        let mut stop = Stop::default();
        stop.spend(budget);
        for signal in [libc::SIGINT, libc::SIGTERM] {
            // Without the handlers a signal still ends the run; only the partial report is lost.
            let _ = signal_hook::flag::register_conditional_default(signal, stop.interrupted.clone());
            let _ = signal_hook::flag::register(signal, stop.interrupted.clone());
        }
        stop
    }

    /// Stops after `budget` from now.
    pub fn spend(&mut self, budget: Option<Duration>) {
        self.deadline = budget.and_then(|budget| Instant::now().checked_add(budget));
    }

    pub fn request(&self) {
        self.requested.store(true, Ordering::Relaxed);
    }

    pub fn reason(&self) -> Option<StopReason> {
        if self.interrupted.load(Ordering::Relaxed) {
            Some(StopReason::Interrupted)
        } else if self.requested.load(Ordering::Relaxed) {
            Some(StopReason::Requested)
        } else {
            self.deadline.filter(|deadline| Instant::now() >= *deadline).map(|_| StopReason::Budget)
        }
    }
}
