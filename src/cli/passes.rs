//! `llrefine passes`.

use super::Exit;
use super::args::{BatchArgs, ChangeArgs, EngineArgs, OptArgs, OutputArgs};
use super::capture::Plugins;
use super::follow::{Context, Follower};
use super::session::Session;
use crate::driver::{Key, Tool, decoded, read_ir, scratch_folder};
use crate::passes::{Changes, Compilation, Dumps, Pipeline, read_log, without_outputs};
use crate::report::{NOT_REACHED, Problem};
use crate::worker::{Stop, Stoppable};
use std::ffi::OsStr;
use std::io::BufReader;
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The extensions of C and C++, in either letter case.
const FOR_CLANG: [&str; 7] = ["c", "i", "cc", "cpp", "cxx", "c++", "ii"];

#[derive(clap::Args)]
pub struct Args {
    /// IR as text or bitcode, or C or C++
    #[arg(required_unless_present = "log")]
    file: Option<PathBuf>,
    /// Run this level's pipeline [default: 2]
    #[arg(short = 'O', value_name = "LEVEL", value_parser = ["0", "1", "2", "3", "s", "z"])]
    level: Option<String>,
    /// Run this pipeline
    #[arg(long, value_name = "PIPELINE", conflicts_with = "level")]
    passes: Option<String>,
    /// Read a saved -print-changed or -print-after-all log, and run nothing; `-` is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["file", "level", "passes"])]
    log: Option<PathBuf>,
    /// The clang that compiles C and C++ [default: the newest on PATH]
    #[arg(long, value_name = "PATH")]
    clang: Option<PathBuf>,
    /// One more argument for opt; may be repeated
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    opt_arg: Vec<String>,
    /// More arguments for clang
    #[arg(last = true, value_name = "CLANG_ARG")]
    clang_args: Vec<String>,
    #[command(flatten)]
    changes: ChangeArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    batch: BatchArgs,
    #[command(flatten)]
    opt: OptArgs,
}

pub fn run(mut args: Args) -> Result<Exit, Problem> {
    args.batch.cache = true;
    let path = args.log.as_ref().or(args.file.as_ref()).expect("clap requires one");
    let ChangeArgs { func, skip_pass, .. } = &args.changes;
    let identity = (path, &args.level, &args.passes, func, &args.opt_arg, &args.clang_args, skip_pass);
    let mut session = Session::start(&args.engine, &args.batch, &args.output, identity)?;
    let checked = args.check(&mut session, path);
    match (checked.clone().err(), session.pool.stop.reason()) {
        (Some(problem), Some(reason)) if problem.message.starts_with(NOT_REACHED) => {
            session.not_reached(&path.to_string_lossy(), (1, 0), reason)
        }
        (Some(problem), _) if problem.location.is_some() => session.output.error(problem),
        (Some(problem), _) => session.output.error(Problem::in_file(path, problem.message)),
        (None, _) => {}
    }
    session.finish(Some(match (checked == Ok(true), func.is_empty()) {
        (false, _) => "the log holds no IR in UTF-8; print it with -print-changed -print-module-scope",
        (true, true) => "no pass changed any function",
        (true, false) => "no pass changed a function that --func names",
    }))
}

impl Args {
    /// Was there any IR?
    fn check(&self, session: &mut Session, path: &Path) -> Result<bool, Problem> {
        let mut compilation = self.log.is_none().then(|| self.compilation(session, path)).transpose()?;
        if let Some(compilation) = &mut compilation {
            Plugins::default().equip(compilation, self.changes.capture, &session.output)?;
            // Shards divide the changes by number, so all must count them in the same way.
            if let Some(shard) = session.output.report.shard.as_mut().filter(|_| compilation.plugin.is_some()) {
                shard.run = Key::of(&shard.run).hex()[..16].into();
            }
        }
        let mut changes = Changes::new(match &compilation {
            Some(compilation) => compilation.dumps()?,
            None => open_log(path, &session.pool.stop)?,
        });
        let ChangeArgs { func, skip_pass, out, .. } = &self.changes;
        changes.takes_whole_modules = func.is_empty();
        let follower = Follower { file: &path.to_string_lossy(), functions: func, out, guesses: &[] };
        let context = Context { compilation: compilation.as_ref(), skip: skip_pass, ..Context::default() };
        follower.check_in(session, &mut changes, &context).map_or(Ok(changes.started()), Err)
    }

    fn compilation(&self, session: &Session, path: &Path) -> Result<Compilation, Problem> {
        let stop = &session.pool.stop;
        let level = format!("-O{}", self.level.as_deref().unwrap_or("2"));
        let mut arguments = vec![self.passes.as_ref().map_or(level.clone(), |passes| format!("-passes={passes}"))];
        let is_c = path.extension().is_some_and(|found| FOR_CLANG.iter().any(|it| found.eq_ignore_ascii_case(it)));
        let clang = is_c.then(|| Tool::find("clang", self.clang.as_deref())).transpose()?;
        let clang = clang.map(|clang| Tool { patience: self.opt.opt_timeout, stop: stop.clone(), ..clang });
        let flags = [vec![level], without_outputs(&self.clang_args)].concat();
        let ir = match &clang {
            Some(clang) => front_end(clang, &flags, path)?,
            None => read_ir(path)?,
        };
        let opt = self.opt.tool(stop)?;
        if let Some(clang) = clang.filter(|_| flags.len() > 1) {
            match changed_pipeline(&clang, &flags, path).filter(|_| self.passes.is_none()) {
                Some(pipeline) if opt.run(&[&pipeline, "-disable-output"], b"").is_ok() => arguments = vec![pipeline],
                Some(_) => session.output.warn(&Problem::new(format!(
                    "opt cannot run the pipeline that clang makes of {}, so plain {} is checked",
                    flags[1..].join(" "),
                    flags[0]
                ))),
                None => {}
            }
            arguments.extend(flags.windows(2).filter(|pair| pair[0] == "-mllvm").map(|pair| pair[1].clone()));
        }
        arguments.extend((!self.changes.keep_debug_info).then(|| "-strip-debug".into()));
        arguments.extend(self.opt_arg.iter().cloned());
        Ok(Pipeline { opt, arguments, functions: self.changes.func.clone() }.on(&ir))
    }
}

fn open_log(path: &Path, stop: &Stop) -> Result<Dumps<'static>, Problem> {
    let source = match path == Path::new("-") {
        true => std::io::stdin().as_fd().try_clone_to_owned(),
        false => std::fs::File::open(path).map(OwnedFd::from),
    };
    let source = source.map_err(|error| Problem::new(format!("cannot read it: {error}")))?;
    let log = decoded(Stoppable { source, stop: stop.clone(), patience: Duration::MAX });
    Ok(read_log(BufReader::with_capacity(1 << 20, log)))
}

/// The front end's IR, as it would reach the optimizer, with at least line tables.
fn front_end(clang: &Tool, flags: &[String], path: &Path) -> Result<String, Problem> {
    let ours = ["-Xclang", "-disable-llvm-passes", "-fno-discard-value-names", "-gline-tables-only"];
    let flags = [&ours.map(String::from), flags].concat();
    Ok(String::from_utf8_lossy(&emit_ir(clang, &flags, path, OsStr::new("-"))?).into())
}

/// The `-passes=` that clang would run, if the flags after the first, which is the level, make a difference to it.
fn changed_pipeline(clang: &Tool, flags: &[String], path: &Path) -> Option<String> {
    let folder = scratch_folder().ok()?;
    let empty = folder.path().join("empty").with_extension(path.extension()?);
    std::fs::write(&empty, "").ok()?;
    let pipeline = |flags: &[String]| {
        let flags = [flags, &["-mllvm".into(), "-print-pipeline-passes".into()]].concat();
        let printed = String::from_utf8(emit_ir(clang, &flags, &empty, folder.path().join("out").as_os_str()).ok()?);
        Some(printed.ok()?.trim_end().trim_end_matches(",print").to_string())
    };
    let (plain, with_flags) = (pipeline(&flags[..1])?, pipeline(flags)?);
    (plain != with_flags).then(|| format!("-passes={with_flags}"))
}

fn emit_ir(clang: &Tool, flags: &[String], path: &Path, output: &OsStr) -> Result<Vec<u8>, Problem> {
    let flags = flags.iter().map(String::as_str).chain(["-S", "-emit-llvm", "-o"]).map(OsStr::new);
    clang.run(&flags.chain([output, OsStr::new("--"), path.as_os_str()]).collect::<Vec<_>>(), b"")
}
