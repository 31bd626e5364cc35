//! Recognises division by a constant done with multiplication, as compilers emit it.
//!
//! A pattern only proposes a divisor. The rule fires if arithmetic on the constants shows the result to be exact for
//! every value of the dividend.

use super::interval::{compared, without_offset};
use super::linear::{Linear, as_flag};
use super::{Bits, Kind, Op, Term, Terms, extract};
use crate::range::{Range, mask};
use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

const MAX_NESTING: u32 = 8;

/// The integer `floor(x * factor / 2^shift)`, with `x` read as signed or not.
#[derive(Clone)]
struct Scaled {
    x: Term,
    signed: bool,
    factor: BigInt,
    shift: u32,
}

fn without_extension(t: &Terms, term: Term, signed: bool) -> Term {
    t.as_extension(term, signed).unwrap_or(term)
}

fn number(bits: &Bits, signed: bool) -> BigInt {
    if signed { bits.to_signed_big() } else { bits.to_big().into() }
}

impl Scaled {
    /// The value of `term`, read as signed or not, if it is computed from a product with a constant.
    fn of(t: &mut Terms, term: Term, signed: bool, nesting: u32) -> Option<Scaled> {
        let term = without_extension(t, term, signed);
        let nesting = nesting.checked_sub(1)?;
        let scaled = match t.node(term).kind {
            Kind::Extract { low } => Scaled::of(t, t.node(term).args[0], signed, nesting)?.shifted(low),
            Kind::Mul | Kind::Neg | Kind::Add => Scaled::of_sum(t, term, signed, nesting)?,
            _ => return None,
        };
        // So far the two agree modulo 2^width.
        scaled.fits(t, t.width(term)).then_some(scaled)
    }

    fn of_sum(t: &mut Terms, term: Term, signed: bool, nesting: u32) -> Option<Scaled> {
        let sum = Some(Linear::of(t, term)).filter(|sum| sum.constant.is_zero())?;
        match &sum.summands[..] {
            [(atom, factor)] if !factor.abs().is_one() => {
                let x = t.as_extension(*atom, signed).or((!signed).then_some(*atom))?;
                Some(Scaled { x, signed, factor: number(factor, signed), shift: 0 })
            }
            [a, b] => [(a, b), (b, a)].into_iter().find_map(|((part, one), (other, k))| {
                let scaled = one.is_one().then(|| Scaled::of(t, *part, signed, nesting))??;
                let unit = BigInt::one() << scaled.shift;
                if without_extension(t, *other, signed) == scaled.x {
                    return Some(Scaled { factor: &scaled.factor + k.to_signed_big() * unit, ..scaled });
                }
                // With `part <= x`, `part + ((x - part) >> 1)` is `(x + part) >> 1`.
                let (difference, _) = t.as_top_bits(t.as_zext(*other)?).filter(|&(_, low)| low == 1)?;
                let width = t.width(*part);
                if signed || !k.is_one() || scaled.factor > unit || t.width(scaled.x) > width {
                    return None;
                }
                let x = t.zext(scaled.x, width);
                (t.sub(x, *part) == difference).then(|| Scaled { factor: &scaled.factor + unit, ..scaled }.shifted(1))
            }),
            _ => None,
        }
    }

    fn shifted(self, by: u32) -> Scaled {
        Scaled { shift: self.shift + by, ..self }
    }

    /// Bounds on `x`, which enclose zero.
    fn bounds(&self, t: &Terms) -> (BigInt, BigInt) {
        let width = t.width(self.x);
        match t.facts(self.x).map(|facts| facts.range.signed()) {
            _ if !self.signed => (BigInt::zero(), number(&t.unsigned_range(self.x).1, false)),
            Some((min, max)) => (min.min(0).into(), max.max(0).into()),
            None => (Bits::min_signed(width).to_signed_big(), Bits::max_signed(width).to_signed_big()),
        }
    }

    fn fits(&self, t: &Terms, width: u32) -> bool {
        let limit = BigInt::one() << (width - u32::from(self.signed));
        let least = if self.signed { -&limit } else { BigInt::zero() };
        let (min, max) = self.bounds(t);
        [min, max].iter().all(|x| (least.clone()..limit.clone()).contains(&((x * &self.factor) >> self.shift)))
    }

    /// The `d` for which this is `x / d`, once one is added for a negative `x`.
    ///
    /// With `factor * d = 2^shift + excess`, the product overshoots `x / d` by `x * excess / (d * 2^shift)`. That first
    /// matters for the largest magnitude with remainder `d - 1`, where it must stay below `1 / d`.
    fn divisor(&self, t: &Terms) -> Option<Bits> {
        let unit = BigInt::one() << self.shift;
        let d: BigInt = self.factor.is_positive().then(|| (&unit + &self.factor - 1) / &self.factor)?;
        let excess = &self.factor * &d - &unit;
        let (min, max) = self.bounds(t);
        let overshoot = |limit: BigInt| (&limit - (&limit + 1) % &d) * &excess;
        let plausible = d > BigInt::from(2) && d <= max && excess.is_positive();
        let exact = plausible && overshoot(max) < unit && (min.is_zero() || (d <= -&min && overshoot(-min) <= unit));
        exact.then(|| Bits::from_big(t.width(self.x), d.magnitude()))
    }

    fn quotient(&self, t: &mut Terms, width: u32) -> Option<Term> {
        let divisor = self.divisor(t)?;
        let divisor = t.constant(divisor);
        let quotient = if self.signed { t.sdiv(self.x, divisor) } else { t.udiv(self.x, divisor) };
        Some(t.resize(quotient, width, self.signed))
    }
}

/// `(x * m) >> s = x / d`, also when `m` has a bit too many and an addition makes up for it.
pub fn unsigned_quotient(t: &mut Terms, op: &Op) -> Option<Term> {
    let low = Some(extract::low(op)).filter(|&low| low > 0)?;
    Scaled::of(t, op.a, false, MAX_NESTING)?.shifted(low).quotient(t, op.width)
}

/// `((x * m) >> s) + (x < 0) = x / d`, signed. The sign may be taken from any positive multiple of `x`.
pub fn signed_quotient(t: &mut Terms, op: &Op) -> Option<Term> {
    let (floor, flag) =
        op.either_way().into_iter().find(|&(_, flag)| op.kind == Kind::Add && t.as_two_valued(flag).is_some())?;
    let (sign, set, clear) = t.as_two_valued(flag)?;
    let (signed_source, _) = t.as_top_bits(sign).filter(|_| clear.is_zero())?;
    let rounded = |t: &mut Terms, floor: Term| {
        let scaled = Scaled::of(t, floor, true, MAX_NESTING)?;
        let multiple = |other: Scaled| other.x == scaled.x && other.factor.is_positive();
        let same_sign =
            t.sign(scaled.x) == sign || Scaled::of(t, signed_source, true, MAX_NESTING).is_some_and(multiple);
        same_sign.then(|| scaled.quotient(t, op.width))?
    };
    if as_flag(t, flag).is_some() {
        return rounded(t, floor);
    }
    let floor = t.unary(floor, &Kind::Neg).filter(|_| set.is_ones())?;
    rounded(t, floor).map(|quotient| t.neg(quotient))
}

/// Multiplying by the inverse of an odd `d` takes the multiples of `d` to their quotients, and all else elsewhere, so
/// a range test of the product is a test of the remainder. For `d * 2^n` the product is rotated right by `n`.
pub fn divisibility(t: &mut Terms, op: &Op) -> Option<Term> {
    let (tested, range) = compared(t, &op.kind, op.a, op.b).filter(|_| op.kind == Kind::Ult)?;
    let (tested, range) = without_offset(t, tested, range?);
    let (product, rotation, bias) = as_rotated(t, tested)?;
    let odd = Linear::of(t, product).summands.first().filter(|(_, k)| !k.abs().is_one())?.1.inverse()?.to_u128()?;
    let width = range.width;
    let d = (odd <= mask(width - 1) >> rotation).then(|| odd << rotation)?;
    let most = mask(width - 1) / d;
    let (negated, range) = if range.span > range.sign_bit() { (true, range.complement()?) } else { (false, range) };
    // The remainder that the first value of the range stands for.
    let first = range.low.wrapping_mul(d) & mask(width);
    let (kind, remainder) = match (rotation, bias) {
        (0, _) if first < d && range.span == (mask(width) - first) / d => (Kind::URem, first),
        (0, _) if range == Range::new(width, most.wrapping_neg(), 2 * most) => (Kind::SRem, 0),
        (1.., 0) if range == Range::new(width, 0, mask(width) / d) => (Kind::URem, 0),
        (1.., _) if bias == most && range == Range::new(width, 0, 2 * most) => (Kind::SRem, 0),
        _ => return None,
    };
    let x = t.mul_const(product, Bits::from_u128(width, odd));
    let [d, remainder] = [d, remainder].map(|value| t.constant(Bits::from_u128(width, value)));
    let actual = t.make(kind, &[x, d], width);
    let matches = t.eq(actual, remainder);
    Some(t.not_if(negated, matches))
}

/// `term` as a product rotated right by some bits, with a constant added to the bits that were on top.
fn as_rotated(t: &mut Terms, term: Term) -> Option<(Term, u32, u128)> {
    let is_product = |t: &Terms, term| matches!(t.node(term).kind, Kind::Mul | Kind::Neg | Kind::Add);
    let Some((high, low)) = t.binary(term, &Kind::Concat) else { return is_product(t, term).then_some((term, 0, 0)) };
    let (base, bias) = t.split_offset(low);
    let (product, rotation) = t.as_top_bits(base?).filter(|&(product, _)| is_product(t, product))?;
    (t.trunc(product, rotation) == high).then_some((product, rotation, bias.to_u128()?))
}
