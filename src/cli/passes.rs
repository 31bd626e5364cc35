//! `llrefine passes`.

use super::Exit;
use super::args::{BatchArgs, EngineArgs, OptArgs, OutputArgs, function_name};
use super::follow::Follower;
use super::session::Session;
use crate::driver::{Tool, read_ir};
use crate::passes::{Changes, Dumps, Pipeline, read_log};
use crate::report::Problem;
use crate::worker::Stop;
use std::ffi::OsStr;
use std::io::BufReader;
use std::path::{Path, PathBuf};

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
    /// Check only this function; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = function_name)]
    func: Vec<String>,
    /// Where to save the pair of each result that is not correct
    #[arg(long, value_name = "DIR", default_value = "llrefine-out")]
    out: PathBuf,
    /// The clang that compiles C and C++ [default: the newest on PATH]
    #[arg(long, value_name = "PATH")]
    clang: Option<PathBuf>,
    /// One more argument for opt; may be repeated
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    opt_arg: Vec<String>,
    /// Let the passes see debug information, which is much slower
    #[arg(long)]
    keep_debug_info: bool,
    /// More arguments for clang
    #[arg(last = true, value_name = "CLANG_ARG")]
    clang_args: Vec<String>,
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
    let file = path.to_string_lossy();
    let identity = (path, &args.level, &args.passes, &args.func, &args.opt_arg, &args.clang_args);
    let mut session = Session::start(&args.engine, &args.batch, &args.output, identity)?;
    let (failure, started) = match args.dumps(path, &session.pool.stop) {
        Ok(dumps) => {
            let mut changes = Changes::new(dumps);
            let follower = Follower { file: &file, functions: &args.func, out: &args.out, guesses: &[] };
            (follower.check_all(&mut session, &mut changes), changes.started())
        }
        Err(problem) => (Some(problem), false),
    };
    match (failure, session.pool.stop.reason()) {
        (Some(problem), Some(reason)) if problem.message.starts_with("not reached") => {
            session.not_reached(&file, (1, 0), reason)
        }
        (Some(problem), _) if problem.location.is_some() => session.output.error(problem),
        (Some(problem), _) => session.output.error(Problem::in_file(path, problem.message)),
        (None, _) => {}
    }
    session.finish(Some(match (started, args.func.is_empty()) {
        (false, _) => "the log holds no IR; print it with -print-changed -print-module-scope",
        (true, true) => "no pass changed any function",
        (true, false) => "no pass changed a function that --func names",
    }))
}

impl Args {
    fn dumps(&self, path: &Path, stop: &Stop) -> Result<Dumps<'static>, Problem> {
        if self.log.is_some() && path == Path::new("-") {
            return Ok(read_log(BufReader::with_capacity(1 << 20, std::io::stdin())));
        }
        if self.log.is_some() {
            let log = std::fs::File::open(path).map_err(|error| Problem::new(format!("cannot read it: {error}")))?;
            return Ok(read_log(BufReader::with_capacity(1 << 20, log)));
        }
        let level = format!("-O{}", self.level.as_deref().unwrap_or("2"));
        let is_c = |extension: &OsStr| ["c", "i", "cc", "cpp", "cxx", "c++", "C", "ii"].iter().any(|c| extension == *c);
        let ir = if path.extension().is_some_and(is_c) { self.compile(path, &level, stop)? } else { read_ir(path)? };
        let mut arguments = vec![self.passes.as_ref().map_or(level, |passes| format!("-passes={passes}"))];
        arguments.extend((!self.keep_debug_info).then(|| "-strip-debug".into()));
        arguments.extend(self.opt_arg.iter().cloned());
        Pipeline { opt: self.opt.tool(stop)?, arguments, functions: self.func.clone() }.dumps(&ir)
    }

    /// The front end's IR, as it would reach the optimizer.
    fn compile(&self, path: &Path, level: &str, stop: &Stop) -> Result<String, Problem> {
        let clang = Tool::find("clang", self.clang.as_deref())?;
        let flags =
            [level, "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names", "-S", "-emit-llvm", "-o", "-"];
        let flags = flags.into_iter().chain(self.clang_args.iter().map(String::as_str)).map(OsStr::new);
        let arguments: Vec<_> = flags.chain([OsStr::new("--"), path.as_os_str()]).collect();
        let ir = Tool { patience: self.opt.opt_timeout, stop: stop.clone(), ..clang }.run(&arguments, b"")?;
        Ok(String::from_utf8_lossy(&ir).into())
    }
}
