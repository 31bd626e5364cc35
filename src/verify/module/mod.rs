//! Decides whether any client can tell two modules apart.

mod client;
mod engine;
mod refute;
mod replay;

pub use replay::execute_client;

use super::{Options, Outcome, Place, Verdict, Which, habit};
use engine::Engine;
use llrefine_clock::Instant;
use llrefine_ir::{Module, Name};
use llrefine_kernel::module::{FunctionTheorem, ModuleTheorem, Modules, Refusal};
use llrefine_search::{Unjoined, prove_modules};
use std::collections::BTreeMap;
use std::time::Duration;

/// The part of the time that may go into the proof. The rest is for finding a counterexample.
const FOR_THE_PROOF: f64 = 0.75;

/// What was shown of two modules, function by function.
#[derive(Default)]
pub struct ByFunction {
    /// About the modules as wholes. There is none where it would say only that some of `functions` are undecided.
    pub whole: Option<Outcome>,
    /// A function that was refuted, or that could not be paired, has no outcome here.
    pub functions: BTreeMap<Name, Outcome>,
    pub spent: BTreeMap<Name, Duration>,
}

/// Does `target` refine `source`, for every client? Both must be well-formed.
pub fn verify_modules(source: &Module, target: &Module, options: &Options) -> Outcome {
    let round = |options: &Options| {
        let timeout = options.timeout / if options.has_more_to_allow() { 2 } else { 1 };
        decide([source, target], &Options { timeout, ..options.clone() })
    };
    habit::decide(options, round).0
}

/// The same, with an outcome for each of the `changed` functions, and with a timeout for each goal. In all it may take
/// [`timeouts_for`] timeouts.
pub fn verify_modules_by_function(sides: [&Module; 2], changed: &[Name], options: &Options) -> ByFunction {
    let budget = Budget { start: Instant::now(), time: options.timeout.saturating_mul(timeouts_for(changed.len())) };
    let strictly = decide_by_function(sides, changed, &options.without(&[]), budget.part(0.9));
    if options.allow.is_empty() || strictly.whole.as_ref().is_some_and(|whole| whole.verdict == Verdict::Correct) {
        return strictly;
    }
    let mut leniently = decide_by_function(sides, changed, &options.without(&options.allow), budget.part(0.9));
    for outcome in leniently.functions.values_mut().chain(&mut leniently.whole) {
        outcome.assumptions.extend(options.allow.iter().map(|habit| habit.assumption().to_owned()));
    }
    leniently.functions.extend(strictly.functions.into_iter().filter(|(_, it)| it.verdict == Verdict::Correct));
    leniently
}

/// A changed function has a goal for the facts that it gives and one for itself, and the rest of the module has some too.
pub fn timeouts_for(changed: usize) -> u32 {
    u32::try_from(2 * changed + 4).unwrap_or(u32::MAX)
}

fn decide(sides @ [source, target]: [&Module; 2], options: &Options) -> Outcome {
    let budget = Budget { start: Instant::now(), time: options.timeout.mul_f64(0.9) };
    let modules = match Modules::new(source, target, options.mode()) {
        Ok(modules) => modules,
        Err(what) => return unsupported(what),
    };
    match prove_modules(modules, &mut Engine::sharing(options, budget.part(FOR_THE_PROOF))) {
        Ok(theorem) => correct(&theorem),
        Err(Unjoined { refusals, .. }) => without_proof(sides, &refusals, options, budget),
    }
}

fn decide_by_function(sides: [&Module; 2], changed: &[Name], options: &Options, budget: Budget) -> ByFunction {
    let modules = match Modules::new(sides[0], sides[1], options.mode()) {
        Ok(modules) => modules,
        Err(what) => return ByFunction { whole: Some(unsupported(what)), ..ByFunction::default() },
    };
    let (reached, unreached): (Vec<&Name>, Vec<&Name>) = changed.iter().partition(|name| !modules.is_unreached(name));
    let mut engine = Engine::timing_each(options, budget);
    let Unjoined { refusals, theorems } = match prove_modules(modules, &mut engine) {
        Ok(theorem) => {
            let functions = changed
                .iter()
                .map(|name| {
                    (name.clone(), if reached.contains(&name) { correct_part(&theorem, name) } else { never_runs() })
                })
                .collect();
            return ByFunction { whole: Some(correct(&theorem)), functions, spent: engine.spent };
        }
        Err(unjoined) => unjoined,
    };
    let proved = reached.into_iter().filter_map(|name| Some((name.clone(), correct_function(theorems.get(name)?))));
    let proved = proved.chain(unreached.into_iter().map(|name| (name.clone(), never_runs())));
    let undecided = engine.undecided.iter().map(|(name, why)| (name.clone(), Outcome::new(Verdict::Unknown, why)));
    let functions: BTreeMap<Name, Outcome> = undecided.chain(proved).collect();
    let is_told = |(name, _): &(Name, String)| functions.get(name).is_some_and(|it| it.verdict == Verdict::Unknown);
    let says_no_more = refusals.last().is_some_and(|last| last.symbols().iter().all(is_told));
    let for_a_client = Budget { start: Instant::now(), time: budget.left().min(options.timeout) };
    let whole = (!says_no_more).then(|| without_proof(sides, &refusals, options, for_a_client));
    ByFunction { whole, functions, spent: engine.spent }
}

fn unsupported(what: &str) -> Outcome {
    Outcome::new(Verdict::Unsupported, format!("Unsupported: {what}"))
}

/// The only way to the verdict `correct` for whole modules.
fn correct(theorem: &ModuleTheorem) -> Outcome {
    let method = match theorem.functions().len() {
        1 => "the theorem of the one function".into(),
        count => format!("the theorems of {count} functions, joined"),
    };
    let assumptions = theorem.readings().iter().cloned().collect();
    Outcome { method, assumptions, ..Outcome::new(Verdict::Correct, "no client can tell the target from the source") }
}

/// For one function of modules that were joined.
fn correct_part(theorem: &ModuleTheorem, function: &Name) -> Outcome {
    let how = theorem.functions().get(function).map_or("followed at each call".into(), ToString::to_string);
    Outcome { method: format!("{how}, within the whole module"), ..correct(theorem) }
}

/// For one function of modules that were not.
fn correct_function(theorem: &FunctionTheorem) -> Outcome {
    Outcome {
        method: format!("{}, within the whole module", theorem.method()),
        assumptions: theorem.hypotheses().iter().map(ToString::to_string).collect(),
        ..Outcome::new(Verdict::Correct, "the target refines the source, given what was proved of the whole module")
    }
}

/// For a function that the target has, and that no client can reach there. Its callers' results say whether that is right.
fn never_runs() -> Outcome {
    let outcome = Outcome::new(Verdict::Correct, "nothing in the target leads to this internal function");
    Outcome { method: "the uses of symbols, within the whole module".into(), ..outcome }
}

/// A counterexample if one is found, or else what stood in the way of a proof.
fn without_proof(sides: [&Module; 2], refusals: &[Refusal], options: &Options, budget: Budget) -> Outcome {
    let culprits: Vec<Name> = refusals.iter().flat_map(Refusal::symbols).map(|(name, _)| name.clone()).collect();
    refute::find(sides, &culprits, options, budget).unwrap_or_else(|| {
        let obstacles = match refusals {
            [first, .., last] => format!("{first}; and with the callees followed, {last}"),
            _ => refusals.iter().map(ToString::to_string).collect(),
        };
        let reason = format!("no proof, and no client was found that tells the modules apart: {obstacles}");
        let span = culprits.first().and_then(|name| sides[1].function(name)).map(|function| function.span);
        Outcome {
            place: span.map(|span| Place { side: Which::Target, span }),
            ..Outcome::new(Verdict::Unknown, reason)
        }
    })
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
