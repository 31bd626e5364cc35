//! Concrete values: bit-vectors of any width, software floating point, and seeded random numbers.
//!
//! It is trusted, and every other crate computes with it. It must not know of terms or of LLVM, and no result may
//! depend on the host's floating-point unit. It does no IO and reads no clock.

#![forbid(unsafe_code)]

mod bits;
mod float;
mod rng;
#[cfg(test)]
mod tests;

pub use bits::Bits;
pub use float::{FloatFormat, Rounding};
pub use rng::Rng;
