//! Runs a generated function inside harness.ll, with `llrefine run`, the reference interpreter or `lli-22`, and compares what is printed.

use crate::llvm::output_of;
use crate::seeds::pick;
use llrefine::verify::{Options, Side, TraceKind, execute};
use llrefine_ir::Module;
use llrefine_num::{Bits, Rng};

/// The arguments of `@trial`.
pub type Input = [i32; 5];

const STEPS: usize = 6000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Printed {
    Number(u32),
    /// Poison, or more than one value.
    IllDefined,
}

#[derive(Debug)]
pub struct Observed {
    pub printed: Vec<Printed>,
    /// `Exit` is a return. A run that is known never to end counts as `Undefined`.
    end: TraceKind,
    /// A `freeze` may have had a choice, so other runs are possible.
    chose: bool,
}

/// The first inputs are mild, so that few runs are lost to undefined behaviour.
pub fn input(program: &str, index: u64) -> Input {
    const APART: i32 = 24;
    let mut rng = Rng::new(index);
    let mut number = || {
        if index > 2 && rng.below(3) == 0 {
            rng.edgy(32).to_big().to_u32_digits().first().map_or(0, |low| *low as i32)
        } else {
            1 + rng.below(9) as i32
        }
    };
    let (x, y, factor) = (number(), number(), number());
    let n = if index == 0 { 3 } else { *pick(&mut rng, &[0, 1, 2, 3, 4, 5, 6, 7, 8, 11, 19]) };
    let gap = if program.contains("noalias") { APART } else { *pick(&mut rng, &[APART, 0, 1, 2, -1]) };
    [x, y, n, gap, factor]
}

fn with_harness(program: &str) -> String {
    let harness = include_str!("harness.ll");
    let is_supplied = |line: &str| {
        line.starts_with("declare") && ["@sink(", "@bump(", "@pure(", "@read("].iter().any(|name| line.contains(name))
    };
    program.lines().filter(|line| !is_supplied(line)).chain([harness]).collect::<Vec<_>>().join("\n")
}

/// `None` if the text is ill-formed.
pub fn read(text: &str) -> Option<Module> {
    llrefine_ir::parse::parse(text).ok().filter(|parsed| parsed.ill_formed.is_empty()).map(|parsed| parsed.module)
}

pub struct Runner(Module);

impl Runner {
    pub fn new(program: &str) -> Runner {
        let text = with_harness(program) + "declare void @print(i32, i32, i32, i32, i32)\n";
        Runner(read(&text).unwrap_or_else(|| panic!("ill-formed:\n{text}")))
    }

    /// What the reference interpreter prints, if the input has one run and it returns.
    pub fn interpret(&self, input: Input) -> Option<Observed> {
        let side = llrefine_oracle::Side { module: &self.0, function: self.0.function("trial").unwrap() };
        let arguments = input.map(|number| Bits::from_i64(32, number.into()));
        let value =
            |bits: Option<Bits>| bits.map_or(Printed::IllDefined, |it| Printed::Number(it.to_u64().unwrap() as u32));
        let printed = llrefine_oracle::calls_made(side, &arguments, 20 * STEPS as u64).ok()?.into_iter().map(value);
        Some(Observed { printed: printed.collect(), end: TraceKind::Exit, chose: false })
    }

    pub fn run(&self, input: Input) -> Observed {
        let side = Side { module: &self.0, function: self.0.function("trial").unwrap() };
        let run = execute(side, &input.map(|number| number.to_string()), STEPS, &Options::default()).unwrap();
        let calls = run.steps.iter().filter_map(|step| step.text.split_once("call @print(i32 "));
        let value = |text: &str| {
            let digits = text.strip_prefix("#x").and_then(|rest| u32::from_str_radix(rest.get(..8)?, 16).ok());
            digits.map_or(Printed::IllDefined, Printed::Number)
        };
        let is_ill_defined = run.steps.iter().any(|step| step.text.contains("poison") || step.text.contains("undef"));
        let mut instructions = self.0.function("f").unwrap().blocks.iter().flat_map(|block| &block.insts);
        Observed {
            printed: calls.flat_map(|(_, arguments)| arguments.split(", i32 ").map(value)).collect(),
            end: if run.end.text == "never returns" { TraceKind::Undefined } else { run.end.kind },
            chose: is_ill_defined && instructions.any(|inst| inst.op == llrefine_ir::Op::Freeze),
        }
    }
}

impl Observed {
    /// Is this the one run that the input has, and does it return?
    pub fn is_binding(&self) -> bool {
        self.end == TraceKind::Exit && !self.chose
    }

    pub fn allows(&self, printed: &[Printed]) -> bool {
        let agree = |(ours, theirs): (&Printed, &Printed)| *ours == Printed::IllDefined || ours == theirs;
        printed.len() <= self.printed.len() && self.printed.iter().zip(printed).all(agree)
    }

    /// Does this run of a source forbid that of a target?
    pub fn forbids(&self, target: &Observed) -> bool {
        let ends_wrongly = match target.end {
            TraceKind::Stopped => false,
            end => end == TraceKind::Undefined || target.printed.len() != self.printed.len(),
        };
        self.is_binding() && (ends_wrongly || !self.allows(&target.printed))
    }
}

/// All that `lli-22` prints for these inputs, one after another.
pub fn natively(program: &str, inputs: &[Input]) -> Vec<Printed> {
    const PRINT: &str = r#"@format = constant [16 x i8] c"%u %u %u %u %u \00"
declare i32 @printf(ptr, ...)
define void @print(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e) {
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %c, i32 %d, i32 %e)
  ret void
}"#;
    let call = |input: &Input| format!("call void @trial({})\n", input.map(|it| format!("i32 {it}")).join(", "));
    let calls: String = inputs.iter().map(call).collect();
    let module = with_harness(program).replace("target datalayout", ";");
    let output =
        output_of("lli-22", &["-O0"], &format!("{module}{PRINT}\ndefine i32 @main() {{\n{calls}ret i32 0\n}}"));
    output.split_whitespace().map(|number| Printed::Number(number.parse().unwrap())).collect()
}
