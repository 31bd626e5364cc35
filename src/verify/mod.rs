//! Decides one pair of functions, and tells the result as plain data.

mod blame;
mod conclude;
mod cross_check;
mod datum;
mod explain;
pub mod exports;
mod habit;
mod interpreter;
mod module;
mod options;
mod outcome;
mod proof;
mod run;
mod scales;
mod show;

pub use datum::Datum;
pub use habit::Habit;
pub use interpreter::test;
pub use llrefine_kernel::{Certificate, Query, Rejection};
pub use llrefine_sem::Side;
pub use module::{ByFunction, execute_client, timeouts_for, verify_modules, verify_modules_by_function};
pub use options::*;
pub use outcome::*;
pub use proof::{Proof, Replayed};
pub use run::{Execution, TraceKind, Traced, execute};

use llrefine_clock::Instant;
use llrefine_kernel::Goal;
use llrefine_search::{Conclusion, Route, Settings};
use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The engine recurses as deeply as a function's memory is nested, which unrolling makes deep even in a short function.
const LEAST_STACK: usize = 128 << 20;
const MOST_STACK: usize = 512 << 20;

/// Does `target` refine `source`? Both must be well-formed definitions.
pub fn verify(source: Side, target: Side, options: &Options) -> Outcome {
    let start = Instant::now();
    let (mut outcome, let_through) = habit::decide(options, |options| decide(source, target, options, Route::Every));
    if options.cross_check && outcome.verdict == Verdict::Correct {
        outcome = cross_check::interpret(outcome, source, target, options, start);
    }
    if options.cross_check && outcome.verdict == Verdict::Correct {
        let plain = cross_check::options(&options.without(&let_through), start.elapsed());
        outcome = cross_check::combine(outcome, decide(source, target, &plain, Route::Plain), &plain);
    }
    outcome
}

fn decide(source: Side, target: Side, options: &Options, route: Route) -> Outcome {
    let goal = match Goal::new(source, target, options.mode()) {
        Ok(goal) => goal,
        Err(mismatch) => {
            let place = Some(Place { side: Which::Target, span: target.function.span });
            return Outcome { place, ..Outcome::new(Verdict::Unsupported, mismatch.to_string()) };
        }
    };
    if !options.always_verify
        && !options.fail_src_ub
        && let Some(theorem) = goal.prove_identical()
    {
        return conclude::proved(&theorem, Some(Certificate::of_identical(goal.mode())), options);
    }
    if let Some(what) = [source, target].iter().find_map(|side| llrefine_sem::excess(side.function)) {
        return Outcome::new(Verdict::Unsupported, format!("Unsupported: {what}"));
    }
    let settings = Settings {
        tools: options.tools(),
        route,
        least_depth: options.src_unroll.max(options.tgt_unroll),
        insists_on_vacuity: options.fail_src_ub,
        wants_certificate: options.wants_proofs() && route == Route::Every,
        has_second_round: options.has_more_to_allow(),
    };
    let search = || {
        if let Some((conclusion, stats)) = llrefine_search::prove_derived(&goal, &settings) {
            return Outcome { stats: stats.into(), ..conclude::outcome(&goal, conclusion, options) };
        }
        if let Some(values) = llrefine_kernel::Scales::of(&goal) {
            let (conclusion, stats) = llrefine_search::decide_scaled(&goal, &values, &settings);
            return Outcome { stats: stats.into(), ..scales::outcome(&goal, conclusion, options) };
        }
        let tested = OnceCell::new();
        let tester = |deadline| tested.get_or_init(|| interpreter::refute(&goal, options, deadline)).is_some();
        let (conclusion, stats) = llrefine_search::decide_with_tester(&goal, &settings, &tester);
        let refuted = match &conclusion {
            Conclusion::Undecided(progress) if progress.holds_without_undef() && route == Route::Every => {
                interpreter::refute_with_undef(&goal, settings.tools.deadline)
            }
            _ => tested.into_inner().flatten(),
        };
        Outcome { stats: stats.into(), ..refuted.unwrap_or_else(|| conclude::outcome(&goal, conclusion, options)) }
    };
    guarded([source, target], search).unwrap_or_else(|why| Outcome::new(Verdict::Unknown, why))
}

/// Runs the engine on a stack that suits these functions. A panic is a broken invariant, and gives no verdict.
fn guarded<T>(sides: [Side; 2], work: impl FnOnce() -> T) -> Result<T, String> {
    let instructions: usize = sides.iter().flat_map(|side| &side.function.blocks).map(|block| block.insts.len()).sum();
    let needed = (instructions << 12).clamp(LEAST_STACK, MOST_STACK);
    #[cfg(unix)]
    let work = || stacker::maybe_grow(needed, needed * 2, work);
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        format!("internal error: {}", message.unwrap_or("a panic"))
    })
}
