//! Changes to a module's symbols.

use crate::{Function, Linkage, Module, Symbol};

/// Brings `symbols` in step with the lists.
pub fn index_symbols(module: &mut Module) {
    let globals = module.globals.iter().enumerate().map(|(at, global)| (global.name.clone(), Symbol::Global(at)));
    let aliases = module.aliases.iter().enumerate().map(|(at, alias)| (alias.name.clone(), Symbol::Alias(at)));
    let functions = module.functions.iter().enumerate().map(|(at, f)| (f.name.clone(), Symbol::Function(at)));
    module.symbols = globals.chain(aliases).chain(functions).collect();
}

/// It takes the place of any function of its name.
pub fn add_function(module: &mut Module, function: Function) {
    match module.symbols.get(&function.name) {
        Some(Symbol::Function(index)) => module.functions[*index] = function,
        _ => {
            module.symbols.insert(function.name.clone(), Symbol::Function(module.functions.len()));
            module.functions.push(function);
        }
    }
}

/// Turns a definition into a declaration.
pub fn strip_body(function: &mut Function) {
    if !function.is_declaration() {
        function.blocks.clear();
        function.values.truncate(function.signature.params.len());
        (function.linkage, function.personality, function.extra) = (Linkage::External, None, Default::default());
    }
}
