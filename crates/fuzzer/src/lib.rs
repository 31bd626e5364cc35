//! A fuzzer over annotations and accesses. It holds the verdicts of an llrefine binary against the reference
//! interpreter, on small generated functions that differ in one row of the table or in one access, or by a pass.
//!
//! docs/interpreter.md says how it works.

mod pair;
mod program;
mod prover;
mod vocabulary;

pub use prover::Files;

use llrefine_ir::{Attribute, BundleTag, Class, Listed, LoopProperty, MetadataKind};
use llrefine_oracle::{Difference, Rule};
use pair::{Pair, read};
use std::collections::BTreeMap;
use std::fmt;
use std::io::Result;
use std::ops::Range;
use std::path::{Path, PathBuf};

const PASSES: [&str; 8] = [
    "function(instcombine<no-verify-fixpoint>)",
    "function(gvn)",
    "function(dse)",
    "function(memcpyopt)",
    "function(sroa)",
    "cgscc(function-attrs)",
    "function(early-cse<memssa>,simplifycfg)",
    "cgscc(inline)",
];
/// How many pairs one run of the binary gets.
const BATCH: u64 = 1000;
/// The source of one seed in this many goes through all the passes, and each change takes the place of a seed's pair.
const OPT_PERIOD: u64 = 100;
/// The environments that a pair gets; and that a counterexample gets, before it counts as not confirmed.
const TRIALS: u64 = 150;
const CONFIRMING_TRIALS: u64 = 1000;

pub struct Fuzzer {
    pub llrefine: PathBuf,
    pub opt: Option<PathBuf>,
}

/// The pairs that went wrong in one way, and the smallest form of the first.
pub struct Kind {
    pub count: u64,
    pub seed: u64,
    pub files: Files,
    pub explanation: String,
}

#[derive(Default)]
pub struct Findings {
    pub verdicts: BTreeMap<String, u64>,
    /// By their verdict, the pairs on which the interpreter has no opinion, as it could judge too few runs.
    pub unjudged: BTreeMap<String, u64>,
    /// For each row, the pairs that the interpreter refuted with a run that violates it.
    pub violations: BTreeMap<Rule, u64>,
    /// By their change, the pairs that are called `correct` and that the interpreter refutes.
    pub wrongly_correct: BTreeMap<String, Kind>,
    /// Likewise those called `incorrect` where it finds no difference. Each is a false alarm or beyond its sight.
    pub unconfirmed: BTreeMap<String, Kind>,
    /// Those that get no verdict, or an internal error.
    pub broken: BTreeMap<String, Kind>,
}

/// What the interpreter makes of a pair.
enum Opinion {
    Wrong(Box<Difference>),
    /// It found no difference, and was unsure in under a twentieth of the environments.
    Right,
    None,
}

struct Case {
    seed: u64,
    change: String,
    files: Files,
    /// Unless `opt` made the target.
    pair: Option<Pair>,
}

/// The modelled rows that a single run can violate. The rest permit something, or speak of several threads or modules.
pub fn violable_rows() -> Vec<Rule> {
    use Attribute::{AllocPtr, Builtin, Convergent, NoBuiltin, NullPointerIsValid, StrictFp};
    fn modelled<T: Listed>(except: &[T]) -> impl Iterator<Item = T> {
        T::ALL.iter().copied().filter(|row| row.class() == Class::Modelled && !except.contains(row))
    }
    (modelled(&[AllocPtr, Builtin, Convergent, NoBuiltin, NullPointerIsValid, StrictFp]).map(Rule::Attribute))
        .chain(modelled(&[MetadataKind::AbsoluteSymbol, MetadataKind::Loop]).map(Rule::Metadata))
        .chain(modelled::<BundleTag>(&[]).map(Rule::Bundle))
        .chain(modelled::<LoopProperty>(&[]).map(Rule::Loop))
        .collect()
}

/// The pair that a seed gives when `opt` is not used.
pub fn generated(seed: u64) -> Files {
    Pair::generate(seed).files()
}

impl Opinion {
    fn of(files: &Files, trials: u64) -> Opinion {
        match files.interpret(trials) {
            Some(Err(difference)) => Opinion::Wrong(difference),
            Some(Ok(tally)) if tally.agreed > 0 && 20 * tally.unsure < tally.trials => Opinion::Right,
            _ => Opinion::None,
        }
    }

    fn contradicts(&self, verdict: &str) -> bool {
        matches!((verdict, self), ("correct", Opinion::Wrong(_)) | ("incorrect", Opinion::Right) | ("broken", _))
    }
}

impl Case {
    fn generate(seed: u64) -> Case {
        let pair = Pair::generate(seed);
        Case { seed, change: pair.change.clone(), files: pair.files(), pair: Some(pair) }
    }

    /// The changes that the passes make to a seed's source, one after the other. The seed says which comes first.
    fn through_passes(opt: &Path, seed: u64) -> Result<Vec<Case>> {
        let mut passes = PASSES;
        passes.rotate_left((seed / OPT_PERIOD) as usize % PASSES.len());
        let stages = prover::stages(opt, &passes, &Pair::generate(seed).source_text())?;
        let change = |(pass, modules): (&&str, &[String])| {
            let is_usable = modules[0] != modules[1] && modules.iter().all(|text| read(text).is_some());
            is_usable.then(|| Case {
                seed,
                change: format!("opt {}", pass.split(['(', '<', ',', ')']).nth(1).unwrap_or(pass)),
                files: Files { source: modules[0].clone(), target: Some(modules[1].clone()) },
                pair: None,
            })
        };
        Ok(passes.iter().zip(stages.windows(2)).filter_map(change).collect())
    }
}

impl Fuzzer {
    /// Tries the pairs of these seeds, and shows `report` the findings so far after each batch.
    pub fn run(&self, seeds: Range<u64>, mut report: impl FnMut(&Findings) -> Result<()>) -> Result<Findings> {
        let mut findings = Findings::default();
        for first in seeds.clone().step_by(BATCH as usize) {
            self.run_batch(first..seeds.end.min(first.saturating_add(BATCH)), &mut findings)?;
            report(&findings)?;
        }
        Ok(findings)
    }

    fn run_batch(&self, seeds: Range<u64>, findings: &mut Findings) -> Result<()> {
        let (mut cases, mut optimized) = (Vec::new(), Vec::new());
        for seed in seeds {
            if let Some(opt) = self.opt.as_ref().filter(|_| seed % OPT_PERIOD == 0) {
                optimized = Case::through_passes(opt, seed)?;
            }
            cases.push(optimized.pop().unwrap_or_else(|| Case::generate(seed)));
        }
        let all: Vec<Files> = cases.iter().map(|case| case.files.clone()).collect();
        for (case, verdict) in cases.into_iter().zip(prover::verdicts(&self.llrefine, &all)?) {
            let opinion = Opinion::of(&case.files, if verdict == "incorrect" { CONFIRMING_TRIALS } else { TRIALS });
            match &opinion {
                Opinion::Wrong(difference) => {
                    difference.violated.iter().for_each(|rule| *findings.violations.entry(*rule).or_default() += 1)
                }
                Opinion::Right => {}
                Opinion::None => *findings.unjudged.entry(verdict.clone()).or_default() += 1,
            }
            *findings.verdicts.entry(verdict.clone()).or_default() += 1;
            let kinds = match verdict.as_str() {
                _ if !opinion.contradicts(&verdict) => continue,
                "correct" => &mut findings.wrongly_correct,
                "incorrect" => &mut findings.unconfirmed,
                _ => &mut findings.broken,
            };
            if !kinds.contains_key(&case.change) {
                let files = match case.pair {
                    Some(pair) => self.shrink(pair, &verdict)?.files(),
                    None => case.files,
                };
                let difference = files.interpret(CONFIRMING_TRIALS).and_then(|tested| tested.err());
                let explanation = difference.map(|it| it.explanation).unwrap_or_default();
                kinds.insert(case.change.clone(), Kind { count: 0, seed: case.seed, files, explanation });
            }
            kinds.entry(case.change).and_modify(|kind| kind.count += 1);
        }
        Ok(())
    }

    /// Simplifies a pair for as long as it gets the same verdict, and the interpreter still has another opinion.
    fn shrink(&self, mut pair: Pair, verdict: &str) -> Result<Pair> {
        let disagrees = |pair: &Pair| Opinion::of(&pair.files(), CONFIRMING_TRIALS).contradicts(verdict);
        loop {
            let smaller = pair.simplifications();
            let verdicts = prover::verdicts(&self.llrefine, &smaller.iter().map(Pair::files).collect::<Vec<_>>())?;
            match smaller.into_iter().zip(verdicts).find(|(pair, own)| own == verdict && disagrees(pair)) {
                Some((simpler, _)) => pair = simpler,
                None => return Ok(pair),
            }
        }
    }
}

impl Findings {
    pub fn count(&self, verdict: &str) -> u64 {
        self.verdicts.get(verdict).copied().unwrap_or(0)
    }

    pub fn never_violated(&self) -> Vec<Rule> {
        violable_rows().into_iter().filter(|rule| !self.violations.contains_key(rule)).collect()
    }

    pub fn groups(&self) -> [(&'static str, &BTreeMap<String, Kind>); 3] {
        [("wrongly-correct", &self.wrongly_correct), ("unconfirmed", &self.unconfirmed), ("broken", &self.broken)]
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (title, counts) in [("pairs", &self.verdicts), ("could not be judged", &self.unjudged)] {
            let verdicts: Vec<_> = counts.iter().map(|(verdict, count)| format!("{count} {verdict}")).collect();
            writeln!(f, "{} {title}: {}", counts.values().sum::<u64>(), verdicts.join(", "))?;
        }
        let (rows, missed) = (violable_rows().len(), self.never_violated());
        let names: String = missed.iter().map(|rule| format!(" {rule}")).collect();
        writeln!(
            f,
            "{} of {rows} rows were violated{}{names}",
            rows - missed.len(),
            if missed.is_empty() { "" } else { ", and not:" }
        )?;
        for (title, kinds) in self.groups() {
            writeln!(
                f,
                "{title}: {} pairs, of {} kinds",
                kinds.values().map(|kind| kind.count).sum::<u64>(),
                kinds.len()
            )?;
            for (change, Kind { count, seed, explanation, .. }) in kinds {
                writeln!(f, "{count:>8}  {change}, first at seed {seed}  {explanation}")?;
            }
        }
        Ok(())
    }
}
