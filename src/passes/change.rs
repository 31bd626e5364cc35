//! One pass's change to one function: how it is checked, and where its lines came from.

use super::partial::DROPPED;
use super::snapshot::{Snapshot, defined_by};
use super::tokens::{without_attachments, without_numbers};
use crate::driver::{Attempt, Checker, Input, Key, Pair, Unit};
use crate::report::{Entry, Location, Problem};
use crate::verify::Verdict;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// What one pass did to one function.
#[derive(Serialize, Deserialize)]
pub struct Change {
    /// From 1.
    pub number: usize,
    pub pass: String,
    /// Empty for a change to the whole module.
    pub function: String,
    /// A module with the function and all that it reaches.
    pub source: String,
    pub target: String,
    /// The log left out metadata and the attributes of calls.
    pub partial: bool,
    /// The function as IR spells it.
    #[serde(skip)]
    pub(super) reference: Box<str>,
    /// The compiler that the module names.
    #[serde(skip)]
    pub producer: Option<String>,
    /// The whole module on each side, if it has debug information. A worker does not get them.
    #[serde(skip)]
    pub(super) with_lines: Option<[Rc<Snapshot>; 2]>,
}

/// A line of a change, in terms that hold for any print of it.
pub struct Position {
    /// An index into [`Change::SIDES`].
    side: usize,
    function: String,
    /// From the function's `define`.
    offset: usize,
}

impl Change {
    /// The names that the two modules have in the locations of [`Change::check`]'s result.
    pub const SIDES: [&str; 2] = ["src", "tgt"];

    /// Runs the verifier in this process, so it belongs in a worker. A change that was seen before is not even parsed.
    pub fn check(self, checker: &Checker) -> Entry {
        let cache = checker.cache.as_ref().map(|cache| (cache, self.key(checker)));
        if let Some(entry) = cache.and_then(|(cache, key)| cache.get(key)) {
            return Entry { cached: true, seconds: 0.0, stats: None, ..entry };
        }
        let attempt = Attempt::start();
        let entry = self.verify(checker);
        if let Some((cache, key)) = cache.filter(|_| attempt.is_repeatable(entry.verdict, &entry.reason)) {
            cache.put(key, &entry);
        }
        entry
    }

    /// The position of a location in [`Change::check`]'s result.
    pub fn position(&self, place: &Location) -> Option<Position> {
        let side = Change::SIDES.iter().position(|side| *side == place.file)?;
        let lines: Vec<_> = [&self.source, &self.target][side].lines().take(place.line as usize).collect();
        let header = lines.iter().rposition(|line| line.starts_with("define "))?;
        Some(Position { side, function: defined_by(lines[header])?.into(), offset: lines.len() - 1 - header })
    }

    /// There is one only if the module was printed with debug information.
    pub fn source_line(&self, position: &Position) -> Option<Location> {
        self.with_lines.as_ref()?[position.side].source_line(&position.function, position.offset)
    }

    pub fn function_line(&self) -> Option<Location> {
        self.with_lines.as_ref()?[0].source_line(&self.reference, 0)
    }

    /// Is it the same change, in a run with other debug information?
    pub fn is_twin_of(&self, other: &Change) -> bool {
        let code = |change: &Change, side: usize| {
            let module = Snapshot::index([&change.source, &change.target][side].clone()).ok()?;
            Some(without_numbers(&without_attachments(module.definition(&change.reference)?, |_| true)))
        };
        (&self.pass, &self.function) == (&other.pass, &other.function)
            && (0..2).all(|side| code(self, side) == code(other, side))
    }

    /// What its result is cached under.
    fn key(&self, checker: &Checker) -> Key {
        Key::of((
            &self.pass,
            &self.function,
            &self.source,
            &self.target,
            self.partial,
            [checker.list_all, checker.hints, checker.behaviour],
        ))
    }

    fn verify(self, checker: &Checker) -> Entry {
        let source_lost_something = self.partial && self.source.contains(DROPPED);
        let lost_something = source_lost_something || (self.partial && self.target.contains(DROPPED));
        let parse = |side: usize, text| Input::parse(Change::SIDES[side], text);
        let unit = match parse(0, self.source).and_then(|source| Ok((source, parse(1, self.target)?))) {
            Ok((source, target)) => Unit::optimized(source, target, &self.pass),
            Err(Problem { location, message }) => {
                let location = location.map_or_else(|| Location::line(Change::SIDES[0], 0), |location| *location);
                return Entry::unknown(&self.function, location, format!("ill-formed IR: {message}"));
            }
        };
        let name: llrefine_ir::Name = self.function.into();
        let mut entry = checker.check(&unit, &Pair { source: name.clone(), target: name }, false);
        if lost_something {
            entry
                .assumptions
                .push("metadata and call attributes are ignored: the log lacks -print-module-scope".into());
        }
        if source_lost_something && entry.verdict == Verdict::Incorrect {
            entry
                .doubt("the log lacks the metadata and call attributes that may justify this; add -print-module-scope");
        }
        entry
    }
}
