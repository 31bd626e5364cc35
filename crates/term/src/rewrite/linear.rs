//! The normal form of sums: distinct atoms in order of age, each with a constant coefficient, then a constant.
//!
//! It is built as `((m1 + m2) + m3) + constant`. A coefficient that is a power of two is a concatenation with zeros
//! where that can be read back; a negative one is a negation; a condition counts as an atom that is 0 or 1.

use super::divide::as_quotient;
use super::{Bits, Kind, Term, Terms};
use smallvec::SmallVec;

/// Longer sums are left as they are, and are atoms to the sums that use them.
pub const MAX_SUMMANDS: usize = 12;

#[derive(Clone)]
pub struct Linear {
    /// Sorted by atom; no coefficient is zero.
    pub summands: SmallVec<[(Term, Bits); 4]>,
    pub constant: Bits,
}

impl Linear {
    pub fn constant(constant: Bits) -> Linear {
        Linear { summands: SmallVec::new(), constant }
    }

    pub fn of(t: &mut Terms, term: Term) -> Linear {
        let one = Bits::new(t.width(term), 1);
        let mut sum = Linear::constant(Bits::zero(t.width(term)));
        let mut steps = 5 * MAX_SUMMANDS;
        if sum.collect(t, term, &one, &mut steps).is_some() { sum } else { Linear::opaque(t, term) }
    }

    /// `term` with only its constant taken out.
    pub fn opaque(t: &Terms, term: Term) -> Linear {
        let (base, constant) = t.split_offset(term);
        Linear { summands: base.map(|base| (base, Bits::new(constant.width(), 1))).into_iter().collect(), constant }
    }

    /// Adds `factor * term`, or gives up.
    fn collect(&mut self, t: &mut Terms, term: Term, factor: &Bits, steps: &mut usize) -> Option<()> {
        *steps = steps.checked_sub(1).filter(|_| self.summands.len() <= MAX_SUMMANDS)?;
        if let Some(value) = t.as_const(term) {
            self.constant = self.constant.add(&value.mul(factor));
        } else if let Some((a, b)) = t.binary(term, &Kind::Add) {
            self.collect(t, a, factor, steps)?;
            self.collect(t, b, factor, steps)?;
        } else if let Some(a) = t.unary(term, &Kind::Neg) {
            self.collect(t, a, &factor.neg(), steps)?;
        } else if let Some(a) = t.unary(term, &Kind::Not) {
            self.constant = self.constant.sub(factor);
            self.collect(t, a, &factor.neg(), steps)?;
        } else if let Some((a, k)) = t.with_const(term, &Kind::Mul) {
            self.collect(t, a, &factor.mul(&k), steps)?;
        } else if let Some((condition, j, k)) = t.as_two_valued(term) {
            let (condition, j, k) = match t.unary(condition, &Kind::Not) {
                Some(opposite) => (opposite, k, j),
                None => (condition, j, k),
            };
            self.constant = self.constant.add(&k.mul(factor));
            self.add_summand(t.zext(condition, factor.width()), j.sub(&k).mul(factor));
        } else if let Some(zeros) = padding(t, term) {
            let high = t.top_bits(term, zeros);
            let lifted = lift(t, high, factor.width());
            self.collect(t, lifted, &factor.shl_by(zeros), steps)?;
        } else {
            self.add_summand(term, factor.clone());
        }
        Some(())
    }

    pub fn add_summand(&mut self, atom: Term, coefficient: Bits) {
        match self.summands.binary_search_by_key(&atom, |summand| summand.0) {
            Ok(at) if self.summands[at].1.add(&coefficient).is_zero() => drop(self.summands.remove(at)),
            Ok(at) => self.summands[at].1 = self.summands[at].1.add(&coefficient),
            Err(_) if coefficient.is_zero() => {}
            Err(at) => self.summands.insert(at, (atom, coefficient)),
        }
    }

    /// `self + factor * other`
    pub fn plus(mut self, other: &Linear, factor: &Bits) -> Linear {
        for (atom, coefficient) in &other.summands {
            self.add_summand(*atom, coefficient.mul(factor));
        }
        self.constant = self.constant.add(&other.constant.mul(factor));
        self
    }

    pub fn times(&self, factor: &Bits) -> Linear {
        Linear::constant(Bits::zero(factor.width())).plus(self, factor)
    }

    pub fn build(mut self, t: &mut Terms) -> Term {
        self.prefer_remainder(t);
        if let [(atom, coefficient)] = &self.summands[..] {
            if let Some(condition) = as_flag(t, *atom) {
                return t.ite_consts(condition, self.constant.add(coefficient), self.constant);
            }
            if coefficient.is_ones() && self.constant.is_ones() {
                return t.intern(Kind::Not, &[*atom], coefficient.width());
            }
        }
        let mut base = None;
        for (atom, coefficient) in &self.summands {
            let scaled = scale(t, *atom, coefficient);
            let (part, offset) = t.split_offset(scaled);
            self.constant = self.constant.add(&offset);
            base = base.zip(part).map(|(base, part)| t.intern_sorted(Kind::Add, base, part)).or(base).or(part);
        }
        let constant = t.constant(self.constant);
        match base {
            Some(base) if t.is_zero_const(constant) => base,
            Some(base) => t.intern_sorted(Kind::Add, base, constant),
            None => constant,
        }
    }

    /// Replaces one `k * (x / k)` by `x - x % k`.
    fn prefer_remainder(&mut self, t: &mut Terms) {
        for at in 0..self.summands.len() {
            let (atom, coefficient) = self.summands[at].clone();
            let Some(quotient) = (!coefficient.abs().is_one()).then(|| as_quotient(t, atom)).flatten() else {
                continue;
            };
            let Some(divisor) = t.as_const(quotient.divisor).cloned() else { continue };
            if coefficient == divisor || coefficient == divisor.neg() {
                let sign = Bits::from_i64(divisor.width(), if coefficient == divisor { 1 } else { -1 });
                let remainder = quotient.remainder(t);
                let (x, remainder) = (Linear::of(t, quotient.dividend), Linear::of(t, remainder));
                self.summands.remove(at);
                *self = self.clone().plus(&x, &sign).plus(&remainder, &sign.neg());
                return;
            }
        }
    }
}

/// The condition that `atom` extends with zeros.
pub fn as_flag(t: &Terms, atom: Term) -> Option<Term> {
    t.as_zext(atom).filter(|&condition| t.width(condition) == 1)
}

/// The number of zeros that end a short concatenation.
pub fn padding(t: &Terms, term: Term) -> Option<u32> {
    let tails = std::iter::successors(Some(term), |&rest| t.binary(rest, &Kind::Concat).map(|(_, low)| low));
    tails.skip(1).take(4).find(|&tail| t.is_zero_const(tail)).map(|zeros| t.width(zeros))
}

/// A term of `width` bits whose low bits are `term`: the one that it was most likely cut from.
fn lift(t: &mut Terms, term: Term, width: u32) -> Term {
    if let Some((high, low)) = t.binary(term, &Kind::Concat).filter(|&(high, _)| !t.is(high, &Kind::Concat)) {
        let lifted = lift(t, high, width - t.width(low));
        return t.concat(lifted, low);
    }
    match t.as_extract(term) {
        Some((source, low)) if t.width(term) > 1 => {
            let longer = t.extract(source, low, width.min(t.width(source) - low));
            t.zext(longer, width)
        }
        _ => t.resize(term, width, t.is(term, &Kind::SExt)),
    }
}

fn scale(t: &mut Terms, atom: Term, coefficient: &Bits) -> Term {
    let width = coefficient.width();
    if coefficient.is_one() {
        return atom;
    }
    if let Some(condition) = as_flag(t, atom) {
        return t.ite_consts(condition, coefficient.clone(), Bits::zero(width));
    }
    if let Some(zeros) = coefficient.exact_log2() {
        let kept = t.trunc(atom, width - zeros);
        if t.is(atom, &Kind::Concat) || t.is(atom, &Kind::SExt) || t.width(kept) == 1 || lift(t, kept, width) == atom {
            return t.pad(kept, zeros);
        }
    } else if coefficient.is_negative() {
        let opposite = scale(t, atom, &coefficient.neg());
        return if t.is_const(opposite) { t.neg(opposite) } else { t.intern(Kind::Neg, &[opposite], width) };
    }
    let coefficient = t.constant(coefficient.clone());
    t.intern_sorted(Kind::Mul, atom, coefficient)
}
