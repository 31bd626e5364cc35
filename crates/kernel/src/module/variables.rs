//! Rules whose conditions can be read off the uses of a symbol, with no solver.

use super::code::{PLAIN, address_of};
use super::constants::{is_constant, part_at};
use super::symbols::alignment;
use super::uses::{Use, UseKind, Uses};
use llrefine_ir::analysis::Cfg;
use llrefine_ir::edit::{callee, index_symbols, insts, replace_uses, rewrite, uses_mut};
use llrefine_ir::{Attr, Attribute, Function, Global, Inst, Module, Name, Op, Operand, Type, Value, ValueId};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Simplification {
    /// A variable that nothing writes is a constant, and a pointer that is loaded from it is known.
    Unwritten,
    /// The writes to a variable that nothing reads go.
    Unread,
    /// Where every store is of one constant, a load gives that once a store has run.
    StoredOnce,
    /// The parts of a variable that are accessed separately become variables.
    Split,
    /// A variable that holds nothing from one call to the next becomes an `alloca`.
    Localise,
    /// A function whose callers are all `norecurse` is so too.
    NoRecursion,
}

/// What a rule does to one function. Instructions are named by their ordinals.
#[derive(Default)]
struct BodyEdits {
    removed: BTreeSet<usize>,
    replaced: BTreeMap<usize, Inst>,
    known: BTreeMap<ValueId, Operand>,
    /// The variables that become locals, with their types and alignments.
    locals: Vec<(Name, Type, u64)>,
    is_not_recursive: bool,
}

#[derive(Default)]
struct Edits {
    bodies: BTreeMap<Name, BodyEdits>,
    constants: BTreeSet<Name>,
    added: Vec<Global>,
}

pub(super) fn simplify(module: &mut Module, rule: Simplification, names: &BTreeSet<Name>) -> bool {
    if names.is_empty() {
        return false;
    }
    let (uses, mut edits) = (Uses::new(module), Edits::default());
    let apply = match rule {
        Simplification::Unwritten => unwritten,
        Simplification::Unread => unread,
        Simplification::StoredOnce => stored_once,
        Simplification::Split => split,
        Simplification::Localise => localise,
        Simplification::NoRecursion => no_recursion,
    };
    for name in names {
        apply(&uses, name, &mut edits);
    }
    edits.make(module)
}

fn unwritten(uses: &Uses, name: &Name, edits: &mut Edits) -> Option<()> {
    let global = uses.private_variable(name).filter(|_| !uses.has(name, UseKind::Write))?;
    // A constant whose address is not significant may be merged with another, which a comparison could show.
    if !global.constant && (global.unnamed_addr == llrefine_ir::UnnamedAddr::None || !uses.is_address_observed(name)) {
        edits.constants.insert(name.clone());
    }
    for found in uses.of(name) {
        if let (Some(ty @ Type::Ptr(_)), Some(offset)) = (found.accessed(), found.offset)
            && let Some(pointer) = part_at(&uses.module.layout, global.init.as_ref()?, offset, ty)
            && is_constant(uses.module, &pointer)
        {
            edits.replace_load(found, pointer);
        }
    }
    Some(())
}

fn is_used(function: &Function, value: ValueId) -> bool {
    insts(function).flat_map(Inst::uses).any(|operand| operand.value == Value::Local(value))
}

fn unread(uses: &Uses, name: &Name, edits: &mut Edits) -> Option<()> {
    uses.private_variable(name)?;
    let accesses = || uses.of(name).iter().filter(|found| found.kind != UseKind::Compare);
    let can_go = |found: &Use| match (found.kind, found.inst.result) {
        (UseKind::Write, _) => found.is_sure,
        (_, loaded) => loaded.is_some_and(|loaded| !is_used(found.function, loaded)),
    };
    accesses().all(can_go).then(|| accesses().for_each(|found| _ = edits.body(found).removed.insert(found.ordinal)))
}

/// Whether one of `stores` runs before `load`, in every call of its function.
fn follows_a_store(load: &Use, stores: &[&Use]) -> bool {
    let mut nearby = stores.iter().filter(|store| std::ptr::eq(store.function, load.function)).peekable();
    let Some(cfg) = nearby.peek().map(|_| Cfg::new(load.function)) else { return false };
    nearby.any(|store| match store.block == load.block {
        true => store.ordinal < load.ordinal,
        false => cfg.dominates(store.block, load.block),
    })
}

fn stored_once(uses: &Uses, name: &Name, edits: &mut Edits) -> Option<()> {
    // A coroutine may go on in another thread, which has its own copy of a thread-local variable.
    let global = uses.scalar_variable(name).filter(|global| !global.thread_local)?;
    let (stores, loads): (Vec<&Use>, Vec<&Use>) = uses.of(name).iter().partition(|found| found.kind == UseKind::Write);
    let value = stores.first()?.stored().filter(|value| is_constant(uses.module, value))?;
    if stores.iter().any(|store| store.stored() != Some(value)) {
        return None;
    }
    let starts_as_null = global.ty == Type::Ptr(0) && global.init.as_ref()?.value == Value::Zero;
    for load in loads {
        if follows_a_store(load, &stores) {
            edits.replace_load(load, value.clone());
        } else if starts_as_null && !load.function.attrs.has(Attribute::NullPointerIsValid) {
            // A call through null is undefined behaviour, so a call through the loaded pointer may take the other value.
            let loaded = Value::Local(load.inst.result?);
            let calls_it = |inst: &Inst| inst.call().is_some_and(|call| call.callee.value == loaded);
            for (ordinal, call) in insts(load.function).enumerate().filter(|(_, inst)| calls_it(inst)) {
                let mut direct = call.clone();
                *uses_mut(&mut direct).nth(call.operands.len())? = value.clone();
                edits.body(load).replaced.insert(ordinal, direct);
            }
        }
    }
    Some(())
}

fn split(uses: &Uses, name: &Name, edits: &mut Edits) -> Option<()> {
    let (global, layout) = (uses.private_variable(name).filter(|global| !global.thread_local)?, &uses.module.layout);
    let mut parts: BTreeMap<u64, Global> = BTreeMap::new();
    for found in uses.of(name) {
        let (offset, ty) = (found.offset?, found.accessed().filter(|ty| **ty != global.ty)?);
        let init = Some(part_at(layout, global.init.as_ref()?, offset, ty)?);
        let name: Name = format!("{name}.at.{offset}").into();
        let part = Global { name, ty: ty.clone(), init, align: Some(1), extra: Default::default(), ..global.clone() };
        if uses.module.symbols.contains_key(&part.name) || parts.entry(offset).or_insert(part).ty != *ty {
            return None;
        }
    }
    let ends = parts.iter().map(|(start, part)| start + layout.store_size(&part.ty));
    if ends.zip(parts.keys().skip(1)).any(|(end, next)| end > *next) {
        return None;
    }
    for found in uses.of(name) {
        let mut inst = found.inst.clone();
        inst.op = if found.kind == UseKind::Read { Op::Load(PLAIN) } else { Op::Store(PLAIN) };
        *inst.operands.last_mut()? = address_of(&parts[&found.offset?]);
        edits.body(found).replaced.insert(found.ordinal, inst);
    }
    edits.added.extend(parts.into_values());
    Some(())
}

/// No other call of the function can come between a store and a load: not from within, as it is `norecurse`, and not in
/// another thread without a race, as it does not synchronise.
fn localise(uses: &Uses, name: &Name, edits: &mut Edits) -> Option<()> {
    let (global, first) = (uses.scalar_variable(name)?, uses.of(name).first()?);
    let (stores, loads): (Vec<&Use>, Vec<&Use>) = uses.of(name).iter().partition(|found| found.kind == UseKind::Write);
    let is_here = |found: &Use| {
        std::ptr::eq(found.function, first.function) && found.inst.operands.last() == Some(&address_of(global))
    };
    let may_synchronise = |inst: &Inst| match (&inst.op, inst.call()) {
        (Op::Load(access) | Op::Store(access), _) => access.volatile || access.atomic.is_some(),
        (_, Some(call)) => {
            let declared = callee(inst).and_then(|name| uses.module.function(name)).map(|callee| &callee.attrs);
            let has = |kind| declared.into_iter().chain([&call.attrs]).any(|attrs| attrs.has(kind));
            // After `longjmp`, a local need not hold what was last stored in it.
            !has(Attribute::NoSync) || has(Attribute::ReturnsTwice)
        }
        (op, None) => op.is_atomic(),
    };
    let holds = first.function.attrs.has(Attribute::NoRecurse)
        && !first.function.attrs.has(Attribute::PresplitCoroutine)
        && global.address_space == uses.module.layout.alloca_address_space()
        && uses.of(name).iter().all(is_here)
        && loads.iter().all(|load| follows_a_store(load, &stores))
        && !insts(first.function).any(may_synchronise);
    holds.then(|| {
        edits.body(first).locals.push((name.clone(), global.ty.clone(), alignment(&uses.module.layout, global)))
    })
}

/// LangRef "norecurse": such a function is never inside a cycle of calls. A cycle through this one passes a caller.
fn no_recursion(uses: &Uses, name: &Name, edits: &mut Edits) -> Option<()> {
    uses.closed_function(name).filter(|function| !function.attrs.has(Attribute::NoRecurse))?;
    let holds = uses.of(name).iter().all(|call| call.function.attrs.has(Attribute::NoRecurse));
    holds.then(|| edits.bodies.entry(name.clone()).or_default().is_not_recursive = true)
}

impl Edits {
    fn body(&mut self, found: &Use) -> &mut BodyEdits {
        self.bodies.entry(found.function.name.clone()).or_default()
    }

    fn replace_load(&mut self, load: &Use, value: Operand) {
        let body = self.body(load);
        body.removed.insert(load.ordinal);
        body.known.extend(load.inst.result.map(|result| (result, value)));
    }

    fn make(mut self, module: &mut Module) -> bool {
        let changes = !self.bodies.is_empty() || !self.constants.is_empty();
        let stack = Type::Ptr(module.layout.alloca_address_space());
        for function in &mut module.functions {
            if let Some(body) = self.bodies.remove(&function.name) {
                body.make(function, &stack);
            }
        }
        module.globals.iter_mut().for_each(|global| global.constant |= self.constants.contains(&global.name));
        module.globals.extend(self.added);
        index_symbols(module);
        changes
    }
}

impl BodyEdits {
    fn make(mut self, function: &mut Function, stack: &Type) {
        function.attrs.0.extend(self.is_not_recursive.then_some(Attr::Flag(Attribute::NoRecurse)));
        for (ordinal, inst) in llrefine_ir::edit::insts_mut(function).enumerate() {
            self.replaced.remove(&ordinal).into_iter().for_each(|new| *inst = new);
        }
        replace_uses(function, |value| self.known.get(&value).cloned());
        let mut slots = Vec::new();
        *function = rewrite(function, |builder, ordinal, mut inst| {
            for (name, allocated, align) in self.locals.drain(..) {
                let alloca = Op::Alloca { allocated, align: Some(align), in_alloca: false, swift_error: false };
                slots.push((Value::Global(name), builder.emit(alloca, stack, Vec::new())));
            }
            for operand in &mut inst.operands {
                if let Some((_, slot)) = slots.iter().find(|(variable, _)| *variable == operand.value) {
                    *operand = slot.clone();
                }
            }
            if !self.removed.contains(&ordinal) {
                builder.push(inst);
            }
        });
    }
}
