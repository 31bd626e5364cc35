//! The expressions that laws are written in, and the terms that they stand for.

use llrefine_num::Bits;
use llrefine_term::{Arith, Term, Terms};
use std::collections::BTreeMap;

/// A variable or a number if it has no arguments, and else an operation.
pub struct Pattern {
    pub head: &'static str,
    pub args: Vec<Pattern>,
}

/// The term of each variable.
pub type Bindings = BTreeMap<&'static str, Term>;

/// One use of a law.
pub struct Instance {
    pub signed: bool,
    pub width: u32,
    pub bindings: Bindings,
}

/// The expressions of a text such as `(mul x c) (mul y c)`.
pub fn parse(text: &'static str) -> Vec<Pattern> {
    fn list(tokens: &mut dyn Iterator<Item = &'static str>) -> Vec<Pattern> {
        let mut patterns = Vec::new();
        while let Some(token) = tokens.next().filter(|token| *token != ")") {
            patterns.push(match token.strip_prefix('(') {
                Some(head) => Pattern { head, args: list(tokens) },
                None => Pattern { head: token, args: vec![] },
            });
        }
        patterns
    }
    let words = text.split_whitespace().flat_map(|word| {
        let name = word.trim_end_matches(')');
        std::iter::once(name).chain(std::iter::repeat_n(")", word.len() - name.len()))
    });
    list(&mut words.into_iter())
}

impl Pattern {
    pub fn build(&self, t: &mut Terms, instance: &Instance) -> Term {
        let (signed, width) = (instance.signed, instance.width);
        let args: Vec<Term> = self.args.iter().map(|arg| arg.build(t, instance)).collect();
        let Some((&last, others)) = args.split_last() else {
            return self.head.parse().map_or_else(|_| instance.bindings[self.head], |number| t.int(width, number));
        };
        let (a, b) = (args[0], last);
        let less = if signed { Terms::slt } else { Terms::ult };
        match (self.head, signed) {
            ("if", _) => {
                let premise = t.all(others.iter().copied());
                t.implies(premise, last)
            }
            ("and", _) => t.all(args),
            ("or", _) => t.any(args),
            ("not", _) => t.not(a),
            ("ite", _) => t.ite(a, args[1], b),
            ("eq", _) => t.eq(a, b),
            ("ne", _) => t.ne(a, b),
            ("less", _) => less(t, a, b),
            ("below", _) => t.ult(a, b),
            ("neg", _) => t.neg(a),
            ("add", _) => t.add(a, b),
            ("sub", _) => t.sub(a, b),
            ("mul", _) => t.mul(a, b),
            ("bit-and", _) => t.and(a, b),
            ("shl", _) => t.shl(a, b),
            ("shr", true) => t.ashr(a, b),
            ("shr", false) => t.lshr(a, b),
            ("div", true) => t.sdiv(a, b),
            ("rem", true) => t.srem(a, b),
            ("div" | "udiv", _) => t.udiv(a, b),
            ("rem" | "urem", _) => t.urem(a, b),
            ("fits", _) => fits(t, Arith::Mul, signed, a, b),
            ("sum-fits", _) => fits(t, Arith::Add, signed, a, b),
            ("difference-fits", _) => fits(t, Arith::Sub, signed, a, b),
            ("distance", _) => {
                let (is_less, up, down) = (less(t, a, b), t.sub(b, a), t.sub(a, b));
                t.ite(is_less, up, down)
            }
            ("defined", _) => {
                let (least, minus_one) = (t.constant(Bits::min_signed(width)), t.ones(width));
                let overflows = [t.bool(signed), t.eq(a, least), t.eq(b, minus_one)];
                let (overflows, by_zero) = (t.all(overflows), t.is_zero(b));
                let undefined = t.or(overflows, by_zero);
                t.not(undefined)
            }
            (head, _) => unreachable!("laws have no operation `{head}`"),
        }
    }
}

fn fits(t: &mut Terms, op: Arith, signed: bool, a: Term, b: Term) -> Term {
    let overflows = t.overflows(op, signed, a, b);
    t.not(overflows)
}
