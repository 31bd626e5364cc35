//! Rules for conditions. They look a fixed distance into their operands, so a link of a long chain costs little.
//!
//! Each is written for a conjunction of literals; a disjunction is the negated conjunction of the negated literals.

use super::interval::{as_test, in_range};
use super::{Kind, Op, Term, Terms};
use smallvec::SmallVec;
use std::ops::Not;

/// A condition or its negation, without the cost of making the negation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Literal {
    pub atom: Term,
    pub negated: bool,
}

impl Not for Literal {
    type Output = Literal;

    fn not(self) -> Literal {
        Literal { negated: !self.negated, ..self }
    }
}

impl Literal {
    pub fn of(t: &Terms, term: Term) -> Literal {
        t.unary(term, &Kind::Not).map_or(Literal { atom: term, negated: false }, |atom| Literal { atom, negated: true })
    }

    fn flipped(self, flip: bool) -> Literal {
        if flip { !self } else { self }
    }

    fn term(self, t: &mut Terms) -> Term {
        t.not_if(self.negated, self.atom)
    }

    fn conjuncts(self, t: &Terms) -> Option<[Literal; 2]> {
        let (a, b) = t.binary(self.atom, if self.negated { &Kind::Or } else { &Kind::And })?;
        Some([a, b].map(|term| Literal::of(t, term).flipped(self.negated)))
    }

    fn disjuncts(self, t: &Terms) -> Option<[Literal; 2]> {
        Some((!self).conjuncts(t)?.map(Literal::not))
    }
}

/// The literals whose conjunction is `op` or, for a disjunction, its negation.
fn operands(t: &Terms, op: &Op) -> [Literal; 2] {
    [op.a, op.b].map(|term| Literal::of(t, term).flipped(op.kind == Kind::Or))
}

/// The value of `op`, given the conjunction of its `operands`.
fn conclude(t: &mut Terms, op: &Op, conjunction: Literal) -> Option<Term> {
    Some(conjunction.flipped(op.kind == Kind::Or).term(t))
}

fn both(t: &mut Terms, p: Literal, q: Literal) -> Literal {
    let dual = p.negated && q.negated;
    let (a, b) = (p.flipped(dual).term(t), q.flipped(dual).term(t));
    let term = if dual { t.or(a, b) } else { t.and(a, b) };
    Literal::of(t, term).flipped(dual)
}

fn either(t: &mut Terms, p: Literal, q: Literal) -> Literal {
    !both(t, !p, !q)
}

const LESS: u8 = 1;
const EQUAL: u8 = 2;
const GREATER: u8 = 4;

/// A comparison of two terms, the older first, as the set of outcomes that it accepts.
struct Relation {
    sides: (Term, Term),
    /// `None` for an equality, which suits either order.
    signed: Option<bool>,
    outcomes: u8,
}

impl Relation {
    fn of(t: &Terms, p: Literal) -> Option<Relation> {
        let node = t.node(p.atom);
        let signed = match node.kind {
            Kind::Eq => None,
            Kind::Ult | Kind::Slt => Some(node.kind == Kind::Slt),
            _ => return None,
        };
        let (a, b) = (node.args[0], node.args[1]);
        let outcomes = signed.map_or(EQUAL, |_| if a < b { LESS } else { GREATER });
        Some(Relation {
            sides: (a.min(b), a.max(b)),
            signed,
            outcomes: if p.negated { 7 - outcomes } else { outcomes },
        })
    }

    fn and(self, other: Relation) -> Option<Relation> {
        let same_order = self.signed.zip(other.signed).is_none_or(|(a, b)| a == b);
        let (signed, outcomes) = (self.signed.or(other.signed), self.outcomes & other.outcomes);
        (self.sides == other.sides && same_order).then_some(Relation { signed, outcomes, ..self })
    }

    fn term(self, t: &mut Terms) -> Term {
        let (a, b) = self.sides;
        let less = if self.signed == Some(true) { Kind::Slt } else { Kind::Ult };
        let negated = self.outcomes.count_ones() > 1;
        let term = match if negated { 7 - self.outcomes } else { self.outcomes } {
            LESS => t.make(less, &[a, b], 1),
            GREATER => t.make(less, &[b, a], 1),
            EQUAL => t.eq(a, b),
            _ => Term::FALSE,
        };
        t.not_if(negated, term)
    }
}

/// Whether `p` and `q` plainly cannot both hold.
pub fn exclusive(t: &Terms, p: Literal, q: Literal) -> bool {
    let (ps, qs) = (consequences(t, p), consequences(t, q));
    let near = |all: &[Literal]| all.len().min(3);
    ps.iter().any(|&p| qs.contains(&!p))
        || ps[..near(&ps)].iter().any(|&p| qs[..near(&qs)].iter().any(|&q| comparisons_clash(t, p, q)))
}

/// `p` and its nearest conjuncts.
fn consequences(t: &Terms, p: Literal) -> SmallVec<[Literal; 12]> {
    let mut found: SmallVec<[Literal; 12]> = SmallVec::new();
    found.push(p);
    let mut next = 0;
    while next < found.len() && found.len() < 10 {
        let parts = found[next].conjuncts(t);
        found.extend(parts.into_iter().flatten());
        next += 1;
    }
    found
}

fn comparisons_clash(t: &Terms, p: Literal, q: Literal) -> bool {
    if let Some((x, a)) = as_test(t, p) {
        return as_test(t, q).is_some_and(|(y, b)| x == y && !a.meets(b));
    }
    Relation::of(t, p).and_then(|p| p.and(Relation::of(t, q)?)).is_some_and(|both| both.outcomes == 0)
}

/// `!!a = a`
pub fn double_negation(t: &mut Terms, op: &Op) -> Option<Term> {
    t.unary(op.a, &Kind::Not)
}

/// `p & q` is false if they exclude each other, and `p` if `p` implies `q`.
pub fn absorb(t: &mut Terms, op: &Op) -> Option<Term> {
    let [p, q] = operands(t, op);
    if exclusive(t, p, q) {
        return Some(t.bool(op.kind == Kind::Or));
    }
    [(p, q, op.a), (q, p, op.b)].into_iter().find(|&(p, q, _)| exclusive(t, p, !q)).map(|(.., term)| term)
}

/// `a <= b & a != b` is `a < b`; two tests of one term against constants are one, if the values form an interval.
pub fn merge_comparisons(t: &mut Terms, op: &Op) -> Option<Term> {
    let [p, q] = operands(t, op);
    let merged = match (as_test(t, p), as_test(t, q)) {
        (Some((x, a)), Some((y, b))) if x == y => in_range(t, x, a.intersection(b)?),
        _ => Relation::of(t, p)?.and(Relation::of(t, q)?)?.term(t),
    };
    conclude(t, op, Literal::of(t, merged))
}

/// `p & (x | y) = p & y` if `p` excludes `x`.
pub fn unit_resolution(t: &mut Terms, op: &Op) -> Option<Term> {
    let [p, q] = operands(t, op);
    let (p, y) = [(p, q), (q, p)].into_iter().find_map(|(p, q)| {
        let [x, y] = q.disjuncts(t)?;
        [(x, y), (y, x)].into_iter().find(|&(x, _)| exclusive(t, p, x)).map(|(_, y)| (p, y))
    })?;
    let result = t.may_descend().then(|| both(t, p, y))?;
    conclude(t, op, result)
}

/// The ways to read `p` as a disjunct near its top, or else the rest.
fn splits(t: &Terms, p: Literal) -> SmallVec<[(Literal, Literal, Option<Literal>); 6]> {
    let Some([x, y]) = p.disjuncts(t) else { return SmallVec::new() };
    let mut found = SmallVec::from_slice(&[(x, y, None), (y, x, None)]);
    for (inner, rest) in [(x, y), (y, x)] {
        found.extend(inner.disjuncts(t).into_iter().flat_map(|[u, v]| [(u, v, Some(rest)), (v, u, Some(rest))]));
    }
    found
}

/// `(g | x) & (g | y) = g | (x & y)`. Its dual gives back the guard of a branch where the arms join.
pub fn factor(t: &mut Terms, op: &Op) -> Option<Term> {
    let [p, q] = operands(t, op);
    let (ps, qs) = (splits(t, p), splits(t, q));
    let pairs = ps.iter().flat_map(|p| qs.iter().map(move |q| (*p, *q)));
    let nested = |split: &(_, _, Option<Literal>)| u8::from(split.2.is_some());
    let (p, q) = pairs.filter(|(p, q)| p.0 == q.0 && t.may_descend()).min_by_key(|(p, q)| nested(p) + nested(q))?;
    let [x, y] = [p, q].map(|(_, rest, more)| more.map_or(rest, |more| either(t, rest, more)));
    let rest = both(t, x, y);
    let result = either(t, p.0, rest);
    conclude(t, op, result)
}

/// `(x & (g | c)) & (g | !c) = x & g`
pub fn regroup(t: &mut Terms, op: &Op) -> Option<Term> {
    let [p, q] = operands(t, op);
    let (x, g) = [(p, q), (q, p)].into_iter().find_map(|(p, q)| {
        let ([x, y], [u, v]) = (p.conjuncts(t)?, q.disjuncts(t)?);
        [(x, y), (y, x)].into_iter().find_map(|(x, y)| {
            let parts = y.disjuncts(t)?;
            [(u, v), (v, u)].into_iter().find(|&(g, c)| parts == [g, !c] || parts == [!c, g]).map(|(g, _)| (x, g))
        })
    })?;
    let result = t.may_descend().then(|| both(t, x, g))?;
    conclude(t, op, result)
}

/// `a & b = !(!a | !b)` if that disjunction exists already, and the reverse: only one of the two is ever made.
pub fn de_morgan(t: &mut Terms, op: &Op) -> Option<Term> {
    let negation = |term| t.unary(term, &Kind::Not).or_else(|| t.find(&Kind::Not, &[term], 1));
    let (a, b) = t.sorted(negation(op.a)?, negation(op.b)?);
    let dual = t.find(if op.kind == Kind::And { &Kind::Or } else { &Kind::And }, &[a, b], 1)?;
    Some(t.not(dual))
}
