//! The arena: it stores each distinct node once, so that equal indices mean equal terms.

use super::eval::apply;
use super::facts::{FactStore, Facts};
use super::journal::{Claim, Journal};
use super::rewrite::Rewriter;
use super::{FloatOp, Func, Kind, Node, Term};
use hashbrown::HashTable;
use llrefine_num::Bits;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use std::cell::RefCell;
use std::hash::BuildHasher;

#[derive(Clone)]
struct Signature {
    name: String,
    args: Vec<u32>,
    width: u32,
}

#[derive(Clone)]
pub struct Terms {
    nodes: Vec<Node>,
    /// Every node but the variables, with its hash.
    table: HashTable<(u32, Term)>,
    var_names: Vec<String>,
    funcs: Vec<Signature>,
    rewrite: bool,
    facts: FactStore,
    pub(super) rewriter: Rewriter,
    pub(super) journal: Option<RefCell<Journal>>,
}

fn hash(kind: &Kind, args: &[Term], width: u32) -> u32 {
    FxBuildHasher.hash_one((kind, args, width)) as u32
}

/// Spreads a stored hash over the 64 bits that the table reads.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Terms {
    /// Without `rewrite` no named rule fires, but constants still fold.
    pub fn new(rewrite: bool) -> Terms {
        let mut terms = Terms {
            nodes: Vec::with_capacity(256),
            table: HashTable::with_capacity(256),
            var_names: Vec::new(),
            funcs: Vec::new(),
            rewrite,
            facts: FactStore::default(),
            rewriter: Rewriter::default(),
            journal: None,
        };
        terms.constant(Bits::from_bool(false));
        terms.constant(Bits::from_bool(true));
        terms
    }

    pub fn rewrites(&self) -> bool {
        self.rewrite
    }

    #[inline]
    pub fn node(&self, term: Term) -> &Node {
        &self.nodes[term.index()]
    }

    #[inline]
    pub fn width(&self, term: Term) -> u32 {
        self.node(term).width
    }

    #[expect(clippy::len_without_is_empty, reason = "an arena always holds true and false")]
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn as_const(&self, term: Term) -> Option<&Bits> {
        match &self.node(term).kind {
            Kind::Const(bits) => Some(bits),
            _ => None,
        }
    }

    pub fn as_u64(&self, term: Term) -> Option<u64> {
        self.as_const(term)?.to_u64()
    }

    pub fn constant(&mut self, bits: Bits) -> Term {
        let width = bits.width();
        self.intern(Kind::Const(bits), &[], width)
    }

    /// A new variable. Its name is only for printing.
    pub fn var(&mut self, name: &str, width: u32) -> Term {
        let kind = Kind::Var(self.var_names.len() as u32);
        self.var_names.push(name.to_owned());
        self.push(Node { kind, args: SmallVec::new(), width })
    }

    /// The name of a variable; empty for other terms.
    pub fn var_name(&self, var: Term) -> &str {
        match self.node(var).kind {
            Kind::Var(number) => &self.var_names[number as usize],
            _ => "",
        }
    }

    /// A new uninterpreted function.
    pub fn func(&mut self, name: &str, arg_widths: &[u32], width: u32) -> Func {
        self.funcs.push(Signature { name: name.to_owned(), args: arg_widths.to_vec(), width });
        Func(self.funcs.len() as u32 - 1)
    }

    pub fn func_name(&self, func: Func) -> &str {
        &self.funcs[func.index()].name
    }

    pub fn func_signature(&self, func: Func) -> (&[u32], u32) {
        let signature = &self.funcs[func.index()];
        (&signature.args, signature.width)
    }

    pub fn app(&mut self, func: Func, args: &[Term]) -> Term {
        self.make(Kind::App(func), args, self.func_signature(func).1)
    }

    /// `None` for a term that is too wide to have any.
    #[inline]
    pub(super) fn facts(&self, term: Term) -> Option<Facts> {
        self.facts.get(term, self.width(term))
    }

    /// A term equal to `kind` applied to `args`.
    ///
    /// # Panics
    /// If the widths do not suit the operation: going on could prove anything.
    pub fn make(&mut self, kind: Kind, args: &[Term], width: u32) -> Term {
        assert!(
            self.well_formed(&kind, args, width),
            "ill-formed term: {kind:?} of width {width} on widths {:?}",
            args.iter().map(|&arg| self.width(arg)).collect::<Vec<_>>()
        );
        match self.fold(&kind, args, width) {
            Some(term) => term,
            None if !self.rewrite || matches!(kind, Kind::Const(_) | Kind::App(_)) => self.intern(kind, args, width),
            None if self.journal.is_none() => self.rewritten(kind, args, width),
            None => {
                let asked = Node { kind: kind.clone(), args: SmallVec::from_slice(args), width };
                let result = self.without_journal(|terms| terms.rewritten(kind, args, width));
                if *self.node(result) != asked {
                    self.note(|| Claim::Rewrite { asked, result });
                }
                result
            }
        }
    }

    /// Whether the widths suit the operation.
    pub fn well_formed(&self, kind: &Kind, args: &[Term], width: u32) -> bool {
        let are = |widths: &[u32]| args.iter().map(|&arg| self.width(arg)).eq(widths.iter().copied());
        let first = args.first().map_or(0, |&arg| self.width(arg));
        let suits = match *kind {
            Kind::Const(ref bits) => are(&[]) && bits.width() == width,
            Kind::Var(_) => false,
            Kind::App(func) => are(self.func_signature(func).0) && self.func_signature(func).1 == width,
            Kind::Not | Kind::Neg => are(&[width]),
            Kind::And | Kind::Or | Kind::Xor | Kind::Add | Kind::Mul => are(&[width, width]),
            Kind::UDiv | Kind::URem | Kind::SDiv | Kind::SRem => are(&[width, width]),
            Kind::Shl | Kind::LShr | Kind::AShr => are(&[width, width]),
            Kind::Ite => are(&[1, width, width]),
            Kind::Eq | Kind::Ult | Kind::Slt | Kind::Overflow { .. } => are(&[first, first]) && width == 1,
            Kind::Concat => first < width && are(&[first, width - first]),
            Kind::Extract { low } => args.len() == 1 && low.checked_add(width).is_some_and(|end| end <= first),
            Kind::SExt => args.len() == 1 && first <= width,
            Kind::Float(op, format) => {
                let own = format.width();
                match op {
                    FloatOp::Add | FloatOp::Mul | FloatOp::Div | FloatOp::Rem => are(&[own, own]) && width == own,
                    FloatOp::Fma => are(&[own, own, own]) && width == own,
                    FloatOp::Sqrt | FloatOp::Round(_) => are(&[own]) && width == own,
                    FloatOp::Convert(to) => are(&[own]) && width == to.width(),
                    FloatOp::FromInt { .. } => args.len() == 1 && width == own,
                    FloatOp::ToInt { .. } => are(&[own]),
                }
            }
        };
        suits && width > 0
    }

    /// What is decided even without rules: operations on constants, constant conditions, and casts to the same width.
    fn fold(&mut self, kind: &Kind, args: &[Term], width: u32) -> Option<Term> {
        match (kind, args) {
            (Kind::Const(_) | Kind::App(_), _) => None,
            (Kind::Ite, &[Term::TRUE, x, _] | &[Term::FALSE, _, x]) => Some(x),
            (Kind::And, &[Term::TRUE, x] | &[x, Term::TRUE]) => Some(x),
            (Kind::Or, &[Term::FALSE, x] | &[x, Term::FALSE]) => Some(x),
            (Kind::And, &[Term::FALSE, _] | &[_, Term::FALSE]) => Some(Term::FALSE),
            (Kind::Or, &[Term::TRUE, _] | &[_, Term::TRUE]) => Some(Term::TRUE),
            (Kind::Extract { .. } | Kind::SExt, &[x]) if self.width(x) == width => Some(x),
            _ => {
                let values: SmallVec<[&Bits; 3]> = args.iter().map(|&arg| self.as_const(arg)).collect::<Option<_>>()?;
                let value = apply(kind, &values, width);
                drop(values);
                Some(self.constant(value))
            }
        }
    }

    /// The node exactly as given, if it exists.
    pub(super) fn find(&self, kind: &Kind, args: &[Term], width: u32) -> Option<Term> {
        let hash = hash(kind, args, width);
        let matches = |node: &Node| node.width == width && node.args[..] == *args && node.kind == *kind;
        self.table.find(spread(hash), |&(stored, term)| stored == hash && matches(self.node(term))).map(|entry| entry.1)
    }

    /// The node exactly as given.
    pub(super) fn intern(&mut self, kind: Kind, args: &[Term], width: u32) -> Term {
        if let Some(term) = self.find(&kind, args, width) {
            return term;
        }
        debug_assert!(self.well_formed(&kind, args, width));
        let hash = hash(&kind, args, width);
        let term = self.push(Node { kind, args: SmallVec::from_slice(args), width });
        self.table.insert_unique(spread(hash), (hash, term), |&(hash, _)| spread(hash));
        term
    }

    fn push(&mut self, node: Node) -> Term {
        let term = Term(u32::try_from(self.nodes.len()).expect("fewer than 2^32 terms"));
        self.facts.push(term, self.infer(&node.kind, &node.args, node.width));
        self.nodes.push(node);
        term
    }
}
