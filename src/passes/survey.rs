//! The first of two runs: it prints single functions, which is cheap, to learn which passes change anything.

use super::compiler::Compiler;
use super::log::{Dump, Kind};
use super::names::legacy_name;
use super::snapshot::Snapshot;
use super::tokens::{spelled_name, without_numbers};
use crate::driver::{Key, scratch_folder};
use crate::report::Problem;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// A compiler may run several pipelines, each numbered from 1. What any of them needs printed, all of them print.
#[derive(Default)]
pub struct Survey {
    /// The numbers of the passes to print after.
    pub numbers: BTreeSet<u64>,
    /// The back end's passes have no numbers, so they are printed by name, for every function.
    pub back_end: BTreeSet<String>,
    /// The numbers of passes that run other passes.
    wrappers: BTreeSet<u64>,
    /// The heading of the pass that started last, and its number.
    running: Option<(u64, Dump)>,
    has_started: bool,
    /// Each function as the back end last printed it.
    last_printed: FxHashMap<Box<str>, Key>,
}

impl Survey {
    /// `-filter-print-funcs` would save time, but LLVM aborts when it is given with the numbers of passes.
    pub fn take(compiler: &Compiler, functions: &[String], back_end: &[String]) -> Result<Survey, Problem> {
        Survey::with_options(compiler, &["-print-changed", "-print-loop-func-scope"], functions, back_end)
    }

    /// Those of the passes in `back_end` that change something.
    pub fn of_back_end(compiler: &Compiler, functions: &[String], back_end: &[String]) -> Result<Vec<String>, Problem> {
        if back_end.is_empty() {
            return Ok(Vec::new());
        }
        Ok(Survey::with_options(compiler, &["-print-loop-func-scope"], functions, back_end)?
            .back_end
            .into_iter()
            .collect())
    }

    fn with_options(
        compiler: &Compiler,
        options: &[&str],
        functions: &[String],
        back_end: &[String],
    ) -> Result<Survey, Problem> {
        let mut options: Vec<_> = options.iter().chain(&["-print-pass-numbers"]).map(|word| word.to_string()).collect();
        // Some passes of the optimizer have the names of the back end's. Their dumps go here, out of the way.
        let folder = scratch_folder()?;
        if !back_end.is_empty() {
            options.push(format!("-print-after={}", back_end.join(",")));
            options.push(format!("-ir-dump-directory={}", folder.path().display()));
        }
        let mut survey = Survey::default();
        for dump in compiler.start(&options, 1 << 20)? {
            match dump {
                Ok(dump) => survey.note(dump, functions),
                // The second run fails too, after the changes that came first.
                Err(_) if survey.has_started && compiler.tool.stop.reason().is_none() => return Ok(survey),
                Err(problem) => return Err(problem),
            }
        }
        survey.end_pipeline();
        Ok(survey)
    }

    /// LLVM confuses the end of a pass that runs others with the end of the last that it ran.
    pub fn can_print_by_number(&self) -> bool {
        self.numbers.is_disjoint(&self.wrappers)
    }

    fn note(&mut self, dump: Dump, functions: &[String]) {
        match (dump.kind, legacy_name(&dump.pass), &self.running) {
            (Kind::Running(number), ..) => {
                if number == 1 {
                    self.end_pipeline();
                }
                (self.running, self.has_started) = (Some((number, dump)), true);
            }
            (Kind::After, Some(pass), _) => {
                // Passes on machine code follow, and some of them are logged in the optimizer's style.
                self.end_pipeline();
                self.note_back_end(pass.into(), dump.text, functions);
            }
            (Kind::After | Kind::Unchanged, None, Some((number, running))) => {
                let on_chosen = running.unit == "[module]" || functions.iter().any(|name| running.unit.contains(name));
                if dump.pass != running.pass {
                    self.wrappers.insert(*number);
                } else if dump.kind == Kind::After && (functions.is_empty() || on_chosen) {
                    self.numbers.insert(*number);
                }
            }
            _ => {}
        }
    }

    /// A change that shows only in metadata can hide from this run. The last module has it.
    fn end_pipeline(&mut self) {
        let last = self.running.take().map(|(number, _)| number);
        self.numbers.extend(last.filter(|number| !self.wrappers.contains(number)));
    }

    /// The back end prints a function whether it changed or not.
    fn note_back_end(&mut self, pass: String, text: String, functions: &[String]) {
        let Ok(printed) = Snapshot::index(text) else { return };
        for name in
            printed.definitions().into_iter().filter(|it| functions.is_empty() || functions.contains(&spelled_name(it)))
        {
            let digest = Key::of(printed.definition(name).map(without_numbers));
            if self.last_printed.insert(name.into(), digest) != Some(digest) {
                self.back_end.insert(pass.clone());
            }
        }
    }
}
