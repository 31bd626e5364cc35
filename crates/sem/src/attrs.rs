//! Attributes and metadata that speak of a value. Most make it poison when they do not hold; `noundef` and
//! `dereferenceable` make that undefined behaviour.

use super::exec::{Exec, Res};
use super::lane::{Lane, Val, lane_types};
use super::pure;
use llrefine_ir::{Attr, Attribute, Attrs, Inst, Metadata, MetadataKind, Operand, Type};
use llrefine_num::Bits;
use llrefine_term::Term;

/// Metadata that is followed, or that cannot change what a program does.
const KNOWN_METADATA: &[&str] = &[
    "range",
    "nonnull",
    "noundef",
    "align",
    "dereferenceable",
    "dereferenceable_or_null",
    "invariant.load",
    "tbaa",
    "tbaa.struct",
    "alias.scope",
    "noalias",
    "llvm.loop",
    "callees",
    "nofpclass",
    "dbg",
    "prof",
    "unpredictable",
    "nontemporal",
    "annotation",
    "srcloc",
    "DIAssignID",
    "irr_loop",
    "make.implicit",
    "nosanitize",
    "pcsections",
    "heapallocsite",
    "memprof",
    "callsite",
    "exclude",
    "func_sanitize",
    "kcfi_type",
    "type",
    "coro.outside.frame",
    "callee_type",
    "alloc_token",
    "dx.precise",
    "dx.controlflow.hints",
    "dx.nonuniform",
];

impl Exec<'_, '_> {
    /// Metadata that is not modelled may promise anything.
    pub(super) fn check_metadata(&mut self, inst: &Inst) {
        for (kind, _) in inst.metadata.iter().filter(|(kind, _)| !KNOWN_METADATA.contains(&&*kind.name)) {
            self.perhaps_undefined_if(Term::TRUE, &format!("the metadata `!{kind}`"));
        }
    }

    fn outside_range(&mut self, bits: Term, low: Term, high: Term) -> Term {
        let (offset, length) = (self.w.t.sub(bits, low), self.w.t.sub(high, low));
        self.w.t.uge(offset, length)
    }

    /// The lane, as poison where `broken` holds of the reading.
    fn promise(&mut self, lane: Lane, broken: Term) -> Lane {
        if self.w.precision.machine_leader && !self.w.follows() { lane } else { self.w.poison_if(lane, broken) }
    }

    pub(super) fn apply_attrs(&mut self, attrs: &Attrs, ty: &Type, mut value: Val) -> Res<Val> {
        if attrs.0.is_empty() {
            return Ok(value);
        }
        let dereferenced = |key| {
            attrs
                .0
                .iter()
                .filter_map(move |attr| if let Attr::Int(name, n) = attr { (*name == key).then_some(*n) } else { None })
                .max()
        };
        let in_memory =
            attrs.ty(Attribute::StructRet).or(attrs.ty(Attribute::ByRef)).map(|ty| self.module.layout.store_size(ty));
        let (always, unless_null) =
            (dereferenced(Attribute::Dereferenceable).max(in_memory), dereferenced(Attribute::DereferenceableOrNull));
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
                always.inspect(|size| self.dereferenceable(*lane, *size, false));
                unless_null.inspect(|size| self.dereferenceable(*lane, *size, true));
            }
        }
        Ok(value)
    }

    /// Requires a lane to be well defined, and gives it as such.
    pub(super) fn defined(&mut self, lane: Lane, why: &'static str) -> Lane {
        self.require_defined(lane, why);
        self.w.known_defined(lane)
    }

    pub(super) fn dereferenceable(&mut self, pointer: Lane, size: u64, or_null: bool) {
        if size == 0 {
            return;
        }
        let length = self.w.t.int(self.w.address_bits, size);
        let memory = self.state.memory.clone();
        let inside = self.w.in_bounds(pointer, length);
        let alive = self.w.for_block(pointer, |w, object| match object {
            Some(id) if w.object(id).kind == super::blocks::ObjectKind::Stack => Term::TRUE,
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

    /// The constants in a node of metadata.
    pub(super) fn constants_in(&self, node: &Metadata) -> Vec<Operand> {
        let Metadata::Tuple { items, .. } = self.module.node(node) else { return Vec::new() };
        items
            .iter()
            .filter_map(|item| if let Metadata::Value(operand) = item { Some(operand.clone()) } else { None })
            .collect()
    }

    /// What the metadata of a load or a call promises of its result.
    pub(super) fn apply_metadata(&mut self, inst: &Inst, mut value: Val) -> Res<Val> {
        let mut attrs = Attrs::default();
        let defined = inst.attachment(MetadataKind::NoUndef).is_some();
        for lane in value.iter_mut().filter(|_| defined) {
            *lane = self.defined(*lane, "poison or undef where `!noundef` was promised");
        }
        for (kind, node) in &inst.metadata {
            let number = || match self.constants_in(node).first() {
                Some(Operand { value: llrefine_ir::Value::Bits(number), .. }) => *number,
                _ => 0,
            };
            match &*kind.name {
                "nonnull" => attrs.0.push(Attr::Flag(Attribute::NonNull)),
                "noundef" => attrs.0.push(Attr::Flag(Attribute::NoUndef)),
                "align" => attrs.0.push(Attr::Int(Attribute::Align, number().max(1))),
                "nofpclass" => attrs.0.push(Attr::Int(Attribute::NoFpClass, number())),
                "dereferenceable" => attrs.0.push(Attr::Int(Attribute::Dereferenceable, number())),
                "dereferenceable_or_null" => attrs.0.push(Attr::Int(Attribute::DereferenceableOrNull, number())),
                "invariant.load" => self.perhaps_undefined_if(Term::TRUE, "`!invariant.load`"),
                "range" => {
                    let bounds = self.operands(&self.constants_in(node))?;
                    for lane in &mut value {
                        let mut outside = Term::TRUE;
                        let width = self.w.t.width(lane.bits);
                        for range in bounds.chunks_exact(2) {
                            if range.iter().any(|bound| bound.len() != 1 || self.w.t.width(bound[0].bits) != width) {
                                return self.unsupported("`!range` of another type than its value");
                            }
                            let this = self.outside_range(lane.bits, range[0][0].bits, range[1][0].bits);
                            outside = self.w.t.and(outside, this);
                        }
                        if defined {
                            self.undefined_if(outside, "a `!noundef` value is outside its `!range`");
                        } else {
                            *lane = self.promise(*lane, outside);
                        }
                    }
                }
                _ => {}
            }
        }
        self.apply_attrs(&attrs, &inst.ty, value)
    }

    /// LangRef "returned": the result is the argument. A callee that gives anything else has undefined behaviour.
    pub(super) fn promised_result(&mut self, argument: &Val, result: Val) -> Val {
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
