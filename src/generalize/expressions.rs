//! Lists the small expressions of the source's constants that have a given value in the example.

use crate::infer::grammar::{casts, constants, leaves};
use crate::infer::number::{Form, Number, compute};
use crate::infer::space::{Sample, Space};
use crate::rule::syntax::Function;
use llrefine_ir::BinaryOp::*;
use llrefine_num::Bits;
use rustc_hash::FxHashSet;

/// The most parts of an expression.
const LARGEST: u32 = 6;
/// Expressions up to this size are kept, to make larger ones of.
const LARGEST_KEPT: u32 = 4;
const MOST_FOUND: usize = 48;

const UNARY: [Function; 5] =
    [Function::Complement, Function::Negate, Function::Log2, Function::Count("cttz"), Function::Count("ctlz")];
const BINARY: [Function; 16] = {
    use Function::{Binary, MinMax};
    [
        Binary(Add),
        Binary(Sub),
        Binary(And),
        Binary(Or),
        Binary(Xor),
        Binary(Shl),
        Binary(LShr),
        Binary(AShr),
        Binary(Mul),
        Binary(UDiv),
        Binary(SDiv),
        Binary(URem),
        MinMax("umin"),
        MinMax("umax"),
        MinMax("smin"),
        MinMax("smax"),
    ]
};

struct Enumeration<'a> {
    /// The example first.
    probes: &'a [Sample],
    wanted: &'a Bits,
    /// The values at the probes of each expression so far. One that has the same is left out.
    seen: FxHashSet<Vec<Option<Bits>>>,
    /// By size, each with its value in the example.
    kept: Vec<Vec<(Number, Bits)>>,
    found: Vec<Number>,
}

/// The expressions for the constant `unknown`, the smallest first. They use only the first `known` constants.
pub fn matching(space: &Space, known: usize, unknown: usize, probes: &[Sample]) -> Vec<Number> {
    let (ty, wanted) = (space.constants[unknown].ty, &probes[0].values[unknown]);
    let is_known = |number: &Number| !matches!(number.form, Form::Constant(index) if index >= known);
    let others = (0..space.types.len()).filter(|other| *other != ty).flat_map(|other| constants(space, other));
    let converted = others.filter(is_known).flat_map(|constant| casts(space, &constant, ty));
    let kept = vec![vec![]; LARGEST as usize + 1];
    let mut all = Enumeration { probes, wanted, seen: FxHashSet::default(), kept, found: vec![] };
    for leaf in leaves(space, ty).into_iter().filter(is_known).chain(converted) {
        all.offer(leaf.cost, leaf.value(&probes[0]), || leaf.clone());
    }
    for size in 2..=LARGEST {
        let smaller = all.kept.clone();
        for (x, value) in &smaller[size as usize - 1] {
            let applies =
                |function: &Function| x.fixes_its_type() || !matches!(function, Function::Log2 | Function::Count(_));
            for function in UNARY.into_iter().filter(applies) {
                all.offer(size, compute(function, wanted.width(), value, value), || x.unary(function));
            }
        }
        for function in BINARY {
            for left in (1..size as usize - 1).rev() {
                for (x, first) in &smaller[left] {
                    for (y, second) in &smaller[size as usize - 1 - left] {
                        let value = compute(function, wanted.width(), first, second);
                        all.offer(size, value, || Number::apply(ty, function, &[x, y]));
                    }
                }
            }
        }
    }
    let literal = wanted.to_i64().map(|value| Number { cost: LARGEST_KEPT, ..Number::integer(ty, value) });
    // The literal is rather kept than spelled with other literals, so it takes the place of what has its values.
    let is_fixed = |number: &Number| probes.iter().all(|probe| number.value(probe).as_ref() == Some(wanted));
    all.found.retain(|number| number.cost < LARGEST_KEPT || !is_fixed(number));
    all.found.extend(literal);
    all.found.sort_by_key(|number| number.cost);
    all.found
}

impl Enumeration<'_> {
    fn offer(&mut self, size: u32, value: Option<Bits>, number: impl FnOnce() -> Number) {
        let Some(value) = value else { return };
        let is_found = value == *self.wanted && self.found.len() < MOST_FOUND;
        if !is_found && size > LARGEST_KEPT {
            return;
        }
        let number = number();
        if self.seen.insert(self.probes.iter().map(|probe| number.value(probe)).collect()) {
            self.found.extend(is_found.then(|| number.clone()));
            self.kept[size as usize].push((number, value));
        }
    }
}
