//! Which tests pass at which samples, as sets of bits.

use super::condition::{Condition, aligned};
use super::grammar::Grammar;
use super::space::Sample;
use rustc_hash::FxHashSet;

/// Samples, by their indices.
pub type Set = Vec<u64>;

pub fn set_of(members: impl Iterator<Item = bool>) -> Set {
    let members: Vec<_> = members.collect();
    members.chunks(64).map(|word| word.iter().rev().fold(0, |bits, member| bits << 1 | u64::from(*member))).collect()
}

pub struct Table {
    pub grammar: Grammar,
    /// For each atom, where it fails and where it passes.
    answers: Vec<[Set; 2]>,
    /// For each atom, the number of samples that have been answered.
    answered: Vec<usize>,
    /// For each number, its aligned value and its spare bits at each sample.
    values: Vec<Vec<(Option<u64>, u32)>>,
}

/// An atom or its negation, and the samples at which it holds.
pub struct Literal {
    atom: usize,
    wanted: bool,
    pub cost: u32,
    pub holds: Set,
}

impl Table {
    pub fn new(grammar: Grammar) -> Table {
        let atoms = grammar.atoms.len();
        let values = vec![vec![]; grammar.numbers.len()];
        Table { answers: vec![Default::default(); atoms], answered: vec![0; atoms], values, grammar }
    }

    /// The literals up to a cost, cheapest first, without those that hold where a cheaper one does.
    /// `samples` starts with those of the last call.
    pub fn literals(&mut self, samples: &[Sample], most_cost: u32) -> Vec<Literal> {
        for (number, values) in self.grammar.numbers.iter().zip(&mut self.values) {
            let new = &samples[values.len()..];
            values.extend(new.iter().map(|sample| (aligned(number, sample), 64 - number.width(sample))));
        }
        let count = self.grammar.atoms.partition_point(|atom| atom.cost <= most_cost);
        (0..count).for_each(|atom| self.answer(atom, samples.len()));
        let (mut seen, mut literals) = (FxHashSet::default(), Vec::new());
        for (atom, answers) in self.answers[..count].iter().enumerate() {
            for wanted in [true, false] {
                let holds = &answers[usize::from(wanted)];
                if seen.insert(holds) {
                    literals.push(Literal { atom, wanted, cost: self.grammar.atoms[atom].cost, holds: holds.clone() });
                }
            }
        }
        literals
    }

    fn answer(&mut self, atom: usize, samples: usize) {
        let test = self.grammar.atoms[atom].test;
        let [first, second] = self.grammar.atoms[atom].numbers.map(|number| &self.values[number][..samples]);
        let answers = &mut self.answers[atom];
        answers.iter_mut().for_each(|set| set.resize(samples.div_ceil(64), 0));
        for at in std::mem::replace(&mut self.answered[atom], samples)..samples {
            if let ((Some(x), spare), (Some(y), _)) = (first[at], second[at])
                && let Some(passes) = test.passes(x, y, spare)
            {
                answers[usize::from(passes)][at / 64] |= 1 << (at % 64);
            }
        }
    }

    pub fn condition(&self, literal: &Literal) -> Condition {
        let atom = self.grammar.atoms[literal.atom];
        let numbers = atom.numbers.map(|number| self.grammar.numbers[number].clone());
        Condition::Test { test: atom.test, numbers, wanted: literal.wanted }
    }
}
