//! The fields and classes of a float's bits.

use super::nan;
use llrefine_num::{Bits, FloatFormat};
use llrefine_term::{FloatOp, Term, Terms};

/// Builds terms about the floats of one format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Float(pub FloatFormat);

impl Float {
    pub fn width(self) -> u32 {
        self.0.width()
    }

    pub fn bias(self) -> u32 {
        (1 << (self.0.exponent_bits() - 1)) - 1
    }

    pub fn op(self, t: &mut Terms, op: FloatOp, args: &[Term]) -> Term {
        t.float(op, self.0, args, self.width())
    }

    pub fn constant(self, t: &mut Terms, value: f64) -> Term {
        t.constant(self.0.from_f64(value))
    }

    /// The preferred NaN.
    pub fn nan(self, t: &mut Terms) -> Term {
        t.constant(self.0.quiet_nan())
    }

    /// The positive float with this exponent field and an empty fraction.
    pub fn power_of_two(self, biased_exponent: u32) -> Bits {
        Bits::new(1 + self.0.exponent_bits(), biased_exponent.into()).concat(&Bits::zero(self.0.fraction_bits()))
    }

    /// All but the sign. Magnitudes are ordered as unsigned integers, with the NaNs last.
    pub fn magnitude(self, t: &mut Terms, x: Term) -> Term {
        t.trunc(x, self.width() - 1)
    }

    pub fn exponent(self, t: &mut Terms, x: Term) -> Term {
        t.extract(x, self.0.fraction_bits(), self.0.exponent_bits())
    }

    pub fn fraction(self, t: &mut Terms, x: Term) -> Term {
        t.trunc(x, self.0.fraction_bits())
    }

    pub fn with_sign(self, t: &mut Terms, x: Term, sign: Term) -> Term {
        let magnitude = self.magnitude(t, x);
        t.concat(sign, magnitude)
    }

    /// LangRef "fneg".
    pub fn neg(self, t: &mut Terms, x: Term) -> Term {
        let sign = t.sign(x);
        let flipped = t.not(sign);
        self.with_sign(t, x, flipped)
    }

    /// LangRef "llvm.fabs".
    pub fn abs(self, t: &mut Terms, x: Term) -> Term {
        self.with_sign(t, x, Term::FALSE)
    }

    /// LangRef "llvm.copysign".
    pub fn copy_sign(self, t: &mut Terms, x: Term, from: Term) -> Term {
        let sign = t.sign(from);
        self.with_sign(t, x, sign)
    }

    /// Whether `x` is nearer to zero than the positive float `bound`. A NaN is not.
    pub fn is_below(self, t: &mut Terms, x: Term, bound: &Bits) -> Term {
        let (magnitude, bound) = (self.magnitude(t, x), t.constant(bound.extract(0, self.width() - 1)));
        t.ult(magnitude, bound)
    }

    pub fn is_zero(self, t: &mut Terms, x: Term) -> Term {
        let magnitude = self.magnitude(t, x);
        t.is_zero(magnitude)
    }

    pub fn is_finite(self, t: &mut Terms, x: Term) -> Term {
        self.is_below(t, x, &self.0.infinity())
    }

    pub fn is_infinite(self, t: &mut Terms, x: Term) -> Term {
        let (magnitude, infinity) = (self.magnitude(t, x), self.infinite_magnitude(t));
        t.eq(magnitude, infinity)
    }

    pub fn is_nan(self, t: &mut Terms, x: Term) -> Term {
        let (magnitude, infinity) = (self.magnitude(t, x), self.infinite_magnitude(t));
        t.ult(infinity, magnitude)
    }

    fn infinite_magnitude(self, t: &mut Terms) -> Term {
        t.constant(self.0.infinity().extract(0, self.width() - 1))
    }

    pub fn is_signalling(self, t: &mut Terms, x: Term) -> Term {
        let (nan, quiet) = (self.is_nan(t, x), self.quiet_bit(t, x));
        let loud = t.not(quiet);
        t.and(nan, loud)
    }

    fn is_quiet(self, t: &mut Terms, x: Term) -> Term {
        let (nan, quiet) = (self.is_nan(t, x), self.quiet_bit(t, x));
        t.and(nan, quiet)
    }

    fn quiet_bit(self, t: &mut Terms, x: Term) -> Term {
        t.extract(x, self.0.fraction_bits() - 1, 1)
    }

    pub fn is_subnormal(self, t: &mut Terms, x: Term) -> Term {
        let (tiny, zero) = (self.is_below(t, x, &self.power_of_two(1)), self.is_zero(t, x));
        let nonzero = t.not(zero);
        t.and(tiny, nonzero)
    }

    fn is_normal(self, t: &mut Terms, x: Term) -> Term {
        let (tiny, finite) = (self.is_below(t, x, &self.power_of_two(1)), self.is_finite(t, x));
        let large = t.not(tiny);
        t.and(large, finite)
    }

    /// LangRef "llvm.is.fpclass". Bits 0 and 1 are the signalling and quiet NaNs; bits 2 to 9 run from negative
    /// infinity to positive infinity.
    pub fn in_class(self, t: &mut Terms, x: Term, mask: u32) -> Term {
        let has = |bit: u32| mask >> bit & 1 == 1;
        let number = nan::without_choice(t, self, x);
        let mut found = match (has(0), has(1)) {
            (true, true) => self.is_nan(t, number),
            (true, false) => self.is_signalling(t, x),
            (false, true) => self.is_quiet(t, x),
            (false, false) => Term::FALSE,
        };
        let tests = [Self::is_infinite, Self::is_normal, Self::is_subnormal, Self::is_zero];
        for (step, test) in (0..).zip(tests).filter(|(step, _)| has(2 + step) || has(9 - step)) {
            let (sign, negative, positive) = (t.sign(number), t.bool(has(2 + step)), t.bool(has(9 - step)));
            let (wanted, belongs) = (t.ite(sign, negative, positive), test(self, t, number));
            let here = t.and(wanted, belongs);
            found = t.or(found, here);
        }
        found
    }
}
