//! Asks the verifier which origins reach which reads.

use super::fresh::suspect_loads;
use super::origin::{Kind, Origin, origins, tame, tame_operands};
use super::read::{WATCHER, reads, watch};
use super::taint::dependent_reads;
use crate::driver::{Input, Trials, slice};
use crate::report::{self, Finding, Findings, Location, Problem, global_name};
use crate::verify::{Binding, Options, Outcome, Side, Verdict, Which};
use llrefine_ir::edit::{insts, insts_mut, rewrite, strip_body};
use llrefine_ir::{Attr, Attribute, Attrs, Function, Inst, Metadata, MetadataKind, Module, Op, Type};
use std::collections::{BTreeMap, BTreeSet};

/// Which origins are looked at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Usual,
    All,
    /// Literals, each of which is a finding whether it can be read or not.
    Operands,
}

struct Search<'a> {
    /// The function alone, with well-defined inputs.
    module: Module,
    function: Function,
    origins: Vec<Origin>,
    trials: &'a Trials,
    /// The reads to ask no more about.
    settled: BTreeSet<usize>,
    /// Each origin that can be read, with the read's ordinal and the input. `None` is an origin that was not found.
    reached: Vec<(Option<usize>, usize, Vec<Binding>)>,
    undecided: BTreeMap<usize, String>,
}

enum Answer {
    Never,
    Reaches(usize, Vec<Binding>),
    Undecided(String),
}

pub fn lint(input: &Input, function: &Function, scope: Scope, options: &Options) -> Findings {
    let trials = trials(options);
    let search = Search::run(&input.module, function, scope, &trials);
    let all: Vec<_> = insts(function).collect();
    let finding = |origin: Option<usize>, inst: &Inst, kind: &str, example: Option<&Vec<Binding>>| {
        let origin = origin.map(|index| &search.origins[index]);
        let unknown = || report::Origin {
            kind: "unknown".into(),
            description: "undef or poison".into(),
            line: 0,
            instruction: String::new(),
        };
        Finding {
            function: function.name.to_string(),
            line: inst.span.line,
            location: input.locate(inst.span),
            kind: kind.into(),
            origin: origin.map_or_else(unknown, |origin| origin.describe(function, all[origin.at])),
            input: example.cloned(),
            selectable: None,
            pass: None,
        }
    };
    let mut found = Findings::default();
    if scope == Scope::Operands {
        found.findings.extend(search.in_scope(scope).into_iter().map(|index| {
            let example =
                search.reached.iter().find(|(origin, ..)| *origin == Some(index)).map(|(.., example)| example);
            let selectable =
                Some(example.is_some()).filter(|selected| *selected || !search.undecided.contains_key(&index));
            Finding {
                selectable: Some(selectable),
                ..finding(Some(index), all[search.origins[index].at], "operand", example)
            }
        }));
        return found;
    }
    for (origin, at, example) in &search.reached {
        found.findings.push(finding(*origin, all[*at], reads(all[*at]).map_or("", |(kind, _)| kind), Some(example)));
    }
    found.findings.sort_by_key(|finding| (finding.line, finding.origin.line));
    found.undecided.extend(search.undecided.values().next().map(|why| {
        Problem::at(Location::line(&input.name, function.span.line), format!("{}: {why}", global_name(&function.name)))
    }));
    found
}

/// The function without literal undef or poison, and without the other origins that can be read.
pub fn fix(module: &Module, function: &Function, findings: &[Finding]) -> Function {
    let all: Vec<_> = insts(function).collect();
    let mut origins = origins(module, function);
    origins.retain(|origin| {
        let own = origin.describe(function, all[origin.at]);
        let is_found =
            |finding: &Finding| (finding.origin.line, &finding.origin.description) == (own.line, &own.description);
        matches!(origin.kind, Kind::Literal(..)) && origin.is_usual(all[origin.at]) || findings.iter().any(is_found)
    });
    if origins.is_empty() {
        return function.clone();
    }
    rewrite(function, |builder, at, mut inst| {
        let tamed: Vec<_> = origins.iter().filter(|origin| origin.at == at).map(|origin| &origin.kind).collect();
        tame_operands(&mut inst, &tamed);
        tame(builder, inst, &tamed, None);
    })
}

fn trials(options: &Options) -> Trials {
    Trials::new(&Options { undef_inputs: false, poison_inputs: false, ..options.clone() }, options.timeout, 4)
}

impl<'a> Search<'a> {
    fn run(whole: &Module, function: &Function, scope: Scope, trials: &'a Trials) -> Search<'a> {
        let (mut module, mut function) = (slice(whole, &[function]), function.clone());
        function = module.function(&function.name).unwrap_or(&function).clone();
        module.functions.iter_mut().for_each(strip_body);
        trust_inputs(&mut module, &mut function);
        let origins = origins(&module, &function);
        let (settled, reached, undecided) = Default::default();
        let mut search = Search { module, function, origins, trials, settled, reached, undecided };
        let suspects = search.in_scope(scope);
        let every_read = scope != Scope::Operands;
        match search.ask(&suspects, &suspects) {
            Answer::Never => {}
            answer @ Answer::Undecided(_) => search.narrow(&suspects, answer, every_read),
            Answer::Reaches(..) => {
                // What is ill-defined with every origin tamed must not be laid to each of them.
                while let Answer::Reaches(read, example) = search.ask(&[], &suspects) {
                    search.settled.insert(read);
                    search.reached.push((None, read, example));
                }
                search.narrow(&suspects, search.ask(&suspects, &suspects), every_read);
            }
        }
        search
    }

    fn in_scope(&self, scope: Scope) -> Vec<usize> {
        let all: Vec<_> = insts(&self.function).collect();
        let wanted = |origin: &Origin| match scope {
            Scope::Usual => origin.is_usual(all[origin.at]),
            Scope::All => true,
            Scope::Operands => matches!(origin.kind, Kind::Literal(..)),
        };
        (0..self.origins.len()).filter(|index| wanted(&self.origins[*index])).collect()
    }

    /// Most origins are harmless, so they are cleared in groups.
    fn narrow(&mut self, suspects: &[usize], answer: Answer, every_read: bool) {
        match (answer, suspects) {
            (Answer::Never, _) => {}
            (Answer::Undecided(why), [origin]) => _ = self.undecided.insert(*origin, why),
            (Answer::Undecided(why), _) if self.trials.is_late() => {
                self.undecided.extend(suspects.iter().map(|origin| (*origin, why.clone())))
            }
            (Answer::Reaches(read, example), [origin]) => {
                self.reached.push((Some(*origin), read, example));
                if every_read {
                    self.settled.insert(read);
                    self.narrow(suspects, self.ask(suspects, suspects), every_read);
                    self.settled.remove(&read);
                }
            }
            _ => suspects
                .chunks(suspects.len().div_ceil(2))
                .for_each(|half| self.narrow(half, self.ask(half, half), every_read)),
        }
    }

    /// With only `live` left untamed, is a read ill-defined, of those that depend on `suspects`?
    fn ask(&self, live: &[usize], suspects: &[usize]) -> Answer {
        let suspects: Vec<_> = suspects.iter().map(|index| &self.origins[*index]).collect();
        let mut watched = dependent_reads(&self.function, &suspects);
        watched.retain(|read, _| !self.settled.contains(read));
        if watched.is_empty() {
            return Answer::Never;
        }
        if self.trials.is_late() {
            return Answer::Undecided("Timeout".into());
        }
        let mut module = self.module.clone();
        let [source, target] = [false, true].map(|demands| self.instrument(&mut module, live, &watched, demands));
        let outcome = self
            .trials
            .verify(Side { module: &module, function: &source }, Side { module: &module, function: &target });
        let span = outcome.place.filter(|place| place.side == Which::Target).map(|place| place.span);
        let read = insts(&self.function)
            .enumerate()
            .position(|(at, inst)| Some(inst.span) == span && watched.contains_key(&at));
        match (outcome, read) {
            (Outcome { verdict: Verdict::Correct, .. }, _) => Answer::Never,
            (Outcome { counterexample: Some(mut example), .. }, Some(read)) => {
                example.environment.retain(|binding| !binding.name.contains(WATCHER));
                Answer::Reaches(read, [example.inputs, example.environment].concat())
            }
            (Outcome { verdict: Verdict::Bounded, reason, .. }, _) => {
                Answer::Undecided(format!("nothing is found within the loop bound: {reason}"))
            }
            (Outcome { reason, .. }, _) => Answer::Undecided(reason),
        }
    }

    fn instrument(
        &self,
        module: &mut Module,
        live: &[usize],
        watched: &BTreeMap<usize, Vec<usize>>,
        demands: bool,
    ) -> Function {
        rewrite(&self.function, |builder, at, mut inst| {
            let own = self.origins.partition_point(|origin| origin.at < at)
                ..self.origins.partition_point(|origin| origin.at <= at);
            let kinds = |is_live: bool| {
                own.clone().filter(move |index| live.contains(index) == is_live).map(|index| &self.origins[index].kind)
            };
            let tamed: Vec<_> = kinds(false).collect();
            tame_operands(&mut inst, &tamed);
            if let Some((indices, (_, operands))) = watched.get(&at).zip(reads(&inst)) {
                indices.iter().for_each(|index| watch(builder, module, operands[*index], demands));
            }
            let escaping =
                kinds(true).find_map(|kind| if let Kind::OutOfBounds(bounds) = kind { Some(bounds) } else { None });
            tame(builder, inst, &tamed, escaping);
        })
    }
}

/// Arguments, callees and the caller's memory keep their promises. Those of a load that is in doubt are not believed.
fn trust_inputs(module: &mut Module, function: &mut Function) {
    let define =
        |attrs: &mut Attrs| attrs.0.extend((!attrs.has(Attribute::NoUndef)).then_some(Attr::Flag(Attribute::NoUndef)));
    function.param_attrs.iter_mut().for_each(define);
    let callees = module
        .functions
        .iter_mut()
        .filter(|callee| !callee.name.starts_with("llvm.") && callee.signature.ret != Type::Void);
    callees.for_each(|callee| define(&mut callee.ret_attrs));
    let suspects = suspect_loads(module, function);
    for (at, load) in insts_mut(function).enumerate().filter(|(_, inst)| matches!(inst.op, Op::Load(_))) {
        let is_promise = |kind: &str| matches!(kind, "noundef" | "range" | "nonnull" | "align");
        if suspects.contains(&at) {
            load.metadata.retain(|(kind, _)| !is_promise(&kind.name));
        } else if load.attachment(MetadataKind::NoUndef).is_none()
            && load.metadata.iter().any(|(kind, _)| is_promise(&kind.name))
        {
            load.metadata.push((MetadataKind::NoUndef.into(), Metadata::Tuple { distinct: false, items: Vec::new() }));
        }
    }
}
