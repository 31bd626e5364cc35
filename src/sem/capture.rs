//! LangRef "Pointer Capture": what a function's `captures(...)` promises of its body.
//!
//! Each use that may capture a parameter may break the promise. It surely does only where the pointer is seen to leave.

use super::effects::captures;
use super::exec::Exec;
use super::lane::Lane;
use crate::analysis::Origin;
use crate::ir::{Attr, Captured, CastOp, Inst, Op, Operand, Type, Value};
use crate::term::Term;

const BROKEN: &str = "a pointer is captured against its `captures(...)`";

/// A parameter that must not be captured was stored here.
pub(super) struct Kept {
    place: Lane,
    pointer: Lane,
    stored: Term,
}

impl Exec<'_, '_> {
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

    /// What may be captured of the one parameter of the outermost function that an operand is based on.
    fn sole_parameter(&self, operand: &Operand, by_result: bool) -> Option<Captured> {
        let attrs = &self.frames[0].function.param_attrs;
        let promises = attrs.iter().flat_map(|attrs| &attrs.0).any(|attr| matches!(attr, Attr::Captures(_)));
        let origin = (promises && self.frames.len() == 1).then(|| self.local_origin(operand))?;
        let is_sole = origin == Origin { parameters: origin.parameters, ..Origin::default() }
            && origin.parameters.is_power_of_two();
        let allowed = captures(attrs.get(origin.parameters.trailing_zeros() as usize).filter(|_| is_sole)?);
        Some(if by_result { allowed.ret } else { allowed.other })
    }

    /// When a lane is a pointer that tells something.
    fn is_telling(&mut self, lane: Lane) -> Term {
        let null = self.w.t.is_zero(lane.bits);
        let blank = self.w.t.any([lane.poison, lane.varies, null]);
        self.w.t.not(blank)
    }

    /// The pointer `operand` was stored at `place`.
    pub(super) fn note_stored(&mut self, operand: &Operand, value: &[Lane], place: Lane) {
        let forbidden = self.sole_parameter(operand, false).is_some_and(|allowed| !allowed.address);
        if forbidden && self.w.era == 0 && operand.ty == Type::Ptr(0) && self.w.objects_of(place.targets).is_empty() {
            let telling = self.is_telling(value[0]);
            let stored = self.w.t.and(self.w.guards.term(self.state.guard), telling);
            self.kept.push(Kept { place, pointer: value[0], stored });
        }
    }

    /// The function returns `operand`, whose lanes are `value`, if anything.
    pub(super) fn keep_capture_promises(&mut self, operand: Option<&Operand>, value: &[Lane]) -> super::Res<()> {
        for at in (0..self.kept.len()).filter(|_| self.frames.len() == 1).collect::<Vec<_>>() {
            let Kept { place, pointer, stored } = self.kept[at];
            let now = self.read_bytes(place, self.w.address_bits / 8, 1, false)?;
            let parts = [stored, self.is_telling(now), self.w.t.eq(now.bits, pointer.bits)];
            let still_there = self.w.t.all(parts);
            self.undefined_if(still_there, BROKEN);
        }
        let Some(operand) = operand else { return Ok(()) };
        let (pointer, by_result) = self.address_taken(operand).map_or((operand, true), |pointer| (pointer, false));
        if self.sole_parameter(pointer, by_result).is_some_and(|allowed| !allowed.address) {
            for lane in value {
                let telling = self.is_telling(*lane);
                self.undefined_if(telling, BROKEN);
            }
        }
        self.note_capture(operand, true, Term::TRUE);
        Ok(())
    }

    /// The pointer that an integer is the address of.
    fn address_taken<'i>(&self, integer: &Operand) -> Option<&'i Operand>
    where
        Self: 'i,
    {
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
            let is_known = with_null && ours.int("dereferenceable").or(ours.int("dereferenceable_or_null")).is_some();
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
