//! Cuts a module down to what some functions need.

mod reach;

pub use reach::{Reach, module_flags};

use llrefine_ir::Global;
use llrefine_ir::MetadataKind;
use llrefine_ir::analysis::VariableUse;
use llrefine_ir::edit::{index_symbols, insts, insts_mut};
use llrefine_ir::{Attr, Function, Metadata, Module, ModuleExtra, Name, Op, Operand, SymbolExtra, Type, Value};
use rustc_hash::FxHashSet;

/// `roots` and all that they reach, without debug information.
pub fn slice(module: &Module, roots: &[&Function]) -> Module {
    let mut whole = reached(module, roots);
    let is_debug = |node: &Metadata| holds_debug_node(module, node, 3);
    let strip =
        |extra: &mut SymbolExtra| extra.metadata.retain(|(kind, _)| kind.class() != llrefine_ir::Class::Ignored);
    whole.globals.iter_mut().for_each(|global| strip(&mut global.extra));
    for function in &mut whole.functions {
        strip(&mut function.extra);
        for inst in insts_mut(function) {
            inst.extra.records.clear();
            inst.metadata.retain(|(kind, node)| kind.is(MetadataKind::Loop) || !is_debug(node));
        }
    }
    // A loop's node holds its position beside its properties.
    for node in whole.metadata.values_mut() {
        if let Metadata::Tuple { items, .. } = node {
            items.retain(|item| !holds_debug_node(module, item, 0));
        }
    }
    let mut slice = reached(&whole, roots);
    let mut types = FxHashSet::default();
    each_type(&slice, &mut |ty| note_named(ty, &mut types));
    slice
        .extra
        .types
        .retain(|ty| matches!(ty, Type::Struct(body) if body.name.as_ref().is_some_and(|n| types.contains(n))));
    let is_used_otherwise = |global: &Global| {
        module
            .global(&global.name)
            .is_some_and(|whole| VariableUse::of(module, whole) != VariableUse::of(&slice, global))
    };
    if module.is_excerpt() || slice.globals.iter().any(is_used_otherwise) {
        slice.extra.named_metadata.push((Module::EXCERPT.into(), Vec::new()));
    }
    slice
}

fn reached(module: &Module, roots: &[&Function]) -> Module {
    let reaches: Vec<_> = roots.iter().map(|root| Reach::of(module, root)).collect();
    let names: FxHashSet<_> = reaches.iter().flat_map(|reach| reach.symbols.iter().copied()).collect();
    let wanted = |name: &Name| names.contains(name) || reaches.iter().any(|reach| reach.incomplete);
    let nodes = reaches.iter().flat_map(|reach| &reach.nodes);
    let mut slice = Module {
        layout: module.layout.clone(),
        triple: module.triple.clone(),
        globals: module.globals.iter().filter(|global| wanted(&global.name)).cloned().collect(),
        aliases: module.aliases.iter().filter(|alias| wanted(&alias.name)).cloned().collect(),
        functions: module.functions.iter().filter(|function| wanted(&function.name)).cloned().collect(),
        metadata: nodes.filter_map(|id| Some((*id, module.metadata.get(id)?.clone()))).collect(),
        ..Module::default()
    };
    let extras = slice.globals.iter().map(|global| &global.extra).chain(slice.functions.iter().map(|f| &f.extra));
    let comdats: FxHashSet<_> = extras.filter_map(|extra| extra.comdat.as_ref()).collect();
    let flags = module.extra.named_metadata.iter().filter(|(name, _)| &**name == "llvm.module.flags");
    slice.extra = ModuleExtra {
        types: module.extra.types.clone(),
        comdats: module.extra.comdats.iter().filter(|(name, _)| comdats.contains(name)).cloned().collect(),
        named_metadata: flags.cloned().collect(),
        ..ModuleExtra::default()
    };
    index_symbols(&mut slice);
    slice
}

fn holds_debug_node(module: &Module, node: &Metadata, depth: u32) -> bool {
    match module.node(node) {
        Metadata::Special(_) => true,
        Metadata::Tuple { items, .. } if depth > 0 => {
            items.iter().any(|item| holds_debug_node(module, item, depth - 1))
        }
        _ => false,
    }
}

fn each_type(module: &Module, visit: &mut impl FnMut(&Type)) {
    fn of_op(op: &Op, visit: &mut impl FnMut(&Type)) {
        if let Op::GetElementPtr { source: ty, .. } | Op::Alloca { allocated: ty, .. } = op {
            visit(ty);
        }
    }
    fn of_operand(operand: &Operand, visit: &mut impl FnMut(&Type)) {
        visit(&operand.ty);
        match &operand.value {
            Value::Aggregate(parts) => parts.iter().for_each(|part| of_operand(part, visit)),
            Value::Expr(expr) => {
                of_op(&expr.op, visit);
                expr.operands.iter().for_each(|part| of_operand(part, visit));
            }
            _ => {}
        }
    }
    module
        .globals
        .iter()
        .map(|global| &global.ty)
        .chain(module.aliases.iter().map(|alias| &alias.ty))
        .for_each(&mut *visit);
    let initialisers = module.globals.iter().flat_map(|global| &global.init);
    initialisers.chain(module.aliases.iter().map(|alias| &alias.target)).for_each(|operand| of_operand(operand, visit));
    for function in &module.functions {
        function.values.iter().map(|value| &value.ty).chain([&function.signature.ret]).for_each(&mut *visit);
        let of_calls = insts(function).filter_map(|inst| inst.call()).flat_map(|call| &call.arg_attrs);
        for attr in function.param_attrs.iter().chain(of_calls).flat_map(|attrs| &attrs.0) {
            if let Attr::Type(_, ty) = attr {
                visit(ty);
            }
        }
        for inst in insts(function) {
            of_op(&inst.op, visit);
            inst.uses().for_each(|operand| of_operand(operand, visit));
        }
    }
}

fn note_named(ty: &Type, names: &mut FxHashSet<Name>) {
    match ty {
        Type::Array { elem, .. } => note_named(elem, names),
        Type::Struct(body) if body.name.as_ref().is_none_or(|name| names.insert(name.clone())) => {
            body.fields.iter().for_each(|field| note_named(field, names))
        }
        _ => {}
    }
}
