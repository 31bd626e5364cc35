//! Checks one instruction, apart from its place in the control flow.

use super::call::check_call;
use super::constant::{check_callee, check_constant, check_metadata};
use super::metadata::check_attachment;
use super::typing::{can_be_stored, check_types, describe, is_float};
use super::{Check, ensure};
use crate::{
    AtomicOp, CastOp, Function, Inst, MemoryAccess, Metadata, Module, Op, Operand, Ordering, Type, Value, local_name,
};
use rustc_hash::FxHashSet;

pub(super) fn check(module: &Module, function: &Function, inst: &Inst) -> Check {
    let result = inst.result.map_or(Some(&Type::Void), |id| function.values.get(id.0 as usize).map(|value| &value.ty));
    ensure!(result == Some(&inst.ty), "the result does not have the instruction's type");
    for operand in inst.uses() {
        let is_callee = inst.call().is_some_and(|call| std::ptr::eq(operand, &call.callee));
        // Objective-C names an intrinsic in a bundle.
        let may_be_intrinsic = is_callee || !inst.operands.as_ptr_range().contains(&std::ptr::from_ref(operand));
        match operand.value {
            Value::Asm(_) if is_callee => {}
            Value::Global(_) if may_be_intrinsic => check_callee(module, operand)?,
            _ => check_operand(module, function, operand)?,
        }
    }
    check_types(&inst.op, &inst.operands, &inst.ty)?;
    check_operation(module, function, inst)?;
    inst.metadata.iter().try_for_each(|(kind, node)| check_attachment(module, inst, &kind.name, module.node(node)))
}

fn check_operand(module: &Module, function: &Function, operand: &Operand) -> Check {
    match &operand.value {
        Value::Local(id) => {
            let value = function.values.get(id.0 as usize).ok_or("a value is used but never defined")?;
            ensure!(
                value.ty == operand.ty,
                "`{}` has type `{}`, not `{}`",
                local_name(&value.name),
                value.ty,
                operand.ty
            );
            Ok(())
        }
        Value::Metadata(metadata) if operand.ty == Type::Metadata => match &**metadata {
            Metadata::Value(local @ Operand { value: Value::Local(_), .. }) => check_operand(module, function, local),
            _ => check_metadata(module, metadata),
        },
        _ => check_constant(module, operand),
    }
}

fn check_operation(module: &Module, function: &Function, inst: &Inst) -> Check {
    let is_ptr = |operand: &Operand| matches!(operand.ty, Type::Ptr(_));
    let keyword = inst.op.keyword();
    let valid = match (&inst.op, &inst.operands[..]) {
        (Op::Call(call) | Op::Invoke(call) | Op::CallBr(call), _) => return check_call(module, function, call, inst),
        (Op::Ret, operands) => {
            let ret = &function.signature.ret;
            ensure!(operands.first().map_or(&Type::Void, |value| &value.ty) == ret, "this function returns `{ret}`");
            true
        }
        (Op::Br, [condition]) => condition.ty == Type::Int(1),
        (Op::Switch, [value, cases @ ..]) => {
            let mut seen = FxHashSet::default();
            ensure!(cases.iter().all(|case| seen.insert(&case.value)), "this `switch` has one case twice");
            let is_case =
                |case: &Operand| case.ty == value.ty && matches!(case.value, Value::Bits(_) | Value::WideBits(_));
            matches!(value.ty, Type::Int(_)) && cases.iter().all(is_case)
        }
        (Op::IndirectBr | Op::VaArg, [pointer]) => is_ptr(pointer),
        (Op::Cast(CastOp::PtrToAddr, _), [pointer]) => match pointer.ty.scalar() {
            Type::Ptr(space) => *inst.ty.scalar() == Type::Int(module.layout.index_bits(*space)),
            _ => false,
        },
        (Op::Alloca { allocated, swift_error, .. }, count) => {
            ensure!(!swift_error || matches!(allocated, Type::Ptr(_)), "a `swifterror` slot holds a pointer");
            ensure!(can_be_stored(allocated), "`{allocated}` cannot be on the stack");
            ensure!(allocated.is_sized(), "`alloca` needs a type with a size, not `{allocated}`");
            matches!(inst.ty, Type::Ptr(_)) && count.iter().all(|count| matches!(count.ty, Type::Int(_)))
        }
        (Op::Load(_) | Op::Store(_) | Op::CmpXchg { .. } | Op::AtomicRmw(..) | Op::Fence(_), _) => {
            check_memory(module, inst)?
        }
        (Op::LandingPad { cleanup, filters }, clauses) => {
            ensure!(*cleanup || !clauses.is_empty(), "`landingpad` needs `cleanup` or a clause");
            let suits = |(&filter, clause): (&bool, &Operand)| {
                if filter { matches!(clause.ty, Type::Array { .. }) } else { is_ptr(clause) }
            };
            filters.len() == clauses.len() && filters.iter().zip(clauses).all(suits)
        }
        _ => true,
    };
    ensure!(valid, "`{keyword}` cannot take {}", describe(&inst.operands));
    let unwinds = matches!(inst.op, Op::LandingPad { .. } | Op::Resume | Op::Funclet { .. });
    ensure!(!unwinds || function.personality.is_some(), "`{keyword}` needs a function with a personality");
    Ok(())
}

/// Whether the operands have suitable types.
fn check_memory(module: &Module, inst: &Inst) -> Check<bool> {
    use Ordering::{AcqRel, Acquire, Monotonic, Release, Unordered};
    let is_scalar = |ty: &Type| matches!(ty, Type::Int(_) | Type::Ptr(_));
    let (access, pointer, ty, barred, suits): (_, _, _, &[_], _) = match (&inst.op, &inst.operands[..]) {
        (Op::Load(access), [pointer]) => (access, pointer, &inst.ty, &[Release, AcqRel], true),
        (Op::Store(access), [value, pointer]) => (access, pointer, &value.ty, &[Acquire, AcqRel], true),
        (Op::CmpXchg { access, failure, .. }, [pointer, old, new]) => {
            ensure!(
                !matches!(failure, Unordered | Release | AcqRel),
                "`cmpxchg` cannot fail as `{}`",
                failure.keyword()
            );
            (access, pointer, &old.ty, &[Unordered], old.ty == new.ty && is_scalar(&old.ty))
        }
        (Op::AtomicRmw(operation, access), [pointer, Operand { ty, .. }]) => {
            let suits = match *operation {
                AtomicOp::Exchange => is_scalar(ty) || matches!(ty, Type::Float(_)),
                _ if operation.keyword().starts_with('f') => is_float(ty) && !ty.is_scalable(),
                _ => matches!(ty, Type::Int(_)),
            };
            (access, pointer, ty, &[Unordered], suits)
        }
        (Op::Fence(atomic), _) => {
            ensure!(
                !matches!(atomic.ordering, Unordered | Monotonic),
                "`fence` cannot be `{}`",
                atomic.ordering.keyword()
            );
            return Ok(true);
        }
        _ => return Ok(false),
    };
    ensure!(ty.is_sized(), "`{ty}` has no size in memory");
    check_atomic(module, &inst.op, access, ty, barred)?;
    Ok(suits && matches!(pointer.ty, Type::Ptr(_)))
}

fn check_atomic(module: &Module, op: &Op, access: &MemoryAccess, ty: &Type, barred: &[Ordering]) -> Check {
    let is_plain = matches!(op, Op::Load(_) | Op::Store(_));
    let Some(atomic) = &access.atomic else {
        ensure!(is_plain, "`{}` needs an ordering", op.keyword());
        return Ok(());
    };
    ensure!(!barred.contains(&atomic.ordering), "`{}` cannot be `{}`", op.keyword(), atomic.ordering.keyword());
    ensure!(!is_plain || access.align.is_some(), "an atomic `{}` needs an alignment", op.keyword());
    let bits = module.layout.size_bits(ty);
    let is_primitive = matches!(ty.scalar(), Type::Int(_) | Type::Float(_) | Type::Ptr(_));
    ensure!(is_primitive && bits >= 8 && bits.is_power_of_two(), "`{ty}` cannot be accessed atomically");
    Ok(())
}
