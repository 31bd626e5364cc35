//! `llrefine build`.

use super::Exit;
use super::args::{BatchArgs, ChangeArgs, EngineArgs, OutputArgs, duration};
use super::capture::Plugins;
use super::follow::{Context, Follower, Share, safe_name};
use super::session::Session;
use crate::build::{Project, Settings, Step};
use crate::driver::from_here;
use crate::passes::{Changes, Compilation};
use crate::report::{NOT_REACHED, Problem};
use crate::verify::Habit;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(clap::Args)]
#[command(mut_arg("fail_on", |arg| arg.default_value("miscompile")))]
pub struct Args {
    /// A compile_commands.json, a Cargo.toml, or a folder with one
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Check only this source file, or those in this folder; may be repeated
    #[arg(long, value_name = "PATH")]
    file: Vec<PathBuf>,
    /// Compile with this clang, in place of the compiler that the commands name
    #[arg(long, value_name = "PATH")]
    clang: Option<PathBuf>,
    /// Cargo's profile
    #[arg(long, value_name = "NAME", default_value = "release")]
    profile: String,
    /// How long a compiler may stay silent before it counts as hung
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = duration)]
    compiler_timeout: Duration,
    /// Allow nothing. Without this or --allow, both `undef` and `poison-in-memory` are allowed
    #[arg(long, conflicts_with = "allow")]
    strict: bool,
    /// More arguments for each run of clang, or for `cargo build`
    #[arg(last = true, value_name = "ARG")]
    more: Vec<String>,
    #[command(flatten)]
    changes: ChangeArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    batch: BatchArgs,
}

pub fn run(mut args: Args) -> Result<Exit, Problem> {
    args.batch.cache = true;
    if args.engine.allow.is_empty() && !args.strict {
        args.engine.allow = Habit::ALL.into();
    }
    let ChangeArgs { func, skip_pass, .. } = &args.changes;
    let identity = (&args.path, &args.file, &args.profile, &args.more, func, skip_pass);
    let mut session = Session::start(&args.engine, &args.batch, &args.output, identity)?;
    let settings = Settings {
        clang: args.clang.as_deref(),
        profile: &args.profile,
        more: &args.more,
        keep_debug_info: args.changes.keep_debug_info,
        patience: args.compiler_timeout,
        stop: session.pool.stop.clone(),
    };
    session.output.start_file("finding the build's commands", 0, 1);
    let project = Project::load(&args.path, &settings)?;
    session.output.report.skipped.extend(project.unseen.iter().filter(|it| args.concerns(it)).cloned());
    for error in project.errors.iter().filter(|error| args.concerns(error)) {
        let file = error.location.as_ref().map_or("", |location| &location.file);
        report_failure(&mut session, file, 0, Problem::new(&error.message));
    }
    let steps: Vec<_> = project.steps.iter().filter(|step| args.selects(&step.name)).enumerate().collect();
    // A shard compiles only its own files, unless there are too few to go round.
    let by_file = args.batch.shard.is_none_or(|(_, shards)| steps.len() >= shards);
    let mine: Vec<_> = steps.iter().filter(|(ordinal, _)| !by_file || session.owns(*ordinal)).collect();
    let mut plugins = Plugins::default();
    for (done, (ordinal, step)) in mine.iter().enumerate() {
        session.output.start_file(&step.name, done, mine.len());
        let share = if by_file { Share::All } else { Share::ByFunction };
        if let Some(reason) = session.pool.stop.reason() {
            session.not_reached(&step.name, (*ordinal, 0), reason);
        } else if let Err(problem) = args.check(&mut session, &mut plugins, &project, step, *ordinal, share) {
            report_failure(&mut session, &step.name, *ordinal, problem);
        }
    }
    session.finish(Some(match (steps.is_empty(), args.file.is_empty()) {
        (true, true) => "the build compiles nothing with clang or rustc",
        (true, false) => "the build compiles no file that --file names",
        (false, _) if func.is_empty() => "no pass changed any function; is optimization on?",
        (false, _) => "no pass changed a function that --func names",
    }))
}

fn report_failure(session: &mut Session, file: &str, ordinal: usize, problem: Problem) {
    match session.pool.stop.reason().filter(|_| problem.message.starts_with(NOT_REACHED)) {
        Some(reason) => session.not_reached(file, (ordinal, usize::MAX), reason),
        None => session.output.error(Problem::in_file(file, problem.message)),
    }
}

impl Args {
    fn selects(&self, file: &str) -> bool {
        let holds = |chosen: &PathBuf| Path::new(file).starts_with(from_here(&absolute(chosen)));
        self.file.is_empty() || self.file.iter().any(holds)
    }

    /// What is wrong with a manifest concerns every file.
    fn concerns(&self, problem: &Problem) -> bool {
        problem.location.as_ref().is_none_or(|place| place.file.ends_with(".toml") || self.selects(&place.file))
    }

    fn check(
        &self,
        session: &mut Session,
        plugins: &mut Plugins,
        project: &Project,
        step: &Step,
        ordinal: usize,
        share: Share,
    ) -> Result<(), Problem> {
        let mut compilation = Compilation::examine(project.prepare(step), &self.changes.func)?;
        plugins.equip(&mut compilation, self.changes.capture, &session.output)?;
        let mut changes = Changes::new(compilation.dumps()?);
        changes.takes_whole_modules = self.changes.func.is_empty();
        let name = Path::new(&step.name).file_name().unwrap_or_default().to_string_lossy();
        let out = &self.changes.out.join(format!("{}-{}", ordinal + 1, safe_name(&name)));
        let follower = Follower { file: &step.name, functions: &self.changes.func, out, guesses: &[] };
        let skip = &self.changes.skip_pass;
        let context = Context { ordinal, compilation: Some(&compilation), skip, share, in_project: true };
        follower.check_in(session, &mut changes, &context).map_or(Ok(()), Err)?;
        if !changes.started() {
            session.output.report.skipped.push(Problem::in_file(&step.name, "not checked: the compiler printed no IR"));
        }
        Ok(())
    }
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.into())
}
