//! LangRef "Volatile Memory Accesses": an access like any other, and an event too.

use super::{ObjectKind, Reach};
use crate::exec::{EventKind, Exec, Guide, Res};
use crate::value::Lane;
use llrefine_ir::{Attribute, Op, Type};
use llrefine_term::Term;

impl<'a> Exec<'a, '_> {
    /// The address that the environment sees. A local that it has no pointer to may lie anywhere.
    pub(super) fn shown_address(&mut self, pointer: Lane) -> Lane {
        let memory = self.state.memory.clone();
        let is_public = self.w.for_block(pointer, |w, object| match object {
            Some(id) if w.object(id).kind == ObjectKind::Stack => {
                memory.object(id).map_or(Term::TRUE, |state| state.escaped)
            }
            _ => Term::TRUE,
        });
        let nowhere = self.w.t.zero(self.w.t.width(pointer.bits));
        let (address, nowhere) = (self.w.as_number(pointer), self.w.number(nowhere));
        self.w.pick(is_public, address, nowhere)
    }

    /// Emits the event of a volatile access that does not synchronise, and gives its handle. What it reads is the
    /// environment's answer, which the two sides share once the bytes at its place are shown to agree.
    pub(super) fn volatile_event(
        &mut self,
        guide: &mut dyn Guide<'a>,
        reach: Reach<'a>,
        ty: &Type,
        shape: &str,
        values: &[Lane],
    ) -> Res<Term> {
        let is_store = matches!(reach.inst.op, Op::Store(_));
        let mut implicit = vec![self.byte(0)];
        if !is_store {
            implicit = self.read_value(reach.pointer, ty, reach.align)?.to_vec();
            implicit.iter().for_each(|lane| self.escape(*lane, Term::TRUE));
        }
        // Where the source reaches memory, the target must too.
        let (inside, dead) = (self.w.in_bounds(reach.pointer, reach.length), self.is_dead(reach.pointer, true));
        let is_memory = self.w.and_not(inside, dead);
        let is_not = self.w.t.not(is_memory);
        implicit.iter_mut().for_each(|lane| *lane = self.w.poison_if(*lane, is_not));
        let args = [&[self.shown_address(reach.pointer)], values].concat();
        let mut event = self.new_event(EventKind::Volatile, shape, args, None);
        event.implicit = implicit;
        Ok(self.emit(guide, event))
    }

    /// What the volatile operation with this handle may do besides. A store may not return.
    pub(super) fn after_volatile(&mut self, handle: Term, write: bool) {
        self.w.assume("a volatile access leaves in memory what a plain one would");
        self.keep_frame_promises(handle, crate::call::Behaviour::OF_VOLATILE);
        self.state.hidden = handle;
        if write {
            let returns = self.w.input("returns", &[handle], 1, 1);
            if self.callers().any(|function| function.attrs.has(Attribute::WillReturn)) {
                let hangs = self.w.t.not(returns);
                self.undefined_if(hangs, "a volatile store in a `willreturn` function does not return");
            } else {
                self.continue_if(returns);
            }
        }
    }
}
