//! Intervals on the circle of bit-vector values, for widths up to 128. An interval is never empty.

/// The widest term that has a range and known bits of its own.
pub(super) const MAX_WIDTH: u32 = 128;

/// `width` ones.
pub(super) fn mask(width: u32) -> u128 {
    u128::MAX.checked_shr(128 - width).unwrap_or(0)
}

/// The values `low`, `low + 1`, ..., `low + span`, modulo 2^width. A full range starts at zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Range {
    pub width: u32,
    pub low: u128,
    pub span: u128,
}

impl Range {
    /// Reduces `low`; a span that goes all the way round gives the full range.
    pub fn new(width: u32, low: u128, span: u128) -> Range {
        if span >= mask(width) { Range::full(width) } else { Range { width, low: low & mask(width), span } }
    }

    pub fn full(width: u32) -> Range {
        Range { width, low: 0, span: mask(width) }
    }

    /// From `low` upwards, round the circle if need be, to `high`.
    pub fn between(width: u32, low: u128, high: u128) -> Range {
        Range::new(width, low, high.wrapping_sub(low) & mask(width))
    }

    /// The residues of the integers from `low` to `high`, where `low <= high`.
    pub fn of_signed(width: u32, low: i128, high: i128) -> Range {
        Range::new(width, low as u128, high.abs_diff(low))
    }

    pub fn sign_bit(self) -> u128 {
        1 << (self.width - 1)
    }

    pub fn is_full(self) -> bool {
        self.span == mask(self.width)
    }

    pub fn high(self) -> u128 {
        self.low.wrapping_add(self.span) & mask(self.width)
    }

    /// Whether the range steps from the largest unsigned value to zero.
    pub fn wraps(self) -> bool {
        self.high() < self.low
    }

    pub fn unsigned(self) -> (u128, u128) {
        if self.wraps() { (0, mask(self.width)) } else { (self.low, self.high()) }
    }

    pub fn signed(self) -> (i128, i128) {
        let (low, high) = self.shifted(self.sign_bit()).unsigned();
        (low.wrapping_sub(self.sign_bit()) as i128, high.wrapping_sub(self.sign_bit()) as i128)
    }

    pub fn contains(self, value: u128) -> bool {
        value.wrapping_sub(self.low) & mask(self.width) <= self.span
    }

    pub fn includes(self, other: Range) -> bool {
        let start = other.low.wrapping_sub(self.low) & mask(self.width);
        self.is_full() || (start <= self.span && other.span <= self.span - start)
    }

    pub fn meets(self, other: Range) -> bool {
        self.contains(other.low) || other.contains(self.low)
    }

    /// The other values, if there are any.
    pub fn complement(self) -> Option<Range> {
        let low = self.high().wrapping_add(1);
        (!self.is_full()).then(|| Range::new(self.width, low, mask(self.width) - self.span - 1))
    }

    /// The common values, if they form one interval.
    pub fn intersection(self, other: Range) -> Option<Range> {
        match (self.contains(other.low), other.contains(self.low)) {
            _ if self.includes(other) => Some(other),
            _ if other.includes(self) => Some(self),
            (true, false) => Some(Range::between(self.width, other.low, self.high())),
            (false, true) => Some(Range::between(self.width, self.low, other.high())),
            _ => None,
        }
    }

    pub fn shifted(self, offset: u128) -> Range {
        Range::new(self.width, self.low.wrapping_add(offset), self.span)
    }

    pub fn negated(self) -> Range {
        Range::new(self.width, self.high().wrapping_neg(), self.span)
    }

    pub fn truncated(self, width: u32) -> Range {
        Range::new(width, self.low, self.span)
    }

    pub fn smaller(self, other: Range) -> Range {
        if other.span < self.span { other } else { self }
    }

    /// A range that includes both.
    pub fn hull(self, other: Range) -> Range {
        let ((a, b), (c, d)) = (self.unsigned(), other.unsigned());
        let ((e, f), (g, h)) = (self.signed(), other.signed());
        Range::between(self.width, a.min(c), b.max(d)).smaller(Range::of_signed(self.width, e.min(g), f.max(h)))
    }

    /// A range that includes every sum.
    pub fn plus(self, other: Range) -> Range {
        Range::new(self.width, self.low.wrapping_add(other.low), self.span.saturating_add(other.span))
    }

    /// A range that includes every product.
    pub fn times(self, other: Range) -> Range {
        let ((a, b), (c, d)) = (self.unsigned(), other.unsigned());
        let full = Range::full(self.width);
        let unsigned = b.checked_mul(d).map_or(full, |high| Range::new(self.width, a * c, high - a * c));
        unsigned
            .smaller(self.signed_products(other).map_or(full, |(low, high)| Range::of_signed(self.width, low, high)))
    }

    /// The least and the greatest product of the signed values, as integers.
    pub fn signed_products(self, other: Range) -> Option<(i128, i128)> {
        let ((a, b), (c, d)) = (self.signed(), other.signed());
        let corners = [a.checked_mul(c)?, a.checked_mul(d)?, b.checked_mul(c)?, b.checked_mul(d)?];
        Some((corners.into_iter().min()?, corners.into_iter().max()?))
    }
}
