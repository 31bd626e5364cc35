//! Values. A value is a list of lanes, one for each scalar in its type.

use super::undef;
use crate::memory::{BLOCK_BITS, FOREIGN, INTEGER};
use crate::value::Set;
use crate::world::World;
use llrefine_ir::{DataLayout, Type};
use llrefine_term::Term;
use smallvec::SmallVec;

/// A set of scalars: the values of `bits` over all readings of the undefs that it mentions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lane {
    /// An integer, the bits of a float, or the address of a pointer. It means nothing when the lane is poison.
    pub bits: Term,
    pub poison: Term,
    /// Whether the set has more than one member.
    pub varies: Term,
    /// The bits that are wholly undef, each on its own; `Term::FALSE` for none.
    pub free: Term,
    /// The open readings of undef in `bits`.
    pub reads: Set,
    /// The block that a pointer may access. Zero is the null block.
    pub block: Term,
    /// Whether it is an integer, or a pointer made from one.
    pub wild: Term,
    /// What `block` may be: objects by number, `FOREIGN`, `INTEGER`.
    pub targets: Set,
}

pub type Val = SmallVec<[Lane; 1]>;

/// The most lanes in one value.
pub const MAX_LANES: u64 = 4096;

/// The widest integer. Arithmetic on wider constants takes seconds.
pub const MAX_WIDTH: u32 = 1 << 16;

/// How many lanes a type has.
pub fn lane_count(ty: &Type) -> u64 {
    match ty {
        Type::Void => 0,
        Type::Vector { len, .. } => u64::from(*len),
        Type::Array { len, elem } => len.saturating_mul(lane_count(elem)),
        Type::Struct(layout) => layout.fields.iter().fold(0, |sum, field| sum.saturating_add(lane_count(field))),
        _ => 1,
    }
}

/// The type of each lane.
pub fn lane_types(ty: &Type) -> SmallVec<[&Type; 4]> {
    match ty {
        Type::Void => SmallVec::new(),
        Type::Vector { len, elem, .. } => SmallVec::from_elem(&**elem, *len as usize),
        Type::Array { elem, .. } if lane_count(elem) == 0 => SmallVec::new(),
        Type::Array { len, elem } => (0..*len).flat_map(|_| lane_types(elem)).collect(),
        Type::Struct(layout) => layout.fields.iter().flat_map(lane_types).collect(),
        scalar => SmallVec::from_elem(scalar, 1),
    }
}

pub fn scalar_width(layout: &DataLayout, ty: &Type) -> u32 {
    match ty {
        Type::Int(width) => *width,
        Type::Float(kind) => kind.bits(),
        Type::Ptr(space) => layout.pointer_bits(*space),
        Type::Token | Type::Other(_) => layout.pointer_bits(0),
        _ => 1,
    }
}

impl World {
    /// A well-defined number.
    pub fn number(&mut self, bits: Term) -> Lane {
        Lane {
            bits,
            poison: Term::FALSE,
            varies: Term::FALSE,
            free: Term::FALSE,
            reads: Set::EMPTY,
            block: self.t.zero(BLOCK_BITS),
            wild: Term::TRUE,
            targets: self.sets.of(&[INTEGER]),
        }
    }

    /// The lane's bits, without provenance.
    pub fn as_number(&mut self, lane: Lane) -> Lane {
        let plain = self.number(lane.bits);
        Lane { block: plain.block, wild: Term::TRUE, targets: plain.targets, ..lane }
    }

    /// The lane as a pointer into the null block.
    pub fn null_based(&mut self, lane: Lane) -> Lane {
        Lane { block: self.t.zero(BLOCK_BITS), wild: Term::FALSE, targets: self.sets.of(&[FOREIGN]), ..lane }
    }

    pub fn poison(&mut self, width: u32) -> Lane {
        let zero = self.t.zero(width);
        Lane { poison: Term::TRUE, targets: Set::EMPTY, ..self.number(zero) }
    }

    pub fn poison_if(&mut self, lane: Lane, condition: Term) -> Lane {
        Lane { poison: self.t.or(lane.poison, condition), ..lane }
    }

    pub fn free_mask(&mut self, lane: Lane) -> Term {
        if lane.free == Term::FALSE { self.t.zero(self.t.width(lane.bits)) } else { lane.free }
    }

    /// The form of a mask that `Lane::free` holds.
    pub(crate) fn as_free(&self, mask: Term) -> Term {
        if self.t.as_const(mask).is_some_and(|mask| mask.is_zero()) { Term::FALSE } else { mask }
    }

    /// `a` if the well-defined `condition` holds, else `b`.
    pub fn pick(&mut self, condition: Term, a: Lane, b: Lane) -> Lane {
        if a == b || condition == Term::TRUE {
            return a;
        }
        if condition == Term::FALSE {
            return b;
        }
        let poison = self.t.ite(condition, a.poison, b.poison);
        if a.poison == Term::TRUE || b.poison == Term::TRUE {
            return Lane { poison, ..if a.poison == Term::TRUE { b } else { a } };
        }
        let mut free = a.free;
        if a.free != b.free {
            let (of_a, of_b) = (self.free_mask(a), self.free_mask(b));
            free = self.t.ite(condition, of_a, of_b);
        }
        Lane {
            bits: self.t.ite(condition, a.bits, b.bits),
            poison,
            varies: self.t.ite(condition, a.varies, b.varies),
            free,
            reads: undef::all_reads(self, a.reads, b.reads),
            block: self.t.ite(condition, a.block, b.block),
            wild: self.t.ite(condition, a.wild, b.wild),
            targets: self.sets.union(a.targets, b.targets),
        }
    }

    pub fn pick_val(&mut self, condition: Term, a: &Val, b: &Val) -> Val {
        a.iter().zip(b).map(|(a, b)| self.pick(condition, *a, *b)).collect()
    }

    /// `width` bits of a lane, from bit `low` up.
    pub fn slice(&mut self, lane: Lane, low: u32, width: u32) -> Lane {
        if width == self.t.width(lane.bits) {
            return lane;
        }
        let bits = self.t.extract(lane.bits, low, width);
        let mut part = Lane { bits, ..lane };
        if lane.free != Term::FALSE {
            let mask = self.t.extract(lane.free, low, width);
            part.free = self.as_free(mask);
        }
        undef::may_have_lost_members(self, part)
    }

    /// Joins two lanes whose readings are independent. The provenance is that of `owner`.
    pub fn join(&mut self, high: Lane, low: Lane, owner: Lane) -> Lane {
        let mut free = Term::FALSE;
        if high.free != Term::FALSE || low.free != Term::FALSE {
            let (of_high, of_low) = (self.free_mask(high), self.free_mask(low));
            free = self.t.concat(of_high, of_low);
        }
        Lane {
            bits: self.t.concat(high.bits, low.bits),
            poison: self.t.or(high.poison, low.poison),
            varies: self.t.or(high.varies, low.varies),
            free,
            reads: undef::all_reads(self, high.reads, low.reads),
            ..owner
        }
    }

    /// Part `index` of a lane cut into parts of `width` bits, counted in memory order.
    pub fn part(&mut self, lane: Lane, offset: u32, width: u32) -> Lane {
        let low = if self.big_endian { self.t.width(lane.bits) - offset - width } else { offset };
        self.slice(lane, low, width)
    }

    /// Joins lanes given in memory order. A pointer has the provenance of its first byte.
    pub fn join_parts(&mut self, parts: &[Lane]) -> Lane {
        parts[1..].iter().fold(parts[0], |whole, next| {
            if self.big_endian { self.join(whole, *next, whole) } else { self.join(*next, whole, whole) }
        })
    }
}
