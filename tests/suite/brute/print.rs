//! A program as LLVM IR: registers become SSA values, with a phi wherever paths meet.

use super::program::*;
use std::fmt::Write;

type Names = [String; REGISTERS];

struct Printer<'a> {
    program: &'a Program,
    text: String,
    /// What each register now holds.
    names: Names,
    block: String,
    count: usize,
}

pub fn module(source: &Program, target: &Program) -> String {
    let cells = [source.cells(), target.cells()].concat();
    let globals = GLOBALS.iter().filter(|_| !cells.is_empty());
    let globals: String = globals.map(|cell| format!("@g{cell} = external global i{}\n", source.width)).collect();
    format!("{globals}{}{}", function(source, "src"), function(target, "tgt"))
}

fn function(program: &Program, name: &str) -> String {
    let mut printer =
        Printer { program, text: String::new(), names: Names::default(), block: "entry".into(), count: 0 };
    printer.names = std::array::from_fn(|register| printer.value(Operand::Number(0), sort_of(register)));
    let mut parameters = Vec::new();
    for &(register, defined) in &program.arguments {
        let attributes = match register {
            POINTER => "noundef dereferenceable(1) ",
            _ if defined => "noundef ",
            _ => "",
        };
        printer.names[register] = format!("%x{register}");
        parameters.push(format!("{} {attributes}%x{register}", printer.ty(sort_of(register))));
    }
    for cell in ALLOCAS.iter().filter(|cell| program.cells().contains(cell)) {
        printer.line(format!("%a{cell} = alloca i{}", program.width));
    }
    if printer.statements(&program.body) {
        printer.statement(&Statement::Return(program.result));
    }
    let defined = if program.result_is_defined { "noundef " } else { "" };
    let progress = if program.must_progress { "mustprogress " } else { "" };
    format!(
        "define {defined}i{} @{name}({}) {progress}{{\nentry:\n{}}}\n",
        program.width,
        parameters.join(", "),
        printer.text
    )
}

impl Printer<'_> {
    fn ty(&self, sort: Sort) -> String {
        if sort == Sort::Pointer { "ptr".into() } else { format!("i{}", self.program.bits(sort)) }
    }

    fn value(&self, operand: Operand, sort: Sort) -> String {
        match operand {
            Operand::Register(register) => self.names[register].clone(),
            Operand::Number(cell) if sort == Sort::Pointer => {
                format!("{}{cell}", if ALLOCAS.contains(&cell) { "%a" } else { "@g" })
            }
            Operand::Number(number) => number.to_string(),
            Operand::Undef => "undef".into(),
            Operand::Poison => "poison".into(),
        }
    }

    fn typed(&self, operand: Operand, sort: Sort) -> String {
        format!("{} {}", self.ty(sort), self.value(operand, sort))
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.count += 1;
        format!("{stem}{}", self.count)
    }

    fn line(&mut self, line: String) {
        writeln!(self.text, "  {line}").unwrap();
    }

    fn start(&mut self, label: &str) {
        writeln!(self.text, "{label}:").unwrap();
        self.block = label.into();
    }

    /// Says whether control can reach the end, as the following methods do.
    fn statements(&mut self, block: &[Statement]) -> bool {
        block.iter().all(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> bool {
        let line = match statement {
            Statement::Assign(assign) => {
                self.names[assign.to] = self.assign(assign);
                return true;
            }
            Statement::If(flag, yes, no) => return self.branch(*flag, [yes, no]),
            Statement::Loop(before, flag, after) => return self.repeat(statement, before, *flag, after),
            Statement::Store { value, pointer } => {
                format!("store {}, {}", self.typed(*value, Sort::Integer), self.typed(*pointer, Sort::Pointer))
            }
            Statement::Assume(flag) => format!("call void @llvm.assume({})", self.typed(*flag, Sort::Flag)),
            Statement::Return(value) => format!("ret {}", self.typed(*value, Sort::Integer)),
            Statement::Unreachable => "unreachable".into(),
        };
        self.line(line);
        !matches!(statement, Statement::Return(_) | Statement::Unreachable)
    }

    fn assign(&mut self, Assign { to, op, flags, operands }: &Assign) -> String {
        let (ty, sorts) = (self.ty(sort_of(*to)), op.operand_sorts(sort_of(*to)));
        let typed: Vec<_> = operands.iter().zip(&sorts).map(|(operand, sort)| self.typed(*operand, *sort)).collect();
        let (all, pair) = (typed.join(", "), || format!("{}, {}", typed[0], self.value(operands[1], sorts[1])));
        let set = op.flag_names().iter().zip([FIRST, SECOND]).filter(|(_, flag)| flags & flag != 0);
        let words: String = set.map(|(word, _)| format!("{word} ")).collect();
        let instruction = match op {
            Op::Copy => return self.value(operands[0], sorts[0]),
            Op::Binary(name) => format!("{name} {words}{}", pair()),
            Op::Compare(name) => format!("icmp {words}{name} {}", pair()),
            Op::Cast(name) => format!("{name} {words}{all} to {ty}"),
            Op::Intrinsic(name) if op.flag_names().is_empty() => format!("call {ty} @llvm.{name}.{ty}({all})"),
            Op::Intrinsic(name) => format!("call {ty} @llvm.{name}.{ty}({all}, i1 {})", flags & FIRST != 0),
            Op::Select => format!("select {all}"),
            Op::Freeze => format!("freeze {all}"),
            Op::Load => format!("load {ty}, {all}"),
        };
        let name = self.fresh("%v");
        self.line(format!("{name} = {instruction}"));
        name
    }

    fn phi(&self, name: &str, register: usize, edges: &[(String, Names)]) -> String {
        let edges: Vec<_> = edges.iter().map(|(block, names)| format!("[ {}, %{block} ]", names[register])).collect();
        format!("  {name} = phi {} {}\n", self.ty(sort_of(register)), edges.join(", "))
    }

    fn branch(&mut self, flag: Operand, arms: [&Vec<Statement>; 2]) -> bool {
        let (labels, join) = ([self.fresh("then"), self.fresh("else")], self.fresh("join"));
        self.line(format!("br {}, label %{}, label %{}", self.typed(flag, Sort::Flag), labels[0], labels[1]));
        let (before, mut edges) = (self.names.clone(), Vec::new());
        for (label, arm) in labels.iter().zip(arms) {
            self.names = before.clone();
            self.start(label);
            if self.statements(arm) {
                self.line(format!("br label %{join}"));
                edges.push((self.block.clone(), self.names.clone()));
            }
        }
        let Some((_, first)) = edges.first() else { return false };
        self.start(&join);
        self.names = first.clone();
        for register in (0..REGISTERS).filter(|at| edges.iter().any(|(_, names)| names[*at] != first[*at])) {
            self.names[register] = self.fresh("%v");
            self.text += &self.phi(&self.names[register], register, &edges);
        }
        true
    }

    fn repeat(&mut self, whole: &Statement, before: &[Statement], flag: Operand, after: &[Statement]) -> bool {
        let [head, body, exit] = ["head", "body", "exit"].map(|stem| self.fresh(stem));
        self.line(format!("br label %{head}"));
        let mut edges = vec![(self.block.clone(), self.names.clone())];
        self.start(&head);
        let inside = flatten(std::slice::from_ref(whole));
        let changes =
            |register: &usize| inside.iter().any(|s| matches!(s, Statement::Assign(assign) if assign.to == *register));
        let carried: Vec<_> = (0..REGISTERS).filter(changes).collect();
        carried.iter().for_each(|register| self.names[*register] = self.fresh("%v"));
        let (phis_at, phis) = (self.text.len(), self.names.clone());
        let leaves = self.statements(before);
        if leaves {
            self.line(format!("br {}, label %{body}, label %{exit}", self.typed(flag, Sort::Flag)));
            let at_exit = self.names.clone();
            self.start(&body);
            if self.statements(after) {
                self.line(format!("br label %{head}"));
                edges.push((self.block.clone(), self.names.clone()));
            }
            self.names = at_exit;
            self.start(&exit);
        }
        let phis: String = carried.iter().map(|register| self.phi(&phis[*register], *register, &edges)).collect();
        self.text.insert_str(phis_at, &phis);
        leaves
    }
}
