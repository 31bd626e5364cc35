//! Gives the target of a proved rule every flag that it can carry.

use crate::report::Problem;
use crate::rule::{Family, RuleFamily, Sketch};
use crate::verify::{Options, Outcome, Place, Verdict, Which};
use llrefine_clock::Instant;

/// Adds to `sketch` each flag that is proved together with those before it, and lists them at their places in
/// `original`, with those that are not decided. `proved` is the rule that `sketch` holds.
pub fn strengthen(
    original: &RuleFamily,
    proved: &RuleFamily,
    sketch: &mut Sketch,
    options: &Options,
    deadline: Instant,
) -> Vec<Problem> {
    let mut edits = proved.edits();
    edits.retain(|edit| edit.added_flag().is_some());
    let mut added = Vec::new();
    // Each flag goes right after the opcode, so the last comes first.
    for (left, edit) in edits.iter().enumerate().rev() {
        let (Some(flag), Some(index)) = (edit.added_flag(), sketch.index_of_line(edit.place.span.line)) else {
            continue;
        };
        let mut stronger = sketch.clone();
        let (span, line) = &mut stronger.lines[index];
        let Some((name, instruction)) = line.split_once('=') else { continue };
        let Some((opcode, rest)) = instruction.trim_start().split_once(char::is_whitespace) else { continue };
        let place = Place { side: Which::Target, span: *span };
        *line = format!("{name}= {opcode} {flag} {rest}");
        // Most flags are refuted at once, so each may take more than its share.
        let timeout = deadline.saturating_duration_since(Instant::now()) / (left as u32 + 1).min(3);
        let Ok(family) = original.reread(&stronger) else { continue };
        let outcomes = family.verify_up_to(u32::MAX, &Options { timeout, ..options.clone() });
        let verdict = |outcome: &Option<Outcome>| outcome.as_ref().map_or(Verdict::Unknown, |outcome| outcome.verdict);
        let finding = match outcomes.iter().map(verdict).max() {
            Some(Verdict::Incorrect) => continue,
            Some(Verdict::Correct) => {
                *sketch = stronger;
                edit.finding()
            }
            _ => format!("not decided whether {}, so it is left off", edit.finding()),
        };
        added.insert(0, Problem::at(original.locate(place), finding));
    }
    added
}
