//! Splits a run over machines, and joins the parts again.

use super::{Problem, Report};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// One part of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub index: usize,
    pub count: usize,
    /// The same in all shards of one run.
    pub run: String,
}

impl Shard {
    /// Items are dealt out in turn, since neighbours tend to cost alike.
    pub fn owns(&self, ordinal: usize) -> bool {
        ordinal % self.count + 1 == self.index
    }
}

/// Joins reports, each given with its file's name. A run that was split must be there whole, and once.
pub fn merge(reports: Vec<(String, Report)>) -> Result<Report, Problem> {
    let mut runs: Vec<Vec<(String, Report)>> = Vec::new();
    for (name, report) in reports {
        let run_of = |report: &Report| report.shard.as_ref().map(|shard| (shard.run.clone(), shard.count));
        match runs.iter_mut().find(|run| report.shard.is_some() && run_of(&run[0].1) == run_of(&report)) {
            Some(run) => run.push((name, report)),
            None => runs.push(vec![(name, report)]),
        }
    }
    let mut merged = Report::default();
    for run in runs {
        require_whole(&run)?;
        let first = merged.results.len();
        for (_, report) in run {
            merged.results.extend(report.results);
            merged.errors.extend(report.errors);
            merged.skipped.extend(report.skipped);
            merged.stopped = merged.stopped.or(report.stopped);
            merged.has_baseline |= report.has_baseline;
            merged.interrupted |= report.interrupted;
        }
        merged.results[first..].sort_by_key(|entry| entry.order);
    }
    merged.results.iter_mut().for_each(|entry| entry.order = None);
    for problems in [&mut merged.errors, &mut merged.skipped] {
        problems.sort();
        problems.dedup();
    }
    Ok(merged)
}

fn require_whole(run: &[(String, Report)]) -> Result<(), Problem> {
    let Some(count) = run[0].1.shard.as_ref().map(|shard| shard.count) else { return Ok(()) };
    let mut seen = BTreeMap::new();
    for (name, index) in run.iter().filter_map(|(name, report)| Some((name, report.shard.as_ref()?.index))) {
        if let Some(other) = seen.insert(index, name) {
            return Err(Problem::in_file(name, format!("shard {index}/{count} is also in {other}")));
        }
    }
    match (1..=count).find(|index| !seen.contains_key(index)) {
        None => Ok(()),
        Some(index) => Err(Problem::in_file(
            &run[0].0,
            format!("shard {index}/{count} of this run is missing; all shards need the same inputs and options"),
        )),
    }
}
