//! Which parameter a pointer is based on.
//!
//! The text gives an upper bound, which usually settles it. Beyond that the value itself tells: each argument brings a
//! block term of its own, and that travels with the pointer through phis, aggregates, memory, integers and calls.

use super::Bounds;
use crate::call::Site;
use crate::exec::{Declarer, Exec, Frame};
use crate::memory::Exclusion;
use crate::value::Lane;
use llrefine_ir::analysis::{Origin, Origins};
use llrefine_ir::{Attribute, Function, Operand};
use llrefine_term::{Kind, Term};

/// How many nested choices between blocks are looked through.
const DEEPEST: u32 = 8;

pub(crate) fn origins_in<'x>(x: &'x Exec, depth: usize) -> &'x Origins {
    let frame = &x.frames[depth];
    frame.origins.get_or_init(|| Origins::new(x.module, frame.function))
}

/// What an operand of the running function may be based on, in terms of each running function; innermost first.
pub(super) fn origins(x: &Exec, operand: &Operand) -> Vec<(usize, Origin)> {
    in_each_frame(x, local_origin(x, operand))
}

fn in_each_frame(x: &Exec, innermost: Origin) -> Vec<(usize, Origin)> {
    let outward = |&(depth, origin): &(usize, Origin)| {
        let caller = depth.checked_sub(1)?;
        let passed = x.frames[depth].passed.iter().enumerate().filter(|(at, _)| origin.may_be(*at));
        let whole = passed.fold(Origin { parameters: 0, ..origin }, |all, (_, passed)| all.union(*passed));
        Some((caller, origins_in(x, caller).with_leaks(whole)))
    };
    std::iter::successors(Some((x.frames.len() - 1, innermost)), outward).collect()
}

/// The `noalias` parameters of a callee that the source follows hold from here until it returns.
pub(crate) fn begin_exclusive_access<'a>(x: &mut Exec<'a, '_>, site: Site<'a>, callee: &'a Function) {
    let is_exclusive = |at: &usize| site.argument_attrs(*at).has(Attribute::NoAlias);
    let exclusive = (0..callee.signature.params.len().min(63)).filter(is_exclusive).map(Origin::bit).sum();
    if x.w.is_source() && exclusive != 0 {
        x.frame_mut().exclusive = exclusive;
        x.declare_scopes(Declarer::Callee(callee, exclusive));
    }
}

/// How an access with this origin stands to those parameters, in each running function that has some.
pub(crate) fn exclusions<'a>(x: &Exec<'a, '_>, origin: Origin) -> Vec<Exclusion<'a>> {
    if x.frames.iter().all(|frame| frame.exclusive == 0) {
        return Vec::new();
    }
    let exclusion = |(depth, origin): (usize, Origin)| {
        let Frame { function, exclusive, .. } = x.frames[depth];
        (exclusive != 0).then_some(Exclusion { function, exclusive, origin })
    };
    in_each_frame(x, origins_in(x, x.frames.len() - 1).with_leaks(origin)).into_iter().filter_map(exclusion).collect()
}

pub(crate) fn local_origin(x: &Exec, operand: &Operand) -> Origin {
    origins_in(x, x.frames.len() - 1).of(operand)
}

pub(crate) fn outermost_origin(x: &Exec, operand: &Operand) -> Origin {
    origins(x, operand).last().map_or(Origin::UNKNOWN, |(_, origin)| *origin)
}

/// Whether a pointer with this origin is based on a parameter of the function that runs at `depth`.
pub(super) fn based_on(x: &mut Exec, (depth, origin): (usize, Origin), pointer: Lane, parameter: usize) -> Bounds {
    if !origin.may_be(parameter) {
        return Bounds::NEVER;
    }
    if origin.is_only(parameter) && !origin.stack {
        return Bounds::ALWAYS;
    }
    let argument = x.frames[depth].env[parameter].as_ref().filter(|value| value.len() == 1);
    let Some(own) = argument.map(|value| value[0]) else { return Bounds::at_most(Term::TRUE) };
    let same_block = x.w.t.eq(pointer.block, own.block);
    let is_alone_in_block = x.w.sampler.is_some() || x.w.t.as_const(own.block).is_some();
    match depth {
        0 if is_alone_in_block || origin.is_only(parameter) => Bounds::exactly(same_block),
        // Only here does a side never go on from the other's values, which may have another history.
        0 if x.w.precision.expand => came_from(x, pointer.block, own.block, DEEPEST),
        _ => Bounds::at_most(same_block),
    }
}

/// Whether a block term is the argument's `own`, passed on.
fn came_from(x: &mut Exec, block: Term, own: Term, depth: u32) -> Bounds {
    let is_an_arguments = |lane: &Lane| lane.block == block;
    let node = x.w.t.node(block).clone();
    if block == own {
        Bounds::ALWAYS
    } else if x.w.t.as_const(block).is_some() || x.run.arguments.iter().flatten().any(is_an_arguments) {
        Bounds::NEVER
    } else if node.kind == Kind::Ite && depth > 0 {
        let [yes, no] = [1, 2].map(|arm| came_from(x, node.args[arm], own, depth - 1));
        Bounds { sure: x.w.t.ite(node.args[0], yes.sure, no.sure), may: x.w.t.ite(node.args[0], yes.may, no.may) }
    } else {
        Bounds::at_most(x.w.t.eq(block, own))
    }
}
