//! The loop nest: strongly connected components, nested, so that irreducible cycles are loops too.

use super::Cfg;
use crate::{BlockId, Function, Op, Value, ValueId};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LoopId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    Block(BlockId),
    Loop(LoopId),
}

#[derive(Debug)]
pub struct Loop {
    pub header: BlockId,
    pub parent: Option<LoopId>,
    /// The body in an order where only edges to the header go backwards. The header comes first.
    pub items: Vec<Item>,
    /// Every block, those of inner loops included.
    pub blocks: Vec<BlockId>,
    /// Whether control enters through the header alone.
    pub reducible: bool,
    /// Values defined in the loop and used after it, other than by the phis of its exit edges.
    pub live_out: Vec<ValueId>,
}

pub struct Nest {
    pub cfg: Cfg,
    /// The function's body in an order where no edge goes backwards.
    pub items: Vec<Item>,
    pub loops: Vec<Loop>,
    innermost: Vec<Option<LoopId>>,
    home: Vec<BlockId>,
}

impl Nest {
    pub fn new(function: &Function) -> Nest {
        let cfg = Cfg::new(function);
        let blocks = cfg.reverse_postorder().to_vec();
        let mut nest = Nest {
            cfg,
            items: Vec::new(),
            loops: Vec::new(),
            innermost: vec![None; function.blocks.len()],
            home: vec![BlockId(0); function.values.len()],
        };
        nest.items = nest.arrange(function, &blocks, None);
        let mut next = 0;
        while next < nest.loops.len() {
            let blocks = nest.loops[next].blocks.clone();
            nest.loops[next].items = nest.arrange(function, &blocks, Some(LoopId(next as u32)));
            next += 1;
        }
        if !nest.loops.is_empty() {
            nest.find_live_outs(function, &blocks);
        }
        nest
    }

    pub fn get(&self, id: LoopId) -> &Loop {
        &self.loops[id.0 as usize]
    }

    /// The loops around a block, innermost first.
    pub fn loops_of(&self, block: BlockId) -> impl Iterator<Item = LoopId> + '_ {
        std::iter::successors(self.innermost[block.0 as usize], |id| self.get(*id).parent)
    }

    pub fn contains(&self, id: LoopId, block: BlockId) -> bool {
        self.loops_of(block).any(|around| around == id)
    }

    /// The block that defines a value. Known only in a function with loops.
    pub fn home(&self, value: ValueId) -> BlockId {
        self.home[value.0 as usize]
    }

    pub fn latches(&self, id: LoopId) -> impl Iterator<Item = BlockId> + '_ {
        self.cfg.preds(self.get(id).header).iter().copied().filter(move |pred| self.contains(id, *pred))
    }

    /// The blocks, outside inner loops, that every iteration passes, in order. The header is the first.
    pub fn spine(&self, id: LoopId) -> Vec<BlockId> {
        let on_spine = |block: &BlockId| self.latches(id).all(|latch| self.cfg.dominates(*block, latch));
        let own = self.get(id).items.iter().filter_map(|item| match item {
            Item::Block(block) => Some(*block),
            Item::Loop(_) => None,
        });
        own.filter(on_spine).collect()
    }

    /// The values that an iteration computes before it reaches `cut`, a block of the spine, and may use after.
    pub fn carried_past(&self, function: &Function, id: LoopId, cut: BlockId) -> Vec<ValueId> {
        let before = |block: BlockId| self.contains(id, block) && !self.cfg.dominates(cut, block);
        let mut carried = self.get(id).live_out.clone();
        let after = self.get(id).blocks.iter().flat_map(|block| {
            std::iter::once(*block).chain(function.blocks[block.0 as usize].successors().iter().copied())
        });
        for block in after {
            for_each_use(function, block, |value, at| {
                if !before(at) {
                    carried.push(value);
                }
            });
        }
        carried.retain(|value| before(self.home(*value)) && self.cfg.dominates(self.home(*value), cut));
        carried.sort();
        carried.dedup();
        carried
    }

    /// Orders `blocks` (given in reverse postorder), ignoring edges to the header of `within`; cycles become loops.
    /// Where there is a choice, the order of the text decides, since passes tend to keep it.
    fn arrange(&mut self, function: &Function, blocks: &[BlockId], within: Option<LoopId>) -> Vec<Item> {
        let header = within.map(|id| self.get(id).header);
        let place: FxHashMap<BlockId, usize> = blocks.iter().enumerate().map(|(at, block)| (*block, at)).collect();
        let inside = |block: &BlockId| place.get(block).copied().filter(|_| Some(*block) != header);
        let successors = |at: usize| function.blocks[blocks[at].0 as usize].successors().iter().filter_map(inside);

        // Kosaraju: in reverse postorder, whatever reaches a block and is still unclaimed shares its component.
        let mut leader = vec![usize::MAX; blocks.len()];
        let mut members = vec![Vec::new(); blocks.len()];
        for first in 0..blocks.len() {
            let mut stack = vec![first];
            while let Some(at) = stack.pop() {
                if leader[at] == usize::MAX {
                    leader[at] = first;
                    if Some(blocks[at]) != header {
                        stack.extend(self.cfg.preds(blocks[at]).iter().filter_map(|pred| place.get(pred)));
                    }
                }
            }
            members[leader[first]].push(first);
        }

        let mut waiting = vec![0; blocks.len()];
        for from in 0..blocks.len() {
            successors(from).filter(|to| leader[*to] != leader[from]).for_each(|to| waiting[leader[to]] += 1);
        }
        let mut ready = BinaryHeap::from([Reverse((blocks[0], 0))]);
        let mut items = Vec::new();
        while let Some(Reverse((block, first))) = ready.pop() {
            for to in members[first].iter().flat_map(|from| successors(*from)).map(|to| leader[to]) {
                if to != first {
                    waiting[to] -= 1;
                    if waiting[to] == 0 {
                        ready.push(Reverse((blocks[to], to)));
                    }
                }
            }
            let cyclic = members[first].len() > 1 || successors(first).any(|to| to == first);
            let body = members[first].iter().map(|at| blocks[*at]);
            items.push(if cyclic { Item::Loop(self.add_loop(body.collect(), within)) } else { Item::Block(block) });
        }
        items
    }

    fn add_loop(&mut self, blocks: Vec<BlockId>, parent: Option<LoopId>) -> LoopId {
        let id = LoopId(self.loops.len() as u32);
        let header = blocks[0];
        blocks.iter().for_each(|block| self.innermost[block.0 as usize] = Some(id));
        let reducible = blocks.iter().all(|block| self.cfg.dominates(header, *block));
        self.loops.push(Loop { header, parent, items: Vec::new(), blocks, reducible, live_out: Vec::new() });
        id
    }

    fn find_live_outs(&mut self, function: &Function, blocks: &[BlockId]) {
        for block in blocks {
            for result in function.blocks[block.0 as usize].insts.iter().filter_map(|inst| inst.result) {
                self.home[result.0 as usize] = *block;
            }
        }
        let mut found = Vec::new();
        for block in blocks {
            for_each_use(function, *block, |value, at| {
                let left = self.loops_of(self.home(value)).take_while(|id| !self.contains(*id, at));
                found.extend(left.map(|id| (id, value)));
            });
        }
        found.sort();
        found.dedup();
        for (id, value) in found {
            self.loops[id.0 as usize].live_out.push(value);
        }
    }
}

/// Each local that a block uses, and where: a phi uses its operand at the end of the predecessor.
fn for_each_use(function: &Function, block: BlockId, mut visit: impl FnMut(ValueId, BlockId)) {
    for inst in &function.blocks[block.0 as usize].insts {
        for (position, operand) in inst.uses().enumerate() {
            if let Value::Local(value) = operand.value {
                visit(value, if matches!(inst.op, Op::Phi(_)) { inst.blocks[position] } else { block });
            }
        }
    }
}
