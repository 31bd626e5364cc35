//! What was shown about a pair, as plain data.

use llrefine_ir::span::Span;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Correct,
    Bounded,
    Unknown,
    Unsupported,
    Incorrect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Which {
    Source,
    Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub side: Which,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub verdict: Verdict,
    /// For `incorrect`, one of Alive2's phrases; for a timeout it starts with `Timeout`.
    pub reason: String,
    /// How the verdict was reached.
    pub method: String,
    /// The instruction to blame, or the unsupported construct.
    pub place: Option<Place>,
    pub assumptions: Vec<String>,
    /// The source has undefined behaviour on every input.
    pub vacuous: bool,
    /// For `bounded`: the iterations searched.
    pub bound: Option<u32>,
    pub counterexample: Option<Counterexample>,
    pub stats: Stats,
    pub evidence: Evidence,
    /// With `--certificate` or `--certify`, the proofs behind `correct`, until they are saved or confirmed.
    #[serde(skip)]
    pub proofs: Vec<super::Proof>,
}

/// What `--certificate` and `--certify` have added to `correct`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    /// The solver that has confirmed the proof, with its version.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confirmed_by: Option<String>,
    /// The folders of the proof. A rule has one for each typing and case.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub certificates: Vec<String>,
    /// Why the proof could not be saved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub no_certificate: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counterexample {
    /// What happens at the blamed place, in a sentence.
    pub explanation: String,
    /// One for each parameter.
    pub inputs: Vec<Binding>,
    /// The memory at entry that was read, and what calls answered.
    pub environment: Vec<Binding>,
    pub source: Trace,
    pub target: Trace,
    /// The classes of `--allow` that it needs. With none, it goes wrong on inputs that LLVM means to keep.
    #[serde(default)]
    pub needs: Vec<super::Habit>,
    /// The words that make `llrefine run` take this path.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scenario: Option<Vec<String>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trace {
    pub steps: Vec<Binding>,
    /// How the run ends: `returns i8 #x80 (128, -128)`, `undefined behaviour: division by zero`.
    pub end: String,
}

/// Shown as `i8 %x = #x80 (128, -128)`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "super::datum::WithDatum")]
#[non_exhaustive]
pub struct Binding {
    #[serde(rename = "type")]
    pub ty: String,
    /// With its sigil.
    pub name: String,
    pub value: String,
    pub line: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stats {
    pub seconds_by_stage: BTreeMap<String, f64>,
    pub solver_calls: BTreeMap<String, u64>,
    pub rule_hits: BTreeMap<String, u64>,
}

impl Outcome {
    pub fn new(verdict: Verdict, reason: impl Into<String>) -> Outcome {
        Outcome {
            verdict,
            reason: reason.into(),
            method: String::new(),
            place: None,
            assumptions: Vec::new(),
            vacuous: false,
            bound: None,
            counterexample: None,
            stats: Stats::default(),
            evidence: Evidence::default(),
            proofs: Vec::new(),
        }
    }
}
