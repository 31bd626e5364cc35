//! Puts the two sides of a pair into one module, as `@src` and `@tgt`.

use super::Case;
use crate::driver::slice;
use crate::verify::Side;
use llrefine_ir::edit::{add_function, each_part, index_symbols, insts_mut, strip_body, uses_mut};
use llrefine_ir::{Attrs, Function, Linkage, Metadata, Module, Name, Op, Value, print_function};

/// Where the modules disagree on a variable, the source's is taken; so the caller must see that the case still fails.
pub fn merge(source: Side, target: Side) -> Case {
    let [mut module, mut other] = [source, target].map(|side| slice(side.module, &[side.function]));
    if !std::ptr::eq(source.module, target.module) {
        let differs = |theirs: &&Function| {
            let ours = module
                .function(&theirs.name)
                .filter(|_| theirs.name != target.function.name && !theirs.name.starts_with("llvm."));
            ours.is_some_and(|ours| print_function(&module, ours) != print_function(&other, theirs))
        };
        for callee in other.functions.iter().filter(differs).cloned().collect::<Vec<_>>() {
            if callee.is_declaration() {
                move_attrs_to_calls(&mut module, &callee.name);
                move_attrs_to_calls(&mut other, &callee.name);
            } else {
                rename(&mut other, &callee.name, format!("{}.tgt", callee.name).into());
            }
        }
        let first_free = module.metadata.keys().last().map_or(0, |last| last.0 + 1);
        shift_metadata(&mut other, first_free);
    }
    let sides = [(&module, source, "src"), (&other, target, "tgt")].map(|(module, side, name)| {
        let function = module.function(&side.function.name).unwrap_or(side.function).clone();
        Function { name: name.into(), linkage: Linkage::External, extra: Default::default(), ..function }
    });
    let is_new = |name: &Name| !module.symbols.contains_key(name);
    other.globals.retain(|global| is_new(&global.name));
    other.aliases.retain(|alias| is_new(&alias.name));
    other.functions.retain(|function| is_new(&function.name));
    other.extra.types.retain(|ty| module.extra.types.iter().all(|known| known.to_string() != ty.to_string()));
    other.extra.comdats.retain(|(name, _)| module.extra.comdats.iter().all(|(known, _)| known != name));
    module.globals.append(&mut other.globals);
    module.aliases.append(&mut other.aliases);
    module.functions.append(&mut other.functions);
    module.metadata.append(&mut other.metadata);
    module.extra.types.append(&mut other.extra.types);
    module.extra.comdats.append(&mut other.extra.comdats);
    // A call of the function itself stays a call of one function on both sides.
    module.functions.iter_mut().filter(|function| function.name == source.function.name).for_each(strip_body);
    module.functions.retain(|function| sides.iter().all(|side| side.name != function.name));
    index_symbols(&mut module);
    sides.iter().for_each(|side| add_function(&mut module, side.clone()));
    Case { module: slice(&module, &[&sides[0], &sides[1]]), names: sides.map(|side| side.name).into() }
}

fn rename(module: &mut Module, old: &Name, new: Name) {
    for function in &mut module.functions {
        let rename = |name: &mut Name| *name = if name == old { new.clone() } else { name.clone() };
        rename(&mut function.name);
        for operand in insts_mut(function).flat_map(uses_mut) {
            each_part(operand, &mut |part| {
                if let Value::Global(name) = &mut part.value {
                    rename(name);
                }
            });
        }
    }
    index_symbols(module);
}

/// So that the sides can share a declaration, and still promise different things of it.
fn move_attrs_to_calls(module: &mut Module, name: &Name) {
    let Some(callee) = module.functions.iter_mut().find(|function| function.name == *name) else { return };
    let lists = [&mut callee.attrs, &mut callee.ret_attrs].into_iter().chain(&mut callee.param_attrs);
    let moved: Vec<Attrs> = lists.map(std::mem::take).collect();
    for inst in module.functions.iter_mut().flat_map(insts_mut) {
        let (Op::Call(call) | Op::Invoke(call)) = &mut inst.op else { continue };
        if call.callee.value == Value::Global(name.clone()) {
            let call = &mut **call;
            for (own, more) in [&mut call.attrs, &mut call.ret_attrs].into_iter().chain(&mut call.arg_attrs).zip(&moved)
            {
                let new: Vec<_> =
                    more.0.iter().filter(|new| own.0.iter().all(|old| old.keyword() != new.keyword())).collect();
                own.0.extend(new.into_iter().cloned());
            }
        }
    }
}

fn shift_metadata(module: &mut Module, by: u32) {
    fn shift(node: &mut Metadata, by: u32) {
        match node {
            Metadata::Ref(id) => id.0 += by,
            Metadata::Tuple { items, .. } => items.iter_mut().for_each(|item| shift(item, by)),
            _ => {}
        }
    }
    for (mut id, mut node) in std::mem::take(&mut module.metadata) {
        id.0 += by;
        shift(&mut node, by);
        module.metadata.insert(id, node);
    }
    for inst in module.functions.iter_mut().flat_map(insts_mut) {
        inst.metadata.iter_mut().for_each(|(_, node)| shift(node, by));
        for operand in &mut inst.operands {
            if let Value::Metadata(node) = &mut operand.value {
                shift(std::sync::Arc::make_mut(node), by);
            }
        }
    }
}
