//! One run of a command that verifies pairs: its workers, its cache, its share of the work and its output.

use super::Exit;
use super::args::{BatchArgs, EngineArgs, FailOn, OutputArgs};
use super::output::Output;
use crate::driver::{Cache, Checker, Key, Pair, Pairing, Unit};
use crate::report::{Entry, Format, Location, Problem, Shard};
use crate::verify::{Options, Outcome, Verdict};
use crate::worker::{Failure, Pool, Stop, StopReason, map_in_parallel};
use std::hash::Hash;
use std::path::Path;

/// How much text is held, parsed, while workers go through it.
const BATCH_BYTES: usize = 16 << 20;

pub struct Session {
    pub checker: Checker,
    pub pool: Pool,
    pub output: Output,
    /// Check each pair in both directions.
    pub bidirectional: bool,
}

/// Inputs that are loaded and paired.
pub struct Plan {
    pub unit: Unit,
    pub pairing: Pairing,
    pub amend: Option<Amend>,
}

/// Completes a result before it is reported.
pub type Amend = Box<dyn Fn(&Unit, &mut Entry) + Send + Sync>;

/// What came of preparing one input.
pub enum Prepared {
    Plan(Box<Plan>),
    Skipped(Problem),
    Failed(Problem),
}

#[derive(Clone)]
struct Task<'a> {
    plan: &'a Plan,
    pair: Pair,
    reversed: bool,
    lost: bool,
    order: (usize, usize),
}

impl Session {
    /// `inputs` identifies the work, so that shards of different runs are not merged.
    pub fn start(
        engine: &EngineArgs,
        batch: &BatchArgs,
        output: &OutputArgs,
        inputs: impl Hash,
    ) -> Result<Session, Problem> {
        let stop = Stop::on_signals(batch.budget);
        let options = Options { certificate: batch.certificate.clone(), certify: batch.certify, ..engine.options() };
        let list_all = output.format == Format::Html;
        let (hints, behaviour) =
            (output.hints || output.format != Format::Json, output.fail_on == FailOn::BehaviourChange);
        let mut output = Output::open(output, &stop)?;
        for folder in options.dump_smt.iter().chain(&options.certificate) {
            std::fs::create_dir_all(folder)
                .map_err(|error| Problem::in_file(folder, format!("cannot create it: {error}")))?;
        }
        output.report.shard = batch.shard.map(|(index, count)| Shard {
            index,
            count,
            run: Key::of((inputs, format!("{options:?}"))).hex()[..16].into(),
        });
        let writes_files = options.dump_smt.is_some() || options.certificate.is_some();
        let wanted = (batch.cache || batch.cache_dir.is_some()) && !batch.no_cache && !writes_files;
        let folder = wanted.then(|| batch.cache_dir.clone().or_else(Cache::default_folder)).flatten();
        let cache = folder.and_then(|folder| {
            let complain = |error: &_| output.warn(&Problem::in_file(&folder, format!("the cache is off: {error}")));
            Cache::open(&folder, &options).inspect_err(complain).ok()
        });
        let checker = Checker { options, cache, list_all, hints, behaviour: false };
        let mut session = Session { checker, pool: engine.pool(stop), output, bidirectional: false };
        if session.checker.options.wants_proofs() {
            session.pool.time += engine.timeout;
        }
        if behaviour {
            session.watch_behaviour();
        }
        Ok(session)
    }

    /// Asks of each correct pair whether behaviour changes.
    pub fn watch_behaviour(&mut self) {
        if !std::mem::replace(&mut self.checker.behaviour, true) {
            self.pool.time += self.checker.options.timeout;
        }
    }

    /// Is the item with this ordinal this shard's to do?
    pub fn owns(&self, ordinal: usize) -> bool {
        self.output.report.shard.as_ref().is_none_or(|shard| shard.owns(ordinal))
    }

    /// Prepares `items` in parallel and checks their pairs. Shards divide the items, or the pairs of a lone item.
    /// Only [`Session::finish`] may follow.
    pub fn check<T: Sync>(&mut self, items: &[T], path: fn(&T) -> &Path, prepare: impl Fn(&T) -> Prepared + Sync) {
        let alone = items.len() == 1;
        let mine: Vec<_> = items.iter().enumerate().filter(|(ordinal, _)| alone || self.owns(*ordinal)).collect();
        let threads = if alone { 1 } else { self.pool.width() };
        let (mut plans, mut bytes) = (Vec::new(), 0);
        for chunk in mine.chunks(threads * 8) {
            let stop = &self.pool.stop;
            let all = map_in_parallel(chunk, threads, |(_, item)| stop.reason().is_none().then(|| prepare(item)));
            for (&(ordinal, item), prepared) in chunk.iter().zip(all) {
                match (prepared, self.pool.stop.reason()) {
                    (Some(Prepared::Plan(plan)), _) => {
                        bytes += plan.unit.source.text.len() + plan.unit.target().text.len();
                        plans.push((ordinal, plan));
                    }
                    (_, Some(reason)) => self.not_reached(&path(item).to_string_lossy(), (ordinal, 0), reason),
                    (Some(Prepared::Skipped(why)), _) => self.output.report.skipped.push(why),
                    (Some(Prepared::Failed(why)), _) => self.output.error(why),
                    (None, None) => {}
                }
            }
            if bytes > BATCH_BYTES && !alone {
                let batch = std::mem::take(&mut plans);
                let tasks = self.tasks(&batch, alone);
                self.run_in_workers(&tasks);
                bytes = 0;
            }
        }
        // The process is about to end, and taking large modules apart is slow.
        let mut tasks = self.tasks(plans.leak(), alone);
        if alone && tasks.len() == 1 && self.checker.options.solver.is_none() {
            let (task, checker) = (tasks.remove(0), self.checker.clone());
            let job = task.clone();
            let result = self.pool.last(move || job.run(&checker));
            task.finish(&self.checker, result).into_iter().for_each(|entry| self.output.push(entry));
        } else {
            self.run_in_workers(&tasks);
        }
    }

    fn tasks<'a>(&mut self, plans: &'a [(usize, Box<Plan>)], alone: bool) -> Vec<Task<'a>> {
        let mut tasks = Vec::new();
        for (ordinal, plan) in plans {
            self.complain(plan);
            tasks.extend(plan.tasks(*ordinal, self.bidirectional).filter(|task| !alone || self.owns(task.order.1)));
        }
        tasks
    }

    fn run_in_workers(&mut self, tasks: &[Task]) {
        self.output.expect(tasks.len());
        let Session { checker, pool, output, .. } = self;
        let finish = |index: usize, result| tasks[index].finish(checker, result);
        let deliver = |entry: Option<Entry>| entry.into_iter().for_each(|entry| output.push(entry));
        pool.run(0..tasks.len(), |index| tasks[index].run(checker), finish, deliver);
    }

    /// Says what is amiss with a plan's inputs.
    pub fn complain(&mut self, Plan { unit, pairing, .. }: &Plan) {
        for fault in pairing.pairs.iter().flat_map(|pair| unit.mistakes(pair)) {
            self.output.error(fault.clone());
        }
        for input in std::iter::once(&unit.source).chain(&unit.target) {
            let unreached = input.ill_formed.iter().map(|(_, why)| why).filter(|why| !self.output.has_reported(why));
            input.warnings.iter().chain(unreached).for_each(|warning| self.output.warn(warning));
        }
        pairing.orphans.iter().for_each(|orphan| self.output.warn(orphan));
    }

    /// Lists a file, or the rest of one, that the run stopped short of.
    pub fn not_reached(&mut self, file: &str, order: (usize, usize), reason: StopReason) {
        if reason != StopReason::Requested {
            let entry = Entry::unknown("", Location::line(file, 0), Failure::NotReached(reason));
            self.output.push(Entry { order: Some(order), ..entry });
        }
    }

    /// Ends the run. One with no result at all is the error `if_empty`, unless it is a shard.
    pub fn finish(mut self, if_empty: Option<&str>) -> Result<Exit, Problem> {
        let report = &mut self.output.report;
        let cut_short = report.results.iter().any(|entry| entry.was_not_reached());
        let stopped = self.pool.stop.reason().filter(|reason| cut_short || *reason == StopReason::Requested);
        report.stopped = stopped.map(|reason| reason.to_string());
        report.interrupted = stopped == Some(StopReason::Interrupted);
        if report.shard.is_none() {
            report.results.iter_mut().for_each(|entry| entry.order = None);
            if let Some(message) = if_empty.filter(|_| self.output.is_empty()) {
                self.output.error(Problem::new(format!("nothing to check: {message}")));
            }
        }
        self.output.finish()
    }
}

impl Plan {
    fn tasks(&self, ordinal: usize, bidirectional: bool) -> impl Iterator<Item = Task<'_>> {
        let directions: &[bool] = if bidirectional { &[false, true] } else { &[false] };
        let pairs =
            self.pairing.pairs.iter().flat_map(|pair| directions.iter().map(|back| (pair.clone(), *back, false)));
        let lost =
            self.pairing.lost.iter().map(|name| (Pair { source: name.clone(), target: name.clone() }, false, true));
        let task =
            move |(index, (pair, reversed, lost))| Task { plan: self, pair, reversed, lost, order: (ordinal, index) };
        pairs.chain(lost).enumerate().map(task)
    }
}

impl Task<'_> {
    fn run(&self, checker: &Checker) -> Entry {
        if self.lost {
            return self.plan.unit.lost(&self.pair.source);
        }
        let mut entry = checker.check(&self.plan.unit, &self.pair, self.reversed);
        if checker.hints && !self.reversed && entry.verdict == Verdict::Unknown && entry.reason.starts_with("Timeout") {
            // The verifier stops with a twentieth of its time to spare.
            entry.hint =
                crate::rule::narrow(&self.plan.unit, &self.pair, &checker.options, checker.options.timeout / 25);
        }
        entry
    }

    /// Nothing, if the user asked to stop before it.
    fn finish(&self, checker: &Checker, result: Result<Entry, Failure>) -> Option<Entry> {
        let unit = &self.plan.unit;
        let mut entry = match result {
            Ok(entry) => entry,
            Err(Failure::NotReached(StopReason::Requested)) => return None,
            Err(failure) => {
                let outcome = Outcome::new(Verdict::Unknown, failure.to_string());
                let seconds = if failure == Failure::Timeout { checker.options.timeout.as_secs_f64() } else { 0.0 };
                let listing = (failure == Failure::Timeout).then(|| unit.listings(&self.pair, self.reversed)).flatten();
                Entry { seconds, listing, ..unit.entry(&self.pair, self.reversed, outcome) }
            }
        };
        entry.order = Some(self.order);
        self.plan.amend.iter().for_each(|amend| amend(unit, &mut entry));
        Some(entry)
    }
}
