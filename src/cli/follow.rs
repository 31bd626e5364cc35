//! Checks the changes of a pipeline as they come, and saves the pairs that deserve a look.

use super::session::Session;
use crate::driver::{Key, Selection};
use crate::passes::{Bench, Change, Changes, Compilation, why_exempt};
use crate::report::{Entry, Location, Problem, Shard, shell_word};
use crate::verify::Verdict;
use crate::worker::{Failure, StopReason};
use std::collections::BTreeSet;
use std::path::Path;

/// Finding the line of an instruction takes another run of the compiler, so it is done for this many miscompiles in a
/// file. The rest get the line of their function.
const MOST_TRACED: usize = 10;

pub struct Follower<'a> {
    /// The input, as results name it.
    pub file: &'a str,
    pub functions: &'a [String],
    pub out: &'a Path,
    /// What was guessed to complete the input.
    pub guesses: &'a [String],
}

/// Where the changes come from.
#[derive(Default)]
pub struct Context<'a> {
    /// The place of this input among those of the run.
    pub ordinal: usize,
    /// A saved log has none.
    pub compilation: Option<&'a Compilation>,
    /// Passes that the user wants left out.
    pub skip: &'a [String],
    pub share: Share,
    /// A result's location is then its source line.
    pub in_project: bool,
}

/// Which of the changes a shard checks.
#[derive(Clone, Copy, Default)]
pub enum Share {
    All,
    #[default]
    ByChange,
    /// For a compiler that may take its modules in any order.
    ByFunction,
}

impl Follower<'_> {
    /// Gives the reason why the changes ended early, if they did.
    pub fn check_all(&self, session: &mut Session, changes: &mut Changes) -> Option<Problem> {
        self.check_in(session, changes, &Context::default())
    }

    pub fn check_in(&self, session: &mut Session, changes: &mut Changes, context: &Context) -> Option<Problem> {
        let Session { checker, pool, output, .. } = session;
        let selection = Selection { functions: self.functions.into(), ..Selection::default() };
        let shard = output.report.shard.clone();
        let (mut failure, mut skipped, mut traced) = (None, BTreeSet::new(), 0);
        let jobs = changes.by_ref().map_while(|change| {
            let stopped = pool.stop.reason().map(|reason| Problem::new(Failure::NotReached(reason)));
            stopped.map_or(change, Err).map_err(|problem| failure = Some(problem)).ok()
        });
        let jobs = jobs.filter(|change| selection.wants(&change.function)).filter(|change| {
            let why_not = context.why_skipped(&change.pass);
            skipped.extend(why_not.map(|why| format!("{} is not checked: {why}", change.pass)));
            why_not.is_none() && shard.as_ref().is_none_or(|shard| context.share.gives(shard, change))
        });
        let bench = Bench::new(checker);
        let jobs = jobs.map(|change| (bench.dispatch(&change), change)).map(|(dispatch, change)| (change, dispatch));
        let finish = |change: Change, result: Result<Vec<Entry>, Failure>| {
            let mut entries = match result {
                Ok(entries) => entries,
                Err(Failure::NotReached(StopReason::Requested)) => Vec::new(),
                Err(failure) => vec![Entry::unknown(&change.function, Location::line(Change::SIDES[0], 0), &failure)],
            };
            let saved = if entries.iter().all(Entry::is_clean) { Ok(()) } else { self.save(&change) };
            entries.iter_mut().for_each(|entry| self.complete(entry, &change, context, &mut traced));
            (entries, saved)
        };
        let deliver = |(entries, saved): (Vec<Entry>, std::io::Result<()>)| {
            if let Err(error) = saved {
                output.error(Problem::in_file(self.out, format!("cannot save a pair: {error}")));
            }
            entries.into_iter().for_each(|entry| output.push(entry));
        };
        pool.dispatch(jobs, |job| bench.check(job), finish, deliver);
        let hidden = changes.hidden.iter().map(|pass| format!("{pass} is not checked: no IR is printed before it"));
        output.report.skipped.extend(hidden.chain(skipped).map(|why| Problem::in_file(self.file, why)));
        failure
    }

    /// Adds to a result where its change came from.
    fn complete(&self, entry: &mut Entry, change: &Change, context: &Context, traced: &mut usize) {
        (entry.file, entry.pass) = (self.file.into(), Some(change.pass.clone()));
        (entry.change, entry.order) = (Some(change.number), Some((context.ordinal, change.number)));
        entry.compiler = context.compiler(change);
        entry.source = context.source_line(change, entry, traced);
        entry.rest_on(self.guesses);
        if entry.is_clean() {
            entry.location = Location::line(self.file, 0);
        } else {
            self.point_at_saved_pair(entry, change);
        }
        if context.in_project {
            let place = entry.source.get_or_insert_with(|| Location::line(self.file, 0)).clone();
            let in_pair = std::mem::replace(&mut entry.location, place);
            entry.ir_location = (!entry.is_clean()).then_some(in_pair);
        }
    }

    fn path(&self, change: &Change, side: &str) -> String {
        pair_file(self.out, change.number, &change.function, side)
    }

    /// Writes the pair of a change with a result that is not correct, or changes behaviour.
    fn save(&self, change: &Change) -> std::io::Result<()> {
        std::fs::create_dir_all(self.out)?;
        (0..2).try_for_each(|side| std::fs::write(self.path(change, Change::SIDES[side]), change.text(side)))
    }

    fn point_at_saved_pair(&self, entry: &mut Entry, change: &Change) {
        let [source, target] = Change::SIDES.map(|side| self.path(change, side));
        entry.location.file = self.path(change, &entry.location.file);
        if let Some(Some(change)) = &mut entry.behaviour_change {
            change.location.file = source.clone();
        }
        let scope = if change.function.is_empty() { "--module".into() } else { format!("--func={}", change.function) };
        let words = [&source, &target, &scope].map(|word| shell_word(word));
        entry.replay = entry.run_command(&target).or_else(|| Some(format!("llrefine verify {}", words.join(" "))));
    }
}

impl Context<'_> {
    /// A log may put one change down to several passes, as `asan or gvn`.
    fn why_skipped(&self, passes: &str) -> Option<&'static str> {
        let named = |pass| self.skip.iter().any(|skipped| skipped == pass).then_some("--skip-pass names it");
        passes.split(" or ").find_map(|pass| named(pass).or_else(|| why_exempt(pass)))
    }

    fn compiler(&self, change: &Change) -> Option<String> {
        match self.compilation {
            Some(compilation) => Some(compilation.compiler.version.as_ref()?.name.clone()),
            None => change.producer.clone(),
        }
    }

    /// The line of the instruction to blame if it can be had, or else that of the function.
    fn source_line(&self, change: &Change, entry: &Entry, traced: &mut usize) -> Option<Location> {
        let is_printed = change.has_lines() && !entry.is_clean();
        let printed = is_printed.then(|| change.source_line(&change.position(&entry.location)?)).flatten();
        let traced = || {
            let compilation =
                self.compilation.filter(|_| entry.verdict == Verdict::Incorrect && *traced < MOST_TRACED)?;
            *traced += 1;
            compilation.trace(change, &entry.location)
        };
        let of_function = || self.compilation?.line_of(&entry.function);
        printed.or_else(traced).or_else(|| change.function_line(&entry.function)).or_else(of_function)
    }
}

impl Share {
    fn gives(self, shard: &Shard, change: &Change) -> bool {
        match self {
            Share::All => true,
            Share::ByChange => shard.owns(change.number - 1),
            Share::ByFunction => shard.owns(Key::of(&change.function).number()),
        }
    }
}

/// Where one side of a saved pair goes.
pub fn pair_file(folder: &Path, number: usize, function: &str, side: &str) -> String {
    let function = if function.is_empty() { "module" } else { function };
    folder.join(format!("{number}-{}.{side}.ll", safe_name(function))).to_string_lossy().into_owned()
}

/// A part of a file's name, made from any text.
pub fn safe_name(text: &str) -> String {
    text.chars().take(60).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect()
}
