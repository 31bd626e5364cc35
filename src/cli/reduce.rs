//! `llrefine reduce`.

use super::args::{EngineArgs, OptArgs, duration, function_name};
use super::output::Sink;
use super::{Exit, tell};
use crate::driver::{Input, Pair, Selection, Tool, Unit, read_ir, slice};
use crate::passes::{Change, Changes, Pipeline};
use crate::reduce::{Case, Judge, merge, reduce, text_for};
use crate::report::{Problem, printable};
use crate::verify::{Options, Outcome, Side, Verdict, verify};
use crate::worker::{Pool, Stop};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct Args {
    /// A file with @src and @tgt, the source of a pair, C or C++, or with -O or --passes the input of opt
    file: PathBuf,
    /// The target
    #[arg(conflicts_with_all = ["passes", "level"])]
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
    /// Find the pass of this level's pipeline that miscompiles, and shrink its input [default for C and C++: 2]
    #[arg(short = 'O', value_name = "LEVEL", value_parser = ["0", "1", "2", "3", "s", "z"], conflicts_with = "passes")]
    level: Option<String>,
    /// The clang that compiles C and C++ [default: the newest on PATH]
    #[arg(long, value_name = "PATH")]
    clang: Option<PathBuf>,
    /// More arguments for clang
    #[arg(last = true, value_name = "CLANG_ARG")]
    clang_args: Vec<String>,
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
    /// It runs the passes. With none, it only reads each case that is kept.
    opt: Option<Tool>,
    /// The release of LLVM that cases are written for, if it is not the latest.
    version: Option<u32>,
    passes: Option<String>,
    has_complained: bool,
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
    let runs_pipeline = args.level.is_some() || is_c(&args.file);
    let opt = args.opt.tool(&Stop::default());
    let is_needed = runs_pipeline || args.passes.is_some() || args.opt.opt.is_some();
    let opt = if is_needed { Some(opt?) } else { opt.ok() };
    let mut oracle = Oracle {
        options: args.engine.options(),
        pool: args.engine.pool(Stop::on_signals(None)),
        version: opt.as_ref().filter(|_| is_needed).and_then(Tool::version).map(|version| version.major),
        opt,
        passes: args.passes.clone(),
        kind: Kind::default(),
        patience: args.engine.timeout,
        has_complained: false,
    };
    let (case, blamed) = match runs_pipeline {
        true => first_wrong_change(&args, &mut oracle).map(|(case, pass)| (case, Some(pass)))?,
        false => (first_failure(&args, &mut oracle)?, None),
    };
    oracle.pool.stop.spend(args.budget);
    // An opt that cannot read the pair as it was given says nothing of the smaller ones.
    if oracle.passes.is_none() && oracle.read(&case).is_err() {
        oracle.opt = None;
    }
    if !oracle.fails(&case) && !oracle.is_done() {
        let why = "the failure does not remain when the pair stands alone in one module";
        return Err(Problem::in_file(&args.file, why));
    }
    let (before, mut case) = (case.instructions(), reduce(case, &mut oracle));
    let after = case.instructions();
    if let Some(unit) = oracle.optimize(text_for(&case.module, oracle.version)).transpose()? {
        let [source, target] =
            sides(&unit, &case.names[0], &case.names[0]).ok_or(Problem::new("opt lost the function"))?;
        case = merge(source, target);
    }
    let origin = match (&oracle.passes, &blamed) {
        (Some(passes), _) => format!("; @tgt is what -passes={} makes of @src\n", printable(passes)),
        (None, Some(pass)) => format!("; reduced from a change that {} made\n", printable(pass)),
        (None, None) => String::new(),
    };
    sink.write(&format!("; {}\n{origin}{}", oracle.kind.reason, text_for(&case.module, oracle.version)))?;
    let stopped = oracle.pool.stop.reason().map(|reason| format!("; {reason}")).unwrap_or_default();
    let blamed = blamed.map(|pass| format!("; the pass to blame is {}", printable(&pass))).unwrap_or_default();
    tell(&format!("reduced from {before} instructions to {after}{stopped}{blamed}\n"));
    Ok(Exit::Success)
}

fn is_c(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| ["c", "i", "cc", "cpp", "cxx", "c++", "C", "ii"].iter().any(|c| extension == *c))
}

/// The first change of the pipeline that is incorrect, and its pass. If that pass alone does the same, the case is its
/// input, and else the pair.
fn first_wrong_change(args: &Args, oracle: &mut Oracle) -> Result<(Case, String), Problem> {
    let level = format!("-O{}", args.level.as_deref().unwrap_or("2"));
    let ir = if is_c(&args.file) {
        let flags =
            [&level, "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names", "-S", "-emit-llvm", "-o", "-"];
        let flags = flags.into_iter().chain(args.clang_args.iter().map(String::as_str)).map(OsStr::new);
        let arguments: Vec<_> = flags.chain([OsStr::new("--"), args.file.as_os_str()]).collect();
        String::from_utf8_lossy(&Tool::find("clang", args.clang.as_deref())?.run(&arguments, b"")?).into()
    } else {
        read_ir(&args.file)?
    };
    let arguments =
        vec![oracle.passes.take().map_or(level, |passes| format!("-passes={passes}")), "-strip-debug".into()];
    let functions = Vec::from_iter(args.func.clone());
    let pipeline = Pipeline { opt: args.opt.tool(&Stop::default())?, arguments, functions };
    let mut undecided = 0;
    for change in Changes::new(pipeline.dumps(&ir)?) {
        if let Some(reason) = oracle.pool.stop.reason() {
            return Err(Problem::in_file(&args.file, format!("nothing to reduce yet: {reason}")));
        }
        let change = change?;
        let (source, target, Change { pass, function, .. }) = (change.text(0), change.text(1), change);
        let unit = Unit::optimized(Input::parse("the source", source)?, Input::parse("the target", target)?, &pass);
        let pair = Pair { source: function.as_str().into(), target: function.as_str().into() };
        let is_wanted = args.func.as_ref().is_none_or(|wanted| *wanted == function) && unit.faults(&pair).is_empty();
        let Some([source, target]) = sides(&unit, &function, &function).filter(|_| is_wanted) else { continue };
        let outcome = oracle.verify(source, target);
        // The entry withdraws a counterexample that the rest of the module may rule out.
        let verdict = unit.entry(&pair, false, outcome.clone()).verdict;
        undecided += usize::from(verdict != Verdict::Correct);
        if verdict == Verdict::Incorrect {
            (oracle.kind, oracle.passes) = (Kind::of(outcome), Some(pass.clone()));
            let input = Case { module: slice(source.module, &[source.function]), names: vec![pair.source] };
            if oracle.fails(&input) {
                return Ok((input, pass));
            }
            oracle.passes = None;
            return Ok((merge(source, target), pass));
        }
    }
    let why = format!("nothing to reduce: no change is incorrect, and {undecided} are not proved");
    Err(Problem::in_file(&args.file, why))
}

fn first_failure(args: &Args, oracle: &mut Oracle) -> Result<Case, Problem> {
    let source = Input::load(&args.file)?;
    let unit = match oracle.optimize(source.text.clone()) {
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
        // After an interrupt, the smallest case so far is the pair itself.
        if outcome.verdict == Verdict::Incorrect || oracle.is_done() {
            oracle.kind = Kind::of(outcome);
            return Ok(match oracle.passes {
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
    /// Whether LLVM accepts the case, if there is an `opt` to ask.
    fn read(&self, case: &Case) -> Result<(), Problem> {
        let read = |opt: &Tool| opt.run(&["-disable-output"], text_for(&case.module, self.version).as_bytes());
        self.opt.as_ref().map(read).transpose().map(drop)
    }

    /// Shows the first error only, since the next candidates are likely to meet the same.
    fn complain(&mut self, problem: Problem) {
        if !std::mem::replace(&mut self.has_complained, true) {
            tell(&Problem::new(format!("a candidate is passed over: {}", problem.message)).render("warning"));
        }
    }

    fn optimize(&self, text: String) -> Option<Result<Unit, Problem>> {
        let (opt, passes) = self.opt.as_ref().zip(self.passes.as_ref())?;
        Some(Input::parse("the input", text).and_then(|source| Unit::through(opt, passes, source)))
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
        let unit = self.passes.as_ref().and_then(|_| self.optimize(text_for(&case.module, self.version)));
        let Ok(unit) = unit.transpose().map_err(|problem| self.complain(problem)) else { return false };
        let pair = match &unit {
            Some(unit) => sides(unit, &case.names[0], &case.names[0]),
            None => Some([case.side(0), case.side(1)]),
        };
        let start = Instant::now();
        let outcome = pair.map(|[source, target]| self.verify(source, target));
        let fails = outcome
            .is_some_and(|outcome| outcome.verdict == Verdict::Incorrect && self.kind.admits(&Kind::of(outcome)));
        if fails {
            self.patience = (start.elapsed() * 3 + Duration::from_millis(300)).min(self.options.timeout);
        }
        fails && (unit.is_some() || self.read(case).map_err(|problem| self.complain(problem)).is_ok())
    }

    fn refines(&mut self, source: Side, target: Side) -> bool {
        matches!(self.verify(source, target).verdict, Verdict::Correct | Verdict::Bounded)
    }

    fn is_done(&self) -> bool {
        self.pool.stop.reason().is_some()
    }
}
