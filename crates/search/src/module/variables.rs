//! Guesses what has become of the source's variables.

use super::{ROUNDS, Search};
use llrefine_ir::edit::{callee, insts};
use llrefine_ir::{Global, Module, Name, Operand, Type};
use llrefine_kernel::module::{
    Simplification, Step, Use, UseKind, Uses, constructors, is_constant, is_local, is_same_constant,
};
use std::collections::{BTreeMap, BTreeSet};

pub(super) fn internal_variables(module: &Module) -> impl Iterator<Item = &Global> {
    module.globals.iter().filter(|global| is_local(global.linkage))
}

/// The constants that are stored in a variable, each once.
pub(super) fn stored_constants<'a>(uses: &Uses<'a>, name: &Name) -> Vec<&'a Operand> {
    let mut constants = Vec::new();
    for value in uses.of(name).iter().filter_map(Use::stored).filter(|value| is_constant(uses.module, value)) {
        if !constants.contains(&value) {
            constants.push(value);
        }
    }
    constants
}

/// The functions that use a symbol in a way that `counts`.
fn users<'a>(uses: &Uses<'a>, name: &Name, counts: impl Fn(UseKind) -> bool) -> BTreeSet<&'a Name> {
    uses.of(name).iter().filter(|found| counts(found.kind)).map(|found| &found.function.name).collect()
}

fn starts_alike(module: &Module, a: &Global, b: &Global) -> bool {
    a.init.as_ref().zip(b.init.as_ref()).is_some_and(|(a, b)| is_same_constant(&module.layout, a, b))
}

fn indirect_calls(module: &Module) -> usize {
    module.functions.iter().flat_map(insts).filter(|inst| inst.call().is_some() && callee(inst).is_none()).count()
}

impl Search<'_> {
    /// The constructors that the target lacks have left what its variables start with.
    pub(super) fn run_constructors(&mut self) {
        let [source, target] = self.sides();
        let Some((old, new)) = constructors(source).zip(constructors(target)) else { return };
        let Some(count) = old.len().checked_sub(new.len()).filter(|count| *count > 0) else { return };
        let (uses, mut values) = (Uses::new(source), BTreeMap::new());
        let mut reached: BTreeSet<&Name> = old[..count].iter().map(|constructor| constructor.function).collect();
        reached.extend(old[..count].iter().flat_map(|constructor| uses.reached_from(constructor.function)));
        for global in source.globals.iter().filter(|global| !global.constant && reached.contains(&global.name)) {
            let kept = target.global(&global.name).filter(|new| new.ty == global.ty).and_then(|new| new.init.as_ref());
            let stores = uses.of(&global.name).iter().filter(|found| reached.contains(&found.function.name));
            let stored =
                stores.filter_map(Use::stored).rfind(|value| value.ty == global.ty && is_constant(source, value));
            let value = kept.or(stored).filter(|value| global.init.as_ref() != Some(value));
            values.extend(value.map(|value| (global.name.clone(), value.clone())));
        }
        self.attempt(&Step::Construct { count, values });
    }

    /// The internal variables to which the target seems to have applied a rule.
    fn candidates(&self, rule: Simplification, target_uses: &BTreeSet<Name>) -> BTreeSet<Name> {
        let [source, target] = self.sides();
        let has_fewer_indirect_calls =
            rule == Simplification::StoredOnce && indirect_calls(target) < indirect_calls(source);
        let applies = |old: &&Global| match (rule, target.global(&old.name)) {
            (_, None) => true,
            (Simplification::Unwritten, Some(new)) => new.constant && !old.constant,
            (Simplification::Unread, Some(_)) => !target_uses.contains(&old.name),
            (_, Some(_)) => has_fewer_indirect_calls && old.ty == Type::Ptr(0),
        };
        internal_variables(source).filter(applies).map(|global| global.name.clone()).collect()
    }

    pub(super) fn simplify_variables(&mut self) {
        use Simplification::{Localise, Split, StoredOnce, Unread, Unwritten};
        let uses = Uses::new(self.modules.target());
        let names = internal_variables(self.modules.target()).map(|global| &global.name);
        let written: BTreeSet<Name> = names.filter(|name| uses.has(name, UseKind::Write)).cloned().collect();
        for _ in 0..ROUNDS {
            let mut changed = false;
            for rule in [Unread, Unwritten, Split] {
                changed |= self.attempt(&Step::Simplify(rule, self.candidates(rule, &written)));
            }
            changed |= self.pair_parts();
            for rule in [Localise, StoredOnce] {
                changed |= self.attempt(&Step::Simplify(rule, self.candidates(rule, &written)));
            }
            if !changed {
                return;
            }
        }
    }

    /// Pairs the variables that only one side has, by who reads them and how they start.
    fn pair_parts(&mut self) -> bool {
        let sides @ [source, target] = self.sides();
        let [olds, mut news] = [(source, target), (target, source)].map(|(own, other)| {
            let is_lone = |global: &&Global| !global.constant && !other.symbols.contains_key(&global.name);
            internal_variables(own).filter(is_lone).collect::<Vec<_>>()
        });
        if olds.is_empty() || news.is_empty() {
            return false;
        }
        let (uses, mut names) = (sides.map(Uses::new), BTreeMap::new());
        let readers = |side: usize, global: &Global| users(&uses[side], &global.name, |kind| kind == UseKind::Read);
        for old in olds {
            let is_shrunk = |new: &Global| new.ty == Type::Int(1) && matches!(old.ty, Type::Int(2..));
            let fits = |new: &&Global| {
                (starts_alike(source, old, new) || is_shrunk(new)) && readers(0, old) == readers(1, new)
            };
            names.extend(news.iter().position(fits).map(|at| (old.name.clone(), news.remove(at).name.clone())));
        }
        self.rename(names)
    }

    /// Finds each internal constant that the target lacks, or has with other contents, under another name.
    pub(super) fn pair_constants(&mut self) {
        let [source, target] = self.sides();
        let differs =
            |old: &&Global| old.constant && target.global(&old.name).is_some_and(|new| !starts_alike(source, old, new));
        let renumbered: Vec<Name> = internal_variables(source).filter(differs).map(|old| old.name.clone()).collect();
        self.set_apart(renumbered);
        let sides @ [source, target] = self.sides();
        let is_lost = |old: &&Global| old.constant && !target.symbols.contains_key(&old.name);
        let lost: Vec<&Global> = internal_variables(source).filter(is_lost).collect();
        if lost.is_empty() {
            return;
        }
        let (uses, mut renamed, mut merged) = (sides.map(Uses::new), BTreeMap::new(), BTreeMap::new());
        for old in lost {
            let own = users(&uses[0], &old.name, |_| true);
            let shared_users = |new: &&Global| users(&uses[1], &new.name, |_| true).intersection(&own).count();
            let alike = target.globals.iter().filter(|new| new.constant && starts_alike(source, old, new));
            let is_plausible = |new: &&Global| own.is_empty() || shared_users(new) > 0;
            let Some(new) = alike.filter(is_plausible).max_by_key(shared_users) else { continue };
            let is_taken = source.symbols.contains_key(&new.name) || renamed.values().any(|name| *name == new.name);
            if is_taken { &mut merged } else { &mut renamed }.insert(old.name.clone(), new.name.clone());
        }
        self.rename(renamed);
        self.attempt(&Step::Merge(merged));
    }
}
