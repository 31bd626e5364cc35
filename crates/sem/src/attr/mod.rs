//! What attributes and metadata promise: of a value, of the accesses and the captures of a running function, and of
//! how it is called. The table in `llrefine_ir` says which are modelled; `rule` says what becomes of the others.

mod abi;
mod capture;
mod effects;
mod frame;
mod initializes;
mod metadata;
mod of_values;
mod opaque;
mod permission;
mod provenance;
mod rule;
mod unchecked;

pub(crate) use abi::keep_passing_alike;
pub(crate) use abi::passing;
pub(crate) use capture::Capture;
pub(crate) use capture::note_loaded;
pub(crate) use capture::{keep_capture_promises, may_not_capture, note_capture, note_inspection, note_stored};
pub(crate) use effects::{allowed, captures, initialised_ranges, through_parameter};
pub(crate) use frame::{creates_no_poison, flags_in_frame, keep_return_promises};
pub(crate) use initializes::{forget_unwritten, note_initialisation, watches_initialisation, write_unless};
pub(crate) use metadata::loop_properties;
pub(crate) use metadata::{apply_metadata, constants_in, describe, keep_in_ranges};
pub(crate) use of_values::{apply_attrs, defined, dereferenced_bytes, promised_result};
pub(crate) use opaque::{check_metadata, check_unread_alias_metadata};
pub(crate) use permission::{is_newly_promised, keep_memory_promises, may_own_unknown_blocks, restricts_memory};
pub(crate) use provenance::{begin_exclusive_access, exclusions, local_origin, origins_in, outermost_origin};
pub(crate) use rule::Route;
pub(crate) use rule::{Bounds, Rule};
pub(crate) use rule::{perhaps_undefined_if, perhaps_undefined_now};
pub(crate) use unchecked::{Callee, describes_callee, keep_call_site_promises, keep_entry_promises, positioned};

/// What is followed through a run for the sake of the outermost function's attributes.
#[derive(Default)]
pub(crate) struct Promises {
    stored: Vec<capture::Stored>,
    watches: Vec<initializes::Watch>,
    /// For a kind of metadata that is not modelled and an opcode: whether the target has spread it.
    spread: rustc_hash::FxHashMap<(llrefine_ir::Name, &'static str), bool>,
    /// The exceptions that landing pads have received, each with the selector that its pad gave.
    pub(crate) selectors: Vec<(llrefine_term::Term, llrefine_term::Term)>,
    /// Whether a `va_list` in the caller's memory has been started, through which any callee can reach the arguments.
    pub(crate) shares_variable_arguments: bool,
    /// Whether a call has given new memory that is modelled as the caller's.
    pub(crate) has_unmodelled_block: bool,
    /// The locals whose address a call that writes nothing may have put in its result, as a number.
    pub(crate) in_numbers: Vec<crate::memory::ObjectId>,
}
