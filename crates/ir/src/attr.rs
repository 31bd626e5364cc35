//! Attributes of functions, parameters, results and calls. Groups (`#0`) are resolved by the parser.

use super::{Attribute, Class, Listed, Name, StringAttribute, Tag, Type};
use num_bigint::BigUint;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attrs(pub Vec<Attr>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Attr {
    /// A keyword with no argument: `noundef`, `nounwind`, `readonly` on a parameter.
    Flag(Attribute),
    /// `align`, `alignstack`, `dereferenceable`, `dereferenceable_or_null`, and `nofpclass` as `is.fpclass`'s mask.
    Int(Attribute, u64),
    /// `byval`, `sret`, `byref`, `inalloca`, `preallocated`, `elementtype`.
    Type(Attribute, Type),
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
    AllocKind(AllocKind),
    /// `"key"="value"`.
    Text(Tag<StringAttribute>, Option<Name>),
    /// Any other keyword with arguments (`uwtable(sync)`, `vscale_range(1,16)`), and the arguments as printed.
    Other(Attribute, Name),
    /// A reference to a group, as in `#0`. None is left once the module is read.
    Group(u32),
}

bitflags::bitflags! {
    /// The words of `allockind("alloc,zeroed")`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct AllocKind: u8 {
        const ALLOC = 1;
        const REALLOC = 1 << 1;
        const FREE = 1 << 2;
        const UNINITIALIZED = 1 << 3;
        const ZEROED = 1 << 4;
        const ALIGNED = 1 << 5;
    }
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

impl Attr {
    /// Its row of the table, unless it is a string attribute.
    pub fn kind(&self) -> Option<Attribute> {
        match self {
            Attr::Flag(kind) | Attr::Int(kind, _) | Attr::Type(kind, _) | Attr::Other(kind, _) => Some(*kind),
            Attr::Range { .. } => Some(Attribute::Range),
            Attr::Memory(_) => Some(Attribute::Memory),
            Attr::Captures(_) => Some(Attribute::Captures),
            Attr::Initializes(_) => Some(Attribute::Initializes),
            Attr::AllocSize(..) => Some(Attribute::AllocSize),
            Attr::AllocKind(_) => Some(Attribute::AllocKind),
            Attr::Text(..) | Attr::Group(_) => None,
        }
    }

    pub fn class(&self) -> Class {
        match self {
            Attr::Text(key, _) => key.class(),
            keyword => keyword.kind().map_or(Class::Unlisted, Attribute::class),
        }
    }
}

impl Attrs {
    /// Whether the attribute is there, whatever its arguments.
    pub fn has(&self, kind: Attribute) -> bool {
        self.0.iter().any(|attr| attr.kind() == Some(kind))
    }

    /// The attribute's number. Where lists were joined and several give one, the largest.
    pub fn int(&self, kind: Attribute) -> Option<u64> {
        let number = |attr: &Attr| match attr {
            Attr::Int(own, value) if *own == kind => Some(*value),
            _ => None,
        };
        self.0.iter().filter_map(number).max()
    }

    pub fn ty(&self, kind: Attribute) -> Option<&Type> {
        self.0.iter().find_map(|attr| match attr {
            Attr::Type(own, ty) if *own == kind => Some(ty),
            _ => None,
        })
    }

    pub fn text(&self, kind: StringAttribute) -> Option<&str> {
        self.0.iter().find_map(|attr| match attr {
            Attr::Text(key, value) if key.is(kind) => Some(value.as_deref().unwrap_or("")),
            _ => None,
        })
    }
}
