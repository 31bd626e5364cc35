//! What must be impossible, given that the source has no undefined behaviour, for the target to refine it.

use super::layout::{live_together, overlap};
use llrefine_sem::{Difference, Event, Fault, Guard, ObjectId, Region, Role, Run, Undefined, World};
use llrefine_term::Term;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Debug)]
pub struct Duty {
    pub guard: Guard,
    pub condition: Term,
    pub topic: Topic,
}

/// Events go by their positions in the runs, and loops by their eras.
#[derive(Clone, Debug)]
pub enum Topic {
    Undefined(Undefined),
    /// The source has no event like this one of the target.
    Missing(usize),
    Differs {
        target: usize,
        difference: Difference,
    },
    /// The source's objects could not lie where the target's do.
    Addresses,
    /// The target's alias metadata promises no more than the source's.
    Tags,
    /// The source gets to the cut when the target enters the loop, or goes round it.
    Arrives {
        era: u32,
        again: bool,
    },
    Link {
        era: u32,
        slot: usize,
        again: bool,
    },
    Memory {
        era: u32,
        region: Region,
        again: bool,
    },
    /// The count of events, and what is alive or has escaped.
    State {
        era: u32,
    },
    Claim {
        era: u32,
        claim: usize,
    },
    Ends {
        era: u32,
    },
}

impl Topic {
    pub fn era(&self) -> Option<u32> {
        match *self {
            Topic::Arrives { era, .. } | Topic::Link { era, .. } | Topic::Memory { era, .. } => Some(era),
            Topic::State { era } | Topic::Claim { era, .. } | Topic::Ends { era } => Some(era),
            _ => None,
        }
    }
}

impl Duty {
    pub fn fault(&self) -> Fault {
        match &self.topic {
            Topic::Undefined(_) => Fault::Undefined,
            Topic::Differs { difference, .. } => difference.fault,
            _ => Fault::Domain,
        }
    }

    /// The line of the target that it is about.
    pub fn line(&self, target: &Run) -> Option<u32> {
        match &self.topic {
            Topic::Undefined(atom) => Some(atom.span.line),
            Topic::Missing(at) | Topic::Differs { target: at, .. } => Some(target.events[*at].span.line),
            _ => None,
        }
    }

    pub fn term(&self, w: &mut World) -> Term {
        w.t.and(w.guards.term(self.guard), self.condition)
    }
}

pub fn undefined(atoms: &[Undefined]) -> impl Iterator<Item = Duty> {
    atoms.iter().map(|atom| Duty {
        guard: atom.guard,
        condition: atom.condition,
        topic: Topic::Undefined(atom.clone()),
    })
}

/// Each event of the target must be the source's event of the same number.
pub fn events(w: &mut World, source: &Run, target: &Run) -> Vec<Duty> {
    let key = |event: &Event| (event.guard, event.index);
    let by_key: FxHashMap<_, usize> = source.events.iter().enumerate().map(|(at, event)| (key(event), at)).collect();
    let twin = |event: &Event| by_key.get(&key(event)).copied().filter(|at| source.events[*at].is_like(event));
    // An event that has a twin happens only when its twin does.
    let twinned: FxHashSet<usize> = target.events.iter().filter_map(twin).collect();
    let unmatched: Vec<usize> = (0..source.events.len()).filter(|at| !twinned.contains(at)).collect();
    let mut duties = Vec::new();
    for (position, event) in target.events.iter().enumerate() {
        let mut partners: Vec<(usize, Term)> = twin(event).map(|at| (at, Term::TRUE)).into_iter().collect();
        if partners.is_empty() {
            for at in unmatched.iter().copied().filter(|at| source.events[*at].is_like(event)) {
                let other = &source.events[at];
                let reached = w.guards.given(&mut w.t, other.guard, event.guard);
                let same_number = w.t.eq(other.index, event.index);
                let (together, ours) =
                    (w.t.and(reached, same_number), w.guards.given(&mut w.t, event.guard, other.guard));
                partners.extend((w.t.and(together, ours) != Term::FALSE).then_some((at, together)));
            }
            let some = w.t.any(partners.iter().map(|partner| partner.1));
            duties.push(Duty { guard: event.guard, condition: w.t.not(some), topic: Topic::Missing(position) });
        }
        for (at, together) in partners {
            for difference in w.event_differences(&source.events[at], event, 0) {
                let condition = w.t.and(together, difference.condition);
                let topic = Topic::Differs { target: position, difference };
                duties.push(Duty { guard: event.guard, condition, topic });
            }
        }
    }
    duties
}

/// The source's locals lie where the target's do. Where it looks at their addresses, that must be a legal layout.
pub fn addresses(w: &mut World) -> Vec<Duty> {
    let side = w.blocks.of(Role::Follower);
    let lanes = side.exposed.iter().chain(&side.addressed).chain(side.compared.iter().flat_map(|(a, b)| [a, b]));
    let mut seen: Vec<ObjectId> = lanes.flat_map(|lane| w.sets.members(lane.targets).to_vec()).collect();
    let shared = |id: &ObjectId| side.objects.get(id).zip(w.blocks.of(Role::Leader).objects.get(id));
    seen.retain(|id| shared(id).is_some_and(|(object, _)| object.kind.is_local()));
    seen.sort_unstable();
    seen.dedup();
    let mut conditions = Vec::new();
    for (at, a) in seen.iter().enumerate() {
        let [size, room] = [Role::Follower, Role::Leader].map(|role| w.blocks.of(role).objects[a].size);
        conditions.push(w.t.ult(room, size));
        for b in &seen[..at] {
            let [ours, theirs] = [Role::Follower, Role::Leader].map(|role| live_together(w, role, *a, *b));
            let (only_ours, overlap) = (w.and_not(ours, theirs), overlap(w, [*a, *b]));
            conditions.push(w.t.and(only_ours, overlap));
        }
    }
    conditions.into_iter().map(|condition| Duty { guard: Guard::ALWAYS, condition, topic: Topic::Addresses }).collect()
}

/// Whether a term cannot depend on an address. An unknown that stands for a value of a loop, or for a load that was not
/// followed, may hide it; so only inputs and other addresses may occur.
fn is_independent(w: &mut World, term: Term, address: Term) -> bool {
    const GIVEN: [&str; 7] = ["argument", "argument's block", "poisoned", "is undef", "reading", "global", "address"];
    let chosen = w.t.reachable(&[address]);
    let is_given = |var: Term| GIVEN.contains(&w.t.var_name(var)) && !chosen.contains(&var);
    w.t.reachable(&[term]).into_iter().filter(|part| w.is_var(*part)).all(is_given) && w.era_of(term) == 0
}

/// The source may put a local that nobody else sees away from the addresses that it is compared with. Gives the
/// conditions that this choice rules out.
pub fn avoided_addresses(w: &mut World) -> Vec<Term> {
    let mut avoided = Vec::new();
    let side = w.blocks.of(Role::Follower);
    for (local, other) in side.compared.iter().flat_map(|(a, b)| [(*a, *b), (*b, *a)]).collect::<Vec<_>>() {
        let side = w.blocks.of(Role::Follower);
        let [id] = w.sets.members(local.targets)[..] else { continue };
        let Some(object) = side.objects.get(&id).filter(|object| object.kind.is_local()) else { continue };
        let private = !side.shown.contains(&id)
            && !side.addressed.iter().any(|it| w.sets.contains(it.targets, id))
            && !w.blocks.of(Role::Leader).objects.contains_key(&id);
        let base = object.base;
        let offset = w.t.sub(local.bits, base);
        if private && [other.bits, offset].into_iter().all(|term| is_independent(w, term, base)) {
            // With one comparison, the source reads undef as a member that its address is not.
            let side = w.blocks.of(Role::Follower);
            let once =
                side.compared.iter().filter(|(a, b)| [a, b].iter().any(|it| w.sets.contains(it.targets, id))).count()
                    == 1;
            let fixed = w.t.as_const(offset).is_some() && (other.varies == Term::FALSE || once);
            let (equal, steady) = (w.t.eq(local.bits, other.bits), w.t.not(other.varies));
            avoided.push(if fixed { equal } else { w.t.and(equal, steady) });
        }
    }
    avoided
}
