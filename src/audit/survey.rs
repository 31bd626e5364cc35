//! Says what a document holds.

use super::line::{Line, Mark};
use super::scan::View;
use crate::report::counted;
use std::collections::BTreeSet;

pub fn describe(lines: &[Line], view: &View) -> Vec<String> {
    let hunks: Vec<_> = lines.iter().filter(|line| line.starts_hunk()).collect();
    let in_diff = |first: u32| {
        let before = lines[..lines.partition_point(|line| line.number <= first)].iter().rev();
        before
            .take_while(|line| line.starts_hunk() || line.text.is_empty() || line.text.starts_with(' '))
            .any(Line::starts_hunk)
    };
    let (mut found, mut in_functions) = (Vec::new(), BTreeSet::new());
    view.functions()
        .for_each(|function| in_functions.extend(function.line()..=function.lines[function.lines.len() - 1].0));
    let sizes = view.listings().filter(|listing| !in_diff(listing[0].line()));
    let sizes: Vec<_> = sizes.map(|listing| listing.iter().filter(|item| item.is_function()).count()).collect();
    match sizes[..] {
        [] => {}
        [size] => found.push(format!("a module of {}", counted(size, "function"))),
        _ => found.push(format!("{} listings of IR, with {} functions", sizes.len(), sizes.iter().sum::<usize>())),
    }
    found.extend((!hunks.is_empty()).then(|| format!("a diff of {}", counted(hunks.len(), "hunk"))));
    let outside = || lines.iter().filter(|line| !in_functions.contains(&line.number));
    let instructions: Vec<_> = outside()
        .filter(|line| pattern!(r"^[^;]*%[-\w.]+ = [a-z]+ ").is_match(&line.text) && !line.text.contains("= type "))
        .collect();
    if !instructions.is_empty() {
        let undefined =
            instructions.iter().filter(|line| pattern!(r"\b(?:undef|poison)\b").is_match(&line.text)).count();
        let hint = format!(
            ", {undefined} with an undef or poison operand (`llrefine lint` says of a whole function which can be read)"
        );
        let count = counted(instructions.len(), "instruction");
        found.push(format!("{count} outside any whole function{}", if undefined > 0 { &hint } else { "" }));
    }
    let is_cpp = |line: &&Line| {
        pattern!(r"^\s*[^;\s].*(?:\w::\w|\w->\w|\);$|\) \{$|= .*;$)").is_match(&line.text)
            && !line.text.contains("define ")
    };
    let cpp: Vec<_> = outside().filter(|line| !line.starts_hunk()).filter(is_cpp).collect();
    if cpp.len() > 1 {
        let changed = cpp.iter().any(|line| line.mark != Mark::None);
        found.push(format!("{}C or C++, which is not IR", if changed { "a change to " } else { "" }));
    }
    let commands =
        outside().filter(|line| line.text.trim_start().starts_with("$ ") || line.text.contains("; RUN:")).count();
    found.extend((commands > 0).then(|| format!("{}, not run", counted(commands, "command"))));
    let all = |pattern: &regex_lite::Regex| -> BTreeSet<&str> {
        lines
            .iter()
            .flat_map(|line| pattern.find_iter(&line.text).map(|found| found.as_str()).collect::<Vec<_>>())
            .collect()
    };
    let pipelines = Vec::from_iter(all(pattern!(r"\B--?passes=[-\w,<>()]+")));
    found.extend((!pipelines.is_empty()).then(|| format!("a mention of {}", pipelines.join(" and "))));
    let links = all(pattern!(r"https?://[\w./?=&%#-]*\w"))
        .into_iter()
        .map(|link| link.trim_end_matches(".diff"))
        .collect::<BTreeSet<_>>()
        .len();
    found.extend((links > 0).then(|| format!("{}, not fetched", counted(links, "link"))));
    if sizes.is_empty() && instructions.is_empty() && view.functions().next().is_none() {
        found.insert(0, "no IR".into());
    }
    found
}
