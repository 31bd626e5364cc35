//! Checks the changes of a pipeline as they come, and saves the pairs that deserve a look.

use super::session::Session;
use crate::driver::Selection;
use crate::passes::{Change, Changes};
use crate::report::{Entry, Location, Problem, shell_word};
use crate::worker::{Failure, StopReason};
use std::path::Path;

pub struct Follower<'a> {
    /// The input, as results name it.
    pub file: &'a str,
    pub functions: &'a [String],
    pub out: &'a Path,
    /// What was guessed to complete the input.
    pub guesses: &'a [String],
}

impl Follower<'_> {
    /// Gives the reason why the changes ended early, if they did.
    pub fn check_all(&self, session: &mut Session, changes: &mut Changes) -> Option<Problem> {
        let Session { checker, pool, output, .. } = session;
        let (selection, shard) =
            (Selection { functions: self.functions.into(), ..Selection::default() }, output.report.shard.clone());
        let mut failure = None;
        let jobs = changes.map_while(|change| {
            let stopped = pool.stop.reason().map(|reason| Problem::new(Failure::NotReached(reason)));
            stopped.map_or(change, Err).map_err(|problem| failure = Some(problem)).ok()
        });
        let mine = |change: &Change| shard.as_ref().is_none_or(|shard| shard.owns(change.number - 1));
        let finish = |change: Change, result: Result<Entry, Failure>| {
            let entry = match result {
                Ok(entry) => entry,
                Err(Failure::NotReached(StopReason::Requested)) => return None,
                Err(failure) => {
                    let entry = Entry::unknown(&change.function, Location::line(Change::SIDES[0], 0), &failure);
                    if let Some(cache) = checker.cache.as_ref().filter(|_| failure == Failure::Timeout) {
                        cache.put(change.key(checker), &entry);
                    }
                    entry
                }
            };
            let (pass, number) = (Some(change.pass.clone()), change.number);
            let mut entry =
                Entry { file: self.file.into(), pass, change: Some(number), order: Some((0, number)), ..entry };
            entry.rest_on(self.guesses);
            let saved = self.save(&change, &mut entry);
            Some((entry, saved))
        };
        let deliver = |result: Option<(Entry, std::io::Result<()>)>| {
            let Some((entry, saved)) = result else { return };
            if let Err(error) = saved {
                output.error(Problem::in_file(self.out, format!("cannot save a pair: {error}")));
            }
            output.push(entry);
        };
        let jobs = jobs.filter(|change| selection.wants(&change.function) && mine(change));
        pool.run(jobs, |change| change.check(checker), finish, deliver);
        failure
    }

    /// Writes the pair of a result that is not correct, or changes behaviour, and points the result at it.
    fn save(&self, change: &Change, entry: &mut Entry) -> std::io::Result<()> {
        if entry.is_clean() {
            entry.location = Location::line(&entry.file, 0);
            return Ok(());
        }
        let path = |side: &str| pair_file(self.out, change.number, &change.function, side);
        let [source, target] = Change::SIDES.map(path);
        entry.location.file = path(&entry.location.file);
        if let Some(Some(change)) = &mut entry.behaviour_change {
            change.location.file = source.clone();
        }
        let words = [&source, &target, &format!("--func={}", change.function)].map(|word| shell_word(word));
        entry.replay = entry.run_command(&target).or_else(|| Some(format!("llrefine verify {}", words.join(" "))));
        std::fs::create_dir_all(self.out)?;
        std::fs::write(source, &change.source)?;
        std::fs::write(target, &change.target)
    }
}

/// Where one side of a saved pair goes.
pub fn pair_file(folder: &Path, number: usize, function: &str, side: &str) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
    let name: String = function.chars().take(60).map(safe).collect();
    folder.join(format!("{number}-{name}.{side}.ll")).to_string_lossy().into_owned()
}
