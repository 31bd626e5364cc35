//! Prints queries as SMT-LIB.
//!
//! A term of width 1 is a `Bool`, and any other a bit-vector. Floats are bit patterns, and enter the floating-point
//! theory for one operation at a time. Every term is bound to a name, so a script is as long as the query's graph.

mod float;
mod operation;

use super::{Kind, Term, Terms};
use llrefine_num::Bits;
use num_bigint::BigUint;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// Declarations and assertions, with no command to check them.
pub struct Problem {
    pub text: String,
    /// The variables and applications that are declared as constants, by [`name`], arguments first. Their values make
    /// a model.
    pub unknowns: Vec<Term>,
}

/// A whole script that asks whether the assertions can all hold.
pub fn script(terms: &Terms, assertions: &[Term]) -> String {
    portable(terms, assertions).text + "(check-sat)\n"
}

/// The query in standard SMT-LIB, with no deep nesting.
pub fn portable(terms: &Terms, assertions: &[Term]) -> Problem {
    let cone = terms.reachable(assertions);
    let uses = |theory, needs: fn(&Kind) -> bool| match cone.iter().any(|&term| needs(&terms.node(term).kind)) {
        true => theory,
        false => "",
    };
    let (uf, fp) =
        (uses("UF", |kind| matches!(kind, Kind::App(_))), uses("FP", |kind| matches!(kind, Kind::Float(..))));
    let logic = if uf.is_empty() || fp.is_empty() { format!("QF_{uf}BV{fp}") } else { "ALL".into() };
    let mut text = format!("(set-option :produce-models true)\n(set-logic {logic})\n") + &functions(terms, &cone);
    let mut unknowns = Vec::new();
    for term in cone {
        let (name, kind) = (name(term), &terms.node(term).kind);
        if matches!(kind, Kind::Var(_) | Kind::App(_)) {
            unknowns.push(term);
        }
        text += &match kind {
            Kind::Var(_) => declaration(terms, term),
            Kind::App(_) => {
                format!("{}(assert (= {name} {}))\n", declaration(terms, term), operation::print(terms, term))
            }
            _ => match float::definition(terms, term) {
                Some(definition) => format!("{}(assert {definition})\n", declaration(terms, term)),
                None => format!("(define-fun {name} () {} {})\n", sort(terms, term), operation::print(terms, term)),
            },
        };
    }
    text.extend(assertions.iter().map(|&assertion| format!("(assert {})\n", name(assertion))));
    Problem { text, unknowns }
}

/// The query as one assertion, under a quantifier if there are `universal` variables. Uses Z3's extensions.
pub fn for_z3(terms: &Terms, assertions: &[Term], universal: &[Term]) -> Problem {
    let cone = terms.reachable(assertions);
    let mut text = functions(terms, &cone);
    let mut quantified: FxHashSet<Term> = universal.iter().copied().collect();
    let (mut unknowns, mut binders, mut bindings, mut ties) = (Vec::new(), String::new(), String::new(), String::new());
    let mut depth = 0;
    for term in cone {
        let node = terms.node(term);
        if node.args.iter().any(|arg| quantified.contains(arg)) {
            quantified.insert(term);
        }
        match (&node.kind, quantified.contains(&term)) {
            (Kind::Var(_), true) => binders += &format!("({} {})", name(term), sort(terms, term)),
            (Kind::Var(_) | Kind::App(_), false) => {
                unknowns.push(term);
                text += &declaration(terms, term);
                if matches!(node.kind, Kind::App(_)) {
                    ties += &format!("\n(= {} {})", name(term), operation::print(terms, term));
                }
            }
            _ => {
                bindings += &format!("(let (({} {}))\n", name(term), operation::print(terms, term));
                depth += 1;
            }
        }
    }
    let goals: String = assertions.iter().map(|&assertion| name(assertion) + " ").collect();
    let body = format!("{bindings}(and {goals}true{ties}){}", ")".repeat(depth));
    text += &match binders.as_str() {
        "" => format!("(assert\n{body})\n"),
        _ => format!("(assert (forall ({binders})\n{body}))\n"),
    };
    Problem { text, unknowns }
}

/// What a script calls a term.
pub fn name(term: Term) -> String {
    format!("t{}", term.index())
}

/// Reads a constant as solvers print it.
pub fn parse_value(text: &str, width: u32) -> Option<Bits> {
    let text = text.trim();
    let (digits, radix) = match (text, text.get(..2)?) {
        ("true", _) => ("1", 2),
        ("false", _) => ("0", 2),
        (_, "#b") => (&text[2..], 2),
        (_, "#x") => (&text[2..], 16),
        _ => (text.strip_prefix("(_ bv")?.split_whitespace().next()?, 10),
    };
    Some(Bits::from_big(width, &BigUint::parse_bytes(digits.as_bytes(), radix)?))
}

fn sort(terms: &Terms, term: Term) -> String {
    match terms.width(term) {
        1 => "Bool".into(),
        width => format!("(_ BitVec {width})"),
    }
}

fn declaration(terms: &Terms, term: Term) -> String {
    let comment = if matches!(terms.node(term).kind, Kind::Var(_)) { comment(terms.var_name(term)) } else { "".into() };
    format!("(declare-const {} {}){comment}\n", name(term), sort(terms, term))
}

fn functions(terms: &Terms, cone: &[Term]) -> String {
    let applied = |&term: &Term| if let Kind::App(func) = terms.node(term).kind { Some(func) } else { None };
    let mut text = String::new();
    for func in cone.iter().filter_map(applied).collect::<BTreeSet<_>>() {
        let (args, width) = terms.func_signature(func);
        let args: Vec<String> = args.iter().map(|width| format!("(_ BitVec {width})")).collect();
        let comment = comment(terms.func_name(func));
        text += &format!("(declare-fun f{} ({}) (_ BitVec {width})){comment}\n", func.index(), args.join(" "));
    }
    text
}

/// A user's name, which must not be able to end the comment.
fn comment(name: &str) -> String {
    format!(" ; {}", name.replace(|c: char| !c.is_ascii_graphic(), " "))
}
