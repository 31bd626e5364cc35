//! The control-flow graph of a function: predecessors, block order and dominators.
//!
//! Dominators come from Lengauer and Tarjan's algorithm with path compression. Nothing here recurses.

use crate::{BlockId, Function};

const NONE: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub struct Cfg {
    preds: Vec<Vec<BlockId>>,
    reverse_postorder: Vec<BlockId>,
    idom: Vec<Option<BlockId>>,
    /// For each reachable block, its number in a preorder of the dominator tree, and the size of its subtree.
    subtree: Vec<Option<(u32, u32)>>,
}

/// A depth-first search from the entry.
struct Search {
    preorder: Vec<BlockId>,
    postorder: Vec<BlockId>,
    /// By block: its place in `preorder`, or `NONE`.
    number: Vec<u32>,
    /// By number: the number of its parent.
    parent: Vec<u32>,
}

impl Cfg {
    pub fn new(function: &Function) -> Cfg {
        let count = function.blocks.len();
        let mut preds = vec![Vec::new(); count];
        for (index, block) in function.blocks.iter().enumerate() {
            let from = BlockId(index as u32);
            for to in block.successors() {
                let list: &mut Vec<BlockId> = &mut preds[to.0 as usize];
                if list.last() != Some(&from) {
                    list.push(from);
                }
            }
        }
        let search = Search::new(function);
        let dominators = search.immediate_dominators(&preds);
        let (mut idom, mut subtree) = (vec![None; count], vec![None; count]);
        for (number, span) in subtrees(&dominators).into_iter().enumerate() {
            let block = search.preorder[number].0 as usize;
            subtree[block] = Some(span);
            idom[block] = (number != 0).then(|| search.preorder[dominators[number] as usize]);
        }
        Cfg { preds, reverse_postorder: search.postorder.into_iter().rev().collect(), idom, subtree }
    }

    /// The blocks that branch here, each once, in the order of the text. Unreachable ones are included.
    pub fn preds(&self, block: BlockId) -> &[BlockId] {
        &self.preds[block.0 as usize]
    }

    /// The reachable blocks, the entry first.
    pub fn reverse_postorder(&self) -> &[BlockId] {
        &self.reverse_postorder
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.subtree[block.0 as usize].is_some()
    }

    /// `None` for the entry and for unreachable blocks.
    pub fn idom(&self, block: BlockId) -> Option<BlockId> {
        self.idom[block.0 as usize]
    }

    /// Whether every path from the entry to `b` meets `a`. So a block dominates itself and every unreachable block.
    pub fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        match (self.subtree[a.0 as usize], self.subtree[b.0 as usize]) {
            (_, None) => true,
            (None, _) => false,
            (Some((first, size)), Some((number, _))) => first <= number && number < first + size,
        }
    }
}

impl Search {
    fn new(function: &Function) -> Search {
        let count = function.blocks.len();
        let mut search = Search { preorder: vec![], postorder: vec![], number: vec![NONE; count], parent: vec![] };
        let mut stack = Vec::new();
        let mut next = (count > 0).then_some((BlockId(0), 0));
        loop {
            if let Some((block, parent)) = next.take() {
                search.number[block.0 as usize] = search.preorder.len() as u32;
                search.preorder.push(block);
                search.parent.push(parent);
                // The last successor is searched first, so that reverse postorder follows the text.
                stack.push((block, function.blocks[block.0 as usize].successors().iter().rev()));
            }
            let Some((block, successors)) = stack.last_mut() else { return search };
            match successors.find(|to| search.number[to.0 as usize] == NONE) {
                Some(&to) => next = Some((to, search.number[block.0 as usize])),
                None => {
                    search.postorder.push(*block);
                    stack.pop();
                }
            }
        }
    }

    /// By number, the number of the immediate dominator.
    fn immediate_dominators(&self, preds: &[Vec<BlockId>]) -> Vec<u32> {
        let count = self.preorder.len();
        let numbers: Vec<u32> = (0..count as u32).collect();
        let mut forest = Forest { ancestor: vec![NONE; count], least: numbers.clone(), semi: numbers, path: vec![] };
        let mut buckets = vec![Vec::new(); count];
        let mut idom = vec![0; count];
        for node in (1..count).rev() {
            for pred in &preds[self.preorder[node].0 as usize] {
                let pred = self.number[pred.0 as usize];
                if pred != NONE {
                    let least = forest.least_on_path(pred as usize);
                    forest.semi[node] = forest.semi[node].min(forest.semi[least]);
                }
            }
            buckets[forest.semi[node] as usize].push(node);
            let parent = self.parent[node];
            forest.ancestor[node] = parent;
            for waiting in std::mem::take(&mut buckets[parent as usize]) {
                let least = forest.least_on_path(waiting);
                idom[waiting] = if forest.semi[least] < forest.semi[waiting] { least as u32 } else { parent };
            }
        }
        for node in 1..count {
            if idom[node] != forest.semi[node] {
                idom[node] = idom[idom[node] as usize];
            }
        }
        idom
    }
}

/// The part of the search tree that has been processed, by number.
struct Forest {
    ancestor: Vec<u32>,
    least: Vec<u32>,
    semi: Vec<u32>,
    path: Vec<usize>,
}

impl Forest {
    /// The node with the least semidominator between `node` and its root, the root left out.
    fn least_on_path(&mut self, node: usize) -> usize {
        let mut at = node;
        while self.ancestor[at] != NONE && self.ancestor[self.ancestor[at] as usize] != NONE {
            self.path.push(at);
            at = self.ancestor[at] as usize;
        }
        while let Some(at) = self.path.pop() {
            let above = self.ancestor[at] as usize;
            if self.semi[self.least[above] as usize] < self.semi[self.least[at] as usize] {
                self.least[at] = self.least[above];
            }
            self.ancestor[at] = self.ancestor[above];
        }
        self.least[node] as usize
    }
}

/// Each node's preorder number and subtree size, in a tree whose parents come before their children.
fn subtrees(parent: &[u32]) -> Vec<(u32, u32)> {
    let mut spans = vec![(0, 1); parent.len()];
    for node in (1..parent.len()).rev() {
        spans[parent[node] as usize].1 += spans[node].1;
    }
    let mut used = vec![1; parent.len()];
    for node in 1..parent.len() {
        let above = parent[node] as usize;
        spans[node].0 = spans[above].0 + used[above];
        used[above] += spans[node].1;
    }
    spans
}
