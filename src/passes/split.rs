//! Turns successive dumps into changes, and checks one.
//!
//! Invariant: every function of each dump is compared with the dump before, whatever the heading says, so the changes
//! of a function chain from the first dump to the last without a gap.

use super::compare::same_function;
use super::log::{Dump, Dumps, Kind};
use super::names::pipeline_name;
use super::partial::{DROPPED, overlay, self_contained};
use super::snapshot::Snapshot;
use super::tokens::{references, spelled_name};
use crate::driver::{Checker, Input, Key, Pair, Unit};
use crate::report::{Entry, Location, Problem};
use crate::verify::Verdict;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::rc::Rc;

/// What one pass did to one function.
#[derive(Serialize, Deserialize)]
pub struct Change {
    /// From 1.
    pub number: usize,
    pub pass: String,
    pub function: String,
    /// A module with the function and all that it reaches.
    pub source: String,
    pub target: String,
    /// The log left out metadata and the attributes of calls.
    pub partial: bool,
}

/// The changes in a log. An error is the last item.
pub struct Changes<'a> {
    dumps: Option<Dumps<'a>>,
    before: Rc<Snapshot>,
    current: Option<Rc<Snapshot>>,
    /// Those that differ between `before` and `current`, and the pass that did it.
    changed: VecDeque<Box<str>>,
    pass: String,
    /// Passes since `current` that may have changed something and printed no whole function.
    unseen: Vec<String>,
    partial: bool,
    count: usize,
}

impl<'a> Changes<'a> {
    pub fn new(dumps: Dumps<'a>) -> Changes<'a> {
        Changes {
            dumps: Some(dumps),
            before: Rc::default(),
            current: None,
            changed: VecDeque::new(),
            pass: String::new(),
            unseen: Vec::new(),
            partial: false,
            count: 0,
        }
    }

    /// Has any IR been seen?
    pub fn started(&self) -> bool {
        self.current.is_some()
    }

    fn absorb(&mut self, dump: Dump) -> Result<(), String> {
        if !matches!(dump.kind, Kind::Before | Kind::After) {
            return Ok(());
        }
        let pass = pipeline_name(&dump.pass);
        if dump.kind == Kind::After && !self.unseen.contains(&pass) {
            self.unseen.push(pass);
        }
        let whole = dump
            .text
            .trim_start()
            .lines()
            .take(3)
            .any(|line| line.starts_with("; ModuleID") || line.starts_with("source_filename"));
        if !whole && !dump.text.lines().any(|line| line.starts_with("define ")) {
            return Ok(());
        }
        let after = Rc::new(self.complete(Snapshot::index(dump.text)?, whole)?);
        let passes = std::mem::take(&mut self.unseen);
        self.pass = if passes.is_empty() { "an unlisted pass".into() } else { passes.join(" or ") };
        if let Some(before) = self.current.replace(after.clone()).filter(|before| before.text() != after.text()) {
            let changed = |name: &str| match after.definition(name) {
                Some(_) => !same_function(&before, &after, name) && !is_husk(&after, name, &self.pass),
                None => before.definition(name).is_some_and(must_be_kept),
            };
            self.changed = before.definitions.iter().filter(|name| changed(name)).cloned().collect();
            self.before = before;
        }
        Ok(())
    }

    /// The whole module after a dump. Once single functions have been printed, all modules are treated alike.
    fn complete(&mut self, dump: Snapshot, whole: bool) -> Result<Snapshot, String> {
        if !whole && !std::mem::replace(&mut self.partial, true) {
            self.current =
                Some(Rc::new(Snapshot::index(self.current.as_deref().map(self_contained).unwrap_or_default())?));
        }
        if !self.partial {
            return Ok(dump);
        }
        let dump = Snapshot::index(self_contained(&dump))?;
        match &self.current {
            Some(module) if !whole => Snapshot::index(overlay(module, &dump)),
            _ => Ok(dump),
        }
    }
}

/// Is it what the inliner leaves of a function that it has put in every caller, until that is deleted? A filtered log
/// may show it only at a later pass.
fn is_husk(module: &Snapshot, name: &str, pass: &str) -> bool {
    let is_unused = || references(module.text()).filter(|found| module.text()[found.clone()] == *name).count() == 1;
    module.definition(name).is_some_and(|text| !must_be_kept(text) && text.contains("{\n  unreachable\n}"))
        && (pass.contains("inline") || is_unused())
}

fn must_be_kept(definition: &str) -> bool {
    !["internal", "private", "linkonce", "available_externally"]
        .iter()
        .any(|linkage| definition["define ".len()..].starts_with(linkage))
}

impl Iterator for Changes<'_> {
    type Item = Result<Change, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.changed.is_empty() {
            let dump = self.dumps.as_mut()?.next()?;
            if let Err(problem) = dump.and_then(|dump| self.absorb(dump).map_err(Problem::new)) {
                self.dumps = None;
                return Some(Err(problem));
            }
        }
        let name = self.changed.pop_front()?;
        self.count += 1;
        Some(Ok(Change {
            number: self.count,
            pass: self.pass.clone(),
            function: spelled_name(&name),
            source: self.before.slice(&name),
            target: self.current.as_ref()?.slice(&name),
            partial: self.partial,
        }))
    }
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
        let entry = self.verify(checker);
        if let Some((cache, key)) = cache.filter(|_| Checker::lasts(entry.verdict, &entry.reason)) {
            cache.put(key, &entry);
        }
        entry
    }

    /// What its result is cached under.
    pub fn key(&self, checker: &Checker) -> Key {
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
