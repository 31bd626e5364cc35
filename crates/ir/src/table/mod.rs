//! The closed table: every attribute, metadata kind, intrinsic, bundle tag, symbol property and data-layout field that
//! LLVM 22 has, each with one row that says how a proof treats it.
//!
//! The semantics matches on these enums and never on their spelling. docs/table.md is generated from the rows, and a test
//! checks them against the lists in LLVM's own headers.

mod attribute;
mod bundle;
mod intrinsic;
mod metadata;
mod symbol;

pub use attribute::{Attribute, StringAttribute};
pub use bundle::BundleTag;
pub use intrinsic::Intrinsic;
pub use metadata::{LoopProperty, MetadataKind};
pub use symbol::{LayoutField, SymbolProperty};

use crate::Name;

/// How a proof treats a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// LangRef gives it no effect on behaviour, so either side may add or drop it.
    Ignored,
    /// The semantics follows LangRef.
    Modelled,
    /// It belongs to the ABI, so there is a proof only where both sides have it alike.
    MustMatch,
    /// Its meaning is an unknown that both sides share. The target may keep or drop it, and gets no proof by adding it.
    Opaque,
    /// The table lacks the name. It is opaque, and must match too, since dropping it may add behaviour.
    Unlisted,
}

bitflags::bitflags! {
    /// Where a name may stand.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Places: u8 {
        /// On a function or a call.
        const FUNCTION = 1;
        const PARAMETER = 1 << 1;
        const RESULT = 1 << 2;
        const INSTRUCTION = 1 << 3;
        const GLOBAL = 1 << 4;
        const MODULE = 1 << 5;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// The spellings that the row covers. One that ends in `*` stands for every name that starts with the rest.
    pub names: &'static [&'static str],
    pub class: Class,
    pub places: Places,
    /// The heading in LangRef.
    pub section: &'static str,
}

/// An enum whose variants are rows of the table.
pub trait Listed: Copy + PartialEq + 'static {
    const ALL: &'static [Self];

    fn row(self) -> Row;

    /// The variant with exactly this spelling.
    fn spelled(name: &str) -> Option<Self>;

    /// The variant whose row covers a name.
    fn named(name: &str) -> Option<Self> {
        let covers = |pattern: &&str| pattern.strip_suffix('*').is_some_and(|start| name.starts_with(start));
        Self::spelled(name).or_else(|| Self::ALL.iter().copied().find(|item| item.row().names.iter().any(covers)))
    }

    fn name(self) -> &'static str {
        self.row().names[0]
    }

    fn class(self) -> Class {
        self.row().class
    }
}

/// A name as the user wrote it, with its row if the table has one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tag<T> {
    pub name: Name,
    pub kind: Option<T>,
}

impl<T: Listed> Tag<T> {
    pub fn new(name: Name) -> Tag<T> {
        Tag { kind: T::named(&name), name }
    }

    pub fn is(&self, kind: T) -> bool {
        self.kind == Some(kind)
    }

    pub fn class(&self) -> Class {
        self.kind.map_or(Class::Unlisted, T::class)
    }
}

impl<T: Listed> From<T> for Tag<T> {
    fn from(kind: T) -> Tag<T> {
        Tag { name: kind.name().into(), kind: Some(kind) }
    }
}

impl<T> std::fmt::Display for Tag<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.name)
    }
}

/// Declares an enum with its rows. Each group gives a class, the places and a section of LangRef to its variants.
macro_rules! table {
    ($(#[$doc:meta])* $ty:ident {
        $($class:ident, $($place:ident)|+, $section:literal => { $($variant:ident = $($name:literal)|+),+ $(,)? })+
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $ty { $($($variant,)+)+ }

        impl $crate::table::Listed for $ty {
            const ALL: &'static [$ty] = &[$($($ty::$variant,)+)+];

            fn row(self) -> $crate::table::Row {
                use $crate::table::{Class, Places, Row};
                let names: &[&str] = match self { $($($ty::$variant => &[$($name),+],)+)+ };
                let (class, places, section) = match self {
                    $($($ty::$variant)|+ => (Class::$class, Places::empty()$(.union(Places::$place))+, $section),)+
                };
                Row { names, class, places, section }
            }

            fn spelled(name: &str) -> Option<$ty> {
                match name { $($($($name)|+ => Some($ty::$variant),)+)+ _ => None }
            }
        }

        impl std::fmt::Display for $ty {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str($crate::table::Listed::name(*self))
            }
        }
    };
}
use table;
