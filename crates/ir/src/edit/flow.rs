//! Changes to the control-flow graph.

use super::builder::renumber;
use super::{insts_mut, replace_uses};
use crate::analysis::Cfg;
use crate::{BlockId, Function, Inst, Op, Type, Value};

/// Makes a terminator go to one of its successors always. [`simplify_flow`] must follow.
pub fn jump_to(terminator: &Inst, successor: usize) -> Inst {
    let (blocks, span) = (vec![terminator.blocks[successor]], terminator.span);
    let (operands, metadata, extra) = Default::default();
    Inst { result: None, ty: Type::Void, op: Op::Br, operands, blocks, metadata, span, extra }
}

/// Mends the phis after edges were removed, drops what is unreachable, and joins blocks that always follow each other.
pub fn simplify_flow(function: &mut Function) {
    loop {
        drop_unreachable(function);
        mend_phis(function);
        while fold_a_phi(function) {}
        if !join_blocks(function) {
            return renumber(function);
        }
    }
}

fn is_phi(inst: &Inst) -> bool {
    matches!(inst.op, Op::Phi(_))
}

fn retain_entries(phi: &mut Inst, mut keep: impl FnMut(BlockId) -> bool) {
    let entries = std::mem::take(&mut phi.operands).into_iter().zip(std::mem::take(&mut phi.blocks));
    (phi.operands, phi.blocks) = entries.filter(|(_, from)| keep(*from)).unzip();
}

fn drop_unreachable(function: &mut Function) {
    let cfg = Cfg::new(function);
    let kept: Vec<_> = (0..function.blocks.len() as u32).map(BlockId).filter(|id| cfg.is_reachable(*id)).collect();
    let mut ids = (0..).map(BlockId);
    function.blocks.retain(|_| ids.next().is_some_and(|id| cfg.is_reachable(id)));
    for inst in insts_mut(function) {
        if is_phi(inst) {
            retain_entries(inst, |from| cfg.is_reachable(from));
        }
        inst.blocks.iter_mut().for_each(|block| block.0 = kept.partition_point(|id| id < block) as u32);
    }
}

/// A phi has one entry for each edge, so of repeated entries as many stay as there are edges left.
fn mend_phis(function: &mut Function) {
    let mut edges = vec![Vec::new(); function.blocks.len()];
    for (from, block) in (0..).map(BlockId).zip(&function.blocks) {
        block.successors().iter().for_each(|to| edges[to.0 as usize].push(from));
    }
    for (block, edges) in function.blocks.iter_mut().zip(edges) {
        for phi in block.insts.iter_mut().filter(|inst| is_phi(inst)) {
            let mut left = edges.clone();
            retain_entries(phi, |from| left.iter().position(|edge| *edge == from).map(|at| left.remove(at)).is_some());
        }
    }
}

/// Replaces a phi whose entries are all one value, or itself.
fn fold_a_phi(function: &mut Function) -> bool {
    let found = function.blocks.iter_mut().find_map(|block| {
        let (at, only) = block.insts.iter().take_while(|inst| is_phi(inst)).enumerate().find_map(|(at, phi)| {
            let mut others =
                phi.operands.iter().filter(|entry| Some(entry.value.clone()) != phi.result.map(Value::Local));
            let first = others.next()?;
            others.all(|other| other == first).then(|| (at, first.clone()))
        })?;
        Some((block.insts.remove(at).result?, only))
    });
    found.map(|(phi, only)| replace_uses(function, |id| (id == phi).then(|| only.clone()))).is_some()
}

/// The blocks that are emptied become unreachable.
fn join_blocks(function: &mut Function) -> bool {
    let (cfg, mut joined) = (Cfg::new(function), false);
    for &block in cfg.reverse_postorder() {
        while let Some(Inst { op: Op::Br, blocks, .. }) = function.blocks[block.0 as usize].insts.last()
            && let [next] = blocks[..]
            && cfg.preds(next).len() == 1
        {
            let tail = std::mem::take(&mut function.blocks[next.0 as usize].insts);
            function.blocks[block.0 as usize].insts.pop();
            function.blocks[block.0 as usize].insts.extend(tail);
            let entries = insts_mut(function).filter(|inst| is_phi(inst)).flat_map(|phi| &mut phi.blocks);
            entries.filter(|from| **from == next).for_each(|from| *from = block);
            joined = true;
        }
    }
    joined
}
