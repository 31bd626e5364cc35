//! Steps that remove, rename and merge symbols.

use super::Refusal;
use super::constants::is_same_constant;
use super::uses::{Uses, is_local, linkage_of, named_by, named_in_assembly, reached_from};
use llrefine_ir::edit::{each_part, index_symbols, insts_mut, uses_mut};
use llrefine_ir::{
    DataLayout, Global, Linkage, Metadata, Module, Name, Operand, Symbol, UnnamedAddr, Value, global_name,
};
use std::collections::{BTreeMap, BTreeSet};

/// The lists of symbols that have uses which LLVM cannot see.
pub(super) const KEEP_ALIVE: [&str; 2] = ["llvm.used", "llvm.compiler.used"];

/// Whether a definition may be left out if its own module has no use for it.
pub(super) fn is_discardable(linkage: Linkage) -> bool {
    is_local(linkage) || matches!(linkage, Linkage::LinkOnce | Linkage::LinkOnceOdr | Linkage::AvailableExternally)
}

pub(super) fn is_defined(module: &Module, name: &str) -> bool {
    module.symbols.get(name).is_some_and(|symbol| match *symbol {
        Symbol::Global(at) => module.globals[at].init.is_some(),
        Symbol::Alias(_) => true,
        Symbol::Function(at) => !module.functions[at].is_declaration(),
    })
}

/// The symbols that clients can name and that are in a comdat, each with that.
fn comdat_members(module: &Module) -> impl Iterator<Item = (&Name, &Name)> {
    let variables = module.globals.iter().map(|global| (&global.name, global.linkage, &global.extra));
    let functions = module.functions.iter().map(|function| (&function.name, function.linkage, &function.extra));
    // LangRef "Comdats": an alias is in that of its aliasee.
    let aliases = module.aliases.iter().filter_map(|alias| {
        let Value::Global(name) = &alias.target.value else { return None };
        let extra = module.global(name).map(|it| &it.extra).or(module.function(name).map(|it| &it.extra))?;
        Some((&alias.name, alias.linkage, extra))
    });
    let exported = variables.chain(functions).chain(aliases).filter(|(_, linkage, _)| !is_local(*linkage));
    exported.filter_map(|(name, _, extra)| Some((name, extra.comdat.as_ref()?)))
}

/// LangRef "Comdats": a comdat may be discarded as a whole, but not in part. Gives a member of the source that the
/// target lacks, though it keeps another.
pub(super) fn lost_from_comdat<'a>(source: &'a Module, target: &Module) -> Option<&'a Name> {
    let kept: BTreeSet<&Name> = comdat_members(target).map(|(_, comdat)| comdat).collect();
    let is_lost = |(name, comdat): &(&Name, &Name)| kept.contains(comdat) && !target.symbols.contains_key(*name);
    comdat_members(source).find(is_lost).map(|(name, _)| name)
}

/// Removes what no client can reach. A definition that may be discarded, and that clients can name, stays if `is_wanted`.
pub(super) fn prune(module: &mut Module, is_wanted: impl Fn(&Name) -> bool) {
    let is_root = |name: &&Name| {
        let is_exported = |linkage| !is_local(linkage) && (!is_discardable(linkage) || is_wanted(name));
        is_defined(module, name) && linkage_of(module, name).is_some_and(is_exported)
    };
    let roots: Vec<&Name> = module.symbols.keys().filter(is_root).chain(named_in_assembly(module)).collect();
    let kept: BTreeSet<Name> = reached_from(module, roots.clone()).into_iter().chain(roots).cloned().collect();
    module.globals.retain(|global| kept.contains(&global.name));
    module.aliases.retain(|alias| kept.contains(&alias.name));
    module.functions.retain(|function| kept.contains(&function.name));
    index_symbols(module);
}

fn each_in_metadata(node: &mut Metadata, visit: &mut impl FnMut(&mut Operand)) {
    match node {
        Metadata::Value(operand) => each_part(operand, visit),
        Metadata::Tuple { items, .. } => items.iter_mut().for_each(|item| each_in_metadata(item, visit)),
        Metadata::Null | Metadata::Ref(_) | Metadata::String(_) | Metadata::Special(_) => {}
    }
}

/// Visits every operand in the module, and every part of one.
fn each_operand(module: &mut Module, visit: &mut impl FnMut(&mut Operand)) {
    module.globals.iter_mut().flat_map(|global| &mut global.init).for_each(|init| each_part(init, visit));
    module.aliases.iter_mut().for_each(|alias| each_part(&mut alias.target, visit));
    module.metadata.values_mut().for_each(|node| each_in_metadata(node, visit));
    for function in &mut module.functions {
        let head = [&mut function.personality, &mut function.extra.prefix, &mut function.extra.prologue];
        head.into_iter().flatten().for_each(|constant| each_part(constant, visit));
        for inst in insts_mut(function) {
            uses_mut(inst).for_each(|operand| each_part(operand, visit));
            inst.metadata.iter_mut().for_each(|(_, node)| each_in_metadata(node, visit));
        }
    }
}

/// Those of these symbols that are named in text, or may be, where a use cannot be replaced.
fn pinned<'n>(module: &mut Module, names: impl Iterator<Item = &'n Name>) -> BTreeSet<&'n Name> {
    let mut texts = Vec::new();
    each_operand(module, &mut |operand| {
        if let Value::Other(text) = &operand.value {
            texts.push(text.clone());
        }
    });
    let listed = KEEP_ALIVE.into_iter().flat_map(|list| named_by(module, list));
    let in_assembly: BTreeSet<&Name> = named_in_assembly(module).chain(listed).collect();
    names
        .filter(|name| in_assembly.contains(name) || texts.iter().any(|text| text.contains(&global_name(name))))
        .collect()
}

fn redirect(module: &mut Module, names: &BTreeMap<Name, Name>) {
    each_operand(module, &mut |operand| {
        if let Value::Global(name) = &mut operand.value
            && let Some(new) = names.get(name)
        {
            *name = new.clone();
        }
    });
}

/// No client can name an internal symbol, so its name means nothing.
pub(super) fn rename(module: &mut Module, names: &BTreeMap<Name, Name>) -> Result<(), Refusal> {
    let (pinned, mut taken) = (pinned(module, names.keys()), BTreeSet::new());
    for (old, new) in names {
        let is_free = !module.symbols.contains_key(new) && !new.starts_with("llvm.") && taken.insert(new);
        if !is_free || pinned.contains(old) || !linkage_of(module, old).is_some_and(is_local) {
            return Err(Refusal::of(old, "it cannot be renamed"));
        }
    }
    redirect(module, names);
    let variables = module.globals.iter_mut().map(|global| &mut global.name);
    let aliases = module.aliases.iter_mut().map(|alias| &mut alias.name);
    for name in variables.chain(aliases).chain(module.functions.iter_mut().map(|function| &mut function.name)) {
        *name = names.get(name).unwrap_or(name).clone();
    }
    index_symbols(module);
    Ok(())
}

/// Whether the program gets this very variable, which starts with this initializer.
pub(super) fn is_exact(global: &Global) -> bool {
    let is_final = global.linkage == Linkage::External || is_local(global.linkage);
    is_final && global.init.is_some() && !global.externally_initialized
}

/// The alignment that a variable which the module defines is given.
pub(super) fn alignment(layout: &DataLayout, global: &Global) -> u64 {
    let of_large_variable = if layout.alloc_size(&global.ty) > 16 { 16 } else { 1 };
    global.align.unwrap_or_else(|| layout.preferred_align(&global.ty).max(of_large_variable))
}

/// LangRef "Global Variables": constants with the same contents may be merged if at most one has a significant address,
/// which the merged constant then has.
pub(super) fn merge_constants(module: &mut Module, names: &BTreeMap<Name, Name>) -> bool {
    if names.is_empty() {
        return false;
    }
    let (pinned, mut merged) = (pinned(module, names.keys()), BTreeMap::new());
    let uses = Uses::new(module);
    let observed: BTreeSet<&Name> =
        names.keys().chain(names.values()).filter(|name| uses.is_address_observed(name)).collect();
    for (old, new) in names.iter().filter(|(old, new)| !pinned.contains(old) && !names.contains_key(*new)) {
        let (Some(gone), Some(Symbol::Global(at))) = (module.global(old), module.symbols.get(new).copied()) else {
            continue;
        };
        let (kept, layout) = (&module.globals[at], &module.layout);
        // Other modules may count what lies between the ends of a section.
        let is_plain = |global: &Global| {
            global.constant && is_exact(global) && !global.thread_local && global.extra.section.is_none()
        };
        let is_alike = gone.init.as_ref().zip(kept.init.as_ref()).is_some_and(|(a, b)| is_same_constant(layout, a, b))
            && gone.address_space == kept.address_space;
        let is_significant = |global: &Global| match global.unnamed_addr {
            UnnamedAddr::None => true,
            UnnamedAddr::Local => !is_local(global.linkage) || observed.contains(&global.name),
            UnnamedAddr::Global => false,
        };
        let are_distinct = is_significant(gone) && is_significant(kept);
        if is_local(gone.linkage) && is_plain(gone) && is_plain(kept) && is_alike && !are_distinct {
            let align = (alignment(layout, gone) > alignment(layout, kept)).then(|| alignment(layout, gone));
            let unnamed_addr = if is_significant(gone) { UnnamedAddr::None } else { kept.unnamed_addr };
            let kept = &mut module.globals[at];
            (kept.align, kept.unnamed_addr) = (align.or(kept.align), unnamed_addr);
            merged.insert(old.clone(), new.clone());
        }
    }
    redirect(module, &merged);
    !merged.is_empty()
}
