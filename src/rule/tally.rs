//! Joins the outcomes of a family's members into one result.

use super::{Family, hint, is_timeout};
use crate::report::{Coverage, Entry, width_list};
use crate::verify::{Evidence, Options, Outcome, Stats, Verdict};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::AddAssign;

/// There is an outcome for each member, and `None` for those that were not tried.
pub fn conclude(family: &dyn Family, outcomes: Vec<Option<Outcome>>, options: &Options) -> Entry {
    let widths = family.widths();
    let coverage = coverage(&widths, &outcomes);
    let untried = || Outcome::new(Verdict::Unknown, "Timeout");
    let mut outcome = join(outcomes.into_iter().map(|outcome| outcome.unwrap_or_else(untried)).collect());
    let hard = coverage.undecided.first().filter(|width| **width > 0 && is_timeout(&outcome));
    let hint = hard.map(|hard| hint::after_timeout(&coverage.proved, *hard, &family.suspect()));
    if outcome.verdict == Verdict::Unknown && !coverage.proved.is_empty() {
        outcome.reason += &format!("; proved at {}", width_list(&coverage.proved));
    }
    if outcome.vacuous && options.fail_src_ub {
        (outcome.verdict, outcome.reason) = (Verdict::Incorrect, "Source function is always UB".into());
    }
    Entry { widths: (widths != [0]).then_some(coverage), hint, ..family.entry(outcome) }
}

/// The first of the worst outcomes, with what all of them assumed and cost.
pub fn join(outcomes: Vec<Outcome>) -> Outcome {
    let vacuous = outcomes.iter().all(|outcome| outcome.vacuous);
    let (mut stats, mut assumptions) = (Stats::default(), BTreeSet::new());
    let (mut evidence, mut proofs) = (Evidence::default(), Vec::new());
    for outcome in &outcomes {
        proofs.extend(outcome.proofs.iter().cloned());
        evidence.certificates.extend(outcome.evidence.certificates.iter().cloned());
        evidence.no_certificate = evidence.no_certificate.or(outcome.evidence.no_certificate.clone());
        add(&mut stats.seconds_by_stage, &outcome.stats.seconds_by_stage);
        add(&mut stats.solver_calls, &outcome.stats.solver_calls);
        add(&mut stats.rule_hits, &outcome.stats.rule_hits);
        assumptions.extend(outcome.assumptions.iter().cloned());
    }
    let worst = outcomes.into_iter().rev().max_by_key(|outcome| outcome.verdict).expect("there is an outcome");
    evidence.confirmed_by = worst.evidence.confirmed_by.clone();
    Outcome { stats, assumptions: Vec::from_iter(assumptions), vacuous, evidence, proofs, ..worst }
}

fn coverage(widths: &[u32], outcomes: &[Option<Outcome>]) -> Coverage {
    let mut coverage = Coverage { typings: widths.len(), ..Coverage::default() };
    let members: Vec<_> = widths.iter().zip(outcomes).collect();
    for group in members.chunk_by(|a, b| a.0 == b.0) {
        let width = *group[0].0;
        let tried = || group.iter().filter_map(|(_, outcome)| outcome.as_ref());
        if tried().any(|outcome| outcome.verdict == Verdict::Incorrect) {
            // What became of wider ones depends on how many were checked at once.
            coverage.refuted = Some(width);
            break;
        } else if tried().filter(|outcome| outcome.verdict == Verdict::Correct).count() < group.len() {
            coverage.undecided.push(width);
        } else {
            coverage.proved.push(width);
            coverage.vacuous.extend(tried().all(|outcome| outcome.vacuous).then_some(width));
        }
    }
    coverage
}

fn add<T: Copy + Default + AddAssign>(totals: &mut BTreeMap<String, T>, more: &BTreeMap<String, T>) {
    for (name, amount) in more {
        *totals.entry(name.clone()).or_default() += *amount;
    }
}
