//! Follows `!dbg` from a line of IR, as LLVM prints it, to the line of C or Rust that it came from.

use super::from_here;
use crate::report::Location;
use rustc_hash::FxHashMap;
use std::path::Path;

/// How many calls deep an inlined instruction is followed.
const MAX_INLINING: usize = 1000;

/// The debug information of a module: the fields of each node, by its number.
#[derive(Clone, Default)]
pub struct DebugInfo(FxHashMap<u32, Box<str>>);

impl DebugInfo {
    pub fn read(module: &str) -> DebugInfo {
        let node = |line: &str| {
            let (number, node) = line.strip_prefix('!')?.split_once(" = ")?;
            let (kind, fields) = node.trim_start_matches("distinct ").split_once('(')?;
            let is_place = ["!DILocation", "!DISubprogram", "!DILexicalBlock", "!DILexicalBlockFile", "!DIFile"];
            is_place.contains(&kind).then_some((number.parse().ok()?, fields.into()))
        };
        DebugInfo(module.lines().filter_map(node).collect())
    }

    /// Where an instruction or a `define` came from. Of an inlined instruction's calls, this is the innermost that lies
    /// under the current folder, since a line of the standard library tells the user little; or else the outermost.
    pub fn locate(&self, line: &str) -> Option<Location> {
        let innermost = self.node(line.rsplit_once("!dbg ")?.1);
        let calls = std::iter::successors(innermost, |node| self.node(field(node, "inlinedAt")?));
        let places: Vec<_> = calls.take(MAX_INLINING).filter_map(|node| self.place(node)).collect();
        places.iter().find(|place| Path::new(&place.file).is_relative()).or(places.last()).cloned()
    }

    fn place(&self, node: &str) -> Option<Location> {
        let line = leading_number(field(node, "line")?).filter(|line| *line > 0)?;
        let file = field(node, "file").or_else(|| field(self.node(field(node, "scope")?)?, "file"));
        let file = self.node(file?)?;
        let [folder, name] = ["directory", "filename"].map(|name| field(file, name).map(quoted));
        Some(Location::line(&from_here(&Path::new(&folder.unwrap_or_default()).join(name?)), line))
    }

    /// The node that `text` starts by naming.
    fn node(&self, text: &str) -> Option<&str> {
        self.0.get(&leading_number(text.strip_prefix('!')?)?).map(|node| &**node)
    }
}

/// All of `fields` from the value of `name` on. Strings are passed over, as a function's name may hold anything.
fn field<'a>(fields: &'a str, name: &str) -> Option<&'a str> {
    fields.match_indices(name).find_map(|(at, _)| {
        let before = &fields[..at];
        let starts_field = before.is_empty() || before.ends_with(' ');
        let in_string = before.matches('"').count() % 2 == 1;
        fields[at + name.len()..].strip_prefix(": ").filter(|_| starts_field && !in_string)
    })
}

fn leading_number(text: &str) -> Option<u32> {
    text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// The string that `text` starts with.
fn quoted(text: &str) -> String {
    super::unescaped(text.split('"').nth(1).unwrap_or_default())
}

#[test]
fn an_inlined_instruction_is_placed_in_the_users_file() {
    let info = DebugInfo::read(
        r#"!1 = !DIFile(filename: "/usr/include/a.h", directory: "")
!2 = !DIFile(filename: "src/\C3\A9.c", directory: ".")
!3 = distinct !DISubprogram(name: "a line: 9", scope: !1, file: !1, line: 10, scopeLine: 11)
!4 = distinct !DILexicalBlock(scope: !9, file: !2, line: 20)
!5 = !DILocation(line: 12, column: 1, scope: !3, inlinedAt: !6)
!6 = distinct !DILocation(line: 21, scope: !4)
!7 = !DILocation(line: 0, scope: !4, inlinedAt: !7)"#,
    );
    let place = |line| info.locate(line).map(|place| place.to_string());
    assert_eq!(place("ret void, !dbg !5, !prof !1").as_deref(), Some("src/é.c:21"));
    assert_eq!(place("define void @f() !dbg !3 {").as_deref(), Some("/usr/include/a.h:10"));
    assert_eq!((place("ret void, !dbg !7"), place("ret void")), (None, None));
}
