//! Results as users see them: the data of the JSON report, and its rendering in each format.
//!
//! Invariant: names, paths and lines come from the user, and every format escapes them.

mod baseline;
mod behaviour;
mod coverage;
mod demangle;
mod document;
mod escape;
mod finding;
mod github;
mod html;
#[cfg(unix)]
mod junit;
mod markdown;
mod problem;
mod sarif;
mod shard;
mod tables;
pub mod text;

pub use baseline::Baseline;
pub use behaviour::BehaviourChange;
pub use coverage::{Coverage, Weakest, width_list};
pub use demangle::demangled;
pub use document::{Document, Repair};
pub use escape::{global_name, printable, shell_word};
pub use finding::{Finding, Findings, Origin, Versioned};
pub use problem::{Location, Problem};
pub use shard::{Shard, merge};

use crate::verify::{Binding, Counterexample, Evidence, Outcome, Stats, Verdict};
use serde::{Deserialize, Serialize};

/// The version of the JSON report.
pub const SCHEMA: u32 = 1;

/// Starts the reason for whatever a run stopped short of.
pub const NOT_REACHED: &str = "not reached";

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    #[cfg(unix)]
    Junit,
    Sarif,
    Github,
    Markdown,
    Html,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub schema: u32,
    /// From an audit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub document: Option<Document>,
    pub results: Vec<Entry>,
    /// Inputs that could not be checked.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<Problem>,
    /// What was left out on purpose, and why.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<Problem>,
    /// Why the run ended early.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stopped: Option<String>,
    /// It was a signal that ended it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub interrupted: bool,
    /// The results were compared with a baseline.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_baseline: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
}

/// One result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// The source function, without its `@`.
    pub function: String,
    /// Its name in C++ or Rust.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub demangled: Option<String>,
    /// The target function, if its name differs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// The input that the user named. With `function` and `pass`, it identifies the result from run to run.
    pub file: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pass: Option<String>,
    /// The name and version of the program that ran the pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compiler: Option<String>,
    /// The number of the change in a pipeline, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub change: Option<usize>,
    /// Source and target were swapped.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reversed: bool,
    pub verdict: Verdict,
    pub reason: String,
    pub method: String,
    pub location: Location,
    /// The line of C or Rust: that of the instruction to blame, or else of the function.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Location>,
    /// The place in the saved pair, where `location` is in the project's own files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ir_location: Option<Location>,
    pub assumptions: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub vacuous: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bound: Option<u32>,
    pub counterexample: Option<Counterexample>,
    #[serde(flatten)]
    pub evidence: Evidence,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// A command that shows the result again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<String>,
    /// `None` leaves the field out; `Some(None)` says that there is no change.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pub behaviour_change: Option<Option<Box<BehaviourChange>>>,
    /// Why it could not be told whether behaviour changes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub behaviour_unknown: Option<String>,
    /// One of the assumptions is a guess at what a document left out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub guessed: bool,
    /// The bit widths at which a rule was checked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub widths: Option<Coverage>,
    /// `function` is the name of a rule.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rule: bool,
    /// From `--suggest`: changes that were each proved by itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suggestions: Option<Vec<Problem>>,
    /// From `infer` and `generalize`: the rule that the verdict is about, and its precondition.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule_text: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub precondition: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weakest: Option<Weakest>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Standing>,
    /// It is not `correct`, and the baseline has no such result.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub new_to_baseline: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub listing: Option<Box<Listings>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stats: Option<Stats>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cached: bool,
    /// The place in the whole run, by which shards are merged.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub order: Option<(usize, usize)>,
    pub seconds: f64,
}

/// How a result differs from the baseline's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    /// A miscompile that the baseline lacks.
    New,
    /// A miscompile that the baseline has.
    Known,
    /// Was `correct`, and is now undecided.
    Regressed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listings {
    pub source: Listing,
    pub target: Listing,
}

/// The text of a function, and the line where it starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub line: u32,
    pub text: String,
}

fn present<'de, D: serde::Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<Option<T>, D::Error> {
    Deserialize::deserialize(from).map(Some)
}

impl Format {
    pub fn render(self, report: &Report) -> String {
        match self {
            Format::Text => {
                let mut printer = text::Printer::default();
                let entries = report.results.iter().map(|entry| printer.entry(entry));
                report.document.iter().map(text::document).chain(entries).chain([text::summary(report)]).collect()
            }
            Format::Json => json(report),
            #[cfg(unix)]
            Format::Junit => junit::render(report),
            Format::Sarif => sarif::render(report),
            Format::Github => github::render(report),
            Format::Markdown => markdown::render(report),
            Format::Html => html::render(report),
        }
    }
}

/// Indented, with a final newline.
pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("reports have only text keys") + "\n"
}

impl Default for Report {
    fn default() -> Report {
        Report {
            schema: SCHEMA,
            document: None,
            results: vec![],
            errors: vec![],
            skipped: vec![],
            stopped: None,
            interrupted: false,
            has_baseline: false,
            shard: None,
        }
    }
}

impl Report {
    pub fn count(&self, verdict: Verdict) -> usize {
        self.results.iter().filter(|entry| entry.verdict == verdict).count()
    }

    /// As in `74 correct, 2 bounded, 1 unknown`.
    pub fn tally(&self) -> String {
        use Verdict::*;
        let counts = [Correct, Incorrect, Bounded, Unknown, Unsupported].map(|verdict| (self.count(verdict), verdict));
        let parts: Vec<_> =
            counts.iter().filter(|(n, _)| *n > 0).map(|(n, verdict)| format!("{n} {}", word(*verdict))).collect();
        if parts.is_empty() { "no results".into() } else { parts.join(", ") }
    }
}

impl Entry {
    /// The outcome's own `place` is for the caller to turn into `location`.
    pub fn new(function: &str, location: Location, outcome: Outcome) -> Entry {
        Entry {
            function: function.into(),
            demangled: None,
            target: None,
            file: location.file.clone(),
            pass: None,
            compiler: None,
            change: None,
            reversed: false,
            verdict: outcome.verdict,
            evidence: outcome.evidence,
            reason: outcome.reason,
            method: outcome.method,
            location,
            source: None,
            ir_location: None,
            assumptions: outcome.assumptions,
            vacuous: outcome.vacuous,
            bound: outcome.bound,
            counterexample: outcome.counterexample,
            hint: None,
            replay: None,
            behaviour_change: None,
            behaviour_unknown: None,
            guessed: false,
            widths: None,
            rule: false,
            suggestions: None,
            rule_text: None,
            precondition: None,
            weakest: None,
            baseline: None,
            new_to_baseline: false,
            listing: None,
            stats: Some(outcome.stats),
            cached: false,
            order: None,
            seconds: 0.0,
        }
    }

    pub fn unknown(function: &str, location: Location, reason: impl ToString) -> Entry {
        Entry::new(function, location, Outcome::new(Verdict::Unknown, reason.to_string()))
    }

    /// As in `#66 loop-vectorize @sum` or `@src → @tgt`. A result about a whole file has no function.
    pub fn title(&self) -> String {
        let mut words = Vec::new();
        words.extend(self.change.map(|change| format!("#{change}")));
        words.extend(self.pass.clone());
        words.extend(
            (!self.function.is_empty())
                .then(|| if self.rule { self.function.clone() } else { global_name(&self.function) }),
        );
        words.extend(self.target.as_ref().map(|target| format!("→ {}", global_name(target))));
        words.extend(self.reversed.then(|| "(reversed)".into()));
        if words.is_empty() { self.file.clone() } else { words.join(" ") }
    }

    /// The title, with the name that the programmer wrote.
    pub fn readable_title(&self) -> String {
        match &self.demangled {
            Some(name) => self.title().replacen(&global_name(&self.function), name, 1),
            None => self.title(),
        }
    }

    /// Where an annotation belongs.
    pub fn place_for_user(&self) -> &Location {
        self.source.as_ref().unwrap_or(&self.location)
    }

    pub fn place_in_ir(&self) -> &Location {
        self.ir_location.as_ref().unwrap_or(&self.location)
    }

    pub fn was_not_reached(&self) -> bool {
        self.reason.starts_with(NOT_REACHED)
    }

    /// Did the verifier get to work on it?
    pub fn was_attempted(&self) -> bool {
        self.verdict != Verdict::Unknown || !is_accident(&self.reason)
    }

    pub fn why_vacuous(&self) -> &'static str {
        if self.rule {
            "the precondition never holds, or the source has undefined behaviour whenever it does"
        } else {
            "the source has undefined behaviour on every input"
        }
    }

    /// Withdraws a counterexample that what is known of the context cannot confirm.
    pub fn doubt(&mut self, why: &str) {
        self.verdict = Verdict::Unknown;
        self.reason = why.into();
        self.counterexample = None;
    }

    /// The command that runs the target, which is in `file`, on the counterexample.
    pub fn run_command(&self, file: &str) -> Option<String> {
        let function = format!("@{}", self.target.as_ref().unwrap_or(&self.function));
        let scenario = self.counterexample.as_ref()?.scenario.as_ref()?;
        // The scenario of whole modules names the functions itself.
        let head = [file, &function].into_iter().take(if self.function.is_empty() { 1 } else { 2 });
        let words = head.chain(scenario.iter().map(String::as_str)).map(shell_word);
        Some(format!("llrefine run {}", words.collect::<Vec<_>>().join(" ")))
    }

    /// Marks it as depending on these guesses, if there are any.
    pub fn rest_on(&mut self, guesses: &[String]) {
        self.guessed |= !guesses.is_empty();
        let new: Vec<_> = guesses.iter().filter(|guess| !self.assumptions.contains(guess)).cloned().collect();
        self.assumptions.extend(new);
    }

    pub fn changed_behaviour(&self) -> Option<&BehaviourChange> {
        self.behaviour_change.as_ref()?.as_deref()
    }

    /// Correct, with no change of behaviour to tell of.
    pub fn is_clean(&self) -> bool {
        self.verdict == Verdict::Correct && self.changed_behaviour().is_none()
    }

    /// A miscompile that no baseline excuses.
    pub fn fails(&self) -> bool {
        self.verdict == Verdict::Incorrect && self.baseline != Some(Standing::Known)
    }
}

/// Does the reason for an `unknown` tell of a mishap, such as a missing solver, and not of the pair?
pub fn is_accident(reason: &str) -> bool {
    let accidents = [NOT_REACHED, "the worker ", "the solver `", "cannot load", "cannot write", "internal error"];
    !reason.starts_with("Timeout") && accidents.iter().any(|accident| reason.contains(accident))
}

/// As in `1 link` and `2 links`.
pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

impl std::fmt::Display for Binding {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(format!("{} {} = {}", self.ty, self.name, self.value).trim_start())
    }
}

pub fn word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Correct => "correct",
        Verdict::Bounded => "bounded",
        Verdict::Unknown => "unknown",
        Verdict::Unsupported => "unsupported",
        Verdict::Incorrect => "incorrect",
    }
}
