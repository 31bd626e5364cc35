//! A record of what an arena's user has taken for true, so that an outside solver can be asked about each thing.

use super::{Kind, Node, Term, Terms};
use llrefine_num::Bits;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;

/// Something that holds whatever the variables are.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Claim {
    /// No value of the other variables makes all the assertions hold for every value of the `universal` ones.
    Unsat { assertions: Vec<Term>, universal: Vec<Term> },
    /// The rewriter was asked for this node, and answered with an equal term. The rules that fired on the way there
    /// need no claims of their own.
    Rewrite { asked: Node, result: Term },
    /// A term is within these unsigned bounds.
    Bounds { term: Term, least: Bits, most: Bits },
}

/// The distinct claims, in the order in which they were made.
#[derive(Clone, Default)]
pub struct Journal {
    claims: Vec<Claim>,
    seen: FxHashSet<Claim>,
}

/// The denial of a claim, in an arena of its own and with no rule applied to it.
pub struct Denial {
    pub terms: Terms,
    pub assertion: Term,
    /// Some subterms are variables here, so the claim may hold although this can be satisfied.
    pub is_abstract: bool,
}

impl Denial {
    /// Whether the rewriter refutes it as it stands: then enough of the operands is there for the rules to fire again.
    pub fn is_refuted_by_rewriting(&self) -> bool {
        let (mut to, mut copies) = (Terms::new(true), FxHashMap::default());
        for term in self.terms.reachable(&[self.assertion]) {
            let node = self.terms.node(term);
            let args: Vec<Term> = node.args.iter().map(|arg| copies[arg]).collect();
            let is_variable = matches!(node.kind, Kind::Var(_));
            let copy =
                if is_variable { to.var("any", node.width) } else { to.make(node.kind.clone(), &args, node.width) };
            copies.insert(term, copy);
        }
        copies[&self.assertion] == Term::FALSE
    }
}

impl Terms {
    /// From now on, claims are recorded.
    ///
    /// # Panics
    /// If a rule has fired already, since that claim would be missing.
    pub fn start_journal(&mut self) {
        assert!(self.rewriter.is_unused(), "the journal must start before the first rewrite");
        self.journal = Some(RefCell::default());
    }

    /// Records a claim, if there is a journal.
    pub fn note(&self, claim: impl FnOnce() -> Claim) {
        let Some(journal) = &self.journal else { return };
        let (claim, mut journal) = (claim(), journal.borrow_mut());
        if journal.seen.insert(claim.clone()) {
            journal.claims.push(claim);
        }
    }

    /// Does `work` off the record. It is for a solver, whose answer is one claim however it was reached.
    pub fn without_journal<T>(&mut self, work: impl FnOnce(&mut Terms) -> T) -> T {
        let journal = self.journal.take();
        let result = work(self);
        self.journal = journal;
        result
    }

    /// Ends the journal, and gives its claims.
    pub fn take_claims(&mut self) -> Vec<Claim> {
        self.journal.take().map_or(Vec::new(), |journal| journal.into_inner().claims)
    }

    /// That `asked` differs from `result`, with a variable for each subterm below `depth` levels of the operands.
    pub fn deny_rewrite(&self, asked: &Node, result: Term, depth: u32) -> Denial {
        let mut copier = Copier::new(self);
        copier.open(&asked.args, depth);
        // A rule builds a few levels on top of the subterms that it has matched.
        copier.open(&[result], depth.saturating_mul(2).saturating_add(4));
        let args: Vec<Term> = asked.args.iter().map(|arg| copier.copy(*arg)).collect();
        let (result, before) = (copier.copy(result), copier.to.intern(asked.kind.clone(), &args, asked.width));
        let holds = copier.to.intern(Kind::Eq, &[before, result], 1);
        copier.deny(holds)
    }

    /// That `term` is out of its bounds, with a variable for each subterm below `depth` levels.
    pub fn deny_bounds(&self, term: Term, (least, most): (&Bits, &Bits), depth: u32) -> Denial {
        let mut copier = Copier::new(self);
        copier.open(&[term], depth);
        let (term, to) = (copier.copy(term), &mut copier.to);
        let (least, most) = (to.constant(least.clone()), to.constant(most.clone()));
        let outside = [to.intern(Kind::Ult, &[term, least], 1), to.intern(Kind::Ult, &[most, term], 1)];
        let outside = to.intern(Kind::Or, &outside, 1);
        let holds = to.intern(Kind::Not, &[outside], 1);
        copier.deny(holds)
    }
}

/// Copies the top of some terms into a new arena. Tops of the same shape give the same arena.
struct Copier<'a> {
    from: &'a Terms,
    to: Terms,
    /// The terms that have been met, and whether each keeps its operation.
    is_open: FxHashMap<Term, bool>,
    copies: FxHashMap<Term, Term>,
    is_abstract: bool,
}

impl<'a> Copier<'a> {
    fn new(from: &'a Terms) -> Copier<'a> {
        let (is_open, copies) = Default::default();
        Copier { from, to: Terms::new(false), is_open, copies, is_abstract: false }
    }

    /// Keeps `depth` levels below the roots. A term that was met before stays as it is.
    fn open(&mut self, roots: &[Term], depth: u32) {
        let (mut level, mut left) = (roots.to_vec(), depth);
        while !level.is_empty() {
            for term in std::mem::take(&mut level) {
                if self.is_open.contains_key(&term) {
                    continue;
                }
                // No rule looks into an application, so it is as good as a variable.
                let node = self.from.node(term);
                let is_operation = !matches!(node.kind, Kind::Var(_) | Kind::App(_) | Kind::Const(_));
                self.is_open.insert(term, is_operation && left > 0);
                self.is_abstract |= is_operation && left == 0;
                level.extend(node.args.iter().filter(|_| is_operation && left > 0));
            }
            left = left.saturating_sub(1);
        }
    }

    fn copy(&mut self, root: Term) -> Term {
        let mut stack = vec![root];
        while let Some(&term) = stack.last() {
            let (node, is_open) = (self.from.node(term), self.is_open[&term]);
            if let Some(waiting) = node.args.iter().find(|arg| is_open && !self.copies.contains_key(arg)) {
                stack.push(*waiting);
                continue;
            }
            stack.pop();
            if !self.copies.contains_key(&term) {
                let copy = if is_open || matches!(node.kind, Kind::Const(_)) {
                    let args: Vec<Term> = node.args.iter().map(|arg| self.copies[arg]).collect();
                    self.to.intern(node.kind.clone(), &args, node.width)
                } else {
                    self.to.var("any", node.width)
                };
                self.copies.insert(term, copy);
            }
        }
        self.copies[&root]
    }

    fn deny(mut self, holds: Term) -> Denial {
        let assertion = self.to.intern(Kind::Not, &[holds], 1);
        Denial { terms: self.to, assertion, is_abstract: self.is_abstract }
    }
}
