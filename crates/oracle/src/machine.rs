//! The state of one run of one side.

use crate::Side;
use crate::call::Frame;
use crate::environment::{Event, Scenario};
use crate::memory::{Loan, Memory, Threads};
use crate::stop::{Rule, Step, Stop};
use crate::value::{Lane, Scalar, Value};
use llrefine_ir::span::Span;
use llrefine_ir::{DataLayout, Module};
use llrefine_num::Rng;

/// The time of what the caller did.
pub const BEFORE_THE_CALL: u64 = 1;

/// Which side runs, and how it makes its choices.
pub enum Role {
    /// The source follows a path through the tree of its choices, and extends it with first options.
    Source { path: Vec<Choice>, made: usize },
    /// The target picks at random.
    Target(Rng),
}

#[derive(Clone, Copy)]
pub struct Choice {
    pub taken: usize,
    pub options: usize,
}

pub struct Machine<'m> {
    pub module: &'m Module,
    pub layout: &'m DataLayout,
    pub role: Role,
    pub frames: Vec<Frame<'m>>,
    pub memory: Memory,
    pub loans: Vec<Loan>,
    pub threads: Threads,
    /// What the outside world has seen so far.
    pub events: Vec<Event>,
    /// The pointers that callees have kept in their own memory.
    pub kept: Vec<Lane>,
    /// The calls so far that could change the callees' own memory.
    pub epoch: u64,
    /// Counts accesses and calls, to tell which came first.
    pub clock: u64,
    /// Counts whatever could make the next round of a loop differ from the last, apart from registers.
    pub progress: u64,
    pub steps_left: u64,
    /// The instruction that is running.
    pub place: Span,
    pub violated: Vec<Rule>,
    /// The last place where LangRef is loose, and the source was taken at its worst or the target at its best.
    pub doubt: Option<&'static str>,
    /// What the run did that matters only to an environment beyond this one: what it is, and a number for its kind.
    pub unjudged: Vec<(&'static str, u64)>,
    /// A volatile `memcpy`, `memmove` or `memset` ran, which LangRef lets become other volatile accesses.
    pub had_volatile_bulk: bool,
    /// The environment. A run borrows it, and adds whatever it is the first to need.
    pub scenario: Box<Scenario<'m>>,
}

impl<'m> Machine<'m> {
    pub fn new(side: Side<'m>, role: Role, scenario: Box<Scenario<'m>>, steps: u64) -> Machine<'m> {
        Machine {
            module: side.module,
            layout: &side.module.layout,
            role,
            frames: Vec::new(),
            memory: Memory::default(),
            loans: Vec::new(),
            threads: Threads::default(),
            events: Vec::new(),
            kept: Vec::new(),
            epoch: 0,
            clock: BEFORE_THE_CALL,
            progress: 0,
            steps_left: steps,
            place: side.function.span,
            violated: Vec::new(),
            doubt: None,
            unjudged: Vec::new(),
            had_volatile_bulk: false,
            scenario,
        }
    }

    pub fn is_source(&self) -> bool {
        matches!(self.role, Role::Source { .. })
    }

    pub fn tick(&mut self) -> u64 {
        self.clock += 1;
        self.clock
    }

    pub fn spend(&mut self, steps: u64) -> Step<()> {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or(Stop::Unsure("a run that is too long"))?;
        Ok(())
    }

    /// One of `options` ways to go on, all of which LangRef allows.
    pub fn choose(&mut self, options: usize) -> usize {
        if options < 2 {
            return 0;
        }
        self.progress += 1;
        match &mut self.role {
            Role::Target(rng) => rng.below(options as u64) as usize,
            Role::Source { path, made } => {
                if *made == path.len() {
                    path.push(Choice { taken: 0, options });
                }
                *made += 1;
                path[*made - 1].taken.min(options - 1)
            }
        }
    }

    /// A result that is one of `members`. The source holds them all, which spares it a run for each.
    pub fn either(&mut self, mut members: Vec<Scalar>) -> Lane {
        if self.is_source() {
            return Lane::any_of(members);
        }
        let index = self.choose(members.len());
        Lane::One(members.swap_remove(index))
    }

    /// Marks a place where behaviour is undefined on some reading of LangRef, but not on all.
    pub fn perhaps_undefined(&mut self, why: &'static str) -> Step<()> {
        if self.is_source() {
            return Err(Stop::Unsure(why));
        }
        self.doubt = Some(why);
        Ok(())
    }

    pub fn note_violation(&mut self, rule: impl Into<Rule>) {
        let rule = rule.into();
        if !self.violated.contains(&rule) {
            self.violated.push(rule);
        }
    }

    /// The undefined behaviour of breaking `rule`.
    pub fn violation(&mut self, rule: impl Into<Rule>, why: &'static str) -> Stop {
        self.note_violation(rule);
        Stop::Undefined(why)
    }
}

/// LangRef "Poison Values" and "Undefined Values": some operands must be well defined.
pub fn well_defined(value: &Value, why: &'static str) -> Step<Scalar> {
    value.first().and_then(Lane::one).cloned().ok_or(Stop::Undefined(why))
}
