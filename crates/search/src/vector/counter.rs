//! The counter of a vector loop, which says how many of the source's iterations are done.

use llrefine_ir::{Op, Operand, Type, Value};
use llrefine_kernel::{Summary, TargetRun, Workbench};
use llrefine_term::Term;

/// The most iterations of the source that one of the target may stand for.
const MAX_STEPS: u64 = 1 << 10;

pub struct Counter {
    pub slot: usize,
    /// What it gains in each iteration.
    pub steps: u32,
}

/// What a slot gains in each iteration, if that is a constant.
pub fn stride(w: &mut Workbench, summary: &Summary, slot: usize) -> Option<u64> {
    let stride = w.terms().sub(summary.back.as_ref()?.lanes[slot].bits, summary.head.lanes[slot].bits);
    w.t.as_u64(stride)
}

/// The bits of a scalar operand in a loop's iteration.
fn bits_of(w: &mut Workbench, target: &TargetRun, summary: &Summary, operand: &Operand) -> Option<Term> {
    match (&operand.value, &operand.ty) {
        (Value::Bits(bits), Type::Int(width)) => Some(w.terms().int(*width, *bits)),
        (Value::Local(id), Type::Int(_)) => {
            let mut steps = target.run.steps[..summary.steps.end].iter().rev();
            let step =
                steps.find(|step| step.inst.result == Some(*id) && std::ptr::eq(step.function, summary.function));
            Some(step.map(|step| &step.value).or(target.run.arguments.get(id.0 as usize))?.first()?.bits)
        }
        _ => None,
    }
}

impl Counter {
    /// The first slot that counts upwards and is compared with a bound.
    pub fn of(w: &mut Workbench, target: &TargetRun, summary: &Summary) -> Option<Counter> {
        let comparisons =
            target.run.steps[summary.steps.clone()].iter().rev().filter(|step| matches!(step.inst.op, Op::ICmp(..)));
        for comparison in comparisons.take(4) {
            let [Some(moving), Some(bound)] =
                [0, 1].map(|at| bits_of(w, target, summary, &comparison.inst.operands[at]))
            else {
                continue;
            };
            let slot = summary.back.as_ref()?.lanes.iter().position(|lane| lane.bits == moving);
            if let Some(slot) = slot.filter(|_| w.instance_of(bound) < summary.instance)
                && let Some(steps @ 1..=MAX_STEPS) = stride(w, summary, slot)
            {
                return Some(Counter { slot, steps: steps as u32 });
            }
        }
        None
    }
}
