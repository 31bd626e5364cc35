//! Well-formedness: what the rest of the program may take for granted about a module.
//!
//! Nothing here trusts the parser, so a function that was edited in memory can be checked too.

mod alias;
mod asm;
mod attr;
mod call;
mod constant;
mod flow;
mod inst;
mod intrinsic;
mod metadata;
mod special;
mod symbol;
mod typing;

pub(super) use typing::result_type;

use super::{ParseError, Parsed, Result};
use crate::span::Span;
use crate::{Function, Module, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// An error that has yet to be given its place.
type Check<T = ()> = std::result::Result<T, String>;

macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        match $condition {
            true => {}
            false => return Err(format!($($message)+)),
        }
    };
}
use ensure;

fn at<T>(span: Span, check: Check<T>) -> Result<T> {
    check.map_err(|message| ParseError::new(span, message))
}

/// Checks types, attributes, terminators, phis and dominance.
pub fn validate(module: &Module, function: &Function) -> Result<()> {
    at(function.span, symbol::check_function(module, function))?;
    flow::check_blocks(function)?;
    for inst in function.blocks.iter().flat_map(|block| &block.insts) {
        at(inst.span, inst::check(module, function, inst))?;
    }
    flow::check_flow(function)?;
    special::check(function)
}

pub(super) fn drop_body(function: &mut Function) {
    function.blocks.clear();
    function.values.truncate(function.param_attrs.len());
}

/// Fails if anything but a function's definition is ill-formed. Such a function is listed, and loses its body.
pub(super) fn validate_module(parsed: &mut Parsed) -> Result<()> {
    let module = &parsed.module;
    let unread: FxHashSet<_> = parsed.ill_formed.iter().map(|(name, _)| name.clone()).collect();
    module.globals.iter().try_for_each(|global| at(global.span, symbol::check_global(module, global)))?;
    symbol::check_aliases(module, &unread)?;
    at(Span::default(), metadata::check_named(module))?;
    let newer: FxHashMap<_, _> =
        parsed.ill_formed.iter().filter_map(|(name, error)| error.is_newer_syntax().then_some((name, error))).collect();
    // What stands in for a symbol with newer syntax has not that symbol's type, so its users may seem ill-formed.
    let newer_in = |function: &Function| {
        let mut uses = function.blocks.iter().flat_map(|block| &block.insts).flat_map(|inst| inst.uses());
        uses.find_map(|operand| if let Value::Global(name) = &operand.value { newer.get(name).copied() } else { None })
    };
    for (id, node) in &module.metadata {
        at(Span::default(), constant::check_metadata(module, node).map_err(|why| format!("in `!{}`: {why}", id.0)))?;
    }
    let mut failed = Vec::new();
    for (index, function) in
        module.functions.iter().enumerate().filter(|(_, function)| !unread.contains(&function.name))
    {
        match validate(module, function) {
            Ok(()) => {}
            Err(error) if function.is_declaration() => return Err(error),
            Err(error) => failed.push((index, newer_in(function).cloned().unwrap_or(error))),
        }
    }
    for (index, error) in failed {
        let function = &mut parsed.module.functions[index];
        drop_body(function);
        parsed.ill_formed.push((function.name.clone(), error));
    }
    parsed.ill_formed.sort_by_key(|(_, error)| error.span);
    Ok(())
}
