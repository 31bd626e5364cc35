//! Attributes that speak of a value. Most make it poison when they do not hold; `noundef` and
//! `dereferenceable` make that undefined behaviour.

use crate::exec::{Exec, Res};
use crate::memory;
use crate::pure;
use crate::value;
use crate::value::{Lane, Val, lane_types};
use crate::world::World;
use llrefine_ir::{Attr, Attribute, Attrs, Type};
use llrefine_num::Bits;
use llrefine_term::Term;

pub(super) fn outside_range(w: &mut World, bits: Term, low: Term, high: Term) -> Term {
    let (offset, length) = (w.t.sub(bits, low), w.t.sub(high, low));
    w.t.uge(offset, length)
}

/// The lane, as poison where `broken` holds of the reading.
pub(super) fn promise(w: &mut World, lane: Lane, broken: Term) -> Lane {
    if w.precision.machine_target && !w.is_source() { lane } else { w.poison_if(lane, broken) }
}

pub(crate) fn apply_attrs(x: &mut Exec, attrs: &Attrs, ty: &Type, mut value: Val) -> Res<Val> {
    if attrs.0.is_empty() {
        return Ok(value);
    }
    let (always, unless_null) = (dereferenced_bytes(x, attrs), attrs.int(Attribute::DereferenceableOrNull));
    let defined = attrs.has(Attribute::NoUndef) || always.is_some() || unless_null.is_some();
    for (lane, ty) in value.iter_mut().zip(lane_types(ty)) {
        if defined {
            *lane = self::defined(x, *lane, "poison or undef where `noundef` was promised");
        }
        for attr in &attrs.0 {
            let broken = match (attr, ty) {
                (Attr::Flag(Attribute::NonNull), Type::Ptr(space)) => memory::is_null(x, *lane, *space),
                (Attr::Int(Attribute::Align, align), Type::Ptr(_)) if attrs.ty(Attribute::ByVal).is_none() => {
                    memory::misaligned(x.w, lane.bits, *align)
                }
                (Attr::Int(Attribute::NoFpClass, mask), Type::Float(kind)) => {
                    let excluded = pure::in_class(&mut x.w.t, *kind, lane.bits, *mask as u32);
                    x.modelled(excluded)?
                }
                (Attr::Range { width, low, high }, Type::Int(own)) if own == width => {
                    let [low, high] = [low, high].map(|bound| x.w.t.constant(Bits::from_big(*width, bound)));
                    outside_range(x.w, lane.bits, low, high)
                }
                _ => continue,
            };
            if defined {
                x.undefined_if(broken, "a `noundef` value breaks what an attribute promises of it");
            } else {
                *lane = promise(x.w, *lane, broken);
            }
        }
        if let Type::Ptr(_) = ty {
            memory::note_address_space(x.w, *lane, ty);
            if always.is_some_and(|size| size > 0) {
                memory::keep_off_null(x, *lane, ty, Term::TRUE);
            } else if x.w.blocks.null_is_mapped && unless_null.is_some_and(|size| size > 0) {
                let is_some = x.w.nonzero(lane.bits);
                memory::keep_off_null(x, *lane, ty, is_some);
            }
            always.inspect(|size| dereferenceable(x, *lane, *size, false));
            unless_null.inspect(|size| dereferenceable(x, *lane, *size, true));
        }
    }
    Ok(value)
}

/// How many bytes a pointer with these attributes is promised to reach.
pub(crate) fn dereferenced_bytes(x: &Exec, attrs: &Attrs) -> Option<u64> {
    use Attribute::{ByRef, InAlloca, Preallocated, StructRet};
    let in_memory = [StructRet, ByRef, InAlloca, Preallocated].into_iter().find_map(|kind| attrs.ty(kind));
    attrs.int(Attribute::Dereferenceable).max(in_memory.map(|ty| x.module.layout.store_size(ty)))
}

/// Requires a lane to be well defined, and gives it as such.
pub(crate) fn defined(x: &mut Exec, lane: Lane, why: &'static str) -> Lane {
    x.require_defined(lane, why);
    value::known_defined(x.w, lane)
}

fn dereferenceable(x: &mut Exec, pointer: Lane, size: u64, or_null: bool) {
    if size == 0 {
        return;
    }
    let length = x.w.t.int(x.w.address_bits, size);
    let memory = x.state.memory.clone();
    let inside = memory::in_bounds(x.w, pointer, length);
    let alive = memory::for_block(x.w, pointer, |w, object| match object {
        Some(id) if memory::object(w, id).kind == crate::memory::ObjectKind::Stack => Term::TRUE,
        Some(id) => memory.object(id).map_or(Term::TRUE, |state| state.live),
        None => memory::foreign_alive(w, &memory, pointer.block),
    });
    let null = if or_null { x.w.t.is_zero(pointer.bits) } else { Term::FALSE };
    for holds in [inside, alive] {
        let excused = x.w.t.or(holds, null);
        let broken = x.w.t.not(excused);
        x.undefined_if(broken, "a `dereferenceable` pointer is not");
    }
}

/// LangRef "returned": the result is the argument. A callee that gives anything else has undefined behaviour.
pub(crate) fn promised_result(x: &mut Exec, argument: &Val, result: Val) -> Val {
    for (argument, result) in argument.iter().zip(&result) {
        let [given, returned] = [argument, result].map(|lane| value::known_defined(x.w, *lane).bits);
        let differs = x.w.t.ne(given, returned);
        let differs = x.w.t.or(differs, result.poison);
        // Poison may be refined to any other value.
        let differs = x.w.and_not(differs, argument.poison);
        if x.w.sampler.is_none() {
            x.undefined_if(differs, "a function does not return its `returned` argument");
            let strays = x.w.t.ne(argument.block, result.block);
            x.w.approximate_if(strays, "a function gives back its `returned` argument with another provenance");
        }
    }
    argument.clone()
}
