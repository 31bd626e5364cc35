//! The ways to be rid of one instruction.

use super::Case;
use super::align::Site;
use llrefine_ir::edit::{insts, integer, jump_to, local, replace_uses, rewrite, zero};
use llrefine_ir::{Attr, Attribute, Attrs, Function, Inst, Local, Op, Operand, Type, Value, ValueId};
use llrefine_num::Bits;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// A terminator always goes to this successor. An `invoke` becomes a call.
    Jump(usize),
    /// The function returns just before it.
    Return,
    /// The function returns its result.
    Yield,
    /// Its result becomes a new parameter.
    Parameter,
    /// It goes, and its users get zero.
    Remove,
    /// Its users get one.
    One,
    /// Its users get this operand of it.
    Forward(usize),
    /// Its users get the last value that was computed alike, or stored where it loads.
    Reuse,
}

impl Step {
    pub fn suits(self, function: &Function, at: usize, inst: &Inst) -> bool {
        let has_value = inst.result.is_some() && !inst.op.is_terminator() && inst.ty != Type::Token;
        let is_pad = matches!(inst.op, Op::LandingPad { .. } | Op::Funclet { .. });
        match self {
            _ if is_pad => false,
            Step::Jump(to) if matches!(inst.op, Op::Invoke(_)) => to == 0,
            Step::Jump(to) => matches!(inst.op, Op::Br | Op::Switch) && inst.blocks.len() > to.max(1),
            Step::Return => inst.ty == Type::Void && inst.op != Op::Ret,
            Step::Yield => has_value && !matches!(inst.op, Op::Phi(_) | Op::Alloca { .. }),
            Step::Parameter => has_value,
            Step::Remove => !inst.op.is_terminator() && inst.ty != Type::Token,
            Step::One => has_value && matches!(inst.ty.scalar(), Type::Int(_)),
            Step::Forward(operand) => has_value && inst.operands.get(operand).is_some_and(|found| found.ty == inst.ty),
            Step::Reuse => has_value && earlier_value(function, at, inst).is_some(),
        }
    }

    pub fn apply(self, sites: &[&Site], case: &mut Case) -> Option<()> {
        let nth = |case: &Case, (side, at): (usize, usize)| insts(case.function(side)).nth(at).cloned();
        let types: Vec<_> = sites.iter().map(|site| nth(case, site[0]).map(|inst| inst.ty)).collect::<Option<_>>()?;
        for side in case.sides() {
            let function = case.function_mut(side);
            let first_new = function.param_attrs.len();
            match self {
                Step::Parameter => add_parameters(function, &types),
                Step::Yield => set_result(function, &types[0]),
                _ => {}
            }
            let own =
                sites.iter().enumerate().filter_map(|(n, site)| Some((site.iter().find(|at| at.0 == side)?.1, n)));
            let chosen = own.map(|(at, n)| (at, ValueId((first_new + n) as u32))).collect();
            match self {
                Step::Return | Step::Yield => self.cut(function, &chosen),
                _ => self.replace(function, &chosen),
            }
        }
        Some(())
    }

    /// `chosen` gives each ordinal the parameter that may stand in for it.
    fn replace(self, function: &mut Function, chosen: &FxHashMap<usize, ValueId>) {
        let mut stand_ins = FxHashMap::default();
        for (at, inst) in insts(function).enumerate() {
            let (Some(result), Some(parameter)) = (inst.result, chosen.get(&at)) else { continue };
            let stand_in = match (self, inst.ty.scalar()) {
                (Step::Jump(_), _) => None,
                (Step::Parameter, _) => Some(local(*parameter, &inst.ty)),
                (Step::One, Type::Int(width)) => Some(integer(&inst.ty, &Bits::new(*width, 1))),
                (Step::Forward(operand), _) => inst.operands.get(operand).cloned(),
                (Step::Reuse, _) => earlier_value(function, at, inst),
                _ => Some(zero(&inst.ty)),
            };
            stand_ins.extend(stand_in.map(|stand_in| (result, stand_in)));
        }
        // A stand-in may be going too. In a cycle of them, nothing is left but zero.
        replace_uses(function, |id| {
            let next =
                |operand: &&Operand| if let Value::Local(id) = operand.value { stand_ins.get(&id) } else { None };
            let last = std::iter::successors(stand_ins.get(&id), next).take(stand_ins.len()).last()?;
            Some(if next(&last).is_some() { zero(&last.ty) } else { last.clone() })
        });
        *function = rewrite(function, |builder, at, inst| match self {
            _ if !chosen.contains_key(&at) => builder.push(inst),
            Step::Jump(successor) => {
                let jump = jump_to(&inst, successor);
                if let Op::Invoke(call) = inst.op {
                    builder.push(Inst { op: Op::Call(call), blocks: Vec::new(), ..inst });
                }
                builder.push(jump);
            }
            _ => {}
        });
    }

    fn cut(self, function: &mut Function, chosen: &FxHashMap<usize, ValueId>) {
        let (ty, mut first) = (function.signature.ret.clone(), 0);
        for block in &mut function.blocks {
            let found = (0..block.insts.len()).find(|at| chosen.contains_key(&(first + at)));
            first += block.insts.len();
            let Some(at) = found else { continue };
            let Inst { result, span, .. } = block.insts[at];
            let returned = result.filter(|_| self == Step::Yield).map_or_else(|| zero(&ty), |id| local(id, &ty));
            block.insts.truncate(at + usize::from(self == Step::Yield));
            let (operands, (blocks, metadata, extra)) =
                (Vec::from_iter((ty != Type::Void).then_some(returned)), Default::default());
            block.insts.push(Inst {
                result: None,
                ty: Type::Void,
                op: Op::Ret,
                operands,
                blocks,
                metadata,
                span,
                extra,
            });
        }
    }
}

fn earlier_value(function: &Function, at: usize, inst: &Inst) -> Option<Operand> {
    let alike = |other: &Inst| match (&inst.op, &other.op) {
        (Op::Load(_), Op::Store(_)) => (other.operands[1] == inst.operands[0]).then(|| other.operands[0].clone()),
        (Op::Alloca { .. }, _) => None,
        (a, b) if a.keyword() == b.keyword() && inst.operands == other.operands => {
            Some(local(other.result?, &other.ty))
        }
        _ => None,
    };
    insts(function).take(at).filter_map(alike).last().filter(|found| found.ty == inst.ty)
}

/// They are `noundef`, as the values that they stand for mostly were. That may be dropped later.
fn add_parameters(function: &mut Function, added: &[Type]) {
    let at = function.param_attrs.len();
    let taken: FxHashSet<String> = function.values[..at].iter().map(|value| value.name.to_string()).collect();
    let names = (0..).map(|number| format!("in{number}")).filter(|name| !taken.contains(name));
    let shift = |id: ValueId| if id.0 as usize >= at { ValueId(id.0 + added.len() as u32) } else { id };
    let types: Vec<_> = function.values.iter().map(|value| value.ty.clone()).collect();
    replace_uses(function, |id| Some(local(shift(id), &types[id.0 as usize])));
    llrefine_ir::edit::insts_mut(function).for_each(|inst| inst.result = inst.result.map(shift));
    let parameters = added.iter().zip(names).map(|(ty, name)| Local { name: name.into(), ty: ty.clone() });
    function.values.splice(at..at, parameters);
    function.param_attrs.resize(at + added.len(), Attrs(vec![Attr::Flag(Attribute::NoUndef)]));
    Arc::make_mut(&mut function.signature).params.extend_from_slice(added);
}

/// Its users get `stand_in`.
pub fn remove_parameter(function: &mut Function, at: usize, stand_in: &Operand) {
    let shift = |id: ValueId| ValueId(id.0 - u32::from(id.0 as usize > at));
    let types: Vec<_> = function.values.iter().map(|value| value.ty.clone()).collect();
    let new =
        |id: ValueId| if id.0 as usize == at { stand_in.clone() } else { local(shift(id), &types[id.0 as usize]) };
    replace_uses(function, |id| Some(new(id)));
    llrefine_ir::edit::insts_mut(function).for_each(|inst| inst.result = inst.result.map(shift));
    function.values.remove(at);
    function.param_attrs.remove(at);
    Arc::make_mut(&mut function.signature).params.remove(at);
}

/// Every `ret` returns zero of the new type.
pub fn set_result(function: &mut Function, ty: &Type) {
    Arc::make_mut(&mut function.signature).ret = ty.clone();
    function.ret_attrs = Attrs::default();
    for ret in llrefine_ir::edit::insts_mut(function).filter(|inst| inst.op == Op::Ret) {
        ret.operands = Vec::from_iter((*ty != Type::Void).then(|| zero(ty)));
    }
}
