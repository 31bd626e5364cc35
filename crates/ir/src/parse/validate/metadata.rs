//! Checks that the metadata that has a meaning of its own has the right form. Debug information is not checked.

use super::alias::{check_access_tag, check_scope_list};
use super::typing::holds_floats;
use super::{Check, ensure};
use crate::{CastOp, FloatKind, Inst, Metadata, Module, Op, Operand, SymbolExtra, Type, Value};
use num_bigint::BigUint;
use rustc_hash::FxHashSet;

/// The items of a tuple, written in place or referred to.
pub(super) fn items<'a>(module: &'a Module, node: &'a Metadata) -> Option<&'a [Metadata]> {
    if let Metadata::Tuple { items, .. } = module.node(node) { Some(items) } else { None }
}

pub(super) fn integer(item: &Metadata) -> Option<u64> {
    if let Metadata::Value(Operand { ty: Type::Int(_), value: Value::Bits(bits) }) = item { Some(*bits) } else { None }
}

fn text(item: &Metadata) -> Option<&[u8]> {
    if let Metadata::String(text) = item { Some(text) } else { None }
}

pub(super) fn check_attachment(module: &Module, inst: &Inst, kind: &str, node: &Metadata) -> Check {
    let parts = items(module, node).unwrap_or_default();
    let bytes =
        |item: &Metadata| integer(item).filter(|_| matches!(item, Metadata::Value(it) if it.ty == Type::Int(64)));
    let (is_load, is_call) = (matches!(inst.op, Op::Load(_)), inst.call().is_some());
    let is_access = is_load || matches!(inst.op, Op::Store(_) | Op::CmpXchg { .. } | Op::AtomicRmw(..));
    let is_int_to_ptr = matches!(inst.op, Op::Cast(CastOp::IntToPtr, _));
    let gives_pointer = matches!(inst.ty, Type::Ptr(_));
    let valid = match kind {
        "range" => (is_load || is_call) && are_ranges(parts, inst.ty.scalar()),
        "noalias.addrspace" => (is_access || is_call) && are_ranges(parts, &Type::Int(32)),
        "nonnull" => gives_pointer && is_load && parts.is_empty(),
        "align" => {
            let is_alignment = |align: u64| align.is_power_of_two() && align <= 1 << 32;
            gives_pointer && is_load && matches!(parts, [item] if bytes(item).is_some_and(is_alignment))
        }
        "dereferenceable" | "dereferenceable_or_null" => {
            gives_pointer && (is_load || is_int_to_ptr) && matches!(parts, [item] if bytes(item).is_some())
        }
        "nofree" => is_int_to_ptr && parts.is_empty(),
        "invariant.group" => is_load || matches!(inst.op, Op::Store(_)),
        "captures" => {
            let is_part =
                |part: &[u8]| matches!(part, b"address" | b"address_is_null" | b"provenance" | b"read_provenance");
            let stores_pointer = matches!(inst.op, Op::Store(_)) && matches!(inst.operands[0].ty, Type::Ptr(_));
            stores_pointer && !parts.is_empty() && parts.iter().all(|part| text(part).is_some_and(is_part))
        }
        "fpmath" => holds_floats(&inst.ty) && matches!(parts, [accuracy] if is_accuracy(accuracy)),
        "tbaa" => (is_access || is_call || inst.op == Op::VaArg) && check_access_tag(module, parts),
        "alias.scope" | "noalias" => check_scope_list(module, node),
        "llvm.access.group" => parts.iter().all(|group| items(module, group).is_some_and(<[_]>::is_empty)),
        "mmra" => is_access || is_call || matches!(inst.op, Op::Fence(_)),
        "callsite" | "memprof" | "callee_type" => is_call,
        "annotation" => !parts.is_empty() && parts.iter().all(|it| text(it).is_some() || items(module, it).is_some()),
        "prof" => is_profile(inst, parts),
        _ => true,
    };
    ensure!(valid, "this `!{kind}` is ill-formed, or does not suit its instruction");
    Ok(())
}

/// LangRef "'range' Metadata": intervals in signed order of their starts, which neither overlap nor touch.
fn are_ranges(items: &[Metadata], ty: &Type) -> bool {
    let Type::Int(width) = ty else { return false };
    let modulus = BigUint::from(1u8) << *width;
    // Adding half the modulus turns signed order into unsigned.
    let bound = |item: &Metadata| match item {
        Metadata::Value(Operand { ty: own, value: Value::Bits(bits) }) if own == ty => Some(BigUint::from(*bits)),
        Metadata::Value(Operand { ty: own, value: Value::WideBits(bits) }) if own == ty => Some((**bits).clone()),
        _ => None,
    };
    let bounds = items.iter().map(|item| Some((bound(item)? + (&modulus >> 1)) % &modulus));
    let Some(mut bounds) = bounds.collect::<Option<Vec<_>>>() else { return false };
    // Only the last interval may wrap, and then it must end before the first starts.
    if let [first, .., last_start, last_end] = &mut bounds[..]
        && last_end < first
        && last_start > first
    {
        *last_end += &modulus;
    }
    match &bounds[..] {
        [start, end] => start != end,
        all => !all.is_empty() && all.len() % 2 == 0 && all.is_sorted_by(|a, b| a < b),
    }
}

fn is_accuracy(item: &Metadata) -> bool {
    let Metadata::Value(Operand { ty: Type::Float(FloatKind::Float), value: Value::Bits(bits) }) = item else {
        return false;
    };
    let ulps = f32::from_bits(*bits as u32);
    ulps.is_finite() && ulps > 0.0
}

/// LLVM's "Branch Weight Metadata": one weight for each way that the instruction can go.
fn is_profile(inst: &Inst, parts: &[Metadata]) -> bool {
    let Some((b"branch_weights", rest)) = parts.split_first().and_then(|(name, rest)| Some((text(name)?, rest))) else {
        return parts.first().and_then(text).is_some();
    };
    let weights = if rest.first().and_then(text) == Some(b"expected") { &rest[1..] } else { rest };
    let has_one_each = match inst.op {
        Op::Br | Op::Switch | Op::IndirectBr | Op::CallBr(_) => weights.len() == inst.blocks.len(),
        Op::Invoke(_) => matches!(weights.len(), 1 | 2),
        Op::Select(_) => weights.len() == 2,
        // LLVM drops the weights of a call that has too many.
        Op::Call(_) => !weights.is_empty(),
        _ => false,
    };
    has_one_each && weights.iter().all(|weight| integer(weight).is_some())
}

pub(super) fn check_symbol_attachments(module: &Module, extra: &SymbolExtra, is_declaration: bool) -> Check {
    for (kind, node) in &extra.metadata {
        let parts = items(module, node).unwrap_or_default();
        let valid = match (&*kind.name, parts) {
            ("prof", [name, count, ..]) => {
                !is_declaration
                    && (text(name) == Some(b"unknown") || (text(name).is_some() && integer(count).is_some()))
            }
            ("associated", [Metadata::Value(other)]) => matches!(other.ty, Type::Ptr(_)),
            ("absolute_symbol", [Metadata::Value(start), _, ..]) => {
                start.ty == Type::Int(module.layout.pointer_bits(0))
            }
            ("prof" | "absolute_symbol", _) => false,
            _ => true,
        };
        ensure!(valid, "this `!{kind}` is ill-formed, or does not suit its symbol");
    }
    Ok(())
}

/// LangRef "Module Flags Metadata", and `!llvm.ident`.
pub(super) fn check_named(module: &Module) -> Check {
    const REQUIRE: u64 = 3;
    let named = |name: &'static str| {
        let lists = module.extra.named_metadata.iter().filter(move |(own, _)| &**own == name);
        lists.flat_map(|(_, nodes)| nodes).map(|node| items(module, node).unwrap_or_default())
    };
    ensure!(named("llvm.ident").all(|it| matches!(it, [Metadata::String(_)])), "each of `!llvm.ident` is one string");
    let mut keys = FxHashSet::default();
    for flag in named("llvm.module.flags") {
        let [behaviour, Metadata::String(key), value] = flag else {
            return Err("a module flag is a behaviour, a string and a value".into());
        };
        let valid = match integer(behaviour) {
            Some(1 | 2 | 4) => key != b"wchar_size" || integer(value).is_some(),
            Some(REQUIRE | 5 | 6) => items(module, value).is_some(),
            Some(7 | 8) => integer(value).is_some(),
            _ => false,
        };
        let name = String::from_utf8_lossy(key);
        ensure!(valid, "the module flag `{name}` has an unknown behaviour, or a value that does not suit it");
        ensure!(keys.insert(key) || integer(behaviour) == Some(REQUIRE), "the module flag `{name}` is given twice");
    }
    Ok(())
}
