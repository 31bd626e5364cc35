//! What attributes and alias metadata promise of a call whose body is not followed.

use super::Site;
use super::behaviour::{Behaviour, Effects, Passed, Treatment};
use super::{callers, effects};
use crate::Unknown;
use crate::attr;
use crate::attr::{Capture, through_parameter};
use crate::exec::Exec;
use crate::memory;
use crate::memory::{BLOCK_BITS, Footprint, HANDLE_BITS, Mem, ObjectKind};
use crate::value;
use crate::value::{Lane, Val};
use llrefine_ir::analysis::Origin;
use llrefine_ir::{Attribute, MetadataKind, Tail, Type};
use llrefine_term::Term;

pub(super) const RULED_OUT: &str = "a call does what an attribute rules out";

pub(super) fn check_promises<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, effects: &Effects<'a>, handle: Term) {
    let mut ruled_out = callers::keep_reads_to_own_writes(x, effects, handle);
    // LangRef "nocallback": it has no effect on a function that the module defines.
    let stays_outside = site.has(Attribute::NoCallback) && site.callee.is_none_or(|callee| callee.is_declaration());
    if stays_outside || !x.frames[0].function.attrs.has(Attribute::NoRecurse) {
        ruled_out -= Behaviour::REENTERS_CALLER;
    }
    for access in [Behaviour::READS, Behaviour::WRITES] {
        if ruled_out.contains(access) && effects.may(access) {
            ruled_out -= access;
            callers::keep_to_arguments(x, handle, access);
        }
    }
    keep_promises_of_copies(x, site, handle);
    callers::keep_promises_of_followed_callees(x, effects, handle, stays_outside);

    ruled_out |= effects.forbidden;
    if !x.w.is_source() && x.state.memory.objects().all(|(id, _)| !x.w.blocks.of(x.w.role).shown.contains(&id)) {
        if ruled_out.contains(Behaviour::FREES | Behaviour::FREES_LOCALS) {
            callers::keep_off_blocks_of_earlier_callees(x, handle);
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
        callers::keep_promises_of_caller(x, passed, handle);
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
    callers::keep_leaked_promises(x, effects, handle);
    if site.has(Attribute::NoCallback) && effects.may(Behaviour::ACCESSES) && !memory::unaddressed_blocks(x).is_empty()
    {
        x.w.approximate_if(
            Term::TRUE,
            "a `nocallback` function cannot reach an internal variable, which is not modelled",
        );
    }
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

/// A `speculatable` callee keeps the promises of its declaration wherever it is called. Those of the running functions
/// may ask for more.
pub(super) fn check_promises_of_callers<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, effects: &Effects<'a>, handle: Term) {
    let ruled_out = callers::keep_reads_to_own_writes(x, effects, handle);
    let broken =
        effects::behaves(x.w, handle, ruled_out & (Behaviour::ACCESSES | Behaviour::READS_STATE) & !effects.forbidden);
    x.undefined_if(broken, RULED_OUT);
    effects.passed.iter().for_each(|passed| callers::keep_promises_of_caller(x, passed, handle));
    if matches!(site.call.tail, Tail::Tail | Tail::MustTail) {
        keep_off_the_stack(x, effects, handle);
    }
    callers::keep_leaked_promises(x, effects, handle);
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
