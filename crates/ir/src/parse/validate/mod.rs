//! Well-formedness: what the rest of the program may take for granted about a module.
//!
//! Nothing here trusts the parser, so a function that was edited in memory can be checked too.

mod attr;
mod constant;
mod flow;
mod inst;
mod symbol;
mod typing;

pub(super) use typing::result_type;

use super::{ParseError, Parsed, Result};
use crate::span::Span;
use crate::{Function, Module};
use rustc_hash::FxHashSet;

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
    flow::check_flow(function)
}

/// Fails if anything but a function's definition is ill-formed. Such a function is listed, and loses its body.
pub(super) fn validate_module(parsed: &mut Parsed) -> Result<()> {
    let module = &parsed.module;
    module.globals.iter().try_for_each(|global| at(global.span, symbol::check_global(module, global)))?;
    let unread: FxHashSet<_> = parsed.ill_formed.iter().map(|(name, _)| name.clone()).collect();
    symbol::check_aliases(module, &unread)?;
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
            Err(error) => failed.push((index, error)),
        }
    }
    for (index, error) in failed {
        let function = &mut parsed.module.functions[index];
        function.blocks.clear();
        function.values.truncate(function.param_attrs.len());
        parsed.ill_formed.push((function.name.clone(), error));
    }
    parsed.ill_formed.sort_by_key(|(_, error)| error.span);
    Ok(())
}
