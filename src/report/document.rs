//! What an audit says of the document itself.

use super::Problem;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    /// What it holds, a phrase for each kind of thing.
    pub found: Vec<String>,
    pub repairs: Vec<Repair>,
}

/// Something that was supplied or changed, so that the IR could be read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Repair {
    #[serde(flatten)]
    pub what: Problem,
    /// The real text may have been such that a verdict is different.
    pub guess: bool,
}

impl Document {
    /// Each with a word for its kind.
    pub fn lines(&self) -> Vec<(&'static str, String)> {
        let repairs =
            self.repairs.iter().map(|one| (if one.guess { "guessed" } else { "repaired" }, one.what.to_string()));
        std::iter::once(("found", self.found.join("; "))).chain(repairs).collect()
    }
}
