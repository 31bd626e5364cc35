//! Names, and how they are spelled.
//!
//! LLVM's names are bytes and ours are text. A byte that is not UTF-8 is held as a private-use character. So is the
//! first digit of a quoted name such as `%"12"`, so that a name of digits alone is always a numbered value.

use std::fmt::{self, Write};

/// A name, without its sigil or quotes.
pub type Name = std::sync::Arc<str>;

const RAW_BYTES: u32 = 0x10_FE00;

fn held_byte(c: char) -> Option<u8> {
    u8::try_from(u32::from(c).checked_sub(RAW_BYTES)?).ok()
}

fn hold(bytes: &[u8]) -> impl Iterator<Item = char> {
    bytes.iter().filter_map(|&byte| char::from_u32(RAW_BYTES + u32::from(byte)))
}

/// The content of a string. Different bytes give different text.
pub fn text_from_bytes(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match held_byte(c) {
                Some(_) => text.extend(hold(c.encode_utf8(&mut [0; 4]).as_bytes())),
                None => text.push(c),
            }
        }
        text.extend(hold(chunk.invalid()));
    }
    text
}

/// The name that was written in quotes as `bytes`.
pub fn name_from_bytes(bytes: &[u8]) -> String {
    let text = text_from_bytes(bytes);
    if is_numbered(&text) { hold(&bytes[..1]).chain(text[1..].chars()).collect() } else { text }
}

/// Whether this is the number of an unnamed value.
pub fn is_numbered(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_digit())
}

/// `%name`, quoted if need be.
pub fn local_name(name: &str) -> String {
    format!("%{}", Spelled(name))
}

/// `@name`, quoted if need be.
pub fn global_name(name: &str) -> String {
    format!("@{}", Spelled(name))
}

pub(super) fn name_bytes(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for c in text.chars() {
        match held_byte(c) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
}

/// A name as it follows a sigil.
pub(super) struct Spelled<'a>(pub &'a str);

/// Text as a string literal.
pub struct Quoted<'a>(pub &'a str);

/// Bytes as a string literal.
pub(super) struct QuotedBytes<'a>(pub &'a [u8]);

impl fmt::Display for Spelled<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let plain =
            self.0.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_' | b'$'))
                && self.0.starts_with(|c: char| !c.is_ascii_digit());
        if plain || is_numbered(self.0) { f.write_str(self.0) } else { Quoted(self.0).fmt(f) }
    }
}

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        QuotedBytes(&name_bytes(self.0)).fmt(f)
    }
}

impl fmt::Display for QuotedBytes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_char('"')?;
        for &byte in self.0 {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => f.write_char(byte.into())?,
                _ => write!(f, "\\{byte:02X}")?,
            }
        }
        f.write_char('"')
    }
}
