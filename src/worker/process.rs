//! A worker as its parent sees it, and the messages between the two: a length, then JSON.

use super::Failure;
use super::stoppable::GLANCE;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, WaitOptions, WaitStatus, getpid, kill_process_group, setpgid, waitpid};
use serde::{Serialize, de::DeserializeOwned};
use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

/// Leads a process group, which is killed when this is dropped.
pub struct Worker {
    /// `None` once reaped.
    pid: Option<Pid>,
    socket: UnixStream,
    busy_since: Instant,
}

impl Worker {
    pub fn fork(serve: impl FnOnce(UnixStream)) -> io::Result<Worker> {
        let (socket, childs_socket) = UnixStream::pair()?;
        let parent = getpid();
        // SAFETY: the caller has one thread, so the child may run any code. It never returns into the caller's frames.
        unsafe {
            match libc::fork() {
                -1 => Err(io::Error::last_os_error()),
                0 => {
                    drop(socket);
                    super::child::detach(parent);
                    let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| serve(childs_socket)));
                    libc::_exit(0)
                }
                pid => {
                    let pid = Pid::from_raw(pid);
                    let _ = setpgid(pid, pid);
                    Ok(Worker { pid, socket, busy_since: Instant::now() })
                }
            }
        }
    }

    pub fn send(&mut self, job: &impl Serialize) -> io::Result<()> {
        self.busy_since = Instant::now();
        write_message(&mut self.socket, job)
    }

    /// A worker's own timer ends it on time. This catches one that was suspended, or whose timer was tampered with.
    pub fn overdue(&self, limit: Duration) -> bool {
        self.busy_since.elapsed() > limit.saturating_add(Duration::from_secs(1))
    }

    pub fn receive<R: DeserializeOwned>(&mut self, memory_mb: u64) -> Result<R, Failure> {
        match read_message::<Result<R, String>>(&mut self.socket) {
            Ok(answer) => answer.map_err(Failure::Panic),
            Err(_) => Err(explain(self.reap(), memory_mb)),
        }
    }

    /// Kills the group and gives the wait status. A worker that is already dying keeps its own cause of death.
    fn reap(&mut self) -> Option<WaitStatus> {
        // The child is not yet reaped, so neither its number nor its group's has been reused.
        let pid = self.pid.take()?;
        let _ = kill_process_group(pid, Signal::KILL);
        Some(rustix::io::retry_on_intr(|| waitpid(Some(pid), WaitOptions::empty())).ok()??.1)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.reap();
    }
}

fn explain(status: Option<WaitStatus>, memory_mb: u64) -> Failure {
    match status.and_then(WaitStatus::terminating_signal) {
        Some(signal) => crash(signal, memory_mb),
        None => Failure::Crash(format!("exited with status {}", status.and_then(WaitStatus::exit_status).unwrap_or(0))),
    }
}

pub fn crash(signal: libc::c_int, memory_mb: u64) -> Failure {
    Failure::Crash(match signal {
        libc::SIGALRM => return Failure::Timeout,
        libc::SIGABRT => format!("aborted, most likely at the memory cap of {memory_mb} MiB"),
        libc::SIGKILL => "was killed".into(),
        libc::SIGSEGV | libc::SIGBUS => "crashed on a bad address or a stack overflow".into(),
        signal => format!("died of signal {signal}"),
    })
}

/// A worker with an answer, or a dead one. Waiting is brief, so that the caller can look at the clock.
pub fn first_ready<'a>(workers: impl Iterator<Item = &'a Worker>, wait: bool) -> Option<usize> {
    let mut sockets: Vec<_> = workers.map(|worker| PollFd::new(&worker.socket, PollFlags::IN)).collect();
    let _ = poll(&mut sockets, Some(&if wait { GLANCE } else { Timespec::default() }));
    sockets.iter().position(|socket| !socket.revents().is_empty())
}

pub fn write_message(socket: &mut UnixStream, message: &impl Serialize) -> io::Result<()> {
    let mut bytes = vec![0; 8];
    serde_json::to_writer(&mut bytes, message)?;
    let len = bytes.len() as u64 - 8;
    bytes[..8].copy_from_slice(&len.to_le_bytes());
    socket.write_all(&bytes)
}

pub fn read_message<T: DeserializeOwned>(socket: &mut UnixStream) -> io::Result<T> {
    let mut len = [0; 8];
    socket.read_exact(&mut len)?;
    let mut bytes = vec![0; u64::from_le_bytes(len) as usize];
    socket.read_exact(&mut bytes)?;
    Ok(serde_json::from_slice(&bytes)?)
}
