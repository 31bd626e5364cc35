//! What a function's attributes promise of one run of its body. They bind that frame, and not the bodies that it calls,
//! except where LangRef says that they cover those too.

use super::Rule;
use super::initializes;
use super::of_values;
use super::rule;
use crate::exec::Exec;
use crate::exec::Res;
use crate::memory;
use crate::memory::ObjectKind;
use crate::value;
use crate::value::{Lane, Val};
use llrefine_ir::{Attr, Attribute, Flags, Function, Intrinsic, Op, StringAttribute};
use llrefine_term::Term;

fn ignores_signed_zeros(function: &Function) -> bool {
    function.attrs.text(StringAttribute::NoSignedZerosFpMath) == Some("true")
}

/// What the flags of the target allow later passes is not modelled, so it may not drop a fence between them.
pub(super) fn keep_arithmetic_fences(x: &mut Exec) {
    let insts = llrefine_ir::edit::insts;
    let rewrites = |flags: Flags| [Flags::REASSOC, Flags::CONTRACT, Flags::ARCP].iter().any(|flag| flags.has(*flag));
    let fences = |function| insts(function).filter(|inst| inst.intrinsic() == Some(Intrinsic::ArithmeticFence)).count();
    let may_rewrite = insts(x.target.function).filter(|inst| rewrites(inst.op.flags())).nth(1).is_some();
    let is_lost = may_rewrite && fences(x.target.function) < fences(x.source.function);
    rule::perhaps_undefined_if(x, x.w.t.bool(is_lost), Rule::ArithmeticFence, &[]);
}

/// The flags of an operation on floats, given `"no-signed-zeros-fp-math"`, which is taken to let any zero have either
/// sign. So the `nsz` that passes put on a phi or a select adds nothing, and the source has `nsz` throughout.
pub(crate) fn flags_in_frame(x: &mut Exec, op: &Op) -> Flags {
    let (flags, is_free) = (op.flags(), x.w.is_source() && x.w.precision.bytes);
    if !ignores_signed_zeros(x.source.function) || !ignores_signed_zeros(x.frame().function) {
        return flags;
    }
    x.w.assume("`\"no-signed-zeros-fp-math\"` lets every zero in the function have either sign");
    match op {
        Op::Phi(_) | Op::Select(_) if !is_free => Flags(flags.0 & !Flags::NSZ.0),
        _ if is_free => Flags(flags.0 | Flags::NSZ.0),
        _ => flags,
    }
}

/// LangRef "nocreateundeforpoison": well-defined arguments give a well-defined result.
pub(crate) fn creates_no_poison(x: &mut Exec, arguments: &[Lane], result: &[Lane]) {
    let given = x.w.t.any(arguments.iter().flat_map(|lane| [lane.poison, lane.varies]));
    for lane in result {
        let ill_defined = value::ill_defined(x.w, *lane);
        let created = x.w.and_not(ill_defined, given);
        x.undefined_if(created, "a `nocreateundeforpoison` function gives poison or undef");
    }
}

pub(crate) fn keep_return_promises(x: &mut Exec, value: Val) -> Res<Val> {
    let function = x.frame().function;
    if function.attrs.has(Attribute::NoReturn) {
        x.undefined_if(Term::TRUE, crate::NORETURN_RETURNS);
    }
    if let Some(at) = function.param_attrs.iter().position(|attrs| attrs.has(Attribute::Returned)) {
        let argument = x.frame().env[at].clone().unwrap_or_default();
        for (argument, result) in
            argument.iter().zip(&value).filter(|_| function.values[at].ty == function.signature.ret)
        {
            let differs = x.w.t.ne(argument.bits, result.bits);
            // Poison may be refined to any other value.
            let differs = x.w.t.or(differs, result.poison);
            let differs = x.w.and_not(differs, argument.poison);
            x.undefined_if(differs, "a function does not return its `returned` argument");
            // The callers may use the argument in its place, so it must reach the same block too.
            let strays = x.w.t.ne(argument.block, result.block);
            let strays = x.w.and_not(strays, argument.poison);
            rule::perhaps_undefined_if(x, strays, Rule::Own(Attr::Flag(Attribute::Returned), Some(at)), &[]);
        }
    }
    if x.frames.len() == 1 {
        initializes::keep_initialisation_promises(x);
        keep_arguments_dereferenceable(x);
    }
    if function.attrs.has(Attribute::NoCreateUndefOrPoison) {
        let arguments = x.frame().env[..function.param_attrs.len()].iter().flatten().flatten().copied();
        creates_no_poison(x, &arguments.collect::<Vec<_>>(), &value);
    }
    if let [pointer] = value[..] {
        keep_pointer_promises(x, pointer);
    }
    of_values::apply_attrs(x, &function.ret_attrs, &function.signature.ret, value)
}

/// LLVM takes a `dereferenceable` argument to last until the return, and so does the source's side of a proof. A target that
/// adds the attribute must keep that promise too.
fn keep_arguments_dereferenceable(x: &mut Exec) {
    for at in 0..x.run.arguments.len() {
        for kind in [Attribute::Dereferenceable, Attribute::DereferenceableOrNull] {
            if super::is_newly_promised(x, at, kind) {
                let (memory, pointer) = (x.state.memory.clone(), x.run.arguments[at][0]);
                let (alive, some) = (memory::alive(x.w, &memory, pointer), x.w.nonzero(pointer.bits));
                let freed = x.w.and_not(some, alive);
                rule::perhaps_undefined_if(x, freed, Rule::Own(Attr::Flag(kind), Some(at)), &[]);
            }
        }
    }
}

/// A `noalias` result is null or new, and a `dereferenceable` one outlives the function's stack.
fn keep_pointer_promises(x: &mut Exec, pointer: Lane) {
    let (attrs, memory, stack) = (&x.frame().function.ret_attrs, x.state.memory.clone(), x.frame().stack.clone());
    if attrs.has(Attribute::NoAlias) {
        let old = memory::for_block(x.w, pointer, |w, object| {
            match object.filter(|id| memory::object(w, *id).kind == ObjectKind::Heap) {
                Some(id) => memory.object(id).map_or(Term::TRUE, |state| state.escaped),
                None => Term::TRUE,
            }
        });
        let null = x.w.t.is_zero(pointer.bits);
        let blank = x.w.t.or(null, pointer.poison);
        // The source's promise excuses the target's wherever it returns some pointer, whatever that can be seen to be.
        let may_be_old = if x.w.is_source() { x.w.t.not(pointer.varies) } else { old };
        let broken = x.w.and_not(may_be_old, blank);
        let callee = (x.frames.len() > 1).then(|| x.frame().function.name.clone());
        rule::perhaps_undefined_if(x, broken, Rule::FreshResult(callee), &[]);
    }
    if attrs.has(Attribute::Dereferenceable) || attrs.has(Attribute::DereferenceableOrNull) {
        let gone = memory::for_block(x.w, pointer, |w, object| w.t.bool(object.is_some_and(|id| stack.contains(&id))));
        x.undefined_if(gone, "a `dereferenceable` pointer is not");
    }
}
