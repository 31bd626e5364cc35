//! Splits an optimization pipeline into changes: one pass, one function, and a standalone module for each side.
//!
//! It works on the text that LLVM prints, and parses none of it, since a pipeline prints the module thousands of times.

mod compare;
mod log;
mod names;
mod partial;
mod pipeline;
mod snapshot;
mod split;
mod tokens;

pub use log::{Dumps, read_log};
pub use pipeline::Pipeline;
pub use split::{Change, Changes};
