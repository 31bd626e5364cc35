//! Finds the bytes of memory that one side carries round a loop as a value.

use llrefine_ir::{Op, Type};
use llrefine_kernel::{Cell, SessionView, Workbench};
use llrefine_sem::{Contents, Lane, Location, Mem, Region, Role, Touch, World};
use llrefine_term::Term;
use std::collections::BTreeSet;

/// The cells of a plain load or store whose place does not depend on the loop instance.
pub fn cells_of(w: &mut Workbench, role: Role, touch: &Touch, instance: u32) -> Vec<Cell> {
    let ty = match &touch.inst.op {
        Op::Load(_) => &touch.inst.ty,
        Op::Store(_) => &touch.inst.operands[0].ty,
        _ => return Vec::new(),
    };
    let objects = w.objects_of(role, touch.pointer);
    let (region, lanes) = (objects.first().copied(), llrefine_sem::lane_types(ty).len() as u64);
    let size = w.t.as_u64(touch.length).unwrap_or(0) / lanes.max(1);
    let address = w.address(touch.pointer);
    let fixed = [address, touch.pointer.block].into_iter().all(|term| w.instance_of(term) < instance);
    let one_region = region.is_none() || w.sets.len(touch.pointer.targets) == 1;
    let block = region.map_or(touch.pointer.block, |id| w.object_block(id));
    let cell = |lane: u64| {
        let at = Location { block, address: w.plus(address, lane * size) };
        Cell { region, at, size: size as u32, pointer: matches!(ty.scalar(), Type::Ptr(_)) }
    };
    (0..lanes).filter(|_| fixed && one_region && size > 0 && lanes <= 16).map(cell).collect()
}

/// The places that either log stores to since the two parted.
fn stored_since(w: &World, region: Region, logs: [Mem; 2]) -> Vec<Cell> {
    let floor = w.memories.common_past(logs[0], logs[1]);
    let (mut stack, mut stores) = (logs.to_vec(), [Vec::new(), Vec::new()]);
    for found in &mut stores {
        let mut pending: Vec<Mem> = stack.pop().into_iter().collect();
        while let Some(mem) = pending.pop().filter(|_| found.len() + pending.len() < 64) {
            match w.memories.node(mem) {
                _ if Some(mem) <= floor => {}
                Contents::Store { before, at, value, .. } => {
                    found.push((
                        Cell { region, at: *at, size: w.t.width(value.bits) / 8, pointer: value.wild != Term::TRUE },
                        *value,
                    ));
                    pending.push(*before);
                }
                Contents::Overlay { before, .. } => pending.push(*before),
                Contents::Either { yes, no, .. } => pending.extend([*yes, *no]),
                _ => {}
            }
        }
    }
    let one_sided = |store: &&(Cell, Lane)| !stores.iter().all(|side| side.contains(store));
    stores.iter().flatten().filter(one_sided).map(|store| store.0).collect()
}

/// The regions in which the source's loop stores to a fixed place, if the target's stores less: it may carry that as a value.
pub fn promoted_regions(session: &mut SessionView, at: usize) -> BTreeSet<Region> {
    let (w, phase) = (&mut session.w, &session.source.phases[at]);
    let summary = &phase.related.summary;
    let sides =
        [&session.source.run.touches[phase.touches.clone()], &session.target.run.touches[summary.touches.clone()]];
    let [ours, theirs] = sides.map(|touches| touches.iter().filter(|it| it.write).collect::<Vec<_>>());
    if ours.len() <= theirs.len() {
        return BTreeSet::new();
    }
    let kept: Vec<Cell> = theirs.iter().flat_map(|it| cells_of(w, Role::Target, it, summary.instance)).collect();
    let cells = ours.iter().flat_map(|it| cells_of(w, Role::Source, it, summary.instance));
    let is_shared = |cell: &Cell| summary.head.state.memory.region(cell.region).is_some();
    cells.filter(|cell| is_shared(cell) && !kept.contains(cell)).map(|cell| cell.region).collect()
}

/// The cells that the source needs in a phase: in the regions that it has to itself, or else in `disputed`.
pub fn find_cells(session: &mut SessionView, at: usize, disputed: Option<Region>) -> Vec<Cell> {
    const MAX_CELLS: usize = 64;
    let (w, phase, run) = (&mut session.w, &session.source.phases[at], &session.source.run);
    let (related, summary) = (&phase.related, &phase.related.summary);
    let (ours, theirs) = (&related.head.state.memory, &summary.head.state.memory);
    let mut cells = Vec::new();
    if let Some(region) = disputed {
        let mut written = |role, touches: &[Touch]| -> Vec<Cell> {
            touches.iter().filter(|it| it.write).flat_map(|it| cells_of(w, role, it, summary.instance)).collect()
        };
        let tgt = written(Role::Target, &session.target.run.touches[summary.touches.clone()]);
        cells = written(Role::Source, &run.touches[phase.touches.clone()]);
        cells.retain(|cell| cell.region == region && !tgt.contains(cell));
        let logs = related.entry.state.memory.region(region).zip(summary.entry.state.memory.region(region));
        cells.extend(logs.map(|logs| stored_since(w, region, logs.into())).unwrap_or_default());
    } else if let Some(back) = &phase.back {
        let is_own = |region: Region| theirs.region(region).is_none() || related.relation.apart.contains(&region);
        let changes = |region: Region| ours.region(region) != back.state.memory.region(region);
        let touches = run.touches[phase.touches.clone()].iter().chain(&run.touches);
        cells = touches.flat_map(|touch| cells_of(w, Role::Source, touch, summary.instance)).collect();
        cells.retain(|cell| is_own(cell.region) && changes(cell.region));
    }
    // Of cells that overlap, the first is kept.
    let mut distinct: Vec<Cell> = related.relation.cells.clone();
    for cell in cells {
        let mut overlaps = |other: &Cell| {
            let distance = w.terms().sub(cell.at.address, other.at.address);
            let distance = w.t.as_const(distance).and_then(|distance| distance.to_i64());
            other.region == cell.region
                && distance.is_some_and(|it| -i64::from(cell.size) < it && it < i64::from(other.size))
        };
        if distinct.len() < MAX_CELLS && !distinct.iter().any(&mut overlaps) {
            distinct.push(cell);
        }
    }
    distinct
}
