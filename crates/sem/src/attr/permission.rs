//! LangRef "memory(...)", "readnone", "readonly", "writeonly": the accesses that each running function allows.

use super::{Bounds, Rule, allowed, through_parameter};
use crate::exec::Exec;
use crate::memory::ObjectKind;
use crate::value::Lane;
use llrefine_ir::analysis::Origin;
use llrefine_ir::{Access, Attr, Attribute, Attrs, Operand};
use llrefine_term::Term;

const RULED_OUT: &str = "an access that an attribute of the function rules out";

fn permits(access: Access, write: bool) -> bool {
    if write { access.write } else { access.read }
}

impl Exec<'_, '_> {
    pub(crate) fn restricts_memory(&self) -> bool {
        let restricted = |attrs: &Attrs| {
            through_parameter(attrs) != Access { read: true, write: true } || attrs.has(Attribute::DeadOnReturn)
        };
        self.callers()
            .any(|function| function.attrs.has(Attribute::Memory) || function.param_attrs.iter().any(restricted))
    }

    /// Checks an access where `active` holds. Gives when a read is sure to see poison, as where only writing is allowed.
    pub(crate) fn keep_memory_promises(&mut self, operand: &Operand, pointer: Lane, write: bool, active: Term) -> Term {
        let mut hidden = Term::FALSE;
        for (depth, origin) in if self.restricts_memory() { self.origins(operand) } else { Vec::new() } {
            let function = self.frames[depth].function;
            let mut rules = self.location_rules((depth, origin), pointer, write);
            for (parameter, attrs) in function.param_attrs.iter().enumerate() {
                let access = through_parameter(attrs);
                if !permits(access, write) {
                    let based = self.based_on((depth, origin), pointer, parameter);
                    rules.push((Rule::Through { parameter, write }, access, based));
                } else if write && depth == 0 && self.is_newly_promised(parameter, Attribute::DeadOnReturn) {
                    let based = self.based_on((depth, origin), pointer, parameter);
                    let (lost, rule) = (self.both(based, Bounds::exactly(active)), Attr::Flag(Attribute::DeadOnReturn));
                    let why = "`dead_on_return` turns what is written here into poison";
                    self.undefined_within(lost, why, Rule::Own(rule, Some(parameter)), &[]);
                }
            }
            for (rule, access, applies) in rules {
                let broken = self.both(applies, Bounds::exactly(active));
                if write || !access.write {
                    self.undefined_within(broken, RULED_OUT, rule, &[pointer.bits]);
                } else {
                    // What the function has written itself, it may read back.
                    self.perhaps_undefined_if(broken.may, rule, &[pointer.bits]);
                    let is_first = self.w.precision.expand && !self.may_have_written();
                    hidden = self.w.t.or(hidden, if is_first { broken.sure } else { Term::FALSE });
                }
            }
        }
        hidden
    }

    fn may_have_written(&self) -> bool {
        let calls = self.run.events.iter().any(|event| event.address.is_some());
        let to_caller = |pointer: Lane| {
            let objects = self.w.objects_of(pointer.targets);
            objects.len() < self.w.sets.len(pointer.targets)
                || objects.iter().any(|id| self.w.object(*id).kind != ObjectKind::Stack)
        };
        let stores = self.run.touches.iter().any(|touch| touch.write && to_caller(touch.pointer));
        calls || stores || !self.w.quiet_calls[self.w.role as usize].is_empty()
    }

    /// Whether this is the target, and a parameter of it has an attribute that the source's lacks.
    pub(crate) fn is_newly_promised(&self, parameter: usize, kind: Attribute) -> bool {
        !self.w.follows()
            && self.led.1.param_attrs[parameter].has(kind)
            && !self.contract.1.param_attrs[parameter].has(kind)
    }

    /// The locations of `memory(...)` that forbid the access, each with what it allows and whether the pointer is in it.
    fn location_rules(
        &mut self,
        (depth, origin): (usize, Origin),
        pointer: Lane,
        write: bool,
    ) -> Vec<(Rule, Access, Bounds)> {
        let memory = allowed(self.frames[depth].function.attrs.0.iter());
        if permits(memory.argmem, write) && permits(memory.other, write) {
            return Vec::new();
        }
        let outside = Bounds::exactly(self.is_outside(depth, pointer, write));
        let by_argument = match memory.argmem == memory.other {
            true if !permits(memory.errno, write) => Bounds::ALWAYS,
            _ => self.based_on_any((depth, origin), pointer),
        };
        let mut otherwise = Bounds { sure: self.w.t.not(by_argument.may), may: self.w.t.not(by_argument.sure) };
        if permits(memory.errno, write) {
            let errno = self.errno_block();
            let elsewhere = self.w.t.ne(pointer.block, errno);
            otherwise = self.both(otherwise, Bounds::exactly(elsewhere));
        }
        let locations = [(true, memory.argmem, by_argument), (false, memory.other, otherwise)];
        let forbidding = locations.into_iter().filter(|(_, access, _)| !permits(*access, write));
        forbidding
            .map(|(arguments, access, is_in)| (Rule::Location { arguments, write }, access, self.both(is_in, outside)))
            .collect()
    }

    fn based_on_any(&mut self, (depth, origin): (usize, Origin), pointer: Lane) -> Bounds {
        if origin.parameters != 0 && !origin.global && !origin.unknown && (depth == 0 || !origin.stack) {
            return Bounds::ALWAYS;
        }
        let mut any = Bounds::NEVER;
        for parameter in 0..self.frames[depth].function.param_attrs.len() {
            let based = self.based_on((depth, origin), pointer, parameter);
            any = Bounds { sure: self.w.t.or(any.sure, based.sure), may: self.w.t.or(any.may, based.may) };
        }
        any
    }

    /// Whether the caller could observe the access. A function's own stack, and constants, are always allowed.
    fn is_outside(&mut self, depth: usize, pointer: Lane, write: bool) -> Term {
        let own: Vec<_> = self.frames[depth..].iter().flat_map(|frame| frame.stack.clone()).collect();
        self.w.for_block(pointer, |w, object| {
            let is_exempt = |id| match w.object(id).kind {
                ObjectKind::Exclusive | ObjectKind::Stack => own.contains(&id),
                ObjectKind::ByVal => !write || !w.object(id).births.is_empty(),
                ObjectKind::Heap | ObjectKind::Constant | ObjectKind::Function => true,
            };
            w.t.bool(!object.is_some_and(is_exempt))
        })
    }
}
