//! How a change is checked: from the cache if it was seen before, and otherwise in a worker.

use super::change::Change;
use super::definition::Text;
use super::partial::DROPPED;
use super::reader::Reader;
use crate::driver::{Attempt, Checker, Key, Pair, Unit};
use crate::report::{Entry, Location, Problem};
use crate::verify::{Verdict, timeouts_for};
use crate::worker::Dispatch;
use llrefine_ir::Name;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;

/// A change as a worker gets it.
#[derive(Serialize, Deserialize)]
pub struct Job {
    pass: String,
    function: Name,
    members: Vec<Name>,
    sides: [Text; 2],
    partial: bool,
    key: Key,
}

/// What the cache holds for a change.
#[derive(Serialize, Deserialize)]
struct Stored {
    /// The digest of the two modules as they were printed, if the results quote them.
    spelling: Option<String>,
    /// Whether hints were looked for.
    hints: bool,
    entries: Vec<Entry>,
}

/// Checks the changes of one pipeline.
pub struct Bench<'a> {
    checker: &'a Checker,
    /// The same without the cache, which here holds whole changes.
    uncached: Checker,
    /// Each worker fills its own copy.
    reader: RefCell<Reader>,
}

fn spelling([source, target]: [&str; 2]) -> String {
    Key::of((source, target)).hex()
}

impl Bench<'_> {
    pub fn new(checker: &Checker) -> Bench<'_> {
        Bench { checker, uncached: Checker { cache: None, ..checker.clone() }, reader: RefCell::default() }
    }

    /// A change that was seen before is not even put into text.
    pub fn dispatch(&self, change: &Change) -> Dispatch<Job, Vec<Entry>> {
        let Change { pass, function, members, sides, partial, .. } = change;
        let wishes = [self.checker.list_all, self.checker.behaviour];
        let key = Key::of((pass, function, members, sides.each_ref().map(|side| side.meaning), partial, wishes));
        let fits = |stored: &Stored| {
            let may_have_hint = stored.entries.iter().any(|entry| entry.verdict == Verdict::Incorrect);
            (stored.hints == self.checker.hints || !may_have_hint)
                && stored.spelling.as_ref().is_none_or(|quoted| *quoted == spelling([&change.text(0), &change.text(1)]))
        };
        if let Some(Stored { entries, .. }) = self.checker.cache.as_ref().and_then(|cache| cache.get(key)).filter(fits)
        {
            let from_cache = |entry| Entry { cached: true, seconds: 0.0, stats: None, ..entry };
            return Dispatch::Answer(entries.into_iter().map(from_cache).collect());
        }
        let job = Job {
            pass: pass.clone(),
            function: function.as_str().into(),
            members: members.iter().map(|name| name.as_str().into()).collect(),
            sides: sides.each_ref().map(|side| side.for_worker()),
            partial: *partial,
            key,
        };
        let timeouts = if function.is_empty() { timeouts_for(members.len()).saturating_mul(2) } else { 1 };
        Dispatch::Send(job, timeouts)
    }

    /// Runs the verifier in this process, so it belongs in a worker.
    pub fn check(&self, job: Job) -> Vec<Entry> {
        let Job { pass, function, members, sides: [source, target], partial, key } = job;
        let (attempt, reader) = (Attempt::start(), &mut *self.reader.borrow_mut());
        let mut read = |side: usize, text| reader.read(Change::SIDES[side], text);
        let ((source, of_source), (target, of_target)) = match read(0, source).and_then(|it| Ok((it, read(1, target)?)))
        {
            Ok(sides) => sides,
            Err(Problem { location, message }) => {
                let location = location.map_or_else(|| Location::line(Change::SIDES[0], 0), |location| *location);
                return vec![Entry::unknown(&function, location, format!("ill-formed IR: {message}"))];
            }
        };
        let unit = Unit::optimized(source, target, &pass);
        let mut entries = match (Pair { source: function.clone(), target: function }) {
            pair if pair.is_of_modules() => self.uncached.check_by_function(&unit, &members),
            pair => vec![self.uncached.check(&unit, &pair, false)],
        };
        let texts = [&*unit.source.text, &unit.target().text];
        entries.iter_mut().filter(|_| partial).for_each(|entry| allow_for_dropped_annotations(entry, texts));
        let is_repeatable = entries.iter().all(|entry| attempt.is_repeatable(entry.verdict, &entry.reason));
        if let Some(cache) = self.checker.cache.as_ref().filter(|_| is_repeatable) {
            let quotes = entries.iter().any(|entry| !entry.is_clean() || entry.listing.is_some());
            let stored = Stored { spelling: quotes.then(|| spelling(texts)), hints: self.checker.hints, entries };
            cache.put(key, &stored);
            entries = stored.entries;
        }
        reader.keep([(unit.source, of_source)].into_iter().chain(unit.target.zip(Some(of_target))));
        entries
    }
}

/// For a change from a log of single functions.
fn allow_for_dropped_annotations(entry: &mut Entry, [source, target]: [&str; 2]) {
    if source.contains(DROPPED) || target.contains(DROPPED) {
        entry.assumptions.push("metadata and call attributes are ignored: the log lacks -print-module-scope".into());
    }
    if source.contains(DROPPED) && entry.verdict == Verdict::Incorrect {
        entry.doubt("the log lacks the metadata and call attributes that may justify this; add -print-module-scope");
    }
}
