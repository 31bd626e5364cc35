//! LangRef "Pointer Capture": what a function's `captures(...)` promises of its body.
//!
//! Each use that may capture a parameter may break the promise. It surely does only where the pointer is seen to leave.

use super::effects::captures;
use super::exec::{Exec, Res};
use super::guard::Guard;
use super::lane::Lane;
use llrefine_ir::analysis::Origin;
use llrefine_ir::{Attribute, Captured, CastOp, Inst, Op, Operand, Type, Value};
use llrefine_term::Term;

const BROKEN: &str = "a pointer is captured against its `captures(...)`";

/// A parameter that must not be captured was stored here.
pub(super) struct Kept {
    place: Lane,
    pointer: Lane,
    guard: Guard,
}

impl<'a> Exec<'a, '_> {
    /// A pointer is stored, returned or kept by a callee, where `active` holds.
    pub(super) fn note_capture(&mut self, operand: &Operand, by_result: bool, active: Term) {
        self.note_partial_capture(operand, by_result, [active; 2]);
    }

    /// The same, with one condition for its address and one for its provenance.
    pub(super) fn note_partial_capture(&mut self, operand: &Operand, by_result: bool, active: [Term; 2]) {
        if !matches!(operand.ty.scalar(), Type::Ptr(_)) {
            return;
        }
        for (depth, origin) in self.origins(operand).into_iter().take(if by_result { 1 } else { usize::MAX }) {
            self.frames[depth].captured |= origin.parameters;
            let (function, captured) = (self.frames[depth].function, self.frames[depth].captured);
            let candidates = origin.parameters | if origin.unknown && by_result { captured } else { 0 };
            let parameters = function.param_attrs.iter().enumerate().take(64);
            for (at, attrs) in parameters.filter(|(at, _)| candidates >> at & 1 == 1) {
                let allowed = if by_result { captures(attrs).ret } else { captures(attrs).other };
                let parts = [("address", allowed.address), ("provenance", allowed.provenance)];
                for ((part, _), active) in parts.into_iter().zip(active).filter(|((_, allowed), _)| !allowed) {
                    self.perhaps_undefined_if(
                        active,
                        &format!("the promise not to capture the {part} of parameter {at}"),
                    );
                }
            }
        }
    }

    /// A bit for each parameter of which nothing may be captured, while the outermost function runs.
    fn barred(&self, by_result: bool) -> u64 {
        let is_barred =
            |attrs| Captured::default() == if by_result { captures(attrs).ret } else { captures(attrs).other };
        let parameters = self.frames[0].function.param_attrs.iter().enumerate().take(64);
        parameters.map(|(at, attrs)| u64::from(self.frames.len() == 1 && is_barred(attrs)) << at).sum()
    }

    /// Whether an operand is based on one such parameter alone.
    fn must_stay(&self, operand: &Operand, by_result: bool) -> bool {
        let (barred, origin) = (self.barred(by_result), || self.local_origin(operand));
        barred != 0
            && origin().parameters.is_power_of_two()
            && origin() == Origin { parameters: origin().parameters & barred, ..Origin::default() }
    }

    /// The pointer `operand` was stored at `place`.
    pub(super) fn note_stored(&mut self, operand: &Operand, value: &[Lane], place: Lane) {
        let forbidden = operand.ty == Type::Ptr(0) && self.must_stay(operand, false);
        if forbidden && self.w.era == 0 && self.w.objects_of(place.targets).is_empty() {
            self.kept.push(Kept { place, pointer: value[0], guard: self.state.guard });
        }
    }

    /// The function returns, with `operand` if any.
    pub(super) fn keep_capture_promises(&mut self, operand: Option<&Operand>) -> Res<()> {
        for at in 0..if self.frames.len() == 1 { self.kept.len() } else { 0 } {
            let Kept { place, pointer, guard } = self.kept[at];
            if self.read_bytes(place, self.w.address_bits / 8, 1, true)? == pointer {
                self.undefined_if(self.w.guards.term(guard), BROKEN);
            }
        }
        let Some(operand) = operand else { return Ok(()) };
        self.note_capture(operand, true, Term::TRUE);
        let (pointer, by_result) = self.address_taken(operand).map_or((operand, true), |pointer| (pointer, false));
        let sure = self.must_stay(pointer, by_result);
        let possible = self.barred(by_result) & self.local_origin(pointer).parameters != 0;
        self.w.doubt(self.w.t.bool(self.w.follows() && possible && !sure), "the source may break its `captures(...)`");
        self.undefined_if(self.w.t.bool(sure), BROKEN);
        Ok(())
    }

    /// The pointer that an integer is the address of.
    fn address_taken(&self, integer: &Operand) -> Option<&'a Operand> {
        let (Value::Local(value), Type::Int(_)) = (&integer.value, &integer.ty) else { return None };
        let block = &self.frame().function.blocks[self.frame().block.0 as usize];
        let inst = block.insts.iter().find(|inst| inst.result == Some(*value))?;
        matches!(inst.op, Op::Cast(CastOp::PtrToInt | CastOp::PtrToAddr, _)).then(|| &inst.operands[0])
    }

    /// A comparison or a cast looks at an address. Passes add those freely, so only a promise that is new is held to it.
    pub(super) fn note_inspection(&mut self, inst: &Inst) {
        if self.w.follows() || !matches!(inst.operands[0].ty.scalar(), Type::Ptr(_)) {
            return;
        }
        let with_null = inst.operands.iter().any(|operand| operand.value == Value::Zero);
        let attrs = self.led.1.param_attrs.iter().zip(&self.contract.1.param_attrs).enumerate().take(64);
        for (at, (ours, theirs)) in attrs.filter(|(_, (ours, theirs))| ours != theirs) {
            let allows =
                |attrs| if with_null { captures(attrs).other.address_is_null } else { captures(attrs).other.address };
            // Whether it is null is known beforehand.
            let is_known = with_null
                && ours.int(Attribute::Dereferenceable).or(ours.int(Attribute::DereferenceableOrNull)).is_some();
            let based = |operand| self.outermost_origin(operand).parameters >> at & 1 == 1;
            if !allows(ours) && allows(theirs) && !is_known && inst.operands.iter().any(based) {
                self.perhaps_undefined_if(
                    Term::TRUE,
                    &format!("the promise not to look at the address in parameter {at}"),
                );
            }
        }
    }
}
