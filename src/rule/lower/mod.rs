//! Writes one typing of a rule as a pair of ordinary functions, and has the IR parser read them.
//!
//! Symbolic constants, and the answers of analyses, are `noundef` arguments. The precondition is `llvm.assume` in the
//! source. Each function returns the values that are compared, together. Every name that the user did not write
//! starts with `$`.

mod constant;
mod instruction;
mod precondition;

use super::Result;
use super::cases::Case;
use super::scope::Scoped;
use super::syntax::{Expr, Operation, Statement, is_value};
use super::typing::{Typing, struct_of};
use llrefine_ir::parse::{self, ParseError, intrinsic};
use llrefine_ir::span::Span;
use llrefine_ir::{FunctionType, Module, Type};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

pub use precondition::analysed_values;

/// The source's function and the target's.
pub const FUNCTIONS: [&str; 2] = ["$source", "$target"];

/// What an argument of the two functions stands for.
pub enum Parameter {
    /// A value, a constant or an analysis's answer, as the user wrote it.
    Shown(String),
    /// Whether this value is poison; see `precondition`.
    Guard(String),
}

pub struct Lowered {
    /// Its spans are those of the rule.
    pub module: Module,
    pub parameters: Vec<Parameter>,
}

/// An operand in the text. It prints with its type.
#[derive(Clone)]
struct Value {
    ty: Type,
    text: String,
}

struct Writer<'a> {
    scoped: &'a Scoped,
    typing: &'a Typing<'a>,
    lines: Vec<(String, Span)>,
    declarations: BTreeSet<String>,
    /// What the lines that are now written come from.
    span: Span,
    /// What instructions see of each name.
    seen: BTreeMap<String, Value>,
    /// For a guarded value: its guard, and what it is when that is false.
    guards: BTreeMap<String, (Value, Option<Value>)>,
    /// In a precondition, division is total, and these say that no divisor was zero.
    divisors: Option<Vec<Value>>,
}

/// `guarded` are the values that may be poison although the precondition speaks of them.
/// `cases` confine some of the constants.
pub fn lower(scoped: &Scoped, typing: &Typing, guarded: &[&str], cases: &[Case]) -> Result<Lowered> {
    let mut writer = Writer {
        scoped,
        typing,
        lines: vec![],
        declarations: BTreeSet::new(),
        span: Span::default(),
        seen: BTreeMap::new(),
        guards: BTreeMap::new(),
        divisors: None,
    };
    let parameters = writer.parameters(guarded);
    writer.function(true, &parameters, cases);
    writer.function(false, &parameters, cases);
    let lines = writer.lines.iter().map(|(line, _)| line).chain(&writer.declarations);
    let text: String = lines.flat_map(|line| [line, "\n"]).collect();
    let origin =
        |span: Span| writer.lines.get((span.line as usize).wrapping_sub(1)).map_or(Span::default(), |line| line.1);
    let in_rule = |error: ParseError| ParseError::new(origin(error.span), as_written(&error.message));
    let mut parsed = parse::parse(&text).map_err(in_rule)?;
    if let Some((_, error)) = parsed.ill_formed.drain(..).next() {
        return Err(in_rule(error));
    }
    for function in &mut parsed.module.functions {
        function.span = Span::default();
        function.blocks.iter_mut().flat_map(|block| &mut block.insts).for_each(|inst| inst.span = origin(inst.span));
    }
    Ok(Lowered { module: parsed.module, parameters: parameters.into_iter().map(|(parameter, _)| parameter).collect() })
}

/// Is this, with or without its `%`, the name of a value that only the lowering needs?
pub fn is_helper(name: &str) -> bool {
    name.trim_start_matches('%').starts_with("$.")
}

/// Gives constants and numbered values in `text` the names that they have in the rule.
pub fn as_written(text: &str) -> String {
    text.replace("%$C", "C").replace("%$_", "%")
}

fn local(name: &str) -> String {
    match name.strip_prefix('%') {
        Some(number) if number.starts_with(|c: char| c.is_ascii_digit()) => format!("%$_{number}"),
        Some(_) => name.into(),
        None => format!("%${name}"),
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {}", self.ty, self.text)
    }
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Writer<'_> {
    fn parameters(&self, guarded: &[&str]) -> Vec<(Parameter, Value)> {
        let mut all = Vec::new();
        for (input, name) in self.scoped.inputs.iter().filter_map(|input| Some((input, input.name()?))) {
            all.push((Parameter::Shown(name.into()), Value { ty: self.typing.of(input.id), text: local(name) }));
        }
        let helper = |ty, index: usize| Value { ty, text: format!("%$.in{index}") };
        for (question, expr) in precondition::questions(&self.scoped.rule) {
            all.push((Parameter::Shown(question), helper(self.typing.of(expr.args[0].id), all.len())));
        }
        for name in guarded {
            all.push((Parameter::Guard(name.to_string()), helper(Type::Int(1), all.len())));
        }
        all
    }

    fn function(&mut self, is_source: bool, parameters: &[(Parameter, Value)], cases: &[Case]) {
        let rule = &self.scoped.rule;
        let header = self.lines.len();
        self.span = Span::default();
        self.line(String::new());
        self.seen.clear();
        let mut declared = Vec::new();
        for (parameter, value) in parameters {
            let is_free = matches!(parameter, Parameter::Shown(name) if is_value(name));
            declared.push(format!("{} {}{}", value.ty, if is_free { "" } else { "noundef " }, value.text));
            if let Parameter::Guard(name) = parameter {
                self.guards.insert(name.clone(), (value.clone(), None));
            }
        }
        for (parameter, value) in parameters {
            if let Parameter::Shown(name) = parameter {
                self.bind(name, value.clone());
            }
        }
        cases.iter().for_each(|case| self.confine(case, is_source));
        self.divisors = is_source.then(Vec::new);
        let definitions = match is_source {
            true => rule.definitions.iter().collect(),
            false => super::scope::definitions_behind(rule, &rule.target),
        };
        definitions.into_iter().for_each(|definition| _ = self.statement(definition));
        self.divisors = None;
        let mut assumptions = if is_source { precondition::assumptions(rule) } else { vec![] };
        let mut results = Vec::new();
        let side = if is_source { &rule.source } else { &rule.target };
        for statement in side {
            self.assume_what_is_ready(&mut assumptions);
            let result = self.statement(statement);
            results.extend(result.filter(|_| statement.operation == Operation::Ret));
        }
        self.assume_what_is_ready(&mut assumptions);
        results.extend(self.scoped.compared.iter().map(|name| self.seen[name].clone()));
        self.span = side.last().map_or(Span::default(), |statement| statement.span);
        let ty = self.ret(results);
        let name = FUNCTIONS[usize::from(!is_source)];
        self.lines[header].0 = format!("define {ty} @{name}({}) {{", list(declared));
    }

    fn statement(&mut self, statement: &Statement) -> Option<Value> {
        let operands: Vec<_> = statement.operands.iter().map(|operand| self.operand(operand)).collect();
        self.span = statement.span;
        let result = self.instruction(statement, &operands);
        if let (Some(name), Some(result)) = (&statement.name, &result) {
            // What the target computes anew is what it is: no analysis was asked about it.
            if !self.scoped.rule.source.iter().any(|original| original.id == statement.id) {
                self.guards.remove(name);
            }
            self.bind(name, result.clone());
        }
        result
    }

    fn operand(&mut self, operand: &Expr) -> Value {
        self.span = operand.span;
        operand.value().map(|name| self.seen[name].clone()).unwrap_or_else(|| self.number(operand))
    }

    fn bind(&mut self, name: &str, mut value: Value) {
        if let Some((guard, plain)) = self.guards.get_mut(name) {
            *plain = Some(value.clone());
            let (guard, poison) = (guard.clone(), Value { ty: value.ty.clone(), text: "poison".into() });
            value = self.select(&guard, &poison, &value);
        }
        self.seen.insert(name.into(), value);
    }

    /// Ends the function, and gives its return type.
    fn ret(&mut self, results: Vec<Value>) -> Type {
        let result = match &results[..] {
            [] => Value { ty: Type::Void, text: String::new() },
            [only] => only.clone(),
            _ => {
                let ty = struct_of(results.iter().map(|result| result.ty.clone()).collect());
                let insert =
                    |all: Value, (index, one)| self.emit(all.ty.clone(), format!("insertvalue {all}, {one}, {index}"));
                results.iter().enumerate().fold(Value { ty, text: "poison".into() }, insert)
            }
        };
        self.line(format!("ret {result} }}"));
        result.ty
    }

    fn line(&mut self, text: String) {
        self.lines.push((text, self.span));
    }

    /// Writes an instruction whose result the user has no name for.
    fn emit(&mut self, ty: Type, instruction: String) -> Value {
        let text = format!("%$.{}", self.lines.len());
        self.line(if ty == Type::Void { instruction } else { format!("{text} = {instruction}") });
        Value { ty, text }
    }

    fn select(&mut self, condition: &Value, yes: &Value, no: &Value) -> Value {
        self.emit(yes.ty.clone(), format!("select {condition}, {yes}, {no}"))
    }

    /// The text of a call, from its return type on.
    fn callee(&mut self, name: &str, ret: &Type, args: &[Value]) -> String {
        let params: Vec<_> = args.iter().map(|arg| arg.ty.clone()).collect();
        let signature = FunctionType { ret: ret.clone(), params, variadic: false };
        let full = name.strip_prefix("llvm.").and_then(|base| intrinsic::full_name(base, &signature));
        let name = full.as_deref().unwrap_or(name);
        self.declarations.insert(format!("declare {ret} @\"{name}\"({})", list(&signature.params)));
        format!("{ret} @\"{name}\"({})", list(args))
    }

    fn intrinsic(&mut self, name: &str, ret: Type, args: &[Value]) -> Value {
        let call = self.callee(&format!("llvm.{name}"), &ret, args);
        self.emit(ret, format!("call {call}"))
    }
}
