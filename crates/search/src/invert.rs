//! Works out, from the shape of a term, what its choices should be for it to have a wanted value.

use llrefine_kernel::Workbench;
use llrefine_sem::World;
use llrefine_term::{FloatOp, Kind, Term};
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Inverter {
    /// The terms that mention a choice.
    open: FxHashSet<Term>,
    /// Candidates for each choice. They may mention other choices.
    pub found: FxHashMap<Term, Vec<Term>>,
    fuel: usize,
}

impl Inverter {
    pub fn new(w: &World, roots: &[Term]) -> Inverter {
        let mut open: FxHashSet<Term> = w.choices.open.iter().map(|choice| choice.var).collect();
        for term in w.t.reachable(roots) {
            if w.t.node(term).args.iter().any(|arg| open.contains(arg)) {
                open.insert(term);
            }
        }
        Inverter { open, found: FxHashMap::default(), fuel: 0 }
    }

    pub fn want(&mut self, w: &mut Workbench, term: Term, value: Term) {
        self.fuel = 200;
        self.descend(w, term, value);
    }

    fn descend(&mut self, w: &mut Workbench, term: Term, value: Term) {
        if self.fuel == 0 || !self.open.contains(&term) {
            return;
        }
        self.fuel -= 1;
        let node = w.t.node(term).clone();
        if node.args.is_empty() {
            let found = self.found.entry(term).or_default();
            found.extend((found.len() < 4 && !found.contains(&value)).then_some(value));
        }
        for (at, arg) in
            node.args.iter().enumerate().rev().filter(|(_, arg)| self.open.contains(arg)).collect::<Vec<_>>()
        {
            let other = node.args[node.args.len() - 1 - at];
            if let Some(neutral) = neutral_float(w, &node.kind).filter(|_| at == 1 && self.open.contains(&other)) {
                self.descend(w, *arg, neutral);
            }
            if let Some(value) = operand_for(w, &node.kind, (at, *arg), other, value) {
                self.descend(w, *arg, value);
            }
        }
    }
}

/// The second operand with which a floating-point operation gives its first.
fn neutral_float(w: &mut Workbench, kind: &Kind) -> Option<Term> {
    match *kind {
        Kind::Float(FloatOp::Add, format) => Some(w.terms().constant(format.from_f64(-0.0))),
        Kind::Float(FloatOp::Mul | FloatOp::Div, format) => Some(w.terms().constant(format.from_f64(1.0))),
        _ => None,
    }
}

/// What operand `at` should be, beside `other`, for the operation to give `value`, if any operand can.
fn operand_for(w: &mut Workbench, kind: &Kind, (at, operand): (usize, Term), other: Term, value: Term) -> Option<Term> {
    let (width, t) = (w.t.width(operand), w.terms());
    Some(match kind {
        Kind::Not => t.not(value),
        Kind::Neg => t.neg(value),
        Kind::Add => t.sub(value, other),
        Kind::Xor => t.xor(value, other),
        Kind::And | Kind::Or => value,
        Kind::Ite if at > 0 => value,
        Kind::Mul => match t.as_const(other).cloned() {
            Some(factor) => {
                let zeros = llrefine_num::Bits::new(width, u64::from(factor.trailing_zeros()));
                let (inverse, zeros) = (factor.lshr(&zeros).inverse()?, t.constant(zeros));
                let shifted = t.lshr(value, zeros);
                t.mul_const(shifted, inverse)
            }
            None => t.udiv(value, other),
        },
        Kind::UDiv | Kind::SDiv if at == 0 => t.mul(value, other),
        Kind::URem | Kind::SRem if at == 0 => value,
        Kind::Shl if at == 0 => t.lshr(value, other),
        Kind::LShr | Kind::AShr if at == 0 => t.shl(value, other),
        Kind::Concat => t.extract(value, if at == 0 { t.width(other) } else { 0 }, width),
        Kind::SExt => t.trunc(value, width),
        Kind::Extract { low } => {
            let (wide, low) = (t.zext(value, width), t.int(width, u64::from(*low)));
            t.shl(wide, low)
        }
        Kind::Eq => {
            let different = t.not(other);
            t.ite(value, other, different)
        }
        Kind::Ult | Kind::Slt => {
            let least = t.constant(if *kind == Kind::Ult {
                llrefine_num::Bits::zero(width)
            } else {
                llrefine_num::Bits::min_signed(width)
            });
            let extreme = if at == 0 { least } else { t.not(least) };
            t.ite(value, extreme, other)
        }
        Kind::Float(..) if width == t.width(value) => value,
        _ => return None,
    })
}
