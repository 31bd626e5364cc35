//! Decides refinement by trying every input.

use super::interpret::{POISON, Set, State, run};
use super::program::*;

/// The kinds of value that an input may be, each with those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Inputs {
    Numbers,
    PoisonOrUndef,
    AnySet,
}

/// The values that each register and then each cell starts with.
fn domains(source: &Program, target: &Program, inputs: Inputs) -> Vec<Vec<Set>> {
    let values = |bits: u32, inputs: Inputs| -> Vec<Set> {
        let is_in = |set: &Set| match inputs {
            Inputs::Numbers => set.0.count_ones() == 1,
            Inputs::PoisonOrUndef => set.0.count_ones() == 1 || [POISON, Set::all(bits)].contains(set),
            Inputs::AnySet => true,
        };
        (0..=Set::all(bits).0).map(Set).filter(is_in).collect()
    };
    let register = |register: usize| match source.arguments.iter().find(|argument| argument.0 == register) {
        None => vec![Set::of(0)],
        Some((POINTER, _)) => [GLOBALS[0], GLOBALS[1], FOREIGN].map(Set::of).into(),
        Some((_, defined)) => values(source.bits(sort_of(register)), if *defined { Inputs::Numbers } else { inputs }),
    };
    // A cell that is not named can be reached only through the argument, and then is as good as the foreign one.
    let touched = [source.cells(), target.cells()].concat();
    let cell = |cell: u8| match cell {
        _ if ALLOCAS.contains(&cell) => vec![Set::all(source.width)],
        _ if touched.contains(&cell) => values(source.width, inputs),
        _ => vec![Set::of(0)],
    };
    (0..REGISTERS).map(register).chain((0..CELLS as u8).map(cell)).collect()
}

pub fn input_count(source: &Program, target: &Program) -> usize {
    domains(source, target, Inputs::AnySet).iter().map(Vec::len).product()
}

fn starts(source: &Program, target: &Program, inputs: Inputs) -> impl Iterator<Item = State> {
    let domains = domains(source, target, inputs);
    (0..domains.iter().map(Vec::len).product()).map(move |mut index: usize| {
        let mut pick = |at: usize| {
            let value = domains[at][index % domains[at].len()];
            index /= domains[at].len();
            value
        };
        State {
            registers: std::array::from_fn(&mut pick),
            memory: std::array::from_fn(|at| pick(REGISTERS + at)),
            written: 0,
        }
    })
}

/// A store of the target's own is wrong even if it changes nothing, as the cell may be read-only or shared.
fn stores_within(written: u8, allowed: u8) -> bool {
    (0..=FOREIGN).all(|cell| (written & !allowed) >> cell & 1 == 0)
}

/// The caller sees the result and its own cells.
fn covers((result, state): &(Set, State), (other_result, other): &(Set, State)) -> bool {
    let keeps = |cell: usize| state.memory[cell].is_refined_by(other.memory[cell]);
    result.is_refined_by(*other_result)
        && (0..=FOREIGN.into()).all(keeps)
        && stores_within(other.written, state.written)
}

fn refines_on(source: &Program, target: &Program, start: State) -> bool {
    let Ok(allowed) = run(source, start) else { return true };
    let Ok(shown) = run(target, start) else { return false };
    let is_allowed = |end| allowed.returns.iter().any(|allowed| covers(allowed, end));
    let may_hang = |written: &u8| allowed.hangs.iter().any(|allowed| stores_within(*written, *allowed));
    shown.hangs.iter().all(may_hang) && shown.returns.iter().all(is_allowed)
}

pub fn refines(source: &Program, target: &Program, inputs: Inputs) -> bool {
    starts(source, target, inputs).all(|start| refines_on(source, target, start))
}

/// The plainest kind of input that shows a difference, or `None` if the target refines the source.
pub fn refutation(source: &Program, target: &Program) -> Option<Inputs> {
    [Inputs::Numbers, Inputs::PoisonOrUndef, Inputs::AnySet]
        .into_iter()
        .find(|inputs| !refines(source, target, *inputs))
}

/// Does it ever return something besides poison?
pub fn is_lively(program: &Program) -> bool {
    let is_lively = |start| run(program, start).is_ok_and(|shown| shown.returns.iter().any(|end| end.0 != POISON));
    starts(program, program, Inputs::Numbers).any(is_lively)
}
