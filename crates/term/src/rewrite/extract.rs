//! Rules for slices. A slice moves towards the leaves as long as that copies few operations.

use super::{Bits, Kind, Op, Term, Terms};
use crate::range::mask;
use smallvec::SmallVec;

/// The most nodes that `distribute` looks at to learn what it would copy.
const MAX_LOOK: u32 = 40;

pub fn low(op: &Op) -> u32 {
    if let Kind::Extract { low } = op.kind { low } else { 0 }
}

/// `x[i..][j..] = x[i + j..]`
pub fn of_extract(t: &mut Terms, op: &Op) -> Option<Term> {
    let (x, start) = t.as_extract(op.a)?;
    Some(t.extract(x, start + low(op), op.width))
}

/// The slices of the pieces of a concatenation that make up a slice of it, highest first: a term, a start and a width.
fn covered(t: &Terms, mut term: Term, mut low: u32, mut width: u32) -> SmallVec<[(Term, u32, u32); 4]> {
    let mut slices = SmallVec::new();
    while let Some((x, y)) = t.binary(term, &Kind::Concat).filter(|_| width < t.width(term)) {
        let seam = t.width(y);
        if low >= seam {
            (term, low) = (x, low - seam);
            continue;
        }
        if low + width > seam {
            slices.push((x, 0, low + width - seam));
            width = seam - low;
        }
        term = y;
    }
    slices.push((term, low, width));
    slices
}

/// A slice of a concatenation is made of slices of its pieces.
pub fn of_concat(t: &mut Terms, op: &Op) -> Option<Term> {
    t.binary(op.a, &Kind::Concat)?;
    covered(t, op.a, low(op), op.width).into_iter().rev().fold(None, |below, (piece, low, width)| {
        let slice = t.extract(piece, low, width);
        Some(below.map_or(slice, |below| t.concat(slice, below)))
    })
}

/// A slice of `sext(x)` extends a slice of `x`.
pub fn of_sext(t: &mut Terms, op: &Op) -> Option<Term> {
    let x = t.unary(op.a, &Kind::SExt)?;
    let start = low(op).min(t.width(x) - 1);
    let slice = t.extract(x, start, op.width.min(t.width(x) - start));
    Some(t.sext(slice, op.width))
}

/// `(x / k) >> n = (x >> n) / k`, unsigned.
pub fn of_quotient(t: &mut Terms, op: &Op) -> Option<Term> {
    let (x, k) = t.with_const(op.a, &Kind::UDiv)?;
    if low(op) == 0 || low(op) + op.width != k.width() || k.is_zero() || k.leading_zeros() < low(op) {
        return None;
    }
    let (x, k) = (t.top_bits(x, low(op)), t.constant(k.extract(0, op.width)));
    Some(t.udiv(x, k))
}

/// A slice of `x * (k * 2^n)` above its zeros is a slice of `x * k`.
pub fn of_shifted_product(t: &mut Terms, op: &Op) -> Option<Term> {
    let (x, k) = t.with_const(op.a, &Kind::Mul)?;
    let zeros = k.trailing_zeros();
    let end = (low(op) + op.width).checked_sub(zeros).filter(|&end| end > 0 && low(op) > 0)?;
    if k.exact_log2().is_some() {
        let start = low(op).saturating_sub(zeros);
        let slice = t.extract(x, start, end - start);
        return Some(t.pad(slice, op.width - (end - start)));
    }
    let x = (low(op) <= zeros).then(|| t.trunc(x, op.width))?;
    Some(t.mul_const(x, k.extract(low(op), op.width)))
}

/// The operands to slice, if a slice of `term` from bit `low` is the same operation on their slices.
fn sliced_operands(t: &Terms, term: Term, low: u32) -> Option<&[Term]> {
    let node = t.node(term);
    let below = |index: usize| Some(t.facts(node.args[index])?.maybe_ones() & mask(low));
    match node.kind {
        Kind::Not | Kind::And | Kind::Or | Kind::Xor => Some(&node.args),
        Kind::Ite => Some(&node.args[1..]),
        Kind::Add | Kind::Neg | Kind::Mul if low == 0 => Some(&node.args),
        Kind::Add if (below(0)? + below(1)?) >> low == 0 => Some(&node.args),
        Kind::Neg if below(0)? == 0 => Some(&node.args),
        _ => None,
    }
}

/// Whether moving a slice all the way down visits no more nodes than `budget`, which it spends.
fn is_shallow(t: &Terms, term: Term, low: u32, width: u32, budget: &mut u32) -> bool {
    if *budget == 0 {
        return false;
    }
    *budget -= 1;
    let node = t.node(term);
    match node.kind {
        _ if width == node.width => true,
        Kind::Concat => {
            covered(t, term, low, width).iter().all(|&(x, low, width)| is_shallow(t, x, low, width, budget))
        }
        Kind::Extract { low: start } => is_shallow(t, node.args[0], start + low, width, budget),
        Kind::SExt => low + width > t.width(node.args[0]) || is_shallow(t, node.args[0], low, width, budget),
        _ => sliced_operands(t, term, low).unwrap_or(&[]).iter().all(|&arg| is_shallow(t, arg, low, width, budget)),
    }
}

/// A slice of a bitwise operation or a choice is that of the slices, as is one of arithmetic that no carry enters.
pub fn distribute(t: &mut Terms, op: &Op) -> Option<Term> {
    let low = low(op);
    let operands = sliced_operands(t, op.a, low).filter(|_| t.may_descend())?;
    let kind = t.node(op.a).kind.clone();
    let undoes_extension = |arg: Term| {
        let source = t.as_extension(arg, false).or_else(|| t.as_extension(arg, true));
        low == 0 && source.is_some_and(|source| t.width(source) == op.width)
    };
    let known = |arg: Term| t.known_bits(arg).0.extract(low, op.width) == Bits::ones(op.width);
    let is_free = |&arg: &Term| t.is_const(arg) || undoes_extension(arg) || known(arg);
    let worthwhile = operands.len() == 1
        || operands.iter().any(is_free)
        || if kind == Kind::Ite {
            operands.iter().any(|&arm| t.is(arm, &Kind::Concat))
                && is_shallow(t, op.a, low, op.width, &mut { MAX_LOOK })
        } else {
            is_shallow(t, op.a, low, op.width, &mut { MAX_LOOK })
        };
    if !worthwhile {
        return None;
    }
    let mut args = t.node(op.a).args.clone();
    for arg in &mut args[usize::from(kind == Kind::Ite)..] {
        *arg = t.extract(*arg, low, op.width);
    }
    Some(t.make(kind, &args, op.width))
}
