//! Reads two listings that stand side by side, as `diff -y` prints them.

use super::line::Mark;

/// A document's lines. Where there are two columns, the left is marked as removed and the right as added.
pub fn separate(lines: Vec<String>) -> Vec<(u32, Mark, String)> {
    let is_fence = |line: &String| line.contains("```") || line.contains("~~~");
    let (mut separated, mut numbers) = (Vec::new(), 1..);
    for block in lines.split_inclusive(is_fence) {
        let column = block.iter().find_map(|line| second_column(line));
        for (line, number) in block.iter().zip(&mut numbers) {
            match column.and_then(|column| sides(line, column)) {
                Some([left, right]) if left.trim() == right.trim() => separated.push((number, Mark::None, left)),
                Some([left, right]) => separated.extend([(number, Mark::Removed, left), (number, Mark::Added, right)]),
                None => separated.push((number, Mark::None, line.clone())),
            }
        }
    }
    separated
}

/// Where the second of two functions starts, if they start on this line.
fn second_column(line: &str) -> Option<usize> {
    let has_two =
        line.trim_start().starts_with("define ") && pattern!(r"(?:\t|  |\| )define .*@").is_match(line.trim_start());
    has_two.then(|| with_spaces(line).rfind("define "))?
}

fn with_spaces(line: &str) -> String {
    line.split_inclusive('\t').fold(String::new(), |mut spaced, part| {
        spaced += part.trim_end_matches('\t');
        let spaces = if part.ends_with('\t') { 8 - spaced.len() % 8 } else { 0 };
        spaced + &" ".repeat(spaces)
    })
}

/// The gutter is trusted over the column, since pasting often changes tabs.
fn sides(line: &str, column: usize) -> Option<[String; 2]> {
    if let Some(found) = pattern!(r"^(.*?\s)[|<](?:\s(.*))?$|^\s{4,}>(?:\s(.*))?$").captures(line) {
        let part = |index| found.get(index).map(|part| part.as_str().to_string());
        return Some([part(1), part(2).or(part(3))].map(Option::unwrap_or_default));
    }
    let words: Vec<_> = line.split_whitespace().collect();
    let (first, second) = words.split_at(words.len() / 2);
    if first == second {
        return Some([first.join(" "), second.join(" ")]);
    }
    let spaced = with_spaces(line);
    let (left, right) = spaced.split_at_checked(column.min(spaced.len()))?;
    let is_code = |side: &str| {
        side.is_empty()
            || side.starts_with([' ', '}'])
            || side.starts_with("define ")
            || side.trim_end().ends_with(':') && !side.trim().contains(' ')
    };
    (is_code(left) && (right.is_empty() || left.ends_with("  "))).then(|| [left.into(), right.into()])
}
