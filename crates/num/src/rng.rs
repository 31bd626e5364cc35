//! Seeded random values (SplitMix64), the same on every machine.

use super::Bits;
use num_bigint::BigUint;

#[derive(Clone, Debug)]
pub struct Rng(u64);

impl Rng {
    pub fn new(seed: u64) -> Rng {
        Rng(seed)
    }

    #[expect(clippy::should_implement_trait, reason = "the stream never ends, so an `Option` would be noise")]
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    }

    /// A number below `bound`; zero if the bound is zero.
    pub fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.next()) * u128::from(bound)) >> 64) as u64
    }

    pub fn bits(&mut self, width: u32) -> Bits {
        if width <= 64 {
            return Bits::new(width, self.next());
        }
        Bits::from_big(width, &BigUint::new((0..width.div_ceil(32)).map(|_| self.next() as u32).collect()))
    }

    /// A value of the kind that finds bugs: extremes, powers of two and their neighbours, small numbers.
    pub fn edgy(&mut self, width: u32) -> Bits {
        match self.below(16) {
            0 | 1 => Bits::zero(width),
            2 => Bits::new(width, 1),
            3 => Bits::ones(width),
            4 => Bits::min_signed(width),
            5 => Bits::max_signed(width),
            6 | 7 => Bits::new(width, self.below(9)),
            8 => Bits::from_i64(width, self.below(132) as i64 - 66),
            9 => self.power_of_two(width),
            10 => self.power_of_two(width).add(&Bits::from_i64(width, self.below(3) as i64 - 1)),
            11 => self.power_of_two(width).neg().sub(&Bits::new(width, self.below(2))),
            12 => self.bits(width).extract(self.below(width.into()) as u32, width),
            _ => self.bits(width),
        }
    }

    fn power_of_two(&mut self, width: u32) -> Bits {
        Bits::power_of_two(width, self.below(width.into()) as u32)
    }
}
