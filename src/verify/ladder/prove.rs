//! The attempts that match the two sides.

use super::{Attempt, Ladder, REVISIONS, Rung, STEPS};
use llrefine_clock::Instant;
use llrefine_kernel::{Depths, Pair, Session, Shown};
use llrefine_search::{self as search, Failure, Search};
use llrefine_sem::{Precision, Res, Role};
use llrefine_solver::Effort;

impl<'a> Ladder<'a, '_> {
    pub(super) fn start(
        &mut self,
        pair: Pair<'a>,
        precision: Precision,
        depths: Option<Depths>,
    ) -> Rung<Option<Attempt<'a>>> {
        if precision.strict_follower {
            self.failure = Some("induction exploits undefined behaviour".into());
            return Ok(None);
        }
        let (start, optional) = (Instant::now(), pair.source.inlined != self.pair.source.inlined);
        match Session::new(self.world(precision), pair, depths, self.prover()) {
            Ok(mut session) => {
                self.account("encode", start, &mut session.w, &mut session.prover);
                Ok(Some(Attempt { search: Search::new(session), failure: Failure::default() }))
            }
            Err(stop) => {
                let why = self.stopped(stop, Role::Leader, optional)?;
                self.failure.get_or_insert(why);
                Ok(None)
            }
        }
    }

    /// Tries and revises, with only the cheap revisions unless `deeply`.
    pub(super) fn pursue(&mut self, attempt: &mut Option<Attempt<'a>>, effort: Effort, deeply: bool) -> Rung {
        let Some(Attempt { search, failure }) = attempt else { return Ok(()) };
        let (start, optional) = (Instant::now(), search.session.pair.source.inlined != self.pair.source.inlined);
        search.session.prover.deadline = self.deadline;
        let mut rounds = || -> Res<Option<Shown>> {
            for _ in 0..REVISIONS {
                match search.attempt(effort)? {
                    Ok(proof) => return Ok(Some(proof)),
                    Err(why) => *failure = why,
                }
                let revised = if deeply { search.revise_deeply(failure)? } else { search.revise()? };
                if !revised || effort == Effort::Full && failure.hard {
                    break;
                }
            }
            Ok(None)
        };
        let result = rounds();
        let session = &mut search.session;
        let (depths, covers) =
            (session.leader.depths, session.w.precision.undef_arguments == self.options.undef_inputs);
        let vacuous = covers
            && matches!(result, Ok(Some(Shown::Proof(_))))
            && search::is_vacuous(session, self.options.fail_src_ub);
        self.account(
            if session.w.precision.bytes { "prove exactly" } else { "prove" },
            start,
            &mut session.w,
            &mut session.prover,
        );
        match result {
            Ok(Some(Shown::Proof(proof))) if covers => {
                let method = if session.followed.phases.is_empty() {
                    "matching and local proofs"
                } else {
                    "induction over the loops"
                };
                return Err(self.correct(proof, method, &session.w, vacuous));
            }
            Ok(Some(Shown::Proof(_))) => self.holds_to = Some(u32::MAX),
            Ok(Some(Shown::WithinBounds)) => self.holds_to = self.holds_to.max(depths.map(|depths| depths.target)),
            Ok(None)
                if search::pair_locals(&session.w, &session.followed.run, &session.leader.run, &mut self.locals) =>
            {
                *attempt = self.start(session.pair.clone(), session.w.precision, depths)?;
                return self.pursue(attempt, effort, deeply);
            }
            Ok(None) if depths.is_some() => {}
            Ok(None) => self.failure = Some(failure.why.clone()),
            Err(stop) => {
                let why = self.stopped(stop, Role::Follower, optional)?;
                self.failure.get_or_insert(why);
                *attempt = None;
            }
        }
        Ok(())
    }

    /// Goes on with all effort, and one `n`th of the time, where the solver was the obstacle.
    pub(super) fn persist(&mut self, attempt: &mut Option<Attempt<'a>>, n: u32) -> Rung {
        let Some(hard) = attempt.as_mut().filter(|it| it.failure.hard) else { return Ok(()) };
        hard.search.refresh();
        self.with_share(n, |ladder| ladder.pursue(attempt, Effort::Full, true))
    }

    /// Seeks a proof, by matching, that no input free of undef goes wrong within so many iterations.
    pub(super) fn match_unrolled(&mut self, coarse: Precision, depth: u32) -> Rung<bool> {
        let precision = Precision { undef_arguments: false, undef_environment: false, ..coarse };
        let mut attempt = self.start(self.pair.clone(), precision, Some(self.depths(depth, STEPS)))?;
        self.with_share(4, |ladder| ladder.pursue(&mut attempt, Effort::Brief, true))?;
        Ok(self.holds_to >= Some(depth))
    }
}
