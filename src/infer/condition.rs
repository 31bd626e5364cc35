//! Conditions on constants: tests of two numbers, joined by `&&` and `||`.

use super::number::Number;
use super::space::{Sample, Space};
use crate::rule::Spelled;
use crate::rule::syntax::{Kind, Predicate};
use llrefine_ir::{BinaryOp, IntPredicate};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Unsigned,
    Signed,
}

/// A test of one number takes no notice of the second.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Test {
    Equal,
    Less(Sign),
    Greater(Sign),
    Disjoint,
    IsMultiple(Sign),
    SumFits(Sign),
    DifferenceFits(Sign),
    ProductFits(Sign),
    ShiftFits(Sign),
    PowerOf2,
    PowerOf2OrZero,
    ShiftedMask,
}

#[derive(Clone)]
pub enum Condition {
    /// Like the rule language's, it fails either way if it divides by zero.
    Test {
        test: Test,
        numbers: [Number; 2],
        wanted: bool,
    },
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Test {
    /// The numbers stand in the high bits of their words, so that the machine's comparisons and overflows are theirs.
    /// `spare` is the number of bits below them. `None` if it divides by zero.
    #[inline]
    pub fn passes(self, x: u64, y: u64, spare: u32) -> Option<bool> {
        use Sign::*;
        let (signed_x, signed_y, amount) = (x as i64, y as i64, y >> spare);
        let is_amount = amount < u64::from(64 - spare);
        Some(match self {
            Test::Equal => x == y,
            Test::Less(Unsigned) => x < y,
            Test::Less(Signed) => signed_x < signed_y,
            Test::Greater(Unsigned) => x > y,
            Test::Greater(Signed) => signed_x > signed_y,
            Test::Disjoint => x & y == 0,
            Test::IsMultiple(Unsigned) => x.checked_rem(y)? == 0,
            Test::IsMultiple(Signed) => signed_x.unsigned_abs().checked_rem(signed_y.unsigned_abs())? == 0,
            Test::SumFits(Unsigned) => x.checked_add(y).is_some(),
            Test::SumFits(Signed) => signed_x.checked_add(signed_y).is_some(),
            Test::DifferenceFits(Unsigned) => x >= y,
            Test::DifferenceFits(Signed) => signed_x.checked_sub(signed_y).is_some(),
            Test::ProductFits(Unsigned) => x.checked_mul(amount).is_some(),
            Test::ProductFits(Signed) => signed_x.checked_mul(signed_y >> spare).is_some(),
            Test::ShiftFits(Unsigned) => is_amount && x << amount >> amount == x,
            Test::ShiftFits(Signed) => is_amount && signed_x << amount >> amount == signed_x,
            Test::PowerOf2 => x.is_power_of_two(),
            Test::PowerOf2OrZero => x & x.wrapping_sub(1) == 0,
            Test::ShiftedMask => x != 0 && (x | (x - 1)).wrapping_add(1) & x == 0,
        })
    }

    fn spelled(self, x: Spelled, y: Spelled, wanted: bool) -> Spelled {
        use IntPredicate::*;
        use Sign::*;
        let compare = |yes, no, x, y| Spelled::condition(Predicate::Compare(if wanted { yes } else { no }), &[x, y]);
        let is_zero =
            |op, x, y| compare(Eq, Ne, Spelled::binary(op, x, y), Spelled::new(&Kind::Integer(0.into()), &[]));
        let (predicate, count) = match self {
            Test::Equal => return compare(Eq, Ne, x, y),
            Test::Less(Unsigned) => return compare(Ult, Uge, x, y),
            Test::Less(Signed) => return compare(Slt, Sge, x, y),
            Test::Greater(Unsigned) => return compare(Ugt, Ule, x, y),
            Test::Greater(Signed) => return compare(Sgt, Sle, x, y),
            Test::Disjoint => return is_zero(BinaryOp::And, x, y),
            Test::IsMultiple(Unsigned) => return is_zero(BinaryOp::URem, x, y),
            Test::IsMultiple(Signed) => return is_zero(BinaryOp::SRem, x, y),
            Test::SumFits(Unsigned) => (Predicate::NoOverflow("uadd.with.overflow"), 2),
            Test::SumFits(Signed) => (Predicate::NoOverflow("sadd.with.overflow"), 2),
            Test::DifferenceFits(Unsigned) => (Predicate::NoOverflow("usub.with.overflow"), 2),
            Test::DifferenceFits(Signed) => (Predicate::NoOverflow("ssub.with.overflow"), 2),
            Test::ProductFits(Unsigned) => (Predicate::NoOverflow("umul.with.overflow"), 2),
            Test::ProductFits(Signed) => (Predicate::NoOverflow("smul.with.overflow"), 2),
            Test::ShiftFits(Unsigned) => (Predicate::NoShiftOverflow(BinaryOp::LShr), 2),
            Test::ShiftFits(Signed) => (Predicate::NoShiftOverflow(BinaryOp::AShr), 2),
            Test::PowerOf2 => (Predicate::PowerOf2, 1),
            Test::PowerOf2OrZero => (Predicate::PowerOf2OrZero, 1),
            Test::ShiftedMask => (Predicate::ShiftedMask, 1),
        };
        let test = Spelled::condition(predicate, &[x, y][..count]);
        if wanted { test } else { Spelled::condition(Predicate::Not, &[test]) }
    }

    /// How hard it is to read with these numbers.
    pub fn cost(self, [x, y]: [&Number; 2]) -> u32 {
        match self {
            Test::Equal | Test::Less(_) | Test::Greater(_) => 2 + x.cost + y.cost,
            Test::PowerOf2 | Test::PowerOf2OrZero => 3 + x.cost,
            Test::ShiftedMask => 5 + x.cost,
            _ => 3 + x.cost + y.cost,
        }
    }
}

/// The value in the high bits of a word.
pub fn aligned(number: &Number, sample: &Sample) -> Option<u64> {
    Some(number.value(sample)?.to_u64()? << (64 - number.width(sample)))
}

impl Condition {
    pub fn holds(&self, sample: &Sample) -> bool {
        match self {
            Condition::Test { test, numbers: [x, y], wanted } => {
                let values = aligned(x, sample).zip(aligned(y, sample));
                values.and_then(|(first, second)| test.passes(first, second, 64 - x.width(sample))) == Some(*wanted)
            }
            Condition::All(parts) => parts.iter().all(|part| part.holds(sample)),
            Condition::Any(parts) => parts.iter().any(|part| part.holds(sample)),
        }
    }

    pub fn cost(&self) -> u32 {
        match self {
            Condition::Test { test, numbers: [x, y], .. } => test.cost([x, y]),
            Condition::All(parts) | Condition::Any(parts) => parts.iter().map(Condition::cost).sum(),
        }
    }

    /// The conditions of which it is the disjunction.
    pub fn alternatives(&self) -> Vec<Condition> {
        match self {
            Condition::Any(parts) => parts.iter().flat_map(Condition::alternatives).collect(),
            Condition::All(parts) if parts.len() == 1 => parts[0].alternatives(),
            _ => vec![self.clone()],
        }
    }

    pub fn spelled(&self, space: &Space) -> Spelled {
        let join = |joint, parts: &[Condition]| Spelled::joined(joint, parts.iter().map(|part| part.spelled(space)));
        match self {
            Condition::Test { test, numbers: [x, y], wanted } => {
                test.spelled(x.spelled(space), y.spelled(space), *wanted)
            }
            Condition::All(parts) => join(Predicate::And, parts),
            Condition::Any(parts) => join(Predicate::Or, parts),
        }
    }
}
