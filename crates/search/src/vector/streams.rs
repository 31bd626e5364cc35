//! The ranges of memory that an iteration of a vector loop accesses, and which of them its run-time checks keep apart.

use llrefine_ir::MetadataKind;
use llrefine_kernel::{Cell, Separation, Summary, TargetRun, Workbench};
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

fn has_scope(touch: &Touch) -> bool {
    [MetadataKind::AliasScope, MetadataKind::NoAlias].iter().any(|kind| touch.inst.attachment(*kind).is_some())
}

/// The vectoriser adds scopes where it checks whole arrays, and none where it checks only the distance between them.
pub fn has_scopes(target: &TargetRun, summary: &Summary) -> bool {
    target.run.touches[summary.touches.clone()].iter().any(has_scope)
}

/// Those of the shared memory, with the loads that were moved out of the loop.
fn streams(w: &mut Workbench, target: &TargetRun, summary: &Summary) -> Vec<Stream> {
    let hoisted = target.run.touches[..summary.touches.start]
        .iter()
        .filter(|touch| has_scope(touch) && w.guards.extends(summary.entry.state.guard, touch.guard));
    let touches: Vec<&Touch> = hoisted.chain(&target.run.touches[summary.touches.clone()]).collect();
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

    fn runs_backwards(&self, w: &mut Workbench, summary: &Summary) -> bool {
        let next = summary.back.iter().flat_map(|back| &back.lanes).map(|lane| lane.bits);
        let mut advanced = summary.unknowns.iter().map(|unknown| unknown.plain).zip(next).collect();
        let next = w.terms().substitute(self.base, &mut advanced);
        let stride = w.terms().sub(next, self.base);
        w.t.as_const(stride).is_some_and(|stride| stride.is_negative())
    }
}

/// For each two streams of which one writes. Without scopes: the one that comes later in an iteration does not start
/// just ahead of the other, where the source would come to what it has already accessed.
pub fn separations(w: &mut Workbench, target: &TargetRun, summary: &Summary) -> Vec<Separation> {
    let (streams, always) = (streams(w, target, summary), has_scopes(target, summary));
    let mut separations = Vec::new();
    for (at, later) in streams.iter().enumerate() {
        for earlier in streams[..at].iter().filter(|earlier| earlier.writes || later.writes) {
            let (behind, ahead) = if later.runs_backwards(w, summary) { (later, earlier) } else { (earlier, later) };
            let cells = match always {
                true => [behind, ahead].map(|stream| stream.cell(w, stream.bytes.clone())),
                false => [
                    behind.cell(w, behind.bytes.start + 1..behind.bytes.end),
                    ahead.cell(w, ahead.bytes.start..ahead.bytes.start + 1),
                ],
            };
            separations.push(Separation { cells, always });
        }
    }
    separations
}
