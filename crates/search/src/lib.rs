//! Guesses for [`llrefine_kernel`] to verify. A mistake here can cost a verdict, and cannot make a wrong one.

mod advice;
mod align;
mod cells;
mod choices;
mod claims;
mod infer;
mod inlining;
mod invert;
mod links;
mod locals;
mod loops;
mod matching;
mod prove;
mod samples;
mod shrink;
mod strides;
mod testing;

pub use choices::{Decision, decide, first_witness};
pub use inlining::{all_callees, changed_callees, library_calls_differ};
pub use locals::{Locals, pair_locals};
pub use prove::{Failure, Search, is_vacuous};
pub use testing::{favourites, sampled_world};
