//! Where blocks may lie in the address space. The axioms are made only for the blocks that a query mentions.

use llrefine_sem::memory;
use llrefine_sem::{BLOCK_BITS, OBJECT, ObjectId, ObjectKind, Role, World};
use llrefine_term::{Arith, Evaluator, Kind, Model, Term};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Owner {
    /// A foreign block, by its number.
    Foreign(Term),
    Object(Role, ObjectId, ObjectKind),
}

#[derive(Clone, Copy)]
struct Extent {
    owner: Owner,
    base: Term,
    size: Term,
}

#[derive(Clone, Default)]
pub struct Layout {
    /// The globals and objects, by the variable that their address is made of.
    named: FxHashMap<Term, Extent>,
    /// Also keep apart what is modelled as apart but need not be. That suits a counterexample, and no proof.
    pub strict: bool,
    /// Terms whose blocks a model must lay out, whether or not a query mentions them.
    pub also: Vec<Term>,
}

/// The variable in an aligned or widened address.
fn address_variable(w: &World, mut base: Term) -> Term {
    while w.t.node(base).kind == Kind::Concat {
        let args = &w.t.node(base).args;
        base = if w.t.as_const(args[0]).is_some() { args[1] } else { args[0] };
    }
    base
}

/// Whether two ranges that do not wrap share no byte.
fn apart(w: &mut World, a: Extent, b: Extent) -> Term {
    let (end_a, end_b) = (w.t.add(a.base, a.size), w.t.add(b.base, b.size));
    let ways = [w.t.ule(end_a, b.base), w.t.ule(end_b, a.base), w.t.is_zero(a.size), w.t.is_zero(b.size)];
    w.t.any(ways)
}

/// When two locals of one side are alive at once: then one was alive as the other was born.
pub fn live_together(w: &mut World, role: Role, a: ObjectId, b: ObjectId) -> Term {
    let mut together = Term::FALSE;
    for (born, other) in [(a, b), (b, a)] {
        let objects = &w.blocks.of(role).objects;
        let Some(object) = objects.get(&born) else { return Term::FALSE };
        let live =
            |(guard, memory): &(_, llrefine_sem::Memory)| Some((w.guards.term(*guard), memory.object(other)?.live));
        for (guard, live) in object.births.iter().filter_map(live).collect::<Vec<_>>() {
            let this = w.t.and(guard, live);
            together = w.t.or(together, this);
        }
    }
    together
}

/// Whether two objects of the source overlap.
pub fn overlap(w: &mut World, ids: [ObjectId; 2]) -> Term {
    let [a, b] = ids.map(|id| {
        let object = &w.blocks.of(Role::Source).objects[&id];
        Extent { owner: Owner::Object(Role::Source, id, object.kind), base: object.base, size: object.size }
    });
    let apart = apart(w, a, b);
    w.t.not(apart)
}

impl Layout {
    /// An object of the source that lies where the target's does adds no axiom: that is its choice to justify.
    pub fn new(w: &mut World) -> Layout {
        let mut named = FxHashMap::default();
        for role in [Role::Source, Role::Target] {
            for (id, object) in &w.blocks.of(role).objects {
                let extent =
                    Extent { owner: Owner::Object(role, *id, object.kind), base: object.base, size: object.size };
                named.insert(address_variable(w, object.base), extent);
            }
        }
        for at in 0..w.blocks.globals.len() {
            let (owner, global) = (Owner::Foreign(w.t.int(BLOCK_BITS, at as u64 + 1)), &w.blocks.globals[at]);
            named.insert(address_variable(w, global.base), Extent { owner, base: global.base, size: global.size });
        }
        named.retain(|variable, _| w.is_var(*variable));
        Layout { named, ..Layout::default() }
    }

    fn extents(&self, w: &mut World, terms: &[Term]) -> Vec<Extent> {
        let mut extents: Vec<Extent> = terms.iter().filter_map(|term| self.named.get(term)).copied().collect();
        let mut blocks: Vec<Term> = terms.iter().filter_map(|term| memory::block_measured_by(w, *term)).collect();
        blocks.sort_unstable();
        blocks.dedup();
        for block in blocks {
            let (base, size) = memory::foreign_extent(w, block);
            extents.push(Extent { owner: Owner::Foreign(block), base, size });
        }
        extents
    }

    /// A block does not wrap around, nor lie at null; and the null block is empty.
    fn axiom(&self, w: &mut World, extent: Extent) -> Term {
        let wraps = w.t.overflows(Arith::Add, false, extent.base, extent.size);
        let at_null = w.t.is_zero(extent.base);
        let broken = match extent.owner {
            Owner::Foreign(block) => {
                let null = w.equals(block, 0);
                let ordinary = !w.blocks.null_is_valid || w.blocks.not_at_null.contains(&block);
                let (not_empty, not_at_null) = (w.nonzero(extent.size), w.t.not(at_null));
                let misplaced = w.t.or(not_empty, not_at_null);
                w.t.ite(null, misplaced, if ordinary { at_null } else { Term::FALSE })
            }
            Owner::Object(_, id, _) => {
                let block = memory::object_block(w, id);
                if w.blocks.null_is_valid && !w.blocks.not_at_null.contains(&block) { Term::FALSE } else { at_null }
            }
        };
        let broken = w.t.or(broken, wraps);
        w.t.not(broken)
    }

    /// The axioms of each block that one of `terms` measures.
    pub fn axioms_about(&self, w: &mut World, terms: &[Term]) -> Vec<Term> {
        self.extents(w, terms).into_iter().map(|extent| self.axiom(w, extent)).collect()
    }

    /// When two blocks must be apart.
    fn separated(&self, w: &mut World, a: Owner, b: Owner) -> Term {
        let is_real = |w: &mut World, block: Term| {
            let objects = w.t.int(BLOCK_BITS, OBJECT);
            let (foreign, alive) = (w.t.ult(block, objects), memory::never_freed(w, block));
            w.t.and(foreign, alive)
        };
        match (a, b) {
            (Owner::Foreign(a), Owner::Foreign(b)) => {
                let conditions = [w.t.ne(a, b), is_real(w, a), is_real(w, b)];
                w.t.all(conditions)
            }
            (Owner::Foreign(block), Owner::Object(_, _, kind)) | (Owner::Object(_, _, kind), Owner::Foreign(block)) => {
                // What a call returns may have been allocated where a freed object was.
                let from_entry =
                    || w.t.reachable(&[block]).iter().all(|term| !matches!(w.t.node(*term).kind, Kind::App(_)));
                let certain = match kind {
                    ObjectKind::Stack | ObjectKind::ByVal => true,
                    ObjectKind::Heap => from_entry() && w.instance_of(block) == 0,
                    ObjectKind::Constant | ObjectKind::Function => w.t.as_const(block).is_some(),
                    ObjectKind::Exclusive => false,
                };
                if certain || self.strict { is_real(w, block) } else { Term::FALSE }
            }
            (Owner::Object(role_a, a, kind_a), Owner::Object(role_b, b, kind_b)) => {
                let mergeable = |role, id| w.blocks.of(role).objects[&id].mergeable;
                let made =
                    |role, id, kind: ObjectKind| kind.is_local() && !w.blocks.of(role).objects[&id].births.is_empty();
                if a == b {
                    Term::FALSE
                } else if made(role_a, a, kind_a) && made(role_b, b, kind_b) {
                    live_together(w, if role_a == role_b { role_a } else { Role::Source }, a, b)
                } else if [kind_a, kind_b].contains(&ObjectKind::Heap)
                    && [kind_a, kind_b].contains(&ObjectKind::Exclusive)
                {
                    // A `noalias` argument may have been freed, and its place be given out again.
                    w.t.bool(self.strict)
                } else if kind_a.is_local() || kind_b.is_local() {
                    Term::TRUE
                } else {
                    let exclusive = [kind_a, kind_b].contains(&ObjectKind::Exclusive);
                    w.t.bool(self.strict || !exclusive && !mergeable(role_a, a) && !mergeable(role_b, b))
                }
            }
        }
    }

    /// The axioms, about the blocks that `terms` measure, which do not hold in a model.
    pub fn broken_axioms(&self, w: &mut World, terms: &[Term], model: &mut Model) -> Vec<Term> {
        let mut extents = self.extents(w, terms);
        let (mut values, mut axioms) = (Evaluator::default(), Vec::new());
        for extent in extents.clone() {
            axioms.push(self.axiom(w, extent));
            // An unknown pointer that points into a global has the global's extent.
            let Owner::Foreign(block) = extent.owner else { continue };
            let number = values.value(&w.t, model, block).to_u64().unwrap_or(0);
            if w.t.as_const(block).is_none() && (1..=w.blocks.globals.len() as u64).contains(&number) {
                let global = w.t.int(BLOCK_BITS, number);
                let (base, size) = memory::foreign_extent(w, global);
                let (same, equal) = (w.t.eq(block, global), [w.t.eq(extent.base, base), w.t.eq(extent.size, size)]);
                let equal = w.t.all(equal);
                axioms.push(w.t.implies(same, equal));
                extents.push(Extent { owner: Owner::Foreign(global), base, size });
            }
        }
        let range = |extent: &Extent| [extent.base, extent.size].map(|term| values.value(&w.t, model, term));
        let ranges: Vec<_> = extents.iter().map(range).collect();
        for (at, [base, size]) in ranges.iter().enumerate().filter(|(_, range)| !range[1].is_zero()) {
            for (other, [other_base, other_size]) in ranges[..at].iter().enumerate() {
                if !other_size.is_zero() && (other_base.sub(base).ult(size) || base.sub(other_base).ult(other_size)) {
                    let must = self.separated(w, extents[at].owner, extents[other].owner);
                    let apart = apart(w, extents[at], extents[other]);
                    axioms.push(w.t.implies(must, apart));
                }
            }
        }
        axioms.retain(|axiom| !values.holds(&w.t, model, *axiom));
        axioms
    }

    /// Conditions that put each block that `terms` measure in a place of its own, which satisfies most axioms at once.
    pub fn tidy(&self, w: &mut World, terms: &[Term]) -> Vec<Term> {
        let mut conditions = Vec::new();
        for extent in self.extents(w, terms).into_iter().filter(|_| memory::tidy_bits(w) >= 12).collect::<Vec<_>>() {
            let block = match extent.owner {
                Owner::Foreign(block) => block,
                Owner::Object(_, id, _) => memory::object_block(w, id),
            };
            let (base, room) = (memory::tidy_base(w, block), w.t.int(w.address_bits, 1 << (memory::tidy_bits(w) - 1)));
            conditions.extend([w.t.eq(extent.base, base), w.t.ule(extent.size, room)]);
        }
        conditions
    }

    /// The axioms that bind the source's own addresses, given the blocks that `terms` measure.
    pub fn of_source(&self, w: &mut World, terms: &[Term]) -> Vec<Term> {
        let extents = self.extents(w, terms);
        let is_own = |owner| matches!(owner, Owner::Object(Role::Source, _, kind) if kind.is_local());
        let is_theirs = |w: &World, extent: &Extent| match extent.owner {
            Owner::Object(Role::Target, id, kind) if kind.is_local() => {
                w.blocks.of(Role::Source).objects.get(&id).is_none_or(|object| object.base != extent.base)
            }
            _ => false,
        };
        let mut axioms = Vec::new();
        for own in extents.iter().filter(|extent| is_own(extent.owner)) {
            axioms.push(self.axiom(w, *own));
            for other in extents.iter().filter(|other| !is_theirs(w, other)).collect::<Vec<_>>() {
                let (must, apart) = (self.separated(w, own.owner, other.owner), apart(w, *own, *other));
                axioms.push(w.t.implies(must, apart));
            }
        }
        axioms
    }
}
