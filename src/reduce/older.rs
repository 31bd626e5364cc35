//! Writes IR for an older LLVM. A module that came from one has nothing newer than what reading it has upgraded.

use llrefine_ir::Module;
use regex_lite::{Captures, Regex};

/// The first releases that read `captures`, and the lifetime markers and masked accesses of today.
const CAPTURES: u32 = 21;
const SHORTER_INTRINSICS: u32 = 22;

/// The module as LLVM `version` spells it, or as the latest does.
pub fn text_for(module: &Module, version: Option<u32>) -> String {
    let pattern = |text: &str| Regex::new(text).expect("the pattern is well-formed");
    let mut text = module.to_string();
    if version.is_some_and(|version| version < CAPTURES) {
        text = text.replace("captures(none)", "nocapture");
        text = pattern(r", errnomem: \w+").replace_all(&text, "").into();
    }
    if version.is_some_and(|version| version < SHORTER_INTRINSICS) {
        let calls = pattern(r"(?m)^(.*@llvm\.(lifetime|masked\.(?:load|gather|store|scatter))\.[^(]*\()(.*)$");
        text = calls.replace_all(&text, with_older_arguments).into();
    }
    text
}

/// A lifetime marker began with a size, and a masked access had its alignment after its pointer.
fn with_older_arguments(call: &Captures) -> String {
    let (head, kind, rest) = (&call[1], &call[2], &call[3]);
    let constant =
        |ty: &str, value: &str| if head.starts_with("declare") { ty.into() } else { format!("{ty} {value}") };
    if kind == "lifetime" {
        return format!("{head}{}, {rest}", constant("i64", "-1"));
    }
    let mut depth = 0;
    let is_separator = |c: char| {
        depth += i32::from("<([".contains(c)) - i32::from(">)]".contains(c));
        c == ',' && depth == 0
    };
    let mut arguments: Vec<String> = rest.split(is_separator).map(String::from).collect();
    let pointer = usize::from(kind.ends_with("store") || kind.ends_with("scatter"));
    let after_align = arguments.get(pointer).and_then(|pointer| pointer.split_once(" align "));
    let alignment = constant("i32", after_align.and_then(|(_, rest)| rest.split(' ').next()).unwrap_or("1"));
    arguments.insert(arguments.len().min(pointer + 1), format!(" {alignment}"));
    format!("{head}{}", arguments.join(","))
}
