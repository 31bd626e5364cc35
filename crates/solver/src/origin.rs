//! Measures a variable from what it is mostly compared with: where `x - p` is tested, `x + p` is written for `x`.
//!
//! The tests then need no adder, as `x - p < 4` and `x = p + 2` become `x < 4` and `x = 2`. A shift is one to one, so
//! the query has a model just when it had one.

use llrefine_term::{Kind, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// Adders of fewer bits are no obstacle.
const LEAST_WIDTH: u32 = 16;
const MOST_SHIFTS: usize = 3;

/// The variables that a sum adds.
fn summands(t: &Terms, mut sum: Term) -> Vec<Term> {
    let mut found = Vec::new();
    while let (Kind::Add, &[a, b]) = (&t.node(sum).kind, &t.node(sum).args[..]) {
        let (rest, last) = if t.node(b).kind == Kind::Add { (b, a) } else { (a, b) };
        found.push(last);
        sum = rest;
    }
    found.push(sum);
    found.retain(|term| matches!(t.node(*term).kind, Kind::Var(_)));
    found
}

/// What each test is about: the operands of an order, the difference of an equation, and what has bits cut from it.
fn tested(t: &mut Terms, facts: &[Term]) -> Vec<(Term, bool)> {
    let (all, mut found) = (t.reachable(facts), Vec::new());
    let operations = all.iter().map(|term| t.node(*term)).filter(|node| !matches!(node.kind, Kind::App(_)));
    let operands: FxHashSet<Term> = operations.flat_map(|node| node.args.iter().copied()).collect();
    for term in all {
        let node = t.node(term).clone();
        match (node.kind, &node.args[..]) {
            (_, [first, ..]) if t.width(*first) < LEAST_WIDTH => {}
            // The lowest bits of a sum come cheaply, and what only a function takes is not looked into.
            (Kind::Extract { low }, _) if low + node.width < LEAST_WIDTH || !operands.contains(&term) => {}
            (Kind::Eq, &[a, b]) => found.extend([(t.sub(a, b), false), (t.sub(b, a), false)]),
            (Kind::Ult | Kind::Slt | Kind::Extract { .. } | Kind::Overflow { .. }, args) => {
                found.extend(args.iter().map(|arg| (*arg, true)))
            }
            _ => {}
        }
    }
    found
}

/// The variable and the origin that spare the most adders.
fn best_shift(t: &mut Terms, facts: &[Term]) -> Option<(Term, Term)> {
    let mut votes: BTreeMap<(Term, Option<Term>), u32> = BTreeMap::new();
    for (sum, is_dear) in tested(t, facts) {
        for var in summands(t, sum) {
            let origin = t.sub(var, sum);
            *votes.entry((var, t.split_offset(origin).0)).or_default() += if is_dear { 3 } else { 1 };
        }
    }
    let gain = |(&(var, origin), count): (&(Term, Option<Term>), &u32)| {
        Some((count.checked_sub(votes.get(&(var, None)).copied().unwrap_or(0) + 3)?, var, origin?))
    };
    let mut gains: Vec<_> = votes.iter().filter_map(gain).collect();
    gains.sort_unstable();
    let is_apart = |&(_, var, origin): &(u32, Term, Term)| t.reachable(&[origin]).binary_search(&var).is_err();
    gains.into_iter().rev().take(8).find(is_apart).map(|(_, var, origin)| (var, origin))
}

/// The shifted facts, and each variable with what was written for it, in order.
pub fn shift(t: &mut Terms, facts: &[Term]) -> (Vec<Term>, Vec<[Term; 2]>) {
    let (mut facts, mut shifts) = (facts.to_vec(), Vec::new());
    while shifts.len() < MOST_SHIFTS
        && t.rewrites()
        && let Some((var, origin)) = best_shift(t, &facts)
    {
        let shifted = t.add(var, origin);
        let mut map = FxHashMap::from_iter([(var, shifted)]);
        facts = facts.into_iter().map(|fact| t.substitute(fact, &mut map)).collect();
        shifts.push([var, shifted]);
    }
    (facts, shifts)
}

#[test]
fn a_variable_is_measured_from_what_it_is_compared_with() {
    let mut t = Terms::new(true);
    let ([p, x], [two, four]) = (["p", "x"].map(|name| t.var(name, 64)), [2, 4].map(|value| t.int(64, value)));
    let (distance, place) = (t.sub(x, p), t.add(p, two));
    let facts = [t.ult(distance, four), t.ne(x, place)];
    assert_eq!(shift(&mut t, &facts), (vec![t.ult(x, four), t.ne(x, two)], vec![[x, t.add(x, p)]]));
}
