//! LangRef "Behavior of Floating-Point NaN values": which NaN a math operation gives.

use super::class::Float;
use crate::num::Bits;
use crate::sem::pure::Context;
use crate::term::{Kind, Term, Terms};

/// `value`, where a NaN has either sign and the preferred payload or that of an input NaN, quieted or not.
///
/// The choice is a wish for the result's bits, granted when it is legal, so the bits of a result that is to be matched
/// are themselves the choice that matches it.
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
    let mut wish = cx.choose("nan", float.width(), &[key]);
    if cx.needs_more_than_wish("nan") {
        wish = or_passed_on(cx, float, wish, key, inputs);
    }
    let t = cx.terms();
    let wished = float.fraction(t, wish);
    let quiet_bit = t.constant(Bits::min_signed(float.0.fraction_bits()));
    let mut known_payload = t.eq(wished, quiet_bit);
    for &(from, input) in inputs {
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

/// `wish`, or the first NaN among the inputs, with its sign kept or flipped.
fn or_passed_on(cx: &mut dyn Context, float: Float, wish: Term, key: Term, inputs: &[(Float, Term)]) -> Term {
    let [departs, flips] = ["other nan", "nan sign"].map(|kind| cx.choose(kind, 1, &[key]));
    let t = cx.terms();
    let first = inputs.iter().rev().filter(|(from, _)| from.0 == float.0).fold(wish, |later, &(_, input)| {
        let is_nan = float.is_nan(t, input);
        t.ite(is_nan, input, later)
    });
    let flipped = float.neg(t, first);
    let passed = t.ite(flips, flipped, first);
    t.ite(departs, wish, passed)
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
    let Some((sign, from)) = as_sign_change(t, x) else { return before_choice(t, float, x) };
    let number = before_choice(t, float, from);
    if x == float.neg(t, from) { float.neg(t, number) } else { float.with_sign(t, number, sign) }
}

/// The sign of `x`, and the float that it has its magnitude from.
fn as_sign_change(t: &Terms, x: Term) -> Option<(Term, Term)> {
    let (Kind::Concat, &[sign, magnitude]) = (&t.node(x).kind, &t.node(x).args[..]) else { return None };
    let (Kind::Extract { low: 0 }, &[from]) = (&t.node(magnitude).kind, &t.node(magnitude).args[..]) else {
        return None;
    };
    (t.width(sign) == 1 && t.width(from) == t.width(x)).then_some((sign, from))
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

fn as_ite(t: &Terms, x: Term) -> Option<[Term; 3]> {
    let node = t.node(x);
    (node.kind == Kind::Ite).then(|| [node.args[0], node.args[1], node.args[2]])
}
