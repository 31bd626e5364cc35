//! Proves facts about products and quotients from the laws of the integers, at a cost that hardly grows with the width.
//!
//! Every instance of a law is true, so a query has the same models with the instances as without them. All but
//! `trigger` is trusted. Z3 checks each law in the tests, and those of the table have their lemmas in `smt/laws`.

mod float;
mod pattern;
mod table;
#[cfg(test)]
mod tests;
mod trigger;

use llrefine_term::{Arith, FloatOp, Kind, Term, Terms};
use pattern::{Instance, parse};
use std::collections::BTreeMap;
use table::{LAWS, Law, Signs};
use trigger::Matcher;

/// A query with more products and quotients than this is about something else.
const MOST_OPERATIONS: usize = 32;
const MOST_INSTANCES: usize = 48;
const MOST_FLOAT_INSTANCES: usize = 4;

impl Law {
    /// Whether it is signed, in each way that it holds.
    fn signs(&self) -> &'static [bool] {
        match self.signs {
            Signs::Unsigned => &[false],
            Signs::Signed => &[true],
            Signs::Both => &[false, true],
        }
    }
}

fn is_product(kind: &Kind) -> bool {
    matches!(kind, Kind::Mul | Kind::Overflow { op: Arith::Mul, .. })
}

fn is_division(kind: &Kind) -> bool {
    matches!(kind, Kind::UDiv | Kind::URem | Kind::SDiv | Kind::SRem)
}

/// Conditions that always hold, about the products and quotients in `facts`.
pub fn instances(t: &mut Terms, facts: &[Term]) -> Vec<Term> {
    let (mut by_width, mut instances) = (BTreeMap::<u32, Vec<Term>>::new(), Vec::new());
    for term in t.reachable(facts) {
        let node = t.node(term);
        if is_product(&node.kind) || is_division(&node.kind) {
            by_width.entry(t.width(node.args[0])).or_default().push(term);
        } else if let (Kind::Float(FloatOp::Div, format), &[dividend, divisor]) = (&node.kind, &node.args[..])
            && t.as_const(divisor).is_none()
            && instances.len() < MOST_FLOAT_INSTANCES
        {
            instances.push(float::reciprocal(t, *format, dividend, divisor));
        }
    }
    if by_width.values().map(Vec::len).sum::<usize>() > MOST_OPERATIONS {
        return instances;
    }
    for (&width, terms) in by_width.iter().filter(|(width, _)| **width > 1) {
        // Linear arithmetic knows all about constant factors and divisors, but for their inverses.
        let is_linear = terms.iter().all(|&term| t.as_const(t.node(term).args[1]).is_some());
        let has_product = terms.iter().any(|&term| is_product(&t.node(term).kind));
        for law in LAWS.iter().filter(|law| !is_linear || has_product && law.name == "exact_by_inverse") {
            let statement = &parse(law.statement)[0];
            for (&signed, trigger) in law.signs().iter().flat_map(|sign| law.triggers.iter().map(move |it| (sign, it)))
            {
                for bindings in (Matcher { t, terms, width, signed }).find(&parse(trigger)) {
                    let instance = statement.build(t, &Instance { signed, width, bindings });
                    if instance != Term::TRUE && !instances.contains(&instance) && instances.len() < MOST_INSTANCES {
                        instances.push(instance);
                    }
                }
            }
        }
    }
    instances
}
