//! Constants, and the addresses of globals.

use crate::machine::Machine;
use crate::stop::{Step, Stop};
use crate::value::{Lane, Value, check_size, filled, lane_count, single, width_of};
use llrefine_ir::{self as ir, Linkage, Metadata, Operand, Symbol};
use llrefine_num::Bits;

/// LangRef "Linkage Types": the linker may put another definition, with another meaning, in this one's place.
pub fn is_interposable(linkage: Linkage) -> bool {
    matches!(linkage, Linkage::Weak | Linkage::LinkOnce | Linkage::Common | Linkage::ExternWeak)
}

pub fn is_internal(linkage: Linkage) -> bool {
    matches!(linkage, Linkage::Internal | Linkage::Private)
}

/// The operands of a metadata tuple.
pub fn items<'m>(module: &'m ir::Module, node: &'m Metadata) -> &'m [Metadata] {
    if let Metadata::Tuple { items, .. } = module.node(node) { items } else { &[] }
}

/// The number in a metadata operand.
pub fn number(item: &Metadata) -> Option<u64> {
    match item {
        Metadata::Value(Operand { value: ir::Value::Bits(bits), .. }) => Some(*bits),
        Metadata::Value(Operand { value: ir::Value::Zero, .. }) => Some(0),
        _ => None,
    }
}

impl Machine<'_> {
    pub fn constant(&mut self, Operand { ty, value }: &Operand) -> Step<Value> {
        let layout = self.layout;
        match value {
            ir::Value::Bits(bits) => Ok(single(Bits::new(width_of(layout, ty)?, *bits))),
            ir::Value::WideBits(bits) => Ok(single(Bits::from_big(width_of(layout, ty)?, bits))),
            ir::Value::Zero => filled(layout, ty, |width| Bits::zero(width).into()),
            ir::Value::Undef => filled(layout, ty, Lane::undef),
            ir::Value::Poison => filled(layout, ty, |_| Lane::Poison),
            ir::Value::Bytes(bytes) => Ok(bytes.iter().map(|byte| Bits::new(8, u64::from(*byte)).into()).collect()),
            ir::Value::Splat(element) => {
                check_size(ty)?;
                Ok(Value::from_elem(self.constant(element)?.remove(0), lane_count(ty) as usize))
            }
            ir::Value::Aggregate(elements) => {
                let mut lanes = Value::new();
                for element in elements.iter() {
                    lanes.extend(self.constant(element)?);
                }
                Ok(lanes)
            }
            ir::Value::Expr(expr) => {
                let operands = expr.operands.iter().map(|operand| self.constant(operand)).collect::<Step<Vec<_>>>()?;
                self.compute(&expr.op, ty, &expr.operands, &operands)
            }
            ir::Value::Global(name) => match self.module.symbols.get(name) {
                Some(Symbol::Alias(index)) => {
                    let alias = &self.module.aliases[*index];
                    if alias.ifunc || is_interposable(alias.linkage) {
                        return Err(Stop::Unsure("an ifunc, or an alias that may be replaced"));
                    }
                    // Aliases may form a cycle, which must not exhaust the stack.
                    self.spend(self.steps_left / 8 + 1)?;
                    self.constant(&alias.target)
                }
                _ => Ok(single(Lane::One(self.scenario.address_of(name, width_of(layout, ty)?)?))),
            },
            // Only intrinsics take metadata, and they read it from the instruction.
            ir::Value::Metadata(_) => Ok(Value::new()),
            ir::Value::Asm(_) => Err(Stop::Unsure("inline assembly")),
            ir::Value::Local(_) | ir::Value::Other(_) => Err(Stop::Unsure("a constant that is not modelled")),
        }
    }
}
