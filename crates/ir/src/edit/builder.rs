//! Rewrites a function one instruction at a time.

use super::{insts_mut, local, replace_uses};
use crate::span::Span;
use crate::{Function, Inst, Local, Op, Operand, Type, ValueId};

/// Collects what stands in place of one instruction.
pub struct Builder {
    values: Vec<Local>,
    insts: Vec<Inst>,
    span: Span,
}

/// `each` is given every instruction with its ordinal, and keeps it only by pushing it. Values are numbered anew.
pub fn rewrite(function: &Function, mut each: impl FnMut(&mut Builder, usize, Inst)) -> Function {
    let mut function = function.clone();
    let mut builder = Builder { values: std::mem::take(&mut function.values), insts: Vec::new(), span: function.span };
    let mut ordinals = 0..;
    for block in &mut function.blocks {
        for (inst, ordinal) in block.insts.drain(..).zip(&mut ordinals) {
            builder.span = inst.span;
            each(&mut builder, ordinal, inst);
        }
        block.insts = std::mem::take(&mut builder.insts);
        block.insts.sort_by_key(|inst| !matches!(inst.op, Op::Phi(_) | Op::LandingPad { .. }));
    }
    function.values = builder.values;
    renumber(&mut function);
    function
}

/// Leaves in `values` the parameters and then the results, in order. Debug records name values, so they go.
pub(super) fn renumber(function: &mut Function) {
    let old = std::mem::take(&mut function.values);
    let mut values = old[..function.signature.params.len()].to_vec();
    let mut new_ids: Vec<_> = (0..old.len() as u32).map(ValueId).collect();
    new_ids[values.len()..].fill(ValueId(u32::MAX));
    for inst in insts_mut(function) {
        inst.extra.records.clear();
        if let Some(result) = &mut inst.result {
            let new = ValueId(values.len() as u32);
            values.push(old[result.0 as usize].clone());
            new_ids[result.0 as usize] = new;
            *result = new;
        }
    }
    function.values = values;
    replace_uses(function, |id| Some(local(new_ids[id.0 as usize], &old[id.0 as usize].ty)));
}

impl Builder {
    pub fn push(&mut self, inst: Inst) {
        self.insts.push(inst);
    }

    /// Adds an instruction. If its type is void, what is returned means nothing.
    pub fn emit(&mut self, op: Op, ty: &Type, operands: Vec<Operand>) -> Operand {
        let result = (*ty != Type::Void).then(|| self.fresh(op.keyword(), ty));
        let (blocks, metadata, extra) = Default::default();
        self.push(Inst { result, ty: ty.clone(), op, operands, blocks, metadata, span: self.span, extra });
        local(result.unwrap_or(ValueId(0)), ty)
    }

    /// Adds `inst`, and gives its name and its users to the last instruction that `wrap` makes of its result.
    pub fn wrap(&mut self, mut inst: Inst, wrap: impl FnOnce(&mut Builder, Operand)) {
        let raw = self.fresh("raw", &inst.ty);
        let (result, operand) = (inst.result.replace(raw), local(raw, &inst.ty));
        self.push(inst);
        wrap(self, operand);
        self.insts.last_mut().expect("one was just pushed").result = result;
    }

    pub fn freeze(&mut self, value: Operand) -> Operand {
        self.emit(Op::Freeze, &value.ty.clone(), vec![value])
    }

    pub fn select(&mut self, condition: Operand, yes: Operand, no: Operand) -> Operand {
        self.emit(Op::Select(Default::default()), &yes.ty.clone(), vec![condition, yes, no])
    }

    /// An operation on two operands of one type. A comparison gives a flag, and all else that type.
    pub fn binary(&mut self, op: Op, left: Operand, right: Operand) -> Operand {
        let compares = matches!(op, Op::ICmp(..) | Op::FCmp(..));
        let ty = if compares { left.ty.with_scalar(Type::Int(1)) } else { left.ty.clone() };
        self.emit(op, &ty, vec![left, right])
    }

    fn fresh(&mut self, name: &str, ty: &Type) -> ValueId {
        let id = self.values.len();
        self.values.push(Local { name: format!("{name}.{id}").into(), ty: ty.clone() });
        ValueId(id as u32)
    }
}
