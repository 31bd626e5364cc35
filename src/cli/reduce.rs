//! `llrefine reduce`.

use super::args::{EngineArgs, OptArgs, duration, function_name};
use super::output::Sink;
use super::{Exit, tell};
use crate::driver::{Input, Selection, Tool, Unit, slice};
use crate::reduce::{Case, Judge, merge, reduce};
use crate::report::{Problem, printable};
use crate::verify::{Options, Outcome, Side, Verdict, verify};
use crate::worker::{Pool, Stop};
use std::path::PathBuf;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct Args {
    /// A file with @src and @tgt, the source of a pair, or with --passes the input of opt
    file: PathBuf,
    /// The target
    #[arg(conflicts_with = "passes")]
    target: Option<PathBuf>,
    /// Reduce this function [default: the first that is incorrect]
    #[arg(long, value_name = "NAME", value_parser = function_name)]
    func: Option<String>,
    /// The source function's name [default: src]
    #[arg(long, value_name = "NAME", value_parser = function_name)]
    src_fn: Option<String>,
    /// The target function's name [default: tgt]
    #[arg(long, value_name = "NAME", value_parser = function_name)]
    tgt_fn: Option<String>,
    /// Shrink the input that this pipeline miscompiles
    #[arg(long, value_name = "PIPELINE")]
    passes: Option<String>,
    /// Write the result to FILE
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// After TIME, write the smallest case so far
    #[arg(long, value_name = "TIME", value_parser = duration)]
    budget: Option<Duration>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    opt: OptArgs,
}

struct Oracle {
    options: Options,
    pool: Pool,
    pipeline: Option<(Tool, String)>,
    kind: Kind,
    /// For one candidate. One that fails is mostly refuted as quickly as the last that did.
    patience: Duration,
}

/// The failure that must remain.
#[derive(Default)]
struct Kind {
    reason: String,
    /// The target's undefined behaviour, if that is the failure.
    undefined: Option<String>,
    needs_poison_or_undef: bool,
}

impl Kind {
    fn of(outcome: Outcome) -> Kind {
        let example = outcome.counterexample.unwrap_or_default();
        let mut given = example.inputs.iter().chain(&example.environment);
        Kind {
            reason: outcome.reason,
            needs_poison_or_undef: given.any(|input| input.value.contains("poison") || input.value.contains("undef")),
            undefined: Some(example.target.end).filter(|end| end.starts_with("undefined")),
        }
    }

    fn admits(&self, new: &Kind) -> bool {
        (&self.reason, &self.undefined) == (&new.reason, &new.undefined)
            && self.needs_poison_or_undef >= new.needs_poison_or_undef
    }
}

pub fn run(args: Args) -> Result<Exit, Problem> {
    let mut sink = Sink::open(args.output.as_deref())?;
    let pipeline = args.passes.clone().map(|passes| args.opt.tool(&Stop::default()).map(|opt| (opt, passes)));
    let mut oracle = Oracle {
        options: args.engine.options(),
        pool: args.engine.pool(Stop::default()),
        pipeline: pipeline.transpose()?,
        kind: Kind::default(),
        patience: args.engine.timeout,
    };
    let case = first_failure(&args, &mut oracle)?;
    if !oracle.fails(&case) {
        return Err(Problem::in_file(
            &args.file,
            "the failure does not remain when the pair stands alone in one module",
        ));
    }
    oracle.pool.stop = Stop::on_signals(args.budget);
    let (before, mut case) = (case.instructions(), reduce(case, &mut oracle));
    let after = case.instructions();
    if let Some(unit) = oracle.optimize(&case.module.to_string()).transpose()? {
        let [source, target] =
            sides(&unit, &case.names[0], &case.names[0]).ok_or(Problem::new("opt lost the function"))?;
        case = merge(source, target);
    }
    let origin = args.passes.map(|passes| format!("; @tgt is what -passes={} makes of @src\n", printable(&passes)));
    sink.write(&format!("; {}\n{}{}", oracle.kind.reason, origin.unwrap_or_default(), case.module))?;
    let stopped = oracle.pool.stop.reason().map(|reason| format!("; {reason}")).unwrap_or_default();
    tell(&format!("reduced from {before} instructions to {after}{stopped}\n"));
    Ok(Exit::Success)
}

fn first_failure(args: &Args, oracle: &mut Oracle) -> Result<Case, Problem> {
    let source = Input::load(&args.file)?;
    let unit = match oracle.optimize(&source.text) {
        Some(unit) => unit.map_err(|problem| Problem::in_file(&args.file, problem.message))?,
        None => Unit::new(source, args.target.as_deref().map(Input::load).transpose()?),
    };
    let functions = args.func.iter().cloned().collect();
    let selection = Selection { functions, source: args.src_fn.clone(), target: args.tgt_fn.clone() };
    let mut why = Problem::in_file(&args.file, "nothing to reduce: no pair of functions was found");
    for pair in selection.pair(&unit, true)?.pairs {
        if let Some(fault) = unit.faults(&pair).first() {
            return Err((*fault).clone());
        }
        let Some([source, target]) = sides(&unit, &pair.source, &pair.target) else { continue };
        let outcome = oracle.verify(source, target);
        if outcome.verdict == Verdict::Incorrect {
            oracle.kind = Kind::of(outcome);
            return Ok(match oracle.pipeline {
                Some(_) => Case { module: slice(source.module, &[source.function]), names: vec![pair.source] },
                None => merge(source, target),
            });
        }
        why.message =
            format!("nothing to reduce: no pair is incorrect (the last is {})", crate::report::word(outcome.verdict));
    }
    Err(why)
}

fn sides<'a>(unit: &'a Unit, source: &str, target: &str) -> Option<[Side<'a>; 2]> {
    Some([unit.source.side(source)?, unit.target().side(target)?])
}

impl Oracle {
    fn optimize(&self, text: &str) -> Option<Result<Unit, Problem>> {
        let (opt, passes) = self.pipeline.as_ref()?;
        Some(Input::parse("the input", text.into()).and_then(|source| Unit::through(opt, passes, source)))
    }

    fn verify(&self, source: Side, target: Side) -> Outcome {
        let options = Options { timeout: self.patience, ..self.options.clone() };
        let pool = Pool { time: self.patience + Duration::from_millis(500), ..self.pool.clone() };
        pool.once(|| verify(source, target, &options))
            .unwrap_or_else(|why| Outcome::new(Verdict::Unknown, why.to_string()))
    }
}

impl Judge for Oracle {
    fn fails(&mut self, case: &Case) -> bool {
        let unit = self.pipeline.as_ref().and_then(|_| self.optimize(&case.module.to_string()));
        let pair = match &unit {
            Some(unit) => unit.as_ref().ok().and_then(|unit| sides(unit, &case.names[0], &case.names[0])),
            None => Some([case.side(0), case.side(1)]),
        };
        let start = Instant::now();
        let outcome = pair.map(|[source, target]| self.verify(source, target));
        let fails = outcome
            .is_some_and(|outcome| outcome.verdict == Verdict::Incorrect && self.kind.admits(&Kind::of(outcome)));
        if fails {
            self.patience = (start.elapsed() * 3 + Duration::from_millis(300)).min(self.options.timeout);
        }
        fails
    }

    fn refines(&mut self, source: Side, target: Side) -> bool {
        matches!(self.verify(source, target).verdict, Verdict::Correct | Verdict::Bounded)
    }

    fn is_done(&self) -> bool {
        self.pool.stop.reason().is_some()
    }
}
