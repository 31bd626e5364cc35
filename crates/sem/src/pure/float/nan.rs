//! LangRef "Behavior of Floating-Point NaN values": which NaN a math operation gives.

use super::class::Float;
use crate::Unknown;
use crate::pure::Context;
use llrefine_num::{Bits, FloatFormat};
use llrefine_term::{Kind, Term, Terms};

/// `value`, where a NaN has either sign and the preferred payload or that of an input NaN, quieted or not.
///
/// The choice is a wish for the result's bits, granted when it is legal, so the bits of a result that is to be matched
/// are themselves the choice that matches it. Zero wishes for the first input payload, which leaves later operations the
/// most to choose from.
pub fn with_choice(
    cx: &mut dyn Context,
    float: Float,
    value: Term,
    key: Term,
    inputs: &[(Float, Term)],
    always_quiet: bool,
) -> Term {
    let is_nan = float.is_nan(cx.terms(), value);
    if is_nan == Term::FALSE {
        return value;
    }
    let t = cx.terms();
    // Only their payloads matter, so operations that differ in the order or the signs of operands get one term.
    let unsigned = |&(from, input): &(Float, Term)| (from, t.as_sign_change(input).map_or(input, |(_, source)| source));
    let mut inputs: Vec<(Float, Term)> = inputs.iter().map(unsigned).collect();
    inputs.sort_by_key(|input| input.1);
    inputs.dedup();
    let key: Vec<Term> = inputs.iter().map(|input| input.1).chain([key]).collect();
    let wish = cx.choose(Unknown::Nan, float.width(), &key);
    let t = cx.terms();
    let (no_wish, first) = (t.is_zero(wish), first_nan(t, float, &inputs));
    let wish = t.ite(no_wish, first, wish);
    let wished = float.fraction(t, wish);
    let quiet_bit = t.constant(Bits::min_signed(float.0.fraction_bits()));
    let mut known_payload = t.eq(wished, quiet_bit);
    for (from, input) in inputs {
        let unchanged = payload(t, from, input, float);
        let quieted = t.or(unchanged, quiet_bit);
        let is_quieted = t.eq(wished, quieted);
        let is_unchanged = if always_quiet { Term::FALSE } else { t.eq(wished, unchanged) };
        let number = without_choice(t, from, input);
        let (input_is_nan, copied) = (from.is_nan(t, number), t.or(is_quieted, is_unchanged));
        let propagated = t.and(input_is_nan, copied);
        known_payload = t.or(known_payload, propagated);
    }
    let (wish_is_nan, preferred) = (float.is_nan(t, wish), float.nan(t));
    let legal = t.and(wish_is_nan, known_payload);
    let nan = t.ite(legal, wish, preferred);
    t.ite(is_nan, nan, value)
}

/// A positive NaN with the payload of the first input that is a NaN, if one is.
fn first_nan(t: &mut Terms, to: Float, inputs: &[(Float, Term)]) -> Term {
    let mut first = None;
    for &(from, input) in inputs.iter().rev() {
        let own = payload(t, from, input, to);
        let number = without_choice(t, from, input);
        let is_nan = from.is_nan(t, number);
        first = Some(first.map_or(own, |later| t.ite(is_nan, own, later)));
    }
    let top = t.constant(Bits::max_signed(1 + to.0.exponent_bits()));
    match first {
        Some(fraction) => t.concat(top, fraction),
        None => to.nan(t),
    }
}

/// A float of `width` bits with the sign and payload of `x` if that is a NaN, and its sign if it is a zero.
pub fn resized_wish(t: &mut Terms, x: Term, width: u32) -> Option<Term> {
    use FloatFormat::{Double, Half, Quad, Single};
    let of_width = |width| [Half, Single, Double, Quad].map(Float).into_iter().find(|float| float.width() == width);
    let (from, to) = (of_width(t.width(x))?, of_width(width)?);
    let (sign, nan, fraction) = (t.sign(x), from.is_nan(t, x), payload(t, from, x, to));
    let exponent = t.sext(nan, to.0.exponent_bits());
    let magnitude = t.concat(exponent, fraction);
    Some(t.concat(sign, magnitude))
}

/// LangRef "fptrunc .. to", "fpext .. to": a payload keeps its high bits.
fn payload(t: &mut Terms, from: Float, x: Term, to: Float) -> Term {
    let (has, needs) = (from.0.fraction_bits(), to.0.fraction_bits());
    if needs <= has {
        return t.extract(x, has - needs, needs);
    }
    let (fraction, zeros) = (from.fraction(t, x), t.zero(needs - has));
    t.concat(fraction, zeros)
}

/// A term that is `x`, except that where `x` is a NaN it may be another NaN. It undoes [`with_choice`], so that the
/// arithmetic of two functions is the same term whatever NaNs each chooses on the way.
pub fn without_choice(t: &mut Terms, float: Float, x: Term) -> Term {
    let Some((sign, from)) = t.as_sign_change(x) else { return before_choice(t, float, x) };
    let number = before_choice(t, float, from);
    if x == float.neg(t, from) { float.neg(t, number) } else { float.with_sign(t, number, sign) }
}

fn before_choice(t: &mut Terms, float: Float, x: Term) -> Term {
    let Some([is_nan, nan, value]) = as_ite(t, x) else { return x };
    let Some([legal, wish, preferred]) = as_ite(t, nan) else { return x };
    if preferred != float.nan(t) || is_nan != float.is_nan(t, value) {
        return x;
    }
    let wish_is_nan = float.is_nan(t, wish);
    let legal = t.node(legal);
    if legal.kind == Kind::And && legal.args.contains(&wish_is_nan) { value } else { x }
}

/// If `x` looks like a result of [`with_choice`]: the NaN that it gives, and the wish. Only a guess may rest on this.
pub fn nan_choice(t: &Terms, x: Term) -> Option<[Term; 2]> {
    let [_, nan, _] = as_ite(t, x)?;
    let [_, wish, preferred] = as_ite(t, nan)?;
    t.as_const(preferred).map(|_| [nan, wish])
}

fn as_ite(t: &Terms, x: Term) -> Option<[Term; 3]> {
    let node = t.node(x);
    (node.kind == Kind::Ite).then(|| [node.args[0], node.args[1], node.args[2]])
}
