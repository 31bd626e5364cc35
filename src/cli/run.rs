//! `llrefine run`.

use super::Exit;
use super::args::{duration, function_name};
use super::output::Sink;
use crate::driver::{Input, Selection};
use crate::report::{Problem, SCHEMA, Versioned, global_name, json, printable};
use crate::verify::{Execution, Options, TraceKind, Traced, execute, execute_client};
use crate::worker::{Pool, Stop};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Args {
    /// Text or bitcode; `-` is standard input
    file: PathBuf,
    /// The function to run
    #[arg(value_name = "@FUNCTION", value_parser = function_name)]
    function: String,
    /// One for each parameter: 64, -1, 0x40, 1.5, poison, undef, 'undef(0,1)', '<1,2>', null, @g+4, or a block: a+4
    #[arg(value_name = "ARG", allow_negative_numbers = true)]
    arguments: Vec<String>,
    /// Be a client of the module: after its constructors, take several steps, as in `@set 5 @get`
    #[arg(long)]
    module: bool,
    /// With --module, define a declared function: '@hook=@get 3' calls back once, @hook=writes writes through its arguments
    #[arg(long, value_name = "@DECLARED=ACTION", requires = "module")]
    hook: Option<String>,
    /// Memory at entry, as in 'a+4=i32 7,ptr b'; or after event 2, as in '2:a=i8 poison'. The rest is zero
    #[arg(long, value_name = "PLACE=VALUES")]
    memory: Vec<String>,
    /// What a call or a volatile load gives, by its number in the trace: '1=i32 7', 2=unwinds, 3=hangs
    #[arg(long, value_name = "EVENT=VALUES")]
    answer: Vec<String>,
    /// A block's properties, as in a=size:4,at:0x1000,freed:2,read-only:0
    #[arg(long, value_name = "NAME=PROPERTIES")]
    block: Vec<String>,
    /// What a freeze picks, as in '%f=i8 3'
    #[arg(long, value_name = "NAME=VALUES")]
    choose: Vec<String>,
    /// Leave @FUNCTION, `library` functions or `atomics` to --answer
    #[arg(long, value_name = "WHAT")]
    opaque: Vec<String>,
    /// Any other input of the semantics, as a replay command names it
    #[arg(long, value_name = "NAME=NUMBER")]
    set: Vec<String>,
    /// The multiple of every scalable vector's length [default: the least that the function allows]
    #[arg(long, value_name = "N")]
    vscale: Option<NonZeroU32>,
    /// Stop a loop after this many instructions
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    steps: usize,
    /// Hard limit, such as 20, 500ms or 2m
    #[arg(long, value_name = "TIME", default_value = "20s", value_parser = duration)]
    timeout: Duration,
    /// Leave out the values of instructions
    #[arg(short, long)]
    quiet: bool,
    /// The form of the trace
    #[arg(long, value_parser = ["text", "json"], default_value = "text")]
    format: String,
    /// Write the trace to FILE
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

const MEMORY_MB: u64 = 2048;

pub fn run(args: Args) -> Result<Exit, Problem> {
    let (mut sink, input) = (Sink::open(args.output.as_deref())?, Input::load(&args.file)?);
    if !args.module {
        Selection { functions: vec![args.function.clone()], ..Selection::default() }.require_names(&[&input])?;
    }
    let first_in_module = input.ill_formed.first().map(|(_, fault)| fault).filter(|_| args.module);
    if let Some(fault) = input.faults(&args.function).first().copied().or(first_in_module) {
        return Err(fault.clone());
    }
    let options = Options { timeout: args.timeout, ..Options::default() };
    let time = args.timeout + Duration::from_millis(500);
    let pool = Pool { workers: None, time, memory_mb: MEMORY_MB, stop: Stop::on_signals(None) };
    let stopped = |text| Ok(Execution { steps: Vec::new(), end: Traced { text, ..Traced::default() } });
    let work = || match input.side(&args.function).filter(|_| !args.module) {
        Some(side) => execute(side, &args.words(), args.steps, &options),
        None => execute_client(&input.module, &args.words_of_client(), args.steps, &options),
    };
    let execution = pool.once(work).unwrap_or_else(|why| stopped(why.to_string()));
    let mut execution =
        execution.map_err(|why| Problem::new(format!("cannot run {}: {why}", global_name(&args.function))))?;
    execution.steps.retain(|step| !args.quiet || step.kind != TraceKind::Value);
    sink.write(&if args.format == "json" {
        json(&Versioned { schema: SCHEMA, content: &execution })
    } else {
        text(&execution)
    })?;
    Ok(match execution.end.kind {
        TraceKind::Undefined => Exit::Incorrect,
        TraceKind::Stopped => Exit::Undecided,
        _ => Exit::Success,
    })
}

fn text(Execution { steps, end }: &Execution) -> String {
    let line = |mark: &str, step: &Traced| {
        let number = if step.line == 0 { String::new() } else { step.line.to_string() };
        format!("{number:>4} │ {mark}{}\n", printable(&step.text))
    };
    steps.iter().map(|step| line("", step)).chain([line("=> ", end)]).collect()
}

impl Args {
    fn words(&self) -> Vec<String> {
        let flags = [
            ("memory", &self.memory),
            ("answer", &self.answer),
            ("block", &self.block),
            ("choose", &self.choose),
            ("opaque", &self.opaque),
            ("set", &self.set),
        ];
        let settings = flags.into_iter().flat_map(|(flag, all)| all.iter().map(move |one| format!("--{flag}={one}")));
        let vscale = self.vscale.map(|vscale| format!("--vscale={vscale}"));
        self.arguments.iter().cloned().chain(settings).chain(vscale).collect()
    }

    fn words_of_client(&self) -> Vec<String> {
        let hook = self.hook.iter().map(|hook| format!("--hook={hook}"));
        std::iter::once(global_name(&self.function)).chain(self.words()).chain(hook).collect()
    }
}
