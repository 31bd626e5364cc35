//! The integration tests, as one program.

mod annotations;
mod brute;
mod cli;
mod compatibility;
mod fuzz;
mod layers;
mod library;
mod llvm;
mod modules;
mod operations;
mod parse;
mod programs;
mod seeds;
mod well_formed;
