//! The integration tests, as one program.

mod cli;
mod corpus;
mod operations;
mod parse;
