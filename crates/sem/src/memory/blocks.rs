//! Blocks of memory: their numbers, extents and lifetimes, and the axioms on their layout.
//!
//! A pointer is an address and a block. *Foreign* blocks (what arguments point to, mutable globals) share one memory
//! and may be any number below `OBJECT`. An *object* (a local, a constant global, a `noalias` argument) has a number
//! and a memory of its own, and an unknown pointer can reach it only after it has escaped.

use crate::exec::Guard;
use crate::memory::{Mem, Memory};
use crate::value::Lane;
use crate::value::Set;
use crate::world::{Role, World};
use llrefine_ir::Name;
use llrefine_term::{Kind, Term};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

pub const BLOCK_BITS: u32 = 20;
/// The block number of the first object.
pub const OBJECT: u64 = 1 << (BLOCK_BITS - 1);
/// Foreign blocks below this number are never freed. The mutable globals are among them.
pub const STATIC_BLOCKS: u64 = 1 << 14;
/// Members of `Lane::targets` besides objects.
pub const FOREIGN: u32 = u32::MAX - 1;
pub const INTEGER: u32 = u32::MAX;

pub type ObjectId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ObjectKind {
    Stack,
    /// The callee's copy of a `byval` argument.
    ByVal,
    Heap,
    /// What is reached through a `noalias` parameter.
    Exclusive,
    Constant,
    Function,
}

impl ObjectKind {
    pub fn is_constant(self) -> bool {
        matches!(self, ObjectKind::Constant | ObjectKind::Function)
    }

    /// Whether the running function made it, and so chose its address.
    pub fn is_local(self) -> bool {
        matches!(self, ObjectKind::Stack | ObjectKind::ByVal | ObjectKind::Heap)
    }
}

/// What names an object across the two sides and across encodings.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectKey {
    pub name: Name,
    pub occurrence: u32,
}

#[derive(Clone, Debug)]
pub struct Object {
    pub key: ObjectKey,
    pub kind: ObjectKind,
    pub base: Term,
    pub size: Term,
    pub align: u64,
    /// The contents of a constant, once they were needed.
    pub contents: Option<Mem>,
    /// Whether its address may be that of another constant.
    pub mergeable: bool,
    /// Each start of its lifetime. Empty if it lives throughout.
    pub births: Vec<(Guard, Memory)>,
}

#[derive(Clone, Debug)]
pub struct GlobalBlock {
    pub name: Name,
    pub base: Term,
    pub size: Term,
}

/// An end of lifetime of foreign blocks.
#[derive(Clone, Copy, Debug)]
pub enum Release {
    Block(Term),
    /// Whichever blocks the call with this handle frees.
    ByCall(Term),
}

#[derive(Default)]
pub struct SideBlocks {
    pub objects: BTreeMap<ObjectId, Object>,
    pub releases: Vec<(Term, Release)>,
    pub allocations: Vec<crate::library::Allocation>,
    /// Pointers whose address was taken as an integer.
    pub exposed: Vec<Lane>,
    /// Whether a pointer was made from an integer.
    pub from_integers: bool,
    /// Pointers into different blocks whose addresses were compared.
    pub compared: Vec<(Lane, Lane)>,
    /// Pointers whose address a callee may have kept.
    pub addressed: Vec<Lane>,
    /// Objects in the order in which the environment first could see them.
    pub shown: Vec<ObjectId>,
    occurrences: FxHashMap<Name, u32>,
}

#[derive(Default)]
pub struct Blocks {
    pub sides: [SideBlocks; 2],
    /// Mutable globals; the block number is the position plus one.
    pub globals: Vec<GlobalBlock>,
    /// Blocks that are not freed while the function runs.
    pub lasting: Vec<Term>,
    /// Whether some block may lie at address zero, and the blocks that still may not.
    pub null_is_valid: bool,
    pub not_at_null: BTreeSet<Term>,
    /// Whether some function of the pair has `null_pointer_is_valid`.
    pub(crate) null_is_mapped: bool,
    /// The globals that no unknown pointer can reach.
    pub(crate) unaddressed: Vec<Term>,
    /// The leader's object for an object of the follower, where their keys differ. Any pairing is sound.
    pub pairing: BTreeMap<ObjectKey, ObjectKey>,
    ids: FxHashMap<(ObjectKey, bool), ObjectId>,
}

impl Blocks {
    pub(crate) fn begin(&mut self, role: Role) {
        // Constants stay known, as a summary of a loop may point to one before the loop names it.
        let mut constants = self.sides[Role::Leader as usize].objects.clone();
        constants.extend(std::mem::take(&mut self.sides[Role::Follower as usize]).objects);
        constants.retain(|_, object| object.kind.is_constant());
        constants.values_mut().for_each(|object| object.contents = None);
        self.sides[role as usize] = SideBlocks { objects: constants, ..SideBlocks::default() };
    }

    pub fn of(&self, role: Role) -> &SideBlocks {
        &self.sides[role as usize]
    }

    pub(crate) fn id(&mut self, key: ObjectKey, own: bool) -> ObjectId {
        let next = self.ids.len() as ObjectId;
        *self.ids.entry((key, own)).or_insert(next)
    }
}

impl World {
    pub fn side(&mut self) -> &mut SideBlocks {
        &mut self.blocks.sides[self.role as usize]
    }

    pub fn object(&self, id: ObjectId) -> &Object {
        &self.blocks.of(self.role).objects[&id]
    }

    pub fn object_block(&mut self, id: ObjectId) -> Term {
        self.t.int(BLOCK_BITS, OBJECT + u64::from(id))
    }

    /// No local or global of address space 0 lies at null, even where null may be accessed.
    pub(crate) fn keep_from_null(&mut self, id: ObjectId) {
        let block = self.object_block(id);
        self.blocks.not_at_null.insert(block);
    }

    /// The objects that a pointer may point into.
    pub fn objects_of(&self, targets: Set) -> Vec<ObjectId> {
        let known = &self.blocks.of(self.role).objects;
        self.sets.members(targets).iter().copied().filter(|id| known.contains_key(id)).collect()
    }

    /// Whether a pointer, if it is not poison, points into this object.
    pub fn points_into(&mut self, pointer: Lane, id: ObjectId) -> Term {
        if !self.sets.contains(pointer.targets, id) {
            return Term::FALSE;
        }
        let block = self.object_block(id);
        if self.sets.len(pointer.targets) == 1 { Term::TRUE } else { self.t.eq(pointer.block, block) }
    }

    /// An address with the low bits that `align` promises. `place` picks it in a concrete run.
    pub(crate) fn aligned_address(
        &mut self,
        align: u64,
        place: u64,
        make: impl FnOnce(&mut World, u32) -> Term,
    ) -> Term {
        let zeros = align.trailing_zeros().min(self.address_bits - 1);
        if self.sampler.is_some() {
            let block = self.t.int(BLOCK_BITS, place);
            return self.tidy_base(block);
        }
        let high = make(self, self.address_bits - zeros);
        if zeros == 0 {
            return high;
        }
        let low = self.t.zero(zeros);
        self.t.concat(high, low)
    }

    /// Adds an object of the running function. The follower's takes the number and address of the leader's
    /// counterpart, if that is aligned at least as well.
    pub fn new_object(&mut self, name: &Name, kind: ObjectKind, size: Term, align: u64) -> ObjectId {
        let key = self.next_key(name);
        let partner = self.follows().then(|| self.partner(&key, kind, size, align)).flatten();
        self.add_object(key, partner, kind, size, align)
    }

    pub(crate) fn next_key(&mut self, name: &Name) -> ObjectKey {
        let count = self.side().occurrences.entry(name.clone()).or_default();
        *count += 1;
        ObjectKey { name: name.clone(), occurrence: *count - 1 }
    }

    pub(crate) fn add_object(
        &mut self,
        key: ObjectKey,
        partner: Option<ObjectId>,
        kind: ObjectKind,
        size: Term,
        align: u64,
    ) -> ObjectId {
        let id = partner.unwrap_or_else(|| self.blocks.id(key.clone(), self.role == Role::Follower));
        let shared = partner.map(|id| self.blocks.of(Role::Leader).objects[&id].base);
        let base = match shared {
            Some(base) if kind == ObjectKind::Heap || !self.precision.expand || self.sampler.is_some() => base,
            _ => self.aligned_address(align, OBJECT + u64::from(id), |w, width| {
                if w.follows() && w.precision.expand {
                    let hint = shared.map(|base| w.t.extract(base, w.address_bits - width, width));
                    return w.open_choice("address", width, crate::value::Domain::Address, true, hint);
                }
                w.var("address", &[id, w.era], width)
            }),
        };
        let object = Object { key, kind, base, size, align, contents: None, mergeable: false, births: Vec::new() };
        self.side().objects.insert(id, object);
        id
    }

    fn partner(&mut self, key: &ObjectKey, kind: ObjectKind, size: Term, align: u64) -> Option<ObjectId> {
        let pairing = &self.blocks.pairing;
        let wanted = pairing.get(key).or((!pairing.values().any(|taken| taken == key)).then_some(key))?;
        let id = *self.blocks.ids.get(&(wanted.clone(), false))?;
        let led = self.blocks.of(Role::Leader).objects.get(&id)?;
        let fits = led.kind == kind && led.align >= align && !self.blocks.of(Role::Follower).objects.contains_key(&id);
        let (base, room) = (led.base, led.size);
        let fits = fits && self.t.ult(room, size) != Term::TRUE;
        (fits && self.may_adopt(base)).then_some(id)
    }

    pub fn pointer_to(&mut self, id: ObjectId) -> Lane {
        let plain = self.number(self.object(id).base);
        Lane { block: self.object_block(id), wild: Term::FALSE, targets: self.sets.of(&[id]), ..plain }
    }

    /// Gives a lane the provenance that the unknown `number` picks: a foreign block, or an object that has escaped.
    pub fn with_unknown_block(&mut self, lane: Lane, number: Term, escaped: &[(ObjectId, Term)]) -> Lane {
        let low = self.t.trunc(number, BLOCK_BITS - 1);
        let mut block = self.t.zext(low, BLOCK_BITS);
        for global in self.blocks.unaddressed.clone() {
            let (is_named, none) = (self.t.eq(block, global), self.t.zero(BLOCK_BITS));
            block = self.t.ite(is_named, none, block);
        }
        let mut targets: Vec<u32> = escaped.iter().map(|(id, _)| *id).chain([FOREIGN]).collect();
        targets.sort_unstable();
        let mut reaches = Term::FALSE;
        for (id, has_escaped) in escaped {
            let named = self.equals(number, OBJECT + u64::from(*id));
            let this = self.t.and(named, *has_escaped);
            reaches = self.t.or(reaches, this);
        }
        block = self.t.ite(reaches, number, block);
        Lane { block, wild: Term::FALSE, targets: self.sets.of(&targets), ..lane }
    }

    /// Where a block lies in the layout that counterexamples prefer: far from every other.
    pub fn tidy_base(&mut self, block: Term) -> Term {
        let wide = self.t.resize(block, self.address_bits, false);
        let shift = self.t.int(self.address_bits, u64::from(self.tidy_bits()));
        self.t.shl(wide, shift)
    }

    /// The tidy layout gives each block 2 to this power of addresses.
    pub fn tidy_bits(&self) -> u32 {
        self.address_bits.saturating_sub(BLOCK_BITS).min(24)
    }

    /// The base and size of a foreign block.
    pub fn foreign_extent(&mut self, block: Term) -> (Term, Term) {
        match self.t.as_u64(block) {
            Some(0) => return (self.t.zero(self.address_bits), self.t.zero(self.address_bits)),
            Some(number) if number as usize <= self.blocks.globals.len() => {
                let global = &self.blocks.globals[number as usize - 1];
                return (global.base, global.size);
            }
            _ => {}
        }
        if self.sampler.is_some() {
            return (self.tidy_base(block), self.t.int(self.address_bits, 1 << self.tidy_bits().saturating_sub(1)));
        }
        let size = self.app("size", &[], &[block], self.address_bits - 1);
        (self.app("base", &[], &[block], self.address_bits), self.t.zext(size, self.address_bits))
    }

    /// Asks a question of the block that a pointer points into, one possible block at a time.
    pub fn for_block(&mut self, pointer: Lane, mut ask: impl FnMut(&mut World, Option<ObjectId>) -> Term) -> Term {
        let mut objects = self.objects_of(pointer.targets);
        let only_objects = objects.len() == self.sets.len(pointer.targets);
        let last = if only_objects { objects.pop() } else { None };
        let mut answer = ask(self, last);
        for id in objects {
            let (here, this) = (self.points_into(pointer, id), ask(self, Some(id)));
            answer = self.t.ite(here, this, answer);
        }
        answer
    }

    pub fn address(&mut self, pointer: Lane) -> Term {
        self.t.resize(pointer.bits, self.address_bits, false)
    }

    /// The base and size of an object, or else of a foreign block.
    pub(crate) fn extent(&mut self, object: Option<ObjectId>, block: Term) -> (Term, Term) {
        match object {
            Some(id) => (self.object(id).base, self.object(id).size),
            None => self.foreign_extent(block),
        }
    }

    /// The bits that all of a block's addresses start with, in a pointer wider than those of address space 0.
    fn segment(&mut self, block: Term, width: u32) -> Term {
        self.assume("no block is larger than half of address space 0, nor crosses a multiple of its size");
        self.input("segment", &[block], width - self.address_bits, 0)
    }

    /// The address in a pointer, for a pointer of another width.
    pub(crate) fn widened(&mut self, pointer: Lane, width: u32) -> Term {
        if width <= self.address_bits {
            return self.t.resize(pointer.bits, width, false);
        }
        let (high, low) = (self.segment(pointer.block, width), self.address(pointer));
        self.t.concat(high, low)
    }

    /// Whether `length` bytes from the pointer lie within its block. No block fills half the address space.
    pub fn in_bounds(&mut self, pointer: Lane, length: Term) -> Term {
        let (address, width) = (self.address(pointer), self.t.width(pointer.bits));
        if width > self.address_bits {
            let (proper, inside) =
                (self.widened(pointer, width), self.in_bounds(Lane { bits: address, ..pointer }, length));
            let in_segment = self.t.eq(pointer.bits, proper);
            return self.t.and(in_segment, inside);
        }
        self.for_block(pointer, |w, object| {
            let (base, size) = w.extent(object, pointer.block);
            let offset = w.t.sub(address, base);
            let end = w.t.add(offset, length);
            let (starts, ends, huge) = (w.t.ule(offset, size), w.t.ule(end, size), w.t.sign(length));
            let both = w.t.and(starts, ends);
            w.and_not(both, huge)
        })
    }

    pub fn misaligned(&mut self, address: Term, align: u64) -> Term {
        let zeros = align.trailing_zeros().min(self.t.width(address));
        if align <= 1 {
            return Term::FALSE;
        }
        let low = self.t.trunc(address, zeros);
        self.nonzero(low)
    }

    pub fn foreign_alive(&mut self, memory: &Memory, block: Term) -> Term {
        if self.blocks.lasting.contains(&block) {
            return Term::TRUE;
        }
        let lasting = self.blocks.lasting.clone().into_iter().filter(|_| self.precision.bytes).collect::<Vec<_>>();
        let lasts: Vec<Term> = lasting.into_iter().map(|lasting| self.t.eq(block, lasting)).collect();
        let not_freed = self.not_freed(memory, block);
        self.t.any(lasts.into_iter().chain([not_freed]))
    }

    /// Whether a foreign block is alive, leaving aside that some may be accessed to the end even so.
    pub(crate) fn not_freed(&mut self, memory: &Memory, block: Term) -> Term {
        let limit = self.t.int(BLOCK_BITS, STATIC_BLOCKS);
        let lasts = self.t.ult(block, limit);
        if lasts == Term::TRUE {
            return Term::TRUE;
        }
        if !self.precision.bytes {
            let alive = self.input("alive", &[memory.epoch, block], 1, 1);
            return self.t.or(lasts, alive);
        }
        let mut alive = self.input("alive", &[block], 1, 1);
        for at in 0..memory.releases as usize {
            let (happened, release) = self.side().releases[at];
            let this = match release {
                Release::Block(freed) => self.t.eq(freed, block),
                Release::ByCall(handle) => self.input("frees", &[handle, block], 1, 0),
            };
            let freed = self.t.and(happened, this);
            alive = self.and_not(alive, freed);
        }
        self.t.or(lasts, alive)
    }

    /// Whether a foreign block is alive on entry, and stays so through all that the follower has done.
    pub fn never_freed(&mut self, block: Term) -> Term {
        let mut memory = self.entry_state().memory;
        memory.releases = self.blocks.of(Role::Follower).releases.len() as u32;
        if memory.releases > 0 {
            memory.epoch = self.timeless(0, |w| w.var("last epoch", &[], crate::memory::HANDLE_BITS));
        }
        self.as_role(Role::Follower, |w| w.foreign_alive(&memory, block))
    }

    pub fn alive(&mut self, memory: &Memory, pointer: Lane) -> Term {
        self.for_block(pointer, |w, object| match object {
            Some(id) => memory.object(id).map_or(Term::TRUE, |state| state.live),
            None => w.foreign_alive(memory, pointer.block),
        })
    }

    /// The block of a `base` or `size` term.
    pub fn block_measured_by(&self, term: Term) -> Option<Term> {
        let node = self.t.node(term);
        matches!(node.kind, Kind::App(func) if matches!(self.t.func_name(func), "base" | "size")).then(|| node.args[0])
    }
}
