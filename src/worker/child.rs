//! A worker's own life. The kernel enforces its caps, so they hold whatever the job does.

use super::Pool;
use super::process::{read_message, write_message};
use rustix::process::{Pid, Resource, Rlimit, Signal, getpid, getppid, getrlimit, kill_process, setrlimit};
use serde::{Serialize, de::DeserializeOwned};
use std::os::unix::net::UnixStream;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// Answers jobs until the socket closes. A panic is answered with its message.
pub fn serve<J: DeserializeOwned, R: Serialize>(mut socket: UnixStream, pool: &Pool, work: &impl Fn(J) -> R) {
    let _ = cap_memory(pool.memory_mb);
    let last_panic = Arc::new(Mutex::new(String::new()));
    let record = last_panic.clone();
    panic::set_hook(Box::new(move |info| {
        if let Ok(mut message) = record.lock() {
            *message = info.to_string().replace('\n', " ");
        }
    }));
    while let Some((job, time)) = read_message(&mut socket).ok().and_then(|bytes| postcard::from_bytes(&bytes).ok()) {
        set_timer(Duration::max(time, Duration::from_millis(1)));
        let answer = panic::catch_unwind(AssertUnwindSafe(|| work(job)))
            .map_err(|_| last_panic.lock().map(|message| message.clone()).unwrap_or_default());
        set_timer(Duration::ZERO);
        if !serde_json::to_vec(&answer).is_ok_and(|bytes| write_message(&mut socket, &bytes).is_ok()) {
            return;
        }
    }
}

/// Starts a process group that ends, solvers and all, when the parent does.
pub fn detach(parent: Pid) {
    extern "C" fn kill_group(_: libc::c_int) {
        // SAFETY: `kill` may be called in a signal handler.
        unsafe { libc::kill(0, libc::SIGKILL) };
    }
    // SAFETY: plain system calls. The handler is installed only once the group is our own.
    unsafe {
        if libc::setpgid(0, 0) != 0 {
            libc::_exit(1);
        }
        libc::signal(libc::SIGTERM, kill_group as *const () as libc::sighandler_t);
        libc::signal(libc::SIGALRM, libc::SIG_DFL);
        libc::signal(libc::SIGTTOU, libc::SIG_IGN);
    }
    die_with_parent(parent, Signal::TERM);
}

/// Asks for `signal` when `parent` ends. Safe to call between `fork` and `exec`.
pub fn die_with_parent(parent: Pid, signal: Signal) {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_parent_process_death_signal(Some(signal));
    if getppid() != Some(parent) {
        let _ = kill_process(getpid(), signal);
    }
}

/// SIGALRM ends the process after `time`. Zero disarms the timer.
fn set_timer(time: Duration) {
    let timer = libc::itimerval {
        it_interval: libc::timeval { tv_sec: 0, tv_usec: 0 },
        it_value: libc::timeval { tv_sec: time.as_secs().min(99_999_999) as _, tv_usec: time.subsec_micros() as _ },
    };
    // SAFETY: `timer` is valid for the call.
    unsafe { libc::setitimer(libc::ITIMER_REAL, &timer, std::ptr::null_mut()) };
}

/// Allows `megabytes` beyond what the process has now, and no core file. Gives what lifts the cap again.
pub fn cap_memory(megabytes: u64) -> impl Fn() {
    let statm = std::fs::read_to_string("/proc/self/statm").unwrap_or_default();
    let pages: u64 = statm.split(' ').nth(5).and_then(|pages| pages.parse().ok()).unwrap_or(0);
    let old = getrlimit(Resource::Data);
    let bytes = (pages * rustix::param::page_size() as u64).saturating_add(megabytes.saturating_mul(1 << 20));
    let _ = setrlimit(Resource::Data, Rlimit { current: Some(bytes.min(old.current.unwrap_or(u64::MAX))), ..old });
    let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
    move || _ = setrlimit(Resource::Data, old)
}
