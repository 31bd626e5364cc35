//! One self-contained page. The report goes in as JSON, and the page's script puts it on screen only as text nodes.

use super::{Report, tables, text};

pub fn render(report: &Report) -> String {
    let titles: Vec<_> = report.results.iter().map(|entry| entry.readable_title()).collect();
    let data = serde_json::json!({
        "report": report,
        "titles": titles,
        "tally": report.tally(),
        "conclusions": text::conclusions(report),
        "tables": tables::render(report),
    });
    include_str!("page/page.html")
        .replacen("/*STYLE*/", include_str!("page/page.css"), 1)
        .replacen("/*SCRIPT*/", include_str!("page/page.js"), 1)
        .replacen("/*DATA*/", &data.to_string().replace('<', "\\u003c"), 1)
}
