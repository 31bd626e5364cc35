//! A translation validator for LLVM IR.

#[doc(hidden)]
pub mod ir;

#[doc(hidden)]
pub mod analysis;

#[doc(hidden)]
pub mod parse;

#[doc(hidden)]
pub mod solver;

#[doc(hidden)]
pub mod span;

mod trace;

#[doc(hidden)]
pub mod verify;

#[doc(hidden)]
pub mod num;

#[doc(hidden)]
pub mod term;

#[doc(hidden)]
pub mod sem;

#[doc(hidden)]
pub mod check;

#[doc(hidden)]
pub mod search;

#[doc(hidden)]
pub mod cli;

#[doc(hidden)]
pub mod driver;

#[doc(hidden)]
pub mod audit;

#[doc(hidden)]
pub mod edit;

#[doc(hidden)]
pub mod lint;

#[doc(hidden)]
pub mod reduce;

#[doc(hidden)]
pub mod lit;

#[doc(hidden)]
pub mod passes;

#[doc(hidden)]
pub mod report;

#[doc(hidden)]
pub mod rule;

#[doc(hidden)]
pub mod worker;
