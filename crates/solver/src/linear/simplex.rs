//! Decides whether bounds on linearly related variables can hold over the rationals, and if not, which are to blame.

use super::sum::{Sum, Var, gcd, multiply_add};
use crate::gates::Wire;

const LOW: usize = 0;
const HIGH: usize = 1;

#[derive(Clone, Copy)]
struct Bound {
    value: i128,
    /// What the bound rests on; `TRUE` for one that always holds.
    reason: Wire,
}

struct Variable {
    /// In an integer solution the value is a multiple of this.
    step: i128,
    range: [i128; 2],
    bounds: [Bound; 2],
    /// Zero for a basic variable, whose value follows from its row.
    value: i128,
    row: Option<usize>,
}

/// A sum that is zero. Its basic variable has a positive coefficient, and is in no other row.
struct Row {
    sum: Sum,
    basic: Var,
    /// The basic variable's coefficient.
    scale: i128,
    /// The value of the sum without its basic variable.
    rest: i128,
}

impl Row {
    fn new(sum: Sum, basic: Var, vars: &[Variable]) -> Option<Row> {
        let rest = sum.parts.iter().try_fold(0, |total, &(var, c)| multiply_add(c, vars[var].value, total))?;
        Some(Row { scale: sum.coefficient(basic)?, sum, basic, rest })
    }
}

#[derive(Default)]
pub struct Simplex {
    vars: Vec<Variable>,
    rows: Vec<Row>,
}

pub enum Outcome {
    Feasible,
    /// These cannot all be true.
    Conflict(Vec<Wire>),
}

impl Simplex {
    /// A variable that is a multiple of `step` within `range`.
    pub fn variable(&mut self, step: i128, [low, high]: [i128; 2]) -> Var {
        let range = [low + (-low).rem_euclid(step), high - high.rem_euclid(step)];
        let bounds = range.map(|value| Bound { value, reason: Wire::TRUE });
        self.vars.push(Variable { step, range, bounds, value: 0, row: None });
        self.vars.len() - 1
    }

    /// A variable that equals the sum, which has variables and no constant, and is held within `range`.
    pub fn define(&mut self, sum: &Sum, range: [i128; 2]) -> Option<Var> {
        let mut step = 0;
        for &(var, coefficient) in &sum.parts {
            step = gcd(step, multiply_add(coefficient, self.vars[var].step, 0)?);
        }
        let basic = self.variable(step, range);
        let mut row = Sum::of(basic).minus(sum)?;
        for &(var, _) in &sum.parts {
            if let Some(index) = self.vars[var].row {
                row = eliminate(&row, &self.rows[index])?;
            }
        }
        self.vars[basic].row = Some(self.rows.len());
        self.rows.push(Row::new(row, basic, &self.vars)?);
        Some(basic)
    }

    pub fn step(&self, var: Var) -> i128 {
        self.vars[var].step
    }

    /// The least and greatest values that the variables' ranges allow.
    pub fn range(&self, sum: &Sum) -> Option<[i128; 2]> {
        let end = |side: usize| {
            let add = |total, &(var, c): &(Var, i128)| {
                multiply_add(c, self.vars[var].range[side ^ usize::from(c < 0)], total)
            };
            sum.parts.iter().try_fold(sum.constant, add)
        };
        Some([end(LOW)?, end(HIGH)?])
    }

    pub fn forget_bounds(&mut self) {
        for var in &mut self.vars {
            var.bounds = var.range.map(|value| Bound { value, reason: Wire::TRUE });
        }
    }

    /// Assumes that `var <= limit`, a multiple of its step, is as `holds` says.
    pub fn assume(&mut self, var: Var, limit: i128, holds: bool, reason: Wire) {
        let Variable { step, bounds, .. } = &mut self.vars[var];
        if holds && limit < bounds[HIGH].value {
            bounds[HIGH] = Bound { value: limit, reason };
        } else if !holds && limit + *step > bounds[LOW].value {
            bounds[LOW] = Bound { value: limit + *step, reason };
        }
    }

    /// `None` when the work runs out, or the numbers grow too large.
    pub fn check(&mut self, work: &mut u64) -> Option<Outcome> {
        *work = work.checked_sub(self.vars.len() as u64 / 2)?;
        for var in 0..self.vars.len() {
            let Variable { bounds: [low, high], value, row, .. } = self.vars[var];
            if low.value > high.value {
                return Some(Outcome::Conflict(vec![low.reason, high.reason]));
            }
            if row.is_none() && !(low.value..=high.value).contains(&value) {
                *work = work.checked_sub(self.rows.len() as u64 / 2)?;
                self.set(var, value.clamp(low.value, high.value))?;
            }
        }
        while let Some((row, side)) = self.first_violation()? {
            // A variable is stuck if it is at the bound towards which it must move to help the basic one.
            let bound = |&(var, c): &(Var, i128)| self.vars[var].bounds[side ^ usize::from(c < 0)];
            let Row { sum, basic, .. } = &self.rows[row];
            match sum.parts.iter().find(|part| part.0 != *basic && self.vars[part.0].value != bound(part).value) {
                Some(&(entering, _)) => *work = work.checked_sub(self.pivot(row, entering, side)?)?,
                None => return Some(Outcome::Conflict(sum.parts.iter().map(|part| bound(part).reason).collect())),
            }
        }
        Some(Outcome::Feasible)
    }

    /// A variable's value, as a numerator and a positive denominator.
    pub fn value(&self, var: Var) -> Option<(i128, i128)> {
        let Some(row) = self.vars[var].row else { return Some((self.vars[var].value, 1)) };
        Some((-self.rows[row].rest, self.rows[row].scale))
    }

    /// Of the variables whose value is no multiple of their step, the one with the largest step, and the multiple below.
    pub fn fractional(&self) -> Option<Option<(Var, i128)>> {
        let mut best: Option<(Var, i128)> = None;
        for (var, &Variable { step, .. }) in self.vars.iter().enumerate() {
            let (numerator, denominator) = self.value(var)?;
            let unit = denominator.checked_mul(step)?;
            if best.is_none_or(|(other, _)| step > self.vars[other].step) && numerator % unit != 0 {
                best = Some((var, numerator.div_euclid(unit) * step));
            }
        }
        Some(best)
    }

    /// Gives a variable that is not basic another value.
    fn set(&mut self, var: Var, value: i128) -> Option<()> {
        let change = value - std::mem::replace(&mut self.vars[var].value, value);
        for row in &mut self.rows {
            if let Some(coefficient) = row.sum.coefficient(var) {
                row.rest = multiply_add(coefficient, change, row.rest)?;
            }
        }
        Some(())
    }

    /// The row of the first variable that is out of bounds, and on which side. Taking the first ensures termination.
    fn first_violation(&self) -> Option<Option<(usize, usize)>> {
        for (var, variable) in self.vars.iter().enumerate() {
            let Some(row) = variable.row else { continue };
            let (numerator, denominator) = self.value(var)?;
            if numerator < denominator.checked_mul(variable.bounds[LOW].value)? {
                return Some(Some((row, LOW)));
            } else if numerator > denominator.checked_mul(variable.bounds[HIGH].value)? {
                return Some(Some((row, HIGH)));
            }
        }
        Some(None)
    }

    /// Makes `entering` the row's basic variable, and leaves the former one at its bound on `side`. Gives the work done.
    fn pivot(&mut self, index: usize, entering: Var, side: usize) -> Option<u64> {
        let Row { ref sum, basic, .. } = self.rows[index];
        let leaving = &mut self.vars[basic];
        (leaving.row, leaving.value) = (None, leaving.bounds[side].value);
        (self.vars[entering].row, self.vars[entering].value) = (Some(index), 0);
        let pivot = Row::new(sum.affine(sum.coefficient(entering)?.signum(), 0)?, entering, &self.vars)?;
        let mut work = self.rows.len();
        for row in self.rows.iter_mut().filter(|row| row.basic != basic && row.sum.coefficient(entering).is_some()) {
            work += 2 * (row.sum.parts.len() + pivot.sum.parts.len());
            *row = Row::new(eliminate(&row.sum, &pivot)?, row.basic, &self.vars)?;
        }
        self.rows[index] = pivot;
        Some(work as u64)
    }
}

/// A positive multiple of `sum`, less enough of the row to cancel the row's basic variable, which `sum` has.
fn eliminate(sum: &Sum, row: &Row) -> Option<Sum> {
    let mut result = sum.combine(row.scale, &row.sum, -sum.coefficient(row.basic)?)?;
    result.reduce();
    Some(result)
}
