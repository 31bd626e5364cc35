//! The kernel: every check that a verdict rests on. It alone makes a [`Theorem`] or a [`Refutation`].
//!
//! A [`Goal`] is decided in one of three ways: the two functions are identical; a [`Session`] matches the source with
//! the target and proves the obligations that are left; or both are [`Unrolled`] into one query. A search steers the
//! last two, with [`Hints`] and with a [`Witness`]. It gets only a [`Workbench`], from which it can read the encoding,
//! build terms and ask questions, and each step that it proposes is checked before it is used. The steps that were
//! accepted are a [`Certificate`], which [`replay`] checks again with no search.
//!
//! The kernel must not know how steps are found, nor anything of files, reports or the command line.

#![forbid(unsafe_code)]

mod alias;
mod certificate;
mod cone;
mod counters;
mod counting;
mod derived;
mod facts;
mod foresight;
mod goal;
mod hints;
mod identical;
mod induction;
mod lanes;
mod layout;
mod matching;
pub mod module;
mod noalias;
mod obligation;
mod plan;
mod prover;
mod relation;
mod rereading;
mod scale;
mod session;
mod settle;
mod summary;
#[cfg(test)]
mod tests;
mod theorem;
mod unrolled;
mod window;
mod witness;
mod workbench;

pub use alias::Accesses;
pub use certificate::{Certificate, Evidence, Query, Rejection, replay};
pub use derived::{Derivation, Derived};
pub use goal::{Detail, Encoding, Goal, Mismatch, Mode, Pair, Tools};
pub use hints::{Candidate, Hints, Junction, Position, Site};
pub use matching::Phase;
pub use noalias::added_noalias;
pub use obligation::{Obligation, Topic};
pub use plan::{Cell, Invariant, Link, LoopKey, Move, Pending, Relation, Separation};
pub use prover::{Finding, Prover};
pub use relation::can_take;
pub use scale::{Scales, has_scalable_types, with_vscale};
pub use session::{Session, SessionView, SourceRun, Unproved};
pub use summary::{Marked, Summary, TargetRun};
pub use theorem::{Hypothesis, Method, Shown, Theorem};
pub use unrolled::{Depths, Inputs, Unrolled, repeats};
pub use witness::{Aim, Attack, Refutation, Reply, Witness};
pub use workbench::{Counts, Workbench};
