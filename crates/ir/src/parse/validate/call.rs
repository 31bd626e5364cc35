//! Checks a call against its callee, and its operand bundles.

use super::attr::check_attrs;
use super::{Check, asm, ensure, intrinsic};
use crate::{
    Attribute, Attrs, Bundle, BundleTag, Call, Class, Function, Inst, Intrinsic, Listed, Module, Op, Operand,
    StringAttribute, Tail, Type, Value,
};

/// The attributes that decide how an argument is passed, which a `musttail` call cannot change.
const OF_THE_ABI: [Attribute; 9] = [
    Attribute::StructRet,
    Attribute::ByVal,
    Attribute::InAlloca,
    Attribute::InReg,
    Attribute::SwiftSelf,
    Attribute::SwiftAsync,
    Attribute::SwiftError,
    Attribute::Preallocated,
    Attribute::ByRef,
];

pub(super) fn check_call(module: &Module, caller: &Function, call: &Call, inst: &Inst) -> Check {
    let (signature, arguments) = (&call.signature, &inst.operands);
    let types = arguments.iter().map(|argument| &argument.ty);
    let fixed = if signature.variadic { signature.params.len() } else { usize::MAX };
    let matches = types.clone().take(fixed).eq(&signature.params) && inst.ty == signature.ret;
    ensure!(matches && call.arg_attrs.len() == arguments.len(), "the arguments do not match `{signature}`");
    ensure!(matches!(call.callee.ty, Type::Ptr(_)), "only a pointer can be called");
    check_attrs(&module.layout, &call.attrs, (&call.ret_attrs, &signature.ret), call.arg_attrs.iter().zip(types))?;
    let mut extra = call.arg_attrs.iter().skip(signature.params.len());
    ensure!(extra.all(|attrs| attrs.ty(Attribute::StructRet).is_none()), "a variadic argument cannot be `sret`");
    ensure!(!call.attrs.has(Attribute::Align), "a call cannot have an alignment");
    ensure!(call.convention.as_deref() != Some("amdgpu_kernel"), "a kernel cannot be called");
    let callee = if let Value::Global(name) = &call.callee.value { module.function(name) } else { None };
    let is_speculatable = |attrs: &Attrs| attrs.has(Attribute::Speculatable);
    ensure!(
        !is_speculatable(&call.attrs) || callee.is_some_and(|callee| is_speculatable(&callee.attrs)),
        "a call can be `speculatable` only if its callee is"
    );
    if call.tail == Tail::MustTail {
        check_musttail(caller, call)?;
    }
    if inst.intrinsic() != Some(Intrinsic::Assume) {
        check_bundles(&call.bundles)?;
    }
    match (&call.callee.value, callee) {
        (Value::Asm(assembly), _) => asm::check(assembly, call, inst),
        (_, Some(callee)) if Intrinsic::reserves(&callee.name) => intrinsic::check(module, caller, callee, call, inst),
        _ => check_plain_call(call, inst),
    }
}

/// A call of neither an intrinsic nor inline assembly.
fn check_plain_call(call: &Call, inst: &Inst) -> Check {
    ensure!(!matches!(inst.op, Op::CallBr(_)), "`callbr` needs inline assembly");
    let mut types = call.signature.params.iter().chain([&inst.ty]);
    ensure!(!types.any(|ty| matches!(ty, Type::Metadata | Type::Token)), "only an intrinsic takes metadata or tokens");
    let has = |kind| call.arg_attrs.iter().any(|attrs| attrs.has(kind));
    for kind in [Attribute::ImmArg, Attribute::ElementType] {
        ensure!(!has(kind), "only an intrinsic's argument can have `{kind}`");
    }
    let is_set_up = call.tail == Tail::MustTail || call.bundles.iter().any(|it| it.tag.is(BundleTag::Preallocated));
    ensure!(is_set_up || !has(Attribute::Preallocated), "a `preallocated` argument needs a bundle of that name");
    Ok(())
}

fn check_musttail(caller: &Function, call: &Call) -> Check {
    let (own, other) = (&caller.signature, &call.signature);
    ensure!(!matches!(call.callee.value, Value::Asm(_)), "inline assembly cannot be `musttail`");
    ensure!(call.convention == caller.convention, "a `musttail` call must have its caller's calling convention");
    ensure!(own.ret == other.ret && own.variadic == other.variadic, "a `musttail` call must have its caller's type");
    // These conventions let the callee have other parameters, and a thunk forwards those that it does not name.
    let is_free = matches!(call.convention.as_deref(), Some("tailcc" | "swifttailcc"))
        || matches!(&call.callee.value, Value::Global(name) if Intrinsic::reserves(name))
        || caller.attrs.text(StringAttribute::Thunk).is_some();
    ensure!(is_free || own.params == other.params, "a `musttail` call must have its caller's type");
    for (own, other) in caller.param_attrs.iter().zip(&call.arg_attrs).filter(|_| !is_free) {
        if let Some(kind) = OF_THE_ABI.iter().find(|kind| own.has(**kind) != other.has(**kind)) {
            return Err(format!("a `musttail` call must agree with its caller on `{kind}`"));
        }
    }
    Ok(())
}

fn check_bundles(bundles: &[Bundle]) -> Check {
    let mut seen = Vec::new();
    for Bundle { tag, operands } in bundles {
        let Some(kind) = tag.kind.filter(|kind| kind.class() == Class::MustMatch) else { continue };
        ensure!(!seen.contains(&kind), "a call cannot have two `{tag}` bundles");
        seen.push(kind);
        let is_key = |key: &Operand| key.ty == Type::Int(32) && matches!(key.value, Value::Bits(_));
        let valid = match (kind, &operands[..]) {
            (BundleTag::Funclet, [pad]) => pad.ty == Type::Token && matches!(pad.value, Value::Local(_)),
            (BundleTag::Kcfi, [key]) => is_key(key),
            (BundleTag::PointerAuthentication, [key, discriminator]) => {
                is_key(key) && discriminator.ty == Type::Int(64)
            }
            (BundleTag::CfGuardTarget, operands) => operands.len() == 1,
            (BundleTag::Funclet | BundleTag::Kcfi | BundleTag::PointerAuthentication, _) => false,
            _ => true,
        };
        ensure!(valid, "a `{tag}` bundle cannot have these operands");
    }
    Ok(())
}
