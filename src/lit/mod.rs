//! Reads LLVM's regression tests: what their RUN lines ask of `opt`, and what their CHECK lines say comes out.
//!
//! Invariant: a test is untrusted text. No line of it reaches a shell, and `opt` gets no path from it.

mod checks;
mod pattern;
mod rebuild;
mod run_line;

pub use rebuild::{Rebuilt, from_checks};
pub use run_line::{Run, runs};
