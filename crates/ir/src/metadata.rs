//! Metadata. Numbered nodes live in the module, and may form cycles.

use super::{Name, Operand};

/// The number of a node, as in `!12`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MetadataId(pub u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Metadata {
    Null,
    Ref(MetadataId),
    String(Vec<u8>),
    Value(Operand),
    Tuple {
        distinct: bool,
        items: Vec<Metadata>,
    },
    /// A debug-info node, as printed.
    Special(Name),
}
