//! Memory: blocks and their lifetimes, a log of their contents, and accesses.
//!
//! Every access, whatever instruction, intrinsic or library function makes it, is checked by `Exec::check_access`.
//! Volatile and atomic accesses add an event to that.

mod access;
mod alignment;
mod apart;
mod atomic;
mod blocks;
mod bulk;
mod changes;
mod elements;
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
pub use access::{Exclusion, Footprint, Touch};
pub(crate) use access::{check_access, load_inst, store_inst, touch};
pub use alignment::assumes_more_alignment;
pub use apart::{Extent, assume_apart};
pub(crate) use atomic::{fence_inst, update_inst};
pub use blocks::{
    BLOCK_BITS, FOREIGN, INTEGER, OBJECT, Object, ObjectId, ObjectKey, ObjectKind, Release, STATIC_BLOCKS,
};
pub(crate) use blocks::{Blocks, GlobalBlock};
pub(crate) use blocks::{
    add_object, aligned_address, alive, extent, for_block, foreign_alive, in_bounds, keep_from_null, misaligned,
    new_object, next_key, not_freed, pointer_to, points_into, side, with_unknown_block,
};
pub use blocks::{
    address, block_measured_by, foreign_extent, never_freed, object, object_block, objects_of, tidy_base, tidy_bits,
};
pub(crate) use bulk::{byte_count, check_range, copy_memory, fill, memory_intrinsic, overwrite, raw_bytes, transfer};
pub(crate) use escape::{escape, escape_held, escape_partly, show};
pub(crate) use globals::Globals;
pub use globals::is_interposable;
pub(crate) use globals::{global, survey_globals, unaddressed_blocks};
pub use invariant::has_changed;
pub(crate) use locals::{alloca, lifetime_marker, object_name, restore_stack, save_stack, set_lifetime};
pub use log::{Contents, HANDLE_BITS, Location, Mem, Memory, ObjectState, Query};
pub(crate) use log::{Escaped, Memories};
pub(crate) use log::{either, handle_of, object_location, pick_memory, poisoned_mem};
pub use log::{latest_in, mem, probe, store};
pub(crate) use masked::masked_access;
pub(crate) use permission::{check_ownership, check_writable};
pub use permission::{covers_watched_byte, covers_watched_byte_of_local, watched_byte, watched_byte_conflicts_with};
pub(crate) use pointer::{
    compare_addresses, element_pointer, is_null, keep_off_null, note_address_space, null_is_valid, pointer_cast,
    pointer_from_integer,
};
pub(crate) use race::approximate_unclaimed_race;
pub(crate) use read::select_among;
pub use read::{read, read_undef_by_place};
pub(crate) use storage::align_at;
pub(crate) use storage::{contents, offset_pointer, pieces, read_bytes, read_value, regions, write_value};
