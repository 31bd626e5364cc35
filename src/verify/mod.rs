//! Decides one pair of functions.

mod blame;
mod cross_check;
mod explain;
mod habit;
mod identical;
mod ladder;
mod options;
mod outcome;
mod run;
mod show;

pub use cross_check::test;
pub use habit::Habit;
pub use options::*;
pub use outcome::*;
pub use run::{Execution, TraceKind, Traced, execute};

use ladder::Route;
use llrefine_clock::Instant;
use llrefine_ir::{Function, Module, Name, global_name};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The engine recurses as deeply as a function's memory is nested, which unrolling makes deep even in a short function.
const LEAST_STACK: usize = 128 << 20;
const MOST_STACK: usize = 512 << 20;

/// One side of a pair: a function, and the module that gives meaning to its names.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
}

/// Does `target` refine `source`? Both must be well-formed definitions.
pub fn verify(source: Side, target: Side, options: &Options) -> Outcome {
    let start = Instant::now();
    let mut outcome = habit::decide(options, |options| decide(source, target, options, Route::Every));
    let is_let_through = Habit::ALL.iter().any(|habit| outcome.assumptions.iter().any(|it| it == habit.assumption()));
    if options.cross_check && outcome.verdict == Verdict::Correct {
        outcome = cross_check::interpret(outcome, source, target, options, start);
    }
    if options.cross_check && outcome.verdict == Verdict::Correct && !is_let_through {
        let plain = cross_check::options(options, start.elapsed());
        outcome = cross_check::combine(outcome, decide(source, target, &plain, Route::Plain), &plain);
    }
    if matches!(outcome.verdict, Verdict::Correct | Verdict::Bounded) {
        let assume = |name: &Name| format!("the target's {} refines the source's", global_name(name));
        outcome.assumptions.extend(identical::changed_callees(source, target).into_iter().map(assume));
    }
    outcome
}

fn decide(source: Side, target: Side, options: &Options, route: Route) -> Outcome {
    // The inputs of machine code are plain bits.
    let plain = Options { undef_inputs: false, poison_inputs: false, ..options.clone() };
    let options = if options.tgt_is_asm { &plain } else { options };
    let refusal = if source.function.signature != target.function.signature {
        Some("the two functions have different types")
    } else {
        (!source.module.layout.agrees_with(&target.module.layout))
            .then_some("the two modules have different data layouts")
    };
    if let Some(reason) = refusal {
        let place = Some(Place { side: Which::Target, span: target.function.span });
        return Outcome { place, ..Outcome::new(Verdict::Unsupported, reason) };
    }
    if !options.always_verify && !options.fail_src_ub && identical::are_identical(source, target) {
        return Outcome {
            method: "identical".into(),
            ..Outcome::new(Verdict::Correct, "the two functions are the same")
        };
    }
    if let Some(what) = [source, target].iter().find_map(|side| llrefine_sem::excess(side.function)) {
        return Outcome::new(Verdict::Unsupported, format!("Unsupported: {what}"));
    }
    let instructions: usize =
        [source, target].iter().flat_map(|side| &side.function.blocks).map(|block| block.insts.len()).sum();
    let needed = (instructions << 12).clamp(LEAST_STACK, MOST_STACK);
    let climb = || stacker::maybe_grow(needed, needed * 2, || ladder::climb(source, target, options, route));
    catch_unwind(AssertUnwindSafe(climb)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Outcome::new(Verdict::Unknown, format!("internal error: {}", message.unwrap_or("a panic")))
    })
}
