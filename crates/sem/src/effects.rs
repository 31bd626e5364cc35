//! What a call to an unknown function does to memory, and what its attributes promise of that.
//!
//! The callee's behaviour is an input, a set of flags for the call and one for each pointer that it is given. An
//! attribute makes some flags undefined behaviour. So it is an assumption in the source and an obligation in the target.

use super::blocks::{BLOCK_BITS, FOREIGN, INTEGER, ObjectId, ObjectKind};
use super::call::Site;
use super::event::View;
use super::exec::Exec;
use super::lane::Lane;
use super::memory::{HANDLE_BITS, Location};
use llrefine_ir::{Access, Attr, Attribute, Attrs, Captured, Captures, MemoryEffects, Op, Operand, Tail, Value};
use llrefine_term::Term;

const FLAG_BITS: u32 = 16;
// Of a call, and of a pointer that it is given.
const READS: u64 = 1;
const WRITES: u64 = 1 << 1;
const FREES: u64 = 1 << 2;
// Of a call.
const READS_HIDDEN: u64 = 1 << 3;
const WRITES_HIDDEN: u64 = 1 << 4;
const SYNCHRONISES: u64 = 1 << 5;
const RECURSES: u64 = 1 << 6;
const CALLS_BACK: u64 = 1 << 7;
const USES_STACK: u64 = 1 << 8;
const RETURNS_ALIAS: u64 = 1 << 9;
// Of a pointer: four ways to capture it, and the same through the result.
const CAPTURES: u32 = 3;
const CAPTURES_BY_RESULT: u32 = 7;
const ALIASES: u64 = 1 << 11;

const BOTH: Access = Access { read: true, write: true };
const ALL: Captured = Captured { address_is_null: true, address: true, read_provenance: true, provenance: true };

/// The memory that a list of attributes allows a function to access.
pub(super) fn allowed<'b>(attrs: impl Iterator<Item = &'b Attr>) -> MemoryEffects {
    let both = |a: Access, b: Access| Access { read: a.read && b.read, write: a.write && b.write };
    let anything = MemoryEffects { argmem: BOTH, inaccessible: BOTH, errno: BOTH, target: [BOTH; 2], other: BOTH };
    attrs.fold(anything, |all, attr| match attr {
        Attr::Memory(this) => MemoryEffects {
            argmem: both(all.argmem, this.argmem),
            inaccessible: both(all.inaccessible, this.inaccessible),
            errno: both(all.errno, this.errno),
            target: [both(all.target[0], this.target[0]), both(all.target[1], this.target[1])],
            other: both(all.other, this.other),
        },
        _ => all,
    })
}

/// Access to state that this module cannot name.
pub(super) fn hidden(memory: &MemoryEffects) -> Access {
    let parts = [memory.inaccessible, memory.errno, memory.target[0], memory.target[1]];
    Access { read: parts.iter().any(|part| part.read), write: parts.iter().any(|part| part.write) }
}

pub(super) fn through_parameter(attrs: &Attrs) -> Access {
    let none = attrs.has(Attribute::ReadNone);
    Access { read: !none && !attrs.has(Attribute::WriteOnly), write: !none && !attrs.has(Attribute::ReadOnly) }
}

pub(super) fn captures(attrs: &Attrs) -> Captures {
    let both = |a: Captured, b: Captured| Captured {
        address_is_null: a.address_is_null && b.address_is_null,
        address: a.address && b.address,
        read_provenance: a.read_provenance && b.read_provenance,
        provenance: a.provenance && b.provenance,
    };
    attrs.0.iter().fold(Captures { ret: ALL, other: ALL }, |all, attr| match attr {
        Attr::Captures(this) => Captures { ret: both(all.ret, this.ret), other: both(all.other, this.other) },
        _ => all,
    })
}

fn flags_of(captured: Captured) -> u64 {
    let parts = [captured.address_is_null, captured.address, captured.read_provenance, captured.provenance];
    parts.iter().enumerate().map(|(at, part)| u64::from(*part) << at).sum()
}

fn unless(allowed: bool, flag: u64) -> u64 {
    if allowed { 0 } else { flag }
}

/// A pointer that a call is given.
pub(super) struct Passed<'a> {
    position: usize,
    operand: &'a Operand,
    pointer: Lane,
    /// The flags that it cannot have.
    forbidden: u64,
    initialised: Vec<(i64, i64)>,
}

impl<'a> Passed<'a> {
    pub fn new(position: usize, operand: &'a Operand, pointer: Lane, attrs: &Attrs) -> Passed<'a> {
        let (access, captures) = (through_parameter(attrs), captures(attrs));
        let forbidden = unless(access.read, READS)
            | unless(access.write, WRITES)
            | unless(!attrs.has(Attribute::NoFree), FREES)
            | unless(!attrs.has(Attribute::NoAlias), ALIASES)
            | (flags_of(captures.other) ^ 15) << CAPTURES
            | (flags_of(captures.ret) ^ 15) << CAPTURES_BY_RESULT;
        Passed { position, operand, pointer, forbidden, initialised: super::initializes::ranges(attrs).collect() }
    }

    fn may(&self, flags: u64) -> bool {
        !self.forbidden & flags != 0
    }
}

pub(super) struct Effects<'a> {
    /// The flags that the call cannot have.
    forbidden: u64,
    passed: Vec<Passed<'a>>,
}

impl<'a> Effects<'a> {
    pub fn of(site: Site<'a>, mut passed: Vec<Passed<'a>>) -> Effects<'a> {
        let memory =
            if site.call.bundles.is_empty() { allowed(site.attrs()) } else { allowed(site.call.attrs.0.iter()) };
        let side_effect = matches!(&site.call.callee.value, Value::Asm(asm) if asm.side_effect);
        let writes = memory.other.write || memory.argmem.write;
        let forbidden = unless(memory.other.read, READS)
            | unless(memory.other.write, WRITES)
            | unless(hidden(&memory).read, READS_HIDDEN)
            | unless(hidden(&memory).write || side_effect, WRITES_HIDDEN)
            | unless((writes || memory.inaccessible.write) && !site.has(Attribute::NoFree), FREES)
            | unless(!site.has(Attribute::NoSync), SYNCHRONISES)
            | unless(!site.has(Attribute::NoRecurse), RECURSES)
            | unless(!site.has(Attribute::NoCallback), CALLS_BACK)
            | unless(!site.result_attrs().has(Attribute::NoAlias), RETURNS_ALIAS);
        let silent = !writes && site.has(Attribute::NoUnwind) && site.has(Attribute::WillReturn);
        for pointer in &mut passed {
            pointer.forbidden |=
                unless(memory.argmem.read, READS) | unless(memory.argmem.write, WRITES) | (forbidden & FREES);
            pointer.forbidden |=
                unless(!silent, 15 << CAPTURES) | unless(site.inst.result.is_some(), 15 << CAPTURES_BY_RESULT);
        }
        Effects { forbidden, passed }
    }

    fn may(&self, flags: u64) -> bool {
        !self.forbidden & flags != 0
    }

    pub fn is_quiet(&self, site: Site) -> bool {
        let ordered =
            site.has(Attribute::Convergent) || site.has(Attribute::NoReturn) || site.has(Attribute::ReturnsTwice);
        !ordered && !self.may(WRITES | WRITES_HIDDEN) && !self.passed.iter().any(|pointer| pointer.may(WRITES))
    }

    /// Whether it writes only hidden state, and does not read that.
    pub fn is_idempotent(&self) -> bool {
        !self.may(WRITES | READS_HIDDEN) && !self.passed.iter().any(|pointer| pointer.may(WRITES))
    }

    pub fn reads_hidden_state(&self) -> bool {
        self.may(READS_HIDDEN)
    }
}

impl<'a> Exec<'a, '_> {
    /// Whether the call's behaviour, or that towards one pointer, has any of `flags`.
    fn behaves(&mut self, handle: Term, pointer: Option<&Passed>, flags: u64) -> Term {
        if flags == 0 {
            return Term::FALSE;
        }
        let subject = self.w.t.int(HANDLE_BITS, pointer.map_or(0, |pointer| pointer.position as u64 + 1));
        let behaviour = self.w.input("behaviour", &[handle, subject], FLAG_BITS, 0);
        let mask = self.w.t.int(FLAG_BITS, flags);
        let shown = self.w.t.and(behaviour, mask);
        self.w.nonzero(shown)
    }

    /// Whether an effect that the attributes allow takes place.
    fn happens(&mut self, handle: Term, pointer: Option<&Passed>, flags: u64, allowed: bool) -> Term {
        let weighed = allowed && self.w.precision.weigh_effects;
        if weighed { self.behaves(handle, pointer, flags) } else { self.w.t.bool(allowed) }
    }

    fn is_foreign(&self, pointer: Lane) -> bool {
        self.w.sets.contains(pointer.targets, FOREIGN) || self.w.sets.contains(pointer.targets, INTEGER)
    }

    /// What the callee may read or write. What it may write is included, since it may as well leave it as it is.
    pub(super) fn call_view(&mut self, site: Site<'a>, effects: &Effects<'a>) -> Option<View> {
        for id in effects.passed.iter().flat_map(|passed| self.w.objects_of(passed.pointer.targets)).collect::<Vec<_>>()
        {
            let Some(state) = self.state.memory.object(id) else { continue };
            self.show(id);
            if effects.may(READS | WRITES) || site.inst.result.is_some() {
                self.escape(state.holds, None, Term::TRUE);
            }
        }
        let mut view = self.public_view();
        if !effects.may(READS | WRITES) {
            (view.everything, view.objects) = (Term::FALSE, Vec::new());
        }
        let used: Vec<&Passed> = effects.passed.iter().filter(|passed| passed.may(READS | WRITES | FREES)).collect();
        for passed in &used {
            if self.is_foreign(passed.pointer) && view.everything == Term::FALSE {
                view.blocks.push(passed.pointer.block);
            }
            self.add_objects(&mut view.objects, passed.pointer, Term::TRUE);
        }
        for passed in used.iter().filter(|passed| !passed.initialised.is_empty()) {
            self.hide_initialised(site, effects, passed, &used, &mut view);
        }
        (view.everything != Term::FALSE || !view.blocks.is_empty() || !view.objects.is_empty()).then_some(view)
    }

    fn add_objects(&mut self, objects: &mut Vec<(ObjectId, Term)>, pointer: Lane, condition: Term) {
        for id in self.w.objects_of(pointer.targets).into_iter().filter(|id| self.state.memory.object(*id).is_some()) {
            let here = self.w.points_into(pointer, id);
            let here = self.w.t.and(here, condition);
            match objects.iter_mut().find(|known| known.0 == id) {
                Some(known) => known.1 = self.w.t.or(known.1, here),
                None => objects.push((id, here)),
            }
        }
    }

    /// LangRef "initializes": the old bytes are dead, unless the callee can reach them another way, or they are
    /// still there to be seen when it unwinds.
    fn hide_initialised(
        &mut self,
        site: Site<'a>,
        effects: &Effects,
        passed: &Passed,
        used: &[&Passed],
        view: &mut View,
    ) {
        let memory = self.state.memory.clone();
        let (reaches_escaped, lands) = (effects.may(READS | WRITES), matches!(site.inst.op, Op::Invoke(_)));
        let dead_on_unwind =
            site.has(Attribute::NoUnwind) || site.argument_attrs(passed.position).has(Attribute::DeadOnUnwind);
        let mut visible = self.w.for_block(passed.pointer, |w, object| {
            let on_stack = object.is_some_and(|id| w.object(id).kind == ObjectKind::Stack);
            let escaped = object.and_then(|id| memory.object(id)).map_or(Term::TRUE, |state| state.escaped);
            if !dead_on_unwind && (lands || !on_stack) {
                Term::TRUE
            } else {
                w.t.and(escaped, w.t.bool(reaches_escaped))
            }
        });
        for other in used.iter().filter(|other| other.position != passed.position) {
            let shared = self.w.t.eq(other.pointer.block, passed.pointer.block);
            visible = self.w.t.or(visible, shared);
        }
        for (low, high) in &passed.initialised {
            let address = self.w.address(passed.pointer);
            let at = Location { block: passed.pointer.block, address: self.w.plus(address, *low as u64) };
            let [length, nothing] =
                [high.wrapping_sub(*low) as u64, 0].map(|length| self.w.t.int(self.w.address_bits, length));
            view.hidden.push((at, self.w.t.ite(visible, nothing, length)));
        }
    }

    /// The call has happened: its promises are kept or broken, and memory is as it left it.
    pub(super) fn take_effect(&mut self, site: Site<'a>, effects: &Effects<'a>, handle: Term) {
        self.check_promises(site, effects, handle);
        let mut blocks = Vec::new();
        let everything = self.happens(handle, None, WRITES, effects.may(WRITES));
        let mut seen = self.state.memory.escaped().to_vec();
        let mut written: Vec<(ObjectId, Term)> =
            seen.iter().map(|(id, escaped)| (*id, self.w.t.and(*escaped, everything))).collect();
        for passed in &effects.passed {
            let writes = self.happens(handle, Some(passed), WRITES, passed.may(WRITES));
            let writes = if passed.initialised.is_empty() { writes } else { self.w.t.bool(passed.may(WRITES)) };
            self.doubt_powerless(passed.pointer, writes);
            self.add_objects(&mut written, passed.pointer, writes);
            self.add_objects(&mut seen, passed.pointer, self.w.t.bool(passed.may(FREES)));
            if self.is_foreign(passed.pointer) && writes != Term::FALSE {
                blocks.push((passed.pointer.block, writes));
            }
            let provenance = 12 << CAPTURES | 12 << CAPTURES_BY_RESULT;
            let captured = self.happens(handle, Some(passed), provenance, passed.may(provenance));
            self.escape(passed.pointer.targets, Some(passed.pointer), captured);
        }
        if allowed(site.attrs()).errno.write && everything != Term::TRUE {
            let errno = self.w.input("errno", &[], BLOCK_BITS - 1, super::blocks::STATIC_BLOCKS - 1);
            blocks.push((self.w.t.zext(errno, BLOCK_BITS), Term::TRUE));
        }
        self.clobber(handle, everything, &blocks, &written);
        let frees = self.happens(handle, None, FREES, effects.may(FREES));
        self.may_free(handle, frees, &seen);
    }

    /// The target may pass a pointer that reaches more than the source's, but the callee cannot make use of that.
    fn doubt_powerless(&mut self, pointer: Lane, writes: Term) {
        if self.w.follows() && self.w.precision.expand {
            let reaches_nothing = self.w.equals(pointer.block, 0);
            let powerless = self.w.t.or(reaches_nothing, pointer.poison);
            let misused = self.w.t.and(powerless, writes);
            self.w.doubt(misused, "it needs a call to write through a pointer that can access nothing");
        }
    }

    /// A callee writes the ranges that it initialises, and may read the rest.
    fn note_initialisation_by(&mut self, passed: &Passed) {
        for (low, high) in passed.initialised.iter().filter(|_| !self.watches.is_empty()).collect::<Vec<_>>() {
            let start = self.offset_pointer(passed.pointer, *low as u64);
            let length = self.w.t.int(self.w.address_bits, high.wrapping_sub(*low) as u64);
            self.note_initialisation(passed.operand, start, Some(length), true, Term::TRUE);
        }
        let reads = self.w.t.bool(passed.may(READS | 12 << CAPTURES));
        self.note_initialisation(passed.operand, passed.pointer, None, false, reads);
    }

    fn check_promises(&mut self, site: Site<'a>, effects: &Effects<'a>, handle: Term) {
        let mut forbidden = effects.forbidden;
        for function in self.callers() {
            let memory = allowed(function.attrs.0.iter());
            forbidden |= unless(memory.other.read, READS)
                | unless(memory.other.write, WRITES)
                | unless(hidden(&memory).read, READS_HIDDEN)
                | unless(hidden(&memory).write, WRITES_HIDDEN)
                | unless(!function.attrs.has(Attribute::NoFree), FREES)
                | unless(!function.attrs.has(Attribute::NoSync), SYNCHRONISES)
                | unless(!function.attrs.has(Attribute::NoRecurse) || site.has(Attribute::NoCallback), RECURSES);
        }
        let mut broken = self.behaves(handle, None, forbidden);
        if matches!(site.call.tail, Tail::Tail | Tail::MustTail) {
            let mut reachable =
                if effects.may(READS | WRITES) { self.state.memory.escaped().to_vec() } else { Vec::new() };
            for passed in &effects.passed {
                self.add_objects(&mut reachable, passed.pointer, self.w.t.bool(passed.may(READS | WRITES)));
            }
            let uses_stack = self.behaves(handle, None, USES_STACK);
            for (id, visible) in reachable {
                if matches!(self.w.object(id).kind, ObjectKind::Stack | ObjectKind::ByVal) {
                    let live = self.state.memory.object(id).map_or(Term::FALSE, |state| state.live);
                    let uses = self.w.t.all([visible, live, uses_stack]);
                    self.undefined_if(uses, "a `tail` call uses its caller's stack");
                }
            }
        }
        for passed in &effects.passed {
            let this = self.behaves(handle, Some(passed), passed.forbidden);
            broken = self.w.t.or(broken, this);
            for (flag, write) in [(READS, false), (WRITES, true)].into_iter().filter(|(flag, _)| passed.may(*flag)) {
                if self.restricts_memory() {
                    let does = self.behaves(handle, Some(passed), flag);
                    self.keep_memory_promises(passed.operand, passed.pointer, write, does);
                }
            }
            if passed.may(14 << CAPTURES_BY_RESULT | 14 << CAPTURES) {
                let does = [2, 12]
                    .map(|part| self.behaves(handle, Some(passed), part << CAPTURES | part << CAPTURES_BY_RESULT));
                self.note_partial_capture(passed.operand, false, does);
            }
            self.note_initialisation_by(passed);
            for (low, high) in &passed.initialised {
                let key = self.w.intern(&format!("{} {low} {high}", passed.position));
                let key = self.w.t.int(HANDLE_BITS, u64::from(key));
                let skips = self.w.input("leaves uninitialised", &[handle, key], 1, 0);
                broken = self.w.t.or(broken, skips);
            }
        }
        self.undefined_if(broken, "a call does what an attribute rules out");
        self.keep_scope_promises(site.inst, handle);
    }
}
