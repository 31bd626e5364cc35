//! The lexer. It never fails and never allocates: a token is a kind and a place in the text.

use crate::span::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A keyword, a type such as `i32`, or `u0x1F`.
    Word,
    /// `name:`, `12:` or `"name":`.
    Label,
    /// `%name`.
    Local,
    /// `@name`.
    Global,
    /// `$name`.
    Comdat,
    /// `!name`.
    MetadataName,
    /// `!12`.
    MetadataId,
    /// `#12`.
    Group,
    /// `#dbg_value`.
    Record,
    Int,
    /// `1.5e3` or `0x3FF0000000000000`; or, as trunk writes them, `0x1.8p3`, `+inf` or `-nan(0x1)`.
    Float,
    String,
    Ellipsis,
    Punct(u8),
    Invalid,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    /// As written, with its sigil, quotes or colon.
    pub text: &'a str,
    pub start: u32,
    line: u32,
    line_start: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Lexer<'a> {
    text: &'a str,
    at: usize,
    line: u32,
    line_start: u32,
}

const NAME_BYTES: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_');
        byte += 1;
    }
    table
};

fn in_name(byte: u8) -> bool {
    NAME_BYTES[usize::from(byte)]
}

impl Token<'_> {
    pub fn end(&self) -> u32 {
        self.start + self.text.len() as u32
    }

    pub fn span(&self) -> Span {
        Span { line: self.line, column: self.start - self.line_start + 1, len: self.text.len() as u32 }
    }
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Lexer<'a> {
        Lexer { text, at: 0, line: 1, line_start: 0 }
    }

    pub fn next(&mut self) -> Token<'a> {
        self.skip_blanks();
        let (start, line, line_start) = (self.at, self.line, self.line_start);
        let kind = self.scan();
        Token { kind, text: &self.text[start..self.at], start: start as u32, line, line_start }
    }

    /// 0 past the end.
    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(0)
    }

    fn run(&self, mut at: usize, test: impl Fn(u8) -> bool) -> usize {
        while test(self.byte(at)) {
            at += 1;
        }
        at
    }

    /// Moves to `end`, over text that may hold line breaks.
    fn pass(&mut self, end: usize) {
        for (offset, _) in self.text[self.at..end].match_indices('\n') {
            self.line += 1;
            self.line_start = (self.at + offset + 1) as u32;
        }
        self.at = end;
    }

    fn skip_blanks(&mut self) {
        loop {
            match self.byte(self.at) {
                b' ' | b'\t' | b'\r' => self.at += 1,
                b'\n' => {
                    self.at += 1;
                    self.line += 1;
                    self.line_start = self.at as u32;
                }
                b';' => self.at = self.text[self.at..].find(['\n', '\r']).map_or(self.text.len(), |end| self.at + end),
                b'/' if self.byte(self.at + 1) == b'*' => match self.text[self.at + 2..].find("*/") {
                    Some(end) => self.pass(self.at + end + 4),
                    None => return,
                },
                0 if self.at < self.text.len() => self.at += 1,
                _ => return,
            }
        }
    }

    fn scan(&mut self) -> Kind {
        match self.byte(self.at) {
            0 => Kind::End,
            b'%' => self.name(Kind::Local),
            b'@' => self.name(Kind::Global),
            b'"' => match self.string(Kind::String) {
                Kind::String if self.byte(self.at) == b':' => self.finish(self.at + 1, Kind::Label),
                kind => kind,
            },
            b'!' => match self.byte(self.at + 1) {
                b'0'..=b'9' => self.finish(self.digits(self.at + 1), Kind::MetadataId),
                byte if in_name(byte) || byte == b'\\' => {
                    self.finish(self.run(self.at + 1, |byte| in_name(byte) || byte == b'\\'), Kind::MetadataName)
                }
                _ => self.finish(self.at + 1, Kind::Punct(b'!')),
            },
            b'#' if self.byte(self.at + 1).is_ascii_digit() => self.finish(self.digits(self.at + 1), Kind::Group),
            b'#' => self.finish(self.run(self.at + 1, in_name), Kind::Record),
            b'+' => self.number(),
            // An unclosed comment.
            b'/' if self.byte(self.at + 1) == b'*' => self.give_up(),
            byte if in_name(byte) => self.bare(byte),
            byte if b"=,*()[]{}<>|^:".contains(&byte) => self.finish(self.at + 1, Kind::Punct(byte)),
            _ => self.finish(self.at + self.text[self.at..].chars().next().map_or(0, char::len_utf8), Kind::Invalid),
        }
    }

    fn finish(&mut self, end: usize, kind: Kind) -> Kind {
        self.at = end;
        kind
    }

    fn give_up(&mut self) -> Kind {
        self.pass(self.text.len());
        Kind::Invalid
    }

    fn digits(&self, at: usize) -> usize {
        self.run(at, |byte| byte.is_ascii_digit())
    }

    fn name(&mut self, kind: Kind) -> Kind {
        self.at += 1;
        match self.byte(self.at) {
            b'"' => self.string(kind),
            b'0'..=b'9' => self.finish(self.digits(self.at), kind),
            byte if in_name(byte) => self.finish(self.run(self.at, in_name), kind),
            _ => Kind::Invalid,
        }
    }

    fn string(&mut self, kind: Kind) -> Kind {
        let Some(len) = self.text[self.at + 1..].find('"') else { return self.give_up() };
        self.pass(self.at + len + 2);
        kind
    }

    /// A token with no sigil, or a comdat.
    fn bare(&mut self, first: u8) -> Kind {
        let (start, end) = (self.at, self.run(self.at, in_name));
        if self.byte(end) == b':' {
            return self.finish(end + 1, Kind::Label);
        }
        let kind = match first {
            b'$' => return self.name(Kind::Comdat),
            b'-' | b'0'..=b'9' => self.number(),
            b'.' if self.text[start..].starts_with("...") => self.finish(start + 3, Kind::Ellipsis),
            b'.' => Kind::Invalid,
            _ => self.finish(self.run(start, |byte| byte.is_ascii_alphanumeric() || byte == b'_'), Kind::Word),
        };
        // A run such as `1-2-3` is scanned again for each of its tokens, so a long one is refused.
        if self.at == start || end > self.at + 64 { self.finish(end, Kind::Invalid) } else { kind }
    }

    /// The end of an infinity, a NaN or a hexadecimal fraction that starts, after its sign, at `at`.
    fn trunk_float(&self, at: usize) -> Option<usize> {
        let hex = |at| self.run(at, |byte| byte.is_ascii_hexdigit());
        let rest = &self.text.as_bytes()[at..];
        if rest.starts_with(b"0x") {
            let point = Some(hex(at + 2)).filter(|end| self.byte(*end) == b'.')?;
            let letter = Some(hex(point + 1)).filter(|end| matches!(self.byte(*end), b'p' | b'P'))?;
            return Some(self.digits(letter + 1 + usize::from(matches!(self.byte(letter + 1), b'+' | b'-'))));
        }
        let end = self.run(at, |byte| byte.is_ascii_lowercase());
        match &rest[..end - at] {
            b"inf" | b"qnan" => Some(end),
            b"nan" | b"snan" if rest[end - at..].starts_with(b"(0x") => {
                Some(hex(end + 3) + 1).filter(|end| self.byte(end - 1) == b')')
            }
            _ => None,
        }
    }

    fn number(&mut self) -> Kind {
        let first = self.byte(self.at);
        if let Some(end) = self.trunk_float(self.at + usize::from(!first.is_ascii_digit())) {
            return self.finish(end, Kind::Float);
        }
        if first == b'0' && self.byte(self.at + 1) == b'x' {
            let digits = self.at + 2 + usize::from(b"KLMHR".contains(&self.byte(self.at + 2)));
            let end = self.run(digits, |byte| byte.is_ascii_hexdigit());
            return self.finish(end, if end == digits { Kind::Invalid } else { Kind::Float });
        }
        let digits = self.at + usize::from(!first.is_ascii_digit());
        let end = self.digits(digits);
        if end == digits || self.byte(end) != b'.' {
            return self.finish(end, if end == digits || first == b'+' { Kind::Invalid } else { Kind::Int });
        }
        let end = self.digits(end + 1);
        let exponent = end + 1 + usize::from(matches!(self.byte(end + 1), b'+' | b'-'));
        let has_exponent = matches!(self.byte(end), b'e' | b'E') && self.byte(exponent).is_ascii_digit();
        self.finish(if has_exponent { self.digits(exponent) } else { end }, Kind::Float)
    }
}

/// The bytes that the inside of a string literal stands for.
pub(super) fn unescape(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text.as_bytes();
    let hex = |digit: u8| char::from(digit).to_digit(16).unwrap_or(0) as u8;
    loop {
        let (byte, len) = match *rest {
            [] => return bytes,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                (hex(high) << 4 | hex(low), 3)
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[len..];
    }
}
