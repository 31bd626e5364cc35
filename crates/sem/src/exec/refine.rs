//! When the leader's value, memory or event fails to refine the follower's. Each function gives that condition.

use crate::exec::{Event, EventKind, View};
use crate::memory::{Location, Mem, Memory, Query};
use crate::memory::{ObjectId, ObjectKind};
use crate::value::Lane;
use crate::value::Set;
use crate::world::{Role, World};
use llrefine_term::Term;

/// The ways in which a target can go wrong, in the order in which they are told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Undefined,
    Domain,
    Poison,
    Value,
    MoreUndef,
    Memory,
}

/// One way in which two things differ.
#[derive(Clone, Debug)]
pub struct Difference {
    pub fault: Fault,
    pub condition: Term,
    /// The source's lane and the target's.
    pub lanes: Option<(Lane, Lane)>,
    /// Which argument, or where in memory.
    pub argument: Option<usize>,
    pub place: Option<Location>,
}

impl World {
    fn bits_differ(&mut self, source: Lane, target: Lane) -> Term {
        if source.free == Term::FALSE {
            return self.t.ne(source.bits, target.bits);
        }
        let differing = self.t.xor(source.bits, target.bits);
        let bound = self.and_not(differing, source.free);
        self.nonzero(bound)
    }

    /// Whether the target's pointer may access less than the source's, at the same address.
    fn provenance_differs(&mut self, source: Lane, target: Lane, whole: bool) -> Term {
        if self.precision.machine_leader || (source.block == target.block && source.wild == target.wild) {
            return Term::FALSE;
        }
        let powerless = self.equals(source.block, 0);
        if powerless == Term::TRUE {
            return Term::FALSE;
        }
        let same = self.t.eq(source.block, target.block);
        // An integer leads back to a local only if the target has exposed that too.
        let is_exposed = self.as_role(Role::Follower, |w| {
            w.for_block(source, |w, object| {
                let is_hidden = |id| !w.object(id).kind.is_constant() && !w.blocks.of(Role::Leader).shown.contains(&id);
                w.t.bool(!object.is_some_and(is_hidden))
            })
        });
        let mut reaches_it = self.t.and(target.wild, is_exposed);
        let mut null = Term::FALSE;
        if whole {
            null = self.t.is_zero(source.bits);
            if source.wild != Term::FALSE {
                let one = self.t.int(self.address_bits, 1);
                let inside = self.as_role(Role::Leader, |w| w.in_bounds(target, one));
                reaches_it = self.t.or(reaches_it, inside);
            }
        }
        let both_reach_it = self.t.and(source.wild, reaches_it);
        let fine = self.t.any([powerless, same, both_reach_it, null]);
        self.t.not(fine)
    }

    /// For one reading of each lane: when the target alone is poison, and when the values differ.
    pub fn reading_differs(&mut self, source: Lane, target: Lane, whole: bool) -> [Term; 2] {
        if source == target || source.poison == Term::TRUE {
            return [Term::FALSE; 2];
        }
        let (bits, provenance) = (self.bits_differ(source, target), self.provenance_differs(source, target, whole));
        let value = self.t.or(bits, provenance);
        [self.and_not(target.poison, source.poison), self.and_not(value, source.poison)]
    }

    /// Whether, for the readings that the lanes name, the target's is not one that the source allows.
    pub fn lane_differs(&mut self, source: Lane, target: Lane) -> Term {
        let [poison, value] = self.reading_differs(source, target, true);
        self.t.or(poison, value)
    }

    /// The differences between two lanes that the environment reads.
    fn observed(&mut self, source: Lane, target: Lane, whole: bool, active: Term) -> Vec<Difference> {
        let mut found = Vec::new();
        // One fixed choice of the source must serve every reading of the target, so two readings are compared.
        let twice =
            self.precision.expand && target.reads != Set::EMPTY && self.choices.open.iter().any(|choice| choice.fixed);
        for second in [false, true].into_iter().take(1 + usize::from(twice)) {
            let target = self.as_role(Role::Leader, |w| w.observe(target));
            let source = self.as_role(Role::Follower, |w| w.observe(source));
            let [poison, value] = self.reading_differs(source, target, whole);
            for (fault, condition) in
                [(Fault::Poison, poison), (if second { Fault::MoreUndef } else { Fault::Value }, value)]
            {
                let condition = self.t.and(active, condition);
                if condition != Term::FALSE {
                    found.push(Difference {
                        fault,
                        condition,
                        lanes: Some((source, target)),
                        argument: None,
                        place: None,
                    });
                }
            }
        }
        found
    }

    /// Compares the byte at `at` in two logs.
    fn byte_differs(
        &mut self,
        (source, target): (Mem, Mem),
        at: Location,
        memory: &Memory,
        active: Term,
    ) -> Vec<Difference> {
        let floor = self.memories.common_past(source, target);
        let query = Query { at, size: 1, align: 1, pointer: true, floor };
        let anything = memory.objects().map(|(id, _)| (id, Term::TRUE)).collect();
        let target = self.as_role(Role::Leader, |w| w.read(target, query, &anything));
        let mut source = self.as_role(Role::Follower, |w| w.read(source, query, &anything));
        if let Some(floor) =
            floor.filter(|_| self.precision.bytes && source.wild != target.wild && target.wild != Term::FALSE)
        {
            // Writing back, as a number, a byte that the source leaves alone does not cost it its provenance.
            let old = self.as_role(Role::Follower, |w| w.read(floor, query, &anything));
            let same = [self.t.eq(source.block, old.block), self.t.eq(source.bits, old.bits)];
            let untouched = self.t.all(same);
            source.wild = self.t.or(source.wild, untouched);
        }
        let found = self.observed(source, target, false, active);
        found.into_iter().map(|found| Difference { fault: Fault::Memory, place: Some(at), ..found }).collect()
    }

    fn places_to_compare(&mut self, probe: u32) -> Vec<Location> {
        match &self.sampler {
            // An odd stride meets each byte of a word in turn.
            Some(sampler) => sampler.written.iter().step_by((sampler.written.len() / 512) | 1).copied().collect(),
            None => vec![self.probe(probe)],
        }
    }

    /// Where the target's memory, as the environment sees it, does not refine the source's.
    pub fn view_differences(&mut self, source: &View, target: &View, probe: u32) -> Vec<Difference> {
        let mut found = Vec::new();
        let mut plain = |w: &mut World, condition: Term| {
            let difference = Difference { fault: Fault::Memory, condition, lanes: None, argument: None, place: None };
            found.extend((condition != Term::FALSE && w.sampler.is_none()).then_some(difference));
        };
        let (of_source, of_target) = (&source.memory, &target.memory);
        if of_source.epoch != of_target.epoch {
            let block = self.probe(probe).block;
            let in_source = self.as_role(Role::Follower, |w| w.not_freed(of_source, block));
            let in_target = self.as_role(Role::Leader, |w| w.not_freed(of_target, block));
            let (differs, seen) = (self.t.ne(in_source, in_target), self.sees_block(source, block));
            let condition = self.t.and(differs, seen);
            plain(self, condition);
        }
        let mut logs = Vec::new();
        if of_source.shared != of_target.shared {
            logs.push((None, (of_source.shared, of_target.shared), Term::TRUE));
        }
        for (id, visible) in &source.objects {
            let Some(state) = of_source.object(*id) else { continue };
            let can_be_freed =
                matches!(self.blocks.of(Role::Follower).objects[id].kind, ObjectKind::Heap | ObjectKind::Exclusive);
            if let Some(led) = of_target.object(*id).filter(|_| can_be_freed) {
                let left = self.and_not(led.live, state.live);
                let leaked = self.t.and(*visible, left);
                plain(self, leaked);
            }
            let visible = self.t.and(*visible, state.live);
            let Some(led) = of_target.object(*id) else {
                // No pointer of the target can match one into a block of the source alone.
                let (ours, theirs) = (&self.blocks.of(Role::Follower).objects, &self.blocks.of(Role::Leader).objects);
                let is_removed = ours[id].kind == ObjectKind::Heap && !theirs.contains_key(id);
                if !is_removed || theirs.values().any(|object| object.kind == ObjectKind::Stack) {
                    self.doubt_everywhere(visible, "the target has no counterpart for a local that the source shows");
                }
                plain(self, if is_removed { Term::FALSE } else { visible });
                continue;
            };
            let [led_size, size] = [Role::Leader, Role::Follower].map(|role| self.blocks.of(role).objects[id].size);
            let (dead, shrunk) = (self.t.not(led.live), self.t.ult(led_size, size));
            let unusable = self.t.or(dead, shrunk);
            let unusable = self.t.and(visible, unusable);
            plain(self, unusable);
            if state.contents != led.contents {
                logs.push((Some(*id), (state.contents, led.contents), visible));
            }
        }
        for place in if logs.is_empty() { Vec::new() } else { self.places_to_compare(probe) } {
            for (object, pair, visible) in &logs {
                let (at, there) = self.locate(source, *object, place);
                let hidden: Vec<Term> =
                    source.hidden.iter().map(|(start, length)| self.covers(*start, *length, at)).collect();
                let (hidden, seen) = (self.t.any(hidden), self.t.and(*visible, there));
                let active = self.and_not(seen, hidden);
                if active != Term::FALSE {
                    found.extend(self.byte_differs(*pair, at, of_source, active));
                }
            }
        }
        found
    }

    pub fn covers(&mut self, start: Location, length: Term, at: Location) -> Term {
        let distance = self.t.sub(at.address, start.address);
        let (same, within) = (self.t.eq(start.block, at.block), self.t.ult(distance, length));
        self.t.and(same, within)
    }

    fn sees_block(&mut self, view: &View, block: Term) -> Term {
        let named: Vec<Term> = view.blocks.iter().map(|seen| self.t.eq(*seen, block)).collect();
        let named = self.t.any(named);
        self.t.or(view.everything, named)
    }

    /// The probed place in an object or in the shared memory, and whether the source has a live byte there.
    fn locate(&mut self, view: &View, object: Option<ObjectId>, place: Location) -> (Location, Term) {
        let Some(id) = object else {
            let objects = self.t.int(crate::memory::BLOCK_BITS, crate::memory::OBJECT);
            let mut there = vec![self.sees_block(view, place.block), self.t.ult(place.block, objects)];
            if self.precision.library {
                there.push(self.as_role(Role::Follower, |w| w.foreign_alive(&view.memory, place.block)));
            }
            return (place, self.t.all(there));
        };
        let object = &self.blocks.of(Role::Follower).objects[&id];
        let (base, size, exclusive) = (object.base, object.size, object.kind == ObjectKind::Exclusive);
        if self.sampler.is_some() || exclusive {
            let offset = self.t.sub(place.address, base);
            return (self.object_location(id, place.address), self.t.ult(offset, size));
        }
        let address = self.t.add(base, place.address);
        (self.object_location(id, address), self.t.ult(place.address, size))
    }

    /// A callee may be unable to tell a local that it is only lent from other memory, as when a pass has it build its
    /// result in place.
    fn doubt_other_local(&mut self, memory: Option<&Memory>, source: Lane, target: Lane) {
        let local = |role, lane: Lane| match self.sets.members(lane.targets)[..] {
            [id] => self.blocks.of(role).objects.get(&id).filter(|it| it.kind == ObjectKind::Stack).map(|_| id),
            _ => None,
        };
        if let Some(id) = local(Role::Follower, source) {
            let kept = memory.and_then(|memory| memory.object(id)).map_or(Term::FALSE, |state| state.escaped);
            let (other, real) = (self.t.ne(source.block, target.block), self.nonzero(target.block));
            let elsewhere = self.t.and(other, real);
            let lent = self.and_not(elsewhere, kept);
            self.doubt_everywhere(lent, "a call is lent other memory in place of a local, which may serve as well");
        }
    }

    /// How two like events differ, apart from whether and when they happen.
    pub fn event_differences(&mut self, source: &Event, target: &Event, probe: u32) -> Vec<Difference> {
        let mut found = Vec::new();
        if let (Some(called), Some(led), true) =
            (source.address, target.address, source.callee != target.callee || source.callee.is_none())
        {
            let condition = self.t.ne(called, led);
            found.push(Difference { fault: Fault::Domain, condition, lanes: None, argument: None, place: None });
        }
        if source.convergent && source.guard != target.guard {
            // LangRef "convergent": the threads that make the call together are those that take the same branches.
            let guards = [source.guard, target.guard].map(|guard| self.guards.term(guard));
            let condition = self.var_of("diverges", &guards, 0, 1);
            self.doubt_everywhere(condition, "a convergent call depends on other branches in the target");
            found.push(Difference { fault: Fault::Domain, condition, lanes: None, argument: None, place: None });
        }
        for (source, target) in source.implicit.iter().zip(&target.implicit) {
            let differences = self.observed(*source, *target, true, Term::TRUE);
            found.extend(differences.into_iter().map(|difference| Difference { fault: Fault::Memory, ..difference }));
        }
        let (shown, is_call) = (source.view.as_ref().map(|view| &view.memory), source.kind == EventKind::Call);
        for (at, (source, target)) in source.args.iter().zip(&target.args).enumerate() {
            if is_call {
                self.doubt_other_local(shown, *source, *target);
            }
            let differences = self.observed(*source, *target, true, Term::TRUE);
            found.extend(differences.into_iter().map(|difference| Difference { argument: Some(at), ..difference }));
        }
        match (&source.view, &target.view) {
            (Some(source), Some(target)) => found.extend(self.view_differences(source, target, probe)),
            (Some(_), None) => {
                let condition = Term::TRUE;
                self.doubt_everywhere(condition, "the two sides say different things of what a call may access");
                found.push(Difference { fault: Fault::Memory, condition, lanes: None, argument: None, place: None });
            }
            _ => {}
        }
        found.retain(|difference| difference.condition != Term::FALSE);
        found
    }

    /// Whether two calls of the follower may be given, or see, different things.
    pub(crate) fn differs_from_own(&mut self, a: &Event, b: &Event, probe: u32) -> Term {
        let mut lanes: Vec<(Lane, Lane, Term)> = a
            .args
            .iter()
            .zip(&b.args)
            .chain(a.implicit.iter().zip(&b.implicit))
            .map(|(a, b)| (*a, *b, Term::TRUE))
            .collect();
        let mut differs = vec![self.t.bool(a.address != b.address || a.view.is_some() != b.view.is_some())];
        if let (Some(a), Some(b)) = (&a.view, &b.view) {
            let place = self.probe(probe);
            let mut logs = vec![(None, a.memory.shared, b.memory.shared)];
            for (id, _) in &a.objects {
                match (a.memory.object(*id), b.memory.object(*id)) {
                    (Some(in_a), Some(in_b)) => logs.push((Some(*id), in_a.contents, in_b.contents)),
                    _ => differs.push(Term::TRUE),
                }
            }
            let anything = a.memory.objects().map(|(id, _)| (id, Term::TRUE)).collect();
            for (object, in_a, in_b) in logs.into_iter().filter(|(_, in_a, in_b)| in_a != in_b) {
                let (at, there) = self.locate(a, object, place);
                let query =
                    Query { at, size: 1, align: 1, pointer: true, floor: self.memories.common_past(in_a, in_b) };
                lanes.push((self.read(in_a, query, &anything), self.read(in_b, query, &anything), there));
            }
        }
        for (a, b, active) in lanes {
            let (bits, block, poison) = (self.bits_differ(a, b), self.t.ne(a.block, b.block), b.poison);
            let any = self.t.any([bits, block, poison]);
            let shown = self.and_not(any, a.poison);
            differs.push(self.t.and(active, shown));
        }
        self.t.any(differs)
    }

    pub fn any_difference(&mut self, differences: &[Difference]) -> Term {
        self.t.any(differences.iter().map(|difference| difference.condition))
    }
}
