//! The semantics of LLVM IR, as terms.

pub mod pure;
