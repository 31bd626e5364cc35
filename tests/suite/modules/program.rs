//! Small modules with internal state. Every value is a byte, and every function takes two and gives one.
//!
//! Each argument, result and variable has a usual value, so that what a careless optimiser assumes is often true.

use crate::seeds::pick;
use llrefine_num::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum Value {
    Number(u8),
    /// `poison` or `undef`.
    Word(&'static str),
    Parameter(usize),
    /// What the statement at this position gave.
    Earlier(usize),
}

#[derive(Clone, Copy)]
pub enum Place {
    /// A variable, and which of its bytes.
    Variable(usize, u8),
    /// One of two variables, as a value is odd or even.
    Either(Value, usize, usize),
    /// Where `@data` points.
    Pointed,
}

#[derive(Clone, Copy)]
pub enum Action {
    Compute(&'static str, Value, Value),
    Freeze(Value),
    AssumeEqual(Value, Value),
    Load(Place),
    Store(Place, Value),
    /// With attributes for the result.
    Call(usize, [Value; 2], &'static str),
    /// Calls what `@code` points to.
    CallPointed([Value; 2]),
    PointAtVariable(usize),
    PointAtFunction(usize),
    SameAddress(usize, usize),
    /// These call the client.
    Show(Value),
    Hook,
    LendVariable(usize),
    LendFunction(usize),
}

/// An action, which with a condition runs only if that is not zero, and otherwise gives zero.
pub type Statement = (Option<Value>, Action);

/// What the target makes of an argument or a result.
#[derive(Clone, Copy, Default)]
pub struct Passing {
    pub usual: u8,
    pub attributes: &'static str,
    /// Whoever receives it takes the usual value in its place.
    pub is_assumed: bool,
    /// Whoever gives it gives this in its place.
    pub given: Option<Value>,
    pub is_removed: bool,
}

#[derive(Clone, Default)]
pub struct Function {
    pub linkage: &'static str,
    pub convention: &'static str,
    pub attributes: String,
    pub parameters: [Passing; 2],
    pub result: Passing,
    pub body: Vec<Statement>,
    pub returned: Option<Value>,
    /// Its uses go to this function.
    pub merged_into: Option<usize>,
}

/// What the target makes of a variable.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Fate {
    #[default]
    Kept,
    /// Its loads give this, and its stores go.
    Folded(Value),
    /// Its stores go.
    Unwritten,
    /// One bit says whether it holds its usual value, or else its first.
    Flag,
    Split,
    Local,
    MergedInto(usize),
}

#[derive(Clone, Default)]
pub struct Variable {
    pub is_internal: bool,
    pub is_constant: bool,
    pub is_unnamed: bool,
    /// It has two bytes, which start alike.
    pub is_pair: bool,
    /// `None` is undef.
    pub first: Option<u8>,
    pub usual: u8,
    pub fate: Fate,
}

#[derive(Clone, Default)]
pub struct Program {
    pub variables: Vec<Variable>,
    /// The first is always exported.
    pub functions: Vec<Function>,
    /// What `@code` starts as, if not null.
    pub code: Option<usize>,
    /// Calls through `@code` go straight to this function.
    pub code_is_assumed: Option<usize>,
    pub constructor: Option<Vec<Statement>>,
}

pub const RESULT_ATTRIBUTES: [&str; 5] =
    ["noundef", "range(i8 0, 2)", "range(i8 0, 4)", "range(i8 1, 0)", "noundef range(i8 0, 8)"];
pub const FUNCTION_ATTRIBUTES: [&str; 11] = [
    "norecurse",
    "nounwind",
    "nosync",
    "nofree",
    "willreturn",
    "mustprogress",
    "memory(none)",
    "memory(read)",
    "memory(write)",
    "memory(readwrite, argmem: none, inaccessiblemem: none)",
    "memory(none) nounwind willreturn",
];

pub fn one_in(rng: &mut Rng, count: u64) -> bool {
    rng.below(count) == 0
}

pub fn index(rng: &mut Rng, count: usize) -> usize {
    rng.below(count as u64) as usize
}

fn small(rng: &mut Rng) -> u8 {
    rng.below(4) as u8
}

fn rarely(rng: &mut Rng, words: &[&'static str]) -> &'static str {
    if one_in(rng, 7) { pick::<&str>(rng, words) } else { "" }
}

impl Program {
    pub fn random(rng: &mut Rng) -> Program {
        let variable = |rng: &mut Rng| Variable {
            is_internal: !one_in(rng, 8),
            is_constant: one_in(rng, 6),
            is_unnamed: one_in(rng, 4),
            is_pair: one_in(rng, 5),
            first: (!one_in(rng, 8)).then(|| small(rng) / 2),
            usual: small(rng),
            fate: Fate::Kept,
        };
        let passing = |rng: &mut Rng| Passing {
            usual: small(rng),
            attributes: rarely(rng, &RESULT_ATTRIBUTES),
            ..Passing::default()
        };
        let mut program =
            Program { variables: (0..=rng.below(3)).map(|_| variable(rng)).collect(), ..Program::default() };
        for at in 0..2 + rng.below(3) {
            let others = ["internal", "internal", "internal", "internal", "", "", "weak_odr"];
            let linkage = if at == 0 { "" } else { *pick(rng, &others) };
            let attributes = rarely(rng, &["norecurse", "norecurse", "willreturn", "mustprogress", "nounwind"]).into();
            let (parameters, result) = ([passing(rng), passing(rng)], passing(rng));
            program.functions.push(Function { linkage, attributes, parameters, result, ..Function::default() });
        }
        program.code = one_in(rng, 6).then(|| index(rng, program.functions.len()));
        for at in 0..program.functions.len() {
            let body = program.body(rng, Some(at));
            let usual = Value::Number(program.functions[at].result.usual);
            let returned = if one_in(rng, 3) { usual } else { Writer::new(&program, rng, Some(at), &body).value() };
            (program.functions[at].body, program.functions[at].returned) = (body, Some(returned));
        }
        program.constructor = one_in(rng, 8).then(|| program.body(rng, None));
        program
    }

    fn body(&self, rng: &mut Rng, function: Option<usize>) -> Vec<Statement> {
        let mut body = Vec::new();
        for _ in 0..rng.below(5) {
            let statement = Writer::new(self, rng, function, &body).statement();
            body.push(statement);
        }
        // So that most functions are called.
        if let Some(next) = function.map(|at| at + 1).filter(|next| *next < self.functions.len()) {
            let call = Writer::new(self, rng, function, &body).call(next);
            body.push((None, call));
            let after = Writer::new(self, rng, function, &body).statement();
            body.extend(one_in(rng, 2).then_some(after));
        }
        body
    }
}

/// Writes the next statement of a function, or of the constructor.
struct Writer<'a> {
    program: &'a Program,
    rng: &'a mut Rng,
    function: Option<usize>,
    values: Vec<Value>,
}

impl<'a> Writer<'a> {
    fn new(program: &'a Program, rng: &'a mut Rng, function: Option<usize>, body: &[Statement]) -> Writer<'a> {
        use Action::{Call, CallPointed, Compute, Freeze, Load, SameAddress};
        let gives = |at: &usize| {
            matches!(body[*at].1, Compute(..) | Freeze(_) | Load(_) | Call(..) | CallPointed(_) | SameAddress(..))
        };
        let parameters = (0..2).filter(|_| function.is_some()).map(Value::Parameter);
        let values = parameters.chain((0..body.len()).filter(gives).map(Value::Earlier)).collect();
        Writer { program, rng, function, values }
    }

    fn value(&mut self) -> Value {
        match (self.rng.below(32), self.values.last()) {
            (0, _) => Value::Word(pick::<&str>(self.rng, &["poison", "undef"])),
            (1..5, _) | (_, None) => Value::Number(small(self.rng)),
            (5..18, Some(last)) => *last,
            _ => *pick(self.rng, &self.values),
        }
    }

    fn mostly(&mut self, usual: u8) -> Value {
        if one_in(self.rng, 3) { self.value() } else { Value::Number(usual) }
    }

    fn variable(&mut self) -> usize {
        index(self.rng, self.program.variables.len())
    }

    fn place(&mut self, variable: usize) -> Place {
        match self.rng.below(16) {
            0 => Place::Pointed,
            1 => Place::Either(self.value(), variable, self.variable()),
            _ => Place::Variable(variable, u8::from(self.program.variables[variable].is_pair && one_in(self.rng, 2))),
        }
    }

    fn call(&mut self, callee: usize) -> Action {
        let arguments = self.program.functions[callee].parameters.map(|parameter| self.mostly(parameter.usual));
        Action::Call(callee, arguments, rarely(self.rng, &RESULT_ATTRIBUTES))
    }

    fn statement(&mut self) -> Statement {
        let (variable, function) = (self.variable(), index(self.rng, self.program.functions.len()));
        let Variable { usual, is_constant, .. } = self.program.variables[variable];
        let action = match self.rng.below(40) {
            0..7 => Action::Compute(
                pick::<&str>(self.rng, &["add", "add nuw", "and", "and", "lshr", "udiv"]),
                self.value(),
                self.mostly(1),
            ),
            7 | 8 => Action::Freeze(if one_in(self.rng, 2) { Value::Word("poison") } else { self.value() }),
            9 => Action::AssumeEqual(self.value(), self.value()),
            10..18 if !is_constant => Action::Store(self.place(variable), self.mostly(usual)),
            10..25 => Action::Load(self.place(variable)),
            25..29 if self.function.is_some_and(|own| function <= own) => {
                // The recursion ends, unless the first argument is passed on.
                let Action::Call(_, [_, second], attributes) = self.call(function) else { unreachable!() };
                let first = if one_in(self.rng, 6) { Value::Parameter(0) } else { Value::Number(0) };
                return (Some(Value::Parameter(0)), Action::Call(function, [first, second], attributes));
            }
            25..29 => self.call(function),
            29 => Action::CallPointed([Value::Number(0), self.value()]),
            30 => Action::PointAtFunction(function),
            31 => Action::PointAtVariable(variable),
            32 => Action::SameAddress(variable, self.variable()),
            33 => Action::LendVariable(variable),
            34 => Action::LendFunction(function),
            35..38 => Action::Hook,
            _ => Action::Show(self.value()),
        };
        (one_in(self.rng, 6).then(|| self.value()), action)
    }
}
