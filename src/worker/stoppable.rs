//! Reads from a pipe without outliving a stop: a writer that goes quiet cannot keep a run past its budget.

use super::{Failure, Stop};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

/// How long one wait lasts before the clock and the stop are looked at again.
pub(super) const GLANCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 100_000_000 };

pub struct Stoppable<F> {
    pub source: F,
    pub stop: Stop,
    /// A longer silence is an error of the kind `TimedOut`.
    pub patience: Duration,
}

impl<F> Stoppable<F> {
    /// An error if a wait that began at `since` should end.
    pub fn keep_waiting(&self, since: Instant) -> io::Result<()> {
        match self.stop.reason() {
            Some(reason) => Err(io::Error::other(Failure::NotReached(reason))),
            None if since.elapsed() > self.patience => Err(io::ErrorKind::TimedOut.into()),
            None => Ok(()),
        }
    }
}

impl<F: AsFd> Read for Stoppable<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let since = Instant::now();
        loop {
            self.keep_waiting(since)?;
            if poll(&mut [PollFd::new(&self.source, PollFlags::IN)], Some(&GLANCE)).is_ok_and(|ready| ready > 0) {
                return Ok(rustix::io::read(&self.source, buffer)?);
            }
        }
    }
}
