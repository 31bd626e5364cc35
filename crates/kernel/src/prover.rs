//! Shows that a condition cannot hold, on as small a part of the formula as will do.
//!
//! Every query asks less than the whole truth (fewer facts, free variables for terms), so only `Unsat` is believed of
//! it, except from [`Prover::find`].

use super::cone::{Cone, literals};
use super::facts::Facts;
use super::layout::Layout;
use llrefine_clock::Instant;
use llrefine_sem::{Guard, World};
use llrefine_solver::{Answer, Budget, Effort, Solver, TIMEOUT};
use llrefine_term::{Evaluator, Kind, Term};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::time::Duration;

/// For each size of local query: how many operations of the goal it keeps, and how many facts it adds in each round.
const LOCAL: [(usize, &[usize]); 3] = [(24, &[6]), (160, &[24, 16]), (500, &[12])];
/// How many of a path's latest conditions are looked at.
const PATH: usize = 400;

/// How much of the formula a query may take in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Near,
    /// Far enough for the NaNs of a few floating-point operations on each side.
    Far,
    Whole,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    Impossible,
    /// It can hold, as far as this encoding and this reach show.
    Possible,
    Undecided(String),
}

/// Its memory of queries holds for one [`World`].
pub struct Prover {
    pub(super) solver: Solver,
    pub(super) deadline: Instant,
    query_timeout: Duration,
    pub(super) facts: Facts,
    /// For each query so far: the effort spent, and what was found.
    answers: FxHashMap<Vec<Term>, (Effort, Finding)>,
}

/// A guess that a glance leaves undecided is likely right, and a proof that loses one value seldom recovers. So such
/// guesses get a brief effort, until that has been in vain a few times.
#[derive(Default)]
pub(crate) struct Patience {
    in_vain: u32,
}

impl Patience {
    const MOST_IN_VAIN: u32 = 2;

    pub fn rules_out(
        &mut self,
        prover: &mut Prover,
        w: &mut World,
        (guard, goal): (Guard, Term),
        reach: Reach,
        effort: Effort,
    ) -> bool {
        let mut finding = prover.ask(w, guard, goal, reach, effort);
        if matches!(finding, Finding::Undecided(_)) && effort == Effort::Glance && self.in_vain < Self::MOST_IN_VAIN {
            finding = prover.ask(w, guard, goal, reach, Effort::Brief);
            self.in_vain += u32::from(finding != Finding::Impossible);
        }
        finding == Finding::Impossible
    }
}

/// One way for a goal to hold: the values that its parts must have.
#[derive(Clone, Default)]
struct Case {
    values: FxHashMap<Term, bool>,
    /// The parts that are its point.
    core: Vec<(Term, bool)>,
    /// The parts that only narrow it down, such as that the source is not poison.
    context: Vec<(Term, bool)>,
}

impl Case {
    /// Adds that `condition` has `value`. False if that contradicts what is known.
    fn add(&mut self, w: &World, condition: Term, value: bool, known: impl Fn(Term) -> Option<bool>) -> bool {
        let (mut consistent, mut parts) = (true, Vec::new());
        literals(&w.t, condition, value, |term, value, compound| {
            let before = self.values.insert(term, value).or_else(|| w.t.as_u64(term).map(|bit| bit == 1));
            let before = before.or_else(|| known(term));
            consistent &= before != Some(!value);
            parts.extend((before.is_none() && !compound).then_some((term, value)));
            before.is_none()
        });
        self.context.extend(parts);
        consistent
    }
}

fn literal(w: &mut World, (term, value): (Term, bool)) -> Term {
    if value { term } else { w.t.not(term) }
}

impl Prover {
    pub(crate) fn new(solver: Solver, deadline: Instant, query_timeout: Duration) -> Prover {
        Prover { solver, deadline, query_timeout, facts: Facts::default(), answers: FxHashMap::default() }
    }

    pub(crate) fn budget(&self, effort: Effort) -> Budget {
        let time = self.deadline.saturating_duration_since(Instant::now()).min(self.query_timeout);
        Budget { time, effort, clock: llrefine_solver::Clock::SYSTEM }
    }

    pub(crate) fn is_late(&self) -> bool {
        Instant::now() >= self.deadline
    }

    /// Can all the conditions hold at once, whatever the facts say?
    pub fn check(&mut self, t: &mut llrefine_term::Terms, conditions: &[Term], effort: Effort) -> Answer {
        self.solver.check(t, conditions, self.budget(effort))
    }

    /// The alternatives in `goal` that the facts do not rule out at sight.
    fn alternatives(&self, w: &World, guard: Guard, case: &Case, goal: (Term, bool)) -> Vec<(Term, bool)> {
        let (mut open, mut seen) = (Vec::new(), FxHashSet::default());
        literals(&w.t, goal.0, !goal.1, |term, denied, compound| {
            let known = case.values.get(&term).copied().or_else(|| self.facts.value(w, guard, term));
            let possible = term != w.t.bool(denied) && known != Some(denied) && seen.insert((term, denied));
            open.extend((possible && !compound).then_some((term, !denied)));
            possible
        });
        open
    }

    /// Whether the facts rule out a condition at sight.
    pub(crate) fn excludes(&self, w: &World, guard: Guard, goal: Term) -> bool {
        guard == Guard::NEVER || self.alternatives(w, guard, &Case::default(), (goal, true)).is_empty()
    }

    /// Splits a goal into cases, of which one must hold if it does.
    fn cases(&self, w: &World, guard: Guard, goal: Term) -> Vec<Case> {
        const SPLIT: usize = 12;
        let known = |term| self.facts.value(w, guard, term);
        let mut cases = Vec::new();
        for (term, value) in self.alternatives(w, guard, &Case::default(), (goal, true)) {
            let mut case = Case::default();
            if !case.add(w, term, value, known) {
                continue;
            }
            let is_choice =
                |(term, value): &(Term, bool)| w.t.node(*term).kind == if *value { Kind::Or } else { Kind::And };
            let choice = case.context.iter().position(|part| is_choice(part) && part.1);
            let options = choice.map(|at| {
                let part = case.context[at];
                case.values.remove(&part.0);
                self.alternatives(w, guard, &case, part)
            });
            match (choice, options) {
                (Some(at), Some(options)) if options.len() <= SPLIT => {
                    case.context.remove(at);
                    for (term, value) in options {
                        let (mut narrower, before) = (case.clone(), case.context.len());
                        if narrower.add(w, term, value, known) {
                            narrower.core = narrower.context.split_off(before);
                            cases.push(narrower);
                        }
                    }
                }
                _ => cases.push(case),
            }
        }
        for case in &mut cases {
            // Of many denied parts, most say that some earlier value is not poison.
            let few = case.context.len() <= 4;
            let is_point = |part: &mut (Term, bool)| few || part.1 || matches!(w.t.node(part.0).kind, Kind::Eq);
            let point: Vec<_> = case.context.extract_if(.., is_point).collect();
            case.core.extend(point);
        }
        cases
    }

    /// Can `goal` hold on the paths of `guard`, given the facts?
    pub(crate) fn ask(&mut self, w: &mut World, guard: Guard, goal: Term, reach: Reach, effort: Effort) -> Finding {
        if guard == Guard::NEVER {
            return Finding::Impossible;
        }
        for mut case in self.cases(w, guard, goal) {
            let path: Vec<Term> = w.guards.chain(guard).take(PATH).map(|(_, condition)| condition).collect();
            if path.into_iter().all(|condition| case.add(w, condition, true, |term| self.facts.value(w, guard, term))) {
                let finding = self.settle(w, guard, &case, reach, effort);
                if finding != Finding::Impossible {
                    return finding;
                }
            }
        }
        Finding::Impossible
    }

    /// Tries the sizes of query with a little effort, then with more.
    fn settle(&mut self, w: &mut World, guard: Guard, case: &Case, reach: Reach, most: Effort) -> Finding {
        let layout = Layout::new(w);
        let mut queries: Vec<Option<Vec<Term>>> = Vec::new();
        let mut finding = Finding::Possible;
        for effort in [Effort::Glance, Effort::Brief, Effort::Full].into_iter().filter(|effort| *effort <= most) {
            for (level, (operations, facts)) in
                LOCAL.into_iter().take(if reach == Reach::Far { 3 } else { 2 }).enumerate()
            {
                if self.is_late() {
                    return Finding::Undecided(TIMEOUT.into());
                }
                if queries.len() == level {
                    let query = self.local_query(w, guard, case, &layout, operations, facts);
                    queries.push(Some(query).filter(|query| !queries.iter().flatten().any(|earlier| earlier == query)));
                }
                let Some(query) = &queries[level] else { continue };
                let mut budget = self.budget(effort);
                budget.time /= if effort == Effort::Full && reach == Reach::Whole { 3 } else { 1 };
                finding = self.solve(w, query, budget);
                match finding {
                    Finding::Impossible => return finding,
                    Finding::Possible => queries[level] = None,
                    Finding::Undecided(_) => {}
                }
            }
            let easy = queries.iter().all(Option::is_none);
            if reach == Reach::Whole && (effort == most || easy) {
                let effort = if easy { most } else { effort };
                return self.whole(w, guard, case, &layout, effort);
            }
        }
        finding
    }

    fn solve(&mut self, w: &mut World, query: &[Term], budget: Budget) -> Finding {
        match self.answers.get(query) {
            Some((effort, Finding::Undecided(_))) if *effort < budget.effort => {}
            Some((_, finding)) => return finding.clone(),
            None => {}
        }
        let start = Instant::now();
        let finding = match self.solver.check(&mut w.t, query, budget) {
            Answer::Unsat => Finding::Impossible,
            Answer::Sat(_) => Finding::Possible,
            Answer::Unknown(why) => Finding::Undecided(why),
        };
        tracing::trace!(effort = ?budget.effort, terms = w.t.reachable(query).len(), time = ?start.elapsed(), "{finding:?}");
        self.answers.insert(query.to_vec(), (budget.effort, finding.clone()));
        finding
    }

    fn local_query(
        &mut self,
        w: &mut World,
        guard: Guard,
        case: &Case,
        layout: &Layout,
        operations: usize,
        rounds: &[usize],
    ) -> Vec<Term> {
        let mut cone = Cone::default();
        let mut roots: Vec<Term> = case.core.iter().map(|part| literal(w, *part)).collect();
        let tops: Vec<Term> = case.core.iter().map(|part| part.0).chain(roots.iter().copied()).collect();
        cone.grow(&w.t, &tops, operations, |term| self.facts.value(w, guard, term).is_some());
        if case.core.is_empty() {
            let latest: Vec<Term> = case.context.iter().take(rounds[0] / 2).map(|part| part.0).collect();
            cone.grow(&w.t, &latest, operations, |_| false);
        }
        for count in rounds {
            for (fact, top) in self.relevant(w, guard, case, &cone, &roots).into_iter().take(*count) {
                cone.grow(&w.t, &[fact, top], operations.min(40), |_| false);
                roots.push(fact);
            }
        }
        let mut touched: Vec<Term> = cone.touched.iter().copied().collect();
        touched.sort_unstable();
        for axiom in layout.axioms_about(w, &touched) {
            cone.grow(&w.t, &[axiom], 12, |_| false);
            roots.push(axiom);
        }
        let known = |w: &World, term| case.values.get(&term).copied().or_else(|| self.facts.value(w, guard, term));
        let mut query = cone.cut(w, &roots, known);
        query.retain(|term| *term != Term::TRUE);
        query.sort_unstable();
        query.dedup();
        query
    }

    /// Facts and parts of the context that bear on a cone, the likeliest first, each with its main term.
    fn relevant(&mut self, w: &mut World, guard: Guard, case: &Case, cone: &Cone, taken: &[Term]) -> Vec<(Term, Term)> {
        let mut found: Vec<(Guard, Term, bool)> = case.context.iter().map(|part| (guard, part.0, part.1)).collect();
        found.extend(self.facts.sharing(w, &cone.touched).iter().map(|fact| (fact.guard, fact.term, fact.value)));
        let mut ranked = Vec::new();
        for (own_guard, term, value) in found {
            let near = self.facts.near(w, term);
            let shared = near.iter().filter(|term| cone.touched.contains(term));
            let Some(newest) = shared.clone().max().copied() else { continue };
            let direct = cone.touched.contains(&term);
            let Some(conditions) = w.guards.beyond(own_guard, guard, if direct { 64 } else { 4 }) else { continue };
            let denies = |condition: &Term| match w.t.node(*condition) {
                node if node.kind == Kind::Not => case.values.get(&node.args[0]) == Some(&true),
                _ => case.values.get(condition) == Some(&false),
            };
            if conditions.iter().any(denies) || conditions.is_empty() && near.len() == 1 {
                continue;
            }
            let share = shared.count() * 8 / near.len();
            ranked.push((Reverse((direct, conditions.is_empty(), newest, share)), conditions, term, value));
        }
        ranked.sort();
        let mut facts = Vec::new();
        for (_, conditions, term, value) in ranked.into_iter().take(64) {
            let (premise, holds) = (w.t.all(conditions), literal(w, (term, value)));
            facts.push((w.t.implies(premise, holds), term));
        }
        facts.retain(|(fact, _)| !taken.contains(fact));
        facts
    }

    pub(super) fn facts_conflict(&mut self, w: &mut World, effort: Effort) -> bool {
        let layout = Layout::new(w);
        self.whole(w, Guard::ALWAYS, &Case::default(), &layout, effort) == Finding::Impossible
    }

    fn whole(&mut self, w: &mut World, guard: Guard, case: &Case, layout: &Layout, effort: Effort) -> Finding {
        let mut required: Vec<Term> = case.core.iter().chain(&case.context).map(|part| literal(w, *part)).collect();
        required.push(w.guards.term(guard));
        let facts: Vec<_> = self.facts.all().copied().collect();
        let fact = |fact: &super::facts::Fact| {
            let holds = literal(w, (fact.term, fact.value));
            w.t.implies(w.guards.term(fact.guard), holds)
        };
        let facts: Vec<Term> = facts.iter().map(fact).collect();
        match self.find(w, required, &facts, layout, effort) {
            Answer::Unsat => Finding::Impossible,
            Answer::Sat(_) => Finding::Possible,
            Answer::Unknown(why) => Finding::Undecided(why),
        }
    }

    /// The same for any one of several goals, each by itself.
    pub(crate) fn find_any(
        &mut self,
        w: &mut World,
        goals: &[Term],
        lazy: &[Term],
        layout: &Layout,
        most: Effort,
    ) -> Answer {
        let (mut open, mut why) = (goals.to_vec(), String::new());
        for effort in [Effort::Glance, Effort::Brief, Effort::Full].into_iter().filter(|effort| *effort <= most) {
            let (goals, whole) = (std::mem::take(&mut open), self.query_timeout);
            for (at, goal) in goals.iter().enumerate() {
                self.query_timeout = self.budget(effort).time / (goals.len() - at).min(4) as u32;
                let answer = self.find(w, vec![*goal], lazy, layout, effort);
                self.query_timeout = whole;
                match answer {
                    Answer::Unsat => {}
                    Answer::Sat(_) => return answer,
                    Answer::Unknown(reason) if self.is_late() => return Answer::Unknown(reason),
                    Answer::Unknown(reason) => (why, ()) = (reason, open.push(*goal)),
                }
            }
        }
        if open.is_empty() { Answer::Unsat } else { Answer::Unknown(why) }
    }

    /// A model of all the conditions and of the layout. The `lazy` ones join the query when a model breaks them.
    pub(crate) fn find(
        &mut self,
        w: &mut World,
        query: Vec<Term>,
        lazy: &[Term],
        layout: &Layout,
        effort: Effort,
    ) -> Answer {
        self.search(w, query, lazy, layout, effort, false)
    }

    /// `tidied` says that the tidy layout has been tried.
    fn search(
        &mut self,
        w: &mut World,
        mut query: Vec<Term>,
        lazy: &[Term],
        layout: &Layout,
        effort: Effort,
        mut tidied: bool,
    ) -> Answer {
        const EAGER: usize = 24;
        let rounds = if effort == Effort::Full { usize::MAX } else { 24 };
        let mut lazy = lazy.to_vec();
        query.extend(lazy.drain(..if lazy.len() <= EAGER { lazy.len() } else { 0 }));
        let mut covered = FxHashSet::default();
        for _ in 0..rounds {
            let mut cone = w.t.reachable(&query);
            cone.retain(|term| covered.insert(*term));
            query.extend(layout.axioms_about(w, &cone));
            let answer = self.solver.check(&mut w.t, &query, self.budget(effort));
            let Answer::Sat(mut model) = answer else { return answer };
            let (mut values, before) = (Evaluator::default(), query.len());
            query.extend(lazy.extract_if(.., |condition| !values.holds(&w.t, &mut model, *condition)));
            if query.len() == before {
                let everything = w.t.reachable(&[&query[..], &lazy[..], &layout.also].concat());
                let broken = layout.broken_axioms(w, &everything, &mut model);
                if !broken.is_empty() && !std::mem::replace(&mut tidied, true) {
                    let tidy = [&query[..], &layout.tidy(w, &everything)].concat();
                    if let answer @ Answer::Sat(_) =
                        self.search(w, tidy, &lazy, layout, effort.min(Effort::Brief), true)
                    {
                        return answer;
                    }
                }
                query.extend(broken);
            }
            if query.len() == before {
                return Answer::Sat(model);
            }
        }
        Answer::Unknown(TIMEOUT.into())
    }
}
