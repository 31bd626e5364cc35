//! Infers what the types of a rule have in common, and lists every way to complete them.

mod infer;
mod unify;

pub use unify::struct_of;

use super::syntax::{Id, Rule};
use super::{Result, Widths};
use llrefine_ir::parse::ParseError;
use llrefine_ir::span::Span;
use llrefine_ir::{FloatKind, Type};
use unify::{Node, Ty, Unifier, Var, kind};

const MAX_TYPINGS: usize = 20_000;
/// The partial typings that are tried in search of them.
const MAX_STEPS: usize = 2_000_000;
/// For a vector whose length is not written.
const LENGTHS: [u32; 4] = [1, 2, 3, 4];
const FLOATS: [FloatKind; 3] = [FloatKind::Half, FloatKind::Float, FloatKind::Double];

/// What unification cannot say.
enum Bound {
    Narrower(Ty, Ty),
    SameSize(Ty, Ty),
    AtLeast(Ty, u64),
    /// A literal that needs this many bits as an integer.
    Literal(Ty, u64),
    /// As a float, this number neither overflows nor rounds to zero.
    Decimal(Ty, String),
    /// As a float, it has at least this many bits.
    FloatBits(Ty, u64),
    /// `ty` can hold the width of `of`, less `less`.
    Count {
        ty: Ty,
        of: Ty,
        less: u64,
        signed: bool,
    },
    WholeBytePairs(Ty),
}

struct Shape {
    /// By `Id`.
    of: Vec<Option<Ty>>,
    bounds: Vec<(Span, Bound)>,
    /// The types of values and symbolic constants, as opposed to those of `width(%x) > 1`.
    of_values: Vec<Ty>,
}

pub struct Typings {
    types: Unifier,
    shape: Shape,
    /// The holes that are filled in every way.
    free: Vec<Var>,
    /// The integers that only count and compare. They are made so wide that their width does not matter.
    roomy: Vec<Var>,
    /// The widest free type and a node for each free hole, narrowest first.
    choices: Vec<(u32, Vec<Node>)>,
}

/// The type of each part of a rule.
pub struct Typing<'a> {
    types: Unifier,
    shape: &'a Shape,
}

impl Typing<'_> {
    pub fn of(&self, id: Id) -> Type {
        self.try_of(id).expect("a typing leaves no hole in what is evaluated")
    }

    pub fn try_of(&self, id: Id) -> Option<Type> {
        self.shape.of[id].and_then(|ty| self.types.resolve(ty))
    }
}

/// Of a scalar, or of a vector's element.
pub fn bits(ty: &Type) -> u32 {
    match ty.scalar() {
        Type::Int(width) => *width,
        Type::Float(kind) => kind.bits(),
        _ => 64,
    }
}

impl Bound {
    /// True while a hole leaves it open.
    fn may_hold(&self, types: &Unifier) -> bool {
        let width =
            |ty: &Ty| if let Node::Scalar(ty) = types.node(ty.element) { Some(u64::from(bits(ty))) } else { None };
        let size = |ty: &Ty| {
            if let Node::Lanes(len) = types.node(ty.lanes) { Some(width(ty)? * u64::from(*len).max(1)) } else { None }
        };
        let format =
            |ty: &Ty| if let Node::Scalar(Type::Float(kind)) = types.node(ty.element) { kind.format() } else { None };
        match self {
            Bound::Decimal(ty, text) => format(ty).is_none_or(|format| format.from_decimal(text).is_some()),
            Bound::FloatBits(ty, least) => format(ty).is_none_or(|format| u64::from(format.width()) >= *least),
            Bound::Narrower(a, b) => width(a).zip(width(b)).is_none_or(|(a, b)| a < b),
            Bound::SameSize(a, b) => size(a).zip(size(b)).is_none_or(|(a, b)| a == b),
            Bound::Literal(ty, _) if matches!(types.node(ty.element), Node::Scalar(Type::Float(_))) => true,
            Bound::AtLeast(ty, least) | Bound::Literal(ty, least) => width(ty).is_none_or(|width| width >= *least),
            Bound::Count { ty, of, less, signed } => {
                let needed = |of: u64| u64::from(u64::BITS - (of - less).leading_zeros()) + u64::from(*signed);
                width(ty).zip(width(of)).is_none_or(|(width, of)| width >= needed(of))
            }
            Bound::WholeBytePairs(ty) => width(ty).is_none_or(|width| width % 16 == 0),
        }
    }

    fn complaint(&self) -> String {
        match self {
            Bound::Narrower(..) => "the cast does not change the width in the direction that it must".into(),
            Bound::SameSize(..) => "the two types differ in size".into(),
            Bound::AtLeast(_, least) => format!("this needs at least {least} bits"),
            Bound::Literal(..) | Bound::Decimal(..) | Bound::FloatBits(..) | Bound::Count { .. } => {
                "this does not fit in its type".into()
            }
            Bound::WholeBytePairs(_) => "this needs a multiple of 16 bits".into(),
        }
    }
}

impl Typings {
    pub fn of(rule: &Rule, widths: &Widths) -> Result<Typings> {
        let (types, shape) = infer::infer(rule)?;
        if let Some((span, bound)) = shape.bounds.iter().find(|(_, bound)| !bound.may_hold(&types)) {
            return Err(ParseError::new(*span, bound.complaint()));
        }
        let mut typings = Typings { types, shape, free: vec![], roomy: vec![], choices: vec![] };
        typings.sort_holes();
        let mut steps = 0;
        typings.search(&mut typings.types.clone(), &mut vec![], widths.list(), &mut steps);
        if typings.choices.is_empty() && widths.is_default() {
            typings.search(&mut typings.types.clone(), &mut vec![], &(1..=128).collect::<Vec<_>>(), &mut steps);
        }
        let problem = match typings.choices.len() {
            count if count > MAX_TYPINGS || steps > MAX_STEPS => {
                format!(
                    "the rule has too many typings (the limit is {MAX_TYPINGS}); write some types, or give fewer --widths"
                )
            }
            0 => "the rule has no typing at these widths; try other --widths".into(),
            _ => {
                let sum = |nodes: &[Node]| nodes.iter().map(scalar_bits).sum::<u32>();
                typings.choices.sort_by_key(|(widest, nodes)| (*widest, sum(nodes)));
                return Ok(typings);
            }
        };
        Err(ParseError::new(rule.arrow, problem))
    }

    /// The widest free type of each typing or, if all types are written, the widest of them.
    pub fn widths(&self) -> Vec<u32> {
        self.choices.iter().map(|(widest, _)| *widest).collect()
    }

    pub fn get(&self, index: usize) -> Typing<'_> {
        let mut types = self.types.clone();
        self.free.iter().zip(&self.choices[index].1).for_each(|(hole, node)| types.nodes[*hole] = node.clone());
        self.fill_roomy(&mut types);
        Typing { types, shape: &self.shape }
    }

    fn sort_holes(&mut self) {
        let narrower = self.shape.bounds.iter().filter_map(|(_, bound)| match bound {
            Bound::Narrower(ty, _) => Some(ty),
            _ => None,
        });
        let observed: Vec<_> =
            self.shape.of_values.iter().chain(narrower).flat_map(|ty| self.types.holes(ty.element)).collect();
        for var in 0..self.types.nodes.len() {
            match self.types.nodes[var] {
                Node::Hole(kinds) if kinds & kind::SCALAR != 0 => self.types.nodes[var] = Node::Lanes(0),
                Node::Hole(kinds) if kinds & kind::INT != 0 && !observed.contains(&var) => self.roomy.push(var),
                Node::Hole(_) if self.is_used(var) => self.free.push(var),
                _ => {}
            }
        }
    }

    fn is_used(&self, hole: Var) -> bool {
        let mut vars = self.shape.of.iter().flatten().flat_map(|ty| [ty.lanes, ty.element]);
        vars.any(|var| self.types.holes(var).contains(&hole))
    }

    fn fill_roomy(&self, types: &mut Unifier) {
        let widest = types.nodes.iter().map(scalar_bits).max().unwrap_or(0);
        self.roomy.iter().for_each(|hole| types.nodes[*hole] = Node::Scalar(Type::Int((2 * widest + 8).max(32))));
    }

    fn search(&mut self, types: &mut Unifier, chosen: &mut Vec<Node>, widths: &[u32], steps: &mut usize) {
        let allowed = |types: &Unifier| self.shape.bounds.iter().all(|(_, bound)| bound.may_hold(types));
        *steps += 1;
        if *steps > MAX_STEPS || self.choices.len() > MAX_TYPINGS || !allowed(types) {
            return;
        }
        let Some(&hole) = self.free.get(chosen.len()) else {
            self.fill_roomy(types);
            if allowed(types) {
                let written = || self.shape.of_values.iter().map(|ty| scalar_bits(types.node(ty.element))).max();
                let widest = chosen.iter().map(scalar_bits).max().filter(|widest| *widest > 0).or_else(written);
                self.choices.push((widest.unwrap_or(0), chosen.clone()));
            }
            return self.roomy.iter().for_each(|hole| types.nodes[*hole] = Node::Hole(kind::INT));
        };
        let options: Vec<_> = match self.types.nodes[hole] {
            Node::Hole(kind::VECTOR) => LENGTHS.map(Node::Lanes).into(),
            Node::Hole(kind::FLOAT) => FLOATS.map(|kind| Node::Scalar(Type::Float(kind))).into(),
            _ => widths.iter().map(|width| Node::Scalar(Type::Int(*width))).collect(),
        };
        for option in options {
            types.nodes[hole] = option.clone();
            chosen.push(option);
            self.search(types, chosen, widths, steps);
            chosen.pop();
        }
        types.nodes[hole] = self.types.nodes[hole].clone();
    }
}

fn scalar_bits(node: &Node) -> u32 {
    if let Node::Scalar(ty) = node { bits(ty) } else { 0 }
}
