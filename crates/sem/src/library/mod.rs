//! The C and C++ libraries. A function that is not modelled is a call like any other, with the attributes that its name
//! implies; and no counterexample is believed that may rest on a pass knowing more of it.

mod allocator;
mod format;
mod heap;
mod inspect;
mod scan;
mod table;
mod usage;
mod write;

pub(crate) use allocator::{describes_allocator, standard as standard_allocator};
pub use heap::Allocation;
pub(crate) use heap::{allocated_result, was_allocated_before};
pub(crate) use table::Implied;
pub use table::is_library_name;
pub(crate) use usage::Usage;

use crate::attr;
use crate::attr::{Rule, captures};
use crate::call::Site;
use crate::exec::{Exec, Guide, Res};
use crate::pure::Operation;
use crate::value::{Lane, Val, scalar_width};
use crate::world::World;
use llrefine_ir::StringAttribute;
use llrefine_ir::{Attr, Attribute, Attrs, Call, Function, Inst, Value};
use llrefine_term::Term;

pub(crate) fn usage<'x, 'a>(x: &'x Exec<'a, '_>) -> &'x Usage<'a> {
    x.usage.get_or_init(|| Usage::new([x.source, x.target].map(|side| (side.module, side.function))))
}

/// LangRef "nobuiltin": whether a call's name may be taken to say what it does.
fn is_builtin(x: &Exec, call: &Call, callee: &Function) -> bool {
    let disables = |attr: &Attr| match attr {
        Attr::Text(key, _) if key.is(StringAttribute::NoBuiltinNamed) => {
            key.name.strip_prefix("no-builtin-") == Some(&callee.name)
        }
        Attr::Text(key, _) => key.is(StringAttribute::NoBuiltins),
        _ => false,
    };
    let refused = call.attrs.has(Attribute::NoBuiltin) || callee.attrs.has(Attribute::NoBuiltin);
    let is_external = !crate::has_exact_body(callee) && !x.inlined.contains(&callee.name);
    let disabled = [x.source.function, x.target.function, x.frame().function]
        .iter()
        .flat_map(|function| &function.attrs.0)
        .any(disables);
    is_external && (!refused || call.attrs.has(Attribute::Builtin)) && !disabled
}

/// What a call's name implies of it.
pub(crate) fn implied(x: &Exec, inst: &Inst, call: &Call, callee: &Function) -> Option<&'static Implied> {
    // `strtol` keeps its string only in the place that it is given for the end.
    let converts = callee.name.starts_with("strto") && !callee.name.starts_with("strtok");
    let keeps_nothing = converts && inst.operands.get(1).is_some_and(|end| end.value == Value::Zero);
    let implied = Implied::of(&callee.name, &call.signature, keeps_nothing)?;
    (llrefine_ir::Intrinsic::reserves(&callee.name) || is_builtin(x, call, callee)).then_some(implied)
}

pub(crate) fn library_function<'a>(
    x: &mut Exec<'a, '_>,
    guide: &mut dyn Guide<'a>,
    site: Site<'a>,
    args: &[Val],
) -> Res<Option<Val>> {
    let Some(callee) = site.callee.filter(|_| x.w.precision.library) else { return Ok(None) };
    let (name, builtin) = (site.name(), is_builtin(x, site.call, callee));
    if site.has_bundles() || (0..args.len()).any(|at| is_passed_in_memory(&site.argument_attrs(at))) {
        return Ok(None);
    }
    if let Some(mut op) = Operation::for_library(name, &site.call.signature).filter(|_| builtin) {
        if site.call.attrs.has(Attribute::StrictFp) {
            let Some(strict) = op.intrinsic.in_dynamic_mode(name) else { return Ok(None) };
            op.intrinsic = strict;
        }
        if op.may_set_errno {
            x.w.assume("math functions leave `errno` alone");
        }
        return x.apply_pure(op.intrinsic, site.call.flags, &site.inst.ty, &site.inst.operands, args).map(Some);
    }
    if args.iter().all(|arg| arg.len() == 1) && site.call.bundles.is_empty() {
        let args: Vec<Lane> = args.iter().map(|arg| arg[0]).collect();
        if let Some(result) = heap::heap_function(x, guide, site, &args, builtin)? {
            return Ok(Some(result));
        }
        if let Some(result) = byte_function(x, guide, site, &args)? {
            keep_result_promises(x, site);
            return Ok(Some(if site.inst.result.is_some() { Val::from_elem(result, 1) } else { Val::new() }));
        }
    }
    let allocator = site.attrs().any(|attr| matches!(attr, Attr::AllocKind(_)));
    if (allocator || builtin && table::is_library_name(name)) && (x.frames.len() > 1 || usage(x).differs(name)) {
        x.w.approximate_if(Term::TRUE, format!("@{name} is not modelled"));
    }
    Ok(None)
}

/// No function of the library takes an argument in this way, so the callee would not get what the model gives it.
fn is_passed_in_memory(attrs: &Attrs) -> bool {
    use Attribute::{ByRef, ByVal, InAlloca, Preallocated, StructRet};
    [ByRef, ByVal, InAlloca, Preallocated, StructRet].into_iter().any(|kind| attrs.has(kind))
}

fn byte_function<'a>(
    x: &mut Exec<'a, '_>,
    guide: &mut dyn Guide<'a>,
    site: Site<'a>,
    args: &[Lane],
) -> Res<Option<Lane>> {
    if site.implied.is_none() {
        return Ok(None);
    }
    // LLVM marks the pointers `noundef` where a length is not zero, and the sides' terms should stay alike.
    let limited = ["strncpy", "stpncpy", "strncat", "strncmp", "memcmp", "bcmp"];
    let stays = limited.contains(&site.name()) && limited.iter().any(|name| usage(x).target_calls(name));
    let mut args = args.to_vec();
    if stays && x.w.t.as_u64(args[2].bits).is_some_and(|length| length > 0) {
        (0..2).for_each(|at| args[at] = attr::defined(x, args[at], "an access through a poison or undef pointer"));
    }
    let args = &args[..];
    match inspect::inspecting_function(x, site, args)? {
        None => match write::writing_function(x, guide, site, args)? {
            None => format::printing_function(x, guide, site, args),
            result => Ok(result),
        },
        result => Ok(result),
    }
}

/// A pointer that a modelled function returns is based on its first argument.
pub(crate) fn keep_result_promises<'a>(x: &mut Exec<'a, '_>, site: Site<'a>) {
    if matches!(site.inst.ty, llrefine_ir::Type::Ptr(_)) {
        let returned = captures(&site.argument_attrs(0)).ret;
        let denied = !returned.provenance || !returned.address || site.result_attrs().has(Attribute::NoAlias);
        attr::perhaps_undefined_if(x, x.w.t.bool(denied), Rule::LibraryResult(site.name().into()), &[]);
    }
}

/// A count, as the call's result.
fn count_result<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, count: Term) -> Lane {
    let bits = x.w.t.resize(count, scalar_width(&x.module.layout, &site.inst.ty), false);
    x.w.number(bits)
}

/// The pointer, `offset` bytes on.
fn advanced(w: &mut World, pointer: Lane, offset: Term) -> Lane {
    let offset = w.t.resize(offset, w.t.width(pointer.bits), false);
    Lane { bits: w.t.add(pointer.bits, offset), ..pointer }
}

fn smaller(w: &mut World, a: Term, b: Term) -> Term {
    let less = w.t.ult(a, b);
    w.t.ite(less, a, b)
}
