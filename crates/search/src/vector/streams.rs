//! The ranges of memory that an iteration of a vector loop accesses, and which of them its run-time checks keep apart.

use crate::cells::cells_of;
use llrefine_ir::edit::insts;
use llrefine_ir::{Function, Inst, MetadataKind};
use llrefine_kernel::{Cell, Invariant, Separation, Summary, TargetRun, Workbench};
use llrefine_sem::{Location, Role, Touch};
use llrefine_term::Term;
use std::ops::Range;

/// With more streams than this, the accesses are scattered and no check speaks of them.
const MAX_STREAMS: usize = 12;
const MAX_BYTES: i64 = 1 << 13;

/// The accesses at constant offsets from one address.
struct Stream {
    block: Term,
    base: Term,
    bytes: Range<i64>,
    writes: bool,
}

fn is_scoped(inst: &Inst) -> bool {
    [MetadataKind::AliasScope, MetadataKind::NoAlias].iter().any(|kind| inst.attachment(*kind).is_some())
}

fn has_scope(touch: &Touch) -> bool {
    is_scoped(touch.inst)
}

pub fn scoped_accesses(function: &Function) -> usize {
    insts(function).filter(|inst| is_scoped(inst)).count()
}

/// The vectoriser adds scopes where it checks whole arrays, and none where it checks only the distance between them.
pub fn has_scopes(target: &TargetRun, summary: &Summary) -> bool {
    target.run.touches[summary.touches.clone()].iter().any(has_scope)
}

/// The accesses with scopes that were moved out of the loop.
fn hoisted<'t, 'a>(w: &Workbench, target: &'t TargetRun<'a>, summary: &Summary) -> Vec<&'t Touch<'a>> {
    let is_hoisted = |touch: &&Touch| has_scope(touch) && w.guards.extends(summary.entry.state.guard, touch.guard);
    target.run.touches[..summary.touches.start].iter().filter(is_hoisted).collect()
}

/// Those of the shared memory.
fn streams(w: &mut Workbench, target: &TargetRun, summary: &Summary) -> Vec<Stream> {
    let touches = hoisted(w, target, summary).into_iter().chain(&target.run.touches[summary.touches.clone()]);
    let mut streams: Vec<Stream> = Vec::new();
    for touch in touches {
        let (block, address) = (touch.pointer.block, w.address(touch.pointer));
        let (base, offset) = w.t.split_offset(address);
        let offset = offset.to_i64().filter(|offset| offset.unsigned_abs() < 1 << 40);
        let (Some(base), Some(start), Some(size @ 1..4096)) = (base, offset, w.t.as_u64(touch.length)) else {
            continue;
        };
        let end = start + size as i64;
        let is_shared = w.objects_of(Role::Target, touch.pointer).is_empty();
        match streams.iter_mut().find(|stream| (stream.block, stream.base) == (block, base)) {
            Some(stream) => {
                stream.bytes = stream.bytes.start.min(start)..stream.bytes.end.max(end);
                stream.writes |= touch.write;
            }
            None if is_shared => streams.push(Stream { block, base, bytes: start..end, writes: touch.write }),
            None => {}
        }
    }
    streams.retain(|stream| stream.bytes.end - stream.bytes.start <= MAX_BYTES);
    if streams.len() > MAX_STREAMS { Vec::new() } else { streams }
}

impl Stream {
    fn cell(&self, w: &mut Workbench, bytes: Range<i64>) -> Cell {
        let at = Location { block: self.block, address: w.plus(self.base, bytes.start as u64) };
        Cell { region: None, at, size: (bytes.end - bytes.start) as u32, pointer: false }
    }

    fn whole(&self, w: &mut Workbench) -> Cell {
        self.cell(w, self.bytes.clone())
    }

    fn runs_backwards(&self, w: &mut Workbench, summary: &Summary) -> bool {
        let (Some(iterations), t) = (summary.iterations, w.terms()) else { return false };
        let [first, second] = [0, 1].map(|count| crate::counts::after(t, self.base, iterations, count));
        let stride = t.sub(second, first);
        t.as_const(stride).is_some_and(|stride| stride.is_negative())
    }
}

/// For each two streams of which one writes. With scopes, they never meet, and nor do they meet those of the `earlier` vector
/// loops, which have the same scopes. Without: the one that comes later in an iteration does not start just ahead of the
/// other, where the source would come to what it has already accessed.
pub fn separations(w: &mut Workbench, target: &TargetRun, summary: &Summary, earlier: &[u32]) -> Vec<Separation> {
    let (own, is_scoped, mut separations) = (streams(w, target, summary), has_scopes(target, summary), Vec::new());
    for (at, second) in own.iter().enumerate() {
        for first in own[..at].iter().filter(|first| first.writes || second.writes) {
            let (behind, ahead) = if second.runs_backwards(w, summary) { (second, first) } else { (first, second) };
            let cells = match is_scoped {
                true => [first.whole(w), second.whole(w)],
                false => [
                    behind.cell(w, behind.bytes.start + 1..behind.bytes.end),
                    ahead.cell(w, ahead.bytes.start..ahead.bytes.start + 1),
                ],
            };
            separations.push(Separation { cells, across: is_scoped.then_some(summary.instance) });
        }
    }
    for instance in earlier.iter().copied().filter(|it| is_scoped && has_scopes(target, target.summary(*it))) {
        for first in streams(w, target, target.summary(instance)) {
            for second in own.iter().filter(|second| (first.writes || second.writes) && first.block != second.block) {
                separations.push(Separation { cells: [first.whole(w), second.whole(w)], across: Some(instance) });
            }
        }
    }
    separations
}

/// What was loaded before the loop, under a scope, is still there in each iteration.
pub fn kept_loads(w: &mut Workbench, target: &TargetRun, summary: &Summary) -> Vec<Invariant> {
    let loads: Vec<&Touch> = hoisted(w, target, summary).into_iter().filter(|touch| !touch.write).collect();
    let cells = loads.into_iter().flat_map(|touch| cells_of(w, Role::Target, touch, summary.instance));
    cells.map(|cell| Invariant::Stores { cell, slot: None }).collect()
}
