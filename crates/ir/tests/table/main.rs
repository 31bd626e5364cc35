//! The closed table against what lies outside it: LLVM's own lists, the manual, and the corpus.

mod docs;
mod llvm;
mod twins;
mod uses;

use llrefine_ir::table::{LayoutField, Row, SymbolProperty};
use llrefine_ir::{Attribute, BundleTag, Intrinsic, Listed, LoopProperty, MetadataKind, StringAttribute};
use std::path::{Path, PathBuf};

/// One enum of the table.
trait Part: Listed {
    /// What the corpus calls one of its rows, as in `; row: metadata range`.
    const NOUN: &str;

    fn label(self) -> String {
        format!("{} {}", Self::NOUN, self.name())
    }
}

/// A part of the table as the manual shows it, with the label of each row.
struct Listing {
    heading: &'static str,
    rows: Vec<(String, Row)>,
}

macro_rules! parts {
    ($($ty:ident, $noun:literal, $heading:literal;)+) => {
        $(impl Part for $ty { const NOUN: &str = $noun; })+

        fn listings() -> Vec<Listing> {
            vec![$(Listing { heading: $heading, rows: $ty::ALL.iter().map(|it| (it.label(), it.row())).collect() }),+]
        }
    };
}

parts! {
    Attribute, "attribute", "Attributes";
    StringAttribute, "string attribute", "String attributes";
    MetadataKind, "metadata", "Metadata";
    LoopProperty, "loop property", "Loop properties";
    BundleTag, "bundle", "Operand bundles";
    Intrinsic, "intrinsic", "Intrinsics";
    SymbolProperty, "symbol property", "Properties of globals and functions";
    LayoutField, "layout field", "Data layout";
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn read(path: &Path) -> String {
    std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    entries.map(|entry| entry.unwrap().path()).collect()
}
