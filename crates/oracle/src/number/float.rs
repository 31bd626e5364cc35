//! The instructions on floats, the fast-math flags, and LangRef's rules for NaNs.

use super::Outcome;
use crate::machine::Machine;
use crate::stop::{Step, Stop};
use crate::value::{Lane, Value, lane_types, width_of};
use llrefine_ir::{Attribute, BinaryOp, CastOp, Flags, FloatPredicate, StringAttribute, Type};
use llrefine_num::{Bits, FloatFormat};
use std::cmp::Ordering;

/// The classes of `llvm.is.fpclass`.
pub const SIGNALLING: u64 = 0x1;
const INFINITE: u64 = 0x204;
const SUBNORMAL: u64 = 0x90;

pub fn format_of(ty: &Type) -> Step<FloatFormat> {
    let format = if let Type::Float(kind) = ty.scalar() { kind.format() } else { None };
    format.ok_or(Stop::Unsure("a float that is not of IEEE 754"))
}

pub fn magnitude(a: &Bits) -> Bits {
    a.and(&Bits::max_signed(a.width()))
}

pub fn negated(a: &Bits) -> Bits {
    a.xor(&Bits::min_signed(a.width()))
}

/// The bit of `llvm.is.fpclass`'s mask that a value has.
pub fn float_class(format: FloatFormat, a: &Bits) -> u64 {
    if format.is_nan(a) {
        return if a.bit(format.fraction_bits() - 1) { 0x2 } else { SIGNALLING };
    }
    let distance_from_zero = match magnitude(a) {
        size if size.is_zero() => 0,
        size if size.extract(format.fraction_bits(), format.exponent_bits()).is_zero() => 1,
        size if size != format.infinity() => 2,
        _ => 3,
    };
    if a.is_negative() { 0x20 >> distance_from_zero } else { 0x40 << distance_from_zero }
}

/// `None` if either is a NaN. The two zeros are equal.
pub fn order(format: FloatFormat, a: &Bits, b: &Bits) -> Option<Ordering> {
    let key = |x: &Bits| if x.is_negative() { magnitude(x).neg() } else { x.clone() }.to_signed_big();
    (!format.is_nan(a) && !format.is_nan(b)).then(|| key(a).cmp(&key(b)))
}

/// LangRef "Behavior of Floating-Point NaN values": either sign, with the preferred payload or that of an operand.
fn nans(from: FloatFormat, to: FloatFormat, operands: &[Bits]) -> Vec<Bits> {
    let mut results = vec![to.quiet_nan()];
    for operand in operands.iter().filter(|operand| from.is_nan(operand)) {
        let fraction = operand.extract(0, from.fraction_bits()).concat(&Bits::zero(to.fraction_bits()));
        let unchanged = fraction.extract(from.fraction_bits(), to.fraction_bits()).zext(to.width()).or(&to.infinity());
        results.push(unchanged.or(&to.quiet_nan()));
        results.extend(to.is_nan(&unchanged).then_some(unchanged));
    }
    results.iter().flat_map(|nan| [nan.clone(), negated(nan)]).collect()
}

/// What sort of operation on floats it is.
#[derive(Clone, Copy)]
pub struct FloatOp {
    pub flags: Flags,
    /// Of the operands that are floats, and of the result if that is one.
    pub from: Option<FloatFormat>,
    pub to: Option<FloatFormat>,
    /// False for `fneg`, `fabs`, `copysign`, `select` and `phi`, which keep a NaN's bits.
    pub is_math: bool,
}

impl FloatOp {
    pub fn math(flags: Flags, ty: &Type) -> Step<FloatOp> {
        let format = Some(format_of(ty)?);
        Ok(FloatOp { flags, from: format, to: format, is_math: true })
    }

    pub fn on_bits(flags: Flags, ty: &Type) -> Step<FloatOp> {
        Ok(FloatOp { is_math: false, ..FloatOp::math(flags, ty)? })
    }

    fn is_forbidden(&self, format: Option<FloatFormat>, a: &Bits) -> bool {
        format.is_some_and(|format| {
            (self.flags.has(Flags::NNAN) && format.is_nan(a))
                || (self.flags.has(Flags::NINF) && float_class(format, a) & INFINITE != 0)
        })
    }

    /// The operands, and under `nsz` also with each zero's other sign.
    fn readings(&self, operands: &[&Bits]) -> Vec<Vec<Bits>> {
        let mut readings = vec![operands.iter().map(|bits| (*bits).clone()).collect::<Vec<_>>()];
        for index in (0..operands.len()).filter(|_| self.flags.has(Flags::NSZ) && self.from.is_some()) {
            if magnitude(operands[index]).is_zero() {
                let mut flipped = readings.clone();
                flipped.iter_mut().for_each(|reading| reading[index] = negated(operands[index]));
                readings.extend(flipped);
            }
        }
        readings
    }
}

impl Machine<'_> {
    fn function_says(&self, key: StringAttribute, is_it: impl Fn(&str) -> bool) -> bool {
        let function = self.frames.iter().rev().find_map(|frame| frame.body);
        function.and_then(|function| function.attrs.text(key)).is_some_and(is_it)
    }

    /// Applies `operation`, which lists its possible results, under the flags and the rules for NaNs.
    /// No result at all means poison.
    pub fn float_lanes(
        &mut self,
        mut op: FloatOp,
        values: &[Value],
        width: u32,
        operation: impl Fn(&[Bits]) -> Vec<Bits>,
    ) -> Step<Value> {
        let is_source = self.is_source();
        if self.function_says(StringAttribute::NoSignedZerosFpMath, |value| value == "true") {
            // The attribute lets `nsz` be added anywhere, so the flag adds nothing to it.
            op.flags.0 = if is_source { op.flags.0 | Flags::NSZ.0 } else { op.flags.0 & !Flags::NSZ.0 };
        }
        if self.function_says(StringAttribute::LooseFpMath, |value| value == "true") {
            self.perhaps_undefined("a function with loose floating-point attributes")?;
        }
        let is_unusual = |mode: &str| mode.split(',').any(|part| part != "ieee");
        let may_flush = self.function_says(StringAttribute::DenormalFpMath, is_unusual)
            || self.function_says(StringAttribute::DenormalFpMathF32, is_unusual);
        let may_be_rewritten =
            [Flags::REASSOC, Flags::ARCP, Flags::CONTRACT, Flags::AFN].iter().any(|it| op.flags.has(*it));
        if may_be_rewritten && op.is_math {
            // LangRef gives these flags no set of values. One way to keep them is to compute the exact result.
            self.perhaps_undefined("a fast-math flag that allows rewriting")?;
        }
        let may_be_poison = op.flags.has(Flags::NNAN) || op.flags.has(Flags::NINF) || op.to.is_none();
        let worst = if may_be_poison { Lane::Poison } else { Lane::undef(width) };
        self.map_lanes(values, worst, |machine, scalars| {
            let operands: Vec<&Bits> = scalars.iter().map(|scalar| &scalar.bits).collect();
            let mut readings = op.readings(&operands);
            // Only the source is taken to read a zero operand with the other sign, which can change an infinity's.
            readings.truncate(if is_source { usize::MAX } else { 1 });
            let mut results = Vec::new();
            for reading in readings {
                for result in operation(&reading) {
                    match op.to {
                        Some(to) if op.is_math && to.is_nan(&result) => {
                            results.extend(nans(op.from.unwrap_or(to), to, &reading));
                        }
                        Some(_) if op.flags.has(Flags::NSZ) && magnitude(&result).is_zero() => {
                            results.extend([negated(&result), result]);
                        }
                        _ => results.push(result),
                    }
                }
            }
            let floats = operands.iter().map(|bits| (op.from, *bits)).chain(results.iter().map(|bits| (op.to, bits)));
            let is_subnormal =
                |(format, bits): (Option<_>, _)| format.is_some_and(|it| float_class(it, bits) & SUBNORMAL != 0);
            if may_flush && op.is_math && floats.clone().any(is_subnormal) {
                return Err(Stop::Unsure("a subnormal that may be flushed"));
            }
            if results.is_empty() || floats.clone().any(|(format, bits)| op.is_forbidden(format, bits)) {
                return Ok(Outcome::Poison);
            }
            machine.spend(1)?;
            Ok(Outcome::Either(results))
        })
    }

    /// The flags of a `select`, a `phi` or a call, which bear only on the result.
    pub fn apply_fast_math(&mut self, flags: Flags, ty: &Type, value: Value) -> Step<Value> {
        let is_insignificant =
            |machine: &Self| machine.function_says(StringAttribute::NoSignedZerosFpMath, |it| it == "true");
        if flags == Flags::default() && !(matches!(ty.scalar(), Type::Float(_)) && is_insignificant(self)) {
            return Ok(value);
        }
        let Some(scalar) = lane_types(ty)?.first().copied() else { return Ok(value) };
        let op = FloatOp::on_bits(flags, scalar)?;
        self.float_lanes(op, &[value], width_of(self.layout, scalar)?, |it| vec![it[0].clone()])
    }

    pub fn negate(&mut self, flags: Flags, ty: &Type, values: &[Value]) -> Step<Value> {
        self.float_lanes(FloatOp::on_bits(flags, ty)?, values, format_of(ty)?.width(), |it| vec![negated(&it[0])])
    }

    /// LangRef "Floating-Point Environment": a `strictfp` function may run in any rounding mode.
    pub fn require_default_environment(&self) -> Step<()> {
        let is_strict = self.frames.iter().any(|frame| frame.promises.has(Attribute::StrictFp));
        if is_strict { Err(Stop::Unsure("arithmetic under `strictfp`")) } else { Ok(()) }
    }

    pub fn float_binary(&mut self, op: BinaryOp, flags: Flags, ty: &Type, values: &[Value]) -> Step<Value> {
        self.require_default_environment()?;
        let format = format_of(ty)?;
        self.float_lanes(FloatOp::math(flags, ty)?, values, format.width(), |it| {
            vec![match op {
                BinaryOp::FAdd => format.add(&it[0], &it[1]),
                BinaryOp::FSub => format.add(&it[0], &negated(&it[1])),
                BinaryOp::FMul => format.mul(&it[0], &it[1]),
                BinaryOp::FDiv => format.div(&it[0], &it[1]),
                _ => format.rem(&it[0], &it[1]),
            }]
        })
    }

    pub fn compare_floats(
        &mut self,
        predicate: FloatPredicate,
        flags: Flags,
        ty: &Type,
        values: &[Value],
    ) -> Step<Value> {
        use FloatPredicate::*;
        let format = format_of(ty)?;
        self.float_lanes(FloatOp { to: None, ..FloatOp::math(flags, ty)? }, values, 1, |it| {
            vec![Bits::from_bool(match order(format, &it[0], &it[1]) {
                None => matches!(predicate, Uno | Ueq | Ugt | Uge | Ult | Ule | Une | True),
                Some(Ordering::Less) => matches!(predicate, Olt | Ole | One | Ord | Ult | Ule | Une | True),
                Some(Ordering::Equal) => matches!(predicate, Oeq | Oge | Ole | Ord | Ueq | Uge | Ule | True),
                Some(Ordering::Greater) => matches!(predicate, Ogt | Oge | One | Ord | Ugt | Uge | Une | True),
            })]
        })
    }

    pub fn float_cast(&mut self, op: CastOp, flags: Flags, from: &Type, to: &Type, values: &[Value]) -> Step<Value> {
        self.require_default_environment()?;
        let width = width_of(self.layout, to)?;
        match op {
            CastOp::FpToUi | CastOp::FpToSi => {
                let format = format_of(from)?;
                let convert = |it: &[Bits]| format.to_int(&it[0], width, op == CastOp::FpToSi).into_iter().collect();
                self.float_lanes(FloatOp { to: None, ..FloatOp::math(flags, from)? }, values, width, convert)
            }
            CastOp::UiToFp | CastOp::SiToFp => {
                let (format, is_nneg) = (format_of(to)?, flags.has(Flags::NNEG));
                self.map_bits(values, if is_nneg { Lane::Poison } else { Lane::undef(width) }, |it| {
                    super::unless(is_nneg && it[0].is_negative(), format.from_int(it[0], op == CastOp::SiToFp))
                })
            }
            _ => {
                let (old, new) = (format_of(from)?, format_of(to)?);
                let op = FloatOp { to: Some(new), ..FloatOp::math(flags, from)? };
                self.float_lanes(op, values, width, |it| vec![old.convert(&it[0], new)])
            }
        }
    }
}
