//! Guesses, from the text alone, which loop of the source each loop of the target came from.

use llrefine_ir::analysis::{LoopId, Nest};
use llrefine_ir::edit::{callee, insts};
use llrefine_ir::{BlockId, Function, Inst, Op, Value, is_numbered};
use llrefine_kernel::{LoopKey, Pair, TargetRun};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::rc::Rc;

#[derive(Clone)]
pub struct Text<'a> {
    pub function: &'a Function,
    pub nest: Rc<Nest>,
    pub id: LoopId,
}

/// By the target's loop.
pub type Origins<'a> = FxHashMap<LoopKey, (Text<'a>, Text<'a>)>;

impl<'a> Text<'a> {
    pub fn key(&self) -> LoopKey {
        (self.function.name.clone(), self.id)
    }

    pub fn insts(&self) -> impl Iterator<Item = &'a Inst> {
        self.nest.get(self.id).blocks.iter().flat_map(|block| &self.function.blocks[block.0 as usize].insts)
    }

    fn name(&self, block: BlockId) -> &'a str {
        &self.function.blocks[block.0 as usize].name
    }

    /// The names of its function and of its header.
    fn header(&self) -> (&'a str, &'a str) {
        (&self.function.name, self.name(self.nest.get(self.id).header))
    }

    fn exits_at(&self, block: BlockId) -> bool {
        self.function.blocks[block.0 as usize].successors().iter().any(|next| !self.nest.contains(self.id, *next))
    }

    fn exits_at_latch(&self) -> bool {
        self.nest.latches(self.id).any(|latch| self.exits_at(latch))
    }

    /// Its names with their prefixes, as passes add suffixes; and its operations with their constants.
    fn features(&self) -> FxHashSet<u64> {
        let blocks = self.nest.get(self.id).blocks.iter().map(|block| self.name(*block));
        let values = self.insts().filter_map(|inst| Some(&*self.function.values[inst.result?.0 as usize].name));
        let mut features = FxHashSet::default();
        for name in blocks.chain(values).filter(|name| !is_numbered(name)) {
            let ends = name.match_indices('.').map(|(at, _)| at).chain([name.len()]);
            features.extend(ends.map(|end| FxBuildHasher.hash_one(&name[..end])));
        }
        for inst in self.insts() {
            let keyword = inst.op.keyword();
            let constants = inst.uses().filter(|operand| matches!(operand.value, Value::Global(_) | Value::Bits(_)));
            features.extend(constants.map(|operand| FxBuildHasher.hash_one((keyword, &operand.value))));
            features.insert(FxBuildHasher.hash_one((keyword, inst.ty.scalar())));
        }
        features
    }

    /// The blocks at which the source's loop may be cut to run in step with the target's, the likeliest first.
    pub fn cuts(&self, target: &Text) -> Vec<BlockId> {
        let own = self.nest.get(self.id);
        let mut spine = if own.reducible { self.nest.spine(self.id) } else { vec![own.header] };
        let header = target.header().1;
        let named = spine.iter().position(|block| !is_numbered(header) && self.name(*block) == header);
        let rotated = self.exits_at(own.header) && !self.exits_at_latch() && target.exits_at_latch();
        let likeliest = named.unwrap_or(usize::from(rotated && spine.len() > 1));
        let after_exit: Vec<BlockId> =
            spine.windows(2).filter(|pair| self.exits_at(pair[0])).map(|pair| pair[1]).collect();
        spine[..=likeliest].rotate_right(1);
        let first = spine[0];
        spine.retain(|block| *block == first || *block == own.header || after_exit.first() == Some(block));
        spine
    }

    /// Whether the two have the same operations in the same order, so that a pass has likely left the loop alone.
    pub fn is_like(&self, other: &Text) -> bool {
        let operation = |inst: &'_ Inst| (inst.op.keyword(), inst.op.flags(), inst.ty.clone());
        self.insts().map(operation).eq(other.insts().map(operation))
    }

    pub fn only_computes(&self) -> bool {
        !self.insts().any(|inst| matches!(inst.op, Op::Load(_) | Op::Store(_) | Op::Call(_) | Op::Invoke(_)))
    }

    /// Whether nothing that it does can be seen afterwards.
    pub fn is_idle(&self) -> bool {
        let acts = |inst: &Inst| matches!(inst.op, Op::Store(_) | Op::Call(_) | Op::Invoke(_));
        let blocks =
            self.nest.get(self.id).blocks.iter().flat_map(|block| self.function.blocks[block.0 as usize].successors());
        let mut exits = blocks.filter(|block| !self.nest.contains(self.id, **block));
        let has_phi = |block: &BlockId| matches!(self.function.blocks[block.0 as usize].insts[0].op, Op::Phi(_));
        !self.insts().any(acts) && self.nest.get(self.id).live_out.is_empty() && !exits.any(has_phi)
    }
}

/// The callees that are followed and that this side gets to. Where both sides are in one module, the rest are the other's.
fn followed_callees<'a>(program: &llrefine_sem::Program<'a>) -> Vec<&'a Function> {
    let (mut reached, mut pending) = (BTreeMap::new(), vec![program.function]);
    while let Some(caller) = pending.pop() {
        let called = insts(caller).filter_map(callee).filter(|name| program.inlined.contains(*name));
        let defined = called.filter_map(|name| program.module.function(name)).filter(|it| !it.is_declaration());
        pending.extend(defined.filter(|it| reached.insert(&it.name, *it).is_none()));
    }
    reached.into_values().collect()
}

fn loops<'a>(program: &llrefine_sem::Program<'a>) -> Vec<Text<'a>> {
    let nests = followed_callees(program).into_iter().map(|function| (function, Rc::new(Nest::new(function))));
    let mut texts = Vec::new();
    for (function, nest) in [(program.function, program.nest.clone())].into_iter().chain(nests) {
        let mut ids: Vec<LoopId> = (0..nest.loops.len() as u32).map(LoopId).collect();
        ids.sort_by_key(|id| nest.get(*id).header);
        texts.extend(ids.into_iter().map(|id| Text { function, nest: nest.clone(), id }));
    }
    texts
}

/// Each loop of the target goes to the most similar loop of the source, and if possible to one of its own.
pub fn origins<'a>(pair: &Pair<'a>, target: &TargetRun<'a>) -> Origins<'a> {
    /// Loops are compared with so many on either side of their own place in the text.
    const NEARBY: usize = 24;
    let run: FxHashSet<&LoopKey> = target.summaries.iter().map(|summary| &summary.key).collect();
    if run.is_empty() {
        return Origins::default();
    }
    let (sources, mut targets) = (loops(&pair.source), loops(&pair.target));
    targets.retain(|text| run.contains(&text.key()));
    let [ours, theirs] = [&sources, &targets].map(|texts| texts.iter().map(Text::features).collect::<Vec<_>>());
    let mut scores = Vec::new();
    for (target, features) in theirs.iter().enumerate() {
        let place = target * sources.len() / targets.len();
        for (source, own) in ours.iter().enumerate().take(place + NEARBY).skip(place.saturating_sub(NEARBY)) {
            let shared = features.intersection(own).count();
            let similarity = 1000 * shared / (features.len() + own.len() - shared).max(1);
            let (ours, theirs) = (sources[source].header(), targets[target].header());
            let is_namesake = ours == theirs && !is_numbered(ours.1);
            let similarity = similarity + if is_namesake { 400 } else { 0 };
            scores.push((similarity as i64 - source.abs_diff(place) as i64, target, source));
        }
    }
    scores.sort_by_key(|score| -score.0);
    let (mut chosen, mut best, mut taken) =
        (vec![None; targets.len()], vec![None; targets.len()], FxHashSet::default());
    for (score, target, source) in scores {
        let (top, _) = *best[target].get_or_insert((score, source));
        if chosen[target].is_none() && score * 10 >= top * 8 && taken.insert(source) {
            chosen[target] = Some(source);
        }
    }
    let origin = |(at, text): (usize, Text<'a>)| {
        Some((text.key(), (sources[chosen[at].or(best[at].map(|best| best.1))?].clone(), text)))
    };
    targets.into_iter().enumerate().filter_map(origin).collect()
}
