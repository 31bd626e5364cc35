//! How values lie in memory.

use super::Fill;
use crate::machine::Machine;
use crate::number::lane_as_bits;
use crate::stop::{Step, Stop};
use crate::value::{Lane, Value, check_size, lane_count, single, width_of};
use llrefine_ir::{self as ir, DataLayout, Name, Operand, Type};
use llrefine_num::Bits;
use std::rc::Rc;

/// No initialiser is laid out that has more bytes than this.
const MOST_INITIAL_BYTES: u64 = 1 << 16;

/// A stretch of bytes that the environment supplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Blob {
    /// What a shared object holds at entry.
    Object(u32),
    /// What a callee writes.
    Written(u32),
    /// What the volatile load with this number reads from a device.
    Device(u32),
    /// What a new block holds, if its allocator does not say.
    Allocated,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Byte {
    Poison,
    /// The bits of `undef` are undef, and zero in `value`.
    Data {
        value: u8,
        undef: u8,
    },
    /// The byte of this significance in a lane that is more than bits: a pointer, a set, or one that ends within a byte.
    Part {
        lane: Rc<Lane>,
        significance: u32,
        is_pointer: bool,
    },
    /// The environment decides it when it is first needed, to suit the type that it is then read as.
    Unknown(Blob, u64),
}

impl Byte {
    pub const UNDEF: Byte = Byte::Data { value: 0, undef: 0xff };
    pub const ZERO: Byte = Byte::Data { value: 0, undef: 0 };
}

fn significance(layout: &DataLayout, index: usize, count: usize) -> u32 {
    (if layout.big_endian { count - 1 - index } else { index }) as u32
}

pub fn encode_scalar(layout: &DataLayout, lane: &Lane, width: u32, is_pointer: bool) -> Vec<Byte> {
    let count = width.div_ceil(8) as usize;
    let significances = (0..count).map(|index| significance(layout, index, count));
    let is_plain = width.is_multiple_of(8)
        && match lane {
            Lane::One(scalar) => scalar.provenance.is_none() && (!is_pointer || scalar.bits.is_zero()),
            Lane::Set(_) => false,
            Lane::Poison | Lane::Undef { .. } => true,
        };
    match lane_as_bits(lane, false) {
        None => vec![Byte::Poison; count],
        Some((bits, free)) if is_plain => {
            significances.map(|at| Byte::Data { value: byte_of(&bits, at), undef: byte_of(&free, at) }).collect()
        }
        Some(_) => {
            let lane = Rc::new(lane.clone());
            significances.map(|significance| Byte::Part { lane: lane.clone(), significance, is_pointer }).collect()
        }
    }
}

fn byte_of(bits: &Bits, significance: u32) -> u8 {
    bits.extract(8 * significance, 8).to_u64().unwrap_or(0) as u8
}

/// The pieces of a type that are laid out as one, with their offsets: scalars, and vectors of partial bytes.
fn pieces<'t>(layout: &DataLayout, ty: &'t Type, offset: u64, found: &mut Vec<(usize, &'t Type)>) {
    match ty {
        _ if lane_count(ty) == 0 => {}
        Type::Vector { len, elem, .. } if layout.size_bits(elem).is_multiple_of(8) => {
            found.extend((0..u64::from(*len)).map(|at| ((offset + at * layout.store_size(elem)) as usize, &**elem)));
        }
        Type::Array { len, elem } => {
            (0..*len).for_each(|at| pieces(layout, elem, offset + at * layout.alloc_size(elem), found))
        }
        Type::Struct(body) => {
            for (index, field) in body.fields.iter().enumerate() {
                pieces(layout, field, offset + layout.field_offset(body, index), found);
            }
        }
        _ => found.push((offset as usize, ty)),
    }
}

impl Machine<'_> {
    fn pieces<'t>(&self, ty: &'t Type) -> Step<Vec<(usize, &'t Type)>> {
        check_size(ty)?;
        let mut found = Vec::new();
        pieces(self.layout, ty, 0, &mut found);
        let is_partial = |(_, piece): &(usize, &Type)| !self.layout.size_bits(piece).is_multiple_of(8);
        if self.layout.big_endian && found.iter().any(is_partial) {
            return Err(Stop::Unsure("a type of partial bytes in big-endian memory"));
        }
        found.iter().try_for_each(|(_, piece)| width_of(self.layout, piece).map(drop))?;
        Ok(found)
    }

    /// LangRef "store": padding becomes undef.
    pub fn encode(&mut self, value: &Value, ty: &Type) -> Step<Vec<Byte>> {
        let pieces = self.pieces(ty)?;
        let mut bytes = vec![Byte::UNDEF; self.layout.store_size(ty) as usize];
        let mut lanes = &value[..];
        for (offset, piece) in pieces {
            let (own, rest) = lanes.split_at(lane_count(piece) as usize);
            let width = self.layout.size_bits(piece) as u32;
            let mut own = Value::from(own);
            if matches!(piece, Type::Vector { .. }) {
                // Bytes cannot hold poison lane by lane. The source's spreads, and the target's is dropped.
                let zero = Lane::from(Bits::zero(width_of(self.layout, piece)?));
                own.iter_mut()
                    .filter(|lane| **lane == Lane::Poison && !self.is_source())
                    .for_each(|it| *it = zero.clone());
                own = self.reinterpret(&own, &Type::Int(width))?;
            }
            let encoded = encode_scalar(self.layout, &own[0], width, matches!(piece, Type::Ptr(_)));
            bytes[offset..][..encoded.len()].clone_from_slice(&encoded);
            lanes = rest;
        }
        Ok(bytes)
    }

    pub fn decode(&mut self, bytes: &[Byte], ty: &Type) -> Step<Value> {
        let mut value = Value::new();
        for (offset, piece) in self.pieces(ty)? {
            let bytes = &bytes[offset..][..self.layout.store_size(piece) as usize];
            if matches!(piece, Type::Vector { .. }) {
                let packed = self.decode_scalar(bytes, &Type::Int(self.layout.size_bits(piece) as u32))?;
                let lanes = self.reinterpret(&single(packed), piece)?;
                value.extend(lanes);
            } else {
                value.push(self.decode_scalar(bytes, piece)?);
            }
        }
        Ok(value)
    }

    fn decode_scalar(&mut self, bytes: &[Byte], ty: &Type) -> Step<Lane> {
        let (width, wants_pointer) = (width_of(self.layout, ty)?, matches!(ty, Type::Ptr(_)));
        let bytes = self.scenario.decide(bytes, ty)?;
        // LangRef leaves it open what a pointer gives when it is read as a number, and the reverse.
        let is_punned = |byte: &Byte| match byte {
            Byte::Part { is_pointer, .. } => *is_pointer != wants_pointer,
            Byte::Data { value, .. } => wants_pointer && *value != 0,
            Byte::Poison | Byte::Unknown(..) => false,
        };
        if self.is_source() && bytes.iter().any(is_punned) {
            self.doubt = Some("a pointer that is loaded as a number, or the reverse");
            return Ok(Lane::Poison);
        }
        if let Byte::Part { lane: first, .. } = &bytes[0] {
            let is_in_place = |(index, byte): (usize, &Byte)| {
                matches!(byte, Byte::Part { lane, significance: at, .. }
                    if lane == first && *at == significance(self.layout, index, bytes.len()))
            };
            if first.samples()[0].bits.width() == width && bytes.iter().enumerate().all(is_in_place) {
                return Ok(Lane::clone(first));
            }
        }
        let whole = 8 * bytes.len() as u32;
        let (mut known, mut free) = (Bits::zero(whole), Bits::zero(whole));
        for (index, byte) in bytes.iter().enumerate() {
            let Some((value, undef)) = self.byte_as_bits(byte) else { return Ok(Lane::Poison) };
            let place =
                |byte: u8| Bits::new(whole, byte.into()).shl_by(8 * significance(self.layout, index, bytes.len()));
            (known, free) = (known.or(&place(value)), free.or(&place(undef)));
        }
        // LangRef "load": a type of partial bytes is undefined unless it was stored as that type. LLVM itself stores
        // such values with `memset`, so the target may read one whose excess bits are zero.
        let is_excess_set = !known.extract(width, whole).is_zero();
        if whole != width && (self.is_source() || is_excess_set) {
            return Ok(if self.is_source() && is_excess_set { Lane::Poison } else { Lane::undef(width) });
        }
        Ok(Lane::partly_undef(known.zext(width), free.zext(width)))
    }

    /// A byte's fixed bits and its free ones, or `None` for poison. See [`Machine::as_bits`].
    pub fn byte_as_bits(&mut self, byte: &Byte) -> Option<(u8, u8)> {
        match self.scenario.decide_byte(byte) {
            Byte::Data { value, undef } => Some((value, undef)),
            Byte::Part { lane, significance, .. } => {
                if lane.listed().iter().any(|member| member.object().is_some_and(|id| self.is_movable(id))) {
                    return Some((0, 0xff));
                }
                let (bits, free) = self.as_bits(&lane)?;
                let excess = !byte_of(&Bits::ones(bits.width()), significance);
                let unspecified = if self.is_source() { excess } else { 0 };
                Some((byte_of(&bits, significance), byte_of(&free, significance) | unspecified))
            }
            Byte::Poison | Byte::Unknown(..) => None,
        }
    }

    pub(super) fn initial_fill(&mut self, name: &Name) -> Step<Fill> {
        let Some(init) = self.module.global(name).and_then(|global| global.init.as_ref()) else {
            return Err(Stop::Unsure("a global without an initialiser"));
        };
        let size = self.layout.alloc_size(&init.ty);
        if init.value == ir::Value::Zero {
            return Ok(Fill::Same(Byte::ZERO));
        } else if size > MOST_INITIAL_BYTES {
            return Err(Stop::Unsure("an initialiser that is too large"));
        }
        // The source's padding is undef. Code generators fill it with zeros, and LLVM's folds rely on that.
        let mut bytes = vec![if self.is_source() { Byte::UNDEF } else { Byte::ZERO }; size as usize];
        self.lay_out(init, &mut bytes)?;
        Ok(Fill::Bytes(bytes.into()))
    }

    fn lay_out(&mut self, constant: &Operand, bytes: &mut [Byte]) -> Step<()> {
        let layout = self.layout;
        match (&constant.value, &constant.ty) {
            (ir::Value::Zero, ty) => bytes[..layout.store_size(ty) as usize].fill(Byte::ZERO),
            (ir::Value::Bytes(text), _) => {
                bytes
                    .iter_mut()
                    .zip(text.iter())
                    .for_each(|(byte, value)| *byte = Byte::Data { value: *value, undef: 0 });
            }
            (ir::Value::Aggregate(elements), Type::Array { elem, .. }) => {
                for (index, element) in elements.iter().enumerate() {
                    self.lay_out(element, &mut bytes[index * layout.alloc_size(elem) as usize..])?;
                }
            }
            (ir::Value::Aggregate(fields), Type::Struct(body)) => {
                for (index, field) in fields.iter().enumerate() {
                    self.lay_out(field, &mut bytes[layout.field_offset(body, index) as usize..])?;
                }
            }
            (_, ty) => {
                let value = self.constant(constant)?;
                let encoded = self.encode(&value, ty)?;
                bytes[..encoded.len()].clone_from_slice(&encoded);
            }
        }
        Ok(())
    }
}
