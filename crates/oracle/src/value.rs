//! Values: numbers and pointers, poison, and the sets that undef gives.

use crate::memory::{LoanId, ObjectId};
use crate::stop::{Step, Stop};
use llrefine_ir::{DataLayout, Type};
use llrefine_num::Bits;
use smallvec::SmallVec;
use std::rc::Rc;

/// No value has more lanes than this.
const MOST_LANES: u64 = 4096;
/// No integer has more bits than this.
const MOST_BITS: u32 = 4096;

/// The scalars of a value, in order. Vectors and aggregates are flattened.
pub type Value = SmallVec<[Lane; 1]>;

#[derive(Clone, Debug, PartialEq)]
pub enum Lane {
    Poison,
    One(Scalar),
    /// Two or more values, of which each use picks one anew.
    Set(Rc<[Scalar]>),
    /// Each use picks the `free` bits anew. Those are zero in `known`, and there is at least one.
    Undef {
        known: Bits,
        free: Bits,
    },
}

/// A number, or an address with what it may access. An integer straight from `ptrtoint` keeps that too.
#[derive(Clone, Debug, PartialEq)]
pub struct Scalar {
    pub bits: Bits,
    pub provenance: Option<Rc<Provenance>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Provenance {
    /// `None` for a null or made-up pointer that the source passes on under restrictions.
    pub object: Option<ObjectId>,
    /// The arguments that the pointer is based on, as far as they restrict its use.
    pub loans: SmallVec<[LoanId; 2]>,
}

impl From<Bits> for Scalar {
    fn from(bits: Bits) -> Scalar {
        Scalar { bits, provenance: None }
    }
}

impl From<Bits> for Lane {
    fn from(bits: Bits) -> Lane {
        Lane::One(bits.into())
    }
}

impl Scalar {
    pub fn pointer(width: u32, address: u64, object: ObjectId) -> Scalar {
        let provenance = Provenance { object: Some(object), loans: SmallVec::new() };
        Scalar { bits: Bits::new(width, address), provenance: Some(Rc::new(provenance)) }
    }

    pub fn address(&self) -> u64 {
        self.bits.to_u64().unwrap_or(u64::MAX)
    }

    pub fn object(&self) -> Option<ObjectId> {
        self.provenance.as_ref()?.object
    }

    pub fn loans(&self) -> &[LoanId] {
        self.provenance.as_ref().map_or(&[], |provenance| &provenance.loans)
    }

    pub fn with_bits(&self, bits: Bits) -> Scalar {
        Scalar { bits, provenance: self.provenance.clone() }
    }

    pub fn advanced(&self, bytes: u64) -> Scalar {
        self.with_bits(self.bits.add(&Bits::new(self.bits.width(), bytes)))
    }

    pub fn with_loans(&self, loans: SmallVec<[LoanId; 2]>) -> Scalar {
        let is_bare = self.object().is_none() && loans.is_empty();
        let provenance = (!is_bare).then(|| Rc::new(Provenance { object: self.object(), loans }));
        Scalar { bits: self.bits.clone(), provenance }
    }
}

impl Lane {
    pub fn undef(width: u32) -> Lane {
        Lane::Undef { known: Bits::zero(width), free: Bits::ones(width) }
    }

    pub fn partly_undef(bits: Bits, free: Bits) -> Lane {
        if free.is_zero() { bits.into() } else { Lane::Undef { known: bits.and(&free.not()), free } }
    }

    /// The lane that may be any of `members`, of which there is at least one.
    pub fn any_of(members: impl IntoIterator<Item = Scalar>) -> Lane {
        let mut distinct: SmallVec<[Scalar; 2]> = SmallVec::new();
        for member in members {
            if !distinct.contains(&member) {
                distinct.push(member);
            }
        }
        if distinct.len() == 1 { Lane::One(distinct.remove(0)) } else { Lane::Set(distinct.into_vec().into()) }
    }

    /// Its value, if it is well defined.
    pub fn one(&self) -> Option<&Scalar> {
        if let Lane::One(scalar) = self { Some(scalar) } else { None }
    }

    /// The members that are listed one by one. Only those can have provenance.
    pub fn listed(&self) -> &[Scalar] {
        match self {
            Lane::One(scalar) => std::slice::from_ref(scalar),
            Lane::Set(members) => members,
            Lane::Poison | Lane::Undef { .. } => &[],
        }
    }

    pub fn map_listed(&self, change: impl Fn(&Scalar) -> Scalar) -> Lane {
        if self.listed().is_empty() { self.clone() } else { Lane::any_of(self.listed().iter().map(change)) }
    }

    /// Every member, unless there are more than `most`. Poison has none.
    pub fn members(&self, most: usize) -> Option<Vec<Scalar>> {
        let Lane::Undef { known, free } = self else {
            return (self.listed().len() <= most).then(|| self.listed().to_vec());
        };
        if free.count_ones() > most.ilog2() {
            return None;
        }
        let mut members = vec![Scalar::from(known.clone())];
        for bit in (0..free.width()).filter(|bit| free.bit(*bit)) {
            let mask = Bits::power_of_two(free.width(), bit);
            members.extend(members.clone().into_iter().map(|member| Scalar::from(member.bits.or(&mask))));
        }
        Some(members)
    }

    /// All members if they are few, and otherwise some that tend to differ in effect.
    pub fn samples(&self) -> Vec<Scalar> {
        const FEW: usize = 8;
        match (self, self.members(FEW)) {
            (_, Some(members)) => members,
            (Lane::Undef { known, free }, None) => {
                let width = free.width();
                let lowest = Bits::power_of_two(width, free.trailing_zeros());
                let highest = Bits::power_of_two(width, width - 1 - free.leading_zeros());
                let picks = [Bits::zero(width), lowest, free.xor(&highest), highest, free.clone()];
                picks.iter().map(|pick| known.or(pick).into()).collect()
            }
            (_, None) => self.listed()[..FEW].to_vec(),
        }
    }
}

/// The width of a scalar type, or of a vector's elements.
pub fn width_of(layout: &DataLayout, ty: &Type) -> Step<u32> {
    match ty.scalar() {
        Type::Int(bits) if *bits <= MOST_BITS => Ok(*bits),
        Type::Float(kind) => Ok(kind.bits()),
        Type::Ptr(space) => {
            let bits = layout.pointer_bits(*space);
            let is_plain =
                matches!(bits, 32 | 64) && layout.index_bits(*space) == bits && !layout.is_non_integral(*space);
            if is_plain { Ok(bits) } else { Err(Stop::Unsure("a pointer that is not a plain 32 or 64 bits")) }
        }
        _ => Err(Stop::Unsure("a type that is not modelled")),
    }
}

pub fn lane_count(ty: &Type) -> u64 {
    match ty {
        Type::Void => 0,
        Type::Vector { len, .. } => u64::from(*len),
        Type::Array { len, elem } => lane_count(elem).saturating_mul(*len),
        Type::Struct(body) => body.fields.iter().map(lane_count).fold(0, u64::saturating_add),
        _ => 1,
    }
}

/// Refuses a type that is scalable or too large.
pub fn check_size(ty: &Type) -> Step<()> {
    match ty {
        _ if ty.is_scalable() => Err(Stop::Unsure("a scalable vector")),
        _ if lane_count(ty) > MOST_LANES => Err(Stop::Unsure("a value of more than 4096 lanes")),
        _ => Ok(()),
    }
}

/// The type of each lane.
pub fn lane_types(ty: &Type) -> Step<SmallVec<[&Type; 2]>> {
    fn collect<'t>(ty: &'t Type, types: &mut SmallVec<[&'t Type; 2]>) {
        match ty {
            _ if lane_count(ty) == 0 => {}
            Type::Vector { len, elem, .. } => (0..*len).for_each(|_| types.push(elem)),
            Type::Array { len, elem } => (0..*len).for_each(|_| collect(elem, types)),
            Type::Struct(body) => body.fields.iter().for_each(|field| collect(field, types)),
            scalar => types.push(scalar),
        }
    }
    check_size(ty)?;
    let mut types = SmallVec::new();
    collect(ty, &mut types);
    Ok(types)
}

/// A value whose lanes are made from their widths.
pub fn filled(layout: &DataLayout, ty: &Type, lane: impl Fn(u32) -> Lane) -> Step<Value> {
    lane_types(ty)?.into_iter().map(|scalar| Ok(lane(width_of(layout, scalar)?))).collect()
}

pub fn single(lane: impl Into<Lane>) -> Value {
    SmallVec::from_buf([lane.into()])
}
