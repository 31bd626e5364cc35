//! The attributes that nothing else in the semantics checks, in each place where they can stand.
//!
//! Each becomes an unknown that both sides share, so it holds in the target only where the source makes the same promise.

use super::rule::{perhaps_undefined_during_call, perhaps_undefined_if, plain_bits};
use super::{Rule, abi, frame, initializes, metadata, provenance};
use crate::call::Site;
use crate::exec::Exec;
use crate::library;
use crate::memory::{self, ObjectKind};
use crate::value::Val;
use llrefine_ir::analysis::Origin;
use llrefine_ir::{Attr, Attribute, Attrs, Class, Function, Intrinsic, Linkage, StringAttribute, Tail, Type};
use llrefine_term::Term;

/// How the semantics treats the function that a call reaches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Callee {
    /// Its behaviour is an input, which the call's attributes restrict.
    Unknown,
    /// It is an intrinsic or a library function whose meaning is spelled out.
    Modelled,
    /// Its body is followed.
    Followed,
}

/// Each attribute of a function or a call, with the position of its parameter.
pub(crate) fn positioned<'x>(
    own: &'x Attrs,
    parameters: &'x [Attrs],
) -> impl Iterator<Item = (Option<usize>, &'x Attr)> {
    let lists = parameters.iter().enumerate().map(|(at, attrs)| (Some(at), attrs)).chain([(None, own)]);
    lists.flat_map(|(at, attrs)| attrs.0.iter().map(move |attr| (at, attr)))
}

/// Whether an attribute of a function's own is a promise that nothing checks in its body.
fn is_unchecked_in_a_body(function: &Function, attr: &Attr, parameter: Option<usize>) -> bool {
    use Attribute::{AllocAlign, AllocKind, AllocSize, DeadOnUnwind, Initializes, NoCallback, NoFree, Speculatable};
    match (attr, attr.kind()) {
        (Attr::Text(_, Some(value)), _) if &**value == "false" => false,
        (Attr::Text(key, _), _) if key.is(StringAttribute::NoSignedZerosFpMath) => true,
        (_, Some(Speculatable | NoCallback | DeadOnUnwind | Initializes | AllocAlign | AllocKind | AllocSize)) => true,
        (_, Some(NoFree)) => parameter.is_some() && !function.attrs.has(NoFree),
        _ => attr.class() == Class::Opaque,
    }
}

/// Whether it is a promise about a parameter that is checked only in the outermost function, and this callee may break it.
fn is_unchecked_in_a_callee(x: &Exec, attr: &Attr, parameter: usize) -> bool {
    let (function, origins) = (x.frame().function, provenance::origins_in(x, x.frames.len() - 1));
    let returns_pointers = crate::lane_types(&function.signature.ret).iter().any(|ty| matches!(ty, Type::Ptr(_)));
    match attr.kind() {
        Some(Attribute::Captures) => origins.leaked & Origin::bit(parameter) != 0 || returns_pointers,
        kind => matches!(kind, Some(Attribute::DeadOnReturn | Attribute::Writable)),
    }
}

/// A function starts to run, on these arguments.
pub(crate) fn keep_entry_promises(x: &mut Exec, arguments: &[Val]) {
    let (function, is_outermost) = (x.frame().function, x.frames.len() == 1);
    for (parameter, attr) in positioned(&function.attrs, &function.param_attrs) {
        match parameter {
            Some(at) if is_outermost && attr.kind() == Some(Attribute::Initializes) => {
                initializes::watch_initialisation(x, at)
            }
            _ if is_outermost && is_unchecked_in_a_body(function, attr, parameter) => {
                perhaps_undefined_if(x, Term::TRUE, Rule::Own(attr.clone(), parameter), &[]);
            }
            _ if is_outermost => {}
            _ if is_unchecked_in_a_body(function, attr, parameter)
                || parameter.is_some_and(|at| is_unchecked_in_a_callee(x, attr, at)) =>
            {
                perhaps_undefined_during_call(
                    x,
                    Rule::OfCallee(attr.clone(), function.name.clone(), parameter),
                    arguments,
                );
            }
            _ => {}
        }
    }
    for (kind, node) in function.extra.metadata.iter().filter(|(kind, _)| kind.class() == Class::Opaque) {
        perhaps_undefined_if(x, Term::TRUE, Rule::Metadata(kind.clone(), metadata::describe(x, node)), &[]);
    }
    if is_outermost && !x.w.is_source() && !x.w.precision.machine_target {
        keep_written_back_promises(x);
        abi::keep_calling_convention(x);
        frame::keep_arithmetic_fences(x);
    }
}

/// LangRef "writable": the bytes are stored back on entry. No access records that store, so the target may not add an
/// attribute that it could break.
fn keep_written_back_promises(x: &mut Exec) {
    let parameters = &x.target.function.param_attrs;
    let any_is_writable = parameters.iter().any(|attrs| attrs.has(Attribute::Writable));
    for (at, attrs) in parameters.iter().enumerate() {
        // The store through one parameter can break the `noalias` of any.
        let at_stake =
            [(Attribute::NoAlias, any_is_writable), (Attribute::DeadOnReturn, attrs.has(Attribute::Writable))];
        for (kind, may_be_broken) in at_stake {
            if may_be_broken && super::is_newly_promised(x, at, kind) {
                perhaps_undefined_if(x, Term::TRUE, Rule::Own(Attr::Flag(kind), Some(at)), &[]);
            }
        }
    }
}

/// Whether an attribute at a call says what the callee does.
pub(crate) fn describes_callee(attr: &Attr) -> bool {
    use Attribute::*;
    let of_memory =
        matches!(attr.kind(), Some(Memory | Captures | Initializes | ReadOnly | ReadNone | WriteOnly | Writable));
    let of_result = matches!(attr.kind(), Some(AllocAlign | AllocKind | AllocSize | NoCreateUndefOrPoison));
    let of_progress = matches!(attr.kind(), Some(WillReturn | MustProgress | NoRecurse));
    of_memory || of_result || of_progress || matches!(attr.kind(), Some(NoFree | NoSync | DeadOnReturn | DeadOnUnwind))
}

/// Whether the model of an intrinsic or a library function leaves an attribute of its call unread.
fn is_unchecked_by_a_model(x: &Exec, site: Site, attr: &Attr, position: Option<usize>) -> bool {
    use Attribute::{AllocAlign, AllocKind, AllocSize, Initializes, Memory, NoAlias, NoSync, Writable};
    let is_an_allocator = site.implied.is_some_and(|implied| implied.result.has(Attribute::NoAlias))
        || library::standard_allocator(site).is_some();
    match attr.kind() {
        Some(Initializes | Writable | AllocAlign | AllocKind | AllocSize) => true,
        Some(Memory) => is_an_allocator,
        // Another thread can break it, by writing what the call only reads.
        Some(NoAlias) => position.is_some_and(|at| !is_declared_noalias(site, at)),
        Some(NoSync) => memory::Manner::of(x.module, site.inst).volatile,
        _ => false,
    }
}

/// Whether LLVM gives a parameter `noalias` by the callee's name, so that a call which repeats it promises no more.
fn is_declared_noalias(site: Site, at: usize) -> bool {
    let implied = site.implied.and_then(|implied| implied.params.get(at));
    matches!(site.intrinsic, Some(Intrinsic::MemCpy | Intrinsic::AtomicMemCpy))
        || implied.is_some_and(|attrs| attrs.has(Attribute::NoAlias))
}

/// The attributes of a call that are not checked for this kind of callee.
pub(crate) fn keep_call_site_promises<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, args: &[Val], callee: Callee) {
    for (position, attr) in positioned(&site.call.attrs, &site.call.arg_attrs) {
        let is_unchecked = match callee {
            _ if matches!(attr.class(), Class::Opaque | Class::Unlisted) => true,
            Callee::Unknown => attr.kind() == Some(Attribute::AllocKind),
            Callee::Modelled => is_unchecked_by_a_model(x, site, attr, position),
            Callee::Followed => describes_callee(attr),
        };
        if is_unchecked {
            // How much `writable` promises depends on `dereferenceable`.
            let bytes = position.and_then(|at| site.argument_attrs(at).int(Attribute::Dereferenceable));
            let promise = match (attr.kind(), bytes) {
                (Some(Attribute::Writable), Some(bytes)) => Attr::Int(Attribute::Writable, bytes),
                _ => attr.clone(),
            };
            let (rule, operands) = (Rule::AtCall(promise, site.name().into(), position), plain_bits(x.w, args));
            match callee {
                Callee::Followed => perhaps_undefined_during_call(x, rule, args),
                _ => perhaps_undefined_if(x, Term::TRUE, rule, &operands),
            }
        }
    }
    if !x.w.is_source() && site.intrinsic.is_none() && callee != Callee::Followed {
        keep_new_promises_of_library(x, site, callee);
    }
    match callee {
        Callee::Unknown => keep_unknown_callees_promises(x, site),
        Callee::Modelled => {
            keep_convention(x, site);
            // No model makes the store that `writable` stands for, which any promise of the target may rule out.
            let stores = !x.w.is_source() && site.call.arg_attrs.iter().any(|attrs| attrs.has(Attribute::Writable));
            let rule = Rule::AtCall(Attr::Flag(Attribute::Writable), site.name().into(), None);
            perhaps_undefined_if(x, x.w.t.bool(stores), rule, &[]);
        }
        Callee::Followed => keep_followed_calls_promises(x, site, args),
    }
}

/// What the target alone declares of a library function, where the name does not imply it and the model does not read it.
fn keep_new_promises_of_library<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, callee: Callee) {
    use Attribute::{DeadOnReturn, ReadNone, ReadOnly, Speculatable, WriteOnly};
    let recipe = library::standard_allocator(site);
    let Some(declared) = site.callee.filter(|_| site.implied.is_some() || recipe.is_some()) else { return };
    let old = x.source.module.function(&declared.name).map(|old| (&old.attrs, &old.param_attrs));
    let known = old.into_iter().chain(site.implied.map(|implied| (&implied.attrs, &implied.params)));
    let known: Vec<_> = known.flat_map(|(attrs, parameters)| positioned(attrs, parameters)).collect();
    for (position, attr) in positioned(&declared.attrs, &declared.param_attrs).filter(|it| !known.contains(it)) {
        let is_unchecked = match &recipe {
            Some(recipe) if library::describes_allocator(attr) => !recipe.agrees_with(attr, position),
            _ if callee != Callee::Modelled => false,
            _ => {
                matches!(attr.kind(), Some(DeadOnReturn | ReadNone | ReadOnly | Speculatable | WriteOnly))
                    || is_unchecked_by_a_model(x, site, attr, position)
            }
        };
        perhaps_undefined_if(
            x,
            x.w.t.bool(is_unchecked),
            Rule::AtCall(attr.clone(), site.name().into(), position),
            &[],
        );
    }
}

/// A model has no event that shows how the callee is called, or that it is there at all.
fn keep_convention<'a>(x: &mut Exec<'a, '_>, site: Site<'a>) {
    let declared = x.source.module.function(site.name()).or(site.callee);
    let is_called_otherwise = |callee: &Function| {
        callee.convention != site.call.convention || site.intrinsic.is_none() && callee.signature != site.call.signature
    };
    let differs = declared.is_some_and(is_called_otherwise);
    perhaps_undefined_if(x, x.w.t.bool(differs), Rule::WrongConvention(site.name().into()), &[]);
    let may_be_null = site.callee.is_some_and(|callee| callee.linkage == Linkage::ExternWeak);
    perhaps_undefined_if(x, x.w.t.bool(may_be_null), Rule::Linked(site.name().into()), &[]);
}

/// What is promised of an unknown callee beyond its behaviour's flags. That matters only where the sides differ in it.
fn keep_unknown_callees_promises<'a>(x: &mut Exec<'a, '_>, site: Site<'a>) {
    let declared = site.callee.iter().flat_map(|callee| positioned(&callee.attrs, &callee.param_attrs));
    let mut unchecked: Vec<(Attr, Option<usize>)> = Vec::new();
    for (position, attr) in declared {
        // LangRef "Parameter Attributes": a copy is made only if the call says so too.
        let is_copied_by_the_call = |at: usize| site.call.arg_attrs.get(at).is_some_and(|it| it.has(Attribute::ByVal));
        match attr.kind() {
            Some(Attribute::AllocKind) if site.implied.is_none() => unchecked.push((attr.clone(), None)),
            Some(Attribute::ByVal) if !position.is_some_and(is_copied_by_the_call) => {
                unchecked.push((attr.clone(), position))
            }
            _ => {}
        }
    }
    for at in (0..site.inst.operands.len()).filter(|at| matches!(site.inst.operands[*at].ty, Type::Ptr(_))) {
        let attrs = site.argument_attrs(at);
        let bytes = attrs.int(Attribute::Dereferenceable).filter(|_| attrs.has(Attribute::Writable));
        unchecked.extend(bytes.map(|bytes| (Attr::Int(Attribute::Writable, bytes), Some(at))));
    }
    let extensions = [Attribute::ZeroExt, Attribute::SignExt].into_iter().filter(|kind| site.call.ret_attrs.has(*kind));
    unchecked.extend(extensions.filter(|_| site.callee.is_none()).map(|kind| (Attr::Flag(kind), None)));
    if !unchecked.is_empty() && (x.frames.len() > 1 || crate::library::usage(x).may_promise_otherwise(site.name())) {
        for (attr, position) in unchecked {
            perhaps_undefined_if(x, Term::TRUE, Rule::AtCall(attr, site.name().into(), position), &[]);
        }
    }
}

/// `noalias` and `tail`, on a call whose body is followed.
fn keep_followed_calls_promises<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, args: &[Val]) {
    let exclusive = (0..args.len()).filter(|at| site.argument_attrs(*at).has(Attribute::NoAlias)).map(Some);
    for position in exclusive.chain(site.call.ret_attrs.has(Attribute::NoAlias).then_some(None)) {
        perhaps_undefined_during_call(
            x,
            Rule::AtCall(Attr::Flag(Attribute::NoAlias), site.name().into(), position),
            args,
        );
    }
    if site.call.tail == Tail::Tail {
        let is_stack = |id: &u32| matches!(memory::object(x.w, *id).kind, ObjectKind::Stack | ObjectKind::ByVal);
        let is_shown = x.w.blocks.of(x.w.role).shown.iter().any(is_stack);
        let is_given = args.iter().flatten().any(|lane| memory::objects_of(x.w, lane.targets).iter().any(is_stack));
        if is_shown || is_given {
            perhaps_undefined_during_call(x, Rule::TailCall(site.name().into()), args);
        }
    }
}
