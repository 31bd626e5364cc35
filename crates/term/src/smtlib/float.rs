//! Floating-point operations in SMT-LIB, from bit patterns to bit patterns.

use super::name;
use super::operation::{literal, vector};
use crate::{FloatOp, Kind, Node, Term, Terms};
use llrefine_num::{Bits, FloatFormat, Rounding};

enum Value {
    Float(String, FloatFormat),
    Integer(String),
}

/// The operation's result as a bit-vector. Only Z3 has a function from a float to its bits.
pub fn bits(terms: &Terms, node: &Node, op: FloatOp, format: FloatFormat) -> String {
    match value(terms, node, op, format) {
        Value::Integer(integer) => integer,
        Value::Float(float, format) => {
            format!("(let ((r {float})) (ite (fp.isNaN r) {} (fp.to_ieee_bv r)))", literal(&format.quiet_nan()))
        }
    }
}

/// For an operation whose result is a float, the standard condition that fixes the term's bits.
pub fn definition(terms: &Terms, term: Term) -> Option<String> {
    let node = terms.node(term);
    let Kind::Float(op, format) = node.kind else { return None };
    let Value::Float(float, format) = value(terms, node, op, format) else { return None };
    let (name, nan) = (name(term), literal(&format.quiet_nan()));
    Some(format!("(let ((r {float})) (ite (fp.isNaN r) (= {name} {nan}) (= ({} {name}) r)))", to_fp(format)))
}

fn to_fp(format: FloatFormat) -> String {
    format!("(_ to_fp {} {})", format.exponent_bits(), format.fraction_bits() + 1)
}

fn value(terms: &Terms, node: &Node, op: FloatOp, format: FloatFormat) -> Value {
    // Solvers cannot show that floating-point sums and products commute, so their operands are printed in one order.
    let mut args = node.args.clone();
    if matches!(op, FloatOp::Add | FloatOp::Mul | FloatOp::Fma) {
        args[..2].sort_unstable();
    }
    let arg = |index: usize| format!("({} {})", to_fp(format), name(args[index]));
    let float = match op {
        FloatOp::Add => format!("(fp.add RNE {} {})", arg(0), arg(1)),
        FloatOp::Mul => format!("(fp.mul RNE {} {})", arg(0), arg(1)),
        FloatOp::Div => format!("(fp.div RNE {} {})", arg(0), arg(1)),
        FloatOp::Fma => format!("(fp.fma RNE {} {} {})", arg(0), arg(1), arg(2)),
        FloatOp::Sqrt => format!("(fp.sqrt RNE {})", arg(0)),
        FloatOp::Rem => fmod(&arg(0), &arg(1)),
        FloatOp::Round(rounding) => format!("(fp.roundToIntegral {} {})", mode(rounding), arg(0)),
        FloatOp::Convert(to) => return Value::Float(format!("({} RNE {})", to_fp(to), arg(0)), to),
        FloatOp::FromInt { signed } => {
            // One more bit keeps clear of solvers' trouble with integers of width 1.
            let extend = if signed { "sign_extend" } else { "zero_extend" };
            format!("({} RNE ((_ {extend} 1) {}))", to_fp(format), vector(terms, node.args[0]))
        }
        FloatOp::ToInt { signed } => return Value::Integer(to_int(&arg(0), format, signed, node.width)),
    };
    Value::Float(float, format)
}

fn mode(rounding: Rounding) -> &'static str {
    match rounding {
        Rounding::NearestEven => "RNE",
        Rounding::NearestAway => "RNA",
        Rounding::Up => "RTP",
        Rounding::Down => "RTN",
        Rounding::TowardZero => "RTZ",
    }
}

/// `fp.rem` rounds the quotient to nearest, so on magnitudes it is `fmod` or, exactly, one divisor less.
fn fmod(x: &str, y: &str) -> String {
    format!(
        "(let ((d (fp.abs {y}))) (let ((n (fp.rem (fp.abs {x}) d))) \
         (let ((m (ite (fp.isNegative n) (fp.add RNE n d) n))) (ite (fp.isNegative {x}) (fp.neg m) m))))"
    )
}

/// SMT-LIB leaves the conversion open where the result does not fit; ours is zero there.
fn to_int(x: &str, format: FloatFormat, signed: bool, width: u32) -> String {
    let limit = format!("({} {})", to_fp(format), literal(&power_of_two(format, width - u32::from(signed))));
    let high_enough =
        if signed { format!("(fp.leq (fp.neg {limit}) w)") } else { "(or (fp.isZero w) (fp.isPositive w))".into() };
    format!(
        "(let ((w (fp.roundToIntegral RTZ {x}))) (ite (and (not (fp.isInfinite w)) {high_enough} (fp.lt w {limit})) \
         ((_ extract {} 0) ((_ fp.to_sbv {}) RTZ w)) (_ bv0 {width})))",
        width - 1,
        width + 1,
    )
}

/// Infinity when the power is too large for the format.
fn power_of_two(format: FloatFormat, exponent: u32) -> Bits {
    let bias = (1u64 << (format.exponent_bits() - 1)) - 1;
    let biased = (bias + u64::from(exponent)).min(2 * bias + 1);
    Bits::new(format.exponent_bits() + 1, biased).concat(&Bits::zero(format.fraction_bits()))
}
