//! What is known of a term's value whatever its variables are.

use super::{Term, Terms};
use crate::num::Bits;

impl Terms {
    /// The bits known to be zero, and those known to be one.
    pub fn known_bits(&self, term: Term) -> (Bits, Bits) {
        let none = Bits::zero(self.width(term));
        self.as_const(term).map_or((none.clone(), none), |value| (value.not(), value.clone()))
    }

    /// Inclusive bounds on the unsigned value.
    pub fn unsigned_range(&self, term: Term) -> (Bits, Bits) {
        let (zeros, ones) = self.known_bits(term);
        (ones, zeros.not())
    }
}
