//! A reference interpreter for LLVM IR, written from LangRef. It shares only the IR and the numbers with the prover.
//!
//! [`test`] runs a source and a target in generated environments, and looks for a run of the target that no run of the
//! source allows. It never claims a difference that is not there, because the two sides err in opposite directions:
//!
//! - The source is given *at least* the behaviours that LangRef gives it. Its choices are enumerated or held as a set,
//!   and where a rule is unclear or not modelled its run is set aside, as if it had undefined behaviour.
//! - The target is given *at most* the behaviours that LangRef gives it. Its choices are sampled, and where a rule is
//!   unclear it gets the benefit of the doubt.
//!
//! docs/interpreter.md says what is modelled, and what cannot be seen.

mod call;
mod constant;
mod control;
mod environment;
mod instruction;
mod judge;
mod machine;
mod memory;
mod number;
mod show;
mod stop;
mod trial;
mod value;

pub use judge::Mismatch;
pub use show::{Fact, Story};
pub use stop::Rule;
pub use trial::{Difference, Settings, Tally, calls_made, test};

use llrefine_ir::{Function, Module};

/// One side of a pair: a well-formed definition, and the module that gives meaning to its names.
#[derive(Clone, Copy)]
pub struct Side<'m> {
    pub module: &'m Module,
    pub function: &'m Function,
}
