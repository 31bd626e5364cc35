//! LangRef "!invariant.load": the place holds the same value throughout.
//!
//! In the target that is a promise which only the source's own can excuse. In the source it is spelled out for the memory
//! at entry and for the other loads through the same pointer.

use super::access::Reach;
use super::exec::{Exec, Res};
use super::guard::Guard;
use super::lane::{Lane, Val};
use llrefine_ir::{Function, Inst, MetadataKind};
use llrefine_term::Term;

/// How many earlier loads one is compared with.
const COMPARED: usize = 4;

pub(super) struct Load<'a> {
    inst: &'a Inst,
    guard: Guard,
    pointer: Lane,
    value: Val,
}

fn is_invariant(inst: &Inst) -> bool {
    inst.attachment(MetadataKind::InvariantLoad).is_some()
}

pub(super) fn log_for<'a>(function: &Function) -> Option<Vec<Load<'a>>> {
    function.blocks.iter().flat_map(|block| &block.insts).any(is_invariant).then(Vec::new)
}

impl<'a> Exec<'a, '_> {
    pub(super) fn keep_invariant(&mut self, reach: Reach<'a>, value: &Val) -> Res<()> {
        let (inst, guard, pointer) = (reach.inst, self.state.guard, reach.pointer);
        let Some(loads) = self.loads.as_mut().filter(|_| self.w.follows()) else { return Ok(()) };
        let related = |load: &&Load| {
            (load.pointer, &load.inst.ty) == (pointer, &inst.ty)
                && (is_invariant(inst) || is_invariant(load.inst))
                && self.w.guards.extends(guard, load.guard)
        };
        let mut others: Vec<Val> =
            loads.iter().rev().filter(related).take(COMPARED).map(|it| it.value.clone()).collect();
        loads.push(Load { inst, guard, pointer, value: value.clone() });
        if is_invariant(inst) && self.w.objects_of(pointer.targets).is_empty() {
            let at_entry = self.w.entry_state().memory.shared;
            let now = std::mem::replace(&mut self.state.memory.shared, at_entry);
            others.push(self.read_value(pointer, &inst.ty, reach.align)?);
            self.state.memory.shared = now;
        }
        for (now, then) in others.iter().flat_map(|other| value.iter().zip(other)).filter(|(now, then)| now != then) {
            let t = &mut self.w.t;
            let parts = [t.ne(now.bits, then.bits), t.ne(now.block, then.block)];
            let (differ, vague) = (t.any(parts), t.or(now.poison, now.varies));
            let changes = [t.ne(now.poison, then.poison), t.ne(now.varies, then.varies), self.w.and_not(differ, vague)];
            let changed = self.w.t.any(changes);
            // Where undef is spelled out, whether a value varies is not known exactly.
            let inexact = if self.w.precision.expand { self.w.t.or(now.varies, then.varies) } else { Term::FALSE };
            let changed = self.w.and_not(changed, inexact);
            self.undefined_if(changed, "the place of an `!invariant.load` changes");
        }
        Ok(())
    }
}
