//! Values: lanes of bits that may be poison or undef, and the choices that a side is free to make.

mod choice;
mod lane;
mod rewriting;
mod sets;
mod undef;

pub use choice::{Choice, Domain};
pub(crate) use choice::{Choices, NumberChoice};
pub use lane::{Lane, Val, lane_types, scalar_width};
pub(crate) use lane::{MAX_LANES, MAX_WIDTH, lane_count};
pub(crate) use rewriting::{Expressions, algebra_of};
pub use sets::Set;
pub(crate) use sets::Sets;
pub(crate) use undef::Readings;
