//! Guesses which functions go together, and how their types have changed.

use super::Search;
use llrefine_ir::edit::insts;
use llrefine_ir::{Attribute, Function, Module, Name, Op, Operand, Type, Value};
use llrefine_kernel::module::{Disposal, Simplification, Step, Subject, UseKind, Uses, is_local, retain_unused};
use std::collections::{BTreeMap, BTreeSet};

/// The functions that both modules define under one name.
pub(super) fn namesakes([source, target]: [&Module; 2]) -> impl Iterator<Item = (&Function, &Function)> {
    let pairs = source.functions.iter().filter_map(|old| Some((old, target.function(&old.name)?)));
    pairs.filter(|(old, new)| !old.is_declaration() && !new.is_declaration())
}

/// The operand of each `ret`.
pub(super) fn returned(function: &Function) -> impl Iterator<Item = &Operand> {
    insts(function).filter(|inst| inst.op == Op::Ret).flat_map(|inst| &inst.operands)
}

/// What each call of a function passes at a position.
pub(super) fn passed<'a>(uses: &Uses<'a>, name: &Name, at: usize) -> Vec<&'a Operand> {
    let calls = uses.of(name).iter().filter(|found| found.kind == UseKind::Call);
    calls.filter_map(|found| found.inst.operands.get(at)).collect()
}

pub(super) fn is_blank(operand: &Operand) -> bool {
    matches!(operand.value, Value::Poison | Value::Undef)
}

/// Whether the function returns, and never with a value.
pub(super) fn returns_blank(function: &Function) -> bool {
    returned(function).next().is_some() && returned(function).all(is_blank)
}

impl Search<'_> {
    /// A pass names its copy of `@f` by adding to the name, as in `@f.specialized.1`.
    pub(super) fn pair_clones(&mut self) {
        let [source, target] = self.sides();
        let is_lone = |function: &&Function, other: &Module| {
            is_local(function.linkage) && !other.symbols.contains_key(&function.name)
        };
        let new: Vec<&Function> = target.functions.iter().filter(|function| is_lone(function, source)).collect();
        let mut names = BTreeMap::new();
        for old in source.functions.iter().filter(|function| is_lone(function, target)) {
            let is_clone =
                |new: &&&Function| new.name.strip_prefix(&*old.name).is_some_and(|rest| rest.starts_with('.'));
            if let [clone] = new.iter().filter(is_clone).collect::<Vec<_>>()[..] {
                names.insert(old.name.clone(), clone.name.clone());
            }
        }
        self.rename(names);
    }

    pub(super) fn discard_unused(&mut self) {
        let (uses, mut disposals) = (self.sides().map(Uses::new), BTreeMap::new());
        let is_given = |name: &Name, at| !passed(&uses[0], name, at).into_iter().all(is_blank);
        for (old, new) in namesakes(self.sides()) {
            let (name, before, after) = (|| old.name.clone(), &old.signature, &new.signature);
            if before.ret != Type::Void && after.ret == Type::Void {
                disposals.insert(Subject::Result(name()), Disposal::Remove);
            } else if returns_blank(new) && !returns_blank(old) {
                disposals.insert(Subject::Result(name()), Disposal::Poison);
            }
            if before.variadic && !after.variadic {
                disposals.insert(Subject::Variadic(name()), Disposal::Remove);
            }
            for at in 0..before.params.len() {
                if before.params != after.params {
                    disposals.insert(Subject::Parameter(name(), at), Disposal::Remove);
                } else if passed(&uses[1], &new.name, at).into_iter().any(is_blank) && is_given(&old.name, at) {
                    disposals.insert(Subject::Parameter(name(), at), Disposal::Poison);
                }
            }
        }
        retain_unused(self.modules.source(), &mut disposals);
        self.attempt(&Step::Discard(disposals));
    }

    /// Each round goes one call deeper.
    pub(super) fn rule_out_recursion(&mut self) {
        let gains = |(old, new): &(&Function, &Function)| {
            is_local(old.linkage) && new.attrs.has(Attribute::NoRecurse) && !old.attrs.has(Attribute::NoRecurse)
        };
        loop {
            let names: BTreeSet<Name> =
                namesakes(self.sides()).filter(gains).map(|(old, _)| old.name.clone()).collect();
            if !self.attempt(&Step::Simplify(Simplification::NoRecursion, names)) {
                return;
            }
        }
    }
}
