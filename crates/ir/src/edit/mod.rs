//! Changes to IR in memory, for the workflows that ask the verifier "what if".
//!
//! Invariant: instructions keep their spans, and new ones take those of their neighbours, so a verdict on an edited
//! function still points into the user's file. An instruction is named by its ordinal in the text.

mod annotation;
mod builder;
mod flow;
mod gap;
mod module;
mod operand;

pub use annotation::{Annotation, Slot, What, annotations, remove_annotations};
pub use builder::{Builder, rewrite};
pub use flow::{jump_to, simplify_flow};
pub use gap::Gap;
pub use module::{add_function, index_symbols, strip_body};
pub use operand::{each_part, integer, local, replace_uses, uses_mut, zero};

use crate::{Function, Inst, Value};

/// By ordinal.
pub fn insts(function: &Function) -> impl Iterator<Item = &Inst> {
    function.blocks.iter().flat_map(|block| &block.insts)
}

/// Whether it jumps to the address of a block, so that the names of its blocks have a meaning.
pub fn has_computed_jump(function: &Function) -> bool {
    let mut terminators = function.blocks.iter().filter_map(|block| block.insts.last());
    terminators.any(|inst| matches!(inst.op, crate::Op::IndirectBr | crate::Op::CallBr(_)))
}

pub fn insts_mut(function: &mut Function) -> impl Iterator<Item = &mut Inst> {
    function.blocks.iter_mut().flat_map(|block| &mut block.insts)
}

/// The function that a call names.
pub fn callee(inst: &Inst) -> Option<&str> {
    match &inst.call()?.callee.value {
        Value::Global(name) => Some(name),
        _ => None,
    }
}
