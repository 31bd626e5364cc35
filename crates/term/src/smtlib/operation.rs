//! One operation in SMT-LIB, over the names of its arguments.

use super::{float, name};
use crate::{Arith, Kind, Node, Term, Terms};
use llrefine_num::Bits;

/// An expression for the term, of its sort.
pub fn print(terms: &Terms, term: Term) -> String {
    let node = terms.node(term);
    condition(terms, node).unwrap_or_else(|| match node.width {
        1 => format!("(= {} #b1)", bits(terms, term)),
        _ => bits(terms, term),
    })
}

/// A term's name, as a bit-vector even when its width is 1.
pub fn vector(terms: &Terms, term: Term) -> String {
    if terms.width(term) == 1 { format!("(ite {} #b1 #b0)", name(term)) } else { name(term) }
}

pub fn literal(value: &Bits) -> String {
    format!("(_ bv{} {})", value.to_big(), value.width())
}

fn apply(operator: &str, node: &Node, print: impl Fn(Term) -> String) -> String {
    let args: Vec<String> = node.args.iter().map(|&arg| print(arg)).collect();
    if args.is_empty() { operator.into() } else { format!("({operator} {})", args.join(" ")) }
}

/// The operations that SMT-LIB has on, or into, `Bool`.
fn condition(terms: &Terms, node: &Node) -> Option<String> {
    Some(match &node.kind {
        _ if node.width != 1 => return None,
        Kind::Const(value) => (!value.is_zero()).to_string(),
        Kind::Not => apply("not", node, name),
        Kind::And => apply("and", node, name),
        Kind::Or => apply("or", node, name),
        Kind::Xor => apply("xor", node, name),
        Kind::Ite => apply("ite", node, name),
        Kind::Eq => apply("=", node, name),
        Kind::Ult => apply("bvult", node, |arg| vector(terms, arg)),
        Kind::Slt => apply("bvslt", node, |arg| vector(terms, arg)),
        &Kind::Overflow { op, signed } => overflow(terms, op, signed, node.args[0], node.args[1]),
        _ => return None,
    })
}

fn bits(terms: &Terms, term: Term) -> String {
    let node = terms.node(term);
    let operator = match &node.kind {
        Kind::Const(value) => return literal(value),
        Kind::Var(_) | Kind::Eq | Kind::Ult | Kind::Slt | Kind::Overflow { .. } => return vector(terms, term),
        Kind::Ite => return apply("ite", node, name),
        &Kind::Float(op, format) => return float::bits(terms, node, op, format),
        Kind::App(func) => &format!("f{}", func.index()),
        Kind::Not => "bvnot",
        Kind::And => "bvand",
        Kind::Or => "bvor",
        Kind::Xor => "bvxor",
        Kind::Add => "bvadd",
        Kind::Neg => "bvneg",
        Kind::Mul => "bvmul",
        Kind::UDiv => "bvudiv",
        Kind::URem => "bvurem",
        Kind::SDiv => "bvsdiv",
        Kind::SRem => "bvsrem",
        Kind::Shl => "bvshl",
        Kind::LShr => "bvlshr",
        Kind::AShr => "bvashr",
        Kind::Concat => "concat",
        Kind::Extract { low } => &format!("(_ extract {} {low})", low + node.width - 1),
        Kind::SExt => &format!("(_ sign_extend {})", node.width - terms.width(node.args[0])),
    };
    apply(operator, node, |arg| vector(terms, arg))
}

/// An operation overflows when its result differs from that in a type wide enough for any.
fn overflow(terms: &Terms, op: Arith, signed: bool, a: Term, b: Term) -> String {
    let (operator, extra) = match op {
        Arith::Add => ("bvadd", 1),
        Arith::Sub => ("bvsub", 1),
        Arith::Mul => ("bvmul", terms.width(a)),
    };
    let extend = format!("(_ {}_extend {extra})", if signed { "sign" } else { "zero" });
    let (width, a, b) = (terms.width(a), vector(terms, a), vector(terms, b));
    let differs = format!("(distinct ({extend} ({operator} {a} {b})) ({operator} ({extend} {a}) ({extend} {b})))");
    if op != Arith::Mul || signed {
        return differs;
    }
    // Two factors of half the width never overflow, which a solver cannot see in a wide multiplier.
    let (top, half) = (width - 1, width / 2);
    let is_long = |factor: &str| format!("(distinct ((_ extract {top} {half}) {factor}) (_ bv0 {}))", width - half);
    format!("(and (or {} {}) {differs})", is_long(&a), is_long(&b))
}
