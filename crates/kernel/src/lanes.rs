//! The vectors that a loop of the target carries: those that count, and those that accumulate.

use llrefine_ir::{Function, Type, ValueId};
use llrefine_sem::value::{self, Fold};
use llrefine_sem::{Lane, Point, Set, Unknowns, World};
use llrefine_term::Term;

/// A lane that moves `factor` times as far as the lane `counter` does, so that it needs no variable for its bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Follower {
    lane: usize,
    counter: usize,
    factor: i64,
}

impl Follower {
    /// Its bits when the counter has these.
    fn bits(self, w: &mut World, entry: &Point, counter: Term) -> Term {
        let (start, width) = (entry.lanes[self.lane].bits, w.t.width(entry.lanes[self.lane].bits));
        let [now, first] = [counter, entry.lanes[self.counter].bits].map(|bits| w.t.trunc(bits, width));
        let (count, factor) = (w.t.sub(now, first), w.t.signed(width, self.factor));
        let moved = w.t.mul(count, factor);
        w.t.add(start, moved)
    }

    /// Gives the lane its bits at the head, unless it or the counter may be undef.
    pub fn place(self, w: &mut World, entry: &Point, head: &mut Point, unknowns: &mut [Unknowns]) {
        if [self.lane, self.counter].iter().all(|at| head.lanes[*at].varies == Term::FALSE) {
            head.lanes[self.lane].bits = self.bits(w, entry, head.lanes[self.counter].bits);
            unknowns[self.lane].lane = head.lanes[self.lane];
        }
    }

    /// Whether an iteration leaves the lane where the next will take it to be.
    pub fn keeps_up(self, w: &mut World, entry: &Point, back: &Point) -> bool {
        back.lanes[self.lane].bits == self.bits(w, entry, back.lanes[self.counter].bits)
    }
}

/// The lanes of vectors whose stride is a multiple of that of the first scalar that counts upwards.
pub(super) fn followers(
    w: &mut World,
    function: &Function,
    owners: &[ValueId],
    head: &Point,
    back: &Point,
) -> Vec<Follower> {
    let stride = |(before, after): (&Lane, &Lane)| {
        let stride = w.t.sub(after.bits, before.bits);
        Some((w.t.as_const(stride)?.to_i64()?, w.t.width(stride))).filter(|_| before.varies == Term::FALSE)
    };
    let strides: Vec<Option<(i64, u32)>> = head.lanes.iter().zip(&back.lanes).map(stride).collect();
    let ty = |at: usize| &function.values[owners[at].0 as usize].ty;
    let counts = |at: usize| Some((at, strides[at].filter(|it| it.0 > 0 && matches!(ty(at), Type::Int(_)))?));
    let Some((counter, (step, counter_width))) = (0..strides.len()).find_map(counts) else { return Vec::new() };
    let follower = |lane: usize| {
        let (stride, width) = strides[lane].filter(|_| matches!(ty(lane), Type::Vector { .. }))?;
        (stride % step == 0 && width <= counter_width).then_some(Follower { lane, counter, factor: stride / step })
    };
    (0..strides.len()).filter_map(follower).collect()
}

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
