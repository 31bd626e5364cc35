//! Markdown, for a comment on a pull request or a job's summary.

use super::escape::{fenced, markdown};
use super::{Document, Entry, Report, Standing, text, word};
use crate::verify::Verdict;

/// Comments have a size limit, so only this many of each kind of result are shown.
const MOST: usize = 50;

pub fn render(report: &Report) -> String {
    let mut out = format!("## llrefine: {}\n\n", report.tally());
    for (word, line) in report.document.iter().flat_map(Document::lines).take(MOST) {
        out += &format!("- **{word}** {}\n", markdown(&line));
    }
    out.extend(report.document.iter().map(|_| "\n"));
    let errors = report.errors.iter().take(MOST).map(|error| format!("Error: {error}"));
    for line in text::conclusions(report).into_iter().chain(errors) {
        out += &format!("{}\n\n", markdown(&line));
    }
    // A reply to a report must speak of each pair in it.
    let in_document = |entry: &Entry| report.document.is_some() && entry.change.is_none();
    let told = report.results.iter().filter(|entry| !entry.is_clean() || in_document(entry));
    let (failing, mut rest): (Vec<_>, Vec<_>) =
        told.partition(|entry| entry.fails() || entry.verdict == Verdict::Correct || in_document(entry));
    out.extend(failing.iter().take(MOST).map(|entry| section(entry, in_document(entry))));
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
    if report.document.is_some() {
        out.extend(report.skipped.iter().take(MOST).map(|why| format!("\nSkipped: {}\n", markdown(&why.to_string()))));
    } else if !report.skipped.is_empty() {
        out += &format!("\nSkipped: {}.\n", report.skipped.len());
    }
    out
}

fn section(entry: &Entry, with_listing: bool) -> String {
    let heading = match entry.verdict {
        Verdict::Incorrect => "Incorrect",
        Verdict::Correct if entry.is_clean() => "Correct",
        Verdict::Correct => "Legal, but behaviour changes",
        _ => "Undecided",
    };
    let guessed = if entry.guessed { " (depends on a guess)" } else { "" };
    let [title, place] = [entry.title(), entry.location.to_string()].map(|text| markdown(&text));
    let body = fenced(&text::body(entry, text::Style { quiet: true, colour: false }));
    let listing = entry.listing.iter().filter(|_| with_listing).map(|both| {
        let lines = both.source.text.lines().chain(["=>"]).chain(both.target.text.lines());
        let code = fenced(&lines.filter(|line| !line.trim().is_empty()).collect::<Vec<_>>().join("\n"));
        format!("<details><summary>What was checked</summary>\n\n{code}\n</details>\n\n")
    });
    format!("### {heading}: {title}{guessed}\n\nAt {place}\n\n{body}\n{}", listing.collect::<String>())
}
