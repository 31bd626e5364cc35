//! Reads LLVM's regression tests: what their RUN lines ask of `opt`, and what their CHECK lines say comes out.
//!
//! Invariant: a test is untrusted text. No line of it reaches a shell, `opt` gets no path from it, and it
//! runs only passes that are known to leave the machine alone.

mod checks;
mod expectation;
mod pattern;
mod rebuild;
mod run_line;
mod script;

pub use expectation::{excuse, is_refusal};
pub use rebuild::{Rebuilt, from_checks};
pub use run_line::{Run, runs, runs_allowing};
