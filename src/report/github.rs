//! GitHub Actions' workflow commands, which become annotations on a pull request.

use super::{Entry, Location, Report, Standing, text, word};

/// GitHub shows few annotations, and a large run leaves thousands of results undecided.
const MOST_NOTICES: usize = 50;

/// A miscompile that the baseline knows is not this pull request's doing, so it is only counted.
pub fn render(report: &Report) -> String {
    let mut out = String::new();
    for error in &report.errors {
        out += &command("error", error.location.as_deref(), "llrefine", &error.message);
    }
    let mut notices = 0;
    for entry in report.results.iter().filter(|entry| !entry.is_clean() && entry.baseline != Some(Standing::Known)) {
        let level = level(entry);
        notices += usize::from(level == "notice");
        if level != "notice" || notices <= MOST_NOTICES {
            let title = format!("{} {}", word(entry.verdict), entry.readable_title());
            let body = text::body(entry, text::Style { quiet: true, colour: false });
            out += &command(level, Some(entry.place_for_user()), &title, &body);
        }
    }
    let summary = [vec![report.tally()], text::conclusions(report)].concat().join("\n");
    out + &command("notice", None, "llrefine", &summary)
}

fn level(entry: &Entry) -> &'static str {
    match entry.baseline {
        _ if entry.fails() => "error",
        None if entry.changed_behaviour().is_none() => "notice",
        _ => "warning",
    }
}

/// One line, whatever the text holds.
fn command(level: &str, location: Option<&Location>, title: &str, message: &str) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let place = location.map_or_else(String::new, |at| format!("file={},line={},", property(&at.file), at.line.max(1)));
    format!("::{level} {place}title={}::{}\n", property(title), data(message.trim_end()))
}
