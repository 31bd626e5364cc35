//! Checks what LangRef asks of the arguments of each intrinsic.

use super::alias::check_scope_list;
use super::typing::shape;
use super::{Check, ensure};
use crate::parse::intrinsic::{base_name, is_immediate, overloads, pattern};
use crate::{Attribute, Bundle, Call, Function, Inst, Listed, Metadata, Module, Op, Operand, Type, Value};

const ROUNDING_MODES: [&str; 6] = ["dynamic", "tonearest", "downward", "upward", "towardzero", "tonearestaway"];
const EXCEPTION_MODES: [&str; 3] = ["ignore", "maytrap", "strict"];
/// The starts of the names of intrinsics that may unwind.
const MAY_BE_INVOKED: [&str; 7] =
    ["donothing", "seh.", "coro.", "experimental.patchpoint", "experimental.gc.statepoint", "wasm.", "objc."];

pub(super) fn check(module: &Module, caller: &Function, callee: &Function, call: &Call, inst: &Inst) -> Check {
    let (name, signature, arguments) = (&callee.name, &call.signature, &inst.operands);
    let base = base_name(name).unwrap_or_default();
    ensure!(callee.signature == *signature, "this call does not match the declaration of `@{name}`");
    let may_be_invoked = MAY_BE_INVOKED.iter().any(|start| base.starts_with(start));
    ensure!(!matches!(inst.op, Op::Invoke(_)) || may_be_invoked, "`@{name}` can only be used by `call`");
    let pattern = pattern(base);
    if let Some(pattern) = pattern {
        ensure!(!matches!(inst.op, Op::CallBr(_)), "`@{name}` can only be used by `call`");
        ensure!(overloads(pattern, signature).is_some(), "`@llvm.{base}` cannot have type `{signature}`");
    }
    for (index, argument) in arguments.iter().enumerate() {
        let must_be_constant = match (pattern, base, index) {
            (Some(pattern), ..) => is_immediate(pattern.as_bytes()[index + 1]),
            (_, "ubsantrap" | "returnaddress" | "invariant.start", 0) | (_, "expect.with.probability", 2) => true,
            _ => callee.param_attrs.get(index).is_some_and(|attrs| attrs.has(Attribute::ImmArg)),
        };
        let is_constant = !matches!(argument.value, Value::Local(_) | Value::Undef | Value::Poison | Value::Expr(_));
        ensure!(is_constant || !must_be_constant, "argument {} of `@{name}` must be a constant", index + 1);
    }
    if base == "assume" {
        let is_true = arguments[0].value == Value::Bits(1);
        ensure!(is_true || call.bundles.is_empty(), "`@llvm.assume` with bundles must have the condition `true`");
        return call.bundles.iter().try_for_each(check_assumption);
    }
    match requirement(module, caller, base, &inst.ty, arguments) {
        Some((false, what)) => Err(format!("`@llvm.{base}` needs {what}")),
        _ => Ok(()),
    }
}

/// Whether the arguments are as the intrinsic needs them, and what it needs.
fn requirement(
    module: &Module,
    caller: &Function,
    base: &str,
    result: &Type,
    arguments: &[Operand],
) -> Option<(bool, &'static str)> {
    let constant = |index: usize| if let Value::Bits(bits) = arguments.get(index)?.value { Some(bits) } else { None };
    let width = |ty: &Type| if let Type::Int(bits) = ty.scalar() { u64::from(*bits) } else { 0 };
    let keeps_lanes = || arguments.first().is_some_and(|first| shape(&first.ty) == shape(result));
    Some(match base {
        "bswap" => (width(result) % 16 == 0, "an even number of bytes"),
        "smul.fix" | "smul.fix.sat" | "sdiv.fix" | "sdiv.fix.sat" => {
            (constant(2)? < width(result), "a scale below its width")
        }
        "umul.fix" | "umul.fix.sat" | "udiv.fix" | "udiv.fix.sat" => {
            (constant(2)? <= width(result), "a scale of at most its width")
        }
        "is.fpclass" => (constant(1)? <= 0x3ff, "a mask of ten bits"),
        "prefetch" => (constant(1)? < 2 && constant(2)? < 4 && constant(3)? < 2, "arguments of 0-1, 0-3 and 0-1"),
        "scmp" | "ucmp" => (width(result) >= 2 && keeps_lanes(), "a result of two bits or more for each lane"),
        "lround" | "llround" | "lrint" | "llrint" | "fptosi.sat" | "fptoui.sat" | "masked.gather" => {
            (keeps_lanes(), "as many lanes in its result as in its operand")
        }
        "masked.scatter" => (shape(&arguments[0].ty) == shape(&arguments[1].ty), "a pointer for each lane"),
        "ptrmask" => {
            let Type::Ptr(space) = result.scalar() else { return None };
            let mask = result.with_scalar(Type::Int(module.layout.index_bits(*space)));
            (arguments[1].ty == mask, "a mask as wide as the pointer's index")
        }
        "vector.extract" => (is_part(result, &arguments[0].ty, constant(1)?), "an aligned part of the vector"),
        "vector.insert" => (is_part(&arguments[1].ty, result, constant(2)?), "an aligned part of the vector"),
        "stepvector" => (width(result) >= 8, "lanes of eight bits or more"),
        "get.active.lane.mask" => (width(result) == 1, "a result of `i1` lanes"),
        "va_start" => (caller.signature.variadic, "a variadic function"),
        "threadlocal.address" => {
            let is_shared = |name| module.global(name).is_some_and(|global| !global.thread_local);
            (matches!(&arguments[0].value, Value::Global(name) if !is_shared(name)), "a thread-local variable")
        }
        "experimental.noalias.scope.decl" => {
            let Value::Metadata(list) = &arguments.first()?.value else { return None };
            let list = module.node(list);
            let is_single = matches!(list, Metadata::Tuple { items, .. } if items.len() == 1);
            (is_single && check_scope_list(module, list), "a list of one scope")
        }
        _ if base.starts_with("experimental.constrained.") => {
            (arguments.iter().all(names_no_wrong_mode), "a known rounding mode and exception behaviour")
        }
        _ => return None,
    })
}

fn is_part(part: &Type, whole: &Type, index: u64) -> bool {
    let (Some((lanes, scalable)), Some((all_lanes, all_scalable))) = (shape(part), shape(whole)) else { return false };
    let fits = scalable != all_scalable || index.saturating_add(lanes.into()) <= all_lanes.into();
    part.scalar() == whole.scalar() && index.is_multiple_of(u64::from(lanes)) && fits
}

fn names_no_wrong_mode(argument: &Operand) -> bool {
    let Value::Metadata(metadata) = &argument.value else { return true };
    let Metadata::String(text) = &**metadata else { return true };
    match String::from_utf8_lossy(text).split_once('.') {
        Some(("round", mode)) => ROUNDING_MODES.contains(&mode),
        Some(("fpexcept", mode)) => EXCEPTION_MODES.contains(&mode),
        other => other.is_none(),
    }
}

/// LangRef "Assume Operand Bundles": the tag is an attribute, and the operands are its subject and its argument.
fn check_assumption(Bundle { tag, operands }: &Bundle) -> Check {
    use Type::{Int, Ptr};
    let types: Vec<_> = operands.iter().map(|operand| &operand.ty).collect();
    let valid = match (&*tag.name, &types[..]) {
        ("ignore", _) | ("separate_storage", [Ptr(_), Ptr(_)]) => true,
        ("align", [Ptr(_), Int(_)] | [Ptr(_), Int(_), Int(_)]) => true,
        ("dereferenceable" | "dereferenceable_or_null", [Ptr(_), Int(_)]) => true,
        ("separate_storage" | "align" | "dereferenceable" | "dereferenceable_or_null", _) => false,
        (name, _) => match Attribute::spelled(name) {
            Some(attribute) if attribute.row().places.contains(crate::table::Places::PARAMETER) => types.len() == 1,
            Some(_) => types.is_empty(),
            None => return Err(format!("`{tag}` is not an attribute, so it cannot be assumed")),
        },
    };
    ensure!(valid, "an assumption of `{tag}` cannot have these operands");
    Ok(())
}
