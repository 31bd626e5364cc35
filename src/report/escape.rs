//! Keeps the user's text from being read as anything but text.

/// Spells out control characters, which could start a line or drive a terminal.
pub fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') {
            out += &format!("\\{:02X}", c as u32);
        } else {
            out.push(c);
        }
    }
    out
}

/// A global's name as IR spells it.
pub fn global_name(name: &str) -> String {
    if name.bytes().all(|b| b.is_ascii_alphanumeric() || b"-$._".contains(&b)) {
        format!("@{name}")
    } else {
        format!("@\"{}\"", printable(name).replace('"', "\\22"))
    }
}

/// One word of a POSIX shell command.
pub fn shell_word(word: &str) -> String {
    if !word.is_empty() && word.bytes().all(|b| b.is_ascii_alphanumeric() || b"-_./=@:,+".contains(&b)) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
