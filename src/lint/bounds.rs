//! Loads at an offset into a local or a variable, whose size is known.

use crate::edit::{Builder, insts, integer, zero};
use crate::ir::{CastOp, Flags, Function, Inst, IntPredicate, Module, Op, Operand, Type, Value};
use crate::num::Bits;

#[derive(Clone)]
pub struct Bounds {
    object: Operand,
    /// The `getelementptr`s from the object to the address: the type of each, and its indices.
    path: Vec<(Type, Vec<Operand>)>,
    /// The last offset at which the load fits, in the width of an index.
    last: Bits,
}

impl Bounds {
    pub fn of(module: &Module, function: &Function, load: &Inst) -> Option<Bounds> {
        let (mut object, mut path) = (load.operands.first()?, Vec::new());
        let ty = loop {
            let (op, operands) = match &object.value {
                Value::Global(name) => break &module.global(name).filter(|global| global.init.is_some())?.ty,
                Value::Expr(expr) => (&expr.op, &expr.operands),
                Value::Local(id) => {
                    insts(function).find(|inst| inst.result == Some(*id)).map(|inst| (&inst.op, &inst.operands))?
                }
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
        if path.is_empty() || ty.is_scalable() || load.ty.is_scalable() {
            return None;
        }
        let last = module.layout.alloc_size(ty).checked_sub(module.layout.store_size(&load.ty))?;
        Some(Bounds { object: object.clone(), path, last: Bits::new(module.layout.index_bits(space), last) })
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
