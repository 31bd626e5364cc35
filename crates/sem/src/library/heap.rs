//! The heap. Allocating and freeing are no events, since passes remove them.
//!
//! Whether an allocation fails, and where it lies, is decided for the target. The source's counterpart fares alike, and
//! one that has none succeeds.

use super::allocator::{Recipe, described, size_arguments, standard};
use crate::attr::{Rule, allowed, hidden};
use crate::call::Site;
use crate::exec::Guard;
use crate::exec::{Exec, Guide, Res};
use crate::memory::{Contents, HANDLE_BITS, ObjectState};
use crate::memory::{ObjectId, ObjectKey, ObjectKind, Release, STATIC_BLOCKS};
use crate::value::{Lane, Val};
use crate::world::{Role, World};
use llrefine_ir::{Attribute, Name, Type};
use llrefine_term::{Arith, Term};

/// What every allocator aligns to, at least.
const ALIGN: u64 = 8;

/// One execution of an allocator.
#[derive(Clone, Copy)]
pub struct Allocation {
    id: ObjectId,
    guard: Guard,
    family: u32,
    size: Term,
    /// Whether the allocator turns it down. `None` for the `noalias` result of an unknown function.
    refused: Option<Term>,
}

impl World {
    /// The leader's allocation that the follower's is: that of the same name, or else the likeliest that is left.
    fn counterpart(
        &mut self,
        key: &ObjectKey,
        own: Allocation,
        align: u64,
        named: impl Fn(&Name) -> bool,
    ) -> Option<Allocation> {
        let (theirs, ours) = (self.blocks.of(Role::Leader), self.blocks.of(Role::Follower));
        let candidates = theirs.allocations.iter().filter(|led| {
            let (object, alike) = (&theirs.objects[&led.id], led.refused.is_some() == own.refused.is_some());
            let is_spoken_for =
                ours.objects.contains_key(&led.id) || object.key.name != key.name && named(&object.key.name);
            led.family == own.family && alike && object.align >= align && !is_spoken_for
        });
        let rank = |led: &&Allocation| {
            (theirs.objects[&led.id].key.name != key.name, led.guard != own.guard, led.size != own.size)
        };
        let led = candidates.min_by_key(rank).copied();
        let is_sure = led
            .is_some_and(|led| theirs.objects[&led.id].key == *key && (key.occurrence == 0 || led.guard == own.guard));
        let others = theirs.allocations.iter().filter(|other| led.is_none_or(|led| led.id != other.id));
        let others: Vec<Term> = others.map(|other| self.guards.term(other.guard)).collect();
        let is_alone = led.is_some() && ours.allocations.is_empty() && theirs.allocations.len() == 1;
        let (others, born) = (self.t.any(others), led.map_or(Term::TRUE, |led| self.guards.term(led.guard)));
        let (unborn, guessed) = (self.t.not(born), self.t.and(others, self.t.bool(!is_sure && !is_alone)));
        let unsure = self.t.or(unborn, guessed);
        self.doubt(unsure, "it is not clear which allocations of the two sides are the same");
        led.filter(|led| self.may_adopt(self.blocks.of(Role::Leader).objects[&led.id].base))
    }
}

impl<'a> Exec<'a, '_> {
    /// A summary of a loop cannot hold a block that one iteration leaves to the next.
    fn can_allocate(&self) -> bool {
        self.w.precision.expand || self.frames.iter().all(|frame| frame.nest.loops_of(frame.block).next().is_none())
    }

    pub(super) fn heap_function(
        &mut self,
        guide: &mut dyn Guide<'a>,
        site: Site<'a>,
        args: &[Lane],
        builtin: bool,
    ) -> Res<Option<Val>> {
        let removed = || described(site).filter(|_| self.usage().count_differs(site.name()));
        let Some(recipe) = standard(site).filter(|_| builtin).or_else(removed) else { return Ok(None) };
        let align = recipe.align.map_or(Some(if recipe.unaligned { 1 } else { ALIGN }), |at| {
            self.w.t.as_u64(args[at].bits).filter(|it| it.is_power_of_two())
        });
        let Some(align) = align.filter(|_| !recipe.allocates || self.can_allocate()) else { return Ok(None) };
        self.w
            .assume("allocating and freeing have no other effect, and an allocation that the target removes succeeds");
        let restricted = self.callers().any(|function| !hidden(&allowed(function.attrs.0.iter())).write);
        self.perhaps_undefined_if(self.w.t.bool(restricted), Rule::HeapUse, &[]);
        let family = self.w.intern(recipe.family);
        if recipe.allocates {
            return Ok(Some(Val::from_elem(self.allocate(guide, site, args, &recipe, align)?, 1)));
        }
        let at = recipe.old.unwrap_or(0);
        let freed = self.deallocate(site, (at, args[at]), family, Term::TRUE);
        // A size or an alignment must be the one that goes with the block.
        for (position, number) in
            args.iter().enumerate().filter(|(at, _)| matches!(site.inst.operands[*at].ty, Type::Int(_)))
        {
            let (number, position) =
                (self.defined(*number, "a poison or undef length").bits, self.w.t.int(8, position as u64));
            let (width, usual) = (self.w.t.width(number), self.w.t.as_u64(number).unwrap_or(0));
            let right = self.w.input("freed with", &[args[at].block, position], width, usual);
            let wrong = self.w.t.ne(number, right);
            let wrong = self.w.t.and(freed, wrong);
            self.undefined_if(wrong, "a block is freed with the wrong size or alignment");
        }
        Ok(Some(Val::new()))
    }

    /// The product of some arguments, and whether it overflows.
    fn product(&mut self, factors: impl IntoIterator<Item = Lane>) -> (Term, Term) {
        let (mut size, mut wraps) = (self.w.t.int(self.w.address_bits, 1), Term::FALSE);
        for factor in factors {
            let factor = self.defined(factor, "an allocation of a poison or undef size").bits;
            let t = &mut self.w.t;
            let count = t.resize(factor, self.w.address_bits, false);
            let back = t.resize(count, t.width(factor), false);
            let lost = [wraps, t.ne(back, factor), t.overflows(Arith::Mul, false, size, count)];
            (size, wraps) = (t.mul(size, count), t.any(lost));
        }
        (size, wraps)
    }

    fn allocate(
        &mut self,
        guide: &mut dyn Guide<'a>,
        site: Site<'a>,
        args: &[Lane],
        recipe: &Recipe,
        align: u64,
    ) -> Res<Lane> {
        let (mut size, wraps) = self.product(recipe.size.iter().map(|at| args[*at]));
        let mut text = None;
        if recipe.duplicates {
            let limit = args.get(1).map(|limit| self.byte_count(*limit));
            let length = self.string_length(site, (0, args[0]), limit)?;
            (size, text) = (self.w.plus(length, 1), Some(length));
        } else if recipe.size.is_empty() {
            let function = self.w.intern(site.name());
            let function = self.w.t.int(HANDLE_BITS, u64::from(function));
            size = self.w.input("allocated", &[function], self.w.address_bits, 1 << 10);
        }
        let family = self.w.intern(recipe.family);
        let (id, fails) = self.new_block(site, family, size, align, Err(wraps));
        if recipe.zeroed || recipe.duplicates {
            let zero = self.byte(0);
            let contents = self.w.mem(Contents::Fill(zero));
            self.state.memory.set_region(Some(id), contents);
        }
        if recipe.filled {
            let base = self.w.object(id).base;
            let handle = self.w.input("left by the allocator", &[base], HANDLE_BITS, 0);
            let contents = self.w.mem(Contents::Unknown { handle, escaped: self.state.memory.escaped() });
            self.state.memory.set_region(Some(id), contents);
        }
        let (start, succeeds) = (self.w.pointer_to(id), self.w.t.not(fails));
        if let Some(length) = text {
            self.copy_memory(start, args[0], length)?;
        }
        if let Some(at) = recipe.old {
            let (old, zero) = (self.w.known_defined(args[at]), self.w.t.zero(self.w.address_bits));
            let old_size = self.w.for_block(old, |w, object| w.extent(object, old.block).1);
            let (kept, is_null) = (self.smaller(old_size, size), self.w.t.is_zero(old.bits));
            let kept = self.w.t.ite(is_null, zero, kept);
            self.copy_memory(start, old, kept)?;
            let empty = self.w.t.is_zero(size);
            let frees = self.w.t.or(succeeds, empty);
            self.deallocate(site, (at, args[at]), family, frees);
            // The new block may lie where the old one did, so it is born only once that has died.
            let birth = (self.state.guard, self.state.memory.clone());
            self.w.side().objects.entry(id).and_modify(|object| object.births = vec![birth]);
        }
        if !recipe.throws {
            return Ok(self.null_if(fails, start));
        }
        if site.has(Attribute::NoUnwind) {
            self.undefined_if(fails, "a call that was promised not to unwind does");
        } else {
            let exception = self.exception(self.state.index);
            self.unwind(guide, site.inst, fails, exception)?;
            self.continue_if(succeeds);
        }
        Ok(start)
    }

    /// Null keeps the targets of the pointer, so that what is written through it stays out of the shared memory.
    fn null_if(&mut self, fails: Term, pointer: Lane) -> Lane {
        let [bits, block] = [pointer.bits, pointer.block].map(|term| {
            let zero = self.w.t.zero(self.w.t.width(term));
            self.w.t.ite(fails, zero, term)
        });
        Lane { bits, block, ..pointer }
    }

    /// A new block, and whether getting it fails. `outcome` gives that, or else (as `Err`) when it must fail.
    fn new_block(
        &mut self,
        site: Site<'a>,
        family: u32,
        size: Term,
        align: u64,
        outcome: Result<Term, Term>,
    ) -> (ObjectId, Term) {
        let name = self.object_name(site.inst, Term::FALSE);
        let key = self.w.next_key(&format!("heap {name}").into());
        let mut own = Allocation { id: 0, guard: self.state.guard, family, size, refused: outcome.err() };
        let values = &self.frame().function.values;
        let named = |name: &Name| values.iter().any(|value| name.strip_prefix("heap ") == Some(&value.name));
        let partner = self.w.follows().then(|| self.w.counterpart(&key, own, align, named)).flatten();
        let (huge, zero) = (self.w.t.sign(size), self.w.t.zero(self.w.address_bits));
        let fails = outcome.unwrap_or_else(|impossible| {
            own.refused = match partner {
                Some(led) => led.refused,
                None if self.w.follows() => Some(Term::FALSE),
                None => Some(self.w.choose("allocation fails", 1, &[])),
            };
            let too_large = if self.w.follows() && partner.is_none() { Term::FALSE } else { huge };
            self.w.t.any([impossible, too_large, own.refused.unwrap_or(Term::FALSE)])
        });
        let most = self.w.t.constant(llrefine_num::Bits::max_signed(self.w.address_bits));
        let size = if self.w.follows() && partner.is_none() { self.w.t.ite(huge, most, size) } else { size };
        let size = self.w.t.ite(fails, zero, size);
        own.id = self.w.add_object(key, partner.map(|led| led.id), ObjectKind::Heap, size, align);
        self.w.keep_from_null(own.id);
        self.w.side().allocations.push(own);
        self.state.memory.set_object(own.id, None);
        self.set_lifetime(own.id, Term::TRUE, true);
        let state = self.state.memory.object(own.id).map(|state| ObjectState { live: self.w.t.not(fails), ..state });
        self.state.memory.set_object(own.id, state);
        (own.id, fails)
    }

    /// Frees a block where `active` holds. Gives when there is one, and not null.
    fn deallocate(&mut self, site: Site<'a>, (at, pointer): (usize, Lane), family: u32, active: Term) -> Term {
        let pointer = self.defined(pointer, "freeing a poison or undef pointer");
        let (some, address, memory) =
            (self.w.nonzero(pointer.bits), self.w.address(pointer), self.state.memory.clone());
        let valid = self.w.for_block(pointer, |w, object| {
            let own = w.side().allocations.iter().find(|it| Some(it.id) == object && it.refused.is_some()).copied();
            let allocator = match own {
                Some(own) => w.t.int(HANDLE_BITS, u64::from(own.family)),
                None => w.input("allocator", &[pointer.block], HANDLE_BITS, u64::from(family)),
            };
            let on_heap = match object {
                Some(id) => w.t.bool(matches!(w.object(id).kind, ObjectKind::Heap | ObjectKind::Exclusive)),
                None => {
                    let first = w.t.int(w.t.width(pointer.block), STATIC_BLOCKS);
                    w.t.uge(pointer.block, first)
                }
            };
            // The pointers that a concrete run is given lie in the middle of their blocks.
            let base = if w.sampler.is_some() && own.is_none() { address } else { w.extent(object, pointer.block).0 };
            let parts = [on_heap, w.t.eq(address, base), w.equals(allocator, u64::from(family))];
            w.t.all(parts)
        });
        let alive = self.w.alive(&memory, pointer);
        let valid = self.w.t.and(valid, alive);
        let invalid = self.w.and_not(some, valid);
        self.undefined_if(invalid, "freeing what is not a live block of this allocator");
        let frees = self.w.t.and(some, active);
        let denied = site.has(Attribute::NoFree)
            || site.argument_attrs(at).has(Attribute::NoFree)
            || !allowed(site.attrs()).argmem.write;
        let broken = self.w.t.and(frees, self.w.t.bool(denied));
        self.undefined_if(broken, "a call does what an attribute rules out");
        self.keep_memory_promises(&site.inst.operands[at], pointer, true, frees);
        let is_callers =
            self.w.for_block(pointer, |w, it| w.t.bool(it.is_none_or(|id| w.object(id).kind != ObjectKind::Heap)));
        if self.frames[0].function.attrs.has(Attribute::NoFree) {
            let broken = self.w.t.and(frees, is_callers);
            self.undefined_if(broken, "a `nofree` function frees its caller's memory");
        }
        for (here, region, place) in self.regions(pointer) {
            let this = self.w.t.and(here, frees);
            if let Some(id) = region {
                let state =
                    memory.object(id).map(|state| ObjectState { live: self.w.and_not(state.live, this), ..state });
                self.state.memory.set_object(id, state);
            } else if this != Term::FALSE {
                let epoch = self.w.input("after freeing", &[memory.epoch, place.block], HANDLE_BITS, 1);
                self.release(this, Release::Block(place.block), epoch);
            }
        }
        frees
    }

    /// LangRef "noalias" on a result, and "allocsize": what they say of the `result` of an unknown function.
    pub(crate) fn allocated_result(&mut self, site: Site<'a>, args: &[Val], handle: Term, mut result: Lane) -> Lane {
        let factors =
            standard(site).filter(|_| site.implied.is_some()).map_or_else(|| size_arguments(site), |it| it.size);
        let size = (!factors.is_empty()).then(|| self.product(factors.iter().map(|at| args[*at][0])).0);
        let is_fresh = site.result_attrs().has(Attribute::NoAlias) && self.w.precision.library && self.can_allocate();
        if is_fresh && self.usage().agrees_on_fresh_result(site.name()) {
            let (width, family) = (self.w.address_bits, self.w.intern(site.name()));
            let unknown = [("fresh size", 1 << 12), ("fresh offset", 0)].map(|(name, usual)| {
                let low = self.w.input(name, &[handle], width - 1, usual);
                self.w.t.zext(low, width)
            });
            let is_null = self.w.input("gives null", &[handle], 1, 0);
            let (id, fails) = self.new_block(site, family, unknown[0], 1, Ok(is_null));
            let contents = self.w.mem(Contents::Unknown { handle, escaped: self.state.memory.escaped() });
            self.state.memory.set_region(Some(id), contents);
            let start = self.w.pointer_to(id);
            let inside = self.advanced(start, unknown[1]);
            result = Lane { poison: result.poison, ..self.null_if(fails, inside) };
        }
        if let Some(size) = size {
            let (inside, is_null) = (self.w.in_bounds(result, size), self.w.t.is_zero(result.bits));
            let kept = self.w.t.or(inside, is_null);
            let broken = self.w.t.not(kept);
            result = self.defined(result, "a function returns less than its `allocsize`");
            self.undefined_if(broken, "a function returns less than its `allocsize`");
            let (memory, some) = (self.state.memory.clone(), self.w.t.not(is_null));
            let alive = self.w.alive(&memory, result);
            let dead = self.w.and_not(some, alive);
            self.undefined_if(dead, "a function returns less than its `allocsize`");
        }
        result
    }
}
