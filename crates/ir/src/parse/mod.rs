//! Reading textual IR from LLVM 3.7 to trunk, as what it means in 22.

mod attr;
mod constant;
mod control;
mod decode;
mod inst;
pub mod intrinsic;
mod lexer;
pub mod limits;
mod locals;
mod memory;
mod metadata;
mod module;
mod newer;
mod number;
mod parser;
mod symbol;
mod types;
mod upgrade;
mod validate;
mod vocabulary;

pub use decode::{decode, decode_text};
pub use validate::validate;

use crate::span::Span;
use crate::{Module, Name};
use std::fmt;

type Result<T> = std::result::Result<T, ParseError>;

#[derive(Clone, Debug)]
pub struct Parsed {
    pub module: Module,
    pub warnings: Vec<Warning>,
    /// The symbols that could not be read: definitions with an error of their own, and whatever has syntax that is newer
    /// than LLVM 22. Each is in the module as if declared, and nothing that reaches one may be verified.
    pub ill_formed: Vec<(Name, ParseError)>,
    /// Those of `ill_formed` that the text does not define as functions.
    pub without_body: Vec<Name>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    pub span: Span,
    pub message: String,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    IllFormed,
    /// A word that LLVM 22 lacks, and that is no slip for one that it has. A later LLVM may know it.
    UnknownWord,
    /// Syntax of LLVM's trunk that has no equivalent in LLVM 22.
    Trunk,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub span: Span,
    pub message: String,
    /// Whether a verdict may depend on it.
    pub assumption: bool,
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.span.line {
            0 => f.write_str(&self.message),
            line => write!(f, "{line}:{}: {}", self.span.column, self.message),
        }
    }
}

impl std::error::Error for ParseError {}

impl ParseError {
    pub fn new(span: Span, message: impl Into<String>) -> ParseError {
        ParseError { span, message: message.into(), cause: Cause::IllFormed }
    }

    /// Might the text be right for a later LLVM?
    pub fn is_newer_syntax(&self) -> bool {
        self.cause != Cause::IllFormed
    }
}

/// Reads, upgrades and validates a module. The text comes from `decode`.
pub fn parse(text: &str) -> Result<Parsed> {
    decode::check_size(text.len())?;
    parser::Parser::new(text).module()
}
