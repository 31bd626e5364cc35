//! The constants of a rule, their types, and one choice of both.

use crate::rule::syntax::{Expr, Id, Operation, is_value};
use crate::rule::{Family, RuleFamily, is_timeout};
use crate::verify::{Counterexample, Datum, Options, Verdict};
use llrefine_ir::{BinaryOp, Type};
use llrefine_num::Bits;
use std::collections::BTreeMap;

/// The widest constants that are learned from.
pub const WIDEST: u32 = 64;
/// In fewer bits, so many numbers coincide that a rule often holds by accident.
const LEAST_USUAL_WIDTH: u32 = 4;

pub struct Space {
    pub types: Vec<IntegerType>,
    pub constants: Vec<Constant>,
    /// The index in `types` of each part of the rule that has one of them.
    type_of: BTreeMap<Id, usize>,
}

/// The integers that have one width in each typing.
pub struct IntegerType {
    /// A value of the source that has the type, or else a constant.
    pub name: String,
    /// By typing.
    pub widths: Vec<u32>,
}

pub struct Constant {
    pub name: String,
    pub ty: usize,
    pub is_shift_amount: bool,
}

/// A width for each type, and a value for each constant.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sample {
    pub widths: Vec<u32>,
    pub values: Vec<Bits>,
}

impl Sample {
    /// Whether each value is of a kind that programs are full of: a power of two, a mask of low bits, or a bit's index.
    pub fn is_everyday(&self) -> bool {
        self.values.iter().all(|value| {
            let is_mask = value.count_ones() + value.leading_zeros() == value.width();
            value.count_ones() == 1 || is_mask || value.shift_amount() < value.width()
        })
    }
}

/// What the verifier says of a rule at a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    Right,
    Wrong,
    /// The source is always undefined, so a precondition may admit the sample or not.
    Vacuous,
    /// It cannot be proved, although no counterexample is certain. So a precondition must not admit it.
    Unprovable,
    /// The time ran out.
    Undecided,
}

impl Label {
    pub fn is_banned(self) -> bool {
        matches!(self, Label::Wrong | Label::Unprovable)
    }
}

impl Space {
    /// The error names a constant that is no scalar integer.
    pub fn of(family: &RuleFamily) -> Result<Space, String> {
        let rule = family.rule();
        let operands = || rule.expressions().flat_map(Expr::evaluated);
        let ids = operands().map(|expr| expr.id).chain(rule.statements().map(|statement| statement.id));
        let mut widths: BTreeMap<Id, Vec<u32>> = ids.map(|id| (id, vec![])).collect();
        widths.extend(family.inputs().iter().map(|input| (input.id, vec![])));
        for member in 0..family.widths().len() {
            let typing = family.typing(member);
            widths.retain(|id, widths| match typing.try_of(*id) {
                Some(Type::Int(width)) => {
                    widths.push(width);
                    true
                }
                _ => false,
            });
        }
        let mut space = Space { types: vec![], constants: vec![], type_of: BTreeMap::new() };
        let (values, constants): (Vec<_>, Vec<_>) = family.names().partition(|(name, _)| is_value(name));
        for (name, id) in values.iter().chain(&constants) {
            if let Some(widths) = widths.get(id).filter(|widths| space.types.iter().all(|ty| ty.widths != **widths)) {
                space.types.push(IntegerType { name: name.to_string(), widths: widths.clone() });
            }
        }
        let index = |(id, widths): (Id, Vec<u32>)| Some((id, space.types.iter().position(|ty| ty.widths == widths)?));
        space.type_of = widths.into_iter().filter_map(index).collect();
        for (name, id) in constants {
            let ty = space.type_of(id).ok_or_else(|| format!("{name} is not a scalar integer"))?;
            let is_shift_amount = rule.statements().any(|statement| {
                matches!(statement.operation, Operation::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr))
                    && statement.operands[1].name() == Some(name)
            });
            space.constants.push(Constant { name: name.into(), ty, is_shift_amount });
        }
        Ok(space)
    }

    pub fn type_of(&self, id: Id) -> Option<usize> {
        self.type_of.get(&id).copied()
    }

    pub fn widths(&self, member: usize) -> Vec<u32> {
        self.types.iter().map(|ty| ty.widths[member]).collect()
    }

    /// Is the first type narrower than the second in every typing?
    pub fn is_narrower(&self, first: usize, second: usize) -> bool {
        self.types[first].widths.iter().zip(&self.types[second].widths).all(|(first, second)| first < second)
    }

    /// Is no type so narrow that it invites accidents, unless it has to be?
    pub fn are_usual(&self, widths: &[u32]) -> bool {
        let is_usual = |(ty, width): (&IntegerType, &u32)| {
            *width >= LEAST_USUAL_WIDTH || ty.widths.iter().all(|other| other <= width)
        };
        self.types.iter().zip(widths).all(is_usual)
    }

    /// How many bits the constants have together.
    pub fn bits(&self, widths: &[u32]) -> u32 {
        self.constants.iter().map(|constant| widths[constant.ty]).sum()
    }

    /// Every sample at these widths, at which the constants must have fewer than 64 bits.
    pub fn every_sample(&self, widths: Vec<u32>) -> impl Iterator<Item = Sample> {
        (0..1u64 << self.bits(&widths)).map(move |mut number| {
            let mut take = |constant: &Constant| {
                let value = Bits::new(widths[constant.ty], number);
                number >>= value.width();
                value
            };
            Sample { values: self.constants.iter().map(&mut take).collect(), widths: widths.clone() }
        })
    }

    /// `member` is a typing of `family` with the widths of the sample.
    pub fn label(&self, family: &RuleFamily, member: usize, sample: &Sample, options: &Options) -> Label {
        let values = self.constants.iter().zip(&sample.values);
        let values: Vec<_> = values.map(|(constant, value)| (&*constant.name, value.to_big().into())).collect();
        let outcome = family.verify_at(member, &values, options);
        match outcome.verdict {
            Verdict::Correct if outcome.vacuous => Label::Vacuous,
            Verdict::Correct => Label::Right,
            Verdict::Incorrect => Label::Wrong,
            _ if is_timeout(&outcome) => Label::Undecided,
            _ => Label::Unprovable,
        }
    }

    /// The constants of a counterexample to a typing of `family`, which has the same statements as this space's rule.
    pub fn sample_of(&self, family: &RuleFamily, member: usize, example: &Counterexample) -> Option<Sample> {
        let widths = self.types.iter().map(|ty| family.width_of(&ty.name, member).filter(|width| *width <= WIDEST));
        let widths: Vec<u32> = widths.collect::<Option<_>>()?;
        let value = |constant: &Constant| {
            let input = example.inputs.iter().find(|input| input.name == constant.name)?;
            let Datum::Integer { unsigned, .. } = input.datum()? else { return None };
            Some(Bits::new(widths[constant.ty], unsigned.parse().ok()?))
        };
        Some(Sample { values: self.constants.iter().map(value).collect::<Option<_>>()?, widths })
    }

    /// As in `i8 C1 = -3, i8 C2 = 5`.
    pub fn describe(&self, sample: &Sample) -> String {
        let constant = |(constant, value): (&Constant, &Bits)| {
            format!("i{} {} = {}", value.width(), constant.name, value.to_signed_big())
        };
        let bare_types = (0..self.types.len()).filter(|ty| self.constants.iter().all(|constant| constant.ty != *ty));
        let free_types =
            bare_types.filter(|ty| self.types[*ty].widths.iter().any(|width| *width != sample.widths[*ty]));
        let types = free_types.map(|ty| format!("i{} {}", sample.widths[ty], self.types[ty].name));
        self.constants.iter().zip(&sample.values).map(constant).chain(types).collect::<Vec<_>>().join(", ")
    }
}
