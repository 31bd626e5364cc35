//! Nondeterministic choices. The leader's are universal. The follower's are existential, and need a witness.

use crate::value::Set;
use crate::world::{Role, World};
use llrefine_term::Term;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    /// Every value is legal.
    Any,
    /// A member of an input that may be undef; the input is named by its plain term.
    Member(Term),
    /// The address of an object, bound by the layout axioms.
    Address,
}

/// An open choice of the follower.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub var: Term,
    pub domain: Domain,
    /// Made once, so that it cannot depend on how the leader's outputs are read later.
    pub fixed: bool,
    /// The leader's variable for the same choice.
    pub hint: Option<Term>,
}

/// An open choice of an operation on numbers. It is made for each reading of the operands, which are `reads`.
#[derive(Clone, Copy, Debug)]
pub struct NumberChoice {
    pub var: Term,
    pub reads: Set,
    /// The latest loop that had been entered.
    pub era: u32,
}

type Key = (&'static str, SmallVec<[Term; 3]>, u32);

#[derive(Default)]
pub struct Choices {
    pub open: Vec<Choice>,
    /// The leader's choices, in order.
    pub led: Vec<Term>,
    /// The leader's terms that the follower took for its own.
    pub adopted: Vec<Term>,
    /// The follower has entered each summarised loop of the leader up to this era, and these later ones.
    entered_all: u32,
    entered: FxHashSet<u32>,
    /// Those of operations on numbers that nothing has settled, oldest first.
    pub of_numbers: Vec<NumberChoice>,
    /// Those of the operation that is being computed.
    pub(crate) of_operation: Vec<Choice>,
    by_key: FxHashMap<Key, Vec<Term>>,
    followed: FxHashMap<Key, usize>,
}

impl Choices {
    pub(crate) fn begin(&mut self, role: Role) {
        let (led, by_key) = (std::mem::take(&mut self.led), std::mem::take(&mut self.by_key));
        *self = if role == Role::Leader { Choices::default() } else { Choices { led, by_key, ..Choices::default() } };
    }

    pub fn enter(&mut self, era: u32) {
        self.entered.insert(era);
        while self.entered.remove(&(self.entered_all + 1)) {
            self.entered_all += 1;
        }
    }

    pub fn has_entered(&self, era: u32) -> bool {
        era <= self.entered_all || self.entered.contains(&era)
    }
}

impl World {
    /// A choice that is fixed once made. `key` only guides the follower to the leader's like choice.
    pub fn choose(&mut self, kind: &'static str, width: u32, key: &[Term]) -> Term {
        if !self.follows() {
            let var = self.var(kind, &[0, self.era, self.choices.led.len() as u32], width);
            self.choices.led.push(var);
            self.choices.by_key.entry((kind, key.into(), width)).or_default().push(var);
            return if self.sampler.is_some() { self.t.zero(width) } else { var };
        }
        match self.leaders_choice(kind, width, key) {
            Some(var) if !self.precision.expand => var,
            hint => self.open_choice(kind, width, Domain::Any, true, hint),
        }
    }

    /// The same for an operation on numbers, whose result must then go through [`World::computed`].
    pub(crate) fn choose_for_number(&mut self, kind: &'static str, width: u32, key: &[Term]) -> Term {
        let before = self.choices.open.len();
        let var = self.choose(kind, width, key);
        self.choices.of_operation.extend_from_slice(&self.choices.open[before..]);
        var
    }

    /// The same, where the follower that has no lead takes `usual` unless its choices are left open.
    pub(crate) fn choose_or(&mut self, kind: &'static str, width: u32, key: &[Term], usual: u64) -> Term {
        match (self.precision.expand, self.follows()) {
            (true, _) => self.choose(kind, width, &[]),
            (false, false) => self.choose(kind, width, key),
            (false, true) => self.leaders_choice(kind, width, key).unwrap_or_else(|| self.t.int(width, usual)),
        }
    }

    /// The leader's choice for the follower's next choice of this kind and key.
    pub(crate) fn leaders_choice(&mut self, kind: &'static str, width: u32, key: &[Term]) -> Option<Term> {
        let key = (kind, SmallVec::from_slice(key), width);
        let made = self.choices.by_key.get(&key)?.clone();
        let usable: Vec<Term> = made.into_iter().filter(|var| self.may_adopt(*var)).collect();
        let taken = self.choices.followed.entry(key).or_default();
        let var = *usable.get(*taken).or(usable.last())?;
        *taken += 1;
        self.choices.adopted.push(var);
        Some(if self.sampler.is_some() { self.t.zero(width) } else { var })
    }

    pub(crate) fn open_choice(
        &mut self,
        kind: &'static str,
        width: u32,
        domain: Domain,
        fixed: bool,
        hint: Option<Term>,
    ) -> Term {
        let var = self.var(kind, &[1, self.era, self.choices.open.len() as u32], width);
        self.choices.open.push(Choice { var, domain, fixed, hint });
        var
    }

    /// A choice made before a loop cannot depend on what one iteration of it holds.
    pub fn may_adopt(&mut self, term: Term) -> bool {
        let era = self.era_of(term);
        let skipped = self.choices.entered_all + 1;
        self.choices.has_entered(era)
            && self.variables_since(skipped, term).into_iter().all(|var| {
                let era = self.era_of(var);
                self.choices.has_entered(era)
            })
    }
}
