//! Takes two whole modules to a result that can be reported.

use super::certificate::settle;
use super::{Checker, Pair, Pairing, Unit};
use crate::report::Entry;
use crate::verify::{ByFunction, Outcome, Verdict, verify_modules, verify_modules_by_function};
use llrefine_clock::Instant;
use llrefine_ir::Name;
use llrefine_ir::parse::Cause;
use std::time::Duration;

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
        let start = Instant::now();
        let [source, target] = if reversed { [unit.target(), &unit.source] } else { [&unit.source, unit.target()] };
        let outcome = unread(unit).unwrap_or_else(|| verify_modules(&source.module, &target.module, &self.options));
        timed(unit.entry(&Pair::of_modules(), reversed, settle(outcome, &self.options)), start.elapsed())
    }

    /// What a pass did to a whole module: a result for each of the functions that it `changed`, and one for the module.
    /// It may take [`crate::verify::timeouts_for`] timeouts, and one more for each function.
    pub fn check_by_function(&self, unit: &Unit, changed: &[Name]) -> Vec<Entry> {
        let (start, sides) = (Instant::now(), [&unit.source.module, &unit.target().module]);
        let ByFunction { whole, mut functions, spent } = match unread(unit) {
            Some(outcome) => ByFunction { whole: Some(outcome), ..ByFunction::default() },
            None => verify_modules_by_function(sides, changed, &self.options),
        };
        let time_of = |name: &Name| spent.get(name).copied().unwrap_or_default();
        let unchanged: Vec<Name> = functions.keys().filter(|name| !changed.contains(name)).cloned().collect();
        let rest = start.elapsed().saturating_sub(changed.iter().chain(&unchanged).map(time_of).sum());
        let result = |name: &Name| {
            let pair = Pair { source: name.clone(), target: name.clone() };
            // Only a function by itself has a certificate, or can be asked whether its behaviour changes.
            let wants_more = self.options.wants_proofs() || self.options.cross_check || self.behaviour;
            let in_module = functions.remove(name);
            let alone = (in_module.is_none() || wants_more).then(|| self.check(unit, &pair, false));
            match (in_module, alone) {
                (_, Some(alone)) if alone.verdict == Verdict::Correct || !unit.reaches_internal_symbol(name) => alone,
                (Some(outcome), _) => {
                    let mut entry = timed(unit.entry(&pair, false, settle(outcome, &self.options)), time_of(name));
                    entry.listing = (self.list_all || !entry.is_clean()).then(|| unit.listings(&pair, false)).flatten();
                    entry
                }
                (None, alone) => alone.expect("a function without an outcome was checked by itself"),
            }
        };
        let mut entries: Vec<Entry> = changed.iter().chain(&unchanged).map(result).collect();
        entries.extend(whole.map(|it| timed(unit.entry(&Pair::of_modules(), false, settle(it, &self.options)), rest)));
        entries
    }
}

/// The outcome for modules of which a part could not be read.
fn unread(unit: &Unit) -> Option<Outcome> {
    Some(match unit.source.all_faults().chain(unit.target().all_faults()).next()? {
        (fault, Cause::IllFormed) => Outcome::new(Verdict::Unknown, format!("ill-formed IR: {fault}")),
        (newer, _) => Outcome::new(Verdict::Unsupported, &newer.message),
    })
}

fn timed(entry: Entry, time: Duration) -> Entry {
    Entry { seconds: time.as_micros() as f64 / 1e6, ..entry }
}
