//! Guesses what an operand should be for an operation to have a wanted value.

use super::tape::{Tape, mask};
use llrefine_num::{Bits, FloatFormat, Rng};
use llrefine_term::{FloatOp, Kind};

/// How many guesses are checked before an unchecked one will do.
const GUESSES: usize = 4;

/// An operand to change, and its new value.
pub fn choose(tape: &mut Tape, rng: &mut Rng, at: usize, target: u64) -> Option<(usize, u64)> {
    let (values, count) = (tape.arguments(at), tape.steps[at].args.len());
    let (start, mut fallback) = (rng.below(count as u64) as usize, None);
    for place in (start..start + GUESSES * count).map(|turn| turn % count) {
        let (step, arg) = (&tape.steps[at], tape.steps[at].args[place]);
        if tape.steps[arg].is_constant() {
            continue;
        }
        let (width, beside) = (tape.steps[arg].width, values[(place + 1) % count]);
        let operand = Operand { place, width, own: values[place], beside, target, target_width: step.width };
        let value = tape.steps[arg].fit(operand.guess(&step.kind, rng));
        let mut changed = values;
        changed[place] = value;
        if tape.apply(at, changed) == target {
            return Some((arg, value));
        }
        fallback = fallback.or((value != values[place]).then_some((arg, value)));
    }
    fallback
}

struct Operand {
    place: usize,
    width: u32,
    own: u64,
    /// The value of the other operand.
    beside: u64,
    target: u64,
    target_width: u32,
}

impl Operand {
    /// It may have bits beyond the width.
    fn guess(&self, kind: &Kind, rng: &mut Rng) -> u64 {
        let Operand { place, width, own, beside, target, .. } = *self;
        let (first, shift) = (place == 0, beside.min(63));
        match *kind {
            Kind::Not => !target,
            Kind::Neg => target.wrapping_neg(),
            Kind::SExt => target,
            Kind::Add => target.wrapping_sub(beside),
            Kind::Xor => target ^ beside,
            Kind::And => target | own & !beside,
            Kind::Or => target & (own | !beside),
            Kind::Extract { low } => own & !(mask(self.target_width) << low) | target << low,
            Kind::Eq if target == 1 => beside,
            Kind::Eq if rng.below(2) == 0 => own.wrapping_add(1 + rng.below(64)),
            Kind::Ult => self.ordered(0, rng),
            Kind::Slt => self.ordered(1 << (width - 1), rng),
            Kind::Mul if beside != 0 => {
                let zeros = beside.trailing_zeros();
                let inverse = Bits::new(width, beside >> zeros).inverse().and_then(|inverse| inverse.to_u64());
                (target >> zeros).wrapping_mul(inverse.unwrap_or(1)) & mask(width - zeros)
            }
            Kind::UDiv | Kind::SDiv if first => target.wrapping_mul(beside),
            Kind::UDiv | Kind::SDiv if target != 0 => beside / target,
            Kind::URem if first && beside != 0 => (own - own % beside).wrapping_add(target),
            Kind::URem | Kind::SRem if first => target,
            Kind::Shl if first => target >> shift,
            Kind::LShr | Kind::AShr if first => target << shift | own & !(u64::MAX << shift),
            Kind::Shl | Kind::LShr | Kind::AShr => rng.below(u64::from(width) + 1),
            Kind::Float(op, format) => self.float(op, format, rng).unwrap_or_else(|| edgy(rng, width)),
            _ => edgy(rng, width),
        }
    }

    /// A value on the wanted side of the other operand, when both have the bits of `bias` flipped.
    fn ordered(&self, bias: u64, rng: &mut Rng) -> u64 {
        let (bound, top) = (self.beside ^ bias, mask(self.width));
        let goes_below = (self.place == 0) == (self.target == 1);
        let room = if goes_below { bound } else { top - bound };
        // The strict comparison holds when the target is one, and then the two may not be equal.
        if room < self.target {
            return edgy(rng, self.width);
        }
        let distance = match rng.below(8) {
            0..=2 => self.target,
            3..=5 => self.target + (rng.next() & mask(1 + rng.below(16) as u32)),
            6 if goes_below && bound >= bias => bound - bias,
            _ => rng.below(room) >> rng.below(self.width.into()),
        }
        .clamp(self.target, room);
        (if goes_below { bound - distance } else { bound + distance }) ^ bias
    }

    /// The inverse operation, which rounding may spoil; or now and then a plain number.
    fn float(&self, op: FloatOp, format: FloatFormat, rng: &mut Rng) -> Option<u64> {
        let (target, beside) = (Bits::new(self.target_width, self.target), Bits::new(self.width, self.beside));
        let plain = rng.below(4) == 0;
        match op {
            FloatOp::FromInt { signed } => format.to_int(&target, self.width, signed).filter(|_| !plain)?,
            _ if plain => format.from_f64([1.0, -1.0, 2.0, 0.5, 3.0, f64::INFINITY, f64::NAN][rng.below(7) as usize]),
            FloatOp::Add => format.add(&target, &beside.xor(&Bits::min_signed(self.width))),
            FloatOp::Mul => format.div(&target, &beside),
            FloatOp::Div if self.place == 0 => format.mul(&target, &beside),
            FloatOp::Div => format.div(&beside, &target),
            FloatOp::Sqrt => format.mul(&target, &target),
            FloatOp::Convert(to) => to.convert(&target, format),
            FloatOp::ToInt { signed } => format.from_int(&target, signed),
            FloatOp::Fma | FloatOp::Rem | FloatOp::Round(_) => target,
        }
        .to_u64()
    }
}

fn edgy(rng: &mut Rng, width: u32) -> u64 {
    rng.edgy(width).to_u64().unwrap_or(0)
}
