//! The contents of memory, as a hash-consed log of writes. A read walks the log backwards.

use super::blocks;
use crate::Unknown;
use crate::memory::{BLOCK_BITS, ObjectId};
use crate::value::Lane;
use crate::value::Set;
use crate::world::{Role, World};
use llrefine_term::Term;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// The width of the terms that name an event, or a state of memory.
pub const HANDLE_BITS: u32 = 24;

/// A node of the log. Its parts are older than it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mem(u32);

/// The objects that have escaped, each with its condition.
pub type Escaped = Rc<[(ObjectId, Term)]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Location {
    pub block: Term,
    pub address: Term,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Contents {
    /// Whatever the environment, or a loop, left at the moment that `handle` names.
    Unknown {
        handle: Term,
        escaped: Escaped,
        /// Whether the function itself may have put undef there, in iterations of a loop that this stands for.
        has_own_undef: bool,
    },
    Uninitialised,
    /// `value` to a read of just its bytes at `address`, and `parts` to any other.
    Whole {
        address: Term,
        value: Lane,
        parts: Mem,
    },
    /// The same byte everywhere.
    Fill(Lane),
    /// The bytes of a constant, from this address.
    Table {
        base: Term,
        bytes: Rc<[Lane]>,
    },
    Store {
        before: Mem,
        at: Location,
        align: u64,
        value: Lane,
    },
    /// `top` for `length` bytes from `at`, or for all of its block; read there at `from`, if given.
    Overlay {
        before: Mem,
        at: Location,
        length: Option<Term>,
        top: Mem,
        from: Option<Location>,
    },
    Either {
        condition: Term,
        yes: Mem,
        no: Mem,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObjectState {
    pub contents: Mem,
    pub live: Term,
    /// Whether unknown code may have kept a pointer to it, and whether one that it may write through.
    pub escaped: Term,
    pub writable: Term,
    /// The objects that pointers stored in it may point into.
    pub holds: Set,
}

impl Contents {
    /// What the environment left.
    pub(crate) fn foreign(handle: Term, escaped: Escaped) -> Contents {
        Contents::Unknown { handle, escaped, has_own_undef: false }
    }
}

impl ObjectState {
    /// An object that nothing else knows of.
    pub(crate) fn private(contents: Mem, live: Term) -> ObjectState {
        ObjectState { contents, live, escaped: Term::FALSE, writable: Term::FALSE, holds: Set::EMPTY }
    }
}

/// All of memory at one point of one side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Memory {
    /// The contents of the foreign blocks.
    pub shared: Mem,
    objects: Rc<Vec<Option<ObjectState>>>,
    /// Names the set of foreign blocks that are alive.
    pub epoch: Term,
    /// How many of the side's releases come before this point.
    pub releases: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Query {
    pub at: Location,
    pub size: u32,
    pub align: u64,
    /// Whether provenance is wanted.
    pub pointer: bool,
    /// Given when memories are compared: the log is followed exactly down to this node, and no further.
    pub floor: Option<Mem>,
}

#[derive(Default)]
pub struct Memories {
    nodes: Vec<Contents>,
    ids: FxHashMap<Contents, Mem>,
    /// For each node, a term that belongs to the latest loop instance among its parts.
    latest: Vec<Term>,
    /// For each node, whether the function may have put undef anywhere in it.
    has_own_undef: Vec<bool>,
    pub(crate) answers: FxHashMap<(Mem, Query, Role), Lane>,
    /// While a read is under way: how many answers there were when it began.
    pub(super) asked_before: Option<usize>,
    /// The target's loads from unknown memory: handle, place, guard and reading.
    pub(crate) target_loads: Vec<(Term, Location, Term, Term)>,
    pub(crate) target_readings: FxHashSet<Term>,
    pub(crate) taken_readings: FxHashSet<Term>,
    /// Whether the source reads undef in memory as a comparison of memories does, and not as the target's loads did.
    pub(super) reads_by_place: bool,
    pub(crate) stored_reads: Option<Set>,
    /// The ranges that the kernel has proved apart, on the paths that are being encoded.
    pub(super) apart: Vec<[super::Extent; 2]>,
    /// For some nodes: when a store that leads up to it is misaligned.
    pub(super) misaligned: FxHashMap<Mem, Term>,
    /// Whether some reading of undef was stored twice.
    pub(crate) correlated: bool,
}

impl Memories {
    pub fn node(&self, mem: Mem) -> &Contents {
        &self.nodes[mem.0 as usize]
    }

    pub(crate) fn has_own_undef(&self, mem: Mem) -> bool {
        self.has_own_undef[mem.0 as usize]
    }

    fn puts_undef(&self, contents: &Contents) -> bool {
        let varies = |lane: &Lane| lane.varies != Term::FALSE || lane.free != Term::FALSE;
        match contents {
            Contents::Unknown { has_own_undef, .. } => *has_own_undef,
            Contents::Uninitialised => true,
            Contents::Fill(byte) => varies(byte),
            Contents::Table { bytes, .. } => bytes.iter().any(varies),
            Contents::Whole { value, parts: before, .. } | Contents::Store { before, value, .. } => {
                varies(value) || self.has_own_undef(*before)
            }
            Contents::Overlay { before: a, top: b, .. } | Contents::Either { yes: a, no: b, .. } => {
                self.has_own_undef(*a) || self.has_own_undef(*b)
            }
        }
    }

    /// Later nodes are this one, or greater.
    pub fn next(&self) -> Mem {
        Mem(self.nodes.len() as u32)
    }

    pub(crate) fn begin(&mut self, role: Role) {
        if role == Role::Target {
            self.target_loads.clear();
            self.target_readings.clear();
        }
        self.taken_readings.clear();
        self.answers.clear();
        self.apart.clear();
        (self.stored_reads, self.reads_by_place) = (None, false);
    }

    fn earlier(&self, mem: Mem) -> [Option<Mem>; 2] {
        match self.node(mem) {
            Contents::Store { before, .. } | Contents::Overlay { before, .. } => [Some(*before), None],
            Contents::Either { yes, no, .. } => [Some(*yes), Some(*no)],
            _ => [None, None],
        }
    }

    /// The latest node that every history of `a` and of `b` passes or lies before.
    pub fn common_past(&self, a: Mem, b: Mem) -> Option<Mem> {
        let mut frontier = std::collections::BTreeSet::from([a, b]);
        while frontier.len() > 1 {
            let latest = frontier.pop_last()?;
            frontier.extend(self.earlier(latest).into_iter().flatten());
        }
        frontier.pop_last()
    }
}

impl Memory {
    pub fn new(shared: Mem, epoch: Term) -> Memory {
        Memory { shared, objects: Rc::default(), epoch, releases: 0 }
    }

    pub fn object(&self, id: ObjectId) -> Option<ObjectState> {
        self.objects.get(id as usize).copied().flatten()
    }

    pub fn set_object(&mut self, id: ObjectId, state: Option<ObjectState>) {
        if self.object(id) != state {
            let objects = Rc::make_mut(&mut self.objects);
            objects.resize(objects.len().max(id as usize + 1), None);
            objects[id as usize] = state;
        }
    }

    pub fn objects(&self) -> impl Iterator<Item = (ObjectId, ObjectState)> + '_ {
        self.objects.iter().enumerate().filter_map(|(id, state)| Some((id as ObjectId, (*state)?)))
    }

    /// The objects that unknown code may write or free.
    pub(crate) fn writable(&self) -> Vec<(ObjectId, Term)> {
        self.objects()
            .filter(|(_, state)| state.writable != Term::FALSE)
            .map(|(id, state)| (id, state.writable))
            .collect()
    }

    pub fn escaped(&self) -> Escaped {
        self.objects()
            .filter(|(_, state)| state.escaped != Term::FALSE)
            .map(|(id, state)| (id, state.escaped))
            .collect()
    }
}

pub fn mem(w: &mut World, contents: Contents) -> Mem {
    if let Some(mem) = w.memories.ids.get(&contents) {
        return *mem;
    }
    let mem = Mem(w.memories.nodes.len() as u32);
    let latest = |mem: &Mem| w.memories.latest[mem.0 as usize];
    let parts = match &contents {
        Contents::Unknown { handle, .. } => vec![*handle],
        Contents::Uninitialised => vec![],
        Contents::Table { base, bytes } => bytes.iter().map(|byte| byte.bits).chain([*base]).collect(),
        Contents::Whole { value, parts, .. } => vec![value.bits, value.poison, latest(parts)],
        Contents::Fill(lane) => vec![lane.bits, lane.poison],
        Contents::Store { before, at, value, .. } => {
            vec![latest(before), at.block, at.address, value.bits, value.poison, value.block]
        }
        Contents::Overlay { before, at, length, top, from } => {
            let from = from.unwrap_or(*at);
            vec![latest(before), latest(top), at.block, at.address, from.address, length.unwrap_or(at.block)]
        }
        Contents::Either { condition, yes, no } => vec![*condition, latest(yes), latest(no)],
    };
    let latest = parts.into_iter().max_by_key(|term| w.instance_of(*term)).unwrap_or(Term::FALSE);
    w.memories.latest.push(latest);
    w.memories.has_own_undef.push(w.memories.puts_undef(&contents));
    w.memories.nodes.push(contents.clone());
    w.memories.ids.insert(contents, mem);
    mem
}

/// A term of the latest loop instance that the node depends on.
pub fn latest_in(w: &World, mem: Mem) -> Term {
    w.memories.latest[mem.0 as usize]
}

/// A handle that stands for the contents of this node, whatever they are.
pub(crate) fn handle_of(w: &mut World, mem: Mem) -> Term {
    w.var_of(Unknown::Memory, &[latest_in(w, mem)], mem.0, HANDLE_BITS)
}

pub(crate) fn either(w: &mut World, condition: Term, yes: Mem, no: Mem) -> Mem {
    match condition {
        _ if yes == no => yes,
        Term::TRUE => yes,
        Term::FALSE => no,
        _ => mem(w, Contents::Either { condition, yes, no }),
    }
}

pub(crate) fn poisoned_mem(w: &mut World) -> Mem {
    let byte = w.poison(8);
    mem(w, Contents::Fill(byte))
}

pub fn store(w: &mut World, before: Mem, at: Location, align: u64, value: Lane) -> Mem {
    let stored = w.memories.stored_reads.unwrap_or(Set::EMPTY);
    w.memories.correlated |= w.sets.meet(stored, value.reads);
    if !w.memories.correlated {
        w.memories.stored_reads = Some(w.sets.union(stored, value.reads));
        w.memories.correlated = w.sets.len(stored) > 256;
    }
    mem(w, Contents::Store { before, at, align, value })
}

pub(crate) fn object_location(w: &mut World, id: ObjectId, address: Term) -> Location {
    Location { block: blocks::object_block(w, id), address }
}

/// A place that stands for every place.
pub fn probe(w: &mut World, number: u32) -> Location {
    let block = w.in_instance(0, |w| w.var(Unknown::ProbeBlock, &[number], BLOCK_BITS - 1));
    let address = w.in_instance(0, |w| w.var(Unknown::ProbeAddress, &[number], w.address_bits));
    w.readings.unsettled.extend([block, address]);
    Location { block: w.t.zext(block, BLOCK_BITS), address }
}

/// `a` if `condition` holds, else `b`.
pub(crate) fn pick_memory(w: &mut World, condition: Term, a: &Memory, b: &Memory) -> Memory {
    let mut merged = Memory {
        shared: either(w, condition, a.shared, b.shared),
        objects: a.objects.clone(),
        epoch: w.t.ite(condition, a.epoch, b.epoch),
        releases: a.releases.max(b.releases),
    };
    if Rc::ptr_eq(&a.objects, &b.objects) {
        return merged;
    }
    for id in 0..a.objects.len().max(b.objects.len()) as ObjectId {
        let (of_a, of_b) = (a.object(id), b.object(id));
        let Some(some) = of_a.or(of_b).filter(|_| of_a != of_b) else { continue };
        let absent = ObjectState { live: Term::FALSE, escaped: Term::FALSE, writable: Term::FALSE, ..some };
        let (of_a, of_b) = (of_a.unwrap_or(absent), of_b.unwrap_or(absent));
        let state = ObjectState {
            contents: either(w, condition, of_a.contents, of_b.contents),
            live: w.t.ite(condition, of_a.live, of_b.live),
            escaped: w.t.ite(condition, of_a.escaped, of_b.escaped),
            writable: w.t.ite(condition, of_a.writable, of_b.writable),
            holds: w.sets.union(of_a.holds, of_b.holds),
        };
        merged.set_object(id, Some(state));
    }
    merged
}
