//! JUnit XML: a suite for each file. A miscompile is a failure, and an undecided or known one is skipped.

use super::escape::xml;
use super::{Entry, Report, text, word};
use crate::verify::Verdict;

pub fn render(report: &Report) -> String {
    let mut out = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"llrefine\">\n");
    for suite in report.results.chunk_by(|a, b| a.file == b.file) {
        let failures = suite.iter().filter(|entry| entry.fails()).count();
        let skipped = suite.iter().filter(|entry| entry.verdict != Verdict::Correct).count() - failures;
        let (name, tests, time) = (xml(&suite[0].file), suite.len(), suite.iter().map(|e| e.seconds).sum::<f64>());
        out += &format!(
            "  <testsuite name=\"{name}\" tests=\"{tests}\" failures=\"{failures}\" errors=\"0\" skipped=\"{skipped}\" \
             time=\"{time:.3}\">\n"
        );
        out.extend(suite.iter().map(case));
        out += "  </testsuite>\n";
    }
    if !report.errors.is_empty() {
        out += &format!(
            "  <testsuite name=\"inputs\" tests=\"{0}\" failures=\"0\" errors=\"{0}\">\n",
            report.errors.len()
        );
        for error in &report.errors {
            let name = xml(&error.location.as_ref().map_or("llrefine".into(), |location| location.to_string()));
            out += &format!("    <testcase name=\"{name}\"><error message=\"{}\"/></testcase>\n", xml(&error.message));
        }
        out += "  </testsuite>\n";
    }
    out + "</testsuites>\n"
}

fn case(entry: &Entry) -> String {
    let message = xml(&format!("{}: {}", word(entry.verdict), entry.reason));
    let inside = match entry.verdict {
        _ if entry.is_clean() => String::new(),
        Verdict::Correct => format!("<system-out>{}</system-out>", xml(&text::body(entry, text::Style::default()))),
        _ if entry.fails() => {
            format!("<failure message=\"{message}\">{}</failure>", xml(&text::body(entry, text::Style::default())))
        }
        _ => format!("<skipped message=\"{message}\"/>"),
    };
    let (class, name) = (xml(&entry.file), xml(&entry.title()));
    format!("    <testcase classname=\"{class}\" name=\"{name}\" time=\"{:.3}\">{inside}</testcase>\n", entry.seconds)
}
