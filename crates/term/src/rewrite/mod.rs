//! The rewriter: named equalities, tried in order when a node is made, that lead equal terms to one form.
//!
//! Every rule is trusted, and has a lemma in `smt/lemmas`. A rule may count on the operands of a commutative operation
//! being sorted, and on not all operands being constants. It must be right for operands in any form, normal or not.
//! The same request always gives the same term.

mod bitwise;
mod compare;
mod concat;
mod divide;
mod extract;
mod float;
mod interval;
mod ite;
mod linear;
mod logic;
mod magic;
mod overflow;
mod shift;
mod sum;

pub(super) use overflow::may_overflow;

use super::{Arith, FloatOp, Kind, Term, Terms};
use llrefine_num::Bits;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// No rule fires this many requests deep, which bounds the stack.
const MAX_DEPTH: u32 = 48;
/// Rules that walk down a chain stop at this depth, leaving room to normalise what they have built.
const MAX_DESCENT: u32 = 20;
/// The most new operations that the rules may look at for one outside request.
const FUEL: u32 = 4000;

/// A node that has been asked for. Missing operands are `Term::FALSE`.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Op {
    kind: Kind,
    a: Term,
    b: Term,
    c: Term,
    width: u32,
}

impl Op {
    fn args(&self) -> SmallVec<[Term; 3]> {
        let count = match self.kind {
            Kind::Ite | Kind::Float(FloatOp::Fma, _) => 3,
            Kind::Float(FloatOp::Add | FloatOp::Mul | FloatOp::Div | FloatOp::Rem, _) => 2,
            Kind::Not | Kind::Neg | Kind::Extract { .. } | Kind::SExt | Kind::Float(..) => 1,
            _ => 2,
        };
        SmallVec::from_slice(&[self.a, self.b, self.c][..count])
    }

    /// The first two operands, in both orders.
    fn either_way(&self) -> [(Term, Term); 2] {
        [(self.a, self.b), (self.b, self.a)]
    }

    /// The same operation on other operands.
    fn on(&self, t: &mut Terms, args: &[Term]) -> Term {
        t.make(self.kind.clone(), args, self.width)
    }
}

struct Rule {
    name: &'static str,
    apply: fn(&mut Terms, &Op) -> Option<Term>,
}

/// A list of rules, each named after its module and function.
macro_rules! rules {
    ($($module:ident :: $rule:ident),* $(,)?) => {
        &[$(Rule { name: concat!(stringify!($module), ".", stringify!($rule)), apply: $module::$rule }),*]
    };
}

/// Rules for any operation.
mod any {
    use super::{Bits, Op, Term, Terms};

    /// A term whose range holds one value is that value.
    pub fn known_value(t: &mut Terms, op: &Op) -> Option<Term> {
        let value = t.infer(&op.kind, &op.args(), op.width)?.value()?;
        Some(t.constant(Bits::from_u128(op.width, value)))
    }
}

#[rustfmt::skip]
const GROUPS: [&[Rule]; 17] = [
    rules![logic::double_negation],
    rules![logic::absorb, logic::merge_comparisons, logic::unit_resolution, logic::factor, logic::regroup,
        logic::de_morgan],
    rules![logic::double_negation, ite::over_constants, bitwise::not_xor, sum::normal_form],
    rules![any::known_value, bitwise::identity, bitwise::disjoint_constant, ite::over_constants, bitwise::select_bits,
        bitwise::condition_mask, bitwise::trim, bitwise::of_sexts, bitwise::absorb, bitwise::de_morgan,
        bitwise::normal_form],
    rules![bitwise::identity, bitwise::normal_form],
    rules![ite::same_arms, ite::negated_condition, ite::nested_decided, ite::as_logic, ite::flag, ite::equal_arms,
        ite::shared_arm, ite::of_extensions, ite::min_max, ite::clamp],
    rules![compare::same, compare::one_bit, compare::by_facts, magic::divisibility, compare::invert, interval::normal_form,
        compare::of_ite, compare::of_extensions, compare::cancel_sums, compare::cancel_xor, compare::of_concats],
    rules![compare::same, compare::one_bit, float::nan_result, compare::by_facts, magic::divisibility,
        interval::normal_form,
        compare::same_base, compare::of_extensions, compare::same_sign, compare::of_complements, compare::carry],
    rules![sum::one_bit, any::known_value, sum::disjoint, magic::signed_quotient, sum::normal_form],
    rules![sum::one_bit, any::known_value, sum::times_flag, sum::times_shifted_one, divide::times_divisor, sum::product],
    rules![any::known_value, ite::over_constants, divide::trivial, divide::by_power_of_two, divide::signed_as_unsigned,
        divide::negative_divisor, divide::narrow, divide::even_divisor, divide::nested, divide::exact_product,
        divide::of_multiple],
    rules![any::known_value, shift::by_constant, ite::over_constants, shift::too_far, shift::non_negative],
    rules![concat::rejoin, ite::over_constants, concat::associate, concat::adjacent, concat::constants, concat::offset,
        concat::sign_copies, concat::restore, concat::widen],
    rules![any::known_value, extract::of_extract, extract::of_concat, extract::of_sext, magic::unsigned_quotient,
        extract::of_quotient, extract::of_shifted_product, extract::distribute],
    rules![ite::over_constants, concat::sext_of_sext, concat::sext_non_negative, concat::sext_of_concat,
        concat::restore, concat::sext_widen],
    rules![overflow::borrow, overflow::by_ranges, overflow::with_constant],
    rules![ite::over_constants, float::any_nan, float::nan_operand, float::identity, float::sign, float::reciprocal,
        float::double, float::round_trip, float::narrow_operation,
        float::sign_of_conversion, float::narrow_int, float::exact_ints, float::already_whole],
];

fn group(op: &Op) -> usize {
    match (&op.kind, op.width == 1) {
        (Kind::Not, true) => 0,
        (Kind::And | Kind::Or, true) => 1,
        (Kind::Not, false) => 2,
        (Kind::And | Kind::Or | Kind::Xor, false) => 3,
        (Kind::Xor, true) => 4,
        (Kind::Ite, _) => 5,
        (Kind::Eq, _) => 6,
        (Kind::Ult | Kind::Slt, _) => 7,
        (Kind::Add | Kind::Neg, _) => 8,
        (Kind::Mul, _) => 9,
        (Kind::UDiv | Kind::URem | Kind::SDiv | Kind::SRem, _) => 10,
        (Kind::Shl | Kind::LShr | Kind::AShr, _) => 11,
        (Kind::Concat, _) => 12,
        (Kind::Extract { .. }, _) => 13,
        (Kind::SExt, _) => 14,
        (Kind::Overflow { .. }, _) => 15,
        (Kind::Float(..), _) => 16,
        (Kind::Const(_) | Kind::Var(_) | Kind::App(_), _) => unreachable!("leaves are not rewritten"),
    }
}

/// Whether the first two operands can be swapped.
fn commutes(kind: &Kind) -> bool {
    matches!(kind, Kind::And | Kind::Or | Kind::Xor | Kind::Add | Kind::Mul | Kind::Eq)
        || matches!(kind, Kind::Overflow { op: Arith::Add | Arith::Mul, .. })
        || matches!(kind, Kind::Float(FloatOp::Add | FloatOp::Mul | FloatOp::Fma, _))
}

#[derive(Clone, Default)]
pub(super) struct Rewriter {
    /// What each operation that a rule changed became.
    results: FxHashMap<Op, Term>,
    /// For a term that an outside extract gave: the latest source, and the lowest bit taken.
    origins: FxHashMap<Term, (Term, u32)>,
    /// By group and place in the group.
    hits: FxHashMap<(usize, usize), u64>,
    /// How many requests are being rewritten.
    depth: u32,
    fuel: u32,
}

impl Rewriter {
    pub fn is_unused(&self) -> bool {
        self.results.is_empty()
    }
}

impl Terms {
    /// The name of every rule, in order.
    pub fn rule_names() -> Vec<&'static str> {
        let mut names: Vec<_> = GROUPS.iter().copied().flatten().map(|rule| rule.name).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// How often each rule that has fired did so, in order of name, since this was last asked.
    pub fn take_rule_hits(&mut self) -> impl Iterator<Item = (&'static str, u64)> + use<> {
        let mut hits = BTreeMap::new();
        for ((group, place), count) in self.rewriter.hits.drain() {
            *hits.entry(GROUPS[group][place].name).or_default() += count;
        }
        hits.into_iter()
    }

    pub(super) fn rewritten(&mut self, kind: Kind, args: &[Term], width: u32) -> Term {
        let arg = |index: usize| args.get(index).copied().unwrap_or(Term::FALSE);
        let (a, b) = if commutes(&kind) { self.sorted(arg(0), arg(1)) } else { (arg(0), arg(1)) };
        let args = &[a, b, arg(2)][..args.len()];
        let op = Op { kind, a, b, c: arg(2), width };
        if let Some(term) = self.rewriter.results.get(&op).copied().or_else(|| self.find(&op.kind, args, width)) {
            return term;
        }
        if self.rewriter.depth == 0 {
            self.rewriter.fuel = FUEL;
        }
        if self.rewriter.depth >= MAX_DEPTH || self.rewriter.fuel == 0 {
            return self.intern(op.kind, args, width);
        }
        self.rewriter.fuel -= 1;
        self.rewriter.depth += 1;
        let group = group(&op);
        let fired = GROUPS[group].iter().enumerate().find_map(|(place, rule)| Some((place, (rule.apply)(self, &op)?)));
        self.rewriter.depth -= 1;
        let Some((place, result)) = fired else { return self.intern(op.kind, args, width) };
        assert_eq!(self.width(result), width, "{} changed a width", GROUPS[group][place].name);
        if self.node(result).kind != op.kind || self.node(result).args[..] != *args {
            *self.rewriter.hits.entry((group, place)).or_default() += 1;
            self.rewriter.results.insert(op, result);
        }
        result
    }

    /// The order of commutative operands: by age, with a constant last.
    fn sorted(&self, a: Term, b: Term) -> (Term, Term) {
        if (self.is_const(a), a) <= (self.is_const(b), b) { (a, b) } else { (b, a) }
    }

    /// A commutative node that is already in normal form but for the order of its operands.
    fn intern_sorted(&mut self, kind: Kind, a: Term, b: Term) -> Term {
        let (a, b) = self.sorted(a, b);
        self.intern(kind, &[a, b], self.width(a))
    }

    fn may_descend(&self) -> bool {
        self.rewriter.depth < MAX_DESCENT && self.rewriter.fuel > FUEL / 2
    }

    /// Remembers where a slice came from, so that slices can be put together again whatever they were rewritten to.
    pub(super) fn note_origin(&mut self, slice: Term, source: Term, low: u32) {
        if self.rewrites() && self.rewriter.depth == 0 && slice != source && !self.is_const(slice) {
            self.rewriter.origins.insert(slice, (source, low));
        }
    }

    fn not_if(&mut self, negate: bool, term: Term) -> Term {
        if negate { self.not(term) } else { term }
    }

    /// `term` followed by `count` zeros.
    fn pad(&mut self, term: Term, count: u32) -> Term {
        if count == 0 {
            return term;
        }
        let zeros = self.zero(count);
        self.concat(term, zeros)
    }

    /// The bits from `low` to the top.
    fn top_bits(&mut self, term: Term, low: u32) -> Term {
        self.extract(term, low, self.width(term) - low)
    }

    fn ite_consts(&mut self, condition: Term, a: Bits, b: Bits) -> Term {
        let (a, b) = (self.constant(a), self.constant(b));
        self.ite(condition, a, b)
    }
}
