//! Printing operands, constants and metadata.

use super::names::Names;
use super::{list, show, when};
use crate::name::{QuotedBytes, Spelled, name_bytes};
use crate::{FloatKind, InlineAsm, Metadata, Op, Operand, Type, Value};
use num_bigint::BigUint;
use std::fmt::{Display, Formatter, Result};

impl Names<'_> {
    pub fn operand(&self, operand: &Operand) -> impl Display {
        show(move |f| write!(f, "{} {}", operand.ty, self.value(operand)))
    }

    pub fn operands(&self, operands: &[Operand]) -> impl Display {
        list(operands.iter().map(|operand| self.operand(operand)))
    }

    pub fn value(&self, operand: &Operand) -> impl Display {
        show(move |f| self.write_value(f, operand))
    }

    fn write_value(&self, f: &mut Formatter, operand: &Operand) -> Result {
        match (&operand.value, &operand.ty) {
            (Value::Local(id), _) => self.local(*id).fmt(f),
            (Value::Global(name), _) => write!(f, "@{}", Spelled(name)),
            (Value::Bits(bits), Type::Float(kind)) => float(f, (*bits).into(), *kind),
            (Value::Bits(bits), Type::Int(1)) => (*bits != 0).fmt(f),
            (Value::Bits(bits), Type::Int(width @ 2..=64)) => ((*bits << (64 - width)) as i64 >> (64 - width)).fmt(f),
            (Value::Bits(bits), _) => bits.fmt(f),
            (Value::WideBits(bits), Type::Float(kind)) => float(f, u128::try_from(&**bits).unwrap_or(0), *kind),
            (Value::WideBits(bits), Type::Int(width)) => signed(bits, *width).fmt(f),
            (Value::WideBits(bits), _) => bits.fmt(f),
            (Value::Zero, Type::Ptr(_)) => f.write_str("null"),
            (Value::Zero, Type::Token) => f.write_str("none"),
            (Value::Zero, _) => f.write_str("zeroinitializer"),
            (Value::Undef, _) => f.write_str("undef"),
            (Value::Poison, _) => f.write_str("poison"),
            (Value::Aggregate(elements), ty) => {
                let (open, close) = match ty {
                    Type::Vector { .. } => ("<", ">"),
                    Type::Struct(body) if body.packed => ("<{ ", " }>"),
                    Type::Struct(_) => ("{ ", " }"),
                    _ => ("[", "]"),
                };
                write!(f, "{open}{}{close}", self.operands(elements))
            }
            (Value::Splat(lane), _) => write!(f, "splat ({})", self.operand(lane)),
            (Value::Bytes(bytes), _) => write!(f, "c{}", QuotedBytes(bytes)),
            (Value::Expr(expr), ty) => {
                write!(f, "{} (", expr.op)?;
                self.pure_operands(f, &expr.op, &expr.operands, ty)?;
                f.write_str(")")
            }
            (Value::Asm(asm), _) => inline_asm(f, asm),
            (Value::Metadata(metadata), _) => self.write_metadata(f, metadata),
            (Value::Other(text), _) => f.write_str(text),
        }
    }

    /// Operands that each have their type written, and what goes before and after them.
    pub fn pure_operands(&self, f: &mut Formatter, op: &Op, operands: &[Operand], ty: &Type) -> Result {
        let operands = self.operands(operands);
        match op {
            Op::GetElementPtr { source, .. } => write!(f, "{source}, {operands}"),
            Op::Cast(..) => write!(f, "{operands} to {ty}"),
            Op::ExtractValue(path) | Op::InsertValue(path) => write!(f, "{operands}, {}", list(path)),
            _ => operands.fmt(f),
        }
    }

    pub fn metadata(&self, metadata: &Metadata) -> impl Display {
        show(move |f| self.write_metadata(f, metadata))
    }

    pub fn metadata_list(&self, items: &[Metadata]) -> impl Display {
        list(items.iter().map(|item| self.metadata(item)))
    }

    fn write_metadata(&self, f: &mut Formatter, metadata: &Metadata) -> Result {
        match metadata {
            Metadata::Null => f.write_str("null"),
            Metadata::Ref(id) => write!(f, "!{}", id.0),
            Metadata::String(bytes) => write!(f, "!{}", QuotedBytes(bytes)),
            // Metadata is no use of a value, so the value may have been deleted.
            Metadata::Value(Operand { ty, value: Value::Local(id) }) if self.local_name(*id).is_none() => {
                write!(f, "{ty} poison")
            }
            Metadata::Value(operand) => self.operand(operand).fmt(f),
            Metadata::Tuple { distinct, items } => {
                write!(f, "{}!{{{}}}", when(*distinct, "distinct "), self.metadata_list(items))
            }
            Metadata::Special(text) => f.write_str(text),
        }
    }

    pub fn attachments(&self, before: &str, attachments: &[crate::Attachment]) -> impl Display {
        show(move |f| {
            attachments
                .iter()
                .try_for_each(|(kind, node)| write!(f, "{before}{} {}", metadata_name(&kind.name), self.metadata(node)))
        })
    }
}

pub(super) fn metadata_name(name: &str) -> impl Display {
    show(move |f| {
        f.write_str("!")?;
        name_bytes(name).into_iter().enumerate().try_for_each(|(index, byte)| {
            let plain = byte.is_ascii_alphabetic() || b"-$._".contains(&byte) || byte.is_ascii_digit() && index > 0;
            if plain { char::from(byte).fmt(f) } else { write!(f, "\\{byte:02X}") }
        })
    })
}

pub(super) fn signed(bits: &BigUint, width: u32) -> impl Display {
    show(move |f| match width > 1 && bits.bits() == u64::from(width) {
        true => write!(f, "-{}", (BigUint::from(1u8) << width) - bits),
        false => bits.fmt(f),
    })
}

fn float(f: &mut Formatter, bits: u128, kind: FloatKind) -> Result {
    let (high, low) = ((bits >> 64) as u64, bits as u64);
    let double = match kind {
        FloatKind::Half => return write!(f, "0xH{bits:04X}"),
        FloatKind::BFloat => return write!(f, "0xR{bits:04X}"),
        FloatKind::X86Fp80 => return write!(f, "0xK{bits:020X}"),
        FloatKind::Fp128 => return write!(f, "0xL{low:016X}{high:016X}"),
        FloatKind::PpcFp128 => return write!(f, "0xM{low:016X}{high:016X}"),
        FloatKind::Double => low,
        // A conversion would make a signalling NaN quiet.
        FloatKind::Float if f32::from_bits(low as u32).is_nan() => {
            (low >> 31) << 63 | 0x7FF << 52 | (low & 0x7F_FFFF) << 29
        }
        FloatKind::Float => f64::from(f32::from_bits(low as u32)).to_bits(),
    };
    let decimal = format!("{:.6e}", f64::from_bits(double));
    let exact = decimal.parse().map(f64::to_bits) == Ok(double);
    match decimal.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) if exact => write!(f, "{digits}e{exponent:+03}"),
        _ => write!(f, "0x{double:016X}"),
    }
}

fn inline_asm(f: &mut Formatter, asm: &InlineAsm) -> Result {
    let words = [
        (asm.side_effect, "sideeffect "),
        (asm.align_stack, "alignstack "),
        (asm.intel, "inteldialect "),
        (asm.unwind, "unwind "),
    ];
    let words: String = words.into_iter().map(|(set, word)| when(set, word)).collect();
    write!(f, "asm {words}{}, {}", QuotedBytes(&asm.text), QuotedBytes(&asm.constraints))
}
