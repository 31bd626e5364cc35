//! Literals and constant expressions. These mean what they do on `APInt`: they wrap, a shift by the width or more
//! shifts every bit out, and the only thing undefined is division by zero.

use super::{Value, Writer, list, precondition};
use crate::rule::syntax::{DOUBLE_DIGITS, Expr, Function, Kind, Limit};
use crate::rule::typing::bits;
use llrefine_ir::BinaryOp::{self, *};
use llrefine_ir::{FloatKind, IntPredicate, Type};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

/// `value`, wrapped to the width of `ty`.
pub(super) fn integer(ty: &Type, value: impl Into<BigInt>) -> Value {
    let mask: BigInt = (BigInt::from(1) << bits(ty)) - 1;
    Value { ty: ty.clone(), text: (value.into() & mask).to_string() }
}

pub(super) fn least(ty: &Type) -> Value {
    integer(ty, BigInt::from(1) << (bits(ty) - 1))
}

pub(super) fn boolean(value: bool) -> Value {
    Value { ty: Type::Int(1), text: value.to_string() }
}

/// A scalar literal in IR's spelling.
fn literal(kind: &Kind, ty: &Type) -> String {
    let hex = |digits: &str| BigInt::parse_bytes(digits.as_bytes(), 16).unwrap_or_default();
    match (kind, ty) {
        (Kind::Bool(value), _) => value.to_string(),
        (Kind::Limit(Limit::SignedMin), _) => least(ty).text,
        (Kind::Limit(Limit::SignedMax), _) => integer(ty, (BigInt::from(1) << (bits(ty) - 1)) - 1).text,
        (Kind::Limit(Limit::UnsignedMax), _) => integer(ty, -1).text,
        (Kind::Hex(digits), Type::Float(_)) if digits.len() == DOUBLE_DIGITS => format!("0x{digits}"),
        (Kind::Hex(digits), Type::Float(kind)) => float(*kind, hex(digits).to_u128().unwrap_or(u128::MAX)),
        (Kind::Hex(digits), _) => hex(digits).to_string(),
        (Kind::Integer(value), Type::Float(_)) => literal(&Kind::Float(value.to_string()), ty),
        (Kind::Integer(value), _) => value.to_string(),
        (Kind::Float(value), Type::Float(kind)) => {
            let rounded = kind.format().and_then(|format| format.from_decimal(value)?.to_u128());
            float(*kind, rounded.expect("typing leaves out the formats that it does not fit"))
        }
        _ => unreachable!("typing gives each literal a type of its kind"),
    }
}

fn float(kind: FloatKind, bits: u128) -> String {
    match kind {
        FloatKind::Half => format!("0xH{bits:04X}"),
        FloatKind::BFloat => format!("0xR{bits:04X}"),
        FloatKind::Fp128 => format!("0xL{:016X}{:016X}", bits as u64, bits >> 64),
        _ => format!("bitcast (i{} {bits} to {})", kind.bits(), Type::Float(kind)),
    }
}

impl Writer<'_> {
    /// A value that it mentions is taken without its guard.
    pub(super) fn number(&mut self, expr: &Expr) -> Value {
        let ty = self.typing.of(expr.id);
        let text = match &expr.kind {
            Kind::Name(name) => {
                return self.guards.get(name).and_then(|guard| guard.1.as_ref()).unwrap_or(&self.seen[name]).clone();
            }
            Kind::Number(function) => return self.function_of(expr, *function, ty),
            Kind::Keyword(keyword) => keyword.to_string(),
            Kind::Vector => format!("<{}>", self.elements(expr)),
            Kind::Array => format!("[{}]", self.elements(expr)),
            Kind::Struct => format!("{{{}}}", self.elements(expr)),
            kind if ty != *ty.scalar() => format!("splat ({} {})", ty.scalar(), literal(kind, ty.scalar())),
            kind => literal(kind, &ty),
        };
        Value { ty, text }
    }

    fn elements(&mut self, expr: &Expr) -> String {
        list(expr.args.iter().map(|element| self.number(element)))
    }

    /// As `number`, for what is then used twice: both uses must see one reading of undef.
    pub(super) fn fixed(&mut self, expr: &Expr) -> Value {
        let value = self.number(expr);
        if expr.values().is_empty() { value } else { self.emit(value.ty.clone(), format!("freeze {value}")) }
    }

    fn function_of(&mut self, expr: &Expr, function: Function, ty: Type) -> Value {
        let width = bits(&self.typing.of(expr.args[0].id));
        if function == Function::Width {
            return integer(&ty, width);
        } else if expr.analysed().is_some() {
            let answer = self.seen[&precondition::question(expr)].clone();
            return self.resize(&answer, &ty);
        } else if let Type::Float(kind) = ty {
            return self.float_function(expr, function, kind);
        }
        let reads_twice =
            matches!(function, Function::Binary(Shl | LShr | AShr | UDiv | SDiv | URem | SRem) | Function::SignBits);
        let args: Vec<_> =
            expr.args.iter().map(|arg| if reads_twice { self.fixed(arg) } else { self.number(arg) }).collect();
        let x = &args[0];
        match function {
            Function::Binary(op @ (Shl | LShr | AShr)) => self.shift(op, x, &args[1]),
            Function::Binary(op @ (UDiv | SDiv | URem | SRem)) => self.divide(op, x, &args[1]),
            Function::Binary(op) => self.binary(op, x, &args[1]),
            Function::Negate => self.binary(Sub, &integer(&ty, 0), x),
            Function::Complement | Function::KnownZero => self.binary(Xor, x, &integer(&ty, -1)),
            Function::KnownOne | Function::Width => x.clone(),
            Function::Abs => self.intrinsic("abs", ty, &[x.clone(), boolean(false)]),
            Function::MinMax(name) => self.intrinsic(name, ty, &args),
            Function::Cast(op) => self.emit(ty.clone(), format!("{} {x} to {ty}", op.keyword())),
            Function::ZExtOrTrunc => self.resize(x, &ty),
            Function::Count(name) => {
                let count = self.count(name, x);
                self.resize(&count, &ty)
            }
            Function::SignBits => {
                let count = self.sign_bits(x);
                self.resize(&count, &ty)
            }
            Function::Log2 => {
                let zeros = self.count("ctlz", x);
                let zeros = self.resize(&zeros, &ty);
                self.binary(Sub, &integer(&ty, width - 1), &zeros)
            }
        }
    }

    /// Arithmetic rounds to nearest, as `APFloat` is told to. A constant is one value, so a NaN that comes of it is the
    /// preferred quiet one, and not any that the instruction may give.
    fn float_function(&mut self, expr: &Expr, function: Function, kind: FloatKind) -> Value {
        let (ty, args): (_, Vec<_>) = (Type::Float(kind), expr.args.iter().map(|arg| self.fixed(arg)).collect());
        let x = &args[0];
        let result = match function {
            Function::Negate => return self.emit(ty, format!("fneg {x}")),
            Function::Abs => return self.intrinsic("fabs", ty, &args),
            Function::Cast(op) => self.emit(ty.clone(), format!("{} {x} to {ty}", op.keyword())),
            Function::Binary(Add) => self.binary(FAdd, x, &args[1]),
            Function::Binary(Sub) => self.binary(FSub, x, &args[1]),
            Function::Binary(Mul) => self.binary(FMul, x, &args[1]),
            Function::Binary(SDiv) => self.binary(FDiv, x, &args[1]),
            Function::Binary(SRem) => self.binary(FRem, x, &args[1]),
            _ => unreachable!("typing gives the other functions integers"),
        };
        let nan = kind.format().and_then(|format| format.from_f64(f64::from_bits(0x7ff8 << 48)).to_u128());
        let nan = Value { ty, text: float(kind, nan.expect("rules have only the IEEE formats")) };
        let is_nan = self.emit(Type::Int(1), format!("fcmp uno {result}, {}", result.text));
        self.select(&is_nan, &nan, &result)
    }

    pub(super) fn binary(&mut self, op: BinaryOp, x: &Value, y: &Value) -> Value {
        self.emit(x.ty.clone(), format!("{} {x}, {}", op.keyword(), y.text))
    }

    pub(super) fn compare(&mut self, predicate: IntPredicate, x: &Value, y: &Value) -> Value {
        // Floats compare as in C: only `!=` holds of a NaN, and the two zeros are equal.
        let instruction = match (&x.ty, predicate) {
            (Type::Float(_), IntPredicate::Eq) => "fcmp oeq".into(),
            (Type::Float(_), IntPredicate::Ne) => "fcmp une".into(),
            (Type::Float(_), signed) => signed.keyword().replacen('s', "fcmp o", 1),
            _ => format!("icmp {}", predicate.keyword()),
        };
        self.emit(Type::Int(1), format!("{instruction} {x}, {}", y.text))
    }

    pub(super) fn compare_to(&mut self, predicate: IntPredicate, x: &Value, literal: impl Into<BigInt>) -> Value {
        self.compare(predicate, x, &integer(&x.ty, literal))
    }

    pub(super) fn resize(&mut self, x: &Value, ty: &Type) -> Value {
        let op = if bits(&x.ty) < bits(ty) { "zext" } else { "trunc" };
        if x.ty == *ty { x.clone() } else { self.emit(ty.clone(), format!("{op} {x} to {ty}")) }
    }

    pub(super) fn count(&mut self, name: &str, x: &Value) -> Value {
        let args = [x.clone(), boolean(false)];
        self.intrinsic(name, x.ty.clone(), if name == "ctpop" { &args[..1] } else { &args })
    }

    fn sign_bits(&mut self, x: &Value) -> Value {
        let sign = self.binary(AShr, x, &integer(&x.ty, bits(&x.ty) - 1));
        let magnitude = self.binary(Xor, x, &sign);
        self.count("ctlz", &magnitude)
    }

    fn shift(&mut self, op: BinaryOp, x: &Value, amount: &Value) -> Value {
        let last = integer(&x.ty, bits(&x.ty) - 1);
        let in_range = self.compare(IntPredicate::Ule, amount, &last);
        let shifted = self.binary(op, x, amount);
        let emptied = if op == AShr { self.binary(AShr, x, &last) } else { integer(&x.ty, 0) };
        self.select(&in_range, &shifted, &emptied)
    }

    fn divide(&mut self, op: BinaryOp, x: &Value, divisor: &Value) -> Value {
        let one = integer(&x.ty, 1);
        let mut safe = divisor.clone();
        if self.divisors.is_some() {
            let nonzero = self.compare_to(IntPredicate::Ne, divisor, 0);
            safe = self.select(&nonzero, divisor, &one);
            self.divisors.iter_mut().for_each(|divisors| divisors.push(nonzero.clone()));
        }
        if matches!(op, UDiv | URem) {
            return self.binary(op, x, &safe);
        }
        // Dividing by -1 negates, so that the least integer wraps.
        let (negates, zero) = (self.compare_to(IntPredicate::Eq, &safe, -1), integer(&x.ty, 0));
        let dividend = self.select(&negates, &zero, x);
        let result = self.binary(op, &dividend, &safe);
        if op == SRem {
            return result;
        }
        let negated = self.binary(Sub, &zero, x);
        self.select(&negates, &negated, &result)
    }
}
