//! The places where a value is read, and the calls that watch them.

use llrefine_ir::edit::{Builder, add_function, callee};
use llrefine_ir::{
    Access, Attr, Attribute, Attrs, BinaryOp, Call, Captures, Function, FunctionType, Inst, MemoryEffects, Module, Op,
    Operand, Tail, Type, Value,
};
use std::sync::Arc;

/// How the names of the watching functions start.
pub const WATCHER: &str = "llrefine.read";

/// What to call an instruction that reads some of its operands, and those operands. All others only pass values on.
pub fn reads(inst: &Inst) -> Option<(&'static str, Vec<&Operand>)> {
    use BinaryOp::*;
    let all = || inst.operands.iter().filter(|operand| !matches!(operand.ty, Type::Metadata | Type::Token));
    let intrinsic = callee(inst).and_then(|name| name.strip_prefix("llvm."));
    let takes_pointer = || inst.operands.iter().any(|operand| matches!(operand.ty.scalar(), Type::Ptr(_)));
    Some(match &inst.op {
        Op::Store(_) | Op::CmpXchg { .. } | Op::AtomicRmw(..) => ("store", all().collect()),
        Op::Load(_) => ("load", all().collect()),
        Op::Br | Op::Switch | Op::IndirectBr => ("branch", all().take(1).collect()),
        Op::Ret => ("return", all().collect()),
        Op::Binary(UDiv | SDiv | URem | SRem, _) => ("division", all().skip(1).collect()),
        _ if intrinsic
            .is_some_and(|name| name.starts_with("lifetime.") || (inst.ty != Type::Void && !takes_pointer())) =>
        {
            return None;
        }
        Op::Call(call) | Op::Invoke(call) | Op::CallBr(call) => ("call", all().chain([&call.callee]).collect()),
        _ => return None,
    })
}

/// Adds a call that is shown `value`, and that `demands` it to be well defined. It touches no memory that the function
/// sees; but it may not return, so no later undefined behaviour can excuse what it was shown.
pub fn watch(builder: &mut Builder, module: &mut Module, value: &Operand, demands: bool) {
    let signature = Arc::new(FunctionType { ret: Type::Void, params: vec![value.ty.clone()], variadic: false });
    let name = format!("{WATCHER}.{}", value.ty);
    if module.function(&name).is_none() {
        let effects = MemoryEffects { inaccessible: Access { read: true, write: true }, ..MemoryEffects::default() };
        let attrs = [Attribute::NoUnwind, Attribute::NoFree, Attribute::NoSync]
            .map(Attr::Flag)
            .into_iter()
            .chain([Attr::Memory(effects)]);
        let kept = matches!(value.ty, Type::Ptr(_)).then(|| Attr::Captures(Captures::default()));
        let (attrs, param_attrs) = (Attrs(attrs.collect()), vec![Attrs(Vec::from_iter(kept))]);
        add_function(
            module,
            Function { attrs, param_attrs, ..Function::declaration(name.as_str().into(), signature.clone()) },
        );
    }
    let call = Call {
        callee: Operand { ty: Type::Ptr(0), value: Value::Global(name.into()) },
        signature,
        tail: Tail::None,
        convention: None,
        flags: Default::default(),
        attrs: Attrs::default(),
        ret_attrs: Attrs::default(),
        arg_attrs: vec![Attrs(Vec::from_iter(demands.then_some(Attr::Flag(Attribute::NoUndef))))],
        bundles: Vec::new(),
    };
    builder.emit(Op::Call(Box::new(call)), &Type::Void, vec![value.clone()]);
}
