//! Loads at an offset into a local or a variable, whose size is known.

use llrefine_ir::edit::{Builder, integer, zero};
use llrefine_ir::{CastOp, DataLayout, Flags, Inst, IntPredicate, Module, Op, Operand, Type, Value, ValueId};
use llrefine_num::Bits;
use rustc_hash::FxHashMap;

#[derive(Clone)]
pub struct Bounds {
    object: Operand,
    /// The `getelementptr`s from the object to the address: the type of each, and its indices.
    path: Vec<(Type, Vec<Operand>)>,
    /// The last offset at which the load fits, in the width of an index.
    last: Bits,
}

impl Bounds {
    /// `None` also if the load is plainly in bounds.
    pub fn of(module: &Module, definitions: &FxHashMap<ValueId, &Inst>, load: &Inst) -> Option<Bounds> {
        let (mut object, mut path) = (load.operands.first()?, Vec::new());
        let ty = loop {
            let (op, operands) = match &object.value {
                Value::Global(name) => break &module.global(name).filter(|global| global.init.is_some())?.ty,
                Value::Expr(expr) => (&expr.op, &expr.operands),
                Value::Local(id) => definitions.get(id).map(|inst| (&inst.op, &inst.operands))?,
                _ => return None,
            };
            match op {
                Op::Alloca { allocated, .. } if operands.iter().all(|count| count.value == Value::Bits(1)) => {
                    break allocated;
                }
                // Code that nothing reaches may define a value by itself.
                Op::GetElementPtr { source, .. } if path.len() < 100 => {
                    path.insert(0, (source.clone(), operands[1..].to_vec()))
                }
                _ => return None,
            }
            object = &operands[0];
        };
        let Type::Ptr(space) = object.ty else { return None };
        if ty.is_scalable() || load.ty.is_scalable() {
            return None;
        }
        let last = module.layout.alloc_size(ty).checked_sub(module.layout.store_size(&load.ty))?;
        let offset = path.iter().try_fold(0u64, |sum, (source, indices)| {
            sum.checked_add(constant_offset(&module.layout, source, indices)?)
        });
        offset.is_none_or(|offset| offset > last).then(|| Bounds {
            object: object.clone(),
            path,
            last: Bits::new(module.layout.index_bits(space), last),
        })
    }

    /// Adds `load`, changed to give `outside` where it would be out of bounds. `inside` may wrap what it loads.
    pub fn guard(
        &self,
        builder: &mut Builder,
        mut load: Inst,
        outside: Operand,
        inside: impl FnOnce(&mut Builder, Operand) -> Operand,
    ) {
        let plain = Flags::default();
        let from_null = self.path.iter().fold(zero(&self.object.ty), |base, (source, indices)| {
            let op = Op::GetElementPtr { source: source.clone(), flags: plain, in_range: None };
            builder.emit(op, &self.object.ty, [base].into_iter().chain(indices.iter().cloned()).collect())
        });
        let index = Type::Int(self.last.width());
        let offset = builder.emit(Op::Cast(CastOp::PtrToInt, plain), &index, vec![from_null]);
        let fits = builder.binary(Op::ICmp(IntPredicate::Ule, plain), offset, integer(&index, &self.last));
        load.operands[0] = builder.select(fits.clone(), load.operands[0].clone(), self.object.clone());
        builder.wrap(load, |builder, loaded| {
            let loaded = inside(builder, loaded);
            builder.select(fits, loaded, outside);
        });
    }
}

/// `None` unless every index is a constant that is not negative.
fn constant_offset(layout: &DataLayout, mut ty: &Type, indices: &[Operand]) -> Option<u64> {
    let mut offset = 0u64;
    for (depth, index) in indices.iter().enumerate() {
        let (Value::Bits(index), Type::Int(width)) = (&index.value, &index.ty) else { return None };
        let step = match ty {
            _ if Bits::new(*width, *index).is_negative() => return None,
            Type::Struct(body) if depth > 0 => {
                ty = &body.fields[*index as usize];
                layout.field_offset(body, *index as usize)
            }
            Type::Array { elem, .. } | Type::Vector { elem, .. } if depth > 0 => {
                ty = elem;
                layout.alloc_size(ty).checked_mul(*index)?
            }
            _ => layout.alloc_size(ty).checked_mul(*index)?,
        };
        offset = offset.checked_add(step)?;
    }
    Some(offset)
}
