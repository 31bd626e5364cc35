//! Operations that are associative and commutative. A vector loop applies one to the same values as the scalar loop
//! does, in another order; so results are looked up by the values that went into them, and both get one term.

use crate::world::World;
use llrefine_ir::{BinaryOp, Inst, Op};
use llrefine_term::Term;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::rc::Rc;

/// The most values that a result is looked up by.
const MAX_LEAVES: usize = 1 << 11;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fold {
    Add,
    Mul,
    And,
    Or,
    Xor,
    MinMax { signed: bool, max: bool },
}

/// Each entry is an equation: the term is the operation on all of the leaves, which are sorted.
#[derive(Default)]
pub(crate) struct Folds {
    leaves: FxHashMap<(Fold, Term), Rc<[Term]>>,
    results: FxHashMap<(Fold, Rc<[Term]>), Term>,
}

impl Fold {
    pub(crate) fn of_binary(op: BinaryOp) -> Option<Fold> {
        Some(match op {
            BinaryOp::Add => Fold::Add,
            BinaryOp::Mul => Fold::Mul,
            BinaryOp::And => Fold::And,
            BinaryOp::Or => Fold::Or,
            BinaryOp::Xor => Fold::Xor,
            _ => return None,
        })
    }

    /// The operation that an instruction applies to its operands, or to the lanes of its operand.
    pub fn of(inst: &Inst) -> Option<Fold> {
        match inst.op {
            Op::Binary(op, _) => Fold::of_binary(op),
            _ => crate::pure::Operation::named(llrefine_ir::edit::callee(inst)?)?.fold(),
        }
    }

    /// The operation on one or more numbers.
    pub fn apply(self, w: &mut World, operands: &[Term]) -> Term {
        let join = |a: Term, b: &Term| match self {
            Fold::Add => w.t.add(a, *b),
            Fold::Mul => w.t.mul(a, *b),
            Fold::And => w.t.and(a, *b),
            Fold::Or => w.t.or(a, *b),
            Fold::Xor => w.t.xor(a, *b),
            Fold::MinMax { signed, max } => {
                let less = if signed { w.t.slt(a, *b) } else { w.t.ult(a, *b) };
                if max { w.t.ite(less, *b, a) } else { w.t.ite(less, a, *b) }
            }
        };
        let result = operands[1..].iter().fold(operands[0], join);
        self.share(w, operands.iter().copied(), result)
    }

    /// The first term that was made for this operation on the same values. `result` is one for it on `operands`.
    pub(crate) fn share(self, w: &mut World, operands: impl Iterator<Item = Term>, result: Term) -> Term {
        if !w.precision.vectors || w.t.as_const(result).is_some() {
            return result;
        }
        let mut leaves = Vec::new();
        for operand in operands {
            match w.folds.leaves.get(&(self, operand)) {
                _ if operand == result => return result,
                Some(known) => leaves.extend_from_slice(known),
                None => leaves.push(operand),
            }
        }
        leaves.sort_unstable();
        if matches!(self, Fold::And | Fold::Or | Fold::MinMax { .. }) {
            leaves.dedup();
        }
        match leaves[..] {
            [only] => return only,
            _ if leaves.len() > MAX_LEAVES => return result,
            _ => {}
        }
        let leaves: Rc<[Term]> = leaves.into();
        let first = *w.folds.results.entry((self, leaves.clone())).or_insert(result);
        w.folds.leaves.entry((self, first)).or_insert(leaves);
        first
    }
}
