//! Calls: what is known of a callee, and following the body of a defined one.

mod behaviour;
mod callers;
mod effects;
mod indirect;
mod intrinsic;
mod opaque;
mod plausible;
mod predicated;
mod promises;
mod site;
mod varargs;

pub(crate) use behaviour::{Behaviour, Effects, Passed};
pub(crate) use callers::keep_frame_promises;
pub(crate) use effects::{call_view, errno_block, take_effect};
pub(crate) use opaque::{come_back, says_more_than_declaration};
pub(crate) use site::Site;
pub(crate) use varargs::va_arg;

use crate::attr;
use crate::attr::Callee;
use crate::attr::Rule;
use crate::exec;
use crate::exec::Guard;
use crate::exec::{Exec, Frame, Guide, Res, Stop};
use crate::library;
use crate::memory;
use crate::memory::ObjectKind;
use crate::memory::Reach;
use crate::value::{Lane, Val};
use llrefine_ir::Intrinsic;
use llrefine_ir::analysis::each_global;
use llrefine_ir::analysis::{Nest, Origin};
use llrefine_ir::{Attr, Attribute, Attrs, Call, Flags, Function, Inst, Module, Name, Type, Value};
use llrefine_ir::{Operand, Symbol};
use llrefine_term::Term;
use std::collections::BTreeSet;
use std::rc::Rc;

/// How deep calls are followed.
const MAX_DEPTH: usize = 8;

/// Whether one function may lead to another: it names it, or an alias, a constant or a function that does.
fn reaches<'a>(module: &'a Module, from: &'a Function, to: &Function) -> bool {
    let (mut seen, mut pending) = (BTreeSet::from([&from.name]), vec![&from.name]);
    while let Some(name) = pending.pop() {
        let named: Vec<&Operand> = match module.symbols.get(name) {
            Some(Symbol::Function(index)) => {
                llrefine_ir::edit::insts(&module.functions[*index]).flat_map(Inst::uses).collect()
            }
            Some(Symbol::Global(index)) => module.globals[*index].init.iter().collect(),
            Some(Symbol::Alias(index)) => vec![&module.aliases[*index].target],
            None => Vec::new(),
        };
        for operand in named {
            each_global(&operand.value, &mut |name| pending.extend(seen.insert(name).then_some(name)));
        }
    }
    seen.contains(&to.name)
}

pub(crate) fn call<'a>(x: &mut Exec<'a, '_>, guide: &mut dyn Guide<'a>, inst: &'a Inst, call: &'a Call) -> Res<Val> {
    let named = if let Value::Global(name) = &call.callee.value { x.module.function(name) } else { None };
    if named.is_none() && !matches!(call.callee.value, Value::Asm(_)) {
        return indirect::indirect_call(x, guide, inst, call);
    }
    call_function(x, guide, inst, call, named)
}

/// A call to `named`, or to what is not known to be a function of the module.
pub(crate) fn call_function<'a>(
    x: &mut Exec<'a, '_>,
    guide: &mut dyn Guide<'a>,
    inst: &'a Inst,
    call: &'a Call,
    named: Option<&'a Function>,
) -> Res<Val> {
    let callee = named.filter(|callee| callee.signature == call.signature).map(|callee| refined(x, call, callee));
    let intrinsic = callee.and_then(|callee| Intrinsic::of(&callee.name));
    let site = Site {
        inst,
        call,
        callee,
        intrinsic,
        implied: callee.and_then(|callee| library::implied(x, inst, call, callee)),
    };
    if intrinsic == Some(Intrinsic::Debug) && inst.ty == Type::Void {
        return Ok(Val::new());
    }
    if named.is_some() && site.callee.is_none() {
        x.w.approximate_if(Term::TRUE, "a function is called with a type other than its own");
    }
    if let Some(callee) = site.callee.filter(|callee| callee.convention != call.convention) {
        // LLVM leaves alone a call to a declaration that does not match, as the definition may be in assembly.
        let was_declared_so =
            x.source.module.function(&callee.name).is_none_or(|old| old.convention == callee.convention);
        if !callee.is_declaration() || !was_declared_so {
            attr::perhaps_undefined_if(x, Term::TRUE, Rule::WrongConvention(callee.name.clone()), &[]);
        }
    }
    attr::keep_passing_alike(x, site);
    if let Some((list, named)) = inst.attachment(llrefine_ir::MetadataKind::Callees).zip(named) {
        let is_listed = attr::constants_in(x, list).iter().any(|it| it.value == Value::Global(named.name.clone()));
        x.undefined_if(x.w.t.bool(!is_listed), "a call to a function that `!callees` does not list");
    }
    let mut args = Vec::new();
    for (at, operand) in inst.operands.iter().enumerate() {
        let value = x.operand(operand)?;
        args.push(attr::apply_attrs(x, &site.argument_attrs(at), &operand.ty, value)?);
    }
    let mut result = match intrinsic::known_function(x, guide, site, &args)? {
        Some(result) => {
            attr::keep_call_site_promises(x, site, &args, Callee::Modelled);
            result
        }
        None => match site.callee.filter(|callee| !site.has_bundles() && follows_into(x, callee)) {
            Some(callee) => {
                let result = inline(x, guide, site, callee, args.clone())?;
                x.fast_math(call.flags, &inst.ty, result)?
            }
            None => {
                attr::keep_call_site_promises(x, site, &args, Callee::Unknown);
                opaque::unknown_call(x, guide, site, &args)?
            }
        },
    };
    if site.has(Attribute::NoReturn) {
        x.undefined_if(Term::TRUE, crate::NORETURN_RETURNS);
    }
    if x.state.guard == Guard::NEVER {
        return Ok(Val::new());
    }
    if let Some(at) =
        (0..args.len()).find(|at| site.argument_attrs(*at).has(Attribute::Returned) && inst.operands[*at].ty == inst.ty)
    {
        result = attr::promised_result(x, &args[at], result);
    }
    if call.attrs.has(Attribute::NoCreateUndefOrPoison) {
        attr::creates_no_poison(x, &args.iter().flatten().copied().collect::<Vec<_>>(), &result);
    }
    let attrs = site.result_attrs();
    for abi in [Attribute::ZeroExt, Attribute::SignExt].into_iter().filter(|abi| attrs.has(*abi)) {
        let is_new = x.source.module.function(site.name()).is_some_and(|old| !old.ret_attrs.has(abi));
        if is_new && !x.w.precision.machine_target && library::usage(x).differs(site.name()) {
            attr::perhaps_undefined_if(x, Term::TRUE, Rule::AtCall(Attr::Flag(abi), site.name().into(), None), &[]);
        }
    }
    let result = attr::apply_attrs(x, &attrs, &inst.ty, result)?;
    attr::apply_metadata(x, inst, result)
}

/// The source may as well call the target's definition of a function, with the attributes that were inferred for it:
/// that it refines the source's is a verdict of its own. Around a cycle, neither termination nor anything about the
/// arguments can be assumed, as no step of the body comes before the promise is broken.
fn refined<'a>(x: &Exec<'a, '_>, call: &Call, callee: &'a Function) -> &'a Function {
    let crate::Side { module, function: caller } = x.target;
    let is_usable = |new: &&Function| {
        let is_new = |flag| new.attrs.has(flag) && !callee.attrs.has(flag);
        let promises_to_end =
            [Attribute::WillReturn, Attribute::MustProgress, Attribute::NoRecurse].into_iter().any(is_new);
        let asks_more = |(old, new): (&Attrs, &Attrs)| {
            new.0.iter().any(|attr| {
                !old.0.contains(attr) && !attr::describes_callee(attr) && attr.kind() != Some(Attribute::Returned)
            })
        };
        let is_circular = promises_to_end || callee.param_attrs.iter().zip(&new.param_attrs).any(asks_more);
        (&new.signature, &new.convention) == (&callee.signature, &callee.convention)
            && crate::has_exact_body(new)
            && !is_made_undefined(call, callee, new)
            && !(is_circular && (reaches(module, new, caller) || reaches(x.source.module, callee, x.source.function)))
    };
    let is_opaque = x.w.is_source() && crate::has_exact_body(callee) && !x.inlined.contains(&callee.name);
    is_opaque.then(|| module.function(&callee.name).filter(is_usable)).flatten().unwrap_or(callee)
}

/// Whether a callee's new attributes and those of this call make undefined behaviour together: one makes poison of a
/// value that the other says is defined. The callee's own verdict knows nothing of that.
pub fn is_made_undefined(call: &Call, old: &Function, new: &Function) -> bool {
    use Attribute::{Align, NoFpClass, NonNull, Range};
    let adds_poison = |more: &Attrs, known: &[&Attrs]| {
        let is_new = |attr: &&Attr| known.iter().all(|known| !known.0.contains(attr));
        more.0.iter().filter(is_new).any(|attr| matches!(attr.kind(), Some(Align | NoFpClass | NonNull | Range)))
    };
    let was_defined = crate::is_defined(&old.ret_attrs) || crate::is_defined(&call.ret_attrs);
    let makes_poison =
        adds_poison(&call.ret_attrs, &[&new.ret_attrs]) || call.flags.has(Flags::NNAN) || call.flags.has(Flags::NINF);
    let mut parameters = call.arg_attrs.iter().zip(old.param_attrs.iter().zip(&new.param_attrs));
    !was_defined && crate::is_defined(&new.ret_attrs) && makes_poison
        || parameters.any(|(passed, (old, new))| {
            crate::is_defined(passed) && !crate::is_defined(new) && adds_poison(new, &[old, passed])
        })
}

/// Whether a body means something else when it is part of its caller.
fn needs_its_frame(x: &Exec, callee: &Function) -> bool {
    let returns_twice = |inst: &Inst| {
        let declared = llrefine_ir::edit::callee(inst).and_then(|name| x.module.function(name)).map(|it| &it.attrs);
        declared.into_iter().chain(inst.call().map(|call| &call.attrs)).any(|attrs| attrs.has(Attribute::ReturnsTwice))
    };
    callee.attrs.has(Attribute::Naked) || llrefine_ir::edit::insts(callee).any(returns_twice)
}

/// LangRef "Linkage Types": any copy of an `_odr` function may be the one that runs. So the target is judged by this module's
/// only if the source calls the function too.
fn is_vouched(x: &mut Exec, callee: &Function) -> bool {
    if x.w.is_source() || crate::has_exact_body(callee) {
        return true;
    }
    let crate::Side { module, function } = x.source;
    let is_called = module.function(&callee.name).is_some_and(|old| reaches(module, function, old));
    if is_called {
        x.w.assume("every copy of an `_odr` function that both sides call behaves as this module's does");
    }
    is_called
}

fn follows_into(x: &mut Exec, callee: &Function) -> bool {
    let fits = x.frames.len() < MAX_DEPTH
        && !callee.signature.variadic
        && x.callers().all(|caller| caller.name != callee.name);
    let has_body = !callee.is_declaration() && !crate::is_interposable(callee.linkage);
    let follows =
        fits && x.inlined.contains(&callee.name) && has_body && !needs_its_frame(x, callee) && is_vouched(x, callee);
    if !follows && crate::has_exact_body(callee) {
        x.run.opaque_callees.insert(callee.name.clone());
        x.w.approximate_if(Term::TRUE, format!("the body of @{} was not followed", callee.name));
    }
    follows
}

fn inline<'a>(
    x: &mut Exec<'a, '_>,
    guide: &mut dyn Guide<'a>,
    site: Site<'a>,
    callee: &'a Function,
    mut args: Vec<Val>,
) -> Res<Val> {
    let span = x.span;
    attr::keep_call_site_promises(x, site, &args, Callee::Followed);
    let mut passed: Vec<Origin> = site.inst.operands.iter().map(|operand| attr::local_origin(x, operand)).collect();
    let mut copies = Vec::new();
    for (at, arg) in args.iter_mut().enumerate() {
        let attrs = site.argument_attrs(at);
        if let Some(ty) = attrs.ty(Attribute::ByVal) {
            arg[0] = copy_by_value(x, site, at, arg[0], ty, &attrs)?;
            passed[at] = Origin { stack: true, ..Origin::default() };
            copies.extend(memory::objects_of(x.w, arg[0].targets));
        }
    }
    x.frames.push(Frame::new(callee, Rc::new(Nest::new(callee)), passed));
    (x.frame_mut().call, x.frame_mut().copies) = (Some(site.inst), copies);
    attr::begin_exclusive_access(x, site, callee);
    x.frame_mut().first_allocation = memory::side(x.w).allocations.len();
    attr::keep_entry_promises(x, &args);
    x.run_body(guide, args)?;
    let Some(frame) = x.frames.pop() else { return Err(Stop::GaveUp("a frame was lost".into())) };
    x.span = span;
    let mut ends = [frame.unwinds, frame.returns].map(|edges| exec::merge_edges(x.w, edges));
    for edge in ends.iter_mut().flatten() {
        x.set_state(edge.state.clone());
        frame.stack.iter().chain(&frame.copies).for_each(|id| retire(x, *id));
        edge.state = x.state.clone();
    }
    let [unwound, returned] = ends;
    if let Some(mut edge) = unwound {
        x.set_state(edge.state);
        x.undefined_if(x.w.t.bool(site.has(Attribute::NoUnwind)), "a `nounwind` call unwinds");
        x.unwind(guide, site.inst, Term::TRUE, edge.values.remove(0))?;
    }
    let Some(mut edge) = returned else {
        x.set_guard(Guard::NEVER);
        return Ok(Val::new());
    };
    x.set_state(edge.state);
    Ok(edge.values.remove(0))
}

/// A stack object's function has ended. Unless unknown code may have a pointer to it, it is forgotten.
fn retire(x: &mut Exec, id: crate::memory::ObjectId) {
    if x.state.memory.object(id).is_some_and(|state| state.escaped != Term::FALSE) {
        memory::set_lifetime(x, id, Term::TRUE, false);
    } else {
        x.state.memory.set_object(id, None);
    }
}

/// LangRef "byval": the callee gets a copy of its own.
fn copy_by_value<'a>(
    x: &mut Exec<'a, '_>,
    site: Site<'a>,
    at: usize,
    pointer: Lane,
    ty: &Type,
    attrs: &Attrs,
) -> Res<Lane> {
    let layout = &x.module.layout;
    let (length, align) =
        (x.w.t.int(x.w.address_bits, layout.alloc_size(ty)), attrs.int(Attribute::Align).unwrap_or(1));
    memory::check_access(
        x,
        Reach { inst: site.inst, operand: &site.inst.operands[at], pointer, length, align },
        false,
        Term::TRUE,
    );
    let id = memory::new_object(x.w, &Name::from("byval copy"), ObjectKind::ByVal, length, align);
    memory::keep_from_null(x.w, id);
    memory::set_lifetime(x, id, Term::TRUE, true);
    let copy = memory::pointer_to(x.w, id);
    memory::copy_memory(x, copy, pointer, length)?;
    Ok(copy)
}
