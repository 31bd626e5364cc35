//! Takes a query apart by the values of an operand that has few: a shift amount, or a factor or divisor that is
//! narrow, a power of two or a choice. With a constant in its place, the rewriter and linear arithmetic do the rest.

use llrefine_num::Bits;
use llrefine_term::{Arith, Kind, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

/// A factor or a divisor of at most this many bits is tried at every value.
const NARROW: u32 = 8;
/// The widest operand that is split on.
const WIDEST: u32 = 128;

/// In every model the pivot has one of the values, or else `otherwise` holds.
pub struct Split {
    pivot: Term,
    pub values: Vec<Bits>,
    pub otherwise: Term,
}

/// The ways to split, the most promising first.
pub fn splits(t: &mut Terms, facts: &[Term]) -> Vec<Split> {
    let mut found = Vec::new();
    for term in t.reachable(facts) {
        let node = t.node(term).clone();
        let (Some(&first), Some(&last)) = (node.args.first(), node.args.last()) else { continue };
        let width = t.width(last);
        if t.as_const(last).is_some() || width > WIDEST {
            continue;
        }
        let operands = match node.kind {
            Kind::Shl | Kind::LShr | Kind::AShr => {
                found.push(small_numbers(t, core(t, last), width));
                continue;
            }
            Kind::UDiv | Kind::URem | Kind::SDiv | Kind::SRem => vec![last],
            Kind::Mul | Kind::Overflow { op: Arith::Mul, .. } => vec![last, first],
            _ => continue,
        };
        for operand in operands {
            let pivot = core(t, operand);
            if t.node(pivot).kind == Kind::Ite {
                found.push(small_numbers(t, t.node(pivot).args[0], 2));
            }
            let is_narrow = t.width(pivot) <= NARROW;
            found.push(if is_narrow { small_numbers(t, pivot, 1 << NARROW) } else { powers_of_two(t, pivot) });
        }
    }
    found.sort_by_key(|split| split.values.len());
    let mut seen = FxHashSet::default();
    found.retain(|split| seen.insert((split.pivot, split.otherwise)));
    found
}

impl Split {
    /// Facts whose models are those of `facts` in which the pivot has this value.
    pub fn case(&self, t: &mut Terms, facts: &[Term], value: &Bits) -> Vec<Term> {
        let value = t.constant(value.clone());
        let (is_value, mut map) = (t.eq(self.pivot, value), FxHashMap::from_iter([(self.pivot, value)]));
        facts.iter().map(|&fact| t.substitute(fact, &mut map)).chain([is_value]).collect()
    }
}

/// The one operand that a term is computed from, as `x` is for `64 - zext(x)`.
fn core(t: &Terms, mut term: Term) -> Term {
    loop {
        let node = t.node(term);
        let mut unknowns = node.args.iter().filter(|arg| t.as_const(**arg).is_none());
        match (&node.kind, unknowns.next(), unknowns.next()) {
            (Kind::Add | Kind::Neg | Kind::Not | Kind::Concat | Kind::SExt, Some(&only), None) => term = only,
            _ => return term,
        }
    }
}

/// The numbers below `count` that the pivot can hold.
fn small_numbers(t: &mut Terms, pivot: Term, count: u32) -> Split {
    let width = t.width(pivot);
    let count = u64::from(count).min(1 << width.min(32));
    let greatest = t.int(width, count - 1);
    let otherwise = t.ult(greatest, pivot);
    Split { pivot, values: (0..count).map(|value| Bits::new(width, value)).collect(), otherwise }
}

/// Zero, and the numbers with one bit set.
fn powers_of_two(t: &mut Terms, pivot: Term) -> Split {
    let width = t.width(pivot);
    let below = t.add_const(pivot, Bits::ones(width));
    let without_lowest = t.and(pivot, below);
    let is_power = t.is_zero(without_lowest);
    Split { pivot, values: (0..=width).map(|bit| Bits::power_of_two(width, bit)).collect(), otherwise: t.not(is_power) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use llrefine_num::Rng;
    use llrefine_term::Batch;

    #[test]
    fn the_cases_of_a_split_leave_out_no_value() {
        for width in [1, 3, 6] {
            let mut t = Terms::new(false);
            let pivot = t.var("pivot", width);
            let mut splits = vec![powers_of_two(&mut t, pivot)];
            splits.extend([1, 5, 8, 64, 256].map(|count| small_numbers(&mut t, pivot, count)));
            for split in splits {
                let cases: Vec<_> = split.values.iter().flat_map(|value| split.case(&mut t, &[], value)).collect();
                let covered = t.any(cases.into_iter().chain([split.otherwise]));
                let left_out = t.not(covered);
                let mut batch = Batch::new(&t, &[left_out]).unwrap();
                assert!(batch.find(&mut Rng::new(0), 4).is_none() && batch.exhausted());
            }
        }
    }
}
