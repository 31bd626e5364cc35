//! The SAT solver, with a limit on its work.

pub use batsat::Lit;
use batsat::{Callbacks, ClauseKind, SolverInterface, SolverOpts, lbool};
use std::time::Instant;

#[derive(Default)]
struct Meter {
    conflicts: u64,
    limit: u64,
    deadline: Option<Instant>,
}

impl Callbacks for Meter {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        if matches!(kind, ClauseKind::Learnt) {
            self.conflicts += 1;
            if self.conflicts.is_multiple_of(32) && self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
                self.limit = 0;
            }
        }
    }

    fn stop(&self) -> bool {
        self.conflicts >= self.limit
    }
}

pub struct Sat {
    solver: batsat::Solver<Meter>,
    clause: Vec<Lit>,
}

impl Sat {
    pub fn new() -> Sat {
        Sat { solver: batsat::Solver::new(SolverOpts::default(), Meter::default()), clause: Vec::new() }
    }

    /// A new variable, which is first tried with the `preferred` value.
    pub fn variable(&mut self, preferred: bool) -> Lit {
        Lit::new(self.solver.new_var_default(), !preferred)
    }

    pub fn add(&mut self, clause: &[Lit]) {
        self.clause.clear();
        self.clause.extend(clause);
        self.solver.add_clause_reuse(&mut self.clause);
    }

    /// Whether the clauses can all hold; `None` once `work` is used up or the deadline has passed.
    pub fn solve(&mut self, assumptions: &[Lit], work: &mut u64, deadline: Instant) -> Option<bool> {
        *self.solver.cb_mut() = Meter { conflicts: 0, limit: *work / 1000, deadline: Some(deadline) };
        let answer = self.solver.solve_limited(assumptions);
        *work = work.saturating_sub(self.solver.cb().conflicts * 1000);
        (answer != lbool::UNDEF).then_some(answer == lbool::TRUE)
    }

    /// The literal's value in the last model.
    pub fn value(&self, lit: Lit) -> bool {
        self.solver.value_lit(lit) == lbool::TRUE
    }
}
