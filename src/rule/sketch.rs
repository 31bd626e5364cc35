//! A rule as text that can be changed and read again.

use super::spell::Spelled;
use super::syntax::Predicate;
use llrefine_ir::span::Span;
use std::fmt;

#[derive(Clone)]
pub struct Sketch {
    pub name: String,
    pub clauses: Vec<Spelled>,
    /// The statements and the `=>`, each with the place where the user wrote it.
    pub lines: Vec<(Span, String)>,
}

impl Sketch {
    /// With one more clause.
    pub fn given(&self, clause: Spelled) -> Sketch {
        let mut sketch = self.clone();
        sketch.clauses.retain(|clause| clause.text != "true");
        sketch.clauses.extend((clause.text != "true").then_some(clause));
        sketch
    }

    pub fn precondition(&self) -> String {
        Spelled::joined(Predicate::And, self.clauses.iter().cloned()).text
    }

    /// Puts `text` in the place of `part` of the user's own text. Later parts of a line must be replaced first.
    pub fn replace(&mut self, part: Span, text: &str) {
        if let Some((whole, line)) = self.lines.iter_mut().find(|(whole, _)| whole.line == part.line) {
            let start = (part.column - whole.column) as usize;
            line.replace_range(start..start + part.len as usize, text);
        }
    }

    /// The index in `lines` of a line of the printed rule.
    pub fn index_of_line(&self, line: u32) -> Option<usize> {
        (line as usize).checked_sub(if self.clauses.is_empty() { 2 } else { 3 })
    }
}

impl fmt::Display for Sketch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "Name: {}", self.name)?;
        if !self.clauses.is_empty() {
            writeln!(f, "Pre: {}", self.precondition())?;
        }
        self.lines.iter().try_for_each(|(_, line)| writeln!(f, "{line}"))
    }
}
