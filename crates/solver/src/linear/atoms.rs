//! Linear constraints as wires: each atom is an input gate that stands for an upper bound on one variable.

use super::simplex::Simplex;
use super::sum::{Sum, Var};
use crate::gates::{Gates, Wire};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Atoms {
    pub gates: Gates,
    pub simplex: Simplex,
    /// For an atom's gate, the variable and its limit.
    pub meanings: FxHashMap<usize, (Var, i128)>,
    /// Pairs in which the first wire implies the second, not yet given to the SAT solver.
    pub implications: Vec<[Wire; 2]>,
    wires: BTreeMap<(Var, i128), Wire>,
    defined: FxHashMap<Sum, Var>,
    wrapped: FxHashMap<(Sum, u32, i128), Sum>,
}

impl Atoms {
    pub fn fresh(&mut self, low: i128, high: i128) -> Sum {
        Sum::of(self.simplex.variable(1, [low, high]))
    }

    /// The sum, as one variable and a constant, required to be within `range`. The range must be a fact.
    pub fn confine(&mut self, sum: &Sum, range: [i128; 2]) -> Option<Sum> {
        if sum.parts.is_empty() {
            return Some(sum.clone());
        }
        let variable_part = Sum { constant: 0, ..sum.clone() };
        Sum::of(self.simplex.define(&variable_part, range.map(|end| end - sum.constant))?).affine(1, sum.constant)
    }

    /// The number from `low` up that is congruent to the sum modulo `2^width`.
    pub fn wrap(&mut self, sum: &Sum, width: u32, low: i128) -> Option<Sum> {
        let (modulus, [least, most]) = (1 << width, self.simplex.range(sum)?);
        let turns = [least, most].map(|end| (end - low).div_euclid(modulus) * modulus);
        if turns[0] == turns[1] {
            return sum.affine(1, -turns[0]);
        }
        let key = (sum.clone(), width, low);
        if !self.wrapped.contains_key(&key) {
            let excess = Sum::of(self.simplex.variable(modulus, turns));
            let wrapped = self.confine(&sum.minus(&excess)?, [low, low + modulus - 1])?;
            self.wrapped.insert(key.clone(), wrapped);
        }
        Some(self.wrapped[&key].clone())
    }

    /// The quotient and remainder of a sum that is not negative by a positive constant.
    pub fn divide(&mut self, sum: &Sum, divisor: i128) -> Option<(Sum, Sum)> {
        let [least, most] = self.simplex.range(sum)?;
        let quotient = self.fresh(least.div_euclid(divisor), most.div_euclid(divisor));
        let remainder = self.confine(&sum.combine(1, &quotient, -divisor)?, [0, divisor - 1])?;
        Some((quotient, remainder))
    }

    pub fn at_most(&mut self, a: &Sum, b: &Sum) -> Option<Wire> {
        let mut sum = a.minus(b)?;
        let [least, most] = self.simplex.range(&sum)?;
        if most <= 0 || least > 0 {
            return Some(Wire::constant(most <= 0));
        }
        if sum.parts[0].1 < 0 {
            return Some(!self.at_most(&b.affine(1, 1)?, a)?);
        }
        let limit = (-std::mem::take(&mut sum.constant)).div_euclid(sum.reduce());
        let var = match (sum.parts.as_slice(), self.defined.get(&sum)) {
            (&[(var, _)], _) | (_, Some(&var)) => var,
            _ => {
                let var = self.simplex.define(&sum, self.simplex.range(&sum)?)?;
                self.defined.insert(sum, var);
                var
            }
        };
        Some(self.bound(var, limit))
    }

    pub fn equal(&mut self, a: &Sum, b: &Sum) -> Option<Wire> {
        let (below, above) = (self.at_most(a, b)?, self.at_most(b, a)?);
        Some(self.gates.and(below, above))
    }

    /// The atom `var <= limit`. It is first tried with the truth that it has at zero.
    pub fn bound(&mut self, var: Var, limit: i128) -> Wire {
        let key = (var, limit - limit.rem_euclid(self.simplex.step(var)));
        if let Some(&wire) = self.wires.get(&key) {
            return wire;
        }
        let wire = self.gates.input(u64::from(limit >= 0));
        let tighter = self.wires.range((var, i128::MIN)..key).next_back().map(|(_, &tighter)| [tighter, wire]);
        let looser = self.wires.range(key..(var, i128::MAX)).next().map(|(_, &looser)| [wire, looser]);
        self.implications.extend(tighter.into_iter().chain(looser));
        self.wires.insert(key, wire);
        self.meanings.insert(wire.gate(), key);
        wire
    }
}
