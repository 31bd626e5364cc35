//! Markdown, for a comment on a pull request or a job's summary.

use super::escape::{fenced, markdown};
use super::{Document, Entry, Report, Standing, tables, text, word};
use crate::verify::Verdict;

/// Only this many of each kind of thing are shown.
const MOST: usize = 50;
/// GitHub refuses a comment of over 65,536 characters. This leaves room for the last lines.
const MAX_BYTES: usize = 64_000;
/// The characters of one line, and of one block of code, so that no single result fills the comment.
const MAX_LINE: usize = 300;
const MAX_BLOCK: usize = 5000;

/// Text that stays within `MAX_BYTES`.
struct Comment(String);

impl Comment {
    /// Adds the first parts that fit, each whole. Gives how many are left out.
    fn add(&mut self, parts: impl IntoIterator<Item = String>, count: usize) -> usize {
        let mut added = 0;
        for part in parts.into_iter().take(MOST) {
            if self.0.len() + part.len() > MAX_BYTES {
                break;
            }
            self.0 += &part;
            added += 1;
        }
        count.saturating_sub(added)
    }
}

pub fn render(report: &Report) -> String {
    let mut out = Comment(format!("## llrefine: {}\n\n", report.tally()));
    let found = report.document.iter().flat_map(Document::lines);
    out.add(found.map(|(word, line)| format!("- **{word}** {}\n", prose(&line))), 0);
    out.0.extend(report.document.iter().map(|_| "\n"));
    out.add(text::conclusions(report).iter().map(|line| format!("{}\n\n", prose(line))), 0);
    out.add(Some(tables::render(report)).filter(|tables| !tables.is_empty()).map(|tables| code(&tables) + "\n"), 0);
    // A reply to a report must speak of each pair in it.
    let in_document = |entry: &Entry| report.document.is_some() && entry.change.is_none();
    let told = report.results.iter().filter(|entry| !entry.is_clean() || in_document(entry));
    let (failing, mut rest): (Vec<_>, Vec<_>) =
        told.partition(|entry| entry.fails() || entry.verdict == Verdict::Correct || in_document(entry));
    let mut hidden = out.add(failing.iter().map(|entry| section(entry, in_document(entry))), failing.len());
    let errors = report.errors.iter().map(|error| format!("{}\n\n", prose(&format!("Error: {error}"))));
    let hidden_errors = out.add(errors, report.errors.len());
    rest.sort_by_key(|entry| entry.baseline.is_none());
    let heading = |index| if index == 0 { "| Verdict | What | Where | Why |\n|---|---|---|---|\n" } else { "" };
    hidden +=
        out.add(rest.iter().enumerate().map(|(index, entry)| heading(index).to_string() + &row(entry)), rest.len());
    if hidden > 0 {
        out.0 += &format!("\n{hidden} more results that are not correct are in the full report.\n");
    }
    if hidden_errors > 0 {
        out.0 += &format!("\n{hidden_errors} more errors are in the full report.\n");
    }
    if report.document.is_some() {
        out.add(report.skipped.iter().map(|why| format!("\nSkipped: {}\n", prose(&why.to_string()))), 0);
    } else if !report.skipped.is_empty() {
        out.0 += &format!("\nSkipped: {}.\n", report.skipped.len());
    }
    out.0
}

fn shortened(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

fn prose(text: &str) -> String {
    markdown(&shortened(text, MAX_LINE))
}

fn code(text: &str) -> String {
    let lines: Vec<_> = text.trim_start_matches('\n').lines().map(|line| shortened(line, MAX_LINE)).collect();
    fenced(&shortened(&lines.join("\n"), MAX_BLOCK))
}

fn row(entry: &Entry) -> String {
    let standing = match entry.baseline {
        Some(Standing::Known) => " (known)",
        Some(Standing::Regressed) => " (was correct)",
        _ => "",
    };
    let cells = [&entry.readable_title(), &entry.place_for_user().to_string(), &entry.reason].map(|cell| prose(cell));
    format!("| {}{standing} | {} |\n", word(entry.verdict), cells.join(" | "))
}

fn section(entry: &Entry, with_listing: bool) -> String {
    let heading = match entry.verdict {
        Verdict::Incorrect => "Incorrect",
        Verdict::Correct if entry.is_clean() => "Correct",
        Verdict::Correct => "Legal, but behaviour changes",
        _ => "Undecided",
    };
    let guessed = if entry.guessed { " (depends on a guess)" } else { "" };
    let [title, place] = [entry.readable_title(), entry.place_for_user().to_string()].map(|text| prose(&text));
    let body = code(&text::body(entry, text::Style { quiet: true, colour: false }));
    let listing = entry.listing.iter().filter(|_| with_listing).map(|both| {
        let lines = both.source.text.lines().chain(["=>"]).chain(both.target.text.lines());
        let listing = code(&lines.filter(|line| !line.trim().is_empty()).collect::<Vec<_>>().join("\n"));
        format!("<details><summary>What was checked</summary>\n\n{listing}\n</details>\n\n")
    });
    format!("### {heading}: {title}{guessed}\n\nAt {place}\n\n{body}\n{}", listing.collect::<String>())
}
