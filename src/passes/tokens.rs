//! Finds the references in printed IR.

use crate::driver::unescaped;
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
    unescaped(reference[1..].trim_matches('"'))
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

/// The text with each `#1` and `!1` cut to its sigil, since their numbers shift from print to print.
pub fn without_numbers(text: &str) -> String {
    let (mut out, mut done) = (String::with_capacity(text.len()), 0);
    for found in numbered(text) {
        out += &text[done..=found.start];
        done = found.end;
    }
    out + &text[done..]
}

/// Does the line only say where a variable is?
pub fn is_debug_record(line: &str) -> bool {
    let code = line.trim_start().trim_start_matches("tail ");
    code.starts_with("#dbg_") || code.starts_with("call void @llvm.dbg.")
}

/// Debug information has no meaning for a verdict, and can be ten times the size of the code. `None` if there is none.
pub fn without_debug_info(text: &str) -> Option<String> {
    let has = |needle: &str| memchr::memmem::find(text.as_bytes(), needle.as_bytes()).is_some();
    if !has("!DI") && !has("!dbg ") {
        return None;
    }
    let mut out = String::new();
    for line in text.lines().filter(|line| !is_debug_record(line)) {
        match line.split_once(" = ").filter(|_| line.starts_with('!')) {
            Some((id, node)) if node.trim_start_matches("distinct ").starts_with("!DI") => out.extend([id, " = !{}\n"]),
            _ => out.extend([line, "\n"]),
        }
    }
    Some(without_attachments(&out, |kind| matches!(kind, "dbg" | "DIAssignID" | "heapallocsite")))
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
        assert_eq!(without_debug_info(text).unwrap(), "define void @f() {\n  load, !range !4\n}\n!1 = !{}\n");
    }
}
