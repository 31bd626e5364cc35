//! Loads that see another type than was stored, and types that do not fill their last byte.

use super::Touch;
use crate::exec::{Exec, Res};
use crate::memory::Reach;
use crate::value::{Lane, Val, lane_types, scalar_width};
use llrefine_ir::{Op, Type};
use llrefine_term::Term;

/// Past this many accesses, loads are no longer searched for bytes of the other kind.
const SEARCHED: usize = 48;

fn stored_type<'a>(touch: &Touch<'a>) -> Option<&'a Type> {
    matches!(touch.inst.op, Op::Store(_)).then(|| &touch.inst.operands[0].ty)
}

impl<'a> Exec<'a, '_> {
    /// LangRef "Vector Type": where the padding lies is up to the machine. That is known only for little-endian ones.
    fn pads_low_bits(&mut self) -> Term {
        let is_open = self.w.big_endian && !self.w.precision.machine_leader;
        if is_open { self.w.input("pads the low bits", &[], 1, 0) } else { Term::FALSE }
    }

    pub(crate) fn with_padding(&mut self, value: Lane, padding: Lane) -> Lane {
        let (low, usual) = (self.pads_low_bits(), self.w.join(padding, value, value));
        let other = if low == Term::FALSE { usual } else { self.w.join(value, padding, value) };
        self.w.pick(low, other, usual)
    }

    /// The value of `width` bits that whole bytes hold.
    pub(crate) fn without_padding(&mut self, bytes: Lane, width: u32) -> Lane {
        let (padding, usual) = (self.w.t.width(bytes.bits) - width, self.w.slice(bytes, 0, width));
        if padding == 0 {
            return usual;
        }
        if self.w.precision.machine_leader && self.w.follows() && bytes.reads == crate::Set::EMPTY {
            self.w.assume("the bits of a byte that a stored value does not fill are zero");
            let high = self.w.t.extract(bytes.bits, width, padding);
            let dirty = self.w.nonzero(high);
            return self.w.poison_if(usual, dirty);
        }
        let low = self.pads_low_bits();
        let other = if low == Term::FALSE { usual } else { self.w.slice(bytes, padding, width) };
        self.w.pick(low, other, usual)
    }

    /// What a load gives, if the bytes were stored as another type.
    pub(crate) fn punned(&mut self, reach: Reach<'a>, value: Val) -> Res<Val> {
        let reach = Reach { pointer: self.w.settled(reach.pointer), ..reach };
        let (ty, layout) = (&reach.inst.ty, &self.module.layout);
        let is_machine = self.w.precision.machine_leader && !self.w.follows();
        if is_machine || matches!(ty, Type::Struct(_) | Type::Array { .. }) {
            return Ok(value);
        }
        // LangRef "load": for a type of partial bytes the result is then undefined.
        if !layout.size_bits(ty).is_multiple_of(8) && self.was_just_stored_as_another(reach) {
            let width = scalar_width(layout, ty.scalar());
            return Ok((0..value.len()).map(|_| self.w.undef(&[reach.pointer.bits], width)).collect());
        }
        let has_pointers = |ty: &Type| lane_types(ty).iter().any(|ty| matches!(ty, Type::Ptr(_)));
        let (wants_pointer, touches) = (has_pointers(ty), &self.run.touches);
        let is_searched =
            self.w.follows() && self.w.precision.expand && !self.w.precision.machine_leader && touches.len() < SEARCHED;
        if is_searched && touches.iter().filter_map(stored_type).any(|stored| has_pointers(stored) != wants_pointer) {
            for offset in 0..layout.store_size(ty).min(16) {
                let place = self.offset_pointer(reach.pointer, offset);
                let byte = self.read_bytes(place, 1, 1, wants_pointer)?;
                let (other_kind, some) =
                    (self.w.t.ne(byte.wild, self.w.t.bool(!wants_pointer)), self.w.nonzero(byte.bits));
                let steady = self.w.t.bool(byte.free == Term::FALSE);
                let punned = self.w.t.all([other_kind, some, steady]);
                self.w.doubt(punned, "it needs a pointer to be loaded as a number, or a number as a pointer");
            }
        }
        Ok(value)
    }

    /// Whether the latest write is a store of another width, to the very place of a load.
    fn was_just_stored_as_another(&self, load: Reach) -> bool {
        let bits = |ty| self.module.layout.size_bits(ty);
        self.run.touches.iter().rfind(|touch| touch.write).is_some_and(|touch| {
            let is_plain = |ty: &&Type| !matches!(ty, Type::Struct(_) | Type::Array { .. });
            stored_type(touch).filter(is_plain).is_some_and(|ty| bits(ty) != bits(&load.inst.ty))
                && (touch.pointer, touch.index, touch.era) == (load.pointer, self.state.index, self.w.era)
                && self.w.guards.extends(self.state.guard, touch.guard)
        })
    }
}
