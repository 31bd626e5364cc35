//! A proof that stands apart from the modules that it was found on.

use super::{Options, Outcome, Side, conclude, guarded, options::departures};
use crate::slice::slice;
use llrefine_ir::Name;
use llrefine_kernel::{Certificate, Query, Rejection, Theorem};
use std::sync::Arc;

/// A pair as text, and the steps that prove it.
#[derive(Clone, Debug)]
pub struct Proof {
    /// The source's module and the target's. If they are the same text, the two functions are in one module.
    pub modules: [String; 2],
    pub functions: [Name; 2],
    /// Whether terms were simplified as they were made. The steps may need that to be the same.
    pub rewrite: bool,
    pub steps: Arc<Certificate>,
}

/// What a replay has shown, and the queries that it rests on.
pub struct Replayed {
    pub outcome: Outcome,
    pub queries: Vec<Query>,
}

impl PartialEq for Proof {
    /// Proofs of one theorem are as good as each other.
    fn eq(&self, other: &Proof) -> bool {
        (&self.modules, &self.functions, self.steps.mode) == (&other.modules, &other.functions, other.steps.mode)
    }
}

impl Proof {
    pub fn new(theorem: &Theorem, steps: Certificate, options: &Options) -> Proof {
        let sides = [theorem.source(), theorem.target()];
        let text = |side: Side| {
            let is_beside = |other: &&Side| std::ptr::eq(other.module, side.module);
            let roots: Vec<_> = sides.iter().filter(is_beside).map(|side| side.function).collect();
            let part = slice(side.module, &roots);
            // The proof may rest on how the rest of the module uses an internal variable.
            let hides_uses = part.is_excerpt() && !side.module.is_excerpt();
            if hides_uses { side.module.to_string() } else { part.to_string() }
        };
        let functions = sides.map(|side| side.function.name.clone());
        Proof { modules: sides.map(text), functions, rewrite: options.rewrite, steps: steps.into() }
    }

    /// Hands the steps to the kernel, for these well-formed definitions.
    pub fn replay(&self, sides: [Side; 2], options: &Options, asks_z3: bool) -> Result<Replayed, Rejection> {
        if let Some(what) = sides.iter().find_map(|side| llrefine_sem::excess(side.function)) {
            return Err(Rejection::Wrong(format!("the pair has {what}")));
        }
        let z3 = asks_z3.then(llrefine_solver::z3_version).transpose().map_err(Rejection::Undecided)?;
        let tools = Options { rewrite: self.rewrite, solver: None, ..options.clone() }.tools();
        let replay = || {
            let (theorem, evidence) = llrefine_kernel::replay(sides[0], sides[1], &self.steps, &tools)?;
            let queries = if asks_z3 { evidence.confirm(&tools)? } else { evidence.queries(&tools)? };
            let mut outcome = conclude::correct(&theorem);
            outcome.assumptions.extend(departures(theorem.mode()));
            outcome.evidence.confirmed_by = z3.map(|version| format!("Z3 {version}"));
            Ok(Replayed { outcome, queries })
        };
        guarded(sides, replay).map_err(Rejection::Undecided)?
    }
}
