//! `llrefine audit`.

use super::args::{BatchArgs, EngineArgs, OptArgs, OutputArgs};
use super::follow::{Follower, pair_file};
use super::session::{Plan, Prepared, Session};
use super::{Exit, this_command};
use crate::audit::{Found, Lone, audit};
use crate::driver::{Input, Pair, Pairing, Tool, Unit, read_document};
use crate::lit::{from_checks, runs};
use crate::passes::{Change, Changes, Pipeline};
use crate::report::{Entry, Location, Problem, counted};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// An issue, a mail or a patch, as saved; `-` is standard input
    document: PathBuf,
    /// Save each pair in DIR
    #[arg(long, value_name = "DIR")]
    emit: Option<PathBuf>,
    /// Put a module that has no second side through this pipeline [default: those that the document names, or default<O2>]
    #[arg(long, value_name = "PIPELINE")]
    passes: Option<String>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    opt: OptArgs,
}

/// Where pairs go when there is no `--emit`.
const OUT: &str = "llrefine-out";
/// For a module that no named pass changes.
const USUAL_PIPELINE: &str = "default<O2>";

struct Item<'a> {
    args: &'a Args,
    /// From 1.
    number: usize,
    found: Found,
}

pub fn run(args: Args) -> Result<Exit, Problem> {
    let (name, text) = read_document(&args.document)?;
    let mut session = Session::start(&args.engine, &BatchArgs::default(), &args.output, ())?;
    session.watch_behaviour();
    session.checker.list_all |= args.output.format == crate::report::Format::Markdown;
    let stop = session.pool.stop.clone();
    let optimize = |ir: &str| {
        let pipelines = [args.passes.as_deref().unwrap_or(USUAL_PIPELINE), "default<O3>"]
            .map(|passes| [format!("-passes={passes}")]);
        args.opt
            .tool(&stop)
            .iter()
            .flat_map(|opt| pipelines.iter().flat_map(|passes| opt.optimize(passes, ir)))
            .collect()
    };
    let mut audit = audit(&name, &text, &optimize);
    let (mut modules, mut faults) = (Vec::new(), Vec::new());
    for lone in &audit.lone {
        match expectations(&name, lone) {
            Ok(pairs) if pairs.is_empty() => modules.push(lone),
            Ok(pairs) => audit.pairs.extend(pairs),
            Err(fault) => faults.push(fault),
        }
    }
    let named = args.passes.clone().map_or(audit.pipelines, |passes| vec![passes]);
    let fallback = (args.passes.is_none() && !named.iter().any(|it| it == USUAL_PIPELINE)).then_some(USUAL_PIPELINE);
    let command = |passes: &str| format!("`opt -passes={passes}`");
    let commands = named.iter().map(|passes| command(passes)).collect::<Vec<_>>().join(" and ");
    let commands = match fallback.map(command) {
        Some(usual) if named.is_empty() => usual,
        Some(usual) => format!("{commands}, or else {usual}"),
        None => commands,
    };
    let lone = format!("{} with no second side, for {commands}", counted(modules.len(), "module"));
    audit.document.found.extend((!modules.is_empty()).then_some(lone));
    session.output.introduce(audit.document);
    session.output.report.skipped = audit.skipped;
    faults.into_iter().for_each(|fault| session.output.error(fault));
    for lone in modules {
        let here = |why: &str| Problem::at(Location::line(&name, lone.line), why);
        let mut has_result = false;
        for (index, passes) in named.iter().map(String::as_str).chain(fallback).enumerate() {
            if has_result && index == named.len() {
                break;
            }
            let suffix = if index == 0 { String::new() } else { format!("-{}", index + 1) };
            let out = &args.out().join(format!("line-{}{suffix}", lone.line));
            let follower = Follower { file: &name, functions: &[], out, guesses: &lone.guesses };
            match args.opt.tool(&stop).and_then(|opt| follow(&mut session, &follower, opt, passes, &lone.text)) {
                Ok(true) => has_result = true,
                Ok(false) => {
                    let why = format!("opt changes nothing in this module with -passes={passes}");
                    session.output.report.skipped.push(here(&why))
                }
                // The document's pipeline may be one of another release.
                Err(why) if index < named.len() && fallback.is_some() => session.output.warn(&here(&why.message)),
                Err(why) => session.output.error(here(&why.message)),
            }
        }
    }
    let items: Vec<_> = (1..).zip(audit.pairs).map(|(number, found)| Item { args: &args, number, found }).collect();
    session.check(
        &items,
        |item| &item.args.document,
        |item| item.plan(&name).map_or_else(Prepared::Failed, Prepared::Plan),
    );
    session.finish(Some("the document has no function with a second side"))
}

/// The transformations that a test's generated CHECK lines expect.
fn expectations(name: &str, lone: &Lone) -> Result<Vec<Found>, Problem> {
    let source = &Input::parse(name, lone.text.clone())?;
    source.ill_formed.first().map_or(Ok(()), |(_, fault)| Err(fault.clone()))?;
    let mut all: Vec<_> = runs(&source.text).into_iter().filter_map(|(_, run)| Some(run.ok()?.prefixes)).collect();
    all.extend(all.is_empty().then(|| vec!["CHECK".to_string()]));
    all.dedup();
    let mut pairs = Vec::new();
    for rebuilt in all.iter().filter_map(|prefixes| from_checks(source, prefixes).ok()) {
        pairs.extend(rebuilt.functions.iter().map(|name| Found {
            source: source.text.clone(),
            target: Some(rebuilt.target.text.clone()),
            pair: Pair { source: name.clone(), target: name.clone() },
            guesses: [&lone.guesses[..], &rebuilt.target.assumptions].concat(),
        }));
    }
    Ok(pairs)
}

/// Did any pass change anything?
fn follow(session: &mut Session, follower: &Follower, opt: Tool, passes: &str, ir: &str) -> Result<bool, Problem> {
    let before = session.output.report.results.len();
    let pipeline =
        Pipeline { opt, arguments: vec![format!("-passes={passes}"), "-strip-debug".into()], functions: Vec::new() };
    let mut changes = Changes::new(pipeline.dumps(ir)?);
    changes.takes_whole_modules = true;
    follower.check_all(session, &mut changes).map_or(Ok(()), Err)?;
    Ok(session.output.report.results.len() > before)
}

impl Args {
    fn out(&self) -> &Path {
        self.emit.as_deref().unwrap_or(Path::new(OUT))
    }
}

impl Item<'_> {
    fn plan(&self, name: &str) -> Result<Box<Plan>, Problem> {
        let Found { source, target, pair, guesses } = &self.found;
        let parse = |text: &String| Input::parse(name, text.clone());
        let unit = Unit::new(parse(source)?, target.as_ref().map(parse).transpose()?);
        let files = Change::SIDES.map(|side| pair_file(self.args.out(), self.number, &pair.source, side));
        if let Some(folder) = self.args.emit.as_ref().filter(|_| unit.faults(pair).is_empty()) {
            let write = |(file, input): (&String, &Input)| std::fs::write(file, input.module.to_string());
            std::fs::create_dir_all(folder)
                .and_then(|()| files.iter().zip([&unit.source, unit.target()]).try_for_each(write))
                .map_err(|error| Problem::in_file(folder, format!("cannot save a pair: {error}")))?;
        }
        let (guesses, [_, target]) = (guesses.clone(), files);
        let save = if self.args.emit.is_some() {
            String::new()
        } else {
            format!("{} --emit {OUT} >/dev/null; ", this_command())
        };
        let amend = move |_: &Unit, entry: &mut Entry| {
            entry.rest_on(&guesses);
            let again = entry.counterexample.as_ref().map(|_| this_command());
            entry.replay = entry.run_command(&target).map(|run| format!("{save}{run}")).or(again);
        };
        let pairing = Pairing { pairs: vec![pair.clone()], ..Pairing::default() };
        Ok(Box::new(Plan { unit, pairing, amend: Some(Box::new(amend)) }))
    }
}
