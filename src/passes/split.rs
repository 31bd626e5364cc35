//! Turns successive dumps into changes.
//!
//! Invariant: every function of each dump is compared with the dump before, whatever the heading says, so the changes
//! of a function chain from the first dump of its module to the last without a gap.

use super::change::Change;
use super::compare::same_function;
use super::log::{Dump, Dumps, Kind, UNLISTED};
use super::names::pipeline_name;
use super::partial::{overlay, self_contained};
use super::snapshot::Snapshot;
use super::tokens::{references, spelled_name};
use crate::driver::is_interprocedural;
use crate::report::Problem;
use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

/// Stands for the whole module among the names of changed functions.
const MODULE: &str = "";

/// The changes in a log. An error is the last item.
pub struct Changes<'a> {
    dumps: Option<Dumps<'a>>,
    before: Rc<Snapshot>,
    current: Option<Rc<Snapshot>>,
    /// What `before` lacks of `current`, if the plugin printed that.
    last_delta: Option<Snapshot>,
    /// Those that differ between `before` and `current`, and the pass that did it.
    changed: VecDeque<Box<str>>,
    pass: String,
    /// The functions that the change to the module among `changed` stands for.
    members: Vec<String>,
    /// Passes since `current` that may have changed something and printed no whole function.
    unseen: Vec<String>,
    partial: bool,
    /// The `ModuleID` of `current`.
    module: Option<String>,
    /// Passes that came before the first print of their module, so that their changes cannot be seen.
    pub hidden: BTreeSet<String>,
    /// Whether an interprocedural pass gives a change to the whole module.
    pub takes_whole_modules: bool,
    count: usize,
}

impl<'a> Changes<'a> {
    pub fn new(dumps: Dumps<'a>) -> Changes<'a> {
        Changes {
            dumps: Some(dumps),
            before: Rc::default(),
            current: None,
            last_delta: None,
            changed: VecDeque::new(),
            pass: String::new(),
            members: Vec::new(),
            unseen: Vec::new(),
            partial: false,
            module: None,
            hidden: BTreeSet::new(),
            takes_whole_modules: false,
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
        let (pass, whole) = (pipeline_name(&dump.pass), dump.is_whole());
        if dump.is_delta && !whole {
            self.pass = pass;
            return self.absorb_delta(Snapshot::index(dump.text)?);
        }
        self.last_delta = None;
        if dump.kind == Kind::After && !self.unseen.contains(&pass) {
            self.unseen.push(pass);
        }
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
        self.pass = if passes.is_empty() { UNLISTED.into() } else { passes.join(" or ") };
        if let Some(before) = self.current.replace(after.clone()).filter(|before| before.text() != after.text()) {
            self.changed = changed_among(before.definitions(), &before, &after, &self.pass);
            self.before = before;
            self.gather_into_module();
        }
        Ok(())
    }

    /// After an interprocedural pass, one change to the module stands for those to its functions. A log of single
    /// functions does not show every use of a symbol, so it has no such change.
    fn gather_into_module(&mut self) {
        if self.takes_whole_modules && !self.partial && is_interprocedural(&self.pass) {
            self.members = self.changed.drain(..).map(|function| spelled_name(&function)).collect();
            self.changed.push_back(MODULE.into());
        }
    }

    /// `before` follows one delta behind `current`, so that neither is copied.
    fn absorb_delta(&mut self, delta: Snapshot) -> Result<(), String> {
        let current = self.current.as_mut().ok_or("the log starts with a change to a module that it does not hold")?;
        match self.last_delta.take() {
            Some(last) => Rc::make_mut(&mut self.before).apply(&last),
            None => self.before = current.clone(),
        }
        Rc::make_mut(current).apply(&delta);
        let names: Vec<_> =
            delta.all().into_iter().map(|(name, _)| name).chain(delta.gone.iter().map(|it| &**it)).collect();
        // A node that is edited in place changes the functions that use it, though their own text stays.
        let edits_node = names.iter().any(|name| name.starts_with('!') && self.before.entity(name).is_some());
        let suspects =
            if edits_node { self.before.definitions() } else { self.before.definitions_among(names.iter().copied()) };
        self.changed = changed_among(suspects, &self.before, current, &self.pass);
        if !names.is_empty() {
            self.gather_into_module();
        }
        self.last_delta = Some(delta);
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

fn changed_among(functions: Vec<&str>, before: &Snapshot, after: &Snapshot, pass: &str) -> VecDeque<Box<str>> {
    let changed = |name: &&str| match after.definition(name) {
        Some(_) => !same_function(before, after, name) && !is_husk(after, name, pass),
        None => before.definition(name).is_some_and(must_be_kept),
    };
    functions.into_iter().filter(changed).map(Box::from).collect()
}

/// Is it an instruction that `-print-changed=diff` or `cdiff` marks as added or removed?
fn is_line_of_diff(line: &str) -> bool {
    let line = line.trim_start_matches("\x1b[31m").trim_start_matches("\x1b[32m");
    line.starts_with("+  ") || line.starts_with("-  ")
}

/// Is it what the inliner leaves of a function that it has put in every caller, until that is deleted? A filtered log
/// may show it only at a later pass.
fn is_husk(module: &Snapshot, name: &str, pass: &str) -> bool {
    let uses = |(user, text): (&str, &str)| user != name && references(text).any(|found| text[found] == *name);
    let is_unused = || !module.all().into_iter().any(uses);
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
        let side = |module: &Snapshot| if &*name == MODULE { module.whole() } else { module.slice(&name) };
        Some(Ok(Change {
            number: self.count,
            pass: self.pass.clone(),
            function: if &*name == MODULE { String::new() } else { spelled_name(&name) },
            members: std::mem::take(&mut self.members),
            sides: [side(&self.before), side(self.current.as_ref()?)],
            partial: self.partial,
            with_lines: self
                .current
                .clone()
                .filter(|_| self.before.has_debug_info())
                .map(|it| [self.before.clone(), it]),
            producer: self.before.producer(),
            reference: name,
        }))
    }
}
