//! The integration tests, as one program.

mod brute;
mod cli;
mod corpus;
mod operations;
mod parse;
