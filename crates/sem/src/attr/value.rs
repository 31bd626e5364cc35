//! Attributes that speak of a value. Most make it poison when they do not hold; `noundef` and
//! `dereferenceable` make that undefined behaviour.

use crate::exec::{Exec, Res};
use crate::pure;
use crate::value::{Lane, Val, lane_types};
use llrefine_ir::{Attr, Attribute, Attrs, Type};
use llrefine_num::Bits;
use llrefine_term::Term;

impl Exec<'_, '_> {
    pub(super) fn outside_range(&mut self, bits: Term, low: Term, high: Term) -> Term {
        let (offset, length) = (self.w.t.sub(bits, low), self.w.t.sub(high, low));
        self.w.t.uge(offset, length)
    }

    /// The lane, as poison where `broken` holds of the reading.
    pub(super) fn promise(&mut self, lane: Lane, broken: Term) -> Lane {
        if self.w.precision.machine_leader && !self.w.follows() { lane } else { self.w.poison_if(lane, broken) }
    }

    pub(crate) fn apply_attrs(&mut self, attrs: &Attrs, ty: &Type, mut value: Val) -> Res<Val> {
        if attrs.0.is_empty() {
            return Ok(value);
        }
        let (always, unless_null) = (self.dereferenced_bytes(attrs), attrs.int(Attribute::DereferenceableOrNull));
        let defined = attrs.has(Attribute::NoUndef) || always.is_some() || unless_null.is_some();
        for (lane, ty) in value.iter_mut().zip(lane_types(ty)) {
            if defined {
                *lane = self.defined(*lane, "poison or undef where `noundef` was promised");
            }
            for attr in &attrs.0 {
                let broken = match (attr, ty) {
                    (Attr::Flag(Attribute::NonNull), Type::Ptr(space)) => self.is_null(*lane, *space),
                    (Attr::Int(Attribute::Align, align), Type::Ptr(_)) if attrs.ty(Attribute::ByVal).is_none() => {
                        self.w.misaligned(lane.bits, *align)
                    }
                    (Attr::Int(Attribute::NoFpClass, mask), Type::Float(kind)) => {
                        let excluded = pure::in_class(&mut self.w.t, *kind, lane.bits, *mask as u32);
                        self.modelled(excluded)?
                    }
                    (Attr::Range { width, low, high }, Type::Int(own)) if own == width => {
                        let [low, high] = [low, high].map(|bound| self.w.t.constant(Bits::from_big(*width, bound)));
                        self.outside_range(lane.bits, low, high)
                    }
                    _ => continue,
                };
                if defined {
                    self.undefined_if(broken, "a `noundef` value breaks what an attribute promises of it");
                } else {
                    *lane = self.promise(*lane, broken);
                }
            }
            if let Type::Ptr(_) = ty {
                self.note_address_space(*lane, ty);
                if always.is_some_and(|size| size > 0) {
                    self.keep_off_null(*lane, ty, Term::TRUE);
                }
                always.inspect(|size| self.dereferenceable(*lane, *size, false));
                unless_null.inspect(|size| self.dereferenceable(*lane, *size, true));
            }
        }
        Ok(value)
    }

    /// How many bytes a pointer with these attributes is promised to reach.
    pub(crate) fn dereferenced_bytes(&self, attrs: &Attrs) -> Option<u64> {
        use Attribute::{ByRef, InAlloca, Preallocated, StructRet};
        let in_memory = [StructRet, ByRef, InAlloca, Preallocated].into_iter().find_map(|kind| attrs.ty(kind));
        attrs.int(Attribute::Dereferenceable).max(in_memory.map(|ty| self.module.layout.store_size(ty)))
    }

    /// Requires a lane to be well defined, and gives it as such.
    pub(crate) fn defined(&mut self, lane: Lane, why: &'static str) -> Lane {
        self.require_defined(lane, why);
        self.w.known_defined(lane)
    }

    pub(crate) fn dereferenceable(&mut self, pointer: Lane, size: u64, or_null: bool) {
        if size == 0 {
            return;
        }
        let length = self.w.t.int(self.w.address_bits, size);
        let memory = self.state.memory.clone();
        let inside = self.w.in_bounds(pointer, length);
        let alive = self.w.for_block(pointer, |w, object| match object {
            Some(id) if w.object(id).kind == crate::memory::ObjectKind::Stack => Term::TRUE,
            Some(id) => memory.object(id).map_or(Term::TRUE, |state| state.live),
            None => w.foreign_alive(&memory, pointer.block),
        });
        let null = if or_null { self.w.t.is_zero(pointer.bits) } else { Term::FALSE };
        for holds in [inside, alive] {
            let excused = self.w.t.or(holds, null);
            let broken = self.w.t.not(excused);
            self.undefined_if(broken, "a `dereferenceable` pointer is not");
        }
    }

    /// LangRef "returned": the result is the argument. A callee that gives anything else has undefined behaviour.
    pub(crate) fn promised_result(&mut self, argument: &Val, result: Val) -> Val {
        for (argument, result) in argument.iter().zip(&result) {
            let (result, argument) = (self.w.known_defined(*result), self.w.known_defined(*argument));
            let differs = self.w.t.ne(argument.bits, result.bits);
            if self.w.sampler.is_none() {
                self.undefined_if(differs, "a function does not return its `returned` argument");
            }
        }
        argument.clone()
    }
}
