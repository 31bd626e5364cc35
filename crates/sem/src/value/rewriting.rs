//! LangRef "Rewrite-based flags": an expression whose operations all carry a flag may be rewritten into another.
//!
//! So where the target has computed such a rewriting of the source's expression, from the same values, the source
//! may take the target's result for its own.

use super::choice;
use crate::value::Lane;
use crate::world::{Role, World};
use llrefine_ir::{BinaryOp, Flags, Op, Type};
use llrefine_num::{Bits, FloatFormat};
use llrefine_term::Term;
use llrefine_term::algebra::{Algebra, Fraction, Reals};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// The most operations and leaves in one expression.
const LARGEST: usize = 64;
/// How many of the target's operations are looked at, from the first that could use a leaf.
const SEARCHED: usize = 512;

const ASSUMPTION: &str = "a rewriting that reassoc, arcp or contract allows keeps the flags that all its operations \
                          had, may round constants that it folds, and may read undef more often";

/// A lane's bits and poison.
type Id = (Term, Term);

fn id(lane: Lane) -> Id {
    (lane.bits, lane.poison)
}

struct Step {
    algebra: Algebra,
    flags: Flags,
    format: FloatFormat,
    operands: SmallVec<[Lane; 2]>,
    result: Lane,
}

/// The floating-point arithmetic of one side, in order.
#[derive(Default)]
pub(crate) struct Expressions {
    steps: Vec<Step>,
    by_result: FxHashMap<Id, usize>,
    fenced: FxHashSet<Id>,
}

pub(crate) fn algebra_of(op: &Op) -> Option<(Algebra, Flags)> {
    Some(match *op {
        Op::FNeg(flags) => (Algebra::Negation, flags),
        Op::Binary(BinaryOp::FAdd, flags) => (Algebra::Sum, flags),
        Op::Binary(BinaryOp::FSub, flags) => (Algebra::Difference, flags),
        Op::Binary(BinaryOp::FMul, flags) => (Algebra::Product, flags),
        Op::Binary(BinaryOp::FDiv, flags) => (Algebra::Quotient, flags),
        _ => return None,
    })
}

/// How far below its root an expression is taken to go.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    /// By `reassoc`, down to values that the target has too.
    Changed,
    /// By `reassoc`, as far as the flag goes.
    Whole,
    /// By `contract`: a sum, and the product that is this operand of it.
    Contracted(usize),
    /// By `arcp`: one quotient.
    Reciprocal,
}

/// An expression of the source as a real function of its leaves.
struct Reading<'w> {
    w: &'w World,
    extent: Extent,
    format: FloatFormat,
    reals: Reals,
    leaves: Vec<(Lane, Fraction)>,
    /// The flags that every operation has.
    flags: Flags,
    /// How often constants may be rounded when they are folded, plus one.
    roundings: u32,
    has_constant: bool,
    size: usize,
}

/// A value of the target that is computed from those leaves.
#[derive(Clone)]
struct Rewriting {
    value: Fraction,
    /// A bit for each leaf that it uses.
    leaves: u64,
    /// How many of its operations round.
    operations: u32,
}

impl Reading<'_> {
    fn constant(&self, lane: Lane) -> Option<Fraction> {
        Fraction::constant(self.format, self.w.t.as_const(lane.bits).filter(|_| lane.poison == Term::FALSE)?)
    }

    fn step(&mut self, step: &Step, is_root: bool) -> Option<Fraction> {
        if step.algebra != Algebra::Negation || is_root {
            self.flags.0 &= step.flags.0;
        }
        self.roundings += u32::from(step.algebra != Algebra::Negation) + u32::from(step.algebra == Algebra::Quotient);
        let operand = |(at, &lane): (usize, &Lane)| self.operand(lane, is_root.then_some(at));
        let operands: Option<Vec<Fraction>> = step.operands.iter().enumerate().map(operand).collect();
        self.reals.apply(step.algebra, &operands?)
    }

    /// `position` is its place among the root's operands.
    fn operand(&mut self, lane: Lane, position: Option<usize>) -> Option<Fraction> {
        self.size = Some(self.size + 1).filter(|size| *size < LARGEST)?;
        if let Some(constant) = self.constant(lane) {
            self.has_constant = true;
            return Some(constant);
        }
        let [theirs, ours] = &self.w.expressions;
        let is_part = |step: &&Step| {
            let reassociates = step.flags.has(Flags::REASSOC) || step.algebra == Algebra::Negation;
            let contracts = step.flags.has(Flags::CONTRACT) && step.algebra == Algebra::Product;
            step.format == self.format
                && match self.extent {
                    Extent::Changed => reassociates && !theirs.by_result.contains_key(&id(lane)),
                    Extent::Whole => reassociates,
                    Extent::Contracted(at) => contracts && position == Some(at) && step.operands.len() == 2,
                    Extent::Reciprocal => false,
                }
        };
        if let Some(step) = ours.by_result.get(&id(lane)).map(|at| &ours.steps[*at]).filter(is_part) {
            return self.step(step, false);
        }
        if self.leaves.iter().all(|leaf| id(leaf.0) != id(lane)) {
            self.leaves.push((lane, self.reals.unknown()));
        }
        self.leaves.iter().find(|leaf| id(leaf.0) == id(lane)).map(|leaf| leaf.1.clone())
    }

    /// Whether the flags allow a rewriting that has the right value.
    fn allows(&self, root: &Step, last: Option<&Step>, found: &Rewriting) -> bool {
        let keeps_leaves = found.leaves.count_ones() as usize == self.leaves.len();
        let has = |lane: Lane| last.is_some_and(|last| last.operands.iter().any(|it| id(*it) == id(lane)));
        let algebra = last.map(|last| last.algebra);
        match self.extent {
            // Cancelling a value would turn a NaN into a number.
            Extent::Changed | Extent::Whole => keeps_leaves || self.flags.has(Flags::NNAN),
            Extent::Contracted(at) => {
                // The addend stays the addend, so nothing is factored out. One that is subtracted is negated first.
                let (addend, is_negated) = (root.operands[1 - at], root.algebra == Algebra::Difference && at == 0);
                let is_addend = |lane: &Lane| match is_negated {
                    true => self.constant(*lane).is_some() == self.constant(addend).is_some(),
                    false => id(*lane) == id(addend),
                };
                let keeps_addend = last.and_then(|last| last.operands.get(2)).is_some_and(is_addend);
                keeps_leaves && keeps_addend && algebra == Some(Algebra::Fused) && found.operations == 1
            }
            Extent::Reciprocal => {
                // With a dividend of zero, the value says nothing of the other factor.
                let is_zero = |bits: &Bits| bits.extract(0, bits.width() - 1).is_zero();
                let divides_zero = self.w.t.as_const(root.operands[0].bits).is_some_and(is_zero);
                keeps_leaves
                    && !divides_zero
                    && algebra == Some(Algebra::Product)
                    && has(root.operands[0])
                    && found.operations <= 2
            }
        }
    }

    /// The lanes that the expression may be rewritten to: leaves, zero and one, then the target's results in order.
    fn rewritings(&mut self, root: &Step) -> Option<Vec<Result<Lane, f64>>> {
        let value = self.step(root, true)?;
        let roundings = if self.has_constant { self.roundings.saturating_sub(1) } else { 0 };
        let (format, mut lanes) = (self.format, Vec::new());
        let mut known: FxHashMap<Id, Rewriting> = FxHashMap::default();
        for (at, (lane, value)) in self.leaves.iter().enumerate() {
            known.insert(id(*lane), Rewriting { value: value.clone(), leaves: 1 << at, operations: 0 });
        }
        let plain = |value| Rewriting { value, leaves: 0, operations: 0 };
        let constants =
            [0.0, 1.0, -1.0].map(|it| Some((Err(it), plain(Fraction::constant(format, &format.from_f64(it))?))));
        let leaves = self.leaves.iter().map(|leaf| (Ok(leaf.0), known[&id(leaf.0)].clone()));
        for (lane, found) in leaves.chain(constants.into_iter().flatten()).collect::<Vec<_>>() {
            lanes.extend(
                (self.allows(root, None, &found) && self.reals.agree(&value, &found.value, roundings, format))
                    .then_some(lane),
            );
        }
        let steps = &self.w.expressions[Role::Target as usize].steps;
        let uses_leaf = |step: &Step| step.operands.iter().any(|lane| known.contains_key(&id(*lane)));
        let first = steps.iter().position(uses_leaf).unwrap_or(steps.len());
        for step in steps[first..].iter().filter(|step| step.format == format).take(SEARCHED) {
            if step.flags.0 & !self.flags.0 != 0 || known.contains_key(&id(step.result)) {
                continue;
            }
            let operand = |lane: &Lane| known.get(&id(*lane)).cloned().or_else(|| self.constant(*lane).map(plain));
            let Some(operands) = step.operands.iter().map(operand).collect::<Option<Vec<_>>>() else { continue };
            let values: Vec<Fraction> = operands.iter().map(|it| it.value.clone()).collect();
            let Some(result) = self.reals.apply(step.algebra, &values) else { continue };
            let own = if step.algebra == Algebra::Fused { 1 } else { step.operands.len() as u32 - 1 };
            let found = Rewriting {
                value: result,
                leaves: operands.iter().fold(0, |all, it| all | it.leaves),
                operations: operands.iter().fold(own, |sum, it| sum.saturating_add(it.operations)),
            };
            if self.allows(root, Some(step), &found) && self.reals.agree(&value, &found.value, roundings, format) {
                lanes.push(Ok(step.result));
            }
            known.insert(id(step.result), found);
        }
        Some(lanes)
    }
}

/// Notes one lane of an operation. Gives `result`, or for the source what that may be rewritten to.
pub(crate) fn rewritable(
    w: &mut World,
    algebra: Algebra,
    flags: Flags,
    ty: &Type,
    operands: impl Iterator<Item = Lane>,
    result: Lane,
) -> Lane {
    let format = if let Type::Float(kind) = ty { crate::pure::format(*kind).ok() } else { None };
    let Some(format) = format.filter(|_| !w.precision.expand) else { return result };
    let step = Step { algebra, flags, format, operands: operands.collect(), result };
    let is_the_targets = |w: &World, lane| w.expressions[Role::Target as usize].by_result.contains_key(&id(lane));
    let rewritten = if w.is_source() && !is_the_targets(w, result) { self::rewritten(w, &step) } else { None };
    let result = rewritten.unwrap_or(result);
    // What has become one of its own leaves is no longer an expression.
    if rewritten.is_none_or(|lane| is_the_targets(w, lane)) && step.operands.iter().all(|lane| id(*lane) != id(result))
    {
        let is_source = w.is_source();
        let own = &mut w.expressions[w.role as usize];
        own.steps.push(Step { result, ..step });
        if !own.fenced.contains(&id(result)) {
            let first = *own.by_result.entry(id(result)).or_insert(own.steps.len() - 1);
            // Equal results cannot be told apart, so the source's have only the flags that all of them have.
            own.steps[first].flags.0 &= if is_source { flags.0 } else { !0 };
        }
    }
    result
}

/// LangRef "llvm.arithmetic.fence": no rewriting looks into this value from now on.
pub(crate) fn fence(w: &mut World, lane: Lane) {
    let own = &mut w.expressions[Role::Source as usize];
    own.by_result.remove(&id(lane));
    own.fenced.insert(id(lane));
}

fn rewritten(w: &mut World, root: &Step) -> Option<Lane> {
    let contracts = matches!(root.algebra, Algebra::Sum | Algebra::Difference) && root.operands.len() == 2;
    let extents = [
        (Extent::Changed, Flags::REASSOC, true),
        (Extent::Whole, Flags::REASSOC, true),
        (Extent::Contracted(0), Flags::CONTRACT, contracts),
        (Extent::Contracted(1), Flags::CONTRACT, contracts),
        (Extent::Reciprocal, Flags::ARCP, root.algebra == Algebra::Quotient),
    ];
    for (extent, ..) in extents.into_iter().filter(|&(_, flag, suits)| suits && root.flags.has(flag)) {
        let (reals, leaves, format) = (Reals::default(), Vec::new(), root.format);
        let mut reading =
            Reading { w, extent, format, reals, leaves, flags: root.flags, roundings: 0, has_constant: false, size: 0 };
        for found in reading.rewritings(root).unwrap_or_default().into_iter().rev() {
            let lane = found.unwrap_or_else(|value| {
                let bits = w.t.constant(format.from_f64(value));
                w.number(bits)
            });
            if [lane.bits, lane.poison, lane.varies].into_iter().all(|term| choice::may_adopt(w, term)) {
                w.assume(ASSUMPTION);
                return Some(lane);
            }
        }
    }
    None
}
