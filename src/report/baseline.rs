//! The verdicts of an earlier run, so that a gate fails only on what is new.

use super::demangle::rust_path;
use super::{Entry, Report, Standing};
use crate::verify::Verdict;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

const VERSION: u32 = 1;

/// Lines and change numbers are left out, since they shift with every edit.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Identity {
    file: String,
    function: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pass: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    reversed: bool,
}

/// A pass may change a function several times, so verdicts are counted.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Counts {
    correct: usize,
    incorrect: usize,
    undecided: usize,
}

#[derive(Serialize, Deserialize)]
struct Row {
    #[serde(flatten)]
    identity: Identity,
    #[serde(flatten)]
    counts: Counts,
}

#[derive(Deserialize)]
struct File {
    baseline: u32,
    results: Vec<Row>,
}

#[derive(Clone, Default)]
pub struct Baseline(BTreeMap<Identity, Counts>);

impl Baseline {
    pub fn read(text: &str) -> Result<Baseline, String> {
        let file: File = serde_json::from_str(text).map_err(|error| format!("not a baseline: {error}"))?;
        if file.baseline != VERSION {
            return Err(format!("a baseline of version {}, and this llrefine reads version {VERSION}", file.baseline));
        }
        let mut all = BTreeMap::<Identity, Counts>::new();
        for Row { identity, counts } in file.results {
            let sum = all.entry(Identity { function: lasting_name(&identity.function), ..identity }).or_default();
            sum.correct = sum.correct.saturating_add(counts.correct);
            sum.incorrect = sum.incorrect.saturating_add(counts.incorrect);
            sum.undecided = sum.undecided.saturating_add(counts.undecided);
        }
        Ok(Baseline(all))
    }

    /// The new text of the file: what `report` says of each function in it, and what was known of all the others.
    /// It is sorted, one result a line, so that it diffs well.
    pub fn updated(&self, report: &Report) -> String {
        let checked: BTreeSet<_> = report.results.iter().map(identity).map(|it| (it.file, it.function)).collect();
        let mut all = self.0.clone();
        all.retain(|old, _| !checked.contains(&(old.file.clone(), old.function.clone())));
        for entry in &report.results {
            let counts = all.entry(identity(entry)).or_default();
            match entry.verdict {
                Verdict::Correct => counts.correct += 1,
                Verdict::Incorrect => counts.incorrect += 1,
                _ => counts.undecided += 1,
            }
        }
        let rows =
            all.into_iter().filter_map(|(identity, counts)| serde_json::to_string(&Row { identity, counts }).ok());
        format!("{{\"baseline\": {VERSION}, \"results\": [\n{}\n]}}\n", rows.collect::<Vec<_>>().join(",\n"))
    }

    /// Each recorded miscompile or undecided result excuses one result of this run.
    pub fn judge(&mut self, entry: &mut Entry) {
        let mut absent = Counts::default();
        let counts = self.0.get_mut(&identity(entry)).unwrap_or(&mut absent);
        let take = |count: &mut usize| count.checked_sub(1).map(|left| *count = left).is_some();
        let is_known = match entry.verdict {
            Verdict::Correct => counts.correct > 0 || entry.is_clean(),
            Verdict::Incorrect => take(&mut counts.incorrect),
            _ => take(&mut counts.undecided),
        };
        entry.new_to_baseline = !is_known;
        entry.baseline = match entry.verdict {
            Verdict::Correct => None,
            Verdict::Incorrect => Some(if is_known { Standing::Known } else { Standing::New }),
            _ => (!is_known && counts.correct > 0).then_some(Standing::Regressed),
        };
    }
}

fn identity(entry: &Entry) -> Identity {
    let file = entry.file.trim_start_matches("./").into();
    Identity { file, function: lasting_name(&entry.function), pass: entry.pass.clone(), reversed: entry.reversed }
}

/// A name that the next version of the compiler gives the function too. Rust and ThinLTO add hashes that do not last.
pub(super) fn lasting_name(function: &str) -> String {
    rust_path(function).unwrap_or_else(|| function.split(".llvm.").next().unwrap_or(function).into())
}
