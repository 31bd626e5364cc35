//! Verifies a rule, or a pair at many widths, one member after the other. The command line spreads them over workers.

use crate::{Event, host};
use llrefine::report::{Entry, Problem};
use llrefine::rule::{Edit, Family, conclude};
use llrefine::verify::{Options, Outcome, Verdict};
use llrefine_clock::Instant;

pub fn verify(family: &dyn Family, options: &Options, suggest: bool) -> Entry {
    let start = Instant::now();
    let mut entry = conclude(family, outcomes(family, None, options), options);
    entry.seconds = start.elapsed().as_secs_f64();
    if suggest && entry.verdict == Verdict::Correct && !entry.vacuous {
        entry.suggestions = Some(family.edits().iter().filter_map(|edit| suggestion(family, edit, options)).collect());
    }
    entry
}

fn suggestion(family: &dyn Family, edit: &Edit, options: &Options) -> Option<Problem> {
    host::send(&Event::Progress);
    let verdict = |outcome: Option<Outcome>| outcome.map_or(Verdict::Unknown, |outcome| outcome.verdict);
    let finding = match outcomes(family, Some(edit), options).into_iter().map(verdict).max()? {
        Verdict::Correct => edit.finding(),
        Verdict::Incorrect => return None,
        _ => format!("not decided whether {}", edit.finding()),
    };
    Some(Problem::at(family.locate(edit.place), finding))
}

/// Narrowest first, until one is refuted or the time is up. `None` is a member that was not tried.
fn outcomes(family: &dyn Family, edit: Option<&Edit>, options: &Options) -> Vec<Option<Outcome>> {
    let start = Instant::now();
    let mut outcomes = vec![None; family.widths().len()];
    for (member, slot) in outcomes.iter_mut().enumerate() {
        let timeout = options.timeout.saturating_sub(start.elapsed());
        if timeout.is_zero() {
            break;
        }
        let verdict = slot.insert(family.verify(member, edit, &Options { timeout, ..options.clone() })).verdict;
        if verdict == Verdict::Incorrect || edit.is_some() && verdict != Verdict::Correct {
            break;
        }
    }
    outcomes
}
