//! Picks the top-level items of IR out of a document.

use super::line::{Line, Mark, code, is_instruction};
use super::{Note, alive};
use llrefine_ir::Name;

/// What the words before a listing say of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Unsaid,
    Before,
    After,
    /// It follows `=>`.
    Arrow,
    /// One of a series of dumps.
    Next,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Function,
    /// Anything else that a module holds.
    Other,
    Comment,
    /// Instructions outside any function.
    Loose,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub kind: Kind,
    /// With its sigil, or `target datalayout` or `target triple`.
    pub name: String,
    /// A line that is not in the document has the number 0.
    pub lines: Vec<(u32, String)>,
    /// Items with nothing but blank lines between them are of one listing.
    pub listing: usize,
    pub role: Role,
    pub notes: Vec<Note>,
}

/// The document as it is before its diffs, or after them.
#[derive(Clone, Default)]
pub struct View {
    pub items: Vec<Item>,
}

impl View {
    /// Leaves out the lines with the mark `unseen`.
    pub fn of(lines: &[Line], unseen: Mark) -> View {
        let lines: Vec<_> =
            lines.iter().filter(|line| line.mark != unseen && !alive::repeats_a_function(&line.text)).collect();
        let (mut items, mut rest) = (Vec::<Item>::new(), &lines[..]);
        let (mut listing, mut role, mut defined) = (0, Role::Unsaid, std::collections::BTreeSet::new());
        while let Some(first) = rest.first() {
            let is_label = first.text.trim_start().starts_with(';') && first.text.split_whitespace().count() <= 3;
            let item = Item::read(rest).filter(|item| {
                item.kind != Kind::Comment
                    || !(Role::of(&first.text) == Role::Next || (is_label && Role::of(&first.text) != Role::Unsaid))
            });
            let Some(mut item) = item else {
                if !first.text.trim().is_empty() && !first.starts_hunk() {
                    let follows_ir = items.last().is_some_and(|last| last.listing == listing);
                    let said = if first.is_fence() { Role::Unsaid } else { Role::of(&first.text) };
                    role = if follows_ir || said != Role::Unsaid { said } else { role };
                    listing += usize::from(follows_ir);
                    defined.clear();
                }
                rest = &rest[1..];
                continue;
            };
            rest = &rest[item.lines.len()..];
            // A second module starts where a name is defined again.
            if !item.name.is_empty() && !defined.insert(item.name.clone()) {
                (listing, role, defined) = (listing + 1, Role::Unsaid, [item.name.clone()].into());
            }
            (item.listing, item.role) = (listing, role);
            match items.last_mut().filter(|last| [last.kind, item.kind] == [Kind::Loose; 2] && last.listing == listing)
            {
                Some(last) => last.lines.append(&mut item.lines),
                None => items.push(item),
            }
        }
        alive::translate(&mut items);
        View { items }
    }

    pub fn functions(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.is_function())
    }

    /// Those that define a function.
    pub fn listings(&self) -> impl Iterator<Item = Vec<&Item>> {
        let all =
            self.items.chunk_by(|a, b| a.listing == b.listing).filter(|items| items.iter().any(Item::is_function));
        all.map(|items| items.iter().filter(|item| item.kind != Kind::Loose).collect())
    }
}

impl Role {
    /// The last telling word decides, as in "the input becomes".
    fn of(prose: &str) -> Role {
        let role = |word: &str| match word {
            "before" | "original" | "input" | "source" | "src" | "cat" => Some(Role::Before),
            "after" | "optimized" | "optimised" | "output" | "target" | "tgt" | "becomes" | "into" | "produces"
            | "gives" | "result" | "expected" | "actual" | "opt" => Some(Role::After),
            _ => None,
        };
        match prose.trim().trim_start_matches([';', ' ']) {
            "=>" | "==>" | "->" | "-->" | "→" | "⇒" => Role::Arrow,
            dump if dump.starts_with("*** IR Dump") => Role::Next,
            _ => prose
                .to_lowercase()
                .rsplit(|c: char| !c.is_alphanumeric() && c != '.' && c != '-')
                .find_map(role)
                .unwrap_or_default(),
        }
    }
}

const NAME: &str = r#"(?:[-\w$.#]+|"[^"]*")"#;

impl Item {
    /// The item that starts at the first of `lines`.
    fn read(lines: &[&Line]) -> Option<Item> {
        let text = lines[0].text.trim();
        let head = pattern!(&format!(r"^(?:(define)|declare) [^@]*(@{NAME}) ?\("));
        let other = pattern!(&format!(
            r#"^(?:(@{NAME}) = .*\b(?:global|constant|alias|ifunc) |(%{NAME}) = type |(!\d+) = |(\${NAME}) = comdat |attributes (#\d+) = |(target (?:datalayout|triple)) = ")"#
        ));
        let starts_like_ir = text.starts_with(['d', '@', '%', '!', '$', 'a', 't']);
        let (kind, name, length) = match starts_like_ir
            .then(|| head.captures(text).or_else(|| other.captures(text)))
            .flatten()
        {
            Some(found) if found.get(1).is_some_and(|word| word.as_str() == "define") => {
                return Item::function(lines, &found[2]);
            }
            Some(found) => (Kind::Other, found.iter().flatten().last()?.as_str(), balanced_length(lines, false).ok()?),
            None if text.starts_with(';') || text.starts_with("source_filename") => (Kind::Comment, "", 1),
            None if is_instruction(text) => (Kind::Loose, "", 1),
            None => return None,
        };
        Some(Item::new(kind, name, lines[..length].iter().map(|line| (line.number, line.text.clone())).collect()))
    }

    fn function(lines: &[&Line], name: &str) -> Option<Item> {
        let length = balanced_length(lines, true);
        let own = &lines[..length.unwrap_or_else(|cut| cut)];
        let mut item =
            Item::new(Kind::Function, name, own.iter().map(|line| (line.number, line.text.clone())).collect());
        if length.is_err() {
            // In a diff, a function that breaks off goes on in the file.
            let (number, last) = item.lines.iter_mut().rfind(|(_, text)| !code(text).is_empty())?;
            if !code(last).starts_with("ret ") || own.iter().any(|line| line.mark != Mark::None) {
                return None;
            }
            *last = format!("  {} }}", code(last));
            item.notes.push(Note::guess(
                *number,
                format!("{name} has no closing brace, and is taken to end at its last `ret`"),
            ));
        }
        Some(item)
    }

    pub fn new(kind: Kind, name: &str, lines: Vec<(u32, String)>) -> Item {
        Item { kind, name: name.into(), lines, listing: 0, role: Role::Unsaid, notes: Vec::new() }
    }

    pub fn is_function(&self) -> bool {
        self.kind == Kind::Function
    }

    pub fn line(&self) -> u32 {
        self.lines[0].0
    }

    pub fn code_lines(&self) -> impl Iterator<Item = (u32, &str)> {
        self.lines.iter().map(|(number, text)| (*number, code(text))).filter(|(_, code)| !code.is_empty())
    }

    /// Equal for items that differ only in comments and spacing.
    pub fn code(&self) -> String {
        self.code_lines().flat_map(|(_, code)| code.split_whitespace()).collect::<Vec<_>>().join(" ")
    }

    /// As the parser names it.
    pub fn symbol(&self) -> Name {
        let declared = llrefine_ir::parse::parse(&format!("declare void {}()", self.name)).ok();
        declared.and_then(|parsed| Some(parsed.module.functions.first()?.name.clone())).unwrap_or_default()
    }

    /// Everything in it that may name an item, its own name included, with the line.
    pub fn references(&self) -> impl Iterator<Item = (u32, &str)> {
        let token = pattern!(&format!(r#"[@%$]{NAME}|[!#]\d+|"[^"]*""#));
        let tokens =
            self.code_lines().flat_map(|(line, code)| token.find_iter(code).map(move |found| (line, found.as_str())));
        tokens.filter(|(_, token)| !token.starts_with('"'))
    }
}

/// How many lines it takes to close all brackets, and with `body` a function's body. If the IR breaks off before, the
/// error is the number of lines up to there.
fn balanced_length(lines: &[&Line], body: bool) -> Result<usize, usize> {
    let (mut depth, mut named, mut opened) = (0, false, !body);
    for (at, line) in lines.iter().enumerate() {
        let text = code(&line.text);
        let starts_anew = ["define ", "declare ", "diff --git", "=>", "$ "].iter().any(|start| text.starts_with(start));
        if at > 0 && (starts_anew || line.is_fence() || line.starts_hunk() || (!body && at > 1000)) {
            return Err(at);
        }
        let mut quoted = false;
        for c in text.chars() {
            quoted ^= c == '"';
            match c {
                _ if quoted => {}
                '@' => named = true,
                '{' | '(' | '[' => (opened, depth) = (opened || (named && c == '{' && depth == 0), depth + 1),
                '}' | ')' | ']' => depth -= 1,
                _ => {}
            }
        }
        if opened && (depth <= 0 || (body && text == "}")) {
            return Ok(at + 1);
        }
    }
    Err(lines.len())
}
