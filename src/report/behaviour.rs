//! A legal change of behaviour: the two sides act differently on a machine, and only poison or undefined behaviour in
//! the source permits it.

use super::Location;
use crate::verify::Counterexample;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BehaviourChange {
    /// The input, and what each side does with it on a machine.
    pub input: Counterexample,
    /// How the source's last comparisons come out on that input.
    pub conditions: Vec<String>,
    /// The source's instruction that permits the change. There is none if the function's head does.
    pub instruction: Option<String>,
    /// The values of its operands on that input.
    pub operands: Vec<String>,
    pub location: Location,
    /// The flag, attribute or metadata, if the cause is one.
    pub flag: Option<String>,
    /// In words.
    pub cause: String,
    /// Without this cause alone, the transformation was shown to be incorrect.
    pub miscompile_without: bool,
}

impl BehaviourChange {
    /// What differs, and when.
    pub fn what(&self) -> String {
        let when = if self.conditions.is_empty() {
            "on the input below".into()
        } else {
            format!("when {}", self.conditions.join(" and "))
        };
        format!("{when}: {}", self.input.explanation)
    }

    /// What permits it.
    pub fn why(&self) -> String {
        let operands =
            if self.operands.is_empty() { String::new() } else { format!(", with {}", self.operands.join(", ")) };
        format!("legal only because {} in the source{operands}", self.cause)
    }

    /// Whose fault it is.
    pub fn conclusion(&self) -> String {
        let without = self.flag.as_ref().filter(|_| self.miscompile_without);
        let without = without.map(|flag| format!("; without `{flag}` the transformation is a miscompile"));
        format!("If this input can occur, the source program is at fault{}.", without.unwrap_or_default())
    }
}
