//! Concrete values: bit-vectors of any width, software floating point, seeded random numbers and deadlines.
//!
//! It is trusted, and every other crate computes with it. It must not know of terms or of LLVM, and no result may
//! depend on the host's floating-point unit. Only [`Clock::SYSTEM`] asks anything of the operating system.

#![forbid(unsafe_code)]

mod bits;
mod clock;
mod float;
mod rng;
#[cfg(test)]
mod tests;

pub use bits::Bits;
pub use clock::{Clock, Deadline};
pub use float::{FloatFormat, Rounding};
pub use rng::Rng;
