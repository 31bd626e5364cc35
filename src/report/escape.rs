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

/// For Markdown's running text and tables: every character that could be markup, a link or a mention is an entity.
pub fn markdown(text: &str) -> String {
    let escape = |c: char| match c {
        '@' => "&#64;&#8203;".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '|' | '~' | '#' | '$' | '!' | ':' => {
            format!("&#{};", c as u32)
        }
        _ => c.to_string(),
    };
    printable(text).chars().map(escape).collect()
}

/// A Markdown code block whose fence is longer than any in `text`.
pub fn fenced(text: &str) -> String {
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("{fence}text\n{}\n{fence}\n", text.trim_end())
}
