//! Circuits for operations on words. A word is its wires, the least significant first.

use crate::gates::{Gates, Wire};

pub type Word = Vec<Wire>;

pub fn invert(a: &[Wire]) -> Word {
    a.iter().map(|&bit| !bit).collect()
}

pub fn sign(a: &[Wire]) -> Wire {
    a[a.len() - 1]
}

pub fn extend(a: &[Wire], width: usize, signed: bool) -> Word {
    let mut word = a.to_vec();
    word.resize(width, if signed { sign(a) } else { Wire::FALSE });
    word
}

/// How many bits remain without the leading ones that are constant zero; at least one.
pub fn significant(a: &[Wire]) -> usize {
    a.iter().rposition(|&bit| bit != Wire::FALSE).map_or(1, |top| top + 1)
}

/// The rows that multiplying by `b` adds up: each is a shift, whether to subtract, and the wire that enables it.
///
/// A constant is recoded so that a run of ones costs two rows.
pub fn rows(b: &[Wire]) -> Vec<(usize, bool, Wire)> {
    if !b.iter().all(|bit| bit.is_constant()) {
        return (0..b.len()).filter(|&i| b[i] != Wire::FALSE).map(|i| (i, false, b[i])).collect();
    }
    let one = |i: usize| b.get(i) == Some(&Wire::TRUE);
    let (mut rows, mut carry) = (Vec::new(), false);
    for i in 0..b.len() {
        if one(i) != carry {
            carry = one(i + 1) && (carry || one(i + 2));
            rows.push((i, carry, Wire::TRUE));
        }
    }
    rows
}

impl Gates {
    pub fn bitwise(&mut self, a: &[Wire], b: &[Wire], gate: impl Fn(&mut Gates, Wire, Wire) -> Wire) -> Word {
        a.iter().zip(b).map(|(&a, &b)| gate(self, a, b)).collect()
    }

    pub fn select(&mut self, c: Wire, a: &[Wire], b: &[Wire]) -> Word {
        self.bitwise(a, b, |gates, a, b| gates.mux(c, a, b))
    }

    pub fn any(&mut self, a: &[Wire]) -> Wire {
        a.iter().rev().fold(Wire::FALSE, |any, &bit| self.or(any, bit))
    }

    pub fn equal(&mut self, a: &[Wire], b: &[Wire]) -> Wire {
        let differences = self.bitwise(a, b, Gates::xor);
        !self.any(&differences)
    }

    pub fn unsigned_less(&mut self, a: &[Wire], b: &[Wire]) -> Wire {
        a.iter().zip(b).fold(Wire::FALSE, |less, (&a, &b)| self.majority(!a, b, less))
    }

    pub fn signed_less(&mut self, a: &[Wire], b: &[Wire]) -> Wire {
        let top = a.len() - 1;
        let less = self.unsigned_less(&a[..top], &b[..top]);
        self.majority(a[top], !b[top], less)
    }

    /// `a + b + carry`, and the carry out.
    pub fn add(&mut self, a: &[Wire], b: &[Wire], mut carry: Wire) -> (Word, Wire) {
        let mut sum = Vec::with_capacity(a.len());
        for (&a, &b) in a.iter().zip(b) {
            let half = self.xor(a, b);
            sum.push(self.xor(half, carry));
            carry = self.majority(a, b, carry);
        }
        (sum, carry)
    }

    /// `a - b`, and whether `a >= b`.
    pub fn subtract(&mut self, a: &[Wire], b: &[Wire]) -> (Word, Wire) {
        self.add(a, &invert(b), Wire::TRUE)
    }

    /// Negating flips each bit above the lowest one.
    pub fn negate_if(&mut self, c: Wire, a: &[Wire]) -> Word {
        let mut one_below = Wire::FALSE;
        let negate = |&bit: &Wire| {
            let flip = self.and(c, one_below);
            one_below = self.or(one_below, bit);
            self.xor(bit, flip)
        };
        a.iter().map(negate).collect()
    }

    /// Shifts towards the low end; `fill` comes in at the top.
    pub fn shift_right(&mut self, a: &[Wire], amount: &[Wire], fill: Wire) -> Word {
        let stages = a.len().next_power_of_two().trailing_zeros() as usize;
        let mut word = a.to_vec();
        for (stage, &enabled) in amount[..stages].iter().enumerate() {
            for i in 0..word.len() {
                word[i] = self.mux(enabled, word.get(i + (1 << stage)).copied().unwrap_or(fill), word[i]);
            }
        }
        let too_far = self.any(&amount[stages..]);
        self.select(too_far, &vec![fill; a.len()], &word)
    }

    pub fn shift_left(&mut self, a: &[Wire], amount: &[Wire]) -> Word {
        let reversed: Word = a.iter().rev().copied().collect();
        self.shift_right(&reversed, amount, Wire::FALSE).into_iter().rev().collect()
    }

    pub fn multiply(&mut self, a: &[Wire], b: &[Wire]) -> Word {
        let cost = |word: &[Wire]| (!word.iter().all(|bit| bit.is_constant()), rows(word).len());
        let (a, b) = if (cost(a), a) < (cost(b), b) { (b, a) } else { (a, b) };
        let mut product = vec![Wire::FALSE; a.len()];
        for (shift, subtract, enabled) in rows(b) {
            let row: Word =
                a[..a.len() - shift].iter().map(|&bit| self.and(bit, enabled).negated_if(subtract)).collect();
            let (sum, _) = self.add(&product[shift..], &row, Wire::constant(subtract));
            product[shift..].copy_from_slice(&sum);
        }
        product
    }

    /// The quotient and the remainder, by long division. Dividing by zero gives all ones and `a`.
    pub fn divide(&mut self, a: &[Wire], b: &[Wire]) -> (Word, Word) {
        let length = significant(b);
        let (mut quotient, mut remainder) = (vec![Wire::FALSE; a.len()], Word::new());
        for i in (0..a.len()).rev() {
            remainder.insert(0, a[i]);
            let (low, high) = b.split_at(remainder.len());
            let (difference, at_least) = self.subtract(&remainder, low);
            let too_large = self.any(&high[..length.saturating_sub(low.len())]);
            quotient[i] = self.and(at_least, !too_large);
            remainder = self.select(quotient[i], &difference, &remainder);
            // A remainder is less than the divisor, unless that is zero.
            remainder.truncate(length);
        }
        if length < a.len() {
            let by_zero = !self.any(b);
            remainder.extend(a[length..].iter().map(|&bit| self.and(by_zero, bit)));
        }
        (quotient, remainder)
    }

    /// The quotient, rounded towards zero, and the remainder, which has the sign of `a`.
    pub fn divide_signed(&mut self, a: &[Wire], b: &[Wire]) -> (Word, Word) {
        let (dividend, divisor) = (self.negate_if(sign(a), a), self.negate_if(sign(b), b));
        let (quotient, remainder) = self.divide(&dividend, &divisor);
        let signs_differ = self.xor(sign(a), sign(b));
        (self.negate_if(signs_differ, &quotient), self.negate_if(sign(a), &remainder))
    }

    /// Whether `a + b`, or `a - b`, is out of range.
    pub fn sum_overflows(&mut self, a: &[Wire], b: &[Wire], subtract: bool, signed: bool) -> Wire {
        let b = if subtract { &invert(b) } else { b };
        let top = a.len() - 1;
        let carry = |carry, (&a, &b): (&Wire, &Wire)| self.majority(a, b, carry);
        let into_top = a[..top].iter().zip(b).fold(Wire::constant(subtract), carry);
        let out = self.majority(a[top], b[top], into_top);
        if signed { self.xor(into_top, out) } else { out.negated_if(subtract) }
    }

    /// Either the operands' lengths alone make the product too long, or it is judged by one bit more than its width.
    pub fn product_overflows(&mut self, a: &[Wire], b: &[Wire], signed: bool) -> Wire {
        let width = a.len();
        let product = self.multiply(&extend(a, width + 1, signed), &extend(b, width + 1, signed));
        let spills = if signed { self.xor(product[width], product[width - 1]) } else { product[width] };
        let too_long = self.lengths_reach(a, b, signed, 0);
        self.or(too_long, spills)
    }

    /// Whether `a` has a significant bit `i`, and `b` a bit `j`, with `i + j + slack` past the last bit of a magnitude.
    /// The significant bits of a signed word are those that differ from its sign.
    pub fn lengths_reach(&mut self, a: &[Wire], b: &[Wire], signed: bool, slack: usize) -> Wire {
        let length = a.len() - usize::from(signed);
        let mut magnitude = |word: &[Wire]| -> Word {
            word[..length].iter().map(|&bit| if signed { self.xor(bit, sign(word)) } else { bit }).collect()
        };
        let (a, mut b_from) = (magnitude(a), magnitude(b));
        b_from.push(Wire::FALSE);
        for j in (0..length).rev() {
            b_from[j] = self.or(b_from[j], b_from[j + 1]);
        }
        let pairs: Word = (0..length).map(|i| self.and(a[i], b_from[length.saturating_sub(i + slack)])).collect();
        self.any(&pairs)
    }
}
