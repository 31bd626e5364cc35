//! Atomic operations and fences.
//!
//! For a proof, each is an event that both shows and clobbers all shared memory. That forbids some legal changes, so a
//! counterexample is sought under other threads whose behaviour is known to be possible.

use super::access;
use super::blocks;
use super::escape;
use super::storage;
use super::volatile;
use super::{BLOCK_BITS, Location, Reach};
use crate::Unknown;
use crate::attr;
use crate::call;
use crate::call::Behaviour;
use crate::exec::{EventKind, Exec, Guide, Res};
use crate::pure::Context;
use crate::value;
use crate::value::{Lane, Val};
use crate::world::{Threads, World};
use llrefine_ir::{Atomic, AtomicOp, Inst, MemoryAccess, Op, Ordering, Type};
use llrefine_term::Term;

/// The block that the witness thread writes before it releases, or reads after it acquires.
fn witness_block(w: &mut World, written: bool) -> Term {
    let low = w.in_instance(0, |w| w.var(Unknown::WitnessBlock, &[u32::from(written)], BLOCK_BITS - 1));
    w.t.zext(low, BLOCK_BITS)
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

/// Whether another thread may store again at once, after an access that was an event. The witness thread does not.
pub(super) fn may_be_overwritten<'a>(x: &Exec<'a, '_>, reach: Reach<'a>, access: &MemoryAccess) -> bool {
    access::is_ordered(x, reach, access) && x.w.precision.threads != Threads::Witness
}

/// Whether an atomic load learns nothing from the witness thread: it is of a constant, or is monotonic and unused.
fn is_idle_load<'a>(x: &Exec<'a, '_>, reach: Reach<'a>, access: &MemoryAccess) -> bool {
    let objects = blocks::objects_of(x.w, reach.pointer.targets);
    let is_of_constant = objects.len() == x.w.sets.len(reach.pointer.targets)
        && objects.iter().all(|id| blocks::object(x.w, *id).kind.is_constant());
    let is_monotonic = access.atomic.as_ref().is_some_and(|atomic| atomic.ordering == Ordering::Monotonic);
    matches!(reach.inst.op, Op::Load(_)) && (is_of_constant || is_monotonic && !x.frame().is_used(reach.inst))
}

/// Emits the event of an access that is volatile or synchronises, and gives its handle. `values` are what it writes.
pub(super) fn announce<'a>(
    x: &mut Exec<'a, '_>,
    guide: &mut dyn Guide<'a>,
    reach: Reach<'a>,
    access: &MemoryAccess,
    values: &[Lane],
) -> Res<Option<Term>> {
    let is_ordered = access::is_ordered(x, reach, access);
    let is_unseen = match x.w.precision.threads {
        Threads::Any => false,
        Threads::Alone => true,
        Threads::Witness => is_idle_load(x, reach, access),
    };
    if !access.volatile && (!is_ordered || is_unseen) {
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
        escape::hand_over(x, lane.targets, Some(*lane), reach.pointer);
    }
    let MemoryAccess { align: _, volatile, atomic } = access;
    let shape = format!("{} {ty} {} {volatile} {atomic:?} {failure:?}", inst.op.keyword(), reach.operand.ty);
    blocks::objects_of(x.w, reach.pointer.targets).into_iter().for_each(|id| escape::show(x.w, id));
    let (reads, writes) = (!matches!(inst.op, Op::Store(_)), !matches!(inst.op, Op::Load(_)));
    let handle = match atomic.as_ref().filter(|_| is_ordered) {
        Some(atomic) => {
            let memory = x.state.memory.clone();
            let is_private = blocks::for_block(x.w, reach.pointer, |w, object| {
                let local = object.filter(|id| blocks::object(w, *id).kind.is_local()).and_then(|id| memory.object(id));
                local.map_or(Term::FALSE, |state| w.t.not(state.escaped))
            });
            x.w.approximate_if(is_private, "no other thread can see an atomic access to a local that has not escaped");
            escape::escape(x, reach.pointer, Term::TRUE);
            let place = if *volatile { x.w.as_number(reach.pointer) } else { reach.pointer };
            let on_failure = failure.is_some_and(|(ordering, _)| acquires(ordering));
            let orders = (reads && acquires(atomic.ordering) || on_failure, writes && releases(atomic.ordering));
            let start = Location { block: reach.pointer.block, address: blocks::address(x.w, reach.pointer) };
            let overwritten = (!reads).then_some((start, reach.length));
            barrier(x, guide, atomic, &shape, [&[place], values].concat(), orders, overwritten)
        }
        None => volatile::volatile_event(x, guide, reach, ty, &shape, values)?,
    };
    if *volatile && crate::library::usage(x).returns_twice() {
        // After a `longjmp`, which any later call may make, a volatile local holds what was last stored in it.
        escape::escape(x, reach.pointer, Term::TRUE);
    }
    if *volatile {
        volatile::after_volatile(x, handle, !reads);
    }
    Ok(Some(handle))
}

/// An event at which other threads see memory and change it. The flags say whether it acquires, and releases.
fn barrier<'a>(
    x: &mut Exec<'a, '_>,
    guide: &mut dyn Guide<'a>,
    atomic: &Atomic,
    shape: &str,
    args: Vec<Lane>,
    orders: (bool, bool),
    overwritten: Option<(Location, Term)>,
) -> Term {
    // A fence orders other accesses, so the witness thread cannot pair with it alone.
    let pairs = atomic.scope.is_none() && !args.is_empty();
    let (acquires, releases) = (pairs && orders.0, pairs && orders.1);
    let (mut view, writable) = (x.public_view(), x.state.memory.writable());
    let witness = x.w.precision.threads == Threads::Witness;
    if witness {
        (view.everything, view.objects) = (Term::FALSE, Vec::new());
        view.blocks.extend(releases.then(|| witness_block(x.w, false)));
        // Whoever acquires a store finds its value there, and not the one before.
        view.hidden.extend(overwritten);
    } else {
        x.w.approximate_if(Term::TRUE, "no interleaving of threads was found that shows the difference");
    }
    let (is_sequential, is_system_wide, is_a_fence) =
        (atomic.ordering == Ordering::SeqCst, atomic.scope.is_none(), args.is_empty());
    let strength = crate::exec::Strength { acquires: orders.0, releases: orders.1, is_sequential, is_system_wide };
    let event = x.new_event(EventKind::Atomic(strength), shape, args, Some(view));
    let handle = x.emit(guide, event);
    if (orders.0 || orders.1) && atomic.scope.as_deref() != Some("singlethread") {
        call::keep_frame_promises(x, handle, Behaviour::SYNCHRONISES);
    }
    if is_a_fence {
        // LLVM may move or delete a call that accesses no memory, or only its arguments, and a fence forbids that.
        call::keep_frame_promises(x, handle, Behaviour::ACCESSES);
    }
    if witness {
        let written = [(witness_block(x.w, true), x.w.t.bool(acquires))];
        x.clobber(handle, Term::FALSE, &written, &[]);
    } else {
        x.clobber(handle, Term::TRUE, &[], &writable);
        x.may_free_blocks(handle, Term::TRUE, true);
        x.may_free_objects(handle, Term::TRUE, &writable);
        (x.state.synchronised, x.state.hidden) = (handle, handle);
    }
    handle
}

/// Whether a fence goes, when each in a run of them is deleted that stands right beside one that orders as much. Of equal
/// ones, the first stays.
fn is_redundant<'a>(x: &Exec<'a, '_>, inst: &Inst) -> bool {
    let block = &x.frame().function.blocks[x.frame().block.0 as usize].insts;
    let at = block.iter().position(|other| std::ptr::eq(other, inst)).unwrap_or(0);
    let as_fence = |inst: &'a Inst| if let Op::Fence(other) = &inst.op { Some(other) } else { None };
    let start = at - block[..at].iter().rev().map_while(as_fence).count();
    let mut kept: Vec<(usize, &Atomic)> = Vec::new();
    for (place, next) in (start..).zip(block[start..].iter().map_while(as_fence)) {
        while kept.pop_if(|(_, last)| *last != next && subsumes(next, last)).is_some() {}
        if kept.last().is_none_or(|(_, last)| !subsumes(last, next)) {
            kept.push((place, next));
        }
    }
    !kept.is_empty() && kept.iter().all(|(place, _)| *place != at)
}

pub(crate) fn fence_inst<'a>(x: &mut Exec<'a, '_>, guide: &mut dyn Guide<'a>, inst: &Inst, fence: &Atomic) {
    if x.w.precision.threads != Threads::Alone && !(x.w.precision.bytes && is_redundant(x, inst)) {
        let orders = (acquires(fence.ordering), releases(fence.ordering));
        barrier(x, guide, fence, &format!("fence {fence:?}"), Vec::new(), orders, None);
    }
}

/// `cmpxchg` and `atomicrmw`. The event of the latter shows what it stores, and not how that is computed.
pub(crate) fn update_inst<'a>(
    x: &mut Exec<'a, '_>,
    guide: &mut dyn Guide<'a>,
    inst: &'a Inst,
    access: &MemoryAccess,
) -> Res<Val> {
    let (ty, stored) = (&inst.operands[1].ty, &inst.operands[inst.operands.len() - 1]);
    let mut reach = access::reach(x, inst, &inst.operands[0], ty, access)?;
    reach.align = access.align.unwrap_or(x.module.layout.store_size(ty));
    let mut values: Vec<Lane> = x.operands(&inst.operands[1..])?.into_iter().flatten().collect();
    let hidden = access::check_access(x, reach, false, Term::TRUE);
    let first_write = x.run.touches.len();
    access::check_access(x, reach, true, Term::TRUE);
    let is_event = access.volatile || access::is_ordered(x, reach, access) && x.w.precision.threads != Threads::Alone;
    let next = x.w.plus(x.state.index, 1);
    let mut result =
        if is_event { x.answer(next, ty) } else { storage::read_value(x, reach.pointer, ty, reach.align)? };
    let operand = values[values.len() - result.len()..].to_vec();
    if let Op::AtomicRmw(operation, _) = inst.op {
        values = result
            .iter()
            .zip(&operand)
            .map(|(old, operand)| modified(x, operation, ty.scalar(), *old, *operand))
            .collect();
    }
    let handle = announce(x, guide, reach, access, &values)?;
    if let Some(handle) = handle {
        result = x.answer(handle, ty);
    }
    let (written, mut writes) = (values[values.len() - result.len()..].to_vec(), Term::TRUE);
    if let Op::CmpXchg { weak, .. } = inst.op {
        let compared = crate::attr::Capture::IS_NULL | crate::attr::Capture::ADDRESS;
        attr::note_capture(
            x,
            &inst.operands[1],
            &values[..1],
            attr::Route::Store,
            compared,
            crate::attr::Bounds::at_most(Term::TRUE),
        );
        let flag = exchange_succeeds(x.w, result[0], values[0], weak, handle);
        writes = flag.bits;
        // LangRef "cmpxchg": one that fails is a load, so it modifies nothing that alias rules speak of.
        for touch in &mut x.run.touches[first_write..] {
            touch.guard = x.w.extend(touch.guard, writes);
        }
        x.w.approximate_if(flag.poison, "`cmpxchg` of poison is not modelled");
        result.push(flag);
    }
    attr::note_stored(x, stored, &operand, (reach.operand, reach.pointer), writes);
    if handle.is_none() || !may_be_overwritten(x, reach, access) {
        storage::write_value(x, reach.pointer, ty, &written, reach.align, writes);
    }
    Ok(result.into_iter().map(|lane| x.w.poison_if(lane, hidden)).collect())
}

fn exchange_succeeds(w: &mut World, old: Lane, expected: Lane, weak: bool, handle: Option<Term>) -> Lane {
    let mut lanes = [old, expected];
    value::separate(w, &mut lanes);
    let mut succeeds = w.t.eq(lanes[0].bits, lanes[1].bits);
    if weak {
        let spurious = match handle {
            Some(handle) => w.input(Unknown::FailsSpuriously, &[handle], 1, 0),
            None => value::choose(w, Unknown::FailsSpuriously, 1, &[]),
        };
        succeeds = w.and_not(succeeds, spurious);
    }
    let flag = Lane { poison: w.t.or(old.poison, expected.poison), ..w.number(succeeds) };
    value::computed(w, flag, &lanes, false)
}

/// What an `atomicrmw` stores.
fn modified(x: &mut Exec, operation: AtomicOp, ty: &Type, old: Lane, operand: Lane) -> Lane {
    use AtomicOp::*;
    let mut lanes = [old, operand];
    value::separate(x.w, &mut lanes);
    let (t, [a, b]) = (&mut x.w.t, lanes.map(|lane| lane.bits));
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
            x.opaque(&format!("atomicrmw {} {ty}", operation.keyword()), width, &[a, b])
        }
    };
    let lane = Lane { poison: x.w.t.or(lanes[0].poison, lanes[1].poison), ..x.w.number(bits) };
    value::computed(x.w, lane, &lanes, false)
}
