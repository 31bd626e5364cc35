//! The semantics of LLVM IR, as terms. Nothing here calls a solver.

mod access;
mod atomic;
mod attrs;
mod blocks;
mod builtin;
mod bulk;
mod call;
mod capture;
mod choice;
mod constant;
mod control;
mod effects;
mod entry;
mod event;
mod exception;
mod exec;
mod guard;
mod havoc;
mod indirect;
mod initializes;
mod inst;
mod invariant;
mod join;
mod lane;
mod library;
mod locals;
mod masked;
mod memory;
mod opaque;
mod pointer;
mod promise;
mod punning;
pub mod pure;
mod read;
mod refine;
mod rewriting;
mod sample;
mod sets;
mod storage;
mod undef;
mod varargs;
mod world;

pub use blocks::{
    BLOCK_BITS, FOREIGN, INTEGER, OBJECT, Object, ObjectId, ObjectKey, ObjectKind, Release, STATIC_BLOCKS,
};
pub use choice::{Choice, Domain};
pub use constant::is_interposable;
pub use control::{Cut, Progress};
pub use entry::is_defined;
pub use event::{Event, EventKind, View};
pub use exec::{Edge, Exec, Guide, Program, Res, Run, State, Step, Stop, Touch, Undefined, excess};
pub use guard::Guard;
pub use havoc::{Point, Region, Shape, Unknowns};
pub use lane::{Lane, Val, lane_types, scalar_width};
pub use memory::{Contents, HANDLE_BITS, Location, Mem, Memory, ObjectState, Query};
pub use refine::{Difference, Fault};
pub use sample::Sampler;
pub use sets::Set;
pub use world::{Doubt, Precision, Role, Threads, World};

use llrefine_ir::{Function, Linkage};

/// Whether a call is sure to run this very body. An `_odr` one may be replaced by another that is less refined.
pub fn has_exact_body(function: &Function) -> bool {
    !function.is_declaration() && matches!(function.linkage, Linkage::External | Linkage::Internal | Linkage::Private)
}
