//! The integration tests, as one program.

mod operations;
mod parse;
