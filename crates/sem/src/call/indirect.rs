//! Calls through pointers. Where the pointer is a known function, the call is a call to that function.

use crate::exec::Guard;
use crate::exec::{Edge, Exec, Guide, Res};
use crate::memory::ObjectKind;
use crate::value::{Lane, Val};
use llrefine_ir::{Call, Function, Inst, MetadataKind, Op, Operand, Value};
use llrefine_term::Term;

/// The most functions that one call is split among.
const MAX_CALLEES: usize = 4;

impl<'a> Exec<'a, '_> {
    fn is_address_of(&mut self, pointer: Lane, function: &Function, call: &Call) -> Res<Term> {
        let address =
            self.constant(&Operand { ty: call.callee.ty.clone(), value: Value::Global(function.name.clone()) })?;
        Ok(self.w.t.eq(pointer.bits, address[0].bits))
    }

    /// The functions that a pointer is sure to be among, or else those that the target tests pointers against.
    fn likely_callees(&self, pointer: Lane) -> Vec<&'a Function> {
        let objects = self.w.objects_of(pointer.targets).into_iter().map(|id| self.w.object(id));
        let functions = objects.filter(|object| object.kind == ObjectKind::Function);
        let known: Vec<&Function> = functions.filter_map(|object| self.module.function(&object.key.name)).collect();
        if known.len() == self.w.sets.len(pointer.targets) {
            return known;
        }
        let insts = || self.led.1.blocks.iter().flat_map(|block| &block.insts);
        let compared = || insts().filter(|inst| matches!(inst.op, Op::ICmp(..))).flat_map(|inst| &inst.operands);
        let is_tested = |name: &&str| compared().any(|it| matches!(&it.value, Value::Global(own) if &**own == *name));
        self.usage().gained().filter(is_tested).filter_map(|name| self.module.function(name)).collect()
    }

    pub(crate) fn indirect_call(&mut self, guide: &mut dyn Guide<'a>, inst: &'a Inst, call: &'a Call) -> Res<Val> {
        let pointer = self.operand(&call.callee)?[0];
        self.require_defined(pointer, "a call through a poison or undef pointer");
        if let Some(list) = inst.attachment(MetadataKind::Callees) {
            let listed = self.operands(&self.constants_in(list))?.into_iter().flatten();
            let listed: Vec<Lane> =
                listed.filter(|it| self.w.t.width(it.bits) == self.w.t.width(pointer.bits)).collect();
            let others: Vec<Term> = listed.iter().map(|function| self.w.t.ne(pointer.bits, function.bits)).collect();
            let unlisted = self.w.t.all(others);
            self.undefined_if(unlisted, "a call to a function that `!callees` does not list");
        }
        let mut callees = self.likely_callees(pointer);
        callees.retain(|callee| callee.signature == call.signature);
        callees.truncate(MAX_CALLEES);
        let mut ends = Vec::new();
        for callee in callees {
            let this = self.is_address_of(pointer, callee, call)?;
            let (other, span) = (self.w.t.not(this), self.span);
            let rest = self.state_if(other);
            self.continue_if(this);
            if self.state.guard != Guard::NEVER {
                let result = self.call_function(guide, inst, call, Some(callee))?;
                ends.push(Edge { state: self.state.clone(), values: vec![result] });
            }
            self.span = span;
            self.set_state(rest);
        }
        if self.state.guard != Guard::NEVER {
            self.doubt_devirtualised(pointer, call)?;
            let result = self.call_function(guide, inst, call, None)?;
            ends.push(Edge { state: self.state.clone(), values: vec![result] });
        }
        let Some(mut end) = self.w.merge_edges(ends) else { return Ok(Val::new()) };
        self.set_state(end.state);
        Ok(end.values.remove(0))
    }

    /// Where the target calls a function by name, it knows more of it than a call through a pointer does.
    fn doubt_devirtualised(&mut self, pointer: Lane, call: &Call) -> Res<()> {
        let gained =
            self.usage().gained().filter(|name| self.w.precision.expand && !llrefine_ir::Intrinsic::reserves(name));
        let gained = gained.filter_map(|name| self.module.function(name)).filter(|it| it.signature == call.signature);
        for function in gained.collect::<Vec<_>>() {
            let this = self.is_address_of(pointer, function, call)?;
            self.w.doubt(this, format!("a call through a pointer may be one to @{}", function.name));
        }
        Ok(())
    }
}
