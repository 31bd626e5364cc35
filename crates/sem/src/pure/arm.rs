//! The NEON intrinsics of Arm and AArch64 that work on each lane alone.

use super::float::{FloatFn, NanRule};
use super::intrinsic::{Kind, wrong_types};
use super::{Arg, NotModelled, Scalar, computed_from};
use llrefine_term::{Arith, Terms};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arm {
    /// The product, twice as wide.
    LongProduct {
        signed: bool,
    },
    /// Half the sum, which cannot overflow.
    HalfSum {
        signed: bool,
        rounds: bool,
    },
    Distance {
        signed: bool,
    },
}

/// From the name after `neon.`, without its types. AArch64 puts the signedness first, and Arm last.
pub(super) fn named(name: &str, on_floats: bool) -> Option<Kind> {
    let max = name.contains("max");
    let (stem, sign) = match name {
        "fmin" | "fmax" => return Some(Kind::Float(FloatFn::MinMax { max, nans: NanRule::Propagate })),
        _ if on_floats => return None,
        _ if name.starts_with('v') => name[1..].split_at_checked(name.len().checked_sub(2)?)?,
        _ => name.split_at_checked(1).map(|(sign, stem)| (stem, sign))?,
    };
    let signed = matches!(sign, "s" | "u").then_some(sign == "s")?;
    Some(match stem {
        "mull" => Kind::Arm(Arm::LongProduct { signed }),
        "hadd" | "rhadd" => Kind::Arm(Arm::HalfSum { signed, rounds: stem == "rhadd" }),
        "abd" => Kind::Arm(Arm::Distance { signed }),
        "min" | "max" => Kind::MinMax { signed, max },
        "qadd" => Kind::Saturating { op: Arith::Add, signed },
        "qsub" => Kind::Saturating { op: Arith::Sub, signed },
        _ => return None,
    })
}

impl Arm {
    pub(super) fn pattern(self) -> &'static str {
        if let Arm::LongProduct { .. } = self { "i:II" } else { "I:II" }
    }

    pub(super) fn apply(self, t: &mut Terms, width: u32, args: &[Arg]) -> Result<Scalar, NotModelled> {
        let (Arm::LongProduct { signed } | Arm::HalfSum { signed, .. } | Arm::Distance { signed }) = self;
        let operands = [args[0].lanes[0], args[1].lanes[0]];
        let wide = 2 * t.width(operands[0].bits);
        let [a, b] = operands.map(|operand| t.resize(operand.bits, wide, signed));
        let bits = match self {
            Arm::LongProduct { .. } if width != wide => return Err(wrong_types()),
            Arm::LongProduct { .. } => t.mul(a, b),
            Arm::HalfSum { rounds, .. } => {
                let (sum, half) = (t.add(a, b), t.int(wide, rounds.into()));
                let sum = t.add(sum, half);
                t.extract(sum, 1, width)
            }
            Arm::Distance { .. } => {
                let (less, up, down) = (t.slt(a, b), t.sub(b, a), t.sub(a, b));
                let distance = t.ite(less, up, down);
                t.trunc(distance, width)
            }
        };
        Ok(computed_from(t, &operands, bits))
    }
}
