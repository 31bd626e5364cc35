//! A rule as a family of pairs, one for each typing, with results in the rule's own words.

use super::cases::{self, Case, Values};
use super::edit::{Edit, Member};
use super::lower::{self, Parameter};
use super::read::{self, Draft};
use super::scope::{self, Scoped};
use super::syntax::{Expr, Id, Rule};
use super::typing::{Typing, Typings};
use super::{Family, Result, Sketch, Widths, hint, readings, tally};
use crate::driver::Selection;
use crate::report::{Entry, Listing, Listings, Location, Problem};
use crate::verify::{Counterexample, Options, Outcome, Place, Verdict, Which};
use llrefine_clock::Instant;
use llrefine_ir::Type;
use llrefine_ir::parse::ParseError;
use llrefine_ir::span::Span;
use num_bigint::BigInt;
use std::collections::BTreeMap;
use std::rc::Rc;

struct File {
    name: String,
    lines: Vec<String>,
    widths: Widths,
    root_only: bool,
}

pub struct RuleFamily {
    file: Rc<File>,
    pub name: String,
    /// The first line, that of `=>`, and the last.
    lines: [u32; 3],
    scoped: Scoped,
    typings: Typings,
}

/// Each rule of a file that `selection` wants, or what is wrong with it.
pub fn read_rules(
    name: &str,
    text: &str,
    widths: &Widths,
    root_only: bool,
    selection: &Selection,
) -> Vec<std::result::Result<RuleFamily, Problem>> {
    let file = Rc::new(File {
        name: name.into(),
        lines: text.lines().map(String::from).collect(),
        widths: widths.clone(),
        root_only,
    });
    let mut taken = BTreeMap::<String, usize>::new();
    let family = |(draft, number): (Draft, usize)| {
        let mut name = draft.name().map_or_else(|| format!("rule {number}"), String::from);
        // A baseline knows a result by its name.
        let count = *taken.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        if count > 1 {
            name += &format!(" ({count})");
        }
        let problem = |ParseError { span, message, .. }| {
            Problem::at(file.locate(if span.line == 0 { draft.0[0].span } else { span }), message)
        };
        selection.wants(&name).then(|| RuleFamily::new(&file, name, &draft).map_err(problem))
    };
    read::drafts(text).into_iter().zip(1..).filter_map(family).collect()
}

impl File {
    fn locate(&self, span: Span) -> Location {
        Location::span(&self.name, span, &self.lines[span.line as usize - 1])
    }

    fn listing(&self, first: u32, last: u32) -> Listing {
        Listing { line: first, text: self.lines[first as usize - 1..last as usize].join("\n") }
    }
}

impl RuleFamily {
    fn new(file: &Rc<File>, name: String, draft: &Draft) -> Result<RuleFamily> {
        let scoped = scope::resolve(draft.parse()?, file.root_only)?;
        let typings = Typings::of(&scoped.rule, &file.widths)?;
        let lines = [draft.0[0].span.line, scoped.rule.arrow.line, draft.0[draft.0.len() - 1].span.line];
        let family = RuleFamily { file: file.clone(), name, lines, scoped, typings };
        // The IR parser finds what is left, such as a flag on an instruction that has none.
        member(&family.scoped, &family.typings.get(0), &[], &[])?;
        Ok(family)
    }

    pub fn rule(&self) -> &Rule {
        &self.scoped.rule
    }

    /// The first mention of each value and constant that the rule does not define.
    pub fn inputs(&self) -> &[Expr] {
        &self.scoped.inputs
    }

    /// The inputs and then the values of the source, each with a part of the rule that has its type.
    pub fn names(&self) -> impl Iterator<Item = (&str, Id)> {
        let inputs = self.inputs().iter().filter_map(|input| Some((input.name()?, input.id)));
        inputs.chain(self.rule().source.iter().filter_map(|statement| Some((statement.name.as_deref()?, statement.id))))
    }

    pub fn typing(&self, member: usize) -> Typing<'_> {
        self.typings.get(member)
    }

    /// `None` unless it is one of `names`, and a scalar integer.
    pub fn width_of(&self, name: &str, member: usize) -> Option<u32> {
        let (_, id) = self.names().find(|(other, _)| *other == name)?;
        if let Type::Int(width) = self.typing(member).try_of(id)? { Some(width) } else { None }
    }

    pub fn sketch(&self) -> Sketch {
        let rule = self.rule();
        let mut spans: Vec<_> = rule.statements().map(|statement| statement.span).chain([rule.arrow]).collect();
        spans.sort_by_key(|span| span.line);
        spans.dedup();
        let text = |span: Span| {
            let line = &self.file.lines[span.line as usize - 1][span.column as usize - 1..];
            (span, line.get(..span.len as usize).unwrap_or(line).to_string())
        };
        let clauses = rule.clauses.iter().map(Expr::spelled).collect();
        Sketch { name: self.name.clone(), clauses, lines: spans.into_iter().map(text).collect() }
    }

    /// Reads a changed rule as this one was read.
    pub fn reread(&self, sketch: &Sketch) -> std::result::Result<RuleFamily, Problem> {
        self.reread_at(sketch, &self.file.widths)
    }

    pub fn reread_at(&self, sketch: &Sketch, widths: &Widths) -> std::result::Result<RuleFamily, Problem> {
        let File { name, root_only, .. } = &*self.file;
        read_rules(name, &sketch.to_string(), widths, *root_only, &Selection::default()).swap_remove(0)
    }

    /// Verifies one typing with these values of its constants.
    pub fn verify_at(&self, member: usize, values: &[(&str, BigInt)], options: &Options) -> Outcome {
        let cases = values.iter().map(|(constant, value)| Case { constant, values: Values::Only(value.clone()) });
        self.decide(&self.scoped, &self.typing(member), &cases.collect::<Vec<_>>(), None, options)
    }

    /// Verifies the typings up to a width in this process, until one is refuted or `options.timeout` is over.
    /// There is an outcome for each typing, and `None` for those that were not tried.
    pub fn verify_up_to(&self, widest: u32, options: &Options) -> Vec<Option<Outcome>> {
        let (start, mut is_refuted) = (Instant::now(), false);
        let verify = |(member, width): (usize, u32)| {
            let timeout = options.timeout.saturating_sub(start.elapsed());
            let is_wanted = width <= widest && !is_refuted && !timeout.is_zero();
            let outcome = is_wanted.then(|| self.verify(member, None, &Options { timeout, ..options.clone() }))?;
            is_refuted = outcome.verdict == Verdict::Incorrect;
            Some(outcome)
        };
        self.widths().into_iter().enumerate().map(verify).collect()
    }

    /// Tries the whole briefly, and then each alternative of the precondition by itself.
    fn by_alternatives(&self, scoped: &Scoped, typing: &Typing, edit: Option<&Edit>, options: &Options) -> Outcome {
        let (start, dropped) = (Instant::now(), edit.map(|edit| edit.place.span));
        let decide = |cases: &[Case], options: &Options| self.decide(scoped, typing, cases, edit, options);
        let alternatives = cases::alternatives(scoped, dropped);
        if alternatives.is_empty() {
            return cases::decide(&cases::divisions(scoped, typing, dropped), options, &decide);
        }
        let whole = decide(&[], &Options { timeout: options.timeout.min(cases::PATIENCE[0]), ..options.clone() });
        if !cases::is_timeout(&whole) {
            return whole;
        }
        let mut outcomes = Vec::new();
        for alternative in &alternatives {
            let timeout = options.timeout.saturating_sub(start.elapsed());
            if timeout.is_zero() {
                return whole;
            }
            let outcome = self.by_alternatives(alternative, typing, edit, &Options { timeout, ..options.clone() });
            if outcome.verdict != Verdict::Correct {
                return outcome;
            }
            outcomes.push(outcome);
        }
        Outcome { method: "cases on the constants".into(), ..tally::join(outcomes) }
    }

    fn is_input(&self, name: &str) -> bool {
        self.scoped.inputs.iter().any(|input| input.name() == Some(name))
    }

    fn decide(
        &self,
        scoped: &Scoped,
        typing: &Typing,
        cases: &[Case],
        edit: Option<&Edit>,
        options: &Options,
    ) -> Outcome {
        // Also gives a computed value that the counterexample took to be poison.
        let attempt = |guarded: &[&str]| {
            let (member, parameters) = match member(scoped, typing, guarded, cases) {
                Ok(member) => member,
                Err(error) => return (Outcome::new(Verdict::Unsupported, error.message), None),
            };
            let mut outcome = member.verify(edit, options);
            outcome.reason = lower::as_written(&outcome.reason);
            outcome.place = outcome.place.filter(|place| place.span.line > 0);
            let poisoned = outcome.counterexample.as_mut().map(|example| reword(example, &parameters));
            (outcome, poisoned.unwrap_or_default().into_iter().find(|name| !self.is_input(name)))
        };
        let mut guarded = Vec::from_iter(lower::analysed_values(&scoped.rule));
        guarded.retain(|name| options.poison_inputs || !self.is_input(name));
        let (outcome, computed) = attempt(&guarded);
        let Some(computed) = computed else { return outcome };
        // An input can be poison at will, but a computed value may not be, so this counterexample may be none.
        guarded.retain(|name| self.is_input(name));
        let (outcome, _) = attempt(&guarded);
        let reason = format!("it may be wrong when {computed} is poison, which no analysis rules out");
        if outcome.verdict == Verdict::Correct { Outcome::new(Verdict::Unknown, reason) } else { outcome }
    }
}

fn member(scoped: &Scoped, typing: &Typing, guarded: &[&str], cases: &[Case]) -> Result<(Member, Vec<Parameter>)> {
    let lowered = lower::lower(scoped, typing, guarded, cases)?;
    let functions = lower::FUNCTIONS.map(|name| (0, name.into()));
    Ok((Member { modules: vec![lowered.module], functions }, lowered.parameters))
}

/// Puts a counterexample in the rule's names, and gives the values that its guards made poison.
fn reword(example: &mut Counterexample, parameters: &[Parameter]) -> Vec<String> {
    let (mut inputs, mut poisoned) = (Vec::new(), Vec::new());
    for (mut input, parameter) in std::mem::take(&mut example.inputs).into_iter().zip(parameters) {
        match parameter {
            Parameter::Shown(name) => {
                input.name = name.clone();
                inputs.push(input);
            }
            Parameter::Guard(name) if input.value.contains(['1', 't']) => poisoned.push(name.clone()),
            Parameter::Guard(_) => {}
        }
    }
    inputs.iter_mut().filter(|input| poisoned.contains(&input.name)).for_each(|input| input.value = "poison".into());
    inputs.iter_mut().for_each(|input| input.line = None);
    example.inputs = inputs;
    example.explanation = lower::as_written(&example.explanation);
    for trace in [&mut example.source, &mut example.target] {
        trace.steps.retain(|step| !lower::is_helper(&step.name));
        trace.steps.iter_mut().for_each(|step| step.name = lower::as_written(&step.name));
    }
    poisoned
}

impl Family for RuleFamily {
    fn widths(&self) -> Vec<u32> {
        self.typings.widths()
    }

    fn verify(&self, member: usize, edit: Option<&Edit>, options: &Options) -> Outcome {
        let typing = self.typings.get(member);
        let mut outcome = self.by_alternatives(&self.scoped, &typing, edit, options);
        outcome.assumptions.extend(readings::of(&self.scoped, &typing));
        outcome
    }

    fn edits(&self) -> Vec<Edit> {
        member(&self.scoped, &self.typings.get(0), &[], &[]).map(|(member, _)| member.edits()).unwrap_or_default()
    }

    fn suspect(&self) -> String {
        let Ok((member, _)) = member(&self.scoped, &self.typings.get(0), &[], &[]) else { return String::new() };
        hint::suspect([Which::Source, Which::Target].map(|which| member.side(which).function))
    }

    fn entry(&self, outcome: Outcome) -> Entry {
        let [first, arrow, last] = self.lines;
        let location = outcome.place.map_or_else(|| Location::line(&self.file.name, first), |place| self.locate(place));
        let listings =
            || Listings { source: self.file.listing(first, arrow - 1), target: self.file.listing(arrow + 1, last) };
        let listing = (outcome.verdict != Verdict::Correct).then(|| Box::new(listings()));
        Entry { rule: true, listing, ..Entry::new(&self.name, location, outcome) }
    }

    fn locate(&self, place: Place) -> Location {
        self.file.locate(place.span)
    }
}
