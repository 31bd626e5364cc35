//! The heap. Allocating and freeing are no events, since passes remove them.
//!
//! Whether an allocation fails, and where it lies, is decided for the target. The source's counterpart fares alike, and
//! one that has none succeeds.

use super::allocator::{Recipe, described, describes_allocator, size_arguments, standard};
use super::scan;
use crate::Unknown;
use crate::attr;
use crate::attr::{Bounds, Rule, allowed};
use crate::call::Site;
use crate::exec::Guard;
use crate::exec::{Exec, Guide, Res};
use crate::memory;
use crate::memory::{Contents, HANDLE_BITS, Manner, ObjectState};
use crate::memory::{ObjectId, ObjectKey, ObjectKind, Release, STATIC_BLOCKS};
use crate::value;
use crate::value::{Lane, Val};
use crate::world::{Role, World};
use llrefine_ir::{Access, Attr, Attribute, Function, Name, StringAttribute, Type};
use llrefine_term::{Arith, Term};

/// What every allocator aligns to, at least.
const ALIGN: u64 = 8;

/// One execution of an allocator.
#[derive(Clone, Copy)]
pub struct Allocation {
    id: ObjectId,
    guard: Guard,
    family: u32,
    size: Term,
    /// Whether the allocator turns it down. `None` for the `noalias` result of an unknown function.
    refused: Option<Term>,
    /// Whether it is in a loop or in a callee, so that its instruction may run again.
    may_repeat: bool,
    /// It comes from `operator new`, so its size and its alignment may be named again when it is freed.
    is_exact: bool,
}

/// The target's allocation that the source's is: that of the same name, or else the likeliest that is left.
fn counterpart(
    w: &mut World,
    key: &ObjectKey,
    own: Allocation,
    align: u64,
    named: impl Fn(&Name) -> bool,
) -> Option<Allocation> {
    let (theirs, ours) = (w.blocks.of(Role::Target), w.blocks.of(Role::Source));
    let candidates = theirs.allocations.iter().filter(|tgt| {
        let (object, alike) = (&theirs.objects[&tgt.id], tgt.refused.is_some() == own.refused.is_some());
        let is_spoken_for =
            ours.objects.contains_key(&tgt.id) || object.key.name != key.name && named(&object.key.name);
        tgt.family == own.family && alike && object.align >= align && !is_spoken_for
    });
    let rank = |tgt: &&Allocation| {
        (theirs.objects[&tgt.id].key.name != key.name, tgt.guard != own.guard, tgt.size != own.size)
    };
    let tgt = candidates.min_by_key(rank).copied();
    let namesakes = theirs.allocations.iter().filter(|it| theirs.objects[&it.id].key.name == key.name);
    let has_namesakes = namesakes.count() > 1;
    let is_sure = tgt.is_some_and(|tgt| {
        theirs.objects[&tgt.id].key == *key
            && (key.occurrence == 0 && !has_namesakes || tgt.guard == own.guard && own.may_repeat)
    });
    let others = theirs.allocations.iter().filter(|other| tgt.is_none_or(|tgt| tgt.id != other.id));
    let others: Vec<Term> = others.map(|other| w.guards.term(other.guard)).collect();
    let is_alone = tgt.is_some() && ours.allocations.is_empty() && theirs.allocations.len() == 1;
    let (others, born) = (w.t.any(others), tgt.map_or(Term::TRUE, |tgt| w.guards.term(tgt.guard)));
    let (unborn, guessed) = (w.t.not(born), w.t.and(others, w.t.bool(!is_sure && !is_alone)));
    let unsure = w.t.or(unborn, guessed);
    w.approximate_if(unsure, "it is not clear which allocations of the two sides are the same");
    tgt.filter(|tgt| value::may_adopt(w, w.blocks.of(Role::Target).objects[&tgt.id].base))
}

/// Whether an object is among the first `count` blocks that this side has allocated.
pub(crate) fn was_allocated_before(w: &World, id: ObjectId, count: usize) -> bool {
    w.blocks.of(w.role).allocations[..count].iter().any(|allocation| allocation.id == id)
}

/// A summary of a loop cannot hold a block that one iteration leaves to the next.
fn can_allocate(x: &Exec) -> bool {
    x.w.precision.expand || x.frames.iter().all(|frame| frame.nest.loops_of(frame.block).next().is_none())
}

/// Whether the source's declaration says all that this one does of how the callee allocates.
fn is_described_by_the_source(x: &Exec, site: Site) -> bool {
    let Some((old, new)) = x.source.module.function(site.name()).zip(site.callee) else { return false };
    let family = |function: &Function| function.attrs.text(StringAttribute::AllocFamily).map(str::to_owned);
    let is_old = |promise| attr::positioned(&old.attrs, &old.param_attrs).any(|own| own == promise);
    let mut promises = attr::positioned(&new.attrs, &new.param_attrs).filter(|(_, attr)| describes_allocator(attr));
    promises.all(is_old) && family(old) == family(new)
}

/// LangRef "alloc-variant-zeroed": whether an allocator of the source names the callee as its form that gives zeros.
fn is_zeroing_variant(x: &Exec, site: Site) -> bool {
    let names_it =
        |allocator: &Function| allocator.attrs.text(StringAttribute::AllocVariantZeroed) == Some(site.name());
    site.callee.is_some_and(Function::is_declaration) && x.source.module.functions.iter().any(names_it)
}

pub(super) fn heap_function<'a>(
    x: &mut Exec<'a, '_>,
    guide: &mut dyn Guide<'a>,
    site: Site<'a>,
    args: &[Lane],
    builtin: bool,
) -> Res<Option<Val>> {
    // The target cannot vouch for an allocator of its own.
    let is_vouched = x.w.is_source() || is_described_by_the_source(x, site) || is_zeroing_variant(x, site);
    let removed = || described(site).filter(|_| is_vouched && super::usage(x).count_differs(site.name()));
    let Some(recipe) = standard(site).filter(|_| builtin).or_else(removed) else { return Ok(None) };
    let align = recipe.align.map_or(Some(if recipe.unaligned { 1 } else { ALIGN }), |at| {
        x.w.t.as_u64(args[at].bits).filter(|it| it.is_power_of_two())
    });
    let Some(align) = align.filter(|_| !recipe.allocates || can_allocate(x)) else { return Ok(None) };
    x.w.assume("allocating and freeing have no other effect, and an allocation that the target removes succeeds");
    let is_restricted = |access: Access| !access.read || !access.write;
    let restricted = x.callers().any(|function| is_restricted(allowed(function.attrs.0.iter()).inaccessible));
    attr::perhaps_undefined_if(x, x.w.t.bool(restricted), Rule::HeapUse, &[]);
    let family = x.w.intern(recipe.family);
    if let Some(at) = recipe.align {
        attr::defined(x, args[at], "an allocation with a poison or undef alignment");
    }
    if recipe.allocates {
        return Ok(Some(Val::from_elem(allocate(x, guide, site, args, &recipe, align)?, 1)));
    }
    let at = recipe.old.unwrap_or(0);
    let freed = deallocate(x, site, (at, args[at]), family, Term::TRUE);
    // A size or an alignment must be the one that goes with the block.
    for (position, number) in
        args.iter().enumerate().filter(|(at, _)| matches!(site.inst.operands[*at].ty, Type::Int(_)))
    {
        let is_alignment = site.name().contains("align_val_t") && position == 1 + usize::from(is_sized(site));
        let role = x.w.t.int(8, if is_alignment { 0 } else { position as u64 });
        let number = attr::defined(x, *number, "a poison or undef length").bits;
        let (width, usual) = (x.w.t.width(number), x.w.t.as_u64(number).unwrap_or(0));
        let of_others = x.w.input(Unknown::FreedWith, &[args[at].block, role], width, usual);
        let right = memory::for_block(x.w, args[at], |w, object| {
            match memory::side(w).allocations.iter().find(|it| Some(it.id) == object && it.is_exact).copied() {
                Some(own) if is_alignment => w.t.int(width, memory::object(w, own.id).align),
                Some(own) => w.t.resize(own.size, width, false),
                None => of_others,
            }
        });
        let wrong = x.w.t.ne(number, right);
        let wrong = x.w.t.and(freed, wrong);
        x.undefined_if(wrong, "a block is freed with the wrong size or alignment");
    }
    Ok(Some(Val::new()))
}

/// Whether an aligned `operator delete` is given the size too.
fn is_sized(site: Site) -> bool {
    site.inst.operands.iter().filter(|operand| matches!(operand.ty, Type::Int(_))).count() > 1
}

/// The product of some arguments, and whether it overflows.
fn product(x: &mut Exec, factors: impl IntoIterator<Item = Lane>) -> (Term, Term) {
    let (mut size, mut wraps) = (x.w.t.int(x.w.address_bits, 1), Term::FALSE);
    for factor in factors {
        let factor = attr::defined(x, factor, "an allocation of a poison or undef size").bits;
        let t = &mut x.w.t;
        let count = t.resize(factor, x.w.address_bits, false);
        let back = t.resize(count, t.width(factor), false);
        let lost = [wraps, t.ne(back, factor), t.overflows(Arith::Mul, false, size, count)];
        (size, wraps) = (t.mul(size, count), t.any(lost));
    }
    (size, wraps)
}

fn allocate<'a>(
    x: &mut Exec<'a, '_>,
    guide: &mut dyn Guide<'a>,
    site: Site<'a>,
    args: &[Lane],
    recipe: &Recipe,
    align: u64,
) -> Res<Lane> {
    let (mut size, wraps) = product(x, recipe.size.iter().map(|at| args[*at]));
    let mut text = None;
    if recipe.duplicates {
        let limit = args.get(1).map(|limit| memory::byte_count(x, *limit));
        let length = scan::string_length(x, site, (0, args[0]), limit)?;
        (size, text) = (x.w.plus(length, 1), Some(length));
    } else if recipe.size.is_empty() {
        let function = x.w.intern(site.name());
        let function = x.w.t.int(HANDLE_BITS, u64::from(function));
        size = x.w.input(Unknown::Allocated, &[function], x.w.address_bits, 1 << 10);
    }
    let family = x.w.intern(recipe.family);
    let (id, fails) = new_block(x, site, family, size, align, Err(wraps));
    if recipe.zeroed || recipe.duplicates {
        let zero = x.byte(0);
        let contents = memory::mem(x.w, Contents::Fill(zero));
        x.state.memory.set_region(Some(id), contents);
    }
    if recipe.filled {
        let base = memory::object(x.w, id).base;
        let handle = x.w.input(Unknown::LeftByAllocator, &[base], HANDLE_BITS, 0);
        let contents = memory::mem(x.w, Contents::foreign(handle, x.state.memory.escaped()));
        x.state.memory.set_region(Some(id), contents);
    }
    let (start, succeeds) = (memory::pointer_to(x.w, id), x.w.t.not(fails));
    if let Some(length) = text {
        memory::copy_memory(x, start, args[0], length)?;
    }
    if let Some(at) = recipe.old {
        let (old, zero) = (value::known_defined(x.w, args[at]), x.w.t.zero(x.w.address_bits));
        let old_size = memory::for_block(x.w, old, |w, object| memory::extent(w, object, old.block).1);
        let (kept, is_null) = (super::smaller(x.w, old_size, size), x.w.t.is_zero(old.bits));
        let kept = x.w.t.ite(is_null, zero, kept);
        keep_promises_of_reading(x, site, (at, old));
        memory::copy_memory(x, start, old, kept)?;
        let empty = x.w.t.is_zero(size);
        let frees = x.w.t.or(succeeds, empty);
        deallocate(x, site, (at, args[at]), family, frees);
        // The new block may lie where the old one did, so it is born only once that has died.
        let birth = (x.state.guard, x.state.memory.clone());
        memory::side(x.w).objects.entry(id).and_modify(|object| object.births = vec![birth]);
    }
    if !recipe.throws {
        return Ok(null_if(x, fails, start));
    }
    if site.has(Attribute::NoUnwind) {
        x.undefined_if(fails, "a call that was promised not to unwind does");
    } else {
        let exception = x.exception(x.state.index);
        x.unwind(guide, site.inst, fails, exception)?;
        x.continue_if(succeeds);
    }
    Ok(start)
}

/// `realloc` reads the old block, which attributes may rule out.
fn keep_promises_of_reading<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, (at, old): (usize, Lane)) {
    let (operand, reads) = (&site.inst.operands[at], x.w.nonzero(old.bits));
    if !allowed(site.attrs()).argmem.read || !attr::through_parameter(&site.argument_attrs(at)).read {
        x.undefined_if(reads, "a call does what an attribute rules out");
    }
    attr::keep_memory_promises(x, operand, old, false, reads);
    attr::note_initialisation(x, (operand, old), None, (false, Manner::PLAIN), Bounds::at_most(reads));
}

/// Unless null may be memory, it keeps the targets of the pointer, so that what is written through it stays out of the
/// shared memory.
fn null_if(x: &mut Exec, fails: Term, pointer: Lane) -> Lane {
    if x.w.blocks.null_is_mapped {
        let null = x.zero(&Type::Ptr(0), x.w.t.width(pointer.bits));
        return x.w.pick(fails, null, pointer);
    }
    let [bits, block] = [pointer.bits, pointer.block].map(|term| {
        let zero = x.w.t.zero(x.w.t.width(term));
        x.w.t.ite(fails, zero, term)
    });
    Lane { bits, block, ..pointer }
}

/// A new block, and whether getting it fails. `outcome` gives that, or else (as `Err`) when it must fail.
fn new_block<'a>(
    x: &mut Exec<'a, '_>,
    site: Site<'a>,
    family: u32,
    size: Term,
    align: u64,
    outcome: Result<Term, Term>,
) -> (ObjectId, Term) {
    let name = memory::object_name(x, site.inst, Term::FALSE);
    let key = memory::next_key(x.w, &format!("heap {name}").into());
    let may_repeat = x.frames.len() > 1 || x.frame().is_in_a_loop();
    let is_exact = outcome.is_err() && standard(site).is_some_and(|recipe| recipe.family != "malloc");
    if is_exact {
        // Other code may free the block by its size, so the target may ask only for what the source does.
        let request = [size, x.w.t.int(x.w.address_bits, align)];
        attr::perhaps_undefined_if(x, Term::TRUE, Rule::Requested, &request);
    }
    let mut own =
        Allocation { may_repeat, is_exact, id: 0, guard: x.state.guard, family, size, refused: outcome.err() };
    let values = &x.frame().function.values;
    let named = |name: &Name| values.iter().any(|value| name.strip_prefix("heap ") == Some(&value.name));
    let partner = x.w.is_source().then(|| counterpart(x.w, &key, own, align, named)).flatten();
    let (huge, zero) = (x.w.t.sign(size), x.w.t.zero(x.w.address_bits));
    let fails = outcome.unwrap_or_else(|impossible| {
        own.refused = match partner {
            Some(tgt) => tgt.refused,
            None if x.w.is_source() => Some(Term::FALSE),
            None => Some(value::choose(x.w, Unknown::AllocationFails, 1, &[])),
        };
        let too_large = if x.w.is_source() && partner.is_none() { Term::FALSE } else { huge };
        x.w.t.any([impossible, too_large, own.refused.unwrap_or(Term::FALSE)])
    });
    let most = x.w.t.constant(llrefine_num::Bits::max_signed(x.w.address_bits));
    let size = if x.w.is_source() && partner.is_none() { x.w.t.ite(huge, most, size) } else { size };
    let size = x.w.t.ite(fails, zero, size);
    own.id = memory::add_object(x.w, key, partner.map(|tgt| tgt.id), ObjectKind::Heap, size, align);
    memory::keep_from_null(x.w, own.id);
    memory::side(x.w).allocations.push(own);
    x.state.memory.set_object(own.id, None);
    memory::set_lifetime(x, own.id, Term::TRUE, true);
    let state = x.state.memory.object(own.id).map(|state| ObjectState { live: x.w.t.not(fails), ..state });
    x.state.memory.set_object(own.id, state);
    (own.id, fails)
}

/// Frees a block where `active` holds. Gives when there is one, and not null.
fn deallocate<'a>(
    x: &mut Exec<'a, '_>,
    site: Site<'a>,
    (at, pointer): (usize, Lane),
    family: u32,
    active: Term,
) -> Term {
    let pointer = attr::defined(x, pointer, "freeing a poison or undef pointer");
    let (some, address, memory) = (x.w.nonzero(pointer.bits), memory::address(x.w, pointer), x.state.memory.clone());
    let valid = memory::for_block(x.w, pointer, |w, object| {
        let own = memory::side(w).allocations.iter().find(|it| Some(it.id) == object && it.refused.is_some()).copied();
        let allocator = match own {
            Some(own) => w.t.int(HANDLE_BITS, u64::from(own.family)),
            None => w.input(Unknown::Allocator, &[pointer.block], HANDLE_BITS, u64::from(family)),
        };
        let on_heap = match object {
            Some(id) => w.t.bool(matches!(memory::object(w, id).kind, ObjectKind::Heap | ObjectKind::Exclusive)),
            None => {
                let first = w.t.int(w.t.width(pointer.block), STATIC_BLOCKS);
                w.t.uge(pointer.block, first)
            }
        };
        // The pointers that a concrete run is given lie in the middle of their blocks.
        let base =
            if w.sampler.is_some() && own.is_none() { address } else { memory::extent(w, object, pointer.block).0 };
        let parts = [on_heap, w.t.eq(address, base), w.equals(allocator, u64::from(family))];
        w.t.all(parts)
    });
    let alive = memory::alive(x.w, &memory, pointer);
    let valid = x.w.t.and(valid, alive);
    let invalid = x.w.and_not(some, valid);
    x.undefined_if(invalid, "freeing what is not a live block of this allocator");
    let frees = x.w.t.and(some, active);
    let denied = site.has(Attribute::NoFree)
        || site.argument_attrs(at).has(Attribute::NoFree)
        || !allowed(site.attrs()).argmem.write
        || !attr::through_parameter(&site.argument_attrs(at)).write;
    attr::check_unread_alias_metadata(x, site.inst, &[pointer.bits]);
    let broken = x.w.t.and(frees, x.w.t.bool(denied));
    x.undefined_if(broken, "a call does what an attribute rules out");
    attr::keep_memory_promises(x, &site.inst.operands[at], pointer, true, frees);
    if !site.inst.metadata.is_empty() || x.frames.len() > 1 {
        // For alias metadata, freeing writes the whole block.
        let size = memory::for_block(x.w, pointer, |w, object| memory::extent(w, object, pointer.block).1);
        let operand = &site.inst.operands[at];
        let touch = memory::touch(x, site.inst, (pointer, attr::outermost_origin(x, operand)), size, true, frees);
        x.run.touches.push(crate::Touch { exclusions: attr::exclusions(x, attr::local_origin(x, operand)), ..touch });
    }
    if let Some(frame) = x.frames.iter().rfind(|frame| frame.function.attrs.has(Attribute::NoFree)) {
        let first = frame.first_allocation;
        let is_own =
            |w: &World, id| memory::object(w, id).kind == ObjectKind::Heap && !was_allocated_before(w, id, first);
        let is_callers = memory::for_block(x.w, pointer, |w, object| w.t.bool(!object.is_some_and(|id| is_own(w, id))));
        let broken = x.w.t.and(frees, is_callers);
        if attr::local_origin(x, &site.inst.operands[at]).unknown && attr::may_own_unknown_blocks(x) {
            attr::perhaps_undefined_if(x, broken, Rule::Own(Attr::Flag(Attribute::NoFree), None), &[pointer.bits]);
        } else {
            x.undefined_if(broken, "a `nofree` function frees its caller's memory");
        }
    }
    for (here, region, place) in memory::regions(x.w, pointer) {
        let this = x.w.t.and(here, frees);
        if let Some(id) = region {
            let state = memory.object(id).map(|state| ObjectState { live: x.w.and_not(state.live, this), ..state });
            x.state.memory.set_object(id, state);
        } else if this != Term::FALSE {
            let epoch = x.w.input(Unknown::AfterFreeing, &[memory.epoch, place.block], HANDLE_BITS, 1);
            x.release(this, Release::Block(place.block), epoch);
        }
    }
    frees
}

/// LangRef "noalias" on a result, and "allocsize": what they say of the `result` of an unknown function.
pub(crate) fn allocated_result<'a>(
    x: &mut Exec<'a, '_>,
    site: Site<'a>,
    args: &[Val],
    handle: Term,
    mut result: Lane,
) -> Lane {
    let factors = standard(site).filter(|_| site.implied.is_some()).map_or_else(|| size_arguments(site), |it| it.size);
    let given: Vec<Lane> = factors.iter().map(|at| args[*at][0]).collect();
    let defined: Vec<Lane> = given.iter().map(|factor| value::known_defined(x.w, *factor)).collect();
    let size = (!factors.is_empty()).then(|| product(x, defined).0);
    let is_new = site.result_attrs().has(Attribute::NoAlias);
    let is_modelled = x.w.precision.library && can_allocate(x) && super::usage(x).agrees_on_fresh_result(site.name());
    x.promises.has_unmodelled_block |= is_new && !is_modelled;
    if is_new && is_modelled {
        let (width, family) = (x.w.address_bits, x.w.intern(site.name()));
        let unknown = [(Unknown::FreshSize, 1 << 12), (Unknown::FreshOffset, 0)].map(|(name, usual)| {
            let low = x.w.input(name, &[handle], width - 1, usual);
            x.w.t.zext(low, width)
        });
        let is_null = x.w.input(Unknown::GivesNull, &[handle], 1, 0);
        let (id, fails) = new_block(x, site, family, unknown[0], 1, Ok(is_null));
        let contents = memory::mem(x.w, Contents::foreign(handle, x.state.memory.escaped()));
        x.state.memory.set_region(Some(id), contents);
        let start = memory::pointer_to(x.w, id);
        let inside = super::advanced(x.w, start, unknown[1]);
        result = Lane { poison: result.poison, ..null_if(x, fails, inside) };
    }
    if let Some(size) = size {
        // The attribute says nothing where the size is poison or undef.
        let is_vague = x.w.t.any(given.iter().flat_map(|lane| [lane.poison, lane.varies]));
        let is_ill_defined = value::ill_defined(x.w, result);
        let is_ill_defined = x.w.and_not(is_ill_defined, is_vague);
        x.undefined_if(is_ill_defined, "a function returns less than its `allocsize`");
        let (pointer, memory) = (value::known_defined(x.w, result), x.state.memory.clone());
        let is_null = x.w.t.is_zero(pointer.bits);
        for holds in [memory::in_bounds(x.w, pointer, size), memory::alive(x.w, &memory, pointer)] {
            let kept = x.w.t.any([holds, is_null, is_vague]);
            let broken = x.w.t.not(kept);
            x.undefined_if(broken, "a function returns less than its `allocsize`");
        }
    }
    result
}
