//! Allocas, and their lifetimes.

use super::blocks;
use super::log;
use crate::Unknown;
use crate::attr;
use crate::attr::Rule;
use crate::exec::{Exec, Res};
use crate::memory::{Contents, ObjectState};
use crate::memory::{ObjectId, ObjectKind};
use crate::value;
use crate::value::Set;
use crate::value::{Lane, Val, scalar_width};
use llrefine_ir::Operand;
use llrefine_ir::{Inst, Name, Op, Type, Value, is_numbered};
use llrefine_term::{Arith, Term};

pub(crate) fn alloca<'a>(x: &mut Exec<'a, '_>, inst: &'a Inst) -> Res<Val> {
    let Op::Alloca { allocated, align, .. } = &inst.op else { unreachable!("called for an alloca") };
    if allocated.is_scalable() || inst.ty != Type::Ptr(0) && pointer_width(x, &inst.ty) != x.w.address_bits {
        return x.unsupported(format!("an alloca of `{allocated}` as `{}`", inst.ty));
    }
    let layout = &x.module.layout;
    let mut size = x.w.t.int(x.w.address_bits, layout.alloc_size(allocated));
    if let Some(count) = inst.operands.first() {
        let count = x.operand(count)?[0];
        let count = x.require_defined(count, "an alloca of a poison or undef size").bits;
        let count = x.w.t.resize(count, x.w.address_bits, false);
        let wraps = x.w.t.overflows(Arith::Mul, false, size, count);
        size = x.w.t.mul(size, count);
        let huge = x.w.t.sign(size);
        let too_large = x.w.t.or(wraps, huge);
        x.undefined_if(too_large, "an alloca larger than half the address space");
    }
    let name = object_name(x, inst, size);
    let id =
        blocks::new_object(x.w, &name, ObjectKind::Stack, size, align.unwrap_or(layout.preferred_align(allocated)));
    if inst.ty == Type::Ptr(0) {
        blocks::keep_from_null(x.w, id);
    }
    check_repeated_alike(x, id)?;
    x.frame_mut().stack.push(id);
    let starts_dead = inst.result.is_some_and(|result| x.frame().starts_dead(result));
    set_lifetime(x, id, Term::TRUE, !starts_dead);
    Ok(Val::from_elem(blocks::pointer_to(x.w, id), 1))
}

/// An alloca in a loop makes a new object in each iteration. One arbitrary iteration does not show that, so the target's
/// counterpart must be in the same loop.
fn check_repeated_alike(x: &mut Exec, id: ObjectId) -> Res<()> {
    let is_repeated = x.frame().is_in_a_loop() && !x.w.precision.expand;
    let of_target = x.w.blocks.of(crate::Role::Target);
    let inside = x.inside;
    let is_alike = of_target.repeated.iter().any(|theirs| theirs.0 == id && (inside == 0 || theirs.1 == inside));
    if is_repeated && x.w.is_source() && of_target.objects.contains_key(&id) && !is_alike {
        return Err(crate::Stop::GaveUp(
            "the target has one object for those that the source allocates in a loop".into(),
        ));
    }
    blocks::side(x.w).repeated.extend(is_repeated.then_some((id, inside)));
    Ok(())
}

fn pointer_width(x: &Exec, ty: &Type) -> u32 {
    scalar_width(&x.module.layout, ty)
}

/// Numbers shift from pass to pass, so an unnamed object goes by its size.
pub(crate) fn object_name(x: &Exec, inst: &Inst, size: Term) -> Name {
    let name = inst.result.map(|result| &x.frame().function.values[result.0 as usize].name);
    name.filter(|name| !is_numbered(name)).cloned().unwrap_or_else(|| format!("{:?}", x.w.t.as_u64(size)).into())
}

/// Where `condition` holds, starts an object's lifetime with uninitialised contents, or ends it. LangRef "Object
/// Lifetime": a load from a dead stack object is poison.
pub(crate) fn set_lifetime(x: &mut Exec, id: ObjectId, condition: Term, live: bool) {
    let contents = if live { log::mem(x.w, Contents::Uninitialised) } else { log::poisoned_mem(x.w) };
    let mut state = ObjectState::private(contents, x.w.t.bool(live));
    if live {
        // An iteration that is only scouted is run again later.
        let guard = if x.is_scouting() { crate::Guard::NEVER } else { x.w.extend(x.state.guard, condition) };
        let birth = (guard, x.state.memory.clone());
        blocks::side(x.w).objects.entry(id).and_modify(|object| object.births.push(birth));
    }
    if let Some(old) = x.state.memory.object(id) {
        state.contents = log::either(x.w, condition, contents, old.contents);
        state.live = x.w.t.ite(condition, state.live, old.live);
        (state.escaped, state.writable) = (old.escaped, old.writable);
        state.holds = if condition == Term::TRUE { Set::EMPTY } else { old.holds };
    }
    x.state.memory.set_object(id, Some(state));
}

pub(crate) fn lifetime_marker(x: &mut Exec, pointer: Lane, start: bool) {
    let acts = x.w.t.not(pointer.poison);
    let objects = blocks::objects_of(x.w, pointer.targets);
    if objects.len() < x.w.sets.len(pointer.targets) {
        attr::perhaps_undefined_if(x, acts, Rule::LifetimeMarker, &[pointer.bits]);
    }
    for id in objects
        .into_iter()
        .filter(|id| matches!(blocks::object(x.w, *id).kind, ObjectKind::Stack | ObjectKind::ByVal))
        .collect::<Vec<_>>()
    {
        let here = blocks::points_into(x.w, pointer, id);
        let here = x.w.t.and(acts, here);
        set_lifetime(x, id, here, start);
    }
}

/// LangRef "llvm.stacksave".
pub(crate) fn save_stack(x: &mut Exec, inst: &Inst) -> Lane {
    let (height, width) = (x.frame().stack.len(), scalar_width(&x.module.layout, &inst.ty));
    let mut address = value::choose(x.w, Unknown::StackPointer, width, &[]);
    if x.w.sampler.is_some() {
        address = x.w.t.int(width, 16 * (height as u64 + 1));
    }
    x.frame_mut().saved.extend(inst.result.map(|result| (result, address, height)));
    let address = x.w.number(address);
    x.w.null_based(address)
}

/// LangRef "llvm.stackrestore": the allocas made since the save end. False if it is not known which save is meant;
/// then any alloca since the first save may end.
pub(crate) fn restore_stack(x: &mut Exec, operand: &Operand, pointer: Lane) -> Res<bool> {
    let saves = || x.frame().saved.iter().rev();
    let by_name = saves().find(|(result, ..)| operand.value == Value::Local(*result));
    let known = by_name.or_else(|| saves().find(|(_, address, _)| *address == pointer.bits)).map(|save| save.2);
    let height = known.or(x.frame().saved.first().map(|save| save.2)).unwrap_or(usize::MAX);
    let (present, absent): (Vec<ObjectId>, Vec<ObjectId>) =
        x.frame().stack.iter().skip(height).partition(|id| x.state.memory.object(**id).is_some());
    let repeated = &x.w.blocks.of(crate::Role::Target).repeated;
    let is_of_inner_loop = |id: &ObjectId| repeated.iter().any(|own| own.0 == *id && own.1 != x.inside);
    if !x.w.is_source() && present.iter().chain(&absent).any(is_of_inner_loop) {
        return Err(crate::Stop::GaveUp("the target releases the objects of a loop's earlier iterations".into()));
    }
    for id in present {
        let base = blocks::object(x.w, id).base;
        let ends =
            if known.is_some() { Term::TRUE } else { x.w.input(Unknown::RestoredPast, &[pointer.bits, base], 1, 0) };
        set_lifetime(x, id, ends, false);
    }
    Ok(known.is_some())
}
