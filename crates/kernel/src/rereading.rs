//! What follows from reading undef a second time. A value that the source branches on is the same for every reading,
//! and a value that varies is different for some.

use super::obligation::Obligation;
use super::prover::{Finding, Prover, Reach};
use llrefine_sem::{Guard, Lane, Undefined, Unknown, World};
use llrefine_solver::Effort;
use llrefine_term::{Kind, Term};
use rustc_hash::FxHashMap;

/// How many of the source's branches are read again, the latest first.
const BRANCHES: usize = 48;

/// A term that is the same however undef is read, on the paths of a guard, or else the source is undefined.
#[derive(Clone, Copy)]
pub(super) struct Tested {
    pub guard: Guard,
    pub term: Term,
}

impl Tested {
    /// The parts of a lane that must be well defined.
    pub fn of(guard: Guard, lane: Lane) -> impl Iterator<Item = Tested> {
        let parts = [lane.poison, lane.bits].into_iter();
        parts
            .filter(move |part| lane.varies != Term::FALSE && *part != Term::FALSE)
            .map(move |term| Tested { guard, term })
    }
}

/// The unknowns in some conditions that say whether a term has several values, each with that term.
fn unknowns_in(w: &World, conditions: &[Term]) -> Vec<(Term, Term)> {
    let flags = w.t.reachable_through(conditions, |term| w.t.width(term) == 1);
    flags.into_iter().rev().filter_map(|flag| Some((flag, *w.readings.several.get(&flag)?))).collect()
}

/// Adds that where `varies` holds, some reading gives `term` another value, and that the source's branches go the same
/// way for that reading. An operation that makes a choice may vary by that alone, so nothing is said of one.
fn read_again(w: &mut World, prover: &mut Prover, varies: Term, term: Term, tested: &[Tested]) {
    let cone = w.t.reachable(&[term]);
    let is_choice = |var: &Term| w.choices.of_target.contains(var) || w.choices.open.iter().any(|it| it.var == *var);
    if cone.iter().filter(|part| w.is_var(**part) && !w.is(**part, Unknown::Freeze)).any(is_choice) {
        return;
    }
    let readings: Vec<Term> = cone.into_iter().filter(|part| w.is_reading(*part)).collect();
    let Some(oldest) = readings.first().copied() else { return };
    let other = |reading: Term| (reading, w.var_of(Unknown::Copy, &[reading, varies, term], 1, w.t.width(reading)));
    let mut again: FxHashMap<Term, Term> = readings.into_iter().map(other).collect();
    let mut is_the_same = |w: &mut World, term: Term| {
        let reread = w.t.substitute_from(oldest, term, &mut again);
        w.t.eq(term, reread)
    };
    let stays = is_the_same(w, term);
    let varies_and_stays = w.t.and(varies, stays);
    prover.facts.add(w, Guard::ALWAYS, varies_and_stays, false, None);
    for branch in tested.iter().rev().take(BRANCHES) {
        let stays = is_the_same(w, branch.term);
        prover.facts.add(w, branch.guard, stays, true, None);
    }
}

/// Adds what it means that the terms in an obligation have several values.
pub(super) fn explain_variation(w: &mut World, prover: &mut Prover, obligation: &Obligation, tested: &[Tested]) {
    if !tested.is_empty() {
        for (flag, term) in unknowns_in(w, &[obligation.condition]).into_iter().take(6) {
            read_again(w, prover, flag, term, tested);
        }
    }
}

/// Learns which inputs of the tested terms from `first` on are left only one value, on the paths of `guard`. So is a
/// loop's bound by its last iteration.
pub(super) fn pin_inputs(w: &mut World, prover: &mut Prover, guard: Guard, tested: &[Tested], first: usize) {
    let terms: Vec<Term> = tested[first..].iter().map(|it| it.term).collect();
    let is_flag = |term: Term| w.is(term, Unknown::IsUndef) || w.is(term, Unknown::Undef);
    let input = |term: Term| match (&w.t.node(term).kind, &w.t.node(term).args[..]) {
        (Kind::Ite, &[is_undef, reading, _]) if w.is(reading, Unknown::Reading) && is_flag(is_undef) => {
            Some((is_undef, term))
        }
        _ => None,
    };
    let inputs: Vec<(Term, Term)> = w.t.reachable(&terms).into_iter().filter_map(input).take(4).collect();
    for (is_undef, input) in inputs {
        if !prover.excludes(w, guard, is_undef) {
            read_again(w, prover, is_undef, input, tested);
            if prover.ask(w, guard, is_undef, Reach::Whole, Effort::Glance) == Finding::Impossible {
                prover.facts.add(w, guard, is_undef, false, None);
            }
        }
    }
}

/// Terms that are equal, or opposite, however undef is read, have several values together. Adds such facts between
/// the terms in an obligation and those that the source needs to be well defined.
pub(super) fn relate_variation(w: &mut World, prover: &mut Prover, obligation: &Obligation, required: &[Undefined]) {
    for (flag, term) in unknowns_in(w, &[obligation.condition]).into_iter().take(3) {
        let near = prover.facts.near(w, term);
        let mut others = unknowns_in(w, &required.iter().map(|atom| atom.condition).collect::<Vec<_>>());
        others.retain(|other| other.0 != flag && w.t.width(other.1) == w.t.width(term));
        let mut shared = |other: Term| prover.facts.near(w, other).iter().filter(|part| near.contains(part)).count();
        let mut others: Vec<_> =
            others.into_iter().take(500).map(|other| (shared(other.1), other)).filter(|it| it.0 > 0).collect();
        others.sort_unstable();
        for (_, (other_flag, other)) in others.into_iter().rev().take(3) {
            let differs = w.t.ne(term, other);
            let mut ways = [differs, w.t.not(differs)].into_iter().take(if w.t.width(term) == 1 { 2 } else { 1 });
            if ways.any(|way| prover.ask(w, obligation.guard, way, Reach::Near, Effort::Glance) == Finding::Impossible)
            {
                let together = w.t.eq(flag, other_flag);
                prover.facts.add(w, obligation.guard, together, true, None);
                break;
            }
        }
    }
}
