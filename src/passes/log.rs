//! Cuts what `-print-changed`, `-print-after-all`, `-print-pass-numbers` and our plugin write into sections.

use crate::report::Problem;
use std::io::{BufRead, Read};

/// The largest section, in bytes.
const MAX_SECTION: u64 = 1 << 30;

/// Who is to blame for a change that no heading accounts for.
pub const UNLISTED: &str = "an unlisted pass";

/// The sections of a log, as they are written.
pub type Dumps<'a> = Box<dyn Iterator<Item = Result<Dump, Problem>> + 'a>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The module that a pipeline starts from.
    Start,
    /// The IR before a pass.
    Before,
    /// The IR after a pass. There is none if the pass deleted the loop that it ran on.
    After,
    /// A pass ran and changed nothing.
    Unchanged,
    /// The pass of this number starts.
    Running(u64),
    /// Machine code, pass managers, and whatever precedes the first heading.
    Other,
}

pub struct Dump {
    pub kind: Kind,
    /// As the log names it.
    pub pass: String,
    /// What the pass runs on: `[module]`, a function, or a phrase that names functions.
    pub unit: String,
    /// What follows the heading.
    pub text: String,
    /// The plugin printed it, so unless it starts a module it holds only what differs from the module so far.
    pub is_delta: bool,
}

impl Dump {
    /// Does it hold a module, and not single functions?
    pub fn is_whole(&self) -> bool {
        let mut first_lines = self.text.trim_start().lines().take(3);
        first_lines.any(|line| line.starts_with("; ModuleID") || line.starts_with("source_filename"))
    }

    fn headed(kind: Kind, heading: &str) -> Dump {
        let unit = heading.split_once(" on ").map_or("", |(_, unit)| unit);
        Dump { kind, pass: pass_of(heading).into(), unit: unit.into(), text: String::new(), is_delta: false }
    }
}

pub struct Sections<R> {
    pub reader: R,
    /// The heading that ended the last section.
    next: Option<Dump>,
}

pub fn read_log<'a>(reader: impl BufRead + 'a) -> Dumps<'a> {
    Box::new(Sections::new(reader))
}

impl<R: BufRead> Sections<R> {
    pub fn new(reader: R) -> Sections<R> {
        Sections { reader, next: Some(Dump::headed(Kind::Other, "")) }
    }
}

impl<R: BufRead> Iterator for Sections<R> {
    type Item = Result<Dump, Problem>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut dump = self.next.take()?;
        let mut bytes = Vec::new();
        while self.next.is_none() {
            let start = bytes.len();
            match self.reader.by_ref().take(MAX_SECTION - start as u64).read_until(b'\n', &mut bytes) {
                Err(error) => return Some(Err(Problem::new(error))),
                Ok(0) if start as u64 == MAX_SECTION => {
                    return Some(Err(Problem::new("a dump is over the limit of 1 GiB")));
                }
                Ok(0) => break,
                Ok(_) => self.next = heading(&bytes[start..]),
            }
            if self.next.is_some() {
                bytes.truncate(start);
            } else if bytes.ends_with(b"\r\n") {
                bytes.remove(bytes.len() - 2);
            }
        }
        dump.text = String::from_utf8(bytes).unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into());
        if dump.text.starts_with("# Machine code") {
            dump.kind = Kind::Other;
        }
        Some(Ok(dump))
    }
}

fn heading(line: &[u8]) -> Option<Dump> {
    if let Some(rest) = line.strip_prefix(b" Running pass ") {
        let (number, rest) = std::str::from_utf8(rest).ok()?.split_once(' ')?;
        return Some(Dump::headed(Kind::Running(number.parse().ok()?), rest.trim_end()));
    }
    if line.starts_with(b"# *** IR ") {
        return Some(Dump::headed(Kind::Other, ""));
    }
    let line = String::from_utf8_lossy(line.strip_prefix(b"; ").unwrap_or(line).strip_prefix(b"*** IR ")?);
    let line = line.rsplit_once(" ***").map_or(line.trim_end(), |(line, _)| line);
    if let Some(when) = line.strip_prefix("Delta ") {
        let (kind, pass) = when.strip_prefix("After ").map_or((Kind::Start, ""), |pass| (Kind::After, pass));
        let pass = if is_manager(pass) { UNLISTED } else { pass };
        return Some(Dump { is_delta: true, ..Dump::headed(kind, pass) });
    }
    let after = line.strip_prefix("Dump After ").or_else(|| line.strip_prefix("Deleted After "));
    let invalidated = line.strip_prefix("Pass ").and_then(|rest| rest.strip_suffix(" invalidated"));
    let (kind, rest) = match after.or(invalidated) {
        Some(rest) if rest.ends_with(" omitted because no change") => (Kind::Unchanged, rest),
        Some(rest) if rest.ends_with(" filtered out") || is_manager(pass_of(rest)) => (Kind::Other, rest),
        Some(rest) => (Kind::After, rest),
        None if line == "Dump At Start" => (Kind::Start, ""),
        None if line.starts_with("Dump Before ") => (Kind::Before, ""),
        None => (Kind::Other, ""),
    };
    Some(Dump::headed(kind, rest))
}

/// `GVNPass`, of `12-GVNPass on f`.
fn pass_of(heading: &str) -> &str {
    let name = heading.split_once(" on ").map_or(heading, |(name, _)| name);
    name.split_once('-').filter(|(number, _)| number.parse::<u64>().is_ok()).map_or(name, |(_, name)| name)
}

fn is_manager(pass: &str) -> bool {
    ["PassManager", "PassAdaptor", "DevirtSCCRepeatedPass"].iter().any(|part| pass.contains(part))
}
