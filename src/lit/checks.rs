//! Gathers the CHECK lines that `update_test_checks.py` writes, function by function.

/// A pattern, and the line that it is on.
pub type Line<'a> = (u32, &'a str);

pub struct FunctionChecks<'a> {
    pub name: String,
    /// The line of the label.
    pub line: u32,
    /// The label and what continues it.
    pub header: String,
    pub body: Vec<Line<'a>>,
    /// Lines may match with others between them, so the body is not known whole.
    pub has_gaps: bool,
}

#[derive(Default)]
pub struct Checks<'a> {
    pub functions: Vec<FunctionChecks<'a>>,
    /// Attribute groups and metadata.
    pub definitions: Vec<Line<'a>>,
}

impl<'a> Checks<'a> {
    pub fn gather(test: &'a str, prefixes: &[String]) -> Checks<'a> {
        let mut checks = Checks::default();
        for (number, line) in (1..).zip(test.lines()) {
            let Some((kind, pattern)) = directive(line, prefixes) else { continue };
            let is_node =
                pattern.starts_with("[[") && (pattern.contains("]] = !") || pattern.contains("]] = distinct !"));
            match (kind, checks.functions.last_mut()) {
                ("-LABEL", _) => checks.functions.push(FunctionChecks {
                    name: function_name(pattern).unwrap_or("").into(),
                    line: number,
                    header: pattern.into(),
                    body: Vec::new(),
                    has_gaps: false,
                }),
                ("", _) if is_node || pattern.starts_with("attributes #") => checks.definitions.push((number, pattern)),
                ("", _) if pattern.starts_with("Function Attrs:") || pattern.starts_with('@') => {}
                ("-SAME", Some(function)) if function.body.is_empty() => function.header += pattern,
                ("-NEXT", Some(function)) => function.body.push((number, pattern)),
                ("", Some(function)) if is_block_label(pattern) => function.body.push((number, pattern)),
                ("-EMPTY", _) | (_, None) => {}
                (_, Some(function)) => function.has_gaps = true,
            }
        }
        checks
    }
}

pub fn is_block_label(pattern: &str) -> bool {
    pattern.ends_with(':') || pattern.ends_with(":]]")
}

/// `("-NEXT", "ret void")`, of `; CHECK-NEXT: ret void`.
fn directive<'a>(line: &'a str, prefixes: &[String]) -> Option<(&'a str, &'a str)> {
    let (word, pattern) = line.trim_start().strip_prefix(';')?.trim_start_matches([';', ' ', '\t']).split_once(':')?;
    let kinds = ["", "-LABEL", "-SAME", "-NEXT", "-EMPTY", "-NOT", "-DAG"];
    let mut suffixes = prefixes.iter().filter_map(|prefix| word.strip_prefix(prefix.as_str()));
    Some((suffixes.find(|kind| kinds.contains(kind) || kind.starts_with("-COUNT-"))?, pattern.trim()))
}

fn function_name(label: &str) -> Option<&str> {
    let name = label.trim_start_matches("define {{[^@]+}}").split_once('@')?.1;
    match name.strip_prefix('"') {
        Some(quoted) => quoted.split('"').next(),
        None => name.split(['(', ' ']).next(),
    }
}
