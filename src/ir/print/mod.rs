//! The printer: LLVM 22's textual IR.

mod types;

use super::{Function, Inst, Module, Operand};
use std::fmt;

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{self:?}")
    }
}

pub fn print_function(_module: &Module, function: &Function) -> String {
    format!("{function:?}")
}

pub fn print_inst(_function: &Function, inst: &Inst) -> String {
    format!("{inst:?}")
}

pub fn print_operand(_function: &Function, operand: &Operand) -> String {
    format!("{operand:?}")
}
