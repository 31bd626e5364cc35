//! What a function's attributes promise of one run of its body. They bind that frame, and not the bodies that it calls,
//! except where LangRef says that they cover those too.

use super::Rule;
use super::abi;
use super::initializes;
use super::metadata;
use super::of_values;
use super::rule;
use crate::call::Site;
use crate::exec::Exec;
use crate::exec::Res;
use crate::memory;
use crate::memory::ObjectKind;
use crate::value;
use crate::value::{Lane, Val};
use llrefine_ir::{Attr, Attribute, Attrs, Class, Flags, Function, Intrinsic, Op, StringAttribute, Tail, Type};
use llrefine_term::Term;

/// Whether an attribute of a function's own is a promise that nothing checks in its body.
fn is_unchecked(attr: &Attr) -> bool {
    use Attribute::{DeadOnUnwind, NoCallback, Speculatable};
    match (attr, attr.class()) {
        (Attr::Text(_, Some(value)), _) if &**value == "false" => false,
        (Attr::Text(key, _), _) if key.is(StringAttribute::NoSignedZerosFpMath) => true,
        (Attr::Flag(Speculatable | NoCallback | DeadOnUnwind) | Attr::Initializes(_), _) => true,
        (_, Class::Opaque) => true,
        (_, Class::Ignored | Class::Modelled | Class::MustMatch | Class::Unlisted) => false,
    }
}

/// Whether an attribute at a call says what the callee does, which nothing checks when its body is followed.
fn describes_callee(attr: &Attr) -> bool {
    use Attribute::*;
    let of_memory =
        matches!(attr.kind(), Some(Memory | Captures | Initializes | ReadOnly | ReadNone | WriteOnly | Writable));
    of_memory || matches!(attr.kind(), Some(NoFree | NoSync | WillReturn | NoRecurse | DeadOnReturn | DeadOnUnwind))
}

/// Each attribute of a function or a call, with the position of its parameter.
fn positioned<'x>(own: &'x Attrs, parameters: &'x [Attrs]) -> impl Iterator<Item = (Option<usize>, &'x Attr)> {
    let lists = parameters.iter().enumerate().map(|(at, attrs)| (Some(at), attrs)).chain([(None, own)]);
    lists.flat_map(|(at, attrs)| attrs.0.iter().map(move |attr| (at, attr)))
}

fn ignores_signed_zeros(function: &Function) -> bool {
    function.attrs.text(StringAttribute::NoSignedZerosFpMath) == Some("true")
}

/// Promises that are not followed exactly hold in the target if the source makes them too.
pub(crate) fn keep_entry_promises(x: &mut Exec) {
    let function = x.frame().function;
    let is_target = x.frames.len() == 1 && !x.w.is_source();
    for (parameter, attr) in positioned(&function.attrs, &function.param_attrs) {
        let is_watched =
            |x: &mut Exec| parameter.is_some_and(|at| is_target && initializes::watch_initialisation(x, at));
        let unchecked = match attr {
            Attr::Initializes(_) if is_watched(x) => false,
            Attr::Flag(Attribute::NoFree) => parameter.is_some() && !function.attrs.has(Attribute::NoFree),
            _ => is_unchecked(attr),
        };
        if unchecked {
            rule::perhaps_undefined_if(x, Term::TRUE, Rule::Own(attr.clone(), parameter), &[]);
        }
    }
    for (kind, node) in &function.extra.metadata {
        if kind.class() == Class::Opaque {
            rule::perhaps_undefined_if(x, Term::TRUE, Rule::Metadata(kind.clone(), metadata::describe(x, node)), &[]);
        }
    }
    if is_target && !x.w.precision.machine_target {
        abi::keep_calling_convention(x);
        keep_arithmetic_fences(x);
    }
}

/// What the flags of the target allow later passes is not modelled, so it may not drop a fence between them.
fn keep_arithmetic_fences(x: &mut Exec) {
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

/// The attributes of a call that are not modelled; or, once its body is to be `followed`, those that are not checked in it.
pub(crate) fn keep_call_site_promises<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, args: &[Val], followed: bool) {
    for (position, attr) in positioned(&site.call.attrs, &site.call.arg_attrs) {
        let is_unchecked =
            if followed { describes_callee(attr) } else { matches!(attr.class(), Class::Opaque | Class::Unlisted) };
        if is_unchecked {
            let given = position.map_or(args, |at| &args[at..=at]).iter().flatten();
            let operands: Vec<Term> = given.map(|lane| value::known_defined(x.w, *lane).bits).collect();
            rule::perhaps_undefined_if(
                x,
                Term::TRUE,
                Rule::AtCall(attr.clone(), site.name().into(), position),
                &operands,
            );
        }
    }
    if !followed || site.call.tail != Tail::Tail {
        return;
    }
    let is_stack = |id: &u32| matches!(memory::object(x.w, *id).kind, ObjectKind::Stack | ObjectKind::ByVal);
    let is_shown = x.w.blocks.of(x.w.role).shown.iter().any(is_stack);
    let pointers = site.inst.operands.iter().zip(args).filter(|(operand, _)| matches!(operand.ty, Type::Ptr(_)));
    let is_given = pointers.into_iter().any(|(_, arg)| memory::objects_of(x.w, arg[0].targets).iter().any(is_stack));
    rule::perhaps_undefined_if(x, x.w.t.bool(is_shown || is_given), Rule::TailCall(site.name().into()), &[]);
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
        }
    }
    if x.frames.len() == 1 {
        initializes::keep_initialisation_promises(x);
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
        // The source's promise excuses the target's, whatever each can be seen to return.
        let broken = if x.w.is_source() { Term::TRUE } else { x.w.and_not(old, blank) };
        rule::perhaps_undefined_if(x, broken, Rule::FreshResult, &[]);
    }
    if attrs.int(Attribute::Dereferenceable).is_some() {
        let gone = memory::for_block(x.w, pointer, |w, object| w.t.bool(object.is_some_and(|id| stack.contains(&id))));
        x.undefined_if(gone, "a `dereferenceable` pointer is not");
    }
}
