//! Seeks a proof of a goal that the kernel derives from the first, where the two sides have different shapes.

use super::{Conclusion, Proved, Route, ScaledConclusion, Settings, Stats, decide, decide_scaled};
use llrefine_ir::edit::{callee, insts};
use llrefine_ir::{Function, Intrinsic};
use llrefine_kernel::{Certificate, Derivation, Derived, Goal, Scales};

fn derivation(goal: &Goal) -> Option<Derivation> {
    let (source, target) = (goal.source().function, goal.target().function);
    let own_calls = |function: &Function| insts(function).filter(|inst| callee(inst) == Some(&*function.name)).count();
    let has_lengths = |function| insts(function).any(|inst| inst.intrinsic() == Some(Intrinsic::VectorLength));
    if has_lengths(target) && !has_lengths(source) {
        return Some(Derivation::LaneByLane);
    }
    let measures = |function| insts(function).any(|inst| callee(inst) == Some("strlen"));
    if measures(target) && !measures(source) && goal.has_loops() {
        return Some(Derivation::LengthAsLoop);
    }
    (own_calls(source) > own_calls(target) && goal.has_loops()).then_some(Derivation::RecursionAsLoop)
}

/// `None` if there is no proof. A counterexample to the derived goal would say nothing of the first.
pub fn prove_derived<'a>(goal: &Goal<'a>, settings: &Settings) -> Option<(Conclusion<'a>, Stats)> {
    let derivation = derivation(goal).filter(|_| settings.route == Route::Every)?;
    let (derived, settings) =
        (Derived::of(goal, derivation)?, Settings { route: Route::Proofs, ..settings.with_share(50) });
    let inner = derived.goal()?;
    let scales = Scales::of(&inner);
    let (conclusion, stats) = match &scales {
        Some(scales) => decide_scaled(&inner, scales, &settings),
        None => {
            let (conclusion, stats) = decide(&inner, &settings);
            (ScaledConclusion::Whole(conclusion), stats)
        }
    };
    let ScaledConclusion::Whole(Conclusion::Proved(proved)) = conclusion else { return None };
    let Proved { theorem, is_vacuous, certificate } = *proved;
    let certificate = certificate.map(|inner| Certificate::of_derived(derivation, inner));
    Some((Conclusion::Proved(Box::new(Proved { theorem: derived.conclude(theorem)?, is_vacuous, certificate })), stats))
}
