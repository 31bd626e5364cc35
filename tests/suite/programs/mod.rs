//! Generated programs with loops, memory and calls: run by llrefine and by LLVM, optimised, and then damaged.
//! Set `LLREFINE_LONG` for many more, and `LLREFINE_SEEDS=FIRST..END` to choose the programs.

mod faults;
mod generate;
mod kernels;
mod observe;

use crate::llvm::output_of;
use crate::seeds::{is_long, pick, seeds};
use llrefine::report::word;
use llrefine::verify::{Options, Outcome, Side, Verdict, verify};
use llrefine_ir::Module;
use llrefine_num::Rng;
use observe::{Input, Observed, Printed, Runner, input, natively, read};
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

const PASSES: &[&str] = &[
    "loop-mssa(licm)",
    "loop-mssa(licm)",
    "loop(indvars)",
    "loop(indvars)",
    "loop(loop-rotate)",
    "loop(loop-rotate)",
    "loop-unroll<O3>",
    "loop-unroll<runtime>",
    "loop-mssa(simple-loop-unswitch<nontrivial>)",
    "loop(loop-deletion)",
    "loop(loop-idiom)",
    "loop(loop-reduce)",
    "sroa",
    "gvn",
    "dse",
    "simplifycfg",
    "instcombine<no-verify-fixpoint>",
    "jump-threading",
    "correlated-propagation",
    "memcpyopt",
];
const PASSES_PER_PROGRAM: usize = 7;

/// How many inputs a pair is run on; and how many, if it is called correct.
const FEW_INPUTS: usize = 3;
const MANY_INPUTS: usize = 12;

/// The program after each of some passes that changed it, with the name of the pass. The first is as generated.
fn stages(seed: u64) -> Vec<(&'static str, String)> {
    let optimise = |pass: &str, text: &str| {
        let printed = output_of("opt-22", &["-S", "-unroll-count=2", &format!("-passes={pass}")], text);
        printed[printed.find("target datalayout").unwrap()..].to_string()
    };
    let (mut rng, mut stages) = (Rng::new(!seed), vec![("", generate::program(seed))]);
    let first = *pick(&mut rng, &["mem2reg", "sroa"]);
    for pass in [first].into_iter().chain((1..PASSES_PER_PROGRAM).map(|_| *pick(&mut rng, PASSES))) {
        let before = &stages[stages.len() - 1].1;
        let after = optimise(pass, before);
        if after != *before {
            stages.push((pass, after));
        }
    }
    stages
}

fn decide(source: &Module, target: &Module, timeout: Duration) -> Outcome {
    let [source, target] = [source, target].map(|module| Side { module, function: module.function("f").unwrap() });
    verify(source, target, &Options { timeout, ..Options::default() })
}

/// A source, and its runs as far as they have been needed.
struct Source<'a> {
    text: &'a str,
    module: Module,
    runner: Runner,
    runs: [OnceCell<Observed>; MANY_INPUTS],
}

impl Source<'_> {
    fn new(text: &str) -> Source<'_> {
        Source { text, module: read(text).unwrap(), runner: Runner::new(text), runs: Default::default() }
    }

    fn binding_runs(&self, count: usize) -> impl Iterator<Item = (Input, &Observed)> {
        let runs = (0..).zip(&self.runs[..count]).map(|(index, run)| {
            let input = input(self.text, index);
            (input, run.get_or_init(|| self.runner.run(input)))
        });
        runs.filter(|(_, run)| run.is_binding())
    }

    /// An input on which the target does what the source forbids.
    fn difference(&self, target: &str, verdict: Verdict) -> Option<Input> {
        let (runner, count) = (Runner::new(target), if verdict == Verdict::Correct { MANY_INPUTS } else { FEW_INPUTS });
        self.binding_runs(count).find(|(input, run)| run.forbids(&runner.run(*input))).map(|(input, _)| input)
    }
}

#[derive(Default)]
struct Tally {
    counts: BTreeMap<String, usize>,
    faults: usize,
}

impl Tally {
    fn count(&mut self, what: String) {
        *self.counts.entry(what).or_default() += 1;
    }

    fn total(&self, start: &str) -> usize {
        self.counts.iter().filter(|(what, _)| what.starts_with(start)).map(|(_, count)| count).sum()
    }

    /// Saves the modules, and says where.
    fn fault(&mut self, seed: u64, why: String, modules: &[&str]) {
        self.faults += 1;
        let stem = format!("{}/program-{seed}-{}", env!("CARGO_TARGET_TMPDIR"), self.faults);
        for (side, text) in ["src", "tgt"].iter().zip(modules) {
            std::fs::write(format!("{stem}.{side}.ll"), text).unwrap();
        }
        println!("{stem}: {why}");
    }

    fn finish(&self) {
        self.counts.iter().for_each(|(what, count)| println!("{count:>7}  {what}"));
        assert_eq!(self.faults, 0);
    }

    /// Each mutant that is called correct is run. So is one that is refuted, to show that running does find faults.
    fn damage(&mut self, seed: u64, source: &Source, target: &str, timeout: Duration, rng: &mut Rng) {
        let mut has_control = false;
        for (kind, mutant) in mutants(target, rng) {
            let Outcome { verdict, reason, .. } = decide(&source.module, &read(&mutant).unwrap(), timeout);
            self.count(format!("mutants, {}: {kind}", word(verdict)));
            if reason.starts_with("internal error") {
                self.fault(seed, reason, &[source.text, &mutant]);
            } else if verdict == Verdict::Correct {
                if let Some(input) = source.difference(&mutant, verdict) {
                    self.fault(seed, format!("called correct, but differs on {input:?}"), &[source.text, &mutant]);
                }
            } else if verdict == Verdict::Incorrect && !std::mem::replace(&mut has_control, true) {
                let differs = source.difference(&mutant, verdict).is_some();
                self.count(format!("controls whose runs {}", if differs { "differ" } else { "agree" }));
            }
        }
    }
}

fn mutants(target: &str, rng: &mut Rng) -> Vec<(&'static str, String)> {
    let (mut seen, count) = (BTreeSet::new(), if is_long() { 12 } else { 3 });
    let planted = (0..count * 20).filter_map(|_| faults::plant(target, rng));
    planted.filter(|(_, text)| read(text).is_some() && seen.insert(text.clone())).take(count).collect()
}

#[test]
fn no_mutant_that_runs_differently_is_correct() {
    let [least, most] = if is_long() { [100, 1000] } else { [2000, 5000] }.map(Duration::from_millis);
    let mut tally = Tally::default();
    for seed in seeds(1, 220) {
        let (stages, mut rng) = (stages(seed), Rng::new(seed));
        for ((_, before), (pass, after)) in stages.iter().zip(&stages[1..]) {
            let (source, start) = (Source::new(before), std::time::Instant::now());
            let outcome = decide(&source.module, &read(after).unwrap(), most);
            // A mutant gets several times what the proof took, so that a wrong proof would be found too.
            let patience = (start.elapsed() * 6).clamp(least, most);
            tally.count(format!("pairs, {}: {pass}", word(outcome.verdict)));
            if outcome.verdict == Verdict::Incorrect || source.difference(after, outcome.verdict).is_some() {
                tally.fault(seed, format!("{pass} is in doubt: {}", outcome.reason), &[before, after]);
            } else if outcome.verdict == Verdict::Correct {
                tally.damage(seed, &source, after, patience, &mut rng);
            }
        }
        let so_far = [
            "pairs",
            "pairs, correct",
            "mutants",
            "mutants, incorrect",
            "mutants, correct",
            "controls",
            "controls whose runs differ",
        ];
        println!("after seed {seed}: {}", so_far.map(|what| format!("{} {what}", tally.total(what))).join("; "));
    }
    tally.finish();
    assert!(tally.total("controls whose runs differ") > tally.total("controls") / 4, "running finds too few faults");
}

/// `run` gives what an input prints, unless it has several runs or none that returns.
fn compare_with_lli(run: impl Fn(&Runner, Input) -> Option<Observed>) {
    let mut tally = Tally::default();
    for seed in seeds(6, 2000) {
        let program = if seed % 2 == 0 { generate::program(seed) } else { stages(seed).pop().unwrap().1 };
        let (runner, all) = (Runner::new(&program), (0..8).map(|index| input(&program, index)));
        let (inputs, runs): (Vec<_>, Vec<_>) = all.filter_map(|input| Some((input, run(&runner, input)?))).unzip();
        let native = natively(&program, &inputs);
        let mut rest = &native[..];
        let agrees = runs.iter().all(|run| rest.split_off(..run.printed.len()).is_some_and(|part| run.allows(part)));
        if !agrees || !rest.is_empty() {
            tally.fault(seed, format!("lli-22 prints something else for {inputs:?}"), &[&program]);
        }
        tally.count("programs".into());
        runs.iter().for_each(|_| tally.count("runs".into()));
        let is_number = |printed: &&Printed| **printed != Printed::IllDefined;
        runs.iter().flat_map(|run| &run.printed).filter(is_number).for_each(|_| tally.count("numbers".into()));
    }
    tally.finish();
    assert!(tally.total("runs") > tally.total("programs") * 3, "too few runs are defined");
    assert!(tally.total("numbers") > tally.total("runs") * 10, "too few numbers are well defined");
}

#[test]
fn runs_agree_with_lli() {
    compare_with_lli(|runner, input| Some(runner.run(input)).filter(Observed::is_binding));
}

#[test]
fn the_reference_interpreter_agrees_with_lli() {
    compare_with_lli(Runner::interpret);
}
