//! Facts about functions and modules that need no terms.

mod alias;
mod cfg;
mod escape;
mod nest;
mod origin;

pub use alias::{
    AliasTags, Scope, copied_fields, has_unread_type_tag, is_constant_place, scopes_in, scopes_of_parameters,
};
pub use cfg::Cfg;
pub use escape::{VariableUse, each_global, private_slots};
pub use nest::{Item, Loop, LoopId, Nest};
pub use origin::{Origin, Origins};
