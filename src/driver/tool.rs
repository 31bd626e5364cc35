//! Finds and runs LLVM's programs, never through a shell. One that crashes or hangs is reported as that.

use crate::report::Problem;
use crate::worker::{Stop, die_with_parent};
use std::ffi::OsStr;
use std::io::{self, Read, Seek, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

/// The most that [`Tool::run`] takes from a program, in bytes.
const MAX_OUTPUT: u64 = 1 << 30;

#[derive(Clone)]
pub struct Tool {
    pub path: PathBuf,
    /// How long it may stay silent before it counts as hung.
    pub patience: Duration,
    pub stop: Stop,
    /// Where it runs, if not here.
    pub folder: Option<PathBuf>,
}

/// A program whose output is being read. Dropping this kills it, and all that it started.
pub struct Running {
    tool: Tool,
    child: Child,
    output: io::PipeReader,
    reaped: bool,
}

impl Tool {
    /// `given`, or else the newest of `name` and `name-VERSION` on PATH.
    pub fn find(name: &str, given: Option<&Path>) -> Result<Tool, Problem> {
        let path = given.map(Path::to_path_buf).or_else(|| newest(name));
        let path = path.ok_or_else(|| Problem::new(format!("there is no `{name}` or `{name}-VERSION` on PATH")))?;
        Ok(Tool::at(path))
    }

    fn at(path: PathBuf) -> Tool {
        Tool { path, patience: Duration::from_secs(60), stop: Stop::default(), folder: None }
    }

    /// The major version of the LLVM that it is part of.
    pub fn version(&self) -> Option<u32> {
        let text = String::from_utf8(self.run(&["--version"], b"").ok()?).ok()?;
        text.split_once("version ")?.1.split('.').next()?.parse().ok()
    }

    /// What `opt` makes of `ir`, as text.
    pub fn optimize(&self, arguments: &[impl AsRef<OsStr>], ir: &str) -> Result<String, Problem> {
        let arguments: Vec<_> = arguments.iter().map(AsRef::as_ref).chain([OsStr::new("-S")]).collect();
        self.run(&arguments, ir.as_bytes()).map(|output| String::from_utf8_lossy(&output).into_owned())
    }

    /// Its standard output. A failure quotes its standard error.
    pub fn run(&self, arguments: &[impl AsRef<OsStr>], input: &[u8]) -> Result<Vec<u8>, Problem> {
        let mut errors = tempfile::tempfile().map_err(|error| self.cannot_run(error))?;
        let mut running = self.start(arguments, input, |command, pipe| {
            command.stdout(pipe).stderr(errors.try_clone()?);
            Ok(())
        })?;
        let mut output = Vec::new();
        running.by_ref().take(MAX_OUTPUT).read_to_end(&mut output).map_err(Problem::new)?;
        if output.len() as u64 == MAX_OUTPUT {
            return Err(Problem::new(format!("{} printed more than the limit of 1 GiB", self.path.display())));
        }
        running.finish().map(|()| output).map_err(|problem| {
            let mut said = Vec::new();
            let _ = errors.rewind().and_then(|()| errors.take(4096).read_to_end(&mut said));
            let said: String = String::from_utf8_lossy(&said).lines().take(8).flat_map(|line| ["\n", line]).collect();
            Problem::new(problem.message + &said)
        })
    }

    /// Did it end in good order, with an error of its own, and not by crashing or hanging?
    pub fn merely_refused(failure: &Problem) -> bool {
        failure.message.lines().next().is_some_and(|line| line.ends_with(" failed with status 1"))
    }

    /// Starts it, to read its standard error as it comes.
    pub fn log(&self, arguments: &[impl AsRef<OsStr>], input: &[u8]) -> Result<Running, Problem> {
        self.start(arguments, input, |command, pipe| {
            command.stdout(Stdio::null()).stderr(pipe);
            Ok(())
        })
    }

    fn start(
        &self,
        arguments: &[impl AsRef<OsStr>],
        input: &[u8],
        connect: impl FnOnce(&mut Command, io::PipeWriter) -> io::Result<()>,
    ) -> Result<Running, Problem> {
        let start = || {
            let mut stdin = tempfile::tempfile()?;
            stdin.write_all(input)?;
            stdin.rewind()?;
            let (output, pipe) = io::pipe()?;
            let is_path = self.path.components().count() > 1;
            let mut command = Command::new(if is_path { std::path::absolute(&self.path)? } else { self.path.clone() });
            if let Some(folder) = &self.folder {
                command.current_dir(folder);
            }
            command.args(arguments).stdin(stdin).process_group(0).env("LLVM_DISABLE_SYMBOLIZATION", "1");
            connect(&mut command, pipe)?;
            let parent = std::process::id();
            let before_exec = move || {
                die_with_parent(parent, libc::SIGKILL);
                Ok(())
            };
            // SAFETY: the closure makes only system calls that are safe between `fork` and `exec`.
            let child = unsafe { command.pre_exec(before_exec) }.spawn()?;
            Ok(Running { tool: self.clone(), child, output, reaped: false })
        };
        start().map_err(|error| self.cannot_run(error))
    }

    fn cannot_run(&self, error: io::Error) -> Problem {
        Problem::new(format!("cannot run {}: {error}", self.path.display()))
    }

    /// An error if waiting, begun at `since`, should end.
    fn keep_waiting(&self, since: Instant) -> io::Result<()> {
        if let Some(reason) = self.stop.reason() {
            return Err(io::Error::other(format!("not reached: {reason}")));
        }
        if since.elapsed() > self.patience {
            return Err(io::Error::other(format!("{} hung: no output for {:?}", self.path.display(), self.patience)));
        }
        Ok(())
    }
}

impl Running {
    /// Makes the program wait when it is this many bytes ahead of the reader, where the system allows it.
    pub fn set_lead(&self, bytes: usize) {
        #[cfg(target_os = "linux")]
        // SAFETY: the descriptor is open. If the call fails, the pipe keeps its size.
        unsafe {
            libc::fcntl(self.output.as_raw_fd(), libc::F_SETPIPE_SZ, bytes as libc::c_int)
        };
    }

    /// Waits for the end, once all output is read.
    pub fn finish(&mut self) -> Result<(), Problem> {
        let since = Instant::now();
        let status = loop {
            if let Some(status) = self.child.try_wait().map_err(Problem::new)? {
                break status;
            }
            self.tool.keep_waiting(since).map_err(Problem::new)?;
            std::thread::sleep(Duration::from_micros(200).max(since.elapsed() / 8));
        };
        self.reaped = true;
        let name = self.tool.path.display();
        match (status.code(), status.signal()) {
            (Some(0), _) => Ok(()),
            (Some(code), _) => Err(Problem::new(format!("{name} failed with status {code}"))),
            (None, signal) => Err(Problem::new(format!("{name} crashed with signal {}", signal.unwrap_or(0)))),
        }
    }
}

impl Read for Running {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let since = Instant::now();
        let mut pipe = libc::pollfd { fd: self.output.as_raw_fd(), events: libc::POLLIN, revents: 0 };
        loop {
            self.tool.keep_waiting(since)?;
            // SAFETY: `pipe` is one valid entry.
            if unsafe { libc::poll(&mut pipe, 1, 100) } > 0 {
                return self.output.read(buffer);
            }
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if !self.reaped {
            // SAFETY: the child is not reaped, so its group's number is still its own.
            unsafe { libc::kill(-(self.child.id() as libc::pid_t), libc::SIGKILL) };
            let _ = self.child.wait();
        }
    }
}

/// Of equal versions, the plain name wins, and then the first on PATH.
fn newest(name: &str) -> Option<PathBuf> {
    let folders: Vec<_> = std::env::split_paths(&std::env::var_os("PATH")?).collect();
    let plain = folders.iter().map(|folder| folder.join(name)).find(|path| path.is_file());
    let entries = folders.iter().rev().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
    let numbered = entries.filter_map(|entry| {
        let version: u32 = entry.file_name().to_str()?.strip_prefix(name)?.strip_prefix('-')?.parse().ok()?;
        Some((version, entry.path()))
    });
    match (plain, numbered.max_by_key(|(version, _)| *version)) {
        (Some(plain), Some((version, _))) if Tool::at(plain.clone()).version() >= Some(version) => Some(plain),
        (plain, numbered) => numbered.map(|(_, path)| path).or(plain),
    }
}
