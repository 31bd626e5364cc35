//! The attempts that match the source with the target.

use super::{Conclusion, Going, Proved, Revisions, STEPS, Scheduler, Strategy, depths, reason_for};
use crate::locals::pair_locals;
use crate::prove::{Failure, Search, is_vacuous};
use llrefine_clock::Instant;
use llrefine_kernel::{Depths, Detail, Encoding, Session, Shown};
use llrefine_sem::{Res, Role};
use llrefine_solver::Effort;

/// The most revisions of one search for a proof.
const REVISIONS: usize = 24;

/// A search for a proof, with how it last failed.
pub struct Ongoing<'a> {
    strategy: Strategy,
    /// Present if loops are unrolled.
    depths: Option<Depths>,
    search: Search<'a>,
    failure: Failure,
}

impl<'a> Ongoing<'a> {
    /// Tries and revises, until every obligation is proved or no revision is left.
    fn pursue(&mut self, effort: Effort, revisions: Revisions) -> Res<Option<Shown<'a>>> {
        for _ in 0..REVISIONS {
            match self.search.attempt(effort)? {
                Ok(shown) => return Ok(Some(shown)),
                Err(failure) => self.failure = failure,
            }
            let revised = match revisions {
                Revisions::Cheap => self.search.revise()?,
                Revisions::All => self.search.revise_deeply(&self.failure)?,
            };
            if !revised || effort == Effort::Full && self.failure.hard {
                break;
            }
        }
        Ok(None)
    }
}

impl<'a> Scheduler<'a, '_> {
    pub(super) fn match_sides(&mut self, strategy: Strategy, revisions: Revisions, share: u32) -> Going<'a> {
        let (earlier_failure, is_first) = (self.progress.failure.clone(), self.searches.is_empty());
        let ongoing = match self.searches.remove(&strategy) {
            Some(ongoing) => ongoing,
            None => self.start(strategy, None)?,
        };
        if is_first {
            self.allow(share);
        }
        let ongoing = self.pursue(ongoing, Effort::Brief, revisions)?;
        if self.progress.window > 0 && strategy != Strategy::Vectors {
            self.progress.failure = earlier_failure.clone().or(self.progress.failure.take());
        }
        match (strategy, revisions, &ongoing) {
            (Strategy::Coarse, Revisions::Cheap, Some(Ongoing { failure, .. })) => {
                (self.progress.suspect, self.progress.needs_bytes) = (failure.line, failure.opaque_memory);
            }
            (Strategy::WithoutLibrary, ..) => self.progress.failure = earlier_failure,
            _ => {}
        }
        self.searches.insert(strategy, ongoing);
        Ok(())
    }

    pub(super) fn persist(&mut self, strategy: Strategy) -> Going<'a> {
        let Some(mut ongoing) = self.searches.remove(&strategy).flatten().filter(|it| it.failure.hard) else {
            return Ok(());
        };
        ongoing.search.refresh();
        self.pursue(Some(ongoing), Effort::Full, Revisions::All).map(drop)
    }

    pub(super) fn match_unrolled(&mut self, depth: u32) -> Going<'a> {
        let ongoing = self.start(Strategy::Coarse, Some(depths(depth, STEPS)))?;
        self.pursue(ongoing, Effort::Brief, Revisions::All)?;
        self.progress.searched_to = self.progress.searched_to.max(self.progress.holds_to.unwrap_or(0));
        Ok(())
    }

    /// Encodes the target. The first encoding tells what is not modelled, so it is not held to the attempt's share of the time.
    fn start(&mut self, strategy: Strategy, depths: Option<Depths>) -> Going<'a, Option<Ongoing<'a>>> {
        let detail = match strategy {
            Strategy::Coarse | Strategy::Counted if self.progress.library_calls_differ => Detail::CoarseWithLibrary,
            Strategy::Vectors if crate::vector::allocates(self.goal) => Detail::CoarseWithLibrary,
            Strategy::Coarse | Strategy::WithoutLibrary | Strategy::Vectors | Strategy::Counted => Detail::Coarse,
            Strategy::Exact | Strategy::AllCallees | Strategy::Idioms => Detail::Exact,
        };
        let followed = if strategy == Strategy::AllCallees { self.all_callees() } else { &self.changed_callees };
        let (start, encoding) = (Instant::now(), self.encoding(followed, depths.is_some()));
        let counts_iterations = matches!(strategy, Strategy::Vectors | Strategy::Counted | Strategy::Idioms);
        let encoding = Encoding { vectors: strategy == Strategy::Vectors, counts_iterations, ..encoding };
        let tools = if self.searches.is_empty() { &self.settings.tools } else { &self.tools };
        match Session::new(self.goal, encoding, detail, depths, tools) {
            Ok(mut session) => {
                self.account("encode", start, session.view().w.take_counts());
                let mut search = Search::new(session);
                if strategy == Strategy::Vectors {
                    self.progress.window = search.plan_vector_loops();
                } else if counts_iterations {
                    search.plan_counted_loops(strategy == Strategy::Idioms);
                }
                Ok(Some(Ongoing { strategy, depths, search, failure: Failure::default() }))
            }
            Err(stop) => {
                let why = reason_for(stop, Role::Target, strategy == Strategy::AllCallees)?;
                self.progress.failure.get_or_insert(why);
                Ok(None)
            }
        }
    }

    /// Gives the search back, unless its encoding was given up.
    fn pursue(
        &mut self,
        ongoing: Option<Ongoing<'a>>,
        effort: Effort,
        revisions: Revisions,
    ) -> Going<'a, Option<Ongoing<'a>>> {
        let Some(mut ongoing) = ongoing else { return Ok(None) };
        let start = Instant::now();
        ongoing.search.session.view().w.set_deadline(self.tools.deadline);
        let result = ongoing.pursue(effort, revisions);
        let session = &mut ongoing.search.session;
        let is_vacuous =
            matches!(result, Ok(Some(Shown::Theorem(_)))) && is_vacuous(session, self.settings.insists_on_vacuity);
        let mut view = session.view();
        self.account(if view.w.precision.bytes { "prove exactly" } else { "prove" }, start, view.w.take_counts());
        match result {
            Ok(Some(Shown::Theorem(theorem))) => {
                let certificate = self.settings.wants_certificate.then(|| session.certificate());
                return Err(Conclusion::Proved(Box::new(Proved { theorem: *theorem, is_vacuous, certificate })));
            }
            Ok(Some(Shown::WithoutUndef)) => self.progress.holds_to = Some(u32::MAX),
            Ok(Some(Shown::InPart)) => {
                self.progress.holds_to = self.progress.holds_to.max(ongoing.depths.map(|depths| depths.target));
            }
            Ok(None) if pair_locals(&view.w, &view.source.run, &view.target.run, &mut self.locals) => {
                let again = self.start(ongoing.strategy, ongoing.depths)?;
                return self.pursue(again, effort, revisions);
            }
            Ok(None) if ongoing.depths.is_some() => {}
            Ok(None) => self.progress.failure = Some(ongoing.failure.why.clone()),
            Err(stop) => {
                let why = reason_for(stop, Role::Source, ongoing.strategy == Strategy::AllCallees)?;
                self.progress.failure.get_or_insert(why);
                return Ok(None);
            }
        }
        Ok(Some(ongoing))
    }
}
