//! Finds where a law may help. It only proposes: a law holds whatever its variables stand for.

use super::pattern::{Bindings, Pattern};
use llrefine_term::{Arith, Kind, Term, Terms};

/// The ways to match one trigger that are followed up.
const MOST_MATCHES: usize = 24;
/// A term also matches as each arm of its choices, so many levels down.
const CHOICE_DEPTH: u32 = 2;

pub struct Matcher<'a> {
    pub t: &'a mut Terms,
    /// The products and quotients of the query whose operands have this width.
    pub terms: &'a [Term],
    pub width: u32,
    pub signed: bool,
}

impl Matcher<'_> {
    /// The bindings with which each of `patterns` is a term of the query.
    pub fn find(&mut self, patterns: &[Pattern]) -> Vec<Bindings> {
        patterns.iter().fold(vec![Bindings::new()], |found, pattern| {
            let extended = found.into_iter().flat_map(|bindings| self.anywhere(pattern, bindings));
            let mut extended: Vec<_> = extended.collect();
            extended.sort_unstable();
            extended.dedup();
            extended.truncate(MOST_MATCHES);
            extended
        })
    }

    fn anywhere(&mut self, pattern: &Pattern, mut bindings: Bindings) -> Vec<Bindings> {
        let variable = |index: usize| pattern.args[index].head;
        match pattern.head {
            "zero" => _ = bindings.insert(variable(0), self.t.zero(self.width)),
            "one" => _ = bindings.insert(variable(0), self.t.int(self.width, 1)),
            // For a constant that is an odd number shifted left: the amount, and the odd number's inverse.
            "odd-part" => {
                let Some(constant) = self.t.as_const(bindings[variable(0)]).cloned() else { return vec![] };
                let amount = self.t.int(constant.width(), constant.trailing_zeros().into());
                let shift = if self.signed { Terms::ashr } else { Terms::lshr };
                let odd = shift(self.t, bindings[variable(0)], amount);
                let Some(inverse) = self.t.as_const(odd).and_then(|odd| odd.inverse()) else { return vec![] };
                bindings.extend([(variable(1), amount), (variable(2), self.t.constant(inverse))]);
            }
            _ => return self.terms.iter().flat_map(|&term| self.exactly(pattern, term, &bindings)).collect(),
        }
        vec![bindings]
    }

    /// The term, and the arms of its choices.
    fn views(&self, term: Term, depth: u32) -> Vec<Term> {
        let node = self.t.node(term);
        let arms = if node.kind == Kind::Ite && depth > 0 { &node.args[1..] } else { &[] };
        let arms = arms.iter().filter(|arm| self.t.as_const(**arm).is_none());
        std::iter::once(term).chain(arms.flat_map(|&arm| self.views(arm, depth - 1))).collect()
    }

    fn operand(&mut self, pattern: &Pattern, term: Term, bindings: &Bindings) -> Vec<Bindings> {
        let views = self.views(term, CHOICE_DEPTH);
        if !pattern.args.is_empty() {
            return views.into_iter().flat_map(|view| self.exactly(pattern, view, bindings)).collect();
        }
        let mut bindings = bindings.clone();
        let bound = *bindings.entry(pattern.head).or_insert(term);
        let is_alike = self.views(bound, CHOICE_DEPTH).iter().any(|view| views.contains(view));
        Vec::from_iter(is_alike.then_some(bindings))
    }

    fn exactly(&mut self, pattern: &Pattern, term: Term, bindings: &Bindings) -> Vec<Bindings> {
        let Some(operands) = self.operands(pattern.head, term) else { return vec![] };
        let swapped = matches!(pattern.head, "add" | "mul").then(|| [operands[1], operands[0]]);
        let mut found = Vec::new();
        for operands in std::iter::once(operands).chain(swapped) {
            let mut partial = vec![bindings.clone()];
            for (pattern, operand) in pattern.args.iter().zip(operands) {
                partial = partial.iter().flat_map(|bindings| self.operand(pattern, operand, bindings)).collect();
            }
            found.extend(partial);
        }
        found
    }

    /// The operands of `term`, if it can be seen as the operation `head`.
    fn operands(&mut self, head: &str, term: Term) -> Option<[Term; 2]> {
        let node = self.t.node(term).clone();
        let (a, b) = (*node.args.first()?, *node.args.last()?);
        match (head, node.kind, self.signed) {
            ("division" | "div", Kind::SDiv, true) | ("division" | "div", Kind::UDiv, false) => Some([a, b]),
            ("division" | "rem", Kind::SRem, true) | ("division" | "rem", Kind::URem, false) => Some([a, b]),
            ("unsigned-division", Kind::UDiv | Kind::URem, _) => Some([a, b]),
            ("mul", Kind::Mul | Kind::Overflow { op: Arith::Mul, .. }, _) => Some([a, b]),
            ("add", Kind::Add | Kind::Overflow { op: Arith::Add, .. }, _) | ("neg", Kind::Neg, _) => Some([a, b]),
            ("shl", Kind::Shl, _) | ("shr", Kind::AShr, true) | ("shr", Kind::LShr, false) => Some([a, b]),
            ("mul", Kind::Shl, _) | ("div", Kind::LShr, false) => {
                let one = self.t.int(node.width, 1);
                Some([a, self.t.shl(one, b)])
            }
            _ => None,
        }
    }
}
