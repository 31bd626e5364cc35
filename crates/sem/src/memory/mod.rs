//! Memory: blocks and their lifetimes, a log of their contents, and accesses.
//!
//! Every access, whatever instruction, intrinsic or library function makes it, is checked by `Exec::check_access`.
//! Volatile and atomic accesses add an event to that.

mod access;
mod atomic;
mod blocks;
mod bulk;
mod changes;
mod escape;
mod globals;
mod invariant;
mod locals;
mod log;
mod masked;
mod permission;
mod pointer;
mod punning;
mod race;
mod read;
mod storage;
mod volatile;

pub(crate) use access::{Accesses, Manner, Reach};
pub use access::{Footprint, Touch};
pub use blocks::{
    BLOCK_BITS, FOREIGN, INTEGER, OBJECT, Object, ObjectId, ObjectKey, ObjectKind, Release, STATIC_BLOCKS,
};
pub(crate) use blocks::{Blocks, GlobalBlock};
pub(crate) use globals::Globals;
pub use globals::is_interposable;
pub use log::{Contents, HANDLE_BITS, Location, Mem, Memory, ObjectState, Query};
pub(crate) use log::{Escaped, Memories};
pub(crate) use storage::align_at;
