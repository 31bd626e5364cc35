//! Narrows a target's loops with an explicit vector length to one lane, for every `vscale` at once.
//!
//! Such a loop does the same to each element, however many it takes at a time. Only the order of its accesses differs: it
//! makes one access for all the lanes before the next. So the narrow loop is made undefined wherever two accesses that
//! would change places may meet, and the wide one then refines it.

use super::explicit_length::{
    Access, Loop, broadcasts, definition, promises_nothing_of_lanes, recognise, sets_first_lane,
};
use llrefine_ir::edit::{Builder, each_part, insts, insts_mut, replace_uses, rewrite, uses_mut};
use llrefine_ir::{
    Attribute, BinaryOp, BlockId, CastOp, Flags, Function, FunctionType, Inst, IntPredicate, Intrinsic, Op, Operand,
    Type, Value,
};
use llrefine_sem::Side;
use std::sync::Arc;

/// The most pairs of accesses in a loop that must be shown not to meet.
const MAX_HAZARDS: usize = 24;

/// The parameter that a pointer is based on, if only a few `getelementptr` lie between.
fn parameter_of<'a>(side: Side<'a>, pointer: &'a Operand) -> Option<usize> {
    let base = |pointer: &&'a Operand| {
        definition(side, pointer)
            .filter(|inst| matches!(inst.op, Op::GetElementPtr { .. }))
            .map(|inst| &inst.operands[0])
    };
    let Value::Local(value) = std::iter::successors(Some(pointer), base).take(16).last()?.value else { return None };
    Some(value.0 as usize).filter(|at| *at < side.function.signature.params.len())
}

/// The pairs of accesses, in the order of the text, whose order may matter. If `noalias` keeps two apart and they meet
/// all the same, the narrow loop is undefined already.
fn hazards<'l, 'a>(side: Side<'a>, found: &'l Loop<'a>) -> Vec<[&'l Access<'a>; 2]> {
    let is_exclusive = |at: usize| side.function.param_attrs[at].has(Attribute::NoAlias);
    let may_meet = |[a, b]: &[&Access<'a>; 2]| {
        let parameters = parameter_of(side, a.pointer).zip(parameter_of(side, b.pointer));
        let is_in_place = a.pointer == b.pointer && a.stride.is_some() && a.stride == b.stride;
        (a.writes || b.writes)
            && !is_in_place
            && !parameters.is_some_and(|(a, b)| a != b && (is_exclusive(a) || is_exclusive(b)))
    };
    let pairs = found.accesses.iter().enumerate().flat_map(|(at, b)| found.accesses[..at].iter().map(move |a| [a, b]));
    pairs.filter(may_meet).collect()
}

fn number(ty: &Type, value: i64) -> Operand {
    let Type::Int(width) = *ty else { unreachable!("only integers are asked for") };
    Operand { ty: ty.clone(), value: Value::Bits(value as u64 & (u64::MAX >> (64 - width))) }
}

fn arithmetic(builder: &mut Builder, op: BinaryOp, a: Operand, b: Operand) -> Operand {
    builder.binary(Op::Binary(op, Flags::default()), a, b)
}

fn compare(builder: &mut Builder, predicate: IntPredicate, a: Operand, b: Operand) -> Operand {
    builder.binary(Op::ICmp(predicate, Flags::default()), a, b)
}

/// A division by the condition, which is undefined unless that is true.
fn require(builder: &mut Builder, condition: Operand) {
    arithmetic(builder, BinaryOp::UDiv, number(&Type::Int(1), 1), condition);
}

/// Requires that `first`, for any later element of the same iteration, does not meet `second` for this one. With `vscale`,
/// a call of `llvm.vscale`, the iteration is known to be no longer than a vector.
fn require_apart(builder: &mut Builder, found: &Loop, [first, second]: [&Access; 2], vscale: Option<&Inst>) {
    let left = found.length.operands[0].clone();
    let ty = &left.ty.clone();
    let ahead = builder.freeze(Operand { ty: ty.clone(), value: Value::Poison });
    let mut excuses = vec![
        compare(builder, IntPredicate::Eq, ahead.clone(), number(ty, 0)),
        compare(builder, IntPredicate::Uge, ahead.clone(), left),
    ];
    if let Some(call) = vscale {
        let vscale = builder.emit(call.op.clone(), ty, Vec::new());
        let lanes = arithmetic(builder, BinaryOp::Mul, vscale, number(ty, found.lanes as i64));
        excuses.push(compare(builder, IntPredicate::Uge, ahead.clone(), lanes));
    }
    let [of_first, of_second] = [first, second]
        .map(|access| builder.emit(Op::Cast(CastOp::PtrToAddr, Flags::default()), ty, vec![access.pointer.clone()]));
    let moved = arithmetic(builder, BinaryOp::Mul, ahead, number(ty, first.stride.unwrap_or(0)));
    let distance = arithmetic(builder, BinaryOp::Sub, of_first, of_second);
    let distance = arithmetic(builder, BinaryOp::Add, distance, moved);
    let to_last_byte = arithmetic(builder, BinaryOp::Add, distance, number(ty, first.size as i64 - 1));
    let is_apart = compare(builder, IntPredicate::Uge, to_last_byte, number(ty, (first.size + second.size - 1) as i64));
    let is_fine = excuses.into_iter().fold(is_apart, |any, excuse| arithmetic(builder, BinaryOp::Or, any, excuse));
    require(builder, is_fine);
}

fn narrow(ty: &mut Type) {
    if let Type::Vector { len, scalable: scalable @ true, .. } = ty {
        (*len, *scalable) = (1, false);
    }
}

pub(super) fn narrow_signature(signature: &mut Arc<FunctionType>) {
    let FunctionType { ret, params, .. } = Arc::make_mut(signature);
    params.iter_mut().chain([ret]).for_each(narrow);
}

fn narrow_types(function: &mut Function) {
    function.values.iter_mut().for_each(|value| narrow(&mut value.ty));
    for inst in insts_mut(function) {
        narrow(&mut inst.ty);
        uses_mut(inst).for_each(|operand| each_part(operand, &mut |part| narrow(&mut part.ty)));
        if let Op::Call(call) = &mut inst.op {
            narrow_signature(&mut call.signature);
        }
    }
}

/// The target with vectors of one lane, if all its scalable vectors serve loops with an explicit length.
pub(super) fn narrowed(side: Side) -> Option<Function> {
    let (function, mut loops, mut inside) = (side.function, Vec::new(), Vec::new());
    for (block, body) in (0..).map(BlockId).zip(&function.blocks) {
        if let Some(length) = body.insts.iter().find(|inst| inst.intrinsic() == Some(Intrinsic::VectorLength)) {
            loops.push(recognise(side, block, length)?);
            inside.extend(&body.insts);
        }
    }
    inside.extend(loops.iter().flat_map(|found| &found.reducing));
    let is_accounted_for = |inst: &Inst| {
        let is_scalable = inst.ty.is_scalable() || inst.uses().any(|operand| operand.ty.is_scalable());
        let is_plain = inside.iter().any(|it| std::ptr::eq(*it, inst)) || sets_first_lane(inst) || broadcasts(inst);
        !is_scalable || is_plain && promises_nothing_of_lanes(inst)
    };
    let passes_none = !function.signature.params.iter().chain([&function.signature.ret]).any(Type::is_scalable);
    (!loops.is_empty() && passes_none && insts(function).all(is_accounted_for)).then_some(())?;

    let address = Type::Int(side.module.layout.pointer_bits(0));
    let hazards: Vec<_> = loops.iter().map(|found| hazards(side, found)).collect();
    for (found, hazards) in loops.iter().zip(&hazards).filter(|(_, hazards)| !hazards.is_empty()) {
        let is_contiguous = hazards.iter().flatten().all(|access| access.stride.is_some());
        (is_contiguous && hazards.len() <= MAX_HAZARDS && found.length.operands[0].ty == address).then_some(())?;
    }
    let is_plain_vscale = |inst: &&Inst| {
        inst.intrinsic() == Some(Intrinsic::VScale) && inst.ty == address && promises_nothing_of_lanes(inst)
    };
    let vscale = insts(function).find(is_plain_vscale).filter(|_| address == Type::Int(64));

    let mut marked = function.clone();
    let is_length = |value| loops.iter().any(|found| found.length.result == Some(value));
    replace_uses(&mut marked, |value| is_length(value).then(|| number(&Type::Int(32), 1)));
    let originals: Vec<&Inst> = insts(function).collect();
    let mut narrow = rewrite(&marked, |builder, ordinal, inst| {
        for (found, hazards) in loops.iter().zip(&hazards) {
            if std::ptr::eq(found.length, originals[ordinal]) {
                let left = inst.operands[0].clone();
                let some_are_left = compare(builder, IntPredicate::Ne, left.clone(), number(&left.ty, 0));
                return require(builder, some_are_left);
            }
            for hazard in hazards.iter().filter(|[_, second]| std::ptr::eq(second.inst, originals[ordinal])) {
                require_apart(builder, found, *hazard, vscale);
            }
        }
        builder.push(inst);
    });
    narrow_types(&mut narrow);
    Some(narrow)
}
