//! Everything that a program can do on one input.
//!
//! A value is the set of numbers that a use of it may see, each use by itself. Poison takes over a set that it is in,
//! since whoever gains by it may read it every time. Only `freeze` makes runs diverge.

use super::arithmetic::{Answer, compute};
use super::program::*;
use std::collections::{BTreeMap, BTreeSet};

/// A bit for each member. No value is empty, so the empty set stands for poison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Set(pub u8);

pub const POISON: Set = Set(0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct State {
    pub registers: [Set; REGISTERS],
    pub memory: [Set; CELLS],
    /// A bit for each cell that was stored to.
    pub written: u8,
}

#[derive(Default)]
pub struct Behaviours {
    /// Each result, with the state that it was returned in.
    pub returns: Vec<(Set, State)>,
    /// For each run that never ends, the cells that it stores to.
    pub hangs: Vec<u8>,
}

/// Some run has undefined behaviour.
pub struct Undefined;

type Result<T> = std::result::Result<T, Undefined>;

struct Interpreter<'a> {
    program: &'a Program,
    behaviours: Behaviours,
}

impl Set {
    pub fn of(number: u8) -> Set {
        Set(1 << number)
    }

    pub fn all(bits: u32) -> Set {
        Set(((1u32 << (1 << bits)) - 1) as u8)
    }

    fn members(mut self) -> impl Iterator<Item = u8> {
        std::iter::from_fn(move || {
            let least = self.0.trailing_zeros() as u8;
            self.0 &= self.0.checked_sub(1)?;
            Some(least)
        })
    }

    /// For a use that must be well defined.
    fn only(self) -> Result<u8> {
        if self.0.count_ones() == 1 { Ok(self.0.trailing_zeros() as u8) } else { Err(Undefined) }
    }

    pub fn is_refined_by(self, other: Set) -> bool {
        self == POISON || other != POISON && other.0 & !self.0 == 0
    }

    fn union(self, other: Set) -> Set {
        if self == POISON || other == POISON { POISON } else { Set(self.0 | other.0) }
    }
}

pub fn run(program: &Program, start: State) -> Result<Behaviours> {
    for (register, _) in program.arguments.iter().filter(|(_, defined)| *defined) {
        start.registers[*register].only()?;
    }
    let mut interpreter = Interpreter { program, behaviours: Behaviours::default() };
    let ends = interpreter.block(&program.body, vec![start])?;
    interpreter.block(&[Statement::Return(program.result)], ends)?;
    if program.must_progress && !interpreter.behaviours.hangs.is_empty() {
        Err(Undefined)
    } else {
        Ok(interpreter.behaviours)
    }
}

impl Interpreter<'_> {
    fn read(&self, state: &State, operand: Operand, sort: Sort) -> Set {
        match operand {
            Operand::Register(register) => state.registers[register],
            Operand::Number(number) => Set::of(number),
            Operand::Undef => Set::all(self.program.bits(sort)),
            Operand::Poison => POISON,
        }
    }

    fn test(&self, state: &State, flag: Operand) -> Result<bool> {
        Ok(self.read(state, flag, Sort::Flag).only()? == 1)
    }

    /// The states in which control reaches the end of the block.
    fn block(&mut self, block: &[Statement], mut states: Vec<State>) -> Result<Vec<State>> {
        let mut next = Vec::new();
        for statement in block {
            for state in states.drain(..) {
                self.step(statement, state, &mut next)?;
            }
            next.sort();
            next.dedup();
            std::mem::swap(&mut states, &mut next);
        }
        Ok(states)
    }

    fn step(&mut self, statement: &Statement, mut state: State, next: &mut Vec<State>) -> Result<()> {
        match statement {
            Statement::Assign(Assign { to, op: Op::Freeze, operands, .. }) => {
                let set = self.read(&state, operands[0], sort_of(*to));
                for number in (if set == POISON { Set::all(self.program.bits(sort_of(*to))) } else { set }).members() {
                    state.registers[*to] = Set::of(number);
                    next.push(state);
                }
            }
            Statement::Assign(assign) => {
                state.registers[assign.to] = self.evaluate(assign, &state)?;
                next.push(state);
            }
            Statement::Store { value, pointer } => {
                let cell = self.read(&state, *pointer, Sort::Pointer).only()?;
                state.memory[usize::from(cell)] = self.read(&state, *value, Sort::Integer);
                state.written |= 1 << cell;
                next.push(state);
            }
            Statement::Assume(flag) if self.test(&state, *flag)? => next.push(state),
            Statement::Assume(_) | Statement::Unreachable => return Err(Undefined),
            Statement::If(flag, yes, no) => {
                next.extend(self.block(if self.test(&state, *flag)? { yes } else { no }, vec![state])?)
            }
            Statement::Loop(before, flag, after) => next.extend(self.repeat(before, *flag, after, state)?),
            Statement::Return(value) => {
                let result = self.read(&state, *value, Sort::Integer);
                if self.program.result_is_defined {
                    result.only()?;
                }
                self.behaviours.returns.push((result, state));
            }
        }
        Ok(())
    }

    /// Visits each state that the loop's head can be in. The loop may hang if these form a cycle.
    fn repeat(&mut self, before: &[Statement], flag: Operand, after: &[Statement], start: State) -> Result<Vec<State>> {
        let (mut successors, mut pending, mut exits) = (BTreeMap::new(), vec![start], Vec::new());
        while let Some(head) = pending.pop() {
            if successors.contains_key(&head) {
                continue;
            }
            let mut staying = Vec::new();
            for state in self.block(before, vec![head])? {
                if self.test(&state, flag)? { &mut staying } else { &mut exits }.push(state);
            }
            let again = self.block(after, staying)?;
            pending.extend(&again);
            successors.insert(head, again);
        }
        let mut endless: BTreeSet<_> = successors.keys().collect();
        loop {
            let still: BTreeSet<_> = endless
                .iter()
                .copied()
                .filter(|head| successors[head].iter().any(|next| endless.contains(next)))
                .collect();
            if still.len() == endless.len() {
                self.behaviours.hangs.extend(endless.iter().map(|head| head.written));
                return Ok(exits);
            }
            endless = still;
        }
    }

    fn evaluate(&self, Assign { to, op, flags, operands }: &Assign, state: &State) -> Result<Set> {
        let sorts = op.operand_sorts(sort_of(*to));
        let mut sets = [Set::of(0); 3];
        for (at, sort) in sorts.iter().enumerate() {
            sets[at] = self.read(state, operands[at], *sort);
        }
        let bits = self.program.bits(sorts[0]);
        match op {
            Op::Copy => return Ok(sets[0]),
            Op::Load => return Ok(state.memory[usize::from(sets[0].only()?)]),
            Op::Select => {
                return Ok(sets[0]
                    .members()
                    .map(|flag| sets[2 - usize::from(flag)])
                    .reduce(Set::union)
                    .unwrap_or(POISON));
            }
            _ => {}
        }
        // Poison is worse than every number, so an operation is undefined on it if it is on any.
        let members = |index: usize| if sets[index] == POISON { Set::all(bits) } else { sets[index] }.members();
        let mut result = sets.contains(&POISON).then_some(POISON);
        for x in members(0) {
            for y in members(1) {
                for z in members(2) {
                    let set = match compute(*op, *flags, bits, self.program.bits(sort_of(*to)), [x, y, z]) {
                        Answer::Number(number) => Set::of(number),
                        Answer::Poison => POISON,
                        Answer::Undefined => return Err(Undefined),
                    };
                    result = Some(result.map_or(set, |result| result.union(set)));
                }
            }
        }
        Ok(result.unwrap_or(POISON))
    }
}
