//! Places in the user's files, and the errors and warnings that point at them.

use super::printable;
use llrefine_ir::span::Span;
use serde::{Deserialize, Serialize};
use std::fmt;

/// How much of a long line is kept on each side of the start of a span, in bytes.
const CONTEXT: usize = 160;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Location {
    pub file: String,
    /// From 1; 0 stands for the whole file.
    pub line: u32,
    /// In bytes, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<Excerpt>,
}

/// A line, cut around the part that matters.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Excerpt {
    pub before: String,
    pub marked: String,
    pub after: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Problem {
    pub location: Option<Box<Location>>,
    pub message: String,
}

impl Location {
    pub fn line(file: &str, line: u32) -> Location {
        Location { file: file.into(), line, column: None, excerpt: None }
    }

    /// `line` is the text of the span's line.
    pub fn span(file: &str, span: Span, line: &str) -> Location {
        let boundary = |at: usize| (0..=at.min(line.len())).rfind(|at| line.is_char_boundary(*at)).unwrap_or(0);
        let start = boundary(span.column.saturating_sub(1) as usize);
        let (first, last) = (boundary(start.saturating_sub(CONTEXT)), boundary(start + CONTEXT));
        let end = boundary(start + span.len as usize).min(last);
        let part = |from: usize, to: usize| line[from..to].to_string();
        let excerpt = Excerpt { before: part(first, start), marked: part(start, end), after: part(end, last) };
        let column = (span.line > 0).then_some(start as u32 + 1);
        Location { file: file.into(), line: span.line, column, excerpt: (span.line > 0).then_some(excerpt) }
    }

    /// The line, and under it carets and `label`. Empty without an excerpt.
    pub fn underlined(&self, label: &str) -> String {
        let Some(excerpt) = &self.excerpt else { return String::new() };
        let [before, marked, after] =
            [&excerpt.before, &excerpt.marked, &excerpt.after].map(|part| printable(&part.replace('\t', "  ")));
        let number = format!("{:>4}", self.line);
        let (gutter, indent) = (" ".repeat(number.len()), " ".repeat(before.chars().count()));
        let carets = format!("{} {}", "^".repeat(marked.chars().count().max(1)), printable(label));
        format!("{number} │ {before}{marked}{}\n{gutter} │ {indent}{}\n", after.trim_end(), carets.trim_end())
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&printable(&self.file))?;
        [self.line].into_iter().chain(self.column).filter(|number| *number > 0).try_for_each(|at| write!(f, ":{at}"))
    }
}

impl Problem {
    pub fn new(message: impl ToString) -> Problem {
        Problem { location: None, message: message.to_string() }
    }

    pub fn at(location: Location, message: impl ToString) -> Problem {
        Problem { location: Some(Box::new(location)), message: message.to_string() }
    }

    pub fn in_file(file: impl AsRef<std::path::Path>, message: impl ToString) -> Problem {
        Problem::at(Location::line(&file.as_ref().to_string_lossy(), 0), message)
    }

    /// The reader of the output has gone, as `head` does. The run ends, and there is nothing to say.
    pub fn closed_pipe() -> Problem {
        Problem::new("")
    }

    /// For a terminal, with a final newline. `level` is `error` or `warning`.
    pub fn render(&self, level: &str) -> String {
        let excerpt = self.location.as_ref().map(|location| location.underlined("")).unwrap_or_default();
        format!("{level}: {self}\n{excerpt}")
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        f.write_str(&self.message.lines().map(printable).collect::<Vec<_>>().join("\n  | "))
    }
}
