//! Tiny structured programs over a few registers and memory cells. Any edit of one leaves it well-formed.

/// The registers: integers of the program's width, then flags of one bit, then a pointer.
pub const INTEGERS: [usize; 4] = [0, 1, 2, 3];
pub const FLAGS: [usize; 2] = [4, 5];
pub const POINTER: usize = 6;
pub const REGISTERS: usize = 7;

/// A pointer's value is the number of a cell: two globals, an object that only an argument can point to, two allocas.
pub const GLOBALS: [u8; 2] = [0, 1];
pub const FOREIGN: u8 = 2;
pub const ALLOCAS: [u8; 2] = [3, 4];

/// `nuw`, or the one flag of an operation that has one.
pub const FIRST: u8 = 1;
/// `nsw`.
pub const SECOND: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Integer,
    Flag,
    Pointer,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operand {
    Register(usize),
    Number(u8),
    Undef,
    Poison,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Copy,
    /// An instruction with two operands, by its keyword.
    Binary(&'static str),
    /// An intrinsic, by its name.
    Intrinsic(&'static str),
    /// Of two integers.
    Compare(&'static str),
    /// Between an integer and a flag.
    Cast(&'static str),
    Select,
    Freeze,
    Load,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Assign {
    pub to: usize,
    pub op: Op,
    pub flags: u8,
    pub operands: Vec<Operand>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    Assign(Assign),
    Store {
        value: Operand,
        pointer: Operand,
    },
    Assume(Operand),
    If(Operand, Vec<Statement>, Vec<Statement>),
    /// Runs the first block, leaves unless the flag is set, runs the second, and starts over.
    Loop(Vec<Statement>, Operand, Vec<Statement>),
    Return(Operand),
    Unreachable,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    pub width: u32,
    /// The registers that are arguments, and whether each is `noundef`. The others start as zero.
    pub arguments: Vec<(usize, bool)>,
    pub body: Vec<Statement>,
    /// What is returned at the end of the body.
    pub result: Operand,
    pub result_is_defined: bool,
    pub must_progress: bool,
}

pub fn sort_of(register: usize) -> Sort {
    match register {
        POINTER => Sort::Pointer,
        _ if FLAGS.contains(&register) => Sort::Flag,
        _ => Sort::Integer,
    }
}

impl Op {
    /// The sorts of the operands, for a result of `sort`.
    pub fn operand_sorts(self, sort: Sort) -> Vec<Sort> {
        match self {
            Op::Copy | Op::Freeze | Op::Intrinsic("abs" | "ctlz" | "cttz" | "ctpop" | "bitreverse") => vec![sort],
            Op::Intrinsic("fshl" | "fshr") => vec![sort; 3],
            Op::Binary(_) | Op::Intrinsic(_) => vec![sort; 2],
            Op::Compare(_) => vec![Sort::Integer; 2],
            Op::Cast("trunc") => vec![Sort::Integer],
            Op::Cast(_) => vec![Sort::Flag],
            Op::Select => vec![Sort::Flag, sort, sort],
            Op::Load => vec![Sort::Pointer],
        }
    }

    /// The keywords of `FIRST` and `SECOND`, as far as it has them. An intrinsic's flag is its last argument.
    pub fn flag_names(self) -> &'static [&'static str] {
        match self {
            Op::Binary("add" | "sub" | "mul" | "shl") | Op::Cast("trunc") => &["nuw", "nsw"],
            Op::Binary("udiv" | "sdiv" | "lshr" | "ashr") => &["exact"],
            Op::Binary("or") => &["disjoint"],
            Op::Cast("zext") => &["nneg"],
            Op::Compare(_) => &["samesign"],
            Op::Intrinsic("abs" | "ctlz" | "cttz") => &["true"],
            _ => &[],
        }
    }
}

impl Statement {
    pub fn blocks(&self) -> Vec<&Vec<Statement>> {
        if let Statement::If(_, a, b) | Statement::Loop(a, _, b) = self { vec![a, b] } else { vec![] }
    }

    /// Its own operands, without those of its blocks.
    pub fn operands_mut(&mut self) -> Vec<(&mut Operand, Sort)> {
        match self {
            Statement::Assign(Assign { to, op, operands, .. }) => {
                operands.iter_mut().zip(op.operand_sorts(sort_of(*to))).collect()
            }
            Statement::Store { value, pointer } => vec![(value, Sort::Integer), (pointer, Sort::Pointer)],
            Statement::Assume(flag) | Statement::If(flag, ..) | Statement::Loop(_, flag, _) => vec![(flag, Sort::Flag)],
            Statement::Return(value) => vec![(value, Sort::Integer)],
            Statement::Unreachable => vec![],
        }
    }
}

/// The statements of a block, and of the blocks in it.
pub fn flatten(block: &[Statement]) -> Vec<&Statement> {
    block
        .iter()
        .flat_map(|statement| {
            std::iter::once(statement).chain(statement.blocks().into_iter().flat_map(|block| flatten(block)))
        })
        .collect()
}

/// The block that holds the statement with this index in `flatten`, and its place there.
pub fn find(block: &mut Vec<Statement>, mut index: usize) -> (&mut Vec<Statement>, usize) {
    let mut at = 0;
    while index >= flatten(&block[at..=at]).len() {
        index -= flatten(&block[at..=at]).len();
        at += 1;
    }
    if index == 0 {
        return (block, at);
    }
    let (Statement::If(_, first, second) | Statement::Loop(first, _, second)) = &mut block[at] else { unreachable!() };
    let in_first = flatten(first).len();
    if index <= in_first { find(first, index - 1) } else { find(second, index - 1 - in_first) }
}

impl Program {
    pub fn bits(&self, sort: Sort) -> u32 {
        if sort == Sort::Flag { 1 } else { self.width }
    }

    /// The cells that it may touch.
    pub fn cells(&self) -> Vec<u8> {
        let has_argument = self.arguments.iter().any(|(register, _)| *register == POINTER);
        let mut cells = Vec::new();
        for mut statement in flatten(&self.body).into_iter().cloned() {
            for (operand, _) in statement.operands_mut().into_iter().filter(|(_, sort)| *sort == Sort::Pointer) {
                cells.push(match operand {
                    Operand::Number(cell) => *cell,
                    _ if has_argument => FOREIGN,
                    _ => GLOBALS[0],
                });
            }
        }
        cells
    }
}
