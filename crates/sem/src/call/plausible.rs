//! Behaviours that no real callee has.
//!
//! The flags of a behaviour are independent of each other, and of the pointers that the call is given. That only makes
//! proofs harder, but a counterexample must be one that some callee can bring about.

use super::Site;
use super::behaviour::{Behaviour, Effects, Passed, Treatment};
use super::effects::{behaves, treats};
use crate::attr::{self, Capture};
use crate::exec::Exec;
use crate::memory::{self, BLOCK_BITS, ObjectKind, STATIC_BLOCKS};
use llrefine_ir::Tail;
use llrefine_term::Term;

const WHY: &str = "it needs a callee that behaves as none may be able to";

/// Keeps a counterexample from resting on such a behaviour of the source's call with this handle.
pub(super) fn approximate_impossible_callee<'a>(
    x: &mut Exec<'a, '_>,
    site: Site<'a>,
    effects: &Effects<'a>,
    handle: Term,
) {
    if !x.w.is_source() || !x.w.precision.expand || x.w.sampler.is_some() {
        return;
    }
    let writes_nothing = |function: &llrefine_ir::Function| {
        let memory = attr::allowed(function.attrs.0.iter());
        !memory.argmem.write && !memory.other.write
    };
    let mut impossible = Vec::new();
    if x.callers().any(writes_nothing) {
        impossible.push(behaves(x.w, handle, Behaviour::FREES));
    }
    // A callee that may not write other memory does not free it, nor has another thread do so.
    if !effects.may(Behaviour::WRITES) && crate::library::usage(x).may_access_more_in_target(site.name()) {
        impossible.push(behaves(x.w, handle, Behaviour::SYNCHRONISES | Behaviour::FREES | Behaviour::FREES_LOCALS));
    }
    if crate::library::usage(x).differs(site.name()) {
        for passed in &effects.passed {
            impossible.extend(impossible_treatments(x, site, effects, passed, handle));
        }
    }
    let impossible = x.w.t.any(impossible);
    x.w.approximate_if(impossible, WHY);
}

fn impossible_treatments<'a>(
    x: &mut Exec<'a, '_>,
    site: Site<'a>,
    effects: &Effects<'a>,
    passed: &Passed,
    handle: Term,
) -> Vec<Term> {
    let (pointer, state) = (passed.pointer, x.state.memory.clone());
    let is_of_kind = |x: &mut Exec, is: fn(ObjectKind) -> bool| {
        memory::for_block(x.w, pointer, |w, object| w.t.bool(object.is_some_and(|id| is(memory::object(w, id).kind))))
    };
    let on_stack = is_of_kind(x, |kind| matches!(kind, ObjectKind::Stack | ObjectKind::ByVal));
    let is_constant = is_of_kind(x, ObjectKind::is_constant);
    let first_unnamed = x.w.t.int(BLOCK_BITS, STATIC_BLOCKS);
    let (is_static, is_nowhere) = (x.w.t.ult(pointer.block, first_unnamed), x.w.equals(pointer.block, 0));
    let is_private = memory::for_block(x.w, pointer, |w, object| {
        object.and_then(|id| state.object(id)).map_or(Term::FALSE, |state| w.t.not(state.escaped))
    });
    let others = effects.passed.iter().filter(|other| other.position != passed.position);
    let is_passed_again: Vec<Term> = others.map(|other| x.w.t.eq(other.pointer.block, pointer.block)).collect();
    let is_passed_again = x.w.t.any(is_passed_again);
    let is_only_way = x.w.and_not(is_private, is_passed_again);
    let is_object = is_of_kind(x, |_| true);
    let [frees_objects, frees_others] = [Behaviour::FREES_LOCALS, Behaviour::FREES].map(|it| behaves(x.w, handle, it));
    let frees = x.w.t.ite(is_object, frees_objects, frees_others);
    let frees_nothing = x.w.t.not(frees);
    let is_out_of_reach = if site.call.tail == Tail::Tail { on_stack } else { Term::FALSE };
    let alive = memory::alive(x.w, &state, pointer);
    let is_dead = x.w.t.not(alive);
    let provenance = Treatment::keeps(Capture::PROVENANCE) | Treatment::returns(Capture::PROVENANCE);
    let reasons = [
        (Treatment::ACCESSES, vec![is_nowhere, is_dead, pointer.poison, is_out_of_reach]),
        (provenance, vec![is_nowhere]),
        (Treatment::WRITES, vec![is_constant]),
        (Treatment::FREES, vec![is_static, is_dead, is_constant, on_stack, pointer.poison, frees_nothing]),
        (Treatment::ALIASES, vec![is_nowhere, is_dead, is_constant, is_only_way]),
        (Treatment::FINDS_READ_ONLY, vec![on_stack]),
    ];
    let impossible = |(treatment, reasons): (Treatment, Vec<Term>)| {
        let (does, cannot) = (treats(x.w, handle, passed, treatment), x.w.t.any(reasons));
        x.w.t.and(does, cannot)
    };
    reasons.into_iter().map(impossible).collect()
}
