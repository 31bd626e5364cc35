//! The attempts that run or unroll both sides whole.

use super::table::LAST_DEPTH;
use super::{Conclusion, Going, Proved, Refuted, STEPS, Scheduler, depths, reason_for};
use crate::choices::{Decision, decide, first_witness};
use crate::locals::pair_locals;

use llrefine_clock::Instant;
use llrefine_kernel::{Aim, Depths, Inputs, Shown, Unrolled};
use llrefine_sem::{Role, Sampler};
use llrefine_solver::Effort;
use llrefine_term::Term;
use std::ops::Range;

/// Seeks what an unrolling can show. If no input goes wrong within the bounds, perhaps none passes them either.
fn examine<'a>(u: &mut Unrolled<'a>, is_general: bool, effort: Effort) -> Decision<'a> {
    let aim = match (is_general, u.cut()) {
        (false, _) => Aim::Convince,
        (true, [Term::FALSE, Term::FALSE]) => Aim::Prove,
        (true, _) => Aim::Refute,
    };
    let decision = decide(u, aim, effort);
    if aim == Aim::Refute
        && matches!(decision, Decision::Holds)
        && !u.cut().contains(&Term::TRUE)
        && let proved @ Decision::Proved(..) = decide(u, Aim::Prove, Effort::Brief)
    {
        return proved;
    }
    decision
}

impl<'a> Scheduler<'a, '_> {
    /// False if the query was left undecided.
    pub(super) fn unroll_to(&mut self, depth: u32, with_undef: bool, effort: Effort) -> Going<'a, bool> {
        let steps = if effort == Effort::Glance { STEPS / 4 } else { STEPS };
        let is_decided = self.unroll(&|| Inputs::All, with_undef, depths(depth, steps), effort)?;
        if with_undef {
            self.progress.searched_with_undef = Some(is_decided);
        } else if is_decided {
            self.progress.searched_to = self.progress.searched_to.max(depth);
        }
        Ok(is_decided)
    }

    /// Unrolls both sides and decides what that shows. False if it was left undecided.
    pub(super) fn unroll(
        &mut self,
        inputs: &dyn Fn() -> Inputs,
        with_undef: bool,
        depths: Depths,
        effort: Effort,
    ) -> Going<'a, bool> {
        let (start, covered) = (Instant::now(), inputs());
        let is_general = matches!(covered, Inputs::All);
        let encoding = self.encoding(self.all_callees(), !with_undef);
        let mut u = match Unrolled::encode(self.goal, encoding, covered, depths, &self.tools) {
            Ok(u) => u,
            Err(stop) => {
                let why = reason_for(stop, Role::Source, true)?;
                self.progress.undecided = self.progress.undecided.take().or(is_general.then_some(why));
                return Ok(false);
            }
        };
        if pair_locals(u.world(), u.source(), u.target(), &mut self.locals) {
            return self.unroll(inputs, with_undef, depths, effort);
        }
        let (is_cut, progress) = (u.cut() != [Term::FALSE; 2], &mut self.progress);
        u.suspect = progress.suspect;
        progress.executed += u.target().steps.len();
        progress.has_loops |= is_cut;
        progress.ran_long |= is_general && is_cut && u.target().steps.len().min(u.source().steps.len()) > STEPS;
        let decision = examine(&mut u, is_general, effort);
        let is_vacuous = matches!(decision, Decision::Proved(Shown::Theorem(_), _)) && self.is_vacuous(&mut u);
        self.account(if u.world().sampler.is_some() { "test" } else { "unroll" }, start, u.bench().take_counts());
        let progress = &mut self.progress;
        match decision {
            Decision::Refuted(refutation) => {
                return Err(Conclusion::Refuted(Box::new(Refuted { refutation: *refutation, unrolled: u })));
            }
            Decision::Proved(Shown::Theorem(theorem), witnesses) => {
                let certificate = self.settings.wants_certificate.then(|| u.certificate(witnesses.as_deref()));
                return Err(Conclusion::Proved(Box::new(Proved { theorem: *theorem, is_vacuous, certificate })));
            }
            _ if !is_general => {}
            Decision::Proved(..) => progress.holds_to = Some(u32::MAX),
            Decision::Holds => {
                progress.holds_to = progress.holds_to.max(Some(depths.target));
                progress.holds_with_undef =
                    progress.holds_with_undef.max(if u.lacks_undef() { 0 } else { depths.target });
            }
            Decision::Approximate(why) => progress.approximation = Some(why),
            Decision::Undecided(why) => {
                progress.undecided = Some(why);
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn is_vacuous(&self, u: &mut Unrolled) -> bool {
        let witness = first_witness(u);
        u.is_vacuous(&[witness], if self.settings.insists_on_vacuity { Effort::Full } else { Effort::Glance })
    }

    pub(super) fn test(
        &mut self,
        favourites: &[i64],
        overlap: Option<u64>,
        seeds: Range<u64>,
        steps: usize,
    ) -> Going<'a> {
        let (mut unfinished, limit) = (0, self.progress.executed + steps * 12);
        for seed in seeds {
            if unfinished > 3 || self.progress.executed > limit || Instant::now() >= self.tools.deadline {
                break;
            }
            let inputs = || {
                let mut sampler = Box::new(Sampler::new(seed, favourites.to_vec()));
                // Every other run has its arrays overlap, more or less closely. Every fourth has some poison in them.
                sampler.overlap = overlap.filter(|_| seed % 2 == 1).map(|words| (words >> (seed / 2 % 3)).max(2));
                sampler.poison_rate = overlap.filter(|_| seed % 4 == 2);
                Inputs::Sampled(sampler)
            };
            match self.unroll(&inputs, false, Depths { source: 1, target: 1, steps }, Effort::Glance)? {
                true => self.progress.tests += 1,
                false => unfinished += 1,
            }
        }
        Ok(())
    }

    pub(super) fn deepen(&mut self) -> Going<'a> {
        let asked = self.settings.least_depth;
        while let Some(reached) = self.progress.holds_to.filter(|depth| *depth < LAST_DEPTH.max(asked)) {
            let is_required = reached < asked;
            let (depth, effort, share) = if is_required {
                ((reached * 4).min(asked), Effort::Full, 100)
            } else {
                (reached * 2, Effort::Brief, 6)
            };
            let is_dear = self.progress.ran_long || self.progress.size * (depth as usize).pow(2) > 12_000;
            if is_dear && !is_required {
                break;
            }
            self.allow(share);
            if !self.unroll_to(depth, false, effort)? && is_required {
                self.allow(25);
                self.match_unrolled(depth)?;
            }
            if self.progress.holds_to == Some(reached) {
                break;
            }
        }
        if self.progress.holds_without_undef() && self.progress.has_loops {
            self.allow(100);
            self.unroll_to(LAST_DEPTH.max(asked), true, Effort::Brief)?;
        }
        Ok(())
    }
}
