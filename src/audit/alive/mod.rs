//! Reads Alive2's printout, in its current and older forms. It is close to LLVM's syntax.
//!
//! Most of what is changed is not valid LLVM IR. The rest is changed only in a listing that has such a form, or that is
//! joined to one by `=>`.

mod attributes;
mod constants;
mod floats;
mod instructions;

use super::Note;
use super::line::code;
use super::scan::{Item, Kind, Role};

const TYPE: &str = r"(?:<\d+ x \w+>|\w+)";
const LOCAL: &str = r#"%(?:[-\w$.]+|"[^"]*")"#;

/// A line, and the changes that are made to it in turn.
struct Rewriter(String);

impl Rewriter {
    fn rewrite(&mut self, pattern: &regex_lite::Regex, with: impl regex_lite::Replacer) {
        if let std::borrow::Cow::Owned(changed) = pattern.replace_all(&self.0, with) {
            self.0 = changed;
        }
    }
}

/// A printout lists a function a second time, as a variable, which adds nothing to its declaration.
pub fn repeats_a_function(line: &str) -> bool {
    line.contains("bytes, exec") && pattern!(r"^\s*@\S+ = constant \S+ bytes, exec\b").is_match(line)
}

/// Translates the listings that are printouts.
pub fn translate(items: &mut [Item]) {
    let is_joined = |a: &Item, b: &Item| a.listing == b.listing || a.listing + 1 == b.listing && b.role == Role::Arrow;
    for transform in items.chunk_by_mut(is_joined).filter(|transform| is_printout(transform)) {
        for item in transform.iter_mut().filter(|item| item.kind != Kind::Comment) {
            let mut guesses = Vec::new();
            let promises = attributes::of_parameters(&spelled(code(&item.lines[0].1)));
            for (_, text) in &mut item.lines {
                let line = in_llvm_syntax(&attributes::without_repeats(&spelled(code(text)), &promises), &mut guesses);
                if line != code(text) {
                    *text = format!("{}{line}", &text[..text.len() - text.trim_start().len()]);
                }
            }
            item.notes.push(Note::sure(item.line(), "Alive2's printout is read as LLVM IR"));
            let line = item.line();
            item.notes.extend(guesses.into_iter().map(|guess| Note::guess(line, guess)));
        }
        transform.chunk_by_mut(|a, b| a.listing == b.listing).for_each(constants::move_initialisers);
    }
}

fn is_printout(items: &[Item]) -> bool {
    let has_arrow = items.iter().any(|item| item.role == Role::Arrow);
    let telling = pattern!(
        r"^[#%][-\w$.#]*:$|%#|= gep |\d bytes|= (?:[su]m(?:in|ax)|ct[lt]z|ctpop|abs|\w+_(?:sat|overflow)) |^assume i1"
    );
    let mut lines = items.iter().filter(|item| item.kind != Kind::Comment).flat_map(Item::code_lines);
    lines.any(|(_, line)| (has_arrow || telling.is_match(line)) && in_llvm_syntax(&spelled(line), &mut vec![]) != line)
}

/// With LLVM's spelling of names, labels and types.
fn spelled(line: &str) -> String {
    let mut line = Rewriter(line.into());
    line.rewrite(pattern!(r"^%?([-\w$.]*#[-\w$.#]*):$"), "\"$1\":");
    line.rewrite(pattern!(r"^%([-\w$.]+):$"), "$1:");
    line.rewrite(pattern!(r"\blabel (#\w+)"), "label %$1");
    line.rewrite(pattern!(r", (#\w+) \]"), ", %$1 ]");
    line.rewrite(pattern!(r"%([-\w$.]*#[-\w$.#%]*)"), "%\"$1\"");
    line.rewrite(pattern!(r"\bas\((\d+)\)\*|\bptr\((\d+)\)"), "ptr addrspace($1$2)");
    // Once there was no name for the type of pointers. A star after a type is LLVM's own older form.
    let before_star = pattern!(
        r"(^define |^declare |[,(\[{<] ?| x |\b(?:to|load|store|ret|phi|call|gep|inbounds|freeze|free|eq|ne|[us][lg][te]|bitcast|ptrtoint|mem\w+|strlen|\w+_lifetime|nonnull|noundef|nocapture) )\*"
    );
    line.rewrite(before_star, "${1}ptr");
    // The result of an operation that reports overflow is padded.
    line.rewrite(pattern!(r"\{(i\d+), i1, i\d+\}"), "{$1, i1}");
    line.0
}

fn in_llvm_syntax(line: &str, guesses: &mut Vec<String>) -> String {
    let mut line = Rewriter(line.into());
    let as_assembly = pattern!(r"^(define .*\)[^@]*) asm\b");
    if as_assembly.is_match(&line.0) {
        guesses.push("Alive2 took the target as assembly, which has no poison; here it is IR".into());
        line.rewrite(as_assembly, "$1");
    }
    attributes::translate(&mut line);
    instructions::translate(&mut line);
    constants::translate(&mut line);
    floats::translate(&line.0, guesses)
}
