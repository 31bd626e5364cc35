//! The order in which the methods are tried. Which suits a query cannot be told beforehand, so each gets a little
//! work, then more.

use super::{Answer, Effort, Solver, blast, laws, lift, linear, local, origin, preprocess, softfloat, split, z3};
use llrefine_clock::Deadline;
use llrefine_num::Rng;
use llrefine_term::{Batch, Evaluator, Interpretation, Kind, Term, Terms, algebra};

/// Work is counted in steps of some 25 ns.
#[derive(Clone, Copy)]
enum Method {
    /// Local search, which can only find a model.
    Local {
        work: u64,
    },
    Linear {
        work: u64,
    },
    Blast {
        gates: usize,
        work: u64,
    },
    /// Bit-blasting that first merges equal wires, those inside floating-point operations too.
    Sweep {
        gates: usize,
        sweep: u64,
        work: u64,
    },
    /// Bit-blasting after comparisons are split on the choices in them, for a query that is about bits.
    Lifted {
        gates: usize,
        work: u64,
    },
    /// Polynomial identities, after which the first methods are tried again.
    Algebra,
    /// The laws of products and quotients, with no circuit for these.
    Laws {
        work: u64,
    },
    /// Each value of an operand that has few, with a brief effort for each.
    Split,
    /// Evaluation on many inputs; on all of them, if they are few.
    Testing {
        rounds: usize,
    },
    Z3(Effort),
}

/// Each method with the least effort that includes it, and `n`: in a full effort it may take one `n`th of the time left.
const SCHEDULE: [(Effort, u32, Method); 20] = [
    (Effort::Glance, 1, Method::Linear { work: 60_000 }),
    (Effort::Glance, 1, Method::Blast { gates: 8_000, work: 80_000 }),
    (Effort::Brief, 2, Method::Lifted { gates: 60_000, work: 600_000 }),
    (Effort::Brief, 2, Method::Local { work: 150_000 }),
    (Effort::Brief, 2, Method::Testing { rounds: 16 }),
    (Effort::Brief, 2, Method::Algebra),
    (Effort::Brief, 2, Method::Linear { work: 1_000_000 }),
    (Effort::Brief, 2, Method::Laws { work: 2_000_000 }),
    (Effort::Brief, 2, Method::Blast { gates: 150_000, work: 2_000_000 }),
    (Effort::Full, 4, Method::Local { work: 800_000 }),
    (Effort::Full, 4, Method::Testing { rounds: 1024 }),
    (Effort::Full, 4, Method::Lifted { gates: 400_000, work: 10_000_000 }),
    (Effort::Full, 4, Method::Linear { work: 10_000_000 }),
    (Effort::Full, 4, Method::Laws { work: 40_000_000 }),
    (Effort::Full, 4, Method::Sweep { gates: 1_000_000, sweep: 10_000_000, work: 2_000_000 }),
    (Effort::Full, 1, Method::Split),
    (Effort::Full, 4, Method::Z3(Effort::Brief)),
    (Effort::Full, 4, Method::Linear { work: 200_000_000 }),
    (Effort::Full, 2, Method::Blast { gates: 2_000_000, work: u64::MAX }),
    (Effort::Full, 1, Method::Z3(Effort::Full)),
];

/// The work of the local search that comes before the schedule, and settles most queries.
const FIRST_SEARCH: u64 = 8_000;

/// With more floating-point operations than this, a sweep leaves them opaque.
const SWEPT_FLOATS: usize = 12;

/// With their clauses, and room to spare.
const GATES_PER_MB: u64 = 1000;

/// Testing is skipped for a query of more terms than this.
const TESTED_TERMS: usize = 500;

fn test(terms: &Terms, facts: &[Term], rounds: usize) -> Option<Answer> {
    let small = !preprocess::is_larger_than(terms, facts, TESTED_TERMS);
    let mut batch = small.then(|| Batch::new(terms, facts))??;
    match batch.find(&mut Rng::new(rounds as u64), rounds) {
        Some(model) => Some(Answer::Sat(model)),
        None => batch.exhausted().then_some(Answer::Unsat),
    }
}

/// The most gates for a query with its laws.
const LAW_GATES: usize = 200_000;

fn by_laws(terms: &mut Terms, facts: &[Term], limits: blast::Limits) -> Option<Answer> {
    let laws = (!preprocess::is_larger_than(terms, facts, TESTED_TERMS)).then(|| laws::instances(terms, facts))?;
    let facts = (!laws.is_empty()).then(|| [facts, &laws].concat())?;
    blast::check_abstractly(terms, &facts, limits)
}

/// How many operands are split on within each other, and how many are tried for the first of them.
const SPLIT_DEPTH: u32 = 2;
const SPLITS_TRIED: usize = 4;

/// What kinds of operation a query has.
#[derive(Default)]
struct Census {
    floats: bool,
    arithmetic: bool,
    slices: bool,
}

impl Census {
    fn of(terms: &Terms, facts: &[Term]) -> Census {
        let mut census = Census::default();
        for term in terms.reachable(facts) {
            match terms.node(term).kind {
                Kind::Float(..) => census.floats = true,
                Kind::Extract { .. } => census.slices = true,
                Kind::Add | Kind::Neg | Kind::Mul | Kind::Overflow { .. } => census.arithmetic = true,
                Kind::UDiv | Kind::URem | Kind::SDiv | Kind::SRem => census.arithmetic = true,
                _ => {}
            }
        }
        census
    }

    /// Whether reasoning about numbers is unlikely to beat reasoning about bits.
    fn is_about_bits(&self) -> bool {
        self.floats || self.slices && !self.arithmetic
    }
}

impl Solver {
    /// `None` when the effort or the time is used up.
    pub(super) fn decide(
        &mut self,
        terms: &mut Terms,
        facts: &[Term],
        effort: Effort,
        end: Deadline,
    ) -> Option<Answer> {
        let work = FIRST_SEARCH.min(self.config.resource_limit.unwrap_or(u64::MAX));
        if end.has_passed() {
            return None;
        }
        if let Some(answer) = local::check(terms, facts, work) {
            return Some(answer);
        }
        let (facts, merged) = preprocess::merge_arms(terms, facts);
        let (facts, shifts) = origin::shift(terms, &facts);
        let mut answer = self.try_methods(terms, &facts, effort, end)?;
        if let Answer::Sat(model) = &mut answer {
            for [var, shifted] in shifts.into_iter().rev() {
                let value = Evaluator::default().value(terms, model, shifted);
                model.vars.insert(var, value);
            }
            for [a, b] in merged {
                let value = model.var(terms, b);
                model.vars.insert(a, value);
            }
        }
        Some(answer)
    }

    /// Gives up at the first case that is hard, and as soon as the cases so far show that the rest will take too long.
    fn by_cases(&mut self, terms: &mut Terms, facts: &[Term], depth: u32, end: Deadline) -> Option<Answer> {
        (depth > 0 && !preprocess::is_larger_than(terms, facts, TESTED_TERMS)).then_some(())?;
        for split in split::splits(terms, facts).into_iter().take(SPLITS_TRIED) {
            match self.case(terms, &[facts, &[split.otherwise]].concat(), 0, end) {
                Some(Answer::Unsat) => {}
                Some(model @ Answer::Sat(_)) => return Some(model),
                _ => continue,
            }
            let time = end.left();
            for (done, value) in split.values.iter().enumerate() {
                let expected = time.saturating_sub(end.left()).mul_f64(split.values.len() as f64 / (done + 4) as f64);
                let case = (expected < time).then(|| split.case(terms, facts, value))?;
                match self.case(terms, &case, depth - 1, end)? {
                    Answer::Unsat => {}
                    Answer::Unknown(_) => return None,
                    model @ Answer::Sat(_) => return Some(model),
                }
            }
            return Some(Answer::Unsat);
        }
        None
    }

    fn case(&mut self, terms: &mut Terms, facts: &[Term], depth: u32, end: Deadline) -> Option<Answer> {
        let facts = preprocess::simplify(terms, facts);
        if facts.contains(&Term::FALSE) {
            return Some(Answer::Unsat);
        }
        self.try_methods(terms, &facts, Effort::Glance, end)
            .or_else(|| self.by_cases(terms, &facts, depth, end))
            .or_else(|| self.try_methods(terms, &facts, Effort::Brief, end))
    }

    fn try_methods(&mut self, terms: &mut Terms, facts: &[Term], effort: Effort, end: Deadline) -> Option<Answer> {
        let (mut linear_may_help, cap) = (true, self.config.resource_limit.unwrap_or(u64::MAX));
        let affordable = self.config.memory_mb.map_or(u64::MAX, |megabytes| megabytes.saturating_mul(GATES_PER_MB));
        let about_bits = Census::of(terms, facts).is_about_bits();
        for (least, parts, method) in SCHEDULE.into_iter().take_while(|&(least, ..)| least <= effort) {
            if end.has_passed() {
                return None;
            }
            let deadline = if effort == Effort::Full { end.share(parts) } else { end };
            let limits = |gates: usize, sweep: u64, work: u64| blast::Limits {
                gates: affordable.min(gates as u64) as usize,
                sweep: sweep.min(cap),
                work: work.min(cap),
                deadline,
            };
            let answer = match method {
                Method::Local { work } => local::check(terms, facts, work.min(cap)),
                Method::Linear { .. } | Method::Algebra if least < Effort::Full && about_bits => None,
                Method::Linear { .. } if !linear_may_help => None,
                Method::Linear { work } => {
                    let mut left = work.min(cap);
                    let answer = linear::check(terms, facts, &mut left, deadline);
                    // Having stopped with work to spare, it would stop there again.
                    linear_may_help = left < work.min(cap) / 2;
                    answer
                }
                Method::Blast { gates, work } => blast::check(terms, facts, limits(gates, 0, work)),
                Method::Lifted { .. } if !about_bits => None,
                Method::Lifted { gates, work } => lift::comparisons(terms, facts)
                    .and_then(|facts| blast::check(terms, &facts, limits(gates, 0, work))),
                Method::Sweep { gates, sweep, work } => {
                    let expanded = softfloat::expand_all(terms, facts, SWEPT_FLOATS);
                    blast::check(terms, expanded.as_deref().unwrap_or(facts), limits(gates, sweep, work))
                }
                Method::Algebra if terms.rewrites() => {
                    let simpler = algebra::simplify(terms, facts);
                    (simpler != facts).then(|| self.try_methods(terms, &simpler, Effort::Glance, deadline)).flatten()
                }
                Method::Algebra => None,
                Method::Laws { work } => by_laws(terms, facts, limits(LAW_GATES, 0, work)),
                Method::Split if terms.rewrites() => self.by_cases(terms, facts, SPLIT_DEPTH, deadline),
                Method::Split => None,
                Method::Testing { rounds } => test(terms, facts, rounds),
                Method::Z3(z3_effort) => {
                    self.count("z3");
                    let answer = z3::check(terms, facts, &[], &self.z3_limits(z3_effort, deadline));
                    Some(answer).filter(|answer| z3_effort == Effort::Full || !matches!(answer, Answer::Unknown(_)))
                }
            };
            if answer.is_some() {
                return answer;
            }
        }
        None
    }
}
