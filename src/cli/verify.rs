//! `llrefine verify`.

use super::args::{BatchArgs, EngineArgs, OptArgs, OutputArgs, function_name};
use super::rules::RuleArgs;
use super::session::{Plan, Prepared, Session};
use super::{Exit, this_command};
use crate::audit::audit;
use crate::driver::{Input, Pairing, Selection, Tool, Unit, files_under, read_document};
use crate::report::{Entry, Problem, global_name, shell_word};
use crate::worker::map_in_parallel;
use std::path::{Path, PathBuf};

/// Two files of at least this many bytes are worth a thread each.
const LARGE: u64 = 100_000;

#[derive(clap::Args)]
pub struct Args {
    /// One file with @src and @tgt, or of .opt rules; a source and a target, as files or directories; or many files. `-` is standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Check each path by itself, even when there are two
    #[arg(long)]
    each: bool,
    /// Check only this function; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = function_name)]
    func: Vec<String>,
    /// The source function's name [default: src]
    #[arg(long, value_name = "NAME", value_parser = function_name)]
    src_fn: Option<String>,
    /// The target function's name [default: tgt]
    #[arg(long, value_name = "NAME", value_parser = function_name)]
    tgt_fn: Option<String>,
    /// The two files are whole modules: can any client tell them apart? Internal symbols may change
    #[arg(long, conflicts_with_all = ["func", "src_fn", "tgt_fn"])]
    module: bool,
    /// Also check that the source refines the target
    #[arg(long)]
    bidirectional: bool,
    /// Make the target by running opt with this pipeline
    #[arg(long, value_name = "PIPELINE")]
    passes: Option<String>,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    batch: BatchArgs,
    #[command(flatten)]
    opt: OptArgs,
}

/// Files that are checked together.
#[derive(Hash)]
struct Item {
    source: PathBuf,
    target: Option<PathBuf>,
    /// It was found in a directory, so it is no error if it holds no pair.
    found: bool,
}

struct Planner {
    selection: Selection,
    /// The `opt` and the pipeline that make the target.
    pipeline: Option<(Tool, String)>,
    alone: bool,
    whole_modules: bool,
    threads: Option<usize>,
}

pub fn run(args: Args) -> Result<Exit, Problem> {
    let (items, unpaired) = items(&args)?;
    if args.module && (args.rules.takes_pairs() || items.iter().any(|item| args.rules.is_rule_file(&item.source))) {
        return Err(Problem::new("--module compares modules of IR, and does not go with rules or their flags"));
    }
    let identity = (&items, &args.func, &args.src_fn, &args.tgt_fn, &args.passes, args.bidirectional, &args.rules);
    let mut session = Session::start(&args.engine, &args.batch, &args.output, (identity, args.module))?;
    session.bidirectional = args.bidirectional;
    unpaired.iter().for_each(|path| session.output.warn(&Problem::in_file(path, "not checked: it has no source")));
    let planner = Planner {
        pipeline: args.passes.map(|passes| args.opt.tool(&session.pool.stop).map(|opt| (opt, passes))).transpose()?,
        selection: Selection { functions: args.func, source: args.src_fn, target: args.tgt_fn },
        alone: items.len() == 1,
        whole_modules: args.module,
        threads: session.pool.workers,
    };
    let (general, items): (Vec<_>, Vec<_>) =
        items.into_iter().partition(|item| args.rules.takes_pairs() || args.rules.is_rule_file(&item.source));
    for (ordinal, item) in general.iter().enumerate() {
        match (!args.rules.is_rule_file(&item.source)).then(|| planner.prepare(item)) {
            None => args.rules.check_file(&mut session, &item.source, &planner.selection, ordinal),
            Some(Prepared::Plan(plan)) => args.rules.check_plan(&mut session, &plan, ordinal),
            Some(Prepared::Skipped(why)) => session.output.report.skipped.push(why),
            Some(Prepared::Failed(why)) => session.output.error(why),
        }
    }
    session.check(&items, |item| &item.source, |item| planner.prepare(item));
    session.finish(Some("no pair of functions was found"))
}

/// What to check, and the files of a target directory that the source directory lacks.
fn items(args: &Args) -> Result<(Vec<Item>, Vec<PathBuf>), Problem> {
    let each = args.each || args.passes.is_some() || args.paths.iter().any(|path| args.rules.is_rule_file(path));
    if let ([source, target], false) = (&args.paths[..], each) {
        return match (source.is_dir(), target.is_dir()) {
            (true, true) => paired_directories(source, target),
            (false, false) => {
                Ok((vec![Item { source: source.clone(), target: Some(target.clone()), found: false }], vec![]))
            }
            _ => Err(Problem::new("a file cannot be compared with a directory; --each checks each by itself")),
        };
    }
    let mut files = Vec::new();
    for path in &args.paths {
        if path.is_dir() {
            files.extend(files_under(path, &["ll", "bc", "opt"])?.into_iter().map(|file| (file, true)));
        } else {
            files.push((path.clone(), false));
        }
    }
    let listed: std::collections::BTreeSet<_> = files.iter().map(|(file, _)| file.clone()).collect();
    let twin =
        |file: &Path, from, to| twin(file, from, to).filter(|twin| args.passes.is_none() && listed.contains(twin));
    let sources = files.into_iter().filter(|(file, _)| twin(file, "tgt", "src").is_none());
    Ok((sources.map(|(source, found)| Item { target: twin(&source, "src", "tgt"), source, found }).collect(), vec![]))
}

/// `a.tgt.ll` for `a.src.ll`, or the other way round.
fn twin(file: &Path, from: &str, to: &str) -> Option<PathBuf> {
    let (stem, extension) = file.file_name()?.to_str()?.rsplit_once(&format!(".{from}."))?;
    Some(file.with_file_name(format!("{stem}.{to}.{extension}")))
}

fn paired_directories(sources: &Path, targets: &Path) -> Result<(Vec<Item>, Vec<PathBuf>), Problem> {
    let moved = |file: &Path, from: &Path, to: &Path| to.join(file.strip_prefix(from).unwrap_or(file));
    let item = |source: PathBuf| Item { target: Some(moved(&source, sources, targets)), source, found: true };
    let mut unpaired = files_under(targets, &["ll", "bc"])?;
    unpaired.retain(|file| !moved(file, targets, sources).exists());
    Ok((files_under(sources, &["ll", "bc"])?.into_iter().map(item).collect(), unpaired))
}

impl Item {
    /// Points to `audit` if that can read what this command cannot, or if the file is plainly no module.
    fn with_advice(&self, mut problem: Problem) -> Problem {
        let is_pasted = |(name, text): (String, String)| {
            let audit = audit(&name, &text, &|_| Vec::new());
            let is_whole =
                |text: &String| Input::parse(&name, text.clone()).is_ok_and(|input| input.ill_formed.is_empty());
            let has_pair =
                audit.pairs.first().is_some_and(|found| found.target.iter().chain([&found.source]).all(is_whole));
            has_pair || !text.lines().any(|line| line.starts_with("define "))
        };
        let is_small = self.source.metadata().is_ok_and(|file| file.is_file() && file.len() < 10 * LARGE);
        if self.target.is_none() && is_small && read_document(&self.source).is_ok_and(is_pasted) {
            let file = shell_word(&self.source.to_string_lossy());
            problem.message +=
                &format!("\nif this is a report, a mail, a diff or a fragment, try `llrefine audit {file}`");
        }
        problem
    }
}

impl Planner {
    fn prepare(&self, item: &Item) -> Prepared {
        let mut plan = match self.plan(item) {
            Ok(plan) => plan,
            Err(problem) => return Prepared::Failed(item.with_advice(problem)),
        };
        if let Some((_, fault)) = plan.unit.source.ill_formed.first_mut() {
            *fault = item.with_advice(fault.clone());
        }
        let (pairing, source) = (&plan.pairing, &plan.unit.source);
        if !pairing.pairs.is_empty() || (!self.alone && !pairing.lost.is_empty()) {
            return Prepared::Plan(Box::new(plan));
        }
        let source_name = global_name(self.selection.source.as_deref().unwrap_or("src"));
        let target_name = global_name(self.selection.target.as_deref().unwrap_or("tgt"));
        let why = match (pairing.orphans.first(), source.ill_formed.first()) {
            (Some(orphan), _) => return Prepared::Failed(orphan.clone()),
            (None, Some((_, fault))) => return Prepared::Failed(fault.clone()),
            _ if source.module.functions.iter().all(|function| function.blocks.is_empty()) => {
                "it defines no function".into()
            }
            _ if !self.selection.functions.is_empty() => "no pair has a function that --func names".into(),
            _ => format!(
                "it has no {source_name} and {target_name}; give a target file, --src-fn and --tgt-fn, or --passes"
            ),
        };
        let problem = Problem::in_file(&source.name, format!("nothing to check: {why}"));
        if item.found || (!self.alone && !self.selection.functions.is_empty()) {
            Prepared::Skipped(problem)
        } else {
            Prepared::Failed(problem)
        }
    }

    fn plan(&self, item: &Item) -> Result<Plan, Problem> {
        let unit = self.load(item)?;
        let pairing = match (self.whole_modules, &unit.target) {
            (false, _) => self.selection.pair(&unit, self.alone)?,
            (true, Some(_)) => Pairing::of_modules(),
            (true, None) => return Err(Problem::in_file(&item.source, "--module needs a target file, or --passes")),
        };
        let (pipeline, typed) = (
            self.pipeline.clone(),
            [Some(&item.source), item.target.as_ref()].map(|path| path.map(|path| path.to_string_lossy().into_owned())),
        );
        let amend = move |_: &Unit, entry: &mut Entry| {
            let [Some(source), target] = &typed else { return };
            let file = target.as_ref().filter(|_| !entry.reversed).unwrap_or(source);
            entry.replay = match pipeline.as_ref().filter(|_| !entry.reversed) {
                Some((opt, passes)) => {
                    let words =
                        [&*opt.path.to_string_lossy(), "-S", &format!("-passes={passes}"), source].map(shell_word);
                    entry.run_command("-").map(|run| format!("{} | {run}", words.join(" ")))
                }
                None => entry.run_command(file),
            };
            if entry.replay.is_none() && entry.counterexample.is_some() {
                entry.replay = Some(this_command());
            }
        };
        Ok(Plan { unit, pairing, amend: Some(Box::new(amend)) })
    }

    fn load(&self, item: &Item) -> Result<Unit, Problem> {
        let paths: Vec<_> = std::iter::once(&item.source).chain(&item.target).collect();
        let large = self.alone && paths.len() > 1 && item.source.metadata().is_ok_and(|file| file.len() >= LARGE);
        let threads = if large { self.threads.unwrap_or(2) } else { 1 };
        let mut inputs = map_in_parallel(&paths, threads, |path| Input::load(path)).into_iter();
        let source = inputs.next().expect("every item has a source")?;
        let Some((opt, passes)) = &self.pipeline else { return Ok(Unit::new(source, inputs.next().transpose()?)) };
        Unit::through(opt, passes, source)
    }
}
