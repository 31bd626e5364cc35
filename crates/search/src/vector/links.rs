//! What each value that a scalar loop carries has become in the vector loop.

use super::counter::{Counter, stride};
use crate::links::{Guess, likeness, name_of, steadied};
use llrefine_ir::edit::insts;
use llrefine_ir::{BinaryOp, DataLayout, Function, Inst, Op, Type, Value, ValueId};
use llrefine_kernel::{Link, Position, Summary};
use llrefine_sem::value::Fold;
use llrefine_sem::{Cut, Lane};

fn definition(function: &Function, value: ValueId) -> Option<&Inst> {
    insts(function).find(|inst| inst.result == Some(value))
}

/// Whether an instruction makes its result from a phi, by one operation that it may repeat.
fn accumulates(function: &Function, inst: &Inst, phi: ValueId, depth: u32) -> bool {
    inst.operands.iter().any(|operand| {
        let Value::Local(value) = operand.value else { return false };
        let is_alike = |inner: &&Inst| depth > 0 && Fold::of(inner).is_some() && Fold::of(inner) == Fold::of(inst);
        value == phi
            || definition(function, value).filter(is_alike).is_some_and(|it| accumulates(function, it, phi, depth - 1))
    })
}

/// The instruction that makes a phi's next value from the phi.
fn update(function: &Function, phi: ValueId) -> Option<&Inst> {
    let incoming = definition(function, phi)?.operands.iter();
    let mut updates = incoming
        .filter_map(|operand| if let Value::Local(it) = operand.value { definition(function, it) } else { None });
    updates.find(|inst| !matches!(inst.op, Op::Phi(_)) && accumulates(function, inst, phi, 4))
}

/// What an update adds, if that is a constant.
fn increment(layout: &DataLayout, update: &Inst) -> Option<i64> {
    let [_, amount] = &update.operands[..] else { return None };
    let (&Value::Bits(bits), &Type::Int(width @ ..=64)) = (&amount.value, &amount.ty) else { return None };
    let amount = (bits << (64 - width)) as i64 >> (64 - width);
    match &update.op {
        Op::Binary(BinaryOp::Add, _) => Some(amount),
        Op::Binary(BinaryOp::Sub, _) => Some(amount.wrapping_neg()),
        Op::GetElementPtr { source, .. } => Some(amount.wrapping_mul(layout.alloc_size(source) as i64)),
        _ => None,
    }
}

/// What tells the values that do not count apart: the type of their lanes, and how they accumulate, if they do.
fn kind_of(function: &Function, phi: ValueId) -> (&Type, Option<Fold>) {
    (function.values[phi.0 as usize].ty.scalar(), update(function, phi).and_then(Fold::of))
}

/// A counter follows from the vector loop's. An accumulator is spread over the lanes of some vectors. Any other value is
/// left from the previous iteration, and so is the last lane of one.
pub fn of_vector_loop(
    x: &mut Position,
    layout: &DataLayout,
    summary: &Summary,
    cut: &Cut,
    counter: &Counter,
    starts: &[Lane],
) -> Vec<(Guess, bool)> {
    let (function, owners, w) = (x.frame.function, x.frame.lane_owners(&cut.slots), &mut x.w);
    let increments: Vec<Option<i64>> = owners.iter().map(|phi| increment(layout, update(function, *phi)?)).collect();
    let carried: Vec<usize> = (0..summary.owners.len()).filter(|slot| stride(w, summary, *slot).is_none()).collect();
    let theirs: Vec<_> = carried.iter().map(|slot| kind_of(summary.function, summary.owners[*slot])).collect();
    let link = |at: usize| {
        if let Some(increment) = increments[at] {
            let (index, start) = (summary.unknowns[counter.slot].plain, steadied(w, 0, starts[at].bits));
            let (width, t) = (w.t.width(start), w.terms());
            let (done, increment) = (t.resize(index, width, false), t.signed(width, increment));
            let moved = t.mul(done, increment);
            let bits = t.add(start, moved);
            return if bits == index { Link::Slot(counter.slot) } else { Link::Formula(bits) };
        }
        let kind = kind_of(function, owners[at]);
        let alike: Vec<usize> = (0..owners.len())
            .filter(|it| increments[*it].is_none() && kind_of(function, owners[*it]) == kind)
            .collect();
        let slots: Vec<usize> = carried.iter().zip(&theirs).filter(|it| *it.1 == kind).map(|it| *it.0).collect();
        let (count, rank) = (slots.len() / alike.len(), alike.partition_point(|it| *it < at));
        match (&slots[rank * count..][..count], kind.1) {
            ([], _) => Link::Own,
            ([first, _, ..], Some(fold)) => Link::Fold { fold, first: *first, count },
            ([.., last], _) => Link::Slot(*last),
        }
    };
    (0..owners.len()).map(link).map(|link| (Guess::Plain(link), true)).collect()
}

/// The scalar loop is the source's own, so its values go by their names, or else by their order.
pub fn of_remainder(x: &Position, summary: &Summary, cut: &Cut) -> Option<Vec<(Guess, bool)>> {
    let (function, owners) = (x.frame.function, x.frame.lane_owners(&cut.slots));
    let link = |(at, owner): (usize, &ValueId)| {
        let own = &function.values[owner.0 as usize];
        let typed = (0..summary.owners.len())
            .filter(|slot| summary.function.values[summary.owners[*slot].0 as usize].ty == own.ty);
        let slot = typed.max_by_key(|slot| (likeness(&own.name, name_of(summary, *slot)), *slot == at))?;
        Some((Guess::Plain(Link::Slot(slot)), true))
    };
    owners.iter().enumerate().map(link).collect()
}
