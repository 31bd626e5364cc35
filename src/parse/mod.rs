//! Reading textual IR from LLVM 3.7 to 22, upgraded to what it means in 22.

use crate::ir::{Function, Module, Name};
use crate::span::Span;
use std::fmt;

#[derive(Clone, Debug)]
pub struct Parsed {
    pub module: Module,
    pub warnings: Vec<Warning>,
    /// The functions that parse but fail `validate`. They are still in the module.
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

fn pending<T>() -> Result<T, ParseError> {
    Err(ParseError { span: Span::default(), message: "the parser is not written yet".into() })
}

pub fn decode(_bytes: &[u8]) -> Result<String, ParseError> {
    pending()
}

pub fn parse(_text: &str) -> Result<Parsed, ParseError> {
    pending()
}

pub fn validate(_module: &Module, _function: &Function) -> Result<(), ParseError> {
    pending()
}
