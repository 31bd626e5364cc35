//! JUnit XML: a suite for each file. A miscompile is a failure, and an undecided or known one is skipped.

use super::{Entry, Problem, Report, printable, text, word};
use crate::verify::Verdict;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use std::time::Duration;

pub fn render(report: &Report) -> String {
    let mut all = quick_junit::Report::new("llrefine");
    for entries in report.results.chunk_by(|a, b| a.file == b.file) {
        let mut suite = TestSuite::new(printable(&entries[0].file));
        suite.set_time(time(entries.iter().map(|entry| entry.seconds).sum())).add_test_cases(entries.iter().map(case));
        all.add_test_suite(suite);
    }
    if !report.errors.is_empty() {
        let mut suite = TestSuite::new("inputs");
        suite.add_test_cases(report.errors.iter().map(error));
        all.add_test_suite(suite);
    }
    all.to_string().expect("writing to memory does not fail")
}

fn case(entry: &Entry) -> TestCase {
    let body = || text::body(entry, text::Style::default());
    let mut status = match entry.verdict {
        Verdict::Correct => TestCaseStatus::success(),
        _ if entry.fails() => TestCaseStatus::non_success(NonSuccessKind::Failure),
        _ => TestCaseStatus::skipped(),
    };
    status.set_message(format!("{}: {}", word(entry.verdict), printable(&entry.reason)));
    if entry.fails() {
        status.set_description(body());
    }
    let mut case = TestCase::new(printable(&entry.title()), status);
    case.set_classname(printable(&entry.file)).set_time(time(entry.seconds));
    if entry.changed_behaviour().is_some() {
        case.set_system_out(body());
    }
    case
}

fn error(problem: &Problem) -> TestCase {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status.set_message(problem.message.lines().map(printable).collect::<Vec<_>>().join("\n"));
    TestCase::new(problem.location.as_ref().map_or("llrefine".into(), |location| location.to_string()), status)
}

fn time(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}
