//! What a proof has shown.

use super::goal::{Goal, Mode};
use llrefine_ir::{Name, global_name};
use llrefine_sem::{Side, World};
use std::fmt;

/// That, in this mode and given these hypotheses, the target refines the source. Only the kernel can make one.
pub struct Theorem<'a> {
    source: Side<'a>,
    target: Side<'a>,
    mode: Mode,
    hypotheses: Vec<Hypothesis>,
    method: Method,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hypothesis {
    /// A reading that the semantics took where LangRef is silent, in a sentence.
    Reading(String),
    /// The target's definition of this function refines the source's.
    CalleeRefines(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Identical,
    Matching,
    Induction,
    OneQuery,
    CompleteUnrolling,
}

/// What it means that every obligation of an encoding is proved.
#[derive(Debug)]
pub enum Shown<'a> {
    Theorem(Box<Theorem<'a>>),
    /// The encoding left out the inputs that are undef.
    WithoutUndef,
    /// It left out the paths that pass a loop's bound, or it took only some of the inputs.
    InPart,
}

impl<'a> Theorem<'a> {
    /// `w` is the world of the encoding that was proved, if one was needed.
    pub(crate) fn new(goal: &Goal<'a>, method: Method, w: Option<&World>) -> Theorem<'a> {
        let readings = w.into_iter().flat_map(|w| &w.assumptions).cloned().map(Hypothesis::Reading);
        let hypotheses = readings.chain(goal.hypotheses_on_callees()).collect();
        Theorem { source: goal.source(), target: goal.target(), mode: goal.mode(), hypotheses, method }
    }

    /// From theorems of cases that cover the goal, of which there is at least one.
    pub(crate) fn of_cases(goal: &Goal<'a>, cases: &[Theorem]) -> Theorem<'a> {
        let mut theorem = Theorem::new(goal, cases[0].method, None);
        for hypothesis in cases.iter().flat_map(|case| &case.hypotheses) {
            if !theorem.hypotheses.contains(hypothesis) {
                theorem.hypotheses.push(hypothesis.clone());
            }
        }
        theorem
    }

    pub fn source(&self) -> Side<'a> {
        self.source
    }

    pub fn target(&self) -> Side<'a> {
        self.target
    }

    pub fn mode(&self) -> Mode {
        self.mode
    }

    pub fn hypotheses(&self) -> &[Hypothesis] {
        &self.hypotheses
    }

    pub fn method(&self) -> Method {
        self.method
    }
}

impl fmt::Debug for Theorem<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [source, target] = [self.source, self.target].map(|side| global_name(&side.function.name));
        write!(f, "{target} refines {source} by {}, in {:?}, given {:?}", self.method, self.mode, self.hypotheses)
    }
}

impl fmt::Display for Hypothesis {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Hypothesis::Reading(sentence) => f.write_str(sentence),
            Hypothesis::CalleeRefines(name) => write!(f, "the target's {} refines the source's", global_name(name)),
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Method::Identical => "identical",
            Method::Matching => "matching and local proofs",
            Method::Induction => "induction over the loops",
            Method::OneQuery => "one query on both functions",
            Method::CompleteUnrolling => "complete unrolling",
        })
    }
}
