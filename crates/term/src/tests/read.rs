//! Reads terms written as S-expressions: `(add x:8 -1:8)`. A leaf is a name or a number, then its width.
//!
//! `(let NAME VALUE BODY)` names a term. The floating-point operations are on halves and singles.

use crate::{Arith, FloatOp, Term, Terms};
use llrefine_num::{Bits, FloatFormat, Rounding};
use std::collections::BTreeMap;

pub struct Reader {
    pub terms: Terms,
    names: BTreeMap<String, Term>,
}

impl Reader {
    pub fn new(rewrite: bool) -> Reader {
        Reader { terms: Terms::new(rewrite), names: BTreeMap::new() }
    }

    pub fn read(&mut self, text: &str) -> Term {
        let spaced = text.replace('(', " ( ").replace(')', " ) ");
        self.term(&mut spaced.split_whitespace()).expect("a term")
    }

    /// `None` at a closing bracket.
    fn term(&mut self, tokens: &mut std::str::SplitWhitespace) -> Option<Term> {
        let head = match tokens.next().unwrap() {
            ")" => return None,
            "(" => tokens.next().unwrap(),
            leaf => return Some(self.leaf(leaf)),
        };
        if head == "let" {
            let (name, value) = (tokens.next().unwrap(), self.term(tokens).unwrap());
            self.names.insert(name.to_owned(), value);
        }
        let args: Vec<Term> = std::iter::from_fn(|| self.term(tokens)).collect();
        Some(if head == "let" { args[0] } else { operation(&mut self.terms, head, &args) })
    }

    fn leaf(&mut self, leaf: &str) -> Term {
        let Some((name, width)) = leaf.split_once(':') else { return self.names[leaf] };
        let width: u32 = width.parse().unwrap();
        let number = name.strip_prefix("0x").map_or(name.parse().ok(), |hex| i128::from_str_radix(hex, 16).ok());
        match number {
            Some(number) => self.terms.constant(Bits::from_u128(width, number as u128)),
            None => *self.names.entry(leaf.to_owned()).or_insert_with(|| self.terms.var(name, width)),
        }
    }
}

/// `head` is a name, with any numbers after full stops: `bits.LOW.WIDTH`, `zext.WIDTH`.
fn operation(t: &mut Terms, head: &str, args: &[Term]) -> Term {
    let parts: Vec<&str> = head.split('.').collect();
    let number = |index: usize| parts[index].parse::<u32>().unwrap();
    let (a, b) = (args[0], args[args.len() - 1]);
    let (format, own) = if t.width(a) == 32 { (FloatFormat::Single, 32) } else { (FloatFormat::Half, 16) };
    let float = |t: &mut Terms, op, width| t.float(op, format, args, width);
    let binary: fn(&mut Terms, Term, Term) -> Term = match parts[0] {
        "not" => return t.not(a),
        "neg" => return t.neg(a),
        "ite" => return t.ite(a, args[1], b),
        "bits" => return t.extract(a, number(1), number(2)),
        "zext" => return t.zext(a, number(1)),
        "sext" => return t.sext(a, number(1)),
        "uaddo" | "saddo" => return t.overflows(Arith::Add, head == "saddo", a, b),
        "usubo" | "ssubo" => return t.overflows(Arith::Sub, head == "ssubo", a, b),
        "umulo" | "smulo" => return t.overflows(Arith::Mul, head == "smulo", a, b),
        "fadd" => return float(t, FloatOp::Add, own),
        "fmul" => return float(t, FloatOp::Mul, own),
        "fdiv" => return float(t, FloatOp::Div, own),
        "ceil" => return float(t, FloatOp::Round(Rounding::Up), own),
        "sitofp" | "uitofp" => return float(t, FloatOp::FromInt { signed: head == "sitofp" }, 16),
        "fpext" => return float(t, FloatOp::Convert(FloatFormat::Single), 32),
        "fptrunc" => return float(t, FloatOp::Convert(FloatFormat::Half), 16),
        "and" => Terms::and,
        "or" => Terms::or,
        "xor" => Terms::xor,
        "add" => Terms::add,
        "sub" => Terms::sub,
        "mul" => Terms::mul,
        "udiv" => Terms::udiv,
        "urem" => Terms::urem,
        "sdiv" => Terms::sdiv,
        "srem" => Terms::srem,
        "shl" => Terms::shl,
        "lshr" => Terms::lshr,
        "ashr" => Terms::ashr,
        "eq" => Terms::eq,
        "ne" => Terms::ne,
        "ult" => Terms::ult,
        "ule" => Terms::ule,
        "slt" => Terms::slt,
        "concat" => Terms::concat,
        _ => panic!("no operation {head}"),
    };
    args[1..].iter().fold(a, |left, &right| binary(t, left, right))
}
