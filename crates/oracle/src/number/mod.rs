//! Arithmetic. Each operation is written for plain operands, and this file extends it to poison and to sets.

mod float;
mod float_intrinsic;
mod integer;
mod integer_intrinsic;
mod vector;

pub use float::float_class;
pub use integer::holds;
pub use integer::wrapping;

use crate::machine::Machine;
use crate::stop::Step;
use crate::value::{Lane, Scalar, Value};
use llrefine_num::Bits;
use smallvec::SmallVec;

/// The source tries every combination of its operands' members, up to this many.
const MOST_COMBINATIONS: usize = 256;

/// What an operation gives for plain operands.
pub enum Outcome {
    Poison,
    Is(Scalar),
    /// The operation may give any of these.
    Either(Vec<Bits>),
    /// The operation may give any value of this width.
    Anything(u32),
}

impl From<Bits> for Outcome {
    fn from(bits: Bits) -> Outcome {
        Outcome::Is(bits.into())
    }
}

impl From<bool> for Outcome {
    fn from(flag: bool) -> Outcome {
        Bits::from_bool(flag).into()
    }
}

pub fn unless(is_poison: bool, bits: Bits) -> Outcome {
    if is_poison { Outcome::Poison } else { bits.into() }
}

impl Machine<'_> {
    /// Applies an operation lane by lane; a scalar operand serves for every lane. See [`Machine::combine`].
    pub fn map_lanes(
        &mut self,
        values: &[Value],
        worst: Lane,
        operation: impl Fn(&mut Self, &[&Scalar]) -> Step<Outcome>,
    ) -> Step<Value> {
        let count = values.iter().map(Value::len).max().unwrap_or(0);
        let lane = |index: usize| {
            let lanes: SmallVec<[&Lane; 3]> = values.iter().map(|value| &value[index.min(value.len() - 1)]).collect();
            self.combine(&lanes, &worst, &operation)
        };
        (0..count).map(lane).collect()
    }

    /// [`Machine::map_lanes`], for an operation that needs only its operands' bits.
    pub fn map_bits(&mut self, values: &[Value], worst: Lane, operation: impl Fn(&[&Bits]) -> Outcome) -> Step<Value> {
        self.map_lanes(values, worst, |_, scalars| {
            Ok(operation(&scalars.iter().map(|scalar| &scalar.bits).collect::<SmallVec<[_; 3]>>()))
        })
    }

    /// LangRef "Poison Values" and "Undefined Values": poison spreads, and each use of a set picks a member anew.
    /// `worst` covers all that the operation can give. The source gets it where there are too many members to try.
    fn combine(
        &mut self,
        lanes: &[&Lane],
        worst: &Lane,
        operation: &impl Fn(&mut Self, &[&Scalar]) -> Step<Outcome>,
    ) -> Step<Lane> {
        if lanes.contains(&&Lane::Poison) {
            return Ok(Lane::Poison);
        }
        if let Some(scalars) = lanes.iter().map(|lane| lane.one()).collect::<Option<SmallVec<[_; 3]>>>() {
            let outcome = operation(self, &scalars)?;
            return Ok(self.settle(outcome));
        }
        let members =
            |lane: &&Lane| if self.is_source() { lane.members(MOST_COMBINATIONS) } else { Some(lane.samples()) };
        let domains: Option<Vec<_>> = lanes.iter().map(members).collect();
        let count = domains.iter().flatten().map(Vec::len).fold(1, usize::saturating_mul);
        let Some(domains) = domains.filter(|_| count <= MOST_COMBINATIONS || !self.is_source()) else {
            return Ok(worst.clone());
        };
        self.spend(count.min(MOST_COMBINATIONS) as u64 / 4)?;
        let mut results = Vec::new();
        for mut combination in 0..count.min(MOST_COMBINATIONS) {
            let mut scalars = SmallVec::<[_; 3]>::new();
            for domain in &domains {
                scalars.push(&domain[combination % domain.len()]);
                combination /= domain.len();
            }
            let outcome = operation(self, &scalars)?;
            match self.settle(outcome) {
                Lane::Poison => return Ok(Lane::Poison),
                Lane::Undef { .. } => return Ok(worst.clone()),
                lane => results.extend_from_slice(lane.listed()),
            }
        }
        Ok(Lane::any_of(results))
    }

    pub fn settle(&mut self, outcome: Outcome) -> Lane {
        match outcome {
            Outcome::Poison => Lane::Poison,
            Outcome::Is(scalar) => Lane::One(scalar),
            Outcome::Either(members) => self.either(members.into_iter().map(Scalar::from).collect()),
            Outcome::Anything(width) if self.is_source() => Lane::undef(width),
            Outcome::Anything(width) => self.either(Lane::undef(width).samples()),
        }
    }

    /// The lane of which each use may be either of two.
    pub fn union(&mut self, a: &Lane, b: &Lane) -> Lane {
        let members =
            |lane: &Lane| if self.is_source() { lane.members(MOST_COMBINATIONS) } else { Some(lane.samples()) };
        match (a, b, members(a).zip(members(b))) {
            (Lane::Poison, ..) | (_, Lane::Poison, _) => Lane::Poison,
            // Two pointers to one address are a well-defined value, and the target may always take the first.
            (Lane::One(first), Lane::One(second), _) if first.bits == second.bits && !self.is_source() => a.clone(),
            (_, _, Some((a, b))) => Lane::any_of(a.into_iter().chain(b)),
            (_, _, None) => Lane::undef(a.samples()[0].bits.width()),
        }
    }

    /// A lane as its fixed bits and those that are free, or `None` for poison. A set seldom has that form: the source's
    /// grows until it has, and the target's shrinks to one member.
    pub fn as_bits(&mut self, lane: &Lane) -> Option<(Bits, Bits)> {
        lane_as_bits(lane, self.is_source())
    }
}

pub fn lane_as_bits(lane: &Lane, may_grow: bool) -> Option<(Bits, Bits)> {
    if let Lane::Undef { known, free } = lane {
        return Some((known.clone(), free.clone()));
    }
    let first = &lane.listed().first()?.bits;
    let others = lane.listed().iter().skip(1).filter(|_| may_grow);
    let free = others.fold(Bits::zero(first.width()), |free, member| free.or(&member.bits.xor(first)));
    Some((first.and(&free.not()), free))
}
