//! A worker as its parent sees it, and the messages between the two: a length, then a job in binary or an answer in JSON.
//! A job may hold a module, which JSON is slow to quote. An answer has the fields of the report, which only JSON can hold.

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
    /// For the job that it has.
    time: Duration,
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
                    Ok(Worker { pid, socket, busy_since: Instant::now(), time: Duration::ZERO })
                }
            }
        }
    }

    pub fn send(&mut self, job: &impl Serialize, time: Duration) -> io::Result<()> {
        (self.busy_since, self.time) = (Instant::now(), time);
        write_message(&mut self.socket, &postcard::to_allocvec(&(job, time)).map_err(io::Error::other)?)
    }

    /// A worker's own timer ends it on time. This catches one that was suspended, or whose timer was tampered with.
    pub fn overdue(&self) -> bool {
        self.busy_since.elapsed() > self.time.saturating_add(Duration::from_secs(1))
    }

    pub fn receive<R: DeserializeOwned>(&mut self, memory_mb: u64) -> Result<R, Failure> {
        match read_message(&mut self.socket).and_then(|bytes| Ok(serde_json::from_slice::<Result<R, String>>(&bytes)?))
        {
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

pub fn write_message(socket: &mut UnixStream, message: &[u8]) -> io::Result<()> {
    socket.write_all(&[&(message.len() as u64).to_le_bytes(), message].concat())
}

pub fn read_message(socket: &mut UnixStream) -> io::Result<Vec<u8>> {
    let mut len = [0; 8];
    socket.read_exact(&mut len)?;
    let mut bytes = vec![0; u64::from_le_bytes(len) as usize];
    socket.read_exact(&mut bytes)?;
    Ok(bytes)
}
