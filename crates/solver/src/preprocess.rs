//! Simplifies a query with what its own top-level conjuncts say. The result is equivalent: it has the same models.

use llrefine_term::{Kind, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

const ROUNDS: usize = 3;

/// The simplified conjuncts, none of them `TRUE`; a contradiction leaves `FALSE` among them.
pub fn simplify(terms: &mut Terms, assertions: &[Term]) -> Vec<Term> {
    let mut facts = conjuncts(terms, assertions);
    for _ in 0..ROUNDS {
        if facts.len() < 2 || facts.contains(&Term::FALSE) {
            break;
        }
        let inlined = inline_definitions(terms, &facts);
        let inlined = conjuncts(terms, &inlined);
        let propagated = propagate(terms, &inlined);
        let propagated = conjuncts(terms, &propagated);
        if propagated == facts {
            break;
        }
        facts = propagated;
    }
    facts
}

/// Writes `b` for each `c ? a : b` whose arms are variables that nothing else mentions. Also gives those pairs: a model
/// of the result is one of the facts once each `a` has the value of its `b`.
pub fn merge_arms(terms: &mut Terms, facts: &[Term]) -> (Vec<Term>, Vec<[Term; 2]>) {
    let (cone, mut uses) = (terms.reachable(facts), FxHashMap::<Term, u32>::default());
    let mentions = cone.iter().flat_map(|&term| &terms.node(term).args).chain(facts);
    mentions
        .filter(|&&arg| matches!(terms.node(arg).kind, Kind::Var(_)))
        .for_each(|&var| *uses.entry(var).or_default() += 1);
    let choices = cone.iter().map(|&term| terms.node(term)).filter(|node| node.kind == Kind::Ite);
    let arms = choices.map(|node| [node.args[1], node.args[2]]);
    let pairs: Vec<[Term; 2]> = arms.filter(|arms| arms.iter().all(|arm| uses.get(arm) == Some(&1))).collect();
    if pairs.is_empty() {
        return (facts.to_vec(), pairs);
    }
    let mut map = pairs.iter().map(|&[a, b]| (a, b)).collect();
    (facts.iter().map(|&fact| terms.substitute(fact, &mut map)).collect(), pairs)
}

/// Whether the roots depend on more than `limit` terms. Looks at no more than that many.
pub fn is_larger_than(terms: &Terms, roots: &[Term], limit: usize) -> bool {
    let (mut seen, mut stack) = (FxHashSet::default(), roots.to_vec());
    while terms.len() > limit
        && seen.len() <= limit
        && let Some(term) = stack.pop()
    {
        if seen.insert(term) {
            stack.extend(&terms.node(term).args);
        }
    }
    seen.len() > limit
}

/// Splits conjunctions and negated disjunctions, and drops repeats.
fn conjuncts(terms: &mut Terms, assertions: &[Term]) -> Vec<Term> {
    let mut stack: Vec<(Term, bool)> = assertions.iter().map(|&assertion| (assertion, true)).collect();
    let (mut seen, mut facts) = (FxHashSet::default(), Vec::new());
    while let Some((term, holds)) = stack.pop() {
        let node = terms.node(term);
        match (&node.kind, holds) {
            _ if !seen.insert((term, holds)) => {}
            _ if seen.contains(&(term, !holds)) => return vec![Term::FALSE],
            (Kind::And, true) | (Kind::Or, false) => stack.extend(node.args.iter().map(|&arg| (arg, holds))),
            (Kind::Not, _) => stack.push((node.args[0], !holds)),
            _ => facts.push(if holds { term } else { terms.not(term) }),
        }
    }
    facts.retain(|&fact| fact != Term::TRUE);
    facts.sort_unstable();
    facts
}

/// Given `x = t`, writes `t` for `x` in the other facts. No `t` may mention any such `x`, so they stay as they are.
fn inline_definitions(terms: &mut Terms, facts: &[Term]) -> Vec<Term> {
    let definition = |&fact: &Term| {
        let node = terms.node(fact);
        let (&Kind::Eq, &[a, b]) = (&node.kind, node.args.as_slice()) else { return None };
        let oriented = [(a.max(b), a.min(b)), (a.min(b), a.max(b))];
        let (var, value) = oriented.into_iter().find(|&(var, _)| matches!(terms.node(var).kind, Kind::Var(_)))?;
        Some((fact, var, value))
    };
    let definitions: Vec<(Term, Term, Term)> = facts.iter().filter_map(definition).collect();
    let values: Vec<Term> = definitions.iter().map(|&(_, _, value)| value).collect();
    let mentioned = terms.reachable(&values);
    let (mut map, mut kept) = (FxHashMap::default(), FxHashSet::default());
    for (fact, var, value) in definitions {
        if mentioned.binary_search(&var).is_err() && !map.contains_key(&var) {
            map.insert(var, value);
            kept.insert(fact);
        }
    }
    if map.is_empty() {
        return facts.to_vec();
    }
    facts.iter().map(|&fact| if kept.contains(&fact) { fact } else { terms.substitute(fact, &mut map) }).collect()
}

/// Each fact gives some term a constant value, which replaces that term wherever it is an argument.
///
/// The fact itself is restated with only the term's arguments replaced. So by induction on age every replaced term has
/// its value, and no fact is used to discharge itself.
fn propagate(terms: &mut Terms, facts: &[Term]) -> Vec<Term> {
    let known: Vec<(Term, Term)> = facts.iter().map(|&fact| constant_value(terms, fact)).collect();
    let mut map: FxHashMap<Term, Term> = known.iter().copied().collect();
    let restate = |(&fact, &(term, value)): (&Term, &(Term, Term))| {
        let node = terms.node(term).clone();
        let args: SmallVec<[Term; 3]> = node.args.iter().map(|&arg| terms.substitute(arg, &mut map)).collect();
        if args == node.args {
            return fact;
        }
        let term = terms.make(node.kind, &args, node.width);
        match value {
            Term::TRUE => term,
            Term::FALSE => terms.not(term),
            _ => terms.eq(term, value),
        }
    };
    facts.iter().zip(&known).map(restate).collect()
}

/// A term and a constant whose equality is the fact.
fn constant_value(terms: &Terms, fact: Term) -> (Term, Term) {
    let node = terms.node(fact);
    match (&node.kind, node.args.as_slice()) {
        (Kind::Not, &[a]) => (a, Term::FALSE),
        (Kind::Eq, &[a, b]) if terms.as_const(b).is_some() => (a, b),
        (Kind::Eq, &[a, b]) if terms.as_const(a).is_some() => (b, a),
        _ => (fact, Term::TRUE),
    }
}
