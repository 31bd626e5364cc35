//! Bit-vector terms: a hash-consed arena, the rules that normalise them, their evaluation, and SMT-LIB for them.
//!
//! It is trusted: each rewrite rule is an equality, with a lemma in `smt/lemmas`. It must not know of LLVM, of poison
//! or of solvers. It does no IO and reads no clock.

#![forbid(unsafe_code)]

pub mod algebra;
mod arena;
mod batch;
mod build;
mod eval;
mod facts;
mod journal;
mod node;
mod range;
mod rewrite;
mod rows;
pub mod smtlib;
mod view;
mod walk;

pub use arena::Terms;
pub use batch::Batch;
pub use eval::{Evaluator, Interpretation, Model};
pub use journal::{Claim, Denial};
pub use node::{Arith, FloatOp, Func, Kind, Node, Term};
pub use rows::compute_row;

#[cfg(test)]
mod tests;
