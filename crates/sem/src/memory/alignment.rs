//! A read takes the alignment of each store in the log for granted. A side that made the store is undefined otherwise, but
//! one that goes on from the other side's log must show it.

use super::blocks::misaligned;
use super::{Contents, Mem};
use crate::world::World;
use llrefine_term::Term;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

fn parts(node: &Contents) -> SmallVec<[Mem; 2]> {
    match *node {
        Contents::Store { before, .. } | Contents::Whole { parts: before, .. } => smallvec![before],
        Contents::Overlay { before, top, .. } => smallvec![before, top],
        Contents::Either { yes, no, .. } => smallvec![yes, no],
        Contents::Unknown { .. } | Contents::Uninitialised | Contents::Fill(_) | Contents::Table { .. } => smallvec![],
    }
}

fn has_misaligned_store(w: &mut World, log: Mem, known: &mut FxHashMap<Mem, Term>) -> Term {
    let mut pending = vec![log];
    while let Some(mem) = pending.pop() {
        let node = w.memories.node(mem).clone();
        if let Some(part) = parts(&node).into_iter().find(|part| !known.contains_key(part)) {
            pending.extend([mem, part]);
            continue;
        }
        let condition = match node {
            Contents::Store { before, at, align, .. } => {
                let own = misaligned(w, at.address, align);
                w.t.or(own, known[&before])
            }
            Contents::Either { condition, yes, no } => w.t.ite(condition, known[&yes], known[&no]),
            _ => w.t.any(parts(&node).iter().map(|part| known[part])),
        };
        known.insert(mem, condition);
    }
    known[&log]
}

/// When the source would misread the target's log, though it reads its own rightly. A coarse read relies on no alignment.
pub fn assumes_more_alignment(w: &mut World, source: Mem, target: Mem) -> Term {
    if !w.precision.bytes {
        return Term::FALSE;
    }
    let mut known = std::mem::take(&mut w.memories.misaligned);
    let [ours, theirs] = [source, target].map(|log| has_misaligned_store(w, log, &mut known));
    w.memories.misaligned = known;
    w.and_not(theirs, ours)
}
