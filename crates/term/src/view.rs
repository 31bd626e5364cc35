//! Ways to take a term apart, for the code that matches patterns.

use super::{Kind, Term, Terms};
use llrefine_num::Bits;

impl Terms {
    pub(super) fn is(&self, term: Term, kind: &Kind) -> bool {
        self.node(term).kind == *kind
    }

    pub(super) fn is_const(&self, term: Term) -> bool {
        self.as_const(term).is_some()
    }

    pub(super) fn is_zero_const(&self, term: Term) -> bool {
        self.as_u64(term) == Some(0)
    }

    pub(super) fn as_u128(&self, term: Term) -> Option<u128> {
        self.as_const(term)?.to_u128()
    }

    pub(super) fn unary(&self, term: Term, kind: &Kind) -> Option<Term> {
        self.is(term, kind).then(|| self.node(term).args[0])
    }

    pub(super) fn binary(&self, term: Term, kind: &Kind) -> Option<(Term, Term)> {
        let args = &self.node(term).args;
        self.is(term, kind).then(|| (args[0], args[1]))
    }

    /// The operands of a `kind` node whose second one is constant.
    pub(super) fn with_const(&self, term: Term, kind: &Kind) -> Option<(Term, Bits)> {
        let (a, b) = self.binary(term, kind)?;
        Some((a, self.as_const(b)?.clone()))
    }

    pub(super) fn as_ite(&self, term: Term) -> Option<(Term, Term, Term)> {
        let args = &self.node(term).args;
        self.is(term, &Kind::Ite).then(|| (args[0], args[1], args[2]))
    }

    /// The source of an extract, and the lowest bit taken.
    pub(super) fn as_extract(&self, term: Term) -> Option<(Term, u32)> {
        let node = self.node(term);
        if let Kind::Extract { low } = node.kind { Some((node.args[0], low)) } else { None }
    }

    /// An extract that reaches the top of its source: a shift to the right.
    pub(super) fn as_top_bits(&self, term: Term) -> Option<(Term, u32)> {
        self.as_extract(term).filter(|&(source, low)| low + self.width(term) == self.width(source))
    }

    pub(super) fn as_zext(&self, term: Term) -> Option<Term> {
        self.binary(term, &Kind::Concat).filter(|&(high, _)| self.is_zero_const(high)).map(|(_, low)| low)
    }

    pub(super) fn as_extension(&self, term: Term, signed: bool) -> Option<Term> {
        if signed { self.unary(term, &Kind::SExt) } else { self.as_zext(term) }
    }

    /// The width from which both terms are extended, where one may be a constant that fits.
    pub(super) fn common_source_width(&self, a: Term, b: Term, signed: bool) -> Option<u32> {
        let needed = |term: Term| match self.as_const(term) {
            Some(value) if signed && value.is_negative() => Some(value.width() + 1 - value.not().leading_zeros()),
            Some(value) => Some(value.width() + u32::from(signed) - value.leading_zeros()),
            None => Some(self.width(self.as_extension(term, signed)?)),
        };
        let width = needed(a)?.max(needed(b)?);
        (width < self.width(a) && !(self.is_const(a) && self.is_const(b))).then_some(width)
    }

    /// A term that a condition switches between two constants: the condition, and the values if true and if false.
    pub(super) fn as_two_valued(&self, term: Term) -> Option<(Term, Bits, Bits)> {
        if let Some((condition, a, b)) = self.as_ite(term) {
            return Some((condition, self.as_const(a)?.clone(), self.as_const(b)?.clone()));
        }
        let width = self.width(term);
        let flag = |signed| self.as_extension(term, signed).filter(|&source| self.width(source) == 1);
        let (condition, value) = flag(false).map(|c| (c, 1)).or_else(|| flag(true).map(|c| (c, -1)))?;
        Some((condition, Bits::from_i64(width, value), Bits::zero(width)))
    }

    pub(super) fn is_non_negative(&self, term: Term) -> bool {
        self.facts(term).is_some_and(|facts| facts.is_non_negative())
    }

    /// Whether no bit can be set in both.
    pub(super) fn are_disjoint(&self, a: Term, b: Term) -> bool {
        self.facts(a).zip(self.facts(b)).is_some_and(|(a, b)| a.maybe_ones() & b.maybe_ones() == 0)
    }
}
