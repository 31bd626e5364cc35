//! From the bytes of a file, as editors and browsers save it, to IR text with the same line numbers.

use super::limits::MAX_FILE_BYTES;
use super::{ParseError, Result};
use crate::span::Span;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use std::fmt::Write;

/// Accepts UTF-8 and UTF-16, with or without a byte-order mark, any line ending, no-break spaces, stray bytes in
/// comments and strings, and a Markdown document with exactly one fenced block of IR.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let mut text = decode_text(bytes)?;
    if has(&text, "```") || has(&text, "~~~") {
        text = only_fence(&text).unwrap_or(text);
    }
    Ok(if text.is_ascii() && !has(&text, "\\A0") { text } else { plain_spaces(&text) })
}

/// Many times as fast as `str::contains` on a large file.
fn has(text: &str, part: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), part.as_bytes()).is_some()
}

/// Only the encoding and the line endings.
pub fn decode_text(bytes: &[u8]) -> Result<String> {
    check_size(bytes.len())?;
    if bytes.starts_with(b"BC\xC0\xDE") || bytes.starts_with(b"\xDE\xC0\x17\x0B") {
        return Err(ParseError::new(Span::default(), "this is bitcode, not textual IR"));
    }
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or(match bytes {
        [1..=255, 0, _, 0, ..] => (UTF_16LE, 0),
        [0, 1..=255, 0, _, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    });
    let bytes = &bytes[mark..];
    let mut text = if encoding == UTF_8 { utf8(bytes) } else { encoding.decode_without_bom_handling(bytes).0.into() };
    if text.contains('\r') {
        text = if text.contains('\n') { text.replace("\r\n", "\n") } else { text.replace('\r', "\n") };
    }
    Ok(text)
}

pub(super) fn check_size(len: usize) -> Result<()> {
    if len > MAX_FILE_BYTES {
        let message = format!("the input is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
        return Err(ParseError::new(Span::default(), message));
    }
    Ok(())
}

/// A stray byte becomes `\XX`, which means that byte in a string and nothing in a comment.
fn utf8(bytes: &[u8]) -> String {
    if let Ok(text) = std::str::from_utf8(bytes) {
        return text.to_owned();
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "\\{byte:02X}");
        }
    }
    text
}

/// Replaces unusual spaces, Latin-1's no-break space among them, outside strings and comments.
fn plain_spaces(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(c) = rest.chars().next() {
        let (len, space) = match c {
            '"' => (rest[1..].find('"').map_or(rest.len(), |end| end + 2), false),
            ';' => (rest.find(['\n', '\r']).unwrap_or(rest.len()), false),
            '\\' if rest.starts_with("\\A0") => (3, true),
            _ => (c.len_utf8(), !c.is_ascii() && (c.is_whitespace() || matches!(c, '\u{200B}' | '\u{FEFF}'))),
        };
        out.push_str(if space { " " } else { &rest[..len] });
        rest = &rest[len..];
    }
    out
}

/// The text with all but its one fenced block of IR blanked.
fn only_fence(text: &str) -> Option<String> {
    let lines: Vec<&str> = text.lines().collect();
    let is_fence = |line: &str| line.trim_start().starts_with("```") || line.trim_start().starts_with("~~~");
    let fences: Vec<usize> = (0..lines.len()).filter(|&index| is_fence(lines[index])).collect();
    let blocks = fences.chunks(2).map(|pair| pair[0] + 1..pair.get(1).copied().unwrap_or(lines.len()));
    let defines = |line: &&str| line.trim_start().starts_with("define ");
    let mut with_ir = blocks.filter(|block| fences.len() <= 2 || lines[block.clone()].iter().any(defines));
    let block = with_ir.next().filter(|_| with_ir.next().is_none())?;
    // A function outside the fence would be lost without a word.
    let opens_function = |line: &&str| defines(line) && line.contains('@') && line.contains('{');
    if lines[..block.start].iter().chain(&lines[block.end..]).any(opens_function) {
        return None;
    }
    Some("\n".repeat(block.start) + &lines[block].join("\n") + "\n")
}
