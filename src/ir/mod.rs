//! LLVM 22's IR as plain data. Older dialects are upgraded by the parser, so nothing here knows of them.

mod attr;
mod constant;
mod inst;
mod layout;
mod metadata;
mod module;
mod types;

pub use attr::*;
pub use constant::*;
pub use inst::*;
pub use layout::*;
pub use metadata::*;
pub use module::*;
pub use types::*;

/// A name, without its sigil or quotes.
pub type Name = std::sync::Arc<str>;
