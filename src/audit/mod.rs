//! Finds the IR in a bug report, a mail or a patch, pairs it, and supplies what it lacks.
//!
//! Invariants: the document is untrusted text, of which nothing is run or fetched. In the modules that are made of it,
//! each line stands at its line number in the document.

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($text:expr) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($text).expect("the pattern is valid"));
        &*PATTERN
    }};
}

mod alive;
mod assemble;
mod hunk;
mod line;
mod pairing;
mod repair;
mod scan;
mod snippet;
mod survey;

use crate::driver::Pair;
use crate::report::{Document, Location, Problem, Repair};
use assemble::Assembler;
use line::Mark;
use pairing::Match;
use scan::{Item, View};

#[derive(Default)]
pub struct Audit {
    pub document: Document,
    pub pairs: Vec<Found>,
    /// Modules with no second side.
    pub lone: Vec<Lone>,
    /// IR that could not be used, and why.
    pub skipped: Vec<Problem>,
}

pub struct Found {
    pub source: String,
    /// `None` when the source's module holds both sides.
    pub target: Option<String>,
    pub pair: Pair,
    pub guesses: Vec<String>,
}

pub struct Lone {
    pub line: u32,
    pub text: String,
    pub guesses: Vec<String>,
}

/// One repair, before it is known which file it is in.
#[derive(Clone, Debug, PartialEq)]
struct Note {
    line: u32,
    text: String,
    guess: bool,
}

/// `optimize` gives what the user's `opt` makes of a module. A diff may have been taken of that.
pub fn audit(name: &str, text: &str, optimize: &dyn Fn(&str) -> Vec<String>) -> Audit {
    let lines = line::read(text);
    let (old, new) = (View::of(&lines, Mark::Added), View::of(&lines, Mark::Removed));
    let mut audit = Audit::default();
    let mut matches = pairing::across_diff(&old, &new);
    matches.extend(pairing::within(&new, &matches));
    matches.extend(snippet::pairs(&new));
    let assembler = Assembler { views: [&new, &old], length: lines.len() as u32 };
    let modules = || new.listings().map(|listing| assembler.module(&listing).0).collect::<Vec<_>>();
    let (completed, unusable) =
        hunk::complete(&lines, &new, &|| modules().iter().flat_map(|ir| optimize(ir)).collect());
    matches.extend(completed);
    matches.sort_by_key(|found| found.target.line());
    let mut seen = std::collections::BTreeSet::new();
    matches.retain(|found| seen.insert([found.source.code(), found.target.code()]));
    for found in &matches {
        let (source, target, notes) = assembler.pair(found);
        let pair = Pair { source: found.source.symbol(), target: found.target.symbol() };
        let guesses = audit.record(name, notes);
        audit.pairs.push(Found { source, target, pair, guesses });
    }
    let mut seen = std::collections::BTreeSet::new();
    for listing in new.listings() {
        let code: Vec<_> = listing.iter().map(|item| item.code()).collect();
        let (unused, line) = (|item: &&Item| !matches.iter().any(|found| found.involves(item)), listing[0].line());
        let functions = || listing.iter().copied().filter(|item| item.is_function());
        if !functions().all(|item| unused(&item)) {
            let names: Vec<_> = functions().filter(unused).map(|item| &*item.name).collect();
            let why = format!("no second side was found for {}", names.join(", "));
            audit.skipped.extend((!names.is_empty()).then(|| Problem::at(Location::line(name, line), why)));
        } else if seen.insert(code) {
            let (text, notes) = assembler.module(&listing);
            let guesses = audit.record(name, notes);
            audit.lone.push(Lone { line, text, guesses });
        }
    }
    let why = "this hunk changes part of a function, and no module in the document completes it";
    audit.skipped.extend(unusable.into_iter().map(|line| Problem::at(Location::line(name, line), why)));
    audit.document.found = survey::describe(&lines, &new);
    audit.document.repairs.sort_by(|a, b| a.what.cmp(&b.what));
    audit
}

impl Audit {
    /// Lists the repairs, and gives those that are guesses.
    fn record(&mut self, file: &str, notes: Vec<Note>) -> Vec<String> {
        let mut guesses = Vec::new();
        for Note { line, text, guess } in notes {
            guesses.extend((guess && !guesses.contains(&text)).then(|| text.clone()));
            if self.document.repairs.iter().all(|known| known.what.message != text) {
                self.document.repairs.push(Repair { what: Problem::at(Location::line(file, line), text), guess });
            }
        }
        guesses
    }
}

impl Match {
    /// Is it a version of either side, or something that one of them calls?
    fn involves(&self, function: &Item) -> bool {
        [&self.source, &self.target].iter().any(|side| side.references().any(|(_, name)| name == function.name))
    }
}

impl Note {
    fn sure(line: u32, text: impl Into<String>) -> Note {
        Note { line, text: text.into(), guess: false }
    }

    fn guess(line: u32, text: impl Into<String>) -> Note {
        Note { line, text: text.into(), guess: true }
    }
}
