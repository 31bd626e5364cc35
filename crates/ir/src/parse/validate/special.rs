//! Checks the rules that tie an instruction to others in its function: those of pads, `musttail` and `swifterror`.

use super::flow::is_pad;
use super::{Check, at, ensure};
use crate::parse::Result;
use crate::{Attribute, BlockId, CastOp, Function, Inst, Op, Operand, Tail, Type, Value};

struct Context<'a> {
    function: &'a Function,
    /// By value. A parameter has none.
    definitions: Vec<Option<&'a Inst>>,
    /// By block: the keyword of the pad that it starts with, or the empty string.
    pads: Vec<&'static str>,
    /// The type of the first `landingpad` or `resume`.
    exception: Option<&'a Type>,
}

pub(super) fn check(function: &Function) -> Result<()> {
    let insts = || function.blocks.iter().flat_map(|block| &block.insts);
    let mut definitions = vec![None; function.values.len()];
    insts().for_each(|inst| inst.result.into_iter().for_each(|id| definitions[id.0 as usize] = Some(inst)));
    let pad = |insts: &[Inst]| insts.iter().find(|inst| is_pad(&inst.op)).map_or("", |inst| inst.op.keyword());
    let pads = function.blocks.iter().map(|block| pad(&block.insts)).collect();
    let context = Context { function, definitions, pads, exception: insts().find_map(exception_type) };
    for (number, block) in function.blocks.iter().enumerate() {
        for (index, inst) in block.insts.iter().enumerate() {
            at(inst.span, context.check_pads(inst, number == 0))?;
            at(inst.span, context.check_uses(inst))?;
            at(inst.span, check_return_after_musttail(inst, &block.insts[index + 1..]))?;
        }
    }
    Ok(())
}

fn exception_type(inst: &Inst) -> Option<&Type> {
    match inst.op {
        Op::LandingPad { .. } => Some(&inst.ty),
        Op::Resume => Some(&inst.operands.first()?.ty),
        _ => None,
    }
}

impl Context<'_> {
    fn definition(&self, operand: &Operand) -> Option<&Inst> {
        if let Value::Local(id) = operand.value { self.definitions[id.0 as usize] } else { None }
    }

    fn check_pads(&self, inst: &Inst, is_in_entry: bool) -> Check {
        let keyword = inst.op.keyword();
        let pad_of = |block: &BlockId| self.pads[block.0 as usize];
        ensure!(!is_in_entry || !is_pad(&inst.op), "the entry block cannot hold `{keyword}`");
        let has_one_type = exception_type(inst).is_none_or(|ty| Some(ty) == self.exception);
        ensure!(has_one_type, "each `landingpad` and `resume` of a function must have the same type");
        let Op::Funclet { unwinds_to_caller, .. } = inst.op else {
            let unwinds_to_handler = matches!(inst.op, Op::Invoke(_)) && pad_of(&inst.blocks[1]) == "catchpad";
            ensure!(!unwinds_to_handler, "only a `catchswitch` can lead to a `catchpad`");
            return Ok(());
        };
        let parent = self.definition(&inst.operands[0]).map_or("none", |parent| parent.op.keyword());
        let parents: &[&str] = match keyword {
            "catchpad" => &["catchswitch"],
            "catchret" => &["catchpad"],
            "cleanupret" => &["cleanuppad"],
            _ => &["none", "catchpad", "cleanuppad"],
        };
        ensure!(parents.contains(&parent), "`{keyword}` cannot belong to `{parent}`");
        if matches!(keyword, "catchswitch" | "cleanupret") {
            let (handlers, unwind) = inst.blocks.split_at(inst.blocks.len() - usize::from(!unwinds_to_caller));
            ensure!(handlers.iter().all(|block| pad_of(block) == "catchpad"), "a handler must start with `catchpad`");
            let is_funclet = |block| matches!(pad_of(block), "catchswitch" | "cleanuppad");
            ensure!(unwind.iter().all(is_funclet), "`{keyword}` must unwind to a `catchswitch` or a `cleanuppad`");
        }
        Ok(())
    }

    fn check_uses(&self, inst: &Inst) -> Check {
        let is_naked = self.function.attrs.has(Attribute::Naked);
        for (index, operand) in inst.operands.iter().enumerate() {
            let parameter = match operand.value {
                Value::Local(id) => self.function.param_attrs.get(id.0 as usize),
                _ => None,
            };
            ensure!(!is_naked || parameter.is_none(), "a `naked` function cannot use its parameters");
            let slot = self.definition(operand).map(|definition| &definition.op);
            let is_passed_as = |kind| inst.call().is_some_and(|call| call.arg_attrs[index].has(kind));
            let is_error_slot = matches!(slot, Some(Op::Alloca { swift_error: true, .. }))
                || parameter.is_some_and(|attrs| attrs.has(Attribute::SwiftError));
            let is_accessed = matches!((&inst.op, index), (Op::Load(_), 0) | (Op::Store(_), 1));
            ensure!(
                is_accessed || is_error_slot == is_passed_as(Attribute::SwiftError),
                "a `swifterror` slot, and nothing else, is passed as `swifterror`; apart from that it is only accessed"
            );
            let is_plain_slot = matches!(slot, Some(Op::Alloca { in_alloca: false, .. }));
            ensure!(!is_plain_slot || !is_passed_as(Attribute::InAlloca), "`inalloca` needs an `alloca inalloca`");
        }
        Ok(())
    }
}

fn check_return_after_musttail(inst: &Inst, mut rest: &[Inst]) -> Check {
    if inst.call().is_none_or(|call| call.tail != Tail::MustTail) {
        return Ok(());
    }
    let mut result = inst.result;
    if let [cast @ Inst { op: Op::Cast(CastOp::BitCast, _), .. }, after @ ..] = rest {
        (result, rest) = (cast.result, after);
    }
    let is_result = |it: &Operand| {
        matches!(it.value, Value::Undef | Value::Poison) || result.map(Value::Local) == Some(it.value.clone())
    };
    let returns = matches!(rest, [ret] if ret.op == Op::Ret && ret.operands.iter().all(is_result));
    ensure!(returns, "a `musttail` call must be followed by a `ret` of its result");
    Ok(())
}
