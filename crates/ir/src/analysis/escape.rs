//! Locals and internal variables whose address is only used to access them, so that no other pointer can reach them.

use crate::edit::insts;
use crate::{Function, Global, Inst, Intrinsic, Linkage, Module, Op, Operand, Value, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

/// Whether an instruction does no more with the operand at this position than access memory through it.
fn only_accesses(inst: &Inst, position: usize) -> bool {
    use Intrinsic::{LifetimeEnd, LifetimeStart, MemCpy, MemMove, MemSet};
    match inst.op {
        Op::Load(_) => true,
        Op::Store(_) => position == 1,
        Op::CmpXchg { .. } | Op::AtomicRmw(..) => position == 0,
        _ => position < 2 && matches!(inst.intrinsic(), Some(MemCpy | MemMove | MemSet | LifetimeStart | LifetimeEnd)),
    }
}

/// The pointer that an operand is an offset from, given the base of each `getelementptr`.
fn root<'a>(mut operand: &'a Operand, bases: &FxHashMap<ValueId, &'a Operand>) -> &'a Value {
    // Unreachable code may define a value in terms of itself.
    for _ in 0..=bases.len() + 8 {
        operand = match &operand.value {
            Value::Local(value) if bases.contains_key(value) => bases[value],
            Value::Expr(expr) if matches!(expr.op, Op::GetElementPtr { .. }) => &expr.operands[0],
            _ => break,
        };
    }
    &operand.value
}

/// Calls `visit` with each use in a function: the instruction, the pointer's root, and whether it is only accessed.
fn each_use<'a>(function: &'a Function, mut visit: impl FnMut(&'a Inst, &'a Value, bool)) {
    let is_offset = |inst: &Inst| matches!(inst.op, Op::GetElementPtr { .. });
    let offsets = insts(function).filter(|inst| is_offset(inst));
    let bases = offsets.filter_map(|inst| Some((inst.result?, &inst.operands[0]))).collect();
    for inst in insts(function) {
        for (at, operand) in inst.uses().enumerate() {
            visit(inst, root(operand, &bases), at == 0 && is_offset(inst) || only_accesses(inst, at));
        }
    }
}

/// The allocas of a function whose address goes nowhere but into accesses, with the offsets from them.
pub fn private_slots(function: &Function) -> FxHashSet<ValueId> {
    let allocas = insts(function).filter(|inst| matches!(inst.op, Op::Alloca { .. }));
    let mut slots: FxHashSet<ValueId> = allocas.filter_map(|inst| inst.result).collect();
    let mut offsets = Vec::new();
    each_use(function, |inst, root, is_access| {
        let Value::Local(root) = root else { return };
        if !is_access {
            slots.remove(root);
        } else if let (Op::GetElementPtr { .. }, Some(offset)) = (&inst.op, inst.result) {
            offsets.push((offset, *root));
        }
    });
    offsets.retain(|(_, root)| slots.contains(root));
    slots.extend(offsets.into_iter().map(|(offset, _)| offset));
    slots
}

/// Calls `visit` with each global that a constant names.
pub fn each_global<'a>(value: &'a Value, visit: &mut impl FnMut(&'a crate::Name)) {
    match value {
        Value::Global(name) => visit(name),
        Value::Aggregate(items) => items.iter().for_each(|item| each_global(&item.value, visit)),
        Value::Splat(item) => each_global(&item.value, visit),
        Value::Expr(expr) => expr.operands.iter().for_each(|item| each_global(&item.value, visit)),
        _ => {}
    }
}

/// What a whole module does with one of its variables, from the most that can be said to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum VariableUse {
    /// It is only loaded whole, and stored with its initializer.
    KeepsInitializer,
    /// It is only accessed by name.
    Unaddressed,
    /// Any pointer may point to it.
    Addressed,
}

impl VariableUse {
    pub fn of(module: &Module, global: &Global) -> VariableUse {
        let is_local = matches!(global.linkage, Linkage::Internal | Linkage::Private);
        let is_placed = global.extra.section.is_some() || global.externally_initialized;
        if !is_local || global.constant || is_placed || !module.extra.asm.is_empty() {
            return VariableUse::Addressed;
        }
        let is_named_in = |value: &Value| {
            let mut named = matches!(value, Value::Other(text) if text.contains(&*global.name));
            each_global(value, &mut |name| named |= *name == global.name);
            named
        };
        let initializers = module.globals.iter().flat_map(|other| &other.init);
        let heads = module.functions.iter().flat_map(|it| it.extra.prefix.iter().chain(&it.extra.prologue));
        let mut constants = initializers.chain(module.aliases.iter().map(|alias| &alias.target)).chain(heads);
        if constants.any(|constant| is_named_in(&constant.value)) {
            return VariableUse::Addressed;
        }
        let mut most = VariableUse::KeepsInitializer;
        let names_it = |function: &&Function| insts(function).flat_map(Inst::uses).any(|it| is_named_in(&it.value));
        for function in module.functions.iter().filter(names_it) {
            each_use(function, |inst, root, is_access| {
                if is_named_in(root) {
                    let is_direct = is_access && matches!(root, Value::Global(_));
                    most = most.max(if is_direct { VariableUse::by(inst, global) } else { VariableUse::Addressed });
                }
            });
        }
        most
    }

    /// What one access to the variable leaves true.
    fn by(inst: &Inst, global: &Global) -> VariableUse {
        let is_whole = |pointer: &Operand| matches!(pointer.value, Value::Global(_));
        let (access, keeps) = match (&inst.op, &inst.operands[..]) {
            (Op::Load(access), [pointer]) => (access, is_whole(pointer) && inst.ty == global.ty),
            (Op::Store(access), [value, pointer]) => (access, is_whole(pointer) && global.init.as_ref() == Some(value)),
            _ => return VariableUse::Unaddressed,
        };
        match keeps && !access.volatile && access.atomic.is_none() {
            true => VariableUse::KeepsInitializer,
            false => VariableUse::Unaddressed,
        }
    }
}
