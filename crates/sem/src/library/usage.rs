//! How the two sides differ in whom they call. Where both call a function alike, no pass has used what it means.

use crate::attr::{allowed, through_parameter};
use crate::world::Role;
use llrefine_ir::analysis::each_global;
use llrefine_ir::edit::{callee, insts};
use llrefine_ir::{Attribute, Attrs, Call, Function, Module, Value};
use llrefine_ir::{Block, Class, Inst, Intrinsic, Listed, Name};
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::collections::BTreeSet;

/// The direct calls in the source and in the target, by callee.
pub struct Usage<'a> {
    modules: [&'a Module; 2],
    /// Calls through pointers are under the empty name.
    calls: BTreeMap<&'a str, [Vec<&'a Call>; 2]>,
    functions: [&'a Function; 2],
    /// The globals that each side names.
    named: OnceCell<[BTreeSet<&'a Name>; 2]>,
    moved: OnceCell<bool>,
    returns_twice: OnceCell<bool>,
}

impl<'a> Usage<'a> {
    pub fn new(sides: [(&'a Module, &'a Function); 2]) -> Usage<'a> {
        let mut calls: BTreeMap<&str, [Vec<&Call>; 2]> = BTreeMap::new();
        for (side, (_, function)) in sides.iter().enumerate() {
            for call in function.blocks.iter().flat_map(|block| &block.insts).filter_map(|inst| inst.call()) {
                let name = if let Value::Global(name) = &call.callee.value { name } else { "" };
                calls.entry(name).or_default()[side].push(call);
            }
        }
        Usage {
            modules: sides.map(|side| side.0),
            calls,
            functions: sides.map(|side| side.1),
            named: OnceCell::new(),
            moved: OnceCell::new(),
            returns_twice: OnceCell::new(),
        }
    }

    fn named_by_each(&self) -> &[BTreeSet<&'a Name>; 2] {
        let named_by = |function: &'a Function| {
            let mut names = BTreeSet::new();
            insts(function)
                .flat_map(Inst::uses)
                .for_each(|used| each_global(&used.value, &mut |name| _ = names.insert(name)));
            names
        };
        self.named.get_or_init(|| self.functions.map(named_by))
    }

    /// The globals that either side names.
    pub fn named(&self) -> impl Iterator<Item = &'a Name> + '_ {
        let [source, target] = self.named_by_each();
        source.union(target).copied()
    }

    pub fn is_named_only_by(&self, role: Role, name: &Name) -> bool {
        let [source, target] = self.named_by_each().each_ref().map(|names| names.contains(name));
        source != target && source == (role == Role::Source)
    }

    /// Whether the sides differ in the order of their calls, or in the blocks that make them.
    pub fn calls_have_moved(&self) -> bool {
        let calls = |function: &'a Function| {
            let in_block = |block: &'a Block| {
                block.insts.iter().filter(|inst| inst.call().is_some()).map(move |inst| (&block.name, callee(inst)))
            };
            function.blocks.iter().flat_map(in_block).filter(|(_, name)| {
                !name.is_some_and(|name| Intrinsic::of(name).is_some_and(|it| it.class() != Class::Opaque))
            })
        };
        *self.moved.get_or_init(|| !calls(self.functions[0]).eq(calls(self.functions[1])))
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

    pub fn is_called_by_both(&self, name: &str) -> bool {
        self.calls.get(name).is_some_and(|sides| sides.iter().all(|calls| !calls.is_empty()))
    }

    /// Whether the sides make as many calls to a function, and say different things there of what it may write.
    fn differs_in_footprints(&self, name: &str) -> bool {
        let footprint = |call: &&'a Call| {
            let writes = call.arg_attrs.iter().enumerate().filter(|(_, attrs)| !through_parameter(attrs).write);
            (allowed(call.attrs.0.iter()), writes.map(|(at, _)| at).collect::<Vec<_>>())
        };
        self.calls
            .get(name)
            .is_some_and(|[a, b]| a.len() == b.len() && !a.iter().map(footprint).eq(b.iter().map(footprint)))
    }

    /// Whether the target's declaration of a function lets it access memory that the source's does not.
    pub fn has_wider_declaration(&self, name: &str) -> bool {
        let [Some(old), Some(new)] = self.modules.map(|module| module.function(name)) else { return false };
        let may_write_more =
            |(old, new): (&Attrs, &Attrs)| through_parameter(new).write && !through_parameter(old).write;
        allowed(old.attrs.0.iter().chain(&new.attrs.0)) != allowed(new.attrs.0.iter())
            || old.param_attrs.iter().zip(&new.param_attrs).any(may_write_more)
    }

    /// Whether the target may let a function access more than the source does, by a call or by the declaration.
    pub fn may_access_more_in_target(&self, name: &str) -> bool {
        self.differs_in_footprints(name) || self.has_wider_declaration(name)
    }

    /// Whether the target holds some call of a function to more than a `speculatable` declaration says, or has lost that.
    pub fn target_cannot_speculate(&self, name: &str) -> bool {
        let is_lost = self.modules[1].function(name).is_some_and(|it| !it.attrs.has(Attribute::Speculatable));
        let describes_callee = |call: &&Call| crate::call::says_more_than_declaration(call);
        self.calls
            .get(name)
            .is_some_and(|[_, calls]| !calls.is_empty() && (is_lost || calls.iter().any(describes_callee)))
    }

    /// Whether either side calls a function that may return twice.
    pub fn returns_twice(&self) -> bool {
        let is_declared_so = |name: &str| {
            self.modules.iter().filter_map(|it| it.function(name)).any(|it| it.attrs.has(Attribute::ReturnsTwice))
        };
        let is_marked =
            |calls: &[Vec<&Call>; 2]| calls.iter().flatten().any(|call| call.attrs.has(Attribute::ReturnsTwice));
        *self
            .returns_twice
            .get_or_init(|| self.calls.iter().any(|(name, calls)| is_declared_so(name) || is_marked(calls)))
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

    /// The same, or that some calls promise more than others. Their order in the text does not show which paths make them.
    pub fn may_promise_otherwise(&self, name: &str) -> bool {
        let is_alike =
            |calls: &[&Call]| (&calls[0].ret_attrs, &calls[0].arg_attrs) == (&calls[1].ret_attrs, &calls[1].arg_attrs);
        self.differs(name) || self.calls.get(name).is_some_and(|[calls, _]| !calls.windows(2).all(is_alike))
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
