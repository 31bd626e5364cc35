//! What is known of a term's value whatever its variables are: some of its bits, and a range.
//!
//! Facts are worked out once, from the arguments' facts, when a node is made. Rules trust them.

use super::range::{MAX_WIDTH, Range, mask};
use super::{Claim, Kind, Term, Terms};
use llrefine_num::Bits;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug)]
pub(super) struct Facts {
    pub zeros: u128,
    pub ones: u128,
    pub range: Range,
}

/// The facts of every node, kept in machine words where they fit.
#[derive(Clone, Default)]
pub(super) struct FactStore {
    narrow: Vec<[u64; 4]>,
    wide: FxHashMap<Term, Facts>,
}

impl FactStore {
    pub fn push(&mut self, term: Term, facts: Option<Facts>) {
        self.narrow.push(facts.map_or([0; 4], |f| [f.zeros, f.ones, f.range.low, f.range.span].map(|n| n as u64)));
        self.wide.extend(facts.filter(|facts| facts.range.width > 64).map(|facts| (term, facts)));
    }

    #[inline]
    pub fn get(&self, term: Term, width: u32) -> Option<Facts> {
        if width > 64 {
            return self.wide.get(&term).copied();
        }
        let [zeros, ones, low, span] = self.narrow[term.index()];
        Some(Facts {
            zeros: zeros.into(),
            ones: ones.into(),
            range: Range { width, low: low.into(), span: span.into() },
        })
    }
}

impl Facts {
    /// Lets the bits and the range sharpen each other.
    fn new(zeros: u128, ones: u128, range: Range) -> Facts {
        let all = mask(range.width);
        let by_bits = Range::between(range.width, ones & all, !zeros & all);
        let range = range.intersection(by_bits).unwrap_or(range.smaller(by_bits));
        let (min, max) = range.unsigned();
        let shared = !mask(128 - (min ^ max).leading_zeros());
        Facts { zeros: (zeros | !min & shared) & all, ones: (ones | min & shared) & all, range }
    }

    fn unknown(width: u32) -> Facts {
        Facts { zeros: 0, ones: 0, range: Range::full(width) }
    }

    fn exactly(width: u32, value: u128) -> Facts {
        Facts { zeros: !value & mask(width), ones: value, range: Range::new(width, value, 0) }
    }

    fn within(width: u32, min: u128, max: u128) -> Facts {
        Facts::new(0, 0, Range::between(width, min, max))
    }

    fn width(self) -> u32 {
        self.range.width
    }

    pub fn value(self) -> Option<u128> {
        (self.range.span == 0).then_some(self.range.low)
    }

    pub fn min(self) -> u128 {
        self.range.unsigned().0.max(self.ones)
    }

    pub fn max(self) -> u128 {
        self.range.unsigned().1.min(self.maybe_ones())
    }

    pub fn maybe_ones(self) -> u128 {
        !self.zeros & mask(self.width())
    }

    pub fn is_non_negative(self) -> bool {
        self.zeros & self.range.sign_bit() != 0
    }

    pub fn trailing_zeros(self) -> u32 {
        self.zeros.trailing_ones()
    }

    fn not(self) -> Facts {
        Facts { zeros: self.ones, ones: self.zeros, range: self.range.negated().shifted(u128::MAX) }
    }

    fn and(self, other: Facts) -> Facts {
        let range = Range::between(self.width(), 0, self.max().min(other.max()));
        Facts::new(self.zeros | other.zeros, self.ones & other.ones, range)
    }

    fn xor(self, other: Facts) -> Facts {
        let zeros = self.zeros & other.zeros | self.ones & other.ones;
        Facts::new(zeros, self.zeros & other.ones | self.ones & other.zeros, Range::full(self.width()))
    }

    /// Carries grow with the operands' bits, so one is known where the least and the greatest operands agree on it.
    fn add(self, other: Facts) -> Facts {
        let carries = |a: u128, b: u128| a.wrapping_add(b) ^ a ^ b;
        let agreed = !(carries(self.ones, other.ones) ^ carries(!self.zeros, !other.zeros));
        let known = agreed & (self.zeros | self.ones) & (other.zeros | other.ones);
        let sum = self.ones.wrapping_add(other.ones);
        Facts::new(!sum & known, sum & known, self.range.plus(other.range))
    }

    fn mul(self, other: Facts) -> Facts {
        let known = mask((self.zeros | self.ones).trailing_ones().min((other.zeros | other.ones).trailing_ones()));
        let product = self.ones.wrapping_mul(other.ones);
        let low_zeros = mask((self.trailing_zeros() + other.trailing_zeros()).min(self.width()));
        Facts::new(!product & known | low_zeros, product & known, self.range.times(other.range))
    }

    fn concat(self, low: Facts) -> Facts {
        let join = |a: u128, b: u128| a << low.width() | b;
        let (first, last) = (join(self.range.low, low.min()), join(self.range.high(), low.max()));
        let range = Range::between(self.width() + low.width(), first, last);
        Facts::new(join(self.zeros, low.zeros), join(self.ones, low.ones), range)
    }

    fn extract(self, low: u32, width: u32) -> Facts {
        // Dropping low bits lengthens the span by one if those of the start and of the span carry.
        let carry = ((self.range.low & mask(low)) + (self.range.span & mask(low))) >> low;
        let range = Range::new(width, self.range.low >> low, (self.range.span >> low) + carry);
        Facts::new(self.zeros >> low, self.ones >> low, range)
    }

    fn sext(self, width: u32) -> Facts {
        let spread = |bits: u128| if bits & self.range.sign_bit() == 0 { bits } else { bits | !mask(self.width()) };
        let (min, max) = self.range.signed();
        Facts::new(spread(self.zeros), spread(self.ones), Range::of_signed(width, min, max))
    }

    /// The facts of a division, remainder or shift of `self` by `b`.
    fn reduced(self, kind: &Kind, b: Facts) -> Option<Facts> {
        let width = self.width();
        let ((min, max), (b_min, b_max)) = (self.range.signed(), b.range.signed());
        let signed = |low, high| Facts::new(0, 0, Range::of_signed(width, low, high));
        let shift = |value: u128, by: u128| if by < 128 { value >> by } else { 0 };
        Some(match kind {
            Kind::UDiv if b.min() > 0 => Facts::within(width, self.min() / b.max(), self.max() / b.min()),
            Kind::URem if b.min() > 0 => Facts::within(width, 0, self.max().min(b.max() - 1)),
            Kind::URem => Facts::within(width, 0, self.max()),
            Kind::SDiv if b_min > 0 => signed(min.min(0) / b_min, max.max(0) / b_min),
            Kind::SRem if b_min > 0 => signed(min.clamp(1 - b_max, 0), max.clamp(0, b_max - 1)),
            Kind::LShr => Facts::within(width, shift(self.min(), b.max()), shift(self.max(), b.min())),
            Kind::AShr => signed(min.min(0), max.max(-1)),
            Kind::Shl => {
                let low_zeros = b.min().saturating_add(self.trailing_zeros().into()).min(width.into()) as u32;
                let fits = b.max() < width.into() && self.max() <= mask(width) >> b.max();
                let range = fits.then(|| Range::between(width, self.min() << b.min(), self.max() << b.max()));
                Facts::new(mask(low_zeros), 0, range.unwrap_or(Range::full(width)))
            }
            _ => return None,
        })
    }
}

impl Terms {
    /// The facts of a node that need not exist yet; none if it is too wide.
    pub(super) fn infer(&self, kind: &Kind, args: &[Term], width: u32) -> Option<Facts> {
        (width <= MAX_WIDTH).then(|| self.transfer(kind, args, width).unwrap_or(Facts::unknown(width)))
    }

    fn transfer(&self, kind: &Kind, args: &[Term], width: u32) -> Option<Facts> {
        let arg = |index: usize| self.facts(args[index]);
        Some(match *kind {
            Kind::Const(ref value) => Facts::exactly(width, value.to_u128()?),
            _ if !self.rewrites() => return None,
            Kind::Extract { low } => arg(0)?.extract(low, width),
            _ if width == 1 => return None,
            Kind::Not => arg(0)?.not(),
            Kind::And => arg(0)?.and(arg(1)?),
            Kind::Or => arg(0)?.not().and(arg(1)?.not()).not(),
            Kind::Xor => arg(0)?.xor(arg(1)?),
            Kind::Ite => {
                let (a, b) = (arg(1)?, arg(2)?);
                Facts::new(a.zeros & b.zeros, a.ones & b.ones, a.range.hull(b.range))
            }
            Kind::Add => arg(0)?.add(arg(1)?),
            Kind::Neg => arg(0)?.not().add(Facts::exactly(width, 1)),
            Kind::Mul => arg(0)?.mul(arg(1)?),
            Kind::Concat => arg(0)?.concat(arg(1)?),
            Kind::SExt => arg(0)?.sext(width),
            Kind::UDiv | Kind::URem | Kind::SDiv | Kind::SRem | Kind::Shl | Kind::LShr | Kind::AShr => {
                arg(0)?.reduced(kind, arg(1)?)?
            }
            _ => return None,
        })
    }

    /// The bits known to be zero, and those known to be one.
    pub fn known_bits(&self, term: Term) -> (Bits, Bits) {
        self.known_bits_within(term, 4)
    }

    fn known_bits_within(&self, term: Term, depth: u32) -> (Bits, Bits) {
        let node = self.node(term);
        match (self.facts(term), &node.kind) {
            (Some(facts), _) => (Bits::from_u128(node.width, facts.zeros), Bits::from_u128(node.width, facts.ones)),
            (None, Kind::Const(value)) => (value.not(), value.clone()),
            (None, Kind::Concat) if depth > 0 => {
                let [high, low] = [0, 1].map(|index| self.known_bits_within(node.args[index], depth - 1));
                (high.0.concat(&low.0), high.1.concat(&low.1))
            }
            _ => (Bits::zero(node.width), Bits::zero(node.width)),
        }
    }

    /// Inclusive bounds on the unsigned value.
    pub fn unsigned_range(&self, term: Term) -> (Bits, Bits) {
        let width = self.width(term);
        let (least, most) = match self.facts(term) {
            Some(facts) => (Bits::from_u128(width, facts.min()), Bits::from_u128(width, facts.max())),
            None => {
                let (zeros, ones) = self.known_bits(term);
                (ones, zeros.not())
            }
        };
        self.note(|| Claim::Bounds { term, least: least.clone(), most: most.clone() });
        (least, most)
    }
}
