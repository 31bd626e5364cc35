//! Finds the instruction of the target that a counterexample should point at, and says what happens there.

use super::show::Shower;
use llrefine_ir::span::Span;
use llrefine_ir::{Type, global_name};
use llrefine_kernel::{Obligation, Topic};
use llrefine_sem::memory;
use llrefine_sem::{Difference, Event, EventKind, Fault, Lane, Role, Run, Step};
use llrefine_term::Term;
use rustc_hash::FxHashSet;

pub fn event_name(event: &Event) -> String {
    match (event.kind, &event.callee) {
        (EventKind::Call, Some(callee)) => format!("calls {}", global_name(callee)),
        (EventKind::Call, None) => "makes an indirect call".into(),
        (EventKind::Volatile, _) => "makes a volatile access".into(),
        (EventKind::Atomic { .. }, _) => "makes an atomic operation".into(),
        (EventKind::Return, _) => "returns".into(),
        (EventKind::Unwind, _) => "unwinds".into(),
        (EventKind::Diverge, _) => "runs for ever".into(),
    }
}

/// The first executed step of the target that goes into `lane`, and that `guilty` accepts.
fn first_step<'r, 'a>(
    shower: &mut Shower,
    target: &'r Run<'a>,
    roots: [Term; 2],
    mut guilty: impl FnMut(&mut Shower, &Lane) -> bool,
) -> Option<&'r Step<'a>> {
    let cone: FxHashSet<Term> = shower.w.t.reachable(&roots).into_iter().collect();
    let feeds = |lane: &&Lane| cone.contains(&lane.bits) || lane.poison != Term::FALSE && cone.contains(&lane.poison);
    target
        .steps
        .iter()
        .find(|step| shower.reaches(step.guard) && step.value.iter().filter(feeds).any(|lane| guilty(shower, lane)))
}

/// The step that makes the poison in a condition, unless that came in from outside.
fn poison_maker<'r, 'a>(shower: &mut Shower, runs: [&'r Run<'a>; 2], condition: Term) -> Option<&'r Step<'a>> {
    let lanes = runs[0].steps.iter().flat_map(|step| &step.value).chain(runs[0].arguments.iter().flatten());
    let inherited: FxHashSet<Term> = lanes.map(|lane| lane.poison).collect();
    first_step(shower, runs[1], [condition; 2], |shower, lane| {
        !inherited.contains(&lane.poison) && shower.holds(lane.poison)
    })
}

fn differs(shower: &mut Shower, runs: [&Run; 2], event: &Event, difference: &Difference, ret: &Type) -> (Span, String) {
    let Some((ours, theirs)) = difference.lanes else {
        let what = if difference.fault == Fault::Domain {
            "the source calls another function"
        } else {
            "what is alive or visible differs"
        };
        return (event.span, format!("where the target {}, {what}", event_name(event)));
    };
    let mut ty = if ours.wild == Term::FALSE && difference.place.is_none() { Type::Ptr(0) } else { Type::Int(1) };
    if let (EventKind::Return, Some(at)) = (event.kind, difference.argument) {
        ty = llrefine_sem::lane_types(ret)[at].clone();
    }
    let [expected, found] =
        [(Role::Source, ours), (Role::Target, theirs)].map(|(role, lane)| shower.lane(role, &ty, lane));
    let contrast = match difference.fault {
        Fault::MoreUndef => "is undef in the target, and fixed in the source".into(),
        _ if expected == found => format!("is {found} on both sides, but may not access the same memory"),
        _ => format!("is {found} in the target, and {expected} in the source"),
    };
    if let Some(place) = difference.place {
        let plain = shower.w.number(place.address);
        let (pointer, at) = (Lane { block: place.block, ..plain }, shower.bits(place.address));
        let mut writes = runs[1].touches.iter().rev().filter(|touch| touch.write);
        let wrote = writes.find(|touch| {
            let (start, same) = (
                memory::address(shower.w, touch.pointer),
                shower.bits(touch.pointer.block) == shower.bits(place.block),
            );
            same && shower.reaches(touch.guard) && at.sub(&shower.bits(start)).ult(&shower.bits(touch.length))
        });
        let told = format!(
            "when the function {}, the byte at {} {contrast}",
            event_name(event),
            shower.pointer(Role::Source, pointer)
        );
        return (wrote.map_or(event.span, |touch| touch.inst.span), told);
    }
    let subject = match event.kind {
        EventKind::Return => "the result".into(),
        _ => format!("where the function {}, operand {}", event_name(event), difference.argument.unwrap_or(0) + 1),
    };
    if difference.fault == Fault::Poison
        && let Some(step) = poison_maker(shower, runs, theirs.poison)
    {
        return (step.inst.span, format!("this gives poison, so {subject} {contrast}"));
    }
    let shared: FxHashSet<Term> = runs[0].steps.iter().flat_map(|step| &step.value).map(|lane| lane.bits).collect();
    let new = first_step(shower, runs[1], [theirs.bits; 2], |_, lane| !shared.contains(&lane.bits));
    (new.map_or(event.span, |step| step.inst.span), format!("{subject} {contrast}"))
}

/// The place in the target, and a sentence. `runs` are the source's and the target's.
pub fn blame(shower: &mut Shower, runs: [&Run; 2], obligation: &Obligation, ret: &Type) -> (Span, String) {
    match &obligation.topic {
        Topic::Undefined(atom) => {
            match poison_maker(shower, runs, atom.condition).filter(|step| step.inst.span != atom.span) {
                Some(step) => (
                    step.inst.span,
                    format!("this gives poison, and line {} has undefined behaviour: {}", atom.span.line, atom.why),
                ),
                None => (atom.span, format!("undefined behaviour in the target alone: {}", atom.why)),
            }
        }
        Topic::Differs { target, difference, .. } => differs(shower, runs, &runs[1].events[*target], difference, ret),
        Topic::Missing(at) => {
            let (event, number) = (&runs[1].events[*at], shower.bits(runs[1].events[*at].index));
            let instead =
                runs[0].events.iter().find(|own| shower.reaches(own.guard) && shower.bits(own.index) == number);
            let instead =
                instead.map_or("does no more".into(), |own| format!("{} (line {})", event_name(own), own.span.line));
            (event.span, format!("the target {} here, and the source {instead}", event_name(event)))
        }
        _ => (Span::default(), String::new()),
    }
}
