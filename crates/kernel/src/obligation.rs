//! What must be impossible, given that the source has no undefined behaviour, for the target to refine it.

use super::layout::{live_together, overlap};
use super::prover::{Finding, Prover, Reach};
use llrefine_sem::Unknown;
use llrefine_sem::exec;
use llrefine_sem::{Difference, Domain, Event, Fault, Guard, ObjectId, Region, Role, Run, Undefined, World};
use llrefine_sem::{EventKind, Location, Touch, memory};
use llrefine_solver::Effort;
use llrefine_term::Term;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Debug)]
pub struct Obligation {
    pub guard: Guard,
    pub condition: Term,
    pub topic: Topic,
}

/// Events go by their positions in the runs, and loops by their loop instances.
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
        instance: u32,
        again: bool,
    },
    Link {
        instance: u32,
        slot: usize,
        again: bool,
    },
    Memory {
        instance: u32,
        region: Region,
        again: bool,
    },
    /// The count of events, and what is alive or has escaped.
    State {
        instance: u32,
    },
    Invariant {
        instance: u32,
        invariant: usize,
    },
    Ends {
        instance: u32,
    },
}

impl Topic {
    pub fn instance(&self) -> Option<u32> {
        match *self {
            Topic::Arrives { instance, .. } | Topic::Link { instance, .. } | Topic::Memory { instance, .. } => {
                Some(instance)
            }
            Topic::State { instance } | Topic::Invariant { instance, .. } | Topic::Ends { instance } => Some(instance),
            _ => None,
        }
    }
}

/// Says what stands in the way of a proof if an obligation of this topic is not met.
impl std::fmt::Display for Topic {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(match self {
            Topic::Undefined(atom) => {
                return write!(f, "line {} of the target may have undefined behaviour ({})", atom.span.line, atom.why);
            }
            Topic::Missing(_) => {
                "a call, a volatile or atomic access or an exit of the target was not found in the source"
            }
            Topic::Differs { difference: Difference { fault: Fault::Memory, .. }, .. } => {
                "the memory that a callee or the caller sees was not proved the same"
            }
            Topic::Differs { .. } => "a value that is returned or passed to a call was not proved the same",
            Topic::Addresses => "the source's locals may be unable to lie where the target's do",
            Topic::Tags => "the target's alias metadata may promise more than the source's",
            Topic::Arrives { .. } => "the loops were not shown to run in step",
            Topic::Link { .. } | Topic::Invariant { .. } => "no relation between the loops' values was found",
            Topic::Memory { .. } | Topic::State { .. } => "no relation between the loops' memories was found",
            Topic::Ends { .. } => "a loop of the target is promised to end, and was not shown to",
        })
    }
}

impl Obligation {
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

    pub(crate) fn term(&self, w: &mut World) -> Term {
        w.t.and(w.guards.term(self.guard), self.condition)
    }
}

pub fn undefined(atoms: &[Undefined]) -> impl Iterator<Item = Obligation> {
    atoms.iter().map(|atom| Obligation {
        guard: atom.guard,
        condition: atom.condition,
        topic: Topic::Undefined(atom.clone()),
    })
}

/// Each event of the target must be the source's event of the same number.
pub fn events(w: &mut World, source: &Run, target: &Run) -> Vec<Obligation> {
    let key = |event: &Event| (event.guard, event.index);
    let by_key: FxHashMap<_, usize> = source.events.iter().enumerate().map(|(at, event)| (key(event), at)).collect();
    let twin = |event: &Event| by_key.get(&key(event)).copied().filter(|at| source.events[*at].is_like(event));
    // An event that has a twin happens only when its twin does.
    let twinned: FxHashSet<usize> = target.events.iter().filter_map(twin).collect();
    let unmatched: Vec<usize> = (0..source.events.len()).filter(|at| !twinned.contains(at)).collect();
    let mut obligations = Vec::new();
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
            obligations.push(Obligation {
                guard: event.guard,
                condition: w.t.not(some),
                topic: Topic::Missing(position),
            });
        }
        for (at, together) in partners {
            for difference in exec::event_differences(w, &source.events[at], event, 0) {
                let condition = w.t.and(together, difference.condition);
                let topic = Topic::Differs { target: position, difference };
                obligations.push(Obligation { guard: event.guard, condition, topic });
            }
        }
    }
    obligations
}

/// LangRef "Atomic Memory Ordering Constraints" lets the target order more than the source, and lets a plain store move up
/// past a release. Events do not, so no counterexample may rest on either.
pub fn approximate_stronger_orderings(w: &mut World, source: &Run, target: &Run, obligations: &[Obligation]) {
    for obligation in obligations {
        let (Topic::Missing(at) | Topic::Differs { target: at, .. }) = obligation.topic else { continue };
        let event = &target.events[at];
        let EventKind::Atomic(strength) = event.kind else { continue };
        let fails = obligation.term(w);
        let may_be_legal = match &obligation.topic {
            Topic::Differs { difference: Difference { place: Some(place), .. }, .. } => {
                is_accessed_after(w, source, event, *place, true)
            }
            Topic::Differs { .. } => Term::FALSE,
            _ => {
                let is_stronger = |own: &&Event| matches!(own.kind, EventKind::Atomic(own) if own.exceeds(strength));
                let instead = |own: &Event| {
                    let same_number = w.t.eq(own.index, event.index);
                    w.t.and(w.guards.term(own.guard), same_number)
                };
                let weakened: Vec<Term> = source.events.iter().filter(is_stronger).map(instead).collect();
                let is_weakened = w.t.any(weakened);
                w.t.not(is_weakened)
            }
        };
        let condition = w.t.and(fails, may_be_legal);
        w.approximate_anywhere_if(
            condition,
            "the target's atomics differ in a way that no other thread may be able to see",
        );
    }
}

/// When a run writes a place, or reads it, after an event.
fn is_accessed_after(w: &mut World, run: &Run, event: &Event, place: Location, write: bool) -> Term {
    let does = |touch: &Touch| {
        let start = Location { block: touch.pointer.block, address: memory::address(w, touch.pointer) };
        let covers = exec::covers(w, start, touch.length, place);
        let parts = [w.guards.term(touch.guard), w.t.ult(event.index, touch.index), covers];
        w.t.all(parts)
    };
    let ways: Vec<Term> = run.touches.iter().filter(|touch| touch.write == write).map(does).collect();
    w.t.any(ways)
}

/// Memory that a callee may only write is compared too, as the callee may leave it as it is. But a difference there is
/// never seen if the source then overwrites it, or if it is in a local that is not read again.
pub fn approximate_unread_differences(w: &mut World, source: &Run, target: &Run, obligations: &[Obligation]) {
    for obligation in obligations {
        let Topic::Differs { target: at, difference: Difference { place: Some(place), .. } } = obligation.topic else {
            continue;
        };
        let event = &target.events[at];
        let Some(view) = event.view.as_ref().filter(|_| event.kind == EventKind::Call) else { continue };
        let is_unread = view.is_unread(w, place.block);
        if is_unread == Term::FALSE {
            continue;
        }
        let [is_overwritten, is_read] = [true, false].map(|write| is_accessed_after(w, source, event, place, write));
        let objects = w.t.int(llrefine_sem::BLOCK_BITS, llrefine_sem::OBJECT);
        let is_local = w.t.uge(place.block, objects);
        let is_forgotten = w.and_not(is_local, is_read);
        let parts = [obligation.term(w), is_unread, w.t.or(is_overwritten, is_forgotten)];
        let condition = w.t.all(parts);
        w.approximate_anywhere_if(
            condition,
            "memory differs that the callee may only write, and nothing may read it later",
        );
    }
}

/// The source's locals lie where the target's do. Where it looks at their addresses, that must be a legal layout.
pub fn addresses(w: &mut World) -> Vec<Obligation> {
    let side = w.blocks.of(Role::Source);
    let lanes = side.exposed.iter().chain(&side.addressed).chain(side.compared.iter().flat_map(|(a, b)| [a, b]));
    let mut seen: Vec<ObjectId> = lanes.flat_map(|lane| w.sets.members(lane.targets).to_vec()).collect();
    let shared = |id: &ObjectId| side.objects.get(id).zip(w.blocks.of(Role::Target).objects.get(id));
    seen.retain(|id| shared(id).is_some_and(|(object, _)| object.kind.is_local()));
    seen.sort_unstable();
    seen.dedup();
    let mut conditions = Vec::new();
    for (at, a) in seen.iter().enumerate() {
        let [size, room] = [Role::Source, Role::Target].map(|role| w.blocks.of(role).objects[a].size);
        conditions.push(w.t.ult(room, size));
        for b in &seen[..at] {
            let [ours, theirs] = [Role::Source, Role::Target].map(|role| live_together(w, role, *a, *b));
            let (only_ours, overlap) = (w.and_not(ours, theirs), overlap(w, [*a, *b]));
            conditions.push(w.t.and(only_ours, overlap));
        }
    }
    conditions
        .into_iter()
        .map(|condition| Obligation { guard: Guard::ALWAYS, condition, topic: Topic::Addresses })
        .collect()
}

/// Whether those obligations are met whatever the source does. Its undefined behaviour in a layout that is not legal for it
/// would excuse nothing, so the prover's facts are set aside.
pub fn borrowed_layout_is_legal(w: &mut World, prover: &mut Prover) -> bool {
    let facts = std::mem::take(&mut prover.facts);
    let borrowed = w.choices.open.iter().filter(|choice| choice.domain == Domain::Address);
    let mut borrowed = borrowed.filter_map(|choice| Some((choice.var, choice.hint?))).collect();
    let is_legal = addresses(w).into_iter().all(|Obligation { guard, condition, .. }| {
        let condition = w.t.substitute(condition, &mut borrowed);
        prover.ask(w, guard, condition, Reach::Whole, Effort::Brief) == Finding::Impossible
    });
    prover.facts = facts;
    is_legal
}

/// Whether a term cannot depend on an address. An unknown that stands for a value of a loop, or for a load that was not
/// followed, may hide it; so only inputs and other addresses may occur.
fn is_independent(w: &mut World, term: Term, address: Term) -> bool {
    const GIVEN: [Unknown; 7] = [
        Unknown::Argument,
        Unknown::ArgumentBlock,
        Unknown::Poisoned,
        Unknown::IsUndef,
        Unknown::Reading,
        Unknown::Global,
        Unknown::Address,
    ];
    let chosen = w.t.reachable(&[address]);
    let is_given = |var: Term| GIVEN.iter().any(|kind| w.is(var, *kind)) && !chosen.contains(&var);
    w.t.reachable(&[term]).into_iter().filter(|part| w.is_var(*part)).all(is_given) && w.instance_of(term) == 0
}

/// The source may put a local that nobody else sees away from the addresses that it is compared with. Gives the
/// conditions that this choice rules out.
pub fn avoided_addresses(w: &mut World) -> Vec<Term> {
    let mut avoided = Vec::new();
    let side = w.blocks.of(Role::Source);
    for (local, other) in side.compared.iter().flat_map(|(a, b)| [(*a, *b), (*b, *a)]).collect::<Vec<_>>() {
        let side = w.blocks.of(Role::Source);
        let [id] = w.sets.members(local.targets)[..] else { continue };
        let Some(object) = side.objects.get(&id).filter(|object| object.kind.is_local()) else { continue };
        let private = !side.shown.contains(&id)
            && !side.addressed.iter().any(|it| w.sets.contains(it.targets, id))
            && !w.blocks.of(Role::Target).objects.contains_key(&id);
        let base = object.base;
        let offset = w.t.sub(local.bits, base);
        if private && [other.bits, offset].into_iter().all(|term| is_independent(w, term, base)) {
            // With one comparison, the source reads undef as a member that its address is not.
            let side = w.blocks.of(Role::Source);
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
