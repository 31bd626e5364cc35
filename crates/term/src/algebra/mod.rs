//! Proves identities of arithmetic by expanding both sides into polynomials over the bits of their leaves.
//!
//! This settles what bit-blasting cannot, such as multiplication by limbs and counting bits in parallel. It costs
//! milliseconds, so it is not a rule: ask when cheaper means have failed.

mod polynomial;
mod real;

pub use real::{Algebra, Fraction, Reals};

use super::rewrite::may_overflow;
use super::{Arith, Evaluator, Func, Interpretation, Kind, Term, Terms};
use llrefine_num::{Bits, Rng};
use num_bigint::BigInt;
use polynomial::{Polynomial, Ring, power};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

/// In monomials handled.
const WORK: usize = 1_000_000;
const MAX_DEPTH: u32 = 200;
const MAX_WIDTH: u32 = 512;

/// True only if `a` and `b` are equal whatever their variables are.
pub fn proves_equal(terms: &Terms, a: Term, b: Term) -> bool {
    Expander::new(terms).equal(a, b)
}

/// The roots, with the equations in them that [`proves_equal`] can settle replaced by constants. Only those that
/// a few random inputs agree on are tried.
pub fn simplify(terms: &mut Terms, roots: &[Term]) -> Vec<Term> {
    // An equation of conditions is an xor, which may be always true or always false.
    let is_equation =
        |&term: &Term| terms.is(term, &Kind::Eq) || (terms.is(term, &Kind::Xor) && terms.width(term) == 1);
    let equations = terms.reachable(roots).into_iter().filter(is_equation);
    let mut conjectures: Vec<_> = equations.flat_map(|term| [(term, Term::TRUE), (term, Term::FALSE)]).collect();
    conjectures.retain(|&(term, value)| value == Term::TRUE || terms.is(term, &Kind::Xor));
    for seed in 0..12 {
        let mut evaluator = Evaluator::default();
        conjectures.retain(|&(term, value)| terms.bool(evaluator.holds(terms, &mut Scramble(seed), term)) == value);
    }
    let mut expander = Expander::new(terms);
    conjectures.retain(|&conjecture| {
        let (a, b) = terms.binary(conjecture.0, &Kind::Eq).unwrap_or(conjecture);
        expander.equal(a, b)
    });
    let mut map = conjectures.into_iter().collect();
    roots.iter().map(|&root| terms.substitute(root, &mut map)).collect()
}

/// Random values, fixed by a seed.
struct Scramble(u64);

impl Interpretation for Scramble {
    fn var(&mut self, terms: &Terms, var: Term) -> Bits {
        Rng::new(FxBuildHasher.hash_one((self.0, var))).bits(terms.width(var))
    }

    fn app(&mut self, terms: &Terms, func: Func, args: &[Bits]) -> Bits {
        Rng::new(FxBuildHasher.hash_one((self.0, func, args))).bits(terms.func_signature(func).1)
    }
}

/// What a polynomial is to say of a term.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    /// Its unsigned value.
    Value,
    /// Any number with the same low bits, this many.
    Low(u32),
    Bit(u32),
}

struct Expander<'a> {
    terms: &'a Terms,
    ring: Ring,
    known: FxHashMap<(Term, Part), Polynomial>,
    depth: u32,
}

impl Expander<'_> {
    fn new(terms: &Terms) -> Expander<'_> {
        Expander { terms, ring: Ring::new(WORK), known: FxHashMap::default(), depth: 0 }
    }

    fn equal(&mut self, a: Term, b: Term) -> bool {
        let all = Part::Low(self.terms.width(a));
        self.terms.width(a) == self.terms.width(b) && self.get(a, all).is_some_and(|a| Some(a) == self.get(b, all))
    }

    /// `None` when the work runs out.
    fn get(&mut self, term: Term, part: Part) -> Option<Polynomial> {
        if !self.known.contains_key(&(term, part)) {
            if self.depth == MAX_DEPTH || self.terms.width(term) > MAX_WIDTH {
                return None;
            }
            self.ring.spend(0)?;
            self.depth += 1;
            let result = match part {
                Part::Value => self.value(term),
                Part::Low(count) => self.low(term, count).map(|low| low.split(&power(count)).1),
                Part::Bit(index) => self.bit(term, index),
            };
            self.depth -= 1;
            self.known.insert((term, part), result?);
        }
        let result = &self.known[&(term, part)];
        self.ring.spend(result.size()).map(|()| result.clone())
    }

    fn operands(&self, term: Term) -> (Kind, Term, Term) {
        let node = self.terms.node(term);
        let arg = |index: usize| node.args.get(index).copied().unwrap_or(term);
        (node.kind.clone(), arg(0), arg(1))
    }

    fn divisor(&self, term: Term) -> Option<BigInt> {
        self.terms.as_const(term).filter(|k| !k.is_zero()).map(|k| k.to_big().into())
    }

    /// Whether the value is worked out as a number, and its bits from that, and not the other way round.
    fn is_arithmetic(&self, term: Term) -> bool {
        match self.operands(term) {
            (Kind::UDiv | Kind::URem, _, b) => self.divisor(b).is_some(),
            (kind, ..) => matches!(kind, Kind::Add | Kind::Neg | Kind::Mul),
        }
    }

    fn sum_of_bits(&mut self, term: Term, count: u32) -> Option<Polynomial> {
        (0..count).try_fold(Polynomial::default(), |sum, i| Some(sum.plus(&self.get(term, Part::Bit(i))?, power(i))))
    }

    fn sum_or_product(&mut self, term: Term, part: Part) -> Option<Polynomial> {
        let (kind, a, b) = self.operands(term);
        let (a, b) = (self.get(a, part)?, self.get(b, part)?);
        if kind == Kind::Add { Some(a.plus(&b, 1)) } else { self.ring.times(&a, &b) }
    }

    fn value(&mut self, term: Term) -> Option<Polynomial> {
        let (t, width) = (self.terms, self.terms.width(term));
        match self.operands(term) {
            (Kind::Add, a, b) if !may_overflow(t, Arith::Add, false, a, b) => self.sum_or_product(term, Part::Value),
            (Kind::Mul, a, b) if !may_overflow(t, Arith::Mul, false, a, b) => self.sum_or_product(term, Part::Value),
            (Kind::Add | Kind::Mul | Kind::Neg, ..) => {
                let low = self.get(term, Part::Low(width))?;
                self.ring.modulo(low, &power(width))
            }
            (kind @ (Kind::UDiv | Kind::URem), a, b) if self.is_arithmetic(term) => {
                let (a, divisor) = (self.get(a, Part::Value)?, self.divisor(b)?);
                if kind == Kind::UDiv { self.ring.floor(&a, &divisor) } else { self.ring.modulo(a, &divisor) }
            }
            (Kind::Extract { low }, a, _) if self.is_arithmetic(a) => self.slice(a, low, width),
            (Kind::Concat, a, b) => Some(self.get(b, Part::Value)?.plus(&self.get(a, Part::Value)?, power(t.width(b)))),
            (Kind::Not, a, _) => Some(Polynomial::constant(power(width) - 1).plus(&self.get(a, Part::Value)?, -1)),
            (Kind::SExt, a, _) => {
                let sign = self.get(a, Part::Bit(t.width(a) - 1))?;
                Some(self.get(a, Part::Value)?.plus(&sign, power(width) - power(t.width(a))))
            }
            (Kind::Ite, ..) if t.as_two_valued(term).is_some() => {
                let (condition, j, k) = t.as_two_valued(term)?;
                let (j, k) = (BigInt::from(j.to_big()), BigInt::from(k.to_big()));
                Some(Polynomial::constant(k.clone()).plus(&self.get(condition, Part::Value)?, j - k))
            }
            _ => self.sum_of_bits(term, width),
        }
    }

    fn slice(&mut self, term: Term, low: u32, width: u32) -> Option<Polynomial> {
        let value = self.get(term, Part::Value)?;
        let shifted = self.ring.floor(&value, &power(low))?;
        if low + width == self.terms.width(term) {
            return Some(shifted);
        }
        Some(shifted.plus(&self.ring.floor(&value, &power(low + width))?, -power(width)))
    }

    fn low(&mut self, term: Term, count: u32) -> Option<Polynomial> {
        let (t, part) = (self.terms, Part::Low(count));
        match self.operands(term) {
            (Kind::Add | Kind::Mul, ..) => self.sum_or_product(term, part),
            (Kind::Neg, a, _) => Some(Polynomial::default().plus(&self.get(a, part)?, -1)),
            (Kind::Not, a, _) => Some(Polynomial::constant((-1).into()).plus(&self.get(a, part)?, -1)),
            (Kind::Concat, _, b) if count <= t.width(b) => self.get(b, part),
            (Kind::Concat, a, b) => {
                let high = self.get(a, Part::Low(count - t.width(b)))?;
                Some(self.get(b, Part::Value)?.plus(&high, power(t.width(b))))
            }
            (Kind::Extract { low }, a, _) if self.is_arithmetic(a) => {
                let longer = self.get(a, Part::Low(low + count))?;
                self.ring.floor(&longer, &power(low))
            }
            _ => self.get(term, Part::Value),
        }
    }

    fn bit(&mut self, term: Term, index: u32) -> Option<Polynomial> {
        let (t, part) = (self.terms, Part::Bit(index));
        let (zeros, ones) = t.known_bits(term);
        match self.operands(term) {
            _ if self.is_arithmetic(term) => self.slice(term, index, 1),
            _ if zeros.bit(index) || ones.bit(index) => Some(Polynomial::constant(u8::from(ones.bit(index)).into())),
            (Kind::Not, a, _) => Some(Polynomial::constant(1.into()).plus(&self.get(a, part)?, -1)),
            (kind @ (Kind::And | Kind::Or | Kind::Xor), a, b) => {
                let (a, b) = (self.get(a, part)?, self.get(b, part)?);
                if kind == Kind::Xor {
                    return self.ring.modulo(a.plus(&b, 1), &power(1));
                }
                let both = self.ring.times(&a, &b)?;
                Some(if kind == Kind::And { both } else { a.plus(&b, 1).plus(&both, -1) })
            }
            (Kind::Extract { low }, a, _) => self.get(a, Part::Bit(low + index)),
            (Kind::SExt, a, _) => self.get(a, Part::Bit(index.min(t.width(a) - 1))),
            (Kind::Concat, _, b) if index < t.width(b) => self.get(b, part),
            (Kind::Concat, a, b) => self.get(a, Part::Bit(index - t.width(b))),
            (Kind::Overflow { op: Arith::Add, signed: false }, a, b) => {
                let sum = self.get(a, Part::Value)?.plus(&self.get(b, Part::Value)?, 1);
                self.ring.floor(&sum, &power(t.width(a)))
            }
            (Kind::Ult, a, b) => {
                let difference = self.get(a, Part::Value)?.plus(&self.get(b, Part::Value)?, -1);
                Some(Polynomial::default().plus(&self.ring.floor(&difference, &power(t.width(a)))?, -1))
            }
            _ => Some(self.ring.bit(term, index)),
        }
    }
}
