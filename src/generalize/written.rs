//! Writes a pair of functions as a rule, with its types and its literals.

use crate::verify::{Place, Side, Which};
use llrefine_ir::MetadataKind;
use llrefine_ir::{Function, Inst, Op, Tail, Value, ValueId, print_inst};
use std::collections::BTreeSet;

/// The rule's text, or the place that a rule has no words for.
pub fn rule_text(name: &str, source: Side, target: Side) -> Result<String, (Place, String)> {
    if source.function.signature != target.function.signature {
        let place = Place { side: Which::Target, span: target.function.span };
        return Err((place, "the two functions have different types".into()));
    }
    let mut taken = BTreeSet::new();
    let mut source = plain(source.function, Which::Source)?;
    for value in &mut source.values {
        value.name = fresh_name(&value.name, &mut taken).into();
    }
    let mut lines: Vec<_> = body(&source).iter().map(|inst| print_inst(&source, inst).trim().to_string()).collect();
    let mut target = plain(target.function, Which::Target)?;
    for index in 0..target.signature.params.len() {
        target.values[index].name = source.values[index].name.clone();
    }
    let root = returned(&source).filter(|id| body(&source).last().is_some_and(|inst| inst.result == Some(*id)));
    let root = root.map(|id| source.values[id.0 as usize].name.clone());
    let (originals, mut defines_root) = (lines.clone(), false);
    let ret = |function: &Function| print_inst(function, terminator(function)).trim().to_string();
    lines.extend(root.is_none().then(|| ret(&source)));
    lines.push("=>".into());
    for inst in body(&target).to_vec() {
        let Some(id) = inst.result else {
            lines.push(print_inst(&target, &inst).trim().into());
            continue;
        };
        let line = print_inst(&target, &inst);
        let computed = |line: &str| line.split_once(" = ").map(|(_, computed)| computed.to_string());
        let same = originals.iter().position(|original| inst.op != Op::Freeze && computed(original) == computed(&line));
        let same = same.and_then(|at| body(&source)[at].result).map(|id| &source.values[id.0 as usize].name);
        // The target's names are new, since a name of the source would be compared with the source's value.
        let name = match (same.filter(|same| Some(*same) != root.as_ref()), &root) {
            (Some(same), _) => {
                target.values[id.0 as usize].name = same.clone();
                continue;
            }
            (None, Some(root)) if returned(&target) == Some(id) => {
                defines_root = true;
                root.clone()
            }
            (None, _) => fresh_name(&target.values[id.0 as usize].name, &mut taken).into(),
        };
        target.values[id.0 as usize].name = name;
        lines.push(print_inst(&target, &inst).trim().into());
    }
    match root {
        Some(_) if defines_root => {}
        Some(root) => lines.push(ret(&target).replacen("ret", &format!("%{root} ="), 1)),
        None => lines.push(ret(&target)),
    }
    Ok(format!("Name: {}\n{}\n", name.replace(|c: char| c.is_control() || c == ';', " "), lines.join("\n")))
}

/// The function without what says nothing of its values: tail markers, and metadata for debuggers.
fn plain(function: &Function, side: Which) -> Result<Function, (Place, String)> {
    let mut function = function.clone();
    let last = terminator(&function);
    if function.blocks.len() > 1 || last.op != Op::Ret || last.operands.is_empty() {
        return Err((Place { side, span: last.span }, "a rule is one block that returns a value".into()));
    }
    for inst in &mut function.blocks[0].insts {
        inst.metadata.retain(|(kind, _)| !kind.is(MetadataKind::Debug));
        if let Op::Call(call) = &mut inst.op {
            call.tail = Tail::None;
        }
    }
    Ok(function)
}

fn body(function: &Function) -> &[Inst] {
    function.blocks[0].insts.split_last().map_or(&[], |(_, body)| body)
}

fn terminator(function: &Function) -> &Inst {
    function.blocks[0].insts.last().expect("a block ends in a terminator")
}

fn returned(function: &Function) -> Option<ValueId> {
    if let Value::Local(id) = terminator(function).operands[0].value { Some(id) } else { None }
}

/// A name like `wanted` that rules can spell, and that is not taken.
fn fresh_name(wanted: &str, taken: &mut BTreeSet<String>) -> String {
    let mut name = wanted.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "_");
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        name.insert(0, 'v');
    }
    let numbered = (2..).map(|number| format!("{name}{number}"));
    let mut names = std::iter::once(name.clone()).chain(numbered);
    names.find(|name| taken.insert(name.clone())).expect("there is no end of names")
}
