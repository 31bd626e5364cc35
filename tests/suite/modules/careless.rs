//! An optimiser that makes the changes of the interprocedural passes, and checks none of their conditions.

use super::program::{
    Action, FUNCTION_ATTRIBUTES, Fate, Passing, Place, Program, RESULT_ATTRIBUTES, Value, index, one_in,
};
use crate::seeds::pick;
use llrefine_num::Rng;

/// Makes one change, and gives its name.
pub fn change(program: &mut Program, rng: &mut Rng) -> &'static str {
    let count = program.functions.len();
    let (at, other) = (1 + index(rng, count - 1), index(rng, count));
    let function = &mut program.functions[at];
    match rng.below(20) {
        0..5 => passing(
            &mut function.parameters[index(rng, 2)],
            rng,
            ["assumed argument", "dead argument", "argument's attribute"],
        ),
        5..8 => passing(&mut function.result, rng, ["assumed result", "dead result", "result's attribute"]),
        8 | 9 => {
            let attribute = *pick(rng, &FUNCTION_ATTRIBUTES);
            for function in &mut program.functions[at..] {
                let is_new = |word: &&str| !function.attributes.contains(word.split('(').next().unwrap_or(word));
                function.attributes += &format!(" {}", Some(attribute).filter(is_new).unwrap_or(""));
            }
            "function's attribute"
        }
        10 if one_in(rng, 2) => {
            function.convention = "fastcc";
            "convention"
        }
        10 => {
            function.merged_into = Some(other).filter(|other| *other < at);
            "merged function"
        }
        11 => {
            program.code_is_assumed = Some(program.code.unwrap_or(other));
            "direct call"
        }
        12..15 if program.constructor.is_some() => evaluate_constructor(program),
        _ => variable(program, rng),
    }
}

fn passing(passing: &mut Passing, rng: &mut Rng, [assumed, dead, annotated]: [&'static str; 3]) -> &'static str {
    match rng.below(8) {
        0..3 => {
            passing.is_assumed = true;
            passing.given = *pick(rng, &[None, Some(Value::Number(passing.usual)), Some(Value::Word("poison"))]);
            passing.is_removed = one_in(rng, 3);
            assumed
        }
        3 | 4 => {
            (passing.given, passing.is_removed) = (Some(Value::Word("poison")), one_in(rng, 2));
            dead
        }
        _ => {
            passing.attributes = *pick(rng, &RESULT_ATTRIBUTES);
            annotated
        }
    }
}

fn evaluate_constructor(program: &mut Program) -> &'static str {
    for (_, action) in program.constructor.take().into_iter().flatten() {
        if let Action::Store(Place::Variable(at, _), Value::Number(stored)) = action {
            program.variables[at].first = Some(stored);
        }
    }
    "evaluated constructor"
}

fn variable(program: &mut Program, rng: &mut Rng) -> &'static str {
    let (at, other) = (index(rng, program.variables.len()), index(rng, program.variables.len()));
    let variable = &mut program.variables[at];
    let (fate, name) = match rng.below(10) {
        _ if variable.is_constant && other < at => (Fate::MergedInto(other), "merged variable"),
        0..4 if variable.is_pair => (Fate::Split, "split variable"),
        0 | 1 => (Fate::Folded(variable.first.map_or(Value::Word("undef"), Value::Number)), "folded initializer"),
        2 | 3 => (Fate::Folded(Value::Number(variable.usual)), "folded store"),
        4 | 5 if !variable.is_pair && !variable.is_constant => (Fate::Flag, "flag"),
        6 | 7 => (Fate::Local, "local"),
        _ => (Fate::Unwritten, "dead store"),
    };
    variable.fate = fate;
    variable.is_constant |= fate == Fate::Unwritten && one_in(rng, 2);
    variable.is_unnamed |= one_in(rng, 4);
    name
}
