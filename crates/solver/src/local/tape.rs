//! A query as a list of steps with their current values, which are brought up to date after each change.

use llrefine_num::Bits;
use llrefine_term::{Kind, Term, Terms, compute_row};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub fn mask(width: u32) -> u64 {
    u64::MAX >> (64 - width)
}

pub struct Step {
    term: Term,
    pub kind: Kind,
    pub width: u32,
    pub args: SmallVec<[usize; 3]>,
    /// The bits that may be set, and those that must.
    possible: u64,
    certain: u64,
    /// The latest application of the same function before this one.
    previous: Option<usize>,
}

impl Step {
    pub fn is_constant(&self) -> bool {
        self.possible == self.certain
    }

    /// `value`, with the bits that are known put right.
    pub fn fit(&self, value: u64) -> u64 {
        value & self.possible | self.certain
    }

    pub fn admits(&self, value: u64) -> bool {
        self.fit(value) == value
    }
}

pub struct Tape {
    pub steps: Vec<Step>,
    pub values: Vec<u64>,
    /// In steps of some 25 ns.
    pub work: u64,
    roots: Vec<usize>,
    /// What each variable is set to; and each application, unless it has a twin.
    inputs: Vec<u64>,
    /// Which steps have changed in this move; for an application, also if its arguments or an earlier one did.
    changed: Vec<bool>,
    /// What this move overwrote.
    old_inputs: Vec<(usize, u64)>,
    old_values: Vec<(usize, u64)>,
}

impl Tape {
    /// `None` if a term is wider than 64 bits.
    pub fn new(terms: &Terms, roots: &[Term]) -> Option<Tape> {
        let cone = terms.reachable(roots);
        let place = |term: &Term| cone.partition_point(|other| other < term);
        let (mut steps, mut latest) = (Vec::with_capacity(cone.len()), FxHashMap::default());
        for (at, &term) in cone.iter().enumerate() {
            let node = Some(terms.node(term)).filter(|node| node.width <= 64)?;
            let (zeros, ones) = terms.known_bits(term);
            steps.push(Step {
                term,
                kind: node.kind.clone(),
                width: node.width,
                args: node.args.iter().map(place).collect(),
                possible: zeros.not().to_u64()?,
                certain: ones.to_u64()?,
                previous: if let Kind::App(func) = node.kind { latest.insert(func, at) } else { None },
            });
        }
        // Where there are functions, wide variables start well apart, so that addresses do not coincide.
        let mut apart = (1..).map(|count| if latest.is_empty() { 0 } else { count << 6 });
        let start = |step: &Step| match step.kind {
            Kind::Var(_) if step.width >= 16 => step.fit(apart.next().unwrap_or(0)),
            _ => step.certain,
        };
        let inputs: Vec<u64> = steps.iter().map(start).collect();
        let (values, changed, roots) = (inputs.clone(), vec![false; steps.len()], roots.iter().map(place).collect());
        let mut tape =
            Tape { steps, values, work: 0, roots, inputs, changed, old_inputs: Vec::new(), old_values: Vec::new() };
        (0..cone.len()).for_each(|at| tape.values[at] = tape.compute(at));
        tape.work = 0;
        Some(tape)
    }

    pub fn failing(&self) -> Vec<usize> {
        self.roots.iter().copied().filter(|&root| self.values[root] == 0).collect()
    }

    /// The variables and applications with their values, arguments first.
    pub fn unknowns(&self) -> Vec<(Term, Bits)> {
        let steps =
            self.steps.iter().zip(&self.values).filter(|(step, _)| matches!(step.kind, Kind::Var(_) | Kind::App(_)));
        steps.map(|(step, &value)| (step.term, Bits::new(step.width, value))).collect()
    }

    /// The first application of the same function that has the same arguments now, if that is another.
    pub fn twin(&mut self, at: usize) -> Option<usize> {
        let (args, mut found, mut seen) = (&self.steps[at].args, None, 0);
        for earlier in std::iter::successors(self.steps[at].previous, |&it| self.steps[it].previous) {
            seen += 1;
            if args.iter().zip(&self.steps[earlier].args).rev().all(|(&a, &b)| self.values[a] == self.values[b]) {
                found = Some(earlier);
            }
        }
        self.work += seen / 6;
        found
    }

    pub fn set(&mut self, at: usize, value: u64) {
        self.old_inputs.push((at, std::mem::replace(&mut self.inputs[at], value)));
        self.changed[at] = true;
    }

    /// The value of an operation if its arguments had these values.
    pub fn apply(&mut self, at: usize, values: [u64; 3]) -> u64 {
        let (step, rows) = (&self.steps[at], values.map(|value| [value]));
        let arg = |index: usize| (&rows[index], step.args.get(index).map_or(0, |&arg| self.steps[arg].width));
        self.work += if matches!(step.kind, Kind::Float(..)) { 8 } else { 1 };
        compute_row(&step.kind, step.width, &[arg(0), arg(1), arg(2)][..step.args.len()])[0]
    }

    pub fn arguments(&self, at: usize) -> [u64; 3] {
        std::array::from_fn(|index| self.steps[at].args.get(index).map_or(0, |&arg| self.values[arg]))
    }

    fn compute(&mut self, at: usize) -> u64 {
        match self.steps[at].kind {
            Kind::Const(_) | Kind::Var(_) => self.inputs[at],
            Kind::App(_) => self.twin(at).map_or(self.inputs[at], |twin| self.values[twin]),
            _ => self.apply(at, self.arguments(at)),
        }
    }

    /// Recomputes what depends on the inputs that were set.
    pub fn update(&mut self) {
        let first = self.old_inputs.iter().map(|input| input.0).min().unwrap_or(self.steps.len());
        self.work += 4 + (self.steps.len() - first + self.roots.len()) as u64 / 8;
        for at in first..self.steps.len() {
            let step = &self.steps[at];
            if self.changed[at] || step.args.iter().chain(&step.previous).any(|&arg| self.changed[arg]) {
                let (is_applied, value) = (matches!(step.kind, Kind::App(_)), self.compute(at));
                self.changed[at] = is_applied || value != self.values[at];
                self.old_values.push((at, std::mem::replace(&mut self.values[at], value)));
            }
        }
        self.changed[first..].fill(false);
    }

    pub fn keep(&mut self) {
        self.old_inputs.clear();
        self.old_values.clear();
    }

    pub fn undo(&mut self) {
        self.old_inputs.drain(..).rev().for_each(|(at, value)| self.inputs[at] = value);
        self.old_values.drain(..).for_each(|(at, value)| self.values[at] = value);
    }
}
