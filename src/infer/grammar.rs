//! The numbers and the tests that a precondition is made of. None of them leaves out a typing of the rule.

use super::condition::{Sign, Test};
use super::number::{COUNT, Form, Number};
use super::space::Space;
use crate::rule::syntax::{Expr, Function, Kind, Limit, Operation, Rule};
use llrefine_ir::BinaryOp::*;
use llrefine_ir::CastOp;
use std::collections::BTreeSet;

/// Only so many of the cheapest tests are kept.
const MOST_ATOMS: usize = 40_000;
/// The numbers of one type, beyond which a rule with very many constants gets no more.
const MOST_NUMBERS: usize = 300;

pub struct Grammar {
    pub numbers: Vec<Number>,
    /// The cheapest first.
    pub atoms: Vec<Atom>,
}

/// A test of two numbers, by their indices.
#[derive(Clone, Copy)]
pub struct Atom {
    pub test: Test,
    pub numbers: [usize; 2],
    pub cost: u32,
}

impl Grammar {
    pub fn of(rule: &Rule, space: &Space) -> Grammar {
        let mut numbers = Vec::new();
        let types: BTreeSet<_> = space.constants.iter().map(|constant| constant.ty).collect();
        for ty in types {
            let mut seen = BTreeSet::new();
            let mut all = [leaves(space, ty), written(rule, space, ty), compounds(space, ty)].concat();
            all.retain(|number| seen.insert(number.spelled(space).text));
            all.sort_by_key(|number| number.cost);
            numbers.extend(all.into_iter().take(MOST_NUMBERS));
        }
        numbers.extend(counts(space));
        let multiplies = rule.statements().any(|statement| match &statement.operation {
            Operation::Binary(op) => matches!(op, Mul | UDiv | SDiv | URem | SRem),
            Operation::Intrinsic { name, .. } => name.contains("mul"),
            _ => false,
        });
        let mut atoms = Vec::new();
        for (first, x) in numbers.iter().enumerate() {
            for (second, y) in numbers.iter().enumerate().filter(|(_, y)| y.ty == x.ty) {
                let tests = if first == second { tests_of_one(x) } else { tests(x, y, first < second, multiplies) };
                // As in `C != 0` and `C1 + 1 == C2`, what is fixed or simple stands on the right.
                let turns =
                    |test: Test| is_symmetric(test) && (y.fixes_its_type(), y.cost) > (x.fixes_its_type(), x.cost);
                let numbers = |test| if turns(test) { [second, first] } else { [first, second] };
                atoms.extend(tests.into_iter().map(|test| Atom {
                    test,
                    numbers: numbers(test),
                    cost: test.cost([x, y]),
                }));
            }
        }
        atoms.sort_by_key(|atom| atom.cost);
        atoms.truncate(MOST_ATOMS);
        Grammar { numbers, atoms }
    }
}

/// Is it listed for only one order of its numbers?
fn is_symmetric(test: Test) -> bool {
    !matches!(test, Test::IsMultiple(_) | Test::DifferenceFits(_) | Test::ShiftFits(_))
}

fn tests_of_one(x: &Number) -> Vec<Test> {
    if x.fixes_its_type() { vec![Test::PowerOf2, Test::PowerOf2OrZero, Test::ShiftedMask] } else { vec![] }
}

fn tests(x: &Number, y: &Number, in_order: bool, multiplies: bool) -> Vec<Test> {
    use Sign::*;
    if x.ty == COUNT {
        return if in_order { vec![Test::Equal, Test::Less(Signed), Test::Greater(Signed)] } else { vec![] };
    } else if !x.fixes_its_type() && !y.fixes_its_type() {
        return vec![];
    }
    let mut tests = vec![Test::Equal, Test::Less(Unsigned), Test::Greater(Unsigned), Test::Disjoint];
    let may_be_signed = x.may_be_signed() && y.may_be_signed();
    if may_be_signed {
        tests.extend([Test::Less(Signed), Test::Greater(Signed)]);
    }
    let (are_plain, is_one_plain) = (x.cost.max(y.cost) <= 2, x.cost.min(y.cost) == 1);
    if are_plain && x.fixes_its_type() && y.fixes_its_type() {
        tests.extend([Test::SumFits(Unsigned), Test::SumFits(Signed), Test::DifferenceFits(Signed)]);
    }
    if are_plain {
        tests.extend([Test::ShiftFits(Unsigned), Test::ShiftFits(Signed)]);
    }
    if multiplies && is_one_plain && x.fixes_its_type() && y.fixes_its_type() {
        tests.extend([Test::ProductFits(Unsigned), Test::ProductFits(Signed), Test::IsMultiple(Unsigned)]);
        tests.extend(may_be_signed.then_some(Test::IsMultiple(Signed)));
    }
    tests.retain(|test| in_order || !is_symmetric(*test));
    tests
}

pub fn constants(space: &Space, ty: usize) -> Vec<Number> {
    let indices = (0..space.constants.len()).filter(|index| space.constants[*index].ty == ty);
    indices.map(|index| Number::leaf(ty, Form::Constant(index))).collect()
}

/// The constants of the type, the integers that every width has, and the widths that fit.
pub fn leaves(space: &Space, ty: usize) -> Vec<Number> {
    let limits = [Limit::SignedMin, Limit::SignedMax].map(Form::Limit);
    let narrower = (0..space.types.len()).filter(|other| *other == ty || space.is_narrower(*other, ty));
    let widths = narrower.filter(|other| space.types[*other].widths.iter().any(|width| *width > 1)).map(Form::Width);
    let fixed = [0, -1, 1].map(Form::Integer).into_iter().chain(limits).chain(widths);
    constants(space, ty).into_iter().chain(fixed.map(|form| Number::leaf(ty, form))).collect()
}

/// A number of another type as one of `ty`, in each way that every typing allows.
pub fn casts(space: &Space, number: &Number, ty: usize) -> Vec<Number> {
    let ops: &[CastOp] = match (space.is_narrower(number.ty, ty), space.is_narrower(ty, number.ty)) {
        (true, _) => &[CastOp::ZExt, CastOp::SExt],
        (_, true) => &[CastOp::Trunc],
        _ => &[],
    };
    ops.iter().map(|op| Number::apply(ty, Function::Cast(*op), &[number])).collect()
}

/// What the rule itself computes with. Its author will find these easy to read.
fn written(rule: &Rule, space: &Space, ty: usize) -> Vec<Number> {
    let parts = rule.statements().flat_map(|statement| &statement.operands).flat_map(Expr::evaluated);
    let computed = parts.filter(|expr| matches!(expr.kind, Kind::Number(_) | Kind::Integer(_)));
    let numbers = computed.filter_map(|expr| Number::of(expr, space)).filter(|number| number.ty == ty);
    numbers.map(|number| Number { cost: number.cost.div_ceil(2).min(3), ..number }).collect()
}

fn compounds(space: &Space, ty: usize) -> Vec<Number> {
    let [one, ones] = [1, -1].map(|value| Number::integer(ty, value));
    let width = Number::leaf(ty, Form::Width(ty));
    // A neighbour is as easy to read as a negation.
    let neighbours =
        |x: &Number| [Add, Sub].map(|op| Number { cost: x.cost + 1, ..x.binary(op, &Number::integer(x.ty, 1)) });
    let is_amount = |x: &Number| matches!(x.form, Form::Constant(index) if space.constants[index].is_shift_amount);
    let (own, mut all) = (constants(space, ty), vec![neighbours(&width)[1].clone()]);
    for x in &own {
        all.extend([Function::Complement, Function::Negate].map(|function| x.unary(function)));
        all.extend(neighbours(x));
        let rarer = [Function::Abs, Function::Count("cttz"), Function::Count("ctlz")];
        all.extend(rarer.map(|function| Number { cost: 3, ..x.unary(function) }));
        if is_amount(x) {
            all.extend([one.binary(Shl, x), ones.binary(Shl, x), ones.binary(LShr, x), width.binary(Sub, x)]);
        }
    }
    for (first, x) in own.iter().enumerate() {
        for (second, y) in own.iter().enumerate().filter(|(second, _)| *second != first) {
            all.push(x.binary(Sub, y));
            all.extend([Add, And, Or, Xor, Mul].into_iter().filter(|_| first < second).map(|op| x.binary(op, y)));
            all.extend([Shl, LShr, AShr].into_iter().filter(|_| is_amount(y)).map(|op| x.binary(op, y)));
        }
    }
    for other in (0..space.types.len()).filter(|other| *other != ty) {
        for x in constants(space, other) {
            all.extend(neighbours(&x).iter().chain([&x]).flat_map(|x| casts(space, x, ty)));
        }
        if space.is_narrower(other, ty) && space.types[other].widths.iter().any(|width| *width > 1) {
            let narrow = Number::leaf(ty, Form::Width(other));
            let sign_bit = neighbours(&narrow)[1].clone();
            all.push(width.binary(Sub, &narrow));
            all.extend(own.iter().flat_map(|x| [x.binary(LShr, &narrow), x.binary(AShr, &sign_bit)]));
        }
    }
    all
}

/// What compares widths, and the bits of constants of different types.
fn counts(space: &Space) -> Vec<Number> {
    let varies = |ty: &usize| space.types[*ty].widths.iter().any(|width| *width > 1);
    let widths = (0..space.types.len()).filter(varies).map(|ty| Number::leaf(COUNT, Form::Width(ty)));
    let mut all: Vec<_> = widths.chain([1, 2].map(|count| Number::integer(COUNT, count))).collect();
    for x in (0..space.types.len()).flat_map(|ty| constants(space, ty)) {
        let functions = [Function::Log2, Function::Count("cttz"), Function::Count("ctlz")];
        all.extend(functions.map(|function| Number { cost: 3, ..Number::apply(COUNT, function, &[&x]) }));
    }
    all
}
