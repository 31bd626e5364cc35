//! Makes up values: arguments, the contents of memory, and the results of calls.

use super::{Origin, Scenario};
use crate::call::Promises;
use crate::memory::{Byte, ObjectId, encode_scalar};
use crate::stop::Step;
use crate::value::{Lane, Scalar, Value, lane_types, width_of};
use llrefine_ir::{Attr, Attribute, Type};
use llrefine_num::{Bits, FloatFormat};

/// The size of a caller's object that is meant to be large enough.
const AMPLE: u64 = 4096;

impl Scenario<'_> {
    pub fn invent_arguments(&mut self) -> Step<()> {
        let source = self.sides[0].function;
        for (index, ty) in source.signature.params.iter().enumerate() {
            let promises = Promises([source.param_attrs.get(index), None]);
            let value = self.invent_value(ty, promises)?;
            self.arguments.push(value);
        }
        Ok(())
    }

    /// A value that is likely to keep its promises.
    pub fn invent_value(&mut self, ty: &Type, promises: Promises) -> Step<Value> {
        let may_be_ill_defined = !promises.has(Attribute::NoUndef) && !promises.has(Attribute::Dereferenceable);
        let lane = |scalar: &Type| {
            let width = width_of(&self.sides[0].module.layout, scalar)?;
            if may_be_ill_defined && let Some(lane) = self.invent_ill_defined(scalar, width, false) {
                return Ok(lane);
            }
            Ok(Lane::One(self.invent_scalar(scalar, width, promises)?))
        };
        lane_types(ty)?.into_iter().map(lane).collect()
    }

    fn invent_ill_defined(&mut self, ty: &Type, width: u32, is_in_memory: bool) -> Option<Lane> {
        if !self.is_odd() || !self.one_in(if is_in_memory { 4 } else { 2 }) {
            return None;
        }
        let poison = if is_in_memory { self.settings.poison_in_memory } else { self.settings.poison_inputs };
        let undef = self.settings.undef_inputs;
        let lane = match self.below(4) {
            0 | 1 => poison.then_some(Lane::Poison),
            2 => undef.then(|| Lane::undef(width)),
            _ if undef && self.settings.partial_undef && matches!(ty, Type::Int(_)) => {
                let count = 2 + self.below(2);
                Some(Lane::any_of((0..count).map(|_| self.invent_integer(width).into())))
            }
            _ => undef.then(|| Lane::undef(width)),
        };
        self.has_ill_defined_input |= lane.is_some();
        lane
    }

    fn invent_scalar(&mut self, ty: &Type, width: u32, promises: Promises) -> Step<Scalar> {
        let range = promises.iter().find_map(|attr| match attr {
            Attr::Range { width, low, high } => Some((Bits::from_big(*width, low), Bits::from_big(*width, high))),
            _ => None,
        });
        Ok(match (ty, range) {
            (Type::Ptr(_), _) => self.invent_pointer(width, promises)?,
            (Type::Float(kind), _) => {
                kind.format().map_or(Bits::zero(width), |format| self.invent_float(format)).into()
            }
            (_, Some((low, high))) if low.width() == width && !self.is_odd() => {
                let (number, span) = (self.invent_integer(width), high.sub(&low));
                if number.sub(&low).ult(&span) { number } else { low.add(&number.urem(&span)) }.into()
            }
            _ => self.invent_integer(width).into(),
        })
    }

    fn invent_integer(&mut self, width: u32) -> Bits {
        if !self.is_odd() && !self.is_odd() {
            return Bits::new(width, self.rng.below(self.scale));
        }
        let (index, step) = (self.below(2 * self.notes.numbers.len()), self.below(4) as i64);
        match self.notes.numbers.get(index) {
            Some(number) => Bits::new(width, *number).add(&Bits::from_i64(width, step % 3 - 1 + step / 3)),
            None => self.rng.edgy(width),
        }
    }

    fn invent_float(&mut self, format: FloatFormat) -> Bits {
        let width = format.width();
        let magnitude = match self.below(8) {
            _ if !self.is_odd() && !self.is_odd() => format.from_f64(self.rng.below(4 * self.scale) as f64 / 4.0),
            0 | 1 => Bits::zero(width),
            2 => format.infinity(),
            3 => format.quiet_nan(),
            4 => format.infinity().add(&Bits::from_i64(width, self.below(3) as i64 - 1)),
            5 => self.rng.bits(width),
            _ => self.invent_integer(width),
        };
        if self.one_in(3) { magnitude.xor(&Bits::min_signed(width)) } else { magnitude }
    }

    fn invent_pointer(&mut self, width: u32, promises: Promises) -> Step<Scalar> {
        let size = promises.known_size(&self.sides[0].module.layout);
        let align = promises.int(Attribute::Align).unwrap_or(1);
        let (mut origin, mut before, mut after, mut aligned) = (Origin::Caller, 0, AMPLE.max(size), align.max(64));
        if self.one_in(2) && !self.is_odd() {
            before = aligned.max(256);
        }
        if self.is_odd() || self.is_odd() {
            match self.below(10) {
                0 if !promises.has(Attribute::Dereferenceable) => return Ok(Bits::zero(width).into()),
                1..=4 => {
                    if let Some(pointer) = self.existing_pointer(width)? {
                        return Ok(pointer);
                    }
                }
                5 => aligned = align.max(1 << self.below(4)),
                6 if (self.notes.has_volatile || self.notes.has_bulk) && size == 0 => origin = Origin::Device,
                _ => after = size.max(self.pick(&[0, 1, 2, 4, 4, 8, 8, 12, 16, 32]).unwrap_or(0)),
            }
        }
        let index = self.add_object(origin, before + after, aligned)?;
        Ok(Scalar::pointer(width, self.objects[index as usize].address + before, ObjectId::Shared(index)))
    }

    /// A pointer that other modules could have: to a symbol, or at or near an argument, or into the caller's memory.
    pub fn existing_pointer(&mut self, width: u32) -> Step<Option<Scalar>> {
        let is_usable = |it: &&Scalar| it.provenance.is_some() && it.bits.width() == width;
        let mut known: Vec<Scalar> =
            self.arguments.iter().flatten().flat_map(Lane::listed).filter(is_usable).cloned().collect();
        if known.is_empty() || self.one_in(3) {
            let of_caller =
                self.objects.iter().zip(0..).filter(|(it, _)| it.origin == Origin::Caller && it.address != 0);
            known.extend(
                of_caller.map(|(object, index)| Scalar::pointer(width, object.address, ObjectId::Shared(index))),
            );
        }
        let index = self.below(known.len() + self.notes.symbols.len());
        let pointer = match known.get(index) {
            Some(pointer) => pointer.clone(),
            None if self.notes.symbols.is_empty() => return Ok(None),
            None => self.address_of(&self.notes.symbols[index - known.len()].clone(), width)?,
        };
        let step = self.pick(&[0, 0, 0, 0, 0, 0, 1, 4, 4, 8, 16, -4i64]).unwrap_or(0);
        Ok(Some(if pointer.provenance.is_some() { pointer.advanced(step as u64) } else { pointer }))
    }

    /// A byte with what has been decided of it so far.
    pub fn known<'b>(&'b self, byte: &'b Byte) -> &'b Byte {
        if let Byte::Unknown(blob, offset) = byte { self.decided.get(&(*blob, *offset)).unwrap_or(byte) } else { byte }
    }

    /// Decides the unknown among the bytes of a scalar. If all are unknown, they become a value of its type.
    pub fn decide(&mut self, bytes: &[Byte], ty: &Type) -> Step<Vec<Byte>> {
        if bytes.iter().all(|byte| matches!(self.known(byte), Byte::Unknown(..))) {
            let layout = &self.sides[0].module.layout;
            let width = width_of(layout, ty)?;
            let lane = match self.invent_ill_defined(ty, width, true) {
                Some(lane) => lane,
                None => Lane::One(self.invent_scalar(ty, width, Promises([None; 2]))?),
            };
            for (byte, decided) in bytes.iter().zip(encode_scalar(layout, &lane, width, matches!(ty, Type::Ptr(_)))) {
                if let Byte::Unknown(blob, offset) = byte {
                    self.decided.entry((*blob, *offset)).or_insert(decided);
                }
            }
        }
        Ok(bytes.iter().map(|byte| self.decide_byte(byte)).collect())
    }

    pub fn decide_byte(&mut self, byte: &Byte) -> Byte {
        let Byte::Unknown(blob, offset) = byte else { return byte.clone() };
        if !self.decided.contains_key(&(*blob, *offset)) {
            let is_poison = self.settings.poison_in_memory && self.is_odd() && self.one_in(32);
            self.has_ill_defined_input |= is_poison;
            let byte = if is_poison { Byte::Poison } else { Byte::Data { value: self.rng.next() as u8, undef: 0 } };
            self.decided.insert((*blob, *offset), byte);
        }
        self.decided[&(*blob, *offset)].clone()
    }
}
