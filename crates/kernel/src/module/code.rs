//! Makes the small functions and variables that stand for a program's start, or for a client.

use llrefine_ir::edit::{Builder, local, rewrite};
use llrefine_ir::{
    Attrs, Block, Call, Flags, Function, FunctionType, Global, Inst, Linkage, MemoryAccess, Name, Op, Operand, Tail,
    Type, UnnamedAddr, Value, ValueId,
};
use std::sync::Arc;

/// An access that promises no alignment.
pub(super) const PLAIN: MemoryAccess = MemoryAccess { align: Some(1), volatile: false, atomic: None };

/// Gives a declaration one block. `body` gets the parameters, and gives the result unless that is void.
pub fn straight_line(mut head: Function, body: impl FnOnce(&mut Builder, Vec<Operand>) -> Option<Operand>) -> Function {
    let parameters = (0..).zip(&head.signature.params).map(|(at, ty)| local(ValueId(at), ty)).collect();
    let (operands, blocks, metadata, span, extra) = Default::default();
    let ret = Inst { result: None, ty: Type::Void, op: Op::Ret, operands, blocks, metadata, span, extra };
    head.blocks = vec![Block { name: "entry".into(), insts: vec![ret] }];
    let mut pending = Some((body, parameters));
    rewrite(&head, |builder, _, ret| {
        let result = pending.take().and_then(|(body, parameters)| body(builder, parameters));
        builder.push(Inst { operands: result.into_iter().collect(), ..ret });
    })
}

/// A call with the type, the convention and the ABI attributes of `like`.
pub(super) fn call_like(like: &Function, callee: Value, arguments: usize) -> Call {
    let mut arg_attrs: Vec<Attrs> = like.param_attrs.iter().map(super::signatures::abi_of).collect();
    arg_attrs.resize(arguments, Attrs::default());
    Call {
        callee: Operand { ty: Type::Ptr(like.address_space), value: callee },
        signature: Arc::<FunctionType>::clone(&like.signature),
        tail: Tail::None,
        convention: like.convention.clone(),
        flags: Flags::default(),
        attrs: Attrs::default(),
        ret_attrs: super::signatures::abi_of(&like.ret_attrs),
        arg_attrs,
        bundles: Vec::new(),
    }
}

/// Calls `callee` as a caller of `like` would.
pub fn emit_call(builder: &mut Builder, like: &Function, callee: Value, arguments: Vec<Operand>) -> Option<Operand> {
    let call = call_like(like, callee, arguments.len());
    let result = builder.emit(Op::Call(Box::new(call)), &like.signature.ret, arguments);
    (result.ty != Type::Void).then_some(result)
}

pub fn emit_load(builder: &mut Builder, ty: &Type, pointer: Operand) -> Operand {
    builder.emit(Op::Load(PLAIN), ty, vec![pointer])
}

pub fn emit_store(builder: &mut Builder, value: Operand, pointer: Operand) {
    builder.emit(Op::Store(PLAIN), &Type::Void, vec![value, pointer]);
}

/// An internal variable, or without an initializer the declaration of an external one.
pub fn new_variable(name: Name, ty: Type, init: Option<Operand>) -> Global {
    Global {
        name,
        linkage: if init.is_some() { Linkage::Internal } else { Linkage::External },
        unnamed_addr: UnnamedAddr::None,
        address_space: 0,
        constant: false,
        thread_local: false,
        externally_initialized: false,
        ty,
        init,
        align: None,
        span: Default::default(),
        extra: Default::default(),
    }
}

pub(super) fn address_of(global: &Global) -> Operand {
    Operand { ty: Type::Ptr(global.address_space), value: Value::Global(global.name.clone()) }
}
