//! Calls whose bodies are not followed: events, or functions of what they see if they write nothing.

use super::effects;
use super::plausible;
use super::promises;
use super::site;
use super::{Behaviour, Effects, Passed};
use crate::Unknown;
use crate::attr;
use crate::attr::{Bounds, Capture, Rule};
use crate::call::Site;
use crate::exec;
use crate::exec::Guard;
use crate::exec::{Event, EventKind};
use crate::exec::{Exec, Guide, Res};
use crate::library;
use crate::memory;
use crate::memory::HANDLE_BITS;
use crate::memory::Reach;
use crate::value;
use crate::value::Val;
use crate::world::Role;
use llrefine_ir::{Attribute, Attrs, BundleTag, Call, Operand, Type, Value};
use llrefine_term::Term;

pub(super) fn unknown_call<'a>(
    x: &mut Exec<'a, '_>,
    guide: &mut dyn Guide<'a>,
    site: Site<'a>,
    args: &[Val],
) -> Res<Val> {
    let mut lanes = Vec::new();
    let mut passed = Vec::new();
    for (at, (operand, arg)) in site.inst.operands.iter().zip(args).enumerate() {
        let (attrs, mut arg) = (site.argument_attrs(at), arg.clone());
        if let Some(ty) = attrs.ty(Attribute::ByVal) {
            // The callee sees the bytes and not where they came from.
            let bytes = Type::Array { len: x.module.layout.alloc_size(ty), elem: Type::Int(8).into() };
            x.check_type(&bytes)?;
            let length = x.w.t.int(x.w.address_bits, x.module.layout.alloc_size(ty));
            memory::check_access(
                x,
                Reach {
                    inst: site.inst,
                    operand,
                    pointer: arg[0],
                    length,
                    align: attrs.int(Attribute::Align).unwrap_or(1),
                },
                false,
                Term::TRUE,
            );
            arg = memory::raw_bytes(x, arg[0], x.module.layout.alloc_size(ty))?;
            arg.iter().for_each(|byte| memory::escape_held(x, byte.targets, None, Term::TRUE));
        } else if crate::value::lane_types(&operand.ty).iter().any(|ty| matches!(ty, Type::Ptr(_))) {
            passed.extend(arg.iter().map(|lane| Passed::new(at, operand, *lane, &attrs)));
        } else {
            attr::note_capture(x, operand, &arg, attr::Route::Call, Capture::all(), Bounds::at_most(Term::TRUE));
        }
        lanes.extend(arg);
    }
    for (at, operand) in (args.len()..).zip(site.bundles().flat_map(|bundle| &bundle.operands)) {
        let value = x.operand(operand)?;
        // LLVM counts what a bundle points to as argument memory.
        if matches!(operand.ty, Type::Ptr(_)) {
            passed.push(Passed::new(at, operand, value[0], &Attrs::default()));
        }
        value.iter().for_each(|lane| memory::escape(x, *lane, Term::TRUE));
        attr::note_capture(x, operand, &value, attr::Route::Call, Capture::all(), Bounds::at_most(Term::TRUE));
        lanes.extend(value);
    }
    // LangRef "noalias": the promise is only about memory that is modified.
    let is_constant = |id: &u32| memory::object(x.w, *id).kind.is_constant();
    for passed in &mut passed {
        let objects = memory::objects_of(x.w, passed.pointer.targets);
        if objects.len() == x.w.sets.len(passed.pointer.targets) && objects.iter().all(is_constant) && !x.w.is_source()
        {
            passed.forbidden -= super::behaviour::Treatment::ALIASES;
        }
    }
    let effects = Effects::of(site, passed);
    let view = effects::call_view(x, site, &effects);
    let mut event = x.new_event(EventKind::Call, &site::call_shape(x, site), lanes, view);
    // A call of either side to itself is one event: by induction, the target's refines the source's.
    let is_recursive = site.callee.is_some_and(|callee| std::ptr::eq(callee, x.frames[0].function));
    event.callee = site.callee.map(|callee| if is_recursive { x.source.function } else { callee }.name.clone());
    event.convergent = site.has(Attribute::Convergent);
    let stores = |side: crate::Side| {
        llrefine_ir::edit::insts(side.function).filter(|it| matches!(it.op, llrefine_ir::Op::Store(_))).count()
    };
    if site.intrinsic == Some(llrefine_ir::Intrinsic::Invariant)
        && !x.w.is_source()
        && stores(x.target) > stores(x.source)
    {
        attr::perhaps_undefined_if(x, Term::TRUE, Rule::InvariantRegion, &[]);
    }
    let is_changed = site.bundles().any(|bundle| bundle.tag.kind.is_some()) && library::usage(x).differs(site.name());
    if is_changed || may_rest_on_deopt(x, site) {
        x.w.approximate_if(Term::TRUE, "what an operand bundle means is not modelled");
    }
    if !matches!(site.call.callee.value, Value::Asm(_)) {
        let function = x.operand(&site.call.callee)?[0];
        event.address = Some(x.require_defined(function, "a call through a poison or undef pointer").bits);
        if site.callee.is_none() && !memory::null_is_valid(x, 0) {
            let null = x.w.t.is_zero(function.bits);
            x.undefined_if(null, "a call through a null pointer");
        }
    }
    let quiet = is_quiet(x, site, &effects);
    if library::usage(x).has_wider_declaration(site.name()) && library::usage(x).calls_have_moved() {
        x.w.approximate_if(Term::TRUE, "the target has moved a call, and no longer declares why it may");
    }
    let reads_nothing = !effects.may(Behaviour::READS | Behaviour::READS_STATE) && !effects.reads_arguments();
    if reads_nothing && library::usage(x).count_differs(site.name()) && library::usage(x).is_called_by_both(site.name())
    {
        x.w.approximate_if(x.w.t.bool(!quiet), "a call that only writes may be repeated to no effect");
    }
    if !quiet
        && effects.is_idempotent()
        && library::usage(x).count_differs(site.name())
        && let Some(result) = repeated_call(x, site, &event)
    {
        return Ok(result);
    }
    let handle = if quiet { quiet_handle(x, event, effects.may(Behaviour::READS_STATE)) } else { x.emit(guide, event) };
    if quiet && !effects.writes_arguments() && is_speculatable(x, site) {
        effects::take_captures(x, &effects, handle);
        promises::check_promises_of_callers(x, site, &effects, handle);
    } else {
        plausible::approximate_impossible_callee(x, site, &effects, handle);
        effects::take_effect(x, site, &effects, handle);
        x.promises.has_unmodelled_block |= effects.may(Behaviour::WRITES | Behaviour::WRITES_INACCESSIBLE)
            && !site.result_attrs().has(Attribute::NoAlias);
        come_back(x, guide, site, handle, quiet)?;
    }
    let returnable = effects::returnable(x, &effects, handle);
    let mut result = x.answer_among(handle, &site.inst.ty, &returnable);
    if site.inst.ty == Type::Ptr(0) && x.state.guard != Guard::NEVER {
        result[0] = library::allocated_result(x, site, args, handle, result[0]);
    }
    promises::keep_promises_of_result(x, site, args, &result);
    x.fast_math(site.call.flags, &site.inst.ty, result)
}

/// LLVM takes a `deopt` bundle only to read, while here it may do anything. That shows in the attributes that it infers, and in
/// what it makes of a local that the bundle names.
fn may_rest_on_deopt<'a>(x: &Exec<'a, '_>, site: Site<'a>) -> bool {
    let (old, new) = (x.source.function, x.target.function);
    let is_local = |operand: &Operand| attr::local_origin(x, operand).stack;
    site.bundles().filter(|bundle| bundle.tag.is(BundleTag::Deopt)).any(|bundle| {
        (&old.attrs, &old.param_attrs) != (&new.attrs, &new.param_attrs) || bundle.operands.iter().any(is_local)
    })
}

/// Whether a call is a function from its footprint to its footprint, and no event. One that writes through its
/// arguments must be sure to return. As an event it matches at less cost, so it stays one unless calls have moved.
fn is_quiet<'a>(x: &Exec<'a, '_>, site: Site<'a>, effects: &Effects) -> bool {
    let is_ordered =
        [Attribute::Convergent, Attribute::NoReturn, Attribute::ReturnsTwice].iter().any(|it| site.has(*it));
    let returns = site.has(Attribute::WillReturn) && site.has(Attribute::NoUnwind);
    let may_move = || returns && x.w.precision.bytes && library::usage(x).calls_have_moved();
    !is_ordered
        && !effects.may(Behaviour::WRITES | Behaviour::WRITES_STATE)
        && (!effects.writes_arguments() || may_move())
        && !library::usage(x).may_access_more_in_target(site.name())
}

/// A call that does not read what it writes has no further effect right after the same call.
fn repeated_call<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, event: &Event) -> Option<Val> {
    let last = x.run.events.iter().rfind(|last| last.is_like(event) && last.callee == event.callee)?;
    let contents = |event: &Event| {
        let memory = &event.view.as_ref()?.memory;
        Some((memory.shared, memory.objects().map(|(id, state)| (id, state.contents)).collect::<Vec<_>>()))
    };
    let is_same = (last.address, &last.args) == (event.address, &event.args)
        && contents(last) == contents(event)
        && x.w.guards.extends(event.guard, last.guard);
    let follows_it = x.w.plus(last.index, 1) == event.index;
    x.w.approximate_if(Term::TRUE, "a call that only writes may be repeated to no effect");
    (is_same && follows_it && x.w.is_source()).then(|| x.answer(event.index, &site.inst.ty))
}

/// LangRef "speculatable": the callee returns, and has no undefined behaviour. The source's word for it is taken.
fn is_speculatable<'a>(x: &mut Exec<'a, '_>, site: Site<'a>) -> bool {
    let Some(callee) = site.callee.filter(|callee| callee.attrs.has(Attribute::Speculatable)) else { return false };
    // A function that is running cannot vouch for its own end.
    if x.callers().any(|caller| caller.name == callee.name)
        || !x.w.is_source() && super::reaches(x.module, callee, x.frames[0].function)
        || says_more_than_declaration(site.call)
        || library::usage(x).target_cannot_speculate(site.name()) && x.w.is_source()
    {
        return false;
    }
    let vouched = x.source.module.function(&callee.name).map_or(llrefine_ir::Intrinsic::reserves(site.name()), |old| {
        (&old.attrs, &old.param_attrs, &old.ret_attrs) == (&callee.attrs, &callee.param_attrs, &callee.ret_attrs)
    });
    attr::perhaps_undefined_if(x, x.w.t.bool(!vouched), Rule::Speculatable(callee.name.clone()), &[]);
    vouched
}

/// Whether a call has attributes of its own that say what its callee does.
pub(crate) fn says_more_than_declaration(call: &Call) -> bool {
    let mut at_the_call = call.arg_attrs.iter().chain([&call.attrs]).flat_map(|attrs| &attrs.0);
    at_the_call.any(attr::describes_callee) || call.ret_attrs.has(Attribute::NoAlias)
}

/// A call may unwind or never return, unless it promises otherwise.
pub(crate) fn come_back<'a>(
    x: &mut Exec<'a, '_>,
    guide: &mut dyn Guide<'a>,
    site: Site<'a>,
    handle: Term,
    quiet: bool,
) -> Res<()> {
    let ends = x.w.input(Unknown::Returns, &[handle], 1, 1);
    let diverges = x.w.t.not(ends);
    if site.has(Attribute::WillReturn) || x.frames.iter().any(|frame| frame.function.attrs.has(Attribute::WillReturn)) {
        x.undefined_if(diverges, "a call that was promised to return does not");
    } else {
        if !quiet && site.has(Attribute::MustProgress) {
            let spins = effects::behaves(x.w, handle, Behaviour::SPINS);
            let is_stuck = x.w.t.and(diverges, spins);
            x.undefined_if(is_stuck, "a `mustprogress` function runs for ever without an effect");
        }
        if quiet {
            let going_on = x.state_if(ends);
            x.continue_if(diverges);
            let must_progress = site.has(Attribute::MustProgress);
            x.undefined_if(x.w.t.bool(must_progress), "a `mustprogress` function runs for ever without an effect");
            let event = x.new_event(EventKind::Diverge, "", Vec::new(), None);
            x.emit(guide, event);
            x.set_state(going_on);
        }
        x.continue_if(ends);
    }
    let unwinds = x.w.input(
        Unknown::Unwinds,
        &[handle],
        1,
        u64::from(site.has(Attribute::NoReturn) && !site.has(Attribute::NoUnwind)),
    );
    let is_asm = matches!(&site.call.callee.value, Value::Asm(asm) if !asm.unwind);
    let forbidden =
        matches!(site.inst.op, llrefine_ir::Op::Call(_)) && x.frame().function.attrs.has(Attribute::NoUnwind);
    if site.has(Attribute::NoUnwind) || is_asm || forbidden {
        if x.w.sampler.is_some() && site.has(Attribute::NoReturn) {
            x.set_guard(Guard::NEVER);
        }
        x.undefined_if(unwinds, "a call that was promised not to unwind does");
        return Ok(());
    }
    let exception = x.exception(handle);
    x.unwind(guide, site.inst, unwinds, exception)?;
    let stays = x.w.t.not(unwinds);
    x.continue_if(stays);
    Ok(())
}

/// A quiet call is no event, but a function of what it is given and sees. Each of the target's has a
/// handle of its own. The source's behaves as an earlier one that it is refined by.
fn quiet_handle(x: &mut Exec, mut event: Event, reads_hidden_state: bool) -> Term {
    if reads_hidden_state {
        event.implicit.push(x.w.number(x.state.hidden));
    }
    let (role, count) = (x.w.role, x.w.quiet_calls[x.w.role as usize].len() as u32);
    let mut handle = match x.w.sampler {
        Some(_) => exec::sampled_quiet_handle(x.w, &event),
        None => x.w.var(Unknown::QuietCall, &[role as u32, x.w.instance, count], HANDLE_BITS),
    };
    let sides: &[Role] = if x.w.is_source() { &[Role::Source, Role::Target] } else { &[Role::Target] };
    let mut earlier: Vec<(Role, Event, Term)> = Vec::new();
    for side in sides.iter().filter(|_| x.w.sampler.is_none()) {
        let like = x.w.quiet_calls[*side as usize].iter().rev().filter(|(other, _)| other.is_like(&event));
        earlier.extend(like.map(|(other, handle)| (*side, other.clone(), *handle)));
    }
    if !x.w.is_source() {
        for (_, other, tgt) in earlier.drain(..).filter(|_| x.w.precision.expand).collect::<Vec<_>>() {
            let mut alike = vec![x.w.guards.term(other.guard), x.w.t.ne(handle, tgt)];
            alike.extend(
                event
                    .args
                    .iter()
                    .zip(&other.args)
                    .chain(event.implicit.iter().zip(&other.implicit))
                    .map(|(a, b)| x.w.t.eq(a.bits, b.bits)),
            );
            let alike = x.w.t.all(alike);
            x.w.approximate_if(alike, "repeated calls that write nothing may give different results");
        }
    }
    earlier.retain(|(side, _, handle)| *side == Role::Source || value::may_adopt(x.w, *handle));
    let taken = |other: Term| x.w.quiet_calls[Role::Source as usize].iter().any(|(_, handle)| *handle == other);
    let same = |other: &Event| {
        (&other.args, &other.implicit) == (&event.args, &event.implicit)
            && other.view == event.view
            && other.address == event.address
    };
    let twin = earlier
        .iter()
        .rev()
        .find(|(side, other, tgt)| *side == Role::Target && same(other) && other.guard == event.guard && !taken(*tgt));
    if let Some((_, _, tgt)) = twin {
        handle = *tgt;
        earlier.clear();
    }
    if earlier.len() > 1 {
        // It is then refined by any of them, and the choice among those is not searched.
        let unsure = x.w.t.any(event.args.iter().flat_map(|lane| [lane.poison, lane.varies]));
        x.w.approximate_if(unsure, "one of several calls that write nothing is given poison or undef");
    }
    earlier.sort_by_key(|(side, other, _)| (*side == Role::Target, same(other)));
    for (side, other, tgt) in earlier.iter().skip(earlier.len().saturating_sub(16)) {
        let differs = if same(other) {
            Term::FALSE
        } else if *side == Role::Target {
            let differences = exec::event_differences(x.w, &event, other, count + 1);
            exec::any_difference(x.w, &differences)
        } else {
            exec::differs_from_own(x.w, &event, other, count + 1)
        };
        let ran = if x.w.guards.extends(event.guard, other.guard) { Term::TRUE } else { x.w.guards.term(other.guard) };
        let alike = x.w.and_not(ran, differs);
        handle = x.w.t.ite(alike, *tgt, handle);
        x.w.choices.adopted.push(*tgt);
    }
    x.w.quiet_calls[role as usize].push((event, handle));
    handle
}
