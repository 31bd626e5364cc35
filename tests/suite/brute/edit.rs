//! Edits of a program, most of them the kind that an optimiser makes. None checks that it is right.

use super::generate::{Generator, assign};
use super::program::Operand::{Number, Register};
use super::program::*;

impl Generator {
    pub fn edit(&mut self, program: &mut Program) {
        let count = flatten(&program.body).len();
        match self.below(40) {
            0 => {
                let at = self.below(program.arguments.len());
                program.arguments[at].1 ^= true;
            }
            1 => program.result_is_defined ^= true,
            2 => program.must_progress ^= true,
            3 => program.result = self.operand(Sort::Integer),
            _ if count == 0 => program.body.push(self.statement()),
            _ => {
                let (block, at) = find(&mut program.body, self.below(count));
                if self.one_in(8) && at > 0 {
                    return block.swap(at - 1, at);
                }
                let statement = block.remove(at);
                let replacement =
                    if self.one_in(2) { self.disturb(statement) } else { self.optimise(statement, &block[..at]) };
                block.splice(at..at, replacement);
            }
        }
    }

    fn disturb(&mut self, mut statement: Statement) -> Vec<Statement> {
        let choice = self.below(8);
        let mut operands = statement.operands_mut();
        let at = self.below(operands.len().max(1));
        match (choice, operands.get_mut(at)) {
            (0, _) => vec![],
            (1, _) => vec![self.statement(), statement],
            (2, _) => vec![statement.clone(), statement],
            (3 | 4, Some((Register(register), sort))) if *sort != Sort::Pointer => {
                let x = Register(*register);
                let same = match self.below(8) {
                    0 => assign(*register, Op::Binary(self.pick(&["and", "or"])), &[x, x]),
                    1 => assign(*register, Op::Binary(self.pick(&["add", "xor", "shl"])), &[x, Number(0)]),
                    2 => assign(*register, Op::Select, &[self.operand(Sort::Flag), x, x]),
                    _ => assign(*register, Op::Freeze, &[x]),
                };
                vec![same, statement]
            }
            (_, operand) => {
                operand.into_iter().for_each(|(operand, sort)| **operand = self.operand(*sort));
                vec![statement]
            }
        }
    }

    fn optimise(&mut self, statement: Statement, earlier: &[Statement]) -> Vec<Statement> {
        match statement {
            Statement::Assign(old) => self.rewrite(old, earlier),
            Statement::If(flag, yes, no) => self.rewrite_branch(flag, yes, no),
            Statement::Loop(before, flag, after) => self.rewrite_loop(before, flag, after),
            Statement::Assume(flag) => vec![Statement::If(flag, vec![], vec![Statement::Unreachable])],
            _ => self.disturb(statement),
        }
    }

    fn rewrite(&mut self, mut old: Assign, earlier: &[Statement]) -> Vec<Statement> {
        let (to, sort) = (old.to, sort_of(old.to));
        let copy = |operand| assign(to, Op::Copy, &[operand]);
        let stored = earlier.iter().rev().find_map(|statement| match statement {
            Statement::Store { value, .. } => Some(*value),
            _ => None,
        });
        match (old.op, &old.operands[..], self.below(8)) {
            (Op::Select, &[flag, yes, no], 0..2) => return vec![Statement::If(flag, vec![copy(yes)], vec![copy(no)])],
            (Op::Select, &[flag, yes, no], 2..4) if sort == Sort::Flag => {
                let (name, other) = if yes == Number(1) || yes == flag { ("or", no) } else { ("and", yes) };
                return vec![assign(to, Op::Binary(name), &[flag, other])];
            }
            (Op::Binary("mul"), &[x, Number(2)], _) | (Op::Binary("shl"), &[x, Number(1)], _) => {
                (old.op, old.operands) = (Op::Binary("add"), vec![x, x]);
            }
            (Op::Intrinsic(name @ ("umin" | "smin")), &[x, y], 0..6) => {
                let less = Op::Compare(if name == "umin" { "ult" } else { "slt" });
                return vec![assign(FLAGS[1], less, &[x, y]), assign(to, Op::Select, &[Register(FLAGS[1]), x, y])];
            }
            (Op::Load, _, 0..6) => return vec![copy(stored.unwrap_or(Operand::Undef))],
            (op @ (Op::Binary(_) | Op::Compare(_) | Op::Cast(_) | Op::Intrinsic(_)), _, 0..3)
                if !op.flag_names().is_empty() =>
            {
                old.flags ^= 1 << self.below(op.flag_names().len())
            }
            (Op::Binary(_) | Op::Compare(_), _, 3) => old.operands.reverse(),
            (op, operands, 0..5) => {
                let at = self.below(operands.len());
                return vec![copy(if op.operand_sorts(sort)[at] == sort { operands[at] } else { self.operand(sort) })];
            }
            (_, _, 5) => return vec![self.assign(to), self.assign(to)],
            _ => {
                let op = self.op(sort);
                return vec![if op.operand_sorts(sort) == old.op.operand_sorts(sort) {
                    assign(to, op, &old.operands)
                } else {
                    self.assign(to)
                }];
            }
        }
        vec![Statement::Assign(old)]
    }

    fn rewrite_branch(&mut self, flag: Operand, mut yes: Vec<Statement>, mut no: Vec<Statement>) -> Vec<Statement> {
        match (self.below(6), &yes[..], &no[..]) {
            (0, ..) => yes,
            (1, ..) => {
                let negated = assign(FLAGS[1], Op::Binary("xor"), &[flag, Number(1)]);
                vec![negated, Statement::If(Register(FLAGS[1]), no, yes)]
            }
            (2 | 3, [Statement::Assign(only)], []) if sort_of(only.to) == Sort::Integer => {
                let spare = INTEGERS[if only.to == INTEGERS[3] { 2 } else { 3 }];
                let choose = assign(only.to, Op::Select, &[flag, Register(spare), Register(only.to)]);
                vec![Statement::Assign(Assign { to: spare, ..only.clone() }), choose]
            }
            (2 | 3, [_, ..], _) => vec![yes.remove(0), Statement::If(flag, yes, no)],
            _ => {
                let sunk = no.pop();
                std::iter::once(Statement::If(flag, yes, no)).chain(sunk).collect()
            }
        }
    }

    fn rewrite_loop(&mut self, mut before: Vec<Statement>, flag: Operand, mut after: Vec<Statement>) -> Vec<Statement> {
        let whole = Statement::Loop(before.clone(), flag, after.clone());
        let guarded =
            |before: &[Statement], then: Vec<Statement>| [before, &[Statement::If(flag, then, vec![])]].concat();
        match self.below(7) {
            0 => vec![],
            1 => guarded(&before, [after, vec![whole]].concat()),
            2 => guarded(&before, vec![Statement::Loop([after, before.clone()].concat(), flag, vec![])]),
            3 => {
                let twice = guarded(&before, [after.clone(), before.clone()].concat());
                vec![Statement::Loop(twice, flag, after)]
            }
            4 if !after.is_empty() => vec![after.remove(0), Statement::Loop(before, flag, after)],
            4 | 5 if !before.is_empty() => vec![before.remove(0), Statement::Loop(before, flag, after)],
            _ => {
                let sunk = (!before.is_empty()).then(|| before.remove(0));
                std::iter::once(Statement::Loop(before, flag, after)).chain(sunk).collect()
            }
        }
    }
}
