//! Shrinks a failing case while it keeps failing.
//!
//! Almost any edit to one side of a pair makes it fail, for a reason of the edit's own. So an edit is made to matching
//! instructions of both sides, or to one side if it is proved that the new failure implies the old. An edit to both
//! can still take away what made another change right. So if one instruction mends the pair, it must mend each candidate.
//!
//! Invariant: every candidate is well-formed, and smaller than the case that it came from.

mod align;
mod case;
mod change;
mod mend;
mod merge;
mod older;
mod step;
mod width;

pub use case::Case;
pub use change::{Change, families};
pub use merge::merge;
pub use older::text_for;

use crate::verify::Side;
use mend::Mend;

pub trait Judge {
    /// Does it fail as the first case did?
    fn fails(&mut self, case: &Case) -> bool;
    /// Is it proved that `target` refines `source`?
    fn refines(&mut self, source: Side, target: Side) -> bool;
    /// Should the search end with what it has?
    fn is_done(&self) -> bool;
}

pub fn reduce(mut case: Case, judge: &mut dyn Judge) -> Case {
    if let Some(tidy) = case.changed(&[]).filter(|tidy| !judge.is_done() && judge.fails(tidy)) {
        case = tidy;
    }
    let mend = (!judge.is_done()).then(|| Mend::of(&case, judge)).flatten();
    loop {
        let before = case.size();
        for family in families() {
            if judge.is_done() {
                return case;
            }
            case = shrink_by(case, &family, mend.as_ref(), judge);
        }
        if case.size() == before {
            return case;
        }
    }
}

/// Tries all of a family's changes at once, then each half, and so on down to each by itself, from the last.
fn shrink_by(
    mut case: Case,
    family: &dyn Fn(&Case) -> Vec<Change>,
    mend: Option<&Mend>,
    judge: &mut dyn Judge,
) -> Case {
    let mut changes = family(&case);
    let mut chunk = if changes.iter().all(Change::combines) { changes.len() } else { 1 };
    while chunk > 0 {
        let mut end = changes.len();
        while end > 0 && !judge.is_done() {
            let start = end.saturating_sub(chunk);
            let smaller = case.changed(&changes[start..end]).filter(|new| new.size() < case.size());
            let unproved = |new: &Case, judge: &mut dyn Judge| match changes[start].side_to_prove() {
                Some(0) => !judge.refines(new.side(0), case.side(0)),
                Some(side) => !judge.refines(case.side(side), new.side(side)),
                None => false,
            };
            let keeps_the_fault = |new: &Case| {
                !unproved(new, judge) && judge.fails(new) && mend.is_none_or(|mend| mend.mends(new, judge))
            };
            if let Some(new) = smaller.filter(keeps_the_fault) {
                changes = family(&new);
                case = new;
            }
            end = start.min(changes.len());
        }
        chunk = if chunk == 1 { 0 } else { chunk.min(changes.len()).div_ceil(2) };
    }
    case
}
