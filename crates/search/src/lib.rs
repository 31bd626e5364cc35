//! The search for a proof or a counterexample: which values and loops of the two sides go together, invariants,
//! witnesses, inputs to try, and the schedule of attempts.
//!
//! It only proposes, and [`llrefine_kernel`] checks. So a mistake here can cost a verdict, and cannot make a wrong one.
//! It must not know of files, reports or the command line.

#![forbid(unsafe_code)]

mod align;
mod cells;
mod choices;
mod counts;
mod guesses;
mod idioms;
mod infer;
mod inlining;
mod invariants;
mod invert;
mod links;
mod locals;
mod loops;
mod matching;
mod module;
mod path;
mod prove;
mod samples;
mod schedule;
mod shrink;
mod strides;
mod testing;
mod vector;

pub use module::{Patient, Unjoined, prove_modules};
pub use schedule::{
    Conclusion, Progress, Proved, Refuted, Route, ScaledConclusion, Settings, Stats, decide, decide_scaled,
    decide_with_tester, prove_derived,
};
