//! llrefine for the playground's worker. A request comes in as JSON, and events go out as JSON while the work runs.
//!
//! An instance serves one request. A panic ends it, and so may the page; the page then asks a new one for the jobs that
//! are left. web/src/protocol.ts has the same types.

mod family;
mod flags;
mod host;
mod plan;

use llrefine::report::{Entry, Problem, text};
use plan::Plan;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Command {
    Verify,
    Infer,
    Generalize,
}

#[derive(Deserialize)]
struct Request {
    command: Command,
    source: String,
    /// A second module.
    target: Option<String>,
    /// As on a command line.
    flags: String,
    /// How many of the jobs an earlier instance has dealt with.
    skip: usize,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Event<'a> {
    Plan {
        /// The title of each job. Each gives one result.
        jobs: Vec<&'a str>,
        errors: &'a [Problem],
        warnings: &'a [Problem],
        /// The command line that does the same.
        command: &'a str,
        /// The most time that may pass from one event to the next.
        seconds: f64,
    },
    /// The current job has started on another step with a time limit of its own.
    Progress,
    Result {
        entry: &'a Entry,
        /// The report that a terminal gets.
        text: String,
        /// What else there is to say of the result, each with a label.
        notes: Vec<(&'static str, String)>,
    },
    Panic {
        message: String,
    },
}

/// Asks the host for the request, and answers it.
#[unsafe(no_mangle)]
pub extern "C" fn run() {
    std::panic::set_hook(Box::new(|panic| host::send(&Event::Panic { message: panic.to_string() })));
    let request: Request = serde_json::from_slice(&host::request()).expect("the page sends a well-formed request");
    let Plan { jobs, errors, warnings, command, timeout } = &Plan::of(&request);
    let titles = jobs.iter().map(|job| job.title.as_str()).collect();
    host::send(&Event::Plan { jobs: titles, errors, warnings, command, seconds: timeout.as_secs_f64() });
    for job in jobs.iter().skip(request.skip) {
        let entry = &Entry { stats: None, ..(job.work)() };
        host::send(&Event::Result { entry, text: text::Printer::default().entry(entry), notes: notes(entry) });
    }
}

fn notes(entry: &Entry) -> Vec<(&'static str, String)> {
    let mut notes = Vec::new();
    notes.extend(entry.vacuous.then(|| ("vacuous", format!("{}, so any target refines it", entry.why_vacuous()))));
    notes.extend(entry.weakest.as_ref().map(|weakest| ("weakest", weakest.to_string())));
    notes.extend(entry.widths.as_ref().map(|widths| ("widths", widths.to_string())));
    match entry.suggestions.as_deref() {
        Some([]) => notes.push(("suggestion", "none".into())),
        found => notes.extend(found.into_iter().flatten().map(|suggestion| ("suggestion", suggestion.to_string()))),
    }
    notes.extend(entry.assumptions.iter().map(|assumption| ("assuming", assumption.clone())));
    notes.extend(entry.hint.clone().map(|hint| ("hint", hint)));
    notes.retain(|(_, text)| !text.is_empty());
    notes
}
