//! Makes functions of instructions that stand by themselves, before and after a change.

use super::Note;
use super::pairing::Match;
use super::repair::placeholders;
use super::scan::{Item, Kind, Role, View};
use llrefine_ir::edit::insts;
use llrefine_ir::local_name;

pub fn pairs(view: &View) -> Vec<Match> {
    let loose: Vec<_> = view.items.iter().filter(|item| item.kind == Kind::Loose).collect();
    let paired = loose.windows(2).filter(|pair| matches!(pair[1].role, Role::Arrow | Role::After));
    paired.filter(|pair| pair[0].listing + 1 == pair[1].listing).filter_map(|pair| wrap(pair[0], pair[1])).collect()
}

fn defined(line: &str) -> Option<&str> {
    line.trim().split_once(" = ").map(|(name, _)| name)
}

fn wrap(source: &Item, target: &Item) -> Option<Match> {
    // The target may go on using the source's values.
    let mut borrowing = target.clone();
    for line in source.lines.iter().rev() {
        let Some(name) = defined(&line.1) else { continue };
        let is_own = borrowing.lines.iter().any(|(_, text)| defined(text) == Some(name));
        if !is_own && borrowing.references().any(|(_, used)| used == name) {
            borrowing.lines.insert(0, line.clone());
        }
    }
    let mut parameters = Vec::new();
    [source, &borrowing].iter().try_for_each(|side| free_values(side, &mut parameters))?;
    let parameters: Vec<_> = parameters.iter().map(|(ty, name)| format!("{ty} {name}")).collect();
    let [source, target] = [function(source, "@src", &parameters)?, function(&borrowing, "@tgt", &parameters)?];
    let note = "loose instructions are taken as functions of the values that they lack, returning their last";
    Some(Match::new(&source, &target).noting(Note::guess(source.line() + 1, note)))
}

/// Each has the last type that is written before it on its line.
fn free_values(side: &Item, found: &mut Vec<(String, String)>) -> Option<()> {
    let token = pattern!(r#"%(?:[-\w$.]+|"[^"]*")|<\d+ x \w+>|\b(?:i\d+|ptr|half|bfloat|float|double)\b"#);
    for (_, line) in side.code_lines() {
        let mut ty = None;
        for token in token.find_iter(line).map(|token| token.as_str()) {
            let is_known = found.iter().any(|(_, name)| name == token)
                || side.lines.iter().any(|(_, text)| defined(text) == Some(token));
            match token.starts_with('%') {
                true if !is_known => found.push((ty.map(String::from)?, token.into())),
                true => {}
                false => ty = Some(token),
            }
        }
    }
    Some(())
}

fn function(body: &Item, name: &str, parameters: &[String]) -> Option<Item> {
    let (last_number, last) = body.code_lines().last()?;
    let with = |result: &str, end: &str| {
        let head =
            (body.line().saturating_sub(1).max(1), format!("define {result} {name}({}) {{", parameters.join(", ")));
        let lines =
            [head].into_iter().chain(body.lines.iter().cloned()).chain([(last_number + 1, format!("{end} }}"))]);
        Item { kind: Kind::Function, name: name.into(), lines: lines.collect(), ..body.clone() }
    };
    if let Some(returned) = last.strip_prefix("ret ") {
        return Some(with(pattern!(r"^(?:<\d+ x \w+>|\w+)").find(returned)?.as_str(), ""));
    }
    let draft = with("void", "ret void");
    let globals = draft.references().map(|(_, used)| used).filter(|used| used.starts_with('@') && *used != name);
    let parsed = llrefine_ir::parse::parse(&(draft.code() + &placeholders(globals, &draft.code()))).ok()?;
    let function = parsed.module.function(&name[1..])?;
    Some(match insts(function).filter(|inst| !inst.op.is_terminator()).last()?.result {
        Some(id) => {
            let value = &function.values[id.0 as usize];
            with(&value.ty.to_string(), &format!("ret {} {}", value.ty, local_name(&value.name)))
        }
        None => draft,
    })
}
