//! Collects a run's results, prints them, and turns them into an exit code.

use super::args::{FailOn, OutputArgs};
use super::{Exit, tell};
use crate::driver::{read_unicode, write_atomically};
use crate::report::{Baseline, Document, Entry, Format, Problem, Report, demangled, text};
use crate::verify::Verdict;
use crate::worker::Stop;
use indicatif::{ProgressBar, ProgressStyle};
use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// How much of the functions' text is kept for undecided changes of a pipeline, and as much again for correct ones.
/// A browser cannot open a page with all the text of 50,000 changes.
const MAX_LISTED_BYTES: usize = 8 << 20;

/// Standard output or a file. Failing to write to it is an error, never a panic.
pub struct Sink {
    path: Option<PathBuf>,
    writer: Box<dyn Write>,
}

pub struct Output {
    pub report: Report,
    args: OutputArgs,
    sink: Sink,
    printer: text::Printer,
    /// The baseline as it was read, and what of it has not yet excused a result.
    baseline: Option<(Baseline, Baseline)>,
    reported: BTreeSet<Problem>,
    /// The bytes of the functions' text that undecided results hold, and that correct ones do.
    listed: [usize; 2],
    stop: Stop,
    write_failure: Option<Problem>,
    started: Instant,
    expected: usize,
    /// In a run over files whose changes cannot be counted beforehand: how many are done, and how many there are.
    files: Option<(usize, usize)>,
    progress: Option<ProgressBar>,
}

impl Sink {
    pub fn open(path: Option<&Path>) -> Result<Sink, Problem> {
        let mut sink =
            Sink { path: path.filter(|path| *path != Path::new("-")).map(Into::into), writer: Box::new(io::stdout()) };
        if let Some(path) = &sink.path {
            // Emptied at the first write, so that naming an input here cannot destroy it before it is read.
            let file = std::fs::File::options().append(true).create(true).open(path);
            sink.writer = Box::new(LateFile { file: file.map_err(|error| sink.failure(error))?, emptied: false });
        }
        Ok(sink)
    }

    pub fn write(&mut self, text: &str) -> Result<(), Problem> {
        self.writer.write_all(text.as_bytes()).and_then(|()| self.writer.flush()).map_err(|error| self.failure(error))
    }

    fn failure(&self, error: io::Error) -> Problem {
        if error.kind() == io::ErrorKind::BrokenPipe {
            return Problem::closed_pipe();
        }
        let name = self.path.as_ref().map_or("standard output".into(), |path| path.to_string_lossy());
        Problem::new(format!("cannot write to {name}: {error}"))
    }
}

struct LateFile {
    file: std::fs::File,
    emptied: bool,
}

impl Write for LateFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.flush()?;
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        if !std::mem::replace(&mut self.emptied, true) && self.file.metadata()?.is_file() {
            self.file.set_len(0)?;
        }
        Ok(())
    }
}

impl Output {
    pub fn open(args: &OutputArgs, stop: &Stop) -> Result<Output, Problem> {
        let sink = Sink::open(args.output.as_deref())?;
        let colour = sink.path.is_none() && io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
        let baseline = args.baseline.as_deref().map(|path| read_baseline(path, args.update_baseline)).transpose()?;
        Ok(Output {
            report: Report { has_baseline: baseline.is_some(), ..Report::default() },
            args: args.clone(),
            sink,
            printer: text::Printer::new(text::Style { quiet: args.quiet, colour }),
            baseline: baseline.map(|baseline| (baseline.clone(), baseline)),
            reported: BTreeSet::new(),
            listed: [0; 2],
            stop: stop.clone(),
            write_failure: None,
            started: Instant::now(),
            expected: 0,
            files: None,
            progress: None,
        })
    }

    /// Announces more results, for the progress bar.
    pub fn expect(&mut self, more: usize) {
        self.expected += more;
    }

    /// Makes the progress bar count files, of which `done` are finished.
    pub fn start_file(&mut self, name: &str, done: usize, all: usize) {
        self.files = Some((done, all));
        self.show_progress(name);
    }

    /// Says what an audited document holds.
    pub fn introduce(&mut self, document: Document) {
        if self.args.format == Format::Text {
            self.write(&text::document(&document));
        }
        self.report.document = Some(document);
    }

    /// Adds a result. Text is printed as it comes.
    pub fn push(&mut self, mut entry: Entry) {
        if let Some((_, unused)) = &mut self.baseline {
            unused.judge(&mut entry);
        }
        entry.demangled = demangled(&entry.function).filter(|_| !entry.rule);
        self.limit_listings(&mut entry);
        if !self.args.stats {
            entry.stats = None;
        }
        if entry.vacuous && entry.pass.is_none() {
            let message = format!("{}: {}", entry.title(), entry.why_vacuous());
            self.warn(&Problem::at(entry.location.clone(), message));
        }
        if let Some(why) = &entry.evidence.no_certificate {
            self.warn(&Problem::at(entry.location.clone(), format!("{} has no certificate: {why}", entry.title())));
        }
        if self.args.format == Format::Text {
            let text = self.printer.entry(&entry);
            self.write(&text);
        }
        if self.args.exit_on_error && entry.fails() {
            self.stop.request();
        }
        let doing = if self.files.is_some() { format!("{}  {}", entry.file, entry.title()) } else { entry.title() };
        self.report.results.push(entry);
        self.show_progress(&doing);
    }

    fn limit_listings(&mut self, entry: &mut Entry) {
        let may_go = entry.pass.is_some() && entry.verdict != Verdict::Incorrect && entry.changed_behaviour().is_none();
        if let Some(both) = entry.listing.as_ref().filter(|_| may_go) {
            let listed = &mut self.listed[usize::from(entry.verdict == Verdict::Correct)];
            *listed += both.source.text.len() + both.target.text.len();
            if *listed > MAX_LISTED_BYTES {
                entry.listing = None;
            }
        }
    }

    pub fn has_reported(&self, problem: &Problem) -> bool {
        self.reported.contains(problem)
    }

    pub fn warn(&self, problem: &Problem) {
        under(&self.progress, || tell(&problem.render("warning")));
    }

    /// Reports an input that cannot be checked. The run goes on, and will not succeed.
    pub fn error(&mut self, problem: Problem) {
        if self.reported.insert(problem.clone()) {
            under(&self.progress, || tell(&problem.render("error")));
            self.report.errors.push(problem);
        }
    }

    /// Has anything been reported, be it only an error?
    pub fn is_empty(&self) -> bool {
        self.report.results.is_empty() && self.report.errors.is_empty()
    }

    pub fn finish(mut self) -> Result<Exit, Problem> {
        if let Some(progress) = self.progress.take() {
            progress.finish_and_clear();
        }
        match self.args.format {
            Format::Text if self.report.results.is_empty() && !self.report.errors.is_empty() => {
                self.write(&text::skipped(&self.report))
            }
            Format::Text => self.write(&text::summary(&self.report)),
            format => self.write(&format.render(&self.report)),
        }
        if self.checked_nothing() && self.write_failure.is_none() {
            self.warn(&Problem::new(format!("nothing was checked: {}", self.report.results[0].reason)));
        }
        if self.args.stats {
            tell(&text::stats(&self.report));
        }
        if let Some(failure) = self.write_failure.take() {
            return Err(failure);
        }
        if self.args.update_baseline {
            return self.update_baseline();
        }
        Ok(self.exit())
    }

    fn exit(&self) -> Exit {
        let lenient = self.args.fail_on == FailOn::Miscompile || self.report.has_baseline;
        let proved = self.report.count(Verdict::Correct) == self.report.results.len() && self.report.stopped.is_none();
        let watched = || self.report.results.iter().filter(|_| self.args.fail_on == FailOn::BehaviourChange);
        let proved = proved && watched().all(|entry| entry.behaviour_unknown.is_none());
        if self.report.results.iter().any(Entry::fails) || watched().any(|entry| entry.changed_behaviour().is_some()) {
            Exit::Incorrect
        } else if !self.report.errors.is_empty() {
            Exit::BadInput
        } else if proved || (lenient && !self.report.interrupted && !self.checked_nothing()) {
            Exit::Success
        } else {
            Exit::Undecided
        }
    }

    /// There was work to do, and the budget or a mishap kept the verifier from all of it.
    fn checked_nothing(&self) -> bool {
        !self.report.results.is_empty() && !self.report.results.iter().any(Entry::was_attempted)
    }

    fn update_baseline(&self) -> Result<Exit, Problem> {
        let (Some(path), Some((baseline, _))) = (&self.args.baseline, &self.baseline) else { return Ok(self.exit()) };
        if self.report.stopped.is_some() || self.checked_nothing() || !self.report.errors.is_empty() {
            return Err(Problem::in_file(path, "not updated, because the run is incomplete"));
        }
        write_atomically(path, baseline.updated(&self.report).as_bytes())
            .map_err(|error| Problem::in_file(path, format!("cannot write it: {error}")))?;
        Ok(Exit::Success)
    }

    /// After a failure nobody is listening, so the run stops.
    fn write(&mut self, text: &str) {
        if self.write_failure.is_none() && (self.progress.is_none() || !text.is_empty()) {
            self.write_failure = under(&self.progress, || self.sink.write(text)).err();
            if self.write_failure.is_some() {
                self.stop.request();
            }
        }
    }

    fn show_progress(&mut self, doing: &str) {
        let slow = self.files.is_some() || self.started.elapsed() > Duration::from_millis(300);
        if self.progress.is_none() && slow && !self.args.quiet && io::stderr().is_terminal() {
            let style = ProgressStyle::with_template("{elapsed:>4} {bar:30} {pos}/{len} {wide_msg}");
            self.progress = style.ok().map(|style| ProgressBar::new(0).with_style(style));
        }
        if let Some(progress) = &self.progress {
            let results = self.report.results.len();
            let (done, all) = self.files.unwrap_or((results, self.expected.max(results)));
            progress.set_length(all as u64);
            progress.set_position(done as u64);
            progress.set_message(crate::report::printable(doing));
        }
    }
}

/// Prints with the progress bar out of the way.
fn under<R>(progress: &Option<ProgressBar>, print: impl FnOnce() -> R) -> R {
    match progress {
        Some(progress) => progress.suspend(print),
        None => print(),
    }
}

fn read_baseline(path: &Path, may_be_missing: bool) -> Result<Baseline, Problem> {
    match path.try_exists() {
        Ok(false) if may_be_missing => Ok(Baseline::default()),
        Ok(false) => Err(Problem::in_file(path, "there is no such baseline; --update-baseline makes one")),
        _ => Baseline::read(&read_unicode(path)?).map_err(|why| Problem::in_file(path, why)),
    }
}
