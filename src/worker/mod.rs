//! Runs jobs in forked processes under hard caps, so that a hang, a crash or a panic costs one result.
//!
//! Invariants: the caller has one thread when it calls [`Pool::run`]; workers see its memory as it was at the fork, so
//! a job can be a mere index into parsed modules; no worker, nor anything it started, outlives `run` or the caller.

mod child;
mod process;
mod stop;
mod stoppable;
mod threads;
mod watched;

pub use child::die_with_parent;
pub use stop::{Stop, StopReason};
pub use stoppable::Stoppable;
pub use threads::{STACK_SIZE, map_in_parallel};

use process::Worker;
use serde::{Serialize, de::DeserializeOwned};
use std::collections::BTreeMap;
use std::time::Duration;

#[derive(Clone)]
pub struct Pool {
    /// How many jobs run at once; `None` is one for each core.
    pub workers: Option<usize>,
    /// For one job.
    pub time: Duration,
    /// What one worker may allocate.
    pub memory_mb: u64,
    pub stop: Stop,
}

/// Why a job has no answer.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Failure {
    #[error("Timeout: the worker was stopped at the time limit")]
    Timeout,
    #[error("internal error, please report it: {0}")]
    Panic(String),
    #[error("the worker {0}")]
    Crash(String),
    #[error("not reached: {0}")]
    NotReached(StopReason),
}

/// What is to be done about a job.
pub enum Dispatch<M, R> {
    /// A worker gets this message, and so many times the pool's time.
    Send(M, u32),
    /// The answer is known already.
    Answer(R),
}

struct Busy<J> {
    worker: Worker,
    ordinal: usize,
    job: J,
}

impl Pool {
    /// How many jobs run at once.
    pub fn width(&self) -> usize {
        self.workers.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from)).max(1)
    }

    /// Does one job in a worker of its own.
    pub fn once<R: Serialize + DeserializeOwned>(&self, work: impl Fn() -> R) -> Result<R, Failure> {
        let mut answer = Err(Failure::Crash("did not start".into()));
        self.run(std::iter::once(()), |()| work(), |(), result| result, |result| answer = result);
        answer
    }

    /// Calls `work` on each job in a worker. Here, `finish` sees each job as it ends, and `deliver` gets what that made
    /// in the order of the jobs. Jobs are drawn only as workers fall idle; after a stop the rest are `NotReached`.
    pub fn run<J, R, T>(
        &self,
        jobs: impl Iterator<Item = J>,
        work: impl Fn(J) -> R,
        finish: impl FnMut(J, Result<R, Failure>) -> T,
        deliver: impl FnMut(T),
    ) where
        J: Clone + Serialize + DeserializeOwned,
        R: Serialize + DeserializeOwned,
    {
        self.dispatch(jobs.map(|job| (job.clone(), Dispatch::Send(job, 1))), work, finish, deliver);
    }

    /// The same, for jobs that stay here while a message goes to the worker.
    pub fn dispatch<J, M, R, T>(
        &self,
        jobs: impl Iterator<Item = (J, Dispatch<M, R>)>,
        work: impl Fn(M) -> R,
        mut finish: impl FnMut(J, Result<R, Failure>) -> T,
        mut deliver: impl FnMut(T),
    ) where
        M: Serialize + DeserializeOwned,
        R: Serialize + DeserializeOwned,
    {
        let width = if jobs.size_hint().1 == Some(1) { 1 } else { self.width() };
        let (mut waiting, mut next) = (BTreeMap::new(), 0);
        let mut end = |ordinal: usize, job: J, result: Result<R, Failure>| {
            waiting.insert(ordinal, finish(job, result));
            while let Some(ready) = waiting.remove(&next) {
                deliver(ready);
                next += 1;
            }
        };
        let (mut idle, mut busy) = (Vec::new(), Vec::new());
        for (ordinal, (job, dispatch)) in jobs.enumerate() {
            let leave = if matches!(dispatch, Dispatch::Send(..)) { width - 1 } else { width };
            self.collect(&mut busy, &mut idle, leave, &mut end);
            match dispatch {
                Dispatch::Answer(answer) => end(ordinal, job, Ok(answer)),
                Dispatch::Send(message, times) => match self.start(&mut idle, &message, times, &work) {
                    Ok(worker) => busy.push(Busy { worker, ordinal, job }),
                    Err(failure) => end(ordinal, job, Err(failure)),
                },
            }
        }
        self.collect(&mut busy, &mut idle, 0, &mut end);
    }

    fn start<J, R>(
        &self,
        idle: &mut Vec<Worker>,
        job: &J,
        times: u32,
        work: &impl Fn(J) -> R,
    ) -> Result<Worker, Failure>
    where
        J: Serialize + DeserializeOwned,
        R: Serialize,
    {
        if let Some(reason) = self.stop.reason() {
            return Err(Failure::NotReached(reason));
        }
        let time = self.time.saturating_mul(times);
        // A worker that was killed while idle is replaced, at no cost to the job.
        while let Some(mut worker) = idle.pop() {
            if worker.send(job, time).is_ok() {
                return Ok(worker);
            }
        }
        let started = Worker::fork(|socket| child::serve(socket, self, work))
            .and_then(|mut worker| worker.send(job, time).map(|()| worker));
        started.map_err(|error| Failure::Crash(format!("could not start: {error}")))
    }

    /// Takes the answers that are ready, and waits for more until at most `leave` workers are busy.
    fn collect<J, R: DeserializeOwned>(
        &self,
        busy: &mut Vec<Busy<J>>,
        idle: &mut Vec<Worker>,
        leave: usize,
        end: &mut impl FnMut(usize, J, Result<R, Failure>),
    ) {
        while !busy.is_empty() {
            let stopped = self.stop.reason();
            let wait = busy.len() > leave && stopped.is_none();
            if let Some(index) = process::first_ready(busy.iter().map(|busy| &busy.worker), wait) {
                let Busy { mut worker, ordinal, job } = busy.swap_remove(index);
                let result = worker.receive(self.memory_mb);
                if result.is_ok() {
                    idle.push(worker);
                }
                end(ordinal, job, result);
            } else if let Some(reason) = stopped {
                for Busy { ordinal, job, .. } in busy.drain(..) {
                    end(ordinal, job, Err(Failure::NotReached(reason)));
                }
            } else if let Some(index) = busy.iter().position(|busy| busy.worker.overdue()) {
                let Busy { ordinal, job, .. } = busy.swap_remove(index);
                end(ordinal, job, Err(Failure::Timeout));
            } else if !wait {
                return;
            }
        }
    }
}
