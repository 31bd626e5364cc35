//! What every workflow needs around the verifier: reading inputs, pairing functions, running LLVM's tools, the cache.

mod attempt;
mod behaviour;
mod cache;
pub mod certificate;
mod check;
mod debug_info;
mod fingerprint;
mod hint;
mod input;
mod modules;
mod pairing;
mod replay;
#[cfg(unix)]
mod tool;
mod trials;

pub use crate::slice::slice;
pub use attempt::Attempt;
#[cfg(unix)]
pub use cache::write_atomically;
pub use cache::{Cache, Digest, Key, user_cache_folder};
pub use check::{Checker, Unit};
pub use debug_info::DebugInfo;
pub use input::{
    Input, decode_ir, decoded, display_name, files_under, from_here, read_document, read_ir, read_unicode, unescaped,
};
pub use modules::is_interprocedural;
pub use pairing::{Pair, Pairing, Selection, did_you_mean};
#[cfg(unix)]
pub use tool::{Running, Tool, Version, scratch_folder};
pub use trials::Trials;
