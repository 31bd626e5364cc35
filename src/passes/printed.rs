//! The second of two runs: it prints the module after the passes that the survey chose. Dumps go to files where LLVM
//! allows it, since it writes them to standard error a few bytes at a time.

use super::compiler::{Compiler, Log};
use super::log::{Dump, Kind, Sections};
use super::survey::Survey;
use crate::driver::scratch_folder;
use crate::report::Problem;
use std::collections::{BTreeSet, VecDeque};
use std::path::PathBuf;

/// How many numbers go in one option, which keeps it within what a command line takes.
const NUMBERS_IN_OPTION: usize = 1000;

pub struct Printed {
    log: Log,
    folder: tempfile::TempDir,
    before: BTreeSet<u64>,
    after: BTreeSet<u64>,
    /// The pass that started last. Its files are whole once the log goes on.
    running: Option<u64>,
    ready: VecDeque<Result<Dump, Problem>>,
}

impl Printed {
    /// With `has_gaps`, passes that are not printed may change the module, so it is printed before each pass too.
    pub fn start(compiler: &Compiler, survey: Survey, has_gaps: bool) -> Result<Printed, Problem> {
        let folder = scratch_folder()?;
        let directory = format!("-ir-dump-directory={}", folder.path().display());
        let mut options = vec!["-print-pass-numbers".into(), "-print-module-scope".into(), directory];
        let before: BTreeSet<_> = survey.numbers.iter().copied().filter(|_| has_gaps).chain([1]).collect();
        for (moment, numbers) in [("before", &before), ("after", &survey.numbers)] {
            let numbers: Vec<_> = numbers.iter().map(u64::to_string).collect();
            let option = |numbers: &[String]| format!("-print-{moment}-pass-number={}", numbers.join(","));
            options.extend(numbers.chunks(NUMBERS_IN_OPTION).map(option));
        }
        options.extend(survey.back_end.iter().map(|pass| format!("-print-after={pass}")));
        // A short lead keeps the compiler from filling the disk while verification catches up.
        let log = compiler.start(&options, 4096)?;
        Ok(Printed { log, folder, before, after: survey.numbers, running: None, ready: VecDeque::new() })
    }

    fn collect_files(&mut self) {
        let Some(number) = self.running.take() else { return };
        for (moment, wanted) in [("before", self.before.contains(&number)), ("after", self.after.contains(&number))] {
            // A file that is not wanted is from a pass with the name of one of the back end's.
            let file = self.file_of(number, moment);
            if wanted {
                let missing = || Problem::new(format!("the compiler did not print the module {moment} pass {number}"));
                let dump = file.as_ref().and_then(|file| read_dump(std::fs::read(file).ok()?)).ok_or_else(missing);
                let starts = number == 1 && moment == "before";
                self.ready.push_back(dump.map(|dump| if starts { Dump { kind: Kind::Start, ..dump } } else { dump }));
            }
            let _ = file.map(std::fs::remove_file);
        }
    }

    /// The oldest, as the next pipeline may have reached the same number.
    fn file_of(&self, number: u64, moment: &str) -> Option<PathBuf> {
        let prefix = format!("{number}-");
        let is_it = |name: &str| name.starts_with(&prefix) && name.ends_with("-before.ll") == (moment == "before");
        let files = self.folder.path().read_dir().ok()?.flatten();
        let files = files.filter(|file| is_it(&file.file_name().to_string_lossy()));
        Some(files.min_by_key(|file| file.metadata().and_then(|file| file.modified()).ok())?.path())
    }
}

fn read_dump(mut bytes: Vec<u8>) -> Option<Dump> {
    let module = bytes.split_off(memchr::memchr(b'\n', &bytes)?);
    let heading = Sections::new(&bytes[..]).nth(1)?.ok()?;
    Some(Dump { text: String::from_utf8(module).ok()?, ..heading })
}

impl Iterator for Printed {
    type Item = Result<Dump, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            match self.log.next() {
                Some(Ok(dump)) => {
                    self.collect_files();
                    match dump.kind {
                        Kind::Running(number) => self.running = Some(number),
                        _ => self.ready.push_back(Ok(dump)),
                    }
                }
                Some(Err(problem)) => {
                    self.running = None;
                    return Some(Err(problem));
                }
                None if self.running.is_some() => self.collect_files(),
                None => return None,
            }
        }
        self.ready.pop_front()
    }
}
