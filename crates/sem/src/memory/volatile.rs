//! LangRef "Volatile Memory Accesses": an access like any other, and an event too.

use super::access;
use super::blocks;
use super::escape;
use super::storage;
use super::{ObjectKind, Reach};
use crate::Unknown;
use crate::call;
use crate::exec::{EventKind, Exec, Guide, Res};
use crate::value::Lane;
use llrefine_ir::{Attribute, Op, Type};
use llrefine_term::Term;

/// The address that the environment sees, and whether it sees one. A local that it has no pointer to may lie anywhere.
fn shown_address(x: &mut Exec, pointer: Lane) -> [Lane; 2] {
    let memory = x.state.memory.clone();
    let is_public = blocks::for_block(x.w, pointer, |w, object| match object {
        Some(id) if blocks::object(w, id).kind == ObjectKind::Stack => {
            memory.object(id).map_or(Term::TRUE, |state| state.escaped)
        }
        _ => Term::TRUE,
    });
    let nowhere = x.w.t.zero(x.w.t.width(pointer.bits));
    let (address, nowhere) = (x.w.as_number(pointer), x.w.number(nowhere));
    [x.w.pick(is_public, address, nowhere), x.w.number(is_public)]
}

/// Emits the event of a volatile access that does not synchronise, and gives its handle. What it reads is the
/// environment's answer, which the two sides share once the bytes at its place are shown to agree.
pub(super) fn volatile_event<'a>(
    x: &mut Exec<'a, '_>,
    guide: &mut dyn Guide<'a>,
    reach: Reach<'a>,
    ty: &Type,
    shape: &str,
    values: &[Lane],
) -> Res<Term> {
    let is_store = matches!(reach.inst.op, Op::Store(_));
    let mut implicit = vec![x.byte(0)];
    if !is_store {
        implicit = storage::read_value(x, reach.pointer, ty, reach.align)?.to_vec();
        implicit.iter().for_each(|lane| escape::escape(x, *lane, Term::TRUE));
    }
    // Where the source reaches memory, the target must too.
    let (inside, dead) = (blocks::in_bounds(x.w, reach.pointer, reach.length), access::is_dead(x, reach.pointer, true));
    let is_memory = x.w.and_not(inside, dead);
    let is_not = x.w.t.not(is_memory);
    implicit.iter_mut().for_each(|lane| *lane = x.w.poison_if(*lane, is_not));
    let [address, is_public] = shown_address(x, reach.pointer);
    implicit.push(is_public);
    let args = [&[address], values].concat();
    let mut event = x.new_event(EventKind::Volatile, shape, args, None);
    event.implicit = implicit;
    Ok(x.emit(guide, event))
}

/// What the volatile operation with this handle may do besides. A store may not return.
pub(super) fn after_volatile(x: &mut Exec, handle: Term, write: bool) {
    x.w.assume("a volatile access leaves in memory what a plain one would");
    call::keep_frame_promises(x, handle, crate::call::Behaviour::OF_VOLATILE);
    x.state.hidden = handle;
    if write {
        let returns = x.w.input(Unknown::Returns, &[handle], 1, 1);
        if x.callers().any(|function| function.attrs.has(Attribute::WillReturn)) {
            let hangs = x.w.t.not(returns);
            x.undefined_if(hangs, "a volatile store in a `willreturn` function does not return");
        } else {
            x.continue_if(returns);
        }
    }
}
