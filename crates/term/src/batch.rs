//! A quick search for values that make conditions true, by evaluating them on many inputs at once in machine words.
//!
//! It only proposes: what it finds is for the evaluator to confirm.

use super::{Kind, Model, Term, Terms, compute_row};
use llrefine_num::{Bits, Rng};
use smallvec::SmallVec;

/// The inputs tried in one round.
const LANES: usize = 64;
/// With no more bits of input than this, every assignment is tried in turn.
const EXHAUSTIVE_BITS: u32 = 16;

/// Tried, with either sign, beside the constants of a query that has floating-point operations.
const FLOATS: [f64; 8] = [0.0, 0.1, 0.5, 1.0, 2.5, 3.0, f64::INFINITY, f64::NAN];

type Row = [u64; LANES];

struct Step {
    kind: Kind,
    width: u32,
    /// The row and the width of each argument.
    args: SmallVec<[(usize, u32); 3]>,
}

/// A cone of terms as a tape, with a row of values for each step.
pub struct Batch {
    steps: Vec<Step>,
    rows: Vec<Row>,
    roots: Vec<usize>,
    vars: Vec<(Term, usize)>,
    constants: Vec<u64>,
    input_bits: u32,
    /// The assignments below this number have been tried in turn and have failed.
    refuted: u64,
}

impl Batch {
    /// `None` if the roots depend on an uninterpreted function, or on a term wider than 64 bits.
    pub fn new(terms: &Terms, roots: &[Term]) -> Option<Batch> {
        let cone = terms.reachable(roots);
        let row = |term: Term| cone.partition_point(|&other| other < term);
        let step = |&term: &Term| {
            let node = terms.node(term);
            let args = node.args.iter().map(|&arg| (row(arg), terms.width(arg))).collect();
            let suits = node.width <= 64 && !matches!(node.kind, Kind::App(_));
            suits.then(|| Step { kind: node.kind.clone(), width: node.width, args })
        };
        let vars = cone.iter().filter(|&&term| matches!(terms.node(term).kind, Kind::Var(_)));
        let mut constants: Vec<u64> = cone.iter().filter_map(|&term| terms.as_u64(term)).collect();
        let mut formats = Vec::new();
        for &term in &cone {
            if let Kind::Float(_, format) = terms.node(term).kind
                && !formats.contains(&format)
            {
                formats.push(format);
                constants.extend(FLOATS.iter().flat_map(|&x| [x, -x]).filter_map(|x| format.from_f64(x).to_u64()));
            }
        }
        Some(Batch {
            steps: cone.iter().map(step).collect::<Option<_>>()?,
            rows: cone.iter().map(|&term| [terms.as_u64(term).unwrap_or(0); LANES]).collect(),
            roots: roots.iter().map(|&root| row(root)).collect(),
            vars: vars.clone().map(|&var| (var, row(var))).collect(),
            constants,
            input_bits: vars.map(|&var| terms.width(var)).sum(),
            refuted: 0,
        })
    }

    /// Whether every assignment has been tried, and none makes the roots true.
    pub fn exhausted(&self) -> bool {
        self.input_bits <= EXHAUSTIVE_BITS && self.refuted >= 1 << self.input_bits
    }

    /// Tries 64 assignments a round; 1024 rounds are enough to exhaust 16 bits. A later call goes on from there.
    pub fn find(&mut self, rng: &mut Rng, rounds: usize) -> Option<Model> {
        for _ in 0..rounds {
            if self.exhausted() {
                break;
            }
            self.assign(rng);
            self.run();
            if let Some(lane) = (0..LANES).find(|&lane| self.roots.iter().all(|&root| self.rows[root][lane] != 0)) {
                let value = |row: usize| Bits::new(self.steps[row].width, self.rows[row][lane]);
                let vars = self.vars.iter().map(|&(var, row)| (var, value(row))).collect();
                return Some(Model { vars, ..Model::default() });
            }
            self.refuted += LANES as u64;
        }
        None
    }

    fn assign(&mut self, rng: &mut Rng) {
        let mut used = 0;
        for (index, &(_, row)) in self.vars.iter().enumerate() {
            let width = self.steps[row].width;
            for lane in 0..LANES {
                let near = |rng: &mut Rng, value: u64| value.wrapping_add([0, 0, 1, u64::MAX][rng.below(4) as usize]);
                let value = match rng.below(8) {
                    _ if self.input_bits <= EXHAUSTIVE_BITS => (self.refuted + lane as u64) >> used,
                    0 | 1 if !self.constants.is_empty() => {
                        let constant = self.constants[rng.below(self.constants.len() as u64) as usize];
                        let negate = rng.below(4) == 0;
                        near(rng, if negate { constant.wrapping_neg() } else { constant })
                    }
                    2 if index > 0 => {
                        let earlier = self.vars[rng.below(index as u64) as usize].1;
                        near(rng, self.rows[earlier][lane])
                    }
                    _ => rng.edgy(width).to_u64().unwrap_or(0),
                };
                self.rows[row][lane] = value & u64::MAX >> (64 - width);
            }
            used += width;
        }
    }

    fn run(&mut self) {
        for (index, step) in self.steps.iter().enumerate().filter(|(_, step)| !step.args.is_empty()) {
            let args: SmallVec<[_; 3]> = step.args.iter().map(|&(row, width)| (&self.rows[row], width)).collect();
            let row = compute_row(&step.kind, step.width, &args);
            drop(args);
            self.rows[index] = row;
        }
    }
}
