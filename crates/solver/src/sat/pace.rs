//! When to restart: once the latest learnt clauses are worse than is usual.

#[derive(Default)]
pub struct Pace {
    recent_glue: f64,
    usual_glue: f64,
    conflicts: f64,
    since_restart: u32,
}

impl Pace {
    pub fn note(&mut self, glue: u32) {
        self.conflicts += 1.0;
        self.since_restart += 1;
        self.recent_glue += (f64::from(glue) - self.recent_glue) / self.conflicts.min(32.0);
        self.usual_glue += (f64::from(glue) - self.usual_glue) / self.conflicts.min(8192.0);
    }

    pub fn restarts(&mut self) -> bool {
        let due = self.since_restart >= 10 && self.recent_glue > 1.1 * self.usual_glue;
        if due {
            self.since_restart = 0;
        }
        due
    }
}
