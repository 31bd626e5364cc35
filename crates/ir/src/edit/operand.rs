//! Making and replacing operands.

use super::insts_mut;
use crate::{Function, Inst, Metadata, Op, Operand, Type, Value, ValueId};
use llrefine_num::Bits;
use std::sync::Arc;

pub fn local(id: ValueId, ty: &Type) -> Operand {
    Operand { ty: ty.clone(), value: Value::Local(id) }
}

pub fn zero(ty: &Type) -> Operand {
    match ty {
        Type::Int(width) => integer(ty, &Bits::zero(*width)),
        Type::Float(kind) => integer(ty, &Bits::zero(kind.bits())),
        _ => Operand { ty: ty.clone(), value: Value::Zero },
    }
}

/// `bits` as a scalar, or in each lane of a vector.
pub fn integer(ty: &Type, bits: &Bits) -> Operand {
    let narrow = bits.to_u64().filter(|_| bits.width() <= 64);
    let value = narrow.map_or_else(|| Value::WideBits(Arc::new(bits.to_big())), Value::Bits);
    let scalar = Operand { ty: ty.scalar().clone(), value };
    if scalar.ty == *ty { scalar } else { Operand { ty: ty.clone(), value: Value::Splat(Arc::new(scalar)) } }
}

/// As [`Inst::uses`].
pub fn uses_mut(inst: &mut Inst) -> impl Iterator<Item = &mut Operand> {
    let call = match &mut inst.op {
        Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => Some(&mut **call),
        _ => None,
    };
    let of_call = call.into_iter().flat_map(|call| {
        std::iter::once(&mut call.callee).chain(call.bundles.iter_mut().flat_map(|bundle| &mut bundle.operands))
    });
    inst.operands.iter_mut().chain(of_call)
}

/// Visits the parts of an operand, and then the operand.
pub fn each_part(operand: &mut Operand, visit: &mut impl FnMut(&mut Operand)) {
    match &mut operand.value {
        Value::Aggregate(parts) => Arc::make_mut(parts).iter_mut().for_each(|part| each_part(part, visit)),
        Value::Splat(part) => each_part(Arc::make_mut(part), visit),
        Value::Expr(expr) => Arc::make_mut(expr).operands.iter_mut().for_each(|part| each_part(part, visit)),
        Value::Metadata(node) => {
            if let Metadata::Value(part) = Arc::make_mut(node) {
                each_part(part, visit);
            }
        }
        _ => {}
    }
    visit(operand);
}

/// Every use changes at once, so the repeated edges of a phi stay equal.
pub fn replace_uses(function: &mut Function, replacement: impl Fn(ValueId) -> Option<Operand>) {
    let mut replace = |operand: &mut Operand| {
        if let Value::Local(id) = operand.value
            && let Some(new) = replacement(id)
        {
            *operand = new;
        }
    };
    insts_mut(function).flat_map(uses_mut).for_each(|operand| each_part(operand, &mut replace));
}
