//! Tells a legal change that nobody can see from one that changes what a machine does.
//!
//! A machine ignores flags and promises, and gives every shift, division and index some result. Both sides are
//! rewritten to do the same, and verified again. If they now differ, the source's licences are put back one by one
//! until the difference is excused; the last of them is the cause.

use super::hint::describe;
use super::{Input, Trials, slice};
use crate::report::BehaviourChange;
use crate::verify::{Counterexample, Options, Outcome, Side, Verdict};
use llrefine_ir::edit::{Annotation, Gap, What, annotations, insts, remove_annotations, rewrite};
use llrefine_ir::{Attr, Attribute, Function, Inst, Module, Op, Value, local_name, print_inst, print_value};

/// Something that lets a function be poison or undefined where a machine would go on.
#[derive(Clone)]
enum Licence {
    Promise(Annotation),
    Gap(usize, Gap),
    /// That nothing is at address zero.
    Null,
}

/// A function, what it reaches, and the licences of each by the function's index.
struct Program<'a> {
    module: Module,
    name: &'a str,
    licences: Vec<(usize, Licence)>,
}

/// For a pair that is correct. The error says why it could not be told.
pub fn behaviour_change(
    input: &Input,
    [source, target]: [Side; 2],
    options: &Options,
) -> Result<Option<Box<BehaviourChange>>, String> {
    let on_a_machine = Options { undef_inputs: false, poison_inputs: false, tgt_is_asm: true, ..options.clone() };
    let trials = Trials::new(&on_a_machine, options.timeout * 3 / 4, 2);
    let (program, other) = (Program::new(source), Program::new(target));
    if program.licences.is_empty() {
        return Ok(None);
    }
    let machine = other.without(&other.licences);
    let keeping =
        |count: usize| trials.verify(program.side(&program.without(&program.licences[count..])), other.side(&machine));
    let mut shown = keeping(0);
    match shown.verdict {
        Verdict::Correct => return Ok(None),
        Verdict::Incorrect => {}
        _ => return Err(shown.reason),
    }
    let (mut too_few, mut enough) = (0, program.licences.len());
    if keeping(enough).verdict == Verdict::Incorrect {
        return Err("the sides differ on a machine, and no flag or attribute of the source accounts for it".into());
    }
    while too_few + 1 < enough {
        let middle = too_few.midpoint(enough);
        match keeping(middle) {
            outcome @ Outcome { verdict: Verdict::Incorrect, .. } => (too_few, shown) = (middle, outcome),
            Outcome { verdict: Verdict::Correct | Verdict::Bounded, .. } => enough = middle,
            outcome => return Err(outcome.reason),
        }
    }
    let cause = &program.licences[too_few..enough];
    let needed = Trials::new(options, options.timeout / 4, 1).verify(program.side(&program.without(cause)), target);
    let example = shown.counterexample.unwrap_or_default();
    Ok(Some(Box::new(program.explain(input, &cause[0], example, needed.verdict == Verdict::Incorrect))))
}

impl<'a> Program<'a> {
    fn new(side: Side<'a>) -> Program<'a> {
        let (module, name) = (slice(side.module, &[side.function]), &*side.function.name);
        let mut licences = Vec::new();
        for (index, function) in module.functions.iter().enumerate() {
            licences.extend(self::licences(function).into_iter().map(|licence| (index, licence)));
        }
        licences.sort_by_key(|(index, licence)| {
            (matches!(licence, Licence::Null), *module.functions[*index].name != *name)
        });
        Program { module, name, licences }
    }

    fn side<'m>(&self, module: &'m Module) -> Side<'m> {
        Side { module, function: module.function(self.name).expect("a slice holds its root") }
    }

    fn without(&self, licences: &[(usize, Licence)]) -> Module {
        let mut module = self.module.clone();
        for (index, function) in module.functions.iter_mut().enumerate() {
            let (mut promises, mut gaps) = (Vec::new(), std::collections::BTreeMap::new());
            for (_, licence) in licences.iter().filter(|(holder, _)| *holder == index) {
                match licence {
                    Licence::Promise(promise) => promises.push(promise),
                    Licence::Gap(at, gap) => _ = gaps.insert(*at, *gap),
                    Licence::Null => function.attrs.0.push(Attr::Flag(Attribute::NullPointerIsValid)),
                }
            }
            remove_annotations(function, promises);
            *function = rewrite(function, |builder, at, inst| match gaps.get(&at) {
                Some(gap) => gap.close(builder, inst),
                None => builder.push(inst),
            });
        }
        module
    }

    fn explain(
        &self,
        input: &Input,
        (index, licence): &(usize, Licence),
        example: Counterexample,
        miscompile_without: bool,
    ) -> BehaviourChange {
        let function = &self.module.functions[*index];
        let nth = |at: usize| insts(function).nth(at);
        let (inst, flag, cause) = match licence {
            Licence::Promise(one) => {
                let inst = one.inst.and_then(nth);
                let cause = match (&one.what, inst) {
                    (What::Flag(flag, _), Some(inst)) => format!("`{} {flag}` gives poison", inst.op.keyword()),
                    _ => format!("the promise {} is broken", describe(function, one)),
                };
                (inst, Some(one.what.to_string()), cause)
            }
            Licence::Gap(at, gap) => (nth(*at), None, format!("there is {}", gap.describe())),
            Licence::Null => {
                let inst = insts(function).find(|inst| is_at_null(function, inst, &example));
                (inst, None, "there is an access at a null pointer".into())
            }
        };
        let operands = inst.into_iter().flat_map(|inst| &inst.operands).filter_map(|operand| match operand.value {
            Value::Local(_) => value_of(&example, &print_value(function, operand)).map(|value| (operand, value)),
            _ => None,
        });
        let operands = operands.map(|(operand, value)| format!("{} = {value}", print_value(function, operand)));
        BehaviourChange {
            instruction: inst.map(|inst| print_inst(function, inst)),
            location: input.locate(inst.map_or(function.span, |inst| inst.span)),
            operands: operands.collect(),
            conditions: conditions(self.side(&self.module).function, &example),
            flag,
            cause,
            miscompile_without,
            input: Counterexample { scenario: None, ..example },
        }
    }
}

fn licences(function: &Function) -> Vec<Licence> {
    // What an intrinsic's declaration says is its meaning.
    let own =
        annotations(function).into_iter().filter(|one| one.what.is_promise() && !function.name.starts_with("llvm."));
    let gaps = insts(function).enumerate().filter_map(|(at, inst)| Some(Licence::Gap(at, Gap::of(inst)?)));
    let accesses = insts(function).any(|inst| plain_address(inst).is_some());
    let null = (accesses && !function.attrs.has(Attribute::NullPointerIsValid)).then_some(Licence::Null);
    own.map(Licence::Promise).chain(gaps).chain(null).collect()
}

fn plain_address(inst: &Inst) -> Option<&llrefine_ir::Operand> {
    inst.operands.last().filter(|_| matches!(&inst.op, Op::Load(access) | Op::Store(access) if !access.volatile))
}

fn is_at_null(function: &Function, inst: &Inst, example: &Counterexample) -> bool {
    plain_address(inst).map(|address| print_value(function, address)).is_some_and(|address| {
        address == "null" || value_of(example, &address).is_some_and(|value| value.starts_with("null"))
    })
}

/// The last value that the source gave this name.
fn value_of<'e>(example: &'e Counterexample, name: &str) -> Option<&'e str> {
    let mut bindings = example.inputs.iter().chain(&example.source.steps);
    bindings.rfind(|binding| binding.name == name).map(|binding| &*binding.value)
}

/// How the last few of the source's comparisons came out, as in `%2 != @g`.
fn conditions(function: &Function, example: &Counterexample) -> Vec<String> {
    const SIGNS: [[&str; 3]; 6] = [
        ["eq", "==", "!="],
        ["ne", "!=", "=="],
        ["lt", "<", ">="],
        ["le", "<=", ">"],
        ["gt", ">", "<="],
        ["ge", ">=", "<"],
    ];
    let outcomes = insts(function).filter_map(|inst| {
        let Op::ICmp(predicate, _) = inst.op else { return None };
        let value = value_of(example, &local_name(&function.values[inst.result?.0 as usize].name))?;
        let held =
            [("#x1", 1), ("true", 1), ("#x0", 2), ("false", 2)].into_iter().find(|(v, _)| value.starts_with(v))?;
        let (signedness, test) = predicate.keyword().split_at(predicate.keyword().len() - 2);
        let sign = SIGNS.iter().find(|signs| signs[0] == test)?[held.1];
        let [left, right] = [0, 1].map(|at| print_value(function, &inst.operands[at]));
        Some(format!("{left} {sign}{signedness} {right}"))
    });
    let mut all: Vec<_> = outcomes.collect();
    all.split_off(all.len().saturating_sub(3))
}
