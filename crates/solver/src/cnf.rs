//! Gives the SAT solver the clauses of those gates that an asserted wire depends on.

use super::gates::{Gate, Gates, Wire};
use super::sat::{Lit, Sat};

pub struct Cnf {
    pub sat: Sat,
    /// The literal of each gate that has been defined.
    lits: Vec<Option<Lit>>,
    /// The sample whose values the solver tries first.
    sample: u32,
}

impl Cnf {
    pub fn new(sample: u32) -> Cnf {
        Cnf { sat: Sat::new(), lits: Vec::new(), sample }
    }

    /// Requires one of the wires to be true.
    pub fn require_any(&mut self, gates: &Gates, wires: &[Wire]) {
        if !wires.contains(&Wire::TRUE) {
            let clause: Vec<Lit> = wires.iter().map(|&wire| self.lit(gates, wire)).collect();
            self.sat.add(&clause);
        }
    }

    /// Every gate's value in the solver's model, in all 64 bits.
    pub fn values(&self, gates: &Gates) -> Vec<u64> {
        gates.simulate(|input| u64::from(self.input_value(gates, input)).wrapping_neg())
    }

    /// An input's value in the solver's model; if the solver never saw it, in the sample.
    pub fn input_value(&self, gates: &Gates, input: usize) -> bool {
        let lit = self.lits.get(input).copied().flatten();
        lit.map_or_else(|| self.preferred(gates, input), |lit| self.sat.value(lit))
    }

    /// The wire's literal, once its cone is defined.
    pub fn lit(&mut self, gates: &Gates, root: Wire) -> Lit {
        self.lits.resize(gates.len(), None);
        let (mut stack, mut args, mut lits) = (vec![root.gate()], Vec::new(), Vec::new());
        while let Some(&gate) = stack.last() {
            if self.lits[gate].is_some() {
                stack.pop();
                continue;
            }
            self.arguments(gates, gate, &mut args);
            let waiting = stack.len();
            stack.extend(args.iter().map(|arg| arg.gate()).filter(|&arg| self.lits[arg].is_none()));
            if stack.len() == waiting {
                lits.clear();
                lits.extend(args.iter().map(|&arg| self.defined(arg)));
                let out = self.sat.variable(self.phase(gates, gate, &lits));
                self.define(gates.get(gate), out, &mut lits);
                self.lits[gate] = Some(out);
            }
        }
        self.defined(root)
    }

    fn defined(&self, wire: Wire) -> Lit {
        let lit = self.lits[wire.gate()].expect("arguments are defined first");
        if wire.is_negated() { !lit } else { lit }
    }

    /// A new gate is first tried with the value that its arguments last gave it, so that a lemma disturbs no model.
    fn phase(&self, gates: &Gates, gate: usize, args: &[Lit]) -> bool {
        let phase = |at: usize| self.sat.phase(args[at]);
        let ones = || (0..args.len()).filter(|&at| phase(at)).count();
        match gates.get(gate) {
            Gate::False | Gate::Input => self.preferred(gates, gate),
            Gate::And(_) => ones() == args.len(),
            Gate::Xor(_) => ones() == 1,
            Gate::Mux(_) => phase(if phase(0) { 1 } else { 2 }),
            Gate::Majority(_) => ones() >= 2,
        }
    }

    fn preferred(&self, gates: &Gates, gate: usize) -> bool {
        gates.samples()[gate] >> self.sample & 1 == 1
    }

    /// A gate's arguments. A conjunction takes in the conjunctions that nothing else reads.
    fn arguments(&self, gates: &Gates, gate: usize, args: &mut Vec<Wire>) {
        args.clear();
        args.extend(gates.get(gate).args());
        let mut next = 0;
        while let (Gate::And(_), Some(&arg)) = (gates.get(gate), args.get(next)) {
            match *gates.get(arg.gate()) {
                Gate::And([a, b]) if !arg.is_negated() && !gates.is_shared(arg.gate()) => {
                    args[next] = a;
                    args.push(b);
                }
                _ => next += 1,
            }
        }
    }

    fn define(&mut self, gate: &Gate, out: Lit, args: &mut Vec<Lit>) {
        let mut add = |clauses: &[[Lit; 3]]| clauses.iter().for_each(|clause| self.sat.add(clause));
        match (gate, args.as_slice()) {
            (Gate::Input, _) => {}
            (Gate::Xor(_), &[a, b]) => add(&[[!a, !b, !out], [a, b, !out], [a, !b, out], [!a, b, out]]),
            (Gate::Mux(_), &[c, a, b]) => {
                add(&[[!c, !a, out], [!c, a, !out], [c, !b, out], [c, b, !out], [!a, !b, out], [a, b, !out]]);
            }
            (Gate::Majority(_), &[a, b, c]) => {
                add(&[[!a, !b, out], [!a, !c, out], [!b, !c, out], [a, b, !out], [a, c, !out], [b, c, !out]]);
            }
            (Gate::And(_), _) => {
                for arg in args.iter_mut() {
                    self.sat.add(&[!out, *arg]);
                    *arg = !*arg;
                }
                args.push(out);
                self.sat.add(args);
            }
            (Gate::False, _) => self.sat.add(&[!out]),
            _ => unreachable!("{gate:?} has the wrong number of arguments"),
        }
    }
}
