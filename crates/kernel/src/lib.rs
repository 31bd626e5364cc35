//! The trusted checks. Only this module makes a [`Proof`] or a [`Refutation`].
//!
//! Whatever steers it (an [`Advisor`], a [`Witness`]) is a guess that is checked before it is used.

mod alias;
mod bounded;
mod cone;
mod counting;
mod duty;
mod facts;
mod follow;
mod induction;
mod layout;
mod noalias;
mod plan;
mod prover;
mod relation;
mod session;
mod settle;
mod summary;
#[cfg(test)]
mod tests;
pub mod trace;
mod witness;

pub use alias::Accesses;
pub use bounded::{Depths, Unrolled, repeats};
pub use duty::{Duty, Topic};
pub use follow::Phase;
pub use noalias::added_noalias;
pub use plan::{Advisor, Cell, Claim, Link, LoopKey, Move, Relation, Site};
pub use prover::{Finding, Prover, Reach};
pub use relation::{can_take, read_cell};
pub use session::{Session, Shown};
pub use summary::{Leader, Summary};
pub use witness::{Aim, Attack, Refutation, Reply, Witness};

use llrefine_sem::Program;

/// That the target refines the source.
#[derive(Debug)]
pub struct Proof(());

/// The two functions, and how their calls are followed.
#[derive(Clone)]
pub struct Pair<'a> {
    pub source: Program<'a>,
    pub target: Program<'a>,
}
