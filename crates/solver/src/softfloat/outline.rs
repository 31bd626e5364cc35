//! What can be said of a floating-point operation without its circuit: the sign, the special cases and some bounds.
//!
//! An outline equals the operation. Its *core* is the same operation on magnitudes, so operations that differ only
//! in signs have congruent cores.

use llrefine_num::{Bits, FloatFormat};
use llrefine_term::{FloatOp, Term, Terms};

#[derive(Clone, Copy)]
struct Parts {
    sign: Term,
    magnitude: Term,
    nan: Term,
    infinite: Term,
    zero: Term,
}

fn magnitude_of(t: &mut Terms, value: &Bits) -> Term {
    t.constant(value.extract(0, value.width() - 1))
}

fn parts(t: &mut Terms, format: FloatFormat, x: Term) -> Parts {
    let (magnitude, infinity) = (t.trunc(x, format.width() - 1), magnitude_of(t, &format.infinity()));
    let (infinite, zero) = (t.eq(magnitude, infinity), t.is_zero(magnitude));
    Parts { sign: t.sign(x), magnitude, nan: t.is_nan(format, x), infinite, zero }
}

/// The result in terms of its core.
struct Shape {
    core: Term,
    nan: Term,
    sign: Term,
    /// Conditions, and the magnitudes that they fix. The first that holds counts.
    cases: Vec<(Term, Term)>,
    /// The least and the greatest magnitude otherwise.
    bounds: [Term; 2],
}

pub struct Outline {
    pub result: Term,
    pub core: Term,
    /// When the result does not depend on the core.
    pub special: Term,
}

/// `None` if the operation has no outline.
pub fn outline(t: &mut Terms, op: FloatOp, format: FloatFormat, args: &[Term]) -> Option<Outline> {
    let to = if let FloatOp::Convert(to) = op { to } else { format };
    let Shape { core, nan, sign, cases, bounds: [least, greatest] } = match op {
        FloatOp::ToInt { .. } => return None,
        FloatOp::FromInt { signed } => from_int(t, format, signed, args[0]),
        FloatOp::Add => sum(t, format, args),
        FloatOp::Fma => fused(t, format, args),
        _ => on_magnitudes(t, op, [format, to], args),
    };
    let special = t.any(cases.iter().map(|case| case.0).chain([nan]));
    let size = t.trunc(core, to.width() - 1);
    let (low, high) = (t.ult(size, least), t.ult(greatest, size));
    let outside = t.or(low, high);
    let size = t.ite(outside, least, size);
    let size = cases.into_iter().rev().fold(size, |otherwise, (applies, size)| t.ite(applies, size, otherwise));
    let number = t.concat(sign, size);
    Some(Outline { result: super::nan_if(t, to, nan, number), core, special })
}

/// The magnitudes of zero, of the least positive number, of one and of infinity.
fn landmarks(t: &mut Terms, format: FloatFormat) -> [Term; 4] {
    let width = format.width();
    [Bits::zero(width), Bits::new(width, 1), format.from_f64(1.0), format.infinity()].map(|it| magnitude_of(t, &it))
}

fn on_magnitudes(t: &mut Terms, op: FloatOp, [format, to]: [FloatFormat; 2], args: &[Term]) -> Shape {
    use llrefine_num::Rounding::{Down, Up};
    let all: Vec<Parts> = args.iter().map(|&arg| parts(t, format, arg)).collect();
    let (a, b, [zero, tiny, one, infinity]) = (all[0], all[all.len() - 1], landmarks(t, to));
    let sizes: Vec<Term> = all.iter().map(|it| t.zext(it.magnitude, format.width())).collect();
    let core = t.float(op, format, if matches!(op, FloatOp::Round(Up | Down)) { args } else { &sizes }, to.width());
    let (any_nan, largest) = (t.or(a.nan, b.nan), t.sub(infinity, tiny));
    let mut shape = Shape { core, nan: any_nan, sign: a.sign, cases: Vec::new(), bounds: [zero, infinity] };
    let mut invalid = Term::FALSE;
    match op {
        FloatOp::Mul | FloatOp::Div => {
            let (enlarges, shrinks) = if op == FloatOp::Mul { (b.infinite, b.zero) } else { (b.zero, b.infinite) };
            let (infinite, vanishes, by_one) =
                (t.or(a.infinite, enlarges), t.or(a.zero, shrinks), t.eq(b.magnitude, one));
            shape.cases = vec![(infinite, infinity), (vanishes, zero), (by_one, a.magnitude)];
            shape.cases.push(match op {
                FloatOp::Mul => (t.eq(a.magnitude, one), b.magnitude),
                _ => (t.eq(a.magnitude, b.magnitude), one),
            });
            let grows = if op == FloatOp::Mul { t.ult(one, b.magnitude) } else { t.ult(b.magnitude, one) };
            shape.bounds = [t.ite(grows, a.magnitude, zero), t.ite(grows, infinity, a.magnitude)];
            (invalid, shape.sign) = (t.and(infinite, vanishes), t.xor(a.sign, b.sign));
        }
        FloatOp::Rem => {
            shape.cases = vec![(t.ult(a.magnitude, b.magnitude), a.magnitude)];
            (invalid, shape.bounds) = (t.or(a.infinite, b.zero), [zero, t.sub(b.magnitude, tiny)]);
        }
        _ => {
            shape.cases = vec![(a.infinite, infinity), (a.zero, zero)];
            match op {
                FloatOp::Sqrt => {
                    let nonzero = t.not(a.zero);
                    (invalid, shape.bounds) = (t.and(a.sign, nonzero), [tiny, largest]);
                }
                FloatOp::Round(_) => shape.bounds = [zero, largest],
                _ if to.contains(format) => shape.bounds = [tiny, largest],
                _ => {}
            }
        }
    }
    Shape { nan: t.or(any_nan, invalid), ..shape }
}

/// A sum has the sign of its larger operand, and is zero only if the two cancel exactly.
fn sum(t: &mut Terms, format: FloatFormat, args: &[Term]) -> Shape {
    let ([a, b], [zero, tiny, _, infinity]) = ([0, 1].map(|at| parts(t, format, args[at])), landmarks(t, format));
    let (opposed, level) = (t.xor(a.sign, b.sign), t.eq(a.magnitude, b.magnitude));
    let (b_wins, cancels) = (t.ult(a.magnitude, b.magnitude), t.and(opposed, level));
    let larger = t.ite(b_wins, b.magnitude, a.magnitude);
    let smaller = t.ite(b_wins, a.magnitude, b.magnitude);
    let operands = [t.concat(Term::FALSE, larger), t.concat(opposed, smaller)];
    let (invalid, winner) = (t.and(cancels, a.infinite), t.ite(b_wins, b.sign, a.sign));
    Shape {
        core: t.float(FloatOp::Add, format, &operands, format.width()),
        nan: t.any([a.nan, b.nan, invalid]),
        sign: t.ite(cancels, Term::FALSE, winner),
        cases: vec![(t.any([a.infinite, b.infinite, a.zero, b.zero]), larger), (cancels, zero)],
        bounds: [t.ite(opposed, tiny, larger), t.ite(opposed, larger, infinity)],
    }
}

/// Its core has the sign of the product on the first factor.
fn fused(t: &mut Terms, format: FloatFormat, args: &[Term]) -> Shape {
    let ([a, b, c], [zero, .., infinity]) = ([0, 1, 2].map(|at| parts(t, format, args[at])), landmarks(t, format));
    let (sign, infinite, vanishes) = (t.xor(a.sign, b.sign), t.or(a.infinite, b.infinite), t.or(a.zero, b.zero));
    let operands = [t.concat(sign, a.magnitude), t.concat(Term::FALSE, b.magnitude), args[2]];
    let (core, opposed) = (t.float(FloatOp::Fma, format, &operands, format.width()), t.xor(sign, c.sign));
    let invalid = [t.and(infinite, vanishes), t.all([infinite, c.infinite, opposed])];
    Shape {
        core,
        nan: t.any([a.nan, b.nan, c.nan].into_iter().chain(invalid)),
        sign: t.sign(core),
        cases: vec![(t.or(infinite, c.infinite), infinity), (vanishes, c.magnitude)],
        bounds: [zero, infinity],
    }
}

fn from_int(t: &mut Terms, format: FloatFormat, signed: bool, x: Term) -> Shape {
    let [zero, _, one, _] = landmarks(t, format);
    let greatest = magnitude_of(t, &format.from_int(&Bits::ones(t.width(x)), false));
    Shape {
        core: t.float(FloatOp::FromInt { signed }, format, &[x], format.width()),
        nan: Term::FALSE,
        sign: if signed { t.sign(x) } else { Term::FALSE },
        cases: vec![(t.is_zero(x), zero)],
        bounds: [one, greatest],
    }
}
