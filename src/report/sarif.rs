//! SARIF 2.1.0, for code scanning: a result for each verdict but `correct`, and for each change of behaviour.

use super::baseline::lasting_name;
use super::{Entry, Location, Problem, Report, text, word};
use crate::verify::Verdict;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// GitHub refuses a run with more results.
const MOST_RESULTS: usize = 25_000;

struct Rule {
    verdict: Verdict,
    summary: &'static str,
    description: &'static str,
    help: &'static str,
}

const RULES: [Rule; 5] = [
    Rule {
        verdict: Verdict::Correct,
        summary: "The change is legal, but only poison or undefined behaviour in the source permits it",
        description: "The target refines the source, and yet a machine runs the two differently on some input.",
        help: "The program is at fault, not the compiler. Remove the undefined behaviour that the message names.",
    },
    Rule {
        verdict: Verdict::Incorrect,
        summary: "The target does not refine the source",
        description: "On the input in the message, the optimized code does something that the original cannot do.",
        help: "Run the `replay` command to see the failure, and `llrefine reduce` on the pair to shrink it.",
    },
    Rule {
        verdict: Verdict::Bounded,
        summary: "There is no counterexample up to a loop bound, and no proof past it",
        description: "The loops were unrolled to the bound in the message. Nothing is claimed of longer runs.",
        help: "Raise --src-unroll and --tgt-unroll to search deeper.",
    },
    Rule {
        verdict: Verdict::Unknown,
        summary: "The transformation was neither proved nor refuted",
        description: "A limit was reached, or no method applied. This is no evidence of a fault.",
        help: "The message gives the reason. After a timeout, raise --timeout and --smt-to.",
    },
    Rule {
        verdict: Verdict::Unsupported,
        summary: "The function uses a construct that is not modelled",
        description: "The message names the construct. The function was not checked.",
        help: "Check this function by other means. docs/semantics.md lists what is modelled.",
    },
];

pub fn render(report: &Report) -> String {
    let rules = RULES.map(|rule| {
        json!({
            "id": word(rule.verdict),
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": rule.description},
            "help": {"text": rule.help},
        })
    });
    let mut told: Vec<_> = report.results.iter().filter(|entry| !entry.is_clean()).collect();
    let mut notes: Vec<_> = report.errors.iter().map(|error| notification("error", error)).collect();
    notes.extend(report.stopped.iter().map(|why| notification("warning", &Problem::new(why))));
    notes.extend(report.skipped.iter().map(|why| notification("note", why)));
    if told.len() > MOST_RESULTS {
        told.sort_by_key(|entry| (!entry.fails(), entry.baseline.is_none()));
        let left_out = format!("the {} mildest results are left out", told.split_off(MOST_RESULTS).len());
        notes.push(notification("warning", &Problem::new(left_out)));
    }
    let mut seen = BTreeMap::new();
    let results: Vec<_> = told.iter().map(|entry| result(entry, report.has_baseline, &mut seen)).collect();
    let run = json!({
        "tool": {"driver": {"name": "llrefine", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
        "invocations": [{
            "executionSuccessful": report.errors.is_empty() && report.stopped.is_none(),
            "toolExecutionNotifications": notes,
        }],
        "results": results,
    });
    super::json(&json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}))
}

fn notification(level: &str, problem: &Problem) -> Value {
    json!({"level": level, "message": message(&problem.to_string())})
}

/// `seen` counts the results of each identity, since a pass may change one function several times.
fn result(entry: &Entry, has_baseline: bool, seen: &mut BTreeMap<String, usize>) -> Value {
    let level = match entry.baseline {
        _ if entry.fails() => "error",
        Some(_) => "warning",
        None => "note",
    };
    let text = format!("{}\n{}", entry.readable_title(), text::body(entry, text::Style { quiet: true, colour: false }));
    let identity = json!([entry.file, lasting_name(&entry.function), entry.pass, entry.reversed]).to_string();
    let digest = blake3::hash(identity.as_bytes()).to_hex();
    let occurrence = seen.entry(identity).and_modify(|count| *count += 1).or_insert(1);
    let mut result = json!({
        "ruleId": word(entry.verdict),
        "level": level,
        "message": message(text.trim_end()),
        "locations": [{"physicalLocation": physical(entry.place_for_user())}],
        "partialFingerprints": {"change/v1": format!("{}:{occurrence}", &digest[..16])},
    });
    if !entry.function.is_empty() {
        let name = entry.demangled.as_ref().unwrap_or(&entry.function);
        result["locations"][0]["logicalLocations"] =
            json!([{"name": name, "decoratedName": entry.function, "kind": "function"}]);
    }
    // SARIF §3.27.24: either every result has a state, or none has.
    if has_baseline {
        result["baselineState"] = json!(if entry.new_to_baseline { "new" } else { "unchanged" });
    }
    result
}

/// In a message, brackets would make a link and braces a placeholder.
fn message(text: &str) -> Value {
    json!({"text": text.replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}")})
}

fn physical(location: &Location) -> Value {
    let escape = |b: u8| {
        if b.is_ascii_alphanumeric() || b"-._~/".contains(&b) { char::from(b).into() } else { format!("%{b:02X}") }
    };
    let scheme = if location.file.starts_with('/') { "file://" } else { "" };
    let uri: String = location.file.bytes().map(escape).collect();
    json!({"artifactLocation": {"uri": format!("{scheme}{uri}")}, "region": {"startLine": location.line.max(1)}})
}
