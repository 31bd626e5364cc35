//! Ranges of memory that share no byte: by their addresses alone, or because that was proved of them.

use super::Location;
use crate::world::World;
use llrefine_term::Term;

/// So many bytes from a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub at: Location,
    pub size: u32,
}

impl Extent {
    /// How far it starts after `other`, if they are in one block and that is a constant.
    fn offset_from(self, w: &World, other: Extent) -> Option<i128> {
        let [(base, offset), (other_base, other_offset)] = [self, other].map(|it| w.t.split_offset(it.at.address));
        (self.at.block == other.at.block && base == other_base)
            .then(|| offset.sub(&other_offset).to_i64())?
            .map(i128::from)
    }

    pub fn lies_within(self, w: &World, other: Extent) -> bool {
        self.offset_from(w, other).is_some_and(|it| 0 <= it && it + i128::from(self.size) <= other.size.into())
    }

    /// When the two share a byte.
    pub fn meets(self, w: &mut World, other: Extent) -> Term {
        let distance = w.t.sub(other.at.address, self.at.address);
        let from_last_byte = w.plus(distance, u64::from(other.size) - 1);
        let reach = w.t.int(w.address_bits, u64::from(self.size) + u64::from(other.size) - 1);
        let both = [w.t.eq(self.at.block, other.at.block), w.t.ult(from_last_byte, reach)];
        w.t.all(both)
    }

    /// Whether the two plainly share no byte.
    pub fn is_apart_from(self, w: &World, other: Extent) -> bool {
        let is_beyond = |offset: i128| offset >= other.size.into() || -offset >= self.size.into();
        self.offset_from(w, other).is_some_and(is_beyond) || is_proved_apart(w, self, other)
    }
}

/// Two ranges meet at some distances between them. Those must all be distances at which two proved ones would meet.
pub(super) fn is_proved_apart(w: &World, a: Extent, b: Extent) -> bool {
    let follows = |[first, second]: [Extent; 2]| {
        let shift = b.offset_from(w, second)? - a.offset_from(w, first)?;
        Some(i128::from(b.size) + shift <= second.size.into() && i128::from(a.size) - shift <= first.size.into())
    };
    w.memories
        .apart
        .iter()
        .flat_map(|[first, second]| [[*first, *second], [*second, *first]])
        .any(|it| follows(it) == Some(true))
}

/// From now on, reads take these pairs of ranges, and no others, to share no byte.
pub fn assume_apart(w: &mut World, pairs: Vec<[Extent; 2]>) {
    if w.memories.apart != pairs {
        w.memories.apart = pairs;
        w.memories.answers.clear();
    }
}
