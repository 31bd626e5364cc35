//! The lanes over which a loop of the target spreads an accumulator.

use llrefine_sem::value::{self, Fold};
use llrefine_sem::{Lane, Set, World};
use llrefine_term::Term;

/// The operation on all the lanes, and when that cannot be relied on.
///
/// At the head of the next iteration each lane reads undef for itself, so no two may share a reading here. The least or
/// the greatest of several readings of one value is itself a reading of it.
pub(super) fn folded(w: &mut World, fold: Fold, lanes: &[Lane]) -> (Lane, Term) {
    let mut lanes = lanes.to_vec();
    if matches!(fold, Fold::MinMax { .. }) {
        lanes.dedup();
    }
    let (mut seen, mut are_tied) = (Set::EMPTY, false);
    for lane in &lanes {
        are_tied |= w.sets.meet(seen, lane.reads);
        seen = w.sets.union(seen, lane.reads);
    }
    let bits = fold.apply(w, &lanes.iter().map(|lane| lane.bits).collect::<Vec<_>>());
    let result = Lane { poison: w.t.any(lanes.iter().map(|lane| lane.poison)), ..w.number(bits) };
    let unsure = if are_tied { w.t.any(lanes.iter().map(|lane| lane.varies)) } else { Term::FALSE };
    (value::computed(w, result, &lanes, matches!(fold, Fold::Add | Fold::Xor)), unsure)
}
