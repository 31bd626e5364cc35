//! Random programs, and pairs in which the target is a few edits from the source.

use super::judge::{self, Inputs};
use super::program::*;
use llrefine_num::Rng;

/// With more inputs than this, the interpreter would miss too many.
const MAX_INPUTS: usize = 2048;

const BINARY: [&str; 18] = [
    "add", "add", "sub", "sub", "mul", "shl", "lshr", "ashr", "and", "and", "or", "or", "xor", "xor", "udiv", "sdiv",
    "urem", "srem",
];
const INTRINSICS: [&str; 17] = [
    "umin",
    "umax",
    "smin",
    "smax",
    "uadd.sat",
    "usub.sat",
    "sadd.sat",
    "ssub.sat",
    "ushl.sat",
    "sshl.sat",
    "abs",
    "ctpop",
    "ctlz",
    "cttz",
    "bitreverse",
    "fshl",
    "fshr",
];
const PREDICATES: [&str; 10] = ["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    Straight,
    Branches,
    Memory,
    Loops,
    LoopsAndMemory,
}

pub struct Generator {
    rng: Rng,
    shape: Shape,
    width: u32,
    /// The registers that hold something of interest, the latest last.
    live: Vec<usize>,
    cells: Vec<u8>,
}

/// Most pairs are alike on plain numbers, so that poison, undef and freeze decide them.
pub fn pair(seed: u64) -> (Shape, Program, Program) {
    use Shape::*;
    let mut g = Generator { rng: Rng::new(seed), shape: Straight, width: 1, live: vec![], cells: vec![] };
    g.shape =
        g.pick(&[Straight, Straight, Straight, Straight, Branches, Branches, Memory, Memory, Loops, LoopsAndMemory]);
    // The inputs on which the target is to be right, and those on which it is not.
    let wanted = match g.below(20) {
        0..2 => (None, None),
        2..4 => (None, Some(Inputs::Numbers)),
        4..9 => (Some(Inputs::Numbers), Some(Inputs::PoisonOrUndef)),
        9 if g.shape == Straight => (Some(Inputs::PoisonOrUndef), Some(Inputs::AnySet)),
        _ => (Some(Inputs::Numbers), None),
    };
    loop {
        let source = g.program();
        if judge::input_count(&source, &source) > MAX_INPUTS || !judge::is_lively(&source) {
            continue;
        }
        for _ in 0..12 {
            let mut target = source.clone();
            (0..=g.pick(&[0, 0, 1, 1, 2, 3])).for_each(|_| g.edit(&mut target));
            let (source, target) = if g.one_in(3) { (&target, &source) } else { (&source, &target) };
            let holds = |inputs| judge::seems_to_refine(source, target, inputs);
            let is_wanted = || wanted.0.is_none_or(holds) && !wanted.1.is_some_and(holds);
            if source != target && judge::input_count(source, target) <= MAX_INPUTS && is_wanted() {
                return (g.shape, source.clone(), target.clone());
            }
        }
    }
}

impl Generator {
    pub fn below(&mut self, bound: usize) -> usize {
        self.rng.below(bound as u64) as usize
    }

    pub fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    fn program(&mut self) -> Program {
        let has_memory = matches!(self.shape, Shape::Memory | Shape::LoopsAndMemory);
        self.width = if has_memory { self.pick(&[1, 2, 2]) } else { self.pick(&[1, 2, 2, 2, 3, 3]) };
        self.cells = [GLOBALS, ALLOCAS].concat().into_iter().filter(|_| has_memory && self.one_in(2)).collect();
        if has_memory && self.cells.is_empty() {
            self.cells.push(GLOBALS[0]);
        }
        self.live = vec![INTEGERS[0]];
        for register in [INTEGERS[1], FLAGS[0]].into_iter().chain(has_memory.then_some(POINTER)) {
            if self.one_in(2) {
                self.live.push(register);
            }
        }
        let arguments = self.live.clone().into_iter().map(|register| (register, self.one_in(3))).collect();
        let mut body = self.block(3, 0);
        if self.shape != Shape::Straight {
            body.extend(self.control(0));
            body.extend(self.block(2, 1));
        } else {
            body.extend(self.block(3, 0));
        }
        let result = self
            .live
            .iter()
            .rfind(|register| sort_of(**register) == Sort::Integer)
            .map_or(Operand::Undef, |at| Operand::Register(*at));
        Program {
            width: self.width,
            arguments,
            body,
            result,
            result_is_defined: self.one_in(12),
            must_progress: self.one_in(6),
        }
    }

    fn block(&mut self, most: usize, depth: usize) -> Vec<Statement> {
        let mut block = Vec::new();
        for _ in 0..self.below(most + 1) {
            if self.shape != Shape::Straight && depth < 2 && self.one_in(10) {
                block.extend(self.control(depth));
            } else {
                block.push(self.statement());
            }
        }
        block
    }

    /// A branch or a loop, with what prepares its condition.
    fn control(&mut self, depth: usize) -> Vec<Statement> {
        if self.shape == Shape::Memory && self.one_in(2) {
            return self.block(4, 2);
        }
        let flag = self.pick(&FLAGS);
        let is_loop = matches!(self.shape, Shape::Loops | Shape::LoopsAndMemory) && (depth == 0 || self.one_in(3));
        let mut test = if self.one_in(4) { vec![] } else { vec![self.assign(flag)] };
        if self.one_in(4) {
            test.push(assign(flag, Op::Freeze, &[Operand::Register(flag)]));
        }
        let (mut first, mut second) = (self.block(2, depth + 1), self.block(2, depth + 1));
        if !is_loop {
            match self.below(12) {
                0 => first.push(Statement::Unreachable),
                1 | 2 => first.push(Statement::Return(self.operand(Sort::Integer))),
                _ => {}
            }
            return [test, vec![Statement::If(Operand::Register(flag), first, second)]].concat();
        }
        if !self.one_in(4) {
            let counter = self.pick(&INTEGERS);
            let step = assign(
                counter,
                Op::Binary(self.pick(&["add", "add", "sub", "lshr"])),
                &[Operand::Register(counter), Operand::Number(1)],
            );
            if self.one_in(2) { &mut first } else { &mut second }.push(self.with_flags(step));
            let compare = Op::Compare(self.pick(&PREDICATES));
            test = vec![assign(flag, compare, &[Operand::Register(counter), self.operand(Sort::Integer)])];
        }
        vec![Statement::Loop([first, test].concat(), Operand::Register(flag), second)]
    }

    pub fn statement(&mut self) -> Statement {
        let has_memory = !self.cells.is_empty();
        let register = match self.below(20) {
            0..6 if has_memory => {
                return Statement::Store { value: self.operand(Sort::Integer), pointer: self.operand(Sort::Pointer) };
            }
            6 if has_memory => POINTER,
            7 if self.one_in(2) => return Statement::Assume(self.operand(Sort::Flag)),
            8..12 => self.pick(&FLAGS),
            _ => self.pick(&INTEGERS),
        };
        self.assign(register)
    }

    pub fn op(&mut self, sort: Sort) -> Op {
        match (sort, self.below(20)) {
            (Sort::Pointer, _) | (_, 0..3) => Op::Select,
            (_, 3..6) => Op::Freeze,
            (Sort::Flag, 6) if self.width > 1 => Op::Cast("trunc"),
            (Sort::Flag, 7..10) => Op::Binary(self.pick(&["and", "or", "xor"])),
            (Sort::Flag, _) => Op::Compare(self.pick(&PREDICATES)),
            (_, 6) if self.width > 1 => Op::Cast(self.pick(&["zext", "sext"])),
            (_, 7 | 8) => Op::Intrinsic(self.pick(&INTRINSICS)),
            (Sort::Integer, 9..16) if !self.cells.is_empty() => Op::Load,
            _ => Op::Binary(self.pick(&BINARY)),
        }
    }

    pub fn assign(&mut self, to: usize) -> Statement {
        let op = self.op(sort_of(to));
        let operands: Vec<_> = op.operand_sorts(sort_of(to)).into_iter().map(|sort| self.operand(sort)).collect();
        self.live.push(to);
        self.with_flags(assign(to, op, &operands))
    }

    fn with_flags(&mut self, mut statement: Statement) -> Statement {
        if let (Statement::Assign(assign), true) = (&mut statement, self.one_in(3)) {
            assign.flags = self.below(1 << assign.op.flag_names().len()) as u8;
        }
        statement
    }

    /// A pointer is never undef, since the oracle has no pointer to anything but its cells.
    pub fn operand(&mut self, sort: Sort) -> Operand {
        let live: Vec<_> = self.live.iter().copied().filter(|register| sort_of(*register) == sort).collect();
        match (self.below(40), live.last()) {
            (0, _) => Operand::Poison,
            (1..4, _) if sort != Sort::Pointer => Operand::Undef,
            (4..20, Some(latest)) => Operand::Register(*latest),
            (20..32, Some(_)) if sort != Sort::Pointer => Operand::Register(self.pick(&live)),
            _ if sort == Sort::Pointer => Operand::Number(self.pick(&self.cells.clone())),
            _ => Operand::Number(self.below(if sort == Sort::Flag { 2 } else { 1 << self.width }) as u8),
        }
    }
}

pub fn assign(to: usize, op: Op, operands: &[Operand]) -> Statement {
    Statement::Assign(Assign { to, op, flags: 0, operands: operands.into() })
}
