//! Learns a clause from a conflict, by resolution back to the first unique implication point.

use super::Sat;
use super::clauses::{Clause, Lit};

/// How deep to look for a proof that a literal is redundant.
const DEPTH: u32 = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    None,
    /// In the clause, resolved away, or implied by the clause's literals.
    Seen,
    /// Known not to be implied by the clause's literals.
    Needed,
}

impl Sat {
    /// Adds the learnt clause, jumps back to where it forces a literal, and assigns that. Gives the clause's glue.
    pub(super) fn learn(&mut self, conflict: Clause) -> u32 {
        let mut lits = std::mem::take(&mut self.scratch);
        self.resolve(conflict, &mut lits);
        self.queue.bump(&mut self.marked);

        let mut glue = 1;
        for lit in &lits[1..] {
            let stamp = &mut self.levels[self.vars[lit.var()].level as usize - 1].stamp;
            glue += u32::from(std::mem::replace(stamp, self.conflicts) != self.conflicts);
        }
        let forced = lits[0];
        lits.retain(|&lit| lit == forced || !self.is_implied(lit.var(), 0));
        for var in self.marked.drain(..) {
            self.vars[var as usize].mark = Mark::None;
        }

        if let Some(latest) = (1..lits.len()).max_by_key(|&index| self.vars[lits[index].var()].level) {
            lits.swap(1, latest);
            self.backtrack(self.vars[lits[1].var()].level as usize);
            let clause = self.attach(&lits, glue);
            self.assign(forced, clause);
        } else {
            self.backtrack(0);
            self.assign(forced, Clause::NONE);
        }
        self.scratch = lits;
        glue
    }

    /// Leaves in `lits` a false clause whose first literal alone is of the current level.
    fn resolve(&mut self, mut clause: Clause, lits: &mut Vec<Lit>) {
        lits.clear();
        lits.push(Lit::new(0, true));
        let (level, mut open, mut index) = (self.levels.len() as u32, 0, self.trail.len());
        loop {
            self.store.mark_used(clause, self.conflicts as u32);
            self.steps += 1 + self.store.lits(clause).len() as u64 / 2;
            for &lit in self.store.lits(clause) {
                let var = &mut self.vars[lit.var()];
                if var.mark == Mark::None && var.level > 0 {
                    var.mark = Mark::Seen;
                    self.marked.push(lit.var() as u32);
                    if var.level == level { open += 1 } else { lits.push(lit) }
                }
            }
            index -= 1;
            while self.vars[self.trail[index].var()].mark == Mark::None {
                index -= 1;
            }
            open -= 1;
            if open == 0 {
                lits[0] = !self.trail[index];
                return;
            }
            clause = self.vars[self.trail[index].var()].reason;
        }
    }

    /// Whether the variable's value follows from those of the clause's other variables.
    fn is_implied(&mut self, var: usize, depth: u32) -> bool {
        let info = self.vars[var];
        if info.level == 0 || depth > 0 && info.mark != Mark::None {
            return info.level == 0 || info.mark == Mark::Seen;
        }
        if info.reason == Clause::NONE || depth > DEPTH || self.levels[info.level as usize - 1].stamp != self.conflicts
        {
            return false;
        }
        self.steps += 1;
        let implied = (0..self.store.lits(info.reason).len()).all(|index| {
            let cause = self.store.lits(info.reason)[index].var();
            cause == var || self.is_implied(cause, depth + 1)
        });
        if depth > 0 {
            self.vars[var].mark = if implied { Mark::Seen } else { Mark::Needed };
            self.marked.push(var as u32);
        }
        implied
    }
}
