//! One pass's change to one function or to the module, and where its lines came from.

use super::definition::Slice;
use super::snapshot::{Snapshot, defined_by};
use super::tokens::{without_attachments, without_numbers};
use crate::report::Location;
use std::rc::Rc;

/// What one pass did to one function, or to the whole module.
pub struct Change {
    /// From 1.
    pub number: usize,
    pub pass: String,
    /// Empty for a change to the whole module.
    pub function: String,
    /// The functions that a change to the whole module changes.
    pub members: Vec<String>,
    /// The source and the target: each a module with the function and all that it reaches.
    pub(super) sides: [Slice; 2],
    /// The log left out metadata and the attributes of calls.
    pub partial: bool,
    /// The function as IR spells it.
    pub(super) reference: Box<str>,
    /// The compiler that the module names.
    pub producer: Option<String>,
    /// The whole module on each side, if it has debug information.
    pub(super) with_lines: Option<[Rc<Snapshot>; 2]>,
}

/// A line of a change, in terms that hold for any print of it.
pub struct Position {
    /// An index into [`Change::SIDES`].
    side: usize,
    function: String,
    /// From the function's `define`.
    offset: usize,
}

impl Change {
    /// The names that the two modules have in the locations of its results.
    pub const SIDES: [&str; 2] = ["src", "tgt"];

    /// A side's module, by its index into [`Change::SIDES`].
    pub fn text(&self, side: usize) -> String {
        self.sides[side].text()
    }

    /// The position of a location in one of its results.
    pub fn position(&self, place: &Location) -> Option<Position> {
        let side = Change::SIDES.iter().position(|side| *side == place.file)?;
        let text = self.text(side);
        let lines: Vec<_> = text.lines().take(place.line as usize).collect();
        let header = lines.iter().rposition(|line| line.starts_with("define "))?;
        Some(Position { side, function: defined_by(lines[header])?.into(), offset: lines.len() - 1 - header })
    }

    /// Whether the module was printed with debug information, without which nothing has a source line.
    pub fn has_lines(&self) -> bool {
        self.with_lines.is_some()
    }

    pub fn source_line(&self, position: &Position) -> Option<Location> {
        self.with_lines.as_ref()?[position.side].source_line(&position.function, position.offset)
    }

    /// Of the change's own function, or of one of its members.
    pub fn function_line(&self, function: &str) -> Option<Location> {
        self.with_lines.as_ref()?[0].source_line(&llrefine_ir::global_name(function), 0)
    }

    /// Is it the same change, in a run with other debug information?
    pub fn is_twin_of(&self, other: &Change) -> bool {
        let code = |change: &Change, side: usize| {
            let module = Snapshot::index(change.text(side)).ok()?;
            Some(without_numbers(&without_attachments(module.definition(&change.reference)?, |_| true)))
        };
        (&self.pass, &self.function) == (&other.pass, &other.function)
            && (0..2).all(|side| code(self, side) == code(other, side))
    }
}
