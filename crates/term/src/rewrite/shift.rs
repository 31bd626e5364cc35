//! Rules for shifts. A shift by a constant never stays a shift.

use super::{Bits, Kind, Op, Term, Terms};

/// `x << k = x * 2^k`; a shift to the right extends the top bits.
pub fn by_constant(t: &mut Terms, op: &Op) -> Option<Term> {
    let amount = t.as_const(op.b)?.shift_amount();
    Some(match op.kind {
        Kind::Shl => t.mul_const(op.a, Bits::power_of_two(op.width, amount)),
        Kind::LShr if amount == op.width => t.zero(op.width),
        _ => {
            let kept = t.top_bits(op.a, amount.min(op.width - 1));
            t.resize(kept, op.width, op.kind == Kind::AShr)
        }
    })
}

/// Every amount from the width up shifts alike.
pub fn too_far(t: &mut Terms, op: &Op) -> Option<Term> {
    (t.facts(op.b)?.min() >= op.width.into()).then(|| {
        let amount = t.ones(op.width);
        op.on(t, &[op.a, amount])
    })
}

/// An arithmetic shift of a non-negative value is a logical one.
pub fn non_negative(t: &mut Terms, op: &Op) -> Option<Term> {
    (op.kind == Kind::AShr && t.is_non_negative(op.a)).then(|| t.lshr(op.a, op.b))
}
