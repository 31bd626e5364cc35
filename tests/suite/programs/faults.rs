//! Plants one fault in the text of a function, as `opt` prints it. The result may be ill-formed, or harmless.

use crate::seeds::pick;
use llrefine_num::Rng;
use regex_lite::Regex;
use std::sync::LazyLock;

/// The kind of fault, what it changes, and what that may become.
const REWRITES: &[(&str, &str, &[&str])] = &[
    ("constant", r"(i\d+ |, |\[ )-?\d+\b", &["${1}0", "${1}1", "${1}2", "${1}-1", "${1}7", "${1}15"]),
    ("constant", r"(i\d+ |, |\[ )(-?\d+)\b", &["$1${2}1"]),
    ("predicate", r"\b(eq|ne|[su][lg][te]) ", &["eq ", "ne ", "slt ", "sle ", "sgt ", "ult ", "ule ", "ugt "]),
    ("predicate", r"\b([su][lg])t ", &["${1}e "]),
    ("flag", r"= (add|sub|mul|shl|trunc) ", &["= $1 nsw ", "= $1 nuw "]),
    (
        "flag",
        r"= (lshr|ashr|udiv|sdiv|or|zext|icmp) ",
        &["= $1 exact ", "= $1 disjoint ", "= $1 nneg ", "= $1 samesign "],
    ),
    ("flag", r"getelementptr (inbounds )?", &["getelementptr inbounds nuw "]),
    ("flag", r"(load .*|store .*)align \d+", &["${1}align 8", "$0, !noundef !{}", "$0, !range !{i32 0, i32 99}"]),
    ("operation", r"= (add|sub|xor|or|and) ", &["= add ", "= sub ", "= xor ", "= or "]),
    ("operation", r"= (sext|zext|lshr|ashr|udiv|sdiv) ", &["= sext ", "= zext ", "= lshr ", "= ashr ", "= udiv "]),
    ("operation", r"freeze (\w+) (\S+)", &["bitcast $1 $2 to $1"]),
    ("dropped effect", r"(?m)^  (store|call) .*\n", &[""]),
    ("repeated effect", r"(?m)^  (store|call) .*\n", &["$0$0"]),
    ("moved effect", r"(?m)^(  (?:store|call) .*\n)((?:  .*\n){1,4}?)(  (?:store|call|\S+ = load) .*\n)", &["$2$3$1"]),
    ("phi", r"\[ (\S+), (\S+) \], \[ (\S+), (\S+) \]", &["[ $3, $2 ], [ $1, $4 ]", "[ $1, $2 ], [ $1, $4 ]"]),
    ("phi", r"\[ \S+, (\S+) \]", &["[ poison, $1 ]", "[ undef, $1 ]"]),
    (
        "branch",
        r"br i1 (\S+), (label \S+), (label [^\s,]+)",
        &["br i1 $1, $3, $2", "br i1 true, $2, $3", "br i1 false, $2, $3"],
    ),
    ("pointer", r"ptr (%p|%q|@g|%local)\b", &["ptr %p", "ptr %q", "ptr @g"]),
];

static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| REWRITES.iter().map(|it| Regex::new(it.1).unwrap()).collect());
static NAME: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"%[\w.]+").unwrap());

/// The kind of fault, and the module with it. `None` if the chosen kind has no place.
pub fn plant(module: &str, rng: &mut Rng) -> Option<(&'static str, String)> {
    let start = module.find("\nentry:")?;
    let end = start + module[start..].find("\n}")?;
    let body = &module[start..end];
    let (kind, changed) = match rng.below(10) {
        0 | 1 => ("operand", other_operand(body, rng)),
        2 => ("moved effect", moved(body, rng)?),
        _ => rewritten(body, rng)?,
    };
    (changed != body).then(|| (kind, format!("{}{changed}{}", &module[..start], &module[end..])))
}

fn rewritten(body: &str, rng: &mut Rng) -> Option<(&'static str, String)> {
    let index = rng.below(REWRITES.len() as u64) as usize;
    let (kind, _, replacements) = REWRITES[index];
    let places: Vec<_> = PATTERNS[index].captures_iter(body).collect();
    let place = (!places.is_empty()).then(|| pick(rng, &places))?;
    let (mut new, mut changed) = (String::new(), body.to_string());
    place.expand(pick::<&str>(rng, replacements), &mut new);
    changed.replace_range(place.get(0)?.range(), &new);
    Some((kind, changed))
}

/// One name in place of another, such as a counter before its step for the one after.
fn other_operand(body: &str, rng: &mut Rng) -> String {
    let (names, mut changed): (Vec<_>, _) = (NAME.find_iter(body).collect(), body.to_string());
    if !names.is_empty() {
        changed.replace_range(pick(rng, &names).range(), pick(rng, &names).as_str());
    }
    changed
}

/// A load, a store, a call or a division goes anywhere else: into a loop, out of one, or past its guard.
fn moved(body: &str, rng: &mut Rng) -> Option<String> {
    let mut lines: Vec<&str> = body.split('\n').collect();
    let has_effect = |at: &usize| ["load ", "store ", "call ", "div "].iter().any(|word| lines[*at].contains(word));
    let places: Vec<usize> = (0..lines.len()).filter(has_effect).collect();
    let line = lines.remove(*(!places.is_empty()).then(|| pick(rng, &places))?);
    let places: Vec<usize> = (0..lines.len()).filter(|at| lines[*at].starts_with("  ")).collect();
    lines.insert(*pick(rng, &places), line);
    Some(lines.join("\n"))
}
