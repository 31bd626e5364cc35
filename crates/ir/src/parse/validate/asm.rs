//! Checks the constraints of inline assembly against the call (LangRef "Inline Asm Constraint String").

use super::{Check, ensure};
use crate::{Attribute, Call, InlineAsm, Inst, Op, Type};

pub(super) fn check(assembly: &InlineAsm, call: &Call, inst: &Inst) -> Check {
    let constraints = assembly.constraints.split(|byte| *byte == b',').filter(|_| !assembly.constraints.is_empty());
    // For each argument, whether it is the address of the operand.
    let mut indirect = Vec::new();
    let (mut results, mut labels, mut saw_input, mut saw_clobber) = (0, 0, false, false);
    for constraint in constraints {
        let is_output = constraint.starts_with(b"=");
        ensure!(!is_output || !(saw_input || labels > 0), "the outputs of inline assembly come first");
        ensure!(!saw_clobber || constraint.starts_with(b"~"), "the clobbers of inline assembly come last");
        match constraint {
            [] => return Err("a constraint of inline assembly is empty".into()),
            [b'=', b'*', ..] => indirect.push(true),
            [b'=', ..] => results += 1,
            [b'~', ..] => saw_clobber = true,
            [b'!', ..] => labels += 1,
            [first, ..] => {
                saw_input = true;
                indirect.push(*first == b'*');
            }
        }
    }
    let returned = match &inst.ty {
        // LLVM lets a lone output go unused.
        Type::Void => results.min(1),
        Type::Struct(body) if results > 1 => body.fields.len(),
        _ => 1,
    };
    ensure!(results == returned, "inline assembly with {results} outputs cannot return `{}`", inst.ty);
    ensure!(indirect.len() == inst.operands.len(), "these constraints take {} arguments", indirect.len());
    for (is_indirect, attrs) in indirect.into_iter().zip(&call.arg_attrs) {
        let has_type = attrs.has(Attribute::ElementType);
        ensure!(is_indirect == has_type, "an argument has `elementtype` if and only if its constraint has `*`");
    }
    let targets = if matches!(inst.op, Op::CallBr(_)) { inst.blocks.len() - 1 } else { 0 };
    ensure!(labels == targets, "each `!` constraint needs one indirect label of a `callbr`");
    Ok(())
}
