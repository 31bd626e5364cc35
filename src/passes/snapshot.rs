//! A module as LLVM printed it, indexed so that one function and all that it needs can be cut out.

use super::tokens::{is_debug_record, references, without_debug_info};
use crate::driver::{DebugInfo, unescaped};
use crate::report::Location;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;
use std::ops::Range;

#[derive(Default)]
pub struct Snapshot {
    text: String,
    /// The text as it was printed, if it had debug information.
    with_debug_info: Option<String>,
    debug_info: OnceCell<DebugInfo>,
    /// The node that names the front end.
    ident: Option<Box<str>>,
    /// The data layout, the triple and the module flags, which every slice has.
    common: Vec<Range<usize>>,
    /// The text that defines each reference, such as `@f`, `%T`, `#0` or `!3`.
    entities: FxHashMap<Box<str>, Range<usize>>,
    /// The functions with bodies, in order.
    pub definitions: Vec<Box<str>>,
}

impl Snapshot {
    /// Lines that are not IR, such as a compiler's warnings, are passed over.
    pub fn index(text: String) -> Result<Snapshot, String> {
        let (text, with_debug_info) = match without_debug_info(&text) {
            Some(stripped) => (stripped, Some(text)),
            None => (text, None),
        };
        let (mut snapshot, mut at) = (Snapshot::default(), 0);
        let body_end = memchr::memmem::Finder::new("\n}\n");
        while at < text.len() {
            let rest = &text[at..];
            let mut len = memchr::memchr(b'\n', rest.as_bytes()).map_or(rest.len(), |end| end + 1);
            let line = &rest[..len];
            if line.starts_with("target ") || line.starts_with("!llvm.module.flags = ") {
                snapshot.common.push(at..at + len);
            } else if line.starts_with("!llvm.ident = ") {
                snapshot.ident = references(line).next().map(|found| line[found].into());
            } else if let Some(name) = defined_by(line) {
                if line.starts_with("define ") {
                    len = body_end.find(rest.as_bytes()).ok_or_else(|| format!("the log ends inside {name}"))? + 3;
                    snapshot.definitions.push(name.into());
                }
                snapshot.entities.insert(name.into(), at..at + len);
            }
            at += len;
        }
        Ok(Snapshot { text, with_debug_info, ..snapshot })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// As in `clang version 22.1.8`.
    pub fn producer(&self) -> Option<String> {
        self.entity(self.ident.as_ref()?)?.split('"').nth(1).map(unescaped)
    }

    /// The source line of a line of `function`, counted from its `define` in [`Snapshot::text`].
    pub fn source_line(&self, function: &str, offset: usize) -> Option<Location> {
        let printed = self.with_debug_info.as_ref()?;
        let from_header =
            printed.lines().skip_while(|it| !it.starts_with("define ") || defined_by(it) != Some(function));
        let line = from_header.filter(|line| !is_debug_record(line)).nth(offset)?;
        self.debug_info.get_or_init(|| DebugInfo::read(printed)).locate(line)
    }

    pub fn entity(&self, name: &str) -> Option<&str> {
        self.entities.get(name).map(|range| &self.text[range.clone()])
    }

    pub fn definition(&self, name: &str) -> Option<&str> {
        self.entity(name).filter(|text| text.starts_with("define "))
    }

    /// Every line or function that defines something, in order, with its name.
    pub fn all(&self) -> Vec<(&str, &str)> {
        let common = self.common.iter().map(|range| ("", range));
        let mut all: Vec<_> = self.entities.iter().map(|(name, range)| (&**name, range)).chain(common).collect();
        all.sort_by_key(|(_, range)| range.start);
        all.into_iter().map(|(name, range)| (name, &self.text[range.clone()])).collect()
    }

    /// A module of `function` and all that it reaches, the bodies of callees included.
    pub fn slice(&self, function: &str) -> String {
        let mut kept = self.common.clone();
        let mut seen = FxHashSet::default();
        let mut keep = |name: &str, kept: &mut Vec<Range<usize>>| {
            kept.extend(self.entities.get(name).filter(|range| seen.insert(range.start)).cloned());
        };
        keep(function, &mut kept);
        let mut done = 0;
        while let Some(range) = kept.get(done) {
            done += 1;
            let text = &self.text[range.clone()];
            references(text).for_each(|found| keep(&text[found], &mut kept));
            // A bare `comdat` is named after its symbol.
            if let Some(name) = defined_by(text).and_then(|name| name.strip_prefix('@')) {
                keep(&format!("${name}"), &mut kept);
            }
        }
        kept.sort_by_key(|range| range.start);
        let is_variable = |text: &str| {
            text.starts_with('@')
                && [" internal ", " private "].iter().any(|it| text.contains(it))
                && text.contains(" global ")
        };
        // What is left out may take the address of an internal variable, or store to it.
        let is_excerpt = kept.iter().any(|range| is_variable(&self.text[range.clone()]));
        let mark = if is_excerpt { format!("!{} = !{{}}\n", llrefine_ir::Module::EXCERPT) } else { String::new() };
        kept.into_iter().map(|range| &self.text[range]).chain([&*mark]).collect()
    }
}

/// The reference that a top-level line defines.
pub fn defined_by(line: &str) -> Option<&str> {
    let mut names = references(line).map(|found| (found.start, &line[found.clone()], &line[found.end..]));
    if line.starts_with("define ") || line.starts_with("declare ") {
        return names.map(|(_, name, _)| name).find(|name| name.starts_with('@'));
    }
    let start = if line.starts_with("attributes ") { "attributes ".len() } else { 0 };
    names.next().filter(|(at, _, rest)| *at == start && rest.starts_with(" = ")).map(|(_, name, _)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slice_has_all_that_is_reached_and_no_more() {
        let kept = [
            "target datalayout = \"e\"\n",
            "%T = type { i8 }\n",
            "$g = comdat any\n",
            "@table = constant ptr @g\n",
            "define void @f() #0 {\n  load %T, ptr @table, !a !1\n}\n",
            "define void @g() comdat {\n  ret void\n}\n",
            "attributes #0 = { nounwind }\n",
            "!1 = !{!1, !2}\n",
            "!2 = !{}\n",
        ];
        let dropped = "warning: @f = noise\n@other = global i8 0\ndefine void @caller() #1 {\n  call @f\n}\n!3 = !{}\n";
        assert_eq!(Snapshot::index(kept.concat() + dropped).unwrap().slice("@f"), kept.concat());
    }
}
