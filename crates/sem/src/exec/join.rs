//! Joins of paths. The terms of a join depend on which paths meet, and as little as may be on the blocks that they pass.

use crate::exec::Guard;
use crate::exec::{Edge, Exec, State};
use crate::memory;
use crate::world::World;
use llrefine_ir::{Block, BlockId, Flags, Op, is_numbered};
use llrefine_term::Term;

/// So many paths are put in order, and searched for the closest two.
const ORDERED: usize = 64;

/// Joins paths that exclude each other, the closest first, so that each choice is by a local condition.
pub(super) fn merge<T>(
    w: &mut World,
    mut paths: Vec<(Guard, T)>,
    pick: impl Fn(&mut World, Term, T, T) -> T,
) -> Option<(Guard, T)> {
    if paths.len() <= ORDERED {
        paths.sort_by(|a, b| w.guards.order(a.0, b.0));
    }
    let closeness = |w: &World, pair: &[(Guard, T)]| w.guards.depth_of_fork(pair[0].0, pair[1].0);
    let mut close: Vec<u32> = paths.windows(2).map(|pair| closeness(w, pair)).collect();
    while let Some(at) = (close.len().saturating_sub(ORDERED)..close.len()).max_by_key(|at| close[*at]) {
        let (second, first) = (paths.remove(at + 1), paths.remove(at));
        let (guard, condition) = w.guards.join(&mut w.t, first.0, second.0);
        paths.insert(at, (guard, pick(w, condition, first.1, second.1)));
        close.remove(at);
        for near in at.saturating_sub(1)..close.len().min(at + 1) {
            close[near] = closeness(w, &paths[near..]);
        }
    }
    paths.pop()
}

pub fn merge_edges(w: &mut World, edges: Vec<Edge>) -> Option<Edge> {
    let live = edges.into_iter().filter(|edge| edge.state.guard != Guard::NEVER);
    let (guard, mut edge) = merge(w, live.map(|edge| (edge.state.guard, edge)).collect(), |w, pick, a, b| Edge {
        state: State {
            guard: a.state.guard,
            index: w.t.ite(pick, a.state.index, b.state.index),
            synchronised: w.t.ite(pick, a.state.synchronised, b.state.synchronised),
            hidden: w.t.ite(pick, a.state.hidden, b.state.hidden),
            memory: memory::pick_memory(w, pick, &a.state.memory, &b.state.memory),
        },
        values: a.values.iter().zip(&b.values).map(|(a, b)| w.pick_val(pick, a, b)).collect(),
    })?;
    edge.state.guard = guard;
    Some(edge)
}

/// The part of an edge on which `condition` holds.
pub fn edge_if(w: &mut World, edge: &Edge, condition: Term) -> Option<Edge> {
    let guard = w.extend(edge.state.guard, condition);
    (guard != Guard::NEVER).then(|| Edge { state: State { guard, ..edge.state.clone() }, values: edge.values.clone() })
}

/// Where a block goes, if it has nothing but plain phis and a jump.
fn forwards_to(block: &Block) -> Option<BlockId> {
    let (last, phis) = block.insts.split_last()?;
    let is_jump = last.op == Op::Br && last.operands.is_empty();
    (is_jump && phis.iter().all(|inst| inst.op == Op::Phi(Flags::default()))).then(|| last.blocks[0])
}

impl Exec<'_, '_> {
    /// The join that a block only passes its paths on to, if they should meet there at once. Passes add and remove such
    /// blocks all the time. One is kept where the other side does work in it, and where its phis are to be shown.
    pub(crate) fn join_after(&self, id: BlockId) -> Option<BlockId> {
        let (nest, block) = (&self.frame().nest, &self.frame().function.blocks[id.0 as usize]);
        let next = forwards_to(block).filter(|_| !self.w.precision.expand)?;
        let around = nest.loops_of(id).next();
        let is_cut = around.is_some_and(|it| !nest.get(it).reducible || [id, next].contains(&nest.get(it).header));
        let other = if self.w.is_source() { self.target.function } else { self.source.function };
        let works = |block: &&Block| forwards_to(block).is_none() && !is_numbered(&block.name);
        let working = || other.blocks.iter().filter(works).map(|block| &*block.name).collect();
        let other_works = || self.frames.len() == 1 && self.working_blocks.get_or_init(working).contains(&*block.name);
        let is_plain = !is_cut && around == nest.loops_of(next).next() && !nest.cfg.dominates(id, next);
        (is_plain && nest.cfg.preds(id).len() > 1 && !other_works()).then_some(next)
    }
}
