//! The target-independent intrinsics that work across the lanes of a vector.

use super::float::{self, FloatFn};
use super::intrinsic::wrong_types;
use super::signature::{self, lane_count};
use super::{Arg, Context, NotModelled, Scalar, computed_from, immediate, int, width_of};
use llrefine_ir::{BinaryOp, Flags, Type};
use llrefine_term::{Term, Terms};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VectorFn {
    Reduce(Fold),
    Reverse,
    Splice { left: bool },
    Interleave(usize),
    Deinterleave(usize),
    Step,
    ActiveLaneMask,
    TrailingZeroLanes,
}

/// The operation that a reduction repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Binary(BinaryOp),
    MinMax { signed: bool, max: bool },
    Float(FloatFn),
}

impl VectorFn {
    pub fn apply(
        self,
        cx: &mut dyn Context,
        flags: Flags,
        result: &Type,
        args: &[Arg],
    ) -> Result<Vec<Scalar>, NotModelled> {
        let typed = signature::matches(&self.pattern(), result, args.iter().map(|arg| arg.ty));
        if !typed || args.iter().any(|arg| arg.lanes.is_empty()) {
            return Err(wrong_types());
        }
        let len = lane_count(result);
        let t = cx.terms();
        let lanes = match self {
            VectorFn::Reduce(fold) => return fitting(vec![reduce(cx, fold, flags, result, args)?], len),
            VectorFn::Reverse => args[0].lanes.iter().rev().copied().collect(),
            VectorFn::Splice { left } => splice(t, left, args)?,
            VectorFn::Interleave(_) => interleave(args),
            VectorFn::Deinterleave(factor) => deinterleave(args[0].lanes, factor),
            VectorFn::Step => step(t, width_of(result)?, len),
            VectorFn::ActiveLaneMask => active_lane_mask(t, args[0].lanes[0], args[1].lanes[0], len),
            VectorFn::TrailingZeroLanes => vec![trailing_zero_lanes(t, args, width_of(result)?)?],
        };
        if flags != Flags::default() {
            return Err(NotModelled("fast-math flags on an intrinsic that moves lanes".into()));
        }
        fitting(lanes, len)
    }

    fn pattern(self) -> String {
        match self {
            VectorFn::Reduce(Fold::Float(FloatFn::Add | FloatFn::Mul)) => "F:FF".into(),
            VectorFn::Reduce(Fold::Float(_)) => "F:F".into(),
            VectorFn::Reduce(_) => "I:I".into(),
            VectorFn::Reverse => "A:A".into(),
            VectorFn::Splice { .. } => "A:AAi".into(),
            VectorFn::Interleave(factor) => format!("A:{}", "A".repeat(factor)),
            VectorFn::Deinterleave(factor) => format!("{}:A", "A".repeat(factor)),
            VectorFn::Step => "i:".into(),
            VectorFn::ActiveLaneMask => "b:II".into(),
            VectorFn::TrailingZeroLanes => "i:ib".into(),
        }
    }
}

fn fitting(lanes: Vec<Scalar>, len: usize) -> Result<Vec<Scalar>, NotModelled> {
    if lanes.len() == len { Ok(lanes) } else { Err(wrong_types()) }
}

/// LangRef "Vector Reduction Intrinsics": from the start value, if there is one, through the lanes in order.
fn reduce(cx: &mut dyn Context, fold: Fold, flags: Flags, ty: &Type, args: &[Arg]) -> Result<Scalar, NotModelled> {
    let lanes: Vec<Scalar> = args.iter().flat_map(|arg| arg.lanes).copied().collect();
    if let ([only], Type::Float(kind)) = (&lanes[..], ty) {
        return float::fast_math(cx, flags, *kind, *only);
    }
    lanes[1..].iter().try_fold(lanes[0], |so_far, &lane| match fold {
        Fold::Binary(op) => int::binary(cx, op, Flags::default(), so_far, lane),
        Fold::MinMax { signed, max } => Ok(int::min_max(cx.terms(), signed, max, so_far, lane)),
        Fold::Float(function) => {
            let pair = [Arg { ty, lanes: &[so_far] }, Arg { ty, lanes: &[lane] }];
            Ok(float::apply(cx, function, flags, ty, &pair)?[0])
        }
    })
}

/// LangRef "llvm.vector.splice.left", "llvm.vector.splice.right": a window on the two vectors, joined. The older
/// `llvm.vector.splice` is the left one, with a negative amount for the right one.
fn splice(t: &Terms, left: bool, args: &[Arg]) -> Result<Vec<Scalar>, NotModelled> {
    let len = args[0].lanes.len();
    let amount = immediate(t, args[2].lanes[0])? as i32;
    let distance = amount.unsigned_abs() as usize;
    if distance > len {
        return Err(NotModelled("a splice by more than the vector's length".into()));
    }
    let start = if left && amount >= 0 { distance } else { len - distance };
    Ok(args[0].lanes.iter().chain(args[1].lanes).skip(start).take(len).copied().collect())
}

/// LangRef "llvm.vector.interleave2": lane 0 of each operand, then lane 1 of each, and so on.
fn interleave(args: &[Arg]) -> Vec<Scalar> {
    (0..args[0].lanes.len()).flat_map(|lane| args.iter().filter_map(move |arg| arg.lanes.get(lane))).copied().collect()
}

/// LangRef "llvm.vector.deinterleave2": field `n` takes every `factor`th lane from lane `n`.
fn deinterleave(lanes: &[Scalar], factor: usize) -> Vec<Scalar> {
    (0..factor).flat_map(|field| lanes.iter().skip(field).step_by(factor)).copied().collect()
}

/// LangRef "llvm.stepvector": 0, 1, 2 and so on, truncated.
fn step(t: &mut Terms, width: u32, len: usize) -> Vec<Scalar> {
    (0..len as u64).map(|index| Scalar { bits: t.int(width, index), poison: Term::FALSE }).collect()
}

/// LangRef "llvm.get.active.lane.mask": lane `i` is `base + i < count`, where the sum does not wrap.
fn active_lane_mask(t: &mut Terms, base: Scalar, count: Scalar, len: usize) -> Vec<Scalar> {
    let wide = t.width(base.bits).max(32) + 1;
    let (first, end) = (t.zext(base.bits, wide), t.zext(count.bits, wide));
    let lane = |index| {
        let offset = t.int(wide, index);
        let position = t.add(first, offset);
        let active = t.ult(position, end);
        computed_from(t, &[base, count], active)
    };
    (0..len as u64).map(lane).collect()
}

/// LangRef "llvm.experimental.cttz.elts": all zeros gives the length, or poison if the flag says so.
fn trailing_zero_lanes(t: &mut Terms, args: &[Arg], width: u32) -> Result<Scalar, NotModelled> {
    let lanes = args[0].lanes;
    if lanes.len().ilog2() >= width {
        return Err(NotModelled("a count of lanes that does not fit its type".into()));
    }
    let (mut count, mut broken) = (t.int(width, lanes.len() as u64), args[1].lanes[0].bits);
    for (index, lane) in lanes.iter().enumerate().rev() {
        let (zero, here) = (t.is_zero(lane.bits), t.int(width, index as u64));
        count = t.ite(zero, count, here);
        broken = t.and(broken, zero);
    }
    let value = computed_from(t, lanes, count);
    Ok(super::poison_if(t, value, broken))
}
