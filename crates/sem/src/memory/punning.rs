//! Loads that see another type than was stored, and types that do not fill their last byte.

use super::Touch;
use super::storage;
use crate::Unknown;
use crate::exec::{Exec, Res};
use crate::memory::Reach;
use crate::value;
use crate::value::{Lane, Val, lane_types, scalar_width};
use crate::world::World;
use llrefine_ir::{Op, Type};
use llrefine_term::Term;

/// Past this many accesses, loads are no longer searched for bytes of the other kind.
const SEARCHED: usize = 48;

fn stored_type<'a>(touch: &Touch<'a>) -> Option<&'a Type> {
    matches!(touch.inst.op, Op::Store(_)).then(|| &touch.inst.operands[0].ty)
}

/// LangRef "Vector Type": where the padding lies is up to the machine. That is known only for little-endian ones.
fn pads_low_bits(w: &mut World) -> Term {
    let is_open = w.big_endian && !w.precision.machine_target;
    if is_open { w.input(Unknown::PadsLowBits, &[], 1, 0) } else { Term::FALSE }
}

pub(super) fn with_padding(w: &mut World, value: Lane, padding: Lane) -> Lane {
    let (low, usual) = (pads_low_bits(w), w.join(padding, value, value));
    let other = if low == Term::FALSE { usual } else { w.join(value, padding, value) };
    w.pick(low, other, usual)
}

/// The value of `width` bits that whole bytes hold.
pub(super) fn without_padding(w: &mut World, bytes: Lane, width: u32) -> Lane {
    let (padding, usual) = (w.t.width(bytes.bits) - width, w.slice(bytes, 0, width));
    if padding == 0 {
        return usual;
    }
    if w.precision.machine_target && w.is_source() && bytes.reads == crate::Set::EMPTY {
        w.assume("the bits of a byte that a stored value does not fill are zero");
        let high = w.t.extract(bytes.bits, width, padding);
        let dirty = w.nonzero(high);
        return w.poison_if(usual, dirty);
    }
    let low = pads_low_bits(w);
    let other = if low == Term::FALSE { usual } else { w.slice(bytes, padding, width) };
    w.pick(low, other, usual)
}

/// What a load gives, if the bytes were stored as another type.
pub(super) fn punned<'a>(x: &mut Exec<'a, '_>, reach: Reach<'a>, value: Val) -> Res<Val> {
    let reach = Reach { pointer: value::settled(x.w, reach.pointer), ..reach };
    let (ty, layout) = (&reach.inst.ty, &x.module.layout);
    let is_machine = x.w.precision.machine_target && !x.w.is_source();
    if is_machine || matches!(ty, Type::Struct(_) | Type::Array { .. }) {
        return Ok(value);
    }
    // LangRef "load": for a type of partial bytes the result is then undefined.
    if !layout.size_bits(ty).is_multiple_of(8) && was_just_stored_as_another(x, reach) {
        let width = scalar_width(layout, ty.scalar());
        return Ok((0..value.len()).map(|_| value::undef(x.w, &[reach.pointer.bits], width)).collect());
    }
    let has_pointers = |ty: &Type| lane_types(ty).iter().any(|ty| matches!(ty, Type::Ptr(_)));
    let (wants_pointer, touches) = (has_pointers(ty), &x.run.touches);
    let is_searched =
        x.w.is_source() && x.w.precision.expand && !x.w.precision.machine_target && touches.len() < SEARCHED;
    if is_searched && touches.iter().filter_map(stored_type).any(|stored| has_pointers(stored) != wants_pointer) {
        for offset in 0..layout.store_size(ty).min(16) {
            let place = storage::offset_pointer(x.w, reach.pointer, offset);
            let byte = storage::read_bytes(x, place, 1, 1, wants_pointer)?;
            let (other_kind, some) = (x.w.t.ne(byte.wild, x.w.t.bool(!wants_pointer)), x.w.nonzero(byte.bits));
            let steady = x.w.t.bool(byte.free == Term::FALSE);
            let punned = x.w.t.all([other_kind, some, steady]);
            x.w.approximate_if(punned, "it needs a pointer to be loaded as a number, or a number as a pointer");
        }
    }
    Ok(value)
}

/// Whether the latest write that may reach its block is a store of another width, to the very place of a load.
fn was_just_stored_as_another(x: &mut Exec, load: Reach) -> bool {
    let bits = |ty| x.module.layout.size_bits(ty);
    let may_reach = |touch: &&Touch| touch.write && x.w.sets.meet(touch.pointer.targets, load.pointer.targets);
    let Some(touch) = x.run.touches.iter().rfind(may_reach) else { return false };
    let is_plain = |ty: &&Type| !matches!(ty, Type::Struct(_) | Type::Array { .. });
    // A volatile store is an event itself. Any later one may have written there.
    let is_event = matches!(&touch.inst.op, Op::Store(access) if access.volatile && access.atomic.is_none());
    stored_type(touch).filter(is_plain).is_some_and(|ty| bits(ty) != bits(&load.inst.ty))
        && (touch.pointer, touch.instance) == (load.pointer, x.w.instance)
        && x.w.plus(touch.index, is_event.into()) == x.state.index
        && x.w.guards.extends(x.state.guard, touch.guard)
}
