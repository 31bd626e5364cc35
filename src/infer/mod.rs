//! Finds the weakest precondition on a rule's constants that is short enough to read.
//!
//! The verifier says at which constants the rule is right, a condition is learned from that, and the verifier proves
//! the rule with it or gives constants to learn from. Invariant: learning only proposes. The verdict is that of the
//! finished rule, read back from its text. Nothing here needs a thread, a process or a file.

mod condition;
mod cover;
mod draw;
mod evidence;
mod flags;
pub mod grammar;
mod learn;
pub mod number;
pub mod space;
mod table;

use crate::driver::Selection;
use crate::report::{Entry, Problem, Weakest};
use crate::rule::syntax::{Expr, Kind, Predicate};
use crate::rule::{Family, RuleFamily, Sketch, Spelled, Widths, conclude, read_rules};
use crate::verify::{Options, Outcome, Verdict};
use condition::Condition;
use draw::Drawer;
use evidence::Evidence;
use grammar::Grammar;
use learn::Learner;
use llrefine_clock::Instant;
use llrefine_num::Rng;
use space::{Label, Sample, Space, WIDEST};
use std::collections::BTreeMap;
use std::time::Duration;
use table::Table;

/// How many of a rule's widths, from the narrowest, count as narrow.
const NARROW_WIDTHS: usize = 6;
/// How often a condition that fails at a wide typing is replaced.
const MOST_PROOFS: usize = 6;

/// For each rule in `text`, the result of [`infer_rule`] or what is wrong with the rule. `file` names it in messages.
pub fn infer(file: &str, text: &str, widths: &Widths, options: &Options) -> Vec<Result<Entry, Problem>> {
    let rules = read_rules(file, text, widths, false, &Selection::default());
    rules.into_iter().map(|rule| Ok(infer_rule(&rule?, &|_| vec![], options))).collect()
}

/// Gives samples at which a rule is known to be right. The precondition must admit the first.
pub type Examples<'a> = &'a dyn Fn(&Space) -> Vec<Sample>;

/// The rule's own clauses about constants are replaced, and those about values are kept.
/// `options.timeout` is for all of it.
pub fn infer_rule(original: &RuleFamily, examples: Examples, options: &Options) -> Entry {
    let start = Instant::now();
    let (kept, own): (Vec<_>, Vec<_>) = original.rule().clauses.iter().partition(|clause| is_about_values(clause));
    let bare = Sketch { clauses: kept.into_iter().map(Expr::spelled).collect(), ..original.sketch() };
    let own = (!own.is_empty()).then(|| Spelled::joined(Predicate::And, own.into_iter().map(Expr::spelled)));
    let prover = Prover { original, bare, options, deadline: start + options.timeout.mul_f64(0.95) };
    let mut entry = match prover.search(examples, own.as_ref()) {
        Ok((attempt, weakest)) => prover.finish(attempt, weakest, own),
        Err(why) => prover.give_up(why),
    };
    entry.seconds = start.elapsed().as_micros() as f64 / 1e6;
    entry
}

/// The time for one of the many small questions of a search. What takes longer teaches less than the questions that fit
/// in that time.
pub(crate) fn patience(options: &Options) -> Duration {
    (options.timeout / 120).max(Duration::from_millis(400))
}

fn is_about_values(clause: &Expr) -> bool {
    let asks = |part: &&Expr| part.value().is_some() || part.kind == Kind::Condition(Predicate::IsConstant);
    clause.evaluated().iter().any(asks)
}

/// Verifies one rule under various preconditions.
struct Prover<'a> {
    original: &'a RuleFamily,
    /// Without its clauses about constants.
    bare: Sketch,
    options: &'a Options,
    deadline: Instant,
}

#[derive(Clone, Copy)]
enum Reach {
    Narrow,
    Every,
}

/// What came of one precondition.
struct Attempt {
    sketch: Sketch,
    family: RuleFamily,
    outcomes: Vec<Option<Outcome>>,
}

impl Attempt {
    fn verdict(&self) -> Verdict {
        let verdict = |outcome: &Option<Outcome>| outcome.as_ref().map_or(Verdict::Unknown, |outcome| outcome.verdict);
        self.outcomes.iter().map(verdict).max().unwrap_or(Verdict::Unknown)
    }

    fn counterexample(&self, space: &Space) -> Option<Sample> {
        let mut outcomes = self.outcomes.iter().enumerate();
        outcomes.find_map(|(member, outcome)| {
            space.sample_of(&self.family, member, outcome.as_ref()?.counterexample.as_ref()?)
        })
    }
}

impl Prover<'_> {
    fn share(&self, parts: u32) -> Duration {
        self.deadline.saturating_duration_since(Instant::now()) / parts
    }

    /// `None` if the rule cannot be read with the condition.
    fn attempt(&self, condition: Spelled, reach: Reach, timeout: Duration) -> Option<Attempt> {
        let sketch = self.bare.given(condition);
        let family = self.original.reread(&sketch).ok()?;
        let mut widths = family.widths();
        widths.dedup();
        let widest = match reach {
            Reach::Narrow => widths[widths.len().min(NARROW_WIDTHS) - 1],
            Reach::Every => u32::MAX,
        };
        let outcomes = family.verify_up_to(widest, &Options { timeout, ..self.options.clone() });
        Some(Attempt { sketch, family, outcomes })
    }

    /// The best attempt that was not refuted, or why there is none.
    fn search(&self, examples: Examples, own: Option<&Spelled>) -> Result<(Attempt, Weakest), String> {
        let always = Condition::All(vec![]);
        let needs_none = self.attempt(Spelled::joined(Predicate::And, []), Reach::Every, self.share(4));
        let needs_none = needs_none.ok_or("the rule has no typing without its precondition")?;
        if needs_none.verdict() != Verdict::Incorrect {
            let again = || self.attempt(Spelled::joined(Predicate::And, []), Reach::Every, self.share(2));
            let attempt = (needs_none.verdict() != Verdict::Correct).then(again).flatten().unwrap_or(needs_none);
            let mut proved_at = attempt.family.widths();
            proved_at.dedup();
            return match attempt.verdict() {
                Verdict::Incorrect => self.search_among(&attempt, &always, examples, own),
                verdict => Ok((attempt, Weakest { proved: verdict == Verdict::Correct, proved_at, left_out: None })),
            };
        }
        self.search_among(&needs_none, &always, examples, own)
    }

    fn search_among(
        &self,
        refuted: &Attempt,
        always: &Condition,
        examples: Examples,
        own: Option<&Spelled>,
    ) -> Result<(Attempt, Weakest), String> {
        let family = &refuted.family;
        let space = &Space::of(family).map_err(|why| format!("{why}, and only those are inferred"))?;
        let grammar = Grammar::of(family.rule(), space);
        let relations = grammar.numbers.iter().filter(|number| number.cost <= 3).cloned().collect();
        let drawer = Drawer { space, relations, rng: Rng::new(0) };
        let mut evidence = Evidence::new(family, drawer, self.options, Instant::now() + self.share(5));
        if !evidence.can_draw() {
            return Err(format!("a precondition is learned from integers of at most {WIDEST} bits"));
        }
        let examples = examples(space);
        examples.iter().for_each(|example| evidence.record(example.clone(), Label::Right));
        let never = Condition::Any(vec![]);
        evidence.sweep(&never, 600);
        evidence.explore(&never, 400);
        evidence.deadline = Instant::now() + self.share(3);
        let (table, example) = (Table::new(grammar), examples.first());
        let mut learner = Learner { prover: self, space, evidence, table, example, tried: BTreeMap::new() };
        refuted.counterexample(space).into_iter().for_each(|sample| learner.correct(always, sample));
        let (condition, attempt) = self.prove(&mut learner).ok_or("no precondition was found under which it holds")?;
        if let Some(attempt) = own.and_then(|own| self.with_own(condition.spelled(space), own)) {
            return Ok((attempt, Weakest::default()));
        }
        let proved_at = learner.evidence.weakest_at(&condition);
        let left_out = learner.evidence.left_out(&condition).map(|sample| space.describe(sample));
        let proved = family.widths().iter().all(|width| proved_at.contains(width));
        Ok((attempt, Weakest { proved, proved_at, left_out }))
    }

    /// Proves what is learned at every width. An alternative that cannot be proved is given up if another can.
    fn prove(&self, learner: &mut Learner) -> Option<(Condition, Attempt)> {
        let (mut condition, mut undecided) = (learner.learn(), None);
        for _ in 0..MOST_PROOFS {
            let alternatives = condition.alternatives();
            if alternatives.is_empty() || learner.example.is_some_and(|example| !condition.holds(example)) {
                break;
            }
            let time = if alternatives.len() == 1 { self.share(5) * 4 } else { self.share(2) };
            let attempt = self.attempt(condition.spelled(learner.space), Reach::Every, time)?;
            match (attempt.verdict(), attempt.counterexample(learner.space)) {
                (Verdict::Correct, _) => return Some((condition, attempt)),
                (Verdict::Incorrect, Some(sample)) => {
                    learner.evidence.deadline = Instant::now() + self.share(4);
                    learner.correct(&condition, sample);
                    condition = learner.learn();
                }
                (verdict, _) => {
                    let time = self.share(2) / alternatives.len() as u32;
                    let fails = |part: &&Condition| {
                        let prove = || self.attempt(part.spelled(learner.space), Reach::Every, time);
                        alternatives.len() == 1 || prove().is_none_or(|part| part.verdict() != Verdict::Correct)
                    };
                    let failed: Vec<_> = alternatives.iter().filter(fails).collect();
                    let is_hopeless = failed.is_empty() || failed.len() == alternatives.len();
                    failed.into_iter().for_each(|part| learner.reject(part));
                    if verdict != Verdict::Incorrect {
                        undecided.get_or_insert((condition, attempt));
                        if is_hopeless {
                            break;
                        }
                    }
                    condition = learner.best();
                }
            }
        }
        undecided
    }

    /// The proof with the rule's own precondition as an alternative, if that is right and admits more.
    fn with_own(&self, learned: Spelled, own: &Spelled) -> Option<Attempt> {
        let beyond = [own.clone(), Spelled::condition(Predicate::Not, std::slice::from_ref(&learned))];
        let beyond = self.attempt(Spelled::joined(Predicate::And, beyond), Reach::Narrow, self.share(8))?;
        let widest = beyond.outcomes.iter().flatten().next_back()?;
        if beyond.verdict() == Verdict::Incorrect || widest.verdict != Verdict::Correct || widest.vacuous {
            return None;
        }
        let either = self.attempt(Spelled::joined(Predicate::Or, [learned, own.clone()]), Reach::Every, self.share(2));
        either.filter(|either| either.verdict() == Verdict::Correct)
    }

    fn finish(&self, attempt: Attempt, weakest: Weakest, own: Option<Spelled>) -> Entry {
        let Attempt { mut sketch, family, outcomes } = attempt;
        let mut entry = conclude(&family, outcomes, self.options);
        if entry.verdict == Verdict::Correct && !entry.vacuous {
            let deadline = Instant::now() + self.share(1).min(self.options.timeout / 4);
            let flags = flags::strengthen(self.original, &family, &mut sketch, self.options, deadline);
            entry.suggestions = (!flags.is_empty()).then_some(flags);
        }
        let replaced = own.map(|own| format!("the rule's own condition on its constants, `{}`, is replaced", own.text));
        entry.assumptions.extend(replaced);
        let Entry { function, location, .. } = self.original.entry(Outcome::new(Verdict::Correct, ""));
        let (precondition, rule_text) = (Some(sketch.precondition()), Some(sketch.to_string()));
        Entry { function, location, listing: None, precondition, rule_text, weakest: Some(weakest), ..entry }
    }

    /// The rule as the user wrote it, which is all that can be said.
    fn give_up(&self, why: String) -> Entry {
        let options = Options { timeout: self.share(1), ..self.options.clone() };
        let mut entry = conclude(self.original, self.original.verify_up_to(u32::MAX, &options), self.options);
        if entry.verdict == Verdict::Correct {
            let sketch = self.original.sketch();
            (entry.precondition, entry.rule_text) = (Some(sketch.precondition()), Some(sketch.to_string()));
            entry.weakest = Some(Weakest::default());
        }
        entry.hint = Some(format!("this is the rule as it was written: {why}"));
        entry
    }
}
