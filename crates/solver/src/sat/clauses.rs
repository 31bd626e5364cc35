//! Literals, the store of clauses, and the lists of the clauses that watch each literal.

use std::ops::{Not, Range};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lit(u32);

impl Lit {
    pub fn new(var: usize, positive: bool) -> Lit {
        Lit(2 * var as u32 + u32::from(!positive))
    }

    pub fn var(self) -> usize {
        self.0 as usize / 2
    }

    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Lit {
    type Output = Lit;

    fn not(self) -> Lit {
        Lit(self.0 ^ 1)
    }
}

/// Where a clause starts in the store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Clause(u32);

impl Clause {
    pub const NONE: Clause = Clause(u32::MAX);
}

/// The glue of a clause that was given, not learnt, and so is never dropped.
pub const GIVEN: u32 = 0;

/// Clauses end to end. Each is three cells (its length, its glue, when it was last used) and then its literals.
#[derive(Default)]
pub struct Store(Vec<Lit>);

impl Store {
    const HEADER: usize = 3;

    pub fn add(&mut self, lits: &[Lit], glue: u32, now: u32) -> Clause {
        let clause = Clause(u32::try_from(self.0.len()).expect("the limit on gates bounds the store"));
        self.0.extend([Lit(lits.len() as u32), Lit(glue), Lit(now)]);
        self.0.extend_from_slice(lits);
        clause
    }

    pub fn all(&self) -> impl Iterator<Item = Clause> {
        let at = |start: usize| (start < self.0.len()).then_some(Clause(start as u32));
        std::iter::successors(at(0), move |&clause| at(self.span(clause).end))
    }

    #[inline]
    pub fn lits(&self, clause: Clause) -> &[Lit] {
        &self.0[self.span(clause)]
    }

    #[inline]
    pub fn lits_mut(&mut self, clause: Clause) -> &mut [Lit] {
        let span = self.span(clause);
        &mut self.0[span]
    }

    /// How many decision levels a learnt clause spanned: the fewer, the more it is worth.
    pub fn glue(&self, clause: Clause) -> u32 {
        self.0[clause.0 as usize + 1].0
    }

    pub fn last_used(&self, clause: Clause) -> u32 {
        self.0[clause.0 as usize + 2].0
    }

    pub fn mark_used(&mut self, clause: Clause, now: u32) {
        self.0[clause.0 as usize + 2] = Lit(now);
    }

    #[inline]
    fn span(&self, clause: Clause) -> Range<usize> {
        let start = clause.0 as usize + Self::HEADER;
        start..start + self.0[clause.0 as usize].index()
    }
}

#[derive(Clone, Copy)]
pub struct Watch {
    pub clause: Clause,
    /// Another literal of the clause: while it is true, the clause need not be looked at.
    pub blocker: Lit,
}

#[derive(Clone, Copy, Default)]
struct List {
    start: u32,
    length: u32,
    capacity: u32,
}

/// All lists share one pool, since most queries are over before thousands of allocations would pay.
#[derive(Default)]
pub struct Watches {
    lists: Vec<List>,
    pub pool: Vec<Watch>,
}

impl Watches {
    pub fn add_variable(&mut self) {
        self.lists.extend([List::default(); 2]);
    }

    pub fn clear(&mut self) {
        self.lists.iter_mut().for_each(|list| list.length = 0);
    }

    /// Where the literal's list is in the pool. It stays there while other lists grow.
    #[inline]
    pub fn span(&self, lit: Lit) -> Range<usize> {
        let list = self.lists[lit.index()];
        list.start as usize..(list.start + list.length) as usize
    }

    #[inline]
    pub fn end_at(&mut self, lit: Lit, end: usize) {
        let list = &mut self.lists[lit.index()];
        list.length = end as u32 - list.start;
    }

    #[inline]
    pub fn push(&mut self, lit: Lit, watch: Watch) {
        if self.lists[lit.index()].length == self.lists[lit.index()].capacity {
            self.grow(lit, watch);
        }
        let list = &mut self.lists[lit.index()];
        self.pool[(list.start + list.length) as usize] = watch;
        list.length += 1;
    }

    #[cold]
    fn grow(&mut self, lit: Lit, filler: Watch) {
        let (old, start) = (self.span(lit), self.pool.len());
        let capacity = (2 * old.len()).max(6);
        self.lists[lit.index()] = List { start: start as u32, length: old.len() as u32, capacity: capacity as u32 };
        self.pool.extend_from_within(old);
        self.pool.resize(start + capacity, filler);
    }
}
