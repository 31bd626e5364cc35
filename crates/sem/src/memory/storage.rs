//! Reads and writes values of any type in the memories that a pointer may reach, with no checks.

use crate::exec::{Exec, Res};
use crate::memory::{Contents, Location, Mem, ObjectState, Query};
use crate::memory::{ObjectId, ObjectKind};
use crate::value::{Lane, Val, lane_count, scalar_width};
use crate::world::World;
use llrefine_ir::Type;
use llrefine_term::Term;

impl Exec<'_, '_> {
    /// Each memory that a pointer may reach, with the condition and the place in it.
    pub(crate) fn regions(&mut self, pointer: Lane) -> Vec<(Term, Option<ObjectId>, Location)> {
        let pointer = self.w.settled(pointer);
        let address = self.w.address(pointer);
        let mut regions = Vec::new();
        for id in self.w.objects_of(pointer.targets) {
            let here = self.w.points_into(pointer, id);
            regions.push((here, Some(id), self.w.object_location(id, address)));
        }
        if regions.len() < self.w.sets.len(pointer.targets) || regions.is_empty() {
            // A write to the shared memory under an object's number is seen by no foreign pointer.
            regions.push((Term::TRUE, None, Location { block: pointer.block, address }));
        }
        regions.retain(|region| region.0 != Term::FALSE);
        regions
    }

    pub(crate) fn contents(&mut self, region: Option<ObjectId>) -> Res<Mem> {
        match region {
            None => Ok(self.state.memory.shared),
            Some(id) => match self.state.memory.object(id) {
                Some(state) => Ok(state.contents),
                None if matches!(self.w.object(id).kind, ObjectKind::Constant | ObjectKind::Function) => {
                    self.constant_contents(id)
                }
                None => Ok(self.w.poisoned_mem()),
            },
        }
    }

    /// Changes the memory that a pointer reaches, where `active` holds.
    pub(crate) fn write(
        &mut self,
        pointer: Lane,
        active: Term,
        mut change: impl FnMut(&mut World, Mem, Location) -> Mem,
    ) {
        for (here, region, at) in self.regions(pointer) {
            let condition = self.w.t.and(here, active);
            let mut changed = |w: &mut World, old| {
                let new = change(w, old, at);
                w.either(condition, new, old)
            };
            match region.map(|id| (id, self.state.memory.object(id))) {
                None => self.state.memory.shared = changed(self.w, self.state.memory.shared),
                Some((id, Some(state))) => {
                    let contents = changed(self.w, state.contents);
                    self.state.memory.set_object(id, Some(ObjectState { contents, ..state }));
                }
                Some((_, None)) => {}
            }
        }
    }

    pub(crate) fn offset_pointer(&mut self, pointer: Lane, offset: u64) -> Lane {
        Lane { bits: self.w.plus(pointer.bits, offset), ..pointer }
    }

    /// Reads `size` bytes, with no checks.
    pub(crate) fn read_bytes(&mut self, pointer: Lane, size: u32, align: u64, as_pointer: bool) -> Res<Lane> {
        let mut value = None;
        for (here, region, at) in self.regions(pointer).into_iter().rev() {
            let contents = self.contents(region)?;
            let anything = if as_pointer { self.w.reachable_from(&self.state.memory, region) } else { [].into() };
            let query = Query { at, size, align, pointer: as_pointer, floor: None };
            let lane = self.w.read(contents, query, &anything);
            value = Some(value.map_or(lane, |other| self.w.pick(here, lane, other)));
        }
        Ok(value.unwrap_or_else(|| self.w.poison(size * 8)))
    }

    /// Reads a value of any type, with no checks.
    pub(crate) fn read_value(&mut self, pointer: Lane, ty: &Type, align: u64) -> Res<Val> {
        let layout = &self.module.layout;
        let part = |x: &mut Self, offset: u64, ty: &Type| {
            let pointer = x.offset_pointer(pointer, offset);
            x.read_value(pointer, ty, align_at(align, offset))
        };
        let mut value = Val::new();
        match ty {
            _ if lane_count(ty) == 0 => {}
            Type::Struct(body) => {
                for (index, field) in body.fields.iter().enumerate() {
                    value.extend(part(self, layout.field_offset(body, index), field)?);
                }
            }
            Type::Array { len, elem } => {
                for index in 0..*len {
                    value.extend(part(self, index * layout.alloc_size(elem), elem)?);
                }
            }
            Type::Vector { len, elem, .. } if layout.size_bits(elem).is_multiple_of(8) => {
                for index in 0..u64::from(*len) {
                    value.extend(part(self, index * layout.size_bits(elem) / 8, elem)?);
                }
            }
            _ => {
                let (width, size) = (layout.size_bits(ty) as u32, layout.store_size(ty) as u32);
                let bytes = self.read_bytes(pointer, size, align, matches!(ty, Type::Ptr(_)))?;
                let whole = self.without_padding(bytes, width);
                let whole =
                    if let Type::Ptr(space) = ty { self.as_pointer(whole, *space) } else { self.as_integer(whole) };
                if lane_count(ty) > 1 {
                    self.w.doubt(whole.poison, "poison in a vector of partial bytes is approximated in memory");
                }
                value = self.regroup(&[whole], scalar_width(layout, ty.scalar()), lane_count(ty) as u32);
            }
        }
        Ok(value)
    }

    /// A value as lanes of whole bytes, each with its offset. LangRef "store": bits beyond the type's are unspecified.
    pub(crate) fn pieces(&mut self, ty: &Type, value: &[Lane]) -> Vec<(u64, Lane)> {
        let layout = &self.module.layout;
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
                let mut whole = self.regroup(value, width, 1)[0];
                if value.len() > 1 {
                    self.w.doubt(whole.poison, "poison in a vector of partial bytes is approximated in memory");
                }
                if !width.is_multiple_of(8) {
                    let padding = self.w.undef(&[whole.bits], width.next_multiple_of(8) - width);
                    whole = self.with_padding(whole, padding);
                }
                return vec![(0, whole)];
            }
        };
        let mut rest = value;
        let mut pieces = Vec::new();
        for (start, member) in members {
            let lanes = rest.split_off(..lane_count(member) as usize).expect("a value has its type's lanes");
            pieces.extend(self.pieces(member, lanes).into_iter().map(|(offset, lane)| (start + offset, lane)));
        }
        pieces
    }

    /// Writes a value of any type, with no checks. Padding becomes undef.
    pub(crate) fn write_value(&mut self, pointer: Lane, ty: &Type, value: &[Lane], align: u64, active: Term) {
        let pieces = self.pieces(ty, value);
        let size = self.module.layout.store_size(ty);
        let length = self.w.t.int(self.w.address_bits, size);
        self.w.note_written(pointer, length);
        if pieces.iter().map(|(_, lane)| u64::from(self.w.t.width(lane.bits) / 8)).sum::<u64>() < size {
            let (top, length) = (self.w.mem(Contents::Uninitialised), Some(length));
            self.write(pointer, active, |w, before, at| {
                w.mem(Contents::Overlay { before, at, length, top, from: None })
            });
        }
        for (offset, lane) in pieces {
            let place = self.offset_pointer(pointer, offset);
            self.hand_over(lane.targets, Some(lane), place);
            self.write(place, active, |w, before, at| w.store(before, at, align_at(align, offset), lane));
        }
    }
}

pub(crate) fn align_at(align: u64, offset: u64) -> u64 {
    if offset == 0 { align } else { align.min(1 << offset.trailing_zeros()) }
}
