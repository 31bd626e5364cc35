//! Bit-vector terms: a hash-consed arena, the rules that normalise them, and their evaluation. Knows nothing of LLVM.

pub mod algebra;
mod arena;
mod batch;
mod build;
mod eval;
mod facts;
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
pub use node::{Arith, FloatOp, Func, Kind, Node, Term};
pub use rows::compute_row;

#[cfg(test)]
mod tests;
