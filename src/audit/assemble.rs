//! Gathers a function and all that it refers to into a module.

use super::Note;
use super::line::code;
use super::pairing::Match;
use super::repair::{self, Missing};
use super::scan::{Item, Kind, View};
use std::collections::{BTreeMap, BTreeSet};

pub struct Assembler<'a> {
    /// The document after its diffs, and before them.
    pub views: [&'a View; 2],
    pub length: u32,
}

/// The items of one module, and the names that the document does not define.
#[derive(Default)]
struct Gathered<'a> {
    items: Vec<&'a Item>,
    missing: Missing,
}

impl<'a> Assembler<'a> {
    pub fn pair(&self, found: &Match) -> (String, Option<String>, Vec<Note>) {
        let Match { source, target, .. } = found;
        let mut notes = found.notes.clone();
        let views = |old: bool| {
            found
                .context
                .as_ref()
                .map_or(if old { [self.views[1], self.views[0]] } else { self.views }, |view| [view; 2])
        };
        let together = source.listing == target.listing && source.name != target.name && !found.from_diff;
        let sides = match together {
            true => vec![gather(views(false), &[source, target], &[], &mut notes)],
            false => vec![
                gather(views(found.from_diff), &[source], &[target], &mut notes),
                gather(views(false), &[target], &[source], &mut notes),
            ],
        };
        let mut texts = self.finish(&sides, &mut notes);
        (texts.remove(0), texts.pop(), notes)
    }

    pub fn module(&self, listing: &[&Item]) -> (String, Vec<Note>) {
        let mut notes = Vec::new();
        let gathered = gather(self.views, listing, &[], &mut notes);
        (self.finish(&[gathered], &mut notes).remove(0), notes)
    }

    /// The sides get the same repairs, so that these make no difference between them.
    fn finish(&self, sides: &[Gathered], notes: &mut Vec<Note>) -> Vec<String> {
        let drafts = sides.iter().map(|side| (self.lay_out(&side.items), &side.missing));
        repair::supply(drafts.collect(), notes)
    }

    /// Lines of one number are joined, and those with none come after the document's end.
    fn lay_out(&self, items: &[&Item]) -> String {
        let mut lines = vec![String::new(); self.length as usize + 1];
        for (number, text) in items.iter().flat_map(|item| &item.lines) {
            match (*number as usize).checked_sub(1).and_then(|at| lines.get_mut(at)) {
                Some(line) if line.is_empty() => line.clone_from(text),
                Some(line) => *line = format!("{} {}", code(line), code(text)),
                None => lines.push(text.clone()),
            }
        }
        lines.join("\n") + "\n"
    }
}

/// The module also gets the globals that `others` use, if the document has them.
fn gather<'a>(views: [&'a View; 2], roots: &[&'a Item], others: &[&Item], notes: &mut Vec<Note>) -> Gathered<'a> {
    let mut versions = BTreeMap::<&str, Vec<&Item>>::new();
    views.iter().flat_map(|view| &view.items).for_each(|item| versions.entry(&item.name).or_default().push(item));
    let mut gathered = Gathered { items: roots.to_vec(), ..Gathered::default() };
    let mut known: BTreeSet<&str> = roots.iter().map(|root| &*root.name).collect();
    let globals = others
        .iter()
        .flat_map(|other| other.references().filter(|(_, name)| name.starts_with('@') && *name != other.name));
    let home = roots.iter().find(|root| root.is_function()).unwrap_or(&roots[0]);
    let implied = ["target datalayout", "target triple"].map(|name| (home.line(), name));
    let mut wanted: Vec<_> = globals.chain(implied).map(|reference| (*home, reference)).collect();
    for root in roots.iter().filter(|root| root.kind != Kind::Comment) {
        wanted.extend(root.references().map(|reference| (*root, reference)));
    }
    while let Some((user, (line, name))) = wanted.pop() {
        if !known.insert(name) {
            continue;
        }
        let distance = |item: &&&Item| {
            (item.listing != user.listing, item.line() > user.line(), item.listing.abs_diff(user.listing))
        };
        let Some(item) = versions.get(name).and_then(|all| all.iter().min_by_key(distance)) else {
            gathered.missing.insert(name.into(), line);
            continue;
        };
        if item.listing != user.listing && item.line() > 0 && !name.starts_with(['%', '$']) {
            // Groups and nodes are numbered anew in each module.
            let text = format!("`{name}` is taken from line {}, in another listing", item.line());
            notes.push(Note { line, text, guess: name.starts_with(['#', '!']) });
        }
        wanted.extend(item.references().map(|reference| (*item, reference)));
        gathered.items.push(item);
    }
    notes.extend(gathered.items.iter().flat_map(|item| item.notes.iter().cloned()));
    gathered
}
