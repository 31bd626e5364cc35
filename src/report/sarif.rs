//! SARIF 2.1.0, for code scanning: a result for each verdict but `correct`, and for each change of behaviour.

use super::{Entry, Location, Report, Standing, text, word};
use crate::verify::Verdict;
use serde_json::{Value, json};

const RULES: [(Verdict, &str); 5] = [
    (Verdict::Correct, "The change is legal, but only poison or undefined behaviour in the source permits it"),
    (Verdict::Incorrect, "The target does not refine the source"),
    (Verdict::Bounded, "There is no counterexample up to a loop bound, and no proof past it"),
    (Verdict::Unknown, "The transformation was neither proved nor refuted"),
    (Verdict::Unsupported, "The function uses a construct that is not modelled"),
];

pub fn render(report: &Report) -> String {
    let rules = RULES.map(|(verdict, about)| json!({"id": word(verdict), "shortDescription": {"text": about}}));
    let results: Vec<_> = report.results.iter().filter(|entry| !entry.is_clean()).map(result).collect();
    let errors = report.errors.iter().map(|error| json!({"level": "error", "message": message(&error.to_string())}));
    let run = json!({
        "tool": {"driver": {"name": "llrefine", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
        "invocations": [{
            "executionSuccessful": report.errors.is_empty() && report.stopped.is_none(),
            "toolExecutionNotifications": errors.collect::<Vec<_>>(),
        }],
        "results": results,
    });
    super::json(&json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}))
}

fn result(entry: &Entry) -> Value {
    let level = match entry.baseline {
        _ if entry.fails() => "error",
        Some(_) => "warning",
        None => "note",
    };
    let text = format!("{}\n{}", entry.title(), text::body(entry, text::Style { quiet: true, colour: false }));
    let mut result = json!({
        "ruleId": word(entry.verdict),
        "level": level,
        "message": message(text.trim_end()),
        "locations": [{
            "physicalLocation": physical(&entry.location),
            "logicalLocations": [{"name": entry.function, "kind": "function"}],
        }],
    });
    if let Some(standing) = entry.baseline {
        result["baselineState"] = json!(if standing == Standing::Known { "unchanged" } else { "new" });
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
