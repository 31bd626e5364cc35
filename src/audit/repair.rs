//! Supplies what a module refers to and the document left out.

use super::Note;
use llrefine_ir::edit::insts;
use llrefine_ir::{Function, Module, Op, Type, Value, global_name, print_function};
use regex_lite::Captures;
use std::collections::{BTreeMap, BTreeSet};

/// Each name with its sigil, and a line that uses it. Most that start with `%` are values, and not missing at all.
pub type Missing = BTreeMap<String, u32>;

/// Metadata that has no bearing on what a function does.
const HARMLESS: [&str; 7] = ["dbg", "prof", "annotation", "srcloc", "DIAssignID", "heapallocsite", "nosanitize"];
/// Metadata whose node is always empty.
const EMPTY: [&str; 4] = ["noundef", "nonnull", "invariant.load", "unpredictable"];

pub fn supply(drafts: Vec<(String, &Missing)>, notes: &mut Vec<Note>) -> Vec<String> {
    let globals =
        |missing: &Missing| -> Vec<String> { missing.keys().filter(|name| name.starts_with('@')).cloned().collect() };
    let (mut texts, mut modules) = (Vec::new(), Vec::new());
    for (text, missing) in &drafts {
        let mut text = without_missing_nodes(text, missing, notes);
        for (name, line) in missing.iter() {
            match &name[..1] {
                "$" => text += &format!("{name} = comdat any\n"),
                "#" => {
                    text += &format!("attributes {name} = {{ \"unknown\" }}\n");
                    notes.push(Note::guess(
                        *line,
                        format!("`attributes {name}` is missing, and is taken to promise nothing"),
                    ));
                }
                _ => {}
            }
        }
        let stand_ins = placeholders(globals(missing).iter().map(|name| &**name), &text);
        modules.extend(parse_with_types(&mut text, &stand_ins, notes));
        texts.push(text);
    }
    for (text, (_, missing)) in texts.iter_mut().zip(&drafts) {
        for name in globals(missing).iter().filter(|name| !name.starts_with("@llvm.")) {
            let declared = declare(name, &modules).unwrap_or_else(|| placeholders([&**name].into_iter(), text));
            notes.push(Note::guess(
                missing[name],
                format!("{name} is not declared, and is taken to be `{}`", declared.trim()),
            ));
            *text += &format!("{}\n", declared.trim());
        }
    }
    texts
}

/// Declarations that let a text be parsed, whatever it does with the names. The parser declares intrinsics itself.
pub fn placeholders<'a>(names: impl Iterator<Item = &'a str>, text: &str) -> String {
    let names: BTreeSet<_> = names.filter(|name| !name.starts_with("@llvm.")).collect();
    let placeholder = |name: &str| {
        let mut uses = pattern!(r"(addrspace\(\d+\))\*? (@[-\w$.]+)").captures_iter(text);
        let space = uses.find(|found| found[2] == *name).map(|found| format!("{} ", &found[1])).unwrap_or_default();
        format!("\n{name} = external {space}global [0 x i8]")
    };
    names.into_iter().map(placeholder).collect()
}

/// A named type that is missing is made opaque, which is enough where it stands only behind pointers.
fn parse_with_types(text: &mut String, stand_ins: &str, notes: &mut Vec<Note>) -> Option<Module> {
    loop {
        let parsed = llrefine_ir::parse::parse(&format!("{text}{stand_ins}"));
        let faults = parsed
            .as_ref()
            .map_or_else(|error| vec![error], |parsed| parsed.ill_formed.iter().map(|(_, why)| why).collect());
        let missing = faults
            .into_iter()
            .find_map(|fault| Some((fault.span.line, fault.message.strip_prefix("undefined type ")?)));
        let Some((line, name)) = missing.map(|(line, name)| (line, name.trim_matches('`'))) else {
            return parsed.ok().map(|parsed| parsed.module);
        };
        let definition = format!("{name} = type opaque\n");
        if text.contains(&definition) {
            return None;
        }
        *text += &definition;
        notes.push(Note::sure(line, format!("the type {name} is missing, and is left opaque")));
    }
}

/// A function, if the name is called; else a variable of the first type that it is accessed with.
fn declare(name: &str, modules: &[Module]) -> Option<String> {
    let is_it = |value: &Value| matches!(value, Value::Global(found) if global_name(found) == name);
    modules.iter().find_map(|module| {
        let all = || module.functions.iter().flat_map(insts);
        let called = all().filter_map(|inst| inst.call()).find(|call| is_it(&call.callee.value));
        if let Some((call, Value::Global(name))) = called.map(|call| (call, &call.callee.value)) {
            let function = Function {
                convention: call.convention.clone(),
                ..Function::declaration(name.clone(), call.signature.clone())
            };
            return Some(print_function(module, &function));
        }
        all().find_map(|inst| {
            let (ty, address) = match &inst.op {
                Op::Load(_) => (&inst.ty, &inst.operands[0]),
                Op::Store(_) => (&inst.operands[0].ty, &inst.operands[1]),
                _ => return None,
            };
            (is_it(&address.value) && address.ty == Type::Ptr(0)).then(|| format!("{name} = external global {ty}"))
        })
    })
}

/// A node that refers to a missing one is as good as missing.
fn without_missing_nodes(text: &str, missing: &Missing, notes: &mut Vec<Note>) -> String {
    let mut lost: BTreeSet<&str> = missing.keys().map(|name| &**name).filter(|name| name.starts_with('!')).collect();
    if lost.is_empty() {
        return text.into();
    }
    let mut lines: Vec<&str> = text.lines().collect();
    let uses_lost =
        |line: &str, lost: &BTreeSet<&str>| pattern!(r"!\d+").find_iter(line).any(|node| lost.contains(node.as_str()));
    while let Some(line) = lines.iter_mut().find(|line| line.trim_start().starts_with('!') && uses_lost(line, &lost)) {
        lost.extend(std::mem::take(line).split_whitespace().next());
    }
    let repaired = (1..).zip(lines).map(|(number, line)| {
        let line =
            pattern!(r",? !([-\w.]+) (!\d+)").replace_all(line, |found: &Captures| match (&found[1], &found[2]) {
                (_, node) if !lost.contains(node) => found[0].to_string(),
                (kind, _) if EMPTY.contains(&kind) => {
                    notes.push(Note::sure(number, format!("the node of `!{kind}` is missing, and can only be empty")));
                    format!(", !{kind} !{{}}")
                }
                (kind, _) => {
                    let text = format!("`!{kind}` is dropped where its node is missing");
                    notes.push(Note { line: number, text, guess: !HARMLESS.contains(&kind) });
                    String::new()
                }
            });
        let is_debug = line.contains("#dbg_") || line.contains("call void @llvm.dbg.");
        if is_debug && uses_lost(&line, &lost) {
            notes.push(Note::sure(number, "debug records are dropped where their nodes are missing"));
            return "\n".into();
        }
        format!("{line}\n")
    });
    repaired.collect()
}
