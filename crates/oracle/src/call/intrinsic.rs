//! Hands an intrinsic to its family, and runs the markers, hints and assumptions.

use crate::control::{Body, selector_of};
use crate::environment::{Callee, Event};
use crate::machine::{Machine, well_defined};
use crate::memory::{Byte, Fill, Kind, ObjectId};
use crate::stop::{Step, Stop};
use crate::value::{Lane, Scalar, Value, single, width_of};
use llrefine_ir::{self as ir, Bundle, BundleTag, Call, Inst, Intrinsic, Type};
use llrefine_num::Bits;

impl<'m> Machine<'m> {
    pub(super) fn call_intrinsic(
        &mut self,
        kind: Intrinsic,
        inst: &'m Inst,
        call: &Call,
        arguments: &[Value],
    ) -> Step<Value> {
        use Intrinsic::*;
        let (ty, nothing) = (&inst.ty, Ok(Value::new()));
        match kind {
            Debug | Hint => nothing,
            SideEffect => {
                self.progress += 1;
                nothing
            }
            NoAliasScopeDecl => {
                self.memory.scopes_declared = self.tick();
                nothing
            }
            Assume => match well_defined(&arguments[0], "poison or undef is assumed")?.bits.is_zero() {
                true => Err(Stop::Undefined("an assumption is false")),
                false => nothing,
            },
            Expect
            | ExpectWithProbability
            | SsaCopy
            | LaunderInvariantGroup
            | StripInvariantGroup
            | ThreadLocalAddress => Ok(arguments[0].clone()),
            IsConstant => {
                let is_literal = matches!(inst.operands[0].value, ir::Value::Bits(_));
                Ok(single(Bits::from_bool(if self.is_source() { self.choose(2) == 1 } else { is_literal })))
            }
            AllowCheck => Ok(single(Bits::from_bool(self.choose(2) == 1))),
            VScale => self.vscale(ty),
            VectorLength => self.vector_length(ty, arguments),
            VectorPredication => self.predicated(inst, call, arguments),
            ObjectSize => self.object_size(ty, arguments),
            PtrMask => self.mask_pointer(ty, arguments),
            TypeIdFor => Ok(single(Bits::new(32, selector_of(&inst.operands[0])))),
            Trap if !matches!(&call.callee.value, ir::Value::Global(name) if &**name == "llvm.debugtrap") => {
                self.events.push(Event::Call(Callee::Named("llvm.trap".into())));
                // LLVM gives a trap no effect on memory, so attributes that allow none at all are in doubt here.
                if self.frames.iter().any(|frame| frame.effects.is_some_and(|effects| !effects.inaccessible.write)) {
                    self.perhaps_undefined("a trap under `memory(...)`")?;
                }
                Err(Stop::Hang)
            }
            LifetimeStart | LifetimeEnd => {
                self.mark_lifetime(&arguments[arguments.len() - 1][0], kind == LifetimeStart)
            }
            StackSave => {
                let marker = Kind::Stack { frame: 0, is_static: true, is_argument: false };
                Ok(single(Lane::One(self.allocate(
                    marker,
                    0,
                    1,
                    Fill::Same(Byte::UNDEF),
                    width_of(self.layout, ty)?,
                )?)))
            }
            StackRestore => self.restore_stack(&arguments[0][0]),
            MemCpy | MemMove | MemSet | AtomicMemCpy | AtomicMemMove | AtomicMemSet => self.bulk(kind, inst, arguments),
            MaskedLoad | MaskedStore | MaskedGather | MaskedScatter | ExpandLoad | CompressStore => {
                self.masked(kind, inst, arguments)
            }
            _ => {
                let from = inst.operands.first().map_or(ty, |operand| &operand.ty);
                self.integer_intrinsic(kind, ty, arguments)
                    .or_else(|| self.vector_intrinsic(kind, call.flags, ty, arguments))
                    .unwrap_or_else(|| self.float_intrinsic(kind, call.flags, from, ty, arguments))
            }
        }
    }

    /// LangRef "llvm.objectsize": any true bound. The target gives the one that says nothing.
    fn object_size(&mut self, ty: &Type, arguments: &[Value]) -> Step<Value> {
        let is_set = |index: usize| arguments[index][0].one().is_some_and(|flag| flag.bits.is_one());
        let (width, is_null) = (width_of(self.layout, ty)?, arguments[0][0].one().is_some_and(|it| it.bits.is_zero()));
        let no_bound = if is_set(1) { Bits::zero(width) } else { Bits::ones(width) };
        Ok(single(match () {
            _ if is_null && is_set(2) => no_bound.into(),
            _ if self.is_source() => Lane::Poison,
            _ if is_null && !self.is_null_valid() => Bits::zero(width).into(),
            _ => no_bound.into(),
        }))
    }

    /// LangRef "llvm.lifetime.start" and "llvm.lifetime.end".
    fn mark_lifetime(&mut self, pointer: &Lane, starts: bool) -> Step<Value> {
        if *pointer == Lane::Poison {
            return Ok(Value::new());
        }
        let Some((pointer, Some(id @ ObjectId::Own(_)))) = pointer.one().map(|it| (it, it.object())) else {
            return Err(Stop::Unsure("a lifetime marker on what is not an `alloca`"));
        };
        self.progress += 1;
        let object = self.object(id)?;
        if !matches!(object.kind, Kind::Stack { .. }) || object.address != pointer.address() {
            return Err(Stop::Unsure("a lifetime marker on what is not an `alloca`"));
        }
        (object.is_alive, object.fill) = (starts, Fill::Same(Byte::UNDEF));
        object.cells.clear();
        Ok(Value::new())
    }

    /// LangRef "llvm.stackrestore": the `alloca`s since the matching `llvm.stacksave` are freed.
    fn restore_stack(&mut self, saved: &Lane) -> Step<Value> {
        let Some(ObjectId::Own(first)) = saved.one().and_then(Scalar::object) else {
            return Err(Stop::Unsure("a stack pointer that was not saved"));
        };
        let is_source = self.is_source();
        for object in &mut self.memory.own[first as usize..] {
            // An `alloca` of fixed size in the entry block is made before anything runs, whatever its place.
            object.is_alive &= !matches!(object.kind, Kind::Stack { is_static, .. } if is_source || !is_static);
        }
        Ok(Value::new())
    }

    /// LangRef "Assume Operand Bundles".
    pub(super) fn assume_bundle(&mut self, body: &Body, bundle: &Bundle) -> Step<()> {
        use BundleTag::*;
        let Some(tag @ (Align | Dereferenceable | NonNull | NoUndef | SeparateStorage)) = bundle.tag.kind else {
            let says_nothing = matches!(bundle.tag.kind, Some(Cold | Ignore));
            return if says_nothing { Ok(()) } else { self.perhaps_undefined("an assumption that is not modelled") };
        };
        let values = self.operands(body, &bundle.operands)?;
        let scalars: Option<Vec<&Scalar>> = values.iter().flatten().map(Lane::one).collect();
        let holds = match (tag, scalars.as_deref()) {
            (NoUndef, scalars) => scalars.is_some(),
            (NonNull, Some([pointer])) => !self.may_be_null(pointer)?,
            (Dereferenceable, Some([pointer, size])) => self.is_dereferenceable(pointer, size.address())?,
            (Align, Some([pointer, align, offset @ ..])) => {
                let back = offset.first().and_then(|offset| offset.bits.to_i64()).unwrap_or(0).wrapping_neg();
                match align.address() {
                    align if align.is_power_of_two() => self.is_aligned(&pointer.advanced(back as u64), align),
                    _ => pointer.bits.is_zero(),
                }
            }
            (SeparateStorage, Some([a, b])) if a.object().is_some() && b.object().is_some() => a.object() != b.object(),
            _ => return self.perhaps_undefined("an assumption on poison, undef or null"),
        };
        if holds { Ok(()) } else { Err(self.violation(tag, "an assumption is false")) }
    }
}
