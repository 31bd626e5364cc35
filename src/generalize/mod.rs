//! Turns one example with literal constants into a proved rule with symbolic ones.
//!
//! The source's literals become constants, the target's become expressions of them, the widths are left open, and
//! `infer` finds the precondition. Invariant: the verdict is that of the finished rule, read back from its text.
//! Nothing here needs a thread, a process or a file.

mod expressions;
mod fit;
mod written;

use crate::driver::{Input, Pair, Selection, Unit};
use crate::infer::infer_rule;
use crate::infer::space::{Sample, Space, WIDEST};
use crate::report::{Entry, Problem};
use crate::rule::syntax::{Expr, Kind, Operation, Statement};
use crate::rule::{Family, RuleFamily, Sketch, Widths, conclude, read_rules};
use crate::verify::{Options, Outcome, Place, Verdict, verify};
use fit::{Fit, Opened};
use llrefine_clock::Instant;
use llrefine_ir::Type;
use llrefine_ir::parse::intrinsic::is_immediate;
use llrefine_ir::span::Span;
use llrefine_num::Bits;
use num_traits::ToPrimitive;
use regex_lite::Regex;
use std::time::Duration;

/// The literals on one side of an example. The search grows with their number.
const MOST_LITERALS: usize = 8;

/// For each example in `text`, its result or what is wrong with it. The text has pairs such as `@src` and `@tgt`, or
/// rules with literal constants. `file` names it in messages.
pub fn generalize(file: &str, text: &str, widths: &Widths, options: &Options) -> Vec<Result<Entry, Problem>> {
    if text.lines().any(|line| line.trim() == "=>") {
        let rules = read_rules(file, text, widths, false, &Selection::default());
        return rules.into_iter().map(|rule| Ok(generalize_rule(&rule?, widths, options))).collect();
    }
    let unit = match Input::parse(file, text.into()) {
        Ok(input) => Unit::new(input, None),
        Err(problem) => return vec![Err(problem)],
    };
    let result = |pair: &Pair| match unit.faults(pair).first() {
        Some(fault) => Err((*fault).clone()),
        None => Ok(generalize_pair(&unit, pair, widths, options)),
    };
    Selection::default().pair_within(&unit.source).pairs.iter().map(result).collect()
}

/// Both functions must be well-formed definitions. `options.timeout` is for all of it.
pub fn generalize_pair(unit: &Unit, pair: &Pair, widths: &Widths, options: &Options) -> Entry {
    let start = Instant::now();
    let refusal = |place: Option<Place>, why: &str| {
        let outcome = Outcome::new(Verdict::Unsupported, format!("Unsupported: {why}"));
        unit.entry(pair, false, Outcome { place, ..outcome })
    };
    let Some((source, target)) = unit.source.side(&pair.source).zip(unit.target().side(&pair.target)) else {
        return refusal(None, "a function that is not defined");
    };
    let outcome = verify(source, target, &Options { timeout: options.timeout / 8, ..options.clone() });
    if outcome.verdict == Verdict::Incorrect {
        return unit.entry(pair, false, outcome);
    }
    let text = match written::rule_text(&pair.source, source, target) {
        Ok(text) => text,
        Err((place, why)) => return refusal(Some(place), &why),
    };
    let example = match read_rules(&unit.source.name, &text, widths, false, &Selection::default()).swap_remove(0) {
        Ok(example) => example,
        Err(Problem { location, message }) => {
            let line = location.and_then(|location| text.lines().nth((location.line as usize).checked_sub(1)?));
            return refusal(None, &format!("a rule cannot say `{}`: {message}", line.unwrap_or_default()));
        }
    };
    let options = Options { timeout: options.timeout.saturating_sub(start.elapsed()), ..options.clone() };
    let mut entry = generalize_rule(&example, widths, &options);
    if entry.verdict == Verdict::Incorrect {
        let why = "the pair relies on attributes, which a rule does not have; in place of `noundef`, use `freeze` in \
                   the target or give --disable-undef-input";
        return refusal(None, why);
    }
    let Entry { function, target, location, .. } = unit.entry(pair, false, outcome);
    // The rule's lines are in no file.
    entry.suggestions.iter_mut().flatten().for_each(|suggestion| suggestion.location = None);
    let seconds = start.elapsed().as_micros() as f64 / 1e6;
    Entry { function, target, location, rule: false, listing: None, seconds, ..entry }
}

/// An integer that is a whole operand.
#[derive(Clone)]
struct Literal {
    span: Span,
    value: Bits,
}

/// An example, and how far it is generalized.
struct Example<'a> {
    rule: &'a RuleFamily,
    /// Its typing.
    member: usize,
    /// For each constant, the literals of the source that it stands for.
    constants: Vec<Vec<Literal>>,
    target: Vec<Literal>,
    keeps_types: bool,
}

/// The example is the rule's widest typing. `options.timeout` is for all of it.
pub fn generalize_rule(rule: &RuleFamily, widths: &Widths, options: &Options) -> Entry {
    let start = Instant::now();
    let left = || options.timeout.saturating_sub(start.elapsed());
    let within = |timeout: Duration| Options { timeout, ..options.clone() };
    let mut best = conclude(rule, rule.verify_up_to(u32::MAX, &within(left() / 8)), options);
    if best.verdict == Verdict::Incorrect {
        return best;
    }
    best.rule_text = Some(rule.sketch().to_string());
    best.hint = Some("this is the example itself: no more general rule was proved".into());
    for (keeps_types, share) in [(false, 0.7), (true, 0.95)] {
        match Example::of(rule, keeps_types).and_then(|it| it.generalize(widths, &within(left().mul_f64(share)))) {
            Some(entry) if entry.verdict == Verdict::Correct && !entry.vacuous => {
                best = Entry { location: best.location, ..entry };
                break;
            }
            Some(entry) if entry.rule_text.is_some() && best.precondition.is_none() => {
                best = Entry { location: best.location, ..entry }
            }
            _ => {}
        }
    }
    Entry { seconds: start.elapsed().as_micros() as f64 / 1e6, ..best }
}

impl<'a> Example<'a> {
    /// `None` if it has symbolic constants already, or too many literals.
    fn of(rule: &'a RuleFamily, keeps_types: bool) -> Option<Example<'a>> {
        let member = rule.widths().len() - 1;
        let typing = rule.typing(member);
        let literal = |operand: &Expr| match (&operand.kind, typing.try_of(operand.id)?) {
            (Kind::Integer(value), Type::Int(width @ 2..=WIDEST)) => {
                Some(Literal { span: operand.span, value: Bits::from_u128(width, value.to_i128()? as u128) })
            }
            _ => None,
        };
        let literals = |statement: &Statement| {
            let has_immediate = match statement.operation {
                Operation::Intrinsic { pattern, .. } => pattern.bytes().next_back().is_some_and(is_immediate),
                Operation::ExtractElement | Operation::InsertElement => true,
                _ => false,
            };
            let operands = &statement.operands[..statement.operands.len() - usize::from(has_immediate)];
            operands.iter().filter_map(literal).collect::<Vec<_>>()
        };
        let syntax = rule.rule();
        let constants: Vec<_> = syntax.source.iter().flat_map(literals).map(|literal| vec![literal]).collect();
        let own_target = syntax.target.iter().filter(|statement| statement.span.line > syntax.arrow.line);
        let target: Vec<_> = own_target.flat_map(literals).collect();
        let is_literal = rule.inputs().iter().all(|input| input.value().is_some()) && syntax.definitions.is_empty();
        let is_small = constants.len().max(target.len()) <= MOST_LITERALS;
        (is_literal && is_small).then_some(Example { rule, member, constants, target, keeps_types })
    }

    fn generalize(mut self, widths: &Widths, options: &Options) -> Option<Entry> {
        let start = Instant::now();
        let (mut fit, mut expressions) = self.fit(options, start + options.timeout / 5)?;
        if self.tie_constants(&fit) {
            (fit, expressions) = self.fit(options, start + options.timeout / 3)?;
        }
        let general = self.rule.reread_at(&self.sketch(&expressions), widths).ok()?;
        let examples = |space: &Space| {
            let Some(widths) = self.widths(space) else { return vec![] };
            let sample =
                |right: &Sample| Sample { widths: widths.clone(), values: right.values[..self.constants.len()].into() };
            fit.right.iter().map(sample).collect()
        };
        let options = Options { timeout: options.timeout.saturating_sub(start.elapsed()), ..options.clone() };
        Some(infer_rule(&general, &examples, &options))
    }

    /// Also gives the text of each expression.
    fn fit(&self, options: &Options, deadline: Instant) -> Option<(Fit, Vec<String>)> {
        let unknowns: Vec<_> = (0..self.target.len()).map(|index| format!("CT{index}")).collect();
        let own_widths = self.rule.names().filter_map(|(name, _)| self.rule.width_of(name, self.member));
        let literals = self.constants.iter().flatten().chain(&self.target);
        let own_widths = own_widths.chain(literals.map(|literal| literal.value.width()));
        let family = &self.rule.reread_at(&self.sketch(&unknowns), &Widths::default().with(own_widths)).ok()?;
        let space = &Space::of(family).ok()?;
        let widths = self.widths(space)?;
        let member = (0..family.widths().len()).find(|member| space.widths(*member) == widths)?;
        let literals = self.constants.iter().map(|literals| &literals[0]).chain(&self.target);
        let example = Sample { widths, values: literals.map(|literal| literal.value.clone()).collect() };
        let fit = Opened { family, space, member, known: self.constants.len() }.fit(&example, options, deadline);
        let texts = fit.expressions.iter().map(|number| number.spelled(space).text).collect();
        Some((fit, texts))
    }

    /// The width of each type in the example.
    fn widths(&self, space: &Space) -> Option<Vec<u32>> {
        let literals = self.constants.iter().map(|literals| &literals[0]).chain(&self.target);
        let of_constant = |name: &str| {
            let index = space.constants.iter().position(|constant| constant.name == name)?;
            literals.clone().nth(index).map(|literal| literal.value.width())
        };
        let width = |name: &str| self.rule.width_of(name, self.member).or_else(|| of_constant(name));
        space.types.iter().map(|ty| width(&ty.name).filter(|width| *width <= WIDEST)).collect()
    }

    /// Makes one constant of those that were equal whenever the rule was right, and a literal again of a 0, 1 or -1
    /// that never changed. False if there is none of either.
    fn tie_constants(&mut self, fit: &Fit) -> bool {
        let column = |index: usize| fit.right.iter().map(|sample| &sample.values[index]).collect::<Vec<_>>();
        let mut tied: Vec<(usize, Vec<Literal>)> = Vec::new();
        for (index, literals) in self.constants.iter().enumerate() {
            let value = &literals[0].value;
            let is_plain = value.is_zero() || value.is_one() || value.is_ones();
            match tied.iter_mut().find(|(other, _)| column(*other) == column(index)) {
                _ if is_plain && column(index).iter().all(|other| *other == value) => {}
                Some((_, earlier)) => earlier.extend(literals.iter().cloned()),
                None => tied.push((index, literals.clone())),
            }
        }
        let has_changed = tied.len() < self.constants.len();
        self.constants = tied.into_iter().map(|(_, literals)| literals).collect();
        has_changed
    }

    /// The rule with its constants, and with `target` in the places of the target's literals.
    fn sketch(&self, target: &[String]) -> Sketch {
        let name = |index: usize| if self.constants.len() == 1 { "C".into() } else { format!("C{}", index + 1) };
        let mut parts: Vec<_> = self.target.iter().map(|literal| literal.span).zip(target.iter().cloned()).collect();
        for (index, literals) in self.constants.iter().enumerate() {
            parts.extend(literals.iter().map(|literal| (literal.span, name(index))));
        }
        parts.sort_by_key(|(span, _)| std::cmp::Reverse(span.column));
        let mut sketch = self.rule.sketch();
        parts.iter().for_each(|(span, text)| sketch.replace(*span, text));
        if !self.keeps_types {
            sketch.lines.iter_mut().for_each(|(_, line)| *line = without_widths(line));
        }
        sketch
    }
}

/// A statement without its scalar integer types. `i1` stays, since it is rarely a width like any other, and so do the
/// types of `getelementptr`, which say how far it steps.
fn without_widths(line: &str) -> String {
    const WIDTH: &str = r"i(?:[2-9]|\d\d+)";
    if line.contains("getelementptr") || line.contains(" x ") {
        return line.into();
    }
    let types = format!(r" to {WIDTH}$|(?:\.{WIDTH})+(\()|(?:\{{ ?{WIDTH}, i1 ?\}}) |([ (]){WIDTH} ");
    let types = Regex::new(&types).expect("the pattern is well-formed");
    types.replace_all(&types.replace_all(line, "$1$2"), "$1$2").into()
}
