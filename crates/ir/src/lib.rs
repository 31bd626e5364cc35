//! LLVM 22's IR as plain data. Older dialects are upgraded by the parser, so nothing here knows of them.

pub mod analysis;
pub mod edit;
pub mod parse;
pub mod span;
pub mod table;

mod attr;
mod constant;
mod extra;
mod inst;
mod keyword;
mod layout;
mod metadata;
mod module;
mod name;
mod print;
mod types;

pub use attr::*;
pub use constant::*;
pub use extra::*;
pub use inst::*;
pub use keyword::*;
pub use layout::*;
pub use metadata::*;
pub use module::*;
pub use name::*;
pub use print::*;
pub use table::{Attribute, BundleTag, Class, Intrinsic, Listed, LoopProperty, MetadataKind, StringAttribute, Tag};
pub use types::*;
