//! The semantics of LLVM IR, as terms. It is trusted, and knows nothing of solvers or of how a proof is sought.
//!
//! | Module | What it gives meaning to |
//! |---|---|
//! | `value` | lanes, undef and nondeterministic choices |
//! | [`pure`] | operations on plain numbers |
//! | `memory` | blocks, their contents, and the one path by which they are accessed |
//! | `attr` | what attributes and metadata promise |
//! | `call` | calls to intrinsics and to functions, followed or not |
//! | `library` | the C and C++ libraries |
//! | `exec` | control flow, events, and what it is for one side to refine the other |

#![forbid(unsafe_code)]

mod attr;
mod call;
pub mod exec;
mod library;
pub mod memory;
pub mod pure;
mod unknown;
pub mod value;
mod world;

pub use call::is_made_undefined;
pub use exec::{
    Cut, Declaration, Declarer, Difference, Edge, Event, EventKind, Exec, Fault, Guard, Guide, Point, Program,
    Progress, Region, Res, Run, Sampler, Shape, State, Step, Stop, Undefined, Unknowns, View, excess, is_defined,
};
pub use exec::{Frame, Side, Snapshot};
pub use library::is_library_name;
pub use memory::{
    BLOCK_BITS, Contents, Exclusion, FOREIGN, Footprint, HANDLE_BITS, INTEGER, Location, Mem, Memory, OBJECT, Object,
    ObjectId, ObjectKey, ObjectKind, ObjectState, Query, Release, STATIC_BLOCKS, Touch, is_interposable,
};
pub use unknown::Unknown;
pub use value::{Choice, Domain, Lane, Set, Val, lane_types, scalar_width};
pub use world::{Approximation, Key, Label, Precision, Role, Threads, World};

use llrefine_ir::{Function, Linkage};

/// Why a run is undefined when a `noreturn` function comes back.
pub const NORETURN_RETURNS: &str = "a `noreturn` function returns";

/// Whether a call is sure to run this very body. An `_odr` one may be replaced by another that is less refined.
pub fn has_exact_body(function: &Function) -> bool {
    !function.is_declaration() && matches!(function.linkage, Linkage::External | Linkage::Internal | Linkage::Private)
}
