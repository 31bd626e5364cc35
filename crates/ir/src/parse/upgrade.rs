//! Upgrades that need the whole module: old intrinsics and old metadata become what LLVM 22 makes of them.

use super::attr::normalize;
use super::intrinsic::{base_name, full_name};
use super::{Parsed, Warning};
use crate::MetadataKind;
use crate::span::Span;
use crate::{
    Attr, Attribute, Attrs, Call, CastOp, DataLayout, Function, FunctionType, Inst, Metadata, MetadataId, Module, Name,
    Op, Operand, Symbol, Type, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// An intrinsic as LLVM 22 declares it, and how the old arguments become the new.
#[derive(Clone)]
struct Current {
    name: Name,
    signature: Arc<FunctionType>,
    change: Change,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    None,
    /// The argument at this index becomes `align` on the pointer arguments before it, from the second index on.
    Alignment(usize, usize),
    /// The new parameters are all of this width and take this value.
    Append(u32, u64),
    LifetimeSize,
    /// The sign of the last argument chooses between `splice.left` and `splice.right`.
    Splice,
}

pub(super) fn upgrade(parsed: &mut Parsed, typed_pointers: bool) {
    upgrade_intrinsics(parsed, typed_pointers);
    upgrade_tbaa(&mut parsed.module);
    let insts = parsed.module.functions.iter().flat_map(|function| &function.blocks).flat_map(|block| &block.insts);
    let was_undefined = |inst: &&Inst| {
        [MetadataKind::Range, MetadataKind::NonNull, MetadataKind::Align]
            .iter()
            .any(|kind| inst.attachment(*kind).is_some())
    };
    if let Some(inst) = insts.take_while(|_| typed_pointers).find(was_undefined) {
        let message =
            "breaking `!range`, `!nonnull` or `!align` gives poison, as in LLVM 22; it was once undefined behaviour";
        parsed.warnings.push(Warning { span: inst.span, message: message.into(), assumption: true });
    }
}

fn current_base(base: &str) -> String {
    match base {
        "invariant.group.barrier" => "launder.invariant.group".into(),
        "flt.rounds" => "get.rounding".into(),
        "experimental.stepvector" => "stepvector".into(),
        _ => {
            let promoted = ["reduce.", "partial.", "insert", "reverse", "splice", "interleave2", "deinterleave2"];
            match base.strip_prefix("experimental.vector.") {
                Some(rest) if rest == "extract" || promoted.iter().any(|name| rest.starts_with(name)) => {
                    format!("vector.{}", rest.replace(".v2.", "."))
                }
                _ => base.into(),
            }
        }
    }
}

fn current(name: &str, signature: &FunctionType, typed_pointers: bool) -> Option<Current> {
    let old_base = base_name(name)?;
    let base = current_base(old_base);
    let mut params = signature.params.clone();
    let (change, count) = match (base.as_str(), params.len()) {
        ("memcpy" | "memmove" | "memset", 5) => (Change::Alignment(3, 0), 4),
        ("masked.load" | "masked.gather", 4) => (Change::Alignment(1, 0), 3),
        ("masked.store" | "masked.scatter", 4) => (Change::Alignment(2, 1), 3),
        ("lifetime.start" | "lifetime.end", 2) => (Change::LifetimeSize, 1),
        ("ctlz" | "cttz", 1) => (Change::Append(1, 0), 2),
        ("objectsize", 2 | 3) => (Change::Append(1, 0), 4),
        ("prefetch", 3) => (Change::Append(32, 1), 4),
        ("vector.splice", 3) => (Change::Splice, 3),
        (_, count) => (Change::None, count),
    };
    match change {
        Change::Alignment(index, _) => _ = params.remove(index),
        Change::LifetimeSize => _ = params.remove(0),
        Change::Append(width, _) => params.resize(count, Type::Int(width)),
        Change::None | Change::Splice => {}
    }
    let signature = Arc::new(FunctionType { params, ..signature.clone() });
    let name = match full_name(if change == Change::Splice { "vector.splice.left" } else { &base }, &signature) {
        Some(name) => name,
        None if change != Change::None => return None,
        None if typed_pointers => format!("llvm.{base}{}", without_pointees(&name["llvm.".len() + old_base.len()..])),
        None => format!("llvm.{base}{}", &name["llvm.".len() + old_base.len()..]),
    };
    Some(Current { name: name.into(), signature, change })
}

/// `.v4i32.p0v4i32` becomes `.v4i32.p0`.
fn without_pointees(suffixes: &str) -> String {
    let is_digit = |c: char| c.is_ascii_digit();
    let shortened = suffixes.split('.').map(|suffix| {
        let element =
            suffix.trim_start_matches("nx").strip_prefix('v').map_or(suffix, |rest| rest.trim_start_matches(is_digit));
        match element.strip_prefix('p').filter(|rest| rest.starts_with(is_digit)) {
            Some(rest) => &suffix[..suffix.len() - rest.trim_start_matches(is_digit).len()],
            None => suffix,
        }
    });
    shortened.collect::<Vec<_>>().join(".")
}

/// The intrinsic that a call names.
fn intrinsic_of(call: &Call) -> Option<&Name> {
    match &call.callee.value {
        Value::Global(name) if name.starts_with("llvm.") => Some(name),
        _ => None,
    }
}

fn upgrade_intrinsics(parsed: &mut Parsed, typed_pointers: bool) {
    let module = &mut parsed.module;
    let mut known: FxHashMap<(Name, Arc<FunctionType>), Option<Current>> = FxHashMap::default();
    let mut called: Vec<(Name, Arc<FunctionType>, Span)> = Vec::new();
    let mut seen = FxHashSet::default();
    for index in 0..module.functions.len() {
        let mut blocks = std::mem::take(&mut module.functions[index].blocks);
        let mut markers = Vec::new();
        for (place, inst) in blocks.iter_mut().flat_map(|block| &mut block.insts).enumerate() {
            let (Op::Call(call) | Op::Invoke(call) | Op::CallBr(call)) = &mut inst.op else { continue };
            let Some(name) = intrinsic_of(call).cloned() else { continue };
            let as_declared = module.function(&name).is_none_or(|declared| declared.signature == call.signature);
            let current = known.entry((name, call.signature.clone()));
            let current =
                current.or_insert_with_key(|(name, signature)| self::current(name, signature, typed_pointers));
            let Some(current) = current.as_ref().filter(|_| as_declared) else { continue };
            if current.change == Change::LifetimeSize {
                markers.extend(inst.operands.first().map(|size| (place, size.value.clone())));
            }
            if let Some(name) = upgrade_call(call, &mut inst.operands, current, &module.layout)
                && seen.insert(name.clone())
            {
                called.push((name, current.signature.clone(), inst.span));
            }
        }
        module.functions[index].blocks = blocks;
        if !markers.is_empty() {
            retarget_markers(&mut module.functions[index], &markers, &module.layout, &mut parsed.warnings);
        }
    }
    upgrade_declarations(module, typed_pointers, &seen);
    for (name, signature, span) in called {
        if !module.symbols.contains_key(&name) {
            module.symbols.insert(name.clone(), Symbol::Function(module.functions.len()));
            module.functions.push(declaration(name, signature, module.layout.program_address_space(), span));
        }
    }
}

/// Returns the new callee. A call that is wrong in its old form is left for `validate` to reject.
fn upgrade_call(call: &mut Call, arguments: &mut Vec<Operand>, current: &Current, layout: &DataLayout) -> Option<Name> {
    if current.change != Change::None && !arguments.iter().map(|argument| &argument.ty).eq(&call.signature.params) {
        return None;
    }
    let mut name = current.name.clone();
    match current.change {
        Change::None => {}
        Change::Alignment(index, first) => {
            let Value::Bits(mut align) = arguments[index].value else { return None };
            if align == 0 && (name.contains("gather") || name.contains("scatter")) {
                let data = if first == 0 { &call.signature.ret } else { &arguments[0].ty };
                align = layout.abi_align(data.scalar());
            }
            if align != 0 && !align.is_power_of_two() {
                return None;
            }
            arguments.remove(index);
            call.arg_attrs.remove(index);
            for at in (first..index).filter(|&at| align != 0 && matches!(arguments[at].ty.scalar(), Type::Ptr(_))) {
                call.arg_attrs[at].0.push(Attr::Int(Attribute::Align, align));
                call.arg_attrs[at] = normalize(std::mem::take(&mut call.arg_attrs[at].0));
            }
        }
        Change::Append(width, value) => {
            arguments
                .resize(current.signature.params.len(), Operand { ty: Type::Int(width), value: Value::Bits(value) });
            call.arg_attrs.resize(arguments.len(), Attrs::default());
        }
        Change::LifetimeSize => {
            arguments.remove(0);
            call.arg_attrs = vec![Attrs::default()];
        }
        Change::Splice => {
            let Value::Bits(offset) = &mut arguments[2].value else { return None };
            if (*offset as i32) < 0 {
                name = name.replacen("left", "right", 1).into();
                *offset = (*offset as i32).unsigned_abs().into();
            }
        }
    }
    call.callee.value = Value::Global(name.clone());
    call.signature = current.signature.clone();
    Some(name)
}

/// A lifetime marker now names a whole `alloca`, directly. LLVM drops one that does not.
/// `markers` holds the place of each upgraded marker among the function's instructions, and the size that it had.
fn retarget_markers(
    function: &mut Function,
    markers: &[(usize, Value)],
    layout: &DataLayout,
    warnings: &mut Vec<Warning>,
) {
    let insts: Vec<&Inst> = function.blocks.iter().flat_map(|block| &block.insts).collect();
    let mut definitions = vec![None; function.values.len()];
    insts.iter().for_each(|&inst| inst.result.iter().for_each(|id| definitions[id.0 as usize] = Some(inst)));
    let mut targets = FxHashMap::default();
    for (place, size) in markers {
        let [pointer] = &insts[*place].operands[..] else { continue };
        let alloca = underlying_alloca(pointer, &definitions).filter(|alloca| alloca.ty == pointer.ty);
        let message = match (alloca.map(|inst| &inst.op), size) {
            (None, _) => Some("a lifetime marker that is not on an `alloca` in its own address space is dropped"),
            (Some(Op::Alloca { allocated, .. }), Value::Bits(size)) if *size < layout.store_size(allocated) => {
                Some("a lifetime marker covers its whole `alloca` whatever its size, as in LLVM 22")
            }
            _ => None,
        };
        warnings.extend(message.map(|message| Warning {
            span: insts[*place].span,
            message: message.into(),
            assumption: true,
        }));
        let target = alloca.and_then(|inst| Some(Operand { ty: inst.ty.clone(), value: Value::Local(inst.result?) }));
        targets.insert(*place, target);
    }
    let mut places = 0..;
    for block in &mut function.blocks {
        block.insts.retain_mut(|inst| match places.next().and_then(|place| targets.remove(&place)) {
            Some(Some(target)) => {
                inst.operands = vec![target];
                true
            }
            Some(None) => inst.op.is_terminator(),
            None => true,
        });
    }
}

fn underlying_alloca<'a>(mut pointer: &'a Operand, definitions: &[Option<&'a Inst>]) -> Option<&'a Inst> {
    // Unreachable code may hold a cycle of casts.
    for _ in 0..super::limits::MAX_NESTING {
        let Value::Local(id) = pointer.value else { return None };
        let inst = definitions[id.0 as usize]?;
        match inst.op {
            Op::Alloca { .. } => return Some(inst),
            Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast, _) => {}
            Op::GetElementPtr { .. } if inst.operands[1..].iter().all(|index| index.value == Value::Bits(0)) => {}
            _ => return None,
        }
        pointer = &inst.operands[0];
    }
    None
}

/// A debug intrinsic is dropped, unless it is still `called` in a form that makes no record.
fn upgrade_declarations(module: &mut Module, typed_pointers: bool, called: &FxHashSet<Name>) {
    let mut changed = false;
    module.functions.retain_mut(|function| {
        if function.is_declaration()
            && let Some(current) = current(&function.name, &function.signature, typed_pointers)
            && (current.name != function.name || current.signature != function.signature)
        {
            changed = true;
            *function = declaration(current.name, current.signature, function.address_space, function.span);
        }
        let is_debug =
            matches!(function.name.strip_prefix("llvm.dbg."), Some("value" | "declare" | "assign" | "label" | "addr"));
        let is_dropped = is_debug && !called.contains(&function.name);
        changed |= is_dropped;
        !is_dropped
    });
    if changed {
        module.symbols.retain(|_, symbol| !matches!(symbol, Symbol::Function(_)));
        for function in std::mem::take(&mut module.functions) {
            if !module.symbols.contains_key(&function.name) {
                module.symbols.insert(function.name.clone(), Symbol::Function(module.functions.len()));
                module.functions.push(function);
            }
        }
    }
}

fn declaration(name: Name, signature: Arc<FunctionType>, address_space: u32, span: Span) -> Function {
    Function { address_space, span, ..Function::declaration(name, signature) }
}

/// An old `!tbaa` tag is a scalar type alone. It becomes an access to that type at offset 0.
fn upgrade_tbaa(module: &mut Module) {
    let mut upgraded = FxHashMap::default();
    let insts =
        module.functions.iter_mut().flat_map(|function| &mut function.blocks).flat_map(|block| &mut block.insts);
    for (_, tag) in insts.flat_map(|inst| &mut inst.metadata).filter(|(kind, _)| kind.is(MetadataKind::Tbaa)) {
        let Metadata::Ref(id) = tag else { continue };
        let Some(Metadata::Tuple { items, .. }) = module.metadata.get(id) else { continue };
        let next = module.metadata.last_key_value().map_or(0, |(last, _)| last.0);
        if !matches!(items.first(), Some(Metadata::String(_))) || next > u32::MAX - 2 {
            continue;
        }
        let mut items = items.clone();
        *id = *upgraded.entry(*id).or_insert_with(|| {
            let (mut scalar, access) = (*id, MetadataId(next + 2));
            let constant = items.split_off(items.len().min(2));
            if !constant.is_empty() {
                scalar = MetadataId(next + 1);
                module.metadata.insert(scalar, Metadata::Tuple { distinct: false, items });
            }
            let offset = Metadata::Value(Operand { ty: Type::Int(64), value: Value::Bits(0) });
            let items = [Metadata::Ref(scalar), Metadata::Ref(scalar), offset].into_iter().chain(constant).collect();
            module.metadata.insert(access, Metadata::Tuple { distinct: false, items });
            access
        });
    }
}
