//! The state at the head of a loop in an arbitrary iteration: unknown wherever an iteration may change it.

use crate::Unknown;
use crate::exec::{Edge, Exec, Res, State, Stop};
use crate::memory;
use crate::memory::{BLOCK_BITS, FOREIGN, INTEGER, ObjectId, Release};
use crate::memory::{Contents, HANDLE_BITS, Mem, Memory};
use crate::value;
use crate::value::Set;
use crate::value::{Lane, Val};
use crate::world::World;
use llrefine_ir::analysis::LoopId;
use llrefine_ir::{Attr, Attribute, Attrs, Op, Value};
use llrefine_term::Term;
use std::collections::{BTreeMap, BTreeSet};

/// An object's own memory, or for `None` the shared memory.
pub type Region = Option<ObjectId>;

/// An edge to a loop's cut, with its values as one list of lanes.
#[derive(Clone, Debug)]
pub struct Point {
    pub state: State,
    pub lanes: Vec<Lane>,
}

/// What one side's iterations change. It starts empty, and grows until it covers an iteration.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shape {
    pub varying: BTreeSet<usize>,
    /// The lanes whose provenance changes, with all that it may be.
    pub targets: BTreeMap<usize, Set>,
    pub events: bool,
    pub synchronises: bool,
    pub frees: bool,
    pub written: BTreeSet<Region>,
    /// Those of them that an iteration may put undef into. It matters only where the environment leaves none.
    pub given_undef: BTreeSet<Region>,
    pub reborn: BTreeSet<ObjectId>,
    pub escaping: BTreeSet<ObjectId>,
    pub holds: BTreeMap<ObjectId, Set>,
}

/// The variables that stand for one lane.
#[derive(Clone, Copy, Debug)]
pub struct Unknowns {
    pub lane: Lane,
    /// Its bits, when it is neither poison nor undef.
    pub plain: Term,
}

impl Point {
    pub fn of(edge: &Edge) -> Point {
        Point { state: edge.state.clone(), lanes: edge.values.iter().flatten().copied().collect() }
    }

    /// The edge with these lanes, cut into values as `like` is.
    pub fn edge(&self, like: &Edge) -> Edge {
        let mut lanes = self.lanes.iter().copied();
        let values = like.values.iter().map(|value| lanes.by_ref().take(value.len()).collect::<Val>()).collect();
        Edge { state: self.state.clone(), values }
    }
}

impl Memory {
    pub fn region(&self, region: Region) -> Option<Mem> {
        region.map_or(Some(self.shared), |id| Some(self.object(id)?.contents))
    }

    pub fn set_region(&mut self, region: Region, contents: Mem) {
        match region {
            None => self.shared = contents,
            Some(id) => self.set_object(id, self.object(id).map(|state| crate::ObjectState { contents, ..state })),
        }
    }
}

impl Shape {
    /// The shape that covers this one, and an iteration from `head` to `back`.
    pub fn covering(&self, w: &mut World, head: &Point, back: &Point) -> Res<Shape> {
        let mut shape = self.clone();
        shape.cover_state(w, &head.state, &back.state)?;
        for (at, (before, after)) in head.lanes.iter().zip(&back.lanes).enumerate() {
            shape.cover_lane(w, &head.state.memory, at, *before, *after)?;
        }
        Ok(shape)
    }

    /// Grows to cover a lane that goes from `head` to `back` in one iteration.
    pub fn cover_lane(&mut self, w: &mut World, memory: &Memory, at: usize, head: Lane, back: Lane) -> Res<()> {
        if head.varies == Term::FALSE && back.varies != Term::FALSE {
            self.varying.insert(at);
        }
        let same = head.block == back.block && head.wild == back.wild;
        let all = w.sets.union(head.targets, back.targets);
        if back.poison != Term::TRUE && (!same || all != head.targets && w.sets.members(all)[..] != [INTEGER]) {
            outlives(w, memory, all)?;
            let known = self.targets.entry(at).or_insert(Set::EMPTY);
            *known = w.sets.union(*known, all);
        }
        Ok(())
    }

    /// Grows to cover an iteration from `head` to `back`.
    pub fn cover_state(&mut self, w: &mut World, head: &State, back: &State) -> Res<()> {
        self.events |= head.index != back.index;
        self.synchronises |= head.synchronised != back.synchronised;
        self.frees |= head.memory.epoch != back.memory.epoch;
        self.written.extend((head.memory.shared != back.memory.shared).then_some(None));
        for (id, after) in back.memory.objects() {
            let Some(before) = head.memory.object(id) else {
                if after.escaped != Term::FALSE && after.live != Term::FALSE {
                    return Err(allocates());
                }
                continue;
            };
            self.written.extend((before.contents != after.contents).then_some(Some(id)));
            self.reborn.extend((before.live != after.live).then_some(id));
            self.escaping.extend(((before.escaped, before.writable) != (after.escaped, after.writable)).then_some(id));
            if w.sets.union(before.holds, after.holds) != before.holds {
                outlives(w, &head.memory, after.holds)?;
                let known = self.holds.entry(id).or_insert(Set::EMPTY);
                *known = w.sets.union(*known, after.holds);
            }
        }
        for region in self.written.iter().filter(|_| !w.precision.undef_environment) {
            let [before, after] =
                [head, back].map(|it| it.memory.region(*region).is_some_and(|log| w.memories.has_own_undef(log)));
            self.given_undef.extend((after && !before).then_some(*region));
        }
        Ok(())
    }
}

impl Exec<'_, '_> {
    /// What the text of a loop shows that it changes. Starting from this often saves an encoding.
    pub fn evident_shape(&self, id: LoopId) -> Shape {
        let (frame, mut shape) = (self.frame(), Shape::default());
        let is_exclusive = |(at, attrs): (usize, &Attrs)| {
            u64::from(attrs.has(Attribute::NoAlias) || attrs.ty(Attribute::ByVal).is_some()) << at
        };
        let exclusive: u64 = self.source.function.param_attrs.iter().take(64).enumerate().map(is_exclusive).sum();
        for inst in frame.nest.get(id).blocks.iter().flat_map(|block| &frame.function.blocks[block.0 as usize].insts) {
            if let Op::Store(_) = inst.op {
                let origin = crate::attr::outermost_origin(self, &inst.operands[1]);
                let is_shared = origin.global || !origin.unknown && origin.parameters & !exclusive != 0;
                shape.written.extend(is_shared.then_some(None));
            }
            let Some(Value::Global(name)) = inst.call().map(|call| &call.callee.value) else { continue };
            let says_nothing = |attrs: &Attrs| {
                !attrs.has(Attribute::NoFree) && !attrs.0.iter().any(|attr| matches!(attr, Attr::Memory(_)))
            };
            let is_unknown =
                !self.w.precision.library && !llrefine_ir::Intrinsic::reserves(name) && !self.inlined.contains(name);
            if is_unknown
                && inst.call().is_some_and(|call| says_nothing(&call.attrs))
                && self.module.function(name).is_some_and(|callee| says_nothing(&callee.attrs))
            {
                (shape.events, shape.frees, shape.synchronises) = (true, true, true);
                shape.written.insert(None);
            }
        }
        shape
    }
}

fn allocates() -> Stop {
    Stop::GaveUp("an object outlives the iteration that allocates it".into())
}

/// Every local among `targets` must exist before the loop.
fn outlives(w: &World, before: &Memory, targets: Set) -> Res<()> {
    let is_new = |id: &ObjectId| !memory::object(w, *id).kind.is_constant() && before.object(*id).is_none();
    if memory::objects_of(w, targets).iter().any(is_new) { Err(allocates()) } else { Ok(()) }
}

/// Any point that iterations of this shape may lead to from `entry`.
pub fn any_point(w: &mut World, key: u32, shape: &Shape, entry: &Point) -> (Point, Vec<Unknowns>) {
    let any = |(at, lane): (usize, &Lane)| any_lane(w, key, shape, at, *lane);
    let unknowns: Vec<Unknowns> = entry.lanes.iter().enumerate().map(any).collect();
    let lanes = unknowns.iter().map(|unknown| unknown.lane).collect();
    (Point { state: any_state(w, key, shape, &entry.state), lanes }, unknowns)
}

/// Any value that lane `at`, which enters as `entry`, may have. `key` names the loop and the side.
pub fn any_lane(w: &mut World, key: u32, shape: &Shape, at: usize, entry: Lane) -> Unknowns {
    let (key, width) = ([key, at as u32], w.t.width(entry.bits));
    let plain = w.var(Unknown::Carried, &key, width);
    let mut lane = Lane { bits: plain, poison: w.var(Unknown::Poisoned, &[key[0], key[1], 0], 1), ..entry };
    lane = Lane { varies: Term::FALSE, free: Term::FALSE, reads: Set::EMPTY, ..lane };
    if let Some(targets) = shape.targets.get(&at) {
        lane.targets = w.sets.union(*targets, entry.targets);
        let number = w.var(Unknown::CarriedBlock, &key, BLOCK_BITS);
        let mut objects: Vec<(ObjectId, Term)> =
            memory::objects_of(w, lane.targets).into_iter().map(|id| (id, Term::TRUE)).collect();
        let foreign = [FOREIGN, INTEGER].iter().any(|kind| w.sets.contains(lane.targets, *kind));
        lane.block = match objects.pop_if(|_| !foreign) {
            None => memory::with_unknown_block(w, lane, number, &objects).block,
            Some((last, _)) => objects.iter().fold(memory::object_block(w, last), |other, (id, _)| {
                let block = memory::object_block(w, *id);
                let named = w.t.eq(number, block);
                w.t.ite(named, block, other)
            }),
        };
        let tame = !w.sets.contains(lane.targets, INTEGER);
        lane.wild = if tame { Term::FALSE } else { w.var(Unknown::CarriedWild, &key, 1) };
    } else if entry.targets == Set::EMPTY {
        lane.targets = w.sets.of(&[INTEGER]);
    }
    if entry.varies != Term::FALSE || shape.varying.contains(&at) {
        let undef = w.var(Unknown::IsUndef, &[key[0], key[1], 0], 1);
        lane = value::maybe_undef(w, lane, undef, None);
    }
    Unknowns { lane, plain }
}

/// Any state that iterations of this shape may lead to from `entry`.
pub fn any_state(w: &mut World, key: u32, shape: &Shape, entry: &State) -> State {
    let mut state = entry.clone();
    if shape.events {
        state.index = w.var(Unknown::EventsSoFar, &[key], HANDLE_BITS);
        state.hidden = w.var(Unknown::HiddenState, &[key], HANDLE_BITS);
    }
    if shape.synchronises {
        state.synchronised = w.var(Unknown::Synchronised, &[key], HANDLE_BITS);
    }
    if shape.frees {
        let epoch = w.var(Unknown::Epoch, &[key], HANDLE_BITS);
        free_in_loop(w, &mut state, epoch);
    }
    for (id, mut object) in entry.memory.objects() {
        if shape.reborn.contains(&id) {
            object.live = w.var(Unknown::Live, &[key, id], 1);
        }
        if shape.escaping.contains(&id) {
            let escaped = w.var(Unknown::Escaped, &[key, id], 1);
            let writable = w.var(Unknown::Writable, &[key, id], 1);
            (object.escaped, object.writable) = (w.t.or(object.escaped, escaped), w.t.or(object.writable, writable));
        }
        object.holds = w.sets.union(object.holds, shape.holds.get(&id).copied().unwrap_or(Set::EMPTY));
        state.memory.set_object(id, Some(object));
    }
    let handle = w.var(Unknown::MemoryInLoop, &[key], HANDLE_BITS);
    for region in &shape.written {
        let escaped = reachable_from(w, &state.memory, *region);
        let had_undef = entry.memory.region(*region).is_none_or(|before| w.memories.has_own_undef(before));
        let has_own_undef = had_undef || shape.given_undef.contains(region);
        let contents = memory::mem(w, Contents::Unknown { handle, escaped, has_own_undef });
        state.memory.set_region(*region, contents);
    }
    state
}

/// Earlier iterations have freed some foreign blocks; `epoch` names those that are left.
pub fn free_in_loop(w: &mut World, state: &mut State, epoch: Term) {
    let happened = w.guards.term(state.guard);
    memory::side(w).releases.push((happened, Release::ByCall(epoch)));
    (state.memory.releases, state.memory.epoch) = (memory::side(w).releases.len() as u32, epoch);
}

/// The objects that a pointer stored in a region may point into.
pub fn reachable_from(w: &World, memory: &Memory, region: Region) -> crate::memory::Escaped {
    let holds = region.and_then(|id| memory.object(id)).map_or(Set::EMPTY, |state| state.holds);
    let mut objects = memory.escaped().to_vec();
    objects.retain(|(id, _)| !w.sets.contains(holds, *id));
    objects.extend(w.sets.members(holds).iter().map(|id| (*id, Term::TRUE)));
    objects.into()
}
