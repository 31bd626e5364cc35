//! Verifies a transform at many widths: a rule in the Alive language, or a pair of functions written at one width.
//!
//! Invariant: there is no semantics here. Each width is a pair of ordinary functions, which `verify` decides.

mod cases;
mod edit;
mod file;
mod hint;
mod lower;
mod pair;
mod read;
mod readings;
mod resize;
mod scope;
mod sketch;
mod spell;
pub mod syntax;
mod tally;
mod typing;

pub use cases::is_timeout;
pub use edit::Edit;
pub use file::{RuleFamily, read_rules};
pub use hint::narrow;
pub use pair::PairFamily;
pub use sketch::Sketch;
pub use spell::Spelled;
pub use tally::conclude;

use crate::report::{Entry, Location};
use crate::verify::{Options, Outcome, Place};
use llrefine_ir::parse::ParseError;

type Result<T> = std::result::Result<T, ParseError>;

/// The widest integer in a rule.
const MAX_WIDTH: u32 = 1024;

/// One transform, as the pairs of functions that it stands for.
pub trait Family {
    /// The width of each member, in rising order. There is at least one; it is 0 if no width applies.
    fn widths(&self) -> Vec<u32>;

    /// Runs the verifier in this process, so it belongs in a worker.
    fn verify(&self, member: usize, edit: Option<&Edit>, options: &Options) -> Outcome;

    /// The changes that `--suggest` tries.
    fn edits(&self) -> Vec<Edit>;

    /// The words that name its hardest instruction, after "timed out".
    fn suspect(&self) -> String;

    /// The result for the whole, given as the outcome of one pair.
    fn entry(&self, outcome: Outcome) -> Entry;

    fn locate(&self, place: Place) -> Location;
}

/// The widths that a free integer type takes.
#[derive(Clone, Debug, Default, Hash)]
pub struct Widths(Option<Vec<u32>>);

impl Widths {
    fn list(&self) -> &[u32] {
        self.0.as_deref().unwrap_or(&[1, 2, 3, 4, 5, 6, 7, 8, 16, 32, 64])
    }

    /// With these too.
    pub fn with(&self, more: impl Iterator<Item = u32>) -> Widths {
        let all: std::collections::BTreeSet<_> = self.list().iter().copied().chain(more).collect();
        Widths(Some(all.into_iter().collect()))
    }

    fn is_default(&self) -> bool {
        self.0.is_none()
    }
}

/// As in `1-8,16,i32`, or `default`.
impl std::str::FromStr for Widths {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Widths, String> {
        if text == "default" {
            return Ok(Widths(None));
        }
        let width =
            |text: &str| text.trim().trim_start_matches('i').parse().ok().filter(|w| (1..=MAX_WIDTH).contains(w));
        let mut widths = std::collections::BTreeSet::new();
        for item in text.split(',') {
            let (first, last) = item.split_once('-').unwrap_or((item, item));
            let range = width(first).zip(width(last)).filter(|(first, last)| first <= last);
            let expected = || format!("expected `default`, or widths from 1 to {MAX_WIDTH} such as 1-8,16,32");
            widths.extend(range.map(|(first, last)| first..=last).ok_or_else(expected)?);
        }
        Ok(Widths(Some(widths.into_iter().collect())))
    }
}
