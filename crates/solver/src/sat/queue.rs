//! Which variable to decide next: the unassigned one that took part in a conflict most recently.

pub struct Queue {
    /// Variables, the most recent last. An entry is stale unless it is its variable's `position`.
    entries: Vec<u32>,
    position: Vec<u32>,
    /// Every variable from here on is assigned.
    cursor: usize,
}

impl Queue {
    pub fn new() -> Queue {
        Queue { entries: Vec::new(), position: Vec::new(), cursor: 0 }
    }

    pub fn add_variable(&mut self) {
        self.position.push(self.entries.len() as u32);
        self.entries.push(self.position.len() as u32 - 1);
        self.cursor = self.entries.len();
    }

    /// Notes that the variable has become unassigned.
    pub fn insert(&mut self, var: usize) {
        self.cursor = self.cursor.max(self.position[var] as usize + 1);
    }

    /// The next variable that may be unassigned. The caller leaves it assigned.
    pub fn pop(&mut self) -> Option<usize> {
        loop {
            self.cursor = self.cursor.checked_sub(1)?;
            let var = self.entries[self.cursor] as usize;
            if self.position[var] as usize == self.cursor {
                return Some(var);
            }
        }
    }

    /// Moves assigned variables to the front, keeping their order.
    pub fn bump(&mut self, vars: &mut [u32]) {
        vars.sort_unstable_by_key(|&var| self.position[var as usize]);
        for &var in &*vars {
            self.position[var as usize] = self.entries.len() as u32;
            self.entries.push(var);
        }
        if self.entries.len() > 2 * self.position.len() {
            self.compact();
        }
    }

    fn compact(&mut self) {
        let mut kept = 0;
        for index in 0..self.entries.len() {
            let var = self.entries[index];
            if self.position[var as usize] as usize == index {
                (self.entries[kept], self.position[var as usize]) = (var, kept as u32);
                kept += 1;
            }
        }
        self.entries.truncate(kept);
        self.cursor = kept;
    }
}
