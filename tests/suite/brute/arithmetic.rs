//! LangRef's operations on plain numbers of a few bits, worked out in wider arithmetic.

use super::program::{FIRST, Op, SECOND};

pub enum Answer {
    Number(u8),
    Poison,
    Undefined,
}

/// Missing operands are zero. `bits` is the width of the operands, and `to` that of the result.
pub fn compute(op: Op, flags: u8, bits: u32, to: u32, operands: [u8; 3]) -> Answer {
    let (modulus, width) = (1i32 << bits, bits as i32);
    let signed = |x: i32| if x >= modulus / 2 { x - modulus } else { x };
    let [x, y, z] = operands.map(i32::from);
    let (sx, sy) = (signed(x), signed(y));
    let (least, most) = (-modulus / 2, modulus / 2 - 1);
    let (first, second) = (flags & FIRST != 0, flags & SECOND != 0);
    let wrapping = |unsigned: i32, signed: i32| {
        (unsigned, first && !(0..modulus).contains(&unsigned) || second && !(least..=most).contains(&signed))
    };
    let (Op::Binary(name) | Op::Intrinsic(name) | Op::Compare(name) | Op::Cast(name)) = op else { unreachable!() };
    let compared = |holds: bool| (i32::from(holds), first && (sx < 0) != (sy < 0));
    let (result, poison) = match name {
        "udiv" | "urem" | "sdiv" | "srem" if y == 0 => return Answer::Undefined,
        "sdiv" | "srem" if sx == least && sy == -1 => return Answer::Undefined,
        "shl" | "lshr" | "ashr" | "ushl.sat" | "sshl.sat" if y >= width => return Answer::Poison,
        "add" => wrapping(x + y, sx + sy),
        "sub" => wrapping(x - y, sx - sy),
        "mul" => wrapping(x * y, sx * sy),
        "shl" => wrapping(x << y, sx << y),
        "udiv" => (x / y, first && x % y != 0),
        "sdiv" => (sx / sy, first && sx % sy != 0),
        "urem" => (x % y, false),
        "srem" => (sx % sy, false),
        "lshr" => (x >> y, first && x % (1 << y) != 0),
        "ashr" => (sx >> y, first && x % (1 << y) != 0),
        "and" => (x & y, false),
        "or" => (x | y, first && x & y != 0),
        "xor" => (x ^ y, false),
        "eq" => compared(x == y),
        "ne" => compared(x != y),
        "ult" => compared(x < y),
        "ule" => compared(x <= y),
        "ugt" => compared(x > y),
        "uge" => compared(x >= y),
        "slt" => compared(sx < sy),
        "sle" => compared(sx <= sy),
        "sgt" => compared(sx > sy),
        "sge" => compared(sx >= sy),
        "zext" => (x, first && sx < 0),
        "sext" => (sx, false),
        "trunc" => (x, first && x > 1 || second && !(-1..=0).contains(&sx)),
        "umin" => (x.min(y), false),
        "umax" => (x.max(y), false),
        "smin" => (sx.min(sy), false),
        "smax" => (sx.max(sy), false),
        "uadd.sat" => ((x + y).min(modulus - 1), false),
        "usub.sat" => ((x - y).max(0), false),
        "ushl.sat" => ((x << y).min(modulus - 1), false),
        "sadd.sat" => ((sx + sy).clamp(least, most), false),
        "ssub.sat" => ((sx - sy).clamp(least, most), false),
        "sshl.sat" => ((sx << y).clamp(least, most), false),
        "abs" => (sx.abs(), first && sx == least),
        "ctpop" => (x.count_ones() as i32, false),
        "ctlz" => (x.leading_zeros() as i32 - (32 - width), first && x == 0),
        "cttz" => ((x | modulus).trailing_zeros() as i32, first && x == 0),
        "bitreverse" => (x.reverse_bits() >> (32 - width), false),
        "fshl" => ((x << width | y) << (z % width) >> width, false),
        "fshr" => ((x << width | y) >> (z % width), false),
        _ => unreachable!("{name} is not generated"),
    };
    if poison { Answer::Poison } else { Answer::Number(result.rem_euclid(1 << to) as u8) }
}
