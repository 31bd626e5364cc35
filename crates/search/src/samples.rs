//! The values of terms on a few made-up inputs, as a cheap hint of which terms are equal.
//!
//! The inputs are well behaved (calls return, nothing is poison or undef), and memory ignores when it is read.

use llrefine_sem::{Unknown, World};
use llrefine_term::{Kind, Term, compute_row};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;
use std::hash::{BuildHasher, Hash};

pub const COLUMNS: usize = 16;
/// Only the low 64 bits of a term.
pub type Row = [u64; COLUMNS];

#[derive(Default)]
pub struct Samples {
    rows: FxHashMap<Term, Row>,
}

fn noise(key: impl Hash) -> u64 {
    llrefine_num::Rng::new(FxBuildHasher.hash_one(key)).next()
}

/// Small numbers in some columns, so that comparisons come out both ways.
fn number(noise: u64, column: usize) -> u64 {
    match column % 8 {
        0 | 1 => noise % 3,
        2 => noise % 8,
        3 => (noise % 64).wrapping_sub(8),
        4 => noise % 1024,
        5 | 6 => (noise % (1 << 26)) << 4,
        _ => noise,
    }
}

pub fn mask(width: u32) -> u64 {
    u64::MAX >> (64 - width.min(64))
}

/// The columns in which two rows agree, a bit for each.
pub fn agreement(a: &Row, b: &Row) -> u32 {
    (0..COLUMNS).map(|column| u32::from(a[column] == b[column]) << column).sum()
}

impl Samples {
    /// Gives a variable these values. No term over it may have been evaluated yet.
    pub fn set(&mut self, var: Term, row: Row) {
        self.rows.insert(var, row);
    }

    /// The columns in which a condition holds.
    pub fn holds(&mut self, w: &World, condition: Term) -> u32 {
        agreement(&self.row(w, condition), &[1; COLUMNS])
    }

    pub fn row(&mut self, w: &World, root: Term) -> Row {
        if let Some(row) = self.rows.get(&root) {
            return *row;
        }
        for term in w.t.reachable_through(&[root], |term| !self.rows.contains_key(&term)) {
            let row = self.compute(w, term).map(|value| value & mask(w.t.width(term)));
            self.rows.insert(term, row);
        }
        self.rows[&root]
    }

    fn compute(&self, w: &World, term: Term) -> Row {
        let node = w.t.node(term);
        let args: SmallVec<[(&Row, u32); 3]> = node.args.iter().map(|arg| (&self.rows[arg], w.t.width(*arg))).collect();
        let mixed = |column: usize| args.iter().fold(0u64, |sum, arg| sum.wrapping_add(noise(arg.0[column])));
        match &node.kind {
            Kind::Const(bits) => [bits.extract(0, node.width.min(64)).to_u64().unwrap_or(0); COLUMNS],
            Kind::Var(id) => std::array::from_fn(|column| match w.kind_of(term) {
                Some(Unknown::Go | Unknown::Several | Unknown::Live) => 1,
                Some(Unknown::Argument | Unknown::Carried) => number(noise((id, column)), column),
                Some(Unknown::Address | Unknown::Global | Unknown::ArgumentBlock | Unknown::EventsSoFar) => {
                    noise((id, column)) % (1 << 30)
                }
                Some(Unknown::Iterations) => noise((id, column)) % [2, 4, 64, 1024][column % 4],
                Some(Unknown::NoAliasSize) => u64::MAX,
                _ => 0,
            }),
            Kind::App(func) => std::array::from_fn(|column| match w.kind_of(term) {
                Some(Unknown::Returns | Unknown::Alive) => 1,
                Some(Unknown::Size | Unknown::GlobalSize) => u64::MAX,
                Some(Unknown::Data) => (0..u64::from(node.width / 8).min(8)).fold(0, |value, at| {
                    let address = args[2].0[column].wrapping_add(at);
                    let word = number(noise((address / 8, column)), column);
                    value | (word >> (address % 8 * 8) & 0xff) << (at * 8)
                }),
                Some(Unknown::Answer | Unknown::Opaque | Unknown::Provenance | Unknown::AnswerBlock) => {
                    number(noise((func, mixed(column), column)), column)
                }
                _ => 0,
            }),
            kind if node.width <= 64 && args.iter().all(|arg| arg.1 <= 64) => compute_row(kind, node.width, &args),
            Kind::Ite => std::array::from_fn(|column| args[if args[0].0[column] == 1 { 1 } else { 2 }].0[column]),
            kind => std::array::from_fn(|column| noise((kind, mixed(column)))),
        }
    }
}
