//! Splits an optimization pipeline into changes: one pass, one function, and a standalone module for each side.
//!
//! It works on the text that LLVM prints, and parses none of it, since a pipeline prints the module thousands of times.
//! Where our plugin can be loaded, that text is only what each pass changed.

mod change;
mod compare;
mod compiler;
mod definition;
mod exempt;
mod flags;
mod job;
mod log;
mod names;
mod partial;
mod pipeline;
mod plugin;
mod printed;
mod reader;
mod snapshot;
mod split;
mod survey;
mod tokens;

pub use change::Change;
pub use compiler::{Compiler, Driver};
pub use exempt::why_exempt;
pub use flags::without_outputs;
pub use job::Bench;
pub use log::{Dumps, read_log};
pub use pipeline::{Compilation, Pipeline};
pub use plugin::Plugin;
pub use split::Changes;
