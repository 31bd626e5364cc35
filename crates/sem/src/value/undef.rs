//! Undef. A lane is a set, read anew at each use, and its term is one reading of it.
//!
//! Where one operation meets the same reading twice, all but one must become readings of their own. With
//! `Precision::expand` they are copies with new variables. Without it they are unknowns, named by the terms that
//! they read, which costs nothing and lets unchanged code match; the follower then takes the leader's readings.

use crate::value::Lane;
use crate::value::Set;
use crate::value::{Choice, Domain, NumberChoice};
use crate::world::{Role, World};
use llrefine_term::{Kind, Term};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// Beyond this many open readings in a lane, they are no longer told apart.
const TRACKED_READS: usize = 48;

/// What a copy of a reading is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Operand,
    Frozen,
    Output,
}

#[derive(Default)]
pub struct Readings {
    /// The leader's readings of each input, by its plain term.
    pub of_input: FxHashMap<Term, Vec<Term>>,
    /// The leader's variables that an observer may read anew. No fixed choice of the follower may depend on them.
    pub unsettled: std::collections::BTreeSet<Term>,
    /// Each unknown that says whether a term has several values, with that term.
    pub several: FxHashMap<Term, Term>,
    /// How many terms the copies have cost.
    pub cost: usize,
    /// For each reading variable: the input that it reads, and its domain.
    pub origin: FxHashMap<u32, (Term, Term, Domain)>,
    /// The term of each input that may be undef, and what it is otherwise.
    plain: FxHashMap<Term, Term>,
    separated: FxHashSet<Vec<Term>>,
    /// The lanes that the leader read anew, by their bits, each with that reading.
    members: FxHashMap<Term, Vec<(Lane, Lane)>>,
    made: [u32; 2],
    /// The conditions that have chosen between whole vectors or aggregates, and the readings that they were given.
    choosers: Vec<Lane>,
    joint: FxHashSet<u32>,
    followed: FxHashMap<Term, usize>,
}

impl Readings {
    pub(crate) fn begin(&mut self, role: Role) {
        self.followed.clear();
        self.choosers.clear();
        self.made[role as usize] = 0;
        if role == Role::Leader {
            self.of_input.clear();
            self.unsettled.clear();
            self.separated.clear();
            self.members.clear();
        }
    }
}

impl World {
    pub(crate) fn all_reads(&mut self, a: Set, b: Set) -> Set {
        let all = self.sets.union(a, b);
        if !self.precision.expand && self.sets.len(all) > TRACKED_READS { Set::MANY } else { all }
    }

    /// Whether a term is a variable that takes a new value at each reading of undef.
    pub fn is_reading(&self, term: Term) -> bool {
        match self.t.node(term).kind {
            Kind::App(func) => self.t.func_name(func) == "reading",
            _ => matches!(self.t.var_name(term), "reading" | "member" | "poison" | "block"),
        }
    }

    /// Whether a lane is an input as it came.
    pub fn is_input(&self, lane: Lane) -> bool {
        self.readings.plain.contains_key(&lane.bits)
    }

    fn reads_only(&mut self, token: Term) -> Set {
        self.sets.of(&[token.index() as u32])
    }

    /// A reading of the input that `input` names.
    fn reading(&mut self, input: Term, width: u32, domain: Domain, purpose: Use) -> Term {
        if !self.precision.expand {
            let var = self.var_of("reading", &[input], 0, width);
            self.readings.unsettled.insert(var);
            return var;
        }
        let var = if self.follows() {
            let taken = self.readings.followed.entry(input).or_default();
            let hint = self.readings.of_input.get(&input).and_then(|led| led.get(*taken).or(led.last())).copied();
            *taken += 1;
            self.open_choice("reading", width, domain, purpose == Use::Frozen, hint)
        } else {
            self.readings.made[0] += 1;
            let var = self.var("reading", &[0, self.era, self.readings.made[0]], width);
            self.readings.of_input.entry(input).or_default().push(var);
            if purpose == Use::Output {
                self.readings.unsettled.insert(var);
            }
            var
        };
        self.readings.origin.insert(var.index() as u32, (var, input, domain));
        var
    }

    /// `undef`, or uninitialised memory; `place` names it.
    pub fn undef(&mut self, place: &[Term], width: u32) -> Lane {
        let free = self.t.ones(width);
        if self.precision.machine_leader && !self.follows() {
            let bits = self.choose("undef", width, place);
            return self.number(bits);
        }
        let name = self.var_of("undef", place, 0, width);
        let bits = self.reading(name, width, Domain::Any, Use::Operand);
        Lane { varies: Term::TRUE, free, reads: self.reads_only(bits), ..self.number(bits) }
    }

    /// An input: `plain`, or when `undef` holds some set of values. A `known` reading of it is used if given.
    pub fn maybe_undef(&mut self, plain: Lane, undef: Term, known: Option<Term>) -> Lane {
        if undef == Term::FALSE {
            return plain;
        }
        if self.precision.expand && !self.is_var(undef) {
            self.doubt_everywhere(undef, "it can go wrong only when memory or the result of a call is undef");
        }
        let width = self.t.width(plain.bits);
        let (reading, token) = match known.filter(|_| !self.precision.expand) {
            Some(reading) => {
                self.readings.unsettled.insert(reading);
                (reading, plain.bits)
            }
            None => {
                let reading = self.reading(plain.bits, width, Domain::Member(plain.bits), Use::Operand);
                (reading, reading)
            }
        };
        let bits = self.t.ite(undef, reading, plain.bits);
        self.readings.plain.insert(bits, plain.bits);
        Lane { bits, varies: undef, reads: self.reads_only(token), ..plain }
    }

    /// The lane as it is where it is known to be neither poison nor undef.
    pub fn known_defined(&mut self, lane: Lane) -> Lane {
        let bits = self.readings.plain.get(&lane.bits).copied().unwrap_or(lane.bits);
        Lane { bits, poison: Term::FALSE, varies: Term::FALSE, free: Term::FALSE, reads: Set::EMPTY, ..lane }
    }

    /// After an operation that may map different members to one, whether several remain is unknown. It is the same
    /// unknown for the same terms.
    pub fn may_have_lost_members(&mut self, lane: Lane) -> Lane {
        if lane.varies == Term::FALSE || self.precision.expand {
            return lane;
        }
        let mut several = Term::FALSE;
        for term in [lane.bits, lane.poison] {
            if !self.is_steady(term) {
                let essence = self.essence(term);
                let this = self.var_of("several", &[essence], 0, 1);
                self.readings.several.insert(this, essence);
                several = self.t.or(several, this);
            }
        }
        let reads = if several == Term::FALSE { Set::EMPTY } else { lane.reads };
        Lane { varies: self.t.and(lane.varies, several), reads, ..lane }
    }

    /// A term without the outer operations that keep different values different.
    fn essence(&self, mut term: Term) -> Term {
        loop {
            let node = self.t.node(term);
            let mut moving = node.args.iter().filter(|arg| self.t.as_const(**arg).is_none());
            match (&node.kind, moving.next(), moving.next()) {
                (Kind::Not | Kind::Neg | Kind::SExt | Kind::Concat | Kind::Add | Kind::Xor, Some(inner), None) => {
                    term = *inner
                }
                _ => return term,
            }
        }
    }

    /// The result of an operation on `operands`, whose readings are independent.
    pub fn computed(&mut self, result: Lane, operands: &[Lane], injective: bool) -> Lane {
        let varies = self.t.any(operands.iter().map(|lane| lane.varies));
        let reads = operands.iter().fold(Set::EMPTY, |all, lane| self.all_reads(all, lane.reads));
        let lane = self.choose_for_each_reading(Lane { varies, reads, free: Term::FALSE, ..result });
        if injective { lane } else { self.may_have_lost_members(lane) }
    }

    /// An operation on a set makes its choices anew for each member, as `fadd undef, undef` folding to `undef` shows.
    fn choose_for_each_reading(&mut self, mut lane: Lane) -> Lane {
        let mut map = FxHashMap::default();
        for Choice { var, hint, .. } in std::mem::take(&mut self.choices.of_operation) {
            if !self.precision.expand {
                self.choices.of_numbers.push(NumberChoice { var, reads: lane.reads, era: self.era });
            } else if lane.varies != Term::FALSE && lane.reads != Set::EMPTY {
                self.readings.of_input.insert(var, hint.into_iter().collect());
                let reading = self.reading(var, self.t.width(var), Domain::Any, Use::Operand);
                map.insert(var, self.t.ite(lane.varies, reading, var));
                let own = self.reads_only(reading);
                lane.reads = self.all_reads(lane.reads, own);
            }
        }
        let Some(oldest) = map.keys().min().copied() else { return lane };
        let [bits, poison] = [lane.bits, lane.poison].map(|term| self.t.substitute_from(oldest, term, &mut map));
        Lane { bits, poison, ..lane }
    }

    /// Gives the operands of one operation independent readings.
    pub fn separate(&mut self, operands: &mut [Lane]) {
        let mut order: SmallVec<[usize; 4]> =
            (0..operands.len()).filter(|at| operands[*at].reads != Set::EMPTY).collect();
        if order.len() < 2 {
            return;
        }
        order.sort_by_key(|at| (operands[*at].bits, operands[*at].poison));
        let meets = |(at, lane): (usize, &usize)| {
            order[..at].iter().any(|other| self.sets.meet(operands[*other].reads, operands[*lane].reads))
        };
        if order.len() <= 4 && !order.iter().enumerate().any(meets) {
            return;
        }
        let key: Vec<Term> = order.iter().flat_map(|at| [operands[*at].bits, operands[*at].poison]).collect();
        if self.follows() && !self.precision.expand && !self.readings.separated.contains(&key) {
            return order.into_iter().for_each(|at| operands[at] = self.as_the_leader_read(operands[at]));
        }
        let mut seen = Set::EMPTY;
        for (position, at) in order.into_iter().enumerate() {
            let lane = operands[at];
            if self.sets.meet(seen, lane.reads) {
                operands[at] = if self.precision.expand {
                    self.copy(lane, seen, Use::Operand)
                } else {
                    self.readings.separated.insert(key.clone());
                    self.unknown_member(lane, &key, position as u32)
                };
            }
            seen = self.all_reads(seen, operands[at].reads);
        }
    }

    /// Gives a lane that chooses among `others`, whose readings are `reads`, readings of its own.
    pub fn separate_from(&mut self, lane: Lane, others: &[Lane], reads: Set) -> Lane {
        if !self.sets.meet(lane.reads, reads) {
            return lane;
        }
        if self.precision.expand {
            return self.copy(lane, reads, Use::Operand);
        }
        let key: Vec<Term> = [lane].iter().chain(others).flat_map(|lane| [lane.bits, lane.poison]).collect();
        if self.follows() && !self.readings.separated.contains(&key) {
            return self.as_the_leader_read(lane);
        }
        self.readings.separated.insert(key.clone());
        self.unknown_member(lane, &key, u32::MAX)
    }

    /// A reading of a condition that chooses all the lanes of one value together, and those of no other.
    pub(crate) fn read_once_for_all(&mut self, condition: Lane) -> Lane {
        if condition.reads == Set::EMPTY {
            return condition;
        }
        if self.precision.expand {
            let own = self.copy(condition, condition.reads, Use::Output);
            self.readings.joint.extend(self.sets.members(own.reads).iter());
            return own;
        }
        self.readings.choosers.push(condition);
        let earlier = self.readings.choosers.iter().filter(|other| self.sets.meet(other.reads, condition.reads));
        let earlier: Vec<Lane> = earlier.copied().skip(1).collect();
        if earlier.is_empty() { condition } else { self.separate_from(condition, &earlier, condition.reads) }
    }

    /// The lane that `selector` chose: where the selector varies, so may the lane.
    pub fn decided_by(&mut self, chosen: Lane, selector: Lane) -> Lane {
        if selector.reads == Set::EMPTY {
            return chosen;
        }
        let by_selector = self.may_have_lost_members(Lane { varies: selector.varies, ..chosen }).varies;
        let varies = self.t.or(by_selector, chosen.varies);
        Lane { varies, reads: self.all_reads(chosen.reads, selector.reads), ..chosen }
    }

    /// The follower may read a lane as the leader did in some other operation.
    fn as_the_leader_read(&mut self, lane: Lane) -> Lane {
        let members = self.readings.members.get(&lane.bits).into_iter().flatten();
        let member = members.rev().find(|(of, _)| *of == lane).map(|(_, member)| *member);
        member.filter(|member| self.may_adopt(member.bits)).unwrap_or(lane)
    }

    fn unknown_member(&mut self, lane: Lane, key: &[Term], position: u32) -> Lane {
        let other = |w: &mut World, name, term: Term| {
            let var = w.var_of(name, key, position, w.t.width(term));
            w.readings.unsettled.insert(var);
            (var, w.t.ite(lane.varies, var, term))
        };
        let (token, bits) = other(self, "member", lane.bits);
        let poison = if self.is_steady(lane.poison) { lane.poison } else { other(self, "poison", lane.poison).1 };
        let chosen = matches!(self.t.node(lane.block).kind, Kind::Ite);
        let block = if chosen { other(self, "block", lane.block).1 } else { lane.block };
        let member = Lane { bits, poison, block, reads: self.reads_only(token), ..lane };
        if !self.follows() {
            self.readings.members.entry(lane.bits).or_default().push((lane, member));
        }
        member
    }

    /// The lane with new variables for its readings that are in `stale`.
    fn copy(&mut self, lane: Lane, stale: Set, purpose: Use) -> Lane {
        let mut map = FxHashMap::default();
        let mut reads = Vec::new();
        for token in self.sets.members(lane.reads).iter() {
            let (var, input, domain) = self.readings.origin[token];
            let new = if self.sets.contains(stale, *token) {
                self.reading(input, self.t.width(var), domain, purpose)
            } else {
                var
            };
            map.insert(var, new);
            reads.push(new.index() as u32);
        }
        reads.sort_unstable();
        let [bits, poison, block, wild, free] =
            [lane.bits, lane.poison, lane.block, lane.wild, lane.free].map(|term| self.t.substitute(term, &mut map));
        self.readings.cost += map.len();
        Lane { bits, poison, block, wild, free, reads: self.sets.of(&reads), ..lane }
    }

    /// One reading of a lane that must not vary, the same on both sides: each input is read as its plain term.
    pub fn settled(&mut self, lane: Lane) -> Lane {
        if !self.precision.expand || lane.reads == Set::EMPTY {
            return lane;
        }
        let mut map = FxHashMap::default();
        for (var, input, domain) in
            self.sets.members(lane.reads).iter().filter_map(|token| self.readings.origin.get(token))
        {
            map.extend(matches!(domain, Domain::Member(_)).then_some((*var, *input)));
        }
        let [bits, block] = [lane.bits, lane.block].map(|term| self.t.substitute(term, &mut map));
        Lane { bits, block, ..lane }
    }

    /// The leader's readings that are members of an input: its own, and those of memory that may be the same place.
    /// Elsewhere they give way to the input's plain term.
    pub fn members_of(&mut self, input: Term) -> Vec<Term> {
        let mut members = self.readings.of_input.get(&input).cloned().unwrap_or_default();
        let node = self.t.node(input).clone();
        let is_alike = |other: &Term| *other != input && !node.args.is_empty() && self.t.node(*other).kind == node.kind;
        let mut others: Vec<Term> = self.readings.of_input.keys().copied().filter(is_alike).collect();
        others.sort_unstable_by_key(|other| std::cmp::Reverse(*other));
        for other in others.into_iter().take(24) {
            let same: Vec<Term> =
                self.t.node(other).args.clone().iter().zip(&node.args).map(|(a, b)| self.t.eq(*a, *b)).collect();
            let same = self.t.all(same);
            for reading in self.readings.of_input[&other].iter().rev().take(if same == Term::FALSE { 0 } else { 3 }) {
                members.push(self.t.ite(same, *reading, input));
            }
        }
        members
    }

    /// The lane as an observer reads it.
    pub fn observe(&mut self, lane: Lane) -> Lane {
        if !self.precision.expand || lane.reads == Set::EMPTY {
            return lane;
        }
        let mut own = self.sets.members(lane.reads).to_vec();
        own.retain(|token| !self.readings.joint.contains(token));
        let own = self.sets.of(&own);
        self.copy(lane, own, Use::Output)
    }

    /// Whether the lane is poison, or has two readings that differ.
    pub fn ill_defined(&mut self, lane: Lane) -> Term {
        if lane.reads == Set::EMPTY {
            return lane.poison;
        }
        let free = self.free_mask(lane);
        let has_free = self.nonzero(free);
        if !self.precision.expand {
            return self.t.any([lane.poison, lane.varies, has_free]);
        }
        let [first, second] = [(); 2].map(|()| self.copy(lane, lane.reads, Use::Operand));
        let differ = self.t.ne(first.bits, second.bits);
        let strays = self.t.ne(first.bits, lane.bits);
        self.t.any([lane.poison, first.poison, differ, strays, has_free])
    }

    /// LangRef "freeze": an arbitrary but fixed value for poison, and one fixed member of an undef set.
    pub fn freeze(&mut self, lane: Lane, pointer: bool) -> Lane {
        if lane.poison == Term::FALSE && lane.reads == Set::EMPTY {
            return lane;
        }
        let width = self.t.width(lane.bits);
        let key = [lane.bits, lane.poison];
        let mut member = lane;
        let mut arbitrary = lane.poison;
        let chosen = if self.precision.expand {
            member = self.copy(lane, lane.reads, Use::Frozen);
            arbitrary = member.poison;
            self.choose("freeze", width, &key[..0])
        } else if !self.follows() {
            arbitrary = self.t.or(lane.poison, lane.varies);
            self.choose("freeze", width, &key)
        } else if let Some(led) = self.leaders_choice("freeze", width, &key) {
            arbitrary = self.t.or(lane.poison, lane.varies);
            led
        } else {
            let (free, all) = (self.free_mask(lane), self.t.ones(width));
            let wholly_undef = self.t.eq(free, all);
            arbitrary = self.t.or(arbitrary, wholly_undef);
            let some_member = self.var_of("some member", &key, 0, width);
            member.bits = self.t.ite(lane.varies, some_member, lane.bits);
            self.open_choice("freeze", width, Domain::Any, true, None)
        };
        let mut fixed = self.number(chosen);
        if pointer {
            fixed = self.null_based(fixed);
        }
        let member = Lane { bits: member.bits, ..self.known_defined(member) };
        self.pick(arbitrary, fixed, member)
    }
}
