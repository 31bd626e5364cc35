//! Evaluation of one operation on many inputs at once, in machine words.

use super::Kind;
use super::eval::apply;
use llrefine_num::Bits;

/// The operation's value for each column of `args`, which are rows of values with their widths. No width is over 64.
pub fn compute_row<const N: usize>(kind: &Kind, width: u32, args: &[(&[u64; N], u32)]) -> [u64; N] {
    let (first, middle, last) = (args[0], args[1.min(args.len() - 1)], args[args.len() - 1]);
    let (a, b) = (first.0, last.0);
    let signed = |value: u64| (value << (64 - first.1)) as i64 >> (64 - first.1);
    match *kind {
        Kind::Not => row(width, |i| !a[i]),
        Kind::And => row(width, |i| a[i] & b[i]),
        Kind::Or => row(width, |i| a[i] | b[i]),
        Kind::Xor => row(width, |i| a[i] ^ b[i]),
        Kind::Ite => row(width, |i| if a[i] != 0 { middle.0[i] } else { b[i] }),
        Kind::Eq => row(width, |i| (a[i] == b[i]).into()),
        Kind::Ult => row(width, |i| (a[i] < b[i]).into()),
        Kind::Slt => row(width, |i| (signed(a[i]) < signed(b[i])).into()),
        Kind::Add => row(width, |i| a[i].wrapping_add(b[i])),
        Kind::Neg => row(width, |i| a[i].wrapping_neg()),
        Kind::Mul => row(width, |i| a[i].wrapping_mul(b[i])),
        Kind::Concat => row(width, |i| a[i] << last.1 | b[i]),
        Kind::Extract { low } => row(width, |i| a[i] >> low),
        Kind::SExt => row(width, |i| signed(a[i]) as u64),
        _ => row(width, |i| {
            let values = [first, middle, last].map(|(row, width)| Bits::new(width, row[i]));
            apply(kind, &values.each_ref(), width).to_u64().unwrap_or(0)
        }),
    }
}

fn row<const N: usize>(width: u32, value: impl Fn(usize) -> u64) -> [u64; N] {
    std::array::from_fn(|column| value(column) & u64::MAX >> (64 - width))
}
