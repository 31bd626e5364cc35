//! Turns successive dumps into changes.
//!
//! Invariant: every function of each dump is compared with the dump before, whatever the heading says, so the changes
//! of a function chain from the first dump of its module to the last without a gap.

use super::change::Change;
use super::compare::same_function;
use super::log::{Dump, Dumps, Kind};
use super::names::pipeline_name;
use super::partial::{overlay, self_contained};
use super::snapshot::Snapshot;
use super::tokens::{references, spelled_name};
use crate::report::Problem;
use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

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
    /// The `ModuleID` of `current`.
    module: Option<String>,
    /// Passes that came before the first print of their module, so that their changes cannot be seen.
    pub hidden: BTreeSet<String>,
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
            module: None,
            hidden: BTreeSet::new(),
            count: 0,
        }
    }

    /// Has any IR been seen?
    pub fn started(&self) -> bool {
        self.current.is_some()
    }

    fn absorb(&mut self, dump: Dump) -> Result<(), String> {
        if !matches!(dump.kind, Kind::Start | Kind::Before | Kind::After) {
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
        if !whole && dump.text.lines().any(is_line_of_diff) {
            return Err("the log holds diffs, which lack most of the module; print it with plain -print-changed".into());
        }
        if !whole && !dump.text.lines().any(|line| line.starts_with("define ")) {
            return Ok(());
        }
        let module = dump.text.trim_start().lines().next().filter(|line| line.starts_with("; ModuleID"));
        if dump.kind == Kind::Start || module.zip(self.module.as_deref()).is_some_and(|(new, old)| new != old) {
            (self.current, self.partial) = (None, false);
        }
        self.module = module.map(String::from).or(self.module.take());
        if self.current.is_none() && dump.kind == Kind::After {
            self.hidden.extend(self.unseen.iter().cloned());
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

/// Is it an instruction that `-print-changed=diff` or `cdiff` marks as added or removed?
fn is_line_of_diff(line: &str) -> bool {
    let line = line.trim_start_matches("\x1b[31m").trim_start_matches("\x1b[32m");
    line.starts_with("+  ") || line.starts_with("-  ")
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
            modules: [self.before.clone(), self.current.clone()?],
            reference: name,
        }))
    }
}
