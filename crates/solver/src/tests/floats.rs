//! Floating point: the integer expansions and the SMT-LIB forms against the evaluator.

use super::{random, satisfiable, solver};
use crate::{Config, Solver, softfloat};
use llrefine_num::FloatFormat::{self, BFloat, Double, Half, Quad, Single};
use llrefine_num::{Bits, Rng};
use llrefine_term::{Evaluator, FloatOp, Model, Term, Terms};

fn operands(rng: &mut Rng, op: FloatOp, format: FloatFormat, widths: &[u32]) -> Vec<Bits> {
    if let FloatOp::FromInt { .. } = op {
        return vec![if rng.below(2) == 0 { rng.edgy(widths[0]) } else { rng.bits(widths[0]) }];
    }
    let mut values: Vec<Bits> = widths.iter().map(|_| random::float(rng, format)).collect();
    if rng.below(4) == 0 {
        // The last addend all but cancels the rest.
        let nudge = Bits::from_i64(format.width(), rng.below(5) as i64 - 2).add(&Bits::min_signed(format.width()));
        match op {
            FloatOp::Add => values[1] = values[0].add(&nudge),
            FloatOp::Fma => values[2] = format.mul(&values[0], &values[1]).add(&nudge),
            _ => {}
        }
    }
    values
}

#[test]
fn expansions_and_outlines_match_the_evaluator() {
    let mut rng = Rng::new(1);
    for (format, trials) in [(Half, 1000), (BFloat, 300), (Single, 300), (Double, 100), (Quad, 20)] {
        for (op, widths, width) in random::float_operations(format) {
            let mut t = Terms::new(false);
            let args: Vec<Term> = widths.iter().map(|&width| t.var("x", width)).collect();
            let (whole, expanded) =
                (t.float(op, format, &args, width), softfloat::expand(&mut t, op, format, &args, width));
            let outline = softfloat::outline(&mut t, op, format, &args).map_or(whole, |outline| outline.result);
            for _ in 0..trials {
                let vars = args.iter().copied().zip(operands(&mut rng, op, format, &widths)).collect();
                let mut model = Model { vars, ..Model::default() };
                let [got, outlined, expected] =
                    [expanded, outline, whole].map(|term| Evaluator::default().value(&t, &mut model, term));
                assert_eq!([got, outlined], [expected.clone(), expected], "{op:?} of {format:?} on {:?}", model.vars);
            }
        }
    }
}

/// Pins the operands of every operation, and asks whether some result can differ from the evaluator's.
fn computes_as_the_evaluator(backend: &str, format: FloatFormat, trials: u32) {
    let (mut rng, mut solver) = (Rng::new(2), solver(backend));
    for (op, widths, width) in random::float_operations(format) {
        let (mut t, mut query, mut wrong) = (Terms::new(false), Vec::new(), Term::FALSE);
        for _ in 0..trials {
            let values: Vec<Term> =
                operands(&mut rng, op, format, &widths).into_iter().map(|x| t.constant(x)).collect();
            let args: Vec<Term> = widths.iter().map(|&width| t.var("x", width)).collect();
            query.extend(args.iter().zip(&values).map(|(&arg, &value)| t.eq(arg, value)));
            let (got, expected) = (t.float(op, format, &args, width), t.float(op, format, &values, width));
            let differs = t.ne(got, expected);
            wrong = t.or(wrong, differs);
        }
        query.push(wrong);
        assert!(!satisfiable(&mut solver, &mut t, &query), "{backend}: {op:?}");
    }
}

#[test]
fn z3_computes_as_the_evaluator() {
    computes_as_the_evaluator("z3", Half, 12);
}

#[test]
fn cvc5_computes_as_the_evaluator() {
    computes_as_the_evaluator("cvc5", Half, 12);
}

#[test]
fn doubling_is_adding_to_itself_but_adding_zero_changes_something() {
    let (mut t, mut solver) = (Terms::new(false), Solver::new(Config::default()));
    let (x, two, zero) = (t.var("x", 32), t.constant(Single.from_f64(2.0)), t.zero(32));
    let (sum, product) = (t.float(FloatOp::Add, Single, &[x, x], 32), t.float(FloatOp::Mul, Single, &[x, two], 32));
    let plus_zero = t.float(FloatOp::Add, Single, &[x, zero], 32);
    let (differ, changed) = (t.ne(sum, product), t.ne(plus_zero, x));
    assert!(!satisfiable(&mut solver, &mut t, &[differ]));
    assert!(satisfiable(&mut solver, &mut t, &[changed]));
}
