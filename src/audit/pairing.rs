//! Decides which function of a document became which.

use super::Note;
use super::scan::{Item, Role, View};
use std::collections::{BTreeMap, BTreeSet};

pub struct Match {
    pub source: Item,
    pub target: Item,
    /// Where the sides find what they refer to, if not in the document.
    pub context: Option<View>,
    /// The source is from before the document's diffs.
    pub from_diff: bool,
    pub notes: Vec<Note>,
}

/// Words that tell the sides apart, at the start of two names or at their end.
const TWINS: [[&str; 2]; 5] =
    [["src", "tgt"], ["source", "target"], ["before", "after"], ["orig", "opt"], ["original", "optimized"]];

impl Match {
    pub fn new(source: &Item, target: &Item) -> Match {
        let notes = [&source.notes[..], &target.notes].concat();
        Match { source: source.clone(), target: target.clone(), context: None, from_diff: false, notes }
    }

    pub fn noting(mut self, note: Note) -> Match {
        self.notes.push(note);
        self
    }
}

/// The functions that a diff shows whole, and changes.
pub fn across_diff(old: &View, new: &View) -> Vec<Match> {
    let only_in = |view: &'_ View, other: &View| -> Vec<Item> {
        let shared: BTreeSet<_> = other.functions().map(|function| &function.lines).collect();
        view.functions().filter(|function| !shared.contains(&function.lines)).cloned().collect()
    };
    let removed = only_in(old, new);
    let mut added = only_in(new, old);
    added.retain(|function| !has_checks(function));
    let pairs = added.iter().filter_map(|target| {
        let ends_together = |source: &&Item| source.lines.last() == target.lines.last();
        let versions = removed.iter().filter(|source| source.name == target.name || ends_together(source));
        let source = versions.min_by_key(|source| source.line().abs_diff(target.line()))?;
        (source.code() != target.code()).then(|| Match { from_diff: true, ..Match::new(source, target) })
    });
    pairs.collect()
}

/// Pairs the functions that `taken` leaves.
pub fn within(view: &View, taken: &[Match]) -> Vec<Match> {
    let free = |function: &&Item| taken.iter().all(|found| found.target.line() != function.line());
    let mut functions: Vec<_> = view.functions().filter(free).collect();
    let names: BTreeSet<_> = functions.iter().map(|&function| &function.name[1..]).collect();
    functions.retain(|function| !has_checks(function) || by_name(&function.name[1..], &names).is_some());
    let (mut versions, mut last) = (BTreeMap::<String, Vec<(&Item, Role)>>::new(), None);
    for (at, &function) in functions.iter().enumerate() {
        let (mut key, role) =
            by_name(&function.name[1..], &names).unwrap_or((function.name[1..].into(), function.role));
        let follows_arrow = function.role == Role::Arrow && at > 0 && functions[at - 1].listing != function.listing;
        if follows_arrow && !versions.contains_key(&key) {
            key = last.unwrap_or(key);
        }
        versions.entry(key.clone()).or_default().push((function, role));
        last = Some(key);
    }
    let mut matches: Vec<_> = versions.values().flat_map(|versions| among(versions)).collect();
    if let ([source, target], true) = (&functions[..], matches.is_empty() && taken.is_empty()) {
        matches.extend(renamed(source, target));
    }
    matches
}

/// The only two functions of a document, where the text speaks of the second as a result.
fn renamed(source: &Item, target: &Item) -> Option<Match> {
    let calls = |caller: &Item, callee: &Item| caller.references().any(|(_, name)| name == callee.name);
    let follows = source.listing != target.listing && target.role == Role::After && shape(source) == shape(target);
    let note = Note::guess(target.line(), format!("{} is taken to be what {} became", target.name, source.name));
    (follows && !calls(source, target) && !calls(target, source)).then(|| Match::new(source, target).noting(note))
}

/// Such a function is a test's input. Its other side is in those lines.
fn has_checks(function: &Item) -> bool {
    function.lines.iter().any(|(_, text)| text.contains("-NEXT:"))
}

/// For `src_a` or `tgt_a` when both exist: the source's name, and which this is.
fn by_name(name: &str, names: &BTreeSet<&str>) -> Option<(String, Role)> {
    let swapped = |from: &str, to: &str| {
        let at_start = name.strip_prefix(from).map(|rest| format!("{to}{rest}"));
        let at_end =
            name.strip_suffix(from).filter(|rest| rest.ends_with(['_', '.'])).map(|rest| format!("{rest}{to}"));
        at_start.into_iter().chain(at_end).find(|twin| names.contains(&**twin))
    };
    TWINS.iter().find_map(|[source, target]| {
        swapped(source, target)
            .map(|_| (name.into(), Role::Before))
            .or_else(|| Some((swapped(target, source)?, Role::After)))
    })
}

/// Pairs the versions of one function.
fn among(versions: &[(&Item, Role)]) -> Vec<Match> {
    if let [(target, Role::After), (source, Role::Before)] = versions {
        let note = Note::sure(source.line(), "the second function is the source, as the text has it");
        return vec![Match::new(source, target).noting(note)];
    }
    let distinct = versions.iter().map(|(function, _)| function.code()).collect::<BTreeSet<_>>().len();
    let (mut matches, mut base, mut base_is_used) = (Vec::new(), versions[0].0, false);
    for &(function, role) in &versions[1..] {
        let is_unsaid = role == Role::Unsaid && distinct > 2;
        let is_new_example = match role {
            Role::Before => base_is_used || distinct > 2,
            Role::Unsaid => {
                shape(function) != shape(base) || (base_is_used && distinct > 2 && distinct.is_multiple_of(2))
            }
            _ => false,
        };
        if function.code() == base.code() && role != Role::Arrow {
            continue;
        }
        if !is_new_example {
            let mut found = Match::new(base, function);
            let guess = format!(
                "the {} of line {} is taken to come from that of line {}",
                base.name,
                function.line(),
                base.line()
            );
            found.notes.extend(is_unsaid.then(|| Note::guess(function.line(), guess)));
            matches.push(found);
        }
        base_is_used = !is_new_example;
        if is_new_example || role == Role::Next {
            base = function;
        }
    }
    matches
}

/// The types in a function's head.
fn shape(function: &Item) -> Vec<String> {
    let head = pattern!(r"\b(?:range|byval|sret)\([^)]*\)|[%@][-\w$.]+").replace_all(&function.lines[0].1, "");
    let head = head.rsplit_once(')').map_or(&*head, |(head, _)| head).replace('*', "");
    pattern!(r"\b(?:i\d+|ptr|void|half|bfloat|float|double|\d+ x)\b")
        .find_iter(&head)
        .map(|ty| ty.as_str().into())
        .collect()
}
