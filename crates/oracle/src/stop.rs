//! The ways in which an instruction can fail to go on to the next.

use crate::value::Value;
use llrefine_ir::{Attribute, BundleTag, LoopProperty, MetadataKind};
use std::fmt;

pub type Step<T> = Result<T, Stop>;

#[derive(Clone, Debug)]
pub enum Stop {
    /// Undefined behaviour, and what caused it.
    Undefined(&'static str),
    /// The interpreter cannot say what happens next, so the run shows nothing.
    Unsure(&'static str),
    /// The run never ends, or the program exits.
    Hang,
    /// An exception is on its way up, as a landing pad would receive it.
    Unwind(Value),
}

/// A row of the table that a run can violate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rule {
    Attribute(Attribute),
    Metadata(MetadataKind),
    Bundle(BundleTag),
    Loop(LoopProperty),
}

impl From<Attribute> for Rule {
    fn from(kind: Attribute) -> Rule {
        Rule::Attribute(kind)
    }
}

impl From<MetadataKind> for Rule {
    fn from(kind: MetadataKind) -> Rule {
        Rule::Metadata(kind)
    }
}

impl From<BundleTag> for Rule {
    fn from(tag: BundleTag) -> Rule {
        Rule::Bundle(tag)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Rule::Attribute(kind) => write!(f, "{kind}"),
            Rule::Metadata(kind) => write!(f, "!{kind}"),
            Rule::Bundle(tag) => write!(f, "\"{tag}\"()"),
            Rule::Loop(property) => write!(f, "!{property}"),
        }
    }
}
