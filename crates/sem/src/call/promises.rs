//! What attributes and alias metadata promise of a call whose body is not followed.

use super::Site;
use super::behaviour::{Behaviour, Effects, Passed, Treatment};
use super::effects;
use crate::Unknown;
use crate::attr;
use crate::attr::{Bounds, Capture, Rule, through_parameter};
use crate::exec::Exec;
use crate::memory;
use crate::memory::{BLOCK_BITS, Footprint, HANDLE_BITS, Manner, Mem, ObjectKind};
use crate::value;
use crate::value::{Lane, Val};
use llrefine_ir::analysis::Origin;
use llrefine_ir::{Attr, Attribute, MetadataKind, Op, Tail, Type, Value};
use llrefine_term::Term;

const RULED_OUT: &str = "a call does what an attribute rules out";

/// The subjects of a behaviour from this one on are the function's own parameters, as a callee finds them in memory.
const FOUND_PARAMETERS: usize = 1 << 16;

/// The event with this handle may have these behaviours, which the running functions may rule out.
pub(crate) fn keep_frame_promises(x: &mut Exec, handle: Term, possible: Behaviour) {
    let ruled_out: Behaviour = x.callers().map(Behaviour::ruled_out_in).collect();
    let broken = effects::behaves(x.w, handle, ruled_out & possible);
    x.undefined_if(broken, "a volatile or atomic operation does what an attribute of the function rules out");
}

pub(super) fn check_promises<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, effects: &Effects<'a>, handle: Term) {
    let mut ruled_out = keep_reads_to_own_writes(x, effects, handle);
    // LangRef "nocallback": it has no effect on a function that the module defines.
    let stays_outside = site.has(Attribute::NoCallback) && site.callee.is_none_or(|callee| callee.is_declaration());
    if stays_outside || !x.frames[0].function.attrs.has(Attribute::NoRecurse) {
        ruled_out -= Behaviour::REENTERS_CALLER;
    }
    for access in [Behaviour::READS, Behaviour::WRITES] {
        if ruled_out.contains(access) && effects.may(access) {
            ruled_out -= access;
            keep_to_arguments(x, handle, access);
        }
    }
    keep_promises_of_copies(x, site, handle);
    keep_promises_of_followed_callees(x, effects, handle, stays_outside);

    ruled_out |= effects.forbidden;
    if !x.w.is_source() && x.state.memory.objects().all(|(id, _)| !x.w.blocks.of(x.w.role).shown.contains(&id)) {
        if ruled_out.contains(Behaviour::FREES | Behaviour::FREES_LOCALS) {
            keep_off_blocks_of_earlier_callees(x, handle);
        }
        ruled_out -= Behaviour::ON_LOCALS;
    }
    let mut broken = effects::behaves(x.w, handle, ruled_out);
    if matches!(site.call.tail, Tail::Tail | Tail::MustTail) {
        keep_off_the_stack(x, effects, handle);
    }
    // What the callee initialises through one argument, it may first have read through another.
    let (plain, initialised): (Vec<_>, Vec<_>) = effects.passed.iter().partition(|it| it.initialised.is_empty());
    for passed in plain.into_iter().chain(initialised) {
        let this = effects::treats(x.w, handle, passed, passed.forbidden);
        broken = x.w.t.or(broken, this);
        keep_promises_of_caller(x, passed, handle);
        if effects.keeps_only_by_throwing && x.w.precision.expand {
            // LLVM takes it that no callee does this, and LangRef does not say.
            let throws = effects::treats(x.w, handle, passed, Treatment::keeps(Capture::PROVENANCE));
            x.w.approximate_if(throws, "it needs a call that writes nothing to throw the pointer that it is given");
        }
        for (low, high) in &passed.initialised {
            let key = x.w.intern(&format!("{} {low} {high}", passed.position));
            let key = x.w.t.int(HANDLE_BITS, u64::from(key));
            let skips = x.w.input(Unknown::LeavesUninitialised, &[handle, key], 1, 0);
            broken = x.w.t.or(broken, skips);
        }
    }
    x.undefined_if(broken, RULED_OUT);
    // LLVM infers `nosync` and `nofree` of a function whose callees touch only its own locals, and LangRef does not say.
    let is_local = |passed: &Passed| !x.w.sets.contains(passed.pointer.targets, memory::FOREIGN);
    let reaches_further = effects.may(Behaviour::ACCESSES | Behaviour::READS_STATE | Behaviour::WRITES_STATE);
    if !reaches_further && effects.passed.iter().all(is_local) {
        let unlikely = ruled_out & (Behaviour::SYNCHRONISES | (Behaviour::FREES - effects.forbidden));
        let does = effects::behaves(x.w, handle, unlikely);
        x.w.approximate_if(does, "it needs a callee to synchronise or to free through its caller's locals alone");
    }
    keep_leaked_promises(x, effects, handle);
    if site.has(Attribute::NoCallback) && effects.may(Behaviour::ACCESSES) && !memory::unaddressed_blocks(x).is_empty()
    {
        x.w.approximate_if(
            Term::TRUE,
            "a `nocallback` function cannot reach an internal variable, which is not modelled",
        );
    }
}

/// LangRef "memory(write)": a function may read back what it has written, and so may its callees. That does not make them
/// `memory(write)` themselves. Gives what else the running functions rule out.
fn keep_reads_to_own_writes(x: &mut Exec, effects: &Effects, handle: Term) -> Behaviour {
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
fn keep_off_blocks_of_earlier_callees(x: &mut Exec, handle: Term) {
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
fn keep_to_arguments(x: &mut Exec, handle: Term, access: Behaviour) {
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

/// LangRef "byval": the copy belongs to the caller, so the attributes of the call restrict what the callee does with it.
fn keep_promises_of_copies<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, handle: Term) {
    let argmem = attr::allowed(site.attrs()).argmem;
    for at in (0..site.inst.operands.len()).filter(|at| site.inst.operands[*at].ty == Type::Ptr(0)) {
        let attrs = site.argument_attrs(at);
        if attrs.has(Attribute::ByVal) {
            let (access, mut forbidden) = (through_parameter(&attrs), Treatment::empty());
            forbidden.set(Treatment::READS, !(access.read && argmem.read) || attrs.has(Attribute::Initializes));
            forbidden.set(Treatment::WRITES, !(access.write && argmem.write));
            let broken = effects::has_flags(x.w, handle, at + 1, forbidden.bits());
            x.undefined_if(broken, RULED_OUT);
        }
    }
}

/// The flags of a behaviour are in terms of the outermost function: its locals, its parameters, and entering it again. So what
/// a followed callee promises of those is not checked exactly.
fn keep_promises_of_followed_callees(x: &mut Exec, effects: &Effects, handle: Term, stays_outside: bool) {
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

/// A `speculatable` callee keeps the promises of its declaration wherever it is called. Those of the running functions
/// may ask for more.
pub(super) fn check_promises_of_callers<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, effects: &Effects<'a>, handle: Term) {
    let ruled_out = keep_reads_to_own_writes(x, effects, handle);
    let broken =
        effects::behaves(x.w, handle, ruled_out & (Behaviour::ACCESSES | Behaviour::READS_STATE) & !effects.forbidden);
    x.undefined_if(broken, RULED_OUT);
    effects.passed.iter().for_each(|passed| keep_promises_of_caller(x, passed, handle));
    if matches!(site.call.tail, Tail::Tail | Tail::MustTail) {
        keep_off_the_stack(x, effects, handle);
    }
    keep_leaked_promises(x, effects, handle);
    record_footprint(x, site, effects, handle, [x.state.memory.shared; 2]);
}

/// LangRef "call": a `tail` call does not access the allocas or the `byval` arguments of its caller.
fn keep_off_the_stack<'a>(x: &mut Exec<'a, '_>, effects: &Effects<'a>, handle: Term) {
    let mut reachable = if effects.may(Behaviour::ACCESSES) { x.state.memory.escaped().to_vec() } else { Vec::new() };
    for passed in &effects.passed {
        effects::add_objects(x, &mut reachable, passed.pointer, x.w.t.bool(passed.may(Treatment::ACCESSES)));
    }
    let uses_stack = effects::behaves(x.w, handle, Behaviour::USES_STACK);
    if x.promises.shares_variable_arguments && effects.may(Behaviour::ACCESSES) {
        x.undefined_if(uses_stack, "a `tail` call uses its caller's variable arguments");
    }
    for (id, visible) in reachable {
        let owner = x.frames.iter().position(|frame| frame.stack.contains(&id) || frame.copies.contains(&id));
        // The caller of a followed callee promises it too if that call is a `tail` call.
        let call_of_owner = x.frames.get(owner.unwrap_or(0) + 1).and_then(|frame| frame.call?.call());
        let is_promised = call_of_owner.is_none_or(|call| matches!(call.tail, Tail::Tail | Tail::MustTail));
        if is_promised && matches!(memory::object(x.w, id).kind, ObjectKind::Stack | ObjectKind::ByVal) {
            let live = x.state.memory.object(id).map_or(Term::FALSE, |state| state.live);
            let uses = x.w.t.all([visible, live, uses_stack]);
            x.undefined_if(uses, "a `tail` call uses its caller's stack");
            let is_passed = effects.passed.iter().any(|it| memory::objects_of(x.w, it.pointer.targets).contains(&id));
            if !is_passed && x.promises.in_numbers.contains(&id) {
                x.w.approximate_if(uses, "it is not known whether a callee can find an address that was only returned");
            }
        }
    }
}

/// What the callee does with a pointer, the running functions do too.
fn keep_promises_of_caller(x: &mut Exec, passed: &Passed, handle: Term) {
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
fn keep_leaked_promises<'a>(x: &mut Exec<'a, '_>, effects: &Effects<'a>, handle: Term) {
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

/// A call's alias metadata covers all that happens during it. So it counts as a read and a write of some byte.
pub(super) fn record_footprint<'a>(
    x: &mut Exec<'a, '_>,
    site: Site<'a>,
    effects: &Effects<'a>,
    handle: Term,
    around: [Mem; 2],
) {
    let kinds = [MetadataKind::NoAlias, MetadataKind::AliasScope, MetadataKind::Tbaa];
    let insts = x.frames.iter().filter_map(|frame| frame.call).chain([site.inst]);
    if insts.into_iter().any(|inst| kinds.iter().any(|kind| inst.attachment(*kind).is_some())) {
        x.w.assume("the alias metadata of a call covers all that happens during the call");
    } else if x.frames.iter().all(|frame| frame.exclusive == 0) {
        return;
    }
    let errno = Behaviour::READS_ERRNO | Behaviour::WRITES_ERRNO;
    let elsewhere = Behaviour::READS | Behaviour::WRITES | Behaviour::SYNCHRONISES | errno;
    let pointers =
        site.inst.operands.iter().filter(|operand| !matches!(operand.ty.scalar(), Type::Int(_) | Type::Float(_)));
    let origins = pointers.map(|operand| attr::local_origin(x, operand));
    let origin = origins.fold(Origin { unknown: effects.may(elsewhere), ..Origin::default() }, Origin::union);
    let address = x.w.input(Unknown::AccessedAddress, &[handle], x.w.address_bits, 0);
    let (address, block) = (x.w.number(address), x.w.input(Unknown::AccessedBlock, &[handle], BLOCK_BITS, 0));
    let (pointer, length) = (Lane { block, ..x.w.null_based(address) }, x.w.t.int(x.w.address_bits, 1));
    for (behaviour, of_state, treatment, write) in [
        (Behaviour::READS, Behaviour::READS_STATE, Treatment::READS, false),
        (Behaviour::WRITES, Behaviour::WRITES_STATE, Treatment::WRITES, true),
    ] {
        let given: Vec<Lane> = effects.passed.iter().filter(|it| it.may(treatment)).map(|it| it.pointer).collect();
        if given.is_empty() && !effects.may(behaviour | of_state) {
            continue;
        }
        let key = x.w.t.bool(write);
        let accesses = x.w.input(Unknown::Accesses, &[handle, key], 1, 0);
        let touch = memory::touch(x, site.inst, (pointer, Origin::UNKNOWN), length, write, accesses);
        let touch = crate::Touch { index: handle, exclusions: attr::exclusions(x, origin), ..touch };
        x.run.footprints.push(Footprint { touch, guard: x.state.guard, around });
        if x.w.precision.expand {
            let objects = x.w.t.int(BLOCK_BITS, crate::OBJECT);
            let mut reachable: Vec<Term> = given.iter().map(|it| x.w.t.eq(it.block, block)).collect();
            reachable.extend(effects.may(behaviour).then(|| x.w.t.ult(block, objects)));
            let reachable = x.w.t.any(reachable);
            let guessed = x.w.and_not(accesses, reachable);
            x.w.approximate_if(guessed, "it needs a call to access memory that it may be unable to reach");
        }
    }
}

/// LangRef "allocalign", "nocreateundeforpoison": what they say of the result of an unknown function.
pub(super) fn keep_promises_of_result<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, args: &[Val], result: &[Lane]) {
    if site.callee.is_some_and(|callee| callee.attrs.has(Attribute::NoCreateUndefOrPoison)) {
        attr::creates_no_poison(x, &args.iter().flatten().copied().collect::<Vec<_>>(), result);
    }
    let is_alignment = |at: &usize| site.argument_attrs(*at).has(Attribute::AllocAlign);
    let Some(at) = (0..args.len()).filter(|_| site.inst.ty == Type::Ptr(0)).find(is_alignment) else { return };
    let (pointer, align) = (value::known_defined(x.w, result[0]), value::known_defined(x.w, args[at][0]));
    let align = x.w.t.resize(align.bits, x.w.t.width(pointer.bits), false);
    let mask = x.w.plus(align, u64::MAX);
    let low = [pointer.bits, result[0].bits].map(|address| {
        let low = x.w.t.and(address, mask);
        x.w.nonzero(low)
    });
    let misaligned = x.w.t.any(low);
    x.undefined_if(misaligned, "a function returns a pointer that is not aligned as its `allocalign` argument says");
}
