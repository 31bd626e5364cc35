//! Rules for and, or, xor and not on words. Masks become concatenations of slices and zeros.

use super::{Bits, Kind, Op, Term, Terms};
use smallvec::SmallVec;

const MAX_OPERANDS: usize = 8;
const MAX_RUNS: u32 = 128;

/// `x & x = x`, `x ^ 0 = x`, `x ^ -1 = ~x`, and the like.
pub fn identity(t: &mut Terms, op: &Op) -> Option<Term> {
    if op.a == op.b {
        return Some(if op.kind == Kind::Xor { t.zero(op.width) } else { op.a });
    }
    let constant = t.as_const(op.b)?;
    match (&op.kind, constant.is_zero(), constant.is_ones()) {
        (Kind::And, _, true) | (Kind::Or | Kind::Xor, true, _) => Some(op.a),
        (Kind::And, true, _) | (Kind::Or, _, true) => Some(op.b),
        (Kind::Xor, _, true) => Some(t.not(op.a)),
        _ => None,
    }
}

/// `x | k = x ^ k = x + k` if no bit is set in both.
pub fn disjoint_constant(t: &mut Terms, op: &Op) -> Option<Term> {
    (op.kind != Kind::And && t.is_const(op.b) && t.are_disjoint(op.a, op.b)).then(|| t.add(op.a, op.b))
}

/// Where each bit of the result is a constant or a bit of one operand, the result is a concatenation of slices.
pub fn select_bits(t: &mut Terms, op: &Op) -> Option<Term> {
    let ((a_zeros, a_ones), (b_zeros, b_ones)) = (t.known_bits(op.a), t.known_bits(op.b));
    let (from_a, from_b) = match op.kind {
        Kind::And => (b_ones.or(&a_zeros), a_ones.or(&b_zeros)),
        Kind::Or => (b_zeros.or(&a_ones), a_zeros.or(&b_ones)),
        _ => (b_zeros, a_zeros),
    };
    if !from_a.or(&from_b).is_ones() || from_a.xor(&from_a.shl_by(1)).count_ones() > MAX_RUNS {
        return None;
    }
    let (mut result, mut low) = (None, 0);
    while low < op.width {
        let run = |from: &Bits| from.extract(low, op.width - low).not().trailing_zeros();
        let (source, length) = if run(&from_a) >= run(&from_b) { (op.a, run(&from_a)) } else { (op.b, run(&from_b)) };
        let slice = t.extract(source, low, length);
        result = Some(result.map_or(slice, |below| t.concat(slice, below)));
        low += length;
    }
    result
}

/// `sext(c) & x = c ? x : 0` for a condition `c`, and likewise for or.
pub fn condition_mask(t: &mut Terms, op: &Op) -> Option<Term> {
    op.either_way().into_iter().find_map(|(mask, x)| {
        let condition = t.unary(mask, &Kind::SExt).filter(|&c| t.width(c) == 1 && op.kind != Kind::Xor)?;
        let (zero, ones) = (t.zero(op.width), t.ones(op.width));
        Some(if op.kind == Kind::And { t.ite(condition, x, zero) } else { t.ite(condition, ones, x) })
    })
}

/// An operation on a concatenation leaves out the bits at either end whose result is known.
pub fn trim(t: &mut Terms, op: &Op) -> Option<Term> {
    if !t.is(op.a, &Kind::Concat) && !t.is(op.b, &Kind::Concat) {
        return None;
    }
    let facts = t.infer(&op.kind, &[op.a, op.b], op.width)?;
    let (open, known) = (Bits::from_u128(op.width, !(facts.zeros | facts.ones)), Bits::from_u128(op.width, facts.ones));
    let low = open.trailing_zeros();
    let width = (op.width - low).checked_sub(open.leading_zeros()).filter(|&width| 0 < width && width < op.width)?;
    let args = [op.a, op.b].map(|arg| t.extract(arg, low, width));
    let middle = t.make(op.kind.clone(), &args, width);
    let padded = t.pad(middle, low);
    let placed = t.zext(padded, op.width);
    Some(t.add_const(placed, known.and(&Bits::ones(width).zext(op.width).shl_by(low).not())))
}

/// `sext(x) & sext(y) = sext(x & y)`, and likewise for or and xor.
pub fn of_sexts(t: &mut Terms, op: &Op) -> Option<Term> {
    let width = t.common_source_width(op.a, op.b, true)?;
    let args = [op.a, op.b].map(|arg| t.trunc(arg, width));
    let narrow = t.make(op.kind.clone(), &args, width);
    Some(t.sext(narrow, op.width))
}

fn dual(kind: &Kind) -> Option<Kind> {
    match kind {
        Kind::And => Some(Kind::Or),
        Kind::Or => Some(Kind::And),
        _ => None,
    }
}

/// `x & (x | y) = x` and `x | (x & y) = x`.
pub fn absorb(t: &mut Terms, op: &Op) -> Option<Term> {
    let dual = dual(&op.kind)?;
    let absorbs = |&(x, other): &(Term, Term)| t.binary(other, &dual).is_some_and(|(p, q)| p == x || q == x);
    op.either_way().into_iter().find(absorbs).map(|(x, _)| x)
}

/// `~x & ~y = ~(x | y)` and `~x | ~y = ~(x & y)`.
pub fn de_morgan(t: &mut Terms, op: &Op) -> Option<Term> {
    let args = [t.unary(op.a, &Kind::Not)?, t.unary(op.b, &Kind::Not)?];
    let inner = t.make(dual(&op.kind)?, &args, op.width);
    Some(t.not(inner))
}

/// `~(x ^ k) = x ^ ~k`
pub fn not_xor(t: &mut Terms, op: &Op) -> Option<Term> {
    let (x, k) = t.with_const(op.a, &Kind::Xor)?;
    let inverted = t.constant(k.not());
    Some(t.xor(x, inverted))
}

/// Whether adding `k` to `x` only flips bits: nothing carries, except out of the top.
fn adds_as_xor(t: &Terms, x: Term, k: &Bits) -> bool {
    t.known_bits(x).0.or(&Bits::min_signed(k.width())).or(&k.not()).is_ones()
}

/// `term` as another term xor a constant.
fn split_xor(t: &Terms, term: Term) -> Option<(Term, Bits)> {
    let inverted = || t.unary(term, &Kind::Not).map(|x| (x, Bits::ones(t.width(term))));
    let added = || t.with_const(term, &Kind::Add).filter(|(x, k)| adds_as_xor(t, *x, k));
    t.with_const(term, &Kind::Xor).or_else(inverted).or_else(added)
}

/// The operands of nested `op`s, and for xor their constant. Unless `deep`, only constants are taken out.
fn flatten(t: &Terms, op: &Op, deep: bool) -> Option<(SmallVec<[Term; MAX_OPERANDS]>, Bits)> {
    let (mut leaves, mut constant) = (SmallVec::new(), Bits::zero(op.width));
    let mut pending: SmallVec<[Term; MAX_OPERANDS]> = SmallVec::from_slice(&[op.a, op.b]);
    let xor = op.kind == Kind::Xor;
    while let Some(term) = pending.pop() {
        if let Some(value) = t.as_const(term).filter(|_| xor) {
            constant = constant.xor(value);
        } else if let Some((x, k)) = xor.then(|| split_xor(t, term)).flatten() {
            constant = constant.xor(&k);
            pending.push(x);
        } else if let Some((x, y)) = t.binary(term, &op.kind).filter(|_| deep) {
            pending.extend([x, y]);
        } else {
            leaves.push(term);
        }
        if leaves.len() + pending.len() > MAX_OPERANDS {
            return None;
        }
    }
    Some((leaves, constant))
}

/// A few nested operations of one kind are sorted, without repeats, and with the constant of an xor outermost.
pub fn normal_form(t: &mut Terms, op: &Op) -> Option<Term> {
    let (mut leaves, constant) = flatten(t, op, true).or_else(|| flatten(t, op, false))?;
    leaves.sort_unstable();
    if op.kind == Kind::Xor {
        leaves = leaves.chunk_by(Term::eq).filter(|run| run.len() % 2 == 1).map(|run| run[0]).collect();
    } else if leaves.iter().any(|&leaf| t.unary(leaf, &Kind::Not).is_some_and(|x| leaves.contains(&x))) {
        return Some(if op.kind == Kind::And { t.zero(op.width) } else { t.ones(op.width) });
    }
    leaves.dedup();
    let Some(base) = leaves.into_iter().reduce(|a, b| t.intern_sorted(op.kind.clone(), a, b)) else {
        return Some(t.constant(constant));
    };
    Some(if constant.is_ones() {
        t.not(base)
    } else if adds_as_xor(t, base, &constant) {
        t.add_const(base, constant)
    } else {
        let constant = t.constant(constant);
        t.intern_sorted(Kind::Xor, base, constant)
    })
}
