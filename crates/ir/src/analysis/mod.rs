//! Facts about one function that need no terms.

mod alias;
mod cfg;
mod nest;
mod origin;

pub use alias::{AliasTags, Scope, copied_fields, scopes, scopes_in};
pub use cfg::Cfg;
pub use nest::{Item, Loop, LoopId, Nest};
pub use origin::{Origin, Origins};
