//! Finds and runs LLVM's programs, never through a shell. One that crashes or hangs is reported as that.

use crate::report::Problem;
use crate::worker::{Stop, Stoppable, die_with_parent};
use rustix::process::{Pid, Signal, getpid, kill_process_group};
use std::ffi::{OsStr, OsString};
use std::io::{self, Read, Seek, Write};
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
    /// Variables that it gets besides ours.
    pub environment: Vec<(OsString, OsString)>,
}

/// What a program says of itself.
#[derive(Clone, Debug)]
pub struct Version {
    /// As in `Debian clang version 22.1.8`.
    pub name: String,
    /// Of the LLVM that it is built on.
    pub major: u32,
    /// All that it printed.
    pub details: String,
}

/// A program whose output is being read. Dropping this kills it, and all that it started.
pub struct Running {
    path: PathBuf,
    child: Child,
    output: Stoppable<io::PipeReader>,
    reaped: bool,
}

impl Tool {
    /// `given`, or else the newest of `name` and `name-VERSION` on PATH.
    pub fn find(name: &str, given: Option<&Path>) -> Result<Tool, Problem> {
        let path = given.map(Path::to_path_buf).or_else(|| newest(name));
        let path = path.ok_or_else(|| Problem::new(format!("there is no `{name}` or `{name}-VERSION` on PATH")))?;
        Ok(Tool::at(path))
    }

    pub fn at(path: PathBuf) -> Tool {
        Tool { path, patience: Duration::from_secs(60), stop: Stop::default(), folder: None, environment: Vec::new() }
    }

    /// Another program of the same installation: it is in the folder where this one really lies, links followed.
    pub fn beside(&self, name: &str) -> Option<Tool> {
        let on_path = || {
            let folders: Vec<_> = std::env::split_paths(&std::env::var_os("PATH")?).collect();
            folders.iter().map(|folder| folder.join(&self.path)).find(|path| path.is_file())
        };
        let own = if self.path.components().count() > 1 { self.path.clone() } else { on_path()? };
        let path = own.canonicalize().ok()?.with_file_name(name);
        path.is_file().then(|| Tool { path, folder: None, ..self.clone() })
    }

    /// For `opt`, `clang` and the other programs of LLVM.
    pub fn version(&self) -> Option<Version> {
        let details = String::from_utf8(self.run(&["--version"], b"").ok()?).ok()?;
        let (name, number) = details.lines().find_map(|line| Some((line.trim(), line.split_once("version ")?.1)))?;
        Some(Version { name: name.into(), major: number.split('.').next()?.parse().ok()?, details })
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
            command.args(arguments);
            tracing::info!("running {command:?}");
            command.stdin(stdin).process_group(0).env("LLVM_DISABLE_SYMBOLIZATION", "1");
            command.envs(self.environment.iter().cloned());
            connect(&mut command, pipe)?;
            let parent = getpid();
            let before_exec = move || {
                die_with_parent(parent, Signal::KILL);
                Ok(())
            };
            // SAFETY: the closure makes only system calls that are safe between `fork` and `exec`.
            let child = unsafe { command.pre_exec(before_exec) }.spawn()?;
            let output = Stoppable { source: output, stop: self.stop.clone(), patience: self.patience };
            Ok(Running { path: self.path.clone(), child, output, reaped: false })
        };
        start().map_err(|error| self.cannot_run(error))
    }

    fn cannot_run(&self, error: io::Error) -> Problem {
        Problem::new(format!("cannot run {}: {error}", self.path.display()))
    }
}

impl Running {
    /// Makes the program wait when it is this many bytes ahead of the reader, where the system allows it.
    pub fn set_lead(&self, bytes: usize) {
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(&self.output.source, bytes);
    }

    fn explain(&self, error: io::Error) -> io::Error {
        if error.kind() != io::ErrorKind::TimedOut {
            return error;
        }
        io::Error::other(format!("{} hung: no output for {:?}", self.path.display(), self.output.patience))
    }

    /// Waits for the end, once all output is read.
    pub fn finish(&mut self) -> Result<(), Problem> {
        let since = Instant::now();
        let status = loop {
            if let Some(status) = self.child.try_wait().map_err(Problem::new)? {
                break status;
            }
            self.output.keep_waiting(since).map_err(|error| Problem::new(self.explain(error)))?;
            std::thread::sleep(Duration::from_micros(200).max(since.elapsed() / 8));
        };
        self.reaped = true;
        let name = self.path.display();
        match (status.code(), status.signal()) {
            (Some(0), _) => Ok(()),
            (Some(code), _) => Err(Problem::new(format!("{name} failed with status {code}"))),
            (None, signal) => Err(Problem::new(format!("{name} crashed with signal {}", signal.unwrap_or(0)))),
        }
    }
}

impl Read for Running {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.output.read(buffer).map_err(|error| self.explain(error))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if !self.reaped {
            // The child is not reaped, so its group's number is still its own.
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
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
        (Some(plain), Some((version, _))) if Tool::at(plain.clone()).version().map(|it| it.major) >= Some(version) => {
            Some(plain)
        }
        (plain, numbered) => numbered.map(|(_, path)| path).or(plain),
    }
}

/// A folder for a program's files, which goes when this is dropped.
pub fn scratch_folder() -> Result<tempfile::TempDir, Problem> {
    tempfile::tempdir().map_err(|error| Problem::new(format!("cannot make a temporary folder: {error}")))
}
