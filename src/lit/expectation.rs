//! Decides whether a failure of `opt` on a test is the compiler's fault. Only what is sure to be harmless is excused.

use super::script::Script;
use std::iter::Peekable;

/// What `opt` says when a test is written for another version or build of it.
const REFUSALS: [&str; 10] = [
    "Unknown command line argument",
    " option: ",
    " pass name '",
    " pass '",
    " pass parameter",
    "unrecognized architecture",
    "No available targets",
    "unable to get target",
    "syntax for the new pass manager is not supported",
    ": <stdin>:",
];
const MAX_NESTING: usize = 100;

/// Did `opt` turn down the command line or the input, before it ran any pass?
pub fn is_refusal(failure: &str) -> bool {
    let mut lines = failure.lines();
    let ended_in_order = lines.next().is_some_and(|line| line.ends_with(" failed with status 1"));
    let refuses = |line: &str| REFUSALS.iter().any(|refusal| line.contains(refusal)) && !line.contains("warning:");
    ended_in_order && !failure.contains("LLVM ERROR") && !failure.contains("Stack dump") && lines.any(refuses)
}

/// Why lit would not count a failure of this test, given what `opt --version` prints.
pub fn excuse(test: &str, version: &str) -> Option<&'static str> {
    let script = Script::read(test);
    let is_sure = |expressions: &[String], value| expressions.iter().any(|it| evaluate(it, version) == Some(value));
    if is_sure(&script.xfail, true) {
        Some("it is marked XFAIL")
    } else if is_sure(&script.unsupported, true) || is_sure(&script.requires, false) {
        Some("lit does not run it with this opt")
    } else {
        None
    }
}

/// `None` if it depends on a feature that only the build's lit configuration knows.
fn evaluate(expression: &str, version: &str) -> Option<bool> {
    let token = regex_lite::Regex::new(r"&&|\|\||[()!]|(\{\{.+?\}\}|[^\s()!&|])+").ok()?;
    any_of(&mut token.find_iter(expression).map(|found| found.as_str()).peekable(), version, 0)
}

fn any_of<'a>(tokens: &mut Peekable<impl Iterator<Item = &'a str>>, version: &str, depth: usize) -> Option<bool> {
    // With false before unknown before true, `&&` is the least of its operands and `||` the greatest.
    let rank = |value: Option<bool>| value.map_or(1, |value| 2 * u8::from(value));
    let mut any = Some(false);
    loop {
        let mut all = operand(tokens, version, depth);
        while tokens.next_if_eq(&"&&").is_some() {
            all = std::cmp::min_by_key(all, operand(tokens, version, depth), |value| rank(*value));
        }
        any = std::cmp::max_by_key(any, all, |value| rank(*value));
        if tokens.next_if_eq(&"||").is_none() {
            return any;
        }
    }
}

fn operand<'a>(tokens: &mut Peekable<impl Iterator<Item = &'a str>>, version: &str, depth: usize) -> Option<bool> {
    match tokens.next().filter(|_| depth < MAX_NESTING)? {
        "!" => operand(tokens, version, depth + 1).map(|value| !value),
        "(" => {
            let value = any_of(tokens, version, depth + 1);
            tokens.next_if_eq(&")").and(value)
        }
        name => has_feature(name, version),
    }
}

fn has_feature(name: &str, version: &str) -> Option<bool> {
    if let Some(pattern) = name.strip_prefix("target=") {
        let target = version.lines().find_map(|line| line.trim().strip_prefix("Default target: "))?;
        let parts = pattern.split("{{").flat_map(|part| part.split("}}")).enumerate();
        let part = |(at, text)| if at % 2 == 0 { regex_lite::escape(text) } else { format!("(?:{text})") };
        return Some(
            regex_lite::Regex::new(&format!("^{}$", parts.map(part).collect::<String>())).ok()?.is_match(target),
        );
    }
    match name {
        "*" | "true" => Some(true),
        "false" => Some(false),
        "asserts" => version.contains(" build").then(|| version.contains("with assertions")),
        "system-linux" => Some(cfg!(target_os = "linux")),
        "system-darwin" => Some(cfg!(target_os = "macos")),
        "system-windows" => Some(false),
        _ => None,
    }
}

#[test]
fn only_a_condition_that_surely_holds_excuses() {
    let excused = |line| excuse(line, "Optimized build.\n  Default target: x86_64-pc-linux-gnu").is_some();
    for line in ["XFAIL: *", "XFAIL: a, target=x86{{.*}}", "REQUIRES: asserts && a", "UNSUPPORTED: a || !(asserts)"] {
        assert!(excused(line), "{line}");
    }
    for line in ["XFAIL: target={{(arm|mips).*}}", "XFAIL: a", "XFAIL: !a", "REQUIRES: a", "XFAIL:", "END.\nXFAIL: *"] {
        assert!(!excused(line), "{line}");
    }
}
