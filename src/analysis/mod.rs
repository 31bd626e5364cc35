//! Facts about one function that need no terms.

mod cfg;

pub use cfg::Cfg;
