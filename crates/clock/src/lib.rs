//! The clock that time limits read. Natively it is `std::time::Instant`. In a browser that one panics, so the page lends its own.

#[cfg(not(target_family = "wasm"))]
pub use std::time::Instant;

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(target_family = "wasm")]
pub use browser::Instant;

mod deadline;
pub use deadline::{Clock, Deadline};
