//! Markdown, for a comment on a pull request or a job's summary.

use super::escape::{fenced, markdown};
use super::{Report, Standing, text, word};
use crate::verify::Verdict;

/// Comments have a size limit, so only this many of each kind of result are shown.
const MOST: usize = 50;

pub fn render(report: &Report) -> String {
    let mut out = format!("## llrefine: {}\n\n", report.tally());
    let errors = report.errors.iter().take(MOST).map(|error| format!("Error: {error}"));
    for line in text::conclusions(report).into_iter().chain(errors) {
        out += &format!("{}\n\n", markdown(&line));
    }
    let (failing, mut rest): (Vec<_>, Vec<_>) =
        report.results.iter().filter(|entry| entry.verdict != Verdict::Correct).partition(|entry| entry.fails());
    for entry in failing.iter().take(MOST) {
        let body = fenced(&text::body(entry, text::Style { quiet: true, colour: false }));
        out += &format!(
            "### Incorrect: {}\n\nAt {}\n\n{body}\n",
            markdown(&entry.title()),
            markdown(&entry.location.to_string())
        );
    }
    if !rest.is_empty() {
        out += "| Verdict | What | Where | Why |\n|---|---|---|---|\n";
    }
    rest.sort_by_key(|entry| entry.baseline.is_none());
    for entry in rest.iter().take(MOST) {
        let standing = match entry.baseline {
            Some(Standing::Known) => " (known)",
            Some(Standing::Regressed) => " (was correct)",
            _ => "",
        };
        let cells = [&entry.title(), &entry.location.to_string(), &entry.reason].map(|cell| markdown(cell));
        out += &format!("| {}{standing} | {} |\n", word(entry.verdict), cells.join(" | "));
    }
    let hidden = failing.len().saturating_sub(MOST) + rest.len().saturating_sub(MOST);
    if hidden > 0 {
        out += &format!("\n{hidden} more results that are not correct are in the full report.\n");
    }
    if !report.skipped.is_empty() {
        out += &format!("\nSkipped: {}.\n", report.skipped.len());
    }
    out
}
