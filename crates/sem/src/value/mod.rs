//! Values: lanes of bits that may be poison or undef, and the choices that a side is free to make.

mod choice;
mod fold;
mod lane;
mod rewriting;
mod sets;
mod undef;

pub use choice::may_adopt;
pub use choice::{Choice, Domain};
pub(crate) use choice::{Choices, NumberChoice};
pub(crate) use choice::{choose, choose_for_number, choose_or, open_choice};
pub use fold::Fold;
pub(crate) use fold::Folds;
pub use lane::{Lane, Val, lane_types, scalar_width};
pub(crate) use lane::{MAX_LANES, MAX_WIDTH, lane_count};
pub(crate) use rewriting::{Expressions, algebra_of};
pub(crate) use rewriting::{fence, rewritable};
pub use sets::Set;
pub(crate) use sets::Sets;
pub(crate) use undef::Readings;
pub(crate) use undef::{
    all_reads, decided_by, freeze, freeze_among, maybe_undef, observe, read_once_for_all, separate,
    separate_associative, separate_from, settled, undef,
};
pub use undef::{computed, ill_defined, is_input, members_of};
pub use undef::{known_defined, may_vary};
