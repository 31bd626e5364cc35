//! LangRef "invariant.load", and a tbaa tag's constant flag: the place holds the same value throughout.
//!
//! On either side that is a promise about the watched byte. For the source it is also spelled out, for the memory at entry
//! and for the other loads through the same pointer.

use crate::attr::Rule;
use crate::exec::Guard;
use crate::exec::{Exec, Res};
use crate::memory::Reach;
use crate::value::{Lane, Val};
use crate::world::World;
use llrefine_ir::Module;
use llrefine_ir::analysis::is_constant_place;
use llrefine_ir::{Function, Inst};
use llrefine_term::Term;

/// How many earlier loads one is compared with.
const COMPARED: usize = 4;

pub(crate) struct Load<'a> {
    inst: &'a Inst,
    guard: Guard,
    pointer: Lane,
    value: Val,
}

pub(super) fn log_for<'a>(module: &Module, function: &Function) -> Option<Vec<Load<'a>>> {
    llrefine_ir::edit::insts(function).any(|inst| is_constant_place(module, inst)).then(Vec::new)
}

impl World {
    /// When two reads of one place are sure to have found different things.
    pub fn has_changed(&mut self, now: Lane, then: Lane) -> Term {
        if now == then {
            return Term::FALSE;
        }
        let [plain_now, plain_then] = [now, then].map(|lane| self.known_defined(lane));
        let t = &mut self.t;
        let parts = [t.ne(plain_now.bits, plain_then.bits), t.ne(now.block, then.block)];
        let (differ, vague) = (t.any(parts), t.or(now.poison, now.varies));
        let changes = [t.ne(now.poison, then.poison), t.ne(now.varies, then.varies), self.and_not(differ, vague)];
        let changed = self.t.any(changes);
        // Where undef is spelled out, whether a value varies is not known exactly.
        let inexact = if self.precision.expand { self.t.or(now.varies, then.varies) } else { Term::FALSE };
        self.and_not(changed, inexact)
    }
}

impl<'a> Exec<'a, '_> {
    /// The promise itself. Nobody may write the watched byte, the caller included.
    pub(super) fn keep_constant(&mut self, reach: Reach<'a>) {
        if reach.inst.metadata.is_empty() || !is_constant_place(self.module, reach.inst) {
            return;
        }
        let pointer = self.w.settled(reach.pointer);
        let (covers, constant) = (self.w.covers_watched_byte(pointer, reach.length), self.w.watched_byte_is_constant());
        let changes = self.w.and_not(covers, constant);
        self.undefined_if(changes, "a load promises that its place never changes, and it may");
        let is_local =
            self.w.for_block(pointer, |w, object| w.t.bool(object.is_some_and(|id| w.object(id).kind.is_local())));
        self.perhaps_undefined_if(is_local, Rule::InvariantLocal, &[pointer.bits]);
    }

    pub(crate) fn keep_invariant(&mut self, reach: Reach<'a>, value: &Val) -> Res<()> {
        let (inst, guard, pointer) = (reach.inst, self.state.guard, reach.pointer);
        let Some(loads) = self.accesses.loads.as_mut().filter(|_| self.w.follows()) else { return Ok(()) };
        let is_invariant = |inst: &Inst| is_constant_place(self.module, inst);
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
            let changed = self.w.has_changed(*now, *then);
            self.undefined_if(changed, "the place of an `!invariant.load` changes");
        }
        Ok(())
    }
}
