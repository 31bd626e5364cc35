//! Volatile and atomic accesses, and fences.
//!
//! For a proof, each atomic operation is an event that both shows and clobbers all shared memory. That forbids some
//! legal changes, so a counterexample is sought under other threads whose behaviour is known to be possible.

use super::access::Reach;
use super::blocks::BLOCK_BITS;
use super::event::EventKind;
use super::exec::{Exec, Guide, Res};
use super::lane::{Lane, Val};
use super::world::{Threads, World};
use llrefine_ir::{Atomic, Attribute, Inst, MemoryAccess, Op, Ordering, Type};
use llrefine_term::Term;

impl World {
    /// The block that the witness thread writes before it releases, or reads after it acquires.
    pub fn witness_block(&mut self, written: bool) -> Term {
        let low = self.timeless(0, |w| w.var("witness block", &[u32::from(written)], BLOCK_BITS - 1));
        self.t.zext(low, BLOCK_BITS)
    }
}

impl<'a> Exec<'a, '_> {
    /// A volatile or atomic load or store. Gives what a load reads.
    pub(super) fn observed_access(
        &mut self,
        guide: &mut dyn Guide<'a>,
        reach: Reach<'a>,
        access: &MemoryAccess,
        stored: &[Lane],
    ) -> Res<Val> {
        let (inst, write) = (reach.inst, matches!(reach.inst.op, Op::Store(_)));
        let ty = if write { &inst.operands[0].ty } else { &inst.ty };
        if self.w.precision.threads == Threads::Alone && !access.volatile {
            self.check_access(reach, write, Term::TRUE);
            if write {
                self.write_value(reach.pointer, ty, stored, reach.align, Term::TRUE);
            }
            return self.read_value(reach.pointer, &inst.ty, reach.align);
        }
        let handle = self.announce(guide, reach, access, write, stored, &format!("{} {ty}", inst.op.keyword()));
        if write && access.volatile {
            let returns = self.w.input("returns", &[handle], 1, 1);
            self.continue_if(returns);
        }
        Ok(self.answer(handle, &inst.ty))
    }

    /// LangRef "Volatile Memory Accesses": any address may be touched, but it must be well defined and aligned.
    fn announce(
        &mut self,
        guide: &mut dyn Guide<'a>,
        reach: Reach<'a>,
        access: &MemoryAccess,
        write: bool,
        values: &[Lane],
        what: &str,
    ) -> Term {
        if access.volatile {
            self.require_defined(reach.pointer, "an access through a poison or undef pointer");
            let misaligned = self.w.misaligned(reach.pointer.bits, reach.align);
            self.undefined_if(misaligned, "a misaligned access");
            self.keep_memory_promises(reach.operand, reach.pointer, write, Term::TRUE);
        } else {
            self.check_access(reach, write, Term::TRUE);
        }
        for lane in values {
            self.hand_over(lane.targets, Some(*lane), reach.pointer);
        }
        let shape = format!("{what} {} {} {:?}", reach.operand.ty, access.volatile, access.atomic);
        let place = if access.volatile { self.w.as_number(reach.pointer) } else { reach.pointer };
        self.w.objects_of(reach.pointer.targets).into_iter().for_each(|id| self.show(id));
        let args = [&[place], values].concat();
        match &access.atomic {
            Some(atomic) if atomic.ordering != Ordering::Unordered => {
                self.escape(reach.pointer.targets, Some(reach.pointer), Term::TRUE);
                let reads = !matches!(reach.inst.op, Op::Store(_));
                self.barrier(guide, atomic, &shape, args, (reads, write))
            }
            _ => {
                let event = self.new_event(EventKind::Volatile, &shape, args, None);
                self.emit(guide, event)
            }
        }
    }

    fn barrier(
        &mut self,
        guide: &mut dyn Guide<'a>,
        atomic: &Atomic,
        shape: &str,
        args: Vec<Lane>,
        (reads, writes): (bool, bool),
    ) -> Term {
        use Ordering::{AcqRel, Acquire, Release, SeqCst};
        let system_wide = atomic.scope.is_none();
        let acquires = reads && system_wide && matches!(atomic.ordering, Acquire | AcqRel | SeqCst);
        let releases = writes && system_wide && matches!(atomic.ordering, Release | AcqRel | SeqCst);
        if self.frames.iter().any(|frame| frame.function.attrs.has(Attribute::NoSync))
            && atomic.ordering != Ordering::Monotonic
        {
            self.perhaps_undefined_if(Term::TRUE, "`nosync`");
        }
        let mut view = self.public_view();
        let objects = view.objects.clone();
        let witness = self.w.precision.threads == Threads::Witness;
        if witness {
            (view.everything, view.objects) = (Term::FALSE, Vec::new());
            view.blocks.extend(releases.then(|| self.w.witness_block(false)));
        } else {
            self.w.doubt(Term::TRUE, "no interleaving of threads was found that shows the difference");
        }
        let event = self.new_event(EventKind::Atomic { acquires, releases }, shape, args, Some(view));
        let handle = self.emit(guide, event);
        if witness {
            let written = [(self.w.witness_block(true), self.w.t.bool(acquires))];
            self.clobber(handle, Term::FALSE, &written, &[]);
        } else {
            self.clobber(handle, Term::TRUE, &[], &objects);
            self.may_free(handle, Term::TRUE, &objects);
            self.state.synchronised = handle;
        }
        handle
    }

    /// An `unordered` access is a plain one that the target may not split or make non-atomic.
    pub(super) fn keep_unordered(&mut self, reach: Reach<'a>, access: &MemoryAccess, write: bool) {
        let has_unordered = || {
            self.contract.1.blocks.iter().flat_map(|block| &block.insts).any(|inst| {
            matches!(&inst.op, Op::Load(access) | Op::Store(access) if access.atomic.as_ref().is_some_and(|atomic| atomic.ordering == Ordering::Unordered))
        })
        };
        if access.atomic.is_none() && *self.races.get_or_init(has_unordered) {
            let address = self.w.address(reach.pointer);
            let covers = self.w.covers_watched_byte(address, reach.length);
            self.perhaps_undefined_if(
                covers,
                if write { "a race with `unordered` stores" } else { "a race with `unordered` loads" },
            );
        }
    }

    /// `fence`, `cmpxchg` and `atomicrmw`.
    pub(super) fn synchronise(&mut self, guide: &mut dyn Guide<'a>, inst: &'a Inst) -> Res<Val> {
        let alone = self.w.precision.threads == Threads::Alone;
        let (access, what) = match &inst.op {
            Op::CmpXchg { access, failure, weak } => (access, format!("cmpxchg {failure:?} {weak}")),
            Op::AtomicRmw(operation, access) => (access, format!("atomicrmw {operation:?}")),
            Op::Fence(atomic) if !alone => {
                self.barrier(guide, atomic, &format!("fence {atomic:?}"), Vec::new(), (false, false));
                return Ok(Val::new());
            }
            _ => return Ok(Val::new()),
        };
        let ty = &inst.operands[1].ty;
        let mut reach = self.reach(inst, &inst.operands[0], ty, access)?;
        reach.align = access.align.unwrap_or(self.module.layout.store_size(ty));
        let values: Vec<Lane> = self.operands(&inst.operands[1..])?.into_iter().flatten().collect();
        let handle = (!alone || access.volatile)
            .then(|| self.announce(guide, reach, access, true, &values, &format!("{what} {ty}")));
        let mut result = match handle {
            Some(handle) => self.answer(handle, ty),
            None => {
                self.check_access(reach, true, Term::TRUE);
                self.read_value(reach.pointer, ty, reach.align)?
            }
        };
        let (mut written, mut writes) = (values[values.len() - 1], Term::TRUE);
        match inst.op {
            Op::CmpXchg { weak, .. } => {
                let flag = self.exchange_succeeds(result[0], values[0], weak, handle);
                writes = flag.bits;
                self.w.doubt(flag.poison, "`cmpxchg` of poison is not modelled");
                result.push(flag);
            }
            Op::AtomicRmw(operation, _) if handle.is_none() => {
                written = self.modified(operation.keyword(), ty, result[0], written)
            }
            _ => {}
        }
        if handle.is_none() && values.len() <= 2 {
            self.write_value(reach.pointer, ty, &[written], reach.align, writes);
        }
        Ok(result)
    }

    fn exchange_succeeds(&mut self, old: Lane, expected: Lane, weak: bool, handle: Option<Term>) -> Lane {
        let mut lanes = [old, expected];
        self.w.separate(&mut lanes);
        let mut succeeds = self.w.t.eq(lanes[0].bits, lanes[1].bits);
        if weak {
            let spurious = match handle {
                Some(handle) => self.w.input("fails spuriously", &[handle], 1, 0),
                None => self.w.choose("fails spuriously", 1, &[]),
            };
            succeeds = self.w.and_not(succeeds, spurious);
        }
        let flag = Lane { poison: self.w.t.or(old.poison, expected.poison), ..self.w.number(succeeds) };
        self.w.computed(flag, &lanes, false)
    }

    /// What an `atomicrmw` stores, when no other thread runs.
    fn modified(&mut self, operation: &str, ty: &Type, old: Lane, operand: Lane) -> Lane {
        let (t, a, b) = (&mut self.w.t, old.bits, operand.bits);
        let bits = match operation {
            "xchg" => return operand,
            _ if !matches!(ty, Type::Int(_)) => None,
            "add" => Some(t.add(a, b)),
            "sub" => Some(t.sub(a, b)),
            "and" => Some(t.and(a, b)),
            "or" => Some(t.or(a, b)),
            "xor" => Some(t.xor(a, b)),
            "max" | "min" | "umax" | "umin" => {
                let less = if operation.starts_with('u') { t.ult(a, b) } else { t.slt(a, b) };
                Some(if operation.ends_with("min") { t.ite(less, a, b) } else { t.ite(less, b, a) })
            }
            _ => None,
        };
        let bits = bits.unwrap_or_else(|| super::pure::Context::opaque(self, operation, self.w.t.width(a), &[a, b]));
        let lane = Lane { poison: self.w.t.or(old.poison, operand.poison), ..self.w.number(bits) };
        self.w.computed(lane, &[old, operand], false)
    }
}
