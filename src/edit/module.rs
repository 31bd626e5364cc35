//! Changes to a module's symbols.

use crate::ir::{Attrs, Function, FunctionType, Linkage, Local, Module, Symbol, UnnamedAddr};
use std::sync::Arc;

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

/// With no attributes.
pub fn declaration(name: &str, signature: Arc<FunctionType>) -> Function {
    Function {
        name: name.into(),
        linkage: Linkage::External,
        unnamed_addr: UnnamedAddr::None,
        address_space: 0,
        convention: None,
        attrs: Attrs::default(),
        ret_attrs: Attrs::default(),
        param_attrs: vec![Attrs::default(); signature.params.len()],
        align: None,
        personality: None,
        values: signature.params.iter().map(|ty| Local { name: "".into(), ty: ty.clone() }).collect(),
        signature,
        blocks: Vec::new(),
        span: Default::default(),
        extra: Default::default(),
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
