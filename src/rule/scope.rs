//! What each name refers to, what the target takes over from the source, and which values are compared.

use super::Result;
use super::syntax::{Expr, Kind, Operation, Predicate, Rule, Statement, is_value};
use llrefine_ir::parse::ParseError;
use std::collections::BTreeSet;

/// A rule whose names are checked. Its target stands alone: it has copies of the source's statements that it needs.
#[derive(Clone)]
pub struct Scoped {
    pub rule: Rule,
    /// The first mention of each value and constant that the rule does not define.
    pub inputs: Vec<Expr>,
    /// The values that must be refined, besides what `ret` returns.
    pub compared: Vec<String>,
}

pub fn resolve(mut rule: Rule, root_only: bool) -> Result<Scoped> {
    for side in [&rule.definitions, &rule.source, &rule.target] {
        check_order(side)?;
    }
    let defined = |name: &str| rule.source.iter().chain(&rule.definitions).any(|statement| statement.defines(name));
    let mut seen = BTreeSet::new();
    let in_source = rule.source.iter().flat_map(|statement| &statement.operands).filter(|expr| expr.value().is_some());
    let constants = rule.expressions().flat_map(mentions).filter(|expr| expr.value().is_none());
    let is_input = |expr: &&Expr| expr.name().is_some_and(|name| !defined(name) && seen.insert(name.to_string()));
    let inputs: Vec<Expr> = in_source.chain(constants).filter(is_input).cloned().collect();
    check_uses(&rule, &inputs)?;
    let compared = compared(&rule, root_only)?;
    let needed = whole_target(&rule, &compared, &[])?;
    rule.target = whole_target(&rule, &compared, &needed)?;
    Ok(Scoped { rule, inputs, compared })
}

/// The definitions of constants that these statements rest on, in order.
pub fn definitions_behind<'r>(rule: &'r Rule, statements: &'r [Statement]) -> Vec<&'r Statement> {
    let names = |statement: &'r Statement| statement.operands.iter().flat_map(mentions).filter_map(Expr::name);
    let (mut used, mut needed): (BTreeSet<&str>, _) = (statements.iter().flat_map(names).collect(), Vec::new());
    for definition in rule.definitions.iter().rev() {
        if definition.name.as_deref().is_some_and(|name| used.contains(name)) {
            used.extend(names(definition));
            needed.insert(0, definition);
        }
    }
    needed
}

pub fn mentions(expr: &Expr) -> Vec<&Expr> {
    if expr.name().is_some() { vec![expr] } else { expr.args.iter().flat_map(mentions).collect() }
}

fn check_order(side: &[Statement]) -> Result<()> {
    for (at, statement) in side.iter().enumerate() {
        if let Some(name) = statement.name.as_ref().filter(|name| side[..at].iter().any(|s| s.defines(name))) {
            return Err(ParseError::new(statement.span, format!("{name} is defined twice")));
        }
        if statement.operation == Operation::Ret && at + 1 < side.len() {
            return Err(ParseError::new(side[at + 1].span, "nothing may follow `ret`"));
        }
        for operand in &statement.operands {
            let used =
                if statement.name.as_deref().is_none_or(is_value) { operand.values() } else { operand.evaluated() };
            for (expr, name) in used.into_iter().filter_map(|expr| Some((expr, expr.name()?))) {
                if side[at..].iter().any(|later| later.defines(name)) {
                    return Err(ParseError::new(expr.span, format!("{name} is used before it is defined")));
                }
            }
        }
    }
    Ok(())
}

fn check_uses(rule: &Rule, inputs: &[Expr]) -> Result<()> {
    let is_input = |name: &str| inputs.iter().any(|input| input.name() == Some(name));
    let in_source = |name: &str| is_input(name) || rule.source.iter().any(|statement| statement.defines(name));
    let known = |name: &str| in_source(name) || rule.target.iter().any(|statement| statement.defines(name));
    let asked = rule.expressions().flat_map(Expr::evaluated).filter(|expr| expr.analysed().is_some());
    let of_source = rule.clauses.iter().flat_map(Expr::evaluated).chain(asked.map(|expr| &expr.args[0]));
    let unknown = of_source.filter(|expr| expr.value().is_some_and(|name| !in_source(name)));
    let undefined = rule.expressions().flat_map(mentions).filter(|expr| expr.value().is_some_and(|name| !known(name)));
    if let Some(expr) = unknown.chain(undefined).next() {
        return Err(ParseError::new(expr.span, "the source has no such value"));
    }
    if let Some(expr) = rule.expressions().find_map(Expr::analysis_of_computed_value) {
        return Err(ParseError::new(
            expr.span,
            "an analysis is asked about a value by its name, so give this one a name",
        ));
    }
    for definition in rule.definitions.iter().filter(|definition| definition.span.line > rule.arrow.line) {
        let mut used = rule.source.iter().flat_map(|statement| &statement.operands).flat_map(mentions);
        if used.any(|expr| expr.name() == definition.name.as_deref()) {
            return Err(ParseError::new(
                definition.span,
                "the source uses this constant, so the target cannot define it",
            ));
        }
    }
    for statement in rule.statements() {
        if let Some(name) = statement.name.as_ref().filter(|name| is_input(name)) {
            return Err(ParseError::new(statement.span, format!("{name} is an input, so it cannot be defined")));
        }
        let is_instruction = statement.name.as_deref().is_none_or(is_value);
        let constants = statement.operands.iter().filter(|operand| !is_instruction || operand.value().is_none());
        if let Some(value) = constants.flat_map(Expr::values).next() {
            return Err(ParseError::new(value.span, "a constant expression cannot compute with a value"));
        }
    }
    Ok(())
}

/// The root, and each other value that the target redefines, unless `hasOneUse` says that only the source used it.
fn compared(rule: &Rule, root_only: bool) -> Result<Vec<String>> {
    let (Some(last), Some(replacement)) = (rule.source.last(), rule.target.last()) else { return Ok(vec![]) };
    let returns = last.operation == Operation::Ret;
    if returns != (replacement.operation == Operation::Ret) {
        return Err(ParseError::new(if returns { last.span } else { replacement.span }, "the other side has no `ret`"));
    }
    let names = || rule.source.iter().filter_map(|statement| statement.name.as_ref());
    let redefined = |name: &str| rule.target.iter().any(|statement| statement.defines(name));
    let root = names().next_back().filter(|_| !returns);
    if let Some(root) = root.filter(|root| !redefined(root))
        && !names().any(|name| replacement.defines(name))
    {
        return Err(ParseError::new(
            replacement.span,
            format!("the target must define {root}, the source's last value"),
        ));
    }
    let private = |name: &str| {
        let says_so =
            |clause: &Expr| clause.kind == Kind::Condition(Predicate::OneUse) && clause.args[0].name() == Some(name);
        let mut operands = rule.source.iter().flat_map(|statement| &statement.operands);
        rule.clauses.iter().any(says_so) && operands.any(|operand| operand.name() == Some(name))
    };
    Ok(names().filter(|name| Some(*name) == root || !root_only && redefined(name) && !private(name)).cloned().collect())
}

/// The source's calls with effects stay, in their order, and its other statements if they are needed. Calls that are known to
/// be `needed` keep their places too, as they may read memory.
fn whole_target(rule: &Rule, compared: &[String], needed: &[Statement]) -> Result<Vec<Statement>> {
    let mut whole = Vec::new();
    let is_needed_call = |call: &Statement| {
        matches!(call.operation, Operation::Call { .. }) && needed.iter().any(|statement| statement.id == call.id)
    };
    let keep_calls = |whole: &mut Vec<Statement>, before: usize| {
        let calls = rule.source[..before].iter().filter(|s| has_effects(s) || is_needed_call(s));
        let restated = |call: &Statement| {
            rule.target
                .iter()
                .any(|s| s.name == call.name && (s.name.is_some() || matches!(s.operation, Operation::Call { .. })))
        };
        calls.filter(|call| !restated(call)).try_for_each(|call| append(rule, call, whole))
    };
    let (returns, body): (Vec<_>, Vec<_>) = rule.target.iter().partition(|s| s.operation == Operation::Ret);
    let place = |statement: &&Statement| match &statement.name {
        Some(name) => rule.source.iter().position(|s| s.defines(name)),
        None => Some(0),
    };
    for (at, statement) in body.iter().enumerate() {
        // A new value is computed where the next one that it may serve stood.
        keep_calls(&mut whole, body[at..].iter().find_map(place).unwrap_or(rule.source.len()))?;
        append(rule, statement, &mut whole)?;
    }
    keep_calls(&mut whole, rule.source.len())?;
    compared.iter().try_for_each(|name| provide(rule, name, &mut whole))?;
    returns.into_iter().try_for_each(|statement| append(rule, statement, &mut whole))?;
    Ok(whole)
}

fn has_effects(statement: &Statement) -> bool {
    let Operation::Call { attributes, .. } = &statement.operation else { return false };
    !(attributes.contains("willreturn")
        && ["memory(none)", "memory(read)"].iter().any(|only| attributes.contains(only)))
}

fn append(rule: &Rule, statement: &Statement, whole: &mut Vec<Statement>) -> Result<()> {
    if whole.iter().all(|done| done.id != statement.id) {
        statement.operands.iter().filter_map(Expr::value).try_for_each(|name| provide(rule, name, whole))?;
        whole.push(statement.clone());
    }
    Ok(())
}

fn provide(rule: &Rule, name: &str, whole: &mut Vec<Statement>) -> Result<()> {
    let [done, own, inherited] =
        [&*whole, &rule.target, &rule.source].map(|side| side.iter().position(|s| s.defines(name)));
    match (done, own, inherited) {
        (None, Some(late), _) => {
            let message =
                format!("{name} is needed before this line, by a value that the target takes from the source");
            Err(ParseError::new(rule.target[late].span, message))
        }
        (None, None, Some(at)) => append(rule, &rule.source[at], whole),
        _ => Ok(()),
    }
}
