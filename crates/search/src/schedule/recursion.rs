//! Decides a pair whose source recurses where its target has a loop.

use super::{Conclusion, Proved, Settings, Stats, attempt, table};
use llrefine_ir::Function;
use llrefine_ir::edit::{callee, insts};
use llrefine_kernel::{Certificate, Goal, Looped};

fn own_calls(function: &Function) -> usize {
    insts(function).filter(|inst| callee(inst) == Some(&*function.name)).count()
}

/// Seeks a proof against the loop that the source's recursion amounts to. A counterexample there would say nothing of the
/// source, which has more behaviours.
pub fn prove_as_a_loop<'a>(goal: &Goal<'a>, settings: &Settings) -> Option<(Conclusion<'a>, Stats)> {
    let loses_recursion = own_calls(goal.source().function) > own_calls(goal.target().function) && goal.has_loops();
    let looped = loses_recursion.then(|| Looped::of(goal))??;
    let (Conclusion::Proved(proved), stats) = attempt(&looped.goal()?, settings, table::LOOPED) else { return None };
    let Proved { theorem, is_vacuous, certificate } = *proved;
    let proved = Proved { theorem: looped.conclude(theorem)?, is_vacuous, certificate: certificate.map(Certificate::of_loop) };
    Some((Conclusion::Proved(Box::new(proved)), stats))
}
