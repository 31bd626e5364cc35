//! The lanes that count in a loop of the target. Each is its start plus a multiple of the number of iterations, so they
//! need no variables of their own, and no invariant has to say how they are related.

use llrefine_sem::{Lane, Point, Unknown, Unknowns, World};
use llrefine_term::Term;

/// A lane that gains the same in every iteration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Counter {
    lane: usize,
    stride: Term,
    /// Whether it is poison just if it was on entry.
    keeps_poison: bool,
}

/// The number of iterations that are done. It wraps, but is as wide as any counter.
pub(super) fn iterations(w: &mut World, instance: u32, counters: &[Counter]) -> Term {
    let width = counters.iter().map(|counter| w.t.width(counter.stride)).fold(w.address_bits, u32::max);
    w.var(Unknown::Iterations, &[instance], width)
}

impl Counter {
    /// Gives the lane its value at the head. A start that may be undef stays the same set, moved along.
    pub fn place(self, w: &mut World, iterations: Term, entry: &Point, head: &mut Point, unknowns: &mut [Unknowns]) {
        let (start, any) = (entry.lanes[self.lane], head.lanes[self.lane]);
        let count = w.t.trunc(iterations, w.t.width(start.bits));
        let moved = w.t.mul(count, self.stride);
        let (bits, poison) = (w.t.add(start.bits, moved), if self.keeps_poison { start.poison } else { any.poison });
        head.lanes[self.lane] = Lane { bits, poison, varies: start.varies, reads: start.reads, ..any };
        unknowns[self.lane] = Unknowns { lane: head.lanes[self.lane], plain: bits };
    }
}

/// The lanes that an iteration moves by an amount that neither it nor a reading of undef changes. If these are the very
/// counters that were placed at the head, then by induction they were placed rightly.
pub(super) fn of_iteration(w: &mut World, instance: u32, head: &Point, back: &Point) -> Vec<Counter> {
    let counter = |(lane, (before, after)): (usize, (&Lane, &Lane))| {
        let stride = w.t.sub(after.bits, before.bits);
        let is_fixed = w.instance_of(stride) < instance && w.is_steady(stride);
        let keeps_poison = after.poison == before.poison;
        (is_fixed && w.t.width(stride) > 1).then_some(Counter { lane, stride, keeps_poison })
    };
    head.lanes.iter().zip(&back.lanes).enumerate().filter_map(counter).collect()
}
