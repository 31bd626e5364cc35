//! The steps of a proof, in a form that outlives its encoding. They name instructions and lanes, and never a term's place
//! in an arena. Nothing in a certificate is trusted: [`replay`] hands the steps to the kernel as a search would.

mod evidence;
mod formula;
mod record;
mod replay;
mod trail;

pub use evidence::{Evidence, Query};
pub(crate) use record::{of_matching, of_unrolling};
pub use replay::{Rejection, replay};
pub(crate) use trail::{Accepted, Spot, Trail, Visit};

use super::derived::Derivation;
use super::goal::{Detail, Encoding, Mode};
use super::hints::Candidate;
use super::plan::{Move, Relation};
use super::unrolled::Depths;
use formula::Formula;
use llrefine_ir::Name;
use llrefine_sem::ObjectKey;
use serde::{Deserialize, Serialize};
use trail::Place;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Certificate {
    pub mode: Mode,
    proof: Proof,
}

impl Certificate {
    /// That of two functions which are the same.
    pub fn of_identical(mode: Mode) -> Certificate {
        Certificate { mode, proof: Proof::Identical }
    }

    /// That of a pair with scalable vectors, from one for each value of `vscale` in turn.
    pub fn of_scales(mode: Mode, each: Vec<Certificate>) -> Certificate {
        Certificate { mode, proof: Proof::Scales(each) }
    }

    /// That of a goal, from the one for the goal that is derived from it.
    pub fn of_derived(derivation: Derivation, inner: Certificate) -> Certificate {
        Certificate { mode: inner.mode, proof: Proof::Derived(derivation, Box::new(inner)) }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
enum Proof {
    Identical,
    Scales(Vec<Certificate>),
    Derived(Derivation, Box<Certificate>),
    Matching {
        encoding: Encoding,
        detail: Detail,
        depths: Option<Depths>,
        keeps_poison: bool,
        steps: Vec<Step>,
        loops: Vec<LoopRelation>,
    },
    Unrolling {
        encoding: Encoding,
        depths: Depths,
        formulas: Vec<Formula>,
        /// Each has a formula for every choice of the source. With `None`, one quantified query covers all choices.
        witnesses: Option<Vec<Vec<usize>>>,
    },
}

/// What the source does at one place.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Step {
    at: Place,
    does: Action,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
enum Action {
    /// It goes on from a value of the target.
    TakeValue {
        lane: usize,
        from: Candidate<Place>,
    },
    /// It goes on from a state of the target, and perhaps from its memory.
    TakeState {
        from: Place,
        memory: bool,
    },
    /// It goes on from the memory with which the target goes round this loop instance.
    TakeStores(u32),
    /// It counts the iterations of a loop at this block.
    CutAt(Name),
    Move(Move),
}

/// The relation for one loop instance of the target. Its terms are positions among the formulas.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LoopRelation {
    instance: u32,
    formulas: Vec<Formula>,
    relation: Relation<usize, NamedCell, Option<ObjectKey>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct NamedCell {
    /// The object that it is in, or `None` for the shared memory.
    region: Option<ObjectKey>,
    block: usize,
    address: usize,
    size: u32,
    pointer: bool,
}
