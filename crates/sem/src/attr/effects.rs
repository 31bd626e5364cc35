//! Reads `memory(...)`, `captures(...)` and their like off a list of attributes. Where several apply, all hold.

use llrefine_ir::{Access, Attr, Attribute, Attrs, Captured, Captures, MemoryEffects};

const BOTH: Access = Access { read: true, write: true };
const ALL: Captured = Captured { address_is_null: true, address: true, read_provenance: true, provenance: true };

/// The memory that a list of attributes allows a function to access.
pub(crate) fn allowed<'b>(attrs: impl Iterator<Item = &'b Attr>) -> MemoryEffects {
    let both = |a: Access, b: Access| Access { read: a.read && b.read, write: a.write && b.write };
    let anything = MemoryEffects { argmem: BOTH, inaccessible: BOTH, errno: BOTH, target: [BOTH; 2], other: BOTH };
    attrs.fold(anything, |all, attr| match attr {
        Attr::Memory(this) => MemoryEffects {
            argmem: both(all.argmem, this.argmem),
            inaccessible: both(all.inaccessible, this.inaccessible),
            errno: both(all.errno, this.errno),
            target: [both(all.target[0], this.target[0]), both(all.target[1], this.target[1])],
            other: both(all.other, this.other),
        },
        _ => all,
    })
}

pub(crate) fn through_parameter(attrs: &Attrs) -> Access {
    let none = attrs.has(Attribute::ReadNone);
    Access { read: !none && !attrs.has(Attribute::WriteOnly), write: !none && !attrs.has(Attribute::ReadOnly) }
}

pub(crate) fn captures(attrs: &Attrs) -> Captures {
    let both = |a: Captured, b: Captured| Captured {
        address_is_null: a.address_is_null && b.address_is_null,
        address: a.address && b.address,
        read_provenance: a.read_provenance && b.read_provenance,
        provenance: a.provenance && b.provenance,
    };
    attrs.0.iter().fold(Captures { ret: ALL, other: ALL }, |all, attr| match attr {
        Attr::Captures(this) => Captures { ret: both(all.ret, this.ret), other: both(all.other, this.other) },
        _ => all,
    })
}

pub(crate) fn initialised_ranges(attrs: &Attrs) -> impl Iterator<Item = (i64, i64)> + '_ {
    attrs
        .0
        .iter()
        .filter_map(|attr| if let Attr::Initializes(ranges) = attr { Some(ranges) } else { None })
        .flatten()
        .copied()
}
