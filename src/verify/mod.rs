//! Decides one pair of functions.

mod options;
mod outcome;

pub use options::*;
pub use outcome::*;

use crate::ir::{Function, Module};

/// One side of a pair: a function, and the module that gives meaning to its names.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
}

/// Does `target` refine `source`? Both must be well-formed definitions.
pub fn verify(_source: Side, _target: Side, _options: &Options) -> Outcome {
    Outcome::new(Verdict::Unknown, "not decided")
}
