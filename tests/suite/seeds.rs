//! How much a seeded check does.

use llrefine_num::Rng;
use std::ops::Range;

pub fn is_long() -> bool {
    std::env::var_os("LLREFINE_LONG").is_some()
}

/// Those of `LLREFINE_SEEDS`; or else `quick` of them, or `long` if `LLREFINE_LONG` is set.
pub fn seeds(quick: u64, long: u64) -> Range<u64> {
    let chosen = std::env::var("LLREFINE_SEEDS").ok().map(|range| {
        let (first, end) = range.split_once("..").expect("LLREFINE_SEEDS is FIRST..END");
        first.parse().unwrap()..end.parse().unwrap()
    });
    chosen.unwrap_or(0..if is_long() { long } else { quick })
}

pub fn pick<'a, T>(rng: &mut Rng, items: &'a [T]) -> &'a T {
    &items[rng.below(items.len() as u64) as usize]
}
