//! Checks variables, aliases, and the heads of functions.

use super::attr::check_attrs;
use super::constant::check_constant;
use super::{Check, at, ensure};
use crate::parse::Result;
use crate::parse::limits::MAX_NESTING;
use crate::{Alias, Attribute, Function, Global, Linkage, Module, Name, Operand, Symbol, SymbolExtra, Type, Value};
use rustc_hash::FxHashSet;

fn check_linkage(linkage: Linkage, extra: &SymbolExtra, is_declaration: bool) -> Check {
    let suits = match linkage {
        Linkage::External => true,
        Linkage::ExternWeak => is_declaration,
        _ => !is_declaration,
    };
    let what = if is_declaration { "a declaration" } else { "a definition" };
    ensure!(suits, "{what} cannot be `{}`", linkage.keyword());
    let is_local = matches!(linkage, Linkage::Private | Linkage::Internal);
    ensure!(
        !is_local || extra.visibility.or(extra.dll_storage).is_none(),
        "a local symbol must have default visibility"
    );
    ensure!(!is_declaration || extra.comdat.is_none(), "a declaration cannot be in a comdat");
    Ok(())
}

pub(super) fn check_function(module: &Module, function: &Function) -> Check {
    let Function { signature, attrs, param_attrs, extra, .. } = function;
    let params = function.values.iter().map(|value| &value.ty).take(signature.params.len());
    ensure!(
        params.eq(&signature.params) && param_attrs.len() == signature.params.len(),
        "the parameters do not match the signature"
    );
    check_linkage(function.linkage, extra, function.is_declaration())?;
    ensure!(!matches!(function.linkage, Linkage::Common | Linkage::Appending), "only a variable can have this linkage");
    check_attrs(attrs, (&function.ret_attrs, &signature.ret), param_attrs.iter().zip(&signature.params))?;
    ensure!(!attrs.has(Attribute::Builtin), "`builtin` is only for calls");
    ensure!(!attrs.has(Attribute::OptNone) || attrs.has(Attribute::NoInline), "`optnone` needs `noinline`");
    let has_sret = param_attrs.iter().any(|attrs| attrs.ty(Attribute::StructRet).is_some());
    ensure!(!has_sret || signature.ret == Type::Void, "a function with `sret` must return `void`");
    if function.name.starts_with("llvm.") {
        ensure!(function.is_declaration(), "an intrinsic cannot be defined");
    } else {
        let mut types = signature.params.iter().chain([&signature.ret]);
        ensure!(
            !types.any(|ty| matches!(ty, Type::Metadata | Type::Token)),
            "only an intrinsic takes metadata or tokens"
        );
    }
    [&function.personality, &extra.prefix, &extra.prologue]
        .into_iter()
        .flatten()
        .try_for_each(|constant| check_constant(module, constant))
}

pub(super) fn check_global(module: &Module, global: &Global) -> Check {
    let ty = &global.ty;
    check_linkage(global.linkage, &global.extra, global.init.is_none())?;
    ensure!(
        !matches!(ty, Type::Label | Type::Metadata | Type::Token) && !ty.is_scalable(),
        "a global cannot have type `{ty}`"
    );
    ensure!(
        global.linkage != Linkage::Appending || matches!(ty, Type::Array { .. }),
        "only an array can be `appending`"
    );
    let Some(init) = &global.init else { return Ok(()) };
    ensure!(init.ty == *ty && ty.is_sized(), "this global cannot have an initialiser of type `{}`", init.ty);
    if global.linkage == Linkage::Common {
        ensure!(
            !global.constant && global.extra.comdat.is_none() && is_zero(init),
            "a `common` global must be a plain variable, set to zero"
        );
    }
    if matches!(&*global.name, "llvm.used" | "llvm.compiler.used" | "llvm.global_ctors" | "llvm.global_dtors") {
        ensure!(global.linkage == Linkage::Appending, "`@{}` must be `appending`", global.name);
    }
    check_constant(module, init)
}

fn is_zero(constant: &Operand) -> bool {
    match &constant.value {
        Value::Zero | Value::Bits(0) => true,
        Value::WideBits(bits) => bits.bits() == 0,
        Value::Aggregate(elements) => elements.iter().all(is_zero),
        Value::Splat(lane) => is_zero(lane),
        Value::Bytes(bytes) => bytes.iter().all(|&byte| byte == 0),
        _ => false,
    }
}

/// `unread` holds the definitions whose bodies could not be read.
pub(super) fn check_aliases(module: &Module, unread: &FxHashSet<Name>) -> Result<()> {
    module.aliases.iter().try_for_each(|alias| at(alias.span, check_alias(module, unread, alias)))
}

fn check_alias(module: &Module, unread: &FxHashSet<Name>, alias: &Alias) -> Check {
    check_linkage(alias.linkage, &alias.extra, false)?;
    check_constant(module, &alias.target)?;
    let is_address = matches!(alias.target.value, Value::Global(_) | Value::Expr(_));
    ensure!(is_address && matches!(alias.target.ty, Type::Ptr(_)), "an alias must point to a global");
    check_target(module, unread, &alias.target, &mut { MAX_NESTING })
}

/// An alias leads to definitions alone, within a number of `steps`, and so without a cycle.
fn check_target(module: &Module, unread: &FxHashSet<Name>, target: &Operand, steps: &mut u32) -> Check {
    ensure!(*steps > 0, "these aliases form a cycle, or a chain longer than the limit of {MAX_NESTING}");
    *steps -= 1;
    match &target.value {
        Value::Expr(expr) => expr.operands.iter().try_for_each(|operand| check_target(module, unread, operand, steps)),
        Value::Global(name) => {
            let is_declaration = match module.symbols.get(name) {
                Some(Symbol::Alias(index)) => {
                    return check_target(module, unread, &module.aliases[*index].target, steps);
                }
                Some(Symbol::Global(index)) => module.globals[*index].init.is_none(),
                Some(Symbol::Function(index)) => {
                    let function = &module.functions[*index];
                    function.is_declaration() && !unread.contains(&function.name)
                }
                None => false,
            };
            ensure!(!is_declaration, "an alias must point to a definition");
            Ok(())
        }
        _ => Ok(()),
    }
}
