//! Merges wires that are equal on every input, as they are built.
//!
//! When the two sides of a query differ early on and then do the same, all that follows a merge shares its gates.
//! Samples propose the pairs, and the SAT solver proves them.

use crate::cnf::Cnf;
use crate::gates::{Gate, Gates, Wire};
use llrefine_clock::Deadline;
use rustc_hash::FxHashMap;

const WORK_PER_PROOF: u64 = 300_000;
/// How many of the wires with the same samples are looked at.
const CANDIDATES: usize = 256;

pub struct Sweeper {
    cnf: Cnf,
    /// By their samples, wires that are false in the first sample.
    classes: FxHashMap<u64, Vec<Wire>>,
    /// What each gate that has been looked at is equal to.
    settled: FxHashMap<usize, Wire>,
    /// Every gate's values on inputs that told two wires apart, 64 to a batch.
    batches: Vec<Vec<u64>>,
    counterexamples: u32,
    work: u64,
    deadline: Deadline,
}

impl Sweeper {
    pub fn new(work: u64, deadline: Deadline) -> Sweeper {
        let classes = FxHashMap::from_iter([(0, vec![Wire::FALSE])]);
        let settled = FxHashMap::from_iter([(0, Wire::FALSE)]);
        Sweeper { cnf: Cnf::new(0), classes, settled, batches: Vec::new(), counterexamples: 0, work, deadline }
    }

    /// An equal wire: an earlier one, if one is found.
    pub fn merge(&mut self, gates: &Gates, wire: Wire) -> Wire {
        if !self.settled.contains_key(&wire.gate()) {
            let negate = gates.samples()[wire.gate()] & 1 == 1;
            let plain = Wire::of(wire.gate()).negated_if(negate);
            let equal = self.find(gates, plain).unwrap_or_else(|| {
                self.classes.entry(plain.read(gates.samples())).or_default().push(plain);
                plain
            });
            self.settled.insert(wire.gate(), equal.negated_if(negate));
        }
        self.settled[&wire.gate()].negated_if(wire.is_negated())
    }

    fn find(&mut self, gates: &Gates, wire: Wire) -> Option<Wire> {
        while *gates.get(wire.gate()) != Gate::Input && self.work > 0 && !self.deadline.has_passed() {
            let class = self.classes.get(&wire.read(gates.samples()))?;
            self.batches.iter_mut().for_each(|batch| gates.extend_values(batch, |_| 0));
            let alike = |other: &&Wire| self.batches.iter().rev().all(|batch| other.read(batch) == wire.read(batch));
            let other = *class.iter().take(1).chain(class.iter().rev().take(CANDIDATES)).find(alike)?;
            if !self.can_differ(gates, wire, other)? && !self.can_differ(gates, other, wire)? {
                return Some(other);
            }
            self.keep_counterexample(gates);
        }
        None
    }

    /// Whether `a` can be true while `b` is false; `None` if that is too hard to tell.
    fn can_differ(&mut self, gates: &Gates, a: Wire, b: Wire) -> Option<bool> {
        let (a, b) = (self.cnf.lit(gates, a), self.cnf.lit(gates, b));
        let mut left = WORK_PER_PROOF;
        let answer = self.cnf.sat.solve(&[a, !b], &mut left, self.deadline);
        self.work = self.work.saturating_sub(WORK_PER_PROOF - left);
        if answer == Some(false) {
            self.cnf.sat.add(&[!a, b]);
        }
        answer
    }

    fn keep_counterexample(&mut self, gates: &Gates) {
        let bit = 1 << (self.counterexamples % 64);
        if bit == 1 {
            self.batches.push(Vec::new());
        }
        if let Some(batch) = self.batches.last_mut() {
            batch.resize(gates.len(), 0);
            *batch = gates.simulate(|input| batch[input] | if self.cnf.input_value(gates, input) { bit } else { 0 });
        }
        self.counterexamples += 1;
        self.work = self.work.saturating_sub(gates.len() as u64 / 4);
    }
}
