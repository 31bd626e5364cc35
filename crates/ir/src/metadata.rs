//! Metadata. Numbered nodes live in the module, and may form cycles.

use super::{MetadataKind, Name, Operand, Tag};

/// A node with the kind under which it is attached, as in `!range !0`.
pub type Attachment = (Tag<MetadataKind>, Metadata);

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
