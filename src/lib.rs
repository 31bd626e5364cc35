//! A translation validator for LLVM IR.
//!
//! [`verify()`] checks the pairs of functions in one module, [`verify_modules`] one module against another, and
//! [`refines`] two functions by name. The hidden modules serve the `llrefine` program, its playground and its tests, and
//! may change in any release.

// A build for the browser has only the modules that need no files, processes or threads, and leaves parts of them unused.
#![cfg_attr(not(unix), allow(unused))]

mod api;
#[cfg(unix)]
mod build;
#[cfg(unix)]
mod lint;
mod slice;

#[cfg(unix)]
#[doc(hidden)]
pub mod audit;
#[cfg(unix)]
#[doc(hidden)]
pub mod cli;
#[cfg(not(unix))]
#[doc(hidden)]
pub mod cli {
    pub mod args;
}
#[doc(hidden)]
pub mod driver;
#[doc(hidden)]
pub mod generalize;
#[doc(hidden)]
pub mod infer;
#[cfg(unix)]
#[doc(hidden)]
pub mod lit;
#[cfg(unix)]
#[doc(hidden)]
pub mod passes;
#[cfg(unix)]
#[doc(hidden)]
pub mod reduce;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod rule;
#[doc(hidden)]
pub mod verify;
#[cfg(unix)]
#[doc(hidden)]
pub mod worker;

pub use api::{Answer, Error, Location, Options, refines, verify, verify_modules};
#[doc(inline)]
pub use verify::{Binding, Counterexample, Datum, Habit, Trace, Verdict};
