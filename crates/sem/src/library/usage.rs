//! How the two sides differ in whom they call. Where both call a function alike, no pass has used what it means.

use llrefine_ir::{Attribute, Call, Function, Module, Value};
use std::collections::BTreeMap;

/// The direct calls in the source and in the target, by callee.
pub struct Usage<'a> {
    modules: [&'a Module; 2],
    calls: BTreeMap<&'a str, [Vec<&'a Call>; 2]>,
}

impl<'a> Usage<'a> {
    pub fn new(sides: [(&'a Module, &'a Function); 2]) -> Usage<'a> {
        let mut calls: BTreeMap<&str, [Vec<&Call>; 2]> = BTreeMap::new();
        for (side, (_, function)) in sides.iter().enumerate() {
            for call in function.blocks.iter().flat_map(|block| &block.insts).filter_map(|inst| inst.call()) {
                if let Value::Global(name) = &call.callee.value {
                    calls.entry(name).or_default()[side].push(call);
                }
            }
        }
        Usage { modules: sides.map(|side| side.0), calls }
    }

    /// The functions that the target calls more often than the source.
    pub fn gained(&self) -> impl Iterator<Item = &'a str> + '_ {
        self.calls.iter().filter(|(_, calls)| calls[1].len() > calls[0].len()).map(|(name, _)| *name)
    }

    /// Those that it calls less often.
    pub fn lost(&self) -> impl Iterator<Item = &'a str> + '_ {
        self.calls.iter().filter(|(_, calls)| calls[1].len() < calls[0].len()).map(|(name, _)| *name)
    }

    pub fn target_calls(&self, name: &str) -> bool {
        self.calls.get(name).is_some_and(|[_, target]| !target.is_empty())
    }

    pub fn count_differs(&self, name: &str) -> bool {
        self.calls.get(name).is_some_and(|[source, target]| source.len() != target.len())
    }

    /// Whether the sides differ in how often they call a function, or in what they promise of it.
    pub fn differs(&self, name: &str) -> bool {
        let declared =
            self.modules.map(|module| module.function(name).map(|it| (&it.attrs, &it.ret_attrs, &it.param_attrs)));
        let promised = |call: &&'a Call| (&call.attrs, &call.ret_attrs, &call.arg_attrs, call.bundles.len());
        declared[0] != declared[1]
            || self.calls.get(name).is_some_and(|[a, b]| !a.iter().map(promised).eq(b.iter().map(promised)))
    }

    /// Whether both sides promise that each call to a function gives new memory.
    pub fn agrees_on_fresh_result(&self, name: &str) -> bool {
        let declared =
            |side: usize| self.modules[side].function(name).is_some_and(|it| it.ret_attrs.has(Attribute::NoAlias));
        let fresh = |side: usize| {
            let each = |calls: &[Vec<&Call>; 2]| calls[side].iter().all(|call| call.ret_attrs.has(Attribute::NoAlias));
            declared(side) || self.calls.get(name).is_some_and(each)
        };
        fresh(0) && fresh(1)
    }
}
