//! `llrefine lit`.

use super::args::{BatchArgs, EngineArgs, OptArgs, OutputArgs, function_name};
use super::session::{Plan, Prepared, Session};
use super::{Exit, tell};
use crate::driver::{
    Input, Pair, Pairing, Selection, Tool, Unit, Version, files_under, is_interprocedural, read_ir, scratch_folder,
};
use crate::lit::{Rebuilt, Run, excuse, from_checks, is_refusal, runs_allowing};
use crate::report::{Entry, Location, Problem, shell_word};
use crate::verify::Verdict;
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// Tests, or directories of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Take the target from the generated CHECK lines, and run no opt
    #[arg(long)]
    from_checks: bool,
    /// Check only the tests that git says are new or changed since the branch left REV
    #[arg(long, value_name = "REV")]
    changed_since: Option<String>,
    /// Check only this function; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = function_name)]
    func: Vec<String>,
    /// Follow RUN lines with this pass too, such as one of your own; may be repeated
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    allow_pass: Vec<String>,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    batch: BatchArgs,
    #[command(flatten)]
    opt: OptArgs,
}

/// One RUN line.
struct Item {
    path: PathBuf,
    line: u32,
    run: Result<Run, String>,
}

pub fn run(mut args: Args) -> Result<Exit, Problem> {
    args.batch.cache = true;
    let files = args.files()?;
    let mut session = Session::start(&args.engine, &args.batch, &args.output, (&files, &args.func, args.from_checks))?;
    if let Some(revision) = args.changed_since.as_ref().filter(|_| files.is_empty()) {
        tell(&Problem::new(format!("no test has changed since {revision}")).render("note"));
        return session.finish(None);
    }
    let mut items = Vec::new();
    for path in files {
        match read_ir(&path) {
            Ok(test) => items.extend(args.items(&path, &test)),
            Err(problem) => session.output.error(problem),
        }
    }
    let opt = (!args.from_checks).then(|| args.opt.tool(&session.pool.stop)).transpose()?;
    let version = opt.as_ref().and_then(Tool::version);
    session.check(&items, |item| &item.path, |item| args.prepare(item, opt.as_ref(), version.as_ref()));
    session.finish(args.changed_since.is_none().then_some("no RUN line could be followed"))
}

impl Args {
    fn files(&self) -> Result<Vec<PathBuf>, Problem> {
        let mut files = Vec::new();
        for path in &self.paths {
            path.metadata().map_err(|error| Problem::in_file(path, format!("cannot read it: {error}")))?;
            let (folder, mut found) = match path.is_dir() {
                true => (path.as_path(), files_under(path, &["ll"])?),
                false => (path.parent().unwrap_or(Path::new("")), vec![path.clone()]),
            };
            if let Some(revision) = &self.changed_since {
                let changed = changed_since(folder, revision)?;
                found.retain(|file| changed.contains(file));
            }
            files.extend(found);
        }
        Ok(files)
    }

    /// A RUN line that would only repeat another's work is dropped.
    fn items(&self, path: &Path, test: &str) -> Vec<Item> {
        let mut items: Vec<Item> = Vec::new();
        for (line, run) in runs_allowing(test, &self.allow_pass) {
            let repeats = |earlier: &Item| match (&earlier.run, &run) {
                (Ok(a), Ok(b)) => a.stages == b.stages && (!self.from_checks || a.prefixes == b.prefixes),
                _ => false,
            };
            if !items.iter().any(repeats) {
                items.push(Item { path: path.into(), line, run });
            }
        }
        if items.is_empty() {
            items.push(Item { path: path.into(), line: 0, run: Err("it has no RUN line".into()) });
        }
        items
    }

    fn prepare(&self, item: &Item, opt: Option<&Tool>, version: Option<&Version>) -> Prepared {
        let here = |why: &str| Problem::at(Location::line(&item.path.to_string_lossy(), item.line), why);
        let (run, source) = match item.run.as_ref().map(|run| (run, Input::load(&item.path))) {
            Ok((run, Ok(source))) => (run, source),
            Ok((_, Err(problem))) => return Prepared::Failed(problem),
            Err(why) => return Prepared::Skipped(here(why)),
        };
        let selection = Selection { functions: self.func.clone(), ..Selection::default() };
        let made = match opt.map(|opt| optimize(opt, run, &source.text)) {
            Some(Ok(text)) => Input::parse(&format!("{} after opt", source.name), text).map(|target| {
                let pairing = match self.func.is_empty() && is_interprocedural(&run.name()) {
                    true => Pairing::of_modules(),
                    false => Pairing { orphans: Vec::new(), ..selection.pair_across(&source, &target) },
                };
                (target, pairing)
            }),
            // A test may be for another version or build of LLVM. A crash, a hang or a fatal error is never that.
            Some(Err(refusal)) if is_refusal(&refusal.message) => return Prepared::Skipped(here(&refusal.message)),
            Some(Err(failure)) => match excuse(&source.text, version.map_or("", |version| &version.details)) {
                Some(why) => return Prepared::Skipped(here(&format!("{why}, and {}", failure.message))),
                None => Err(here(&failure.message)),
            },
            None => from_checks(&source, &run.prefixes).map(|Rebuilt { target, functions, left_out }| {
                let wanted = functions.into_iter().filter(|name| selection.wants(name));
                let pairs = wanted.map(|name| Pair { source: name.clone(), target: name }).collect();
                (target, Pairing { pairs, lost: Vec::new(), orphans: left_out })
            }),
        };
        match made {
            Err(problem) => Prepared::Failed(problem),
            Ok((_, Pairing { pairs, lost, orphans })) if pairs.is_empty() && lost.is_empty() => {
                let why = if opt.is_some() {
                    "it leaves no function to check"
                } else {
                    "no function has generated CHECK lines"
                };
                Prepared::Skipped(orphans.into_iter().next().unwrap_or_else(|| here(why)))
            }
            Ok((target, pairing)) => {
                let unit = Unit::optimized(source, target, &run.name());
                let flag =
                    opt.map_or("--from-checks".into(), |opt| shell_word(&format!("--opt={}", opt.path.display())));
                let flag = self.allow_pass.iter().fold(flag, |all, pass| all + " --allow-pass=" + &shell_word(pass));
                let compiler = version.map(|version| version.name.clone());
                let amend = move |unit: &Unit, entry: &mut Entry| {
                    entry.compiler = compiler.clone();
                    point_into_test(unit, entry, &flag)
                };
                Prepared::Plan(Box::new(Plan { unit, pairing, amend: Some(Box::new(amend)) }))
            }
        }
    }
}

/// `opt` runs in an empty folder, which is its temporary folder too, so that whatever it writes there goes with it.
fn optimize(opt: &Tool, run: &Run, test: &str) -> Result<String, Problem> {
    let folder = scratch_folder()?;
    let environment = vec![("TMPDIR".into(), folder.path().into())];
    let opt = Tool { folder: Some(folder.path().into()), environment, ..opt.clone() };
    run.stages.iter().try_fold(test.to_string(), |ir, arguments| opt.optimize(arguments, &ir))
}

/// What `opt` printed is in no file, so a place in it becomes the function in the test, and a quotation.
fn point_into_test(unit: &Unit, entry: &mut Entry, flag: &str) {
    if entry.location.file != unit.source.name {
        let line = unit.source.module.function(&entry.function).map_or(0, |function| function.span.line);
        let place = std::mem::replace(&mut entry.location, Location::line(&unit.source.name, line));
        let quoted =
            place.excerpt.map(|line| format!("opt wrote `{}`", (line.before + &line.marked + &line.after).trim()));
        entry.hint = entry.hint.take().or(quoted);
    }
    if entry.verdict != Verdict::Correct {
        let function = (!entry.function.is_empty()).then(|| shell_word(&format!("--func={}", entry.function)));
        let function = function.map_or(String::new(), |flag| format!(" {flag}"));
        entry.replay = Some(format!("llrefine lit {} {flag}{function}", shell_word(&unit.source.name)));
    }
}

/// The files under `folder` that differ from where the branch left `revision`, or that git does not track.
fn changed_since(folder: &Path, revision: &str) -> Result<BTreeSet<PathBuf>, Problem> {
    let git = Tool::find("git", Some(Path::new("git")))?;
    let diff = ["diff", "--name-only", "-z", "--relative", "--merge-base", "--end-of-options", revision, "--"];
    let mut files = BTreeSet::new();
    for command in [&diff[..], &["ls-files", "-z", "--others", "--exclude-standard"]] {
        let arguments: Vec<_> =
            [OsStr::new("-C"), folder.as_os_str()].into_iter().chain(command.iter().map(OsStr::new)).collect();
        files.extend(
            git.run(&arguments, b"")?.split(|byte| *byte == 0).map(|name| folder.join(OsStr::from_bytes(name))),
        );
    }
    Ok(files)
}
