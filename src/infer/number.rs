//! Constant expressions that can be evaluated at a sample. A value here only guides the search: no proof rests on it.

use super::space::{Sample, Space};
use crate::rule::Spelled;
use crate::rule::syntax::{Expr, Function, Kind, Limit};
use llrefine_ir::{BinaryOp, CastOp};
use llrefine_num::Bits;
use num_traits::ToPrimitive;
use std::rc::Rc;

/// In the place of a type's index: the type of counts that meet no constant, as in `log2(C) < width(%x)`.
pub const COUNT: usize = usize::MAX;
const COUNT_WIDTH: u32 = 32;

#[derive(Clone)]
pub struct Number {
    pub ty: usize,
    pub form: Form,
    /// How hard it is to read: about the number of its parts.
    pub cost: u32,
}

#[derive(Clone)]
pub enum Form {
    Constant(usize),
    Integer(i64),
    Limit(Limit),
    /// Of the type with this index.
    Width(usize),
    Apply(Function, Rc<[Number]>),
}

/// Is the type of the result unrelated to that of the argument?
fn changes_type(function: Function) -> bool {
    use Function::*;
    matches!(function, Cast(_) | ZExtOrTrunc | Log2 | Count(_))
}

impl Number {
    pub fn leaf(ty: usize, form: Form) -> Number {
        Number { ty, form, cost: 1 }
    }

    pub fn integer(ty: usize, value: i64) -> Number {
        Number::leaf(ty, Form::Integer(value))
    }

    pub fn apply(ty: usize, function: Function, args: &[&Number]) -> Number {
        let cost = 1 + args.iter().map(|arg| arg.cost).sum::<u32>();
        Number { ty, form: Form::Apply(function, args.iter().copied().cloned().collect()), cost }
    }

    pub fn unary(&self, function: Function) -> Number {
        Number::apply(self.ty, function, &[self])
    }

    pub fn binary(&self, op: BinaryOp, other: &Number) -> Number {
        Number::apply(self.ty, Function::Binary(op), &[self, other])
    }

    /// An expression of the rule, if it computes with constants and widths alone.
    pub fn of(expr: &Expr, space: &Space) -> Option<Number> {
        let ty = space.type_of(expr.id)?;
        let form = match &expr.kind {
            Kind::Name(name) => Form::Constant(space.constants.iter().position(|constant| constant.name == *name)?),
            Kind::Integer(value) => Form::Integer(value.to_i64()?),
            Kind::Limit(limit) => Form::Limit(*limit),
            Kind::Number(Function::Width) => Form::Width(space.type_of(expr.args[0].id)?),
            Kind::Number(Function::SignBits | Function::KnownZero | Function::KnownOne) => return None,
            Kind::Number(function) => {
                let args: Vec<_> = expr.args.iter().map(|arg| Number::of(arg, space)).collect::<Option<_>>()?;
                let keeps_its_type = !changes_type(*function) || args[0].fixes_its_type();
                return keeps_its_type.then(|| Number::apply(ty, *function, &args.iter().collect::<Vec<_>>()));
            }
            _ => return None,
        };
        Some(Number::leaf(ty, form))
    }

    /// Would its text have this type wherever it stood? `C + 1` would, and `zext(C)` takes the type of its place.
    pub fn fixes_its_type(&self) -> bool {
        match &self.form {
            Form::Constant(_) => true,
            Form::Apply(function, args) => !changes_type(*function) && args.iter().any(Number::fixes_its_type),
            _ => false,
        }
    }

    /// Can it be compared as signed at every width? A typing is left out in which a 1 or a count would be negative.
    pub fn may_be_signed(&self) -> bool {
        use BinaryOp::*;
        match &self.form {
            _ if self.ty == COUNT => true,
            Form::Integer(value) => *value <= 0,
            Form::Width(_) | Form::Apply(Function::Log2 | Function::Count(_), _) => false,
            Form::Apply(Function::Binary(Add | Sub | Mul) | Function::Negate, args) => {
                args.iter().all(Number::may_be_signed)
            }
            _ => true,
        }
    }

    pub fn width(&self, sample: &Sample) -> u32 {
        if self.ty == COUNT { COUNT_WIDTH } else { sample.widths[self.ty] }
    }

    /// `None` if it divides by zero.
    pub fn value(&self, sample: &Sample) -> Option<Bits> {
        let width = self.width(sample);
        Some(match &self.form {
            Form::Constant(index) => sample.values[*index].clone(),
            Form::Integer(value) => Bits::from_i64(width, *value),
            Form::Limit(Limit::SignedMin) => Bits::min_signed(width),
            Form::Limit(Limit::SignedMax) => Bits::max_signed(width),
            Form::Limit(Limit::UnsignedMax) => Bits::ones(width),
            Form::Width(ty) => Bits::new(width, sample.widths[*ty].into()),
            Form::Apply(function, args) => {
                let first = args[0].value(sample)?;
                let second = args.get(1).map_or_else(|| Some(first.clone()), |arg| arg.value(sample))?;
                compute(*function, width, &first, &second)?
            }
        })
    }

    pub fn spelled(&self, space: &Space) -> Spelled {
        let name = |name: &String| Spelled::new(&Kind::Name(name.clone()), &[]);
        match &self.form {
            Form::Constant(index) => name(&space.constants[*index].name),
            Form::Integer(value) => Spelled::new(&Kind::Integer((*value).into()), &[]),
            Form::Limit(limit) => Spelled::new(&Kind::Limit(*limit), &[]),
            Form::Width(ty) => Spelled::new(&Kind::Number(Function::Width), &[name(&space.types[*ty].name)]),
            Form::Apply(function, args) => {
                Spelled::new(&Kind::Number(*function), &args.iter().map(|arg| arg.spelled(space)).collect::<Vec<_>>())
            }
        }
    }
}

/// A function of one argument takes no notice of `y`.
pub fn compute(function: Function, width: u32, x: &Bits, y: &Bits) -> Option<Bits> {
    use BinaryOp::*;
    let count = |count: u32| Bits::new(width, count.into());
    let pick = |first: bool| if first { x.clone() } else { y.clone() };
    Some(match function {
        Function::Binary(UDiv | SDiv | URem | SRem) if y.is_zero() => return None,
        Function::Binary(Add) => x.add(y),
        Function::Binary(Sub) => x.sub(y),
        Function::Binary(Mul) => x.mul(y),
        Function::Binary(UDiv) => x.udiv(y),
        Function::Binary(SDiv) => x.sdiv(y),
        Function::Binary(URem) => x.urem(y),
        Function::Binary(SRem) => x.srem(y),
        Function::Binary(Shl) => x.shl(y),
        Function::Binary(LShr) => x.lshr(y),
        Function::Binary(AShr) => x.ashr(y),
        Function::Binary(And) => x.and(y),
        Function::Binary(Or) => x.or(y),
        Function::Binary(Xor) => x.xor(y),
        Function::Negate => x.neg(),
        Function::Complement => x.not(),
        Function::Abs => x.abs(),
        Function::MinMax("smin") => pick(x.slt(y)),
        Function::MinMax("smax") => pick(y.slt(x)),
        Function::MinMax("umin") => pick(x.ult(y)),
        Function::MinMax("umax") => pick(y.ult(x)),
        Function::Cast(CastOp::SExt) => x.sext(width),
        Function::Cast(CastOp::ZExt | CastOp::Trunc) | Function::ZExtOrTrunc => x.zext(width),
        Function::Log2 => count(x.width() - 1).sub(&count(x.leading_zeros())),
        Function::Count("ctlz") => count(x.leading_zeros()),
        Function::Count("cttz") => count(x.trailing_zeros()),
        Function::Count("ctpop") => count(x.count_ones()),
        _ => return None,
    })
}
