//! A module as LLVM printed it, indexed so that one function and all that it needs can be cut out.

use super::tokens::{is_debug_record, references, without_debug_info};
use crate::driver::{DebugInfo, unescaped};
use crate::report::Location;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;
use std::ops::Range;

/// What every slice has.
const COMMON: [&str; 3] = ["target datalayout", "target triple", "!llvm.module.flags"];
/// The nodes that name the front end.
const IDENT: &str = "!llvm.ident";

#[derive(Clone, Default)]
pub struct Snapshot {
    /// Once a delta is applied, this also holds definitions that have been replaced.
    text: String,
    /// The bytes of those.
    stale: usize,
    /// The text as it was printed, if it had debug information.
    with_debug_info: Option<String>,
    debug_info: OnceCell<DebugInfo>,
    /// What defines each reference, such as `@f`, `%T`, `#0` or `!3`.
    entities: FxHashMap<Box<str>, Entity>,
    /// The rank of the last entity.
    ranks: usize,
    /// In a delta, the symbols that were deleted.
    pub gone: Vec<Box<str>>,
}

#[derive(Clone)]
struct Entity {
    range: Range<usize>,
    /// Its place in the module: its section, and when it was first seen.
    order: (usize, usize),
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
            let starts = |name: &&str| line.strip_prefix(name).is_some_and(|rest| rest.starts_with(" = "));
            if let Some(name) = defined_by(line).or_else(|| COMMON.into_iter().chain([IDENT]).find(starts)) {
                if line.starts_with("define ") {
                    len = body_end.find(rest.as_bytes()).ok_or_else(|| format!("the log ends inside {name}"))? + 3;
                }
                snapshot.ranks += 1;
                let order = (section(line), snapshot.ranks);
                snapshot.entities.insert(name.into(), Entity { range: at..at + len, order });
            } else if let Some(name) = line.strip_prefix("; gone ") {
                snapshot.gone.push(name.trim_end().into());
            }
            at += len;
        }
        Ok(Snapshot { text, with_debug_info, ..snapshot })
    }

    /// Brings the module up to date, at a cost that on average depends only on the size of `delta`.
    pub fn apply(&mut self, delta: &Snapshot) {
        for name in &delta.gone {
            self.stale += self.entities.remove(name).map_or(0, |old| old.range.len());
        }
        for (name, text) in delta.all() {
            let old = self.entities.get(name);
            self.stale += old.map_or(0, |old| old.range.len());
            self.ranks += 1;
            let order = (section(text), old.map_or(self.ranks, |old| old.order.1));
            self.entities.insert(name.into(), Entity { range: self.text.len()..self.text.len() + text.len(), order });
            self.text += text;
        }
        if self.stale > self.text.len() / 2 {
            let old = std::mem::take(&mut self.text);
            for entity in self.entities.values_mut() {
                let start = self.text.len();
                self.text += &old[entity.range.clone()];
                entity.range = start..self.text.len();
            }
            self.stale = 0;
        }
    }

    /// The module as it was printed. It means nothing once a delta is applied.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn has_debug_info(&self) -> bool {
        self.with_debug_info.is_some()
    }

    /// As in `clang version 22.1.8`.
    pub fn producer(&self) -> Option<String> {
        let list = self.entity(IDENT)?;
        self.entity(&list[references(list).next()?])?.split('"').nth(1).map(unescaped)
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
        self.entities.get(name).map(|entity| &self.text[entity.range.clone()])
    }

    pub fn definition(&self, name: &str) -> Option<&str> {
        self.entity(name).filter(|text| text.starts_with("define "))
    }

    /// Every line or function that defines something, in order, with its name.
    pub fn all(&self) -> Vec<(&str, &str)> {
        let mut all: Vec<_> = self.entities.iter().collect();
        all.sort_by_key(|(_, entity)| entity.order);
        all.into_iter().map(|(name, entity)| (&**name, &self.text[entity.range.clone()])).collect()
    }

    /// The functions with bodies, in order.
    pub fn definitions(&self) -> Vec<&str> {
        self.definitions_among(self.entities.keys().map(|name| &**name))
    }

    pub fn definitions_among<'a>(&self, names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
        let mut names: Vec<_> = names.filter(|name| name.starts_with('@') && self.definition(name).is_some()).collect();
        names.sort_by_key(|name| self.entities[*name].order);
        names
    }

    /// A module of `function` and all that it reaches, the bodies of callees included.
    pub fn slice(&self, function: &str) -> String {
        let (mut kept, mut seen) = (Vec::new(), FxHashSet::default());
        let mut keep = |name: &str, kept: &mut Vec<Entity>| {
            kept.extend(self.entities.get(name).filter(|entity| seen.insert(entity.range.start)).cloned());
        };
        COMMON.into_iter().chain([function]).for_each(|name| keep(name, &mut kept));
        let mut done = 0;
        while let Some(Entity { range, .. }) = kept.get(done) {
            done += 1;
            let text = &self.text[range.clone()];
            references(text).for_each(|found| keep(&text[found], &mut kept));
            // A bare `comdat` is named after its symbol.
            if let Some(name) = defined_by(text).and_then(|name| name.strip_prefix('@')) {
                keep(&format!("${name}"), &mut kept);
            }
        }
        kept.sort_by_key(|entity| entity.order);
        let is_variable = |text: &str| {
            text.starts_with('@')
                && [" internal ", " private "].iter().any(|it| text.contains(it))
                && text.contains(" global ")
        };
        // What is left out may take the address of an internal variable, or store to it.
        let is_excerpt = kept.iter().any(|entity| is_variable(&self.text[entity.range.clone()]));
        let mark = if is_excerpt { format!("!{} = !{{}}\n", llrefine_ir::Module::EXCERPT) } else { String::new() };
        kept.into_iter().map(|entity| &self.text[entity.range]).chain([&*mark]).collect()
    }
}

/// LLVM prints a module's definitions in this order: targets, types, comdats, variables, functions, attribute groups, and
/// metadata.
fn section(definition: &str) -> usize {
    ['t', '%', '$', '@', 'd', 'a', '!'].iter().take_while(|first| !definition.starts_with(**first)).count()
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
