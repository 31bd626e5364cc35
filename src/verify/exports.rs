//! Globals that other modules can reach, and that two versions of a module define differently.
//!
//! A proof takes the environment to be the same for both sides. With such a global it is not: any callee may read it,
//! and any pointer may lead to it, although the function never names it.

use llrefine_ir::edit::insts;
use llrefine_ir::{Alias, Function, Global, Inst, Linkage, Module, Name, Op, Operand, Type, UnnamedAddr, Value};
use llrefine_kernel::module::{constant_offset, is_local, is_same_constant};
use llrefine_sem::is_interposable;
use rustc_hash::{FxHashMap, FxHashSet};

struct Comparison<'a> {
    modules: [&'a Module; 2],
    /// The internal constants that have been paired, and those among them that are yet to be compared.
    paired: FxHashSet<[&'a Name; 2]>,
    pending: Vec<[&'a Operand; 2]>,
    /// For a global of the target: the first of the source's, with an address that matters, in whose place it was found.
    stands_for: FxHashMap<&'a Name, &'a Name>,
}

/// The first exported variable that the target makes less usable, or constant in which it may hold what the
/// source's does not.
pub fn changed_global<'a>(source: &'a Module, target: &'a Module) -> Option<&'a Name> {
    let (paired, pending, stands_for) = Default::default();
    let mut comparison = Comparison { modules: [source, target], paired, pending, stands_for };
    let mut has_changed = |old: &&'a Global| {
        let Some(new) = target.global(&old.name) else { return false };
        let Some((before, after)) = old.init.as_ref().zip(new.init.as_ref()) else { return false };
        comparison.is_less_usable(old, new) || old.constant && !comparison.refines(before, after)
    };
    // An appending global, such as `llvm.used`, is a list for the linker.
    let is_exported = |global: &&Global| !is_local(global.linkage) && global.linkage != Linkage::Appending;
    let variable = source.globals.iter().filter(is_exported).find(&mut has_changed).map(|old| &old.name);
    let mut aliases = source.aliases.iter().filter(|old| !is_local(old.linkage));
    let leads_to_other_data = |old: &&'a Alias| {
        let is_data = place(source, &old.target).is_some_and(|(name, _)| source.global(name).is_some());
        let new = target.aliases.iter().find(|new| is_data && new.name == old.name);
        new.is_some_and(|new| !comparison.refines(&old.target, &new.target))
    };
    variable.or_else(|| aliases.find(leads_to_other_data).map(|old| &old.name))
}

/// Whether a function has a pointer, or calls code that may have one.
pub fn may_read_memory(function: &Function) -> bool {
    let calls_out = |inst: &Inst| inst.call().is_some() && inst.intrinsic().is_none();
    let has_pointer = |inst: &Inst| inst.operands.iter().any(|operand| matches!(operand.ty.scalar(), Type::Ptr(_)));
    insts(function).any(|inst| calls_out(inst) || has_pointer(inst))
}

/// The symbol that a constant pointer is based on, and its offset from that.
fn place<'a>(module: &Module, pointer: &'a Operand) -> Option<(&'a Name, i64)> {
    match &pointer.value {
        Value::Global(name) => Some((name, 0)),
        Value::Expr(expr) => {
            let Op::GetElementPtr { source, .. } = &expr.op else { return None };
            let (name, start) = place(module, &expr.operands[0])?;
            Some((name, start.checked_add(constant_offset(&module.layout, source, &expr.operands[1..])?)?))
        }
        _ => None,
    }
}

fn may_be_poison(constant: &Operand) -> bool {
    match &constant.value {
        Value::Poison | Value::Expr(_) | Value::Other(_) => true,
        Value::Aggregate(parts) => parts.iter().any(may_be_poison),
        Value::Splat(part) => may_be_poison(part),
        _ => false,
    }
}

impl<'a> Comparison<'a> {
    /// Whether the target's global is smaller, less aligned or newly constant, or a constant that the linker may now replace.
    fn is_less_usable(&self, old: &Global, new: &Global) -> bool {
        let [before, after] = [(self.modules[0], old), (self.modules[1], new)].map(|(module, global)| {
            (module.layout.alloc_size(&global.ty), global.align.unwrap_or(module.layout.abi_align(&global.ty)))
        });
        let is_unsettled = old.constant && is_interposable(new.linkage) && !is_interposable(old.linkage);
        after.0 < before.0 || after.1 < before.1 || new.constant && !old.constant || is_unsettled
    }

    /// Whether the new contents refine the old, with those of the internal constants that they point to.
    fn refines(&mut self, old: &'a Operand, new: &'a Operand) -> bool {
        self.pending = vec![[old, new]];
        while let Some([old, new]) = self.pending.pop() {
            if old.ty != new.ty || !self.top_refines(old, new) {
                return false;
            }
        }
        true
    }

    /// Leaves the parts pending.
    fn top_refines(&mut self, old: &'a Operand, new: &'a Operand) -> bool {
        let [source, target] = self.modules;
        if let Some(((before, offset), (after, new_offset))) = place(source, old).zip(place(target, new)) {
            let is_inside =
                |global: &Global| u64::try_from(offset).is_ok_and(|at| at <= target.layout.alloc_size(&global.ty));
            let is_no_poison = offset == 0 || old == new || target.global(after).is_some_and(is_inside);
            return offset == new_offset && is_no_poison && self.pair_symbols(before, after);
        }
        let (before, after) = match (&old.value, &new.value) {
            (Value::Poison, _) => return true,
            (Value::Undef, _) => return !may_be_poison(new),
            (Value::Aggregate(before), Value::Aggregate(after)) => (&before[..], &after[..]),
            (Value::Expr(before), Value::Expr(after)) if before.op == after.op => {
                (&before.operands[..], &after.operands[..])
            }
            _ => return is_same_constant(&source.layout, old, new),
        };
        self.pending.extend(before.iter().zip(after).map(<[_; 2]>::from));
        before.len() == after.len()
    }

    /// An internal constant counts by its contents, since passes merge those whose addresses do not matter. Any other symbol counts by its name.
    fn pair_symbols(&mut self, old: &'a Name, new: &'a Name) -> bool {
        let contents = |module: &'a Module, name: &Name| {
            module.global(name).filter(|global| global.constant && is_local(global.linkage))?.init.as_ref()
        };
        let globals = self.modules[0].global(old).zip(self.modules[1].global(new));
        let has_address = globals.is_some_and(|(before, _)| before.unnamed_addr == UnnamedAddr::None);
        let is_merged = has_address && *self.stands_for.entry(new).or_insert(old) != old;
        if is_merged || globals.is_some_and(|(before, after)| self.is_less_usable(before, after)) {
            return false;
        }
        let Some(both) = contents(self.modules[0], old).zip(contents(self.modules[1], new)) else { return old == new };
        self.pending.extend(self.paired.insert([old, new]).then_some(<[_; 2]>::from(both)));
        true
    }
}
