//! Checks that constants have the types that they claim, and name only globals that exist.

use super::typing::check_types;
use super::{Check, ensure};
use crate::{Intrinsic, Metadata, Module, Operand, Symbol, Type, Value, global_name};

pub(super) fn check_constant(module: &Module, constant: &Operand) -> Check {
    if let Value::Global(name) = &constant.value {
        let is_reserved = Intrinsic::reserves(name) && module.function(name).is_some();
        ensure!(!is_reserved && !is_list_for_linker(name), "`{}` has no address", global_name(name));
    }
    check_callee(module, constant)
}

/// `@llvm.used` and its like.
pub(super) fn is_list_for_linker(name: &str) -> bool {
    matches!(name, "llvm.used" | "llvm.compiler.used" | "llvm.global_ctors" | "llvm.global_dtors")
}

/// As `check_constant`, where an intrinsic may be named.
pub(super) fn check_callee(module: &Module, constant: &Operand) -> Check {
    let ty = &constant.ty;
    let fits = match (&constant.value, ty) {
        (Value::Bits(bits), Type::Int(width)) => *width <= 64 && bits.checked_shr(*width).unwrap_or(0) == 0,
        (Value::Bits(bits), Type::Float(kind)) => kind.bits() <= 64 && bits.checked_shr(kind.bits()).unwrap_or(0) == 0,
        (Value::WideBits(bits), Type::Int(width)) => *width > 64 && bits.bits() <= u64::from(*width),
        (Value::WideBits(bits), Type::Float(kind)) => kind.bits() > 64 && bits.bits() <= u64::from(kind.bits()),
        (Value::Zero | Value::Undef | Value::Poison, _) => ty.is_sized() || matches!(ty, Type::Token | Type::Struct(_)),
        (Value::Global(name), _) => {
            let actual = match module.symbols.get(name) {
                Some(Symbol::Global(index)) => Type::Ptr(module.globals[*index].address_space),
                Some(Symbol::Function(index)) => Type::Ptr(module.functions[*index].address_space),
                Some(Symbol::Alias(index)) => module.aliases[*index].target.ty.clone(),
                None => return Err(format!("`{}` is used but never declared", global_name(name))),
            };
            ensure!(actual == *ty, "`{}` has type `{actual}`, not `{ty}`", global_name(name));
            true
        }
        (Value::Aggregate(elements), _) => {
            elements.iter().try_for_each(|element| check_constant(module, element))?;
            are_elements(elements, ty)
        }
        (Value::Splat(lane), Type::Vector { elem, .. }) => {
            check_constant(module, lane)?;
            lane.ty == **elem
        }
        (Value::Bytes(bytes), Type::Array { len, elem }) => bytes.len() as u64 == *len && **elem == Type::Int(8),
        (Value::Expr(expr), _) => {
            expr.operands.iter().try_for_each(|operand| check_constant(module, operand))?;
            check_types(&expr.op, &expr.operands, ty)?;
            true
        }
        (Value::Other(_), Type::Ptr(_)) => true,
        (Value::Asm(_), _) => return Err("inline assembly can only be called".into()),
        _ => false,
    };
    ensure!(fits, "this constant does not have type `{ty}`");
    Ok(())
}

fn are_elements(elements: &[Operand], ty: &Type) -> bool {
    let repeated =
        |len: u64, elem: &Type| elements.len() as u64 == len && elements.iter().all(|element| element.ty == *elem);
    match ty {
        Type::Vector { len, scalable: false, elem } => repeated((*len).into(), elem),
        Type::Array { len, elem } => repeated(*len, elem),
        Type::Struct(body) => elements.iter().map(|element| &element.ty).eq(&body.fields),
        _ => false,
    }
}

/// Checks the constants in a node, without following references.
pub(super) fn check_metadata(module: &Module, metadata: &Metadata) -> Check {
    match metadata {
        Metadata::Value(Operand { value: Value::Local(_), .. }) => Ok(()),
        Metadata::Value(constant) => check_callee(module, constant),
        Metadata::Tuple { items, .. } => items.iter().try_for_each(|item| check_metadata(module, item)),
        _ => Ok(()),
    }
}
