//! A conflict-driven SAT solver, made to start in microseconds and to take more clauses between calls.
//!
//! Invariant: a clause's first two literals watch it, and once propagation is done, a false one of them means that the
//! clause has a true literal of no later level.

mod clauses;
mod learn;
mod pace;
mod queue;
#[cfg(test)]
mod tests;

pub use clauses::Lit;
use clauses::{Clause, GIVEN, Store, Watch, Watches};
use learn::Mark;
use llrefine_clock::Deadline;
use pace::Pace;
use queue::Queue;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Value {
    False,
    True,
    Unassigned,
}

#[derive(Clone, Copy)]
struct Var {
    level: u32,
    /// The clause that forced the value. It is not kept up for level 0.
    reason: Clause,
    /// The value that the variable last had, which is the next to be tried.
    phase: bool,
    mark: Mark,
}

struct Level {
    /// Where the level starts on the trail.
    start: usize,
    /// The last conflict whose learnt clause had a literal of this level.
    stamp: u64,
}

pub struct Sat {
    store: Store,
    watches: Watches,
    /// By literal.
    values: Vec<Value>,
    vars: Vec<Var>,
    trail: Vec<Lit>,
    /// How much of the trail has been propagated.
    head: usize,
    levels: Vec<Level>,
    queue: Queue,
    contradictory: bool,
    conflicts: u64,
    steps: u64,
    next_reduction: u64,
    marked: Vec<u32>,
    scratch: Vec<Lit>,
}

impl Sat {
    pub fn new() -> Sat {
        Sat {
            store: Store::default(),
            watches: Watches::default(),
            values: Vec::new(),
            vars: Vec::new(),
            trail: Vec::new(),
            head: 0,
            levels: Vec::new(),
            queue: Queue::new(),
            contradictory: false,
            conflicts: 0,
            steps: 0,
            next_reduction: 1000,
            marked: Vec::new(),
            scratch: Vec::new(),
        }
    }

    /// A new variable, which is first tried with the `preferred` value.
    pub fn variable(&mut self, preferred: bool) -> Lit {
        self.values.extend([Value::Unassigned; 2]);
        self.vars.push(Var { level: 0, reason: Clause::NONE, phase: preferred, mark: Mark::None });
        self.watches.add_variable();
        self.queue.add_variable();
        Lit::new(self.vars.len() - 1, true)
    }

    pub fn add(&mut self, clause: &[Lit]) {
        self.backtrack(0);
        self.add_with_glue(clause, GIVEN);
    }

    /// The literal's value in the model that was just found.
    pub fn value(&self, lit: Lit) -> bool {
        self.values[lit.index()] == Value::True
    }

    /// The value that the literal last had.
    pub fn phase(&self, lit: Lit) -> bool {
        self.vars[lit.var()].phase == lit.is_positive()
    }

    /// Whether the clauses and assumptions can all hold; `None` once `work` is used up or the deadline has passed.
    pub fn solve(&mut self, assumptions: &[Lit], work: &mut u64, deadline: Deadline) -> Option<bool> {
        self.backtrack(0);
        self.steps = 0;
        let answer = self.search(assumptions, *work, deadline);
        *work = work.saturating_sub(self.steps);
        answer
    }

    fn search(&mut self, assumptions: &[Lit], work: u64, deadline: Deadline) -> Option<bool> {
        let mut pace = Pace::default();
        while !self.contradictory {
            if let Some(conflict) = self.propagate() {
                self.contradictory = self.levels.is_empty();
                if self.contradictory {
                    break;
                }
                self.conflicts += 1;
                pace.note(self.learn(conflict));
                if self.steps > work || self.conflicts.is_multiple_of(64) && deadline.has_passed() {
                    return None;
                }
            } else if self.conflicts >= self.next_reduction {
                self.reduce();
            } else if pace.restarts() {
                self.backtrack(assumptions.len());
            } else if let Some(&assumption) = assumptions.get(self.levels.len()) {
                if self.value(!assumption) {
                    return Some(false);
                }
                self.decide(assumption);
            } else if let Some(lit) = self.choose() {
                self.decide(lit);
            } else {
                return Some(true);
            }
        }
        Some(false)
    }

    fn choose(&mut self) -> Option<Lit> {
        loop {
            let var = self.queue.pop()?;
            let lit = Lit::new(var, self.vars[var].phase);
            if self.values[lit.index()] == Value::Unassigned {
                return Some(lit);
            }
        }
    }

    fn decide(&mut self, lit: Lit) {
        self.levels.push(Level { start: self.trail.len(), stamp: 0 });
        if !self.value(lit) {
            self.assign(lit, Clause::NONE);
        }
    }

    #[inline]
    fn assign(&mut self, lit: Lit, reason: Clause) {
        (self.values[lit.index()], self.values[(!lit).index()]) = (Value::True, Value::False);
        self.vars[lit.var()] =
            Var { level: self.levels.len() as u32, reason, phase: lit.is_positive(), mark: Mark::None };
        self.trail.push(lit);
    }

    #[inline]
    fn backtrack(&mut self, level: usize) {
        let Some(&Level { start, .. }) = self.levels.get(level) else { return };
        for lit in self.trail.drain(start..) {
            (self.values[lit.index()], self.values[(!lit).index()]) = (Value::Unassigned, Value::Unassigned);
            self.queue.insert(lit.var());
        }
        self.levels.truncate(level);
        self.head = start;
    }

    /// Assigns what the clauses force, until one of them is false.
    fn propagate(&mut self) -> Option<Clause> {
        while let Some(&lit) = self.trail.get(self.head) {
            self.head += 1;
            if let Some(conflict) = self.visit_watches(!lit) {
                return Some(conflict);
            }
        }
        None
    }

    #[inline]
    fn visit_watches(&mut self, falsified: Lit) -> Option<Clause> {
        let span = self.watches.span(falsified);
        self.steps += 1 + span.len() as u64 / 2;
        let mut kept = span.start;
        for index in span.clone() {
            let Watch { clause, blocker } = self.watches.pool[index];
            if self.value(blocker) {
                self.watches.pool[kept] = Watch { clause, blocker };
                kept += 1;
                continue;
            }
            let lits = self.store.lits_mut(clause);
            let other = if lits[0] == falsified { lits[1] } else { lits[0] };
            let (watch, other_value) = (Watch { clause, blocker: other }, self.values[other.index()]);
            if other_value != Value::True
                && let Some(free) = lits[2..].iter().position(|lit| self.values[lit.index()] != Value::False)
            {
                (lits[0], lits[1], lits[2 + free]) = (other, lits[2 + free], falsified);
                self.watches.push(lits[1], watch);
                continue;
            }
            self.watches.pool[kept] = watch;
            kept += 1;
            match other_value {
                Value::True => {}
                Value::Unassigned => self.assign(other, clause),
                Value::False => {
                    self.watches.pool.copy_within(index + 1..span.end, kept);
                    self.watches.end_at(falsified, kept + span.end - (index + 1));
                    return Some(clause);
                }
            }
        }
        self.watches.end_at(falsified, kept);
        None
    }

    /// At level 0. Leaves out false and repeated literals, and the whole clause if it is already true.
    fn add_with_glue(&mut self, clause: &[Lit], glue: u32) -> Option<Clause> {
        if clause.iter().any(|&lit| self.value(lit)) {
            return None;
        }
        let mut lits = std::mem::take(&mut self.scratch);
        lits.clear();
        lits.extend(clause.iter().filter(|&&lit| !self.value(!lit)));
        lits.sort_unstable();
        lits.dedup();
        let mut added = None;
        match lits[..] {
            [] => self.contradictory = true,
            [lit] => self.assign(lit, Clause::NONE),
            _ if lits.windows(2).any(|pair| pair[0] == !pair[1]) => {}
            _ => added = Some(self.attach(&lits, glue)),
        }
        self.scratch = lits;
        added
    }

    fn attach(&mut self, lits: &[Lit], glue: u32) -> Clause {
        let clause = self.store.add(lits, glue, self.conflicts as u32);
        self.watches.push(lits[0], Watch { clause, blocker: lits[1] });
        self.watches.push(lits[1], Watch { clause, blocker: lits[0] });
        clause
    }

    /// Drops the less useful learnt clauses, and rebuilds the rest without what level 0 has settled.
    fn reduce(&mut self) {
        self.backtrack(0);
        let interval = 25 * self.conflicts.isqrt();
        self.next_reduction = self.conflicts + interval.max(self.vars.len() as u64 / 8);
        let old = std::mem::take(&mut self.store);
        let idle = |clause| u64::from((self.conflicts as u32).wrapping_sub(old.last_used(clause)));
        let expendable = |&clause: &Clause| match old.glue(clause) {
            ..=2 => false,
            3..=6 => idle(clause) > 2 * interval,
            _ => true,
        };
        let mut dropped: Vec<Clause> = old.all().filter(expendable).collect();
        dropped.sort_by_key(|&clause| std::cmp::Reverse(idle(clause)));
        dropped.truncate(dropped.len() * 3 / 5);
        dropped.sort_unstable();
        self.watches.clear();
        let mut dropped = dropped.into_iter().peekable();
        for clause in old.all().filter(|clause| dropped.next_if_eq(clause).is_none()) {
            self.steps += 2;
            if let Some(kept) = self.add_with_glue(old.lits(clause), old.glue(clause)) {
                self.store.mark_used(kept, old.last_used(clause));
            }
        }
    }
}
