//! A rule as a family of pairs, one for each typing, with results in the rule's own words.

use super::cases::{self, Case};
use super::edit::{Edit, Member};
use super::lower::{self, Parameter};
use super::read::{self, Draft};
use super::scope::{self, Scoped};
use super::typing::{Typing, Typings};
use super::{Family, Result, Widths};
use crate::driver::Selection;
use crate::report::{Entry, Listing, Listings, Location, Problem};
use crate::verify::{Counterexample, Options, Outcome, Place, Verdict};
use llrefine_ir::parse::ParseError;
use llrefine_ir::span::Span;
use std::collections::BTreeMap;
use std::rc::Rc;

struct File {
    name: String,
    lines: Vec<String>,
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
    let file = Rc::new(File { name: name.into(), lines: text.lines().map(String::from).collect() });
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
        selection.wants(&name).then(|| RuleFamily::new(&file, name, &draft, widths, root_only).map_err(problem))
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
    fn new(file: &Rc<File>, name: String, draft: &Draft, widths: &Widths, root_only: bool) -> Result<RuleFamily> {
        let scoped = scope::resolve(draft.parse()?, root_only)?;
        let typings = Typings::of(&scoped.rule, widths)?;
        let lines = [draft.0[0].span.line, scoped.rule.arrow.line, draft.0[draft.0.len() - 1].span.line];
        let family = RuleFamily { file: file.clone(), name, lines, scoped, typings };
        // The IR parser finds what is left, such as a flag on an instruction that has none.
        family.member(&family.typings.get(0), &[], &[])?;
        Ok(family)
    }

    fn member(&self, typing: &Typing, guarded: &[&str], cases: &[Case]) -> Result<(Member, Vec<Parameter>)> {
        let lowered = lower::lower(&self.scoped, typing, guarded, cases)?;
        let functions = lower::FUNCTIONS.map(|name| (0, name.into()));
        Ok((Member { modules: vec![lowered.module], functions }, lowered.parameters))
    }

    fn is_input(&self, name: &str) -> bool {
        self.scoped.inputs.iter().any(|input| input.name() == Some(name))
    }

    fn decide(&self, typing: &Typing, cases: &[Case], edit: Option<&Edit>, options: &Options) -> Outcome {
        // Also gives a computed value that the counterexample took to be poison.
        let attempt = |guarded: &[&str]| {
            let (member, parameters) = match self.member(typing, guarded, cases) {
                Ok(member) => member,
                Err(error) => return (Outcome::new(Verdict::Unsupported, error.message), None),
            };
            let mut outcome = member.verify(edit, options);
            outcome.reason = lower::as_written(&outcome.reason);
            outcome.place = outcome.place.filter(|place| place.span.line > 0);
            let poisoned = outcome.counterexample.as_mut().map(|example| reword(example, &parameters));
            (outcome, poisoned.unwrap_or_default().into_iter().find(|name| !self.is_input(name)))
        };
        let mut guarded = Vec::from_iter(lower::analysed_values(&self.scoped.rule));
        guarded.retain(|name| options.poison_inputs || !self.is_input(name));
        let (outcome, computed) = attempt(&guarded);
        let Some(computed) = computed else { return outcome };
        // An input can be poison at will, but a computed value may not be, so this counterexample may be none.
        guarded.retain(|name| self.is_input(name));
        let (outcome, _) = attempt(&guarded);
        let doubt = format!("it may be wrong when {computed} is poison, which no analysis rules out");
        if outcome.verdict == Verdict::Correct { Outcome::new(Verdict::Unknown, doubt) } else { outcome }
    }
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
        let divisions = cases::divisions(&self.scoped, &typing, edit.map(|edit| edit.place.span));
        cases::decide(&divisions, options, &|cases, options| self.decide(&typing, cases, edit, options))
    }

    fn edits(&self) -> Vec<Edit> {
        self.member(&self.typings.get(0), &[], &[]).map(|(member, _)| member.edits()).unwrap_or_default()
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
