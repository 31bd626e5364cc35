//! Types with holes, and their unification.

use crate::rule::syntax::Written;
use llrefine_ir::{StructType, Type};
use std::collections::BTreeMap;
use std::sync::Arc;

/// An index into `Unifier::nodes`.
pub type Var = usize;

/// Lanes and elements are inferred apart, so that `icmp` can keep the one and change the other.
#[derive(Clone, Copy, Debug)]
pub struct Ty {
    pub lanes: Var,
    pub element: Var,
}

/// What a hole may become, as a set of bits.
pub mod kind {
    pub const INT: u8 = 1;
    pub const FLOAT: u8 = 2;
    pub const OTHER: u8 = 4;
    pub const SCALAR: u8 = 8;
    pub const VECTOR: u8 = 16;
}

#[derive(Clone, Debug)]
pub enum Node {
    Hole(u8),
    Link(Var),
    Scalar(Type),
    /// Zero for what is no vector.
    Lanes(u32),
    Array(u32, Ty),
    Struct(Vec<Ty>),
}

#[derive(Clone, Default)]
pub struct Unifier {
    pub nodes: Vec<Node>,
    named: BTreeMap<String, Var>,
}

impl Node {
    fn kinds(&self) -> u8 {
        match self {
            Node::Hole(kinds) => *kinds,
            Node::Scalar(Type::Int(_)) => kind::INT,
            Node::Scalar(Type::Float(_)) => kind::FLOAT,
            Node::Lanes(0) => kind::SCALAR,
            Node::Lanes(_) => kind::VECTOR,
            _ => kind::OTHER,
        }
    }

    fn parts(&self) -> &[Ty] {
        match self {
            Node::Array(_, element) => std::slice::from_ref(element),
            Node::Struct(fields) => fields,
            _ => &[],
        }
    }
}

impl Unifier {
    pub fn add(&mut self, node: Node) -> Var {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// A scalar or a vector of one of `kinds`.
    pub fn fresh(&mut self, kinds: u8) -> Ty {
        Ty { lanes: self.add(Node::Hole(kind::SCALAR | kind::VECTOR)), element: self.add(Node::Hole(kinds)) }
    }

    pub fn scalar(&mut self, element: Node) -> Ty {
        Ty { lanes: self.add(Node::Lanes(0)), element: self.add(element) }
    }

    pub fn element_of(&mut self, ty: Ty) -> Ty {
        Ty { lanes: self.add(Node::Lanes(0)), ..ty }
    }

    pub fn written(&mut self, written: &Written) -> Ty {
        let element = match written {
            Written::Scalar(ty) => Node::Scalar(ty.clone()),
            Written::Named(name) => {
                let hole = self.add(Node::Hole(kind::INT | kind::FLOAT));
                Node::Link(*self.named.entry(name.clone()).or_insert(hole))
            }
            Written::Vector(len, element) => return Ty { lanes: self.add(Node::Lanes(*len)), ..self.written(element) },
            Written::Array(len, element) => Node::Array(*len, self.written(element)),
            Written::Struct(fields) => Node::Struct(fields.iter().map(|field| self.written(field)).collect()),
        };
        self.scalar(element)
    }

    pub fn root(&self, mut var: Var) -> Var {
        while let Node::Link(next) = self.nodes[var] {
            var = next;
        }
        var
    }

    pub fn node(&self, var: Var) -> &Node {
        &self.nodes[self.root(var)]
    }

    /// Makes two types one, or says that they cannot be.
    pub fn unify(&mut self, a: Ty, b: Ty) -> bool {
        self.join(a.lanes, b.lanes) && self.join(a.element, b.element)
    }

    fn join(&mut self, a: Var, b: Var) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        let (first, second) = (self.nodes[a].clone(), self.nodes[b].clone());
        let common = first.kinds() & second.kinds();
        let alike = match (&first, &second) {
            _ if a == b || common == 0 => return a == b,
            (Node::Hole(_), Node::Hole(_)) => {
                self.nodes[a] = Node::Hole(common);
                true
            }
            (Node::Hole(_), _) => return self.join(b, a),
            (_, Node::Hole(_)) => !self.holes(a).contains(&b),
            (Node::Scalar(x), Node::Scalar(y)) => x == y,
            (Node::Lanes(x), Node::Lanes(y)) => x == y,
            (Node::Array(x, p), Node::Array(y, q)) => x == y && self.unify(*p, *q),
            (Node::Struct(p), Node::Struct(q)) => {
                p.len() == q.len() && p.iter().zip(q).all(|(p, q)| self.unify(*p, *q))
            }
            _ => false,
        };
        if alike {
            self.nodes[b] = Node::Link(a);
        }
        alike
    }

    pub fn holes(&self, var: Var) -> Vec<Var> {
        match self.node(var) {
            Node::Hole(_) => vec![self.root(var)],
            node => node.parts().iter().flat_map(|ty| [ty.lanes, ty.element]).flat_map(|var| self.holes(var)).collect(),
        }
    }

    /// `None` while it has a hole.
    pub fn resolve(&self, ty: Ty) -> Option<Type> {
        let element = match self.node(ty.element) {
            Node::Scalar(scalar) => scalar.clone(),
            Node::Array(len, element) => Type::Array { len: (*len).into(), elem: Arc::new(self.resolve(*element)?) },
            Node::Struct(fields) => struct_of(fields.iter().map(|field| self.resolve(*field)).collect::<Option<_>>()?),
            _ => return None,
        };
        match self.node(ty.lanes) {
            Node::Lanes(0) => Some(element),
            Node::Lanes(len) => Some(Type::Vector { len: *len, scalable: false, elem: Arc::new(element) }),
            _ => None,
        }
    }

    /// For a message.
    pub fn describe(&self, ty: Ty) -> String {
        let element = match self.node(ty.element) {
            Node::Scalar(scalar) => scalar.to_string(),
            Node::Hole(kind::INT) => "integer".into(),
            Node::Hole(kind::FLOAT) => "floating point".into(),
            Node::Hole(kinds) if kinds & kind::OTHER == 0 => "number".into(),
            Node::Hole(_) => "any type".into(),
            _ => return self.resolve(ty).map_or_else(|| "aggregate".into(), |ty| ty.to_string()),
        };
        match self.node(ty.lanes) {
            Node::Lanes(len @ 1..) => format!("<{len} x {element}>"),
            Node::Hole(kind::VECTOR) => format!("vector of {element}"),
            _ => element,
        }
    }
}

pub fn struct_of(fields: Vec<Type>) -> Type {
    Type::Struct(Arc::new(StructType { name: None, fields, packed: false, opaque: false }))
}
