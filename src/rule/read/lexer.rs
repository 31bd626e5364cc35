//! Hands out tokens on request, since what `%u` or `<` is depends on what the parser expects.

use super::Line;
use crate::rule::Result;
use llrefine_ir::parse::ParseError;
use llrefine_ir::span::Span;

/// It always stands at the start of a token, or at the end. A copy is a place to return to.
#[derive(Clone, Copy)]
pub struct Lexer<'a> {
    /// The current line, and those that continue it.
    lines: &'a [Line<'a>],
    rest: &'a str,
    /// The last token.
    last: Span,
}

fn in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '.'
}

impl<'a> Lexer<'a> {
    pub fn new(lines: &'a [Line<'a>]) -> Lexer<'a> {
        Lexer { lines, rest: lines[0].text, last: lines[0].span }
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// The next token.
    pub fn here(&self) -> Span {
        let line = self.lines[0];
        let column = line.span.column + (line.text.len() - self.rest.len()) as u32;
        Span { line: line.span.line, column, len: self.peek().len().max(1) as u32 }
    }

    /// From `start` to the end of the last token, or of the line.
    pub fn since(&self, start: Span) -> Span {
        let end = if self.last.line == start.line { self.last.column + self.last.len } else { u32::MAX };
        Span { len: end.saturating_sub(start.column), ..start }
    }

    pub fn take(&mut self, len: usize) -> &'a str {
        self.last = Span { len: len as u32, ..self.here() };
        let (token, rest) = self.rest.split_at(len);
        self.rest = rest.trim_start();
        if self.rest.is_empty() && self.lines.len() > 1 {
            self.lines = &self.lines[1..];
            self.rest = self.lines[0].text;
        }
        token
    }

    /// The word or number that comes next, with its `%` or `@`. Empty before punctuation.
    pub fn peek(&self) -> &'a str {
        let sigil = usize::from(self.rest.starts_with(['%', '@']));
        &self.rest[..self.rest[sigil..].find(|c| !in_word(c)).map_or(self.rest.len(), |end| sigil + end)]
    }

    /// Takes the next word, if `meaning` knows it.
    pub fn word<T>(&mut self, meaning: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let word = self.peek();
        meaning(word).inspect(|_| _ = self.take(word.len()))
    }

    pub fn digits(&mut self) -> Result<u32> {
        let len = self.rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(self.rest.len());
        let number = self.rest[..len].parse().map_err(|_| self.expected("a small number"))?;
        self.take(len);
        Ok(number)
    }

    /// Does `token` come next, and not just the start of a longer word?
    pub fn sees(&self, token: &str) -> bool {
        self.rest.strip_prefix(token).is_some_and(|rest| !(token.ends_with(in_word) && rest.starts_with(in_word)))
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.sees(token) && !self.take(token.len()).is_empty()
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    pub fn end(&self) -> Result<()> {
        if self.rest.is_empty() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    pub fn expected(&self, what: &str) -> ParseError {
        ParseError::new(self.here(), format!("expected {what}"))
    }
}
