//! What `lint` reports.

use super::{Entry, Format, Location, Problem, Report, SCHEMA, counted, global_name, json, printable};
use crate::verify::{Binding, Counterexample, Outcome, Verdict};
use serde::{Deserialize, Serialize};

/// The method of the entries that stand for findings in the formats that know only entries.
pub(super) const LINT: &str = "lint";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Findings {
    pub findings: Vec<Finding>,
    /// What was neither found nor ruled out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub undecided: Vec<Problem>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<Problem>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    pub function: String,
    pub line: u32,
    pub location: Location,
    /// What reads the value: `store`, `call`, `branch`, `return`, `load` or `division`. Or `operand`, for a literal.
    pub kind: String,
    pub origin: Origin,
    /// The arguments, memory and call results with which the value is read.
    pub input: Option<Vec<Binding>>,
    /// Of an operand: can any input have it read? `Some(None)` is "not decided".
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "super::present")]
    pub selectable: Option<Option<bool>>,
    /// The pass that brought the origin in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pass: Option<String>,
}

/// Where an undef or poison value was made.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Origin {
    /// `literal`, `index`, `uninitialised`, `out-of-bounds`, `flag`, `operation` or `unknown`.
    pub kind: String,
    pub description: String,
    pub line: u32,
    pub instruction: String,
}

impl Finding {
    fn message(&self) -> String {
        let what = &self.origin.description;
        match self.selectable {
            None => format!("{what} can reach this {}", self.kind),
            Some(Some(true)) => format!("{what} can be selected"),
            Some(Some(false)) => format!("{what} is never selected"),
            Some(None) => format!("it is not known whether {what} can be selected"),
        }
    }

    /// A line each.
    fn details(&self) -> Vec<String> {
        let Origin { line, instruction, .. } = &self.origin;
        let origin = (self.selectable.is_none() && *line > 0).then(|| format!("made at line {line}: {instruction}"));
        let input = self.input.as_ref().map(|input| {
            let all: Vec<_> = input.iter().map(Binding::to_string).collect();
            format!("input: {}", if all.is_empty() { "any".into() } else { all.join(", ") })
        });
        origin.into_iter().chain(input).chain(self.pass.iter().map(|pass| format!("brought in by: {pass}"))).collect()
    }

    fn text(&self) -> String {
        let details: String = self.details().iter().map(|line| format!("  {}\n", printable(line))).collect();
        let (function, line) = (global_name(&self.function), self.location.underlined(""));
        format!("{}  {function}  {}\n{line}{details}\n", self.location, printable(&self.message()))
    }

    fn entry(&self) -> Entry {
        let example = Counterexample { explanation: self.details().join("; "), ..Counterexample::default() };
        let outcome = Outcome {
            method: LINT.into(),
            counterexample: Some(example),
            ..Outcome::new(Verdict::Incorrect, self.message())
        };
        Entry { stats: None, ..Entry::new(&self.function, self.location.clone(), outcome) }
    }
}

impl Findings {
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Text => {
                let undecided = self.undecided.iter().map(|why| format!("undecided  {why}\n"));
                let total = format!("{}\n", counted(self.findings.len(), "finding"));
                self.findings.iter().map(Finding::text).chain(undecided).chain([total]).collect()
            }
            Format::Json => json(&Versioned { schema: SCHEMA, content: self }),
            _ => {
                let unknown = |why: &Problem| {
                    Entry::unknown("", why.location.as_deref().cloned().unwrap_or_default(), &why.message)
                };
                let results =
                    self.findings.iter().map(Finding::entry).chain(self.undecided.iter().map(unknown)).collect();
                format.render(&Report { results, errors: self.errors.clone(), ..Report::default() })
            }
        }
    }
}

#[derive(Serialize)]
pub struct Versioned<'a, T> {
    pub schema: u32,
    #[serde(flatten)]
    pub content: &'a T,
}
