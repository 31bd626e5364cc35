//! Chooses the 64 sample values of each input word. They only steer the search, and prove nothing.

use llrefine_num::Rng;

/// The sample in which every input is zero.
pub const ZEROS: u32 = 0;

/// The sample in which wide variables are small and well apart, so that addresses do not coincide.
pub const SPREAD: u32 = 1;

pub struct Sampler {
    rng: Rng,
    variables: u64,
}

impl Sampler {
    pub fn new() -> Sampler {
        Sampler { rng: Rng::new(1), variables: 0 }
    }

    /// Each bit's samples, from the lowest bit up. Early samples are small; later ones are extreme or random.
    pub fn word(&mut self, width: u32, is_variable: bool) -> impl Iterator<Item = u64> + use<> {
        const RANDOM: u64 = 0xffff_0000_0000_0000;
        const SMALL: u64 = 0xffff;
        let spread_out = is_variable && width >= 16;
        self.variables += u64::from(spread_out);
        let spread = if spread_out { self.variables << 6 } else { 0 };
        let mut rng = Rng::new(self.rng.next());
        let random = RANDOM | rng.next() & rng.next() & !SMALL;
        let fill = rng.next() & rng.next() & !SMALL;
        let (varies_low, odd_sign) = (rng.next() | rng.next(), rng.next() & rng.next() & !SMALL);
        (0..width).map(move |bit| {
            let varies = if bit == 0 {
                u64::MAX
            } else if bit < 3 {
                random | varies_low
            } else {
                random
            };
            let plain = if bit + 1 == width { fill ^ odd_sign } else { fill };
            let samples = varies & rng.next() | !varies & plain;
            samples & !(1 << ZEROS | 1 << SPREAD) | (spread.checked_shr(bit).unwrap_or(0) & 1) << SPREAD
        })
    }
}
