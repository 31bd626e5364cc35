//! Tries out the words that replay a counterexample, and drops those that make no difference.

use crate::verify::{Execution, Options, Side, TraceKind, execute};
use llrefine_clock::Instant;
use std::time::Duration;

/// The most time for dropping words.
const TIME: Duration = Duration::from_millis(300);
const STEPS: usize = 100_000;

/// `None` if the two sides, given the words, do not visibly part, or if the target `is_undefined` and does not show it.
pub fn confirmed(
    sides: [Side; 2],
    mut words: Vec<String>,
    is_undefined: bool,
    options: &Options,
) -> Option<Vec<String>> {
    let (start, options) =
        (Instant::now(), Options { timeout: (options.timeout / 8).min(TIME * 4), ..options.clone() });
    let run = |side: usize, words: &[String]| execute(sides[side], words, STEPS, &options).ok().map(seen);
    let shown = [run(0, &words)?, run(1, &words)?];
    let ends = shown.each_ref().map(|seen| seen[seen.len() - 1].0);
    let undefined = ends.map(|end| end == TraceKind::Undefined);
    if shown[0] == shown[1] || undefined != [false, is_undefined] || ends.contains(&TraceKind::Stopped) {
        return None;
    }
    let first_setting = words.iter().take_while(|word| !word.starts_with("--")).count();
    let mut chunk = words.len() - first_setting;
    while chunk > 0 {
        let mut end = words.len();
        while end > first_setting && start.elapsed() < TIME.min(options.timeout) {
            let from = end.saturating_sub(chunk).max(first_setting);
            let fewer = [&words[..from], &words[end..]].concat();
            if [1, 0].into_iter().all(|side| run(side, &fewer).as_ref() == Some(&shown[side])) {
                words = fewer;
            }
            end = from;
        }
        chunk /= 2;
    }
    Some(words)
}

/// What the environment sees of a run.
fn seen(Execution { steps, end }: Execution) -> Vec<(TraceKind, String)> {
    let visible = steps.into_iter().filter(|step| matches!(step.kind, TraceKind::Event | TraceKind::Memory));
    visible.chain([end]).map(|step| (step.kind, step.text)).collect()
}
