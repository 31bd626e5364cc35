//! Intrinsics that touch memory, pointers or control, and the choice among all that is known of a callee.

use super::access::Reach;
use super::blocks::ObjectKind;
use super::call::Site;
use super::event::EventKind;
use super::exec::{Exec, Guide, Res};
use super::lane::{Lane, Val, lane_count};
use super::memory::{Contents, Location};
use super::pure::Intrinsic;
use super::sets::Set;
use crate::ir::{Bundle, Type};
use crate::term::Term;

/// Whether `name` is `llvm.FAMILY`, with or without a suffix of types.
pub(super) fn is_intrinsic(name: &str, family: &str) -> bool {
    name.strip_prefix("llvm.")
        .and_then(|name| name.strip_prefix(family))
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl<'a> Exec<'a, '_> {
    /// The result of a call to an intrinsic or a library function, if its meaning is known.
    pub(super) fn known_function(
        &mut self,
        guide: &mut dyn Guide<'a>,
        site: Site<'a>,
        args: &[Val],
    ) -> Res<Option<Val>> {
        let (name, inst) = (site.name(), site.inst);
        if !name.starts_with("llvm.") {
            return self.library_function(guide, site, args);
        }
        if let Some(op) = Intrinsic::named(name) {
            return self.apply_pure(op, site.call.flags, &inst.ty, &inst.operands, args).map(Some);
        }
        if let Some(result) = self.constrained(site, args)? {
            return Ok(Some(result));
        }
        let is = |family| is_intrinsic(name, family);
        let shapes: Vec<usize> = args.iter().map(|arg| arg.len()).collect();
        let mut result = Val::new();
        match shapes[..] {
            [1] if is("assume") => self.assume_intrinsic(site, args[0][0])?,
            [1] if is("lifetime.start") || is("lifetime.end") => self.lifetime_marker(args[0][0], is("lifetime.start")),
            [1, 1, 1, 1] if is("memcpy") || is("memmove") || is("memset") => {
                self.memory_intrinsic(guide, site, args)?
            }
            [_, _, 1] if is("vector.insert") => result = self.insert_vector(&args[0], &args[1], args[2][0])?,
            [_, 1] if is("vector.extract") => {
                result = self.extract_vector(&args[0], lane_count(&inst.ty), args[1][0])?
            }
            [a, b] if is("ptrmask") && a == b => {
                result = args[0].iter().zip(&args[1]).map(|(p, mask)| self.mask_pointer(*p, *mask)).collect()
            }
            [1] if is("threadlocal.address") || is("launder.invariant.group") || is("strip.invariant.group") => {
                result = args[0].clone()
            }
            _ if is("experimental.noalias.scope.decl") => {
                self.run.declarations.push((inst, self.state.guard, self.w.era))
            }
            _ if is("prefetch") || is("donothing") || is("var.annotation") || is("fake.use") || is("pseudoprobe") => {}
            _ => {
                if !(is("trap") || is("ubsantrap") || is("debugtrap") || is("sideeffect")) {
                    self.w.doubt(Term::TRUE, format!("@{name} is not modelled"));
                }
                return Ok(None);
            }
        }
        Ok(Some(result))
    }

    fn assume_intrinsic(&mut self, site: Site<'a>, condition: Lane) -> Res<()> {
        let condition = self.require_defined(condition, "`llvm.assume` of poison or undef");
        let broken = self.w.t.not(condition.bits);
        self.undefined_if(broken, "`llvm.assume` of false");
        site.call.bundles.iter().try_for_each(|bundle| self.assume_bundle(bundle))
    }

    /// LangRef "Assume Operand Bundles".
    fn assume_bundle(&mut self, bundle: &Bundle) -> Res<()> {
        let args: Vec<Lane> = self.operands(&bundle.operands)?.into_iter().flatten().collect();
        const WHY: &str = "an assumed attribute does not hold";
        let broken = match (&*bundle.tag, &args[..]) {
            ("ignore" | "cold", _) => return Ok(()),
            ("noundef", _) => Term::FALSE,
            ("nonnull", [pointer]) => self.w.t.is_zero(pointer.bits),
            ("align", [pointer, align, offset @ ..]) => {
                let width = self.w.t.width(pointer.bits);
                let (t, mut address) = (&mut self.w.t, pointer.bits);
                if let Some(offset) = offset.first() {
                    let offset = t.resize(offset.bits, width, true);
                    address = t.sub(address, offset);
                }
                let align = t.resize(align.bits, width, false);
                let mask = self.w.plus(align, u64::MAX);
                let (low, spare) = (self.w.t.and(address, mask), self.w.t.and(align, mask));
                let (misaligned, uneven, zero) = (self.w.nonzero(low), self.w.nonzero(spare), self.w.t.is_zero(align));
                let (odd, nonnull) = (self.w.t.or(uneven, zero), self.w.nonzero(address));
                self.w.t.ite(odd, nonnull, misaligned)
            }
            ("dereferenceable", [pointer, size]) => {
                let length = self.w.t.resize(size.bits, self.w.address_bits, false);
                let memory = self.state.memory.clone();
                let (inside, alive, some) =
                    (self.w.in_bounds(*pointer, length), self.w.alive(&memory, *pointer), self.w.nonzero(length));
                let usable = self.w.t.and(inside, alive);
                self.w.and_not(some, usable)
            }
            ("separate_storage", [a, b]) => self.w.t.eq(a.block, b.block),
            _ => {
                self.perhaps_undefined_if(Term::TRUE, &format!("the assume bundle \"{}\"", bundle.tag));
                return Ok(());
            }
        };
        for arg in args {
            self.require_defined(arg, WHY);
        }
        self.undefined_if(broken, WHY);
        Ok(())
    }

    fn lifetime_marker(&mut self, pointer: Lane, start: bool) {
        let acts = self.w.t.not(pointer.poison);
        let objects = self.w.objects_of(pointer.targets);
        if objects.len() < self.w.sets.len(pointer.targets) {
            self.perhaps_undefined_if(acts, "a lifetime marker on what is not an alloca");
        }
        for id in objects
            .into_iter()
            .filter(|id| matches!(self.w.object(*id).kind, ObjectKind::Stack | ObjectKind::ByVal))
            .collect::<Vec<_>>()
        {
            let here = self.w.points_into(pointer, id);
            let here = self.w.t.and(acts, here);
            self.set_lifetime(id, here, start);
        }
    }

    /// LangRef "llvm.memcpy", "llvm.memmove", "llvm.memset". A length of zero does nothing.
    fn memory_intrinsic(&mut self, guide: &mut dyn Guide<'a>, site: Site<'a>, args: &[Val]) -> Res<()> {
        let (to, from, length, volatile) = (args[0][0], args[1][0], args[2][0], args[3][0]);
        let fills = !matches!(site.inst.operands[1].ty, Type::Ptr(_));
        if fills && self.w.t.width(from.bits) != 8 {
            return self.unsupported(format!("@{}", site.name()));
        }
        if volatile.bits == Term::TRUE {
            let places = [to, from, length].map(|lane| self.w.as_number(lane));
            let mut event = self.new_event(EventKind::Volatile, &site.name()[..11], places.to_vec(), None);
            event.view = (!fills).then(|| self.view_of(from));
            let handle = self.emit(guide, event);
            let returns = self.w.input("returns", &[handle], 1, 1);
            self.continue_if(returns);
        }
        if fills {
            self.fill(site, to, from, length)
        } else {
            self.transfer(site, [(0, to), (1, from)], length, is_intrinsic(site.name(), "memmove"))
        }
    }

    fn view_of(&mut self, pointer: Lane) -> super::event::View {
        let objects =
            self.w.objects_of(pointer.targets).into_iter().map(|id| (id, self.w.points_into(pointer, id))).collect();
        super::event::View { everything: Term::FALSE, blocks: vec![pointer.block], objects, ..self.public_view() }
    }

    pub(super) fn byte_count(&mut self, length: Lane) -> Term {
        let length = self.require_defined(length, "a poison or undef length").bits;
        let count = self.w.t.resize(length, self.w.address_bits, false);
        let back = self.w.t.resize(count, self.w.t.width(length), false);
        let too_long = self.w.t.ne(back, length);
        self.undefined_if(too_long, "an access out of bounds");
        count
    }

    /// Checks an access of `length` bytes through argument `at`, unless the length is zero.
    pub(super) fn check_range(&mut self, site: Site<'a>, (at, pointer): (usize, Lane), length: Term, write: bool) {
        let some = self.w.nonzero(length);
        self.check_access(
            Reach { inst: site.inst, operand: &site.inst.operands[at], pointer, length, align: 1 },
            write,
            some,
        );
        let on_stack = self
            .w
            .for_block(pointer, |w, object| w.t.bool(object.is_some_and(|id| w.object(id).kind == ObjectKind::Stack)));
        if site.call.tail == crate::ir::Tail::Tail {
            let uses = self.w.t.and(some, on_stack);
            self.undefined_if(uses, "a `tail` call uses its caller's stack");
        }
    }

    pub(super) fn fill(&mut self, site: Site<'a>, to: Lane, byte: Lane, length: Lane) -> Res<()> {
        let length = self.byte_count(length);
        self.check_range(site, (0, to), length, true);
        let top = self.w.mem(Contents::Fill(byte));
        self.write(to, Term::TRUE, |w, before, at| {
            w.mem(Contents::Overlay { before, at, length: Some(length), top, from: None })
        });
        self.w.note_written(to, length);
        Ok(())
    }

    /// Copies between the arguments at the given positions. Unless they `may_overlap`, they are equal or disjoint.
    pub(super) fn transfer(
        &mut self,
        site: Site<'a>,
        [to, from]: [(usize, Lane); 2],
        length: Lane,
        may_overlap: bool,
    ) -> Res<()> {
        let length = self.byte_count(length);
        self.check_range(site, from, length, false);
        self.check_range(site, to, length, true);
        let (to, from) = (to.1, from.1);
        if !may_overlap {
            let (a, b) = (self.w.address(to), self.w.address(from));
            let t = &mut self.w.t;
            let (ahead, behind) = (t.sub(a, b), t.sub(b, a));
            let near = [t.ult(ahead, length), t.ult(behind, length)];
            let overlap = [t.eq(to.block, from.block), t.ne(a, b), t.any(near)];
            let overlap = t.all(overlap);
            self.undefined_if(overlap, "`memcpy` of ranges that overlap");
        }
        self.copy_memory(to, from, length)
    }

    /// LLVM turns a short copy into a load and a store of an integer, which one poison byte spoils, and which has
    /// no provenance. That is not reported when the byte comes from outside the function.
    fn doubt_mixed_poison(&mut self, from: Lane, length: Term) -> Res<()> {
        let short = self.w.t.as_u64(length).filter(|length| (2..=16).contains(length));
        if let Some(length) = short.filter(|_| self.w.follows() && self.w.precision.expand && self.w.sampler.is_none())
        {
            let bytes = self.raw_bytes(from, length)?;
            for byte in bytes.iter().filter(|byte| self.w.t.as_const(byte.block).is_none()).collect::<Vec<_>>() {
                let of_pointer = self.w.nonzero(byte.block);
                self.w.doubt(of_pointer, "it can go wrong only when part of a pointer is copied as an integer");
            }
            let flags: Vec<Term> = bytes.iter().map(|byte| byte.poison).collect();
            let mut given = self.w.t.reachable_through(&flags, |term| self.w.t.width(term) == 1);
            given.retain(|term| matches!(self.w.t.node(*term).kind, crate::term::Kind::App(func) if self.w.t.func_name(func) == "poison"));
            let (some, all) = (self.w.t.any(given), self.w.t.all(flags));
            let mixed = self.w.and_not(some, all);
            self.w.doubt(
                mixed,
                "it can go wrong only when memory comes in with some bytes of a word poison, and not all",
            );
        }
        Ok(())
    }

    /// Copies bytes as they are, poison, undef and provenance included, with no checks.
    pub(super) fn copy_memory(&mut self, to: Lane, from: Lane, length: Term) -> Res<()> {
        self.doubt_mixed_poison(from, length)?;
        let mut top = None;
        let mut held = Set::EMPTY;
        for (here, region, _) in self.regions(from).into_iter().rev() {
            let contents = self.contents(region)?;
            top = Some(top.map_or(contents, |other| self.w.either(here, contents, other)));
            let holds = region.and_then(|id| self.state.memory.object(id)).map_or(Set::EMPTY, |state| state.holds);
            held = self.w.sets.union(held, holds);
        }
        let (Some(top), source) = (top, Location { block: from.block, address: self.w.address(from) }) else {
            return Ok(());
        };
        self.hand_over(held, None, to);
        self.write(to, Term::TRUE, |w, before, at| {
            w.mem(Contents::Overlay { before, at, length: Some(length), top, from: Some(source) })
        });
        self.w.note_written(to, length);
        Ok(())
    }

    /// The bytes at a pointer, as they are.
    pub(super) fn raw_bytes(&mut self, pointer: Lane, count: u64) -> Res<Val> {
        (0..count)
            .map(|at| {
                let place = self.offset_pointer(pointer, at);
                self.read_bytes(place, 1, 1, true)
            })
            .collect()
    }

    fn subvector(&self, index: Lane, length: usize, whole: usize) -> Res<std::ops::Range<usize>> {
        match self
            .w
            .t
            .as_u64(index.bits)
            .map(|start| start as usize)
            .filter(|start| start.saturating_add(length) <= whole)
        {
            Some(start) => Ok(start..start + length),
            None => self.unsupported("a subvector that is not at a constant index in range"),
        }
    }

    fn insert_vector(&mut self, whole: &Val, part: &Val, index: Lane) -> Res<Val> {
        let mut result = whole.clone();
        result[self.subvector(index, part.len(), whole.len())?].copy_from_slice(part);
        Ok(result)
    }

    fn extract_vector(&mut self, whole: &Val, length: u64, index: Lane) -> Res<Val> {
        Ok(whole[self.subvector(index, length as usize, whole.len())?].into())
    }

    /// LangRef "llvm.ptrmask": the bits above the index width are kept.
    fn mask_pointer(&mut self, pointer: Lane, mask: Lane) -> Lane {
        let mut lanes = [pointer, mask];
        self.w.separate(&mut lanes);
        let cleared = self.w.t.not(lanes[1].bits);
        let cleared = self.w.t.resize(cleared, self.w.t.width(pointer.bits), false);
        let (bits, poison) = (self.w.and_not(lanes[0].bits, cleared), self.w.t.or(lanes[0].poison, lanes[1].poison));
        self.w.computed(Lane { bits, poison, ..lanes[0] }, &lanes, false)
    }
}
