//! Decides refinement with the reference interpreter. The inputs are so few that enough trials meet them all.

use super::print;
use super::program::*;
use llrefine_oracle::{Settings, Side, Tally};

/// The kinds of value that an input may be, each with those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Inputs {
    Numbers,
    PoisonOrUndef,
    AnySet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    Right,
    /// With the plainest kind of input that shows it.
    Wrong(Inputs),
    /// No difference was found, but some runs could not be judged.
    Unclear,
}

/// How many values the arguments and the cells can start with.
pub fn input_count(source: &Program, target: &Program) -> usize {
    let sets = |bits: u32| 1usize << (1 << bits);
    let of_argument = |&(register, is_defined): &(usize, bool)| match register {
        POINTER => GLOBALS.len() + 1,
        _ if is_defined => 1 << source.bits(sort_of(register)),
        _ => sets(source.bits(sort_of(register))),
    };
    let touched = [source.cells(), target.cells()].concat();
    let cells = (0..=FOREIGN).filter(|cell| touched.contains(cell)).map(|_| sets(source.width));
    source.arguments.iter().map(of_argument).chain(cells).product()
}

/// `None` if there is a difference.
fn test(source: &Program, target: &Program, inputs: Inputs, trials: u64) -> Option<Tally> {
    let module = llrefine_ir::parse::parse(&print::module(source, target)).unwrap().module;
    let [source, target] =
        ["src", "tgt"].map(|name| Side { module: &module, function: module.function(name).unwrap() });
    let is_ill_defined = inputs > Inputs::Numbers;
    let settings = Settings {
        trials,
        steps: 2000,
        poison_inputs: is_ill_defined,
        poison_in_memory: is_ill_defined,
        undef_inputs: is_ill_defined,
        partial_undef: inputs == Inputs::AnySet,
        ..Settings::default()
    };
    llrefine_oracle::test(source, target, settings, &|| true).ok()
}

/// A quick guess, which steers the generator.
pub fn seems_to_refine(source: &Program, target: &Program, inputs: Inputs) -> bool {
    test(source, target, inputs, if inputs == Inputs::Numbers { 48 } else { 160 }).is_some()
}

pub fn truth(source: &Program, target: &Program, trials: u64) -> Truth {
    let mut is_clear = true;
    for inputs in [Inputs::Numbers, Inputs::PoisonOrUndef, Inputs::AnySet] {
        let Some(tally) = test(source, target, inputs, trials) else { return Truth::Wrong(inputs) };
        is_clear &= tally.obstacle.is_none();
    }
    if is_clear { Truth::Right } else { Truth::Unclear }
}

/// Whether it ever returns something besides poison, in which case returning only poison does not refine it.
pub fn is_lively(program: &Program) -> bool {
    let dull = Program { body: Vec::new(), result: Operand::Poison, result_is_defined: false, ..program.clone() };
    !seems_to_refine(program, &dull, Inputs::Numbers)
}
