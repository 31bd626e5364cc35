//! Reading textual IR from LLVM 3.7 to 22, upgraded to what it means in 22.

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
mod number;
mod parser;
mod symbol;
mod types;
mod upgrade;
mod validate;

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
    /// The definitions that have an error of their own. Each is in the module without its body, as if declared.
    pub ill_formed: Vec<(Name, ParseError)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    pub span: Span,
    pub message: String,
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
        ParseError { span, message: message.into() }
    }
}

/// Reads, upgrades and validates a module. The text comes from `decode`.
pub fn parse(text: &str) -> Result<Parsed> {
    decode::check_size(text.len())?;
    parser::Parser::new(text).module()
}
