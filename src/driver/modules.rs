//! Takes two whole modules to a result that can be reported.

use super::{Checker, Pair, Pairing, Unit};
use crate::report::Entry;
use crate::verify::{Outcome, Verdict, verify_modules};
use llrefine_clock::Instant;
use llrefine_ir::parse::Cause;

/// The passes whose changes are right or wrong only given the rest of the module.
const INTERPROCEDURAL: [&str; 9] = [
    "argpromotion",
    "attributor",
    "attributor-cgscc",
    "constmerge",
    "deadargelim",
    "globalopt",
    "ipsccp",
    "mergefunc",
    "rpo-function-attrs",
];

/// Whether a pass, or one in a pipeline, changes more than the bodies of functions.
pub fn is_interprocedural(passes: &str) -> bool {
    let mut words = passes.split(|c: char| !c.is_alphanumeric() && c != '-');
    words.any(|word| INTERPROCEDURAL.contains(&word.trim_start_matches('-')))
}

impl Pair {
    /// Stands for the two modules as wholes. No function has an empty name.
    pub fn of_modules() -> Pair {
        Pair { source: "".into(), target: "".into() }
    }

    pub fn is_of_modules(&self) -> bool {
        self.source.is_empty()
    }
}

impl Pairing {
    pub fn of_modules() -> Pairing {
        Pairing { pairs: vec![Pair::of_modules()], ..Pairing::default() }
    }
}

impl Checker {
    pub(super) fn check_modules(&self, unit: &Unit, reversed: bool) -> Entry {
        let (start, pair) = (Instant::now(), Pair::of_modules());
        let [source, target] = if reversed { [unit.target(), &unit.source] } else { [&unit.source, unit.target()] };
        let outcome = match source.all_faults().chain(target.all_faults()).next() {
            Some((fault, Cause::IllFormed)) => Outcome::new(Verdict::Unknown, format!("ill-formed IR: {fault}")),
            Some((newer, _)) => Outcome::new(Verdict::Unsupported, &newer.message),
            None => {
                super::certificate::settle(verify_modules(&source.module, &target.module, &self.options), &self.options)
            }
        };
        Entry { seconds: start.elapsed().as_micros() as f64 / 1e6, ..unit.entry(&pair, reversed, outcome) }
    }
}
