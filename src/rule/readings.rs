//! The places where a rule may mean less than it seems to, or something else. Its result lists each of them.

use super::scope::{Scoped, mentions};
use super::syntax::{Expr, Kind, Operation, Predicate};
use super::typing::Typing;
use llrefine_ir::Type;
use llrefine_ir::span::Span;

type Readings = Vec<(Span, String)>;

pub fn of(scoped: &Scoped, typing: &Typing) -> Vec<String> {
    let rule = &scoped.rule;
    let mut readings = rule.readings.clone();
    rule.clauses.iter().for_each(|clause| empty_tests(clause, true, &mut readings));
    loose_constants(scoped, &mut readings);
    for statement in rule.statements() {
        if let Operation::Shuffle(mask) = &statement.operation
            && let Type::Vector { len, .. } = typing.of(statement.operands[0].id)
            && mask.iter().flatten().any(|index| *index >= 2 * len)
        {
            readings.push((statement.span, "an index that names no lane gives poison".into()));
        }
    }
    readings.into_iter().map(|(span, reading)| format!("on line {}, {reading}", span.line)).collect()
}

/// The tests that a proof can make no use of. `wanted` is false under a negation.
fn empty_tests(expr: &Expr, wanted: bool, readings: &mut Readings) {
    let Kind::Condition(predicate) = expr.kind else { return };
    match predicate {
        Predicate::Not => empty_tests(&expr.args[0], !wanted, readings),
        Predicate::And | Predicate::Or => expr.args.iter().for_each(|part| empty_tests(part, wanted, readings)),
        Predicate::IsConstant => readings.push((expr.span, "`isConstant` says nothing of a value's bits".into())),
        Predicate::OneUse | Predicate::Compare(_) => {}
        _ if !wanted && !expr.values().is_empty() => {
            readings.push((expr.span, "the negated test promises nothing, since an analysis may fail".into()));
        }
        _ => {}
    }
}

/// A constant that only the precondition has is often a slip, as `C1u` is in `C1u<C2`.
fn loose_constants(scoped: &Scoped, readings: &mut Readings) {
    let operands = scoped.rule.statements().flat_map(|statement| &statement.operands);
    let used: Vec<_> = operands.flat_map(mentions).filter_map(Expr::name).collect();
    for input in &scoped.inputs {
        if let Some(name) = input.name().filter(|name| !used.contains(name)) {
            let reading = format!("{name} is in no instruction, so it is any number that meets the precondition");
            readings.push((input.span, reading));
        }
    }
}
