//! A structurally hashed graph of Boolean gates, simulated on 64 sample inputs as it is built.

use rustc_hash::FxHashMap;
use std::ops::Not;

/// A gate's output, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Wire(u32);

impl Wire {
    pub const FALSE: Wire = Wire(0);
    pub const TRUE: Wire = Wire(1);

    pub fn of(gate: usize) -> Wire {
        Wire(2 * gate as u32)
    }

    pub fn constant(value: bool) -> Wire {
        Wire(value.into())
    }

    pub fn gate(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn is_constant(self) -> bool {
        self.gate() == 0
    }

    pub fn negated_if(self, negate: bool) -> Wire {
        Wire(self.0 ^ u32::from(negate))
    }

    /// This wire's values, given each gate's.
    pub fn read(self, values: &[u64]) -> u64 {
        values[self.gate()] ^ u64::from(self.is_negated()).wrapping_neg()
    }
}

impl Not for Wire {
    type Output = Wire;

    fn not(self) -> Wire {
        self.negated_if(true)
    }
}

/// A gate's arguments are older than it, are not constant, and come from different gates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Gate {
    False,
    Input,
    And([Wire; 2]),
    Xor([Wire; 2]),
    /// If the first, then the second, else the third.
    Mux([Wire; 3]),
    Majority([Wire; 3]),
}

impl Gate {
    pub fn args(&self) -> &[Wire] {
        match self {
            Gate::False | Gate::Input => &[],
            Gate::And(args) | Gate::Xor(args) => args,
            Gate::Mux(args) | Gate::Majority(args) => args,
        }
    }

    fn evaluate(self, values: &[u64]) -> u64 {
        let read = |wire: Wire| wire.read(values);
        match self {
            Gate::False | Gate::Input => 0,
            Gate::And([a, b]) => read(a) & read(b),
            Gate::Xor([a, b]) => read(a) ^ read(b),
            Gate::Mux([c, a, b]) => read(c) & read(a) | !read(c) & read(b),
            Gate::Majority([a, b, c]) => read(a) & read(b) | read(c) & (read(a) | read(b)),
        }
    }
}

pub struct Gates {
    gates: Vec<Gate>,
    /// Each gate's value on the 64 sample inputs.
    samples: Vec<u64>,
    /// How many gates read each gate, up to 255.
    readers: Vec<u8>,
    table: FxHashMap<Gate, Wire>,
}

impl Default for Gates {
    fn default() -> Gates {
        Gates { gates: vec![Gate::False], samples: vec![0], readers: vec![0], table: FxHashMap::default() }
    }
}

impl Gates {
    pub fn len(&self) -> usize {
        self.gates.len()
    }

    pub fn get(&self, gate: usize) -> &Gate {
        &self.gates[gate]
    }

    pub fn samples(&self) -> &[u64] {
        &self.samples
    }

    pub fn is_shared(&self, gate: usize) -> bool {
        self.readers[gate] > 1
    }

    /// Every gate's values, given each input's.
    pub fn simulate(&self, input: impl FnMut(usize) -> u64) -> Vec<u64> {
        let mut values = Vec::with_capacity(self.len());
        self.extend_values(&mut values, input);
        values
    }

    /// Adds the values of the gates that are newer than those which have theirs.
    pub fn extend_values(&self, values: &mut Vec<u64>, mut input: impl FnMut(usize) -> u64) {
        for (index, &gate) in self.gates.iter().enumerate().skip(values.len()) {
            values.push(if gate == Gate::Input { input(index) } else { gate.evaluate(values) });
        }
    }

    pub fn input(&mut self, samples: u64) -> Wire {
        self.push(Gate::Input, samples)
    }

    pub fn and(&mut self, a: Wire, b: Wire) -> Wire {
        let (a, b) = (a.min(b), a.max(b));
        match a {
            Wire::TRUE => b,
            _ if a == b => b,
            _ if a == Wire::FALSE || a == !b => Wire::FALSE,
            _ => self.intern(Gate::And([a, b])),
        }
    }

    pub fn or(&mut self, a: Wire, b: Wire) -> Wire {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Wire, b: Wire) -> Wire {
        let negate = a.is_negated() != b.is_negated();
        let (a, b) = (Wire::of(a.min(b).gate()), Wire::of(a.max(b).gate()));
        let plain = match a {
            Wire::FALSE => b,
            _ if a == b => Wire::FALSE,
            _ => self.cancel(a, b).unwrap_or_else(|| self.intern(Gate::Xor([a, b]))),
        };
        plain.negated_if(negate)
    }

    pub fn mux(&mut self, c: Wire, a: Wire, b: Wire) -> Wire {
        match c {
            _ if c.is_negated() => self.mux(!c, b, a),
            _ if c == Wire::FALSE || a == b => b,
            _ if a == Wire::TRUE || a == c => self.or(c, b),
            _ if a == Wire::FALSE || a == !c => self.and(!c, b),
            _ if b == Wire::TRUE || b == !c => self.or(!c, a),
            _ if b == Wire::FALSE || b == c => self.and(c, a),
            _ if a == !b => self.xor(c, b),
            _ if a.is_negated() => !self.intern(Gate::Mux([c, !a, !b])),
            _ => self.intern(Gate::Mux([c, a, b])),
        }
    }

    pub fn majority(&mut self, a: Wire, b: Wire, c: Wire) -> Wire {
        let mut sorted = [a, b, c];
        sorted.sort_unstable();
        let [a, b, c] = sorted;
        match a {
            Wire::FALSE => self.and(b, c),
            Wire::TRUE => self.or(b, c),
            _ if a == b || b == c => b,
            _ if a == !b => c,
            _ if b == !c => a,
            _ if a.is_negated() => !self.intern(Gate::Majority([!a, !b, !c])),
            _ => self.intern(Gate::Majority(sorted)),
        }
    }

    /// `a ^ (a ^ x)` is `x`.
    fn cancel(&self, older: Wire, newer: Wire) -> Option<Wire> {
        match self.gates[newer.gate()] {
            Gate::Xor([a, x]) | Gate::Xor([x, a]) if a == older => Some(x),
            _ => None,
        }
    }

    fn intern(&mut self, gate: Gate) -> Wire {
        let next = Wire::of(self.len());
        let wire = *self.table.entry(gate).or_insert(next);
        if wire == next {
            self.push(gate, gate.evaluate(&self.samples));
        }
        wire
    }

    fn push(&mut self, gate: Gate, samples: u64) -> Wire {
        for arg in gate.args() {
            self.readers[arg.gate()] = self.readers[arg.gate()].saturating_add(1);
        }
        self.gates.push(gate);
        self.samples.push(samples);
        self.readers.push(0);
        Wire::of(self.len() - 1)
    }
}
