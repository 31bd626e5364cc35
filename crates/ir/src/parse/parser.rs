//! The parser's state, and the steps over tokens that every part of the grammar shares.

use super::lexer::{Kind, Lexer, Token, unescape};
use super::limits::MAX_NESTING;
use super::locals::Locals;
use super::module::References;
use super::types::NamedTypes;
use super::{ParseError, Parsed, Result, Warning};
use crate::span::Span;
use crate::{Module, Name};
use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::str::FromStr;

pub(super) struct Parser<'a> {
    pub text: &'a str,
    pub lexer: Lexer<'a>,
    /// The next token, not yet consumed.
    pub token: Token<'a>,
    /// The last token consumed.
    pub last: Token<'a>,
    pub depth: u32,
    pub out: Parsed,
    pub types: NamedTypes<'a>,
    pub locals: Locals<'a>,
    pub references: References<'a>,
    pub wide_constant_bytes: u64,
    interned: FxHashMap<&'a str, Name>,
}

/// A place to come back to.
#[derive(Clone, Copy)]
pub(super) struct Mark<'a>(pub Lexer<'a>, pub Token<'a>);

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Parser<'a> {
        let mut lexer = Lexer::new(text);
        let token = lexer.next();
        Parser {
            text,
            lexer,
            token,
            last: token,
            depth: 0,
            out: Parsed {
                module: Module::default(),
                warnings: Vec::new(),
                ill_formed: Vec::new(),
                without_body: Vec::new(),
            },
            types: NamedTypes::new(text),
            locals: Locals::default(),
            references: References::default(),
            wide_constant_bytes: 0,
            interned: FxHashMap::default(),
        }
    }

    pub fn advance(&mut self) -> Token<'a> {
        self.last = std::mem::replace(&mut self.token, self.lexer.next());
        self.last
    }

    /// The token after the next.
    pub fn peek(&self) -> Token<'a> {
        { self.lexer }.next()
    }

    pub fn mark(&self) -> Mark<'a> {
        Mark(self.lexer, self.token)
    }

    pub fn go_to(&mut self, mark: Mark<'a>) {
        Mark(self.lexer, self.token) = mark;
    }

    pub fn at(&self, punct: u8) -> bool {
        self.token.kind == Kind::Punct(punct)
    }

    /// The next token if it is a word, and otherwise the empty string.
    pub fn word(&self) -> &'a str {
        if self.token.kind == Kind::Word { self.token.text } else { "" }
    }

    fn advance_if(&mut self, wanted: bool) -> bool {
        if wanted {
            self.advance();
        }
        wanted
    }

    pub fn eat(&mut self, punct: u8) -> bool {
        self.advance_if(self.at(punct))
    }

    pub fn eat_kind(&mut self, kind: Kind) -> bool {
        self.advance_if(self.token.kind == kind)
    }

    pub fn eat_word(&mut self, word: &str) -> bool {
        self.advance_if(self.word() == word)
    }

    pub fn eat_one_of(&mut self, words: &[&'static str]) -> Option<&'static str> {
        self.eat_keyword(|word| words.iter().copied().find(|&known| known == word))
    }

    pub fn eat_keyword<T>(&mut self, lookup: impl Fn(&str) -> Option<T>) -> Option<T> {
        let found = lookup(self.word());
        self.advance_if(found.is_some());
        found
    }

    /// Consumes a comma that goes on with the same item, and not one that starts its metadata.
    pub fn eat_inner_comma(&mut self) -> bool {
        self.advance_if(self.at(b',') && self.peek().kind != Kind::MetadataName)
    }

    pub fn expect(&mut self, punct: u8) -> Result<()> {
        if self.eat(punct) { Ok(()) } else { Err(self.expected(&format!("`{}`", char::from(punct)))) }
    }

    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(&format!("`{word}`"))) }
    }

    pub fn expect_kind(&mut self, kind: Kind, what: &str) -> Result<Token<'a>> {
        if self.token.kind == kind { Ok(self.advance()) } else { Err(self.expected(what)) }
    }

    pub fn expect_keyword<T>(&mut self, what: &str, lookup: impl Fn(&str) -> Option<T>) -> Result<T> {
        self.eat_keyword(lookup).ok_or_else(|| self.expected(what))
    }

    #[cold]
    pub fn expected(&self, what: &str) -> ParseError {
        self.newer_word().unwrap_or_else(|| self.mistake(what))
    }

    /// As `expected`, where no later LLVM's syntax can be passed over.
    pub fn mistake(&self, what: &str) -> ParseError {
        let text = self.token.text;
        let shown: String = text.chars().take_while(|&c| c != '\n').take(40).collect();
        let span = Span { len: text.find('\n').unwrap_or(text.len()) as u32, ..self.token.span() };
        let found = match self.token.kind {
            Kind::End => return ParseError::new(self.last.span(), format!("expected {what}, but the input ends")),
            Kind::Invalid if text.contains('"') && !text.starts_with('/') => "a string that is never closed".to_owned(),
            _ if shown.contains(char::is_control) => format!("`{}`", shown.escape_debug()),
            _ => format!("`{shown}`"),
        };
        ParseError::new(span, format!("expected {what}, found {found}"))
    }

    /// An error at the last token consumed.
    #[cold]
    pub fn error(&self, message: impl Into<String>) -> ParseError {
        ParseError::new(self.span_from(self.last), message)
    }

    pub fn warn(&mut self, span: Span, assumption: bool, message: impl Into<String>) {
        self.out.warnings.push(Warning { span, message: message.into(), assumption });
    }

    /// From `first` to the last token consumed, cut at the end of the line.
    pub fn span_from(&self, first: Token) -> Span {
        let text = self.text_from(first);
        let line = match text.find('\n') {
            Some(end) => text[..end].trim_end(),
            None => text,
        };
        Span { len: line.len() as u32, ..first.span() }
    }

    pub fn text_from(&self, first: Token) -> &'a str {
        &self.text[first.start as usize..self.last.end().max(first.end()) as usize]
    }

    /// Runs `parse` one level deeper. Every cycle in the grammar passes through here.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.check_depth(1)?;
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    pub fn check_depth(&self, more: u32) -> Result<()> {
        if self.depth + more > MAX_NESTING {
            return Err(self.error(format!("nesting is deeper than the limit of {MAX_NESTING}")));
        }
        Ok(())
    }

    /// Items between `open` and `close`, separated by commas.
    pub fn list<T>(&mut self, open: u8, close: u8, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect(open)?;
        self.list_until(close, item)
    }

    pub fn list_until<T>(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(b',') {
                return Err(self.expected(&format!("`,` or `{}`", char::from(close))));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn in_parens<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(b'(')?;
        let inside = parse(self)?;
        self.expect(b')')?;
        Ok(inside)
    }

    pub fn number<T: FromStr>(&mut self) -> Result<T> {
        self.expect_kind(Kind::Int, "an integer")?.text.parse().map_err(|_| self.error("this integer is out of range"))
    }

    /// The number in `!12` or `#12`.
    pub fn id(&mut self) -> Result<u32> {
        self.advance().text[1..].parse().map_err(|_| self.error("this number is out of range"))
    }

    pub fn alignment(&mut self) -> Result<u64> {
        let align: u64 = self.number()?;
        if !align.is_power_of_two() || align > 1 << 32 {
            return Err(self.error("an alignment must be a power of two, at most 2^32"));
        }
        Ok(align)
    }

    pub fn bytes(&mut self) -> Result<Vec<u8>> {
        let text = self.expect_kind(Kind::String, "a string")?.text;
        Ok(unescape(&text[1..text.len() - 1]))
    }

    pub fn string(&mut self) -> Result<Name> {
        Ok(crate::text_from_bytes(&self.bytes()?).into())
    }

    pub fn intern(&mut self, name: Cow<'a, str>) -> Name {
        match name {
            Cow::Borrowed(name) => self.interned.entry(name).or_insert_with(|| name.into()).clone(),
            Cow::Owned(name) => name.into(),
        }
    }
}

/// The name in a label, or after a sigil.
pub(super) fn name_of<'a>(token: Token<'a>) -> Cow<'a, str> {
    let text = if token.kind == Kind::Label { &token.text[..token.text.len() - 1] } else { &token.text[1..] };
    match text.as_bytes() {
        [b'"', inside @ .., b'"'] if !inside.first().is_some_and(u8::is_ascii_digit) && is_plain(inside) => {
            text[1..text.len() - 1].into()
        }
        [b'"', .., b'"'] => crate::name_from_bytes(&unescape(&text[1..text.len() - 1])).into(),
        [b'0', _, ..] if crate::is_numbered(text) => text[text.find(|c| c != '0').unwrap_or(text.len() - 1)..].into(),
        _ if token.kind == Kind::MetadataName && text.contains('\\') => crate::text_from_bytes(&unescape(text)).into(),
        _ => text.into(),
    }
}

fn is_plain(bytes: &[u8]) -> bool {
    bytes.is_ascii() && !bytes.contains(&b'\\')
}
