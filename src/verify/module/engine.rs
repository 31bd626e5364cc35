//! Proves the goals that a proof about whole modules gives, and shares the time among them.

use super::Budget;
use crate::verify::{Options, conclude, guarded};
use llrefine_clock::Instant;
use llrefine_ir::Name;
use llrefine_kernel::module::Prove;
use llrefine_kernel::{Goal, Theorem};
use llrefine_search::{Conclusion, Patient, Route, Settings};
use std::collections::BTreeMap;
use std::time::Duration;

/// One goal may take one part in this many of the time that is left, since it may fail and others follow.
const SHARE: u32 = 2;
/// Where the goals share one timeout, each may at first take only one part in this many, unless that is less than this.
const AT_FIRST: (u32, Duration) = (16, Duration::from_millis(500));

pub(super) struct Engine<'o> {
    options: &'o Options,
    budget: Budget,
    /// The most time for one goal.
    longest: Duration,
    /// The goals share one timeout. Otherwise each has its own, and one that was not decided in it is not tried again.
    shares_time: bool,
    /// Why the last goal between the two modules' functions of each name was neither proved nor refuted.
    pub undecided: BTreeMap<Name, String>,
    /// What the goals about each function have taken.
    pub spent: BTreeMap<Name, Duration>,
}

impl Engine<'_> {
    pub fn sharing(options: &Options, budget: Budget) -> Engine<'_> {
        let longest = (budget.time / AT_FIRST.0).max(AT_FIRST.1);
        Engine { longest, shares_time: true, ..Engine::timing_each(options, budget) }
    }

    pub fn timing_each(options: &Options, budget: Budget) -> Engine<'_> {
        let (undecided, spent) = Default::default();
        Engine { options, budget, longest: options.timeout, shares_time: false, undecided, spent }
    }

    /// `None` if the goal is false.
    fn decide<'g>(&self, goal: &Goal<'g>) -> Result<Option<Theorem<'g>>, String> {
        let sides = [goal.source(), goal.target()];
        let timeout = self.longest.min(self.budget.left() / SHARE);
        let options = Options { timeout, fail_src_ub: false, ..self.options.clone() };
        if let Some(what) = sides.iter().find_map(|side| llrefine_sem::excess(side.function)) {
            return Err(format!("Unsupported: {what}"));
        } else if timeout < Duration::from_millis(1) {
            return Err(llrefine_solver::TIMEOUT.into());
        }
        let settings = Settings {
            tools: options.tools(),
            route: Route::Every,
            least_depth: 0,
            insists_on_vacuity: false,
            wants_certificate: false,
            has_second_round: false,
        };
        guarded(sides, || match llrefine_search::decide(goal, &settings).0 {
            Conclusion::Proved(proved) => Ok(Some(proved.theorem)),
            Conclusion::Refuted(_) => Ok(None),
            undecided => Err(conclude::outcome(goal, undecided, &options).reason),
        })?
    }
}

impl Patient for Engine<'_> {
    fn insist(&mut self) -> bool {
        self.shares_time && std::mem::replace(&mut self.longest, self.budget.time) < self.budget.time
    }

    fn may_follow(&self, function: &Name) -> bool {
        self.shares_time || !self.undecided.contains_key(function)
    }
}

impl Prove for Engine<'_> {
    fn prove<'g>(&mut self, goal: &Goal<'g>) -> Result<Theorem<'g>, String> {
        let (name, start) = (&goal.source().function.name, Instant::now());
        // The goals that steps give are within one module.
        let is_of_the_join = !std::ptr::eq(goal.source().module, goal.target().module);
        if let Some(why) = self.undecided.get(name).filter(|_| is_of_the_join && !self.shares_time) {
            return Err(why.clone());
        }
        let decided = self.decide(goal);
        tracing::debug!("the goal about {name} took {:?}, and gave {decided:?}", start.elapsed());
        *self.spent.entry(name.clone()).or_default() += start.elapsed();
        if let (Err(why), true) = (&decided, is_of_the_join) {
            self.undecided.insert(name.clone(), why.clone());
        }
        decided?.ok_or_else(|| "it is wrong for some arguments and state, which may not be reachable".into())
    }
}
