//! Pointer arithmetic and casts.

use super::blocks;
use super::escape;
use crate::Unknown;
use crate::exec::lane_at;
use crate::exec::{Exec, Res};
use crate::memory::{BLOCK_BITS, FOREIGN, INTEGER, ObjectKind};
use crate::value;
use crate::value::{Lane, Val};
use crate::world::World;
use llrefine_ir::{Attribute, CastOp, Flags, Operand, Type};
use llrefine_term::{Arith, Kind, Term};
use smallvec::SmallVec;

const INTEGER_POLICY: &str = "a pointer made from an integer may access the object at that address, if it was exposed";

/// How many of the latest exposed pointers are looked at when an integer becomes a pointer.
const MAX_EXPOSED: usize = 32;

pub(crate) fn null_is_valid(x: &Exec, space: u32) -> bool {
    space != 0 || x.frame().function.attrs.has(Attribute::NullPointerIsValid)
}

/// Whether the address in a pointer is zero. No local or constant of address space 0 starts there.
pub(crate) fn is_null(x: &mut Exec, pointer: Lane, space: u32) -> Term {
    let may_lie_at_null = |kind| kind == ObjectKind::Exclusive && x.w.blocks.null_is_mapped;
    let starts =
        |id: &u32| blocks::object(x.w, *id).base == pointer.bits && !may_lie_at_null(blocks::object(x.w, *id).kind);
    if space == 0 && blocks::objects_of(x.w, pointer.targets).iter().any(starts) {
        return Term::FALSE;
    }
    let address = x.w.t.resize(pointer.bits, x.module.layout.index_bits(space), false);
    x.w.t.is_zero(address)
}

/// Notes whether the block that a pointer is used in may lie at address zero.
pub(crate) fn note_address_space(w: &mut World, pointer: Lane, ty: &Type) {
    if *ty.scalar() != Type::Ptr(0) {
        w.assume("all address spaces number one memory alike, and no two pointers share a word of it");
    }
    if w.blocks.null_is_mapped || *ty.scalar() != Type::Ptr(0) {
        w.blocks.null_is_valid = true;
    } else {
        w.blocks.not_at_null.insert(pointer.block);
    }
}

/// LangRef "null_pointer_is_valid", where some function of the pair has it. In one that does not, an access to null is
/// undefined even so. In one that does, null reaches whichever block lies there.
pub(crate) fn keep_off_null(x: &mut Exec, pointer: Lane, ty: &Type, active: Term) {
    if !x.w.blocks.null_is_mapped || *ty.scalar() != Type::Ptr(0) {
        return;
    }
    x.w.assume("no local or global of address space 0 lies at null");
    if !null_is_valid(x, 0) {
        let null = is_null(x, pointer, 0);
        let broken = x.w.t.and(active, null);
        x.undefined_if(broken, "an access to null in a function without `null_pointer_is_valid`");
        // Nor does an offset from null reach anything there, but it is not told from other pointers into that block.
        let null = x.zero(&Type::Ptr(0), x.w.address_bits);
        let shares_block = x.w.t.eq(pointer.block, null.block);
        let (may_be_offset, rule) = (x.w.t.and(active, shares_block), crate::attr::Rule::OffsetFromNull);
        crate::attr::perhaps_undefined_if(x, may_be_offset, rule, &[pointer.bits]);
    } else if x.w.is_source() && x.w.sampler.is_none() && blocks::objects_of(x.w, pointer.targets).is_empty() {
        let (null, base) = (x.zero(&Type::Ptr(0), x.w.address_bits), blocks::foreign_extent(x.w, pointer.block).0);
        let parts = [active, x.w.t.is_zero(base), x.w.t.ne(pointer.block, null.block)];
        let is_another = x.w.t.all(parts);
        x.undefined_if(is_another, "two blocks lie at null");
    }
}

/// LangRef "getelementptr", for lane `at`.
pub(crate) fn element_pointer(
    x: &mut Exec,
    source: &Type,
    flags: Flags,
    operands: &[Operand],
    args: &[Val],
    at: usize,
) -> Res<Lane> {
    let Type::Ptr(space) = *operands[0].ty.scalar() else { unreachable!("the base is a pointer") };
    if source.is_scalable() {
        return x.unsupported(format!("the scalable type `{source}`"));
    }
    let layout = &x.module.layout;
    let width = layout.index_bits(space);
    let mut lanes: SmallVec<[Lane; 3]> = args.iter().map(|arg| lane_at(arg, at)).collect();
    value::separate(x.w, &mut lanes);
    let (nusw, nuw, inbounds) = (flags.has(Flags::NUSW), flags.has(Flags::NUW), flags.has(Flags::INBOUNDS));
    let mut pointer = lanes[0];
    note_address_space(x.w, pointer, &operands[0].ty);
    let mut poison = x.w.t.any(lanes.iter().map(|lane| lane.poison));
    let (mut moves, mut outside) = (Term::FALSE, out_of_bounds(x.w, pointer, inbounds));
    if inbounds && x.w.blocks.null_is_mapped && !null_is_valid(x, space) {
        let null = is_null(x, pointer, space);
        outside = x.w.t.or(outside, null);
    }
    let mut total = x.w.t.zero(width);
    let mut injective = true;
    let mut ty = source;
    for (position, index) in lanes[1..].iter().map(|lane| lane.bits).enumerate() {
        let (mut wraps, mut count) = (Term::FALSE, x.w.t.resize(index, width, true));
        let scale = match ty {
            Type::Struct(body) if position > 0 => {
                let Some(field) = x.w.t.as_u64(index).map(|field| field as usize) else {
                    return x.unsupported("a field index that is not a number");
                };
                ty = &body.fields[field];
                count = x.w.t.int(width, layout.field_offset(body, field));
                1
            }
            Type::Vector { elem, .. } if position > 0 => {
                ty = elem;
                layout.store_size(ty)
            }
            Type::Array { elem, .. } if position > 0 => {
                ty = elem;
                layout.alloc_size(ty)
            }
            _ => layout.alloc_size(ty),
        };
        let t = &mut x.w.t;
        let scale_term = t.int(width, scale);
        let offset = t.mul(count, scale_term);
        for signed in [true, false].into_iter().filter(|signed| if *signed { nusw } else { nuw }) {
            if t.width(index) > width {
                let back = t.resize(count, t.width(index), signed);
                let truncated = t.ne(back, index);
                wraps = t.or(wraps, truncated);
            }
            let steps =
                [t.overflows(Arith::Mul, signed, count, scale_term), t.overflows(Arith::Add, signed, total, offset)];
            wraps = t.any([wraps, steps[0], steps[1]]);
        }
        total = t.add(total, offset);
        injective &= t.as_const(index).is_some()
            || (t.width(index) <= width && (scale % 2 == 1 || (scale > 0 && (nusw || nuw))));
        let address_wraps = self::address_wraps(x.w, &mut pointer, offset, flags);
        poison = x.w.t.any([poison, wraps, address_wraps]);
        let (nonzero, left) = (x.w.nonzero(index), out_of_bounds(x.w, pointer, inbounds));
        moves = x.w.t.or(moves, nonzero);
        outside = x.w.t.or(outside, left);
    }
    let strays = x.w.t.and(moves, outside);
    pointer.poison = x.w.t.or(poison, strays);
    if x.w.precision.machine_target && !x.w.is_source() {
        pointer.poison = Term::FALSE;
    }
    Ok(value::computed(x.w, pointer, &lanes, injective))
}

fn out_of_bounds(w: &mut World, pointer: Lane, checked: bool) -> Term {
    if !checked {
        return Term::FALSE;
    }
    let nothing = w.t.zero(w.address_bits);
    let inside = blocks::in_bounds(w, pointer, nothing);
    w.t.not(inside)
}

/// Adds an offset to the index bits of an address. Gives whether that wraps against the flags' promise.
fn address_wraps(w: &mut World, pointer: &mut Lane, offset: Term, flags: Flags) -> Term {
    let t = &mut w.t;
    let (width, whole) = (t.width(offset), t.width(pointer.bits));
    let low = t.trunc(pointer.bits, width);
    let sum = t.add(low, offset);
    pointer.bits = if width == whole {
        sum
    } else {
        let high = t.extract(pointer.bits, width, whole - width);
        t.concat(high, sum)
    };
    let backwards = t.sign(offset);
    if flags.has(Flags::INBOUNDS) && width == w.address_bits {
        // Both addresses lie in one block, which does not wrap.
        return if flags.has(Flags::NUW) { backwards } else { Term::FALSE };
    }
    if flags.0 == 0 {
        return Term::FALSE;
    }
    let carries = t.overflows(Arith::Add, false, low, offset);
    let signed = if flags.has(Flags::NUSW) { t.xor(carries, backwards) } else { Term::FALSE };
    if flags.has(Flags::NUW) { t.or(signed, carries) } else { signed }
}

pub(crate) fn pointer_cast(x: &mut Exec, cast: CastOp, lane: Lane, from: &Type, to: &Type) -> Lane {
    let layout = &x.module.layout;
    let width = crate::value::scalar_width(layout, to);
    let mut bits = x.w.t.resize(lane.bits, width, false);
    let injective = width >= x.w.t.width(lane.bits);
    let cast_lane = match (cast, from, to) {
        (CastOp::AddrSpaceCast, Type::Ptr(from), Type::Ptr(to)) => {
            x.w.approximate_if(Term::TRUE, "what `addrspacecast` does to an address depends on the machine");
            x.w.assume("`addrspacecast` keeps the address of a pointer into an object, if it fits");
            let (nothing, kept) = (x.w.t.zero(x.w.address_bits), blocks::widened(x.w, lane, width));
            let inside = [lane.bits, kept].map(|bits| blocks::in_bounds(x.w, Lane { bits, ..lane }, nothing));
            let real = x.w.nonzero(lane.block);
            let (inside, other) = (
                x.w.t.all([real, inside[0], inside[1]]),
                x.w.app(Unknown::AddressSpace, &[*from, *to], &[lane.bits], width),
            );
            bits = x.w.t.ite(inside, kept, other);
            return value::computed(x.w, Lane { bits, ..lane }, &[lane], false);
        }
        (CastOp::IntToPtr, _, Type::Ptr(space)) => pointer_from_integer(x, Lane { bits, ..lane }, *space),
        (_, Type::Ptr(space), _) => {
            if cast == CastOp::PtrToInt {
                expose(x, lane);
            } else {
                blocks::side(x.w).addressed.push(lane);
            }
            observe_address(x.w, lane);
            if cast == CastOp::PtrToInt && layout.is_non_integral(*space) && x.w.t.as_u64(bits) != Some(0) {
                // LangRef "Unstable Pointer Representation": each cast may give another number.
                bits = value::choose(x.w, Unknown::UnstableAddress, width, &[lane.bits]);
            }
            x.w.as_number(Lane { bits, ..lane })
        }
        _ => x.w.as_number(Lane { bits, ..lane }),
    };
    if bits == lane.bits { cast_lane } else { value::computed(x.w, cast_lane, &[lane], injective) }
}

/// A pointer's address was taken as an integer, so a pointer made from an integer may reach its block.
fn expose(x: &mut Exec, pointer: Lane) {
    escape::escape(x, pointer, Term::TRUE);
    if !blocks::side(x.w).exposed.contains(&pointer) {
        blocks::side(x.w).exposed.push(pointer);
    }
}

/// A concrete run fixes the addresses of locals, though the source may choose them.
pub(super) fn observe_address(w: &mut World, pointer: Lane) {
    let local =
        |id: &u32| matches!(blocks::object(w, *id).kind, ObjectKind::Stack | ObjectKind::ByVal | ObjectKind::Heap);
    if w.sampler.is_some() && w.is_source() && blocks::objects_of(w, pointer.targets).iter().any(local) {
        w.approximate_if(Term::TRUE, "the source looks at the address of a local");
    }
}

pub(crate) fn compare_addresses(w: &mut World, a: Lane, b: Lane) {
    let is_one_block = a.targets == b.targets && blocks::objects_of(w, a.targets).len() < 2;
    if !is_one_block && w.t.as_u64(a.bits) != Some(0) && w.t.as_u64(b.bits) != Some(0) {
        observe_address(w, a);
        observe_address(w, b);
        if w.is_source() {
            blocks::side(w).compared.push((a, b));
        }
    }
}

/// LangRef "Pointer Aliasing Rules": based on the pointers that went into the integer. Failing those, it reaches
/// whichever block owns the address.
pub(crate) fn pointer_from_integer(x: &mut Exec, lane: Lane, space: u32) -> Lane {
    let is_null = x.w.t.is_zero(lane.bits);
    let null = x.w.null_based(lane);
    // Null may be passed on to a function in which it is valid.
    if is_null == Term::TRUE && space == 0 && !x.w.blocks.null_is_mapped {
        return null;
    }
    let address = blocks::address(x.w, lane);
    let number = match x.w.sampler {
        Some(_) => {
            let shift = x.w.t.int(x.w.address_bits, u64::from(blocks::tidy_bits(x.w)));
            let number = x.w.t.lshr(address, shift);
            x.w.t.resize(number, BLOCK_BITS, false)
        }
        None => x.w.app(Unknown::Owner, &[], &[address], BLOCK_BITS),
    };
    let mut pointer = blocks::with_unknown_block(x.w, lane, number, &x.state.memory.escaped());
    if is_null == Term::TRUE {
        return pointer;
    }
    x.w.assume(INTEGER_POLICY);
    x.w.blocks.sides[x.w.role as usize].from_integers = true;
    let contributors = self::contributors(x.w, lane.bits);
    let is_of_machine = x.w.precision.machine_target && !x.w.is_source() && x.w.sampler.is_none();
    if is_of_machine && contributors.is_empty() {
        x.w.approximate_if(Term::TRUE, "which block lies at an address of the machine code is not modelled");
    }
    for &exposed in &contributors {
        let based = Lane { block: exposed.block, targets: exposed.targets, ..pointer };
        let nothing = x.w.t.zero(x.w.address_bits);
        let inside = if exposed.bits == lane.bits { Term::TRUE } else { blocks::in_bounds(x.w, based, nothing) };
        pointer = x.w.pick(inside, based, pointer);
    }
    approximate_other_owners(x.w, pointer, &contributors);
    Lane { wild: Term::TRUE, ..pointer }
}

/// The search for contributors is shallow, and a model names the owner of an address freely. So a counterexample
/// may send `pointer` away from an exposed block that holds its address.
fn approximate_other_owners(w: &mut World, pointer: Lane, contributors: &[Lane]) {
    let exposed = w.blocks.of(w.role).exposed.iter().rev().take(MAX_EXPOSED);
    for other in exposed.filter(|it| !contributors.contains(it)).copied().collect::<Vec<_>>() {
        let byte = w.t.int(w.address_bits, 1);
        let holds = blocks::in_bounds(w, Lane { block: other.block, targets: other.targets, ..pointer }, byte);
        let elsewhere = w.t.ne(pointer.block, other.block);
        let missed = w.t.and(holds, elsewhere);
        w.approximate_if(missed, "it needs a pointer made from an integer to miss the exposed block at its address");
    }
}

/// The exposed pointers whose address is a nearby part of `integer`.
fn contributors(w: &mut World, integer: Term) -> Vec<Lane> {
    let mut parts = vec![integer];
    let mut next = 0;
    while next < parts.len().min(48) {
        let node = w.t.node(parts[next]);
        if !matches!(node.kind, Kind::App(_) | Kind::Eq | Kind::Ult | Kind::Slt) {
            parts.extend(&node.args);
        }
        next += 1;
    }
    let t = &w.t;
    let root = |address: Term| {
        let base = t.split_offset(address).0.unwrap_or(address);
        if t.node(base).kind == Kind::Concat { t.node(base).args[0] } else { base }
    };
    let exposed = w.blocks.of(w.role).exposed.iter().rev().take(MAX_EXPOSED);
    let mut found: Vec<Lane> =
        exposed.filter(|lane| lane.bits == integer || parts.contains(&root(lane.bits))).copied().collect();
    found.sort_by_key(|lane| lane.bits == integer);
    found
}

/// Bytes that were read as a pointer. Those of an integer are converted.
pub(super) fn as_pointer(x: &mut Exec, lane: Lane, space: u32) -> Lane {
    if !x.w.sets.contains(lane.targets, INTEGER) {
        return lane;
    }
    let kept: Vec<u32> = x.w.sets.members(lane.targets).iter().copied().filter(|id| *id != INTEGER).collect();
    let null_block = x.w.equals(lane.block, 0);
    let was_integer = x.w.t.and(lane.wild, null_block);
    let converted = if lane.free == Term::FALSE || x.w.t.as_const(lane.free).is_none() {
        pointer_from_integer(x, lane, space)
    } else {
        Lane { wild: Term::TRUE, ..x.w.null_based(lane) }
    };
    let kept = Lane { targets: x.w.sets.of(if kept.is_empty() { &[FOREIGN] } else { &kept }), ..lane };
    x.w.pick(was_integer, converted, kept)
}

/// Bytes that were read as a number. Reading those of a pointer exposes it.
pub(super) fn as_integer(x: &mut Exec, lane: Lane) -> Lane {
    if x.w.sampler.is_some() && lane.wild != Term::TRUE {
        let of_pointer = x.w.nonzero(lane.block);
        x.w.approximate_if(of_pointer, "it needs a pointer to be loaded as a number");
    }
    if lane.wild != Term::TRUE && !blocks::objects_of(x.w, lane.targets).is_empty() {
        expose(x, lane);
        observe_address(x.w, lane);
    } else if lane.wild == Term::FALSE && x.w.t.width(lane.bits) == x.w.address_bits {
        expose(x, lane);
    }
    x.w.as_number(lane)
}
