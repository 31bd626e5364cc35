//! Loops whose stores have become one `memset`, `memcpy` or `memmove` before the loop.

use super::counts::after;
use super::samples::Samples;
use llrefine_ir::edit::insts;
use llrefine_ir::{Function, Inst, Intrinsic, Op};
use llrefine_kernel::{Cell, Goal, Pending, SessionView};
use llrefine_sem::{Location, Role, Touch};

fn is_bulk(inst: &Inst) -> bool {
    matches!(inst.intrinsic(), Some(Intrinsic::MemSet | Intrinsic::MemCpy | Intrinsic::MemMove))
}

/// Whether the target has a loop, and fills or copies more ranges than the source does.
pub fn gains_bulk_writes(goal: &Goal) -> bool {
    let count = |function: &Function| insts(function).filter(|inst| is_bulk(inst)).count();
    goal.has_loops() && count(goal.target().function) > count(goal.source().function)
}

/// What is left, in each iteration of the phase at this position, of the ranges that the target wrote beforehand.
pub fn pending_ranges(session: &mut SessionView, at: usize) -> Vec<Pending> {
    let (w, phase) = (&mut session.w, &session.source.phases[at]);
    let (summary, own) = (&phase.related.summary, &session.source.run.touches);
    let Some(iterations) = summary.iterations else { return Vec::new() };
    let is_same = |a: &Touch, b: &Touch| (a.pointer.bits, a.length, a.write) == (b.pointer.bits, b.length, b.write);
    let kept = &session.target.run.touches[summary.touches.clone()];
    let is_removed =
        |touch: &&Touch| matches!(touch.inst.op, Op::Store(_)) && !kept.iter().any(|it| is_same(it, touch));
    let removed: Vec<&Touch> = own[phase.touches.clone()].iter().filter(is_removed).collect();
    let mut ranges = Vec::new();
    for bulk in session.target.run.touches[..summary.touches.start].iter().filter(|it| it.write && is_bulk(it.inst)) {
        let stores = || removed.iter().filter(|store| store.pointer.block == bulk.pointer.block);
        let is_new = !own[..phase.touches.start].iter().any(|touch| is_same(touch, bulk));
        // An access of a range is made only if the range is not empty.
        let is_before = w.guards.beyond(bulk.guard, summary.entry.state.guard, 1).is_some();
        let Some(store) = stores().next().filter(|_| is_new && is_before) else { continue };
        let bytes = stores().filter_map(|store| w.t.as_u64(store.length)).sum();
        let [first, second] = [0, 1].map(|count| after(w.terms(), store.pointer.bits, iterations, count));
        let [first, second] = [first, second].map(|address| Samples::default().row(w, address));
        let rises = first.iter().zip(second).filter(|(a, b)| b.wrapping_sub(**a) == bytes).count() * 2 > first.len();
        let (start, region) = (w.address(bulk.pointer), w.objects_of(Role::Target, bulk.pointer).first().copied());
        let (block, width) = (region.map_or(bulk.pointer.block, |id| w.object_block(id)), w.address_bits);
        let t = w.terms();
        let (count, bytes) = (t.resize(iterations, width, false), t.int(width, bytes));
        let done = t.mul(count, bytes);
        let at = Location { block, address: if rises { t.add(start, done) } else { start } };
        ranges.push(Pending {
            first: Cell { region, at, size: 1, pointer: false },
            length: t.sub(bulk.length, done),
            is_copied: bulk.inst.intrinsic() != Some(Intrinsic::MemSet),
        });
    }
    ranges
}
