//! Reads a request, and divides it into jobs that give one result each.

use crate::flags::Flags;
use crate::{Command, Request, family};
use llrefine::driver::{Checker, Input, Pair, Pairing, Selection, Unit, decode_ir};
use llrefine::generalize::{generalize_pair, generalize_rule};
use llrefine::infer::infer_rule;
use llrefine::report::{Entry, Problem, shell_word};
use llrefine::rule::{PairFamily, read_rules};
use llrefine::verify::{Outcome, Verdict};
use std::rc::Rc;
use std::time::Duration;

#[derive(Default)]
pub struct Plan {
    pub jobs: Vec<Job>,
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
    /// The command line that does the same. It is empty if the flags were refused.
    pub command: String,
    pub timeout: Duration,
}

pub struct Job {
    pub title: String,
    pub work: Box<dyn Fn() -> Entry>,
}

impl Plan {
    pub fn of(request: &Request) -> Plan {
        let mut plan = Plan::default();
        if let Err(problem) = plan.read(request) {
            plan.errors.push(problem);
        }
        plan.errors.sort();
        plan.errors.dedup();
        plan
    }

    fn read(&mut self, Request { command, source, target, flags, .. }: &Request) -> Result<(), Problem> {
        let (flags, words) = Flags::read(*command, flags)?;
        let has_rules = source.lines().any(|line| line.trim_start().starts_with("=>"));
        let files: &[&str] = match target {
            Some(_) => &["source.ll", "target.ll"],
            None if has_rules => &["input.opt"],
            None => &["input.ll"],
        };
        let start = ["llrefine", command.name()].into_iter().chain(files.iter().copied());
        self.command = start.chain(words.iter().map(String::as_str)).map(shell_word).collect::<Vec<_>>().join(" ");
        self.timeout = flags.engine.timeout;
        let selection =
            Selection { functions: flags.func.clone(), source: flags.src_fn.clone(), target: flags.tgt_fn.clone() };
        if flags.module && target.is_none() {
            return Err(Problem::new("--module needs two modules"));
        }
        if has_rules && target.is_none() {
            return self.add_rules(*command, files[0], &decode_ir(files[0], source)?, &selection, Rc::new(flags));
        }
        if *command == Command::Infer {
            return Err(Problem::new("`infer` takes rules: a source, a line with `=>`, and a target"));
        }
        let parse = |file, text| Input::parse(file, decode_ir(file, text)?);
        let source = parse(files[0], source)?;
        let target = target.as_ref().map(|text| parse(files[1], text)).transpose()?;
        self.add_pairs(*command, Rc::new(Unit::new(source, target)), &selection, Rc::new(flags))
    }

    fn add(&mut self, title: String, work: impl Fn() -> Entry + 'static) {
        self.jobs.push(Job { title, work: Box::new(work) });
    }

    fn add_rules(
        &mut self,
        command: Command,
        file: &str,
        text: &str,
        selection: &Selection,
        flags: Rc<Flags>,
    ) -> Result<(), Problem> {
        if flags.bidirectional {
            return Err(Problem::new("--bidirectional does not apply to rules"));
        }
        let widths = flags.widths.clone().unwrap_or_default();
        let rules = read_rules(file, text, &widths, flags.root_only, selection);
        if rules.is_empty() {
            return Err(Problem::new("nothing to check: no rule was found"));
        }
        for rule in rules {
            let (flags, widths, options) = (flags.clone(), widths.clone(), flags.engine.options());
            match rule {
                Ok(rule) => self.add(rule.name.clone(), move || match command {
                    Command::Verify => family::verify(&rule, &options, flags.suggest),
                    Command::Infer => infer_rule(&rule, &|_| vec![], &options),
                    Command::Generalize => generalize_rule(&rule, &widths, &options),
                }),
                Err(problem) => self.errors.push(problem),
            }
        }
        Ok(())
    }

    fn add_pairs(
        &mut self,
        command: Command,
        unit: Rc<Unit>,
        selection: &Selection,
        flags: Rc<Flags>,
    ) -> Result<(), Problem> {
        let pairing = if flags.module { Pairing::of_modules() } else { selection.pair_some(&unit)? };
        self.errors.extend(pairing.pairs.iter().flat_map(|pair| unit.mistakes(pair)).cloned());
        for input in std::iter::once(&unit.source).chain(&unit.target) {
            let unreached = input.ill_formed.iter().map(|(_, why)| why).filter(|why| !self.errors.contains(why));
            self.warnings.extend(input.warnings.iter().chain(unreached).cloned());
        }
        self.warnings.extend(pairing.orphans);
        for pair in pairing.pairs.into_iter().filter(|pair| unit.mistakes(pair).is_empty()) {
            for reversed in [false].into_iter().chain(flags.bidirectional.then_some(true)) {
                let title = unit.entry(&pair, reversed, Outcome::new(Verdict::Unknown, "")).title();
                let (unit, pair, flags) = (unit.clone(), pair.clone(), flags.clone());
                self.add(title, move || check_pair(command, &unit, &pair, reversed, &flags));
            }
        }
        for name in pairing.lost {
            let entry = unit.lost(&name);
            self.add(entry.title(), move || entry.clone());
        }
        Ok(())
    }
}

fn check_pair(command: Command, unit: &Unit, pair: &Pair, reversed: bool, flags: &Flags) -> Entry {
    let options = flags.engine.options();
    let refusal = |why: &Problem| unit.entry(pair, false, Outcome::new(Verdict::Unsupported, why.to_string()));
    let is_plain = command == Command::Verify && flags.widths.is_none() && !flags.suggest;
    if is_plain {
        let mut entry = Checker { hints: true, ..Checker::new(options) }.check(unit, pair, reversed);
        let input = if reversed { &unit.source } else { unit.target() };
        entry.replay = entry.run_command(&input.name);
        entry
    } else if let Some(fault) = unit.faults(pair).first() {
        refusal(fault)
    } else if command == Command::Generalize {
        generalize_pair(unit, pair, &flags.widths.clone().unwrap_or_default(), &options)
    } else {
        match PairFamily::new(unit, pair, flags.widths.as_ref()) {
            Ok(family) => family::verify(&family, &options, flags.suggest),
            Err(problem) => refusal(&problem),
        }
    }
}
