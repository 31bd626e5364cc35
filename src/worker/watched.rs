//! Runs a lone job on a watched thread, since a fork would add half to the cost of a run on one small pair.
//!
//! A job that overruns or crashes cannot be cleaned up, only left behind. So after a failure the caller must do no more
//! than report and call `_exit`, and the job must start no process.

use super::child::cap_memory;
use super::process::crash;
use super::{Failure, Pool, STACK_SIZE};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// Each fatal signal, and the one by which its handler tells the watcher.
const RELAYS: [(libc::c_int, libc::c_int); 5] = [
    (libc::SIGABRT, libc::SIGUSR1),
    (libc::SIGSEGV, libc::SIGUSR2),
    (libc::SIGBUS, libc::SIGUSR2),
    (libc::SIGILL, libc::SIGUSR2),
    (libc::SIGFPE, libc::SIGUSR2),
];

impl Pool {
    /// As [`Pool::once`], for a process that is about to end.
    pub fn last<R: Send + 'static>(&self, work: impl FnOnce() -> R + Send + 'static) -> Result<R, Failure> {
        let cannot_start = |error| Failure::Crash(format!("could not start: {error}"));
        let fatal = Arc::new(AtomicUsize::new(0));
        for (signal, relay) in &RELAYS[..2] {
            signal_hook::flag::register_usize(*relay, fatal.clone(), *signal as usize).map_err(cannot_start)?;
        }
        handle_fatal_signals(park as *const () as libc::sighandler_t);
        let uncap = cap_memory(self.memory_mb.saturating_add(STACK_SIZE as u64 >> 20));
        let (running, ended) = mpsc::channel::<()>();
        let job = std::thread::Builder::new().stack_size(STACK_SIZE).spawn(move || {
            let _running = running;
            work()
        });
        let start = Instant::now();
        let failure = loop {
            if ended.recv_timeout(Duration::from_millis(50)) == Err(RecvTimeoutError::Disconnected) {
                break None;
            }
            match (fatal.load(Ordering::Relaxed), self.stop.reason()) {
                (0, None) if start.elapsed() < self.time => {}
                (0, None) => break Some(Failure::Timeout),
                (0, Some(reason)) => break Some(Failure::NotReached(reason)),
                (signal, _) => {
                    // Explaining allocates, so the cap goes first.
                    uncap();
                    break Some(crash(signal as libc::c_int, self.memory_mb));
                }
            }
        };
        uncap();
        if let Some(failure) = failure {
            return Err(failure);
        }
        handle_fatal_signals(libc::SIG_DFL);
        job.map_err(cannot_start)?.join().map_err(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Failure::Panic(message.unwrap_or("a panic").into())
        })
    }
}

/// Tells the watcher, and keeps the thread that crashed from going on.
extern "C" fn park(signal: libc::c_int) {
    // SAFETY: these may be called in a signal handler. The alarm ends the process if the watcher is stuck too.
    unsafe {
        libc::alarm(5);
        libc::kill(libc::getpid(), RELAYS.iter().find(|(fatal, _)| *fatal == signal).map_or(0, |(_, relay)| *relay));
        loop {
            libc::pause();
        }
    }
}

/// The handler runs on the spare stack that Rust gives each thread, so it works after a stack overflow.
fn handle_fatal_signals(handler: libc::sighandler_t) {
    // SAFETY: all zeroes is a valid action, and `handler` is `park` or the default.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        (action.sa_sigaction, action.sa_flags) = (handler, libc::SA_ONSTACK);
        for (signal, _) in RELAYS {
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }
}
