//! `llrefine lint`.

use super::args::{EngineArgs, OptArgs, function_name};
use super::output::Sink;
use super::{Exit, tell};
use crate::driver::{Input, Selection, Unit};
use crate::lint::{Scope, fix, lint};
use crate::passes::{Change, Changes, Pipeline};
use crate::report::{Finding, Findings, Format, Location, Problem, global_name, word};
use crate::verify::{Options, Side, Verdict, verify};
use crate::worker::{Pool, Stop};
use llrefine_ir::edit::add_function;
use llrefine_ir::{Function, print_function};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Text or bitcode; `-` is standard input
    file: PathBuf,
    /// Also follow the poison of flags, shifts and conversions
    #[arg(long)]
    all: bool,
    /// List every literal undef or poison operand, and say whether it can be selected
    #[arg(long, conflicts_with = "all")]
    operands: bool,
    /// Write IR without them, verified as a refinement; the findings go to standard error
    #[arg(long)]
    fix: bool,
    /// Lint what this pipeline makes, and name the pass that brought each origin in
    #[arg(long, value_name = "PIPELINE")]
    passes: Option<String>,
    /// Lint only this function; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = function_name)]
    func: Vec<String>,
    /// The form of the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Write the report, or with --fix the IR, to FILE
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    opt: OptArgs,
}

struct Linter {
    scope: Scope,
    options: Options,
    pool: Pool,
}

pub fn run(args: Args) -> Result<Exit, Problem> {
    let mut sink = Sink::open(args.output.as_deref())?;
    let scope = if args.operands {
        Scope::Operands
    } else if args.all {
        Scope::All
    } else {
        Scope::Usual
    };
    let linter = Linter { scope, options: args.engine.options(), pool: args.engine.pool(Stop::on_signals(None)) };
    let (mut input, mut changes) = (Input::load(&args.file)?, Vec::new());
    let selection = Selection { functions: args.func.clone(), ..Selection::default() };
    selection.require_names(&[&input])?;
    if let Some(passes) = &args.passes {
        let opt = args.opt.tool(&linter.pool.stop)?;
        let pipeline = Pipeline { opt, arguments: vec![format!("-passes={passes}")], functions: args.func.clone() };
        changes = Changes::new(pipeline.dumps(&input.text)?).collect::<Result<_, _>>()?;
        input = Unit::through(&pipeline.opt, passes, input)?.target.expect("a pipeline makes a target");
    }
    let functions = input.module.functions.iter().filter(|function| !function.is_declaration());
    let functions: Vec<_> = functions.filter(|function| selection.wants(&function.name)).collect();
    let mut found = linter.lint(&input, &functions);
    found.errors =
        input.ill_formed.iter().filter(|(name, _)| selection.wants(name)).map(|(_, why)| why.clone()).collect();
    if functions.is_empty() && found.errors.is_empty() {
        return Err(Problem::in_file(&input.name, "nothing to check: it defines no function"));
    }
    input.warnings.iter().for_each(|warning| tell(&warning.render("warning")));
    found.errors.iter().for_each(|error| tell(&error.render("error")));
    for findings in found.findings.chunk_by_mut(|a, b| a.function == b.function) {
        linter.blame(findings, &changes);
    }
    if args.fix {
        tell(&found.render(args.format));
        return if found.errors.is_empty() {
            linter.fix(&input, &functions, &found, &mut sink)
        } else {
            Ok(Exit::BadInput)
        };
    }
    sink.write(&found.render(args.format))?;
    Ok(match () {
        () if !found.findings.is_empty() => Exit::Incorrect,
        () if !found.errors.is_empty() => Exit::BadInput,
        () if !found.undecided.is_empty() => Exit::Undecided,
        () => Exit::Success,
    })
}

fn about(input: &Input, function: &Function, what: impl std::fmt::Display) -> Problem {
    Problem::at(Location::line(&input.name, function.span.line), format!("{}: {what}", global_name(&function.name)))
}

impl Linter {
    fn lint(&self, input: &Input, functions: &[&Function]) -> Findings {
        let mut all = Findings::default();
        let work = |index: usize| lint(input, functions[index], self.scope, &self.options);
        self.pool.run(
            0..functions.len(),
            work,
            |index, result| (index, result),
            |(index, result)| match result {
                Ok(Findings { findings, undecided, .. }) => {
                    all.findings.extend(findings);
                    all.undecided.extend(undecided);
                }
                Err(failure) => all.undecided.push(about(input, functions[index], failure)),
            },
        );
        all
    }

    /// `findings` are of one function. Going back, an origin is laid to the first pass before which it was not there,
    /// and there were fewer of its kind.
    fn blame(&self, findings: &mut [Finding], changes: &[Change]) {
        let (name, mut after) = (findings[0].function.clone(), findings.to_vec());
        for change in changes.iter().rev().filter(|change| change.function == name) {
            let Ok(input) = Input::parse(Change::SIDES[0], change.text(0)) else { return };
            let before = self.lint(&input, &Vec::from_iter(input.side(&name).map(|side| side.function)));
            if !before.undecided.is_empty() {
                return;
            }
            for finding in findings.iter_mut().filter(|finding| finding.pass.is_none()) {
                let of_kind =
                    |all: &[Finding]| all.iter().filter(|other| other.origin.kind == finding.origin.kind).count();
                let was_there =
                    before.findings.iter().any(|other| other.origin.instruction == finding.origin.instruction);
                finding.pass = (!was_there && of_kind(&before.findings) < of_kind(&after)).then(|| change.pass.clone());
            }
            if findings.iter().all(|finding| finding.pass.is_some()) {
                return;
            }
            after = before.findings;
        }
    }

    /// A function whose fix is not proved is written as it was.
    fn fix(&self, input: &Input, functions: &[&Function], found: &Findings, sink: &mut Sink) -> Result<Exit, Problem> {
        let (mut module, mut complete) = (input.module.clone(), found.undecided.is_empty());
        for &function in functions {
            let own: Vec<_> =
                found.findings.iter().filter(|finding| *finding.function == *function.name).cloned().collect();
            let fixed = fix(&input.module, function, &own);
            complete &= own.iter().all(|finding| finding.origin.line > 0);
            if print_function(&module, &fixed) == print_function(&module, function) {
                continue;
            }
            let [source, target] = [function, &fixed].map(|function| Side { module: &input.module, function });
            match self.pool.once(|| verify(source, target, &self.options)) {
                Ok(outcome) if outcome.verdict == Verdict::Correct => {
                    tell(&about(input, function, "fixed, and verified as a refinement").render("note"));
                    add_function(&mut module, fixed);
                }
                other => {
                    let why = other
                        .map_or_else(|failure| failure.to_string(), |o| format!("{}: {}", word(o.verdict), o.reason));
                    tell(
                        &about(input, function, format!("left as it was, since its fix is not proved ({why})"))
                            .render("warning"),
                    );
                    complete = false;
                }
            }
        }
        sink.write(&module.to_string())?;
        Ok(if complete { Exit::Success } else { Exit::Undecided })
    }
}
