//! The x86 vector intrinsics of SSE2 to AVX-512, as Intel's manual defines their instructions.
//!
//! A lane of the result is poison when a lane that it is computed from is. Most instructions that work across lanes
//! do so within each 128-bit block.

use super::intrinsic::wrong_types;
use super::saturate::{clamp, saturating};
use super::signature::lane_count;
use super::{Arg, NotModelled, Scalar, computed_from, int, width_of};
use llrefine_ir::Type;
use llrefine_term::{Arith, Term, Terms};

/// An operation, and the width of the lanes of its first operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct X86(Operation, u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operation {
    Shift(Direction, Count),
    Average,
    MultiplyHigh {
        signed: bool,
    },
    MultiplyHighRounded,
    Sign,
    /// Sums or differences of neighbouring lanes.
    Horizontal {
        op: Arith,
        saturates: bool,
    },
    Pack {
        signed: bool,
    },
    /// Sums of neighbouring products. The second operand is always signed.
    MultiplyAdd {
        signed: bool,
    },
    SumOfDifferences,
    ShuffleBytes,
    Permute,
    Blend,
    SignMask,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Direction {
    Left,
    Right,
    RightSigned,
}

/// Where a shift finds its count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Count {
    Low64Bits,
    Scalar,
    EachLane,
}

impl X86 {
    /// From the part of a name after `llvm.x86.`: an instruction set, an operation, and perhaps the vector's size.
    pub fn named(name: &str) -> Option<X86> {
        use Operation::*;
        let (set, name) = name.split_once('.')?;
        if !matches!(set, "sse" | "sse2" | "ssse3" | "sse41" | "avx" | "avx2" | "avx512") {
            return None;
        }
        let name = [".128", ".256", ".512"].iter().find_map(|size| name.strip_suffix(size)).unwrap_or(name);
        Some(match name {
            "pmulh.w" => X86(MultiplyHigh { signed: true }, 16),
            "pmulhu.w" => X86(MultiplyHigh { signed: false }, 16),
            "pmul.hr.sw" => X86(MultiplyHighRounded, 16),
            "phadd.sw" => X86(Horizontal { op: Arith::Add, saturates: true }, 16),
            "phsub.sw" => X86(Horizontal { op: Arith::Sub, saturates: true }, 16),
            "packsswb" => X86(Pack { signed: true }, 16),
            "packssdw" => X86(Pack { signed: true }, 32),
            "packuswb" => X86(Pack { signed: false }, 16),
            "packusdw" => X86(Pack { signed: false }, 32),
            "pmadd.wd" | "pmaddw.d" => X86(MultiplyAdd { signed: true }, 16),
            "pmadd.ub.sw" | "pmaddubs.w" => X86(MultiplyAdd { signed: false }, 8),
            "psad.bw" => X86(SumOfDifferences, 8),
            "pshuf.b" => X86(ShuffleBytes, 8),
            "permvar.qi" => X86(Permute, 8),
            "permvar.hi" => X86(Permute, 16),
            "permd" | "permps" | "permvar.si" | "permvar.sf" => X86(Permute, 32),
            "permvar.di" | "permvar.df" => X86(Permute, 64),
            "pblendvb" => X86(Blend, 8),
            "blendvps" | "blendv.ps" => X86(Blend, 32),
            "blendvpd" | "blendv.pd" => X86(Blend, 64),
            "pmovmskb" => X86(SignMask, 8),
            "movmsk.ps" => X86(SignMask, 32),
            "movmsk.pd" => X86(SignMask, 64),
            _ => return Self::with_lane_letter(name),
        })
    }

    /// The operations whose name ends in a letter for the width of the lanes.
    fn with_lane_letter(name: &str) -> Option<X86> {
        let (stem, letter) = name.split_once('.')?;
        let width = 8 << ["b", "w", "d", "q"].iter().position(|&known| known == letter)?;
        let operation = match stem.split_at_checked(4)? {
            ("pavg", "") => Operation::Average,
            ("psig", "n") => Operation::Sign,
            ("phad", "d") => Operation::Horizontal { op: Arith::Add, saturates: false },
            ("phsu", "b") => Operation::Horizontal { op: Arith::Sub, saturates: false },
            ("psll", count) => Operation::Shift(Direction::Left, Count::named(count)?),
            ("psrl", count) => Operation::Shift(Direction::Right, Count::named(count)?),
            ("psra", count) => Operation::Shift(Direction::RightSigned, Count::named(count)?),
            _ => return None,
        };
        Some(X86(operation, width))
    }

    pub fn apply(self, t: &mut Terms, result: &Type, args: &[Arg]) -> Result<Vec<Scalar>, NotModelled> {
        let X86(operation, width) = self;
        self.check(result, args)?;
        let a = args[0].lanes;
        let b = args.get(1).map_or(a, |arg| arg.lanes);
        let block = 128 / width as usize;
        Ok(match operation {
            Operation::Shift(direction, count) => shift(t, direction, count, a, b),
            Operation::Average => each_lane(t, a, b, average),
            Operation::MultiplyHigh { signed } => each_lane(t, a, b, |t, x, y| multiply_high(t, signed, x, y)),
            Operation::MultiplyHighRounded => each_lane(t, a, b, multiply_high_rounded),
            Operation::Sign => each_lane(t, a, b, apply_sign),
            Operation::Horizontal { op, saturates } => {
                by_block(a, b, block).chunks(2).map(|pair| horizontal(t, op, saturates, pair)).collect()
            }
            Operation::Pack { signed } => {
                let narrow = |&lane: &Scalar| Scalar { bits: clamp(t, lane.bits, signed, width / 2), ..lane };
                by_block(a, b, block).iter().map(narrow).collect()
            }
            Operation::MultiplyAdd { signed } => {
                a.chunks(2).zip(b.chunks(2)).map(|(a, b)| multiply_add(t, signed, a, b)).collect()
            }
            Operation::SumOfDifferences => {
                a.chunks(8).zip(b.chunks(8)).map(|(a, b)| sum_of_differences(t, a, b)).collect()
            }
            Operation::ShuffleBytes => {
                (0..a.len()).map(|lane| shuffle_byte(t, &a[lane / block * block..][..block], b[lane])).collect()
            }
            Operation::Permute => b.iter().map(|&index| pick(t, a, index)).collect(),
            Operation::Blend => (0..a.len()).map(|lane| blend(t, a[lane], b[lane], args[2].lanes[lane])).collect(),
            Operation::SignMask => vec![sign_mask(t, a)],
        })
    }

    /// Compares the number and width of the lanes of each operand, and of the result, with what the operation needs.
    fn check(self, result: &Type, args: &[Arg]) -> Result<(), NotModelled> {
        let X86(operation, width) = self;
        let len = args.first().map_or(0, |arg| arg.lanes.len());
        let same = (len, width);
        let expected: &[(usize, u32)] = match operation {
            Operation::Shift(_, Count::Low64Bits) => &[same, (128 / width as usize, width), same],
            Operation::Shift(_, Count::Scalar) => &[same, (1, 32), same],
            Operation::Pack { .. } => &[same, same, (len * 2, width / 2)],
            Operation::MultiplyAdd { .. } => &[same, same, (len / 2, width * 2)],
            Operation::SumOfDifferences => &[same, same, (len / 8, 64)],
            Operation::Blend => &[same; 4],
            Operation::SignMask if len <= 32 => &[same, (1, 32)],
            Operation::SignMask => &[],
            _ => &[same; 3],
        };
        let types = args.iter().map(|arg| arg.ty).chain([result]);
        let found = types.map(|ty| Ok((lane_count(ty), width_of(ty)?))).collect::<Result<Vec<_>, _>>()?;
        if found == expected && matches!(len * width as usize, 128 | 256 | 512) { Ok(()) } else { Err(wrong_types()) }
    }
}

impl Count {
    fn named(suffix: &str) -> Option<Count> {
        match suffix {
            "" => Some(Count::Low64Bits),
            "i" => Some(Count::Scalar),
            "v" => Some(Count::EachLane),
            _ => None,
        }
    }
}

fn each_lane(t: &mut Terms, a: &[Scalar], b: &[Scalar], f: impl Fn(&mut Terms, Term, Term) -> Term) -> Vec<Scalar> {
    let lane = |(&x, &y): (&Scalar, &Scalar)| {
        let bits = f(t, x.bits, y.bits);
        computed_from(t, &[x, y], bits)
    };
    a.iter().zip(b).map(lane).collect()
}

/// The first block of `a`, the first of `b`, the second of `a`, and so on.
fn by_block(a: &[Scalar], b: &[Scalar], block: usize) -> Vec<Scalar> {
    a.chunks(block).zip(b.chunks(block)).flat_map(|(a, b)| a.iter().chain(b)).copied().collect()
}

/// PSLL, PSRL, PSRA: a count of the width or more shifts everything out.
fn shift(t: &mut Terms, direction: Direction, count: Count, a: &[Scalar], b: &[Scalar]) -> Vec<Scalar> {
    let width = t.width(a[0].bits);
    let counts = match count {
        Count::EachLane => b.to_vec(),
        Count::Scalar => vec![common_count(t, b, width); a.len()],
        Count::Low64Bits => vec![common_count(t, &b[..b.len() / 2], width); a.len()],
    };
    each_lane(t, a, &counts, |t, x, by| match direction {
        Direction::Left => t.shl(x, by),
        Direction::Right => t.lshr(x, by),
        Direction::RightSigned => t.ashr(x, by),
    })
}

/// The number whose parts these are, lowest first, capped at `width`.
fn common_count(t: &mut Terms, parts: &[Scalar], width: u32) -> Scalar {
    let whole = parts[1..].iter().fold(parts[0].bits, |low, part| t.concat(part.bits, low));
    let limit = t.int(t.width(whole), width.into());
    let within = t.ult(whole, limit);
    let capped = t.ite(within, whole, limit);
    let bits = t.resize(capped, width, false);
    computed_from(t, parts, bits)
}

/// PAVG: the unsigned mean, rounded up.
fn average(t: &mut Terms, x: Term, y: Term) -> Term {
    let width = t.width(x);
    let (x, y, one) = (t.zext(x, width + 1), t.zext(y, width + 1), t.int(width + 1, 1));
    let sum = t.add(x, y);
    let sum = t.add(sum, one);
    t.extract(sum, 1, width)
}

/// PMULHW, PMULHUW: the high half of the product.
fn multiply_high(t: &mut Terms, signed: bool, x: Term, y: Term) -> Term {
    let (x, y) = (t.resize(x, 32, signed), t.resize(y, 32, signed));
    let product = t.mul(x, y);
    t.extract(product, 16, 16)
}

/// PMULHRSW: the signed product over 2^15, with halves rounded up.
fn multiply_high_rounded(t: &mut Terms, x: Term, y: Term) -> Term {
    let (x, y, half) = (t.sext(x, 32), t.sext(y, 32), t.int(32, 1 << 14));
    let product = t.mul(x, y);
    let rounded = t.add(product, half);
    t.extract(rounded, 15, 16)
}

/// PSIGN: `x` times the sign of `y`.
fn apply_sign(t: &mut Terms, x: Term, y: Term) -> Term {
    let (negative, negated, zero) = (t.sign(y), t.neg(x), t.is_zero(y));
    let otherwise = t.ite(zero, y, x);
    t.ite(negative, negated, otherwise)
}

/// PHADD, PHSUB.
fn horizontal(t: &mut Terms, op: Arith, saturates: bool, pair: &[Scalar]) -> Scalar {
    if saturates {
        return saturating(t, op, true, pair[0], pair[1]);
    }
    let bits = int::arith(t, op, pair[0].bits, pair[1].bits);
    computed_from(t, pair, bits)
}

/// PMADDWD, which wraps, and PMADDUBSW, which has an unsigned first operand and saturates.
fn multiply_add(t: &mut Terms, signed: bool, a: &[Scalar], b: &[Scalar]) -> Scalar {
    let wide = 2 * t.width(a[0].bits);
    let products = each_lane(t, a, b, |t, x, y| {
        let (x, y) = (t.resize(x, wide, signed), t.sext(y, wide));
        t.mul(x, y)
    });
    horizontal(t, Arith::Add, !signed, &products)
}

/// PSADBW: the sum of the distances between eight pairs of unsigned bytes.
fn sum_of_differences(t: &mut Terms, a: &[Scalar], b: &[Scalar]) -> Scalar {
    let distances = each_lane(t, a, b, |t, x, y| {
        let (less, up, down) = (t.ult(x, y), t.sub(y, x), t.sub(x, y));
        let distance = t.ite(less, up, down);
        t.zext(distance, 16)
    });
    let sum = distances[1..].iter().fold(distances[0].bits, |sum, distance| t.add(sum, distance.bits));
    let bits = t.zext(sum, 64);
    computed_from(t, &distances, bits)
}

/// PSHUFB: zero when the index has its top bit set.
fn shuffle_byte(t: &mut Terms, block: &[Scalar], index: Scalar) -> Scalar {
    let (picked, zero) = (pick(t, block, index), Scalar { bits: t.zero(8), poison: Term::FALSE });
    blend(t, picked, zero, index)
}

/// VPERM: the lane that the low bits of `index` name. The number of lanes is a power of two.
fn pick(t: &mut Terms, lanes: &[Scalar], index: Scalar) -> Scalar {
    if let [only] = lanes {
        return *only;
    }
    let (low, high) = lanes.split_at(lanes.len() / 2);
    let (low, high) = (pick(t, low, index), pick(t, high, index));
    let bit = t.extract(index.bits, lanes.len().ilog2() - 1, 1);
    blend(t, low, high, Scalar { bits: bit, ..index })
}

/// BLENDV: `y` where the mask has its top bit set, and otherwise `x`.
fn blend(t: &mut Terms, x: Scalar, y: Scalar, mask: Scalar) -> Scalar {
    let set = t.sign(mask.bits);
    let poison = t.ite(set, y.poison, x.poison);
    Scalar { bits: t.ite(set, y.bits, x.bits), poison: t.or(mask.poison, poison) }
}

/// MOVMSK: the top bit of each lane.
fn sign_mask(t: &mut Terms, lanes: &[Scalar]) -> Scalar {
    let signs: Vec<Term> = lanes.iter().map(|lane| t.sign(lane.bits)).collect();
    let mask = signs[1..].iter().fold(signs[0], |low, &sign| t.concat(sign, low));
    let bits = t.zext(mask, 32);
    computed_from(t, lanes, bits)
}
