//! Checks values against independent arithmetic: Rust's integers, and the host's floats.

use super::{Bits, FloatFormat, Rng, Rounding};

#[test]
fn wide_values_agree_with_machine_integers() {
    let mut rng = Rng::new(1);
    for _ in 0..2000 {
        let (a, b) = (rng.edgy(128), rng.edgy(128));
        let (x, y) = (a.to_u128().unwrap(), b.to_u128().unwrap());
        let is = |actual: Bits, expected: u128| assert_eq!(actual.to_u128(), Some(expected), "{a:?} {b:?}");
        is(a.add(&b), x.wrapping_add(y));
        is(a.sub(&b), x.wrapping_sub(y));
        is(a.mul(&b), x.wrapping_mul(y));
        is(a.udiv(&b), x.checked_div(y).unwrap_or(u128::MAX));
        is(a.urem(&b), x.checked_rem(y).unwrap_or(x));
        is(a.shl(&b), if y < 128 { x << y } else { 0 });
        is(a.ashr(&b), (x as i128 >> y.min(127)) as u128);
        is(a.extract(64, 64).concat(&a.extract(0, 64)), x);
        is(a.extract(0, 32).sext(128), x as i32 as u128);
        if y != 0 {
            is(a.sdiv(&b), (x as i128).wrapping_div(y as i128) as u128);
            is(a.srem(&b), (x as i128).wrapping_rem(y as i128) as u128);
        }
        assert_eq!(a.slt(&b), (x as i128) < y as i128);
        assert_eq!((a.leading_zeros(), a.trailing_zeros()), (x.leading_zeros(), x.trailing_zeros()));
    }
}

#[test]
fn doubles_agree_with_the_host() {
    let (mut rng, format) = (Rng::new(2), FloatFormat::Double);
    for _ in 0..5000 {
        let [a, b, c] = [(); 3].map(|()| {
            let exponent = if rng.below(2) == 0 { rng.edgy(11) } else { Bits::new(11, 1015 + rng.below(80)) };
            rng.bits(1).concat(&exponent).concat(&rng.edgy(52))
        });
        let [x, y, z] = [&a, &b, &c].map(|bits| f64::from_bits(bits.to_u64().unwrap()));
        let is = |actual: Bits, expected: f64| {
            let expected = if expected.is_nan() { format.quiet_nan() } else { Bits::new(64, expected.to_bits()) };
            assert_eq!(actual, expected, "{x:e} {y:e} {z:e}");
        };
        is(format.add(&a, &b), x + y);
        is(format.mul(&a, &b), x * y);
        is(format.div(&a, &b), x / y);
        is(format.rem(&a, &b), x % y);
        is(format.fma(&a, &b, &c), x.mul_add(y, z));
        is(format.sqrt(&a), x.sqrt());
        is(format.round(&a, Rounding::NearestEven), x.round_ties_even());
        is(format.round(&a, Rounding::NearestAway), x.round());
        is(format.round(&a, Rounding::Down), x.floor());
        is(FloatFormat::Single.convert(&format.convert(&a, FloatFormat::Single), format), (x as f32).into());
        is(format.from_int(&a, true), x.to_bits() as i64 as f64);
        let int = |signed| format.to_int(&a, 32, signed).and_then(|int| int.to_u64());
        assert_eq!(int(true), (x > -2147483649.0 && x < 2147483648.0).then_some((x as i32 as u32).into()));
        assert_eq!(int(false), (x > -1.0 && x < 4294967296.0).then_some((x as u32).into()));
    }
}
