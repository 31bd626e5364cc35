//! Learns a condition from the evidence, and has the verifier refute it, until it finds no more fault.

use super::condition::Condition;
use super::cover::{Conjunction, cover};
use super::evidence::Evidence;
use super::space::{Label, Sample, Space};
use super::table::{Literal, Set, Table, set_of};
use super::{Prover, Reach};
use crate::verify::Verdict;
use llrefine_clock::Instant;
use std::collections::BTreeMap;

const MOST_ROUNDS: usize = 24;
/// The most that one test may cost, in each attempt to learn. Simple tests are tried first.
const STAGES: [u32; 3] = [5, 7, u32::MAX];
/// The most that a precondition may cost. A comparison of two constants costs 4.
const MOST_COST: u32 = 56;
/// A condition that admits every right sample at this cost is not worth improving on.
const SHORT: u32 = 14;

pub struct Learner<'a> {
    pub prover: &'a Prover<'a>,
    pub space: &'a Space,
    pub evidence: Evidence<'a>,
    pub table: Table,
    /// What the precondition must admit.
    pub example: Option<&'a Sample>,
    /// The conditions that the verifier has tried, by their text. `None` is one that must not be used.
    pub tried: BTreeMap<String, Option<Condition>>,
}

impl Learner<'_> {
    /// The best condition that holds at the narrow widths. It admits nothing if there is none.
    pub fn learn(&mut self) -> Condition {
        for _ in 0..MOST_ROUNDS {
            let guess = self.guess();
            let refuted = guess.alternatives().iter().filter(|part| !self.survives(part)).count();
            if refuted == 0 {
                let known = self.left_out(&guess);
                self.evidence.sweep(&guess, 300);
                self.evidence.explore(&guess, 150);
                // If some were left out before, a few more of them teach nothing.
                if self.left_out(&guess) <= known + known / 4 {
                    break;
                }
            }
            if Instant::now() >= self.evidence.deadline {
                break;
            }
        }
        self.best()
    }

    /// The best disjunction of the conditions that have survived.
    pub fn best(&self) -> Condition {
        let survivors: Vec<_> = self.tried.values().flatten().filter(|part| !self.evidence.refutes(part)).collect();
        let wanted: Vec<_> = self.evidence.wanted().collect();
        let admitted = |part: &&Condition| set_of(wanted.iter().map(|sample| part.holds(sample)));
        let admitted: Vec<Set> = survivors.iter().map(admitted).collect();
        let fault = |chosen: &[usize]| {
            let word = |at: usize| chosen.iter().fold(0, |any, part| any | admitted[*part][at]).count_ones() as usize;
            let left_out = wanted.len() - (0..wanted.len().div_ceil(64)).map(word).sum::<usize>();
            let has_example = self.example.is_none_or(|example| chosen.iter().any(|it| survivors[*it].holds(example)));
            fault(chosen.iter().map(|part| survivors[*part].cost()).sum(), left_out, wanted.len(), has_example)
        };
        // A local search: add one, drop one, or both, for as long as that helps.
        let improve = |mut chosen: Vec<usize>| loop {
            let dropped = (0..=chosen.len()).map(|at| [&chosen[..at], chosen.get(at + 1..).unwrap_or(&[])].concat());
            let added = |rest: Vec<usize>| (0..=survivors.len()).map(move |new| (rest.clone(), new));
            let joined = |(mut rest, new): (Vec<usize>, usize)| {
                rest.extend((new < survivors.len()).then_some(new));
                rest
            };
            match dropped.flat_map(added).map(joined).min_by_key(|changed| fault(changed)) {
                Some(changed) if fault(&changed) < fault(&chosen) => chosen = changed,
                _ => break chosen,
            }
        };
        let starts = (0..survivors.len()).map(|part| vec![part]);
        let mut chosen = starts.map(improve).min_by_key(|chosen| fault(chosen)).unwrap_or_default();
        chosen.sort_by_key(|part| std::cmp::Reverse(admitted[*part].iter().map(|word| word.count_ones()).sum::<u32>()));
        Condition::Any(chosen.into_iter().map(|part| survivors[part].clone()).collect())
    }

    pub fn reject(&mut self, condition: &Condition) {
        self.tried.insert(condition.spelled(self.space).text, None);
    }

    /// Learns from a counterexample to `condition`.
    pub fn correct(&mut self, condition: &Condition, counterexample: Sample) {
        self.evidence.record(counterexample.clone(), Label::Wrong);
        self.evidence.surround(&counterexample, condition);
    }

    fn left_out(&self, condition: &Condition) -> usize {
        self.evidence.wanted().filter(|sample| !condition.holds(sample)).count()
    }

    fn survives(&mut self, condition: &Condition) -> bool {
        let text = condition.spelled(self.space);
        if let Some(known) = self.tried.get(&text.text) {
            return known.is_some();
        }
        let attempt = self.prover.attempt(text.clone(), Reach::Narrow, super::patience(self.prover.options));
        let survives = attempt.as_ref().is_some_and(|attempt| attempt.verdict() != Verdict::Incorrect);
        self.tried.insert(text.text, survives.then(|| condition.clone()));
        if let Some(sample) = attempt.and_then(|attempt| attempt.counterexample(self.space)) {
            self.correct(condition, sample);
        }
        survives
    }

    /// The best condition that agrees with the evidence.
    fn guess(&mut self) -> Condition {
        let [wanted, wrong] = self.evidence.sets();
        let required = set_of(self.evidence.samples.iter().map(|sample| Some(sample) == self.example));
        let mut best = (u32::MAX, Condition::Any(vec![]));
        for most_cost in STAGES {
            let mut literals = self.table.literals(&self.evidence.samples, most_cost);
            let alternatives = cover(&literals, &wanted, &wrong, &required);
            let alternatives = self.conditions(&literals, &alternatives, Condition::All);
            let mut guesses: Vec<_> =
                (1..=alternatives.len()).map(|count| Condition::Any(alternatives[..count].to_vec())).collect();
            // A conjunction of clauses is the negation of a cover of the wrong samples by the literals' complements.
            literals.iter_mut().flat_map(|literal| &mut literal.holds).for_each(|word| *word = !*word);
            let clauses = cover(&literals, &wrong, &wanted, &vec![]);
            let clauses = Condition::All(self.conditions(&literals, &clauses, Condition::Any));
            guesses.extend((!self.evidence.refutes(&clauses)).then_some(clauses));
            for guess in guesses {
                let has_example = self.example.is_none_or(|example| guess.holds(example));
                let fault = fault(guess.cost(), self.left_out(&guess), self.evidence.wanted().count(), has_example);
                if fault < best.0 {
                    best = (fault, guess);
                }
            }
            if best.0 <= SHORT || Instant::now() >= self.evidence.deadline {
                break;
            }
        }
        best.1
    }

    fn conditions(
        &self,
        literals: &[Literal],
        groups: &[Conjunction],
        join: fn(Vec<Condition>) -> Condition,
    ) -> Vec<Condition> {
        let joined = |group: &Conjunction| {
            let mut group = group.clone();
            group.sort_unstable();
            join(group.iter().map(|literal| self.table.condition(&literals[*literal])).collect())
        };
        groups.iter().map(joined).collect()
    }
}

/// Weighs the length of a condition against the right samples that it leaves out. The last few of them count most.
fn fault(cost: u32, left_out: usize, wanted: usize, has_example: bool) -> u32 {
    const UNACCEPTABLE: u32 = 100_000;
    let incomplete = if left_out == 0 { 0 } else { 16 + (100 * 100 * left_out / wanted).isqrt() as u32 };
    cost + incomplete + UNACCEPTABLE * (u32::from(cost > MOST_COST) + u32::from(!has_example))
}
