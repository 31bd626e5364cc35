//! Writes expressions in the rule language, with the brackets that a reader of C would expect.

use super::read::vocabulary::{COMPARISON, FUNCTIONS, LIMITS, OPERATORS, SUM};
use super::syntax::{Expr, Function, Kind, Predicate, Written};
use llrefine_ir::BinaryOp;
use std::fmt;

/// The precedence of what never needs brackets.
const TIGHTEST: u8 = u8::MAX;

/// The text of an expression, and how tightly its outermost operator binds.
#[derive(Clone)]
pub struct Spelled {
    pub text: String,
    precedence: u8,
}

impl Spelled {
    /// The expression of this kind with these arguments.
    pub fn new(kind: &Kind, args: &[Spelled]) -> Spelled {
        if let Some((token, precedence, _)) = OPERATORS.iter().find(|operator| operator.2 == *kind) {
            return Spelled::infix(token, *precedence, &args[0], &args[1]);
        }
        let list = || args.iter().map(|arg| &*arg.text).collect::<Vec<_>>().join(", ");
        let text = match kind {
            Kind::Name(text) | Kind::Float(text) => text.clone(),
            Kind::Integer(value) => value.to_string(),
            Kind::Hex(digits) => format!("0x{digits}"),
            Kind::Limit(limit) => LIMITS.iter().filter(|named| named.1 == *limit).map(|named| named.0).collect(),
            Kind::Bool(value) => value.to_string(),
            Kind::Keyword(keyword) => keyword.to_string(),
            Kind::Vector => format!("<{}>", list()),
            Kind::Array => format!("[{}]", list()),
            Kind::Struct => format!("{{{}}}", list()),
            Kind::Number(Function::Negate) => format!("-{}", args[0].at_least(TIGHTEST)),
            Kind::Number(Function::Complement) => format!("~{}", args[0].at_least(TIGHTEST)),
            Kind::Condition(Predicate::Not) => format!("!{}", args[0].at_least(TIGHTEST)),
            Kind::Number(_) | Kind::Condition(_) => {
                let function = FUNCTIONS.iter().find(|function| function.2 == *kind);
                format!("{}({})", function.expect("what is no operator has a name").0, list())
            }
        };
        Spelled { text, precedence: TIGHTEST }
    }

    pub fn binary(op: BinaryOp, left: Spelled, right: Spelled) -> Spelled {
        Spelled::new(&Kind::Number(Function::Binary(op)), &[left, right])
    }

    pub fn condition(predicate: Predicate, args: &[Spelled]) -> Spelled {
        Spelled::new(&Kind::Condition(predicate), args)
    }

    /// The parts with `&&` or `||` between them. With no part, it is what such a join starts from.
    pub fn joined(joint: Predicate, parts: impl IntoIterator<Item = Spelled>) -> Spelled {
        let joined = parts.into_iter().reduce(|left, right| Spelled::condition(joint, &[left, right]));
        joined.unwrap_or_else(|| Spelled::new(&Kind::Bool(joint == Predicate::And), &[]))
    }

    fn infix(token: &str, precedence: u8, left: &Spelled, right: &Spelled) -> Spelled {
        let is_logic = precedence < COMPARISON;
        let least = match precedence {
            _ if is_logic => COMPARISON,
            COMPARISON => SUM,
            SUM => SUM + 1,
            _ => TIGHTEST,
        };
        let side = |side: &Spelled, chains: bool| match chains && side.precedence == precedence {
            true => side.text.clone(),
            false => side.at_least(least),
        };
        let text = format!("{} {token} {}", side(left, is_logic || precedence == SUM), side(right, is_logic));
        Spelled { text, precedence }
    }

    fn at_least(&self, precedence: u8) -> String {
        if self.precedence < precedence { format!("({})", self.text) } else { self.text.clone() }
    }
}

impl Expr {
    pub fn spelled(&self) -> Spelled {
        let spelled = Spelled::new(&self.kind, &self.args.iter().map(Expr::spelled).collect::<Vec<_>>());
        match &self.ty {
            Some(ty) => Spelled { text: format!("{ty} {}", spelled.text), ..spelled },
            None => spelled,
        }
    }
}

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Written::Scalar(ty) => write!(f, "{ty}"),
            Written::Named(name) => f.write_str(name),
            Written::Vector(len, element) => write!(f, "<{len} x {element}>"),
            Written::Array(len, element) => write!(f, "[{len} x {element}]"),
            Written::Struct(fields) => {
                write!(f, "{{{}}}", fields.iter().map(Written::to_string).collect::<Vec<_>>().join(", "))
            }
        }
    }
}
