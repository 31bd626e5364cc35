//! A document's lines, without what mailers, browsers, terminals and `diff` put around them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    None,
    Added,
    Removed,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub number: u32,
    pub mark: Mark,
    /// A mark is replaced by a space.
    pub text: String,
}

/// What GitHub's mails and saved pages have in place of plain text.
const SPELLINGS: [(&str, &str); 8] = [
    ("<!-- -->", ""),
    ("\u{200b}", ""),
    ("\u{feff}", ""),
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&quot;", "\""),
    ("&nbsp;", " "),
    ("&amp;", "&"),
];

pub fn read(document: &str) -> Vec<Line> {
    let is_encoded = pattern!(r"(?im)^Content-Transfer-Encoding: *quoted-printable").is_match(document);
    let mut lines: Vec<String> = document.lines().map(String::from).collect();
    if is_encoded {
        undo_quoted_printable(&mut lines);
    }
    let line = |(number, mark, text)| match mark {
        Mark::None => Line::new(number, text),
        mark => Line { mark, ..Line::new(number, text) },
    };
    super::columns::separate(lines).into_iter().map(line).collect()
}

/// A line that was broken is joined at its start, and the rest left empty.
fn undo_quoted_printable(lines: &mut [String]) {
    for at in (1..lines.len()).rev() {
        if lines[at - 1].ends_with('=') {
            let rest = std::mem::take(&mut lines[at]);
            lines[at - 1].pop();
            lines[at - 1] += &rest;
        }
    }
    let byte = |hex: &regex_lite::Captures| match u8::from_str_radix(&hex[1], 16) {
        Ok(byte) if byte.is_ascii() && !byte.is_ascii_control() => char::from(byte).to_string(),
        _ => " ".into(),
    };
    lines.iter_mut().for_each(|line| *line = pattern!("=([0-9A-F]{2})").replace_all(line, byte).into());
}

impl Line {
    fn new(number: u32, mut text: String) -> Line {
        if text.contains(['<', '&', '\\', '\x1b']) || !text.is_ascii() {
            text = SPELLINGS.iter().fold(text, |text, (spelling, plain)| text.replace(spelling, plain));
            text = text.replace(|c: char| !c.is_ascii() && c.is_whitespace(), " ");
            text = pattern!(r"</?(?:pre|code)\b[^>]*>|\x1b\[[0-9;]*[mK]").replace_all(&text, "").into();
            // Latin-1's no-break space, as the decoder spells it.
            text = if text.contains("c\"") { text } else { text.replace("\\A0", " ") };
        }
        while let Some(quoted) = text.trim_start().strip_prefix('>') {
            text = quoted.strip_prefix(' ').unwrap_or(quoted).into();
        }
        let start = text.len() - text.trim_start().len();
        let mark = match text.as_bytes()[start..] {
            [b'+', b'+', ..] | [b'-', b'-' | b'>', ..] => Mark::None,
            [b'+', ..] => Mark::Added,
            [b'-', ..] => Mark::Removed,
            _ => Mark::None,
        };
        if mark != Mark::None {
            text.replace_range(start..=start, " ");
        }
        Line { number, mark, text }
    }

    pub fn starts_hunk(&self) -> bool {
        self.text.trim_start().starts_with("@@ ")
    }

    pub fn is_fence(&self) -> bool {
        ["```", "~~~"].iter().any(|fence| self.text.trim_start().starts_with(fence))
    }
}

/// A line of IR without its comment and its indentation.
pub fn code(line: &str) -> &str {
    let mut quoted = false;
    let end = line.find(|c| {
        quoted ^= c == '"';
        c == ';' && !quoted
    });
    line[..end.unwrap_or(line.len())].trim()
}

/// Does it read as an instruction, and not as C++ or prose?
pub fn is_instruction(line: &str) -> bool {
    pattern!(concat!(
        r#"^(?:%[-\w$.#"]+ = [a-z_]+ |(?:ret|store|br|switch|(?:tail )?call) "#,
        r"(?:volatile |atomic )*(?:i\d+\b|void\b|ptr\b|label\b|half\b|float\b|double\b|<\d)|unreachable$)"
    ))
    .is_match(code(line))
}
