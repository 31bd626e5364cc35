//! A program as IR, with what was made of each of its parts.

use super::program::{Action, Fate, Function, Passing, Place, Program, Statement, Value};

const DECLARATIONS: &str = "declare void @show(i8)
declare void @hook()
declare void @lend_variable(ptr)
declare void @lend_function(ptr)
declare void @llvm.assume(i1)
";

pub const CONSTRUCTORS: &str = "@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr null }]\n";

pub fn module(program: &Program) -> String {
    let mut text = DECLARATIONS.to_string();
    let code = program.code.map_or("null".into(), |at| function_name(program, at));
    let mut functions = String::new();
    for (at, function) in program.functions.iter().enumerate() {
        let kept = (0..2).filter(|at| !function.parameters[*at].is_removed);
        let parameters: Vec<_> = kept.map(|at| format!("i8 {} %p{at}", function.parameters[at].attributes)).collect();
        let Function { linkage, convention, attributes, result, .. } = function;
        let mut body = Body::of(program, Some(function), &function.body);
        let returned = body.given(result, function.returned.expect("every function returns a value"));
        let (ty, returned) = match result.is_removed {
            true => ("void".into(), "void".into()),
            false => (format!("{} i8", result.attributes), format!("i8 {returned}")),
        };
        let head = format!("define {linkage} {convention} {ty} @f{at}({}) {attributes}", parameters.join(", "));
        functions += &format!("{head} {{\n{}  ret {returned}\n}}\n", body.text);
    }
    if let Some(body) = &program.constructor {
        functions +=
            &format!("define internal void @start() {{\n{}  ret void\n}}\n", Body::of(program, None, body).text);
        text += CONSTRUCTORS;
    }
    for (at, variable) in program.variables.iter().enumerate() {
        let linkage = if variable.is_internal { "internal" } else { "" };
        let address = if variable.is_unnamed { "unnamed_addr" } else { "" };
        let kind = format!("{linkage} {address} {}", if variable.is_constant { "constant" } else { "global" });
        let byte = variable.first.map_or("i8 undef".into(), |first| format!("i8 {first}"));
        text += &match variable.fate {
            Fate::Flag => format!("@g{at} = {kind} i1 false\n"),
            Fate::Split => format!("@g{at}.0 = {kind} {byte}\n@g{at}.1 = {kind} {byte}\n"),
            _ if variable.is_pair => format!("@g{at} = {kind} [2 x i8] [{byte}, {byte}]\n"),
            _ => format!("@g{at} = {kind} {byte}\n"),
        };
    }
    let data = variable_name(program, 0, 0);
    text + &format!("@code = internal global ptr {code}\n@data = internal global ptr {data}\n") + &functions
}

fn final_function(program: &Program, at: usize) -> usize {
    program.functions[at].merged_into.map_or(at, |other| final_function(program, other))
}

fn function_name(program: &Program, at: usize) -> String {
    format!("@f{}", final_function(program, at))
}

fn variable_name(program: &Program, at: usize, byte: u8) -> String {
    match program.variables[at].fate {
        Fate::MergedInto(other) => variable_name(program, other, byte),
        Fate::Split => format!("@g{at}.{byte}"),
        _ if byte > 0 => format!("getelementptr (i8, ptr @g{at}, i64 {byte})"),
        _ => format!("@g{at}"),
    }
}

struct Body<'a> {
    program: &'a Program,
    function: Option<&'a Function>,
    text: String,
    /// What each statement so far gave.
    results: Vec<String>,
    temporaries: usize,
}

impl<'a> Body<'a> {
    fn of(program: &'a Program, function: Option<&'a Function>, statements: &[Statement]) -> Body<'a> {
        let mut body = Body { program, function, text: "b0:\n".into(), results: Vec::new(), temporaries: 0 };
        for at in (0..program.variables.len()).filter(|at| program.variables[*at].fate == Fate::Local) {
            body.line(&format!("%g{at}.0 = alloca i8\n  %g{at}.1 = alloca i8"));
        }
        let mut block = "b0".to_string();
        for (at, (condition, action)) in statements.iter().enumerate() {
            if let Some(condition) = condition {
                let runs = body.emit(&format!("icmp ne i8 {}, 0", body.value(*condition)));
                body.line(&format!("br i1 {runs}, label %then{at}, label %join{at}\nthen{at}:"));
            }
            let mut result = body.action(*action).unwrap_or("0".into());
            if condition.is_some() {
                body.line(&format!("br label %join{at}\njoin{at}:"));
                result = body.emit(&format!("phi i8 [ {result}, %then{at} ], [ 0, %{block} ]"));
                block = format!("join{at}");
            }
            body.results.push(result);
        }
        body
    }

    fn line(&mut self, line: &str) -> Option<String> {
        self.text += &format!("  {line}\n");
        None
    }

    fn emit(&mut self, instruction: &str) -> String {
        self.temporaries += 1;
        self.line(&format!("%t{} = {instruction}", self.temporaries));
        format!("%t{}", self.temporaries)
    }

    fn value(&self, value: Value) -> String {
        match value {
            Value::Number(number) => number.to_string(),
            Value::Word(word) => word.into(),
            Value::Earlier(at) => self.results[at].clone(),
            Value::Parameter(at) => {
                received(&self.function.expect("it has parameters").parameters[at], format!("%p{at}"))
            }
        }
    }

    fn given(&mut self, passing: &Passing, value: Value) -> String {
        self.value(passing.given.unwrap_or(value))
    }

    fn address(&mut self, place: Place) -> String {
        let name = |at| variable_name(self.program, at, 0);
        match place {
            Place::Variable(at, byte) if self.program.variables[at].fate == Fate::Local => format!("%g{at}.{byte}"),
            Place::Variable(at, byte) => variable_name(self.program, at, byte),
            Place::Either(value, first, second) => {
                let (first, second) = (name(first), name(second));
                let is_odd = self.emit(&format!("trunc i8 {} to i1", self.value(value)));
                self.emit(&format!("select i1 {is_odd}, ptr {first}, ptr {second}"))
            }
            Place::Pointed => self.emit("load ptr, ptr @data"),
        }
    }

    /// Loads, or stores a value.
    fn access(&mut self, place: Place, stored: Option<String>) -> Option<String> {
        let variable = if let Place::Variable(at, _) = place { Some(&self.program.variables[at]) } else { None };
        let (fate, usual, first) = variable.map_or((Fate::Kept, 0, 0), |it| (it.fate, it.usual, it.first.unwrap_or(0)));
        let address = self.address(place);
        match (fate, stored) {
            (Fate::Folded(value), None) => Some(self.value(value)),
            (Fate::Folded(_) | Fate::Unwritten, Some(_)) => None,
            (Fate::Flag, None) => {
                let flag = self.emit(&format!("load i1, ptr {address}"));
                Some(self.emit(&format!("select i1 {flag}, i8 {usual}, i8 {first}")))
            }
            (Fate::Flag, Some(stored)) => {
                let flag = self.emit(&format!("icmp eq i8 {stored}, {usual}"));
                self.line(&format!("store i1 {flag}, ptr {address}"))
            }
            (_, None) => Some(self.emit(&format!("load i8, ptr {address}"))),
            (_, Some(stored)) => self.line(&format!("store i8 {stored}, ptr {address}")),
        }
    }

    fn call(&mut self, callee: usize, arguments: [Value; 2], attributes: &str) -> Option<String> {
        let callee = final_function(self.program, callee);
        let Function { convention, parameters, result, .. } = &self.program.functions[callee];
        let kept = parameters.iter().zip(arguments).filter(|(parameter, _)| !parameter.is_removed);
        let arguments: Vec<_> = kept.map(|(parameter, value)| format!("i8 {}", self.given(parameter, value))).collect();
        let rest = format!("@f{callee}({})", arguments.join(", "));
        let value = match result.is_removed {
            true => self.line(&format!("call {convention} void {rest}")),
            false => Some(self.emit(&format!("call {convention} {attributes} i8 {rest}"))),
        };
        Some(received(result, value.unwrap_or_default()))
    }

    fn action(&mut self, action: Action) -> Option<String> {
        let program = self.program;
        let (variable, function) = (|at| variable_name(program, at, 0), |at| function_name(program, at));
        match (action, program.code_is_assumed) {
            (Action::Compute(op, a, b), _) => Some(self.emit(&format!("{op} i8 {}, {}", self.value(a), self.value(b)))),
            (Action::Freeze(value), _) => Some(self.emit(&format!("freeze i8 {}", self.value(value)))),
            (Action::AssumeEqual(a, b), _) => {
                let holds = self.emit(&format!("icmp eq i8 {}, {}", self.value(a), self.value(b)));
                self.line(&format!("call void @llvm.assume(i1 {holds})"))
            }
            (Action::Load(place), _) => self.access(place, None),
            (Action::Store(place, value), _) => self.access(place, Some(self.value(value))),
            (Action::Call(callee, arguments, attributes), _) => self.call(callee, arguments, attributes),
            (Action::CallPointed(arguments), Some(callee)) => self.call(callee, arguments, ""),
            (Action::CallPointed([a, b]), None) => {
                let callee = self.emit("load ptr, ptr @code");
                Some(self.emit(&format!("call i8 {callee}(i8 {}, i8 {})", self.value(a), self.value(b))))
            }
            (Action::PointAtVariable(at), _) => self.line(&format!("store ptr {}, ptr @data", variable(at))),
            (Action::PointAtFunction(at), _) => self.line(&format!("store ptr {}, ptr @code", function(at))),
            (Action::SameAddress(a, b), _) => {
                let is_same = self.emit(&format!("icmp eq ptr {}, {}", variable(a), variable(b)));
                Some(self.emit(&format!("zext i1 {is_same} to i8")))
            }
            (Action::Show(value), _) => self.line(&format!("call void @show(i8 {})", self.value(value))),
            (Action::Hook, _) => self.line("call void @hook()"),
            (Action::LendVariable(at), _) => self.line(&format!("call void @lend_variable(ptr {})", variable(at))),
            (Action::LendFunction(at), _) => self.line(&format!("call void @lend_function(ptr {})", function(at))),
        }
    }
}

fn received(passing: &Passing, value: String) -> String {
    match passing {
        Passing { is_assumed: true, usual, .. } => usual.to_string(),
        Passing { is_removed: true, .. } => "poison".into(),
        _ => value,
    }
}
