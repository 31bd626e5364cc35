//! Reads a file of rules. It is cut into rules by its lines first, so that a mistake in one costs no other.

mod expression;
mod lexer;
mod statement;
pub mod vocabulary;

use super::Result;
use super::syntax::{Expr, Kind, Predicate, Rule, is_value};
use lexer::Lexer;
use llrefine_ir::parse::ParseError;
use llrefine_ir::span::Span;
use std::collections::BTreeSet;

/// The expressions and statements in one rule. It bounds their depth too.
const MAX_PARTS: usize = 2000;

/// A line without its comment and its margins.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub span: Span,
    text: &'a str,
    after_blank: bool,
}

/// The lines of one rule; there is at least one.
pub struct Draft<'a>(pub Vec<Line<'a>>);

/// A rule starts at `Name:`, at a `Pre:` after the last rule's `=>`, or else at the blank line before its `=>`. If
/// there are several, none is picked, since statements could then end up in the wrong rule.
pub fn drafts(text: &str) -> Vec<Draft<'_>> {
    let (mut drafts, mut lines, mut arrow) = (Vec::new(), Vec::<Line>::new(), None);
    for line in self::lines(text) {
        let start = match arrow {
            _ if line.text.starts_with("Name:") => Some(lines.len()),
            Some(_) if line.text.starts_with("Pre:") => Some(lines.len()),
            Some(arrow) if line.is_arrow() => {
                let mut blanks = (arrow + 2..lines.len()).filter(|at| lines[*at].after_blank);
                blanks.next().filter(|_| blanks.next().is_none())
            }
            _ => None,
        };
        if let Some(start) = start.filter(|start| *start > 0) {
            let rest = lines.split_off(start);
            drafts.push(Draft(std::mem::replace(&mut lines, rest)));
            arrow = None;
        }
        if line.is_arrow() {
            arrow = Some(lines.len());
        }
        lines.push(line);
    }
    drafts.extend((!lines.is_empty()).then_some(Draft(lines)));
    drafts
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut after_blank = false;
    text.lines().zip(1..).filter_map(move |(whole, line)| {
        let text = whole.split(';').next().unwrap_or(whole).trim();
        let column = (whole.len() - whole.trim_start().len() + 1) as u32;
        after_blank |= whole.trim().is_empty();
        let span = Span { line, column, len: text.len() as u32 };
        (!text.is_empty()).then(|| Line { span, text, after_blank: std::mem::take(&mut after_blank) })
    })
}

impl Line<'_> {
    pub fn is_arrow(&self) -> bool {
        self.text == "=>"
    }

    fn is_continued_by(&self, next: &Line) -> bool {
        ["&&", "||"].iter().any(|joint| self.text.ends_with(joint) || next.text.starts_with(joint))
    }
}

impl Draft<'_> {
    pub fn name(&self) -> Option<&str> {
        self.0[0].text.strip_prefix("Name:").map(str::trim).filter(|name| !name.is_empty())
    }

    pub fn parse(&self) -> Result<Rule> {
        let (mut rule, mut arrow, mut notes) = (Rule::default(), None, Notes::default());
        let body = &self.0[usize::from(self.0[0].text.starts_with("Name:"))..];
        for lines in body.chunk_by(Line::is_continued_by) {
            let mut parser = Parser { lexer: Lexer::new(lines), ids: &mut rule.ids, notes: &mut notes };
            if parser.lexer.eat("=>") {
                if arrow.replace(lines[0].span).is_some() {
                    return Err(ParseError::new(lines[0].span, "a second `=>`; start each rule with `Name:`"));
                }
            } else if parser.lexer.eat("Pre:") {
                conjuncts(parser.precondition()?, &mut rule.clauses);
            } else {
                let statement = parser.statement()?;
                match &statement.name {
                    Some(name) if !is_value(name) => rule.definitions.push(statement),
                    _ if arrow.is_some() => rule.target.push(statement),
                    _ => rule.source.push(statement),
                }
            }
            parser.lexer.end()?;
        }
        if let Some((span, name)) = notes.doubtful_types.iter().find(|(_, name)| !notes.type_names.contains(name)) {
            return Err(ParseError::new(*span, expression::unknown_name(name)));
        }
        rule.readings = notes.readings;
        let last = self.0[self.0.len() - 1].span;
        rule.arrow = arrow.ok_or_else(|| ParseError::new(last, "expected `=>` and a target after this line"))?;
        match (rule.source.is_empty(), rule.target.is_empty()) {
            (true, _) => Err(ParseError::new(rule.arrow, "the rule has no source")),
            (_, true) => Err(ParseError::new(rule.arrow, "the rule has no target")),
            _ => Ok(rule),
        }
    }
}

pub fn conjuncts(condition: Expr, clauses: &mut Vec<Expr>) {
    if condition.kind == Kind::Condition(Predicate::And) {
        condition.args.into_iter().for_each(|part| conjuncts(part, clauses));
    } else {
        clauses.push(condition);
    }
}

/// What is noticed in one statement, and concerns the whole rule.
#[derive(Default)]
struct Notes {
    /// The names that stand where only a type can.
    type_names: BTreeSet<String>,
    /// The names before a sign: `Ty -1` looks like `LIMIT - 1`. Each must be among `type_names`.
    doubtful_types: Vec<(Span, String)>,
    readings: Vec<(Span, String)>,
}

/// Reads one statement or precondition.
struct Parser<'a, 'b> {
    lexer: Lexer<'a>,
    ids: &'b mut usize,
    notes: &'b mut Notes,
}

impl Parser<'_, '_> {
    fn next_id(&mut self) -> Result<usize> {
        if *self.ids == MAX_PARTS {
            return Err(ParseError::new(self.lexer.here(), format!("a rule may have at most {MAX_PARTS} parts")));
        }
        *self.ids += 1;
        Ok(*self.ids - 1)
    }
}
