//! Z3's tactics, in turn. Each is hopeless on some queries that another settles at once, so each gets a little time, and
//! then more.

use super::check_with;
use crate::{Answer, Limits, TIMEOUT};
use llrefine_clock::Clock;
use llrefine_term::{Arith, Kind, Term, Terms};
use std::time::Duration;
use z3::{Params, Solver, Tactic};

const FIRST_TURN: Duration = Duration::from_millis(60);
/// How many times as long each round is as the one before.
const GROWTH: u32 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    /// The core solver, which starts in a fraction of the time that the default takes.
    Core,
    /// What Z3 picks by itself.
    Default,
    /// Bit-vectors as integers, for the laws of division.
    Integers,
    /// Products multiplied out.
    Polynomials,
}

/// Each with the turns that it gets in a round.
const ROUND: [(Method, u32); 4] =
    [(Method::Core, 1), (Method::Integers, 1), (Method::Polynomials, 1), (Method::Default, 4)];

fn simplify(options: &[&str]) -> Tactic {
    let mut parameters = Params::new();
    options.iter().for_each(|option| parameters.set_bool(*option, true));
    Tactic::new("simplify").with(&parameters)
}

impl Method {
    fn solver(self) -> Solver {
        match self {
            Method::Default => Solver::new(),
            Method::Core => simplify(&[]).and_then(&Tactic::new("smt")).solver(),
            Method::Integers => {
                let mut parameters = Params::new();
                parameters.set_u32("bv.solver", 2);
                simplify(&[]).and_then(&Tactic::new("smt").with(&parameters)).solver()
            }
            Method::Polynomials => {
                let (slice, multiply_out) =
                    (simplify(&["mul2concat", "split_concat_eq"]), simplify(&["som", "bv_sort_ac"]));
                slice.and_then(&slice).and_then(&multiply_out).and_then(&Tactic::new("smt")).solver()
            }
        }
    }

    fn is_for_products(self) -> bool {
        matches!(self, Method::Integers | Method::Polynomials)
    }
}

/// The first answer that any tactic gives. Z3 must be loaded.
pub fn check(terms: &Terms, assertions: &[Term], limits: &Limits, clock: Clock) -> Answer {
    let has = |is: fn(&Kind) -> bool| terms.reachable(assertions).into_iter().any(|term| is(&terms.node(term).kind));
    let multiplies = |kind: &Kind| {
        matches!(
            kind,
            Kind::Mul | Kind::UDiv | Kind::URem | Kind::SDiv | Kind::SRem | Kind::Overflow { op: Arith::Mul, .. }
        )
    };
    let has_products = has(multiplies) && !has(|kind| matches!(kind, Kind::Float(..)));
    let mut turn = FIRST_TURN;
    loop {
        for (method, turns) in ROUND.into_iter().filter(|(method, _)| has_products || !method.is_for_products()) {
            if limits.deadline.has_passed() {
                return Answer::Unknown(TIMEOUT.into());
            }
            let deadline = clock.after(limits.deadline.left().min(turn * turns));
            match check_with(&method.solver(), terms, assertions, &[], &Limits { deadline, ..*limits }) {
                Answer::Unsat => return Answer::Unsat,
                Answer::Unknown(why) if why == TIMEOUT => {}
                // The other tactics may give up, or find a model of what they have made of the query.
                answer if method == Method::Default => return answer,
                _ => {}
            }
        }
        turn = turn.saturating_mul(GROWTH).min(limits.deadline.left());
    }
}
