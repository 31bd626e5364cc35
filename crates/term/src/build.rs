//! The constructors: one for each operation, all in terms of [`Terms::make`].

use super::{Arith, FloatOp, Kind, Term, Terms};
use llrefine_num::{Bits, FloatFormat};

impl Terms {
    pub fn int(&mut self, width: u32, value: u64) -> Term {
        self.constant(Bits::new(width, value))
    }

    pub fn signed(&mut self, width: u32, value: i64) -> Term {
        self.constant(Bits::from_i64(width, value))
    }

    pub fn zero(&mut self, width: u32) -> Term {
        self.int(width, 0)
    }

    pub fn ones(&mut self, width: u32) -> Term {
        self.constant(Bits::ones(width))
    }

    pub fn bool(&self, value: bool) -> Term {
        if value { Term::TRUE } else { Term::FALSE }
    }

    pub fn not(&mut self, a: Term) -> Term {
        self.make(Kind::Not, &[a], self.width(a))
    }

    pub fn neg(&mut self, a: Term) -> Term {
        self.make(Kind::Neg, &[a], self.width(a))
    }

    pub fn and(&mut self, a: Term, b: Term) -> Term {
        self.make(Kind::And, &[a, b], self.width(a))
    }

    pub fn or(&mut self, a: Term, b: Term) -> Term {
        self.make(Kind::Or, &[a, b], self.width(a))
    }

    pub fn xor(&mut self, a: Term, b: Term) -> Term {
        self.make(Kind::Xor, &[a, b], self.width(a))
    }

    pub fn add(&mut self, a: Term, b: Term) -> Term {
        self.make(Kind::Add, &[a, b], self.width(a))
    }

    pub fn mul(&mut self, a: Term, b: Term) -> Term {
        self.make(Kind::Mul, &[a, b], self.width(a))
    }

    pub fn udiv(&mut self, a: Term, b: Term) -> Term {
        self.make(Kind::UDiv, &[a, b], self.width(a))
    }

    pub fn urem(&mut self, a: Term, b: Term) -> Term {
        self.make(Kind::URem, &[a, b], self.width(a))
    }

    pub fn sdiv(&mut self, a: Term, b: Term) -> Term {
        self.make(Kind::SDiv, &[a, b], self.width(a))
    }

    pub fn srem(&mut self, a: Term, b: Term) -> Term {
        self.make(Kind::SRem, &[a, b], self.width(a))
    }

    pub fn shl(&mut self, a: Term, b: Term) -> Term {
        self.make(Kind::Shl, &[a, b], self.width(a))
    }

    pub fn lshr(&mut self, a: Term, b: Term) -> Term {
        self.make(Kind::LShr, &[a, b], self.width(a))
    }

    pub fn ashr(&mut self, a: Term, b: Term) -> Term {
        self.make(Kind::AShr, &[a, b], self.width(a))
    }

    pub fn add_const(&mut self, a: Term, offset: Bits) -> Term {
        if offset.is_zero() {
            return a;
        }
        let offset = self.constant(offset);
        self.add(a, offset)
    }

    pub fn mul_const(&mut self, a: Term, factor: Bits) -> Term {
        let factor = self.constant(factor);
        self.mul(a, factor)
    }

    pub fn sub(&mut self, a: Term, b: Term) -> Term {
        let negated = self.neg(b);
        self.add(a, negated)
    }

    pub fn ite(&mut self, condition: Term, a: Term, b: Term) -> Term {
        self.make(Kind::Ite, &[condition, a, b], self.width(a))
    }

    pub fn implies(&mut self, a: Term, b: Term) -> Term {
        let not_a = self.not(a);
        self.or(not_a, b)
    }

    pub fn eq(&mut self, a: Term, b: Term) -> Term {
        self.make(Kind::Eq, &[a, b], 1)
    }

    pub fn ult(&mut self, a: Term, b: Term) -> Term {
        self.make(Kind::Ult, &[a, b], 1)
    }

    pub fn slt(&mut self, a: Term, b: Term) -> Term {
        self.make(Kind::Slt, &[a, b], 1)
    }

    pub fn ne(&mut self, a: Term, b: Term) -> Term {
        let equal = self.eq(a, b);
        self.not(equal)
    }

    pub fn ule(&mut self, a: Term, b: Term) -> Term {
        let greater = self.ult(b, a);
        self.not(greater)
    }

    pub fn ugt(&mut self, a: Term, b: Term) -> Term {
        self.ult(b, a)
    }

    pub fn uge(&mut self, a: Term, b: Term) -> Term {
        self.ule(b, a)
    }

    pub fn sle(&mut self, a: Term, b: Term) -> Term {
        let greater = self.slt(b, a);
        self.not(greater)
    }

    pub fn sgt(&mut self, a: Term, b: Term) -> Term {
        self.slt(b, a)
    }

    pub fn sge(&mut self, a: Term, b: Term) -> Term {
        self.sle(b, a)
    }

    pub fn is_zero(&mut self, a: Term) -> Term {
        let zero = self.zero(self.width(a));
        self.eq(a, zero)
    }

    /// The top bit.
    pub fn sign(&mut self, a: Term) -> Term {
        self.extract(a, self.width(a) - 1, 1)
    }

    pub fn all(&mut self, conditions: impl IntoIterator<Item = Term>) -> Term {
        conditions.into_iter().fold(Term::TRUE, |a, b| self.and(a, b))
    }

    pub fn any(&mut self, conditions: impl IntoIterator<Item = Term>) -> Term {
        conditions.into_iter().fold(Term::FALSE, |a, b| self.or(a, b))
    }

    pub fn concat(&mut self, high: Term, low: Term) -> Term {
        self.make(Kind::Concat, &[high, low], self.width(high) + self.width(low))
    }

    pub fn extract(&mut self, a: Term, low: u32, width: u32) -> Term {
        let slice = self.make(Kind::Extract { low }, &[a], width);
        self.note_origin(slice, a, low);
        slice
    }

    pub fn trunc(&mut self, a: Term, width: u32) -> Term {
        self.extract(a, 0, width)
    }

    pub fn zext(&mut self, a: Term, width: u32) -> Term {
        assert!(width >= self.width(a), "an extension cannot narrow");
        if width == self.width(a) {
            return a;
        }
        let zeros = self.zero(width - self.width(a));
        self.concat(zeros, a)
    }

    pub fn sext(&mut self, a: Term, width: u32) -> Term {
        self.make(Kind::SExt, &[a], width)
    }

    /// Truncates or extends, as the widths require.
    pub fn resize(&mut self, a: Term, width: u32, signed: bool) -> Term {
        match (width <= self.width(a), signed) {
            (true, _) => self.trunc(a, width),
            (false, true) => self.sext(a, width),
            (false, false) => self.zext(a, width),
        }
    }

    pub fn overflows(&mut self, op: Arith, signed: bool, a: Term, b: Term) -> Term {
        self.make(Kind::Overflow { op, signed }, &[a, b], 1)
    }

    pub fn float(&mut self, op: FloatOp, format: FloatFormat, args: &[Term], width: u32) -> Term {
        self.make(Kind::Float(op, format), args, width)
    }

    /// `a` as a base, unless it is constant, plus a constant.
    pub fn split_offset(&self, a: Term) -> (Option<Term>, Bits) {
        let node = self.node(a);
        match (&node.kind, node.args.last().and_then(|&last| self.as_const(last))) {
            (Kind::Const(value), _) => (None, value.clone()),
            (Kind::Add, Some(offset)) => (Some(node.args[0]), offset.clone()),
            _ => (Some(a), Bits::zero(node.width)),
        }
    }
}
