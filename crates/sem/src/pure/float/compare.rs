//! The order of floats: `fcmp`, and the minimum and maximum intrinsics.

use super::class::Float;
use super::{Operation, flags};
use crate::pure::Context;
use llrefine_ir::{Flags, FloatPredicate};
use llrefine_term::{Term, Terms};

/// What a minimum or maximum makes of a NaN beside a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NanRule {
    /// `llvm.minimum` gives a NaN.
    Propagate,
    /// `llvm.minimumnum` gives the number.
    Ignore,
    /// `llvm.minnum` gives the number, unless the NaN signals.
    IgnoreQuiet,
}

/// LangRef "fcmp". Each unordered predicate is the negation of an ordered one.
pub fn holds(t: &mut Terms, float: Float, predicate: FloatPredicate, a: Term, b: Term) -> Term {
    use FloatPredicate::*;
    let (relation, negated) = match predicate {
        False | True => (Term::FALSE, false),
        Ord | Uno => (Term::TRUE, false),
        Oeq | Une => (equal(t, float, a, b), false),
        One | Ueq => (equal(t, float, a, b), true),
        Olt | Uge => (less(t, float, a, b), false),
        Oge | Ult => (less(t, float, a, b), true),
        Ogt | Ule => (less(t, float, b, a), false),
        Ole | Ugt => (less(t, float, b, a), true),
    };
    let relation = if negated { t.not(relation) } else { relation };
    let unordered = either_is_nan(t, float, a, b);
    let ordered = t.not(unordered);
    let answer = t.and(ordered, relation);
    if matches!(predicate, True | Uno | Une | Ueq | Uge | Ult | Ule | Ugt) { t.not(answer) } else { answer }
}

fn either_is_nan(t: &mut Terms, float: Float, a: Term, b: Term) -> Term {
    let (left, right) = (float.is_nan(t, a), float.is_nan(t, b));
    t.or(left, right)
}

fn both_zero(t: &mut Terms, float: Float, a: Term, b: Term) -> Term {
    let (left, right) = (float.is_zero(t, a), float.is_zero(t, b));
    t.and(left, right)
}

fn equal(t: &mut Terms, float: Float, a: Term, b: Term) -> Term {
    let (same, zeros) = (t.eq(a, b), both_zero(t, float, a, b));
    t.or(same, zeros)
}

fn less(t: &mut Terms, float: Float, a: Term, b: Term) -> Term {
    let (before, zeros) = (precedes(t, float, a, b), both_zero(t, float, a, b));
    let distinct = t.not(zeros);
    t.and(before, distinct)
}

/// The order of numbers in which -0 comes before +0.
fn precedes(t: &mut Terms, float: Float, a: Term, b: Term) -> Term {
    let (a_negative, b_negative) = (t.sign(a), t.sign(b));
    let (a_size, b_size) = (float.magnitude(t, a), float.magnitude(t, b));
    let (smaller, larger) = (t.ult(a_size, b_size), t.ult(b_size, a_size));
    let (before_negative, before_positive) = (t.and(a_negative, larger), t.or(a_negative, smaller));
    t.ite(b_negative, before_negative, before_positive)
}

/// LangRef "llvm.minnum", "llvm.minimum", "llvm.minimumnum", and their maximum twins.
pub fn min_max(cx: &mut dyn Context, operation: &Operation, max: bool, nans: NanRule) -> Term {
    let (float, a, b) = (operation.float, operation.operands[0], operation.operands[1]);
    let t = cx.terms();
    let a_wins = if max { precedes(t, float, b, a) } else { precedes(t, float, a, b) };
    let (a_is_nan, b_is_nan) = (float.is_nan(t, a), float.is_nan(t, b));
    let a_wins = t.or(a_wins, b_is_nan);
    let winner = t.ite(a_wins, a, b);
    let number = t.ite(a_is_nan, b, winner);
    let (number, gives_nan) = match nans {
        NanRule::Propagate => (number, t.or(a_is_nan, b_is_nan)),
        NanRule::Ignore => (number, Term::FALSE),
        NanRule::IgnoreQuiet => (unordered_zeros(cx, operation, number), operation.signals(cx)),
    };
    let t = cx.terms();
    let nan = float.nan(t);
    t.ite(gives_nan, nan, number)
}

/// LangRef "llvm.minnum" orders the two zeros, while "llvm.minimumnum" says that `llvm.minnum` may give either. The
/// second is what the C library and older releases do.
fn unordered_zeros(cx: &mut dyn Context, operation: &Operation, ordered: Term) -> Term {
    let (float, a, b) = (operation.float, operation.operands[0], operation.operands[1]);
    let t = cx.terms();
    let (zeros, differ) = (both_zero(t, float, a, b), t.ne(a, b));
    let opposite_zeros = t.and(zeros, differ);
    if opposite_zeros == Term::FALSE || operation.flags.has(Flags::NSZ) {
        return ordered;
    }
    cx.assume("minnum and maxnum of -0 and +0 may give either");
    flags::either_zero(cx, float, opposite_zeros, ordered)
}
