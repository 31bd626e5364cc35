//! Chooses an expression for each of the target's constants: those with which the rule stays right most often when
//! the source's constants change.

use super::expressions::matching;
use crate::infer::number::Number;
use crate::infer::patience;
use crate::infer::space::{Label, Sample, Space};
use crate::rule::RuleFamily;
use crate::verify::Options;
use llrefine_clock::Instant;
use llrefine_num::{Bits, Rng};
use std::collections::BTreeMap;

/// The ways to choose all the expressions that are tried, the smallest first.
const MOST_CHOICES: usize = 500;
/// So many of the smallest stay in the race whatever their score, since a larger one may lead by accident.
const FAVOURITES: usize = 12;
const RANDOM_PROBES: usize = 16;
/// One more part in an expression must be worth so much of a probe.
const COST_OF_A_PART: f64 = 0.1;

/// A rule in which every literal has become a constant, the source's first.
pub struct Opened<'a> {
    pub family: &'a RuleFamily,
    pub space: &'a Space,
    /// The typing of the example.
    pub member: usize,
    /// How many constants are the source's.
    pub known: usize,
}

#[derive(Clone, Default)]
pub struct Fit {
    pub expressions: Vec<Number>,
    /// The probes at which the rule is right with them, the example first.
    pub right: Vec<Sample>,
    /// Each of these probes counts for less, the more other values of the expressions are right there too.
    evidence: f64,
}

impl Fit {
    fn score(&self) -> f64 {
        self.evidence - COST_OF_A_PART * f64::from(self.expressions.iter().map(|number| number.cost).sum::<u32>())
    }
}

impl Opened<'_> {
    pub fn fit(&self, example: &Sample, options: &Options, deadline: Instant) -> Fit {
        let probes = self.probes(example);
        let mut choices = vec![Fit { right: vec![example.clone()], ..Fit::default() }];
        for unknown in self.known..self.space.constants.len() {
            let expressions = matching(self.space, self.known, unknown, &probes);
            let extended = |choice: &Fit, next: &Number| Fit {
                expressions: [&choice.expressions[..], std::slice::from_ref(next)].concat(),
                ..choice.clone()
            };
            choices = choices.iter().flat_map(|choice| expressions.iter().map(|next| extended(choice, next))).collect();
            choices.sort_by_key(|choice| choice.expressions.iter().map(|number| number.cost).sum::<u32>());
            choices.truncate(MOST_CHOICES);
        }
        let options = Options { timeout: patience(options), ..options.clone() };
        for probe in &probes[1..] {
            let (mut labels, mut winners) = (BTreeMap::new(), Vec::new());
            for choice in choices.iter_mut().take_while(|_| Instant::now() < deadline) {
                let computed = choice.expressions.iter().map(|number| number.value(probe));
                let values = probe.values[..self.known].iter().cloned().map(Some).chain(computed);
                let Some(values) = values.collect() else { continue };
                let sample = Sample { widths: probe.widths.clone(), values };
                let label = || self.space.label(self.family, self.member, &sample, &options);
                if *labels.entry(sample.clone()).or_insert_with(label) == Label::Right {
                    choice.right.push(sample);
                    winners.push(choice);
                }
            }
            let right_values = labels.values().filter(|label| **label == Label::Right).count() as f64;
            winners.into_iter().for_each(|choice| choice.evidence += right_values.powi(-2));
            let lead = choices.iter().map(|choice| choice.evidence).fold(0.0, f64::max);
            let mut rank = 0..;
            choices.retain(|choice| rank.next() < Some(FAVOURITES) || choice.evidence + 1.0 >= lead);
        }
        choices.into_iter().rev().max_by(|a, b| a.score().total_cmp(&b.score())).unwrap_or_default()
    }

    /// The example, and then other values of the source's constants: one changed, equal ones changed alike, or all.
    fn probes(&self, example: &Sample) -> Vec<Sample> {
        let known = || 0..self.known;
        let equal_to = |one: usize| known().filter(|other| example.values[*other] == example.values[one]).collect();
        let groups: Vec<Vec<usize>> =
            known().map(|one| vec![one]).chain(known().map(equal_to)).chain([known().collect()]).collect();
        let number = |like: &Bits, value| Bits::from_i64(like.width(), value);
        let changes: [&dyn Fn(&Bits) -> Bits; 7] = [
            &|value| value.add(&number(value, 1)),
            &|value| value.shl_by(1),
            &|value| value.sub(&number(value, 1)),
            &|value| value.ashr(&number(value, 1)),
            &|value| value.shl_by(1).or(&number(value, 1)),
            &|value| value.add(&number(value, 6)),
            &|value| value.neg(),
        ];
        let mut probes = vec![example.clone()];
        for change in changes {
            for group in &groups {
                let mut probe = example.clone();
                group.iter().for_each(|index| probe.values[*index] = change(&example.values[*index]));
                probes.push(probe);
            }
        }
        let mut rng = Rng::new(0);
        for _ in 0..RANDOM_PROBES {
            let mut probe = example.clone();
            for (value, constant) in probe.values[..self.known].iter_mut().zip(&self.space.constants) {
                let width = value.width();
                *value =
                    if constant.is_shift_amount { Bits::new(width, rng.below(width.into())) } else { rng.edgy(width) };
            }
            probes.push(probe);
        }
        // Any target is right where the source shifts too far.
        let in_range = |probe: &Sample| {
            let mut values = probe.values.iter().zip(&self.space.constants);
            values.all(|(value, constant)| !constant.is_shift_amount || value.shift_amount() < value.width())
        };
        let mut seen = std::collections::BTreeSet::new();
        probes.retain(|probe| (probe == example || in_range(probe)) && seen.insert(probe.clone()));
        probes
    }
}
