//! Constants, as values and as bytes.

use crate::exec::{Exec, Res};
use crate::memory;
use crate::value;
use crate::value::{Lane, Val, lane_count, lane_types, scalar_width};
use llrefine_ir::{Operand, Type, Value};
use llrefine_num::Bits;

impl Exec<'_, '_> {
    pub(crate) fn constant(&mut self, operand: &Operand) -> Res<Val> {
        self.check_type(&operand.ty)?;
        let layout = &self.module.layout;
        let width = scalar_width(layout, operand.ty.scalar());
        let each = |x: &mut Self, make: fn(&mut Self, &Type, u32) -> Lane| {
            lane_types(&operand.ty).into_iter().map(|ty| make(x, ty, scalar_width(layout, ty))).collect()
        };
        let bits = match &operand.value {
            Value::Bits(bits) => self.w.t.int(width, *bits),
            Value::WideBits(bits) => self.w.t.constant(Bits::from_big(width, bits)),
            Value::Zero => return Ok(each(self, Self::zero)),
            Value::Poison if !self.w.precision.machine_target || self.w.is_source() => {
                return Ok(each(self, |x, _, width| x.w.poison(width)));
            }
            Value::Undef | Value::Poison => return Ok(each(self, Self::literal_undef)),
            Value::Aggregate(items) => return Ok(self.operands(items)?.into_iter().flatten().collect()),
            Value::Splat(item) => return Ok(Val::from_elem(self.operand(item)?[0], lane_count(&operand.ty) as usize)),
            Value::Bytes(bytes) => return Ok(bytes.iter().map(|byte| self.byte(*byte)).collect()),
            Value::Expr(expr) => return self.compute(&expr.op, &operand.ty, &expr.operands),
            Value::Global(name) => return Ok(Val::from_elem(memory::global(self, name, width)?, 1)),
            Value::Metadata(_) => return Ok(Val::new()),
            Value::Local(_) => return self.operand(operand),
            Value::Asm(_) => return self.unsupported("inline assembly as a value"),
            Value::Other(text) => return Ok(Val::from_elem(self.block_address(text, width)?, 1)),
        };
        Ok(Val::from_elem(self.w.number(bits), lane_count(&operand.ty) as usize))
    }

    pub(crate) fn byte(&mut self, byte: u8) -> Lane {
        let bits = self.w.t.int(8, u64::from(byte));
        self.w.number(bits)
    }

    pub(crate) fn zero(&mut self, ty: &Type, width: u32) -> Lane {
        let zero = self.w.t.zero(width);
        let zero = self.w.number(zero);
        match ty {
            Type::Ptr(space) => memory::pointer_from_integer(self, zero, *space),
            _ => zero,
        }
    }

    fn literal_undef(&mut self, ty: &Type, width: u32) -> Lane {
        let lane = value::undef(self.w, &[], width);
        if matches!(ty, Type::Ptr(_)) { self.w.null_based(lane) } else { lane }
    }

    /// Appends the bytes of a constant, padded to its allocated size.
    pub(crate) fn lay_out(&mut self, constant: &Operand, bytes: &mut Vec<Lane>) -> Res<()> {
        let layout = &self.module.layout;
        let start = bytes.len();
        let zero = self.byte(0);
        match (&constant.value, &constant.ty) {
            (Value::Zero, _) => {}
            (Value::Bytes(text), _) => bytes.extend(text.iter().map(|byte| self.byte(*byte))),
            (Value::Aggregate(items), Type::Array { .. } | Type::Struct(_)) => {
                for (index, item) in items.iter().enumerate() {
                    if let Type::Struct(body) = &constant.ty {
                        bytes.resize(start + layout.field_offset(body, index) as usize, zero);
                    }
                    self.lay_out(item, bytes)?;
                }
            }
            (Value::Undef, _) => {
                let undef = value::undef(self.w, &[], 8);
                bytes.resize(start + layout.alloc_size(&constant.ty) as usize, undef);
            }
            _ => {
                let value = self.constant(constant)?;
                for (offset, lane) in memory::pieces(self, &constant.ty, &value) {
                    bytes.resize(start + offset as usize, zero);
                    bytes.extend((0..self.w.t.width(lane.bits) / 8).map(|at| self.w.part(lane, at * 8, 8)));
                }
            }
        }
        bytes.resize(start + layout.alloc_size(&constant.ty) as usize, zero);
        Ok(())
    }
}
