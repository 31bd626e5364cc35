//! All that a search may do to an encoding. It can read everything, add terms, and ask questions. It cannot add a fact,
//! change a state, drop an obligation or make a variable of its own.

use super::plan::Cell;
use super::prover::{Finding, Prover, Reach};
use super::{relation, unrolled};
use llrefine_clock::Instant;
use llrefine_sem::{Edge, Guard, Lane, Memory, ObjectId, Role, World, memory, value};
use llrefine_solver::{Answer, Effort};
use llrefine_term::{Model, Term, Terms};
use std::collections::BTreeMap;
use std::ops::Deref;

pub struct Workbench<'w> {
    pub(crate) w: &'w mut World,
    pub(crate) prover: &'w mut Prover,
}

/// The work that has been done since it was last counted.
pub struct Counts {
    /// By back end.
    pub solver_calls: BTreeMap<&'static str, u64>,
    /// By rewrite rule.
    pub rule_hits: BTreeMap<&'static str, u64>,
}

impl Deref for Workbench<'_> {
    type Target = World;

    fn deref(&self) -> &World {
        self.w
    }
}

impl Workbench<'_> {
    /// The arena, which only ever grows.
    pub fn terms(&mut self) -> &mut Terms {
        &mut self.w.t
    }

    pub fn plus(&mut self, term: Term, value: u64) -> Term {
        self.w.plus(term, value)
    }

    /// The condition for `guard` to hold, given the nearest guard that `other` extends too.
    pub fn given(&mut self, guard: Guard, other: Guard) -> Term {
        self.w.guards.given(&mut self.w.t, guard, other)
    }

    pub fn instance_of(&mut self, term: Term) -> u32 {
        self.w.instance_of(term)
    }

    pub fn variables_since(&mut self, instance: u32, term: Term) -> Vec<Term> {
        self.w.variables_since(instance, term)
    }

    /// Whether the source has entered every loop of the target that a term depends on.
    pub fn may_adopt(&mut self, term: Term) -> bool {
        value::may_adopt(self.w, term)
    }

    /// The target's readings of an input that may be undef.
    pub fn members_of(&mut self, input: Term) -> Vec<Term> {
        value::members_of(self.w, input)
    }

    pub fn address(&mut self, pointer: Lane) -> Term {
        memory::address(self.w, pointer)
    }

    pub fn object_block(&mut self, id: ObjectId) -> Term {
        memory::object_block(self.w, id)
    }

    /// The objects of one side that a pointer may point into.
    pub fn objects_of(&mut self, role: Role, pointer: Lane) -> Vec<ObjectId> {
        self.w.as_role(role, |w| memory::objects_of(w, pointer.targets))
    }

    /// What a cell holds in a memory of the source.
    pub fn read_cell(&mut self, memory: &Memory, cell: Cell) -> Lane {
        self.w.as_role(Role::Source, |w| relation::read_cell(w, memory, cell, None))
    }

    /// When an iteration ends in the state that it began in.
    pub fn repeats(&mut self, before: &Edge, after: &Edge) -> Term {
        unrolled::repeats(self.w, before, after)
    }

    /// Whether a glance at the facts shows that `condition` cannot hold on the paths of `guard`.
    pub fn rules_out(&mut self, guard: Guard, condition: Term) -> bool {
        self.prover.ask(self.w, guard, condition, Reach::Near, Effort::Glance) == Finding::Impossible
    }

    /// Values under which all the conditions hold, whatever the facts say.
    pub fn satisfy(&mut self, conditions: &[Term], effort: Effort) -> Option<Model> {
        match self.prover.check(&mut self.w.t, conditions, effort) {
            Answer::Sat(model) => Some(model),
            Answer::Unsat | Answer::Unknown(_) => None,
        }
    }

    pub fn set_deadline(&mut self, deadline: Instant) {
        self.prover.deadline = deadline;
    }

    pub fn take_counts(&mut self) -> Counts {
        let rule_hits = self.w.t.take_rule_hits().collect();
        Counts { solver_calls: self.prover.solver.take_calls(), rule_hits }
    }
}
