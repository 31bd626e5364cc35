//! What an operation on plain numbers may see and do.

use crate::Unknown;
use llrefine_ir::StringAttribute;
use llrefine_ir::Type;
use llrefine_term::{Term, Terms};

/// One reading of an integer or float. The bits mean nothing when it is poison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scalar {
    pub bits: Term,
    pub poison: Term,
}

/// An operand: its type, and one scalar for each lane.
#[derive(Clone, Copy)]
pub struct Arg<'a> {
    pub ty: &'a Type,
    pub lanes: &'a [Scalar],
}

/// A construct that is not modelled, by name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NotModelled(pub String);

pub trait Context {
    fn terms(&mut self) -> &mut Terms;

    /// The instruction has undefined behaviour when `condition` holds.
    fn undefined_if(&mut self, condition: Term, why: &'static str);

    /// A nondeterministic choice, fixed once made. Every value of it must select a legal behaviour. Choices of the two
    /// sides with the same `kind` and `key` are the first guess at "the source does as the target did".
    fn choose(&mut self, kind: Unknown, width: u32, key: &[Term]) -> Term;

    /// Whether a freedom is taken that folds may use, and that the code which results is assumed not to.
    fn leeway(&mut self, kind: Unknown) -> Term;

    /// The dynamic rounding mode, of three bits: a position in [`super::ROUNDINGS`], or past them for the first.
    fn rounding_mode(&mut self) -> Term;

    /// An unknown function of `args`, the same on both sides. No counterexample may rest on its value.
    fn opaque(&mut self, name: &str, width: u32, args: &[Term]) -> Term;

    /// Lists an assumption in the verdict.
    fn assume(&mut self, assumption: &'static str);

    /// A string attribute of the running function, such as `denormal-fp-math`.
    fn function_attribute(&self, key: StringAttribute) -> Option<&str>;
}
