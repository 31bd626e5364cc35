//! Calls through pointers. Where the pointer is a known function, the call is a call to that function.

use crate::attr;
use crate::exec;
use crate::exec::Guard;
use crate::exec::{Edge, Exec, Guide, Res};
use crate::library;
use crate::memory;
use crate::memory::ObjectKind;
use crate::value::{Lane, Val};
use llrefine_ir::{Call, Function, Inst, MetadataKind, Op, Operand, Value};
use llrefine_term::Term;

/// The most functions that one call is split among.
const MAX_CALLEES: usize = 4;

fn is_address_of(x: &mut Exec, pointer: Lane, function: &Function, call: &Call) -> Res<Term> {
    let address = x.constant(&Operand { ty: call.callee.ty.clone(), value: Value::Global(function.name.clone()) })?;
    Ok(x.w.t.eq(pointer.bits, address[0].bits))
}

/// The functions that a pointer is sure to be among, or else those that the target tests pointers against.
fn likely_callees<'a>(x: &Exec<'a, '_>, pointer: Lane) -> Vec<&'a Function> {
    let objects = memory::objects_of(x.w, pointer.targets).into_iter().map(|id| memory::object(x.w, id));
    let functions = objects.filter(|object| object.kind == ObjectKind::Function);
    let known: Vec<&Function> = functions.filter_map(|object| x.module.function(&object.key.name)).collect();
    if known.len() == x.w.sets.len(pointer.targets) {
        return known;
    }
    let insts = || x.target.function.blocks.iter().flat_map(|block| &block.insts);
    let compared = || insts().filter(|inst| matches!(inst.op, Op::ICmp(..))).flat_map(|inst| &inst.operands);
    let is_tested = |name: &&str| compared().any(|it| matches!(&it.value, Value::Global(own) if &**own == *name));
    library::usage(x).gained().filter(is_tested).filter_map(|name| x.module.function(name)).collect()
}

pub(super) fn indirect_call<'a>(
    x: &mut Exec<'a, '_>,
    guide: &mut dyn Guide<'a>,
    inst: &'a Inst,
    call: &'a Call,
) -> Res<Val> {
    let pointer = x.operand(&call.callee)?[0];
    x.require_defined(pointer, "a call through a poison or undef pointer");
    if let Some(list) = inst.attachment(MetadataKind::Callees) {
        let listed = x.operands(&attr::constants_in(x, list))?.into_iter().flatten();
        let listed: Vec<Lane> = listed.filter(|it| x.w.t.width(it.bits) == x.w.t.width(pointer.bits)).collect();
        let others: Vec<Term> = listed.iter().map(|function| x.w.t.ne(pointer.bits, function.bits)).collect();
        let unlisted = x.w.t.all(others);
        x.undefined_if(unlisted, "a call to a function that `!callees` does not list");
    }
    let mut callees = likely_callees(x, pointer);
    callees.retain(|callee| callee.signature == call.signature);
    callees.truncate(MAX_CALLEES);
    let mut ends = Vec::new();
    for callee in callees {
        let this = is_address_of(x, pointer, callee, call)?;
        let (other, span) = (x.w.t.not(this), x.span);
        let rest = x.state_if(other);
        x.continue_if(this);
        if x.state.guard != Guard::NEVER {
            let result = super::call_function(x, guide, inst, call, Some(callee))?;
            ends.push(Edge { state: x.state.clone(), values: vec![result] });
        }
        x.span = span;
        x.set_state(rest);
    }
    if x.state.guard != Guard::NEVER {
        approximate_devirtualised(x, pointer, call)?;
        let result = super::call_function(x, guide, inst, call, None)?;
        ends.push(Edge { state: x.state.clone(), values: vec![result] });
    }
    let Some(mut end) = exec::merge_edges(x.w, ends) else { return Ok(Val::new()) };
    x.set_state(end.state);
    Ok(end.values.remove(0))
}

/// Where the target calls a function by name, it knows more of it than a call through a pointer does.
fn approximate_devirtualised(x: &mut Exec, pointer: Lane, call: &Call) -> Res<()> {
    let gained =
        library::usage(x).gained().filter(|name| x.w.precision.expand && !llrefine_ir::Intrinsic::reserves(name));
    let gained = gained.filter_map(|name| x.module.function(name)).filter(|it| it.signature == call.signature);
    for function in gained.collect::<Vec<_>>() {
        let this = is_address_of(x, pointer, function, call)?;
        x.w.approximate_if(this, format!("a call through a pointer may be one to @{}", function.name));
    }
    Ok(())
}
