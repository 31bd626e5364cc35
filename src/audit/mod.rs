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
mod columns;
mod hunk;
mod line;
mod pairing;
mod pipelines;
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
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Audit {
    pub document: Document,
    pub pairs: Vec<Found>,
    /// Modules with no second side.
    pub lone: Vec<Lone>,
    /// The pipelines that the document names, for those modules.
    pub pipelines: Vec<String>,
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
    let mut seen = BTreeSet::new();
    matches.retain(|found| seen.insert([found.source.code(), found.target.code()]));
    for found in &matches {
        let (source, target, notes) = assembler.pair(found);
        let pair = Pair { source: found.source.symbol(), target: found.target.symbol() };
        let guesses = audit.record(name, notes);
        audit.pairs.push(Found { source, target, pair, guesses });
    }
    audit.take_the_rest(name, &assembler, &matches);
    if !audit.lone.is_empty() {
        audit.pipelines = pipelines::named(&lines);
    }
    let why = "this hunk changes part of a function, and no module in the document completes it";
    audit.skipped.extend(unusable.into_iter().map(|line| Problem::at(Location::line(name, line), why)));
    audit.document.found = survey::describe(&lines, &new);
    audit.document.repairs.sort_by(|a, b| a.what.cmp(&b.what));
    audit
}

impl Audit {
    /// A listing that has nothing to do with any pair is a module by itself. In the others, a function that is neither
    /// paired nor called is told of.
    fn take_the_rest(&mut self, file: &str, assembler: &Assembler, matches: &[Match]) {
        let sides = matches.iter().flat_map(|found| [&found.source, &found.target]);
        let paired: BTreeSet<_> = sides.flat_map(Item::references).map(|(_, name)| name).collect();
        let mut seen = BTreeSet::new();
        for listing in assembler.views[0].listings() {
            let (functions, line) = (|| listing.iter().filter(|item| item.is_function()), listing[0].line());
            if functions().any(|function| paired.contains(&*function.name)) {
                let called: BTreeSet<_> = listing
                    .iter()
                    .flat_map(|item| item.references().map(|(_, name)| name).filter(|name| *name != item.name))
                    .collect();
                let mut names: Vec<_> = functions().map(|function| &*function.name).collect();
                names.retain(|name| !paired.contains(name) && !called.contains(name));
                let why = format!("no second side was found for {}", names.join(", "));
                self.skipped.extend((!names.is_empty()).then(|| Problem::at(Location::line(file, line), why)));
            } else if seen.insert(listing.iter().map(|item| item.code()).collect::<Vec<_>>()) {
                let (text, notes) = assembler.module(&listing);
                let guesses = self.record(file, notes);
                self.lone.push(Lone { line, text, guesses });
            }
        }
    }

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

impl Note {
    fn sure(line: u32, text: impl Into<String>) -> Note {
        Note { line, text: text.into(), guess: false }
    }

    fn guess(line: u32, text: impl Into<String>) -> Note {
        Note { line, text: text.into(), guess: true }
    }
}
