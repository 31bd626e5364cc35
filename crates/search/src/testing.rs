//! Inputs for concrete runs, which reach deeper into loops than a solver can.

use llrefine_ir::edit::insts;
use llrefine_ir::{BinaryOp, Inst, Op, Operand, Type, Value};
use llrefine_kernel::Goal;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// The constants in both functions, with their neighbours; those that only one has come up more often.
pub fn favourites(goal: &Goal) -> Vec<i64> {
    let constants = [goal.source(), goal.target()].map(|side| {
        let insts = side.function.blocks.iter().flat_map(|block| &block.insts);
        let operands =
            insts.filter(|inst| !matches!(inst.op, Op::GetElementPtr { .. })).flat_map(|inst| &inst.operands);
        let number = |operand: &Operand| match (&operand.ty, &operand.value) {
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

/// The greatest small constant that the target adds to a value of a phi, as a vector loop or an unrolled loop does.
pub fn longest_stride(goal: &Goal) -> u32 {
    let function = goal.target().function;
    let phis = insts(function).filter(|inst| matches!(inst.op, Op::Phi(_)) && goal.has_loops());
    let incoming: FxHashSet<&Value> = phis.flat_map(|phi| &phi.operands).map(|operand| &operand.value).collect();
    let stride = |inst: &Inst| match (&inst.op, &inst.operands[..]) {
        (Op::Binary(BinaryOp::Add, _), [_, Operand { value: Value::Bits(stride @ ..=256), .. }]) => {
            incoming.contains(&Value::Local(inst.result?)).then_some(*stride as u32)
        }
        _ => None,
    };
    insts(function).filter_map(stride).max().unwrap_or(0)
}
