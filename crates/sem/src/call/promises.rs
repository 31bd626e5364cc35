//! What attributes and alias metadata promise of a call whose body is not followed.

use super::Site;
use super::behaviour::{Behaviour, Effects, Passed, Treatment};
use crate::attr::{Bounds, Capture, through_parameter};
use crate::exec::Exec;
use crate::memory::{BLOCK_BITS, Footprint, HANDLE_BITS, Manner, Mem, ObjectKind};
use crate::value::{Lane, Val};
use llrefine_ir::analysis::Origin;
use llrefine_ir::{Attribute, MetadataKind, Op, Tail, Type, Value};
use llrefine_term::Term;

const RULED_OUT: &str = "a call does what an attribute rules out";

/// The subjects of a behaviour from this one on are the function's own parameters, as a callee finds them in memory.
const FOUND_PARAMETERS: usize = 1 << 16;

impl<'a> Exec<'a, '_> {
    /// The event with this handle may have these behaviours, which the running functions may rule out.
    pub(crate) fn keep_frame_promises(&mut self, handle: Term, possible: Behaviour) {
        let ruled_out: Behaviour = self.callers().map(Behaviour::ruled_out_in).collect();
        let broken = self.behaves(handle, ruled_out & possible);
        self.undefined_if(broken, "a volatile or atomic operation does what an attribute of the function rules out");
    }

    pub(super) fn check_promises(&mut self, site: Site<'a>, effects: &Effects<'a>, handle: Term) {
        let mut ruled_out: Behaviour = self.callers().map(Behaviour::ruled_out_in).collect();
        if site.has(Attribute::NoCallback) {
            ruled_out -= Behaviour::RECURSES;
        }
        let mut broken = self.behaves(handle, effects.forbidden | ruled_out);
        if matches!(site.call.tail, Tail::Tail | Tail::MustTail) {
            self.keep_off_the_stack(effects, handle);
        }
        for passed in &effects.passed {
            let this = self.treats(handle, passed, passed.forbidden);
            broken = self.w.t.or(broken, this);
            self.keep_promises_of_caller(passed, handle);
            for (low, high) in &passed.initialised {
                let key = self.w.intern(&format!("{} {low} {high}", passed.position));
                let key = self.w.t.int(HANDLE_BITS, u64::from(key));
                let skips = self.w.input("leaves uninitialised", &[handle, key], 1, 0);
                broken = self.w.t.or(broken, skips);
            }
        }
        self.undefined_if(broken, RULED_OUT);
        self.keep_leaked_promises(effects, handle);
        if site.has(Attribute::NoCallback) && effects.may(Behaviour::ACCESSES) && !self.unaddressed_blocks().is_empty()
        {
            self.w
                .doubt(Term::TRUE, "a `nocallback` function cannot reach an internal variable, which is not modelled");
        }
    }

    /// LangRef "call": a `tail` call does not access the allocas or the `byval` arguments of its caller.
    fn keep_off_the_stack(&mut self, effects: &Effects<'a>, handle: Term) {
        let mut reachable =
            if effects.may(Behaviour::ACCESSES) { self.state.memory.escaped().to_vec() } else { Vec::new() };
        for passed in &effects.passed {
            self.add_objects(&mut reachable, passed.pointer, self.w.t.bool(passed.may(Treatment::ACCESSES)));
        }
        let uses_stack = self.behaves(handle, Behaviour::USES_STACK);
        for (id, visible) in reachable {
            if matches!(self.w.object(id).kind, ObjectKind::Stack | ObjectKind::ByVal) {
                let live = self.state.memory.object(id).map_or(Term::FALSE, |state| state.live);
                let uses = self.w.t.all([visible, live, uses_stack]);
                self.undefined_if(uses, "a `tail` call uses its caller's stack");
            }
        }
    }

    /// What the callee does with a pointer, the running functions do too.
    fn keep_promises_of_caller(&mut self, passed: &Passed, handle: Term) {
        let (operand, pointer) = (passed.operand, passed.pointer);
        for (treatment, write) in [(Treatment::READS, false), (Treatment::WRITES, true)] {
            if passed.may(treatment) && self.restricts_memory() {
                let does = self.treats(handle, passed, treatment);
                self.keep_memory_promises(operand, pointer, write, does);
            }
        }
        for part in Capture::all()
            .iter()
            .filter(|part| passed.may(Treatment::keeps(*part)) && self.may_not_capture(*part))
            .collect::<Vec<_>>()
        {
            let keeps = Bounds::exactly(self.treats(handle, passed, Treatment::keeps(part)));
            let is_one_pointer = matches!(operand.ty, Type::Ptr(_));
            let lanes =
                if is_one_pointer { Val::from_elem(pointer, 1) } else { self.operand(operand).unwrap_or_default() };
            self.note_capture(operand, &lanes, part, if is_one_pointer { keeps } else { Bounds::at_most(keeps.may) });
        }
        if self.watches_initialisation() {
            for (low, high) in &passed.initialised {
                let start = self.offset_pointer(pointer, *low as u64);
                let length = self.w.t.int(self.w.address_bits, high.wrapping_sub(*low) as u64);
                self.note_initialisation((operand, start), Some(length), (true, Manner::PLAIN), Bounds::ALWAYS);
            }
            let keeps = Treatment::keeps(Capture::PROVENANCE);
            for (treatment, write) in [(Treatment::READS | keeps, false), (Treatment::WRITES | keeps, true)] {
                let does = Bounds::at_most(self.w.t.bool(passed.may(treatment)));
                self.note_initialisation((operand, pointer), None, (write, Manner::PLAIN), does);
            }
        }
    }

    /// A callee may find a copy of a parameter in memory, and access it as the function has promised that nothing does.
    fn keep_leaked_promises(&mut self, effects: &Effects<'a>, handle: Term) {
        let function = self.frames[0].function;
        if !effects.may(Behaviour::ACCESSES) || !self.restricts_memory() && !self.watches_initialisation() {
            return;
        }
        let (leaked, argmem) = (self.origins_in(0).leaked, crate::attr::allowed(function.attrs.0.iter()).argmem);
        let has_leaked = |(at, _): &(usize, _)| leaked & Origin::bit(*at) != 0;
        for (at, attrs) in function.param_attrs.iter().enumerate().filter(has_leaked) {
            let (access, mut forbidden) = (through_parameter(attrs), Treatment::empty());
            let reads_early = self.is_newly_promised(at, Attribute::Initializes);
            forbidden
                .set(Treatment::READS, effects.may(Behaviour::READS) && (!(access.read && argmem.read) || reads_early));
            forbidden.set(Treatment::WRITES, effects.may(Behaviour::WRITES) && !(access.write && argmem.write));
            let broken = self.has_flags(handle, FOUND_PARAMETERS + at, forbidden.bits());
            if broken != Term::FALSE {
                self.undefined_if(
                    broken,
                    "a callee accesses a parameter, through a copy of it, as an attribute rules out",
                );
                let is_there = self.is_published(at);
                let guessed = self.w.and_not(broken, is_there);
                self.w.doubt(guessed, "it is not known whether a callee can find a copy of the parameter");
            }
        }
    }

    /// When a global is seen to hold a parameter of the outermost function. Only a counterexample needs to know.
    fn is_published(&mut self, parameter: usize) -> Term {
        let is_in_global = |touch: &&crate::Touch| {
            matches!(touch.inst.op, Op::Store(_)) && matches!(touch.inst.operands[1].value, Value::Global(_))
        };
        let places: Vec<Lane> =
            self.run.touches.iter().rev().filter(is_in_global).take(4).map(|touch| touch.pointer).collect();
        let Some(own) = self.frames[0].env[parameter].as_ref().and_then(|value| value.first().copied()) else {
            return Term::FALSE;
        };
        let size = self.w.address_bits / 8;
        let is_there =
            self.w.precision.expand && places.into_iter().any(|place| self.read_bytes(place, size, 1, true) == Ok(own));
        self.w.t.bool(is_there)
    }

    /// A call's alias metadata covers all that happens during it. So it counts as a read and a write of some byte.
    pub(super) fn record_footprint(&mut self, site: Site<'a>, effects: &Effects<'a>, handle: Term, around: [Mem; 2]) {
        let kinds = [MetadataKind::NoAlias, MetadataKind::AliasScope, MetadataKind::Tbaa];
        let insts = self.frames.iter().filter_map(|frame| frame.call).chain([site.inst]);
        if !insts.into_iter().any(|inst| kinds.iter().any(|kind| inst.attachment(*kind).is_some())) {
            return;
        }
        self.w.assume("the alias metadata of a call covers all that happens during the call");
        let address = self.w.input("accessed address", &[handle], self.w.address_bits, 0);
        let (address, block) = (self.w.number(address), self.w.input("accessed block", &[handle], BLOCK_BITS, 0));
        let (pointer, length) = (Lane { block, ..self.w.null_based(address) }, self.w.t.int(self.w.address_bits, 1));
        for (behaviour, treatment, write) in
            [(Behaviour::READS, Treatment::READS, false), (Behaviour::WRITES, Treatment::WRITES, true)]
        {
            let given: Vec<Lane> = effects.passed.iter().filter(|it| it.may(treatment)).map(|it| it.pointer).collect();
            if given.is_empty() && !effects.may(behaviour) {
                continue;
            }
            let key = self.w.t.bool(write);
            let accesses = self.w.input("accesses", &[handle, key], 1, 0);
            let touch = self.touch(site.inst, (pointer, Origin::UNKNOWN), length, write, accesses);
            let touch = crate::Touch { index: handle, ..touch };
            self.run.footprints.push(Footprint { touch, guard: self.state.guard, around });
            if self.w.precision.expand {
                let objects = self.w.t.int(BLOCK_BITS, crate::OBJECT);
                let mut reachable: Vec<Term> = given.iter().map(|it| self.w.t.eq(it.block, block)).collect();
                reachable.extend(effects.may(behaviour).then(|| self.w.t.ult(block, objects)));
                let reachable = self.w.t.any(reachable);
                let guessed = self.w.and_not(accesses, reachable);
                self.w.doubt(guessed, "it needs a call to access memory that it may be unable to reach");
            }
        }
    }

    /// LangRef "allocalign", "nocreateundeforpoison": what they say of the result of an unknown function.
    pub(super) fn keep_promises_of_result(&mut self, site: Site<'a>, args: &[Val], result: &[Lane]) {
        if site.has(Attribute::NoCreateUndefOrPoison) {
            self.creates_no_poison(&args.iter().flatten().copied().collect::<Vec<_>>(), result);
        }
        let is_alignment = |at: &usize| site.argument_attrs(*at).has(Attribute::AllocAlign);
        let Some(at) = (0..args.len()).filter(|_| site.inst.ty == Type::Ptr(0)).find(is_alignment) else { return };
        let (pointer, align) = (self.w.known_defined(result[0]), self.w.known_defined(args[at][0]));
        let align = self.w.t.resize(align.bits, self.w.t.width(pointer.bits), false);
        let mask = self.w.plus(align, u64::MAX);
        let low = [pointer.bits, result[0].bits].map(|address| {
            let low = self.w.t.and(address, mask);
            self.w.nonzero(low)
        });
        let misaligned = self.w.t.any(low);
        self.undefined_if(
            misaligned,
            "a function returns a pointer that is not aligned as its `allocalign` argument says",
        );
    }
}
