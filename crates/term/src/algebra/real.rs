//! Floating-point expressions read as real numbers: quotients of polynomials.

use super::polynomial::{Polynomial, Ring};
use llrefine_num::{Bits, FloatFormat};
use num_bigint::BigInt;

/// In monomials handled.
const WORK: usize = 20_000;

/// What an operation does to real numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algebra {
    Negation,
    Sum,
    Difference,
    Product,
    Quotient,
    /// The product of two operands, plus a third.
    Fused,
}

/// A numerator, and a denominator that is not the zero polynomial.
#[derive(Clone)]
pub struct Fraction(Polynomial, Polynomial);

/// The unknowns of some fractions. An operation gives `None` when the work allowed runs out.
pub struct Reals(Ring);

impl Default for Reals {
    fn default() -> Reals {
        Reals(Ring::new(WORK))
    }
}

impl Fraction {
    /// `None` for an infinity or a NaN.
    pub fn constant(format: FloatFormat, value: &Bits) -> Option<Fraction> {
        let (significand, scale) = format.decode(value)?;
        let zeros = significand.trailing_zeros();
        let (odd, scale) =
            (BigInt::from(significand >> zeros.unwrap_or(0)), zeros.map_or(0, |zeros| scale + zeros as i64));
        let above = if value.is_negative() { -odd } else { odd } << scale.max(0);
        Some(Fraction(Polynomial::constant(above), Polynomial::constant(BigInt::from(1) << (-scale).max(0))))
    }

    fn negated(&self) -> Fraction {
        Fraction(Polynomial::default().plus(&self.0, -1), self.1.clone())
    }
}

impl Reals {
    pub fn unknown(&mut self) -> Fraction {
        Fraction(self.0.real(), Polynomial::constant(1.into()))
    }

    pub fn apply(&mut self, algebra: Algebra, operands: &[Fraction]) -> Option<Fraction> {
        match (algebra, operands) {
            (Algebra::Negation, [a]) => Some(a.negated()),
            (Algebra::Sum, [a, rest @ ..]) => rest.iter().try_fold(a.clone(), |sum, b| self.add(&sum, b)),
            (Algebra::Product, [a, rest @ ..]) => rest.iter().try_fold(a.clone(), |all, b| self.multiply(&all, b)),
            (Algebra::Difference, [a, b]) => self.add(a, &b.negated()),
            (Algebra::Quotient, [a, b]) if b.0.size() > 0 => self.multiply(a, &Fraction(b.1.clone(), b.0.clone())),
            (Algebra::Fused, [a, b, c]) => self.multiply(a, b).and_then(|product| self.add(&product, c)),
            _ => None,
        }
    }

    fn add(&mut self, a: &Fraction, b: &Fraction) -> Option<Fraction> {
        if a.1 == b.1 {
            self.0.spend(a.0.size() + b.0.size())?;
            return Some(Fraction(a.0.clone().plus(&b.0, 1), a.1.clone()));
        }
        let above = self.0.times(&a.0, &b.1)?.plus(&self.0.times(&b.0, &a.1)?, 1);
        Some(Fraction(above, self.0.times(&a.1, &b.1)?))
    }

    fn multiply(&mut self, a: &Fraction, b: &Fraction) -> Option<Fraction> {
        Some(Fraction(self.0.times(&a.0, &b.0)?, self.0.times(&a.1, &b.1)?))
    }

    /// Whether the two are the same function, but for so many `roundings` of their coefficients in a format.
    pub fn agree(&mut self, a: &Fraction, b: &Fraction, roundings: u32, format: FloatFormat) -> bool {
        let crossed = self.0.times(&a.0, &b.1).zip(self.0.times(&b.0, &a.1));
        crossed.is_some_and(|(ours, theirs)| ours.is_near(&theirs, roundings, format.fraction_bits() + 1))
    }
}
