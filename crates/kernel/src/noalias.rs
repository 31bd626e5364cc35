//! LangRef "noalias", on a parameter where only the target has it.

use super::Pair;
use super::alias::collision;
use llrefine_ir::Attribute;
use llrefine_sem::Unknown;
use llrefine_sem::{Event, EventKind, Guard, Run, Touch, Undefined, World};
use llrefine_term::Term;

const WHY: &str = "a `noalias` parameter is not the only way to what is written";

/// What breaks such a promise. Where the accesses do not tell, any run may.
pub fn added_noalias(w: &mut World, pair: &Pair, run: &Run, summarised: bool) -> Vec<Undefined> {
    let (function, mut atoms) = (pair.target.function, Vec::new());
    let attrs = function.param_attrs.iter().zip(&pair.source.function.param_attrs).enumerate();
    for (at, _) in attrs.filter(|(_, (ours, theirs))| ours.has(Attribute::NoAlias) && !theirs.has(Attribute::NoAlias)) {
        let based = || run.touches.iter().filter(|touch| touch.origin.is_only(at));
        let is_unclear = |touch: &Touch| touch.origin.may_be(at) && !touch.origin.is_only(at);
        let lets_others_run = |event: &&Event| matches!(event.kind, EventKind::Call | EventKind::Atomic { .. });
        let frees = !w.blocks.of(llrefine_sem::Role::Target).releases.is_empty();
        let others_run =
            frees || run.events.iter().any(|event| lets_others_run(&event)) || !w.quiet_calls[0].is_empty();
        if summarised || others_run || run.touches.iter().any(is_unclear) {
            let condition = w.in_instance(0, |w| w.var(Unknown::BreaksNoAlias, &[], 1));
            w.approximate_anywhere_if(condition, "a `noalias` that the target adds is not modelled exactly");
            atoms.push(Undefined { guard: Guard::ALWAYS, condition, why: WHY, span: function.span });
        }
        for a in based() {
            for b in run.touches.iter().filter(|b| !b.origin.may_be(at) && (a.write || b.write)) {
                atoms.extend(collision(w, a, b, WHY));
            }
            // Another thread, or a callee that sees all memory, may come by a pointer of its own.
            let sees_all = |event: &&Event| event.view.as_ref().is_some_and(|view| view.everything == Term::TRUE);
            let calls = run.events.iter().filter(|event| a.write && event.kind == EventKind::Call).filter(sees_all);
            let mut chances: Vec<Term> = calls.take(4).map(|call| w.guards.term(call.guard)).collect();
            chances.push(w.t.bool(a.inst.is_atomic()));
            let (chance, intrudes) = (w.t.any(chances), w.input(Unknown::AnotherPointerIsUsed, &[], 1, 0));
            let condition = w.t.and(chance, intrudes);
            atoms.extend((condition != Term::FALSE).then_some(Undefined {
                guard: a.guard,
                condition,
                why: WHY,
                span: a.inst.span,
            }));
        }
    }
    atoms
}
