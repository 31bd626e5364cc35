//! Takes a hard typing apart by the values of its constants. Shifts and divisions by known numbers are easy, and a
//! shift amount or a power of two has few values.

use super::read::conjuncts;
use super::scope::Scoped;
use super::syntax::{Expr, Kind, Operation, Predicate, Rule, Statement, is_value};
use super::tally;
use super::typing::Typing;
use crate::verify::{Options, Outcome, Verdict};
use llrefine_clock::Instant;
use llrefine_ir::BinaryOp::{self, *};
use llrefine_ir::Type;
use llrefine_ir::span::Span;
use num_bigint::BigInt;
use std::time::Duration;

/// How long the whole is tried before it is taken apart, and how long a part is.
pub const PATIENCE: [Duration; 2] = [Duration::from_millis(200), Duration::from_millis(25)];
/// A factor or a divisor of at most this many bits is tried at every value.
const NARROW: u32 = 10;

#[derive(Clone)]
pub enum Values {
    Only(BigInt),
    /// As an unsigned number.
    AtLeast(u32),
}

#[derive(Clone)]
pub struct Case<'a> {
    pub constant: &'a str,
    pub values: Values,
}

/// For each constant that is worth it, cases that cover all the values that it may have, were the clause at `dropped`
/// not there. The coarsest division comes first.
pub fn divisions<'a>(scoped: &'a Scoped, typing: &Typing, dropped: Option<Span>) -> Vec<Vec<Case<'a>>> {
    let divide = |input: &'a Expr| {
        let constant = input.name().filter(|name| !is_value(name))?;
        let Type::Int(width) = typing.of(input.id) else { return None };
        let values = values_of(constant, width, &scoped.rule, dropped)?;
        Some(values.into_iter().map(|values| Case { constant, values }).collect())
    };
    let mut all: Vec<_> = scoped.inputs.iter().filter_map(divide).collect();
    all.sort_by_key(Vec::len);
    all
}

fn values_of(constant: &str, width: u32, rule: &Rule, dropped: Option<Span>) -> Option<Vec<Values>> {
    let is_it = |expr: &Expr| expr.name() == Some(constant);
    let is_operand = |ops: &[BinaryOp], first: usize| {
        let is_among =
            |statement: &&Statement| matches!(statement.operation, Operation::Binary(op) if ops.contains(&op));
        rule.statements().filter(is_among).any(|statement| statement.operands[first..].iter().any(is_it))
    };
    let says_power = |clause: &Expr| {
        let is_test = matches!(clause.kind, Kind::Condition(Predicate::PowerOf2 | Predicate::PowerOf2OrZero));
        is_test && is_it(&clause.args[0]) && Some(clause.span) != dropped
    };
    if rule.clauses.iter().any(says_power) {
        Some((0..width).map(|bit| BigInt::from(1) << bit).chain([BigInt::ZERO]).map(Values::Only).collect())
    } else if is_operand(&[Shl, LShr, AShr], 1) {
        let amounts = (0..width).map(|amount| Values::Only(amount.into()));
        Some([Values::AtLeast(width)].into_iter().chain(amounts).collect())
    } else {
        let is_worth_it = width <= NARROW && (is_operand(&[Mul], 0) || is_operand(&[UDiv, SDiv, URem, SRem], 1));
        is_worth_it.then(|| (0..1 << width).map(|number| Values::Only(number.into())).collect())
    }
}

/// If a clause about constants has `||`: the rule with each alternative in the place of the clause, which together
/// admit what the rule does. A clause about a value is left whole, since each reading of undef may meet another part.
pub fn alternatives(scoped: &Scoped, dropped: Option<Span>) -> Vec<Scoped> {
    fn parts(condition: &Expr) -> Vec<&Expr> {
        if condition.kind == Kind::Condition(Predicate::Or) {
            condition.args.iter().flat_map(parts).collect()
        } else {
            vec![condition]
        }
    }
    let is_choice = |clause: &Expr| {
        let is_about_values = clause.evaluated().iter().any(|part| part.value().is_some());
        parts(clause).len() > 1 && !is_about_values && Some(clause.span) != dropped
    };
    let Some(index) = scoped.rule.clauses.iter().position(is_choice) else { return vec![] };
    let with_only = |part: &Expr| {
        let mut scoped = scoped.clone();
        scoped.rule.clauses.remove(index);
        conjuncts(part.clone(), &mut scoped.rule.clauses);
        scoped
    };
    parts(&scoped.rule.clauses[index]).into_iter().map(with_only).collect()
}

type Verify<'v> = &'v dyn Fn(&[Case], &Options) -> Outcome;

pub fn is_timeout(outcome: &Outcome) -> bool {
    outcome.verdict == Verdict::Unknown && outcome.reason.starts_with("Timeout")
}

/// The cases get two thirds of the time, and the whole what they leave.
pub fn decide(divisions: &[Vec<Case>], options: &Options, verify: Verify) -> Outcome {
    let start = Instant::now();
    if !divisions.is_empty() {
        let outcome = divide(&[], divisions, start + options.timeout / 3 * 2, options, verify);
        if !is_timeout(&outcome) {
            return outcome;
        }
    }
    verify(&[], &Options { timeout: options.timeout.saturating_sub(start.elapsed()), ..options.clone() })
}

fn divide<'a>(
    within: &[Case<'a>],
    divisions: &[Vec<Case<'a>>],
    end: Instant,
    options: &Options,
    verify: Verify,
) -> Outcome {
    let left = end.saturating_duration_since(Instant::now());
    if left.is_zero() {
        return Outcome::new(Verdict::Unknown, "Timeout");
    }
    // A part can be harder than the whole, so the whole gets longer where the time allows.
    let patience = if within.is_empty() { PATIENCE[0].max(options.timeout / 100) } else { PATIENCE[1] };
    let timeout = if divisions.is_empty() { left } else { left.min(patience) };
    let outcome = verify(within, &Options { timeout, ..options.clone() });
    let Some((cases, finer)) = divisions.split_first().filter(|_| is_timeout(&outcome)) else { return outcome };
    let mut outcomes = Vec::new();
    for case in cases {
        let outcome = divide(&[within, std::slice::from_ref(case)].concat(), finer, end, options, verify);
        if outcome.verdict != Verdict::Correct {
            return outcome;
        }
        outcomes.push(outcome);
    }
    Outcome { method: "cases on the constants".into(), ..tally::join(outcomes) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rule::typing::Typings;
    use crate::rule::{read, scope};

    /// The verdict on a rule at four bits, from a verifier that needs both constants confined and refutes one pair.
    fn verdict(wrong: (u32, u32), dropped_clause: bool) -> Verdict {
        let text = "Pre: isPowerOf2(C2)\n%a = shl i4 %x, C1\n%r = mul %a, C2\n=>\n%r = 0";
        let scoped = scope::resolve(read::drafts(text)[0].parse().unwrap(), false).unwrap();
        let typings = Typings::of(&scoped.rule, &Default::default()).unwrap();
        let divisions = divisions(&scoped, &typings.get(0), dropped_clause.then_some(scoped.rule.clauses[0].span));
        let has_wrong = |case: &Case| {
            let number = if case.constant == "C1" { wrong.0 } else { wrong.1 };
            match &case.values {
                Values::Only(only) => *only == number.into(),
                Values::AtLeast(least) => number >= *least,
            }
        };
        let verify = |cases: &[Case], _: &Options| match cases.len() {
            2 if cases.iter().all(has_wrong) => Outcome::new(Verdict::Incorrect, ""),
            2 => Outcome::new(Verdict::Correct, ""),
            _ => Outcome::new(Verdict::Unknown, "Timeout"),
        };
        decide(&divisions, &Options::default(), &verify).verdict
    }

    #[test]
    fn the_cases_leave_out_only_what_the_precondition_does() {
        for wrong in (0..16u32).flat_map(|first| (0..16u32).map(move |second| (first, second))) {
            let expected = if wrong.1.count_ones() <= 1 { Verdict::Incorrect } else { Verdict::Correct };
            assert_eq!([verdict(wrong, false), verdict(wrong, true)], [expected, Verdict::Incorrect], "{wrong:?}");
        }
    }
}
