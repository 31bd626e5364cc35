//! Turns a generated FileCheck pattern back into the IR that it was made from.

use std::collections::BTreeMap;

/// What the variables of patterns stand for.
#[derive(Clone, Default)]
pub struct Variables {
    /// Local names, types and globals that the text spells out, by sigil and by the variable that would be made of them.
    known: BTreeMap<(char, String), String>,
    /// The attribute groups and metadata that the checks define, and the number that each is given.
    pub numbers: BTreeMap<String, u32>,
}

/// Stands for a group or node that the checks mention and do not define.
pub const UNDEFINED: &str = "\u{1}";

/// The variable that `update_test_checks.py` makes of a name.
pub fn variable_of(name: &str) -> String {
    let name = name.trim_matches('"');
    let name = name.strip_prefix('.').map_or(name.into(), |rest| format!("DOT{rest}"));
    let prefix = if name.bytes().all(|b| b.is_ascii_digit()) { "TMP" } else { "" };
    format!("{prefix}{}", name.replace(['.', '-'], "_").to_uppercase())
}

impl Variables {
    pub fn know(&mut self, sigil: char, name: &str) {
        let plain = name.bytes().all(|b| b.is_ascii_alphanumeric() || b"-$._".contains(&b));
        self.known.insert((sigil, variable_of(name)), if plain { name.into() } else { format!("\"{name}\"") });
    }

    pub fn expand(&self, pattern: &str) -> Result<String, String> {
        let (mut out, mut rest) = (String::new(), pattern);
        while let Some((before, variable, after)) = next_variable(rest) {
            out += before;
            let (name, regex) = variable.split_once(':').unwrap_or((variable, ""));
            let known = |sigil| self.known.get(&(sigil, name.into())).map(String::as_str);
            let number = self.numbers.get(name).map_or(UNDEFINED.into(), u32::to_string);
            let local = known('%').unwrap_or(name);
            out += &match out.chars().last() {
                Some('#') => number,
                Some('@') => known('@').ok_or_else(|| format!("[[{name}]] is a global that the source lacks"))?.into(),
                Some('%') => local.into(),
                None if after.starts_with(':') => local.into(),
                None if regex.ends_with(':') => format!("{local}:"),
                _ if regex.starts_with('!') || self.numbers.contains_key(name) || expects_node(&out) => {
                    format!("!{number}")
                }
                _ => format!("%{local}"),
            };
            rest = after;
        }
        out = (out + rest)
            .replace("{{\\[\\[}}", "[[")
            .replace("{{\\[}}", "[")
            .replace("{{\\]\\]}}", "]]")
            .replace("{{$}}", "");
        if out.contains("{{") { Err(format!("`{pattern}` holds a regular expression")) } else { Ok(out) }
    }
}

/// After `metadata` or the kind of an attachment.
fn expects_node(before: &str) -> bool {
    let word = before.strip_suffix(' ').and_then(|before| before.rsplit([' ', '(']).next());
    word.is_some_and(|word| word == "metadata" || (word.starts_with('!') && !word.ends_with(',')))
}

/// The text before `[[...]]`, in it, and after it. The regular expression may hold brackets of its own.
pub fn next_variable(pattern: &str) -> Option<(&str, &str, &str)> {
    let bytes = pattern.as_bytes();
    let starts = |at: &usize| {
        bytes[*at..].starts_with(b"[[") && bytes.get(at + 2).is_some_and(|b| b.is_ascii_alphabetic() || *b == b'_')
    };
    let start = (0..bytes.len()).find(starts)?;
    let mut depth = 0;
    for (at, byte) in bytes.iter().enumerate().skip(start) {
        depth += i32::from(*byte == b'[') - i32::from(*byte == b']');
        if depth == 0 {
            return Some((&pattern[..start], pattern.get(start + 2..at - 1)?, &pattern[at + 1..]));
        }
    }
    None
}

/// Removes each mention of an undefined group or node; a function's own group becomes `instead`.
pub fn without_undefined(line: &str, instead: &str) -> String {
    let mut line = line.replace(&format!("#{UNDEFINED}"), instead);
    if line.contains(&format!("metadata !{UNDEFINED}")) {
        return String::new();
    }
    while let Some((before, after)) = line.split_once(&format!(" !{UNDEFINED}")) {
        let kept = before.rsplit_once(" !").map_or(before, |(kept, _)| kept);
        line = format!("{}{after}", kept.trim_end_matches(','));
    }
    line
}
