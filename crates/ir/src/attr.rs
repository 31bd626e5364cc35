//! Attributes of functions, parameters, results and calls. Groups (`#0`) are resolved by the parser.

use super::{Name, Type};
use num_bigint::BigUint;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attrs(pub Vec<Attr>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Attr {
    /// A keyword with no argument: `noundef`, `nounwind`, `readonly` on a parameter.
    Flag(&'static str),
    /// `align`, `alignstack`, `dereferenceable`, `dereferenceable_or_null`, and `nofpclass` as `is.fpclass`'s mask.
    Int(&'static str, u64),
    /// `byval`, `sret`, `byref`, `inalloca`, `preallocated`, `elementtype`.
    Type(&'static str, Type),
    /// The wrapping interval from `low` up to, and without, `high`.
    Range {
        width: u32,
        low: BigUint,
        high: BigUint,
    },
    Memory(MemoryEffects),
    Captures(Captures),
    /// Byte intervals, each without its end.
    Initializes(Vec<(i64, i64)>),
    AllocSize(u32, Option<u32>),
    /// `allockind("alloc,zeroed")`, by its words.
    AllocKind(Vec<Name>),
    /// `"key"="value"`.
    Text(Name, Option<Name>),
    /// Any other keyword with arguments (`uwtable(sync)`, `vscale_range(1,16)`), and the arguments as printed.
    Other(&'static str, Name),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Access {
    pub read: bool,
    pub write: bool,
}

/// `memory(...)`, with the default spelled out for each location.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MemoryEffects {
    pub argmem: Access,
    pub inaccessible: Access,
    pub errno: Access,
    pub target: [Access; 2],
    pub other: Access,
}

/// What of a pointer may be captured. `address` implies `address_is_null`; `provenance` implies `read_provenance`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Captured {
    pub address_is_null: bool,
    pub address: bool,
    pub read_provenance: bool,
    pub provenance: bool,
}

/// `captures(...)`: through the return value, and in any other way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Captures {
    pub ret: Captured,
    pub other: Captured,
}

impl Attrs {
    pub fn has(&self, flag: &str) -> bool {
        self.0.iter().any(|attr| matches!(attr, Attr::Flag(name) if *name == flag))
    }

    pub fn int(&self, key: &str) -> Option<u64> {
        self.0.iter().find_map(|attr| match attr {
            Attr::Int(name, value) if *name == key => Some(*value),
            _ => None,
        })
    }

    pub fn ty(&self, key: &str) -> Option<&Type> {
        self.0.iter().find_map(|attr| match attr {
            Attr::Type(name, ty) if *name == key => Some(ty),
            _ => None,
        })
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.0.iter().find_map(|attr| match attr {
            Attr::Text(name, value) if &**name == key => Some(value.as_deref().unwrap_or("")),
            _ => None,
        })
    }
}
