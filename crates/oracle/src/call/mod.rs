//! Calls: to a body, to an intrinsic, to an allocator, or to a callee of the environment.

mod attributes;
mod bulk;
mod intrinsic;
pub mod library;
mod predicated;

pub use attributes::Promises;

use crate::constant::{is_internal, is_interposable, items};
use crate::control::Body;
use crate::environment::{Callee, Origin};
use crate::machine::{Machine, well_defined};
use crate::memory::{Allocator, Kind, LoanId, ObjectId, Tags};
use crate::stop::{Step, Stop};
use crate::value::{Lane, Value, lane_types};
use llrefine_ir::{Attribute, Call, Function, FunctionType, Inst, Intrinsic, MemoryEffects, Metadata, MetadataKind};
use llrefine_ir::{StringAttribute, Tail, Type};
use std::ops::Range;
use std::rc::Rc;

const DEEPEST_CALL: usize = 48;

/// A call in progress.
pub struct Frame<'m> {
    /// When it started, which also names it.
    pub start: u64,
    pub promises: Promises<'m>,
    pub effects: Option<MemoryEffects>,
    /// The function, if its body is what runs.
    pub body: Option<&'m Function>,
    pub is_tail: bool,
    /// The call's alias metadata, which covers all that happens during it, and the instance of its scopes.
    pub tags: Option<(Rc<Tags>, u64)>,
    pub loans: Range<LoanId>,
}

/// A call as its two ends describe it. The call of the function under test has no instruction.
#[derive(Clone, Copy)]
pub struct Site<'m> {
    pub inst: Option<(&'m Inst, &'m Call)>,
    /// The function, unless it is not known or its attributes only repeat what is modelled.
    pub function: Option<&'m Function>,
    pub signature: &'m FunctionType,
}

enum Action<'m> {
    Body(&'m Function),
    Intrinsic(Intrinsic),
    Allocator(Allocator),
    Environment(Callee),
}

impl<'m> Site<'m> {
    pub fn promises(self) -> Promises<'m> {
        Promises([self.inst.map(|(_, call)| &call.attrs), self.function.map(|function| &function.attrs)])
    }

    pub fn of_result(self) -> Promises<'m> {
        Promises([self.inst.map(|(_, call)| &call.ret_attrs), self.function.map(|function| &function.ret_attrs)])
    }

    pub fn of_argument(self, index: usize) -> Promises<'m> {
        let own = self.inst.and_then(|(_, call)| call.arg_attrs.get(index));
        Promises([own, self.function.and_then(|function| function.param_attrs.get(index))])
    }

    pub fn argument_type(self, index: usize) -> &'m Type {
        self.inst.map_or_else(|| &self.signature.params[index], |(inst, _)| &inst.operands[index].ty)
    }
}

impl<'m> Machine<'m> {
    /// Calls a definition from outside the module.
    pub fn call_from_outside(&mut self, function: &'m Function, arguments: Vec<Value>) -> Step<Value> {
        let site = Site { inst: None, function: Some(function), signature: &function.signature };
        self.call(site, Action::Body(function), arguments)
    }

    /// LangRef "Parameter Attributes": callers pass arguments as the source's ABI attributes say, and those must match.
    pub fn call_tested(&mut self) -> Step<Value> {
        use Attribute::{ByRef, ByVal, InAlloca, StructRet};
        let [source, target] = self.scenario.sides.map(|side| side.function);
        let function = if self.is_source() { source } else { target };
        for (passed, expected) in source.param_attrs.iter().zip(&function.param_attrs) {
            let differs = |kind: &Attribute| passed.has(*kind) != expected.has(*kind);
            match [ByRef, ByVal, InAlloca, StructRet].into_iter().find(differs) {
                Some(_) if is_internal(source.linkage) => {
                    return Err(Stop::Unsure("an internal function's ABI changes"));
                }
                Some(kind) => return Err(self.violation(kind, "the caller passes an argument in another way")),
                None => {}
            }
        }
        self.call_from_outside(function, self.scenario.arguments.clone())
    }

    pub fn call_instruction(&mut self, body: &Body<'m>, inst: &'m Inst, call: &'m Call) -> Step<Value> {
        let arguments = self.operands(body, &inst.operands)?.into_vec();
        let site = Site { inst: Some((inst, call)), function: None, signature: &call.signature };
        let intrinsic = self.scenario.notes.intrinsic(inst);
        if intrinsic == Some(Intrinsic::Assume) {
            call.bundles.iter().try_for_each(|bundle| self.assume_bundle(body, bundle))?;
        } else if !call.bundles.is_empty() {
            return Err(Stop::Unsure("an operand bundle"));
        }
        let (site, action) = match intrinsic {
            Some(kind) => (site, Action::Intrinsic(kind)),
            None => self.resolve(body, site, inst, call)?,
        };
        let is_intrinsic = matches!(action, Action::Intrinsic(_));
        let result = self.call(site, action, arguments)?;
        self.place = inst.span;
        let result = self.apply_metadata(inst, result)?;
        if is_intrinsic { Ok(result) } else { self.apply_fast_math(call.flags, &inst.ty, result) }
    }

    fn resolve(
        &mut self,
        body: &Body<'m>,
        site: Site<'m>,
        inst: &'m Inst,
        call: &'m Call,
    ) -> Step<(Site<'m>, Action<'m>)> {
        let pointer = well_defined(&self.operand(body, &call.callee)?, "a call through poison or undef")?;
        let Some(id @ ObjectId::Shared(index)) = self.object_of(&pointer).filter(|_| !pointer.bits.is_zero()) else {
            let is_null = pointer.bits.is_zero() && !self.is_null_valid();
            return Err(if is_null {
                Stop::Undefined("a call through null")
            } else {
                Stop::Unsure("a call to no function")
            });
        };
        if self.object(id)?.address != pointer.address() && self.object(id)?.kind == Kind::Function {
            return Err(Stop::Unsure("a call into the middle of a function"));
        }
        if let Some(list) = inst.attachment(MetadataKind::Callees) {
            let mut is_listed = false;
            for item in items(self.module, list) {
                let Metadata::Value(function) = item else { continue };
                is_listed |= self.constant(function)?[0].one().is_some_and(|it| it.bits == pointer.bits);
            }
            if !is_listed {
                return Err(self.violation(MetadataKind::Callees, "the callee is not among the `!callees`"));
            }
        }
        let function = match &self.scenario.objects[index as usize].origin {
            Origin::Global(name) => self.module.function(name).ok_or(Stop::Unsure("a call to a variable"))?,
            Origin::Caller | Origin::Device => {
                let callee = Callee::At(pointer.address());
                if *self.scenario.signatures.entry(callee.clone()).or_insert(&call.signature) != &*call.signature {
                    return Err(Stop::Undefined("a function is called with a type that is not its own"));
                }
                return Ok((site, Action::Environment(callee)));
            }
        };
        if function.signature != call.signature {
            return Err(Stop::Unsure("a call with another type than the function's"));
        } else if function.convention != call.convention {
            return Err(Stop::Undefined("a call with another convention than the function's"));
        }
        self.action_for(body, site, function)
    }

    fn action_for(
        &mut self,
        caller: &Body<'m>,
        site: Site<'m>,
        function: &'m Function,
    ) -> Step<(Site<'m>, Action<'m>)> {
        let described = Site { function: Some(function), ..site };
        let is_builtin = site.promises().has(Attribute::Builtin)
            || !(described.promises().has(Attribute::NoBuiltin)
                || caller.function.attrs.text(StringAttribute::NoBuiltins).is_some());
        let in_source = self.scenario.sides[0].module.function(&function.name);
        let allocator = Allocator::of(function).map(|allocator| allocator.also_declared_as(in_source));
        if function.is_declaration()
            && is_builtin
            && let Some(allocator) = allocator
        {
            return Ok((site, Action::Allocator(allocator)));
        }
        let is_replaceable_new = allocator.is_some() && function.is_declaration() && function.name.starts_with("_Z");
        let is_known =
            Intrinsic::reserves(&function.name) || self.scenario.notes.is_library(function) || allocator.is_some();
        if is_known && !is_replaceable_new {
            return Err(Stop::Unsure("a library function or an intrinsic that is not modelled"));
        } else if described.promises().has(Attribute::ReturnsTwice) || described.promises().has(Attribute::Naked) {
            return Err(Stop::Unsure("a function that does not return in the usual way"));
        } else if self.scenario.is_defined_on_one_side(&function.name) {
            return Err(Stop::Unsure("a function whose body only one side knows"));
        }
        let is_replaceable = function.is_declaration() || is_interposable(function.linkage);
        let action = if is_replaceable {
            Action::Environment(Callee::Named(function.name.clone()))
        } else {
            Action::Body(function)
        };
        Ok((described, action))
    }

    fn call(&mut self, site: Site<'m>, action: Action<'m>, mut arguments: Vec<Value>) -> Step<Value> {
        if self.frames.len() >= DEEPEST_CALL {
            return Err(Stop::Unsure("calls that nest too deeply"));
        }
        let (start, first_object, depth) = (self.tick(), self.memory.own.len(), self.frames.len());
        for (index, argument) in arguments.iter_mut().enumerate() {
            *argument = self.pass_argument(site, index, std::mem::take(argument), start)?;
        }
        let body = if let Action::Body(function) = action { Some(function) } else { None };
        self.enter(site, body, start, &mut arguments)?;
        let ending = match (&action, site.inst) {
            (Action::Body(function), _) => self.run_body(function, arguments.clone()),
            (Action::Intrinsic(kind), Some((inst, call))) => self.call_intrinsic(*kind, inst, call, &arguments),
            (Action::Intrinsic(_), None) => Err(Stop::Unsure("an intrinsic is called from outside")),
            (Action::Allocator(allocator), _) => {
                let align = site.of_result().int(Attribute::Align).unwrap_or(1);
                self.call_allocator(allocator, &site.signature.ret, &arguments, align)
            }
            (Action::Environment(callee), _) => self.call_environment(callee, site, &arguments),
        };
        self.frames.truncate(depth + 1);
        let ending = self.accept_ending(site, &arguments, ending);
        if matches!((&action, &ending), (Action::Allocator(_), Ok(result)) if result.contains(&Lane::Poison)) {
            // LLVM infers `noundef` for the result from the function's name.
            self.perhaps_undefined("an allocation breaks what its call promises of it")?;
        }
        if matches!(ending, Ok(_) | Err(Stop::Unwind(_))) {
            for object in &mut self.memory.own[first_object..] {
                object.is_alive &= !matches!(object.kind, Kind::Stack { frame, .. } if frame == start);
            }
            self.frames[depth].loans.clone().try_for_each(|loan| self.end_loan(loan, ending.is_err()))?;
        }
        self.frames.truncate(depth);
        ending
    }

    fn enter(&mut self, site: Site<'m>, body: Option<&'m Function>, start: u64, arguments: &mut [Value]) -> Step<()> {
        let is_running = |frame: &Frame| frame.body.zip(body).is_some_and(|(a, b)| std::ptr::eq(a, b));
        if let Some(first) = self.frames.iter().position(is_running)
            && self.frames[first..].iter().any(|frame| frame.promises.has(Attribute::NoRecurse))
        {
            return Err(self.violation(Attribute::NoRecurse, "a `norecurse` function is part of a recursion"));
        }
        let (promises, first_loan) = (site.promises(), self.loans.len());
        let effects = promises.effects();
        for (index, argument) in arguments.iter_mut().enumerate() {
            for (lane, ty) in argument.iter_mut().zip(lane_types(site.argument_type(index))?) {
                if matches!(ty, Type::Ptr(_)) {
                    *lane = self.lend_argument(lane, site.of_argument(index), start, effects.is_some())?;
                }
            }
        }
        let tags = site.inst.and_then(|(inst, _)| self.scenario.notes.tags(self.module, inst));
        self.frames.push(Frame {
            start,
            promises,
            effects,
            body,
            is_tail: site.inst.is_some_and(|(_, call)| matches!(call.tail, Tail::Tail | Tail::MustTail)),
            tags: None,
            loans: first_loan..self.loans.len(),
        });
        for (index, argument) in arguments.iter().enumerate() {
            self.write_back(site.of_argument(index), argument)?;
        }
        // The call's metadata speaks of the callee's accesses, and not of those that `writable` stands for.
        let tags = tags.map(|tags| (tags, self.scope_instance()));
        self.frames.last_mut().expect("a frame was just pushed").tags = tags;
        Ok(())
    }
}
