//! A module as LLVM printed it, indexed so that one function and all that it needs can be cut out.

use super::definition::{Definition, Slice};
use super::tokens::{is_debug_record, references, without_debug_info};
use crate::driver::{DebugInfo, Digest, unescaped};
use crate::report::Location;
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use std::hash::Hash;
use std::rc::Rc;

/// What every slice has.
const COMMON: [&str; 3] = ["target datalayout", "target triple", "!llvm.module.flags"];
/// The nodes that name the front end.
const IDENT: &str = "!llvm.ident";

#[derive(Clone, Default)]
pub struct Snapshot {
    text: Rc<String>,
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
    definition: Rc<Definition>,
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
        let (text, mut snapshot, mut at) = (Rc::new(text), Snapshot::default(), 0);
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
                let definition = Rc::new(Definition::new(text.clone(), at..at + len));
                snapshot.entities.insert(name.into(), Entity { definition, order });
            } else if let Some(name) = line.strip_prefix("; gone ") {
                snapshot.gone.push(name.trim_end().into());
            }
            at += len;
        }
        Ok(Snapshot { text, with_debug_info, ..snapshot })
    }

    /// Brings the module up to date, at a cost that depends only on the number of definitions in `delta`.
    pub fn apply(&mut self, delta: &Snapshot) {
        delta.gone.iter().for_each(|name| _ = self.entities.remove(name));
        for (name, new) in delta.in_order() {
            self.ranks += 1;
            let order = (new.order.0, self.entities.get(name).map_or(self.ranks, |old| old.order.1));
            self.entities.insert(name.into(), Entity { definition: new.definition.clone(), order });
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
        self.entities.get(name).map(|entity| entity.definition.text())
    }

    pub fn definition(&self, name: &str) -> Option<&str> {
        self.entity(name).filter(|text| text.starts_with("define "))
    }

    /// Every line or function that defines something, in order, with its name.
    pub fn all(&self) -> Vec<(&str, &str)> {
        self.in_order().into_iter().map(|(name, entity)| (name, entity.definition.text())).collect()
    }

    fn in_order(&self) -> Vec<(&str, &Entity)> {
        let mut all: Vec<_> = self.entities.iter().map(|(name, entity)| (&**name, entity)).collect();
        all.sort_by_key(|(_, entity)| entity.order);
        all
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
    pub fn slice(&self, function: &str) -> Slice {
        self.reached_from(COMMON.into_iter().chain([function]), true)
    }

    pub fn whole(&self) -> Slice {
        self.reached_from(self.in_order().into_iter().map(|(name, _)| name), false)
    }

    fn reached_from<'a>(&self, roots: impl Iterator<Item = &'a str>, is_part: bool) -> Slice {
        let (mut kept, mut positions) = (Vec::new(), FxHashMap::default());
        // Gives the place of a definition among those that are kept.
        let mut keep = |name: &str, kept: &mut Vec<_>| {
            let entity = self.entities.get(name)?;
            let position = *positions.entry(entity.definition.serial()).or_insert(kept.len());
            kept.extend((position == kept.len()).then_some(entity));
            Some(position)
        };
        roots.for_each(|name| _ = keep(name, &mut kept));
        let (mut meaning, mut done, mut is_excerpt) = (Digest::default(), 0, false);
        while let Some(Entity { definition, .. }) = kept.get(done).copied() {
            done += 1;
            let summary = definition.summary(|name| self.entities.contains_key(name));
            summary.digest.hash(&mut meaning);
            summary.references.iter().for_each(|name| keep(name, &mut kept).hash(&mut meaning));
            // What is left out may take the address of an internal variable, or store to it.
            is_excerpt |= is_part && summary.is_internal_variable;
        }
        kept.sort_by_key(|entity| entity.order);
        Slice::new(kept.into_iter().map(|entity| entity.definition.clone()).collect(), is_excerpt, meaning.key())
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
        assert_eq!(Snapshot::index(kept.concat() + dropped).unwrap().slice("@f").text(), kept.concat());
    }

    #[test]
    fn the_meaning_of_a_slice_ignores_numbers_and_nothing_else() {
        let meaning = |body: &str, rest: &str| {
            Snapshot::index(format!("define void @f() {{\n{body}\n}}\n{rest}\n")).unwrap().slice("@f").meaning
        };
        let (one, two) = ("!1 = !{i8 1}\n!2 = !{i8 2}", "!1 = distinct !{}\n!2 = distinct !{}");
        assert_eq!(meaning("a !1 !2", one), meaning("a !7 !5", "!5 = !{i8 2}\n!7 = !{i8 1}"));
        assert_ne!(meaning("a !1 !2", one), meaning("a !2 !1", one));
        assert_ne!(meaning("a !1 !2 !1", two), meaning("a !1 !2 !2", two));
        assert_ne!(
            meaning("a @g !1", &format!("@g = global !1\n{two}")),
            meaning("a @g !1", &format!("@g = global !2\n{two}"))
        );
        assert_ne!(meaning("a #0", "attributes #0 = { }"), meaning("a #0", ""));
        assert_ne!(meaning("a %T", "%T = type { i8 }"), meaning("a %T", "%T = type { i9 }"));
    }
}
