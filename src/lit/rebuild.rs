//! Rebuilds what `opt` printed from a test's CHECK lines. Each line stays where its CHECK line is, so that messages
//! point into the test.

use super::checks::{Checks, FunctionChecks, is_block_label};
use super::pattern::{UNDEFINED, Variables, next_variable, variable_of, without_undefined};
use crate::driver::Input;
use crate::report::{Location, Problem, global_name};
use llrefine_ir::{Function, Name};
use std::ops::Range;

/// Above any number that a test uses for its own groups and nodes.
const FIRST_NUMBER: u32 = 1_000_000;

pub struct Rebuilt {
    /// The source, with each of `functions` replaced.
    pub target: Input,
    pub functions: Vec<Name>,
    /// Why each other function with CHECK lines is left as it was.
    pub left_out: Vec<Problem>,
}

struct Replacement {
    name: Name,
    /// The lines of the source's function.
    old: Range<u32>,
    new: Vec<(u32, String)>,
    lost_annotations: bool,
}

pub fn from_checks(source: &Input, prefixes: &[String]) -> Result<Rebuilt, Problem> {
    let checks = Checks::gather(&source.text, prefixes);
    let (variables, definitions) = module_variables(source, &checks);
    let (mut replacements, mut left_out) = (Vec::<Replacement>::new(), Vec::new());
    let mut leave_out = |name: &str, line: u32, why: &str| {
        let message = format!("{} is not checked: {why}", global_name(name));
        left_out.push(Problem::at(Location::line(&source.name, line), message));
    };
    for checks in &checks.functions {
        let function = source.module.function(&checks.name).filter(|function| !function.blocks.is_empty());
        let Some(function) = function.filter(|f| replacements.iter().all(|done| done.name != f.name)) else { continue };
        match replacement(source, function, checks, variables.clone()) {
            Ok(replacement) => replacements.push(replacement),
            Err(why) => leave_out(&checks.name, checks.line, &why),
        }
    }
    loop {
        let parsed = Input::parse(&source.name, assemble(source, &replacements, &definitions));
        let rebuilt = |name: &Name| replacements.iter().any(|replacement| replacement.name == *name);
        let fault = match &parsed {
            Ok(target) => target.ill_formed.iter().find(|(name, _)| rebuilt(name)).map(|(_, fault)| fault),
            Err(fault) => Some(fault),
        };
        let line = fault.and_then(|fault| fault.location.as_ref()).map_or(0, |location| location.line);
        let culprit = replacements.iter().rposition(|replacement| replacement.new[0].0 <= line);
        let (Some(fault), Some(culprit)) = (fault, culprit) else {
            let mut target = parsed?;
            if replacements.iter().any(|replacement| replacement.lost_annotations) {
                target
                    .assumptions
                    .push("attributes and metadata that the CHECK lines do not spell out are not checked".into());
            }
            let functions = replacements.into_iter().map(|replacement| replacement.name).collect();
            return Ok(Rebuilt { target, functions, left_out });
        };
        leave_out(
            &replacements.remove(culprit).name,
            line,
            &format!("its CHECK lines are not whole IR: {}", fault.message),
        );
    }
}

/// Also gives the lines that define groups and nodes.
fn module_variables(source: &Input, checks: &Checks) -> (Variables, Vec<(u32, String)>) {
    let mut variables = Variables::default();
    source.module.globals.iter().for_each(|global| variables.know('@', &global.name));
    source.module.functions.iter().for_each(|function| variables.know('@', &function.name));
    for (name, _) in source.text.lines().filter_map(|line| line.strip_prefix('%')?.split_once(" = type ")) {
        variables.know('%', name.trim_matches('"'));
    }
    let defined = |pattern| next_variable(pattern).and_then(|(_, variable, _)| variable.split(':').next());
    let mut usable: Vec<_> =
        checks.definitions.iter().filter_map(|(line, text)| Some((*line, *text, defined(text)?))).collect();
    // A node that cannot be rebuilt takes with it those that refer to it.
    loop {
        variables.numbers = usable.iter().map(|(_, _, name)| name.to_string()).zip(FIRST_NUMBER..).collect();
        let expand = |text| {
            variables
                .expand(text)
                .ok()
                .filter(|text| !text.contains([UNDEFINED.as_bytes()[0] as char, '%']) && !text.contains("!DI"))
        };
        let before = usable.len();
        usable.retain(|(_, text, _)| expand(text).is_some());
        if usable.len() == before {
            let lines = usable.iter().filter_map(|(line, text, _)| Some((*line, expand(text)?))).collect();
            return (variables, lines);
        }
    }
}

fn replacement(
    source: &Input,
    function: &Function,
    checks: &FunctionChecks,
    mut variables: Variables,
) -> Result<Replacement, String> {
    if checks.has_gaps || checks.body.is_empty() {
        return Err("its CHECK lines were not generated, and leave gaps".into());
    }
    let listing = source.listing(function);
    let code = listing.text.lines().map(|line| line.split(';').next().unwrap_or(line).trim_end());
    let header_lines = code.clone().position(|line| line.ends_with('{')).ok_or("its `{` does not end a line")? + 1;
    let old_header = code.take(header_lines).collect::<Vec<_>>().join(" ");
    let spelled_out = checks.header.starts_with("define ") && checks.header.ends_with('{');
    if !spelled_out {
        function.values.iter().take(function.signature.params.len()).for_each(|param| variables.know('%', &param.name));
    }
    let plain_label =
        |pattern: &'_ str| pattern.strip_suffix(':').filter(|label| !label.contains("[[")).map(String::from);
    let numbered = |label: &String| label.bytes().all(|b| b.is_ascii_digit());
    for label in checks.body.iter().filter_map(|(_, pattern)| plain_label(pattern)).filter(|label| !numbered(label)) {
        variables.know('%', label.trim_matches('"'));
    }
    let header = if spelled_out {
        variables.expand(&with_result_type(&checks.header, &old_header))?
    } else {
        old_header.clone()
    };
    let mut new = vec![(checks.line, header)];
    for (line, pattern) in &checks.body {
        let label = plain_label(pattern).filter(numbered).map(|label| variable_of(&label) + ":");
        new.push((*line, label.map_or_else(|| variables.expand(pattern), Ok)?));
    }
    let lost_annotations = new.iter().any(|(_, text)| text.contains(UNDEFINED));
    let old_groups = old_header.split(' ').filter(|word| word.starts_with('#')).collect::<Vec<_>>().join(" ");
    for (at, (_, text)) in new.iter_mut().enumerate() {
        *text = without_undefined(text, if at == 0 { &old_groups } else { "" });
    }
    if let Some(entry) = unnamed_entry(&new).filter(|_| !is_block_label(checks.body[0].1)) {
        new[0].1 += &format!(" {entry}:");
    }
    if let Some((_, last)) = new.last_mut().filter(|(_, last)| last != "}") {
        *last += " }";
    }
    let old = listing.line..listing.line + listing.text.lines().count() as u32;
    Ok(Replacement { name: function.name.clone(), old, new, lost_annotations })
}

/// Older checks match all before the name with a regular expression.
fn with_result_type(header: &str, old_header: &str) -> String {
    header.replacen("define {{[^@]+}}", old_header.split('@').next().unwrap_or(""), 1)
}

/// A block that a phi names and no label defines is the entry.
fn unnamed_entry(lines: &[(u32, String)]) -> Option<String> {
    let phis = lines.iter().filter(|(_, text)| text.contains(" = phi "));
    let mut blocks =
        phis.flat_map(|(_, phi)| phi.split(", %").skip(1)).filter_map(|rest| Some(rest.split_once(" ]")?.0));
    blocks.find(|block| lines.iter().all(|(_, text)| text.strip_suffix(':') != Some(block))).map(String::from)
}

fn assemble(source: &Input, replacements: &[Replacement], definitions: &[(u32, String)]) -> String {
    let mut lines: Vec<&str> = source.text.lines().collect();
    for line in replacements.iter().flat_map(|replacement| replacement.old.clone()) {
        lines[line as usize - 1] = "";
    }
    for (line, text) in replacements.iter().flat_map(|replacement| &replacement.new) {
        lines[*line as usize - 1] = text;
    }
    lines.extend(definitions.iter().map(|(_, text)| text.as_str()));
    lines.join("\n")
}
