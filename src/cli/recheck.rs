//! `llrefine recheck`.

use super::Exit;
use super::args::{OutputArgs, duration};
use super::output::Output;
use crate::driver::certificate;
use crate::report::{Entry, Location, Problem};
use crate::verify::Options;
use crate::worker::{Failure, Pool, Stop, StopReason};
use llrefine_clock::Instant;
use std::path::{Path, PathBuf};
use std::time::Duration;

const EXIT_CODES: &str = "Exit codes:
  0  every certificate holds
  2  bad usage, a damaged certificate, or nothing to check
  3  some certificate does not hold, or Z3 did not decide it in time";

#[derive(clap::Args)]
#[command(after_help = EXIT_CODES)]
pub struct Args {
    /// A folder that --certificate wrote, or one certificate in it
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Hard limit for one certificate, such as 20, 500ms or 2m
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = duration)]
    timeout: Duration,
    /// Hard limit on the memory of each worker
    #[arg(long, value_name = "MB", default_value_t = 2048, value_parser = clap::value_parser!(u64).range(1..))]
    smt_max_mem: u64,
    /// How many certificates to check at once [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    jobs: Option<u16>,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args) -> Result<Exit, Problem> {
    let stop = Stop::on_signals(None);
    let mut output = Output::open(&args.output, &stop)?;
    let mut folders = Vec::new();
    for root in &args.folders {
        let found = certificate::find(root)?;
        if found.is_empty() {
            output.error(Problem::in_file(root, "nothing to check: it holds no certificate"));
        }
        folders.extend(found);
    }
    let options = Options {
        timeout: args.timeout,
        query_timeout: args.timeout,
        solver_memory_mb: Some(args.smt_max_mem),
        ..Options::default()
    };
    let time = args.timeout + Duration::from_millis(500);
    let pool = Pool { workers: args.jobs.map(usize::from), time, memory_mb: args.smt_max_mem, stop: stop.clone() };
    let finish = |index: usize, result: Result<Result<Entry, Problem>, Failure>| {
        result.unwrap_or_else(|failure| Ok(Entry::unknown("", place(&folders[index]), failure)))
    };
    output.expect(folders.len());
    pool.run(
        0..folders.len(),
        |index| check(&folders[index], &options),
        finish,
        |result| match result {
            Ok(entry) => output.push(entry),
            Err(problem) => output.error(problem),
        },
    );
    output.report.stopped = stop.reason().map(|reason| reason.to_string());
    output.report.interrupted = stop.reason() == Some(StopReason::Interrupted);
    output.finish()
}

fn place(folder: &Path) -> Location {
    Location::line(&folder.to_string_lossy(), 0)
}

fn check(folder: &Path, options: &Options) -> Result<Entry, Problem> {
    let start = Instant::now();
    let proof = certificate::load(folder)?;
    let [source, target] = &proof.functions;
    let mut entry = Entry::new(source, place(folder), certificate::recheck(&proof, options));
    entry.target = (source != target).then(|| target.to_string());
    entry.seconds = start.elapsed().as_micros() as f64 / 1e6;
    Ok(entry)
}
