//! Tells a refutation as a counterexample: its inputs, and what each side does with them.

use super::blame::{blame, event_name};
use super::show::Shower;
use super::{Binding, Counterexample, Habit, Outcome, Place, Trace, Verdict, Which};
use llrefine_ir::{Function, Op, Type, local_name};
use llrefine_kernel::{Goal, Obligation, Topic};
use llrefine_search::Refuted;
use llrefine_sem::Unknown;
use llrefine_sem::memory;
use llrefine_sem::{EventKind, Fault, Lane, Role, Run, Step, Threads, Touch};

/// A longer trace keeps its first and its last steps.
const MAX_STEPS: usize = 200;

fn phrase(fault: Fault) -> &'static str {
    match fault {
        Fault::Undefined => "Source is more defined than target",
        Fault::Domain => "Source and target don't have the same return domain",
        Fault::Poison => "Target is more poisonous than source",
        Fault::Value => "Value mismatch",
        Fault::MoreUndef => "Target's return value is more undefined",
        Fault::Memory => "Mismatch in memory",
    }
}

fn binding(shower: &mut Shower, role: Role, step: &Step) -> Binding {
    let name =
        step.inst.result.map_or(String::new(), |result| local_name(&step.function.values[result.0 as usize].name));
    let value = shower.value(role, &step.inst.ty, &step.value);
    Binding { ty: step.inst.ty.to_string(), name, value, line: Some(step.inst.span.line) }
}

/// The lane of the result that fails the obligation, in the reading that does: under undef, a result has several.
fn failing_lane(obligation: &Obligation, target: &Run, role: Role) -> Option<(usize, Lane)> {
    let Topic::Differs { target: event, difference, .. } = &obligation.topic else { return None };
    let (ours, theirs) = difference.lanes.filter(|_| target.events[*event].kind == EventKind::Return)?;
    Some((difference.argument?, if role == Role::Source { ours } else { theirs }))
}

/// `runs` are the source's and the target's.
fn trace(shower: &mut Shower, role: Role, runs: [&Run; 2], ret: &Type, obligation: &Obligation) -> Trace {
    let run = runs[usize::from(role == Role::Target)];
    let undefined = match &obligation.topic {
        Topic::Undefined(atom) if role == Role::Target => Some((atom.span, atom.why)),
        _ => None,
    };
    let mut taken: Vec<&Step> = run.steps.iter().filter(|step| shower.reaches(step.guard)).collect();
    if let Some(last) = undefined.and_then(|(span, _)| taken.iter().rposition(|step| step.inst.span == span)) {
        taken.truncate(last);
    }
    let skipped = taken.len().saturating_sub(MAX_STEPS);
    taken.drain((MAX_STEPS / 2).min(taken.len())..(MAX_STEPS / 2 + skipped).min(taken.len()));
    let mut steps: Vec<Binding> = taken.into_iter().map(|step| binding(shower, role, step)).collect();
    if skipped > 0 {
        steps.insert(
            MAX_STEPS / 2,
            Binding { name: "...".into(), value: format!("{skipped} more steps"), ..Binding::default() },
        );
    }
    let last = run.events.iter().rev().find(|event| shower.reaches(event.guard));
    let end = match (undefined, last) {
        (Some((_, why)), _) => format!("undefined behaviour: {why}"),
        _ if run.cut.iter().any(|guard| shower.reaches(*guard)) => "goes on".into(),
        (_, Some(event)) if event.kind == EventKind::Return && *ret != Type::Void => {
            let mut lanes = event.args.clone();
            if let Some((at, lane)) = failing_lane(obligation, runs[1], role) {
                lanes[at] = lane;
            }
            format!("returns {ret} {}", shower.value(role, ret, &lanes))
        }
        (_, Some(event)) if matches!(event.kind, EventKind::Call | EventKind::Volatile) => {
            format!("{}, which does not return", event_name(event))
        }
        (_, event) => event.map_or("stops".into(), event_name),
    };
    Trace { steps, end }
}

/// Whether two accesses share a byte.
fn overlap(shower: &mut Shower, a: &Touch, b: &Touch) -> bool {
    let [a, b] = [a, b].map(|touch| {
        let address = memory::address(shower.w, touch.pointer);
        let start = shower.bits(address).to_big();
        (shower.bits(touch.pointer.block), &start + shower.bits(touch.length).to_big(), start)
    });
    let ((a_block, a_end, a_start), (b_block, b_end, b_start)) = (a, b);
    a_block == b_block && a_start.max(b_start) < a_end.min(b_end)
}

/// What the runs got from outside: the memory that they read before writing it, and the results of calls.
fn environment(shower: &mut Shower, runs: [(Role, &Run); 2]) -> Vec<Binding> {
    const MAX_BINDINGS: usize = 24;
    let mut bindings: Vec<Binding> = Vec::new();
    for (role, run) in runs {
        let mut reads = run
            .touches
            .iter()
            .filter(|touch| !touch.write && shower.reaches(touch.guard))
            .collect::<Vec<_>>()
            .into_iter();
        for step in run.steps.iter().filter(|step| matches!(step.inst.op, Op::Load(_) | Op::Call(_) | Op::Invoke(_))) {
            if bindings.len() >= MAX_BINDINGS || step.value.is_empty() || !shower.reaches(step.guard) {
                continue;
            }
            let is_answer = |term| shower.w.is(term, Unknown::Answer);
            let answered =
                shower.w.t.node(step.value[0].bits).args.iter().copied().chain([step.value[0].bits]).any(is_answer);
            let touch =
                reads.clone().position(|touch| std::ptr::eq(touch.inst, step.inst)).and_then(|at| reads.nth(at));
            let foreign = touch.filter(|touch| {
                shower
                    .w
                    .blocks
                    .of(role)
                    .objects
                    .iter()
                    .all(|(id, it)| !it.kind.is_local() || !shower.w.sets.contains(touch.pointer.targets, *id))
            });
            let name = match (foreign, step.inst.call()) {
                (Some(touch), None) => format!("*({})", shower.pointer(role, touch.pointer)),
                _ if answered && role == Role::Source => binding(shower, role, step).name,
                _ => continue,
            };
            let written = foreign.is_some_and(|read| {
                let mut before = run.touches.iter().take_while(|other| !std::ptr::eq(*other, read));
                before.any(|other| other.write && shower.reaches(other.guard) && overlap(shower, other, read))
            });
            if !written && (answered || bindings.iter().all(|known| known.name != name)) {
                bindings.push(Binding { name, ..binding(shower, role, step) });
            }
        }
    }
    bindings
}

fn inputs(shower: &mut Shower, function: &Function, run: &Run) -> Vec<Binding> {
    let bind = |(local, value): (&llrefine_ir::Local, &llrefine_sem::Val)| Binding {
        ty: local.ty.to_string(),
        name: local_name(&local.name),
        value: shower.value(Role::Source, &local.ty, value),
        line: None,
    };
    function.values.iter().zip(&run.arguments).map(bind).collect()
}

/// The classes of input that the failing runs rest on.
fn needs(shower: &mut Shower, runs: [&Run; 2], obligation: &Obligation) -> Vec<Habit> {
    let excuses = runs[0].undefined.iter().map(|atom| atom.condition);
    let roots: Vec<_> = excuses.chain([obligation.condition, shower.w.guards.term(obligation.guard)]).collect();
    let habit_of = |w: &llrefine_sem::World, term| match w.kind_of(term)? {
        Unknown::IsUndef | Unknown::Undef => Some(Habit::Undef),
        // The result of a call takes only the call's handle, and bytes of memory take a place too.
        Unknown::Poison if w.t.node(term).args.len() > 1 => Some(Habit::PoisonInMemory),
        _ => None,
    };
    let inputs: Vec<_> =
        shower.w.t.reachable(&roots).into_iter().filter_map(|term| Some((term, habit_of(shower.w, term)?))).collect();
    Habit::ALL
        .into_iter()
        .filter(|habit| inputs.iter().any(|(term, own)| own == habit && shower.holds(*term)))
        .collect()
}

pub fn incorrect(goal: &Goal, Refuted { refutation, unrolled }: Refuted) -> Outcome {
    let (model, obligation) = (refutation.model().clone(), refutation.obligation());
    let (mut w, source_run, target_run) = unrolled.into_parts();
    let method = match w.precision.threads {
        _ if w.sampler.is_some() => "a concrete run, replayed against every choice of the source",
        Threads::Witness => "a solver's model with a second thread, replayed against every choice of the source",
        _ => "a solver's model, replayed against every choice of the source",
    };
    let assumptions = w.assumptions.iter().cloned().collect();
    let (mut shower, ret) = (Shower::new(&mut w, model), &goal.source().function.signature.ret);
    let inputs = inputs(&mut shower, goal.source().function, &source_run);
    let environment = environment(&mut shower, [(Role::Source, &source_run), (Role::Target, &target_run)]);
    let (span, explanation) = blame(&mut shower, [&source_run, &target_run], obligation, ret);
    let [source, target] =
        [Role::Source, Role::Target].map(|role| trace(&mut shower, role, [&source_run, &target_run], ret, obligation));
    let needs = needs(&mut shower, [&source_run, &target_run], obligation);
    let scenario = Some(super::run::replay_words(
        shower,
        [&source_run, &target_run],
        goal.target().function,
        obligation.condition,
    ));
    Outcome {
        method: method.into(),
        place: Some(Place { side: Which::Target, span }),
        assumptions,
        counterexample: Some(Counterexample { explanation, inputs, environment, source, target, needs, scenario }),
        ..Outcome::new(Verdict::Incorrect, phrase(obligation.fault()))
    }
}
