//! The widths at which a transform was checked.

use serde::{Deserialize, Serialize};
use std::fmt;

/// A typing counts under its widest free type, and a width is proved when all its typings are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    pub typings: usize,
    pub proved: Vec<u32>,
    /// Those of `proved` at which the transform never applies.
    pub vacuous: Vec<u32>,
    pub undecided: Vec<u32>,
    /// The narrowest that has a counterexample. No wider one is listed.
    pub refuted: Option<u32>,
}

/// How far an inferred precondition is known to admit all the constants for which its rule is right.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Weakest {
    /// At every width of the rule.
    pub proved: bool,
    pub proved_at: Vec<u32>,
    /// Constants for which the rule is right, and which it does not admit.
    pub left_out: Option<String>,
}

/// As in `1-8, 16, 32 bits`.
pub fn width_list(widths: &[u32]) -> String {
    let run = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let runs: Vec<_> = widths.chunk_by(|a, b| a + 1 == *b).map(run).collect();
    format!("{} {}", runs.join(", "), if widths == [1] { "bit" } else { "bits" })
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parts = [
            ("proved", &self.proved[..]),
            ("vacuous", &self.vacuous),
            ("undecided", &self.undecided),
            ("wrong", self.refuted.as_slice()),
        ];
        let told = parts.iter().filter(|(_, widths)| !widths.is_empty());
        let told: Vec<_> = told.map(|(what, widths)| format!("{what} at {}", width_list(widths))).collect();
        f.write_str(&told.join("; "))?;
        if self.refuted.is_none() && self.typings > self.proved.len() + self.undecided.len() {
            write!(f, " ({} typings)", self.typings)?;
        }
        Ok(())
    }
}

impl fmt::Display for Weakest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let at = (!self.proved_at.is_empty()).then(|| width_list(&self.proved_at));
        match (&self.left_out, at) {
            _ if self.proved => f.write_str("proved"),
            (Some(constants), Some(at)) => write!(f, "proved at {at}, but it leaves out {constants}"),
            (Some(constants), None) => write!(f, "no, it leaves out {constants}"),
            (None, Some(at)) => write!(f, "proved at {at}; elsewhere no right constants were found that it leaves out"),
            (None, None) => f.write_str("not proved, but no right constants were found that it leaves out"),
        }
    }
}
