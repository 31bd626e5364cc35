//! `llrefine verify` on transforms that stand for many pairs: `.opt` rules, `--widths` and `--suggest`.

use super::output::Output;
use super::session::{Plan, Session};
use crate::driver::{Selection, display_name, read_ir};
use crate::report::Problem;
use crate::rule::{Edit, Family, PairFamily, Widths, conclude, read_rules};
use crate::verify::{Options, Outcome, Verdict};
use crate::worker::{Failure, Pool, StopReason};
use std::cell::Cell;
use std::path::Path;
use std::time::{Duration, Instant};

#[derive(clap::Args, Hash)]
#[command(next_help_heading = "Rules")]
pub struct RuleArgs {
    /// The widths of a rule's untyped integers, such as 1-8,16; or check a pair at these [default: 1-8,16,32,64]
    #[arg(long, value_name = "LIST", conflicts_with = "bidirectional")]
    widths: Option<Widths>,
    /// List the flags that the target could also carry, and the flags and clauses that the source does not need
    #[arg(long, conflicts_with = "bidirectional")]
    suggest: bool,
    /// Compare only a rule's last value, and not the others that its target redefines
    #[arg(long)]
    root_only: bool,
    /// Read every input as rules, although its name does not end in .opt
    #[arg(long)]
    rules: bool,
}

/// A family, or a change to one, with a time limit of its own.
struct Goal<'a> {
    family: &'a dyn Family,
    edit: Option<&'a Edit>,
    /// When its first member started, as time since the run did.
    started: Cell<Option<Duration>>,
    /// More members would change nothing.
    settled: Cell<bool>,
}

/// What the members of a goal came to.
struct Answers {
    outcomes: Vec<Option<Outcome>>,
    seconds: f64,
}

impl RuleArgs {
    pub fn is_rule_file(&self, path: &Path) -> bool {
        self.rules || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("opt"))
    }

    /// Do ordinary pairs come here too?
    pub fn takes_pairs(&self) -> bool {
        self.widths.is_some() || self.suggest
    }

    /// `file` is its place in the run.
    pub fn check_file(&self, session: &mut Session, path: &Path, selection: &Selection, file: usize) {
        let text = match read_ir(path) {
            Ok(_) if session.bidirectional => Err(Problem::in_file(path, "--bidirectional does not apply to rules")),
            text => text,
        };
        let (name, widths) = (display_name(path), self.widths.clone().unwrap_or_default());
        let read = |text: String| read_rules(&name, &text, &widths, self.root_only, selection);
        let rules = text.map_or_else(|problem| vec![Err(problem)], read);
        if rules.is_empty() && selection.functions.is_empty() {
            session.output.error(Problem::in_file(&name, "nothing to check: it has no rule"));
        }
        self.check(session, rules.into_iter(), file);
    }

    pub fn check_plan(&self, session: &mut Session, plan: &Plan, file: usize) {
        session.complain(plan);
        for name in &plan.pairing.lost {
            session.output.error(Problem::in_file(&plan.unit.target().name, format!("it lacks @{name}")));
        }
        let pairs = plan.pairing.pairs.iter().filter(|pair| plan.unit.faults(pair).is_empty());
        self.check(session, pairs.map(|pair| PairFamily::new(&plan.unit, pair, self.widths.as_ref())), file);
    }

    fn check<F: Family>(&self, session: &mut Session, families: impl Iterator<Item = Result<F, Problem>>, file: usize) {
        let mut mine = Vec::new();
        for (index, family) in families.enumerate() {
            match family {
                Ok(family) if session.owns(file + index) => mine.push((index, family)),
                Ok(_) => {}
                Err(problem) => session.output.error(problem),
            }
        }
        let Session { pool, checker, output, .. } = session;
        output.expect(mine.len());
        // Workers cannot be started from within a run of workers, so suggestions are made between runs.
        for batch in mine.chunks(if self.suggest { 1 } else { usize::MAX }) {
            let goals: Vec<_> = batch.iter().map(|(_, family)| Goal::new(family, None)).collect();
            let mut held = None;
            decide(pool, &checker.options, &goals, |goal, answers| {
                let (index, family) = &batch[goal];
                let mut entry = conclude(family, answers.outcomes, &checker.options);
                (entry.seconds, entry.order) = (answers.seconds, Some((file, *index)));
                if self.suggest && entry.verdict == Verdict::Correct && !entry.vacuous {
                    held = Some(entry);
                } else if !entry.reason.contains(&StopReason::Requested.to_string()) {
                    output.push(entry);
                }
            });
            if let Some(mut entry) = held {
                entry.suggestions = Some(suggestions(pool, &checker.options, &batch[0].1, output));
                output.push(entry);
            }
        }
    }
}

fn suggestions(pool: &Pool, options: &Options, family: &dyn Family, output: &Output) -> Vec<Problem> {
    let edits = family.edits();
    let goals: Vec<_> = edits.iter().map(|edit| Goal::new(family, Some(edit))).collect();
    let mut found = Vec::new();
    decide(pool, options, &goals, |goal, answers| {
        let (location, finding) = (family.locate(edits[goal].place), edits[goal].finding());
        let verdict = |outcome: &Option<Outcome>| outcome.as_ref().map_or(Verdict::Unknown, |outcome| outcome.verdict);
        match answers.outcomes.iter().map(verdict).max() {
            Some(Verdict::Correct) => found.push(Problem::at(location, finding)),
            Some(Verdict::Incorrect) => {}
            _ => output.warn(&Problem::at(location, format!("not decided whether {finding}"))),
        }
    });
    found
}

impl<'a> Goal<'a> {
    fn new(family: &'a dyn Family, edit: Option<&'a Edit>) -> Goal<'a> {
        Goal { family, edit, started: Cell::new(None), settled: Cell::new(false) }
    }
}

/// Verifies the members of each goal in workers, narrowest first, until one is refuted or the goal's time is up.
/// `deliver` gets the goals in their order.
fn decide(pool: &Pool, options: &Options, goals: &[Goal], mut deliver: impl FnMut(usize, Answers)) {
    let clock = Instant::now();
    let sizes: Vec<_> = goals.iter().map(|goal| goal.family.widths().len()).collect();
    let members = (0..goals.len()).flat_map(|goal| (0..sizes[goal]).map(move |member| (goal, member)));
    let jobs = members.filter_map(|(index, member)| {
        let deadline = goals[index].started.get().map(|started| started + options.timeout);
        let wanted = !goals[index].settled.get() && deadline.is_none_or(|deadline| clock.elapsed() < deadline);
        wanted.then_some((index, member, deadline))
    });
    let work = |(index, member, deadline): (usize, usize, Option<Duration>)| {
        let started = clock.elapsed();
        let timeout = deadline.map_or(options.timeout, |deadline| deadline.saturating_sub(started));
        let Goal { family, edit, .. } = &goals[index];
        let decide = || {
            let outcome = family.verify(member, *edit, &Options { timeout, ..options.clone() });
            if edit.is_none() { crate::driver::certificate::settle(outcome, options) } else { outcome }
        };
        (started, (!timeout.is_zero()).then(decide))
    };
    let finish = |(index, member, _): (usize, usize, _), result: Result<(Duration, Option<Outcome>), Failure>| {
        let (goal, now) = (&goals[index], clock.elapsed());
        let (started, outcome) = result.unwrap_or_else(|failure| {
            let started = if failure == Failure::Timeout { now.saturating_sub(pool.time) } else { now };
            (started, Some(Outcome::new(Verdict::Unknown, failure.to_string())))
        });
        let started = goal.started.get().unwrap_or(started);
        goal.started.set(Some(started));
        let ends =
            |o: &Outcome| o.verdict == Verdict::Incorrect || goal.edit.is_some() && o.verdict != Verdict::Correct;
        goal.settled.set(goal.settled.get() || outcome.as_ref().is_some_and(ends));
        (index, member, outcome, (now - started).as_micros() as f64 / 1e6)
    };
    let mut current: Option<(usize, Answers)> = None;
    pool.run(jobs, work, finish, |(index, member, outcome, seconds)| {
        if let Some((done, answers)) = current.take_if(|(goal, _)| *goal != index) {
            deliver(done, answers);
        }
        let (_, answers) =
            current.get_or_insert_with(|| (index, Answers { outcomes: vec![None; sizes[index]], seconds }));
        (answers.outcomes[member], answers.seconds) = (outcome, answers.seconds.max(seconds));
    });
    current.into_iter().for_each(|(goal, answers)| deliver(goal, answers));
}
