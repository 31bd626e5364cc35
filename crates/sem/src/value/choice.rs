//! Nondeterministic choices. The target's are universal. The source's are existential, and need a witness.

use crate::Unknown;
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

/// An open choice of the source.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub var: Term,
    pub domain: Domain,
    /// Made once, so that it cannot depend on how the target's outputs are read later.
    pub fixed: bool,
    /// The target's variable for the same choice.
    pub hint: Option<Term>,
}

/// An open choice of an operation on numbers. It is made for each reading of the operands, which are `reads`.
#[derive(Clone, Copy, Debug)]
pub struct NumberChoice {
    pub var: Term,
    pub reads: Set,
    /// The latest loop that had been entered.
    pub instance: u32,
}

type Key = (Unknown, SmallVec<[Term; 3]>, u32);

#[derive(Default)]
pub struct Choices {
    pub open: Vec<Choice>,
    /// The target's choices, in order.
    pub of_target: Vec<Term>,
    /// The target's terms that the source took for its own.
    pub adopted: Vec<Term>,
    /// The source has entered each summarised loop of the target up to this loop instance, and these later ones.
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
        let (of_target, by_key) = (std::mem::take(&mut self.of_target), std::mem::take(&mut self.by_key));
        *self =
            if role == Role::Target { Choices::default() } else { Choices { of_target, by_key, ..Choices::default() } };
    }

    pub fn enter(&mut self, instance: u32) {
        self.entered.insert(instance);
        while self.entered.remove(&(self.entered_all + 1)) {
            self.entered_all += 1;
        }
    }

    pub fn has_entered(&self, instance: u32) -> bool {
        instance <= self.entered_all || self.entered.contains(&instance)
    }
}

/// A choice that is fixed once made. `key` only guides the source to the target's like choice.
pub(crate) fn choose(w: &mut World, kind: Unknown, width: u32, key: &[Term]) -> Term {
    if !w.is_source() {
        let var = w.var(kind, &[0, w.instance, w.choices.of_target.len() as u32], width);
        w.choices.of_target.push(var);
        w.choices.by_key.entry((kind, key.into(), width)).or_default().push(var);
        return if w.sampler.is_some() { w.t.zero(width) } else { var };
    }
    match targets_choice(w, kind, width, key) {
        Some(var) if !w.precision.expand => var,
        hint => open_choice(w, kind, width, Domain::Any, true, hint),
    }
}

/// The same for an operation on numbers, whose result must then go through [`World::computed`].
pub(crate) fn choose_for_number(w: &mut World, kind: Unknown, width: u32, key: &[Term]) -> Term {
    let before = w.choices.open.len();
    let var = choose(w, kind, width, key);
    w.choices.of_operation.extend_from_slice(&w.choices.open[before..]);
    var
}

/// The same, where the source that has no lead takes `usual` unless its choices are left open.
pub(crate) fn choose_or(w: &mut World, kind: Unknown, width: u32, key: &[Term], usual: u64) -> Term {
    match (w.precision.expand, w.is_source()) {
        (true, _) => choose(w, kind, width, &[]),
        (false, false) => choose(w, kind, width, key),
        (false, true) => targets_choice(w, kind, width, key).unwrap_or_else(|| w.t.int(width, usual)),
    }
}

/// The target's choice for the source's next choice of this kind and key.
pub(super) fn targets_choice(w: &mut World, kind: Unknown, width: u32, key: &[Term]) -> Option<Term> {
    let key = (kind, SmallVec::from_slice(key), width);
    let made = w.choices.by_key.get(&key)?.clone();
    let usable: Vec<Term> = made.into_iter().filter(|var| may_adopt(w, *var)).collect();
    let taken = w.choices.followed.entry(key).or_default();
    let var = *usable.get(*taken).or(usable.last())?;
    *taken += 1;
    w.choices.adopted.push(var);
    Some(if w.sampler.is_some() { w.t.zero(width) } else { var })
}

pub(crate) fn open_choice(
    w: &mut World,
    kind: Unknown,
    width: u32,
    domain: Domain,
    fixed: bool,
    hint: Option<Term>,
) -> Term {
    let var = w.var(kind, &[1, w.instance, w.choices.open.len() as u32], width);
    w.choices.open.push(Choice { var, domain, fixed, hint });
    var
}

/// A choice made before a loop cannot depend on what one iteration of it holds.
pub fn may_adopt(w: &mut World, term: Term) -> bool {
    let instance = w.instance_of(term);
    let skipped = w.choices.entered_all + 1;
    w.choices.has_entered(instance)
        && w.variables_since(skipped, term).into_iter().all(|var| {
            let instance = w.instance_of(var);
            w.choices.has_entered(instance)
        })
}
