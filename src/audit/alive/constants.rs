//! Alive2 prints aggregates without the types of their elements, and a variable's initialiser as a store.

use super::Rewriter;
use crate::audit::Note;
use crate::audit::line::code;
use crate::audit::scan::Item;
use regex_lite::Captures;

pub fn translate(line: &mut Rewriter) {
    line.rewrite(pattern!(r"= (global|constant) (\d+|\?) bytes"), |found: &Captures| {
        format!("= external {} [{} x i8]", &found[1], found[2].replace('?', "0"))
    });
    // The parts of the line that are bracketed, and the type of the last aggregate among them.
    let (mut translated, mut rest, mut ty) = (String::new(), &*line.0, None);
    while let Some(start) = pattern!(r"[<\[]\d+ x |\{").find(rest).map(|found| found.start()) {
        let Some(group) = bracketed(&rest[start..]) else { break };
        translated += &rest[..start];
        match ty.filter(|_| is_untyped(group)) {
            Some(ty) => translated += &typed(group, ty),
            None => {
                translated += group;
                ty = Some(group);
            }
        }
        rest = &rest[start + group.len()..];
    }
    line.0 = translated + rest;
    // A copy of an aggregate.
    line.rewrite(pattern!(r"^(\S+) = ([<\[{].*)"), "$1 = select i1 true, $2, $2");
}

fn depth_change(c: char) -> i32 {
    i32::from("<[{".contains(c)) - i32::from(">]}".contains(c))
}

/// The start of `text`, up to the bracket that closes its first.
fn bracketed(text: &str) -> Option<&str> {
    let mut depth = 0;
    let end = text.find(|c| {
        depth += depth_change(c);
        depth == 0
    });
    text.get(..=end?)
}

/// What stands between the outermost brackets, cut at the outermost commas.
fn elements(group: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_separator = |c| {
        depth += depth_change(c);
        c == ',' && depth == 0
    };
    group[1..group.len() - 1].split(is_separator).map(str::trim).collect()
}

fn is_untyped(group: &str) -> bool {
    pattern!(r"^(?:\{ )+(?:[-\d@]|inf|nan|poison|undef|null|\[padding)").is_match(group)
}

/// A constant of type `ty`, with LLVM's brackets and the type of each element.
fn typed(value: &str, ty: &str) -> String {
    let is_aggregate = |text: &str| text.starts_with(['<', '[', '{']) && bracketed(text) == Some(text);
    if !value.starts_with('{') || !is_aggregate(value) || !is_aggregate(ty) {
        return value.replace("[padding]", "poison");
    }
    let types = elements(ty);
    let types = types.iter().map(|element| {
        if ty.starts_with('{') { element } else { element.split_once(" x ").map_or("", |(_, element)| element) }
    });
    let values = elements(value).into_iter().zip(types.cycle());
    let values: Vec<_> = values.map(|(value, ty)| format!("{ty} {}", typed(value, ty))).collect();
    format!("{}{}{}", &ty[..1], values.join(", "), &ty[ty.len() - 1..])
}

/// Makes a store to a constant of the listing its initialiser.
pub fn move_initialisers(listing: &mut [Item]) {
    for index in 0..listing.len() {
        let declaration = code(&listing[index].lines[0].1).to_string();
        let Some(found) = pattern!(r"^(@\S+) = external constant \[\d+ x i8\](.*)").captures(&declaration) else {
            continue;
        };
        let (mut initialiser, place) = (None, format!(", ptr {},", &found[1]));
        for (_, text) in listing.iter_mut().flat_map(|item| &mut item.lines) {
            if let Some((value, _)) = code(text).strip_prefix("store ").and_then(|store| store.split_once(&place)) {
                initialiser = Some(value.to_string());
                text.clear();
            }
        }
        let constant = &mut listing[index];
        match initialiser.filter(|value| !value.contains('%')) {
            Some(value) => constant.lines[0].1 = format!("{} = constant {value}{}", &found[1], &found[2]),
            None => {
                constant.notes.push(Note::guess(constant.line(), format!("the value of {} is not shown", &found[1])))
            }
        }
    }
}
