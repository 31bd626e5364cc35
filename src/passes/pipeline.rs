//! Runs `opt` so that it prints the whole module after each pass that changes something.
//!
//! `-print-changed -print-module-scope` does that, but prints the module twice for every pass on every function, only
//! to compare the two. So a large module goes through twice where `opt` allows it: first printing single functions,
//! to learn which passes change anything, and then printing the module after those passes alone.

use super::log::{Dump, Dumps, Kind, Sections};
use super::tokens::name_numbered_globals;
use crate::driver::{Running, Tool};
use crate::report::Problem;
use std::collections::VecDeque;
use std::io::BufReader;

/// From this many bytes of IR, two runs are quicker than one.
const LARGE: usize = 10_000;
/// The first LLVM whose `-print-after-pass-number` is known to take a list.
const PRINTS_BY_NUMBER: u32 = 22;

pub struct Pipeline {
    pub opt: Tool,
    /// Such as `-O2`.
    pub arguments: Vec<String>,
    /// Only changes to these matter; empty is all.
    pub functions: Vec<String>,
}

/// A running `opt`'s sections, and then an error if it failed.
struct Log {
    sections: Option<Sections<BufReader<Running>>>,
    /// What it last said that is not IR.
    said: String,
}

/// The second run. Dumps go to files, since `opt` writes them to standard error a few bytes at a time.
struct ByNumber {
    log: Log,
    folder: tempfile::TempDir,
    /// The number of a pass, and `before` or `after`.
    wanted: VecDeque<(u64, &'static str)>,
    /// Passes before this one have ended.
    running: u64,
    failure: Option<Problem>,
}

impl Pipeline {
    pub fn dumps(&self, ir: &str) -> Result<Dumps<'static>, Problem> {
        let ir = name_numbered_globals(ir);
        let mut changed = vec!["-print-changed".to_string()];
        if ir.len() >= LARGE
            && self.opt.version() >= Some(PRINTS_BY_NUMBER)
            && let Some((start, wanted)) = self.survey(&ir, changed.clone())?
        {
            return Ok(Box::new(std::iter::once(Ok(start)).chain(self.by_number(&ir, wanted)?)));
        }
        changed.extend(["-print-module-scope".into(), "-print-before-changed".into()]);
        Ok(Box::new(self.start(&ir, changed, 1 << 20)?))
    }

    fn start(&self, ir: &str, mut printing: Vec<String>, lead: usize) -> Result<Log, Problem> {
        // Passes on other functions then get no number, so both runs need it.
        if !self.functions.is_empty() {
            printing.push(format!("-filter-print-funcs={}", self.functions.join(",")));
        }
        let running =
            self.opt.log(&[&self.arguments, &printing, &["-disable-output".into()][..]].concat(), ir.as_bytes())?;
        running.set_lead(lead);
        Ok(Log { sections: Some(Sections::new(BufReader::with_capacity(lead, running))), said: String::new() })
    }

    /// The module at the start, and the numbers of the passes to print after. `None` if one of them ends another pass
    /// that runs it, since `opt` then confuses the two.
    fn survey(&self, ir: &str, mut printing: Vec<String>) -> Result<Option<(Dump, Vec<u64>)>, Problem> {
        printing.extend(["-print-pass-numbers".into(), "-print-loop-func-scope".into()]);
        let (mut start, mut wanted, mut running, mut nested) = (None, Vec::new(), (0, String::new()), false);
        for dump in self.start(ir, printing, 1 << 20)? {
            let dump = match dump {
                Ok(dump) => dump,
                // The second run fails too, after the changes that came first.
                Err(_) if start.is_some() && self.opt.stop.reason().is_none() => return Ok(start.zip(Some(wanted))),
                Err(problem) => return Err(problem),
            };
            match dump.kind {
                Kind::Before if start.is_none() => start = Some(dump),
                Kind::Running(number) => (running, nested) = ((number, dump.pass), false),
                Kind::After | Kind::Unchanged if dump.pass != running.1 => nested = true,
                Kind::After => wanted.push(running.0),
                _ => {}
            }
            if nested && wanted.last() == Some(&running.0) {
                return Ok(None);
            }
        }
        // A change that shows only in metadata can hide from this run. The last module has it.
        wanted.extend((!nested && running.0 > 0 && wanted.last() != Some(&running.0)).then_some(running.0));
        Ok(start.zip(Some(wanted)))
    }

    fn by_number(&self, ir: &str, wanted: Vec<u64>) -> Result<ByNumber, Problem> {
        let folder =
            tempfile::tempdir().map_err(|error| Problem::new(format!("cannot make a temporary folder: {error}")))?;
        let directory = format!("-ir-dump-directory={}", folder.path().display());
        let mut printing = vec!["-print-pass-numbers".into(), "-print-module-scope".into(), directory];
        // Callees change between the passes that matter to chosen functions, so the last dump is no source for the next.
        let moments: &[_] = if self.functions.is_empty() { &["after"] } else { &["before", "after"] };
        for numbers in wanted.chunks(1000) {
            let numbers: Vec<_> = numbers.iter().map(u64::to_string).collect();
            printing.extend(moments.iter().map(|moment| format!("-print-{moment}-pass-number={}", numbers.join(","))));
        }
        let wanted = wanted.iter().flat_map(|number| moments.iter().map(|moment| (*number, *moment))).collect();
        // A short lead keeps `opt` from filling the disk while verification catches up.
        Ok(ByNumber { log: self.start(ir, printing, 4096)?, folder, wanted, running: 0, failure: None })
    }
}

impl Iterator for Log {
    type Item = Result<Dump, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.sections.as_mut()?.next() {
            Some(Ok(dump)) => {
                self.said = last_words(&dump);
                Some(Ok(dump))
            }
            Some(Err(problem)) => {
                self.sections = None;
                Some(Err(Problem::new(problem.message + &self.said)))
            }
            None => {
                let failure = self.sections.take()?.reader.get_mut().finish().err()?;
                Some(Err(Problem::new(failure.message + &self.said)))
            }
        }
    }
}

/// The lines of a section that would explain a failure, should it be the last.
fn last_words(dump: &Dump) -> String {
    let tail: Vec<_> = dump.text.lines().rev().take(200).collect();
    let is_ir = matches!(dump.kind, Kind::Before | Kind::After);
    let telling = |line: &&str| {
        ["error", "ERROR", "Assertion", "UNREACHABLE", "Running pass"].iter().any(|word| line.contains(word))
    };
    let lines = tail
        .into_iter()
        .rev()
        .filter(|line| !is_ir || telling(line))
        .filter(|line| !line.contains("Program arguments"));
    lines.take(8).flat_map(|line| ["\n", line]).collect()
}

impl Iterator for ByNumber {
    type Item = Result<Dump, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some((number, moment)) = self.wanted.front().copied().filter(|(number, _)| *number < self.running) {
                self.wanted.pop_front();
                return Some(self.take_file(number, moment));
            }
            if let Some(failure) = self.failure.take() {
                self.wanted.clear();
                return Some(Err(failure));
            }
            match self.log.next() {
                Some(Ok(Dump { kind: Kind::Running(number), .. })) => self.running = number,
                Some(Ok(_)) => {}
                Some(Err(problem)) => self.failure = Some(problem),
                None if self.wanted.is_empty() => return None,
                None => self.running = u64::MAX,
            }
        }
    }
}

impl ByNumber {
    fn take_file(&self, number: u64, moment: &str) -> Result<Dump, Problem> {
        let missing = || Problem::new(format!("opt did not print the module {moment} pass {number}"));
        let prefix = format!("{number}-");
        let mut files = self.folder.path().read_dir().map_err(|_| missing())?.flatten();
        let is_it = |name: &str| name.starts_with(&prefix) && name.ends_with("-before.ll") == (moment == "before");
        let path = files.find(|file| is_it(&file.file_name().to_string_lossy())).ok_or_else(missing)?.path();
        let mut bytes = std::fs::read(&path).map_err(|_| missing())?;
        let _ = std::fs::remove_file(path);
        let module = bytes.split_off(memchr::memchr(b'\n', &bytes).ok_or_else(missing)?);
        let heading = Sections::new(&bytes[..]).nth(1).ok_or_else(missing)??;
        Ok(Dump { text: String::from_utf8(module).map_err(|_| missing())?, ..heading })
    }
}
