//! Finds the undef and poison values that can really be read, and where each was made.
//!
//! The verifier does the work. Every origin of undef or poison but those in question is made harmless, and the
//! function is compared with a copy that demands a well-defined value at each read. A counterexample is an input on
//! which the value gets there; a proof says that there is none.

mod bounds;
mod fresh;
mod origin;
mod read;
mod search;
mod taint;

pub use search::{Scope, fix, lint};
