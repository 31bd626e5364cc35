//! Copying and filling ranges of memory, for the intrinsics and for the library.

use super::access::Reach;
use super::blocks::ObjectKind;
use super::builtin::is_intrinsic;
use super::call::Site;
use super::effects::{allowed, through_parameter};
use super::event::EventKind;
use super::exec::{Exec, Guide, Res};
use super::lane::{Lane, Val};
use super::memory::{Contents, Location, Mem};
use super::sets::Set;
use llrefine_ir::{Function, Op, Type};
use llrefine_term::Term;

fn volatile_accesses(function: &Function) -> usize {
    let insts = function.blocks.iter().flat_map(|block| &block.insts);
    insts.filter(|inst| matches!(&inst.op, Op::Load(access) | Op::Store(access) if access.volatile)).count()
}

impl<'a> Exec<'a, '_> {
    /// LangRef "llvm.memcpy", "llvm.memmove", "llvm.memset". A length of zero does nothing.
    pub(super) fn memory_intrinsic(&mut self, guide: &mut dyn Guide<'a>, site: Site<'a>, args: &[Val]) -> Res<()> {
        let (to, from, length, volatile) = (args[0][0], args[1][0], args[2][0], args[3][0]);
        let fills = !matches!(site.inst.operands[1].ty, Type::Ptr(_));
        if fills && self.w.t.width(from.bits) != 8 {
            return self.unsupported(format!("@{}", site.name()));
        }
        if volatile.bits == Term::TRUE {
            let split = volatile_accesses(self.led.1) > volatile_accesses(self.contract.1);
            self.w.doubt(self.w.t.bool(split), "which accesses a volatile copy or fill makes is unspecified");
            let empty = self.w.t.is_zero(length.bits);
            self.w.doubt(empty, "a volatile copy or fill of no bytes may count as no access");
            let places = [to, from, length].map(|lane| self.w.as_number(lane));
            let mut event = self.new_event(EventKind::Volatile, &site.name()[..11], places.to_vec(), None);
            event.view = (!fills).then(|| self.view_of(from));
            let handle = self.emit(guide, event);
            let returns = self.w.input("returns", &[handle], 1, 1);
            self.continue_if(returns);
        }
        let length = self.byte_count(length);
        if fills {
            self.fill(site, to, from, length);
            Ok(())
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
        let (reach, some) = (
            Reach { inst: site.inst, operand: &site.inst.operands[at], pointer, length, align: 1 },
            self.w.nonzero(length),
        );
        self.check_argument_access(site, at, reach, write, some);
    }

    /// Checks an access that a known function makes through argument `at`, where `active` holds.
    pub(super) fn check_argument_access(
        &mut self,
        site: Site<'a>,
        at: usize,
        reach: Reach<'a>,
        write: bool,
        active: Term,
    ) {
        self.check_access(reach, write, active);
        let accesses = [allowed(site.attrs()).argmem, through_parameter(&site.argument_attrs(at))];
        let denied = accesses.iter().any(|access| if write { !access.write } else { !access.read });
        let broken = self.w.t.and(active, self.w.t.bool(denied));
        self.undefined_if(broken, "a call does what an attribute rules out");
        if site.call.tail == llrefine_ir::Tail::Tail {
            let on_stack = self.w.for_block(reach.pointer, |w, object| {
                w.t.bool(object.is_some_and(|id| w.object(id).kind == ObjectKind::Stack))
            });
            let uses = self.w.t.and(active, on_stack);
            self.undefined_if(uses, "a `tail` call uses its caller's stack");
        }
    }

    /// Fills a range of the first argument.
    pub(super) fn fill(&mut self, site: Site<'a>, to: Lane, byte: Lane, length: Term) {
        let top = self.w.mem(Contents::Fill(byte));
        self.overwrite(site, to, top, length);
    }

    /// Gives a range of the first argument the contents that `top` has there.
    pub(super) fn overwrite(&mut self, site: Site<'a>, to: Lane, top: Mem, length: Term) {
        self.check_range(site, (0, to), length, true);
        let some = self.w.t.bool(self.w.t.as_u64(length) != Some(0));
        self.write(to, some, |w, before, at| {
            w.mem(Contents::Overlay { before, at, length: Some(length), top, from: None })
        });
        self.w.note_written(to, length);
    }

    /// Copies between the arguments at the given positions. Unless they `may_overlap`, they are equal or disjoint.
    pub(super) fn transfer(
        &mut self,
        site: Site<'a>,
        [to, from]: [(usize, Lane); 2],
        length: Term,
        may_overlap: bool,
    ) -> Res<()> {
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
    pub(super) fn copy_memory(&mut self, to: Lane, from: Lane, length: Term) -> Res<()> {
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
    pub(super) fn raw_bytes(&mut self, pointer: Lane, count: u64) -> Res<Val> {
        (0..count)
            .map(|at| {
                let place = self.offset_pointer(pointer, at);
                self.read_bytes(place, 1, 1, true)
            })
            .collect()
    }
}
