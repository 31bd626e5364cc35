//! The attempts that run or unroll both sides whole.

use super::{FIRST_DEPTH, LAST_DEPTH, Ladder, Rung, STEPS};
use crate::verify::explain;
use llrefine_clock::Instant;
use llrefine_kernel::{Aim, Depths, Unrolled};
use llrefine_search::{self as search, Decision};
use llrefine_sem::{Precision, Role, Threads, World, is_defined};
use llrefine_solver::Effort;
use llrefine_term::Term;

impl Ladder<'_, '_> {
    pub(super) fn briefly(&mut self, depth: u32, undef: bool) -> Rung<bool> {
        self.with_share(10, |ladder| ladder.refute(depth, undef, Effort::Brief))
    }

    /// Unrolls both sides and decides what that shows. False if it was left undecided.
    pub(super) fn refute(&mut self, depth: u32, undef: bool, effort: Effort) -> Rung<bool> {
        let with_undef = undef && self.options.undef_inputs;
        let precision =
            Precision { expand: true, undef_arguments: with_undef, undef_environment: with_undef, ..self.exact };
        let steps = if effort == Effort::Glance { STEPS / 4 } else { STEPS };
        self.unrolled(&|it| it.world(precision), self.depths(depth, steps), effort)
    }

    /// Looks for a counterexample with atomics, under other threads whose behaviour is known to be possible.
    pub(super) fn refute_threads(&mut self) -> Rung {
        let sides = [&self.pair.source, &self.pair.target].map(|program| program.function);
        let atomics = sides
            .iter()
            .flat_map(|function| &function.blocks)
            .flat_map(|block| &block.insts)
            .any(|inst| inst.op.is_atomic());
        for threads in [Threads::Alone, Threads::Witness].into_iter().filter(|_| atomics) {
            let precision =
                Precision { expand: true, undef_arguments: false, undef_environment: false, threads, ..self.exact };
            self.unrolled(&|it| it.world(precision), self.depths(FIRST_DEPTH, STEPS), Effort::Brief)?;
        }
        Ok(())
    }

    fn unrolled(&mut self, world: &dyn Fn(&Self) -> World, depths: Depths, effort: Effort) -> Rung<bool> {
        let w = world(self);
        let (start, mut prover, precision) = (Instant::now(), self.prover(), w.precision);
        let is_general = precision.threads == Threads::Any && w.sampler.is_none();
        let mut u = match Unrolled::encode(w, &self.whole, depths, &mut prover) {
            Ok(u) => u,
            Err(stop) => {
                let why = self.stopped(stop, Role::Follower, true)?;
                self.undecided = self.undecided.take().or(is_general.then_some(why));
                return Ok(false);
            }
        };
        if search::pair_locals(&u.w, &u.source, &u.target, &mut self.locals) {
            return self.unrolled(world, depths, effort);
        }
        u.suspect = self.suspect;
        self.executed += u.target.steps.len();
        let is_whole = u.cut == [Term::FALSE; 2];
        self.has_loops |= !is_whole;
        self.ran_long |= is_general && !is_whole && u.target.steps.len().min(u.source.steps.len()) > STEPS;
        let aim = if !is_general {
            Aim::Convince
        } else if is_whole {
            Aim::Prove
        } else {
            Aim::Refute
        };
        let mut decision = search::decide(&mut u, &mut prover, aim, effort);
        if aim == Aim::Refute && matches!(decision, Decision::Holds) && !u.cut.contains(&Term::TRUE) {
            let beyond = search::decide(&mut u, &mut prover, Aim::Prove, Effort::Brief);
            decision = if matches!(beyond, Decision::Proved(_)) { beyond } else { decision };
        }
        let reads = |run: &llrefine_sem::Run| run.touches.iter().any(|touch| !touch.write) || run.events.len() > 1;
        let may_be_undef = !self.pair.source.function.param_attrs.iter().all(is_defined)
            || [&u.source, &u.target].into_iter().any(reads)
            || u.w.quiet_calls.iter().any(|calls| !calls.is_empty());
        let covers = precision.undef_arguments == self.options.undef_inputs || !may_be_undef;
        let vacuous = covers && matches!(decision, Decision::Proved(_)) && {
            let witness = search::first_witness(&mut u);
            u.is_vacuous(&mut prover, &[witness], if self.options.fail_src_ub { Effort::Full } else { Effort::Glance })
        };
        self.account(if u.w.sampler.is_some() { "test" } else { "unroll" }, start, &mut u.w, &mut prover);
        match decision {
            Decision::Refuted(refutation) => {
                return Err(Box::new(explain::incorrect(&mut u, &self.whole, *refutation)));
            }
            Decision::Proved(proof) if covers => {
                let method = if self.has_loops { "complete unrolling" } else { "one query on both functions" };
                return Err(self.correct(proof, method, &u.w, vacuous));
            }
            _ if !is_general => {}
            Decision::Proved(_) => self.holds_to = Some(u32::MAX),
            Decision::Holds => {
                self.holds_to = self.holds_to.max(Some(depths.target));
                self.holds_with_undef = self.holds_with_undef.max(if covers { depths.target } else { 0 });
            }
            Decision::Doubtful(why) => self.doubt = Some(why),
            Decision::Undecided(why) => {
                self.undecided = Some(why);
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Runs both sides on concrete inputs, for about so many instructions each.
    pub(super) fn test(&mut self, seeds: std::ops::Range<u64>, steps: usize) -> Rung {
        let favourites = if seeds.is_empty() { Vec::new() } else { search::favourites(&self.whole) };
        let (mut unfinished, limit) = (0, self.executed + steps * 12);
        for seed in seeds.take_while(|_| Instant::now() < self.deadline).collect::<Vec<_>>() {
            let precision = Precision { expand: true, ..self.exact };
            let world = |it: &Self| it.with_locals(search::sampled_world(&it.whole, precision, seed, &favourites));
            if self.unrolled(&world, Depths { source: 1, target: 1, steps }, Effort::Glance)? {
                self.tests += 1;
            } else {
                unfinished += 1;
            }
            if unfinished > 3 || self.executed > limit || Instant::now() > self.deadline {
                break;
            }
        }
        Ok(())
    }

    /// Doubles the bound while that stays easy, and in any case up to what the user asked for.
    pub(super) fn deepen(&mut self, coarse: Precision) -> Rung {
        let asked = self.options.src_unroll.max(self.options.tgt_unroll);
        while let Some(reached) = self.holds_to.filter(|depth| *depth < LAST_DEPTH.max(asked)) {
            let (depth, effort) =
                if reached < asked { ((reached * 4).min(asked), Effort::Full) } else { (reached * 2, Effort::Brief) };
            let is_dear = (self.ran_long || self.size() * (depth as usize).pow(2) > 12_000) && reached >= asked;
            if is_dear {
                break;
            }
            let share = if reached < asked { 1 } else { 16 };
            if !self.with_share(share, |ladder| ladder.refute(depth, false, effort))? && reached < asked {
                self.match_unrolled(coarse, depth)?;
            }
            if self.holds_to == Some(reached) {
                break;
            }
        }
        if self.holds_to == Some(u32::MAX) && self.has_loops {
            self.refute(LAST_DEPTH.max(asked), true, Effort::Brief)?;
        }
        Ok(())
    }
}
