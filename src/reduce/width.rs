//! Narrows every integer of one width.

use super::Case;
use llrefine_ir::edit::{each_part, index_symbols, insts, insts_mut, integer, uses_mut};
use llrefine_ir::{Function, FunctionType, Module, Name, Op, Operand, Type, Value};
use llrefine_num::Bits;
use std::collections::BTreeSet;
use std::sync::Arc;

pub fn widths(case: &Case) -> BTreeSet<u32> {
    let operands = case.sides().flat_map(|side| insts(case.function(side))).flat_map(|inst| &inst.operands);
    operands
        .filter_map(|operand| if let Type::Int(width) = operand.ty.scalar() { Some(*width) } else { None })
        .collect()
}

/// `None` if two intrinsics would get one name, or if a mask of a pointer would lose the width of its index.
pub fn narrow(module: &mut Module, from: u32, to: u32) -> Option<()> {
    let is_mask = |function: &&Function| function.name.starts_with("llvm.ptrmask");
    let mut masks = module.functions.iter().filter(is_mask).flat_map(|function| &function.signature.params);
    masks.all(|ty| *ty.scalar() != Type::Int(from)).then_some(())?;
    let narrowing = Narrowing { from, to };
    for function in &mut module.functions {
        function.name = narrowing.name(&function.name);
        narrowing.signature(Arc::make_mut(&mut function.signature));
        function.values.iter_mut().for_each(|value| narrowing.ty(&mut value.ty));
        for inst in insts_mut(function) {
            narrowing.ty(&mut inst.ty);
            if let Op::Call(call) | Op::Invoke(call) = &mut inst.op {
                narrowing.signature(Arc::make_mut(&mut call.signature));
            }
            // The indices of fields, and masks, are always `i32`.
            let fixed = matches!(inst.op, Op::GetElementPtr { .. } | Op::ShuffleVector);
            let narrowed = uses_mut(inst).filter(|operand| !fixed || matches!(operand.value, Value::Local(_)));
            narrowed.for_each(|operand| each_part(operand, &mut |part| narrowing.operand(part)));
        }
    }
    let symbols = module.symbols.len();
    index_symbols(module);
    (module.symbols.len() == symbols).then_some(())
}

struct Narrowing {
    from: u32,
    to: u32,
}

impl Narrowing {
    fn ty(&self, ty: &mut Type) {
        match ty {
            Type::Int(width) if *width == self.from => *width = self.to,
            Type::Vector { elem, .. } => self.ty(Arc::make_mut(elem)),
            Type::Struct(body) if body.name.is_none() => {
                Arc::make_mut(body).fields.iter_mut().for_each(|ty| self.ty(ty))
            }
            _ => {}
        }
    }

    fn signature(&self, signature: &mut FunctionType) {
        signature.params.iter_mut().chain([&mut signature.ret]).for_each(|ty| self.ty(ty));
    }

    /// An intrinsic's name ends in its types.
    fn name(&self, name: &Name) -> Name {
        let (old, new) = (format!("i{}", self.from), format!("i{}", self.to));
        let part = |part: &str| part.strip_suffix(&old).map_or(part.into(), |start| format!("{start}{new}"));
        if name.starts_with("llvm.") {
            name.split('.').map(part).collect::<Vec<_>>().join(".").into()
        } else {
            name.clone()
        }
    }

    fn operand(&self, operand: &mut Operand) {
        let is_narrowed = operand.ty == Type::Int(self.from);
        self.ty(&mut operand.ty);
        match &operand.value {
            Value::Global(name) => operand.value = Value::Global(self.name(name)),
            Value::Bits(bits) if is_narrowed => {
                *operand = integer(&operand.ty, &self.bits(Bits::new(self.from, *bits)))
            }
            Value::WideBits(bits) if is_narrowed => {
                *operand = integer(&operand.ty, &self.bits(Bits::from_big(self.from, bits)))
            }
            _ => {}
        }
    }

    /// The constants that depend on the width keep their role.
    fn bits(&self, bits: Bits) -> Bits {
        let roles: [fn(u32) -> Bits; 3] =
            [Bits::min_signed, Bits::max_signed, |width| Bits::new(width, u64::from(width) - 1)];
        roles.iter().find(|role| role(self.from) == bits).map_or_else(|| bits.extract(0, self.to), |role| role(self.to))
    }
}
