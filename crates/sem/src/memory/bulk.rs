//! Copying and filling ranges of memory, for the intrinsics and for the library.

use crate::attr::{allowed, through_parameter};
use crate::call::Site;
use crate::exec::EventKind;
use crate::exec::{Exec, Guide, Res};
use crate::memory::ObjectKind;
use crate::memory::Reach;
use crate::memory::{Contents, Location, Mem};
use crate::value::Set;
use crate::value::{Lane, Val};
use llrefine_ir::{Attribute, Intrinsic};
use llrefine_ir::{Function, Op, Type};
use llrefine_term::Term;

fn volatile_accesses(function: &Function) -> usize {
    let insts = function.blocks.iter().flat_map(|block| &block.insts);
    insts.filter(|inst| matches!(&inst.op, Op::Load(access) | Op::Store(access) if access.volatile)).count()
}

impl<'a> Exec<'a, '_> {
    /// LangRef "llvm.memcpy", "llvm.memmove", "llvm.memset" and their atomic forms. A length of zero does nothing.
    pub(crate) fn memory_intrinsic(&mut self, guide: &mut dyn Guide<'a>, site: Site<'a>, args: &[Val]) -> Res<()> {
        let (to, from, length, manner) =
            (args[0][0], args[1][0], args[2][0], super::Manner::of(self.module, site.inst));
        let fills = !matches!(site.inst.operands[1].ty, Type::Ptr(_));
        if fills && self.w.t.width(from.bits) != 8 {
            return self.unsupported(format!("@{}", site.name()));
        }
        let may_overlap = matches!(site.intrinsic, Some(Intrinsic::MemMove | Intrinsic::AtomicMemMove));
        if manner.volatile {
            let split = volatile_accesses(self.led.1) > volatile_accesses(self.contract.1);
            self.w.doubt(self.w.t.bool(split), "which accesses a volatile copy or fill makes is unspecified");
            let empty = self.w.t.is_zero(length.bits);
            self.w.doubt(empty, "a volatile copy or fill of no bytes may count as no access");
            let places = [to, from, length].map(|lane| self.w.as_number(lane));
            let mut event =
                self.new_event(EventKind::Volatile, &format!("{:?}", site.intrinsic), places.to_vec(), None);
            event.view = (!fills).then(|| self.view_of(from));
            let handle = self.emit(guide, event);
            self.after_volatile(handle, true);
        }
        let length = self.byte_count(length);
        if let Some(element) = manner.atomic {
            let uneven = self.w.misaligned(length, element);
            self.undefined_if(uneven, "the length of an atomic copy or fill is no multiple of its element size");
        }
        if fills {
            self.note_stored(&site.inst.operands[1], &[from], (&site.inst.operands[0], to), Term::TRUE);
            self.fill(site, to, from, length);
            Ok(())
        } else {
            self.transfer(site, [(0, to), (1, from)], length, may_overlap)
        }
    }

    fn view_of(&mut self, pointer: Lane) -> crate::exec::View {
        let objects =
            self.w.objects_of(pointer.targets).into_iter().map(|id| (id, self.w.points_into(pointer, id))).collect();
        crate::exec::View { everything: Term::FALSE, blocks: vec![pointer.block], objects, ..self.public_view() }
    }

    pub(crate) fn byte_count(&mut self, length: Lane) -> Term {
        let length = self.require_defined(length, "a poison or undef length").bits;
        let count = self.w.t.resize(length, self.w.address_bits, false);
        let back = self.w.t.resize(count, self.w.t.width(length), false);
        let too_long = self.w.t.ne(back, length);
        self.undefined_if(too_long, "an access out of bounds");
        count
    }

    /// Checks an access of `length` bytes through argument `at`, unless the length is zero.
    pub(crate) fn check_range(&mut self, site: Site<'a>, (at, pointer): (usize, Lane), length: Term, write: bool) {
        let (reach, some) = (
            Reach { inst: site.inst, operand: &site.inst.operands[at], pointer, length, align: 1 },
            self.w.nonzero(length),
        );
        self.check_argument_access(site, at, reach, write, some);
    }

    /// Checks an access that a known function makes through argument `at`, where `active` holds.
    pub(crate) fn check_argument_access(
        &mut self,
        site: Site<'a>,
        at: usize,
        reach: Reach<'a>,
        write: bool,
        active: Term,
    ) {
        self.check_access(reach, write, active);
        let is_lost = write && site.call.arg_attrs.get(at).is_some_and(|attrs| attrs.has(Attribute::DeadOnReturn));
        let rule =
            crate::attr::Rule::AtCall(llrefine_ir::Attr::Flag(Attribute::DeadOnReturn), site.name().into(), Some(at));
        self.perhaps_undefined_if(if is_lost { active } else { Term::FALSE }, rule, &[reach.pointer.bits]);
        let accesses = [allowed(site.attrs()).argmem, through_parameter(&site.argument_attrs(at))];
        let denied = accesses.iter().any(|access| if write { !access.write } else { !access.read });
        let broken = self.w.t.and(active, self.w.t.bool(denied));
        self.undefined_if(broken, "a call does what an attribute rules out");
        if site.call.tail == llrefine_ir::Tail::Tail {
            let (own, is_outermost) = (self.frame().stack.clone(), self.frames.len() == 1);
            let on_stack = self.w.for_block(reach.pointer, |w, object| {
                let is_copy = |id| w.object(id).kind == ObjectKind::ByVal && is_outermost;
                w.t.bool(object.is_some_and(|id| own.contains(&id) || is_copy(id)))
            });
            let uses = self.w.t.and(active, on_stack);
            self.undefined_if(uses, "a `tail` call uses its caller's stack");
        }
    }

    /// Fills a range of the first argument.
    pub(crate) fn fill(&mut self, site: Site<'a>, to: Lane, byte: Lane, length: Term) {
        let top = self.w.mem(Contents::Fill(byte));
        self.overwrite(site, to, top, length);
    }

    /// Gives a range of the first argument the contents that `top` has there.
    pub(crate) fn overwrite(&mut self, site: Site<'a>, to: Lane, top: Mem, length: Term) {
        self.check_range(site, (0, to), length, true);
        let some = self.w.t.bool(self.w.t.as_u64(length) != Some(0));
        self.write(to, some, |w, before, at| {
            w.mem(Contents::Overlay { before, at, length: Some(length), top, from: None })
        });
        self.w.note_written(to, length);
    }

    /// Copies between the arguments at the given positions. Unless they `may_overlap`, they are equal or disjoint.
    pub(crate) fn transfer(
        &mut self,
        site: Site<'a>,
        [to, from]: [(usize, Lane); 2],
        length: Term,
        may_overlap: bool,
    ) -> Res<()> {
        self.check_range(site, from, length, false);
        self.check_range(site, to, length, true);
        // `llvm.memcpy` is declared `noalias` and yet allows equal ranges, so only the attributes of the call count.
        let is_exclusive = |at: usize| site.call.arg_attrs.get(at).is_some_and(|attrs| attrs.has(Attribute::NoAlias));
        let is_promised = is_exclusive(to.0) || is_exclusive(from.0);
        let must_differ = is_promised && may_overlap;
        let (to, from) = (to.1, from.1);
        if !may_overlap || is_promised {
            let (a, b) = (self.w.address(to), self.w.address(from));
            let t = &mut self.w.t;
            let (ahead, behind) = (t.sub(a, b), t.sub(b, a));
            let near = [t.ult(ahead, length), t.ult(behind, length)];
            let overlap = [t.eq(to.block, from.block), if must_differ { Term::TRUE } else { t.ne(a, b) }, t.any(near)];
            let overlap = t.all(overlap);
            self.undefined_if(
                overlap,
                if may_overlap { "`noalias` on ranges that overlap" } else { "`memcpy` of ranges that overlap" },
            );
        }
        self.copy_memory(to, from, length)
    }

    /// LLVM turns a short copy into a load and a store of an integer, which one poison byte spoils, and which has
    /// no provenance. That is not reported when the byte comes from outside the function.
    fn doubt_mixed_poison(&mut self, from: Lane, length: Term) -> Res<()> {
        let short = self.w.t.unsigned_range(length).1.to_u64().filter(|length| (1..=16).contains(length));
        if let Some(length) = short.filter(|_| self.w.follows() && self.w.precision.expand && self.w.sampler.is_none())
        {
            let bytes = self.raw_bytes(from, length)?;
            for byte in bytes.iter().filter(|byte| self.w.t.as_const(byte.block).is_none()).collect::<Vec<_>>() {
                let of_pointer = self.w.nonzero(byte.block);
                self.w.doubt(of_pointer, "it can go wrong only when part of a pointer is copied as an integer");
            }
            let flags: Vec<Term> = bytes.iter().map(|byte| byte.poison).collect();
            let mut given = self.w.t.reachable_through(&flags, |term| self.w.t.width(term) == 1);
            given.retain(|term| matches!(self.w.t.node(*term).kind, llrefine_term::Kind::App(func) if self.w.t.func_name(func) == "poison"));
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
    pub(crate) fn copy_memory(&mut self, to: Lane, from: Lane, length: Term) -> Res<()> {
        let from = self.w.settled(from);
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
    pub(crate) fn raw_bytes(&mut self, pointer: Lane, count: u64) -> Res<Val> {
        (0..count)
            .map(|at| {
                let place = self.offset_pointer(pointer, at);
                self.read_bytes(place, 1, 1, true)
            })
            .collect()
    }
}
