//! What attributes and metadata promise: of a value, of the accesses and the captures of a running function, and of
//! how it is called. The table in `llrefine_ir` says which are modelled; `rule` says what becomes of the others.

mod abi;
mod capture;
mod effects;
mod frame;
mod initializes;
mod metadata;
mod permission;
mod provenance;
mod rule;
mod value;

pub(crate) use abi::passing;
pub(crate) use capture::Capture;
pub(crate) use effects::{allowed, captures, hidden, initialised_ranges, through_parameter};
pub(crate) use metadata::loop_properties;
pub(crate) use rule::{Bounds, Rule};

/// What is followed through a run for the sake of the outermost function's attributes.
#[derive(Default)]
pub(crate) struct Promises {
    stored: Vec<capture::Stored>,
    watches: Vec<initializes::Watch>,
}
