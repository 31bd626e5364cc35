//! The verdicts of an earlier run, so that a gate fails only on what is new.

use super::{Entry, Report, Standing};
use crate::verify::Verdict;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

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

#[derive(Default)]
pub struct Baseline(BTreeMap<Identity, Counts>);

impl Baseline {
    pub fn read(text: &str) -> Result<Baseline, String> {
        let file: File = serde_json::from_str(text).map_err(|error| format!("not a baseline: {error}"))?;
        if file.baseline != VERSION {
            return Err(format!("a baseline of version {}, and this llrefine reads version {VERSION}", file.baseline));
        }
        Ok(Baseline(file.results.into_iter().map(|row| (row.identity, row.counts)).collect()))
    }

    /// Sorted, one result a line, so that it diffs well.
    pub fn write(report: &Report) -> String {
        let mut all = BTreeMap::<Identity, Counts>::new();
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
    pub fn judge(&mut self, entry: &Entry) -> Option<Standing> {
        let mut absent = Counts::default();
        let counts = self.0.get_mut(&identity(entry)).unwrap_or(&mut absent);
        let take = |count: &mut usize| count.checked_sub(1).map(|left| *count = left).is_some();
        match entry.verdict {
            Verdict::Correct => None,
            Verdict::Incorrect => Some(if take(&mut counts.incorrect) { Standing::Known } else { Standing::New }),
            _ => (!take(&mut counts.undecided) && counts.correct > 0).then_some(Standing::Regressed),
        }
    }
}

fn identity(entry: &Entry) -> Identity {
    let file = entry.file.trim_start_matches("./").into();
    Identity { file, function: entry.function.clone(), pass: entry.pass.clone(), reversed: entry.reversed }
}
