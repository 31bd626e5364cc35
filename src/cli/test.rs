//! `llrefine test`.

use super::args::{OutputArgs, duration, function_name};
use super::output::Output;
use super::{Exit, this_command};
use crate::driver::{Input, Pair, Selection, Unit};
use crate::report::{Entry, Listings, Problem};
use crate::verify::{self, Habit, Outcome, Verdict};
use crate::worker::{Stop, StopReason};
use llrefine_oracle::Settings;
use std::path::PathBuf;
use std::time::{Duration, Instant};

const EXIT_CODES: &str = "Exit codes:
  1  a difference was found
  2  bad usage, unreadable or ill-formed input, or nothing to check
  3  none was found, which proves nothing";

#[derive(clap::Args)]
#[command(after_help = EXIT_CODES)]
pub struct Args {
    /// A file with @src and @tgt, or the source. `-` is standard input
    #[arg(value_name = "FILE")]
    source: PathBuf,
    /// The target
    #[arg(value_name = "FILE")]
    target: Option<PathBuf>,
    /// Test only this function; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = function_name)]
    func: Vec<String>,
    /// The source function's name [default: src]
    #[arg(long, value_name = "NAME", value_parser = function_name)]
    src_fn: Option<String>,
    /// The target function's name [default: tgt]
    #[arg(long, value_name = "NAME", value_parser = function_name)]
    tgt_fn: Option<String>,
    /// The files are whole modules: call only external functions, from the initial state of the internal variables
    #[arg(long, requires = "target")]
    module: bool,
    /// How many environments to try for each function
    #[arg(long, value_name = "N", default_value_t = Settings::default().trials, value_parser = clap::value_parser!(u64).range(1..))]
    trials: u64,
    /// Another number gives other environments
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Start no new environment for a function after this long, such as 20, 500ms or 2m
    #[arg(long, value_name = "TIME", default_value = "20s", value_parser = duration)]
    timeout: Duration,
    /// Assume that no input is undef
    #[arg(long)]
    disable_undef_input: bool,
    /// Also try inputs that are undef only in part, such as one that may be 0 or 1 at each use
    #[arg(long, conflicts_with = "disable_undef_input")]
    partial_undef: bool,
    /// Assume that no input is poison
    #[arg(long)]
    disable_poison_input: bool,
    /// Let through what is wrong only for these inputs, by not trying them
    #[arg(long, value_name = "CLASS", value_delimiter = ',', ignore_case = true)]
    allow: Vec<Habit>,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(args: Args) -> Result<Exit, Problem> {
    let stop = Stop::on_signals(None);
    let mut output = Output::open(&args.output, &stop)?;
    let unit = Unit::new(Input::load(&args.source)?, args.target.as_deref().map(Input::load).transpose()?);
    let selection =
        Selection { functions: args.func.clone(), source: args.src_fn.clone(), target: args.tgt_fn.clone() };
    let pairing = selection.pair(&unit, true)?;
    if pairing.pairs.is_empty() {
        let why = "nothing to test: it has no pair of functions; give a target file, or --src-fn and --tgt-fn";
        let cause = pairing.orphans.first().or(unit.source.ill_formed.first().map(|(_, fault)| fault));
        return Err(cause.cloned().unwrap_or_else(|| Problem::in_file(&unit.source.name, why)));
    }
    let warnings = std::iter::once(&unit.source).chain(&unit.target).flat_map(|input| &input.warnings);
    warnings.chain(&pairing.orphans).for_each(|warning| output.warn(warning));
    output.expect(pairing.pairs.len());
    for pair in pairing.pairs.iter().take_while(|_| stop.reason().is_none()) {
        unit.faults(pair).into_iter().for_each(|fault| output.error(fault.clone()));
        output.push(test_pair(&args, &unit, pair, &stop));
    }
    output.report.stopped = stop.reason().map(|reason| reason.to_string());
    output.report.interrupted = stop.reason() == Some(StopReason::Interrupted);
    output.finish()
}

fn test_pair(args: &Args, unit: &Unit, pair: &Pair, stop: &Stop) -> Entry {
    let sides = unit.source.side(&pair.source).zip(unit.target().side(&pair.target));
    let Some((source, target)) = sides.filter(|_| unit.faults(pair).is_empty()) else {
        return unit.entry(pair, false, Outcome::new(Verdict::Unknown, "ill-formed IR"));
    };
    let settings = Settings {
        trials: args.trials,
        seed: args.seed,
        simplifying_trials: 300,
        undef_inputs: !args.disable_undef_input && !args.allow.contains(&Habit::Undef),
        poison_in_memory: !args.allow.contains(&Habit::PoisonInMemory),
        poison_inputs: !args.disable_poison_input,
        partial_undef: args.partial_undef,
        whole_modules: args.module,
        ..Settings::default()
    };
    let start = Instant::now();
    let outcome = verify::test(source, target, settings, &|| start.elapsed() < args.timeout && stop.reason().is_none());
    let mut entry = unit.entry(pair, false, outcome);
    entry.replay = entry.counterexample.is_some().then(this_command);
    let (source, target) = (unit.source.listing(source.function), unit.target().listing(target.function));
    entry.listing = Some(Box::new(Listings { source, target }));
    entry.seconds = start.elapsed().as_micros() as f64 / 1e6;
    entry
}
