//! Counterexamples from the reference interpreter, which has a semantics of its own.

use super::scales::set_vscale;
use super::{Binding, Counterexample, Habit, Options, Outcome, Place, Side, Trace, Verdict, Which};
use llrefine_clock::Instant;
use llrefine_kernel::{Goal, Mode, Scales};
use llrefine_oracle::{self as oracle, Difference, Fact, Mismatch, Settings, Story, Tally};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

pub const METHOD: &str = "the reference interpreter";
const LESS_DEFINED: &str = "Source is more defined than target";
/// About one environment in thirty makes a given input undef.
const UNDEF_TRIALS: u64 = 600;
/// A fault in a loop may need a rare trip count, so more environments are tried, for a limited time.
const LOOP_TRIALS: u64 = 30_000;
const LOOP_TIME: Duration = Duration::from_secs(1);

/// Looks for a difference with the reference interpreter alone. The verdict is `incorrect` or `unknown`.
pub fn test(source: Side, target: Side, settings: Settings, may_go_on: &dyn Fn() -> bool) -> Outcome {
    let outcome = match catch_unwind(AssertUnwindSafe(|| test_each_scale(source, target, settings, may_go_on))) {
        Ok(Ok(tally)) => Outcome::new(Verdict::Unknown, summary(tally)),
        Ok(Err(refuted)) => *refuted,
        Err(_) => Outcome::new(Verdict::Unknown, "internal error: the reference interpreter panicked"),
    };
    Outcome { method: METHOD.into(), ..outcome }
}

/// The values of `vscale` share the environments, if the pair depends on that.
fn test_each_scale(
    source: Side,
    target: Side,
    settings: Settings,
    may_go_on: &dyn Fn() -> bool,
) -> Result<Tally, Box<Outcome>> {
    let test = |sides: [Side; 2], trials| {
        let [source, target] = sides.map(|Side { module, function }| oracle::Side { module, function });
        let tested = oracle::test(source, target, Settings { trials, ..settings }, may_go_on);
        tested.map_err(|difference| Box::new(refutation(*difference)))
    };
    let Some(scales) = Goal::new(source, target, Mode::default()).ok().and_then(|goal| Scales::of(&goal)) else {
        return test([source, target], settings.trials);
    };
    let (values, mut total) = (scales.values(), Tally::default());
    for vscale in &values {
        let Some(fixed) = scales.instance(*vscale) else {
            total.obstacle = Some("a scalable type that is laid out or passed like no fixed vector");
            continue;
        };
        match test([fixed.source(), fixed.target()], settings.trials.div_ceil(values.len() as u64)) {
            Ok(tally) => total = total.and(tally),
            Err(mut refuted) => {
                refuted.counterexample.iter_mut().for_each(|example| set_vscale(example, *vscale));
                return Err(refuted);
            }
        }
    }
    Ok(total)
}

/// A counterexample for a pair that the prover has not decided. The interpreter runs loops much faster, and is exact in
/// some places where the prover approximates. Only arguments may be poison, so the counterexample needs none of LLVM's habits.
pub fn refute(goal: &Goal, options: &Options, deadline: Instant) -> Option<Outcome> {
    let Mode { undef_inputs: _, poison_inputs, poison_in_memory: _, machine_target, strict_source } = goal.mode();
    (!machine_target && !strict_source).then_some(())?;
    let mut settings = Settings { poison_inputs, undef_inputs: false, poison_in_memory: false, ..Settings::default() };
    let mut deadline = deadline;
    if goal.has_loops() && options.resource_limit.is_none() {
        (settings.trials, deadline) = (LOOP_TRIALS, deadline.min(Instant::now() + LOOP_TIME));
    }
    let outcome = test(goal.source(), goal.target(), settings, &|| Instant::now() < deadline);
    (outcome.verdict == Verdict::Incorrect).then_some(outcome)
}

/// A counterexample for a pair that holds where nothing is undef. The prover confirms one only for arguments that are
/// wholly undef, while the interpreter holds a set of any members, in memory and in the results of calls too.
///
/// LangRef does not settle whether a value that is undef in part counts as undef for a branch or a callee, so such a value
/// must show in what the function gives back.
pub fn refute_with_undef(goal: &Goal, deadline: Instant) -> Option<Outcome> {
    let Mode { undef_inputs, poison_inputs: _, poison_in_memory: _, machine_target, strict_source } = goal.mode();
    (undef_inputs && !machine_target && !strict_source).then_some(())?;
    let settings =
        Settings { trials: UNDEF_TRIALS, poison_inputs: false, poison_in_memory: false, ..Settings::default() };
    let refute = |partial_undef: bool| {
        let settings = Settings { partial_undef, ..settings };
        let mut outcome = test(goal.source(), goal.target(), settings, &|| Instant::now() < deadline);
        outcome.counterexample.as_mut()?.needs = vec![Habit::Undef];
        (!partial_undef || outcome.reason != LESS_DEFINED).then_some(outcome)
    };
    refute(false).or_else(|| refute(true))
}

fn summary(Tally { trials, agreed, undefined, obstacle, .. }: Tally) -> String {
    let mut text = match agreed {
        0 => "no run could be compared".into(),
        _ => format!("no difference in {agreed} of {trials} environments"),
    };
    if undefined > 0 {
        text += &format!("; the source may have undefined behaviour in {undefined}");
    }
    text + &obstacle.map_or(String::new(), |why| format!("; the interpreter cannot judge {why}"))
}

fn refutation(difference: Difference) -> Outcome {
    let Difference { mismatch, mut explanation, place, violated, inputs, environment, source, target, .. } = difference;
    let reason = match mismatch {
        Mismatch::UndefinedBehaviour | Mismatch::Event => LESS_DEFINED,
        Mismatch::Ending => "Source and target don't have the same return domain",
        Mismatch::Poison => "Target is more poisonous than source",
        Mismatch::Undef => "Target's return value is more undefined",
        Mismatch::Value => "Value mismatch",
        Mismatch::Memory => "Mismatch in memory",
    };
    if !violated.is_empty() {
        let rows: Vec<_> = violated.iter().map(|rule| format!("`{rule}`")).collect();
        explanation += &format!(" (by {})", rows.join(", "));
    }
    let bindings = |facts: Vec<Fact>| -> Vec<Binding> {
        facts.into_iter().map(|Fact { ty, name, value }| Binding { ty, name, value, line: None }).collect()
    };
    let trace = |Story { events, ending }| Trace { steps: bindings(events), end: ending };
    let (inputs, environment) = (bindings(inputs), bindings(environment));
    let example = Counterexample {
        explanation,
        inputs,
        environment,
        source: trace(source),
        target: trace(target),
        ..Default::default()
    };
    Outcome {
        place: Some(Place { side: Which::Target, span: place }),
        counterexample: Some(example),
        ..Outcome::new(Verdict::Incorrect, reason)
    }
}
