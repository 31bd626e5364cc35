//! Time, as read from a clock that the caller supplies.

use crate::Instant;
use std::sync::OnceLock;
use std::time::Duration;

/// Gives the time since some fixed moment. It must never go back.
#[derive(Clone, Copy, Debug)]
pub struct Clock(pub fn() -> Duration);

impl Clock {
    /// The clock of the operating system, or of the browser.
    pub const SYSTEM: Clock = Clock(|| {
        static START: OnceLock<Instant> = OnceLock::new();
        START.get_or_init(Instant::now).elapsed()
    });

    pub fn now(self) -> Duration {
        (self.0)()
    }

    /// The moment at which `time` from now is over.
    pub fn after(self, time: Duration) -> Deadline {
        Deadline { clock: self, end: self.now().saturating_add(time) }
    }
}

/// A moment on a [`Clock`].
#[derive(Clone, Copy, Debug)]
pub struct Deadline {
    pub clock: Clock,
    end: Duration,
}

impl Deadline {
    /// Zero once it has passed.
    pub fn left(self) -> Duration {
        self.end.saturating_sub(self.clock.now())
    }

    pub fn has_passed(self) -> bool {
        self.left().is_zero()
    }

    /// The moment at which one of `parts` equal parts of the time left is over.
    pub fn share(self, parts: u32) -> Deadline {
        self.clock.after(self.left() / parts)
    }
}
