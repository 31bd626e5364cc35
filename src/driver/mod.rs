//! What every workflow needs around the verifier: reading inputs, pairing functions, running LLVM's tools, the cache.

mod cache;
mod check;
mod fingerprint;
mod input;
mod pairing;
mod reach;
mod tool;

pub use cache::{Cache, Key, write_atomically};
pub use check::{Checker, Unit};
pub use input::{Input, display_name, files_under, read_ir};
pub use pairing::{Pair, Pairing, Selection, did_you_mean};
pub use tool::{Running, Tool};
