//! What the attributes of the running functions promise of each call that they make.

use super::behaviour::{Behaviour, Effects, Passed, Treatment};
use super::effects;
use super::promises::RULED_OUT;
use crate::Unknown;
use crate::attr;
use crate::attr::{Bounds, Capture, Rule, through_parameter};
use crate::exec::Exec;
use crate::memory;
use crate::memory::Manner;
use crate::value::{Lane, Val};
use llrefine_ir::analysis::Origin;
use llrefine_ir::{Attr, Attribute, Op, Type, Value};
use llrefine_term::Term;

/// The subjects of a behaviour from this one on are the function's own parameters, as a callee finds them in memory.
const FOUND_PARAMETERS: usize = 1 << 16;

/// The event with this handle may have these behaviours, which the running functions may rule out.
pub(crate) fn keep_frame_promises(x: &mut Exec, handle: Term, possible: Behaviour) {
    let ruled_out: Behaviour = x.callers().map(Behaviour::ruled_out_in).collect();
    let broken = effects::behaves(x.w, handle, ruled_out & possible);
    x.undefined_if(broken, "a volatile or atomic operation does what an attribute of the function rules out");
}

/// LangRef "memory(write)": a function may read back what it has written, and so may its callees. That does not make them
/// `memory(write)` themselves. Gives what else the running functions rule out.
pub(super) fn keep_reads_to_own_writes(x: &mut Exec, effects: &Effects, handle: Term) -> Behaviour {
    let ruled_out: Behaviour = x.callers().map(Behaviour::ruled_out_in).collect();
    let only_written = ruled_out & (!ruled_out).reads_of_what_is_written();
    let reads = effects::behaves(x.w, handle, only_written - effects.forbidden);
    if reads != Term::FALSE {
        let reads_back = x.w.input(Unknown::ReadsOnlyWhatWasWritten, &[handle], 1, 0);
        let (too_early, guessed) = (x.w.and_not(reads, reads_back), x.w.t.and(reads, reads_back));
        x.undefined_if(too_early, RULED_OUT);
        x.w.approximate_if(guessed, "it is not known whether a callee reads only what its caller has written");
    }
    ruled_out - only_written
}

/// LangRef "nofree" speaks of the blocks that were there before the call. So a running function that has it still lets a
/// callee free what an earlier one allocated, and that callee may not be said to free nothing.
pub(super) fn keep_off_blocks_of_earlier_callees(x: &mut Exec, handle: Term) {
    let ruled_out: Behaviour = x.callers().map(Behaviour::ruled_out_in).collect();
    if ruled_out.contains(Behaviour::FREES) && !ruled_out.contains(Behaviour::WRITES | Behaviour::WRITES_INACCESSIBLE) {
        let (frees, is_first_event) = (effects::behaves(x.w, handle, Behaviour::FREES_LOCALS), x.w.equals(handle, 1));
        let broken = x.w.and_not(frees, is_first_event);
        x.undefined_if(broken, RULED_OUT);
        x.w.approximate_if(broken, "it is not known whether an earlier callee has allocated a block");
    }
}

/// A running function reads, or writes, only its argument memory. A callee may still do so, through copies of the parameters
/// that it finds. The target may always be taken to have left some, since a proof covers the callees that go elsewhere too.
pub(super) fn keep_to_arguments(x: &mut Exec, handle: Term, access: Behaviour) {
    let write = access == Behaviour::WRITES;
    let has_copies = |depth: usize| {
        let argmem = attr::allowed(x.frames[depth].function.attrs.0.iter()).argmem;
        attr::origins_in(x, depth).leaked != 0 && (argmem.write || argmem.read && !write)
    };
    let may_find_copies = !x.w.is_source() || (0..x.frames.len()).any(has_copies);
    let does = effects::behaves(x.w, handle, access);
    let which = if write { Unknown::WritesOnlyCopies } else { Unknown::ReadsOnlyCopies };
    let only_copies = if may_find_copies { x.w.input(which, &[handle], 1, 0) } else { Term::FALSE };
    let (elsewhere, guessed) = (x.w.and_not(does, only_copies), x.w.t.and(does, only_copies));
    x.undefined_if(elsewhere, RULED_OUT);
    x.w.approximate_if(guessed, "it is not known whether a callee can find a copy of a parameter");
}

/// The flags of a behaviour are in terms of the outermost function: its locals, its parameters, and entering it again. So what
/// a followed callee promises of those is not checked exactly.
pub(super) fn keep_promises_of_followed_callees(x: &mut Exec, effects: &Effects, handle: Term, stays_outside: bool) {
    let shows_locals = !x.w.blocks.of(x.w.role).shown.is_empty();
    let (may_access, may_reenter) =
        (effects.may(Behaviour::ACCESSES), effects.may(Behaviour::REENTERS_CALLER) && !stays_outside);
    for depth in 1..x.frames.len() {
        let (function, leaked) = (x.frames[depth].function, attr::origins_in(x, depth).leaked);
        // A `nofree` caller may have its own blocks freed, which its callee may not.
        let may_free_its_own = x.frames[..depth].iter().any(|frame| frame.function.attrs.has(Attribute::NoFree));
        let is_at_stake = |(position, attr): &(Option<usize>, &Attr)| match (*position, attr.kind()) {
            (None, Some(Attribute::NoRecurse)) => may_reenter,
            (None, Some(Attribute::NoFree)) => may_access && (shows_locals || may_free_its_own),
            (None, Some(Attribute::Memory)) => may_access && (shows_locals || leaked != 0),
            (Some(at), Some(Attribute::ReadNone | Attribute::ReadOnly | Attribute::WriteOnly)) => {
                may_access && leaked & Origin::bit(at) != 0
            }
            _ => false,
        };
        for (position, attr) in attr::positioned(&function.attrs, &function.param_attrs).filter(is_at_stake) {
            let rule = Rule::OfCallee(attr.clone(), function.name.clone(), position);
            attr::perhaps_undefined_if(x, Term::TRUE, rule, &[handle]);
        }
    }
}

/// What the callee does with a pointer, the running functions do too.
pub(super) fn keep_promises_of_caller(x: &mut Exec, passed: &Passed, handle: Term) {
    let (operand, pointer) = (passed.operand, passed.pointer);
    for (treatment, write) in [(Treatment::READS, false), (Treatment::WRITES, true)] {
        if passed.may(treatment) && attr::restricts_memory(x) {
            let does = effects::treats(x.w, handle, passed, treatment);
            attr::keep_memory_promises(x, operand, pointer, write, does);
        }
    }
    for part in Capture::all()
        .iter()
        .filter(|part| passed.may(Treatment::keeps(*part)) && attr::may_not_capture(x, *part))
        .collect::<Vec<_>>()
    {
        let keeps = Bounds::exactly(effects::treats(x.w, handle, passed, Treatment::keeps(part)));
        let is_one_pointer = matches!(operand.ty, Type::Ptr(_));
        let lanes = if is_one_pointer { Val::from_elem(pointer, 1) } else { x.operand(operand).unwrap_or_default() };
        attr::note_capture(
            x,
            operand,
            &lanes,
            attr::Route::Call,
            part,
            if is_one_pointer { keeps } else { Bounds::at_most(keeps.may) },
        );
    }
    if attr::watches_initialisation(x) {
        let unwinds = x.w.input(Unknown::Unwinds, &[handle], 1, 0);
        attr::write_unless(x, unwinds, |x| note_initialisation_by_callee(x, passed));
    }
}

/// The callee first writes what it is promised to initialise, and may then access any of the block.
fn note_initialisation_by_callee(x: &mut Exec, passed: &Passed) {
    let (operand, pointer) = (passed.operand, passed.pointer);
    for (low, high) in &passed.initialised {
        let start = memory::offset_pointer(x.w, pointer, *low as u64);
        let length = x.w.t.int(x.w.address_bits, high.wrapping_sub(*low) as u64);
        attr::note_initialisation(x, (operand, start), Some(length), (true, Manner::PLAIN), Bounds::ALWAYS);
    }
    let keeps = Treatment::keeps(Capture::PROVENANCE);
    for (treatment, write) in [(Treatment::READS | keeps, false), (Treatment::WRITES | keeps, true)] {
        let does = Bounds::at_most(x.w.t.bool(passed.may(treatment)));
        attr::note_initialisation(x, (operand, pointer), None, (write, Manner::PLAIN), does);
    }
}

/// A callee may find a copy of a parameter in memory, and access it as the function has promised that nothing does.
pub(super) fn keep_leaked_promises<'a>(x: &mut Exec<'a, '_>, effects: &Effects<'a>, handle: Term) {
    let function = x.frames[0].function;
    if !effects.may(Behaviour::ACCESSES) || !attr::restricts_memory(x) && !attr::watches_initialisation(x) {
        return;
    }
    let (leaked, argmem) = (attr::origins_in(x, 0).leaked, crate::attr::allowed(function.attrs.0.iter()).argmem);
    let has_leaked = |(at, _): &(usize, _)| leaked & Origin::bit(*at) != 0;
    for (at, attrs) in function.param_attrs.iter().enumerate().filter(has_leaked) {
        let (access, mut forbidden) = (through_parameter(attrs), Treatment::empty());
        if effects.may(Behaviour::WRITES) && attr::is_newly_promised(x, at, Attribute::DeadOnReturn) {
            attr::perhaps_undefined_if(
                x,
                Term::TRUE,
                Rule::Own(Attr::Flag(Attribute::DeadOnReturn), Some(at)),
                &[handle],
            );
        }
        let reads_early = attr::is_newly_promised(x, at, Attribute::Initializes);
        forbidden
            .set(Treatment::READS, effects.may(Behaviour::READS) && (!(access.read && argmem.read) || reads_early));
        forbidden.set(Treatment::WRITES, effects.may(Behaviour::WRITES) && !(access.write && argmem.write));
        let broken = effects::has_flags(x.w, handle, FOUND_PARAMETERS + at, forbidden.bits());
        if broken != Term::FALSE {
            x.undefined_if(broken, "a callee accesses a parameter, through a copy of it, as an attribute rules out");
            let is_there = is_published(x, at);
            let guessed = x.w.and_not(broken, is_there);
            x.w.approximate_if(guessed, "it is not known whether a callee can find a copy of the parameter");
        }
    }
}

/// When a global is seen to hold a parameter of the outermost function. Only a counterexample needs to know.
fn is_published(x: &mut Exec, parameter: usize) -> Term {
    let is_in_global = |touch: &&crate::Touch| {
        matches!(touch.inst.op, Op::Store(_)) && matches!(touch.inst.operands[1].value, Value::Global(_))
    };
    let places: Vec<Lane> =
        x.run.touches.iter().rev().filter(is_in_global).take(4).map(|touch| touch.pointer).collect();
    let Some(own) = x.frames[0].env[parameter].as_ref().and_then(|value| value.first().copied()) else {
        return Term::FALSE;
    };
    let size = x.w.address_bits / 8;
    let is_there =
        x.w.precision.expand && places.into_iter().any(|place| memory::read_bytes(x, place, size, 1, true) == Ok(own));
    x.w.t.bool(is_there)
}
