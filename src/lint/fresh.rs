//! The loads that could read memory which nothing has written.

use super::origin::literal_in;
use llrefine_ir::analysis::Cfg;
use llrefine_ir::edit::{callee, insts};
use llrefine_ir::{BlockId, Function, Inst, Module, Op, Operand, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// By ordinal. What the caller owns counts as initialised.
pub fn suspect_loads(module: &Module, function: &Function) -> FxHashSet<usize> {
    let fresh = fresh_pointers(module, function);
    let blocks = (0..).map(BlockId).zip(&function.blocks);
    let all: Vec<_> = blocks.flat_map(|(id, block)| block.insts.iter().map(move |inst| (id, inst))).collect();
    let cfg = Cfg::new(function);
    let precedes = |a: usize, b: usize| if all[a].0 == all[b].0 { a < b } else { cfg.dominates(all[a].0, all[b].0) };
    let (mut stores, mut markers) = (FxHashMap::<_, Vec<usize>>::default(), FxHashMap::<_, Vec<usize>>::default());
    for (at, (_, inst)) in all.iter().enumerate() {
        match (&inst.op, &inst.operands[..]) {
            (Op::Store(_), [value, pointer]) => stores.entry((&value.ty, pointer)).or_default().push(at),
            (_, [.., pointer]) if callee(inst).is_some_and(|name| name.starts_with("llvm.lifetime.start")) => {
                markers.entry(pointer).or_default().push(at)
            }
            _ => {}
        }
    }
    let is_written = |at: usize, load: &Inst| {
        let (pointer, none) = (&load.operands[0], Vec::new());
        let lasts = |store: usize| markers.get(pointer).unwrap_or(&none).iter().all(|start| precedes(*start, store));
        stores.get(&(&load.ty, pointer)).unwrap_or(&none).iter().any(|store| precedes(*store, at) && lasts(*store))
    };
    let loads = insts(function).enumerate().filter(|(_, inst)| matches!(inst.op, Op::Load(_)));
    loads
        .filter(|(at, load)| is_fresh(module, &fresh, &load.operands[0]) && !is_written(*at, load))
        .map(|(at, _)| at)
        .collect()
}

fn is_fresh(module: &Module, fresh: &[bool], operand: &Operand) -> bool {
    match &operand.value {
        Value::Local(id) => fresh[id.0 as usize],
        Value::Global(name) => module.global(name).and_then(|global| literal_in(global.init.as_ref()?)).is_some(),
        Value::Expr(expr) => expr.operands.iter().any(|part| is_fresh(module, fresh, part)),
        _ => false,
    }
}

/// By `ValueId`: may it point into a local, an allocation, or a variable with undef in it?
fn fresh_pointers(module: &Module, function: &Function) -> Vec<bool> {
    let (mut fresh, mut in_memory, mut grew) = (vec![false; function.values.len()], false, true);
    while std::mem::take(&mut grew) {
        for inst in insts(function) {
            let derived = inst.operands.iter().any(|operand| is_fresh(module, &fresh, operand));
            let allocates = callee(inst).is_some_and(|name| name.contains("alloc") || name.starts_with("_Zn"));
            let is = match inst.op {
                Op::Alloca { .. } => true,
                Op::Load(_) => in_memory && matches!(inst.ty.scalar(), llrefine_ir::Type::Ptr(_)),
                Op::Store(_) => {
                    grew |= is_fresh(module, &fresh, &inst.operands[0]) && !std::mem::replace(&mut in_memory, true);
                    false
                }
                _ => derived || allocates,
            };
            grew |= is && inst.result.is_some_and(|id| !std::mem::replace(&mut fresh[id.0 as usize], true));
        }
    }
    fresh
}
