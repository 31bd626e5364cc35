//! Whole modules: whether any client can tell the target from the source.
//!
//! A search proposes [`Step`]s. Each is checked, and then replaces the source by a refinement of itself that is closer to
//! the target. So whatever refines the last source refines the first. [`Modules::join`] ends the proof: the symbols that
//! share a name must be alike, and each function that both sides define must have a [`Theorem`].
//!
//! The target is never changed, except that it loses the symbols that nothing reaches.

mod code;
mod constants;
mod constructors;
mod facts;
mod join;
mod locally;
mod signatures;
mod symbols;
mod uses;
mod variables;

pub use code::{emit_call, emit_load, emit_store, new_variable, straight_line};
pub use constants::{constant_offset, is_constant, is_same_constant};
pub use constructors::{CONSTRUCTORS, Constructor, constructors};
pub use facts::{Fact, Facts, is_provable_attribute};
pub use join::{FunctionTheorem, ModuleTheorem};
pub use signatures::{Disposal, Disposals, retain_unused};
pub use uses::{Use, UseKind, Uses, is_local, linkage_of};
pub use variables::Simplification;

use super::goal::{Goal, Mode};
use super::theorem::{Hypothesis, Method, Theorem};
use llrefine_ir::{Metadata, Module, Name, Operand, Value, global_name};
use llrefine_sem::Side;
use std::collections::{BTreeMap, BTreeSet};

/// Two modules, of which the source has been refined by the steps so far.
pub struct Modules {
    source: Module,
    target: Module,
    mode: Mode,
    readings: BTreeSet<String>,
    /// The functions that have a theorem about the modules as they are now.
    proved: BTreeMap<Name, Method>,
    /// The facts with which each function's goal was last proved, since the source last changed.
    shown: BTreeMap<Name, Facts>,
    /// The same for the goals about single values, with those that failed.
    tried: BTreeMap<String, bool>,
    lost_from_comdat: Option<Name>,
    unreached: BTreeSet<Name>,
}

/// A way to refine the source.
#[derive(Clone, Debug)]
pub enum Step {
    /// Applies a rule to those of these symbols that meet its conditions.
    Simplify(Simplification, BTreeSet<Name>),
    /// Gives internal symbols new names. Sharing a name is what pairs a symbol with one of the target.
    Rename(BTreeMap<Name, Name>),
    /// Replaces each internal constant by another with the same contents, where that is allowed.
    Merge(BTreeMap<Name, Name>),
    /// Does away with arguments and results that nothing uses.
    Discard(Disposals),
    /// Proves facts about arguments, results and variables, and writes them into the source.
    Establish(Facts),
    /// Runs the first `count` constructors ahead of time. They leave these values in the variables that they change.
    Construct { count: usize, values: BTreeMap<Name, Operand> },
}

/// A value that passes from one function to another.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Parameter(Name, usize),
    /// All the arguments of a variadic function that follow its parameters.
    Variadic(Name),
    Result(Name),
    Variable(Name),
}

/// Why a step or the join was not accepted. The source has not changed in meaning.
#[derive(Debug)]
pub enum Refusal {
    /// These symbols differ or have no theorem, each for this reason.
    Symbols(Vec<(Name, String)>),
    /// One at least of these facts was not proved.
    Facts(BTreeSet<Subject>),
    Other(String),
}

/// Finds the theorems that the kernel asks for.
pub trait Prove {
    /// # Errors
    /// Why there is none, in a phrase.
    fn prove<'g>(&mut self, goal: &Goal<'g>) -> Result<Theorem<'g>, String>;
}

impl Modules {
    /// Both modules are well-formed.
    ///
    /// # Errors
    /// Why they cannot be compared as wholes.
    pub fn new(source: &Module, target: &Module, mode: Mode) -> Result<Modules, &'static str> {
        if source.is_excerpt() || target.is_excerpt() {
            return Err("an excerpt of a module, whose internal symbols may have further uses");
        } else if !source.layout.agrees_with(&target.layout) {
            return Err("modules with different data layouts");
        } else if source.extra.asm != target.extra.asm {
            return Err("a change to `module asm`");
        } else if allows_interposition(source) || allows_interposition(target) {
            return Err("a module with `SemanticInterposition`, whose definitions may be replaced when it is loaded");
        } else if mode.machine_target || mode.strict_source {
            return Err("--tgt-is-asm or --disallow-ub-exploitation on whole modules");
        }
        let is_internal =
            |name: &&Name| [source, target].iter().all(|side| linkage_of(side, name).is_some_and(is_local));
        let mut unreached: BTreeSet<Name> = target.symbols.keys().filter(is_internal).cloned().collect();
        let (mut source, mut target) = (source.clone(), target.clone());
        symbols::prune(&mut target, |_| true);
        unreached.retain(|name| !target.symbols.contains_key(name));
        let lost_from_comdat = symbols::lost_from_comdat(&source, &target).cloned();
        symbols::prune(&mut source, |name| target.symbols.contains_key(name));
        // Each function's theorem leaves these inputs out, so it is not enough that no client gives them.
        let left_out = [("undef", mode.undef_inputs), ("poison", mode.poison_inputs)].into_iter().filter(|it| !it.1);
        let readings =
            left_out.map(|(what, _)| format!("no {what} passes between the module's own functions")).collect();
        let (proved, shown, tried) = Default::default();
        Ok(Modules { source, target, mode, readings, proved, shown, tried, lost_from_comdat, unreached })
    }

    pub fn source(&self) -> &Module {
        &self.source
    }

    pub fn target(&self) -> &Module {
        &self.target
    }

    /// Whether this is an internal symbol on both sides, which no client can reach in the target.
    pub fn is_unreached(&self, name: &Name) -> bool {
        self.unreached.contains(name)
    }

    /// Says whether the source changed.
    ///
    /// # Errors
    /// The step's conditions do not hold, or a goal that it gives was not proved.
    pub fn apply(&mut self, step: &Step, prover: &mut dyn Prove) -> Result<bool, Refusal> {
        let changed = match step {
            Step::Simplify(rule, names) => variables::simplify(&mut self.source, *rule, names),
            Step::Rename(names) => return self.rename(names),
            Step::Merge(names) => symbols::merge_constants(&mut self.source, names),
            Step::Discard(disposals) => signatures::discard(&mut self.source, disposals)?,
            Step::Establish(facts) => self.establish(facts, prover)?,
            Step::Construct { count, values } => self.construct(*count, values, prover)?,
        };
        if changed {
            self.proved.clear();
            (self.shown, self.tried) = Default::default();
            symbols::prune(&mut self.source, |name| self.target.symbols.contains_key(name));
        }
        Ok(changed)
    }

    /// A theorem stays true if its function leads to neither the old name nor the new one.
    fn rename(&mut self, names: &BTreeMap<Name, Name>) -> Result<bool, Refusal> {
        if names.is_empty() {
            return Ok(false);
        }
        let touched = names.iter().flat_map(|(old, new)| [old.clone(), new.clone()]).collect();
        let stale = uses::leading_to([&self.source, &self.target], touched);
        symbols::rename(&mut self.source, names)?;
        self.proved.retain(|name, _| !stale.contains(name));
        (self.shown, self.tried) = Default::default();
        Ok(true)
    }
}

fn allows_interposition(module: &Module) -> bool {
    let flags = module.extra.named_metadata.iter().filter(|(name, _)| &**name == "llvm.module.flags");
    flags.flat_map(|(_, flags)| flags).any(|flag| match module.node(flag) {
        Metadata::Tuple { items, .. } => matches!(
            &items[..],
            [_, Metadata::String(key), Metadata::Value(Operand { value: Value::Bits(1..), .. })] if key == b"SemanticInterposition"
        ),
        _ => false,
    })
}

/// Gets a theorem about these very sides, and keeps the readings that it rests on.
///
/// Its other hypotheses are that a function which both modules define refines its namesake. That is so where both sides
/// have one module, and it is what [`Modules::join`] asks of every such function.
fn require(
    [source, target]: [Side; 2],
    mode: Mode,
    prover: &mut dyn Prove,
    readings: &mut BTreeSet<String>,
) -> Result<Method, String> {
    let goal = Goal::new(source, target, mode).map_err(|mismatch| mismatch.to_string())?;
    let theorem = goal.prove_identical().map_or_else(|| prover.prove(&goal), Ok)?;
    let is_same = |a: Side, b: Side| std::ptr::eq(a.module, b.module) && std::ptr::eq(a.function, b.function);
    if !is_same(theorem.source(), source) || !is_same(theorem.target(), target) || theorem.mode() != goal.mode() {
        return Err("the theorem is about another goal".into());
    }
    for hypothesis in theorem.hypotheses() {
        match hypothesis {
            Hypothesis::Reading(sentence) => _ = readings.insert(sentence.clone()),
            Hypothesis::CalleeRefines(_) => {}
        }
    }
    Ok(theorem.method())
}

impl Refusal {
    /// The symbols that stood in the way, each with the reason.
    pub fn symbols(&self) -> &[(Name, String)] {
        match self {
            Refusal::Symbols(symbols) => symbols,
            Refusal::Facts(_) | Refusal::Other(_) => &[],
        }
    }

    fn of(name: &Name, why: &str) -> Refusal {
        Refusal::Symbols(vec![(name.clone(), why.into())])
    }
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Refusal::Symbols(symbols) => {
                let Some(((name, why), others)) = symbols.split_first() else { return Ok(()) };
                write!(f, "{}: {why}", global_name(name))?;
                if others.is_empty() { Ok(()) } else { write!(f, " (and {} more)", others.len()) }
            }
            Refusal::Facts(_) => f.write_str("a fact about an argument, a result or a variable was not proved"),
            Refusal::Other(why) => f.write_str(why),
        }
    }
}
