//! Learns how Cargo runs rustc: it builds the project in a temporary folder, with llrefine as the workspace's wrapper.

use super::{Project, Settings, Step, text};
use crate::driver::{Tool, Version, from_here};
use crate::passes::{Compiler, Driver};
use crate::report::Problem;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// When this is set, llrefine is rustc's wrapper, and records each command in the folder that it names.
const RECORD_IN: &str = "LLREFINE_RECORD_RUSTC_IN";
/// Options that name an output, or that would put something other than passes in the log.
const DROPPED: [&str; 4] = ["--out-dir", "--error-format", "--json", "--cap-lints"];

#[derive(Serialize, Deserialize)]
struct Invocation {
    folder: PathBuf,
    /// rustc, and its arguments.
    words: Vec<String>,
    environment: Vec<(OsString, OsString)>,
}

/// If Cargo started this process, runs rustc and never returns.
pub fn act_as_rustc_wrapper_if_asked() {
    let Some(records) = std::env::var_os(RECORD_IN) else { return };
    let code = wrap_rustc(Path::new(&records)).unwrap_or_else(|error| {
        eprintln!("error: llrefine cannot run and record rustc: {error}");
        1
    });
    std::process::exit(code)
}

fn wrap_rustc(records: &Path) -> io::Result<i32> {
    let mut words = std::env::args_os().skip(1);
    let rustc = words.next().ok_or(io::ErrorKind::InvalidInput)?;
    let status = std::process::Command::new(rustc).args(words).env_remove(RECORD_IN).status()?;
    // Cargo and build scripts also run rustc to ask it questions.
    if status.success() && std::env::var_os("CARGO_CRATE_NAME").is_some() {
        let invocation = Invocation {
            folder: std::env::current_dir()?,
            words: std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect(),
            environment: std::env::vars_os().filter(|(name, _)| name != RECORD_IN).collect(),
        };
        let (file, _) = tempfile::NamedTempFile::new_in(records)?.keep()?;
        serde_json::to_writer(io::BufWriter::new(file), &invocation)?;
    }
    Ok(status.code().unwrap_or(1))
}

pub fn add_crates(project: &mut Project, manifest: &Path, settings: &Settings) -> Result<(), Problem> {
    let in_manifest = |error: io::Error| Problem::in_file(manifest, error);
    let [records, jobs] = ["records", "jobs"].map(|name| project.scratch.path().join(name));
    std::fs::create_dir(&records).map_err(in_manifest)?;
    if let Err(problem) = run_cargo(manifest, project.scratch.path(), &records, settings) {
        project.errors.push(Problem::in_file(manifest, problem.message));
    }
    // rustc optimizes several modules at once, which would mix their logs. A jobserver with no tokens allows it one.
    rustix::fs::mkfifoat(rustix::fs::CWD, &jobs, rustix::fs::Mode::RWXU).map_err(|error| in_manifest(error.into()))?;
    let read = |file: io::Result<std::fs::DirEntry>| Ok(serde_json::from_slice(&std::fs::read(file?.path())?)?);
    let invocations = records.read_dir().and_then(|files| files.map(read).collect::<io::Result<Vec<Invocation>>>());
    let mut invocations = invocations.map_err(in_manifest)?;
    invocations.sort_by_cached_key(|it| (it.source(), it.value_of("-C", "metadata=").map(String::from)));
    for invocation in invocations {
        let is_build_script = invocation.value_of("--crate-name", "").is_some_and(|it| it.starts_with("build_script_"));
        if is_build_script || invocation.value_of("--crate-type", "") == Some("proc-macro") {
            project.unseen.push(Problem::in_file(invocation.source(), "not checked: it runs only during the build"));
        } else {
            add_crate(project, invocation, &jobs, settings);
        }
    }
    let why = "dependencies outside the workspace are checked only where its own crates instantiate or inline them";
    project.unseen.push(Problem::in_file(manifest, why));
    Ok(())
}

fn run_cargo(manifest: &Path, scratch: &Path, records: &Path, settings: &Settings) -> Result<(), Problem> {
    let manifest = std::path::absolute(manifest).map_err(Problem::new)?;
    let variables = [
        (RECORD_IN, records.into()),
        ("RUSTC_WORKSPACE_WRAPPER", std::env::current_exe().map_err(Problem::new)?),
        ("RUSTC_WRAPPER", PathBuf::new()),
        ("CARGO_BUILD_BUILD_DIR", scratch.join("target")),
    ];
    let cargo = Tool {
        folder: manifest.parent().map(Into::into),
        environment: variables.map(|(name, value)| (name.into(), value.into())).into(),
        // It prints nothing while the build goes well.
        patience: Duration::MAX,
        stop: settings.stop.clone(),
        ..Tool::at("cargo".into())
    };
    let manifest = format!("--manifest-path={}", manifest.display());
    let root = cargo.run(&["locate-project", "--workspace", "--message-format=plain", &manifest], b"")?;
    let lock_file = Path::new(String::from_utf8_lossy(&root).trim_end()).with_file_name("Cargo.lock");
    let is_locked = lock_file.exists();
    let mut arguments = ["build", "--quiet", "--keep-going", "--message-format=short"].map(String::from).to_vec();
    arguments.extend([manifest, format!("--profile={}", settings.profile)]);
    arguments.push(format!("--target-dir={}", scratch.join("target").display()));
    arguments.extend((is_locked && !settings.more.contains(&"--locked".into())).then(|| "--locked".into()));
    let built = cargo.run(&[&arguments, settings.more].concat(), b"");
    if !is_locked {
        let _ = std::fs::remove_file(lock_file);
    }
    built.map(drop)
}

fn add_crate(project: &mut Project, invocation: Invocation, jobs: &Path, settings: &Settings) {
    let (name, flags, outputs) = (invocation.source(), invocation.flags(), project.next_outputs(""));
    if let Err(error) = outputs.iter().try_for_each(std::fs::create_dir) {
        return project.errors.push(Problem::in_file(name, format!("cannot make a temporary folder: {error}")));
    }
    let Invocation { folder, words, mut environment } = invocation;
    environment.push(("CARGO_MAKEFLAGS".into(), format!("--jobserver-auth=fifo:{}", jobs.display()).into()));
    let (patience, stop) = (settings.patience, settings.stop.clone());
    let tool = Tool { folder: Some(folder), environment, patience, stop, ..Tool::at(words[0].clone().into()) };
    let arguments = |debug_info: Option<&str>, output: &Path| -> Vec<String> {
        let ours = debug_info.into_iter().chain(["--cap-lints=allow", "--out-dir"]).map(String::from);
        flags.iter().cloned().chain(ours).chain([text(output)]).collect()
    };
    let compiler = Compiler {
        version: version(&tool),
        tool,
        driver: Driver::Rustc,
        arguments: arguments((!settings.keep_debug_info).then_some("-Cdebuginfo=0"), &outputs[0]),
        arguments_for_lines: arguments(Some("-Cdebuginfo=line-tables-only"), &outputs[1]),
        input: String::new(),
    };
    project.steps.push(Step { name, compiler, members: Vec::new(), outputs });
}

fn version(rustc: &Tool) -> Option<Version> {
    let details = String::from_utf8(rustc.run(&["-vV"], b"").ok()?).ok()?;
    let llvm = details.lines().find_map(|line| line.strip_prefix("LLVM version: "))?;
    let name = format!("{}, LLVM {llvm}", details.lines().next()?);
    Some(Version { name, major: llvm.split('.').next()?.parse().ok()?, details })
}

impl Invocation {
    /// The crate's root file.
    fn source(&self) -> String {
        let root = self.words.iter().find(|word| word.ends_with(".rs") && !word.starts_with('-'));
        from_here(&self.folder.join(root.map_or("", String::as_str)))
    }

    /// What follows `prefix` in the word after `option`.
    fn value_of(&self, option: &str, prefix: &str) -> Option<&str> {
        self.words.windows(2).find_map(|pair| pair[1].strip_prefix(prefix).filter(|_| pair[0] == option))
    }

    /// An incremental build would skip the passes on every run but the first.
    fn flags(&self) -> Vec<String> {
        let (mut kept, mut words) = (Vec::new(), self.words[1..].iter().peekable());
        while let Some(word) = words.next() {
            let is_incremental = word == "-C" && words.peek().is_some_and(|next| next.starts_with("incremental="));
            if is_incremental || DROPPED.contains(&word.as_str()) {
                words.next();
            } else if !word.split_once('=').is_some_and(|(option, _)| DROPPED.contains(&option)) {
                kept.push(word.clone());
            }
        }
        kept
    }
}
