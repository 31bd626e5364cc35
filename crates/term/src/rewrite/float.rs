//! Rules for floating point. Each is exact on every bit pattern, signed zeros and the one NaN result included.

use super::{Bits, FloatOp, Kind, Op, Term, Terms};
use llrefine_num::FloatFormat;

fn parts(kind: &Kind) -> Option<(FloatOp, FloatFormat)> {
    if let Kind::Float(op, format) = *kind { Some((op, format)) } else { None }
}

/// The operation and its format, if its operands are floating-point values.
fn on_floats(op: &Op) -> Option<(FloatOp, FloatFormat)> {
    parts(&op.kind).filter(|(op, _)| !matches!(op, FloatOp::FromInt { .. }))
}

impl Terms {
    /// Whether the bits of `x` are a NaN.
    pub fn is_nan(&mut self, format: FloatFormat, x: Term) -> Term {
        let width = format.width() - 1;
        let (infinity, magnitude) = (self.constant(format.infinity().extract(0, width)), self.trunc(x, width));
        self.ult(infinity, magnitude)
    }

    /// The sign of `x`, and the term of the same width that it has its magnitude from.
    pub fn as_sign_change(&mut self, x: Term) -> Option<(Term, Term)> {
        let width = self.width(x);
        if let (Some(from), offset) = self.split_offset(x)
            && offset == Bits::min_signed(width)
        {
            return Some((self.sign(x), from));
        }
        let (sign, magnitude) = self.binary(x, &Kind::Concat).filter(|&(sign, _)| self.width(sign) == 1)?;
        let (from, _) = self.as_extract(magnitude).filter(|&(from, low)| low == 0 && self.width(from) == width)?;
        Some((sign, from))
    }

    /// The same values, up to which NaN each is, in a narrower format that they have been widened from.
    pub fn narrowed(&mut self, wide: FloatFormat, values: &[Term]) -> Option<(FloatFormat, Vec<Term>)> {
        let (_, narrow) = values.iter().find_map(|&value| as_widened(self, value, wide))?;
        let narrowed = |&value: &Term| match self.as_const(value) {
            Some(value) => {
                let short = Some(wide.convert(value, narrow)).filter(|short| narrow.convert(short, wide) == *value)?;
                Some(self.constant(short))
            }
            None => as_widened(self, value, wide).filter(|&(_, from)| from == narrow).map(|(x, _)| x),
        };
        Some((narrow, values.iter().map(narrowed).collect::<Option<_>>()?))
    }
}

/// `x`, with any NaN replaced by the one that operations give.
fn quieted(t: &mut Terms, format: FloatFormat, x: Term) -> Term {
    let (is_nan, nan) = (t.is_nan(format, x), t.constant(format.quiet_nan()));
    t.ite(is_nan, nan, x)
}

/// The sign that `x` inverts and its magnitude, if it is a concatenation of the two.
fn with_inverted_sign(t: &Terms, x: Term) -> Option<(Term, Term)> {
    let (sign, magnitude) = t.binary(x, &Kind::Concat).filter(|&(sign, _)| t.width(sign) == 1)?;
    Some((t.unary(sign, &Kind::Not)?, magnitude))
}

fn negate(t: &mut Terms, x: Term) -> Term {
    if let Some((sign, magnitude)) = with_inverted_sign(t, x) {
        return t.concat(sign, magnitude);
    }
    t.add_const(x, Bits::min_signed(t.width(x)))
}

/// Operations treat all NaNs alike, so an operand need not be quieted.
pub fn any_nan(t: &mut Terms, op: &Op) -> Option<Term> {
    let (_, format) = on_floats(op)?;
    let mut args = op.args();
    for arg in &mut args {
        let Some((condition, nan, x)) = t.as_ite(*arg) else { continue };
        let quiets = [(nan, x, false), (x, nan, true)].into_iter().find(|&(nan, x, negated)| {
            t.as_const(nan).is_some_and(|nan| format.is_nan(nan)) && t.is_nan(format, x) == t.not_if(negated, condition)
        });
        *arg = quiets.map_or(*arg, |(_, x, _)| x);
    }
    (args != op.args()).then(|| op.on(t, &args))
}

/// A NaN operand gives a NaN.
pub fn nan_operand(t: &mut Terms, op: &Op) -> Option<Term> {
    let (_, format) = on_floats(op)?;
    let is_nan = |&arg: &Term| t.as_const(arg).is_some_and(|value| format.is_nan(value));
    op.args().iter().any(is_nan).then(|| t.constant(format.quiet_nan()))
}

/// A conversion or a rounding gives a NaN just when it is given one.
pub fn nan_result(t: &mut Terms, op: &Op) -> Option<Term> {
    let (result, _) = t.as_extract(op.b).filter(|&(result, low)| low == 0 && t.width(result) == t.width(op.b) + 1)?;
    let (inner, format) = parts(&t.node(result).kind).filter(|_| op.kind == Kind::Ult)?;
    let to = if let FloatOp::Convert(to) = inner { to } else { format };
    t.as_const(op.a).filter(|bound| bound.zext(bound.width() + 1) == to.infinity())?;
    match inner {
        FloatOp::Convert(_) | FloatOp::Round(_) => Some(t.is_nan(format, t.node(result).args[0])),
        FloatOp::FromInt { .. } => Some(Term::FALSE),
        _ => None,
    }
}

/// `x * 1 = x / 1 = x + -0 = x`; `fma(x, 1, z) = x + z`, and `fma(x, y, -0) = x * y`.
pub fn identity(t: &mut Terms, op: &Op) -> Option<Term> {
    let (float_op, format) = on_floats(op)?;
    let is = |term: Term, value: f64| t.as_const(term).is_some_and(|bits| *bits == format.from_f64(value));
    Some(match float_op {
        FloatOp::Mul | FloatOp::Div if is(op.b, 1.0) => quieted(t, format, op.a),
        FloatOp::Add if is(op.b, -0.0) => quieted(t, format, op.a),
        FloatOp::Fma if is(op.b, 1.0) => t.float(FloatOp::Add, format, &[op.a, op.c], op.width),
        FloatOp::Fma if is(op.c, -0.0) => t.float(FloatOp::Mul, format, &[op.a, op.b], op.width),
        _ => return None,
    })
}

/// A negation moves out of a product, a quotient or a conversion; two in the factors of an fma cancel.
pub fn sign(t: &mut Terms, op: &Op) -> Option<Term> {
    let (float_op, format) = on_floats(op)?;
    let (count, result_format) = match float_op {
        FloatOp::Mul | FloatOp::Div | FloatOp::Fma => (2, format),
        FloatOp::Convert(to) => (1, to),
        _ => return None,
    };
    let mut args = op.args();
    let negated = |arg: Term| t.split_offset(arg).1.is_negative() || with_inverted_sign(t, arg).is_some();
    let flips: Vec<usize> = (0..count).filter(|&index| negated(args[index])).collect();
    if flips.is_empty() || (float_op == FloatOp::Fma && flips.len() == 1) || !t.may_descend() {
        return None;
    }
    for &index in &flips {
        args[index] = negate(t, args[index]);
    }
    let result = op.on(t, &args);
    if flips.len() == 2 {
        return Some(result);
    }
    let opposite = negate(t, result);
    Some(quieted(t, result_format, opposite))
}

/// `x / 2^n = x * 2^-n`, if the format holds both powers: the two then round the same real number.
pub fn reciprocal(t: &mut Terms, op: &Op) -> Option<Term> {
    let (_, format) = parts(&op.kind).filter(|(op, _)| *op == FloatOp::Div)?;
    let is_power = |value: &Bits| {
        let (fraction, exponent) =
            (value.zext(format.fraction_bits()), value.extract(format.fraction_bits(), format.exponent_bits()));
        !exponent.is_ones() && fraction.count_ones() == u32::from(exponent.is_zero())
    };
    let divisor = t.as_const(op.b).filter(|divisor| is_power(divisor))?;
    let inverse = Some(format.div(&format.from_f64(1.0), divisor)).filter(is_power)?;
    let inverse = t.constant(inverse);
    Some(t.float(FloatOp::Mul, format, &[op.a, inverse], op.width))
}

/// `x + x = x * 2`
pub fn double(t: &mut Terms, op: &Op) -> Option<Term> {
    let (_, format) = parts(&op.kind).filter(|&(float_op, _)| float_op == FloatOp::Add && op.a == op.b)?;
    let two = t.constant(format.from_f64(2.0));
    Some(t.float(FloatOp::Mul, format, &[op.a, two], op.width))
}

fn with_sign(t: &mut Terms, x: Term, sign: Term) -> Term {
    let magnitude = t.trunc(x, t.width(x) - 1);
    t.concat(sign, magnitude)
}

/// A conversion keeps the sign, so it can be done before a change of sign.
pub fn sign_of_conversion(t: &mut Terms, op: &Op) -> Option<Term> {
    let (FloatOp::Convert(to), _) = parts(&op.kind)? else { return None };
    let (sign, from) = t.as_sign_change(op.a)?;
    let converted = op.on(t, &[from]);
    let signed = with_sign(t, converted, sign);
    Some(quieted(t, to, signed))
}

/// The value that `x` is widened from, up to which NaN it is, and its format.
fn as_widened(t: &mut Terms, x: Term, format: FloatFormat) -> Option<(Term, FloatFormat)> {
    let (sign, whole) = t.as_sign_change(x).map_or((None, x), |(sign, whole)| (Some(sign), whole));
    let (FloatOp::Convert(wide), from) = parts(&t.node(whole).kind)? else { return None };
    let narrow = (wide == format && wide.contains(from)).then(|| t.node(whole).args[0])?;
    Some((sign.map_or(narrow, |sign| with_sign(t, narrow, sign)), from))
}

/// A widened value is converted or rounded as the value is.
pub fn round_trip(t: &mut Terms, op: &Op) -> Option<Term> {
    let (outer, format) = parts(&op.kind)
        .filter(|(op, _)| matches!(op, FloatOp::Convert(_) | FloatOp::ToInt { .. } | FloatOp::Round(_)))?;
    let (x, from) = as_widened(t, op.a, format)?;
    Some(match outer {
        FloatOp::Round(_) => {
            let rounded = t.float(outer, from, &[x], from.width());
            t.float(FloatOp::Convert(format), from, &[rounded], op.width)
        }
        _ if outer == FloatOp::Convert(from) => quieted(t, from, x),
        _ => t.float(outer, from, &[x], op.width),
    })
}

/// Rounding twice does no harm to one basic operation on widened values, if the wide format has twice the precision
/// and two bits more (Figueroa, 1995), and the range to keep them.
pub fn narrow_operation(t: &mut Terms, op: &Op) -> Option<Term> {
    use FloatOp::{Add, Div, Mul, Rem, Sqrt};
    let (FloatOp::Convert(narrow), wide) = parts(&op.kind)? else { return None };
    let (inner, _) =
        parts(&t.node(op.a).kind).filter(|&(op, at)| at == wide && matches!(op, Add | Mul | Div | Rem | Sqrt))?;
    if wide.fraction_bits() < 2 * narrow.fraction_bits() + 3 || wide.exponent_bits() < narrow.exponent_bits() + 3 {
        return None;
    }
    let operands = t.node(op.a).args.clone();
    let (_, args) = t.narrowed(wide, &operands).filter(|(from, _)| *from == narrow)?;
    Some(t.float(inner, narrow, &args, op.width))
}

/// An integer is converted from the fewest bits that hold it, and as unsigned if it can be.
pub fn narrow_int(t: &mut Terms, op: &Op) -> Option<Term> {
    let (FloatOp::FromInt { signed }, format) = parts(&op.kind)? else { return None };
    let facts = t.facts(op.a)?;
    let still_signed = signed && !facts.is_non_negative();
    let (min, max) = facts.range.signed();
    let magnitude = if still_signed { (!min).max(max).max(0) as u128 } else { facts.max() };
    let needed = (128 - magnitude.leading_zeros() + u32::from(still_signed)).max(1);
    let x = (needed < t.width(op.a) || still_signed != signed).then(|| t.trunc(op.a, needed))?;
    Some(t.float(FloatOp::FromInt { signed: still_signed }, format, &[x], op.width))
}

/// The integer, signed and with a bit to spare, that `term` holds without rounding. Its zero is positive.
fn exact_int(t: &mut Terms, format: FloatFormat, term: Term) -> Option<Term> {
    let precision = format.fraction_bits() + 1;
    if let Some(value) = t.as_const(term) {
        let int = format.to_int(value, precision + 1, true).filter(|int| format.from_int(int, true) == *value)?;
        return Some(t.constant(int.sext(precision + 2)));
    }
    let (FloatOp::FromInt { signed }, from) = parts(&t.node(term).kind)? else { return None };
    let x = t.node(term).args[0];
    (from == format && t.width(x) <= precision + u32::from(signed)).then(|| t.resize(x, precision + 2, signed))
}

/// Arithmetic on exactly converted integers, and conversions of them, are done on the integers and rounded once.
pub fn exact_ints(t: &mut Terms, op: &Op) -> Option<Term> {
    let (float_op, format) = on_floats(op)?;
    let x = exact_int(t, format, op.a)?;
    let (int, to) = match float_op {
        FloatOp::Convert(to) => (x, to),
        FloatOp::Add => {
            let y = exact_int(t, format, op.b)?;
            let [x, y] = [x, y].map(|int| t.sext(int, t.width(int) + 1));
            (t.add(x, y), format)
        }
        FloatOp::Mul => {
            // Zero times a negative number is a negative zero.
            let y = exact_int(t, format, op.b)?;
            let (a, b) = (t.facts(x)?.range.signed().0, t.facts(y)?.range.signed().0);
            let [x, y] = (a.min(b) >= 0 || a.max(b) > 0).then(|| [x, y].map(|int| t.sext(int, 2 * t.width(int))))?;
            (t.mul(x, y), format)
        }
        FloatOp::ToInt { signed } => {
            let result = t.resize(x, op.width, true);
            let wide = op.width.max(t.width(x)) + 1;
            let (exact, kept, zero) = (t.sext(x, wide), t.resize(result, wide, signed), t.zero(op.width));
            let fits = t.eq(exact, kept);
            return Some(t.ite(fits, result, zero));
        }
        _ => return None,
    };
    Some(t.float(FloatOp::FromInt { signed: true }, to, &[int], op.width))
}

/// Rounding a whole number changes nothing.
pub fn already_whole(t: &mut Terms, op: &Op) -> Option<Term> {
    let (FloatOp::Round(_), format) = parts(&op.kind)? else { return None };
    let (inner, inner_format) = parts(&t.node(op.a).kind)?;
    (inner_format == format && matches!(inner, FloatOp::Round(_) | FloatOp::FromInt { .. })).then_some(op.a)
}
