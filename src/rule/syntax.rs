//! A rule as it was written.

use llrefine_ir::span::Span;
use llrefine_ir::{BinaryOp, CastOp, FloatPredicate, IntPredicate, Type};
use num_bigint::BigInt;

/// A hexadecimal float of this many digits is a double, as in IR. Any other is its type's own bits, as in Alive2.
pub const DOUBLE_DIGITS: usize = 16;

/// Numbers the expressions and statements of one rule, so that a typing is a list.
pub type Id = usize;

#[derive(Clone, Debug, Default)]
pub struct Rule {
    /// The precondition, cut at each outermost `&&`.
    pub clauses: Vec<Expr>,
    /// The constants that the rule computes, as in `C3 = C1 + C2`.
    pub definitions: Vec<Statement>,
    pub source: Vec<Statement>,
    pub target: Vec<Statement>,
    /// The `=>`.
    pub arrow: Span,
    /// One more than the last `Id`.
    pub ids: usize,
    /// Each place that is not taken as it was written, and how it is taken. A result lists them.
    pub readings: Vec<(Span, String)>,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub id: Id,
    pub span: Span,
    /// A value with its `%`, or a constant.
    pub name: Option<String>,
    pub operation: Operation,
    pub flags: Vec<&'static str>,
    pub operands: Vec<Expr>,
    /// The type of the result, if it is written.
    pub ty: Option<Written>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operation {
    Copy,
    Binary(BinaryOp),
    FNeg,
    Freeze,
    Cast(CastOp),
    ZExtOrTrunc,
    ICmp(IntPredicate),
    FCmp(FloatPredicate),
    Select,
    ExtractElement,
    InsertElement,
    /// `None` is a poison lane.
    Shuffle(Vec<Option<u32>>),
    ExtractValue(Vec<u32>),
    InsertValue(Vec<u32>),
    /// The type that it steps over, once that is read, and an `Id` for that type.
    GetElementPtr(Option<(Id, Written)>),
    /// The pattern is that of `parse::intrinsic`.
    Intrinsic {
        name: String,
        pattern: &'static str,
        /// The types that its name ends in, as in `@llvm.ctpop.i8`.
        suffixes: Vec<Written>,
    },
    Call {
        callee: String,
        attributes: String,
    },
    AssumeNonPoison,
    Ret,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Written {
    Scalar(Type),
    /// A name such as `Ty`, which is one type throughout the rule.
    Named(String),
    Vector(u32, Box<Written>),
    Array(u32, Box<Written>),
    Struct(Vec<Written>),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub id: Id,
    pub span: Span,
    pub ty: Option<Written>,
    pub kind: Kind,
    pub args: Vec<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// A value with its `%`, or a symbolic constant.
    Name(String),
    Integer(BigInt),
    /// The digits after `0x`. Of a float, they are its bits.
    Hex(String),
    /// In decimal, since each type rounds it in its own way.
    Float(String),
    Limit(Limit),
    Bool(bool),
    /// `undef`, `poison`, `zeroinitializer` or `null`.
    Keyword(&'static str),
    Vector,
    Array,
    Struct,
    Number(Function),
    Condition(Predicate),
}

/// An integer that has a name, since its digits depend on the width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    SignedMin,
    SignedMax,
    UnsignedMax,
}

/// The operators and functions that give a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Binary(BinaryOp),
    Negate,
    Complement,
    Abs,
    /// By the name of its intrinsic.
    MinMax(&'static str),
    Cast(CastOp),
    ZExtOrTrunc,
    Width,
    Log2,
    /// By the name of its intrinsic.
    Count(&'static str),
    SignBits,
    KnownZero,
    KnownOne,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Predicate {
    And,
    Or,
    Not,
    Compare(IntPredicate),
    PowerOf2,
    PowerOf2OrZero,
    SignBit,
    ShiftedMask,
    Mask,
    /// A comparison with zero.
    Sign(IntPredicate),
    MaskedValueIsZero,
    /// By the name of the intrinsic that reports the overflow.
    NoOverflow(&'static str),
    /// By the shift that undoes it.
    NoShiftOverflow(BinaryOp),
    /// By its mask for `llvm.is.fpclass`.
    FloatClass(u32),
    OneUse,
    IsConstant,
}

impl Expr {
    /// This expression and all that it holds, but for what is under `width`, which is not evaluated.
    pub fn evaluated(&self) -> Vec<&Expr> {
        let args = if self.kind == Kind::Number(Function::Width) { &[][..] } else { &self.args };
        std::iter::once(self).chain(args.iter().flat_map(Expr::evaluated)).collect()
    }

    pub fn name(&self) -> Option<&str> {
        if let Kind::Name(name) = &self.kind { Some(name) } else { None }
    }

    /// Its name, if it is a value and not a constant.
    pub fn value(&self) -> Option<&str> {
        self.name().filter(|name| is_value(name))
    }

    /// The value that it asks an analysis about, as `computeKnownZeroBits(%x)` does.
    pub fn analysed(&self) -> Option<&str> {
        match self.kind {
            Kind::Number(Function::SignBits | Function::KnownZero | Function::KnownOne) => self.args[0].value(),
            _ => None,
        }
    }

    /// A part that asks an analysis about an expression of values, which has no answer of its own to stand for.
    pub fn analysis_of_computed_value(&self) -> Option<&Expr> {
        let asks = matches!(self.kind, Kind::Number(Function::SignBits | Function::KnownZero | Function::KnownOne));
        if asks && self.analysed().is_none() && !self.args[0].values().is_empty() {
            return Some(self);
        }
        self.args.iter().find_map(Expr::analysis_of_computed_value)
    }

    /// The values that it computes with. What an analysis answers is a constant, so that one's value is not among them.
    pub fn values(&self) -> Vec<&Expr> {
        match self.kind {
            Kind::Number(Function::Width) | Kind::Condition(Predicate::OneUse | Predicate::IsConstant) => vec![],
            _ if self.analysed().is_some() => vec![],
            _ if self.value().is_some() => vec![self],
            _ => self.args.iter().flat_map(Expr::values).collect(),
        }
    }
}

impl Rule {
    pub fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.source.iter().chain(&self.definitions).chain(&self.target)
    }

    /// Every operand and clause, the source's first.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.statements().flat_map(|statement| &statement.operands).chain(&self.clauses)
    }
}

impl Statement {
    pub fn defines(&self, name: &str) -> bool {
        self.name.as_deref() == Some(name)
    }
}

pub fn is_value(name: &str) -> bool {
    name.starts_with('%')
}
