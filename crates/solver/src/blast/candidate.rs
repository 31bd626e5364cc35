//! One assignment to the gates, read as values of terms. It may be wrong about opaque terms.

use super::encode::Encoder;
use crate::gates::Wire;
use llrefine_num::Bits;
use llrefine_term::{Kind, Model, Term, Terms};
use num_bigint::BigUint;
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Candidate<'a> {
    pub encoder: &'a Encoder,
    /// Each gate's values, of which bit `sample` is this assignment's.
    pub values: &'a [u64],
    pub sample: u32,
}

impl Candidate<'_> {
    pub fn value(&self, term: Term) -> Bits {
        let word = self.encoder.word(term);
        let pack = |wires: &[Wire]| {
            wires.iter().rev().fold(0, |packed, wire| packed << 1 | wire.read(self.values) >> self.sample & 1)
        };
        match word.len() as u32 {
            width @ ..=64 => Bits::new(width, pack(word)),
            width => Bits::from_big(width, &BigUint::new(word.chunks(32).map(|wires| pack(wires) as u32).collect())),
        }
    }

    pub fn arguments(&self, terms: &Terms, term: Term) -> Vec<Bits> {
        terms.node(term).args.iter().map(|&arg| self.value(arg)).collect()
    }

    /// The terms whose values are enough to make the roots hold, oldest first. Errors elsewhere do not matter.
    ///
    /// A term in `expansions` also depends on the term that it was expanded to.
    pub fn relevant(&self, terms: &Terms, roots: &[Term], expansions: &FxHashMap<Term, Term>) -> Vec<Term> {
        let holds = |term: Term| !self.value(term).is_zero();
        let (mut seen, mut stack, mut found) = (FxHashSet::default(), roots.to_vec(), Vec::new());
        while let Some(term) = stack.pop() {
            if !seen.insert(term) {
                continue;
            }
            let node = terms.node(term);
            found.push(term);
            match (&node.kind, node.args.as_slice()) {
                (Kind::Ite, &[c, a, b]) => stack.extend([c, if holds(c) { a } else { b }]),
                (Kind::And | Kind::Or, &[a, b]) if node.width == 1 && holds(term) == (node.kind == Kind::Or) => {
                    stack.push(if holds(a) == holds(term) { a } else { b });
                }
                (_, args) => stack.extend(args.iter().chain(expansions.get(&term))),
            }
        }
        found.sort_unstable();
        found
    }

    /// The values of all variables, and of the relevant applications; of two that disagree, the older counts.
    pub fn model(&self, terms: &Terms, relevant: &[Term]) -> Model {
        let mut model = Model::default();
        for &term in &self.encoder.free {
            if let Kind::Var(_) = terms.node(term).kind {
                model.vars.insert(term, self.value(term));
            }
        }
        for &term in relevant {
            if let Kind::App(func) = terms.node(term).kind {
                model.apps.entry((func, self.arguments(terms, term))).or_insert_with(|| self.value(term));
            }
        }
        model
    }
}
