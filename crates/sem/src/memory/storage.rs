//! Reads and writes values of any type in the memories that a pointer may reach, with no checks.

use super::blocks;
use super::escape;
use super::globals;
use super::log;
use super::pointer;
use super::punning;
use super::read;
use crate::exec;
use crate::exec::{Exec, Res};
use crate::memory::{Contents, Location, Mem, ObjectState, Query};
use crate::memory::{ObjectId, ObjectKind};
use crate::value;
use crate::value::{Lane, Set, Val, lane_count, scalar_width};
use crate::world::World;
use llrefine_ir::Type;
use llrefine_term::Term;

/// Each memory that a pointer may reach, with the condition and the place in it.
pub(crate) fn regions(w: &mut World, pointer: Lane) -> Vec<(Term, Option<ObjectId>, Location)> {
    let pointer = value::settled(w, pointer);
    let address = blocks::address(w, pointer);
    let mut regions = Vec::new();
    for id in blocks::objects_of(w, pointer.targets) {
        let here = blocks::points_into(w, pointer, id);
        regions.push((here, Some(id), log::object_location(w, id, address)));
    }
    if regions.len() < w.sets.len(pointer.targets) || regions.is_empty() {
        // A write to the shared memory under an object's number is seen by no foreign pointer.
        regions.push((Term::TRUE, None, Location { block: pointer.block, address }));
    }
    regions.retain(|region| region.0 != Term::FALSE);
    regions
}

pub(crate) fn contents(x: &mut Exec, region: Option<ObjectId>) -> Res<Mem> {
    match region {
        None => Ok(x.state.memory.shared),
        Some(id) => match x.state.memory.object(id) {
            Some(state) => Ok(state.contents),
            None if matches!(blocks::object(x.w, id).kind, ObjectKind::Constant | ObjectKind::Function) => {
                globals::constant_contents(x, id)
            }
            None => Ok(log::poisoned_mem(x.w)),
        },
    }
}

/// Changes the memory that a pointer reaches, where `active` holds.
pub(super) fn write(
    x: &mut Exec,
    pointer: Lane,
    active: Term,
    mut change: impl FnMut(&mut World, Mem, Location) -> Mem,
) {
    for (here, region, at) in regions(x.w, pointer) {
        let condition = x.w.t.and(here, active);
        let mut changed = |w: &mut World, old| {
            let new = change(w, old, at);
            log::either(w, condition, new, old)
        };
        match region.map(|id| (id, x.state.memory.object(id))) {
            None => x.state.memory.shared = changed(x.w, x.state.memory.shared),
            Some((id, Some(state))) => {
                let contents = changed(x.w, state.contents);
                x.state.memory.set_object(id, Some(ObjectState { contents, ..state }));
            }
            Some((_, None)) => {}
        }
    }
}

pub(crate) fn offset_pointer(w: &mut World, pointer: Lane, offset: u64) -> Lane {
    Lane { bits: w.plus(pointer.bits, offset), ..pointer }
}

/// Reads `size` bytes, with no checks.
pub(crate) fn read_bytes(x: &mut Exec, pointer: Lane, size: u32, align: u64, as_pointer: bool) -> Res<Lane> {
    let mut value = None;
    for (here, region, at) in regions(x.w, pointer).into_iter().rev() {
        let contents = self::contents(x, region)?;
        let anything = if as_pointer { exec::reachable_from(x.w, &x.state.memory, region) } else { [].into() };
        let query = Query { at, size, align, pointer: as_pointer, floor: None };
        let lane = read::read(x.w, contents, query, &anything);
        value = Some(value.map_or(lane, |other| x.w.pick(here, lane, other)));
    }
    Ok(value.unwrap_or_else(|| x.w.poison(size * 8)))
}

/// Reads a value of any type, with no checks.
pub(crate) fn read_value(x: &mut Exec, pointer: Lane, ty: &Type, align: u64) -> Res<Val> {
    let layout = &x.module.layout;
    let part = |x: &mut Exec, offset: u64, ty: &Type| {
        let pointer = offset_pointer(x.w, pointer, offset);
        read_value(x, pointer, ty, align_at(align, offset))
    };
    let mut value = Val::new();
    match ty {
        _ if lane_count(ty) == 0 => {}
        Type::Struct(body) => {
            for (index, field) in body.fields.iter().enumerate() {
                value.extend(part(x, layout.field_offset(body, index), field)?);
            }
        }
        Type::Array { len, elem } => {
            for index in 0..*len {
                value.extend(part(x, index * layout.alloc_size(elem), elem)?);
            }
        }
        Type::Vector { len, elem, .. } if layout.size_bits(elem).is_multiple_of(8) => {
            for index in 0..u64::from(*len) {
                value.extend(part(x, index * layout.size_bits(elem) / 8, elem)?);
            }
        }
        _ => {
            let (width, size) = (layout.size_bits(ty) as u32, layout.store_size(ty) as u32);
            // A pointer that is loaded as a number is exposed, so its provenance is needed then too.
            let holds_locals = |id: &ObjectId| x.state.memory.object(*id).is_some_and(|it| it.holds != Set::EMPTY);
            let may_be_pointer =
                matches!(ty, Type::Ptr(_)) || blocks::objects_of(x.w, pointer.targets).iter().any(holds_locals);
            if may_be_pointer && !matches!(ty, Type::Ptr(_)) && width > x.w.address_bits {
                // A value keeps the provenance of its first word only, and the others expose theirs too.
                for id in blocks::objects_of(x.w, pointer.targets) {
                    let held = x.state.memory.object(id).map_or(Set::EMPTY, |state| state.holds);
                    escape::escape_held(x, held, None, Term::TRUE);
                }
            }
            let bytes = read_bytes(x, pointer, size, align, may_be_pointer)?;
            let whole = punning::without_padding(x.w, bytes, width);
            let whole = if let Type::Ptr(space) = ty {
                pointer::as_pointer(x, whole, *space)
            } else {
                pointer::as_integer(x, whole)
            };
            if lane_count(ty) > 1 {
                x.w.approximate_if(whole.poison, "poison in a vector of partial bytes is approximated in memory");
            }
            value = x.regroup(&[whole], scalar_width(layout, ty.scalar()), lane_count(ty) as u32);
        }
    }
    Ok(value)
}

/// A value as lanes of whole bytes, each with its offset. LangRef "store": bits beyond the type's are unspecified.
pub(crate) fn pieces(x: &mut Exec, ty: &Type, value: &[Lane]) -> Vec<(u64, Lane)> {
    let layout = &x.module.layout;
    let members: Vec<(u64, &Type)> = match ty {
        _ if value.is_empty() => Vec::new(),
        Type::Struct(body) => {
            body.fields.iter().enumerate().map(|(at, field)| (layout.field_offset(body, at), field)).collect()
        }
        Type::Array { len, elem } => (0..*len).map(|at| (at * layout.alloc_size(elem), &**elem)).collect(),
        Type::Vector { len, elem, .. } if layout.size_bits(elem).is_multiple_of(8) => {
            (0..u64::from(*len)).map(|at| (at * layout.size_bits(elem) / 8, &**elem)).collect()
        }
        _ => {
            let width = layout.size_bits(ty) as u32;
            let mut whole = x.regroup(value, width, 1)[0];
            if value.len() > 1 {
                x.w.approximate_if(whole.poison, "poison in a vector of partial bytes is approximated in memory");
            }
            if !width.is_multiple_of(8) {
                let padding = value::undef(x.w, &[whole.bits], width.next_multiple_of(8) - width);
                whole = punning::with_padding(x.w, whole, padding);
            }
            return vec![(0, whole)];
        }
    };
    let mut rest = value;
    let mut pieces = Vec::new();
    for (start, member) in members {
        let lanes = rest.split_off(..lane_count(member) as usize).expect("a value has its type's lanes");
        pieces.extend(self::pieces(x, member, lanes).into_iter().map(|(offset, lane)| (start + offset, lane)));
    }
    pieces
}

/// Writes a value of any type, with no checks. Padding becomes undef.
pub(crate) fn write_value(x: &mut Exec, pointer: Lane, ty: &Type, value: &[Lane], align: u64, active: Term) {
    let pieces = self::pieces(x, ty, value);
    let size = x.module.layout.store_size(ty);
    let length = x.w.t.int(x.w.address_bits, size);
    exec::note_written(x.w, pointer, length);
    if pieces.iter().map(|(_, lane)| u64::from(x.w.t.width(lane.bits) / 8)).sum::<u64>() < size {
        let (top, length) = (log::mem(x.w, Contents::Uninitialised), Some(length));
        write(x, pointer, active, |w, before, at| {
            log::mem(w, Contents::Overlay { before, at, length, top, from: None })
        });
    }
    for (offset, lane) in pieces {
        let place = offset_pointer(x.w, pointer, offset);
        escape::hand_over(x, lane.targets, Some(lane), place);
        write(x, place, active, |w, before, at| log::store(w, before, at, align_at(align, offset), lane));
    }
}

pub(crate) fn align_at(align: u64, offset: u64) -> u64 {
    if offset == 0 { align } else { align.min(1 << offset.trailing_zeros()) }
}
