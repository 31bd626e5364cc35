//! Checks the shape of blocks, the edges between them, and that each definition dominates its uses.

use super::{Check, at, ensure};
use crate::analysis::Cfg;
use crate::parse::{ParseError, Result};
use crate::{BlockId, Call, Function, Inst, Op, Value, ValueId, local_name};

/// What `Cfg` relies on: terminators, and only they, end blocks and name blocks that exist.
pub(super) fn check_blocks(function: &Function) -> Result<()> {
    for block in &function.blocks {
        if !block.insts.last().is_some_and(|inst| inst.op.is_terminator()) {
            let span = block.insts.last().map_or(function.span, |inst| inst.span);
            return Err(ParseError::new(span, format!("block `{}` has no terminator", local_name(&block.name))));
        }
        for (index, inst) in block.insts.iter().enumerate() {
            at(inst.span, check_position(function, inst, index.checked_sub(1).map(|before| &block.insts[before])))?;
        }
    }
    Ok(())
}

pub(super) fn is_pad(op: &Op) -> bool {
    match op {
        Op::Funclet { keyword, .. } => !keyword.ends_with("ret"),
        other => matches!(other, Op::LandingPad { .. }),
    }
}

fn check_position(function: &Function, inst: &Inst, before: Option<&Inst>) -> Check {
    let keyword = inst.op.keyword();
    ensure!(!before.is_some_and(|before| before.op.is_terminator()), "an instruction cannot follow a terminator");
    if matches!(inst.op, Op::Phi(_)) || is_pad(&inst.op) {
        ensure!(
            before.is_none_or(|before| matches!(before.op, Op::Phi(_))),
            "only a `phi` can come before `{keyword}` in a block"
        );
    }
    let count = inst.blocks.len();
    let count_suits = match inst.op {
        Op::Phi(_) | Op::Switch => count == inst.operands.len(),
        Op::Br => count == inst.operands.len() + 1,
        Op::Invoke(_) => count == 2,
        Op::CallBr(_) => count > 0,
        Op::Funclet { keyword: "catchret", .. } => count == 1,
        Op::Funclet { keyword: "cleanupret", unwinds_to_caller } => count == usize::from(!unwinds_to_caller),
        Op::Funclet { keyword: "catchswitch", unwinds_to_caller } => count > usize::from(!unwinds_to_caller),
        Op::IndirectBr => true,
        _ => count == 0,
    };
    ensure!(count_suits, "`{keyword}` has the wrong number of blocks");
    ensure!(
        inst.blocks.iter().all(|block| (block.0 as usize) < function.blocks.len()),
        "a block is used but never defined"
    );
    ensure!(!inst.op.is_terminator() || !inst.blocks.contains(&BlockId(0)), "the entry block cannot be branched to");
    Ok(())
}

struct Flow<'a> {
    function: &'a Function,
    cfg: Cfg,
    /// By value: its block and its place there. Parameters have none.
    definitions: Vec<Option<(BlockId, usize)>>,
    /// By block: the source of each edge into it, in order.
    edges: Vec<Vec<BlockId>>,
    /// By block: whether it starts with a pad.
    pads: Vec<bool>,
}

pub(super) fn check_flow(function: &Function) -> Result<()> {
    if function.is_declaration() {
        return Ok(());
    }
    let flow = Flow::new(function)?;
    for (id, block) in (0..).map(BlockId).zip(&function.blocks) {
        for (index, inst) in block.insts.iter().enumerate() {
            at(inst.span, flow.check(inst, id, index))?;
        }
    }
    Ok(())
}

impl Flow<'_> {
    fn new(function: &Function) -> Result<Flow<'_>> {
        let mut definitions = vec![None; function.values.len()];
        let mut edges = vec![Vec::new(); function.blocks.len()];
        for (id, block) in (0..).map(BlockId).zip(&function.blocks) {
            for (index, inst) in block.insts.iter().enumerate() {
                let Some(value) = inst.result.map(|value| value.0 as usize) else { continue };
                if value < function.param_attrs.len() || definitions[value].replace((id, index)).is_some() {
                    return Err(ParseError::new(inst.span, "this value is defined twice"));
                }
            }
            block.successors().iter().for_each(|to| edges[to.0 as usize].push(id));
        }
        let firsts = function.blocks.iter().map(|block| block.insts.iter().find(|inst| !matches!(inst.op, Op::Phi(_))));
        let pads = firsts.map(|first| first.is_some_and(|inst| is_pad(&inst.op))).collect();
        Ok(Flow { function, cfg: Cfg::new(function), definitions, edges, pads })
    }

    fn block_name(&self, block: BlockId) -> String {
        local_name(&self.function.blocks[block.0 as usize].name)
    }

    fn check(&self, inst: &Inst, block: BlockId, index: usize) -> Check {
        let is_phi = matches!(inst.op, Op::Phi(_));
        if is_phi {
            self.check_phi(inst, block)?;
        } else {
            self.check_edges(inst)?;
            self.check_lifetime_marker(inst)?;
        }
        for (position, operand) in inst.uses().enumerate() {
            let Value::Local(value) = operand.value else { continue };
            let name = || local_name(&self.function.values[value.0 as usize].name);
            let is_param = (value.0 as usize) < self.function.param_attrs.len();
            ensure!(is_param || self.definitions[value.0 as usize].is_some(), "`{}` is used but never defined", name());
            let available = match is_phi {
                true => self.is_available(value, inst.blocks[position], usize::MAX, Some(block)),
                false => self.is_available(value, block, index, None),
            };
            ensure!(available, "the definition of `{}` does not dominate this use", name());
        }
        Ok(())
    }

    fn check_phi(&self, phi: &Inst, block: BlockId) -> Check {
        let mut entries: Vec<_> = phi.blocks.iter().copied().zip(&phi.operands).collect();
        entries.sort_by_key(|entry| entry.0);
        let edges = &self.edges[block.0 as usize];
        if let Some(index) =
            (0..entries.len().max(edges.len())).find(|&i| entries.get(i).map(|entry| &entry.0) != edges.get(i))
        {
            let from = entries
                .get(index)
                .map(|entry| entry.0)
                .into_iter()
                .chain(edges.get(index).copied())
                .min()
                .unwrap_or(block);
            let count = |blocks: &[BlockId]| blocks.iter().filter(|&&block| block == from).count();
            let (name, entries, edges) = (self.block_name(from), count(&phi.blocks), count(edges));
            return Err(format!(
                "a `phi` needs one entry for each edge: from `{name}` it needs {edges}, and has {entries}"
            ));
        }
        for pair in entries.windows(2) {
            let agree = pair[0].0 != pair[1].0 || pair[0].1 == pair[1].1;
            ensure!(agree, "this `phi` has different values for the edges from `{}`", self.block_name(pair[0].0));
        }
        Ok(())
    }

    fn check_lifetime_marker(&self, inst: &Inst) -> Check {
        let is_marker =
            |call: &Call| matches!(&call.callee.value, Value::Global(name) if name.starts_with("llvm.lifetime."));
        let Some(pointer) = inst.operands.first().filter(|_| inst.call().is_some_and(is_marker)) else { return Ok(()) };
        let is_alloca = |(block, place): (BlockId, usize)| {
            matches!(self.function.blocks[block.0 as usize].insts[place].op, Op::Alloca { .. })
        };
        let valid = match pointer.value {
            Value::Local(value) => self.definitions[value.0 as usize].is_some_and(is_alloca),
            _ => pointer.value == Value::Poison,
        };
        ensure!(valid, "a lifetime marker must be on an `alloca` or on `poison`");
        Ok(())
    }

    /// Unwinding edges lead to pads, and no other edge does.
    fn check_edges(&self, inst: &Inst) -> Check {
        for (position, &to) in inst.blocks.iter().enumerate() {
            let unwinds = match inst.op {
                Op::Invoke(_) => position == 1,
                Op::Funclet { keyword, .. } => keyword != "catchret",
                _ => false,
            };
            let is_pad = self.pads[to.0 as usize];
            ensure!(is_pad || !unwinds, "`{}` is unwound to, so it must start with a pad", self.block_name(to));
            ensure!(unwinds || !is_pad, "`{}` starts with a pad, so it can only be unwound to", self.block_name(to));
        }
        Ok(())
    }

    /// Whether `value` is defined at `index` in `block`, or, for a phi, on the edge from there `to` the phi's block.
    fn is_available(&self, value: ValueId, block: BlockId, index: usize, to: Option<BlockId>) -> bool {
        let Some((home, place)) = self.definitions[value.0 as usize].filter(|_| self.cfg.is_reachable(block)) else {
            return true;
        };
        let definition = &self.function.blocks[home.0 as usize].insts[place];
        if !matches!(definition.op, Op::Invoke(_)) {
            return if home == block { place < index } else { self.cfg.dominates(home, block) };
        }
        // The result of an `invoke` exists only along its normal edge.
        let normal = definition.blocks[0];
        let only_way_in =
            || self.cfg.preds(normal).iter().all(|&pred| pred == home || self.cfg.dominates(normal, pred));
        (block, to) == (home, Some(normal)) || self.cfg.dominates(normal, block) && only_way_in()
    }
}
