//! A statement, as the instruction that it stands for.

use super::constant::{boolean, integer};
use super::{Value, Writer, list, local};
use crate::rule::syntax::{Kind, Operation, Statement};
use crate::rule::typing::bits;
use llrefine_ir::parse::intrinsic::is_immediate;
use llrefine_ir::{BinaryOp, IntPredicate, Type};

impl Writer<'_> {
    pub(super) fn instruction(&mut self, statement: &Statement, operands: &[Value]) -> Option<Value> {
        let (ty, flags) = (self.typing.of(statement.id), statement.flags.join(" "));
        let pair = || format!("{}, {}", operands[0], operands[1].text);
        let text = match &statement.operation {
            Operation::Copy | Operation::Ret => return Some(operands[0].clone()),
            Operation::ZExtOrTrunc => return Some(self.resize(&operands[0], &ty)),
            Operation::AssumeNonPoison => {
                self.assume_not_poison(&operands[0]);
                return None;
            }
            Operation::Binary(op) => format!("{} {flags} {}", op.keyword(), pair()),
            Operation::ICmp(predicate) => format!("icmp {flags} {} {}", predicate.keyword(), pair()),
            Operation::FCmp(predicate) => format!("fcmp {flags} {} {}", predicate.keyword(), pair()),
            Operation::Cast(op) => format!("{} {flags} {} to {ty}", op.keyword(), operands[0]),
            Operation::FNeg => format!("fneg {flags} {}", list(operands)),
            Operation::Freeze => format!("freeze {flags} {}", list(operands)),
            Operation::Select => format!("select {flags} {}", list(operands)),
            Operation::ExtractElement => format!("extractelement {flags} {}", list(operands)),
            Operation::InsertElement => format!("insertelement {flags} {}", list(operands)),
            Operation::ExtractValue(path) => format!("extractvalue {flags} {}, {}", list(operands), list(path)),
            Operation::InsertValue(path) => format!("insertvalue {flags} {}, {}", list(operands), list(path)),
            Operation::GetElementPtr(element) => {
                let element = list(element.iter().map(|(id, _)| self.typing.of(*id)));
                format!("getelementptr {flags} {element}, {}", list(operands))
            }
            Operation::Shuffle(mask) => {
                let lanes = if let Type::Vector { len, .. } = operands[0].ty { 2 * len } else { 0 };
                let lane = |at: &Option<u32>| {
                    at.filter(|at| *at < lanes).map_or("i32 poison".into(), |at| format!("i32 {at}"))
                };
                format!(
                    "shufflevector {flags} {}, <{} x i32> <{}>",
                    list(operands),
                    mask.len(),
                    list(mask.iter().map(lane))
                )
            }
            Operation::Intrinsic { name, pattern, .. } => {
                let last = &statement.operands[operands.len() - 1].kind;
                if pattern.bytes().next_back().is_some_and(is_immediate)
                    && !matches!(last, Kind::Integer(_) | Kind::Hex(_) | Kind::Bool(_))
                    && name != "is.fpclass"
                {
                    return Some(self.for_each_immediate(name, &flags, ty, operands));
                }
                let ty = if statement.name.is_some() { &ty } else { &Type::Void };
                format!("call {flags} {}", self.callee(&format!("llvm.{name}"), ty, operands))
            }
            Operation::Call { callee, attributes } => {
                let names_result = |other: &Statement| {
                    other.name.is_some()
                        && matches!(&other.operation, Operation::Call { callee: name, .. } if name == callee)
                };
                let ty = if self.scoped.rule.statements().any(names_result) { &ty } else { &Type::Void };
                format!("call {flags} {} nounwind {attributes}", self.callee(callee, ty, operands))
            }
        };
        let name = statement.name.as_deref().map(local);
        self.line(name.as_ref().map_or_else(|| text.clone(), |name| format!("{name} = {text}")));
        name.map(|text| Value { ty, text })
    }

    /// The last operand of `ctlz` or `smul.fix` must be a literal, so one that is not picks among all such calls.
    /// It gives poison if it is poison or out of range.
    fn for_each_immediate(&mut self, name: &str, flags: &str, ty: Type, operands: &[Value]) -> Value {
        let mut result = Value { ty: ty.clone(), text: "poison".into() };
        let (given, mut args) = (&operands[operands.len() - 1], operands.to_vec());
        if given.text == "poison" {
            return result;
        }
        let limit = if name.contains(".fix") { bits(&ty) + u32::from(name.starts_with('u')) } else { 2 };
        for literal in (0..limit).rev().map(|literal| integer(&given.ty, literal)) {
            let is_given = self.compare(IntPredicate::Eq, given, &literal);
            args[operands.len() - 1] = literal;
            if name.contains(".fix") {
                // Overflow is undefined behaviour, which the calls at the other scales must not have.
                let zero = Value { ty: ty.clone(), text: "zeroinitializer".into() };
                args[0] = self.select(&is_given, &operands[0], &zero);
            }
            let call = self.callee(&format!("llvm.{name}"), &ty, &args);
            let call = self.emit(ty.clone(), format!("call {flags} {call}"));
            let is_last = result.text == "poison" && given.ty == Type::Int(1);
            result = if is_last { call } else { self.select(&is_given, &call, &result) };
        }
        result
    }

    /// `or` with true is true for every reading of undef, and keeps only poison.
    fn assume_not_poison(&mut self, value: &Value) {
        let ty = Type::Int(bits(&value.ty));
        let number = self.emit(ty.clone(), format!("bitcast {value} to {ty}"));
        let bit = self.resize(&number, &Type::Int(1));
        let defined = self.binary(BinaryOp::Or, &bit, &boolean(true));
        self.assume(defined);
    }
}
