//! The integration tests, as one program.

mod brute;
mod cli;
mod corpus;
mod layers;
mod operations;
mod parse;
