//! Logs that print single functions. The attribute groups and metadata that these refer to are not printed, and their
//! numbers are not those of any earlier print, so they are dropped.

use super::snapshot::{Snapshot, defined_by};
use super::tokens::{numbered, without_attachments};
use rustc_hash::FxHashMap;

/// Stands where something that may have meaning was dropped. It is a comment.
pub const DROPPED: &str = " ; annotations dropped";

/// The snapshot with nothing that depends on a number. Function attributes survive, from the comment that lists them.
pub fn self_contained(snapshot: &Snapshot) -> String {
    let (mut out, mut attributes, mut in_body) = (String::new(), "", false);
    for line in snapshot.text().lines() {
        let header = line.starts_with("define ") || line.starts_with("declare ");
        if let Some(listed) = line.strip_prefix("; Function Attrs: ") {
            attributes = listed;
        } else if header || in_body || !(line.starts_with('!') || line.starts_with("attributes ")) {
            out += &standalone(line, if header { Some(std::mem::take(&mut attributes)) } else { None });
            out.push('\n');
            in_body = line.starts_with("define ") || (in_body && line != "}");
        }
    }
    out
}

fn standalone(line: &str, function_attributes: Option<&str>) -> String {
    let mut dropped = false;
    let mut line = without_attachments(line, |kind| {
        dropped |= !matches!(kind, "prof" | "annotation" | "srcloc");
        true
    });
    let group = numbered(&line).find(|found| line[found.start..].starts_with('#'));
    if let Some(group) = group {
        dropped |= function_attributes.is_none();
        line.replace_range(group, function_attributes.unwrap_or(""));
    }
    if line.contains("@llvm.experimental.noalias.scope.decl(metadata !") {
        return DROPPED.into();
    }
    if dropped { line + DROPPED } else { line }
}

/// `module`, with what `functions` defines in place of what it had.
pub fn overlay(module: &Snapshot, functions: &Snapshot) -> String {
    let news = functions.all();
    let mut unused: FxHashMap<_, _> = news.iter().copied().filter(|(_, text)| defined_by(text).is_some()).collect();
    let mut out: String = module.all().into_iter().map(|(name, old)| unused.remove(name).unwrap_or(old)).collect();
    out.extend(news.iter().filter_map(|(name, _)| unused.remove(name)));
    out
}
