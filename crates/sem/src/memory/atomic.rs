//! Atomic operations and fences.
//!
//! For a proof, each is an event that both shows and clobbers all shared memory. That forbids some legal changes, so a
//! counterexample is sought under other threads whose behaviour is known to be possible.

use super::{BLOCK_BITS, Reach};
use crate::call::Behaviour;
use crate::exec::{EventKind, Exec, Guide, Res};
use crate::pure::Context;
use crate::value::{Lane, Val};
use crate::world::{Threads, World};
use llrefine_ir::{Atomic, AtomicOp, Inst, MemoryAccess, Op, Ordering, Type};
use llrefine_term::Term;

impl World {
    /// The block that the witness thread writes before it releases, or reads after it acquires.
    pub fn witness_block(&mut self, written: bool) -> Term {
        let low = self.timeless(0, |w| w.var("witness block", &[u32::from(written)], BLOCK_BITS - 1));
        self.t.zext(low, BLOCK_BITS)
    }
}

fn acquires(ordering: Ordering) -> bool {
    matches!(ordering, Ordering::Acquire | Ordering::AcqRel | Ordering::SeqCst)
}

fn releases(ordering: Ordering) -> bool {
    matches!(ordering, Ordering::Release | Ordering::AcqRel | Ordering::SeqCst)
}

/// Whether a fence orders all that another does.
fn subsumes(fence: &Atomic, other: &Atomic) -> bool {
    let is_stronger = match fence.ordering {
        Ordering::SeqCst => true,
        Ordering::AcqRel => other.ordering != Ordering::SeqCst,
        ordering => ordering == other.ordering,
    };
    is_stronger && fence.scope == other.scope
}

impl<'a> Exec<'a, '_> {
    /// Emits the event of an access that is volatile or synchronises, and gives its handle. `values` are what it writes.
    pub(super) fn announce(
        &mut self,
        guide: &mut dyn Guide<'a>,
        reach: Reach<'a>,
        access: &MemoryAccess,
        values: &[Lane],
    ) -> Res<Option<Term>> {
        let is_ordered = self.is_ordered(reach, access);
        if !access.volatile && (!is_ordered || self.w.precision.threads == Threads::Alone) {
            return Ok(None);
        }
        let inst = reach.inst;
        let (ty, failure) = match &inst.op {
            Op::Load(_) => (&inst.ty, None),
            Op::Store(_) => (&inst.operands[0].ty, None),
            Op::CmpXchg { failure, weak, .. } => (&inst.operands[1].ty, Some((*failure, *weak))),
            _ => (&inst.operands[1].ty, None),
        };
        for lane in values {
            self.hand_over(lane.targets, Some(*lane), reach.pointer);
        }
        let MemoryAccess { align: _, volatile, atomic } = access;
        let shape = format!("{} {ty} {} {volatile} {atomic:?} {failure:?}", inst.op.keyword(), reach.operand.ty);
        self.w.objects_of(reach.pointer.targets).into_iter().for_each(|id| self.show(id));
        let (reads, writes) = (!matches!(inst.op, Op::Store(_)), !matches!(inst.op, Op::Load(_)));
        let handle = match atomic.as_ref().filter(|_| is_ordered) {
            Some(atomic) => {
                self.escape(reach.pointer, Term::TRUE);
                let place = if *volatile { self.w.as_number(reach.pointer) } else { reach.pointer };
                let on_failure = failure.is_some_and(|(ordering, _)| acquires(ordering));
                let orders = (reads && acquires(atomic.ordering) || on_failure, writes && releases(atomic.ordering));
                self.barrier(guide, atomic, &shape, [&[place], values].concat(), orders)
            }
            None => self.volatile_event(guide, reach, ty, &shape, values)?,
        };
        if *volatile {
            self.after_volatile(handle, !reads);
        }
        Ok(Some(handle))
    }

    /// An event at which other threads see memory and change it. The flags say whether it acquires, and releases.
    fn barrier(
        &mut self,
        guide: &mut dyn Guide<'a>,
        atomic: &Atomic,
        shape: &str,
        args: Vec<Lane>,
        orders: (bool, bool),
    ) -> Term {
        // A fence orders other accesses, so the witness thread cannot pair with it alone.
        let pairs = atomic.scope.is_none() && !args.is_empty();
        let (acquires, releases) = (pairs && orders.0, pairs && orders.1);
        let (mut view, writable) = (self.public_view(), self.state.memory.writable());
        let witness = self.w.precision.threads == Threads::Witness;
        if witness {
            (view.everything, view.objects) = (Term::FALSE, Vec::new());
            view.blocks.extend(releases.then(|| self.w.witness_block(false)));
        } else {
            self.w.doubt(Term::TRUE, "no interleaving of threads was found that shows the difference");
        }
        let event = self.new_event(EventKind::Atomic { acquires, releases }, shape, args, Some(view));
        let handle = self.emit(guide, event);
        if (orders.0 || orders.1) && atomic.scope.as_deref() != Some("singlethread") {
            self.keep_frame_promises(handle, Behaviour::SYNCHRONISES);
        }
        if witness {
            let written = [(self.w.witness_block(true), self.w.t.bool(acquires))];
            self.clobber(handle, Term::FALSE, &written, &[]);
        } else {
            self.clobber(handle, Term::TRUE, &[], &writable);
            self.may_free_blocks(handle, Term::TRUE, true);
            self.may_free_objects(handle, Term::TRUE, &writable);
            (self.state.synchronised, self.state.hidden) = (handle, handle);
        }
        handle
    }

    /// Whether a fence stands right beside one that orders as much. Of equal ones, the first counts.
    fn is_redundant(&self, inst: &Inst, fence: &Atomic) -> bool {
        let block = &self.frame().function.blocks[self.frame().block.0 as usize].insts;
        let at = block.iter().position(|other| std::ptr::eq(other, inst)).unwrap_or(0);
        let as_fence = |inst: &'a Inst| if let Op::Fence(other) = &inst.op { Some(other) } else { None };
        block[..at].iter().rev().map_while(as_fence).any(|other| subsumes(other, fence))
            || block[at + 1..].iter().map_while(as_fence).any(|other| subsumes(other, fence) && other != fence)
    }

    pub(crate) fn fence_inst(&mut self, guide: &mut dyn Guide<'a>, inst: &Inst, fence: &Atomic) {
        if self.w.precision.threads != Threads::Alone && !(self.w.precision.bytes && self.is_redundant(inst, fence)) {
            let orders = (acquires(fence.ordering), releases(fence.ordering));
            self.barrier(guide, fence, &format!("fence {fence:?}"), Vec::new(), orders);
        }
    }

    /// `cmpxchg` and `atomicrmw`. The event of the latter shows what it stores, and not how that is computed.
    pub(crate) fn update_inst(&mut self, guide: &mut dyn Guide<'a>, inst: &'a Inst, access: &MemoryAccess) -> Res<Val> {
        let (ty, stored) = (&inst.operands[1].ty, &inst.operands[inst.operands.len() - 1]);
        let mut reach = self.reach(inst, &inst.operands[0], ty, access)?;
        reach.align = access.align.unwrap_or(self.module.layout.store_size(ty));
        let mut values: Vec<Lane> = self.operands(&inst.operands[1..])?.into_iter().flatten().collect();
        let hidden = self.check_access(reach, false, Term::TRUE);
        self.check_access(reach, true, Term::TRUE);
        let is_event = access.volatile || self.is_ordered(reach, access) && self.w.precision.threads != Threads::Alone;
        let next = self.w.plus(self.state.index, 1);
        let mut result =
            if is_event { self.answer(next, ty) } else { self.read_value(reach.pointer, ty, reach.align)? };
        let operand = values[values.len() - result.len()..].to_vec();
        if let Op::AtomicRmw(operation, _) = inst.op {
            values = result
                .iter()
                .zip(&operand)
                .map(|(old, operand)| self.modified(operation, ty.scalar(), *old, *operand))
                .collect();
        }
        let handle = self.announce(guide, reach, access, &values)?;
        if let Some(handle) = handle {
            result = self.answer(handle, ty);
        }
        let (written, mut writes) = (values[values.len() - result.len()..].to_vec(), Term::TRUE);
        if let Op::CmpXchg { weak, .. } = inst.op {
            let compared = crate::attr::Capture::IS_NULL | crate::attr::Capture::ADDRESS;
            self.note_capture(&inst.operands[1], &values[..1], compared, crate::attr::Bounds::at_most(Term::TRUE));
            let flag = self.exchange_succeeds(result[0], values[0], weak, handle);
            writes = flag.bits;
            self.w.doubt(flag.poison, "`cmpxchg` of poison is not modelled");
            result.push(flag);
        }
        self.note_stored(stored, &operand, (reach.operand, reach.pointer), writes);
        if handle.is_none() || !self.is_ordered(reach, access) {
            self.write_value(reach.pointer, ty, &written, reach.align, writes);
        }
        Ok(result.into_iter().map(|lane| self.w.poison_if(lane, hidden)).collect())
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

    /// What an `atomicrmw` stores.
    fn modified(&mut self, operation: AtomicOp, ty: &Type, old: Lane, operand: Lane) -> Lane {
        use AtomicOp::*;
        let mut lanes = [old, operand];
        self.w.separate(&mut lanes);
        let (t, [a, b]) = (&mut self.w.t, lanes.map(|lane| lane.bits));
        let (width, is_below) = (t.width(a), if matches!(operation, Max | Min) { t.slt(a, b) } else { t.ult(a, b) });
        let (zero, one, difference) = (t.zero(width), t.int(width, 1), t.sub(a, b));
        let bits = match operation {
            Exchange => return operand,
            Add => t.add(a, b),
            Sub => difference,
            And => t.and(a, b),
            Nand => {
                let both = t.and(a, b);
                t.not(both)
            }
            Or => t.or(a, b),
            Xor => t.xor(a, b),
            Max | UMax => t.ite(is_below, b, a),
            Min | UMin => t.ite(is_below, a, b),
            UIncWrap => {
                let next = t.add(a, one);
                t.ite(is_below, next, zero)
            }
            UDecWrap => {
                let (previous, is_zero, is_above) = (t.sub(a, one), t.is_zero(a), t.ult(b, a));
                let wraps = t.or(is_zero, is_above);
                t.ite(wraps, b, previous)
            }
            USubCond => t.ite(is_below, a, difference),
            USubSat => t.ite(is_below, zero, difference),
            FAdd | FSub | FMax | FMin | FMaximum | FMinimum => {
                self.opaque(&format!("atomicrmw {} {ty}", operation.keyword()), width, &[a, b])
            }
        };
        let lane = Lane { poison: self.w.t.or(lanes[0].poison, lanes[1].poison), ..self.w.number(bits) };
        self.w.computed(lane, &lanes, false)
    }
}
