//! Undef. A lane is a set, read anew at each use, and its term is one reading of it.
//!
//! Where one operation meets the same reading twice, all but one must become readings of their own. With
//! `Precision::expand` they are copies with new variables. Without it they are unknowns, named by the terms that
//! they read, which costs nothing and lets unchanged code match; the source then takes the target's readings.

use super::choice;
use crate::Unknown;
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
    /// The target's readings of each input, by its plain term.
    pub of_input: FxHashMap<Term, Vec<Term>>,
    /// The target's variables that an observer may read anew. No fixed choice of the source may depend on them.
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
    /// The lanes that the target read anew, by their bits, each with that reading.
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
        if role == Role::Target {
            self.of_input.clear();
            self.unsettled.clear();
            self.separated.clear();
            self.members.clear();
        }
    }
}

pub(crate) fn all_reads(w: &mut World, a: Set, b: Set) -> Set {
    let all = w.sets.union(a, b);
    if !w.precision.expand && w.sets.len(all) > TRACKED_READS { Set::MANY } else { all }
}

/// Whether a lane is an input as it came.
pub fn is_input(w: &World, lane: Lane) -> bool {
    w.readings.plain.contains_key(&lane.bits)
}

fn reads_only(w: &mut World, token: Term) -> Set {
    w.sets.of(&[token.index() as u32])
}

/// A reading of the input that `input` names.
fn reading(w: &mut World, input: Term, width: u32, domain: Domain, purpose: Use) -> Term {
    if !w.precision.expand {
        let var = w.var_of(Unknown::Reading, &[input], 0, width);
        w.readings.unsettled.insert(var);
        return var;
    }
    let var = if w.is_source() {
        let taken = w.readings.followed.entry(input).or_default();
        let hint = w.readings.of_input.get(&input).and_then(|tgt| tgt.get(*taken).or(tgt.last())).copied();
        *taken += 1;
        choice::open_choice(w, Unknown::Reading, width, domain, purpose == Use::Frozen, hint)
    } else {
        w.readings.made[0] += 1;
        let var = w.var(Unknown::Reading, &[0, w.instance, w.readings.made[0]], width);
        w.readings.of_input.entry(input).or_default().push(var);
        if purpose == Use::Output {
            w.readings.unsettled.insert(var);
        }
        var
    };
    w.readings.origin.insert(var.index() as u32, (var, input, domain));
    var
}

/// `undef`, or uninitialised memory; `place` names it.
pub(crate) fn undef(w: &mut World, place: &[Term], width: u32) -> Lane {
    let free = w.t.ones(width);
    if w.precision.machine_target && !w.is_source() {
        let bits = choice::choose(w, Unknown::UndefValue, width, place);
        return w.number(bits);
    }
    let name = w.var_of(Unknown::UndefValue, place, 0, width);
    let bits = reading(w, name, width, Domain::Any, Use::Operand);
    Lane { varies: Term::TRUE, free, reads: reads_only(w, bits), ..w.number(bits) }
}

/// An input: `plain`, or when `undef` holds some set of values. A `known` reading of it is used if given.
pub(crate) fn maybe_undef(w: &mut World, plain: Lane, undef: Term, known: Option<Term>) -> Lane {
    if undef == Term::FALSE {
        return plain;
    }
    if w.precision.expand && !w.is_var(undef) {
        w.approximate_anywhere_if(undef, "it can go wrong only when memory or the result of a call is undef");
    }
    let width = w.t.width(plain.bits);
    let (reading, token) = match known.filter(|_| !w.precision.expand) {
        Some(reading) => {
            w.readings.unsettled.insert(reading);
            (reading, plain.bits)
        }
        None => {
            let reading = self::reading(w, plain.bits, width, Domain::Member(plain.bits), Use::Operand);
            (reading, reading)
        }
    };
    let bits = w.t.ite(undef, reading, plain.bits);
    w.readings.plain.insert(bits, plain.bits);
    Lane { bits, varies: undef, reads: reads_only(w, token), ..plain }
}

/// The lane as it is where it is known to be neither poison nor undef.
pub fn known_defined(w: &mut World, lane: Lane) -> Lane {
    let bits = w.readings.plain.get(&lane.bits).copied().unwrap_or(lane.bits);
    Lane { bits, poison: Term::FALSE, varies: Term::FALSE, free: Term::FALSE, reads: Set::EMPTY, ..lane }
}

/// After an operation that may map different members to one, whether several remain is unknown. It is the same
/// unknown for the same terms.
pub(super) fn may_have_lost_members(w: &mut World, lane: Lane) -> Lane {
    if lane.varies == Term::FALSE || w.precision.expand {
        return lane;
    }
    let mut several = Term::FALSE;
    for term in [lane.bits, lane.poison] {
        if !w.is_steady(term) {
            let essence = self::essence(w, term);
            let this = w.var_of(Unknown::Several, &[essence], 0, 1);
            w.readings.several.insert(this, essence);
            several = w.t.or(several, this);
        }
    }
    let reads = if several == Term::FALSE { Set::EMPTY } else { lane.reads };
    Lane { varies: w.t.and(lane.varies, several), reads, ..lane }
}

/// A term without the outer operations that keep different values different.
fn essence(w: &World, mut term: Term) -> Term {
    loop {
        let node = w.t.node(term);
        let mut moving = node.args.iter().filter(|arg| w.t.as_const(**arg).is_none());
        match (&node.kind, moving.next(), moving.next()) {
            (Kind::Not | Kind::Neg | Kind::SExt | Kind::Concat | Kind::Add | Kind::Xor, Some(inner), None) => {
                term = *inner
            }
            _ => return term,
        }
    }
}

/// A condition that holds wherever two readings of undef can give a term different values.
pub fn may_vary(w: &mut World, term: Term) -> Term {
    if w.is_steady(term) {
        return Term::FALSE;
    }
    let flags: FxHashMap<Term, Term> = w.readings.several.iter().map(|(flag, term)| (*term, *flag)).collect();
    let mut varies = FxHashMap::default();
    for part in w.t.reachable(&[term]) {
        let node = w.t.node(part).clone();
        let of = |arg: &Term| varies[arg];
        let by_operands = match (&node.kind, &node.args[..]) {
            _ if w.is_reading(part) => Term::TRUE,
            (Kind::Ite, [condition, yes, no]) => {
                let chosen = w.t.ite(*condition, of(yes), of(no));
                w.t.or(of(condition), chosen)
            }
            (_, args) => w.t.any(args.iter().map(of)),
        };
        varies.insert(part, flags.get(&part).map_or(by_operands, |flag| w.t.and(by_operands, *flag)));
    }
    varies[&term]
}

/// The result of an operation on `operands`, whose readings are independent.
pub fn computed(w: &mut World, result: Lane, operands: &[Lane], injective: bool) -> Lane {
    let varies = w.t.any(operands.iter().map(|lane| lane.varies));
    let reads = operands.iter().fold(Set::EMPTY, |all, lane| all_reads(w, all, lane.reads));
    let lane = choose_for_each_reading(w, Lane { varies, reads, free: Term::FALSE, ..result });
    if injective { lane } else { may_have_lost_members(w, lane) }
}

/// An operation on a set makes its choices anew for each member, as `fadd undef, undef` folding to `undef` shows.
fn choose_for_each_reading(w: &mut World, mut lane: Lane) -> Lane {
    let mut map = FxHashMap::default();
    for Choice { var, hint, .. } in std::mem::take(&mut w.choices.of_operation) {
        if !w.precision.expand {
            w.choices.of_numbers.push(NumberChoice { var, reads: lane.reads, instance: w.instance });
        } else if lane.varies != Term::FALSE && lane.reads != Set::EMPTY {
            w.readings.of_input.insert(var, hint.into_iter().collect());
            let reading = self::reading(w, var, w.t.width(var), Domain::Any, Use::Operand);
            map.insert(var, w.t.ite(lane.varies, reading, var));
            let own = reads_only(w, reading);
            lane.reads = all_reads(w, lane.reads, own);
        }
    }
    let Some(oldest) = map.keys().min().copied() else { return lane };
    let [bits, poison] = [lane.bits, lane.poison].map(|term| w.t.substitute_from(oldest, term, &mut map));
    Lane { bits, poison, ..lane }
}

/// Gives the operands of one operation independent readings.
pub(crate) fn separate(w: &mut World, operands: &mut [Lane]) {
    separate_in_order(w, operands, false);
}

/// The same for an operation that may have been reassociated. Either operand may be read anew, but the source can follow
/// only if it has that operand too. A coarse encoding bets on the older one, and an exact one on the newer.
pub(crate) fn separate_associative(w: &mut World, operands: &mut [Lane]) {
    separate_in_order(w, operands, !w.precision.bytes);
}

fn separate_in_order(w: &mut World, operands: &mut [Lane], renews_older: bool) {
    let mut order: SmallVec<[usize; 4]> = (0..operands.len()).filter(|at| operands[*at].reads != Set::EMPTY).collect();
    if order.len() < 2 {
        return;
    }
    order.sort_by_key(|at| (operands[*at].bits, operands[*at].poison));
    if renews_older {
        order.reverse();
    }
    let meets = |(at, lane): (usize, &usize)| {
        order[..at].iter().any(|other| w.sets.meet(operands[*other].reads, operands[*lane].reads))
    };
    if order.len() <= 4 && !order.iter().enumerate().any(meets) {
        return;
    }
    let key: Vec<Term> = order.iter().flat_map(|at| [operands[*at].bits, operands[*at].poison]).collect();
    if w.is_source() && !w.precision.expand && !w.readings.separated.contains(&key) {
        return order.into_iter().for_each(|at| operands[at] = as_the_target_read(w, operands[at]));
    }
    let mut seen = Set::EMPTY;
    for (position, at) in order.into_iter().enumerate() {
        let lane = operands[at];
        if w.sets.meet(seen, lane.reads) {
            operands[at] = if w.precision.expand {
                copy(w, lane, seen, Use::Operand)
            } else {
                w.readings.separated.insert(key.clone());
                unknown_member(w, lane, &key, position as u32)
            };
        }
        // A reduction of a long vector has more readings than a lane keeps track of.
        let reads = operands[at].reads;
        seen = if w.precision.vectors { w.sets.union(seen, reads) } else { all_reads(w, seen, reads) };
    }
}

/// Gives a lane that chooses among `others`, whose readings are `reads`, readings of its own.
pub(crate) fn separate_from(w: &mut World, lane: Lane, others: &[Lane], reads: Set) -> Lane {
    if !w.sets.meet(lane.reads, reads) {
        return lane;
    }
    if w.precision.expand {
        return copy(w, lane, reads, Use::Operand);
    }
    let key: Vec<Term> = [lane].iter().chain(others).flat_map(|lane| [lane.bits, lane.poison]).collect();
    if w.is_source() && !w.readings.separated.contains(&key) {
        return as_the_target_read(w, lane);
    }
    w.readings.separated.insert(key.clone());
    unknown_member(w, lane, &key, u32::MAX)
}

/// A reading of a condition that chooses all the lanes of one value together, and those of no other.
pub(crate) fn read_once_for_all(w: &mut World, condition: Lane) -> Lane {
    if condition.reads == Set::EMPTY {
        return condition;
    }
    if w.precision.expand {
        let own = copy(w, condition, condition.reads, Use::Output);
        w.readings.joint.extend(w.sets.members(own.reads).iter());
        return own;
    }
    w.readings.choosers.push(condition);
    let earlier = w.readings.choosers.iter().filter(|other| w.sets.meet(other.reads, condition.reads));
    let earlier: Vec<Lane> = earlier.copied().skip(1).collect();
    if earlier.is_empty() { condition } else { separate_from(w, condition, &earlier, condition.reads) }
}

/// The lane that `selector` chose: where the selector varies, so may the lane.
pub(crate) fn decided_by(w: &mut World, chosen: Lane, selector: Lane) -> Lane {
    if selector.reads == Set::EMPTY {
        return chosen;
    }
    let by_selector = may_have_lost_members(w, Lane { varies: selector.varies, ..chosen }).varies;
    let varies = w.t.or(by_selector, chosen.varies);
    Lane { varies, reads: all_reads(w, chosen.reads, selector.reads), ..chosen }
}

/// The source may read a lane as the target did in some other operation.
fn as_the_target_read(w: &mut World, lane: Lane) -> Lane {
    let members = w.readings.members.get(&lane.bits).into_iter().flatten();
    let member = members.rev().find(|(of, _)| *of == lane).map(|(_, member)| *member);
    member.filter(|member| choice::may_adopt(w, member.bits)).unwrap_or(lane)
}

fn unknown_member(w: &mut World, lane: Lane, key: &[Term], position: u32) -> Lane {
    let other = |w: &mut World, name, term: Term| {
        let var = w.var_of(name, key, position, w.t.width(term));
        w.readings.unsettled.insert(var);
        (var, w.t.ite(lane.varies, var, term))
    };
    let (token, bits) = other(w, Unknown::Member, lane.bits);
    let poison = if w.is_steady(lane.poison) { lane.poison } else { other(w, Unknown::MemberPoison, lane.poison).1 };
    let chosen = matches!(w.t.node(lane.block).kind, Kind::Ite);
    let block = if chosen { other(w, Unknown::MemberBlock, lane.block).1 } else { lane.block };
    let member = Lane { bits, poison, block, reads: reads_only(w, token), ..lane };
    if !w.is_source() {
        w.readings.members.entry(lane.bits).or_default().push((lane, member));
    }
    member
}

/// The lane with new variables for its readings that are in `stale`.
fn copy(w: &mut World, lane: Lane, stale: Set, purpose: Use) -> Lane {
    copy_among(w, lane, stale, purpose, &mut FxHashMap::default())
}

/// The same for one of the lanes of a value. `joint` has the new variables of the readings that chose them all together.
fn copy_among(w: &mut World, lane: Lane, stale: Set, purpose: Use, joint: &mut FxHashMap<u32, Term>) -> Lane {
    let mut map = FxHashMap::default();
    let mut reads = Vec::new();
    for token in w.sets.members(lane.reads).iter() {
        let (var, input, domain) = w.readings.origin[token];
        let new = match joint.get(token) {
            Some(known) => *known,
            None if w.sets.contains(stale, *token) => reading(w, input, w.t.width(var), domain, purpose),
            None => var,
        };
        joint.extend(w.readings.joint.contains(token).then_some((*token, new)));
        map.insert(var, new);
        reads.push(new.index() as u32);
    }
    reads.sort_unstable();
    let [bits, poison, block, wild, free] =
        [lane.bits, lane.poison, lane.block, lane.wild, lane.free].map(|term| w.t.substitute(term, &mut map));
    w.readings.cost += map.len();
    Lane { bits, poison, block, wild, free, reads: w.sets.of(&reads), ..lane }
}

/// One reading of a lane that must not vary, the same on both sides: each input is read as its plain term.
pub(crate) fn settled(w: &mut World, lane: Lane) -> Lane {
    if !w.precision.expand || lane.reads == Set::EMPTY {
        return lane;
    }
    let mut map = FxHashMap::default();
    for (var, input, domain) in w.sets.members(lane.reads).iter().filter_map(|token| w.readings.origin.get(token)) {
        map.extend(matches!(domain, Domain::Member(_)).then_some((*var, *input)));
    }
    let [bits, block] = [lane.bits, lane.block].map(|term| w.t.substitute(term, &mut map));
    Lane { bits, block, ..lane }
}

/// The target's readings that are members of an input: its own, and those of memory that may be the same place.
/// Elsewhere they give way to the input's plain term.
pub fn members_of(w: &mut World, input: Term) -> Vec<Term> {
    let mut members = w.readings.of_input.get(&input).cloned().unwrap_or_default();
    let node = w.t.node(input).clone();
    let is_alike = |other: &Term| *other != input && !node.args.is_empty() && w.t.node(*other).kind == node.kind;
    let mut others: Vec<Term> = w.readings.of_input.keys().copied().filter(is_alike).collect();
    others.sort_unstable_by_key(|other| std::cmp::Reverse(*other));
    for other in others.into_iter().take(24) {
        let same: Vec<Term> =
            w.t.node(other).args.clone().iter().zip(&node.args).map(|(a, b)| w.t.eq(*a, *b)).collect();
        let same = w.t.all(same);
        for reading in w.readings.of_input[&other].iter().rev().take(if same == Term::FALSE { 0 } else { 3 }) {
            members.push(w.t.ite(same, *reading, input));
        }
    }
    members
}

/// The lane as an observer reads it.
pub(crate) fn observe(w: &mut World, lane: Lane) -> Lane {
    if !w.precision.expand || lane.reads == Set::EMPTY {
        return lane;
    }
    let mut own = w.sets.members(lane.reads).to_vec();
    own.retain(|token| !w.readings.joint.contains(token));
    let own = w.sets.of(&own);
    copy(w, lane, own, Use::Output)
}

/// Whether the lane is poison, or has two readings that differ.
pub fn ill_defined(w: &mut World, lane: Lane) -> Term {
    if lane.reads == Set::EMPTY {
        return lane.poison;
    }
    let free = w.free_mask(lane);
    let has_free = w.nonzero(free);
    if !w.precision.expand {
        return w.t.any([lane.poison, lane.varies, has_free]);
    }
    let [first, second] = [(); 2].map(|()| copy(w, lane, lane.reads, Use::Operand));
    let differ = w.t.ne(first.bits, second.bits);
    let strays = w.t.ne(first.bits, lane.bits);
    w.t.any([lane.poison, first.poison, differ, strays, has_free])
}

/// LangRef "freeze": an arbitrary but fixed value for poison, and one fixed member of an undef set.
pub(crate) fn freeze(w: &mut World, lane: Lane, pointer: bool) -> Lane {
    freeze_among(w, lane, pointer, &mut FxHashMap::default())
}

/// Freezes one of the lanes of a value. They share `joint`, which starts empty.
pub(crate) fn freeze_among(w: &mut World, lane: Lane, pointer: bool, joint: &mut FxHashMap<u32, Term>) -> Lane {
    if lane.poison == Term::FALSE && lane.reads == Set::EMPTY {
        return lane;
    }
    let width = w.t.width(lane.bits);
    let key = [lane.bits, lane.poison];
    let mut member = lane;
    let mut arbitrary = lane.poison;
    let chosen = if w.precision.expand {
        member = copy_among(w, lane, lane.reads, Use::Frozen, joint);
        arbitrary = member.poison;
        choice::choose(w, Unknown::Freeze, width, &key[..0])
    } else if !w.is_source() {
        arbitrary = w.t.or(lane.poison, lane.varies);
        choice::choose(w, Unknown::Freeze, width, &key)
    } else if let Some(tgt) = choice::targets_choice(w, Unknown::Freeze, width, &key) {
        arbitrary = w.t.or(lane.poison, lane.varies);
        tgt
    } else {
        let (free, all) = (w.free_mask(lane), w.t.ones(width));
        let wholly_undef = w.t.eq(free, all);
        arbitrary = w.t.or(arbitrary, wholly_undef);
        let some_member = w.var_of(Unknown::SomeMember, &key, 0, width);
        member.bits = w.t.ite(lane.varies, some_member, lane.bits);
        choice::open_choice(w, Unknown::Freeze, width, Domain::Any, true, None)
    };
    let (mut fixed, is_poison) = (w.number(chosen), member.poison);
    let member = Lane { bits: member.bits, ..known_defined(w, member) };
    if pointer {
        // A member of a set of pointers has the provenance of the set.
        let from_nowhere = w.null_based(fixed);
        fixed = if arbitrary == is_poison {
            from_nowhere
        } else {
            w.pick(is_poison, from_nowhere, Lane { bits: chosen, ..member })
        };
    }
    w.pick(arbitrary, fixed, member)
}
