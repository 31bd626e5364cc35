//! Printing attributes.

use super::value::signed;
use super::{list, optional, show};
use crate::{Access, Attr, Attribute, Attrs, Captured, FLOAT_CLASSES, MemoryEffects, Quoted};
use std::fmt::{Display, Formatter, Result};

/// Each attribute after a space.
pub(super) fn spaced(attrs: &Attrs) -> impl Display {
    show(move |f| attrs.0.iter().try_for_each(|attr| write!(f, " {attr}")))
}

impl Display for Attr {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Attr::Flag(keyword) => keyword.fmt(f),
            Attr::Group(id) => write!(f, "#{id}"),
            Attr::Int(Attribute::Align, align) => write!(f, "align {align}"),
            Attr::Int(Attribute::NoFpClass, mask) => write!(f, "nofpclass({})", float_classes(*mask).join(" ")),
            Attr::Int(keyword, value) => write!(f, "{keyword}({value})"),
            Attr::Type(keyword, ty) => write!(f, "{keyword}({ty})"),
            Attr::Range { width, low, high } => {
                write!(f, "range(i{width} {}, {})", signed(low, *width), signed(high, *width))
            }
            Attr::Memory(effects) => write!(f, "memory({})", list(&memory(effects))),
            Attr::Captures(captures) if captures.ret == captures.other => write!(f, "captures({})", captures.other),
            Attr::Captures(captures) => {
                let other = Some(captures.other).filter(|&other| other != Captured::default());
                write!(f, "captures({}ret: {})", optional("", other, ", "), captures.ret)
            }
            Attr::Initializes(intervals) => {
                write!(f, "initializes({})", list(intervals.iter().map(|(low, high)| format!("({low}, {high})"))))
            }
            Attr::AllocSize(size, count) => write!(f, "allocsize({size}{})", optional(",", *count, "")),
            Attr::AllocKind(kind) => {
                let words: Vec<String> = kind.iter_names().map(|(word, _)| word.to_lowercase()).collect();
                write!(f, "allockind({})", Quoted(&words.join(",")))
            }
            Attr::Text(key, value) => {
                write!(f, "{}{}", Quoted(&key.name), optional("=", value.as_deref().map(Quoted), ""))
            }
            Attr::Other(keyword, arguments) => write!(f, "{keyword}({arguments})"),
        }
    }
}

fn float_classes(mut mask: u64) -> Vec<&'static str> {
    let mut names = Vec::new();
    for (name, class) in FLOAT_CLASSES {
        if mask & class == class {
            names.push(name);
            mask &= !class;
        }
    }
    names
}

fn memory(effects: &MemoryEffects) -> Vec<String> {
    let locations = [
        ("argmem", effects.argmem),
        ("inaccessiblemem", effects.inaccessible),
        ("errnomem", effects.errno),
        ("target_mem0", effects.target[0]),
        ("target_mem1", effects.target[1]),
    ];
    let special = locations.iter().filter(|(_, access)| *access != effects.other);
    let mut items: Vec<String> = special.map(|(name, access)| format!("{name}: {access}")).collect();
    if items.is_empty() || effects.other != Access::default() {
        items.insert(0, effects.other.to_string());
    }
    items
}

impl Display for Access {
    fn fmt(&self, f: &mut Formatter) -> Result {
        f.write_str(match (self.read, self.write) {
            (false, false) => "none",
            (true, false) => "read",
            (false, true) => "write",
            (true, true) => "readwrite",
        })
    }
}

impl Display for Captured {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let address = self.address.then_some("address").or(self.address_is_null.then_some("address_is_null"));
        let provenance = self.provenance.then_some("provenance").or(self.read_provenance.then_some("read_provenance"));
        match address.or(provenance) {
            Some(_) => list(address.iter().chain(&provenance)).fmt(f),
            None => f.write_str("none"),
        }
    }
}
