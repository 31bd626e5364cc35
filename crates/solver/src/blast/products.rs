//! Truths that tie a product which does not overflow to quotients and to other products. They are what holds of
//! integers, and what circuits are slowest to show.

use llrefine_term::{Arith, Kind, Term, Terms};

/// The most overflow flags and quotients that are looked at.
const MOST: usize = 8;

/// `factor * other`, and the condition for it to be exact.
#[derive(Clone, Copy)]
struct Product {
    factor: Term,
    other: Term,
    signed: bool,
    value: Term,
    fits: Term,
}

/// Conditions that always hold, about the overflow flags and quotients among `opaque`.
pub fn lemmas(t: &mut Terms, opaque: &[Term]) -> Vec<Term> {
    let of_kind = |t: &Terms, wanted: fn(&Kind) -> bool| -> Vec<Term> {
        opaque.iter().rev().copied().filter(|&term| wanted(&t.node(term).kind)).take(MOST).collect()
    };
    let (mut products, mut lemmas) = (Vec::new(), Vec::new());
    for flag in of_kind(t, |kind| matches!(kind, Kind::Overflow { op: Arith::Mul, .. })) {
        let node = t.node(flag).clone();
        let (a, b, signed) = (node.args[0], node.args[1], matches!(node.kind, Kind::Overflow { signed: true, .. }));
        let (value, fits) = (t.mul(a, b), t.not(flag));
        products.extend([(a, b), (b, a)].map(|(factor, other)| Product { factor, other, signed, value, fits }));
    }
    let divisions = of_kind(t, |kind| matches!(kind, Kind::UDiv | Kind::URem | Kind::SDiv | Kind::SRem));
    for (at, &product) in products.iter().enumerate() {
        lemmas.push(size(t, product));
        lemmas.extend(products[..at].iter().filter_map(|&earlier| order(t, product, earlier)));
        lemmas.extend(divisions.iter().filter_map(|&division| divided(t, product, division)));
    }
    lemmas
}

/// When the product is exact and its factor is not zero.
fn regular(t: &mut Terms, product: Product) -> Term {
    let zero = t.is_zero(product.factor);
    let nonzero = t.not(zero);
    t.and(product.fits, nonzero)
}

fn magnitude(t: &mut Terms, x: Term, signed: bool) -> Term {
    if !signed {
        return x;
    }
    let (negative, opposite) = (t.sign(x), t.neg(x));
    t.ite(negative, opposite, x)
}

/// It is no smaller than the other factor, and has the sign that the factors give it.
fn size(t: &mut Terms, product: Product) -> Term {
    let [other, value] = [product.other, product.value].map(|x| magnitude(t, x, product.signed));
    let mut holds = t.ule(other, value);
    if product.signed {
        let [a, b, result] = [product.factor, product.other, product.value].map(|x| t.sign(x));
        let (negative, zero) = (t.xor(a, b), t.is_zero(product.other));
        let agrees = t.eq(negative, result);
        let signed_rightly = t.or(zero, agrees);
        holds = t.and(holds, signed_rightly);
    }
    let premise = regular(t, product);
    t.implies(premise, holds)
}

/// A common factor cancels from a comparison.
fn order(t: &mut Terms, a: Product, b: Product) -> Option<Term> {
    (a.factor == b.factor && a.signed == b.signed).then_some(())?;
    let less = if a.signed { Terms::slt } else { Terms::ult };
    let reverses = if a.signed { t.sign(a.factor) } else { Term::FALSE };
    let ways = [(a, b), (b, a)].map(|(a, b)| {
        let (up, down, products) = (less(t, a.other, b.other), less(t, b.other, a.other), less(t, a.value, b.value));
        let factors = t.ite(reverses, down, up);
        t.eq(factors, products)
    });
    let (premise, holds) = (regular(t, a), t.all(ways));
    let premise = t.and(premise, b.fits);
    Some(t.implies(premise, holds))
}

/// Dividing by a factor gives back the other just when the product is exact. Unsigned, the quotient is also the
/// greatest number whose product with the divisor is within the dividend.
fn divided(t: &mut Terms, product: Product, division: Term) -> Option<Term> {
    let node = t.node(division).clone();
    let (dividend, divisor, signed) = (node.args[0], node.args[1], matches!(node.kind, Kind::SDiv | Kind::SRem));
    (signed == product.signed && node.width == t.width(product.value)).then_some(())?;
    (divisor == product.factor || dividend == product.value).then_some(())?;
    let is_quotient = matches!(node.kind, Kind::UDiv | Kind::SDiv);
    let (whole, by_factor, by_zero) =
        (t.eq(dividend, product.value), t.eq(divisor, product.factor), t.is_zero(divisor));
    let exact = if is_quotient { t.eq(division, product.other) } else { t.is_zero(division) };
    let premise = t.and(whole, product.fits);
    let mut holds = t.implies(premise, exact);
    if is_quotient && !signed {
        let (within, below) = (t.ule(product.value, dividend), t.ule(product.other, division));
        let within = t.and(product.fits, within);
        let greatest = t.eq(within, below);
        holds = t.and(holds, greatest);
    }
    let holds = t.or(by_zero, holds);
    Some(t.implies(by_factor, holds))
}

#[cfg(test)]
mod tests {
    use super::*;
    use llrefine_num::Rng;
    use llrefine_term::Batch;

    #[test]
    fn the_lemmas_hold_for_all_values_of_four_bits() {
        for signed in [false, true] {
            let mut t = Terms::new(false);
            let [a, b, c, n] = ["a", "b", "c", "n"].map(|name| t.var(name, 4));
            let mut opaque = vec![t.overflows(Arith::Mul, signed, a, b), t.overflows(Arith::Mul, signed, c, a)];
            let product = t.mul(a, b);
            for divide in if signed { [Terms::sdiv, Terms::srem] } else { [Terms::udiv, Terms::urem] } {
                opaque.extend([divide(&mut t, n, a), divide(&mut t, product, n)]);
            }
            let lemmas = lemmas(&mut t, &opaque);
            assert!(lemmas.len() > 10);
            let all = t.all(lemmas);
            let broken = t.not(all);
            let mut batch = Batch::new(&t, &[broken]).unwrap();
            assert!(batch.find(&mut Rng::new(0), 1024).is_none() && batch.exhausted());
        }
    }
}
