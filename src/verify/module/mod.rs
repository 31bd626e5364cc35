//! Decides whether any client can tell two modules apart.

mod client;
mod refute;

use super::{Options, Outcome, Place, Verdict, Which, conclude, guarded, habit};
use llrefine_clock::Instant;
use llrefine_ir::Module;
use llrefine_kernel::module::{ModuleTheorem, Modules, Prove, Refusal};
use llrefine_kernel::{Goal, Theorem};
use llrefine_search::{Conclusion, Patient, Route, Settings, prove_modules};
use std::time::Duration;

/// The part of the time that may go into the proof. The rest is for finding a counterexample.
const FOR_THE_PROOF: f64 = 0.75;
/// One goal may take one part in this many of the time that is left, since it may fail and others follow.
const SHARE: u32 = 2;
/// At first it may take only one part in this many of the whole, unless that is less than this.
const AT_FIRST: (u32, Duration) = (16, Duration::from_millis(500));

/// Does `target` refine `source`, for every client? Both must be well-formed.
pub fn verify_modules(source: &Module, target: &Module, options: &Options) -> Outcome {
    habit::decide(options, |options| decide([source, target], options)).0
}

fn decide(sides @ [source, target]: [&Module; 2], options: &Options) -> Outcome {
    let budget = Budget { start: Instant::now(), time: options.timeout.mul_f64(0.9) };
    let modules = match Modules::new(source, target, options.mode()) {
        Ok(modules) => modules,
        Err(what) => return Outcome::new(Verdict::Unsupported, format!("Unsupported: {what}")),
    };
    let mut engine =
        Engine { options, budget: budget.part(FOR_THE_PROOF), longest: (budget.time / AT_FIRST.0).max(AT_FIRST.1) };
    match prove_modules(modules, &mut engine) {
        Ok(theorem) => correct(&theorem),
        Err(refusals) => {
            let culprits = refusals.iter().flat_map(|refusal| match refusal {
                Refusal::Symbols(symbols) => &symbols[..],
                Refusal::Facts(_) | Refusal::Other(_) => &[],
            });
            let culprits: Vec<_> = culprits.map(|(name, _)| name.clone()).collect();
            refute::find(sides, &culprits, options, budget).unwrap_or_else(|| {
                let span = culprits.first().and_then(|name| target.function(name)).map(|function| function.span);
                Outcome { place: span.map(|span| Place { side: Which::Target, span }), ..undecided(&refusals) }
            })
        }
    }
}

/// The only way to the verdict `correct` for whole modules.
fn correct(theorem: &ModuleTheorem) -> Outcome {
    let method = match theorem.functions() {
        1 => "the theorem of the one function".into(),
        count => format!("the theorems of {count} functions, joined"),
    };
    let assumptions = theorem.readings().iter().cloned().collect();
    Outcome { method, assumptions, ..Outcome::new(Verdict::Correct, "no client can tell the target from the source") }
}

fn undecided(refusals: &[Refusal]) -> Outcome {
    let obstacles = match refusals {
        [first, .., last] => format!("{first}; and with the callees followed, {last}"),
        _ => refusals.iter().map(ToString::to_string).collect(),
    };
    Outcome::new(
        Verdict::Unknown,
        format!("no proof, and no client was found that tells the modules apart: {obstacles}"),
    )
}

/// A stretch of time.
#[derive(Clone, Copy)]
struct Budget {
    start: Instant,
    time: Duration,
}

impl Budget {
    fn left(self) -> Duration {
        self.time.saturating_sub(self.start.elapsed())
    }

    /// This part of what is left, from now.
    fn part(self, fraction: f64) -> Budget {
        Budget { start: Instant::now(), time: self.left().mul_f64(fraction) }
    }
}

/// Proves the goals of functions.
struct Engine<'o> {
    options: &'o Options,
    budget: Budget,
    /// The most time for one goal.
    longest: Duration,
}

impl Patient for Engine<'_> {
    fn insist(&mut self) {
        self.longest = self.budget.time;
    }
}

impl Prove for Engine<'_> {
    fn prove<'g>(&mut self, goal: &Goal<'g>) -> Result<Theorem<'g>, String> {
        let sides = [goal.source(), goal.target()];
        let options = Options {
            timeout: self.longest.min(self.budget.left() / SHARE),
            fail_src_ub: false,
            ..self.options.clone()
        };
        if let Some(what) = sides.iter().find_map(|side| llrefine_sem::excess(side.function)) {
            return Err(format!("Unsupported: {what}"));
        } else if options.timeout < Duration::from_millis(1) {
            return Err(llrefine_solver::TIMEOUT.into());
        }
        let settings = Settings {
            tools: options.tools(),
            route: Route::Every,
            least_depth: 0,
            insists_on_vacuity: false,
            wants_certificate: false,
        };
        guarded(sides, || match llrefine_search::decide(goal, &settings).0 {
            Conclusion::Proved(proved) => Ok(proved.theorem),
            Conclusion::Refuted(_) => {
                Err("it is wrong for some arguments and state, which may not be reachable".into())
            }
            undecided => Err(conclude::outcome(goal, undecided, &options).reason),
        })?
    }
}
