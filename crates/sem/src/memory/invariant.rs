//! LangRef "invariant.load", and a tbaa tag's constant flag: the place holds the same value throughout.
//!
//! On either side that is a promise about the watched byte. For the source it is also spelled out, for the memory at entry
//! and for the other loads through the same pointer.

use super::blocks;
use super::permission;
use super::storage;
use crate::attr;
use crate::attr::Rule;
use crate::exec;
use crate::exec::Guard;
use crate::exec::{Exec, Res};
use crate::memory::Reach;
use crate::value;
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

/// When two reads of one place are sure to have found different things.
pub fn has_changed(w: &mut World, now: Lane, then: Lane) -> Term {
    if now == then {
        return Term::FALSE;
    }
    let [plain_now, plain_then] = [now, then].map(|lane| value::known_defined(w, lane));
    let t = &mut w.t;
    let parts = [t.ne(plain_now.bits, plain_then.bits), t.ne(now.block, then.block)];
    let (differ, vague) = (t.any(parts), t.or(now.poison, now.varies));
    let changes = [t.ne(now.poison, then.poison), t.ne(now.varies, then.varies), w.and_not(differ, vague)];
    let changed = w.t.any(changes);
    // Where undef is spelled out, whether a value varies is not known exactly.
    let inexact = if w.precision.expand { w.t.or(now.varies, then.varies) } else { Term::FALSE };
    w.and_not(changed, inexact)
}

/// The promise itself. Nobody may write the watched byte, the caller included.
pub(super) fn keep_constant<'a>(x: &mut Exec<'a, '_>, reach: Reach<'a>) {
    if reach.inst.metadata.is_empty() || !is_constant_place(x.module, reach.inst) {
        return;
    }
    let pointer = value::settled(x.w, reach.pointer);
    let (covers, constant) =
        (permission::covers_watched_byte(x.w, pointer, reach.length), permission::watched_byte_is_constant(x.w));
    let changes = x.w.and_not(covers, constant);
    x.undefined_if(changes, "a load promises that its place never changes, and it may");
    let is_local = blocks::for_block(x.w, pointer, |w, object| {
        w.t.bool(object.is_some_and(|id| blocks::object(w, id).kind.is_local()))
    });
    if is_local != Term::FALSE {
        let contents = blocks::objects_of(x.w, pointer.targets).into_iter().filter_map(|id| x.state.memory.object(id));
        let contents: Vec<_> = contents.map(|state| state.contents).collect();
        let operands: Vec<Term> =
            contents.into_iter().map(|it| super::handle_of(x.w, it)).chain([pointer.bits]).collect();
        attr::perhaps_undefined_if(x, is_local, Rule::InvariantLocal, &operands);
    }
}

pub(super) fn keep_invariant<'a>(x: &mut Exec<'a, '_>, reach: Reach<'a>, value: &Val) -> Res<()> {
    let (inst, guard, pointer) = (reach.inst, x.state.guard, reach.pointer);
    let Some(loads) = x.accesses.loads.as_mut().filter(|_| x.w.is_source()) else { return Ok(()) };
    let is_invariant = |inst: &Inst| is_constant_place(x.module, inst);
    let related = |load: &&Load| {
        (load.pointer, &load.inst.ty) == (pointer, &inst.ty)
            && (is_invariant(inst) || is_invariant(load.inst))
            && x.w.guards.extends(guard, load.guard)
    };
    let mut others: Vec<Val> = loads.iter().rev().filter(related).take(COMPARED).map(|it| it.value.clone()).collect();
    loads.push(Load { inst, guard, pointer, value: value.clone() });
    if is_invariant(inst) && blocks::objects_of(x.w, pointer.targets).is_empty() {
        let at_entry = exec::entry_state(x.w).memory.shared;
        let now = std::mem::replace(&mut x.state.memory.shared, at_entry);
        others.push(storage::read_value(x, pointer, &inst.ty, reach.align)?);
        x.state.memory.shared = now;
    }
    // The source may have gone on from the target's copy of a local, which defines what was undef or poison.
    let is_local = blocks::objects_of(x.w, pointer.targets).iter().any(|id| blocks::object(x.w, *id).kind.is_local());
    for (now, then) in others.iter().flat_map(|other| value.iter().zip(other)).filter(|(now, then)| now != then) {
        let changed = has_changed(x.w, *now, *then);
        let was_vague = if is_local { x.w.t.or(then.poison, then.varies) } else { Term::FALSE };
        let changed = x.w.and_not(changed, was_vague);
        x.undefined_if(changed, "the place of an `!invariant.load` changes");
    }
    Ok(())
}
