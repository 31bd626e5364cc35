//! Finds the references in printed IR.

use std::ops::Range;

/// Each `@name`, `%name`, `$name`, `#1` and `!1` outside strings, as a range that starts at its sigil.
pub fn references(text: &str) -> impl Iterator<Item = Range<usize>> + '_ {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            let start = at + bytes[at..].iter().position(|b| matches!(b, b'@' | b'%' | b'$' | b'#' | b'!' | b'"'))?;
            at = match bytes[start] {
                b'"' => string_end(bytes, start),
                b'#' | b'!' => digits_end(bytes, start + 1),
                _ => name_end(bytes, start + 1),
            };
            if bytes[start] != b'"' && at > start + 1 {
                return Some(start..at);
            }
        }
    })
}

/// Only each `#1` and `!1`, much faster.
pub fn numbered(text: &str) -> impl Iterator<Item = Range<usize>> + '_ {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            let start = at + memchr::memchr3(b'#', b'!', b'"', &bytes[at..])?;
            at = if bytes[start] == b'"' { string_end(bytes, start) } else { digits_end(bytes, start + 1) };
            if bytes[start] != b'"' && at > start + 1 {
                return Some(start..at);
            }
        }
    })
}

/// A string ends with its line at the latest, so that a quote in a comment hides nothing else.
fn string_end(bytes: &[u8], quote: usize) -> usize {
    memchr::memchr2(b'"', b'\n', &bytes[quote + 1..]).map_or(bytes.len(), |at| quote + at + 2)
}

fn digits_end(bytes: &[u8], start: usize) -> usize {
    start + bytes[start..].iter().take_while(|b| b.is_ascii_digit()).count()
}

fn name_end(bytes: &[u8], start: usize) -> usize {
    if bytes.get(start) == Some(&b'"') {
        return string_end(bytes, start);
    }
    start + bytes[start..].iter().take_while(|b| b.is_ascii_alphanumeric() || b"-$._".contains(b)).count()
}

/// The name that a reference such as `@"a\22b"` spells.
pub fn spelled_name(reference: &str) -> String {
    let mut rest = reference[1..].trim_matches('"').as_bytes();
    let mut name = Vec::new();
    while let [first, tail @ ..] = rest {
        let hex = tail.get(..2).and_then(|hex| u8::from_str_radix(std::str::from_utf8(hex).ok()?, 16).ok());
        let (byte, skip) = match (first, hex) {
            (b'\\', Some(byte)) => (byte, 2),
            (b'\\', None) if tail.first() == Some(&b'\\') => (b'\\', 1),
            _ => (*first, 0),
        };
        name.push(byte);
        rest = &tail[skip..];
    }
    String::from_utf8_lossy(&name).into()
}

/// Names each numbered global, since numbers shift when a pass deletes one.
pub fn name_numbered_globals(text: &str) -> String {
    let (mut out, mut done) = (String::with_capacity(text.len()), 0);
    for found in references(text) {
        if text[found.clone()].strip_prefix('@').is_some_and(|name| name.bytes().all(|b| b.is_ascii_digit())) {
            out += &text[done..found.start];
            out += "@__unnamed.";
            done = found.start + 1;
        }
    }
    out + &text[done..]
}

/// Removes the metadata attachments whose kinds `drop` accepts.
pub fn without_attachments(text: &str, mut drop: impl FnMut(&str) -> bool) -> String {
    let (mut out, mut done) = (String::with_capacity(text.len()), 0);
    for found in numbered(text).filter(|found| text[found.start..].starts_with('!')) {
        let before = text[done..found.start].strip_suffix(' ').and_then(|before| before.rsplit_once(' '));
        if let Some((kept, kind)) = before.and_then(|(kept, word)| Some((kept, word.strip_prefix('!')?)))
            && kind.starts_with(|c: char| c.is_ascii_alphabetic())
            && drop(kind)
        {
            out += kept.strip_suffix(',').unwrap_or(kept);
            done = found.end;
        }
    }
    out + &text[done..]
}

/// Debug information has no meaning for a verdict, and can be ten times the size of the code.
pub fn without_debug_info(text: String) -> String {
    let has = |needle: &str| memchr::memmem::find(text.as_bytes(), needle.as_bytes()).is_some();
    if !has("!DI") && !has("!dbg ") {
        return text;
    }
    let mut out = String::new();
    for line in text.lines() {
        let code = line.trim_start().trim_start_matches("tail ");
        let node = line.split_once(" = ").filter(|_| line.starts_with('!'));
        match node {
            Some((id, node)) if node.trim_start_matches("distinct ").starts_with("!DI") => out.extend([id, " = !{}\n"]),
            _ if code.starts_with("#dbg_") || code.starts_with("call void @llvm.dbg.") => {}
            _ => out.extend([line, "\n"]),
        }
    }
    without_attachments(&out, |kind| matches!(kind, "dbg" | "DIAssignID" | "heapallocsite"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_hide_references() {
        let text = r##"%a = call @"x y"(asm "#1 @no", $c) #2, !range !7"##;
        assert_eq!(references(text).map(|at| &text[at]).collect::<Vec<_>>(), ["%a", "@\"x y\"", "$c", "#2", "!7"]);
        assert_eq!(numbered(text).map(|at| &text[at]).collect::<Vec<_>>(), ["#2", "!7"]);
        assert_eq!(name_numbered_globals("@0 = c\"@1\" @1a @12"), "@__unnamed.0 = c\"@1\" @1a @__unnamed.12");
        assert_eq!(spelled_name(r#"@"a\22b\\""#), "a\"b\\");
    }

    #[test]
    fn only_debug_info_is_dropped() {
        let text = "define void @f() !dbg !1 {\n    #dbg_value(i8 0, !2)\n  load, !dbg !3, !range !4\n}\n!1 = distinct !DIFile()\n";
        assert_eq!(without_debug_info(text.into()), "define void @f() {\n  load, !range !4\n}\n!1 = !{}\n");
    }
}
