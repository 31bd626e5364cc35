//! Checks variables, aliases, and the heads of functions.

use super::attr::check_attrs;
use super::constant::{check_constant, is_list_for_linker};
use super::metadata::check_symbol_attachments;
use super::typing::can_be_stored;
use super::{Check, at, ensure};
use crate::parse::Result;
use crate::parse::limits::MAX_NESTING;
use crate::{
    Alias, Attribute, Function, Global, Linkage, Module, Name, Operand, Symbol, SymbolExtra, Type, UnnamedAddr, Value,
};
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
    let is_defined_elsewhere = is_declaration || linkage == Linkage::AvailableExternally;
    ensure!(!is_defined_elsewhere || extra.comdat.is_none(), "what is defined elsewhere cannot be in a comdat");
    match extra.dll_storage {
        Some("dllimport") => {
            let may_be_imported = is_defined_elsewhere && !extra.dso_local && extra.visibility.is_none();
            ensure!(may_be_imported, "`dllimport` needs a symbol that is defined in another library");
        }
        Some(_) => ensure!(extra.visibility != Some("hidden"), "`dllexport` cannot be `hidden`"),
        None => {}
    }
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
    check_attrs(
        &module.layout,
        attrs,
        (&function.ret_attrs, &signature.ret),
        param_attrs.iter().zip(&signature.params),
    )?;
    ensure!(!attrs.has(Attribute::Builtin), "`builtin` is only for calls");
    ensure!(!attrs.has(Attribute::OptNone) || attrs.has(Attribute::NoInline), "`optnone` needs `noinline`");
    let has_sret = param_attrs.iter().any(|attrs| attrs.ty(Attribute::StructRet).is_some());
    ensure!(!has_sret || signature.ret == Type::Void, "a function with `sret` must return `void`");
    let has_unnamed_address = function.unnamed_addr == UnnamedAddr::Global;
    ensure!(!attrs.has(Attribute::JumpTable) || has_unnamed_address, "`jumptable` needs `unnamed_addr`");
    ensure!(!function.is_declaration() || function.personality.is_none(), "a declaration cannot have a personality");
    ensure!(!signature.params.contains(&Type::Label), "a parameter cannot be a `label`");
    check_convention(function)?;
    check_symbol_attachments(module, extra, function.is_declaration())?;
    if function.name.starts_with("llvm.") {
        ensure!(function.is_declaration(), "an intrinsic cannot be defined");
    } else {
        let mut types = signature.params.iter().chain([&signature.ret]);
        ensure!(
            !types.any(|ty| matches!(ty, Type::Metadata | Type::Token) || *ty == Type::Other("x86_amx".into())),
            "only an intrinsic takes metadata, tokens or `x86_amx`"
        );
        for kind in [Attribute::ImmArg, Attribute::ElementType] {
            ensure!(!param_attrs.iter().any(|attrs| attrs.has(kind)), "only an intrinsic can have `{kind}`");
        }
    }
    [&function.personality, &extra.prefix, &extra.prologue]
        .into_iter()
        .flatten()
        .try_for_each(|constant| check_constant(module, constant))
}

fn check_convention(function: &Function) -> Check {
    let Some(name) = function.convention.as_deref() else { return Ok(()) };
    let is_kernel = matches!(name, "amdgpu_kernel" | "spir_kernel");
    let has_fixed_arguments =
        is_kernel || matches!(name, "fastcc" | "coldcc" | "intel_ocl_bicc" | "ptx_kernel" | "ptx_device");
    let is_by_value = |index: usize| function.param_attrs[index].has(Attribute::ByVal);
    let count = function.param_attrs.len();
    ensure!(!has_fixed_arguments || !function.signature.variadic, "`{name}` cannot be variadic");
    ensure!(!is_kernel || function.signature.ret == Type::Void, "`{name}` must return `void`");
    ensure!(name != "amdgpu_kernel" || !(0..count).any(is_by_value), "`{name}` cannot take `byval`");
    ensure!(name != "x86_intrcc" || count == 0 || is_by_value(0), "the first parameter of `{name}` must be `byval`");
    Ok(())
}

/// The entries of `@llvm.used`, `@llvm.global_ctors` and their like.
fn check_list_for_linker(global: &Global, init: &Operand) -> Check {
    ensure!(global.linkage == Linkage::Appending, "`@{}` must be `appending`", global.name);
    let Type::Array { elem, .. } = &global.ty else { return Ok(()) };
    let valid = match (&**elem, &init.value) {
        // Before LLVM 9, the third field could be left out.
        (Type::Struct(entry), _) if global.name.ends_with("tors") => {
            matches!(entry.fields[..], [Type::Int(32), Type::Ptr(_)] | [Type::Int(32), Type::Ptr(_), Type::Ptr(_)])
        }
        (Type::Ptr(_), Value::Aggregate(entries)) if global.name.ends_with("used") => {
            entries.iter().all(|entry| matches!(entry.value, Value::Global(_) | Value::Expr(_)))
        }
        _ => false,
    };
    ensure!(valid, "`@{}` cannot have these entries", global.name);
    Ok(())
}

pub(super) fn check_global(module: &Module, global: &Global) -> Check {
    let ty = &global.ty;
    check_linkage(global.linkage, &global.extra, global.init.is_none())?;
    ensure!(
        !matches!(ty, Type::Label | Type::Metadata | Type::Token) && !ty.is_scalable() && can_be_stored(ty),
        "a global cannot have type `{ty}`"
    );
    ensure!(
        global.linkage != Linkage::Appending || matches!(ty, Type::Array { .. }),
        "only an array can be `appending`"
    );
    let is_code_model = |model: &str| matches!(model, "tiny" | "small" | "kernel" | "medium" | "large");
    ensure!(global.extra.code_model.as_deref().is_none_or(is_code_model), "there is no such code model");
    check_symbol_attachments(module, &global.extra, global.init.is_none())?;
    let Some(init) = &global.init else { return Ok(()) };
    ensure!(init.ty == *ty && ty.is_sized(), "this global cannot have an initialiser of type `{}`", init.ty);
    if global.linkage == Linkage::Common {
        ensure!(
            !global.constant && global.extra.comdat.is_none() && is_zero(init),
            "a `common` global must be a plain variable, set to zero"
        );
    }
    if is_list_for_linker(&global.name) {
        check_list_for_linker(global, init)?;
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
    ensure!(!matches!(alias.linkage, Linkage::Common | Linkage::Appending), "only a variable can have this linkage");
    if let Value::Global(name) = &alias.target.value {
        let returns_pointer = module.function(name).is_some_and(|it| matches!(it.signature.ret, Type::Ptr(_)));
        let may_resolve = returns_pointer || unread.contains(name) || matches!(module.symbols[name], Symbol::Alias(_));
        ensure!(!alias.ifunc || may_resolve, "the resolver of an ifunc must be a function that returns a pointer");
        let linkage = module.function(name).map(|it| it.linkage).or(module.global(name).map(|it| it.linkage));
        let is_copy = |linkage| linkage == Linkage::AvailableExternally;
        ensure!(is_copy(alias.linkage) || !linkage.is_some_and(is_copy), "an alias must point to a definition");
    }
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
                    let next = &module.aliases[*index];
                    let may_be_replaced = !next.ifunc && matches!(next.linkage, Linkage::Weak | Linkage::LinkOnce);
                    ensure!(!may_be_replaced, "an alias cannot point to an alias that the linker may replace");
                    return check_target(module, unread, &next.target, steps);
                }
                Some(Symbol::Global(index)) => module.globals[*index].init.is_none() && !unread.contains(name),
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
