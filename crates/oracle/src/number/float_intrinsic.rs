//! The intrinsics on floats whose results LangRef fixes.

use super::float::{FloatOp, SIGNALLING, float_class, format_of, magnitude, negated, order};
use crate::machine::Machine;
use crate::stop::{Step, Stop};
use crate::value::{Lane, Value, width_of};
use llrefine_ir::{Flags, Intrinsic, Type};
use llrefine_num::{Bits, FloatFormat, Rounding};
use std::cmp::Ordering;

/// The possible results of a minimum or a maximum. LangRef's sections on `minnum` and `minimumnum` disagree on zeros of
/// two signs, and LLVM's folds ignore signalling NaNs, so there only a `generous` reading gives both results.
fn extremum(kind: Intrinsic, format: FloatFormat, generous: bool, a: &Bits, b: &Bits) -> Vec<Bits> {
    use Intrinsic::*;
    let is_loose = generous && matches!(kind, MinNum | MaxNum);
    let wants_less = matches!(kind, MinNum | Minimum | MinimumNum);
    match order(format, a, b) {
        None if matches!(kind, Minimum | Maximum) => vec![format.quiet_nan()],
        None => {
            let is_signalling = (float_class(format, a) | float_class(format, b)) & SIGNALLING != 0;
            let number = if format.is_nan(a) { b } else { a };
            [number.clone()].into_iter().chain((is_loose && is_signalling).then(|| format.quiet_nan())).collect()
        }
        Some(Ordering::Equal) if is_loose => vec![a.clone(), b.clone()],
        Some(Ordering::Equal) => vec![if a.is_negative() == wants_less { a } else { b }.clone()],
        Some(order) => vec![if order.is_lt() == wants_less { a } else { b }.clone()],
    }
}

fn to_int_saturating(format: FloatFormat, a: &Bits, width: u32, signed: bool) -> Bits {
    format.to_int(a, width, signed).unwrap_or_else(|| match (signed, a.is_negative()) {
        _ if format.is_nan(a) => Bits::zero(width),
        (true, true) => Bits::min_signed(width),
        (true, false) => Bits::max_signed(width),
        (false, true) => Bits::zero(width),
        (false, false) => Bits::ones(width),
    })
}

impl Machine<'_> {
    /// `from` is the type of the first operand. Any intrinsic that is not listed here is not modelled.
    pub fn float_intrinsic(
        &mut self,
        kind: Intrinsic,
        flags: Flags,
        from: &Type,
        ty: &Type,
        values: &[Value],
    ) -> Step<Value> {
        use Intrinsic::*;
        let not_modelled = Stop::Unsure("an intrinsic that is not modelled");
        let format = format_of(from).map_err(|_| not_modelled.clone())?;
        let width = width_of(self.layout, ty)?;
        self.require_default_environment()?;
        let (math, on_bits, generous) = (FloatOp::math(flags, from)?, FloatOp::on_bits(flags, from)?, self.is_source());
        let rounded = |rounding| move |it: &[Bits]| vec![format.round(&it[0], rounding)];
        match kind {
            FAbs => self.float_lanes(on_bits, values, width, |it| vec![magnitude(&it[0])]),
            CopySign => self.float_lanes(on_bits, values, width, |it| {
                vec![if it[0].is_negative() == it[1].is_negative() { it[0].clone() } else { negated(&it[0]) }]
            }),
            ArithmeticFence => self.float_lanes(on_bits, values, width, |it| vec![it[0].clone()]),
            Sqrt => self.float_lanes(math, values, width, |it| vec![format.sqrt(&it[0])]),
            Fma => self.float_lanes(math, values, width, |it| vec![format.fma(&it[0], &it[1], &it[2])]),
            FMulAdd => self.float_lanes(math, values, width, |it| {
                vec![format.fma(&it[0], &it[1], &it[2]), format.add(&format.mul(&it[0], &it[1]), &it[2])]
            }),
            Floor => self.float_lanes(math, values, width, rounded(Rounding::Down)),
            Ceil => self.float_lanes(math, values, width, rounded(Rounding::Up)),
            Trunc => self.float_lanes(math, values, width, rounded(Rounding::TowardZero)),
            Round => self.float_lanes(math, values, width, rounded(Rounding::NearestAway)),
            RoundEven => self.float_lanes(math, values, width, rounded(Rounding::NearestEven)),
            MinNum | MaxNum | Minimum | Maximum | MinimumNum | MaximumNum => {
                self.float_lanes(math, values, width, |it| extremum(kind, format, generous, &it[0], &it[1]))
            }
            Canonicalize => {
                let is_number = |lane: &Lane| lane.one().is_some_and(|it| !format.is_nan(&it.bits));
                if !values[0].iter().all(is_number) {
                    return Err(Stop::Unsure("`canonicalize` of a NaN"));
                }
                self.float_lanes(math, values, width, |it| vec![it[0].clone()])
            }
            FpToSiSat | FpToUiSat => self.float_lanes(FloatOp { to: None, ..math }, values, width, |it| {
                vec![to_int_saturating(format, &it[0], width, kind == FpToSiSat)]
            }),
            LRint | LRound => {
                let rounding = if kind == LRint { Rounding::NearestEven } else { Rounding::NearestAway };
                self.map_bits(values, Lane::undef(width), |it| {
                    let result = format.to_int(&format.round(it[0], rounding), width, true);
                    result.map_or(super::Outcome::Anything(width), Into::into)
                })
            }
            IsFpClass => self.map_bits(values, Lane::undef(1), |it| {
                (float_class(format, it[0]) & it[1].to_u64().unwrap_or(0) != 0).into()
            }),
            _ => Err(not_modelled),
        }
    }
}
