//! The report for a terminal. The phrases that scripts written for Alive2 search for each start a line.

use super::finding::LINT;
use super::{BehaviourChange, Document, Entry, Report, Standing, counted, global_name, printable, tables, word};
use crate::verify::{Binding, Counterexample, Habit, Stats, Trace, Verdict};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    /// Leave out the two traces of a counterexample.
    pub quiet: bool,
    pub colour: bool,
}

/// How many undecided changes of a pipeline get lines of their own. The closing tables count them all.
const MOST_UNDECIDED: usize = 10;
/// More files than this that are skipped for one reason share a line.
const MOST_SKIPPED: usize = 5;

/// Prints results one after another.
#[derive(Default)]
pub struct Printer {
    pub style: Style,
    undecided: usize,
}

impl Printer {
    pub fn new(style: Style) -> Printer {
        Printer { style, undecided: 0 }
    }

    /// Of the many results that passes make, a correct one prints nothing and an undecided one a line or two.
    pub fn entry(&mut self, entry: &Entry) -> String {
        let brief = entry.pass.is_some() && entry.changed_behaviour().is_none() && entry.behaviour_unknown.is_none();
        match entry.verdict {
            Verdict::Correct if brief => String::new(),
            Verdict::Bounded | Verdict::Unknown | Verdict::Unsupported if brief => self.undecided(entry),
            _ => format!("{}\n{}\n", headline(entry, self.style), body(entry, self.style)),
        }
    }

    fn undecided(&mut self, entry: &Entry) -> String {
        if entry.change.is_some() && entry.baseline.is_none() {
            self.undecided += 1;
            if self.undecided == MOST_UNDECIDED + 1 {
                return "Further undecided changes are only counted; --format json or html lists them.\n".into();
            } else if self.undecided > MOST_UNDECIDED {
                return String::new();
            }
        }
        format!("{}  {}\n{}", headline(entry, self.style), printable(&entry.reason), field("again", &entry.replay))
    }
}

fn headline(entry: &Entry, style: Style) -> String {
    let colour = match entry.verdict {
        Verdict::Correct => 32,
        Verdict::Incorrect => 31,
        _ => 33,
    };
    let verdict = word(entry.verdict);
    let verdict = if style.colour { format!("\x1b[1;{colour}m{verdict}\x1b[0m") } else { verdict.into() };
    let standing = match entry.baseline {
        Some(Standing::New) => "  (not in the baseline)",
        Some(Standing::Known) => "  (in the baseline)",
        Some(Standing::Regressed) => "  (correct in the baseline)",
        None => "",
    };
    let changes = if entry.changed_behaviour().is_some() { "  but behaviour changes" } else { "" };
    let guessed = if entry.guessed { "  (depends on a guess)" } else { "" };
    format!("{verdict}  {}  {}{changes}{guessed}{standing}", printable(&entry.readable_title()), entry.place_for_user())
}

/// What comes before an audit's results.
pub fn document(document: &Document) -> String {
    document.lines().iter().map(|(word, line)| format!("{word:8} {}\n", printable(line))).collect::<String>() + "\n"
}

/// All that follows a result's first line.
pub fn body(entry: &Entry, style: Style) -> String {
    let reason = printable(&entry.reason);
    let mut out = match entry.verdict {
        Verdict::Correct => "Transformation seems to be correct!\n".into(),
        Verdict::Bounded => {
            format!("No counterexample within the loop bound; nothing is claimed past it.\n  {reason}\n")
        }
        Verdict::Incorrect if entry.method == LINT => format!("{reason}\n"),
        Verdict::Incorrect => format!("Transformation doesn't verify!\nERROR: {reason}\n"),
        Verdict::Unknown | Verdict::Unsupported => format!("ERROR: {reason}\n"),
    };
    let explanation = entry.counterexample.as_ref().map_or("", |example| &example.explanation);
    if entry.place_in_ir().excerpt.is_some() {
        out += &entry.place_in_ir().underlined(explanation);
    } else if !explanation.is_empty() {
        out += &format!("  {}\n", printable(explanation));
    }
    if let Some(example) = entry.counterexample.as_ref().filter(|_| entry.method != LINT) {
        out += &counterexample(example, style);
    }
    out += &match (&entry.behaviour_change, &entry.behaviour_unknown) {
        (Some(Some(change)), _) => behaviour_change(change, style),
        (_, Some(why)) => format!("  not known whether behaviour changes: {}\n", printable(why)),
        (Some(None), None) if entry.verdict == Verdict::Correct => {
            "  invisible: a machine runs both sides alike\n".into()
        }
        _ => String::new(),
    };
    if entry.vacuous {
        out += &format!("  vacuous: {}, so any target refines it\n", entry.why_vacuous());
    }
    if let Some(rule) = &entry.rule_text {
        out += &format!("\n{}\n", rule.lines().map(|line| printable(line) + "\n").collect::<String>());
    }
    out += &field("weakest", &entry.weakest.as_ref().map(|weakest| weakest.to_string()));
    out += &field("widths", &entry.widths.as_ref().map(|widths| widths.to_string()).filter(|text| !text.is_empty()));
    match entry.suggestions.as_deref() {
        Some([]) => out += "  suggestion: none\n",
        found => out.extend(found.into_iter().flatten().map(|one| one.render("  suggestion"))),
    }
    for assumption in &entry.assumptions {
        out += &format!("  assuming: {}\n", printable(assumption));
    }
    out += &field("confirmed by", &entry.evidence.confirmed_by);
    out += &match &entry.evidence.certificates[..] {
        [] => String::new(),
        [only] => field("certificate", &Some(only.clone())),
        [first, rest @ ..] => field("certificates", &Some(format!("{first} and {} more", rest.len()))),
    };
    if entry.verdict != Verdict::Correct {
        out += &field("symbol", &entry.demangled.as_ref().map(|_| global_name(&entry.function)));
        out += &field("in the IR", &entry.source.as_ref().map(|_| entry.place_in_ir().to_string()));
        out += &field("compiler", &entry.compiler);
    }
    out + &field("hint", &entry.hint) + &field("replay", &entry.replay)
}

fn field(name: &str, value: &Option<String>) -> String {
    value.as_ref().map_or_else(String::new, |value| format!("  {name}: {}\n", printable(value)))
}

fn behaviour_change(change: &BehaviourChange, style: Style) -> String {
    let [what, why, conclusion] = [change.what(), change.why(), change.conclusion()].map(|text| printable(&text));
    let (place, example) = (change.location.underlined(""), counterexample(&change.input, style));
    format!("Behaviour changes {what}.\nIt is {why}.\n{place}{conclusion}\n{example}")
}

fn counterexample(example: &Counterexample, style: Style) -> String {
    let mut out = format!("\nExample:\n{}{}", bindings(&example.inputs), bindings(&example.environment));
    if example.inputs.is_empty() && example.environment.is_empty() {
        out += "(no input is needed)\n";
    }
    for (side, Trace { steps, end }) in [("Source", &example.source), ("Target", &example.target)] {
        let steps = if style.quiet { String::new() } else { bindings(steps) };
        out += &format!("\n{side}:\n{steps}=> {}\n", printable(end));
    }
    out
}

fn bindings(bindings: &[Binding]) -> String {
    bindings.iter().map(|b| printable(&b.to_string()) + "\n").collect()
}

pub fn skipped(report: &Report) -> String {
    let mut left = BTreeMap::<&str, usize>::new();
    report.skipped.iter().for_each(|skipped| *left.entry(&skipped.message).or_default() += 1);
    let mut out = String::new();
    for skipped in &report.skipped {
        match left.get(&*skipped.message).copied() {
            Some(count) if count > MOST_SKIPPED => {
                out += &format!("skipped  {skipped} (and in {} more places)\n", count - 1);
                left.remove(&*skipped.message);
            }
            Some(_) => out += &format!("skipped  {skipped}\n"),
            None => {}
        }
    }
    out
}

/// What follows the last result.
pub fn summary(report: &Report) -> String {
    let mut out = skipped(report) + &tables::render(report);
    let (correct, incorrect) = (report.count(Verdict::Correct), report.count(Verdict::Incorrect));
    out += &format!(
        "Summary:\n  {correct} correct transformations\n  {incorrect} incorrect transformations\n  {} failed-to-prove \
         transformations\n",
        report.results.len() - correct - incorrect
    );
    if !report.errors.is_empty() {
        out += &format!("  {} errors\n", report.errors.len());
    }
    for line in conclusions(report) {
        out += &(printable(&line) + "\n");
    }
    out
}

/// What a reader should know of the run as a whole, a sentence each.
pub fn conclusions(report: &Report) -> Vec<String> {
    let mut lines = Vec::new();
    if report.results.iter().any(|entry| entry.pass.is_some()) {
        lines.push(format!("{}: {}", counted(report.results.len(), "change"), report.tally()));
    }
    let compilers: BTreeSet<_> = report.results.iter().filter_map(|entry| entry.compiler.as_ref()).collect();
    lines.extend(compilers.into_iter().map(|compiler| format!("Compiler: {compiler}")));
    if let Some(first) = report.results.iter().find(|entry| entry.change.is_some() && entry.fails()) {
        lines.push(format!("First pass to blame: {}", first.readable_title()));
    }
    for assumption in Habit::ALL.map(Habit::assumption) {
        let rests_on_it = |entry: &&Entry| entry.assumptions.iter().any(|own| own == assumption);
        let passed = report.results.iter().filter(|entry| matches!(entry.verdict, Verdict::Correct | Verdict::Bounded));
        let count = passed.filter(rests_on_it).count();
        lines.extend((count > 0).then(|| format!("{count} passed only with {assumption}")));
    }
    let changes = report.results.iter().filter_map(Entry::changed_behaviour).count();
    lines.extend((changes > 0).then(|| format!("Legal changes of behaviour: {changes}")));
    let count = |standing| report.results.iter().filter(|entry| entry.baseline == Some(standing)).count();
    let (new, known, regressed) = (count(Standing::New), count(Standing::Known), count(Standing::Regressed));
    if new + known + regressed > 0 {
        lines.push(format!("Baseline: {new} new miscompiles, {known} known, {regressed} no longer proved"));
    }
    lines.extend(report.stopped.as_ref().map(|reason| format!("Incomplete: {reason}")));
    lines
}

/// The totals of every result's statistics.
pub fn stats(report: &Report) -> String {
    let all = || report.results.iter().filter_map(|entry| entry.stats.as_ref());
    let section = |title: &str, decimals: usize, rows: &dyn Fn(&Stats) -> Vec<(&String, f64)>| {
        let mut totals = BTreeMap::<&String, f64>::new();
        for (name, amount) in all().flat_map(rows) {
            *totals.entry(name).or_default() += amount;
        }
        let mut totals: Vec<_> = totals.into_iter().collect();
        totals.sort_by(|a, b| b.1.total_cmp(&a.1));
        let rows: String = totals.iter().map(|(name, total)| format!("{total:>12.decimals$}  {name}\n")).collect();
        format!("{title}:\n{rows}")
    };
    fn counts(map: &BTreeMap<String, u64>) -> Vec<(&String, f64)> {
        map.iter().map(|(name, count)| (name, *count as f64)).collect()
    }
    section("Seconds by stage", 4, &|stats| stats.seconds_by_stage.iter().map(|(name, time)| (name, *time)).collect())
        + &section("Solver calls", 0, &|stats| counts(&stats.solver_calls))
        + &section("Rule hits", 0, &|stats| counts(&stats.rule_hits))
        + &format!("Results from the cache: {}\n", report.results.iter().filter(|entry| entry.cached).count())
}
