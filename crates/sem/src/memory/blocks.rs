//! Blocks of memory: their numbers, extents and lifetimes, and the axioms on their layout.
//!
//! A pointer is an address and a block. *Foreign* blocks (what arguments point to, mutable globals) share one memory
//! and may be any number below `OBJECT`. An *object* (a local, a constant global, a `noalias` argument) has a number
//! and a memory of its own, and an unknown pointer can reach it only after it has escaped.

use crate::Unknown;
use crate::exec;
use crate::exec::Guard;
use crate::memory::{Mem, Memory};
use crate::value;
use crate::value::Lane;
use crate::value::Set;
use crate::world::{Role, World};
use llrefine_ir::Name;
use llrefine_term::Term;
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
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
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
    /// The allocas that are in a loop, each with its loop instance.
    pub(super) repeated: Vec<(ObjectId, u32)>,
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
    /// Whether the source, or a function that it may follow, may take a pointer from memory.
    pub(crate) loads_pointers: bool,
    /// Whether either side calls anything but an intrinsic.
    pub(crate) may_allocate: bool,
    /// The globals that no unknown pointer can reach.
    pub(crate) unaddressed: Vec<Term>,
    /// The target's object for an object of the source, where their keys differ. Any pairing is sound.
    pub pairing: BTreeMap<ObjectKey, ObjectKey>,
    ids: FxHashMap<(ObjectKey, bool), ObjectId>,
}

impl Blocks {
    pub(crate) fn begin(&mut self, role: Role) {
        // Constants stay known, as a summary of a loop may point to one before the loop names it.
        let mut constants = self.sides[Role::Target as usize].objects.clone();
        constants.extend(std::mem::take(&mut self.sides[Role::Source as usize]).objects);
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

pub(crate) fn side(w: &mut World) -> &mut SideBlocks {
    &mut w.blocks.sides[w.role as usize]
}

pub fn object(w: &World, id: ObjectId) -> &Object {
    &w.blocks.of(w.role).objects[&id]
}

pub fn object_block(w: &mut World, id: ObjectId) -> Term {
    w.t.int(BLOCK_BITS, OBJECT + u64::from(id))
}

/// No local or global of address space 0 lies at null, even where null may be accessed.
pub(crate) fn keep_from_null(w: &mut World, id: ObjectId) {
    let block = object_block(w, id);
    w.blocks.not_at_null.insert(block);
}

/// The objects that a pointer may point into.
pub fn objects_of(w: &World, targets: Set) -> Vec<ObjectId> {
    let known = &w.blocks.of(w.role).objects;
    w.sets.members(targets).iter().copied().filter(|id| known.contains_key(id)).collect()
}

/// Whether a pointer, if it is not poison, points into this object.
pub(crate) fn points_into(w: &mut World, pointer: Lane, id: ObjectId) -> Term {
    if !w.sets.contains(pointer.targets, id) {
        return Term::FALSE;
    }
    let block = object_block(w, id);
    if w.sets.len(pointer.targets) == 1 { Term::TRUE } else { w.t.eq(pointer.block, block) }
}

/// An address with the low bits that `align` promises. `place` picks it in a concrete run.
pub(crate) fn aligned_address(
    w: &mut World,
    align: u64,
    place: u64,
    make: impl FnOnce(&mut World, u32) -> Term,
) -> Term {
    let zeros = align.trailing_zeros().min(w.address_bits - 1);
    if w.sampler.is_some() {
        let block = w.t.int(BLOCK_BITS, place);
        return tidy_base(w, block);
    }
    let high = make(w, w.address_bits - zeros);
    if zeros == 0 {
        return high;
    }
    let low = w.t.zero(zeros);
    w.t.concat(high, low)
}

/// Adds an object of the running function. The source's takes the number and address of the target's
/// counterpart, if that is aligned at least as well.
pub(crate) fn new_object(w: &mut World, name: &Name, kind: ObjectKind, size: Term, align: u64) -> ObjectId {
    let key = next_key(w, name);
    let partner = w.is_source().then(|| self::partner(w, &key, kind, size, align)).flatten();
    add_object(w, key, partner, kind, size, align)
}

pub(crate) fn next_key(w: &mut World, name: &Name) -> ObjectKey {
    let count = side(w).occurrences.entry(name.clone()).or_default();
    *count += 1;
    ObjectKey { name: name.clone(), occurrence: *count - 1 }
}

pub(crate) fn add_object(
    w: &mut World,
    key: ObjectKey,
    partner: Option<ObjectId>,
    kind: ObjectKind,
    size: Term,
    align: u64,
) -> ObjectId {
    let id = partner.unwrap_or_else(|| w.blocks.id(key.clone(), w.role == Role::Source));
    let shared = partner.map(|id| w.blocks.of(Role::Target).objects[&id].base);
    let base = match shared {
        Some(base) if kind == ObjectKind::Heap || !w.precision.expand || w.sampler.is_some() => base,
        _ => aligned_address(w, align, OBJECT + u64::from(id), |w, width| {
            if w.is_source() && w.precision.expand {
                let hint = shared.map(|base| w.t.extract(base, w.address_bits - width, width));
                return value::open_choice(w, Unknown::Address, width, crate::value::Domain::Address, true, hint);
            }
            w.var(Unknown::Address, &[id, w.instance], width)
        }),
    };
    let object = Object { key, kind, base, size, align, contents: None, mergeable: false, births: Vec::new() };
    side(w).objects.insert(id, object);
    id
}

fn partner(w: &mut World, key: &ObjectKey, kind: ObjectKind, size: Term, align: u64) -> Option<ObjectId> {
    let pairing = &w.blocks.pairing;
    let wanted = pairing.get(key).or((!pairing.values().any(|taken| taken == key)).then_some(key))?;
    let id = *w.blocks.ids.get(&(wanted.clone(), false))?;
    let tgt = w.blocks.of(Role::Target).objects.get(&id)?;
    let fits = tgt.kind == kind && tgt.align >= align && !w.blocks.of(Role::Source).objects.contains_key(&id);
    let (base, room) = (tgt.base, tgt.size);
    let fits = fits && w.t.ult(room, size) != Term::TRUE;
    (fits && value::may_adopt(w, base)).then_some(id)
}

pub(crate) fn pointer_to(w: &mut World, id: ObjectId) -> Lane {
    let plain = w.number(object(w, id).base);
    Lane { block: object_block(w, id), wild: Term::FALSE, targets: w.sets.of(&[id]), ..plain }
}

/// Gives a lane the provenance that the unknown `number` picks: a foreign block, or an object that has escaped.
pub(crate) fn with_unknown_block(w: &mut World, lane: Lane, number: Term, escaped: &[(ObjectId, Term)]) -> Lane {
    let low = w.t.trunc(number, BLOCK_BITS - 1);
    let mut block = w.t.zext(low, BLOCK_BITS);
    for global in w.blocks.unaddressed.clone() {
        let (is_named, none) = (w.t.eq(block, global), w.t.zero(BLOCK_BITS));
        block = w.t.ite(is_named, none, block);
    }
    let mut targets: Vec<u32> = escaped.iter().map(|(id, _)| *id).chain([FOREIGN]).collect();
    targets.sort_unstable();
    let mut reaches = Term::FALSE;
    for (id, has_escaped) in escaped {
        let named = w.equals(number, OBJECT + u64::from(*id));
        let this = w.t.and(named, *has_escaped);
        reaches = w.t.or(reaches, this);
    }
    block = w.t.ite(reaches, number, block);
    Lane { block, wild: Term::FALSE, targets: w.sets.of(&targets), ..lane }
}

/// Where a block lies in the layout that counterexamples prefer: far from every other.
pub fn tidy_base(w: &mut World, block: Term) -> Term {
    let wide = w.t.resize(block, w.address_bits, false);
    let shift = w.t.int(w.address_bits, u64::from(tidy_bits(w)));
    w.t.shl(wide, shift)
}

/// The tidy layout gives each block 2 to this power of addresses.
pub fn tidy_bits(w: &World) -> u32 {
    w.address_bits.saturating_sub(BLOCK_BITS).min(24)
}

/// The base and size of a foreign block.
pub fn foreign_extent(w: &mut World, block: Term) -> (Term, Term) {
    match w.t.as_u64(block) {
        Some(0) => return (w.t.zero(w.address_bits), w.t.zero(w.address_bits)),
        Some(number) if number as usize <= w.blocks.globals.len() => {
            let global = &w.blocks.globals[number as usize - 1];
            return (global.base, global.size);
        }
        _ => {}
    }
    if w.sampler.is_some() {
        return (tidy_base(w, block), w.t.int(w.address_bits, 1 << tidy_bits(w).saturating_sub(1)));
    }
    let size = w.app(Unknown::Size, &[], &[block], w.address_bits - 1);
    (w.app(Unknown::Base, &[], &[block], w.address_bits), w.t.zext(size, w.address_bits))
}

/// Asks a question of the block that a pointer points into, one possible block at a time.
pub(crate) fn for_block(
    w: &mut World,
    pointer: Lane,
    mut ask: impl FnMut(&mut World, Option<ObjectId>) -> Term,
) -> Term {
    let mut objects = objects_of(w, pointer.targets);
    let only_objects = objects.len() == w.sets.len(pointer.targets);
    let last = if only_objects { objects.pop() } else { None };
    let mut answer = ask(w, last);
    for id in objects {
        let (here, this) = (points_into(w, pointer, id), ask(w, Some(id)));
        answer = w.t.ite(here, this, answer);
    }
    answer
}

pub fn address(w: &mut World, pointer: Lane) -> Term {
    w.t.resize(pointer.bits, w.address_bits, false)
}

/// The base and size of an object, or else of a foreign block.
pub(crate) fn extent(w: &mut World, object: Option<ObjectId>, block: Term) -> (Term, Term) {
    match object {
        Some(id) => (self::object(w, id).base, self::object(w, id).size),
        None => foreign_extent(w, block),
    }
}

/// The bits that all of a block's addresses start with, in a pointer wider than those of address space 0.
fn segment(w: &mut World, block: Term, width: u32) -> Term {
    w.assume("no block is larger than half of address space 0, nor crosses a multiple of its size");
    w.input(Unknown::Segment, &[block], width - w.address_bits, 0)
}

/// The address in a pointer, for a pointer of another width.
pub(super) fn widened(w: &mut World, pointer: Lane, width: u32) -> Term {
    if width <= w.address_bits {
        return w.t.resize(pointer.bits, width, false);
    }
    let (high, low) = (segment(w, pointer.block, width), address(w, pointer));
    w.t.concat(high, low)
}

/// Whether `length` bytes from the pointer lie within its block. No block fills half the address space.
pub(crate) fn in_bounds(w: &mut World, pointer: Lane, length: Term) -> Term {
    let (address, width) = (self::address(w, pointer), w.t.width(pointer.bits));
    if width > w.address_bits {
        let (proper, inside) = (widened(w, pointer, width), in_bounds(w, Lane { bits: address, ..pointer }, length));
        let in_segment = w.t.eq(pointer.bits, proper);
        return w.t.and(in_segment, inside);
    }
    for_block(w, pointer, |w, object| {
        let (base, size) = extent(w, object, pointer.block);
        let offset = w.t.sub(address, base);
        let end = w.t.add(offset, length);
        let (starts, ends, huge) = (w.t.ule(offset, size), w.t.ule(end, size), w.t.sign(length));
        let both = w.t.and(starts, ends);
        w.and_not(both, huge)
    })
}

pub(crate) fn misaligned(w: &mut World, address: Term, align: u64) -> Term {
    let zeros = align.trailing_zeros().min(w.t.width(address));
    if align <= 1 {
        return Term::FALSE;
    }
    let low = w.t.trunc(address, zeros);
    w.nonzero(low)
}

pub(crate) fn foreign_alive(w: &mut World, memory: &Memory, block: Term) -> Term {
    if w.blocks.lasting.contains(&block) {
        return Term::TRUE;
    }
    let lasting = w.blocks.lasting.clone().into_iter().filter(|_| w.precision.bytes).collect::<Vec<_>>();
    let lasts: Vec<Term> = lasting.into_iter().map(|lasting| w.t.eq(block, lasting)).collect();
    let not_freed = self::not_freed(w, memory, block);
    w.t.any(lasts.into_iter().chain([not_freed]))
}

/// Whether a foreign block is alive, leaving aside that some may be accessed to the end even so.
pub(crate) fn not_freed(w: &mut World, memory: &Memory, block: Term) -> Term {
    let limit = w.t.int(BLOCK_BITS, STATIC_BLOCKS);
    let lasts = w.t.ult(block, limit);
    if lasts == Term::TRUE {
        return Term::TRUE;
    }
    if !w.precision.bytes {
        let alive = w.input(Unknown::Alive, &[memory.epoch, block], 1, 1);
        return w.t.or(lasts, alive);
    }
    let mut alive = w.input(Unknown::Alive, &[block], 1, 1);
    for at in 0..memory.releases as usize {
        let (happened, release) = side(w).releases[at];
        let this = match release {
            Release::Block(freed) => w.t.eq(freed, block),
            Release::ByCall(handle) => w.input(Unknown::Frees, &[handle, block], 1, 0),
        };
        let freed = w.t.and(happened, this);
        alive = w.and_not(alive, freed);
    }
    w.t.or(lasts, alive)
}

/// Whether a foreign block is alive on entry, and stays so through all that the source has done.
pub fn never_freed(w: &mut World, block: Term) -> Term {
    let mut memory = exec::entry_state(w).memory;
    memory.releases = w.blocks.of(Role::Source).releases.len() as u32;
    if memory.releases > 0 {
        memory.epoch = w.in_instance(0, |w| w.var(Unknown::LastEpoch, &[], crate::memory::HANDLE_BITS));
    }
    w.as_role(Role::Source, |w| foreign_alive(w, &memory, block))
}

pub(crate) fn alive(w: &mut World, memory: &Memory, pointer: Lane) -> Term {
    for_block(w, pointer, |w, object| match object {
        Some(id) => memory.object(id).map_or(Term::TRUE, |state| state.live),
        None => foreign_alive(w, memory, pointer.block),
    })
}

/// The block whose base or size a term is.
pub fn block_measured_by(w: &World, term: Term) -> Option<Term> {
    matches!(w.kind_of(term)?, Unknown::Base | Unknown::Size).then(|| w.t.node(term).args[0])
}
