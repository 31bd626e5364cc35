//! The search for a proof about whole modules: the steps that bring the source close enough to the target to be joined.
//!
//! The target says what the pass believed, so each guess comes from a difference between the modules. An internal symbol
//! that cannot be paired is set apart under a new name, and the theorems of its users then follow its body.

mod facts;
mod functions;
mod variables;

use llrefine_ir::{Module, Name};
use llrefine_kernel::module::{FunctionTheorem, ModuleTheorem, Modules, Prove, Refusal, Step, is_local, linkage_of};
use std::collections::BTreeMap;

/// Each round can uncover more, as when a constant is all that pointed to a variable.
const ROUNDS: usize = 4;
/// Each join that fails sets apart the callees that it could not pair, so their callers may fail in the next.
const JOINS: usize = 6;

/// A prover that at first gives up soon, so that a hard goal does not take the time of the easy ones.
pub trait Patient: Prove {
    /// From now on a goal may take long. Says whether that is longer than before.
    fn insist(&mut self) -> bool;

    /// Whether a function without a theorem should be tried again as a part of each of its callers.
    fn may_follow(&self, function: &Name) -> bool;
}

/// What came of modules that were not joined.
#[derive(Default)]
pub struct Unjoined {
    /// What stood in the way: the first join that failed, and then each later one.
    pub refusals: Vec<Refusal>,
    pub theorems: BTreeMap<Name, FunctionTheorem>,
}

struct Search<'p> {
    modules: Modules,
    prover: &'p mut dyn Patient,
}

/// # Errors
/// What stood in the way, and what was shown all the same.
pub fn prove_modules(modules: Modules, prover: &mut dyn Patient) -> Result<ModuleTheorem, Unjoined> {
    let mut search = Search { modules, prover };
    search.run_constructors();
    search.pair_clones();
    search.simplify_variables();
    search.pair_constants();
    search.discard_unused();
    if search.establish_facts() {
        search.simplify_variables();
        search.discard_unused();
    }
    search.rule_out_recursion();
    search.join()
}

impl Search<'_> {
    fn sides(&self) -> [&Module; 2] {
        [self.modules.source(), self.modules.target()]
    }

    /// Whether the step was accepted, and changed the source.
    fn attempt(&mut self, step: &Step) -> bool {
        let result = self.modules.apply(step, self.prover);
        tracing::debug!("{step:?} gave {result:?}");
        result.unwrap_or(false)
    }

    /// Leaves out the symbols that cannot be renamed.
    fn rename(&mut self, mut names: BTreeMap<Name, Name>) -> bool {
        loop {
            match self.modules.apply(&Step::Rename(names.clone()), self.prover) {
                Ok(changed) => return changed,
                Err(Refusal::Symbols(refused)) if refused.iter().any(|(name, _)| names.remove(name).is_some()) => {}
                Err(_) => return false,
            }
        }
    }

    /// Gives those of these symbols that are internal to the source a name that the target lacks.
    fn set_apart(&mut self, names: impl IntoIterator<Item = Name>) -> bool {
        let [source, target] = self.sides();
        let is_taken = |name: &Name| source.symbols.contains_key(name) || target.symbols.contains_key(name);
        let fresh = |name: &Name| (0..).map(|at| Name::from(format!("{name}.source.{at}"))).find(|new| !is_taken(new));
        let internal = names.into_iter().filter(|name| linkage_of(source, name).is_some_and(is_local));
        let names = internal.filter_map(|name| Some((name.clone(), fresh(&name)?))).collect();
        self.rename(names)
    }

    fn join(&mut self) -> Result<ModuleTheorem, Unjoined> {
        let mut unjoined = Unjoined::default();
        while unjoined.refusals.len() < JOINS {
            let refusal = match self.modules.join(self.prover) {
                Ok(theorem) => return Ok(theorem),
                Err(_) if self.prover.insist() => continue,
                Err(refusal) => refusal,
            };
            tracing::debug!("the join gave {refusal:?}");
            for (name, theorem) in self.modules.function_theorems() {
                unjoined.theorems.entry(name.clone()).or_insert(theorem);
            }
            let culprits = refusal.symbols().iter().map(|(name, _)| name.clone());
            let culprits: Vec<Name> = culprits.filter(|name| self.prover.may_follow(name)).collect();
            unjoined.refusals.push(refusal);
            if !self.set_apart(culprits) {
                break;
            }
        }
        Err(unjoined)
    }
}
