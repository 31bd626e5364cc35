//! Which local of the target stands for each local of the source, where names do not tell.

use llrefine_sem::{Lane, ObjectKey, ObjectKind, Role, Run, World};
use rustc_hash::FxHashMap;

pub type Locals = Vec<(ObjectKey, ObjectKey)>;

fn local(w: &World, role: Role, lane: Lane) -> Option<ObjectKey> {
    let [id] = w.sets.members(lane.targets)[..] else { return None };
    w.blocks.of(role).objects.get(&id).filter(|object| object.kind == ObjectKind::Stack).map(|it| it.key.clone())
}

/// Pairs the locals that the two sides first pass to the same call. True if that pairs two of different names, so that
/// the source should be encoded again.
pub fn pair_locals(w: &World, source: &Run, target: &Run, paired: &mut Locals) -> bool {
    let tgt: FxHashMap<_, _> = target.events.iter().map(|event| ((event.guard, event.index), event)).collect();
    let mut changed = false;
    for event in source.events.iter().filter(|event| event.address.is_some()) {
        let Some(twin) = tgt.get(&(event.guard, event.index)).filter(|twin| twin.is_like(event)) else { continue };
        for (ours, theirs) in event.args.iter().zip(&twin.args) {
            if let Some((ours, theirs)) = local(w, Role::Source, *ours).zip(local(w, Role::Target, *theirs))
                && paired.iter().all(|(source, target)| *source != ours && *target != theirs)
            {
                changed |= ours != theirs;
                paired.push((ours, theirs));
            }
        }
    }
    changed
}
