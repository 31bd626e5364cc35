//! Seeded random terms.

use llrefine_num::{Bits, FloatFormat, Rng, Rounding};
use llrefine_term::{Arith, FloatOp, Func, Kind, Term, Terms};

/// The operations on two words of one width, each with the width of its result.
pub fn binary_operations(width: u32) -> Vec<(Kind, u32)> {
    use Kind::*;
    let words = [And, Or, Xor, Add, Mul, UDiv, URem, SDiv, SRem, Shl, LShr, AShr].map(|kind| (kind, width));
    let overflows = [Arith::Add, Arith::Sub, Arith::Mul].map(|op| [false, true].map(|signed| Overflow { op, signed }));
    let conditions = [Eq, Ult, Slt].into_iter().chain(overflows.into_iter().flatten()).map(|kind| (kind, 1));
    words.into_iter().chain(conditions).chain([(Concat, 2 * width)]).collect()
}

/// The floating-point operations of a format, each with the widths of its arguments and of its result.
pub fn float_operations(format: FloatFormat) -> Vec<(FloatOp, Vec<u32>, u32)> {
    use {FloatFormat::*, FloatOp::*, Rounding::*};
    let width = format.width();
    let roundings = [NearestEven, NearestAway, Up, Down, TowardZero].map(|rounding| (Round(rounding), 1));
    let closed = [(Add, 2), (Mul, 2), (Div, 2), (Rem, 2), (Fma, 3), (Sqrt, 1)].into_iter().chain(roundings);
    let mut operations: Vec<_> = closed.map(|(op, arity)| (op, vec![width; arity], width)).collect();
    let others = [Half, BFloat, Single, Double, Quad].into_iter().filter(|&to| to != format);
    operations.extend(others.map(|to| (Convert(to), vec![width], to.width())));
    for (integer, signed) in [1, 8, 32, 65].into_iter().flat_map(|integer| [(integer, false), (integer, true)]) {
        operations.extend([(FromInt { signed }, vec![integer], width), (ToInt { signed }, vec![width], integer)]);
    }
    operations
}

/// Biased to special values, to ties, and to exponents near enough for operands to meet.
pub fn float(rng: &mut Rng, format: FloatFormat) -> Bits {
    let exponent = match rng.below(4) {
        0 => rng.edgy(format.exponent_bits()),
        1 => rng.bits(format.exponent_bits()),
        _ => {
            let spread = 1 << rng.below(7);
            Bits::from_i64(format.exponent_bits(), format.bias() - 2 + rng.below(spread + 2) as i64)
        }
    };
    let width = format.fraction_bits();
    let fraction =
        if rng.below(2) == 0 { rng.edgy(width) } else { rng.bits(width).shl_by(rng.below(width.into()) as u32) };
    rng.bits(1).concat(&exponent).concat(&fraction)
}

/// A few conditions over shared variables and functions; about half of such queries can be satisfied.
pub fn query(t: &mut Terms, rng: &mut Rng, width: u32) -> Vec<Term> {
    let funcs = [t.func("f", &[width], width), t.func("g", &[1, width], 1)];
    let mut words = vec![t.var("x", width), t.var("y", width), t.var("z", width), t.constant(rng.edgy(width))];
    let mut conditions = vec![t.var("c", 1)];
    for _ in 0..4 + rng.below(20) {
        let term = step(t, rng, &words, &conditions, funcs);
        if t.width(term) == 1 {
            conditions.push(term);
        }
        if t.width(term) == width {
            words.push(term);
        }
    }
    let assertion = |_| {
        let (a, b) = (pick(rng, &words), pick(rng, &words));
        let condition = if rng.below(3) == 0 { t.eq(a, b) } else { pick(rng, &conditions) };
        if rng.below(2) == 0 { condition } else { t.not(condition) }
    };
    (0..4).map(assertion).collect()
}

fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.below(items.len() as u64) as usize].clone()
}

fn step(t: &mut Terms, rng: &mut Rng, words: &[Term], conditions: &[Term], [f, g]: [Func; 2]) -> Term {
    let (a, b, c, d) = (pick(rng, words), pick(rng, words), pick(rng, conditions), pick(rng, conditions));
    let width = t.width(a);
    match rng.below(22) {
        0 | 1 => t.app(f, &[a]),
        2 => t.app(g, &[c, a]),
        3 => t.ite(c, a, b),
        4 => t.not(a),
        5 => t.neg(a),
        6 => {
            let low = rng.below(width.into()) as u32;
            let part = t.extract(a, low, width - low);
            t.resize(part, width, rng.below(2) == 0)
        }
        7 => t.and(c, d),
        8 => t.or(c, d),
        9 => {
            let bit = rng.below(width.into()) as u32;
            t.extract(a, bit, 1)
        }
        10 if width > 1 => {
            let cut = 1 + rng.below(u64::from(width) - 1) as u32;
            let (high, low) = (t.trunc(a, width - cut), t.trunc(b, cut));
            t.concat(high, low)
        }
        11..=14 => {
            let ((kind, result), constant) = (pick(rng, &binary_operations(width)), t.constant(rng.edgy(width)));
            t.make(kind, &[a, constant], result)
        }
        _ => {
            let (kind, width) = pick(rng, &binary_operations(width));
            t.make(kind, &[a, b], width)
        }
    }
}
