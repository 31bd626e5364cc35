//! What may be assumed: that the source has no undefined behaviour, and the invariants about loops.

use super::cone::{Cone, literals};
use llrefine_sem::{Guard, Undefined, World};
use llrefine_term::Term;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::rc::Rc;

/// How many operations of a fact are looked at.
const NEAR: usize = 14;

/// On the paths of `guard`, `term` has `value`.
#[derive(Clone, Copy)]
pub struct Fact {
    pub guard: Guard,
    pub term: Term,
    pub value: bool,
    /// Its parts are facts of their own.
    compound: bool,
    /// The number under which it can be retracted.
    group: Option<usize>,
}

#[derive(Default)]
pub struct Facts {
    list: Vec<Fact>,
    by_term: FxHashMap<Term, SmallVec<[u32; 1]>>,
    /// The facts that each term is near the top of.
    nearby: FxHashMap<Term, Vec<u32>>,
    indexed: usize,
    near: FxHashMap<Term, Rc<[Term]>>,
    retracted: Vec<bool>,
    /// How many of the source's conditions of undefined behaviour are known.
    learnt: usize,
}

impl Facts {
    pub fn add(&mut self, w: &World, guard: Guard, condition: Term, value: bool, group: Option<usize>) {
        let mut seen = FxHashSet::default();
        literals(&w.t, condition, value, |term, value, compound| {
            let lasting =
                |fact: &Fact| fact.group.is_none() && fact.value == value && w.guards.extends(guard, fact.guard);
            let new = term != w.t.bool(value) && !self.about(term).take(4).any(lasting) && seen.insert((term, value));
            if new {
                self.by_term.entry(term).or_default().push(self.list.len() as u32);
                self.list.push(Fact { guard, term, value, compound, group });
            }
            new
        });
    }

    /// Assumes that no path of `guard` is taken.
    pub fn exclude(&mut self, w: &World, guard: Guard) {
        let mut chain = w.guards.chain(guard);
        let last = chain.next().map_or(Term::TRUE, |link| link.1);
        self.add(w, chain.next().map_or(Guard::ALWAYS, |link| link.0), last, false, None);
    }

    /// Takes in the source's undefined behaviour so far.
    pub fn learn(&mut self, w: &World, undefined: &[Undefined]) {
        for atom in &undefined[std::mem::replace(&mut self.learnt, undefined.len())..] {
            self.add(w, atom.guard, atom.condition, false, None);
        }
    }

    pub fn retract(&mut self, group: usize) {
        self.retracted[group] = true;
    }

    pub fn new_group(&mut self) -> usize {
        self.retracted.push(false);
        self.retracted.len() - 1
    }

    fn holds(&self, fact: &Fact) -> bool {
        fact.group.is_none_or(|group| !self.retracted[group])
    }

    /// The facts about this very term, the latest first.
    pub fn about(&self, term: Term) -> impl Iterator<Item = &Fact> {
        let numbers = self.by_term.get(&term).into_iter().flatten().rev();
        numbers.map(|number| &self.list[*number as usize]).filter(|fact| self.holds(fact))
    }

    pub fn value(&self, w: &World, guard: Guard, term: Term) -> Option<bool> {
        self.about(term).find(|fact| w.guards.extends(guard, fact.guard)).map(|fact| fact.value)
    }

    pub fn all(&self) -> impl Iterator<Item = &Fact> {
        self.list.iter().filter(|fact| !fact.compound && self.holds(fact))
    }

    /// The terms near the top of one.
    pub fn near(&mut self, w: &World, term: Term) -> Rc<[Term]> {
        let find = || {
            let mut cone = Cone::default();
            cone.grow(&w.t, &[term], NEAR, |_| false);
            cone.touched.into_iter().collect()
        };
        self.near.entry(term).or_insert_with(find).clone()
    }

    /// The facts that share terms with `touched`, oldest first.
    pub fn sharing(&mut self, w: &World, touched: &FxHashSet<Term>) -> Vec<Fact> {
        /// A term that more facts mention than this says nothing of which matter.
        const COMMON: usize = 300;
        for number in std::mem::replace(&mut self.indexed, self.list.len())..self.list.len() {
            if !self.list[number].compound {
                for term in self.near(w, self.list[number].term).iter() {
                    self.nearby.entry(*term).or_default().push(number as u32);
                }
            }
        }
        let lists = touched.iter().filter_map(|term| self.nearby.get(term)).filter(|list| list.len() <= COMMON);
        let mut numbers: Vec<u32> = lists.flatten().copied().collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers.into_iter().map(|number| self.list[number as usize]).filter(|fact| self.holds(fact)).collect()
    }
}
