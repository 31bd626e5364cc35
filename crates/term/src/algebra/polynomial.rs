//! Polynomials with integer coefficients, over unknowns that are bits or rounded-down quotients of other polynomials.

use crate::Term;
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// A product of unknowns, by their numbers, sorted. An unknown that is 0 or 1 appears once.
type Monomial = SmallVec<[u32; 4]>;

/// No coefficient is zero.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Polynomial(BTreeMap<Monomial, BigInt>);

pub fn power(exponent: u32) -> BigInt {
    BigInt::one() << exponent
}

impl Polynomial {
    pub fn constant(value: BigInt) -> Polynomial {
        let mut result = Polynomial::default();
        result.add(Monomial::new(), value);
        result
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    fn add(&mut self, monomial: Monomial, coefficient: BigInt) {
        let total = self.0.remove(&monomial).unwrap_or_default() + coefficient;
        if !total.is_zero() {
            self.0.insert(monomial, total);
        }
    }

    /// `self + factor * other`
    pub fn plus(mut self, other: &Polynomial, factor: impl Into<BigInt>) -> Polynomial {
        let factor = factor.into();
        for (monomial, coefficient) in &other.0 {
            self.add(monomial.clone(), coefficient * &factor);
        }
        self
    }

    /// Whether the two have the same monomials, and each coefficient is off by at most `parts` in `2^precision`.
    pub fn is_near(&self, other: &Polynomial, parts: u32, precision: u32) -> bool {
        let near = |(j, k): (&BigInt, &BigInt)| (j - k).abs() << precision <= j.abs() * parts;
        self.0.keys().eq(other.0.keys()) && self.0.values().zip(other.0.values()).all(near)
    }

    /// `(q, r)` with `self = divisor * q + r`, and every coefficient of `r` in `0..divisor`.
    pub fn split(&self, divisor: &BigInt) -> (Polynomial, Polynomial) {
        let (mut quotient, mut remainder) = (Polynomial::default(), Polynomial::default());
        for (monomial, coefficient) in &self.0 {
            let rest = coefficient % divisor;
            let rest = if rest.is_negative() { rest + divisor } else { rest };
            quotient.add(monomial.clone(), (coefficient - &rest) / divisor);
            remainder.add(monomial.clone(), rest);
        }
        (quotient, remainder)
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Unknown {
    Bit(Term, u32),
    /// A real number, by its serial number. It is only ever added and multiplied.
    Real(usize),
    /// The polynomial, whose coefficients are positive, over the divisor, rounded down.
    Floor(Polynomial, BigInt),
}

/// The unknowns met so far, and the work that may still be done. No unknown is negative.
pub struct Ring {
    /// Each with its greatest value.
    unknowns: Vec<(Unknown, BigInt)>,
    numbers: BTreeMap<Unknown, u32>,
    work: usize,
}

impl Ring {
    pub fn new(work: usize) -> Ring {
        Ring { unknowns: Vec::new(), numbers: BTreeMap::new(), work }
    }

    pub fn spend(&mut self, work: usize) -> Option<()> {
        self.work = self.work.checked_sub(work + 1)?;
        Some(())
    }

    fn unknown(&mut self, unknown: Unknown, max: BigInt) -> Polynomial {
        let number = *self.numbers.entry(unknown).or_insert_with_key(|unknown| {
            self.unknowns.push((unknown.clone(), max));
            self.unknowns.len() as u32 - 1
        });
        Polynomial(BTreeMap::from([(SmallVec::from_slice(&[number]), BigInt::one())]))
    }

    pub fn bit(&mut self, term: Term, index: u32) -> Polynomial {
        self.unknown(Unknown::Bit(term, index), BigInt::one())
    }

    pub fn real(&mut self) -> Polynomial {
        self.unknown(Unknown::Real(self.unknowns.len()), BigInt::zero())
    }

    fn max(&self, number: u32) -> &BigInt {
        &self.unknowns[number as usize].1
    }

    pub fn times(&mut self, a: &Polynomial, b: &Polynomial) -> Option<Polynomial> {
        self.spend(a.size() * b.size())?;
        let mut product = Polynomial::default();
        for ((x, j), (y, k)) in a.0.iter().flat_map(|x| b.0.iter().map(move |y| (x, y))) {
            let mut monomial: Monomial = x.iter().chain(y).copied().collect();
            monomial.sort_unstable();
            monomial.dedup_by(|a, b| a == b && self.max(*a).is_one());
            product.add(monomial, j * k);
        }
        Some(product)
    }

    /// `value / divisor`, rounded down, for a positive divisor.
    pub fn floor(&mut self, value: &Polynomial, divisor: &BigInt) -> Option<Polynomial> {
        self.spend(value.size())?;
        let (whole, rest) = value.split(divisor);
        let greatest = |(monomial, k): (&Monomial, &BigInt)| monomial.iter().fold(k.clone(), |k, &x| k * self.max(x));
        let max = rest.0.iter().map(greatest).sum::<BigInt>() / divisor;
        Some(if max.is_zero() { whole } else { self.proper_floor(rest, divisor, max)?.plus(&whole, 1) })
    }

    /// Gives each quotient one spelling, where the coefficients are already below the divisor.
    fn proper_floor(&mut self, mut value: Polynomial, divisor: &BigInt, max: BigInt) -> Option<Polynomial> {
        let two = BigInt::from(2);
        if !divisor.bit(0) && value.0.iter().all(|(monomial, k)| monomial.is_empty() || !k.bit(0)) {
            return self.floor(&value.split(&two).0, &(divisor / 2));
        }
        // floor((s + floor(r / a)) / d) = floor((a * s + r) / (a * d))
        let nested = value.0.iter().find_map(|(monomial, k)| match (&monomial[..], k.is_one()) {
            (&[x], true) => match &self.unknowns[x as usize].0 {
                Unknown::Floor(inner, by) => Some((monomial.clone(), inner.clone(), by.clone())),
                Unknown::Bit(..) | Unknown::Real(_) => None,
            },
            _ => None,
        });
        if let Some((monomial, inner, by)) = nested {
            value.0.remove(&monomial);
            return self.floor(&inner.plus(&value, by.clone()), &(by * divisor));
        }
        // The carry of two bits is their product.
        let is_bit = |monomial: &Monomial| monomial.iter().all(|&x| self.max(x).is_one());
        if *divisor == two && value.size() == 2 && value.0.keys().all(is_bit) {
            let first = Polynomial(value.0.pop_first().into_iter().collect());
            return self.times(&first, &value);
        }
        Some(self.unknown(Unknown::Floor(value, divisor.clone()), max))
    }

    /// The remainder of [`Ring::floor`].
    pub fn modulo(&mut self, value: Polynomial, divisor: &BigInt) -> Option<Polynomial> {
        let quotient = self.floor(&value, divisor)?;
        Some(value.plus(&quotient, -divisor))
    }
}
