//! Terms as linear arithmetic over the integers. What is not linear becomes a fresh variable, which allows more.

use super::atoms::Atoms;
use super::sum::Sum;
use crate::gates::Wire;
use llrefine_term::{Arith, Kind, Node, Term, Terms};
use rustc_hash::FxHashMap;

/// Wider words are not looked into, and larger factors count as not linear, which keeps the numbers within `i128`.
const WIDEST: u32 = 72;
const FACTOR_BITS: u32 = 32;
/// A longer sum gets a variable of its own.
const LONGEST: usize = 12;

#[derive(Default)]
pub struct Translation {
    pub atoms: Atoms,
    /// What must hold: the assertions, and the definitions of fresh variables.
    pub roots: Vec<Wire>,
    /// The terms that are known only as functions of their arguments.
    pub applications: Vec<Term>,
    /// The terms whose values make a model.
    pub unknowns: Vec<Term>,
    /// The bitwise conjunction of two terms, from which their disjunction and difference follow.
    pub(super) conjunctions: FxHashMap<[Term; 2], Sum>,
    /// For a term of width 1, its truth.
    wires: FxHashMap<Term, Wire>,
    /// For a wider term, a sum that is congruent to it modulo 2 to its width.
    sums: FxHashMap<Term, Sum>,
}

pub fn factor(terms: &Terms, term: Term) -> Option<i128> {
    terms.as_const(term)?.to_i64().filter(|factor| factor.unsigned_abs() <= 1 << FACTOR_BITS).map(i128::from)
}

#[derive(Clone, Copy, PartialEq)]
enum Treatment {
    /// Translated from its arguments.
    Linear,
    /// A fresh variable, known to be a function of its arguments.
    Function,
    /// A fresh variable.
    Free,
}

fn treatment(terms: &Terms, node: &Node) -> Treatment {
    let is_factor = |index: usize| factor(terms, node.args[index]).is_some();
    let linear = match node.kind {
        _ if node.args.iter().any(|&arg| terms.width(arg) > WIDEST) => return Treatment::Free,
        Kind::Var(_) => return Treatment::Free,
        Kind::App(_) | Kind::Float(..) | Kind::Shl | Kind::LShr | Kind::AShr => false,
        Kind::Const(_) | Kind::Not | Kind::And | Kind::Or | Kind::Xor | Kind::Ite | Kind::SExt => true,
        Kind::Eq | Kind::Ult | Kind::Slt => true,
        Kind::Add | Kind::Neg => node.width > 1,
        Kind::Mul => node.width > 1 && (is_factor(0) || is_factor(1)),
        Kind::Overflow { op, .. } => op != Arith::Mul || is_factor(0) || is_factor(1),
        Kind::UDiv | Kind::URem | Kind::SDiv | Kind::SRem => factor(terms, node.args[1]) > Some(0),
        Kind::Concat => terms.width(node.args[1]) <= FACTOR_BITS || terms.as_const(node.args[0]).is_some(),
        Kind::Extract { low } => low <= FACTOR_BITS || node.width == 1,
    };
    if linear { Treatment::Linear } else { Treatment::Function }
}

impl Translation {
    pub fn assert(&mut self, terms: &Terms, root: Term, work: &mut u64) -> Option<()> {
        let mut stack = vec![root];
        while let Some(&term) = stack.last() {
            let done = |term: &Term| self.wires.contains_key(term) || self.sums.contains_key(term);
            let (node, waiting) = (terms.node(term), stack.len());
            if done(&term) {
                stack.pop();
                continue;
            }
            let treatment = treatment(terms, node);
            stack.extend(node.args.iter().filter(|arg| treatment != Treatment::Free && !done(arg)));
            if stack.len() == waiting {
                *work = work.checked_sub(50)?;
                self.translate(terms, term, treatment)?;
            }
        }
        self.roots.push(self.wires[&root]);
        Some(())
    }

    /// The truth of a translated term of width 1.
    pub fn wire(&self, term: Term) -> Option<Wire> {
        self.wires.get(&term).copied()
    }

    /// The sum of a translated term that is wider.
    pub fn congruent_sum(&self, term: Term) -> &Sum {
        &self.sums[&term]
    }

    /// The number that a translated term stands for.
    pub(super) fn number(&mut self, terms: &Terms, term: Term, signed: bool) -> Option<Sum> {
        let (sum, width) = (self.sum(term)?, terms.width(term));
        self.atoms.wrap(&sum, width, if signed { -1 << (width - 1) } else { 0 })
    }

    pub(super) fn sum(&mut self, term: Term) -> Option<Sum> {
        if !self.sums.contains_key(&term) {
            let sum = match self.wires[&term] {
                wire if wire.is_constant() => Sum::constant((wire == Wire::TRUE).into()),
                wire => self.choice(wire, &Sum::constant(1), &Sum::constant(0))?,
            };
            self.sums.insert(term, sum);
        }
        Some(self.sums[&term].clone())
    }

    fn translate(&mut self, terms: &Terms, term: Term, treatment: Treatment) -> Option<()> {
        let node = terms.node(term);
        let fresh = treatment != Treatment::Linear;
        self.applications.extend((treatment == Treatment::Function).then_some(term));
        self.unknowns.extend(matches!(node.kind, Kind::Var(_) | Kind::App(_)).then_some(term));
        if node.width == 1 {
            let wire = if fresh { self.atoms.gates.input(0) } else { self.condition(terms, node)? };
            self.wires.insert(term, wire);
            return Some(());
        }
        let mut sum = if fresh { self.atoms.fresh(0, (1 << node.width) - 1) } else { self.word(terms, node)? };
        if treatment == Treatment::Function {
            self.bound(terms, node, &sum)?;
        }
        if sum.parts.len() > LONGEST || sum.parts.iter().any(|part| part.1.abs() > 1 << FACTOR_BITS) {
            sum = self.atoms.wrap(&sum, node.width, 0)?;
        }
        self.sums.insert(term, sum);
        Some(())
    }

    fn condition(&mut self, terms: &Terms, node: &Node) -> Option<Wire> {
        let (args, gates) = (&node.args, &mut self.atoms.gates);
        let wire = |index: usize| self.wires[&args[index]];
        Some(match node.kind {
            Kind::Const(ref value) => Wire::constant(!value.is_zero()),
            Kind::Not => !wire(0),
            Kind::And => gates.and(wire(0), wire(1)),
            Kind::Or => gates.or(wire(0), wire(1)),
            Kind::Xor => gates.xor(wire(0), wire(1)),
            Kind::Ite => gates.mux(wire(0), wire(1), wire(2)),
            Kind::Eq if terms.width(args[0]) == 1 => !gates.xor(wire(0), wire(1)),
            Kind::Eq | Kind::Ult | Kind::Slt => {
                let signed = node.kind == Kind::Slt;
                let (a, b) = (self.number(terms, args[0], signed)?, self.number(terms, args[1], signed)?);
                if node.kind == Kind::Eq { self.atoms.equal(&a, &b)? } else { !self.atoms.at_most(&b, &a)? }
            }
            Kind::Overflow { op, signed } => self.overflows(terms, op, signed, args[0], args[1])?,
            Kind::Extract { low } => {
                let whole = self.sum(args[0])?;
                let up_to_it = self.atoms.wrap(&whole, low + 1, 0)?;
                self.atoms.at_most(&Sum::constant(1 << low), &up_to_it)?
            }
            _ => return None,
        })
    }

    fn overflows(&mut self, terms: &Terms, op: Arith, signed: bool, a: Term, b: Term) -> Option<Wire> {
        let (x, y) = (self.number(terms, a, signed)?, self.number(terms, b, signed)?);
        let exact = match op {
            Arith::Add => x.combine(1, &y, 1)?,
            Arith::Sub => x.minus(&y)?,
            Arith::Mul if terms.as_const(a).is_some() => y.affine(x.constant, 0)?,
            Arith::Mul => x.affine(y.constant, 0)?,
        };
        let least = if signed { -1 << (terms.width(a) - 1) } else { 0 };
        let too_low = self.atoms.at_most(&exact, &Sum::constant(least - 1))?;
        let too_high = self.atoms.at_most(&Sum::constant(least + (1 << terms.width(a))), &exact)?;
        Some(self.atoms.gates.or(too_low, too_high))
    }

    pub(super) fn choice(&mut self, condition: Wire, a: &Sum, b: &Sum) -> Option<Sum> {
        let ([low_a, high_a], [low_b, high_b]) = (self.atoms.simplex.range(a)?, self.atoms.simplex.range(b)?);
        let chosen = self.atoms.fresh(low_a.min(low_b), high_a.max(high_b));
        let (is_a, is_b) = (self.atoms.equal(&chosen, a)?, self.atoms.equal(&chosen, b)?);
        self.roots.push(self.atoms.gates.mux(condition, is_a, is_b));
        Some(chosen)
    }
}
