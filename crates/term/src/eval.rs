//! The meaning of terms: the value of each operation, and of a whole term under an interpretation.

use super::{Arith, FloatOp, Func, Kind, Term, Terms};
use llrefine_num::{Bits, FloatFormat};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// Gives values to variables and uninterpreted functions. A function must give equal results on equal arguments.
pub trait Interpretation {
    fn var(&mut self, terms: &Terms, var: Term) -> Bits;
    fn app(&mut self, terms: &Terms, func: Func, args: &[Bits]) -> Bits;
}

/// An interpretation by tables. Whatever is missing is zero.
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub vars: BTreeMap<Term, Bits>,
    pub apps: BTreeMap<(Func, Vec<Bits>), Bits>,
}

impl Interpretation for Model {
    fn var(&mut self, terms: &Terms, var: Term) -> Bits {
        self.vars.get(&var).cloned().unwrap_or_else(|| Bits::zero(terms.width(var)))
    }

    fn app(&mut self, terms: &Terms, func: Func, args: &[Bits]) -> Bits {
        self.apps.get(&(func, args.to_vec())).cloned().unwrap_or_else(|| Bits::zero(terms.func_signature(func).1))
    }
}

/// Evaluates lazily, and remembers values until it is cleared: clear it when the interpretation changes.
#[derive(Clone, Default)]
pub struct Evaluator {
    values: FxHashMap<Term, Bits>,
    stack: Vec<Term>,
}

impl Evaluator {
    pub fn clear(&mut self) {
        self.values.clear();
    }

    pub fn holds(&mut self, terms: &Terms, world: &mut dyn Interpretation, condition: Term) -> bool {
        !self.value(terms, world, condition).is_zero()
    }

    pub fn value(&mut self, terms: &Terms, world: &mut dyn Interpretation, root: Term) -> Bits {
        if let Ok(value) = self.known(terms, root) {
            return value.clone();
        }
        self.stack.push(root);
        while let Some(&term) = self.stack.last() {
            match self.step(terms, world, term) {
                Ok(value) => {
                    self.values.insert(term, value);
                    self.stack.pop();
                }
                Err(needed) => self.stack.push(needed),
            }
        }
        self.values[&root].clone()
    }

    fn known<'a>(&'a self, terms: &'a Terms, term: Term) -> Result<&'a Bits, Term> {
        terms.as_const(term).or_else(|| self.values.get(&term)).ok_or(term)
    }

    /// The value of `term`, or an argument that must be evaluated first.
    fn step(&self, terms: &Terms, world: &mut dyn Interpretation, term: Term) -> Result<Bits, Term> {
        let node = terms.node(term);
        let arg = |index: usize| self.known(terms, node.args[index]);
        Ok(match node.kind {
            Kind::Var(_) => world.var(terms, term),
            Kind::App(func) => {
                let args = (0..node.args.len()).map(|index| arg(index).cloned());
                world.app(terms, func, &args.collect::<Result<SmallVec<[Bits; 3]>, _>>()?)
            }
            Kind::Ite => arg(if arg(0)?.is_zero() { 2 } else { 1 })?.clone(),
            Kind::And if arg(0)?.is_zero() => arg(0)?.clone(),
            Kind::Or if arg(0)?.is_ones() => arg(0)?.clone(),
            ref kind => match node.args.len() {
                1 => apply(kind, &[arg(0)?], node.width),
                2 => apply(kind, &[arg(0)?, arg(1)?], node.width),
                _ => apply(kind, &[arg(0)?, arg(1)?, arg(2)?], node.width),
            },
        })
    }
}

/// The value of an interpreted operation.
pub(super) fn apply(kind: &Kind, args: &[&Bits], width: u32) -> Bits {
    let a = args[0];
    match *kind {
        Kind::Const(_) | Kind::Var(_) | Kind::App(_) => unreachable!("{kind:?} is not an operation"),
        Kind::Not => a.not(),
        Kind::And => a.and(args[1]),
        Kind::Or => a.or(args[1]),
        Kind::Xor => a.xor(args[1]),
        Kind::Ite => args[if a.is_zero() { 2 } else { 1 }].clone(),
        Kind::Eq => Bits::from_bool(a == args[1]),
        Kind::Ult => Bits::from_bool(a.ult(args[1])),
        Kind::Slt => Bits::from_bool(a.slt(args[1])),
        Kind::Add => a.add(args[1]),
        Kind::Neg => a.neg(),
        Kind::Mul => a.mul(args[1]),
        Kind::UDiv => a.udiv(args[1]),
        Kind::URem => a.urem(args[1]),
        Kind::SDiv => a.sdiv(args[1]),
        Kind::SRem => a.srem(args[1]),
        Kind::Shl => a.shl(args[1]),
        Kind::LShr => a.lshr(args[1]),
        Kind::AShr => a.ashr(args[1]),
        Kind::Concat => a.concat(args[1]),
        Kind::Extract { low } => a.extract(low, width),
        Kind::SExt => a.sext(width),
        Kind::Overflow { op, signed } => Bits::from_bool(overflows(op, signed, a, args[1])),
        Kind::Float(op, format) => apply_float(op, format, args, width),
    }
}

fn overflows(op: Arith, signed: bool, a: &Bits, b: &Bits) -> bool {
    match (op, signed) {
        (Arith::Add, false) => a.add(b).ult(a),
        (Arith::Sub, false) => a.ult(b),
        (Arith::Add, true) => a.add(b).slt(a) != b.is_negative(),
        (Arith::Sub, true) => a.sub(b).is_negative() != a.slt(b),
        (Arith::Mul, false) => !a.is_zero() && a.mul(b).udiv(a) != *b,
        (Arith::Mul, true) => {
            let negative = a.is_negative() != b.is_negative();
            let limit = if negative { Bits::min_signed(a.width()) } else { Bits::max_signed(a.width()) };
            !a.is_zero() && limit.udiv(&a.abs()).ult(&b.abs())
        }
    }
}

fn apply_float(op: FloatOp, format: FloatFormat, args: &[&Bits], width: u32) -> Bits {
    let a = args[0];
    match op {
        FloatOp::Add => format.add(a, args[1]),
        FloatOp::Mul => format.mul(a, args[1]),
        FloatOp::Div => format.div(a, args[1]),
        FloatOp::Fma => format.fma(a, args[1], args[2]),
        FloatOp::Sqrt => format.sqrt(a),
        FloatOp::Rem => format.rem(a, args[1]),
        FloatOp::Round(rounding) => format.round(a, rounding),
        FloatOp::Convert(to) => format.convert(a, to),
        FloatOp::FromInt { signed } => format.from_int(a, signed),
        FloatOp::ToInt { signed } => format.to_int(a, width, signed).unwrap_or_else(|| Bits::zero(width)),
    }
}
