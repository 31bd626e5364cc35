//! The Z3 back end. Queries reach it as SMT-LIB, so that one translation serves every outside solver.

#[cfg(lazy_z3)]
#[allow(unsafe_code)]
mod library;
mod portfolio;

use super::{Answer, Clock, Limits, TIMEOUT, model};
use llrefine_num::Bits;
use llrefine_term::{Term, Terms, smtlib};
use z3::ast::{BV, Bool};
use z3::{Params, SatResult};

/// That of the library in use, as in `4.16.0`.
pub fn version() -> Result<String, String> {
    #[cfg(lazy_z3)]
    library::load()?;
    Ok(z3::full_version().trim_start_matches("Z3 ").split('.').take(3).collect::<Vec<_>>().join("."))
}

/// Is there a value of everything else for which the assertions hold for all values of the `universal` variables?
pub fn check(terms: &Terms, assertions: &[Term], universal: &[Term], limits: &Limits) -> Answer {
    #[cfg(lazy_z3)]
    if let Err(why) = library::load() {
        return Answer::Unknown(why);
    }
    check_with(&z3::Solver::new(), terms, assertions, universal, limits)
}

/// The same with no quantifier, by any of several tactics.
pub fn check_by_any_tactic(terms: &Terms, assertions: &[Term], limits: &Limits, clock: Clock) -> Answer {
    #[cfg(lazy_z3)]
    if let Err(why) = library::load() {
        return Answer::Unknown(why);
    }
    portfolio::check(terms, assertions, limits, clock)
}

fn check_with(solver: &z3::Solver, terms: &Terms, assertions: &[Term], universal: &[Term], limits: &Limits) -> Answer {
    let problem = smtlib::for_z3(terms, assertions, universal);
    solver.from_string(problem.text);
    if solver.get_assertions().is_empty() {
        return Answer::Unknown("Z3 did not accept the query".into());
    }
    solver.set_params(&parameters(limits));
    match solver.check() {
        SatResult::Unsat => Answer::Unsat,
        SatResult::Unknown => Answer::Unknown(reason(&solver.get_reason_unknown().unwrap_or_default())),
        SatResult::Sat => {
            let values = solver.get_model().and_then(|found| {
                problem.unknowns.iter().map(|&term| Some((term, value(&found, terms, term)?))).collect()
            });
            match values {
                Some(values) => Answer::Sat(model::from_values(terms, values)),
                None => Answer::Unknown("Z3 gave no model".into()),
            }
        }
    }
}

fn parameters(limits: &Limits) -> Params {
    // To Z3 both zero and the largest number mean no limit.
    let clamp = |limit: u128| limit.clamp(1, u128::from(u32::MAX - 1)) as u32;
    let mut parameters = Params::new();
    parameters.set_u32("timeout", clamp(limits.deadline.left().as_millis()));
    // Left to itself, Z3 takes over SIGINT while it works.
    parameters.set_bool("ctrl_c", false);
    if let Some(resources) = limits.resources {
        parameters.set_u32("rlimit", clamp(resources.into()));
    }
    if let Some(megabytes) = limits.memory_mb {
        parameters.set_u32("max_memory", clamp(megabytes.into()));
    }
    parameters
}

fn reason(z3_says: &str) -> String {
    if ["timeout", "canceled", "resource limit"].iter().any(|phrase| z3_says.contains(phrase)) {
        TIMEOUT.into()
    } else if z3_says.contains("memory") {
        "Out of memory".into()
    } else {
        format!("Z3 gave up: {z3_says}")
    }
}

fn value(found: &z3::Model, terms: &Terms, term: Term) -> Option<Bits> {
    let text = match terms.width(term) {
        1 => found.eval(&Bool::new_const(smtlib::name(term)), true)?.to_string(),
        width => found.eval(&BV::new_const(smtlib::name(term), width), true)?.to_string(),
    };
    smtlib::parse_value(&text, terms.width(term))
}
