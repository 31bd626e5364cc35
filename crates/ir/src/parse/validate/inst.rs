//! Checks one instruction, apart from its place in the control flow.

use super::attr::check_attrs;
use super::constant::{check_constant, check_metadata};
use super::typing::{check_types, describe, is_float};
use super::{Check, ensure};
use crate::AtomicOp;
use crate::parse::intrinsic;
use crate::{
    Attribute, Call, CastOp, Function, Inst, MemoryAccess, Metadata, Module, Op, Operand, Ordering, Type, Value,
    local_name,
};
use rustc_hash::FxHashSet;

pub(super) fn check(module: &Module, function: &Function, inst: &Inst) -> Check {
    let result = inst.result.map_or(Some(&Type::Void), |id| function.values.get(id.0 as usize).map(|value| &value.ty));
    ensure!(result == Some(&inst.ty), "the result does not have the instruction's type");
    for operand in inst.uses() {
        let is_callee = inst.call().is_some_and(|call| std::ptr::eq(operand, &call.callee));
        if !is_callee || !matches!(operand.value, Value::Asm(_)) {
            check_operand(module, function, operand)?;
        }
    }
    check_types(&inst.op, &inst.operands, &inst.ty)?;
    check_operation(module, function, inst)?;
    inst.metadata.iter().try_for_each(|(kind, node)| check_attachment(inst, &kind.name, module.node(node)))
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
        Value::Metadata(metadata) if operand.ty == Type::Metadata => check_metadata(module, metadata),
        _ => check_constant(module, operand),
    }
}

fn check_operation(module: &Module, function: &Function, inst: &Inst) -> Check {
    let is_ptr = |operand: &Operand| matches!(operand.ty, Type::Ptr(_));
    let keyword = inst.op.keyword();
    let valid = match (&inst.op, &inst.operands[..]) {
        (Op::Call(call) | Op::Invoke(call) | Op::CallBr(call), _) => return check_call(module, call, inst),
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
        (Op::Alloca { allocated, .. }, count) => {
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
                _ if operation.keyword().starts_with('f') => is_float(ty),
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

fn check_call(module: &Module, call: &Call, inst: &Inst) -> Check {
    let (signature, arguments) = (&call.signature, &inst.operands);
    let types = arguments.iter().map(|argument| &argument.ty);
    let fixed = if signature.variadic { signature.params.len() } else { usize::MAX };
    let matches = types.clone().take(fixed).eq(&signature.params) && inst.ty == signature.ret;
    ensure!(matches && call.arg_attrs.len() == arguments.len(), "the arguments do not match `{signature}`");
    ensure!(matches!(call.callee.ty, Type::Ptr(_)), "only a pointer can be called");
    check_attrs(&call.attrs, (&call.ret_attrs, &signature.ret), call.arg_attrs.iter().zip(types))?;
    let mut extra = call.arg_attrs.iter().skip(signature.params.len());
    ensure!(extra.all(|attrs| attrs.ty(Attribute::StructRet).is_none()), "a variadic argument cannot be `sret`");
    let Value::Global(name) = &call.callee.value else { return Ok(()) };
    let Some(base) = intrinsic::base_name(name) else { return Ok(()) };
    let declared = module.function(name).map(|callee| &callee.signature);
    ensure!(declared == Some(signature), "this call does not match the declaration of `@{name}`");
    let Some(pattern) = intrinsic::pattern(base) else { return Ok(()) };
    ensure!(matches!(inst.op, Op::Call(_)) || base == "donothing", "`@{name}` can only be used by `call`");
    ensure!(intrinsic::overloads(pattern, signature).is_some(), "`@llvm.{base}` cannot have type `{signature}`");
    for (index, (letter, argument)) in pattern.bytes().skip(1).zip(arguments).enumerate() {
        let is_constant = matches!(argument.value, Value::Bits(_));
        ensure!(
            is_constant || !intrinsic::is_immediate(letter),
            "argument {} of `@{name}` must be a constant",
            index + 1
        );
    }
    let whole_byte_pairs = matches!(inst.ty.scalar(), Type::Int(bits) if bits % 16 == 0);
    ensure!(base != "bswap" || whole_byte_pairs, "`@llvm.bswap` needs an even number of bytes");
    Ok(())
}

/// The metadata that has a meaning of its own must have the right form.
fn check_attachment(inst: &Inst, kind: &str, node: &Metadata) -> Check {
    let items = match node {
        Metadata::Tuple { items, .. } => &items[..],
        _ => &[],
    };
    let integer = |item: &Metadata, ty: &Type| {
        matches!(item, Metadata::Value(constant) if constant.ty == *ty && matches!(ty, Type::Int(_))
            && matches!(constant.value, Value::Bits(_) | Value::WideBits(_)))
    };
    let gives_pointer = matches!(inst.ty, Type::Ptr(_));
    let valid = match (kind, items) {
        ("range", [_, _, ..]) => {
            let is_interval = |pair: &[Metadata]| pair.len() == 2 && pair[0] != pair[1];
            (matches!(inst.op, Op::Load(_)) || inst.call().is_some())
                && items.iter().all(|item| integer(item, inst.ty.scalar()))
                && items.chunks(2).all(is_interval)
        }
        ("nonnull", []) => gives_pointer && matches!(inst.op, Op::Load(_)),
        ("align", [item @ Metadata::Value(Operand { value: Value::Bits(align), .. })]) => {
            gives_pointer && matches!(inst.op, Op::Load(_)) && integer(item, &Type::Int(64)) && align.is_power_of_two()
        }
        ("dereferenceable" | "dereferenceable_or_null", [item]) => {
            let applies = matches!(inst.op, Op::Load(_) | Op::Cast(CastOp::IntToPtr, _));
            gives_pointer && applies && integer(item, &Type::Int(64))
        }
        ("range" | "nonnull" | "align" | "dereferenceable" | "dereferenceable_or_null", _) => false,
        _ => true,
    };
    ensure!(valid, "this `!{kind}` is ill-formed, or does not suit its instruction");
    Ok(())
}
