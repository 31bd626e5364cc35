//! The shape of a term. There is one sort, the bit-vector; a condition has width 1.

use llrefine_num::{Bits, FloatFormat, Rounding};
use smallvec::SmallVec;

/// An index into a [`Terms`](super::Terms) arena. A term's arguments are always older than the term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(pub(super) u32);

impl Term {
    pub const FALSE: Term = Term(0);
    pub const TRUE: Term = Term(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// An uninterpreted function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Func(pub(super) u32);

impl Func {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub kind: Kind,
    pub args: SmallVec<[Term; 3]>,
    pub width: u32,
}

/// Bit-vector operations mean what they mean in SMT-LIB, division by zero and over-long shifts included.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Const(Bits),
    /// A free variable, by its number.
    Var(u32),
    App(Func),
    Not,
    And,
    Or,
    Xor,
    Ite,
    Eq,
    Ult,
    Slt,
    Add,
    Neg,
    Mul,
    UDiv,
    URem,
    SDiv,
    SRem,
    Shl,
    LShr,
    AShr,
    /// The high part, then the low part.
    Concat,
    /// `width` bits, from bit `low` up.
    Extract {
        low: u32,
    },
    SExt,
    /// Whether the sum, difference or product of the two arguments leaves their type's range.
    Overflow {
        op: Arith,
        signed: bool,
    },
    Float(FloatOp, FloatFormat),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arith {
    Add,
    Sub,
    Mul,
}

/// IEEE 754 operations on bit patterns, rounding to nearest even. A NaN result is always the format's positive quiet
/// NaN with an empty payload. The node's format is that of its floating-point arguments, or else of its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatOp {
    Add,
    Mul,
    Div,
    Fma,
    Sqrt,
    /// C's `fmod`.
    Rem,
    Round(Rounding),
    /// To another format.
    Convert(FloatFormat),
    FromInt {
        signed: bool,
    },
    /// Towards zero, to the node's width; zero when the result does not fit, or for a NaN.
    ToInt {
        signed: bool,
    },
}

impl super::Terms {
    /// The terms from this index on, oldest first.
    pub fn terms_from(&self, index: usize) -> impl Iterator<Item = Term> + use<> {
        (index as u32..self.len() as u32).map(Term)
    }
}
