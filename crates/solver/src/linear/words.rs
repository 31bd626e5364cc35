//! Operations on words as sums, and what is known of those that are not linear.

use super::sum::Sum;
use super::translate::{Translation, factor};
use llrefine_num::Bits;
use llrefine_term::{Kind, Node, Term, Terms};

/// A mask that changes between zeros and ones more often than this is treated as any other operand.
const MASK_EDGES: u32 = 4;

impl Translation {
    /// A sum congruent to a linear operation that is wider than a bit.
    pub(super) fn word(&mut self, terms: &Terms, node: &Node) -> Option<Sum> {
        match (&node.kind, node.args.as_slice()) {
            (Kind::Const(value), _) => Some(Sum::constant(value.sext(128).to_u128()? as i128)),
            (Kind::Not, &[a]) => self.sum(a)?.affine(-1, -1),
            (Kind::Neg, &[a]) => self.sum(a)?.affine(-1, 0),
            (Kind::Add, &[a, b]) => self.sum(a)?.combine(1, &self.sum(b)?, 1),
            (Kind::Mul, &[a, b]) => match factor(terms, a) {
                Some(factor) => self.sum(b)?.affine(factor, 0),
                None => self.sum(a)?.affine(factor(terms, b)?, 0),
            },
            (Kind::UDiv | Kind::URem, &[a, b]) => {
                let dividend = self.number(terms, a, false)?;
                let (quotient, remainder) = self.atoms.divide(&dividend, factor(terms, b)?)?;
                Some(if node.kind == Kind::UDiv { quotient } else { remainder })
            }
            (Kind::SDiv | Kind::SRem, &[a, b]) => {
                let dividend = self.number(terms, a, true)?;
                let (quotient, remainder) = self.divide_signed(&dividend, factor(terms, b)?)?;
                Some(if node.kind == Kind::SDiv { quotient } else { remainder })
            }
            (Kind::And, &[a, b]) => self.conjunction(terms, a, b),
            (Kind::Or | Kind::Xor, &[a, b]) => {
                let (total, both) = (self.sum(a)?.combine(1, &self.sum(b)?, 1)?, self.conjunction(terms, a, b)?);
                total.combine(1, &both, if node.kind == Kind::Or { -1 } else { -2 })
            }
            (Kind::Concat, &[high, low]) => {
                self.sum(high)?.combine(1 << terms.width(low), &self.number(terms, low, false)?, 1)
            }
            (Kind::Extract { low: 0 }, &[a]) => self.sum(a),
            (Kind::Extract { low }, &[a]) => {
                let whole = self.number(terms, a, false)?;
                Some(self.atoms.divide(&whole, 1 << low)?.0)
            }
            (Kind::SExt, &[a]) => self.number(terms, a, true),
            (Kind::Ite, &[c, a, b]) => {
                let (a, b) = (self.number(terms, a, false)?, self.number(terms, b, false)?);
                self.choice(self.wire(c)?, &a, &b)
            }
            _ => None,
        }
    }

    /// Requires what bounds the `result` of an operation that is not linear.
    pub(super) fn bound(&mut self, terms: &Terms, node: &Node, result: &Sum) -> Option<()> {
        let (Kind::UDiv | Kind::URem | Kind::LShr, &[a, b]) = (&node.kind, node.args.as_slice()) else {
            return Some(());
        };
        let (a, b) = (self.number(terms, a, false)?, self.number(terms, b, false)?);
        let (no_larger, by_zero) = (self.atoms.at_most(result, &a)?, self.atoms.at_most(&b, &Sum::constant(0))?);
        self.roots.push(if node.kind == Kind::UDiv { self.atoms.gates.or(by_zero, no_larger) } else { no_larger });
        if node.kind == Kind::URem {
            let reaches_divisor = self.atoms.at_most(&b, result)?;
            self.roots.push(self.atoms.gates.or(by_zero, !reaches_divisor));
        }
        Some(())
    }

    /// By a positive constant, rounding towards zero: the remainder has the dividend's sign.
    fn divide_signed(&mut self, dividend: &Sum, divisor: i128) -> Option<(Sum, Sum)> {
        let [least, most] = self.atoms.simplex.range(dividend)?;
        let quotient = self.atoms.fresh(least / divisor, most / divisor);
        let remainder = self.atoms.confine(&dividend.combine(1, &quotient, -divisor)?, [1 - divisor, divisor - 1])?;
        let zero = Sum::constant(0);
        let (natural, at_least_zero) = (self.atoms.at_most(&zero, dividend)?, self.atoms.at_most(&zero, &remainder)?);
        let at_most_zero = self.atoms.at_most(&remainder, &zero)?;
        self.roots.push(self.atoms.gates.mux(natural, at_least_zero, at_most_zero));
        Some((quotient, remainder))
    }

    /// `a & b`. In general all that is known is that it is at most either, and that `a | b` fits the width.
    fn conjunction(&mut self, terms: &Terms, a: Term, b: Term) -> Option<Sum> {
        for (word, mask) in [(a, b), (b, a)] {
            if let Some(mask) = terms.as_const(mask).filter(|mask| mask.xor(&mask.shl_by(1)).count_ones() <= MASK_EDGES)
            {
                return self.masked(word, mask);
            }
        }
        let key = [a.min(b), a.max(b)];
        if !self.conjunctions.contains_key(&key) {
            let (x, y, most) =
                (self.number(terms, a, false)?, self.number(terms, b, false)?, (1 << terms.width(a)) - 1);
            let both = self.atoms.fresh(0, most);
            for part in [x.minus(&both)?, y.minus(&both)?, x.combine(1, &y, 1)?.minus(&both)?] {
                self.atoms.confine(&part, [0, most])?;
            }
            self.conjunctions.insert(key, both);
        }
        Some(self.conjunctions[&key].clone())
    }

    /// Bits `i` to `j` of a word are its lowest `j` bits less its lowest `i`.
    fn masked(&mut self, word: Term, mask: &Bits) -> Option<Sum> {
        let (whole, width) = (self.sum(word)?, mask.width());
        let mut total = if mask.is_negative() { whole.clone() } else { Sum::constant(0) };
        for edge in (1..width).filter(|&edge| mask.bit(edge) != mask.bit(edge - 1)) {
            total = total.combine(1, &self.atoms.wrap(&whole, edge, 0)?, if mask.bit(edge) { -1 } else { 1 })?;
        }
        Some(total)
    }
}
