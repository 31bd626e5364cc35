//! Inputs for concrete runs, which reach deeper into loops than a solver can.

use llrefine_ir::{Op, Type, Value};
use llrefine_kernel::Goal;
use std::collections::BTreeSet;

/// The constants in both functions, with their neighbours; those that only one has come up more often.
pub fn favourites(goal: &Goal) -> Vec<i64> {
    let constants = [goal.source(), goal.target()].map(|side| {
        let insts = side.function.blocks.iter().flat_map(|block| &block.insts);
        let operands =
            insts.filter(|inst| !matches!(inst.op, Op::GetElementPtr { .. })).flat_map(|inst| &inst.operands);
        let number = |operand: &llrefine_ir::Operand| match (&operand.ty, &operand.value) {
            (Type::Int(width @ 2..=64), Value::Bits(bits)) => Some((*bits << (64 - width)) as i64 >> (64 - width)),
            _ => None,
        };
        operands.filter_map(number).collect::<BTreeSet<i64>>()
    });
    let changed = constants[0].symmetric_difference(&constants[1]);
    let chosen = constants[0].union(&constants[1]).chain(changed.clone()).chain(changed);
    chosen.flat_map(|number| [-1, 0, 0, 1, 2].map(|offset| number.wrapping_add(offset))).collect()
}

/// Counts that run a vector loop once and several times, with and without its epilogues.
pub fn trip_counts(window: u32) -> Vec<i64> {
    let window = i64::from(window);
    vec![window, window + 1, 2 * window - 1, 2 * window, 3 * window - 1]
}
