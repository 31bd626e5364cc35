//! What every workflow needs around the verifier: reading inputs, pairing functions, running LLVM's tools, the cache.

mod behaviour;
mod cache;
mod check;
mod fingerprint;
mod hint;
mod input;
mod pairing;
mod reach;
mod replay;
mod slice;
mod tool;
mod trials;

pub use cache::{Cache, Key, write_atomically};
pub use check::{Checker, Unit};
pub use input::{Input, display_name, files_under, read_document, read_ir};
pub use pairing::{Pair, Pairing, Selection, did_you_mean};
pub use slice::slice;
pub use tool::{Running, Tool};
pub use trials::Trials;
