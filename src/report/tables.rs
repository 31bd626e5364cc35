//! Sums up the many results of a pipeline: by pass, and by the reason why they are not `correct`.

use super::{Entry, Report, printable, word};
use crate::verify::Verdict;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The rows of a table. The rest are added up in one more.
const MOST_ROWS: usize = 12;
/// The characters of a name or a reason.
const WIDEST: usize = 90;
const COLUMNS: [Verdict; 5] =
    [Verdict::Correct, Verdict::Incorrect, Verdict::Bounded, Verdict::Unknown, Verdict::Unsupported];

/// Both tables as aligned text. They are left out when the results are few, or all correct.
pub fn render(report: &Report) -> String {
    let changes: Vec<_> = report.results.iter().filter(|entry| entry.pass.is_some()).collect();
    if changes.len() <= MOST_ROWS || changes.iter().all(|entry| entry.verdict == Verdict::Correct) {
        return String::new();
    }
    format!("\n{}\n{}\n", by_pass(&changes), by_reason(&changes))
}

fn by_pass(changes: &[&Entry]) -> String {
    let mut passes = BTreeMap::<&str, [usize; 5]>::new();
    for entry in changes {
        let counts = passes.entry(entry.pass.as_deref().unwrap_or_default()).or_default();
        counts.iter_mut().zip(COLUMNS).for_each(|(count, verdict)| *count += usize::from(entry.verdict == verdict));
    }
    let mut rows: Vec<_> = passes.into_iter().map(|(pass, counts)| (pass.to_string(), counts)).collect();
    rows.sort_by_key(|(_, [correct, incorrect, rest @ ..])| {
        Reverse((*incorrect, rest.iter().sum::<usize>(), *correct))
    });
    table(COLUMNS.map(word), "pass", rows)
}

fn by_reason(changes: &[&Entry]) -> String {
    let mut reasons = BTreeMap::<String, (bool, usize)>::new();
    for entry in changes.iter().filter(|entry| entry.verdict != Verdict::Correct) {
        // What follows a semicolon is what was shown instead, and a bound differs from loop to loop.
        let reason = match entry.verdict {
            Verdict::Bounded => "no proof for every trip count",
            _ => entry.reason.split(';').next().unwrap_or_default(),
        };
        let is_incorrect = entry.verdict == Verdict::Incorrect;
        reasons.entry(format!("{}: {reason}", word(entry.verdict))).or_insert((is_incorrect, 0)).1 += 1;
    }
    let mut rows: Vec<_> = reasons.into_iter().collect();
    rows.sort_by_key(|(_, weight)| Reverse(*weight));
    table(["changes"], "reason", rows.into_iter().map(|(reason, (_, count))| (reason, [count])).collect())
}

fn table<const N: usize>(columns: [&str; N], subject: &str, mut rows: Vec<(String, [usize; N])>) -> String {
    if rows.len() > MOST_ROWS + 1 {
        let rest = rows.split_off(MOST_ROWS);
        let sums = std::array::from_fn(|column| rest.iter().map(|(_, counts)| counts[column]).sum());
        rows.push((format!("({} more)", rest.len()), sums));
    }
    let line = |cells: [String; N], name: &str| {
        let cells = cells.iter().zip(columns).map(|(cell, column)| format!("{cell:>0$}  ", column.len()));
        format!("  {}{}\n", cells.collect::<String>(), printable(&name.chars().take(WIDEST).collect::<String>()))
    };
    let body = rows.iter().map(|(name, counts)| line(counts.map(|count| count.to_string()), name));
    line(columns.map(String::from), subject) + &body.collect::<String>()
}
