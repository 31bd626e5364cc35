//! Concrete values: bit-vectors of any width, software floating point, and seeded random numbers.

mod bits;
mod float;
mod rng;
#[cfg(test)]
mod tests;

pub use bits::Bits;
pub use float::{FloatFormat, Rounding};
pub use rng::Rng;
