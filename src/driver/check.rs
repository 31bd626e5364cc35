//! Takes one pair from its inputs to a result that can be reported.

use super::fingerprint::Fingerprint;
use super::{Attempt, Cache, Input, Key, Pair, Trials};
use super::{behaviour::behaviour_change, hint::hint, replay::confirmed};
use crate::report::{Entry, Listings, Location, Problem};
use crate::slice::Reach;
use crate::verify::{self, Options, Outcome, Side, Stats, Verdict, Which, exports};
use llrefine_clock::Instant;
use llrefine_ir::parse::Cause;
use llrefine_ir::{Linkage, Name, global_name};
use std::sync::OnceLock;
use std::time::Duration;

/// Inputs that are checked against each other.
pub struct Unit {
    pub source: Input,
    /// `None` when the source holds both sides.
    pub target: Option<Input>,
    /// What made the target, if it is not a file of the user's.
    pub pass: Option<String>,
    /// What made the target may have relied on seeing every use of an internal symbol.
    whole_module: bool,
    /// An exported global that the target changes, and one that the source does if it is taken for the target.
    changed_globals: [OnceLock<Option<Name>>; 2],
}

/// Passes and pipelines that reason from all the uses of internal functions and variables.
const WHOLE_MODULE: [&str; 16] = [
    "ipsccp",
    "globalopt",
    "deadargelim",
    "argpromotion",
    "called-value-propagation",
    "rpo-function-attrs",
    "attributor",
    "attributor-cgscc",
    "globals-aa",
    "default",
    "lto",
    "O1",
    "O2",
    "O3",
    "Os",
    "Oz",
];

/// The least and the most time for finding a hint.
const HINT_TIME: (Duration, Duration) = (Duration::from_millis(500), Duration::from_secs(2));

#[derive(Clone)]
pub struct Checker {
    pub options: Options,
    pub cache: Option<Cache>,
    /// Attach the text of the functions to `correct` results too.
    pub list_all: bool,
    /// Look for a small change that makes an incorrect pair correct, and try out its replay.
    pub hints: bool,
    /// Ask of a correct pair whether a machine could tell its sides apart. This takes a timeout of its own.
    pub behaviour: bool,
}

impl Unit {
    pub fn new(source: Input, target: Option<Input>) -> Unit {
        Unit { source, target, pass: None, whole_module: false, changed_globals: Default::default() }
    }

    /// `target` is what `opt` made of `source`, so the layout and triple that `opt` worked with hold for both.
    pub fn optimized(mut source: Input, target: Input, pass: &str) -> Unit {
        if source.module.triple != target.module.triple || target.text.contains("\ntarget datalayout") {
            source.module.layout = target.module.layout.clone();
            source.module.triple = target.module.triple.clone();
        }
        let mut words = pass.split(|c: char| !c.is_alphanumeric() && c != '-');
        let whole_module = words.any(|word| WHOLE_MODULE.contains(&word.trim_start_matches('-')));
        Unit { pass: Some(pass.into()), whole_module, ..Unit::new(source, Some(target)) }
    }

    /// `source` against what a pipeline makes of it.
    #[cfg(unix)]
    pub fn through(opt: &super::Tool, passes: &str, source: Input) -> Result<Unit, Problem> {
        let text = opt.optimize(&[format!("-passes={passes}")], &source.text);
        let text = text.map_err(|problem| Problem::in_file(&source.name, problem.message))?;
        let target = Input::parse(&format!("{} after {passes}", source.name), text)?;
        Ok(Unit { pass: None, ..Unit::optimized(source, target, passes) })
    }

    /// Might the rest of the module rule out a counterexample to `function` alone?
    fn needs_context(&self, function: &str) -> bool {
        self.whole_module && self.reaches_internal_symbol(function)
    }

    pub(super) fn reaches_internal_symbol(&self, function: &str) -> bool {
        let module = &self.source.module;
        let is_internal = |name: &&Name| {
            let linkage = module
                .function(name)
                .map(|f| f.linkage)
                .or(module.global(name).filter(|g| !g.constant).map(|g| g.linkage));
            matches!(linkage, Some(Linkage::Internal | Linkage::Private))
        };
        module.function(function).is_some_and(|f| Reach::of(module, f).symbols.iter().any(is_internal))
    }

    /// An exported global that the two modules define differently, if the target may read memory.
    fn changed_global(&self, source: Side, target: Side, reversed: bool) -> Option<&Name> {
        self.target.as_ref().filter(|_| exports::may_read_memory(target.function))?;
        let find = || exports::changed_global(source.module, target.module).cloned();
        self.changed_globals[usize::from(reversed)].get_or_init(find).as_ref()
    }

    pub fn target(&self) -> &Input {
        self.target.as_ref().unwrap_or(&self.source)
    }

    /// The faults of the ill-formed functions that `pair` is or reaches. It may be checked only if there are none.
    pub fn faults(&self, pair: &Pair) -> Vec<&Problem> {
        [self.source.faults(&pair.source), self.target().faults(&pair.target)].concat()
    }

    /// Those of the faults that no later LLVM would accept either.
    pub fn mistakes(&self, pair: &Pair) -> Vec<&Problem> {
        let faults = match pair.is_of_modules() {
            true => [&self.source, self.target()].map(|input| input.all_faults().collect()),
            false => [self.source.faults_and_causes(&pair.source), self.target().faults_and_causes(&pair.target)],
        };
        faults.into_iter().flatten().filter(|(_, cause)| *cause == Cause::IllFormed).map(|(fault, _)| fault).collect()
    }

    /// Syntax from after LLVM 22 that a verdict would depend on. Each module has a say on what either side reaches.
    fn newer_syntax<'a>(&'a self, pair: &'a Pair) -> Option<&'a Problem> {
        let [source, target] = self.sides(pair, false);
        let in_other_module = [(source, target), (target, source)].into_iter().find_map(|((input, name), other)| {
            let side = input.side(name).filter(|_| !input.ill_formed.is_empty())?;
            let faults = input.faults_among(Reach::of_pair(side, other.0.side(other.1)?).symbols);
            faults.into_iter().find(|(_, cause)| *cause != Cause::IllFormed).map(|(fault, _)| fault)
        });
        self.faults(pair).first().copied().or(in_other_module)
    }

    /// The result for `pair`. If `reversed`, the outcome is of the target against the source.
    pub fn entry(&self, pair: &Pair, reversed: bool, outcome: Outcome) -> Entry {
        let [(source, source_name), (target, target_name)] = self.sides(pair, reversed);
        let location = match outcome.place {
            Some(place) if place.side == Which::Source => source.locate(place.span),
            Some(place) => target.locate(place.span),
            None => {
                Location::line(&self.source.name, self.source.module.function(&pair.source).map_or(0, |f| f.span.line))
            }
        };
        let blamed = outcome.place.and_then(|place| match place.side {
            Which::Source => source.source_line(place.span.line),
            Which::Target => target.source_line(place.span.line),
        });
        let mut entry = Entry::new(source_name, location, outcome);
        entry.source = blamed.or_else(|| source.source_line(source.module.function(source_name)?.span.line));
        entry.target = (source_name != target_name).then(|| target_name.into());
        entry.file = self.source.name.clone();
        entry.pass = self.pass.clone();
        entry.reversed = reversed;
        if entry.verdict == Verdict::Incorrect && self.needs_context(&pair.source) {
            entry.doubt("wrong in isolation, but the pass may rely on how the module uses its internal symbols");
        }
        for assumption in source.assumptions.iter().chain(&target.assumptions) {
            if !entry.assumptions.contains(assumption) {
                entry.assumptions.push(assumption.clone());
            }
        }
        entry
    }

    /// The result for one of a pairing's `lost` functions.
    pub fn lost(&self, name: &Name) -> Entry {
        let outcome = Outcome::new(Verdict::Unknown, "the target lacks this function, which other modules may call");
        self.entry(&Pair { source: name.clone(), target: name.clone() }, false, outcome)
    }

    /// The text of the two functions.
    pub fn listings(&self, pair: &Pair, reversed: bool) -> Option<Box<Listings>> {
        let listing = |(input, name): (&Input, &str)| Some(input.listing(input.side(name)?.function));
        let [source, target] = self.sides(pair, reversed).map(listing);
        Some(Box::new(Listings { source: source?, target: target? }))
    }

    fn sides<'a>(&'a self, pair: &'a Pair, reversed: bool) -> [(&'a Input, &'a str); 2] {
        let (source, target) = ((&self.source, &*pair.source), (self.target(), &*pair.target));
        if reversed { [target, source] } else { [source, target] }
    }
}

impl Checker {
    /// With no cache, and nothing beyond the verdict and its counterexample.
    pub fn new(options: Options) -> Checker {
        Checker { options, cache: None, list_all: false, hints: false, behaviour: false }
    }

    /// Runs the verifier in this process, so it belongs in a worker.
    pub fn check(&self, unit: &Unit, pair: &Pair, reversed: bool) -> Entry {
        if pair.is_of_modules() {
            return self.check_modules(unit, reversed);
        }
        let start = Instant::now();
        let undecided = |reason: String| unit.entry(pair, reversed, Outcome::new(Verdict::Unknown, reason));
        if let Some(fault) = unit.mistakes(pair).first() {
            return undecided(format!("ill-formed IR: {fault}"));
        }
        if let Some(newer) = unit.newer_syntax(pair) {
            let entry = unit.entry(pair, reversed, Outcome::new(Verdict::Unsupported, &newer.message));
            return Entry { location: newer.location.as_deref().cloned().unwrap_or_default(), ..entry };
        }
        let [(source_input, _), _] = unit.sides(pair, reversed);
        let [Some(source), Some(target)] = unit.sides(pair, reversed).map(|(input, name)| input.side(name)) else {
            return undecided("the function is not defined on both sides".into());
        };
        let (mut outcome, cached) = self.outcome(source, target);
        if matches!(outcome.verdict, Verdict::Correct | Verdict::Bounded)
            && let Some(name) = unit.changed_global(source, target, reversed).map(|name| global_name(name))
        {
            let reason =
                format!("the modules define the global {name} differently, and a callee or a pointer may reach it");
            outcome = Outcome::new(Verdict::Unknown, reason);
        }
        let blamed = outcome.place.filter(|place| place.side == Which::Target).map(|place| place.span);
        let mut entry = unit.entry(pair, reversed, outcome);
        if self.hints && entry.verdict == Verdict::Incorrect {
            let spent = start.elapsed();
            let time = (spent * 10).clamp(HINT_TIME.0, HINT_TIME.1).min(self.options.timeout.saturating_sub(spent) / 2);
            entry.hint = hint(source, target, blamed, &Trials::new(&self.options, time, 2));
            if let Some(example) = &mut entry.counterexample {
                let is_undefined = example.target.end.starts_with("undefined");
                let left =
                    Options { timeout: self.options.timeout.saturating_sub(start.elapsed()), ..self.options.clone() };
                let confirmed = |words| confirmed([source, target], words, is_undefined, &left);
                example.scenario = example.scenario.take().and_then(confirmed);
            }
        }
        let is_of_two_files = unit.target.is_some() && unit.pass.is_none();
        if entry.verdict == Verdict::Incorrect && is_of_two_files && unit.reaches_internal_symbol(&pair.source) {
            let advice = "an internal symbol is involved; --module asks whether any client can reach this";
            entry.hint = Some(entry.hint.map_or(advice.into(), |hint| format!("{hint}; {advice}")));
        }
        if self.behaviour {
            let found = (entry.verdict == Verdict::Correct)
                .then(|| behaviour_change(source_input, [source, target], &self.options));
            entry.behaviour_change =
                Some(found.and_then(|found| found.map_err(|why| entry.behaviour_unknown = Some(why)).ok()?));
        }
        if self.list_all || !entry.is_clean() {
            entry.listing = unit.listings(pair, reversed);
        }
        entry.cached = cached;
        entry.seconds = start.elapsed().as_micros() as f64 / 1e6;
        entry
    }

    /// Also says whether it came from the cache.
    fn outcome(&self, source: Side, target: Side) -> (Outcome, bool) {
        let decide = || super::certificate::settle(verify::verify(source, target, &self.options), &self.options);
        let Some((cache, a, b)) = self
            .cache
            .as_ref()
            .and_then(|cache| Some((cache, Fingerprint::of(source, target)?, Fingerprint::of(target, source)?)))
        else {
            return (decide(), false);
        };
        let any_names = Key::of((a.meaning, b.meaning, std::ptr::eq(source.module, target.module)));
        let these_names = Key::of((any_names, a.spelling, b.spelling));
        if let Some(outcome) = cache.get(any_names).or_else(|| cache.get(these_names)) {
            return (Outcome { stats: Stats::default(), ..outcome }, true);
        }
        let attempt = Attempt::start();
        let outcome = decide();
        if attempt.is_repeatable(outcome.verdict, &outcome.reason) {
            let quotes_names = outcome.verdict != Verdict::Correct || outcome.place.is_some();
            cache.put(if quotes_names { these_names } else { any_names }, &outcome);
        }
        (outcome, false)
    }
}
